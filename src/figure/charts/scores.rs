//! Training curves and confusion matrices.

use super::sector_axis;
use crate::figure::{Axis, Colour, Dot, Figure, Heatmap, Mark, Palette, Panel, Scale};
use crate::geometry::{SECTORS, Sector};
use crate::scores::{Confusion, History};

fn samples_axis(history: &History) -> Axis {
    let last = history
        .losses
        .last()
        .map_or(0, |loss| loss.0)
        .max(history.validations.last().map_or(0, |last| last.samples));
    Axis::linear("Samples seen (thousands)", [0.0, (last as f32 / 1e3).max(1.0)])
}

fn validation_marks(
    name: &str,
    history: &History,
    value: impl Fn(&crate::scores::Validation) -> f32,
) -> [Mark; 2] {
    let points: Vec<[f32; 2]> =
        history.validations.iter().map(|one| [one.samples as f32 / 1e3, value(one)]).collect();
    let dots = points
        .iter()
        .filter(|_| points.len() <= 40)
        .map(|&at| Dot::new(at, Colour::Series(1), 2.5))
        .collect();
    [Mark::line(name, Colour::Series(1), points), Mark::Dots(dots)]
}

pub fn loss(history: &History) -> Figure {
    let training = Mark::line(
        "Training",
        Colour::Series(0),
        history.losses.iter().map(|&(samples, loss)| [samples as f32 / 1e3, loss]),
    );
    let marks = [training].into_iter().chain(validation_marks("Validation people", history, |one| one.loss));
    let panel = Panel::new("", samples_axis(history), Axis::linear("Cross-entropy", [0.0, 2.5]), marks);
    Figure::new(
        "loss",
        "Loss",
        "How surprised the network is by the true sector; guessing gives 2.2.",
        vec![panel],
    )
}

pub fn f1(history: &History) -> Figure {
    let marks = validation_marks("Validation people", history, |one| one.confusion.macro_f1());
    let panel = Panel::new("", samples_axis(history), Axis::linear("F1", [0.0, 1.0]), marks);
    Figure::new(
        "f1",
        "F1",
        "F1 is 1 when a sector is never missed and never wrongly named; this is its mean over the sectors.",
        vec![panel],
    )
}

fn confusion_panel(title: &str, confusion: &Confusion) -> Panel {
    let shares = |truth: Sector| {
        confusion.0[truth.index()]
            .iter()
            .map(move |&count| 100.0 * count as f32 / confusion.count(truth) as f32)
    };
    let label = |share: f32| if share >= 0.5 { format!("{share:.0}") } else { String::new() };
    let rows: Vec<Vec<f32>> = Sector::ALL.map(|truth| shares(truth).collect()).into();
    let labels = rows.iter().map(|row| row.iter().copied().map(label).collect()).collect();
    let (edges, scale) = (
        Heatmap::category_edges(SECTORS),
        Scale::new("Share of the true sector (%)", Palette::Blues, [0.0, 100.0]),
    );
    let heatmap = Heatmap { labels, ..Heatmap::new(edges.clone(), edges, rows, scale) };
    Panel::new(title, sector_axis("Answer"), sector_axis("True sector").reversed(), [Mark::Heatmap(heatmap)])
}

/// One matrix for each title, side by side.
pub fn confusions(name: &str, title: &str, matrices: &[(String, &Confusion)]) -> Figure {
    let caption = "Each row shows where one true sector's directions were placed; the diagonal is right.";
    let panels = matrices.iter().map(|(title, confusion)| confusion_panel(title, confusion)).collect();
    Figure::new(name, title, caption, panels).arranged(matrices.len().min(3), 190.0)
}

/// One listener's F1 among those of people whom the model never saw.
pub fn standing(own: &Confusion, others: &[Confusion]) -> Figure {
    let dot = |(index, other): (usize, &Confusion)| {
        let f1 = other.on_sectors_of(own).macro_f1();
        Dot {
            label: format!("F1 {f1:.2}"),
            ..Dot::new([f1, (index % 5) as f32 * 0.12 - 0.24], Colour::Muted, 2.6)
        }
    };
    let own_dot = Dot {
        label: format!("This listener: F1 {:.2}", own.macro_f1()),
        ..Dot::new([own.macro_f1(), 1.0], Colour::Accent, 5.0)
    };
    let dots = Mark::Dots(others.iter().enumerate().map(dot).chain([own_dot]).collect());
    let panel = Panel::new(
        "",
        Axis::linear("F1", [0.0, 1.0]),
        Axis::categories("", ["Others", "This listener"]),
        [dots],
    );
    let caption =
        "A file from an unfamiliar laboratory scores lower, and no score is a verdict on anyone's hearing.";
    Figure::new("standing", "Among people the model never saw", caption, vec![panel]).arranged(1, 70.0)
}
