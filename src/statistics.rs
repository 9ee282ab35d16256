//! Summaries of a handful of numbers.

use crate::random;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

/// Zero if there are no values.
pub fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0u32), |(sum, count), value| (sum + f64::from(value), count + 1));
    (sum / f64::from(count.max(1))) as f32
}

/// The value below which `share` of them lie, interpolated. Zero if there are no values.
pub fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.into_iter().collect();
    if values.is_empty() {
        return 0.0;
    }
    let place = share * (values.len() - 1) as f32;
    let (_, &mut low, above) = values.select_nth_unstable_by(place as usize, f32::total_cmp);
    low + place.fract() * (above.iter().copied().reduce(f32::min).unwrap_or(low) - low)
}

pub fn median(values: impl IntoIterator<Item = f32>) -> f32 {
    quantile(values, 0.5)
}

pub fn covariance(first: &[f32], second: &[f32]) -> f32 {
    let [mean_first, mean_second] = [first, second].map(|values| mean(values.iter().copied()));
    mean(first.iter().zip(second).map(|(a, b)| (a - mean_first) * (b - mean_second)))
}

/// Pearson's r; zero if either side is constant.
pub fn correlation(first: &[f32], second: &[f32]) -> f32 {
    let spread = covariance(first, first).sqrt() * covariance(second, second).sqrt();
    if spread > 0.0 { covariance(first, second) / spread } else { 0.0 }
}

/// The mean of equally long curves, point by point. Empty if there are none.
pub fn mean_curve(curves: impl IntoIterator<Item = Vec<f32>>) -> Vec<f32> {
    let (mut sum, mut count) = (Vec::new(), 0.0);
    for curve in curves {
        sum.resize(curve.len(), 0.0);
        sum.iter_mut().zip(curve).for_each(|(sum, value)| *sum += value);
        count += 1.0;
    }
    sum.into_iter().map(|sum| sum / count).collect()
}

/// Divided by the largest magnitude, unless all are zero.
pub fn scaled_to_one(values: Vec<f32>) -> Vec<f32> {
    let largest = values.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
    values.into_iter().map(|value| value / largest).collect()
}

/// The index of the largest value.
pub fn peak(values: &[f32]) -> usize {
    (1..values.len()).fold(0, |best, index| if values[index] > values[best] { index } else { best })
}

/// A value with its 95% interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub value: f32,
    pub low: f32,
    pub high: f32,
}

impl Estimate {
    pub const DRAWS: usize = 400;

    /// A percentile bootstrap of `statistic` over units that are taken to be independent: people.
    pub fn bootstrap<T>(units: &[T], statistic: impl Fn(&[&T]) -> f32) -> Self {
        let mut random = random::stream(0, "bootstrap");
        let mut draw =
            |_| statistic(&units.iter().filter_map(|_| units.choose(&mut random)).collect::<Vec<_>>());
        Self::among(statistic(&units.iter().collect::<Vec<_>>()), (0..Self::DRAWS).map(&mut draw).collect())
    }

    /// With the middle 95% of a bootstrap's draws.
    pub fn among(value: f32, draws: Vec<f32>) -> Self {
        let [low, high] = [0.025, 0.975].map(|share| quantile(draws.iter().copied(), share));
        Self { value, low, high }
    }

    pub fn of_mean(values: &[f32]) -> Self {
        Self::bootstrap(values, |drawn| mean(drawn.iter().map(|value| **value)))
    }
}

/// Leaves out an interval of no width, which is what a single person gives.
impl std::fmt::Display for Estimate {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:.2}", self.value)?;
        if self.high > self.low { write!(f, " ({:.2} to {:.2})", self.low, self.high) } else { Ok(()) }
    }
}
