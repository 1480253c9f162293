//! The hash that stands for an asset's name.

use std::fmt;

/// An asset's identity. It prints as `0x` and eight hex digits.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetId(u32);

impl AssetId {
    /// No asset.
    pub const NONE: Self = Self(0);

    /// The id with this number.
    pub const fn new(number: u32) -> Self {
        Self(number)
    }

    /// The id of an asset called `name`, in any letter case.
    pub fn of(name: &str) -> Self {
        let upper = |byte: u8| if byte & 0x40 == 0 { byte } else { byte & !0x20 };
        Self(latin1(name).fold(0, |hash: u32, byte| hash.wrapping_mul(131).wrapping_add(upper(byte).into())))
    }

    /// The id written in `text` as `0x` and up to eight hex digits.
    pub fn from_hex(text: &str) -> Option<Self> {
        parse_hex(text).map(Self)
    }

    /// The number as stored.
    pub const fn number(self) -> u32 {
        self.0
    }
}

impl fmt::Display for AssetId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "0x{:08X}", self.0)
    }
}

impl fmt::Debug for AssetId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

pub(super) fn parse_hex(text: &str) -> Option<u32> {
    let digits = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))?;
    u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

/// The games' names are one byte a letter.
pub(super) fn latin1(name: &str) -> impl Iterator<Item = u8> {
    name.chars().map(|letter| u8::try_from(letter).unwrap_or(b'?'))
}
