//! How well the model reads this listener.

use crate::components::controls::action;
use crate::components::{card, figure, hint, table, waiting};
use crate::state::State;
use crate::tasks::exports;
use pinnascope::figure::charts::scores;
use pinnascope::geometry::SECTORS;
use pinnascope::maps::Assessment;
use pinnascope::scores::{Score, rank};
use pinnascope::study::tables;
use pinnascope::wording::counted;
use yew::prelude::*;

pub fn listener(state: &State, assessment: Option<&Assessment>) -> Option<Html> {
    let (member, kept) = state.listener().zip(state.model())?;
    let title = format!("How the model reads {}", member.person);
    let Some(assessment) = assessment else {
        return Some(card(&title, waiting("Scoring every direction…")));
    };
    let (report, own) = (&state.entry_of(member)?.reading()?.report, &assessment.score.confusion);
    let strangers = Score::of(kept.notes.scores.iter().filter(|score| score.person != member.person));
    let others = strangers.by_person();
    let hears_as_tested = !state.route.pinna_only && state.route.sound == Default::default();

    let withheld = match assessment.caveat(&kept.model, member, report) {
        None if others.len() < 3 => Some("The model has too few test people to rank this score among."),
        None if !hears_as_tested => {
            Some("The others were scored on the whole spectrum and plain noise, so this score is not ranked.")
        }
        caveat => caveat,
    };
    let standing = match withheld {
        Some(reason) => html! { <p class="flag">{reason}</p> },
        None => html! {
            <>
                <p>{format!("That is higher than for {:.0}% of {} people whom the model never saw.", 100.0 * rank(own, others), others.len())}</p>
                {figure(scores::standing(own, others))}
            </>
        },
    };
    let sectors = own.sectors_present().count();
    let partly = if sectors < SECTORS {
        format!(", on the {} measured", counted(sectors, "sector"))
    } else {
        String::new()
    };
    let errors = tables::errors(&[(member.person.clone(), None, Score::of([&assessment.score]))]);
    let contents = html! {
        <>
            <div class="beside">
                {figure(scores::confusions("listener-confusion", "Confusions", &[(String::new(), own)]))}
                <div>
                    <p class="score" data-f1={format!("{:.3}", own.macro_f1())}><b>{format!("F1 {:.2}", own.macro_f1())}</b>{format!(" over {} directions{partly}.", own.total())}</p>
                    {hint("F1 is 1 when no sector is ever missed or wrongly named, and about 0.11 for guessing.")}
                    {standing}
                    <div class="row">
                        {action("HTML report", false, true, || exports::html_report(&[exports::Part::Model]))}
                        {action("Arrays (.npy)", false, true, exports::arrays)}
                    </div>
                </div>
            </div>
            {table(errors)}
        </>
    };
    Some(card(&title, contents))
}
