use super::axis::mel_bins;
use super::{Axis, BINS, BurstBand, ErbBank, FLOOR, Grid, Listener, Magnitudes, map_lanes};
use crate::{geometry::Direction, sofa::Measurement};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use wide::f32x4;

/// The preprocessing between a file and a network.
///
/// An input is one row of bins × (near ear, far ear).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FrontEnd {
    /// The transfer functions themselves.
    Spectrum(Shaping),
    /// Their levels in units of 20 dB, to which [`super::Bursts`] adds a sound.
    Bursts(BurstBand),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shaping {
    pub normalisation: Normalisation,
    pub amplitude: Amplitude,
    pub axis: Axis,
    /// Everything outside is zero.
    pub band_hz: [f32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Normalisation {
    None,
    /// Each direction's two spectra together span 0 to 1.
    MinMax,
    EquatorEnergy,
    /// Each ear is divided by its area-weighted geometric mean: the directional transfer function.
    ListenerMean,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Amplitude {
    Linear,
    Log10,
    /// Level in units of 10 dB.
    Bels,
}

impl FrontEnd {
    pub fn frequencies_hz(self) -> Vec<f32> {
        match self {
            Self::Spectrum(shaping) => shaping.axis.frequencies_hz(),
            Self::Bursts(band) => band.frequencies_hz(),
        }
    }

    pub fn bins(self) -> usize {
        match self {
            Self::Spectrum(_) => BINS,
            Self::Bursts(band) => BurstBand::GRID.bins - band.first_bin(),
        }
    }

    /// What an input's numbers are, for an axis label.
    pub fn unit(self) -> &'static str {
        match self {
            Self::Spectrum(Shaping { amplitude: Amplitude::Linear, .. }) => "linear",
            Self::Spectrum(Shaping { amplitude: Amplitude::Bels, .. }) => "× 10 dB",
            _ => "× 20 dB",
        }
    }

    /// Whether its axis is finer than the standard grid somewhere, so that it needs the impulse responses.
    pub fn needs_responses(self) -> bool {
        matches!(self, Self::Bursts(_) | Self::Spectrum(Shaping { axis: Axis::Erb, .. }))
    }

    /// The magnitudes on this front end's axis. `measurement` is required if [`Self::needs_responses`].
    pub fn channels(self, listener: &Listener, measurement: Option<&Measurement>) -> Magnitudes {
        let measurement = || measurement.expect("this front end needs the responses");
        match self {
            Self::Spectrum(Shaping { axis: Axis::Linear, .. }) => listener.magnitudes.clone(),
            Self::Spectrum(Shaping { axis: Axis::Mel, .. }) => {
                let (bins, ears) = (mel_bins(), listener.magnitudes.values.chunks(BINS));
                Magnitudes {
                    bins: BINS,
                    values: ears.flat_map(|ear| bins.iter().map(|&bin| ear[bin])).collect(),
                }
            }
            Self::Spectrum(Shaping { axis: Axis::Erb, band_hz, .. }) => {
                let bank = ErbBank::new(band_hz);
                Magnitudes::of(measurement(), ErbBank::GRID, BINS, |fine, channels| {
                    bank.apply(fine, channels)
                })
            }
            Self::Bursts(band) => {
                let keep = |fine: &[f32], kept: &mut [f32]| kept.copy_from_slice(&fine[band.first_bin()..]);
                Magnitudes::of(measurement(), BurstBand::GRID, self.bins(), keep)
            }
        }
    }
}

/// What a front end has learnt of one listener. It stays fixed when a spectrum is edited.
pub struct Calibration {
    amplitude: Amplitude,
    min_max: bool,
    /// Each ear's gain up to the floor, and its gain in each bin after it.
    gains: [f32; 2],
    bin_gains: [Vec<f32>; 2],
    in_band: Vec<bool>,
}

impl Calibration {
    pub fn new(front_end: FrontEnd, listener: &Listener, channels: &Magnitudes) -> Self {
        let bins = channels.bins;
        let shaping = match front_end {
            FrontEnd::Spectrum(shaping) => shaping,
            FrontEnd::Bursts(band) => {
                // One gain for both ears, so that the differences between them stay as measured.
                let [left, right] = listener.equator_rms();
                let gain = (left.hypot(right) / 2f32.sqrt()).max(1e-20).recip();
                let (bin_gains, in_band) = ([band.weights(), band.weights()], vec![true; bins]);
                return Self {
                    amplitude: Amplitude::Log10,
                    min_max: false,
                    gains: [gain; 2],
                    bin_gains,
                    in_band,
                };
            }
        };
        let gains = match shaping.normalisation {
            Normalisation::None | Normalisation::MinMax => [1.0; 2],
            Normalisation::EquatorEnergy | Normalisation::ListenerMean => listener.equator_gains(),
        };
        let bin_gains = [0, 1].map(|ear| match shaping.normalisation {
            Normalisation::ListenerMean => {
                listener.mean_spectrum(channels, ear, gains[ear]).into_iter().map(f32::recip).collect()
            }
            _ => vec![1.0; bins],
        });
        let [low_hz, high_hz] = shaping.band_hz;
        let standard = Grid::STANDARD.frequencies_hz();
        let within = |bin: usize| (low_hz..=high_hz).contains(&standard[bin]);
        let in_band = match shaping.axis {
            Axis::Linear => (0..bins).map(within).collect(),
            Axis::Mel => mel_bins().into_iter().map(within).collect(),
            Axis::Erb => {
                let mut passed = vec![0.0; bins];
                ErbBank::new(shaping.band_hz).apply(&vec![1.0; ErbBank::GRID.bins], &mut passed);
                passed.into_iter().map(|share| share > 0.0).collect()
            }
        };
        let min_max = shaping.normalisation == Normalisation::MinMax;
        Self { amplitude: shaping.amplitude, min_max, gains, bin_gains, in_band }
    }

    /// Writes the input for one direction, given its left and right channels.
    pub fn write_input(&self, direction: Direction, ears: [&[f32]; 2], row: &mut [f32]) {
        let floor = if self.amplitude == Amplitude::Linear { 0.0 } else { FLOOR };
        let pairs = row.as_chunks_mut::<2>().0;
        for (slot, ear) in direction.near_and_far_ear().into_iter().enumerate() {
            for (pair, (magnitude, bin_gain)) in
                pairs.iter_mut().zip(ears[ear].iter().zip(&self.bin_gains[ear]))
            {
                let scaled = magnitude * self.gains[ear];
                pair[slot] = bin_gain * if scaled < floor { floor } else { scaled };
            }
        }
        match self.amplitude {
            Amplitude::Linear => {}
            Amplitude::Log10 => map_lanes(row, f32x4::log10),
            Amplitude::Bels => map_lanes(row, |magnitude| magnitude.log10() * 2.0),
        }
        let pairs = row.as_chunks_mut::<2>().0;
        if self.min_max {
            let kept = pairs.iter().zip(&self.in_band).filter(|(_, kept)| **kept).flat_map(|(pair, _)| *pair);
            let (low, high) = kept.minmax().into_option().unwrap_or_default();
            pairs
                .as_flattened_mut()
                .iter_mut()
                .for_each(|value| *value = (*value - low) / (high - low).max(1e-20));
        }
        pairs
            .iter_mut()
            .zip(&self.in_band)
            .filter(|(_, kept)| !**kept)
            .for_each(|(pair, _)| *pair = [0.0; 2]);
    }
}
