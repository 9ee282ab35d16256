use super::{Refusal, limits};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, ops::Range};

/// What SOFA needs of an HDF5 reader.
pub trait Hdf5 {
    /// The attributes of a dataset, or of the file for `"/"`, as text. Unreadable ones are left out.
    fn attributes(&self, object: &str) -> Attributes;
    fn dataset(&self, name: &str) -> Option<Dataset>;
    /// Hands the values of `rows` (along the first dimension) to `sink`, in order and in pieces.
    fn read(&self, name: &str, rows: Range<u64>, sink: &mut dyn FnMut(&[f64])) -> Result<(), Hdf5Error>;
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Hdf5Error(pub String);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attributes(pub BTreeMap<String, String>);

impl Attributes {
    /// Empty when absent, since writers use the two interchangeably.
    pub fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", |text| text.trim())
    }
}

impl<const N: usize> From<[(&str, &str); N]> for Attributes {
    fn from(pairs: [(&str, &str); N]) -> Self {
        Self(pairs.into_iter().map(|(name, text)| (name.into(), text.into())).collect())
    }
}

/// What a dataset declares, known without reading it.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Dataset {
    pub shape: Vec<u64>,
    /// Rows in each chunk; 1 if it is not chunked.
    pub chunk_rows: u64,
    /// HDF5's filter numbers.
    pub filters: Vec<u32>,
}

impl Dataset {
    pub fn rows(&self) -> u64 {
        self.shape.first().copied().unwrap_or(1)
    }

    pub fn values(&self) -> u64 {
        self.shape.iter().fold(1, |product, &size| product.saturating_mul(size))
    }
}

/// netCDF fills what was never written with 9.97e36.
fn written(value: f64) -> f64 {
    if value.abs() < 1e30 { value } else { f64::NAN }
}

/// Reads a whole dataset, with NaN for values that were never written.
pub(super) fn read_all<T>(
    file: &dyn Hdf5,
    name: &str,
    dataset: &Dataset,
    convert: impl Fn(f64) -> T,
) -> Result<Vec<T>, Refusal> {
    /// Deflate, shuffle, Fletcher-32, SZIP, N-bit and scale-offset are built into HDF5.
    const LAST_BUILT_IN_FILTER: u32 = 6;
    const SLAB_VALUES: u64 = 1 << 22;
    let mut values = Vec::new();
    values.try_reserve_exact(dataset.values() as usize).map_err(|_| Refusal::OutOfMemory)?;
    // A slab that cuts a chunk would inflate it again for the next slab.
    let (rows, chunk_rows) = (dataset.rows().min(dataset.values()), dataset.chunk_rows.max(1));
    let slab_rows = (SLAB_VALUES * rows / dataset.values().max(1)).max(1).next_multiple_of(chunk_rows);
    for start in (0..rows).step_by(slab_rows.min(rows).max(1) as usize) {
        let mut sink = |piece: &[f64]| values.extend(piece.iter().map(|&value| convert(written(value))));
        file.read(name, start..rows.min(start + slab_rows), &mut sink).map_err(|error| {
            match dataset.filters.iter().find(|&&filter| filter > LAST_BUILT_IN_FILTER) {
                Some(&filter) => Refusal::Compression { filter },
                None if error.0.to_lowercase().contains("memory allocation") => Refusal::OutOfMemory,
                None => Refusal::Damaged { part: name.into() },
            }
        })?;
    }
    if values.len() as u64 == dataset.values() {
        Ok(values)
    } else {
        Err(Refusal::Damaged { part: name.into() })
    }
}

/// Reads a variable that describes the data, such as positions or delays. Empty when absent.
pub(super) fn read_small(file: &dyn Hdf5, name: &str) -> Result<Vec<f64>, Refusal> {
    let Some(dataset) = file.dataset(name) else { return Ok(Vec::new()) };
    limits::check(dataset.values(), 3 * limits::DIRECTIONS, &format!("values in {name}"))?;
    read_all(file, name, &dataset, |value| value)
}
