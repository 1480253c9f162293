//! The values of options. Each error says what to write instead.

use shotlist::Rate;
use std::ops::Range;

pub type Color = [u8; 3];
pub type Area = [f64; 4];

/// A range of frames, written as `A..B`, which does not include `B`. `A..` runs to `i64::MAX`, for the caller to cut at the film's end.
pub fn frames(text: &str) -> Result<Range<i64>, String> {
    let bound = |bound: &str, default| {
        if bound.is_empty() { Some(default) } else { bound.trim().parse::<u32>().ok().map(i64::from) }
    };
    match text.split_once("..").and_then(|(first, end)| Some(bound(first, 0)?..bound(end, i64::MAX)?)) {
        Some(range) if range.start <= range.end => Ok(range),
        _ => Err("write A..B, from frame A up to but not including frame B, as in 0..48".to_owned()),
    }
}

/// A picture's size, written as `WxH`.
pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |side: &str| side.trim().parse().ok().filter(|&side| side > 0);
    let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| "write a width and a height in pixels, as in 1920x1080".to_owned())
}

/// Makes a parser for a number from `least` to `most`.
pub fn between(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("expected a number from {least} to {most}"))
    }
}

/// Makes a parser for `NAME=VALUE`.
pub fn named<T>(value: fn(&str) -> Result<T, String>) -> impl Fn(&str) -> Result<(String, T), String> + Clone {
    move |text| {
        let (name, rest) =
            text.rsplit_once('=').filter(|(name, _)| !name.is_empty()).ok_or("expected a name, then `=`")?;
        Ok((name.to_owned(), value(rest)?))
    }
}

/// A positive length: a number of metres, or a number with any unit that a film accepts.
pub fn metres(text: &str) -> Result<f64, String> {
    let metres = text.trim().parse().ok().or_else(|| shotlist::inspect::parse_length(text));
    let metres = metres.filter(|metres| (1e-12..=shotlist::limits::NUMBER).contains(metres));
    metres.ok_or_else(|| "expected a positive length, such as 60 or 1.5km".into())
}

pub fn anchor(text: &str) -> Result<[f64; 4], String> {
    let numbers: Result<Vec<f64>, _> = text.split(',').map(between(-1e23, 1e23)).collect();
    numbers
        .ok()
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or("expected X, Y and Z in metres and a yaw in degrees, such as 10,0,-4,90".into())
}

pub fn rate(text: &str) -> Result<Rate, String> {
    Rate::parse(text).ok_or("expected a frame rate, such as 24, 29.97 or 24000/1001".into())
}

pub fn aspect(text: &str) -> Result<f64, String> {
    let (width, height) = text.split_once(':').unwrap_or((text, "1"));
    let aspect = width.parse().ok().zip(height.parse().ok()).map(|(width, height): (f64, f64)| width / height);
    aspect.filter(|aspect| (0.01..=100.0).contains(aspect)).ok_or("expected an aspect, such as 16:9 or 2.39".into())
}

pub fn color(text: &str) -> Result<Color, String> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let [_, red, green, blue] = u32::from_str_radix(digits, 16)
        .ok()
        .filter(|_| is_hex)
        .ok_or("expected a colour such as '#c04020'")?
        .to_be_bytes();
    Ok([red, green, blue])
}

pub fn area(text: &str) -> Result<Area, String> {
    match text.split(',').map(between(0.0, 1.0)).collect::<Result<Vec<f64>, _>>().as_deref() {
        Ok(&[left, top, right, bottom]) if left < right && top < bottom => Ok([left, top, right, bottom]),
        _ => Err("expected left, top, right and bottom as shares of the frame, such as 0,0.1,1,0.9".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::metres;

    #[test]
    fn a_length_takes_the_units_of_a_film() {
        for (text, expected) in [("60", 60.0), ("17.4km", 17_400.0), ("25 cm", 0.25), ("10ft", 3.048), ("1e3m", 1e3)] {
            assert_eq!(metres(text), Ok(expected), "{text}");
        }
        for text in ["0", "-1km", "nan", "inf", "km", "3 cubits"] {
            assert!(metres(text).is_err(), "{text}");
        }
    }
}
