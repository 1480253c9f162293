//! New values, spelt as the author spelt the old: in the same units and the same quotes.

use shotlist::{Film, Time, Timecode};
use shotlist_text::edit::ParsedFile;
use shotlist_text::{Data, Node, quote};

/// A number with just enough decimals to show differences of `step`.
pub fn number(value: f64, step: f64) -> String {
    let decimals = (-step.log10() - 1e-9).ceil().clamp(0.0, 15.0) as usize;
    let digits = format!("{value:.decimals$}");
    match if decimals > 0 { digits.trim_end_matches('0').trim_end_matches('.') } else { &digits } {
        "-0" => "0".to_owned(),
        // TOML's integers have 64 bits.
        _ if value.abs() >= 1e18 => format!("{value:e}"),
        digits => digits.to_owned(),
    }
}

pub fn numbers(values: &[f64], step: f64) -> String {
    format!("[{}]", values.iter().map(|&value| number(value, step)).collect::<Vec<_>>().join(", "))
}

/// Splits `"17.4 km"` into 17.4 and `" km"`.
fn split_unit(text: &str) -> Option<(f64, &str)> {
    let digits = text.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == ' ');
    Some((digits.trim().parse().ok().filter(|number: &f64| number.is_finite())?, &text[digits.len()..]))
}

/// A number, or a length in metres, with its unit's spelling and size.
pub fn measure(node: &Node) -> Option<(f64, &str, f64)> {
    let text = match &node.data {
        Data::Number(number) => return Some((*number, "", 1.0)),
        _ => node.text()?,
    };
    let (number, unit) = split_unit(text)?;
    let size = shotlist::inspect::parse_length(&format!("1{unit}"))?;
    Some((number * size, unit, size))
}

/// Whether a time counts from the start of its span, instead of naming a moment.
pub fn is_plain(node: &Node) -> bool {
    node.text().map_or(matches!(node.data, Data::Number(_)), |text| Clock::of(text).is_some())
}

/// A time as written: from the start of its span if it is plain, and otherwise from the film's.
pub fn time(film: &Film, node: &Node) -> Option<Time> {
    match &node.data {
        Data::Number(seconds) => Some(Time::from_seconds(*seconds)),
        _ => film.time(node.text()?).ok(),
    }
}

/// How closely a time in seconds is written.
#[derive(Clone, Copy)]
pub enum Rounding {
    /// Down to a millisecond, so that what is put on a frame has happened by that frame.
    Tidy,
    Exact,
}

/// The ways to write a duration.
#[derive(Clone, Copy)]
enum Clock<'a> {
    Unit(&'a str),
    Timecode { drop_frame: bool },
}

impl<'a> Clock<'a> {
    fn of(text: &'a str) -> Option<Self> {
        if text.matches([':', ';']).count() >= 2 && text.trim().chars().all(|c| c.is_ascii_digit() || ":;.".contains(c))
        {
            return Some(Self::Timecode { drop_frame: text.contains(';') });
        }
        split_unit(text)
            .filter(|(_, unit)| ["", "s", "ms", "f"].contains(&unit.trim()))
            .map(|(_, unit)| Self::Unit(unit))
    }

    fn write(self, film: &Film, time: Time, rounding: Rounding) -> String {
        let frames = film.rate().frame_at(time);
        let (value, step) = match self {
            Self::Timecode { drop_frame } if frames >= 0.0 && (frames - frames.round()).abs() < 1e-6 => {
                return Timecode::of(frames.round() as i64, film.rate(), drop_frame).to_string();
            }
            // A timecode has no sign and no part frames.
            Self::Timecode { .. } => return Self::Unit("f").write(film, time, rounding),
            Self::Unit(unit) => match unit.trim() {
                "f" => (frames, 0.01),
                "ms" => (time.seconds() * 1000.0, 1.0),
                _ => (time.seconds(), 0.001),
            },
        };
        let digits = match rounding {
            Rounding::Tidy => number((value / step + 1e-4).floor() * step, step),
            Rounding::Exact => number(value, step * 1e-7),
        };
        if let Self::Unit(unit) = self { digits + unit } else { digits }
    }
}

