//! Numbers with units and ranges.

use super::{Fields, Reader};
use crate::limits::{NUMBER, SECONDS};
use glam::DVec3;
use shotlist_text::{Data, Node};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unit {
    Plain,
    Metres,
    Seconds,
    /// A hex colour stands for all three components.
    Color,
    /// `true` and `false` are 1 and 0, and keys step.
    Flag,
}

/// What a number measures, and the values it may take.
#[derive(Clone, Copy)]
pub(crate) struct Quantity {
    pub unit: Unit,
    pub range: [f64; 2],
    /// Whether keys are joined by their logarithms.
    pub log: bool,
}

/// The least value of a quantity that must be more than zero.
const TINY: f64 = 1e-12;

impl Quantity {
    pub const ANY: Self = Self { unit: Unit::Plain, range: [-NUMBER, NUMBER], log: false };
    pub const SHARE: Self = Self::ANY.within(0.0, 1.0);
    pub const AMOUNT: Self = Self::ANY.within(0.0, NUMBER);
    pub const POSITIVE: Self = Self::ANY.within(TINY, NUMBER);
    /// A mark's component: far off frame is allowed.
    pub const MARK: Self = Self::ANY.within(-1e6, 1e6);
    pub const LENGTH: Self = Self { unit: Unit::Metres, ..Self::ANY };
    pub const EXTENT: Self = Self::LENGTH.within(0.0, NUMBER);
    pub const SIZE: Self = Self::LENGTH.within(TINY, NUMBER);
    pub const RANGE: Self = Self::SIZE.logarithmic();
    pub const SECONDS: Self = Self { unit: Unit::Seconds, range: [0.0, SECONDS], log: false };
    pub const SOME_SECONDS: Self = Self::SECONDS.within(1e-6, SECONDS);
    pub const COLOR: Self = Self { unit: Unit::Color, range: [0.0, 1e6], log: false };
    pub const FLAG: Self = Self { unit: Unit::Flag, ..Self::ANY };

    pub const fn within(self, least: f64, most: f64) -> Self {
        Self { range: [least, most], ..self }
    }

    pub const fn logarithmic(self) -> Self {
        Self { log: true, ..self }
    }

    /// The same unit, with any value allowed.
    pub const fn unbounded(self) -> Self {
        self.within(-NUMBER, NUMBER)
    }
}

/// Each unit's size in metres, as a power of ten times a factor. Metric units use only the power, which is exact.
const LENGTH_UNITS: [(&str, i32, f64); 11] = [
    ("mm", -3, 1.0),
    ("cm", -2, 1.0),
    ("km", 3, 1.0),
    ("Mm", 6, 1.0),
    ("m", 0, 1.0),
    ("in", 0, 0.0254),
    ("ft", 0, 0.3048),
    ("mi", 0, 1609.344),
    ("au", 0, 149_597_870_700.0),
    ("ly", 0, 9_460_730_472_580_800.0),
    ("pc", 0, 3.085_677_581_491_367e16),
];

/// A length with a unit, in metres.
pub fn parse_length(text: &str) -> Option<f64> {
    // Letter case does not matter, but for the one unit that differs from another by nothing else.
    let text = match text.trim().strip_suffix("Mm") {
        Some(megametres) => megametres.to_ascii_lowercase() + "Mm",
        None => text.trim().to_ascii_lowercase(),
    };
    let (digits, power, factor) = LENGTH_UNITS
        .iter()
        .find_map(|&(unit, power, factor)| Some((text.strip_suffix(unit)?.trim_end(), power, factor)))?;
    // Shifting the exponent in the text makes "17.4km" exactly 17400.
    let (mantissa, exponent) = digits.split_once('e').unwrap_or((digits, "0"));
    let number: f64 = format!("{mantissa}e{}", exponent.parse::<i32>().ok()?.checked_add(power)?).parse().ok()?;
    Some(number * factor)
}

fn parse_color(text: &str) -> Option<[f64; 3]> {
    let digits: Vec<u32> = text.strip_prefix('#')?.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    let bytes = match digits[..] {
        [r, g, b] => [r * 17, g * 17, b * 17],
        [r1, r0, g1, g0, b1, b0] => [r1 * 16 + r0, g1 * 16 + g0, b1 * 16 + b0],
        _ => return None,
    };
    Some(bytes.map(|byte| match f64::from(byte) / 255.0 {
        dark if dark <= 0.04045 => dark / 12.92,
        light => libm::pow((light + 0.055) / 1.055, 2.4),
    }))
}

