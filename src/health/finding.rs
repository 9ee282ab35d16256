use crate::wording::counted;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Ok,
    Warning,
    Refused,
}

impl Status {
    pub fn word(self) -> &'static str {
        ["ok", "warning", "refused"][self as usize]
    }
}

/// Something that is wrong with a file, or limits it, although the file loads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Finding {
    WrongRate { header_hz: f64, true_hz: f64 },
    InvalidRows { count: usize },
    SilentRows { count: usize },
    SeveralRadii { distances_m: Vec<f64> },
    SilentEar { left: bool },
    IdenticalEars,
    RoomResponse,
    LeftRightReversed,
    LowRate { end_hz: f32 },
    BandLimited { end_hz: f32 },
    HorizontalOnly,
    NoEquator { nearest_deg: f32 },
    PartialCoverage { sectors: usize },
    Unfamiliar,
}

impl Finding {
    /// The stable name of the cause, for scripts.
    pub fn key(&self) -> &'static str {
        match self {
            Self::WrongRate { .. } => "wrong-rate",
            Self::InvalidRows { .. } => "invalid-rows",
            Self::SilentRows { .. } => "silent-rows",
            Self::SeveralRadii { .. } => "several-radii",
            Self::SilentEar { .. } => "silent-ear",
            Self::IdenticalEars => "identical-ears",
            Self::RoomResponse => "room-response",
            Self::LeftRightReversed => "left-right-reversed",
            Self::LowRate { .. } => "low-rate",
            Self::BandLimited { .. } => "band-limited",
            Self::HorizontalOnly => "horizontal-only",
            Self::NoEquator { .. } => "no-equator",
            Self::PartialCoverage { .. } => "partial-coverage",
            Self::Unfamiliar => "unfamiliar",
        }
    }

    pub fn bars_training(&self) -> bool {
        use Finding::{HorizontalOnly, IdenticalEars, LowRate, RoomResponse, SilentEar};
        matches!(self, SilentEar { .. } | IdenticalEars | RoomResponse | HorizontalOnly | LowRate { .. })
    }
}

/// The cause, then the default repair or the remedy.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = match self {
            Self::WrongRate { header_hz, true_hz } => format!(
                "The header gives the wrong sampling rate, {header_hz} Hz: these LISTEN files hold {true_hz} Hz samples, and by default are read so."
            ),
            Self::InvalidRows { count } => format!(
                "The numbers are invalid, or were never written, in {}. By default such directions are dropped; measure them again to fill the gaps.", counted(count, "direction")
            ),
            Self::SilentRows { count } => {
                format!("The responses are silent in {}. By default such directions are dropped; measure them again to fill the gaps.", counted(count, "direction"))
            }
            Self::SeveralRadii { distances_m } if distances_m.len() == 1 => format!(
                "Some directions were measured at several distances. Only the full sphere, at {} m, is used.", distances_m[0]
            ),
            Self::SeveralRadii { distances_m } => format!(
                "The sphere was measured at {} distances. By default the farthest is used; you can choose another.",
                distances_m.len()
            ),
            Self::SilentEar { left } => format!(
                "The {} ear is silent. The network compares both ears, so a prediction means little; check that microphone and measure again.",
                if *left { "left" } else { "right" }
            ),
            Self::IdenticalEars => "Both ears are identical. The network compares the ears, so a prediction means little; export the file again with both channels.".into(),
            Self::RoomResponse => "This is a room response: reflections follow the direct sound and hide the ear's own spectrum, so a prediction means little. Apply a time window to cut them off.".into(),
            Self::LeftRightReversed => "Left and right are reversed: sources on the left are louder in the right ear. By default the ears are swapped; if the azimuths run clockwise, mirror them instead.".into(),
            Self::LowRate { end_hz } => format!(
                "The sampling rate or bandwidth is too low: there is nothing above {:.1} kHz, where most pinna cues lie, so a prediction means little. Use a version that reaches 16 kHz.",
                end_hz / 1e3
            ),
            Self::BandLimited { end_hz } => format!(
                "The band ends at {:.1} kHz. By default the missing frequencies take the model's baseline, and are hatched in figures.",
                end_hz / 1e3
            ),
            Self::HorizontalOnly => "All directions lie on one horizontal ring, so there is no elevation to tell and a prediction means little. Use a file with several elevations.".into(),
            Self::NoEquator { nearest_deg } => {
                format!("No direction lies on the equator, so levels are normalised on the nearest ring, {nearest_deg:.0}° away.")
            }
            Self::PartialCoverage { sectors } => format!(
                "Only {sectors} of the nine sectors were measured, so scores cover those alone. Measure more directions for a full picture."
            ),
            Self::Unfamiliar => "This is unfamiliar as a human HRTF: its levels or spectra do not change with direction as a head's do. Maps are shown, but no ranking; check the positions and the microphones.".into(),
        };
        f.write_str(&text)
    }
}
