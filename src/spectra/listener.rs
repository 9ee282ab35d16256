use super::{BINS, FLOOR, Grid, Transform, map_lanes};
use crate::geometry::{Direction, area_weights, equator_ring};
use crate::sofa::Measurement;
use serde::{Deserialize, Serialize};

/// Linear magnitudes: directions × (left, right) × bins.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Magnitudes {
    pub bins: usize,
    #[serde(with = "crate::floats")]
    pub values: Vec<f32>,
}

impl Magnitudes {
    /// Evaluates every direction on `grid`, and keeps the `bins` values that `reduce` makes of each
    /// ear. Repeated measurements of a direction are averaged in power.
    pub fn of(
        measurement: &Measurement,
        grid: Grid,
        bins: usize,
        reduce: impl Fn(&[f32], &mut [f32]),
    ) -> Self {
        let responses = &measurement.responses;
        let mut transform = Transform::new(grid, responses.rate_hz, responses.taps);
        let mut values = vec![0.0; measurement.points.len() * 2 * bins];
        let mut fine = vec![0.0; 2 * grid.bins];
        for (point, kept) in measurement.points.iter().zip(values.chunks_mut(2 * bins)) {
            fine.fill(0.0);
            for &row in &point.rows {
                transform.add_power(responses.ears(row), &mut fine);
            }
            let share = 1.0 / point.rows.len() as f32;
            fine.iter_mut().for_each(|power| *power = (*power * share).sqrt());
            fine.chunks(grid.bins).zip(kept.chunks_mut(bins)).for_each(|(fine, kept)| reduce(fine, kept));
        }
        Self { bins, values }
    }

    pub fn ear(&self, direction: usize, ear: usize) -> &[f32] {
        &self.values[(2 * direction + ear) * self.bins..][..self.bins]
    }

    pub fn ears(&self, direction: usize) -> [&[f32]; 2] {
        [0, 1].map(|ear| self.ear(direction, ear))
    }
}

/// One file's magnitudes on the standard grid, after repairs and before any normalisation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listener {
    pub directions: Vec<Direction>,
    /// Each direction's share of the sphere.
    pub areas: Vec<f32>,
    pub magnitudes: Magnitudes,
    /// Where a band-limited file's content ends.
    pub band_end_hz: Option<f32>,
}

impl Listener {
    pub fn of(measurement: &Measurement) -> Self {
        let directions = measurement.directions();
        let magnitudes =
            Magnitudes::of(measurement, Grid::STANDARD, BINS, |fine, kept| kept.copy_from_slice(fine));
        Self { areas: area_weights(&directions), directions, magnitudes, band_end_hz: None }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.magnitudes.values[..])
    }

    /// Average equator energy: each ear's RMS over frequency and over the ring nearest the equator.
    pub fn equator_rms(&self) -> [f32; 2] {
        let ring = equator_ring(&self.directions);
        [0, 1].map(|ear| {
            let power =
                |index: usize| self.magnitudes.ear(index, ear)[1..].iter().map(|m| m * m).sum::<f32>();
            let energy: f64 = ring.iter().map(|&(index, arc)| arc * f64::from(power(index))).sum();
            (energy / (BINS - 1) as f64).sqrt() as f32
        })
    }

    /// The gains that bring each ear's equator to one. A silent ear is left as it is.
    pub fn equator_gains(&self) -> [f32; 2] {
        self.equator_rms().map(|rms| if rms > 0.0 { rms.recip() } else { 1.0 })
    }

    /// An ear's area-weighted geometric mean in each bin of `channels`, after a gain and a floor.
    pub fn mean_spectrum(&self, channels: &Magnitudes, ear: usize, gain: f32) -> Vec<f32> {
        let (mut sums, mut levels) = (vec![0.0; channels.bins], vec![0.0; channels.bins]);
        for (direction, &area) in self.areas.iter().enumerate().filter(|(_, area)| **area > 0.0) {
            levels.copy_from_slice(channels.ear(direction, ear));
            map_lanes(&mut levels, |magnitude| (magnitude * gain).fast_max(FLOOR.into()).ln());
            sums.iter_mut().zip(&levels).for_each(|(sum, level)| *sum += area * level);
        }
        let coverage: f32 = self.areas.iter().sum();
        sums.into_iter().map(|sum| (sum / coverage).exp()).collect()
    }

    pub fn near_ear_first(&self, direction: usize) -> [&[f32]; 2] {
        self.directions[direction].near_and_far_ear().map(|ear| self.magnitudes.ear(direction, ear))
    }
}
