//! Weights and selections over the directions of one measurement.

use super::{Direction, Nearest, Sector, Vector};
use serde::{Deserialize, Serialize};
use std::{f64::consts::PI, sync::LazyLock};

const LATTICE_POINTS: usize = 4000;
const AREA_REACH_DEG: f64 = 15.0;

/// A Fibonacci lattice: points that each stand for the same area.
static LATTICE: LazyLock<Vec<Vector>> = LazyLock::new(|| {
    let point = |index: usize| {
        let middle = index as f64 + 0.5;
        let (up, turn) = (1.0 - 2.0 * middle / LATTICE_POINTS as f64, PI * (1.0 + 5f64.sqrt()) * middle);
        let ring = (1.0 - up * up).sqrt();
        [ring * turn.cos(), ring * turn.sin(), up]
    };
    (0..LATTICE_POINTS).map(point).collect()
});

/// The share of the sphere that is nearest to each direction. Unmeasured caps count for nothing,
/// so the shares sum to the coverage.
pub fn area_weights(directions: &[Direction]) -> Vec<f32> {
    let nearest = Nearest::new(directions);
    let mut weights = vec![0.0; directions.len()];
    for index in LATTICE.iter().filter_map(|&point| nearest.one(point, AREA_REACH_DEG)) {
        weights[index] += 1.0 / LATTICE_POINTS as f32;
    }
    weights
}

/// The directions on the ring nearest the equator, each with its share of the circle.
pub fn equator_ring(directions: &[Direction]) -> Vec<(usize, f64)> {
    let heights: Vec<f64> = directions.iter().map(|direction| direction.elevation_deg().abs()).collect();
    let lowest = heights.iter().copied().fold(f64::INFINITY, f64::min);
    let on_ring = (0..directions.len()).filter(|&index| heights[index] <= lowest + 0.5);
    let mut ring: Vec<_> = on_ring.map(|index| (index, directions[index].azimuth_deg())).collect();
    ring.sort_by(|a, b| a.1.total_cmp(&b.1));
    let count = ring.len();
    let unrolled = |place: usize| ring[place % count].1 + 360.0 * (place / count) as f64;
    (0..count).map(|at| (ring[at].0, (unrolled(count + at + 1) - unrolled(count + at - 1)) / 720.0)).collect()
}

/// `most` indices spread evenly over `0..count`, or all of them.
pub fn evenly(count: usize, most: usize) -> impl Iterator<Item = usize> {
    let kept = count.min(most) as u64;
    (0..kept).map(move |place| ((2 * place + 1) * count as u64 / (2 * kept)) as usize)
}

/// At most `most` directions that keep the grid's spread and its sectors' proportions, in order.
pub fn thinned(directions: &[Direction], most: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..directions.len()).collect();
    order.sort_by_cached_key(|&index| (Sector::of(directions[index]), directions[index]));
    let mut kept: Vec<usize> = evenly(order.len(), most).map(|place| order[place]).collect();
    kept.sort_unstable();
    kept
}

/// One band of a sagittal map: a range of polar angles and the direction that stands for it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SagittalRow {
    /// It starts where the one before it ends.
    pub to_polar_deg: f64,
    /// `None` where nothing was measured nearby.
    pub index: Option<usize>,
}

impl SagittalRow {
    /// Few grids have a cone at one lateral angle, so a map borrows directions from this far.
    pub const TOLERANCE_DEG: f64 = 12.0;
}

/// The bands from -90° to 270° of the cone at one lateral angle.
pub fn sagittal_rows(directions: &[Direction], lateral_deg: f64) -> Vec<SagittalRow> {
    const STEP_DEG: f64 = 2.0;
    let nearest = Nearest::new(directions);
    let mut rows: Vec<SagittalRow> = Vec::new();
    for step in 0..(360.0 / STEP_DEG) as usize {
        let from_polar_deg = -90.0 + STEP_DEG * step as f64;
        let to_polar_deg = from_polar_deg + STEP_DEG;
        let wanted = Direction::from_horizontal_polar(lateral_deg, from_polar_deg.midpoint(to_polar_deg));
        let index = nearest.one(wanted.vector(), SagittalRow::TOLERANCE_DEG);
        match rows.last_mut() {
            Some(last) if last.index == index => last.to_polar_deg = to_polar_deg,
            _ => rows.push(SagittalRow { to_polar_deg, index }),
        }
    }
    rows
}
