use super::{Saliency, salient_ranges_hz};
use crate::corpus::{Member, Role};
use crate::geometry::{Direction, SECTORS, SagittalRow, Sector};
use crate::health::Report;
use crate::recipe::{Method, Model};
use crate::scores::FileScore;
use crate::spectra::FrontEnd;
use crate::statistics::peak;
use crate::wording::{counted, kilohertz};
use serde::{Deserialize, Serialize};

/// Some of one listener's directions, with what a model makes of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub front_end: FrontEnd,
    pub methods: Vec<Method>,
    pub lateral_deg: f64,
    /// Their indices are into `spots`.
    pub rows: Vec<SagittalRow>,
    pub spots: Vec<Spot>,
    /// Outside this band the network received its baseline instead of the listener's spectrum.
    pub heard_hz: [f32; 2],
    /// Each ear's (left, right) mean level over the sphere, on the scale of [`Spot::levels_db`].
    pub mean_levels_db: [Vec<f32>; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    pub direction: Direction,
    /// The near and the far ear's HRTF on the standard grid, relative to the listener's equator.
    pub levels_db: [Vec<f32>; 2],
    /// What the network received at the near and the far ear.
    pub input: [Vec<f32>; 2],
    pub probabilities: [f32; SECTORS],
    /// One for each method. Empty for a burst model that got no burst from here right.
    pub saliency: Vec<Saliency>,
    /// Each first-layer filter's share of the Deep Taylor map, where it was asked for.
    pub filter_shares: Vec<Saliency>,
}

impl Spot {
    pub fn sector(&self) -> Sector {
        Sector::of(self.direction)
    }

    pub fn predicted(&self) -> Sector {
        Sector::ALL[peak(&self.probabilities)]
    }
}

impl Explanation {
    pub fn nearest_spot(&self, direction: Direction) -> Option<&Spot> {
        self.spots.iter().min_by(|a, b| {
            a.direction.degrees_from(direction).total_cmp(&b.direction.degrees_from(direction))
        })
    }

    /// One sentence that reads the first method's map.
    pub fn reading(&self) -> String {
        let right = self.spots.iter().filter(|spot| spot.predicted() == spot.sector()).count();
        let ranges = salient_ranges_hz(&self.mean_evidence(), &self.front_end.frequencies_hz());
        let bands: Vec<String> = ranges.into_iter().take(2).map(kilohertz).collect();
        match (self.spots.len(), &bands[..]) {
            (0, _) => "Nothing was measured near this cone. Try another lateral angle.".into(),
            (all @ ..8, _) => format!(
                "This cone has only {}, too few to read. Try another lateral angle, such as 0°.",
                counted(all, "measured direction")
            ),
            (all, []) => format!(
                "On this cone the network places {right} of {all} directions rightly, and no band stands out."
            ),
            (all, _) => format!(
                "On this cone the network places {right} of {all} directions rightly, and takes most of its evidence from {}.",
                bands.join(" and ")
            ),
        }
    }

    /// The mean over the spots of both ears' evidence for the sector, in each bin.
    fn mean_evidence(&self) -> Vec<f32> {
        let mut sum = vec![0.0; self.front_end.bins()];
        for saliency in self.spots.iter().filter_map(|spot| spot.saliency.first()) {
            let both = saliency.of_both_ears(sum.len());
            sum.iter_mut()
                .zip(both)
                .for_each(|(sum, value)| *sum += value.max(0.0) / self.spots.len() as f32);
        }
        sum
    }
}

/// A model's answer for every direction of one file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    pub answers: Vec<(Direction, Sector)>,
    pub score: FileScore,
    /// The listener is unlike everyone that the model was trained on.
    pub far_from_training: bool,
}

impl Assessment {
    /// Why the score must not be compared with other people's, if it must not.
    pub fn caveat(&self, model: &Model, member: &Member, report: &Report) -> Option<&'static str> {
        match model.role_of(member) {
            _ if !report.fit_for_training() || report.keeps_a_fault(&member.repairs) => {
                Some("This score means little, since the file has a fault. Its health report says which.")
            }
            _ if report.is_unfamiliar() || self.far_from_training => Some(
                "These ears are unfamiliar: they are unlike all that the model has seen, so there is no ranking and no verdict on them.",
            ),
            Some(Role::Train | Role::Validation) => {
                Some("The model was trained on this person, so the score flatters it and is not ranked.")
            }
            _ => None,
        }
    }
}
