//! What a report says about the listener on show.

use super::Block;
use crate::corpus::Member;
use crate::figure::charts::{self, Look, sagittal::Cone};
use crate::health::{Details, Repairs, Report};
use crate::maps::{Assessment, Explanation};
use crate::protocol::Hearing;
use crate::recipe::Model;
use crate::spectra::FrontEnd;

pub struct ListenerResults<'a> {
    pub member: &'a Member,
    pub report: &'a Report,
    pub details: Details,
    pub hearing: Hearing,
    pub assessment: Assessment,
    pub explanation: Explanation,
    pub look: Look,
}

impl ListenerResults<'_> {
    pub(super) fn blocks(&self, model: &Model) -> Vec<Block> {
        let Self { member, report, details, explanation, .. } = self;
        let mut blocks = vec![
            Block::Heading(format!("Health of {}", member.name)),
            Block::Paragraph(format!("{} {}", report.verdict(&member.repairs), report.facts())),
        ];
        blocks.extend(report.findings.iter().map(|finding| Block::Paragraph(finding.to_string())));
        if member.repairs != Repairs::default() {
            let repairs = serde_json::to_string(&member.repairs).expect("plain data");
            blocks.push(Block::Paragraph(format!("The default repairs were changed to: {repairs}")));
        }
        let whole = [
            charts::health::coverage(details),
            charts::health::bandwidth(details, report.usable_to_hz, None),
        ];
        blocks.extend(
            charts::health::around_the_head(details, None).into_iter().chain(whole).map(Block::Figure),
        );

        let own = &self.assessment.score.confusion;
        let band = if self.hearing.pinna_only { ", from the pinna's band alone (4 kHz and up)" } else { "" };
        let sound = match model.recipe.front_end {
            FrontEnd::Bursts(_) => format!(", hearing {}", self.hearing.sound.name()),
            FrontEnd::Spectrum(_) => String::new(),
        };
        let caveat = self.assessment.caveat(model, member, report).unwrap_or_default();
        blocks.extend([
            Block::Heading(format!("How the model reads {}", member.person)),
            Block::Paragraph(format!(
                "F1 {:.2} over {} directions{band}{sound}. {caveat}",
                own.macro_f1(),
                own.total()
            )),
            Block::Figure(charts::scores::confusions(
                "listener-confusion",
                "Confusions",
                &[(String::new(), own)],
            )),
            Block::Heading(format!("{} at a lateral angle of {}°", member.person, explanation.lateral_deg)),
            Block::Paragraph(explanation.reading()),
        ]);
        let cone = Cone { explanation, look: self.look, cursor_polar_deg: None };
        let maps = (0..explanation.methods.len()).map(|index| cone.saliency(index, model.plan().field()));
        blocks.extend([cone.magnitude()].into_iter().chain(maps).chain([cone.masked()]).map(Block::Figure));
        blocks
    }
}
