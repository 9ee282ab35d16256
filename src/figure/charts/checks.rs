use super::{frequency_axis, sector_axis};
use crate::figure::{Axis, Colour, Dot, Figure, Mark, Panel};
use crate::maps::{Check, CheckResult, Curve};

/// `None` for a check that had nothing to measure.
pub fn plot(result: &CheckResult) -> Option<Figure> {
    let first = result.curves.first().filter(|curve| !curve.points.is_empty())?;
    let lines = |x_scale: f32| -> Vec<Mark> {
        let line = |(index, curve): (usize, &Curve)| {
            let points = curve.points.iter().map(|[x, y]| [x * x_scale, *y]);
            match result.check {
                Check::Deletion if index % 2 == 1 => {
                    Mark::line(&curve.name, Colour::Series(index / 2), points).dashed()
                }
                Check::Deletion => Mark::line(&curve.name, Colour::Series(index / 2), points),
                _ => Mark::line(&curve.name, Colour::Series(index), points),
            }
        };
        result.curves.iter().enumerate().map(line).collect()
    };
    let panel = match result.check {
        Check::Deletion => Panel::new(
            "",
            Axis::linear("Bands deleted, of 32", [0.0, 16.0]),
            Axis::linear("Still right", [0.0, 1.0]),
            lines(1.0),
        ),
        Check::Seeds => {
            Panel::new("", sector_axis("Sector"), Axis::linear("Correlation", [-0.5, 1.0]), lines(1.0))
        }
        Check::RandomWeights | Check::WithoutNetwork => {
            let x = frequency_axis(&first.points.iter().map(|point| point[0]).collect::<Vec<_>>(), false);
            Panel::new("", x, Axis::linear("Mean, scaled to 1", [0.0, 1.0]), lines(1e-3))
        }
        Check::PlantedCue => {
            // Spread a little sideways, since each notch has many maps.
            let dot = |(index, &[notch, peak]): (usize, &[f32; 2])| Dot {
                label: format!("Notch {:.1} kHz, peak {:.1} kHz", notch / 1e3, peak / 1e3),
                nudge: (index % 11) as f32 - 5.0,
                ..Dot::new([notch / 1e3, peak / 1e3], Colour::Series(0), 1.8)
            };
            let marks = [
                Mark::line("On the notch", Colour::Muted, [[4.0, 4.0], [16.0, 16.0]]).dashed(),
                Mark::Dots(first.points.iter().enumerate().map(dot).collect()),
            ];
            Panel::new(
                "",
                Axis::linear("Planted notch (kHz)", [4.0, 16.0]),
                Axis::linear("Map's peak (kHz)", [0.0, 22.05]),
                marks,
            )
        }
    };
    let name = format!("check-{}", result.check.title().to_lowercase().replace(' ', "-"));
    let title = format!("{}, {}", result.check.title(), result.method.title());
    Some(Figure::new(&name, &title, &format!("On {}.", result.basis), vec![panel]).arranged(1, 130.0))
}
