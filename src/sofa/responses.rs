//! The `Data.*` variables.

use super::container::{read_all, read_small};
use super::{Attributes, Dataset, Hdf5, Refusal, Responses, limits, transfer_functions};
use crate::wording::counted;

/// The declared shape of the data, checked against the limits.
pub struct Layout {
    pub rows: usize,
    /// Taps or frequency bins.
    length: usize,
    data: Data,
}

enum Data {
    Impulses(Dataset),
    Spectra { real: Dataset, imaginary: Dataset },
}

impl Layout {
    pub fn of(file: &dyn Hdf5, attributes: &Attributes) -> Result<Self, Refusal> {
        let unusable = |found: &str| Refusal::DataType { found: found.into() };
        let data = match ["Data.IR", "Data.Real", "Data.Imag"].map(|name| file.dataset(name)) {
            [Some(impulses), ..] => Data::Impulses(impulses),
            [_, Some(real), Some(imaginary)] if real.shape == imaginary.shape => {
                Data::Spectra { real, imaginary }
            }
            [_, Some(_), _] | [_, _, Some(_)] => {
                return Err(unusable("real and imaginary parts that do not match"));
            }
            _ if file.dataset("Data.SOS").is_some() => return Err(unusable("filter sections (Data.SOS)")),
            _ if attributes.get("Conventions") == "SOFA" => return Err(unusable("another data type")),
            _ => return Err(Refusal::NotSofa),
        };
        let (Data::Impulses(dataset) | Data::Spectra { real: dataset, .. }) = &data;
        let (rows, receivers, length) = match dataset.shape[..] {
            [rows, receivers, length] | [rows, receivers, length, 1] | [rows, receivers, 1, length] => {
                (rows, receivers, length)
            }
            [_, _, _, _] => {
                return Err(unusable("several emitters or spherical harmonics for each measurement"));
            }
            _ => return Err(unusable(&format!("an array of {}", counted(dataset.shape.len(), "dimension")))),
        };
        if receivers != 2 {
            return Err(Refusal::ReceiverCount { found: receivers });
        }
        if dataset.values() == 0 {
            return Err(Refusal::NoSignal);
        }
        let taps = if matches!(data, Data::Impulses(_)) { length } else { (length - 1).saturating_mul(2) };
        limits::check(rows, limits::DIRECTIONS, "directions")?;
        limits::check(taps, limits::TAPS, "taps")?;
        limits::check(rows * 2 * taps, limits::SAMPLES, "samples")?;
        Ok(Self { rows: rows as usize, length: length as usize, data })
    }

    pub fn read(&self, file: &dyn Hdf5) -> Result<Responses, Refusal> {
        let single = |value: f64| value as f32;
        match &self.data {
            Data::Impulses(dataset) => Ok(Responses {
                rate_hz: rate_hz(file)?,
                taps: self.length,
                delays: delays(file, self.rows)?,
                samples: read_all(file, "Data.IR", dataset, single)?,
            }),
            Data::Spectra { real, imaginary } => {
                let grid =
                    transfer_functions::Resampling::new(&read_small(file, "N")?, self.length, self.rows)?;
                let real = read_all(file, "Data.Real", real, single)?;
                Ok(grid.impulse_responses(&real, &read_all(file, "Data.Imag", imaginary, single)?))
            }
        }
    }
}

fn rate_hz(file: &dyn Hdf5) -> Result<f64, Refusal> {
    let rates: Vec<f64> =
        read_small(file, "Data.SamplingRate")?.into_iter().filter(|rate| !rate.is_nan()).collect();
    let usable = |first: &f64| (1e3..=1e6).contains(first) && rates.iter().all(|rate| rate == first);
    rates.first().copied().filter(usable).ok_or(Refusal::SamplingRate)
}

fn delays(file: &dyn Hdf5, rows: usize) -> Result<Vec<[f32; 2]>, Refusal> {
    let values = read_small(file, "Data.Delay")?;
    let pairs = values.as_chunks::<2>().0;
    let pair = |row: usize| pairs.get(row).or(pairs.first()).copied().unwrap_or_default();
    Ok((0..rows).map(|row| pair(row).map(|delay| if delay.is_nan() { 0.0 } else { delay as f32 })).collect())
}
