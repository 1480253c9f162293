//! The assets that Shotlist understands, and their TOML form for editing by hand.

mod cam;
mod fields;
mod fly;
mod object;
mod text;

use self::fields::Fields;
use self::text::Text;
use super::{Archive, AssetId, AssetType, Cam, Fly, Flythrough, Header, Marker};
use crate::bytes::ByteOrder;
use crate::error::{Error, Result};

const FORMAT: u8 = 1;
const TYPE_NAMES: [&str; 4] = ["CAM", "FLY", "MRKR", "DYNA"];

/// An asset with a readable form. Going to TOML and back keeps every bit, and the TOML is the same in both byte orders.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Readable {
    /// A CAM.
    Cam(Cam),
    /// A FLY.
    Fly(Fly),
    /// A MRKR.
    Marker(Marker),
    /// A DYNA that starts a FLY.
    Flythrough(Flythrough),
}

impl Readable {
    /// Reads the bytes of an asset of type `kind`.
    pub fn read(kind: AssetType, bytes: &[u8], order: ByteOrder) -> Result<Self, Error> {
        match kind {
            AssetType::CAM => Cam::read(bytes, order).map(Self::Cam),
            AssetType::FLY => Fly::read(bytes).map(Self::Fly),
            AssetType::MRKR => Marker::read(bytes, order).map(Self::Marker),
            AssetType::DYNA if Flythrough::is_one(bytes, order) => Flythrough::read(bytes, order).map(Self::Flythrough),
            _ => Err(Error::new("only a CAM, a FLY, a MRKR or a flythrough DYNA has a readable form")),
        }
    }

    /// The asset's bytes.
    pub fn to_bytes(&self, order: ByteOrder) -> Result<Vec<u8>, Error> {
        match self {
            Self::Cam(cam) => cam.to_bytes(order),
            Self::Fly(fly) => Ok(fly.to_bytes()),
            Self::Marker(marker) => Ok(marker.to_bytes(order)),
            Self::Flythrough(flythrough) => flythrough.to_bytes(order),
        }
    }

    /// Its type in an archive.
    pub fn kind(&self) -> AssetType {
        match self {
            Self::Cam(_) => AssetType::CAM,
            Self::Fly(_) => AssetType::FLY,
            Self::Marker(_) => AssetType::MRKR,
            Self::Flythrough(_) => AssetType::DYNA,
        }
    }

    /// Its TOML form. Ids are written as names wherever `names` has an asset whose name gives that id.
    pub fn to_toml(&self, names: Option<&Archive>) -> String {
        let mut text = Text::new(names);
        text.set("format", FORMAT);
        text.set("type", format_args!("\"{}\"", self.kind()));
        match self {
            Self::Cam(cam) => cam::write(&mut text, cam),
            Self::Fly(fly) => fly::write(&mut text, fly),
            Self::Marker(marker) => text.set("position", text::floats(&marker.position)),
            Self::Flythrough(flythrough) => object::write_flythrough(&mut text, flythrough),
        }
        text.finish()
    }

    /// Reads the TOML form. An unknown key is an error.
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        let document = fields::parse(text)?;
        let mut fields = Fields::new(text, document.as_table());
        let Some(kind) = fields.get("type", fields::choice(&TYPE_NAMES))? else {
            return Err(Error::new("this is not an asset's readable form, which has a line such as type = \"CAM\""));
        };
        if let Some(format) = fields.get("format", fields::integer::<u8>)?.filter(|&format| format != FORMAT) {
            return Err(fields.error("format", format!("is {format}, and this version of Shotlist reads {FORMAT}")));
        }
        let readable = match TYPE_NAMES[kind] {
            "CAM" => Self::Cam(cam::read(&mut fields)?),
            "FLY" => Self::Fly(fly::read(&mut fields)?),
            "MRKR" => Self::Marker(Marker::new(fields.require("position", fields::floats)?)),
            _ => Self::Flythrough(object::read_flythrough(&mut fields)?),
        };
        fields.finish().map(|()| readable)
    }

    /// The id that it holds itself.
    pub(super) fn id(&self) -> Option<AssetId> {
        match self {
            Self::Cam(Cam { header, .. }) | Self::Flythrough(Flythrough { header, .. }) => Some(header.id),
            _ => None,
        }
    }

    pub(super) fn header_mut(&mut self) -> Option<&mut Header> {
        match self {
            Self::Cam(Cam { header, .. }) | Self::Flythrough(Flythrough { header, .. }) => Some(header),
            _ => None,
        }
    }

    pub(super) fn description(&self) -> String {
        if matches!(self, Self::Flythrough(_)) { "flythrough".to_owned() } else { self.kind().to_string() }
    }
}