/// Seconds, for a time that had no spelling before.
pub fn seconds(film: &Film, time: Time, rounding: Rounding) -> String {
    Clock::Unit("").write(film, time, rounding)
}

/// A named moment, and seconds after it.
pub fn offset_from(film: &Film, name: &str, offset: Time) -> String {
    match &*number(offset.seconds().abs(), 1e-6) {
        "0" => name.to_owned(),
        _ if offset > Time::ZERO => format!("{name} + {}", seconds(film, offset, Rounding::Tidy)),
        _ => format!("{name} - {}", seconds(film, Time::ZERO - offset, Rounding::Tidy)),
    }
}

/// Text in the quotes that a value has.
pub fn quote_like(toml: &ParsedFile, old: &Node, new: &str) -> String {
    quote::literal(new).filter(|_| toml.source(old).starts_with('\'')).unwrap_or_else(|| quote::text(new))
}

/// Adds `.0` to a whole number if the old value was written so.
fn digits_like(toml: &ParsedFile, old: &Node, digits: String) -> String {
    if toml.source(old).ends_with(".0") && !digits.contains(['.', 'e']) { digits + ".0" } else { digits }
}

/// A number or length in the unit of `old`, to within `step`. One that has not changed keeps its every digit.
pub fn number_like(toml: &ParsedFile, old: &Node, value: f64, step: f64) -> String {
    match measure(old) {
        Some((was, ..)) if (was - value).abs() < 0.5 * step => toml.source(old).to_owned(),
        Some((_, unit, size)) if !unit.is_empty() => quote_like(toml, old, &(number(value / size, step / size) + unit)),
        _ => digits_like(toml, old, number(value, step)),
    }
}

/// A number, vector or colour written as `old` is. Names and flags are copied.
pub fn value_like(toml: &ParsedFile, old: &Node, values: &[f64], step: f64) -> String {
    match (&old.data, values) {
        (Data::List(_), _) if old.child_count() == values.len() => {
            let parts = old.children().zip(values).map(|(old, &value)| number_like(toml, old, value, step));
            format!("[{}]", parts.collect::<Vec<_>>().join(", "))
        }
        (Data::Text(hex), [_, _, _]) if hex.starts_with('#') => {
            let encode = |light: f64| {
                if light < 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
            };
            let bytes = values.iter().map(|&light| format!("{:02x}", (encode(light) * 255.0).round() as u8));
            quote_like(toml, old, &format!("#{}", bytes.collect::<String>()))
        }
        (_, [value, ..]) if measure(old).is_some() => number_like(toml, old, *value, step),
        _ => toml.source(old).to_owned(),
    }
}

/// A time moved later. Frames stay frames, and a named moment stays tied to its name by an offset.
pub fn time_like(toml: &ParsedFile, film: &Film, old: &Node, by: Time, rounding: Rounding) -> Result<String, String> {
    let was = time(film, old).ok_or("that is not a time")?;
    let text = match old.text() {
        _ if by == Time::ZERO => return Ok(toml.source(old).to_owned()),
        None => return Ok(digits_like(toml, old, seconds(film, was + by, rounding))),
        Some(text) => text,
    };
    if let Some(clock) = Clock::of(text) {
        return Ok(quote_like(toml, old, &clock.write(film, was + by, rounding)));
    }
    let offset = text.rfind(" + ").max(text.rfind(" - ")).and_then(|at| {
        let name = text[..at].trim_end();
        Some((name, Clock::of(&text[at + 3..])?, was - film.time(name).ok()?))
    });
    let (name, clock, offset) = offset.unwrap_or((text, Clock::Unit("f"), Time::ZERO));
    let new = match (offset + by).ticks() {
        0 => name.to_owned(),
        1.. => format!("{name} + {}", clock.write(film, offset + by, rounding)),
        _ => format!("{name} - {}", clock.write(film, Time::ZERO - (offset + by), rounding)),
    };
    Ok(quote_like(toml, old, &new))
}
