//! Counts and bands, as they are said.

/// "1 file" or "2 files", and "1 person" or "2 people".
pub fn counted(count: impl ToString, noun: &str) -> String {
    match (&*count.to_string(), noun) {
        ("1", _) => format!("1 {noun}"),
        (count, "person") => format!("{count} people"),
        (count, _) => format!("{count} {noun}s"),
    }
}

pub fn kilohertz([low_hz, high_hz]: [f32; 2]) -> String {
    format!("{:.1} to {:.1} kHz", low_hz / 1e3, high_hz / 1e3)
}
