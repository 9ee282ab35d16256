use super::{Colour, Scale};

/// Something drawn in a panel, in the units of its axes.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Heatmap(Heatmap),
    /// A line with a name has an entry in the legend and values in the table.
    Line {
        name: String,
        points: Vec<[f32; 2]>,
        colour: Colour,
        dashed: bool,
    },
    /// The main line of a panel, in black over its heatmap.
    Trace(Vec<[f32; 2]>),
    /// For each x, a low and a high y.
    Ribbon {
        points: Vec<[f32; 3]>,
        colour: Colour,
    },
    Dots(Vec<Dot>),
    /// From zero, one for each category of the y axis.
    Bars(Vec<(f32, Colour)>),
    /// Stripes over a range of x for which there is no data.
    Hatch([f32; 2]),
    /// A named range of y, as a strip along the right edge with a line at its lower border.
    Zone {
        name: String,
        range: [f32; 2],
        colour: Colour,
    },
    /// The chosen y, across the whole panel.
    Cursor(f32),
    Text {
        text: String,
        at: [f32; 2],
        colour: Colour,
    },
}

impl Mark {
    pub fn line(name: &str, colour: Colour, points: impl IntoIterator<Item = [f32; 2]>) -> Self {
        Self::Line { name: name.into(), points: points.into_iter().collect(), colour, dashed: false }
    }

    pub fn dashed(mut self) -> Self {
        if let Self::Line { dashed, .. } = &mut self {
            *dashed = true;
        }
        self
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Dot {
    pub at: [f32; 2],
    pub colour: Colour,
    /// In CSS pixels.
    pub radius: f32,
    /// CSS pixels to the right, to part dots that would hide each other.
    pub nudge: f32,
    pub hollow: bool,
    /// For the read-out and the table.
    pub label: String,
}

impl Dot {
    pub fn new(at: [f32; 2], colour: Colour, radius: f32) -> Self {
        Self { at, colour, radius, nudge: 0.0, hollow: false, label: String::new() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Heatmap {
    /// Rising, and one more than there are columns or rows.
    pub x_edges: Vec<f32>,
    pub y_edges: Vec<f32>,
    /// An empty row is a gap, and is hatched. NaN leaves a cell blank.
    pub rows: Vec<Vec<f32>>,
    pub scale: Scale,
    /// If not empty, how much of each cell shows, from 0 to 1.
    pub opacity: Vec<Vec<f32>>,
    /// If not empty, what is written in each cell.
    pub labels: Vec<Vec<String>>,
}

impl Heatmap {
    pub fn new(x_edges: Vec<f32>, y_edges: Vec<f32>, rows: Vec<Vec<f32>>, scale: Scale) -> Self {
        Self { x_edges, y_edges, rows, scale, opacity: Vec::new(), labels: Vec::new() }
    }

    /// The edges of `count` categories.
    pub fn category_edges(count: usize) -> Vec<f32> {
        (0..=count).map(|edge| edge as f32 - 0.5).collect()
    }

    pub(super) fn cell(edges: &[f32], value: f32) -> Option<usize> {
        edges.partition_point(|&edge| edge <= value).checked_sub(1).filter(|&cell| cell + 1 < edges.len())
    }

    pub(super) fn middle(edges: &[f32], cell: usize) -> f32 {
        edges[cell].midpoint(edges[cell + 1])
    }
}
