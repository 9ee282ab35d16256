//! Source positions in the frame of the listener's head.

use super::{Hdf5, Refusal, Source, container::read_small};
use crate::geometry::{Direction, Vector, cross, dot, normalised, spherical};

const FRONT: Vector = [1.0, 0.0, 0.0];
const UP: Vector = [0.0, 0.0, 1.0];

#[derive(Clone, Copy)]
enum Coordinates {
    Cartesian,
    Degrees,
    Radians,
}

impl Coordinates {
    fn declared(file: &dyn Hdf5, name: &str) -> Option<Self> {
        let attributes = file.attributes(name);
        let [kind, units] = ["Type", "Units"].map(|key| attributes.get(key).to_lowercase());
        if kind.starts_with("cart") {
            Some(Self::Cartesian)
        } else if units.starts_with("rad") {
            Some(Self::Radians)
        } else if kind.starts_with("spher") || units.starts_with("deg") {
            Some(Self::Degrees)
        } else {
            units.starts_with("met").then_some(Self::Cartesian)
        }
    }

    fn cartesian(self, [first, second, third]: Vector) -> Vector {
        let unit = match self {
            Self::Cartesian => return [first, second, third],
            Self::Degrees => spherical(first, second),
            Self::Radians => spherical(first.to_degrees(), second.to_degrees()),
        };
        // Writers that do not know the distance leave it at zero; the angles still hold.
        unit.map(|part| part * if third > 0.0 { third } else { 1.0 })
    }
}

/// A variable with one triple for the whole file or one for each row.
struct Triples {
    values: Vec<Vector>,
    coordinates: Coordinates,
}

impl Triples {
    fn read(file: &dyn Hdf5, name: &str, rows: usize, default: Coordinates) -> Result<Self, Refusal> {
        let numbers = read_small(file, name)?;
        let (values, rest) = numbers.as_chunks::<3>();
        let by_rows =
            file.dataset(name).is_none_or(|dataset| values.len() < 2 || dataset.rows() as usize == rows);
        if !rest.is_empty() || !by_rows || ![0, 1, rows].contains(&values.len()) {
            let positions = file.dataset(name).map_or(0, |dataset| dataset.rows() as usize);
            return Err(Refusal::PositionCount { variable: name.into(), positions, responses: rows });
        }
        Ok(Self {
            values: values.to_vec(),
            coordinates: Coordinates::declared(file, name).unwrap_or(default),
        })
    }

    fn at(&self, row: usize) -> Option<Vector> {
        let triple = self.values.get(row).or(self.values.first())?;
        Some(self.coordinates.cartesian(*triple)).filter(|vector| vector.iter().all(|part| part.is_finite()))
    }
}

pub fn read(file: &dyn Hdf5, rows: usize) -> Result<Vec<Option<Source>>, Refusal> {
    let source = Triples::read(file, "SourcePosition", rows, Coordinates::Degrees)?;
    let mut listener = Triples::read(file, "ListenerPosition", rows, Coordinates::Cartesian)?;
    // Here a radius of zero is the origin, and no unknown distance.
    if !matches!(listener.coordinates, Coordinates::Cartesian)
        && listener.values.iter().all(|triple| triple[2] == 0.0)
    {
        listener.values.clear();
    }
    let view = Triples::read(file, "ListenerView", rows, Coordinates::Cartesian)?;
    let mut up = Triples::read(file, "ListenerUp", rows, view.coordinates)?;
    // ListenerUp shares ListenerView's type, but writers leave its cartesian default in place.
    if up.values.iter().all(|&triple| triple == UP) {
        up.coordinates = Coordinates::Cartesian;
    }
    let locate = |row: usize| {
        let (source, listener) = (source.at(row)?, listener.at(row).unwrap_or_default());
        let offset = [0, 1, 2].map(|axis| source[axis] - listener[axis]);
        let front = view.at(row).and_then(normalised).unwrap_or(FRONT);
        let left = [up.at(row).unwrap_or(UP), UP].into_iter().find_map(|up| normalised(cross(up, front)))?;
        let in_head = [front, left, cross(front, left)].map(|axis| dot(axis, offset));
        Some(Source {
            direction: Direction::from_vector(normalised(in_head)?),
            distance_m: dot(offset, offset).sqrt(),
        })
    };
    let sources: Vec<_> = (0..rows).map(locate).collect();
    if sources.iter().any(Option::is_some) { Ok(sources) } else { Err(Refusal::NoPositions) }
}

pub fn ear_offset_m(file: &dyn Hdf5) -> Option<f64> {
    let ears = Triples::read(file, "ReceiverPosition", 2, Coordinates::Cartesian).ok()?;
    let (left, right) = (ears.at(0)?, ears.at(1)?);
    let between = [0, 1, 2].map(|axis| left[axis] - right[axis]);
    Some(dot(between, between).sqrt() / 2.0).filter(|&offset| offset > 0.0)
}