impl Reader<'_> {
    pub fn scalar(&mut self, node: &Node, quantity: Quantity) -> Option<f64> {
        let value = match (quantity.unit, &node.data) {
            (Unit::Metres, Data::Text(text)) => {
                let Some(metres) = parse_length(text) else {
                    let units = LENGTH_UNITS.map(|unit| unit.0).join(", ");
                    let hint = format!(
                        "write metres as a number, or a number with a decimal point and a unit, as in \"17.4km\": {units}"
                    );
                    return self.error(node.place, format!("expected a length, found {}", node.describe()), hint);
                };
                self.finite(metres, node.place)?
            }
            (Unit::Seconds, Data::Text(_)) => self.duration(node)?.seconds(),
            (Unit::Flag, Data::Flag(flag)) => f64::from(*flag),
            (Unit::Flag, Data::Text(_)) => f64::from(self.flag(node)?),
            _ => self.number(node)?,
        };
        let allowed = match quantity.range {
            [least, most] if (least..=most).contains(&value) => return Some(value),
            [TINY, NUMBER] if value > 0.0 => format!("{TINY:e} or more"),
            [TINY, NUMBER] => "more than 0".to_owned(),
            [least, NUMBER] => format!("{least} or more"),
            [least, most] => format!("from {least} to {most}"),
        };
        let key = self.trail.iter().rev().find(|key| !["value", "keys"].contains(key)).unwrap_or(&"this");
        self.error(
            node.place,
            format!("`{key}` must be {allowed}, found {value:?}"),
            format!("give a value that is {allowed}"),
        )
    }

    /// A number when `N` is 1, and otherwise a list of `N`.
    pub fn vector<const N: usize>(&mut self, node: &Node, quantity: Quantity) -> Option<[f64; N]> {
        let color = quantity.unit == Unit::Color;
        let values = match &node.data {
            _ if N == 1 => return self.scalar(node, quantity).map(|value| [value; N]),
            Data::Text(text) if color => parse_color(text).map(Vec::from),
            Data::List(items) if items.len() == N => Some(self.each(items, |c, item| c.scalar(item, quantity))?),
            _ => None,
        };
        values.and_then(|values| values.try_into().ok()).or_else(|| match N {
            _ if color => self.expected(node, "a colour", "\"#c8ccd4\", or linear [0.6, 0.6, 0.7]"),
            _ => self.expected(node, &format!("a list of {N} numbers"), &format!("{:?}", [0; N])),
        })
    }

    /// As [`vector`](Self::vector), but one number stands for every component.
    pub fn spread<const N: usize>(&mut self, node: &Node, quantity: Quantity) -> Option<[f64; N]> {
        match node.data {
            Data::Number(_) => self.scalar(node, quantity).map(|value| [value; N]),
            _ => self.vector(node, quantity),
        }
    }

    pub fn point(&mut self, node: &Node) -> Option<DVec3> {
        self.vector(node, Quantity::LENGTH).map(DVec3::from)
    }

    pub fn direction(&mut self, node: &Node) -> Option<DVec3> {
        let unit = self.point(node)?.try_normalize();
        unit.or_else(|| self.error(node.place, "a direction cannot be zero", "[0, 0, -1] is straight ahead"))
    }

    pub fn color(&mut self, node: &Node) -> Option<[f64; 3]> {
        self.vector(node, Quantity::COLOR)
    }

    /// A number that cannot be keyed, or the default if the key is not there.
    pub fn scalar_or(&mut self, fields: Fields, key: &'static str, quantity: Quantity, default: f64) -> f64 {
        self.optional(fields, key, |c, node| c.scalar(node, quantity)).unwrap_or(default)
    }

    /// A number that cannot be keyed, and must be there.
    pub fn scalar_at(&mut self, fields: Fields, key: &'static str, quantity: Quantity) -> Option<f64> {
        self.required(fields, key, |c, node| c.scalar(node, quantity))
    }
}
