//! The listening game: a person and the network name the sector of the same sounds.

use crate::document::Document;
use crate::geometry::{Direction, Sector};
use crate::maps::{BANDS, Saliency};
use crate::random::Random;
use crate::recipe::Method;
use crate::scores::Confusion;
use crate::table::Table;
use itertools::Itertools;
use rand::{RngExt, seq::IndexedRandom};
use serde::{Deserialize, Serialize};

const REMOVED_BANDS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Condition {
    Whole,
    SalientRemoved,
    OthersRemoved,
}

impl Condition {
    pub const ALL: [Self; 3] = [Self::Whole, Self::SalientRemoved, Self::OthersRemoved];

    pub fn title(self) -> &'static str {
        match self {
            Self::Whole => "Whole spectrum",
            Self::SalientRemoved => "Salient bands removed",
            Self::OthersRemoved => "Other bands removed",
        }
    }

    /// The bands to remove: none, the most salient, or as many drawn from the rest.
    pub fn bands(self, map: &Saliency, bins: usize, random: &mut Random) -> Vec<usize> {
        let ranked = map.ranked_bands(bins);
        match self {
            Self::Whole => Vec::new(),
            Self::SalientRemoved => ranked[..REMOVED_BANDS].to_vec(),
            Self::OthersRemoved => {
                ranked[REMOVED_BANDS..BANDS].sample(random, REMOVED_BANDS).copied().collect()
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameTrial {
    /// Since 1970. It keeps stored trials in order.
    pub played_ms: u64,
    pub listener: String,
    /// Whose map, by which method, told the salient bands.
    pub model: String,
    pub method: Method,
    pub direction: Direction,
    pub condition: Condition,
    pub removed: Vec<usize>,
    /// Varies, so that loudness gives nothing away.
    pub gain_db: f32,
    pub network: Sector,
    pub answer: Option<Sector>,
}

impl Document for GameTrial {
    const KIND: &'static str = "trial";
    const VERSION: u32 = 1;
}

impl GameTrial {
    /// Draws a sector, then one of its directions, then a condition and a gain.
    pub fn draw(directions: &[Direction], random: &mut Random) -> Option<(Direction, Condition, f32)> {
        let by_sector =
            directions.iter().copied().sorted_by_key(|&direction| Sector::of(direction)).collect_vec();
        let sectors = by_sector.chunk_by(|&a, &b| Sector::of(a) == Sector::of(b)).collect_vec();
        Some((
            *sectors.choose(random)?.choose(random)?,
            *Condition::ALL.choose(random)?,
            random.random_range(-10.0..0.0),
        ))
    }
}

/// The player's confusions, then the network's, in one condition.
pub fn confusions(trials: &[GameTrial], condition: Condition) -> [Confusion; 2] {
    let mut both = [Confusion::default(), Confusion::default()];
    for (trial, answer) in trials
        .iter()
        .filter(|trial| trial.condition == condition)
        .filter_map(|trial| Some((trial, trial.answer?)))
    {
        both[0].add(Sector::of(trial.direction), answer);
        both[1].add(Sector::of(trial.direction), trial.network);
    }
    both
}

pub fn trial_table(trials: &[GameTrial]) -> Table {
    let header = [
        "Ears",
        "Lateral (°)",
        "Polar (°)",
        "Sector",
        "Condition",
        "Bands removed",
        "Gain (dB)",
        "Your answer",
        "Network's answer",
        "Model",
        "Method",
    ];
    let row = |trial: &GameTrial| {
        Some(vec![
            trial.listener.clone(),
            trial.direction.lateral_deg().to_string(),
            trial.direction.polar_deg().to_string(),
            Sector::of(trial.direction).name().into(),
            trial.condition.title().into(),
            trial.removed.iter().sorted().join(" "),
            format!("{:.1}", trial.gain_db),
            trial.answer?.name().into(),
            trial.network.name().into(),
            trial.model.clone(),
            trial.method.title().into(),
        ])
    };
    Table::new("listening-trials", "Trials", header).with_rows(trials.iter().filter_map(row))
}
