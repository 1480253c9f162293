//! The CAM asset.

use glam::Vec3;

use super::header::arrange_words;
use super::level::check_playable;
use super::rig::RIG_NAMES;
use super::view::GAMEPLAY_FOV;
use super::{AssetId, Header, Rig, Transition, View};
use crate::bytes::{ByteOrder, Reader, Writer};
use crate::error::{Error, Result, Warning};

const BASE_TYPE: u8 = 7;
const BODY_SIZE: usize = 0x80;
const FOV_OFFSET: usize = 0x48;
const FIXED_VALID_FLAGS: u32 = 0x0001_01C0;
const FOLLOW_VALID_FLAGS: u32 = 0x0001_018F;

/// A camera as stored. Reading and writing keep every bit, whether it means anything or not.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cam {
    /// Its id, flags and links.
    pub header: Header,
    /// The eye.
    pub position: [f32; 3],
    /// The direction that it looks in.
    pub forward: [f32; 3],
    /// The top of the screen.
    pub up: [f32; 3],
    /// The left of the screen.
    pub left: [f32; 3],
    /// Screen-right, up and forward: a slide for the follow types, and the reach of the look-ahead.
    pub view_offset: [f32; 3],
    /// The frames of stick input after which the look-ahead starts, and after which it speeds up.
    pub offset_frames: [i16; 2],
    /// The horizontal field of view in degrees.
    pub fov: f32,
    /// The seconds that moving to it takes.
    pub transition_time: f32,
    /// The curve of that move, in Scooby.
    pub transition: Transition,
    /// [`LOCK_AXES`](Self::LOCK_AXES), [`SMOOTH_TARGET`](Self::SMOOTH_TARGET) and [`COLLIDE`](Self::COLLIDE).
    pub flags: u32,
    /// Taken to be the seconds from black on entering. Neither game is known to read it.
    pub fade_up: f32,
    /// Taken to be the seconds to black on leaving. Neither game is known to read it.
    pub fade_down: f32,
    /// Which fields blend. Neither game reads it.
    pub valid_flags: u32,
    /// The two markers between which a follow camera runs on a rail.
    pub markers: [AssetId; 2],
    pub(super) camera_type: u8,
    pub(super) settings: [u32; 6],
    pub(super) padding: [u8; 3],
    /// Whatever follows the links, as big-endian words.
    pub(super) trailing: Vec<u8>,
}

impl Cam {
    /// The flags that keep a follow camera's X, Y and Z at their stored values.
    pub const LOCK_AXES: [u32; 3] = [0x01, 0x02, 0x04];
    /// The flag that smooths the player's position and ignores jumps.
    pub const SMOOTH_TARGET: u32 = 0x40;
    /// The flag that keeps a shoulder camera out of walls.
    pub const COLLIDE: u32 = 0x80;

    /// A static camera at the origin that faces +Z and is reached by a cut.
    pub fn new(id: AssetId) -> Self {
        Self {
            header: Header::new(id, BASE_TYPE),
            position: [0.0; 3],
            forward: [0.0, 0.0, 1.0],
            up: [0.0, 1.0, 0.0],
            left: [1.0, 0.0, 0.0],
            view_offset: [0.0; 3],
            offset_frames: [30, 45],
            fov: GAMEPLAY_FOV,
            transition_time: 0.0,
            transition: Transition::NONE,
            flags: 0,
            fade_up: 0.0,
            fade_down: 0.0,
            valid_flags: FIXED_VALID_FLAGS,
            markers: [AssetId::NONE; 2],
            camera_type: 2,
            settings: [0; 6],
            padding: [0; 3],
            trailing: Vec::new(),
        }
    }

    /// Reads a CAM whose byte order is known.
    pub fn read(bytes: &[u8], order: ByteOrder) -> Result<Self, Error> {
        let mut reader = Reader::new(bytes, order, "the CAM");
        let (header, tail) = Header::read(&mut reader, BODY_SIZE)?;
        Ok(Self {
            header,
            position: reader.floats()?,
            forward: reader.floats()?,
            up: reader.floats()?,
            left: reader.floats()?,
            view_offset: reader.floats()?,
            offset_frames: [reader.i16()?, reader.i16()?],
            fov: reader.f32()?,
            transition_time: reader.f32()?,
            transition: Transition::new(reader.u32()?.cast_signed()),
            flags: reader.u32()?,
            fade_up: reader.f32()?,
            fade_down: reader.f32()?,
            settings: reader.words()?,
            valid_flags: reader.u32()?,
            markers: reader.words()?.map(AssetId::new),
            camera_type: reader.u8()?,
            padding: reader.array()?,
            trailing: arrange_words(tail.rest(), order),
        })
    }

    /// The byte order of a lone CAM: the one that gives it the id it is `known` to have, or else makes more sense.
    /// `None` is a tie.
    pub fn detect_order(bytes: &[u8], known: Option<AssetId>) -> Result<Option<ByteOrder>, Error> {
        let evidence = |order| Self::read(bytes, order).map(|cam| (Some(cam.header.id) == known, cam.plausibility()));
        Ok(match evidence(ByteOrder::Big)?.cmp(&evidence(ByteOrder::Little)?) {
            std::cmp::Ordering::Greater => Some(ByteOrder::Big),
            std::cmp::Ordering::Less => Some(ByteOrder::Little),
            std::cmp::Ordering::Equal => None,
        })
    }

