use crate::recipe::Method;
use crate::statistics::Estimate;
use serde::{Deserialize, Serialize};

/// A test of whether a saliency method tells the truth about a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    Deletion,
    PlantedCue,
    RandomWeights,
    Seeds,
    WithoutNetwork,
}

impl Check {
    /// The longest that one of a check's trainings gets.
    pub const MOST_SAMPLES: u64 = 400_000;
    pub const ALL: [Self; 5] =
        [Self::Deletion, Self::PlantedCue, Self::RandomWeights, Self::Seeds, Self::WithoutNetwork];

    pub fn title(self) -> &'static str {
        match self {
            Self::Deletion => "Deletion",
            Self::PlantedCue => "Planted cue",
            Self::RandomWeights => "Random weights",
            Self::Seeds => "Seeds",
            Self::WithoutNetwork => "Without a network",
        }
    }

    pub fn question(self) -> &'static str {
        match self {
            Self::Deletion => "Does removing the salient bands hurt the network more than removing others?",
            Self::PlantedCue => "When the only cue is a notch that we planted, does the map find it?",
            Self::RandomWeights => "Does the map change when the network's training is thrown away?",
            Self::Seeds => "Do two trainings that differ only in their seed give the same map?",
            Self::WithoutNetwork => {
                "Is the map high where the sectors differ, and does it lie on the spectrum's slopes?"
            }
        }
    }

    /// How many networks the check trains.
    pub fn trainings(self) -> usize {
        match self {
            Self::PlantedCue => 1,
            Self::Seeds => 2,
            Self::Deletion | Self::RandomWeights | Self::WithoutNetwork => 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Passed,
    Failed,
    /// The network gave the check nothing to work with.
    Undecided,
}

impl Outcome {
    pub fn passed_if(condition: bool) -> Self {
        if condition { Self::Passed } else { Self::Failed }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Undecided => "undecided",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckResult {
    pub check: Check,
    pub method: Method,
    pub outcome: Outcome,
    pub verdict: String,
    /// Whose directions were used.
    pub basis: String,
    pub measures: Vec<Measure>,
    pub curves: Vec<Curve>,
}

/// A figure with its interval over people, and what it would be by chance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    pub name: String,
    pub estimate: Estimate,
    pub chance: f32,
}

impl Measure {
    pub fn new(name: &str, of_people: &[f32], chance: f32) -> Self {
        Self { name: name.into(), estimate: Estimate::of_mean(of_people), chance }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    pub name: String,
    pub points: Vec<[f32; 2]>,
}

impl Curve {
    pub fn new(name: &str, across: impl IntoIterator<Item = f32>, up: impl IntoIterator<Item = f32>) -> Self {
        Self { name: name.into(), points: across.into_iter().zip(up).map(<[f32; 2]>::from).collect() }
    }
}
