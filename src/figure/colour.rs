use crate::geometry::Sector;

pub type Rgb = [u8; 3];

const fn hex(code: u32) -> Rgb {
    [(code >> 16) as u8, (code >> 8) as u8, code as u8]
}

/// Paul Tol's nine "muted" colours, which stay apart under colour blindness. `base.css` repeats them.
const NINE: [u32; 9] =
    [0x332288, 0x88ccee, 0x44aa99, 0x117733, 0x999933, 0xddcc77, 0xcc6677, 0x882255, 0xaa4499];
/// From Okabe and Ito, so that a line is not taken for a sector.
const SERIES: [u32; 6] = [0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0xcc79a7, 0x56b4e9];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Colour {
    Ink,
    Muted,
    Faint,
    Paper,
    Accent,
    /// For marks on a heatmap, whose colours do not change with the theme.
    Black,
    White,
    Series(usize),
    Sector(Sector),
    Exact(Rgb),
}

impl Colour {
    /// How many series there are before their colours repeat.
    pub const SERIES: usize = SERIES.len();
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Theme {
    Light,
    Dark,
}

impl Theme {
    pub fn rgb(self, colour: Colour) -> Rgb {
        let either = |light: u32, dark: u32| hex(if self == Self::Light { light } else { dark });
        match colour {
            Colour::Ink => either(0x1b2429, 0xe6edf0),
            Colour::Muted => either(0x56646c, 0x9fb0b8),
            Colour::Faint => either(0xdfe5e8, 0x36434a),
            Colour::Paper => either(0xffffff, 0x1a2226),
            Colour::Accent => either(0x0b6e75, 0x5cc8cf),
            Colour::Black => hex(0x1b2429),
            Colour::White => hex(0xffffff),
            Colour::Series(index) => hex(SERIES[index % SERIES.len()]),
            // The darkest of the nine would vanish on dark paper.
            Colour::Sector(Sector::FrontDown) => either(NINE[0], 0x6f5fd0),
            Colour::Sector(sector) => hex(NINE[sector.index()]),
            Colour::Exact(rgb) => rgb,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Palette {
    /// Perceptually uniform, for magnitudes.
    Viridis,
    /// Blue below the middle of the range and red above it.
    Diverging,
    /// Light to dark, for shares.
    Blues,
    Reds,
    /// Light enough to draw lines over.
    Pale,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scale {
    pub label: String,
    pub palette: Palette,
    pub range: [f32; 2],
}

impl Scale {
    pub fn new(label: &str, palette: Palette, range: [f32; 2]) -> Self {
        Self { label: label.into(), palette, range }
    }

    pub fn share(&self, value: f32) -> f32 {
        ((value - self.range[0]) / (self.range[1] - self.range[0])).clamp(0.0, 1.0)
    }

    pub fn rgb(&self, value: f32) -> Rgb {
        let share = f64::from(self.share(value));
        match self.palette {
            Palette::Viridis => colorous::VIRIDIS.eval_continuous(share),
            Palette::Diverging => colorous::RED_BLUE.eval_continuous(1.0 - share),
            Palette::Blues => colorous::BLUES.eval_continuous(share),
            Palette::Reds => colorous::ORANGE_RED.eval_continuous(share),
            Palette::Pale => colorous::REDS.eval_continuous(0.4 * share),
        }
        .into_array()
    }
}

/// Black or white, whichever reads better on a colour.
pub fn legible_on([red, green, blue]: Rgb) -> Colour {
    if 3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue) > 1350 {
        Colour::Black
    } else {
        Colour::White
    }
}
