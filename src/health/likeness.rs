use crate::geometry::{Direction, Nearest};
use crate::spectra::{Listener, decibels};
use crate::statistics::mean;
use serde::{Deserialize, Serialize};

const PROBES: usize = 10;
const PROBE_BINS: [usize; 6] = [31, 47, 63, 79, 103, 127];

/// A few levels that recognise one measurement under any name.
///
/// They survive rounding, resampling, gain, equalisation, reordering and a swap of left and right.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Likeness {
    /// In hundredths of a dB.
    levels: Vec<i16>,
}

impl Likeness {
    pub fn of(listener: &Listener) -> Self {
        let nearest = Nearest::new(&listener.directions);
        // Odd angles, so that no regular grid has two directions equally near.
        let probe = |number: usize| {
            let direction =
                Direction::from_horizontal_polar(21.3 + 2.9 * number as f64, -27.7 + 23.9 * number as f64);
            [direction, direction.mirrored()].map(|side| nearest.one(side.vector(), 180.0).unwrap_or(0))
        };
        let probes: Vec<[usize; 2]> = (0..PROBES).map(probe).collect();
        let levels_at = |bin: usize| {
            let level = |sides: &[usize; 2]| {
                mean(
                    sides
                        .iter()
                        .flat_map(|&index| listener.magnitudes.ears(index))
                        .map(|ear| decibels(ear[bin])),
                )
            };
            let levels: Vec<f32> = probes.iter().map(level).collect();
            let common = mean(levels.iter().copied());
            levels.into_iter().map(move |level| (100.0 * (level - common)).round() as i16)
        };
        Self { levels: PROBE_BINS.into_iter().flat_map(levels_at).collect() }
    }

    /// Copies differ by under 0.01 dB on average, and different people by about 1 dB or more.
    pub fn matches(&self, other: &Self) -> bool {
        let allowed = 5 * self.levels.len() as u32;
        let mut differences = self.levels.iter().zip(&other.levels).map(|(a, b)| u32::from(a.abs_diff(*b)));
        let close =
            differences.try_fold(0, |sum, difference| Some(sum + difference).filter(|&sum| sum <= allowed));
        // Files with a single direction, or flat spectra, all look alike without being the same.
        close.is_some()
            && self.levels.len() == other.levels.len()
            && self.levels.iter().any(|level| level.abs() > 20)
    }
}
