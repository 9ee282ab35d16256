//! The random numbers behind augmentation. The device's `gather` kernel does the arithmetic.

use crate::network::kernels::draw;
use crate::random::{self, Random};
use crate::recipe::Augmentation;
use rand::RngExt;
use rand_distr::StandardNormal;
use std::f32::consts::PI;

/// Each sample's noise starts at one of this many places in a table drawn once.
const NOISE_STARTS: u32 = 8192;

/// The baseline, the ripples and the noise, as `gather` reads them.
pub fn tables(baseline: &[f32], seed: u64) -> Vec<f32> {
    let (width, mut random) = (baseline.len(), random::stream(seed, "noise table"));
    let last_bin = (width / 2 - 1) as f32;
    let ripples = (0..draw::RIPPLES)
        .flat_map(|order| (0..width).map(move |at| (PI * (order * (at / 2)) as f32 / last_bin).cos()));
    let noise = (0..width + NOISE_STARTS as usize).map(|_| random.sample::<f32, _>(StandardNormal));
    baseline.iter().copied().chain(ripples).chain(noise).collect()
}

/// `gather` stretches the channels' numbers. At the top of a mel or ERB axis that moves the frequency
/// this many times as far; on a linear axis it is exactly one.
fn steepness(frequencies_hz: &[f32]) -> f32 {
    let top = frequencies_hz.len() - 1;
    (100.0 * top as f32 * (1.0 - frequencies_hz[top - 1] / frequencies_hz[top])).round() / 100.0
}

/// One sample's draws. Without augmentation they copy the row as it is.
pub fn draws(
    row: usize,
    augmentation: Option<Augmentation>,
    frequencies_hz: &[f32],
    random: &mut Random,
) -> [f32; draw::WIDTH] {
    let mut draws = [0.0; draw::WIDTH];
    draws[draw::ROW] = row as f32;
    draws[draw::STRETCH] = 1.0;
    draws[draw::END_BIN] = frequencies_hz.len() as f32;
    let Some(amounts) = augmentation else { return draws };

    draws[draw::STRETCH] =
        (amounts.stretch / steepness(frequencies_hz) * random.random_range(-1.0..1.0)).exp();
    draws[draw::NOISE_GAIN] = amounts.noise * random.random::<f32>();
    draws[draw::NOISE_START] = random.random_range(0..NOISE_STARTS) as f32;
    let edges =
        [(draw::FIRST_BIN, amounts.blank_low, 2e3..5e3), (draw::END_BIN, amounts.blank_high, 8e3..22e3)];
    for (edge, chance, range_hz) in edges {
        if random.random::<f32>() < chance {
            let edge_hz: f32 = random.random_range(range_hz);
            draws[edge] = frequencies_hz.partition_point(|&hz| hz < edge_hz) as f32;
        }
    }
    let mut normal = || random.sample::<f32, _>(StandardNormal);
    for gains in draws[draw::COLOUR..].chunks_mut(2) {
        let shared = amounts.shared_colour * normal();
        gains.fill_with(|| shared + amounts.own_colour * normal());
    }
    draws
}