    /// The asset's bytes. Fails only with more than 255 links.
    pub fn to_bytes(&self, order: ByteOrder) -> Result<Vec<u8>, Error> {
        let mut out = Writer::new(order);
        self.header.write(&mut out, |out| {
            out.floats([self.position, self.forward, self.up, self.left, self.view_offset].as_flattened());
            self.offset_frames.iter().for_each(|frames| out.u16(frames.cast_unsigned()));
            out.floats(&[self.fov, self.transition_time]);
            out.words(&[self.transition.number().cast_unsigned(), self.flags]);
            out.floats(&[self.fade_up, self.fade_down]);
            out.words(&self.settings);
            out.words(&[self.valid_flags, self.markers[0].number(), self.markers[1].number()]);
            out.raw(&[self.camera_type]);
            out.raw(&self.padding);
        })?;
        out.raw(&arrange_words(&self.trailing, order));
        Ok(out.bytes)
    }

    /// The camera's type and its settings.
    pub fn rig(&self) -> Rig {
        Rig::decode(self.camera_type, self.settings)
    }

    /// Sets the type and its settings, zeroes the spare words and sets the valid flags that go with the type.
    pub fn set_rig(&mut self, rig: Rig) {
        (self.camera_type, self.settings) = rig.encode();
        self.valid_flags = self.usual_valid_flags();
    }

    /// The stored pose and lens. Zero axes face +Z.
    pub fn view(&self) -> View {
        View::new(self.position, self.forward, self.up, self.fov)
    }

    /// Stores a pose and lens.
    pub fn set_view(&mut self, view: View) {
        (self.position, self.fov) = (view.position(), view.fov());
        (self.forward, self.up, self.left) = (view.forward(), view.up(), view.left());
    }

    /// What is untidy about it. `name` is what the messages call it.
    pub fn warnings(&self, name: &str) -> Vec<Warning> {
        let [forward, up, left] = [self.forward, self.up, self.left].map(Vec3::from);
        let has_no_axes = [forward, up, left] == [Vec3::ZERO; 3];
        let is_square = self.unit_axes() == 3 && up.cross(forward).distance(left) < 0.1;
        let is_swapped = [FIXED_VALID_FLAGS, FOLLOW_VALID_FLAGS].contains(&self.valid_flags.swap_bytes());
        let findings = [
            (has_no_axes, "zero-axes", "has all-zero axes, and is played facing +Z"),
            (!has_no_axes && !is_square, "skewed-axes", "has axes that are not unit vectors with left = up × forward"),
            (
                is_swapped,
                "swapped-valid-flags",
                "has its valid flags in the wrong byte order, which neither game minds",
            ),
            (self.header.base_type != BASE_TYPE, "base-type", "has a base type other than 7"),
            (
                matches!(self.rig(), Rig::Unknown(_)),
                "unknown-type",
                "has an unknown camera type, and is played as static",
            ),
            (self.transition.name().is_none(), "unknown-transition", "has an unknown transition, taken as a cut"),
            (!self.trailing.is_empty(), "trailing-bytes", "has extra bytes after its links"),
        ];
        let found = findings.into_iter().filter(|finding| finding.0);
        found.map(|(_, code, what)| Warning::new(code, format!("camera {name} {what}"))).collect()
    }

    pub(super) fn usual_valid_flags(&self) -> u32 {
        if self.camera_type <= 1 { FOLLOW_VALID_FLAGS } else { FIXED_VALID_FLAGS }
    }

    /// The names of the words that its type uses.
    pub(super) fn setting_names(&self) -> &'static [&'static str] {
        RIG_NAMES.get(usize::from(self.camera_type)).map_or(&[], |(_, settings)| settings)
    }

    /// Refuses the numbers that can be stored but not played.
    pub(super) fn check(&self) -> Result<()> {
        let vectors = [self.position, self.forward, self.up, self.left, self.view_offset];
        check_playable(0x08, vectors.as_flattened(), "a vector")?;
        if !(self.fov > 0.0 && self.fov < 180.0) {
            let cause = format!("the field of view is {:?}; expected more than 0 and less than 180 degrees", self.fov);
            return Err(Error::at(FOV_OFFSET, cause));
        }
        check_playable(0x4C, &[self.transition_time], "the transition time")?;
        check_playable(0x58, &[self.fade_up, self.fade_down], "a fade")?;
        let used = if matches!(self.rig(), Rig::Path { .. }) { 0 } else { self.setting_names().len() };
        check_playable(0x60, &self.settings.map(f32::from_bits)[..used], "a setting")
    }

    fn plausibility(&self) -> usize {
        usize::from((1..=255).contains(&self.header.flags))
            + usize::from((1.0..180.0).contains(&self.fov))
            + self.unit_axes()
    }

    fn unit_axes(&self) -> usize {
        let is_unit = |axis: &[f32; 3]| (0.9..=1.1).contains(&Vec3::from(*axis).length_squared());
        [self.forward, self.up, self.left].into_iter().filter(is_unit).count()
    }
}
