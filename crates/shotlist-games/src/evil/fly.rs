//! The FLY asset: a camera baked at 30 keys a second.

use glam::Vec3;

use super::View;
use super::level::check_playable;
use crate::bytes::{ByteOrder, Reader, Writer};
use crate::error::{Error, Result};

pub(super) const KEY_SIZE: usize = 64;
pub(super) const APERTURE: [f32; 2] = [0.98, 0.735];
const MM_PER_HALF_INCH: f32 = 12.7;

/// A flight. Its bytes are little-endian on every platform.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Fly {
    /// The keys, which are timed by their place in this list.
    pub keys: Vec<FlyKey>,
}

/// The camera at one thirtieth of a second.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlyKey {
    /// A running number, which the game ignores.
    pub frame: i32,
    /// The right of the screen.
    pub right: [f32; 3],
    /// The top of the screen.
    pub up: [f32; 3],
    /// The opposite of where it looks.
    pub backward: [f32; 3],
    /// The eye.
    pub position: [f32; 3],
    /// The film's width and height in inches, which the game ignores.
    pub aperture: [f32; 2],
    /// The focal length in millimetres, which the game ignores.
    pub focal: f32,
}

impl FlyKey {
    /// The key that shows `view`.
    pub fn new(frame: i32, view: View) -> Self {
        // Subtracting from zero, unlike negating, makes no -0.
        let [right, backward] = [view.left(), view.forward()].map(|axis| axis.map(|component| 0.0 - component));
        let focal = MM_PER_HALF_INCH * APERTURE[0] / libm::tanf(view.fov().to_radians() / 2.0);
        Self { frame, right, up: view.up(), backward, position: view.position(), aperture: APERTURE, focal }
    }

    /// Its pose, with the lens that it was authored with.
    pub fn view(&self) -> View {
        let fov = 2.0 * libm::atan2f(MM_PER_HALF_INCH * self.aperture[0], self.focal).to_degrees();
        View::new(self.position, (-Vec3::from(self.backward)).into(), self.up, fov)
    }

    fn vectors(&self) -> [[f32; 3]; 4] {
        [self.right, self.up, self.backward, self.position]
    }
}

impl Fly {
    /// Keys in one second.
    pub const RATE: u32 = 30;

    /// A flight through `keys`.
    pub fn new(keys: Vec<FlyKey>) -> Self {
        Self { keys }
    }

    /// Reads a whole number of keys.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let (keys, rest) = bytes.as_chunks::<KEY_SIZE>();
        if !rest.is_empty() {
            let cause = format!("the FLY ends {} bytes into a key of {KEY_SIZE}", rest.len());
            return Err(Error::at(bytes.len() - rest.len(), cause));
        }
        let mut reader = Reader::new(bytes, ByteOrder::Little, "the FLY");
        let key = |_| {
            Ok(FlyKey {
                frame: reader.u32()?.cast_signed(),
                right: reader.floats()?,
                up: reader.floats()?,
                backward: reader.floats()?,
                position: reader.floats()?,
                aperture: reader.floats()?,
                focal: reader.f32()?,
            })
        };
        Ok(Self { keys: keys.iter().map(key).collect::<Result<_>>()? })
    }

    /// The asset's bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Writer::new(ByteOrder::Little);
        for key in &self.keys {
            out.words(&[key.frame.cast_unsigned()]);
            out.floats(key.vectors().as_flattened());
            out.floats(&[key.aperture[0], key.aperture[1], key.focal]);
        }
        out.bytes
    }

    /// The view `seconds` after key 0, with the authored lens, or `None` from the last key on.
    pub fn sample(&self, seconds: f32) -> Option<View> {
        let place = seconds.max(0.0) * Self::RATE as f32;
        let index = place as usize;
        let (from, to) = (self.keys.get(index)?, self.keys.get(index + 1)?);
        Some(from.view().mix(to.view(), if self.cuts_after(index) { 0.0 } else { place.fract() }))
    }

    /// Whether the game takes the step from key `index` to the next for a cut, and holds the key instead of moving.
    pub fn cuts_after(&self, index: usize) -> bool {
        let Some([before, from, to, rest @ ..]) = index.checked_sub(1).and_then(|first| self.keys.get(first..)) else {
            return false;
        };
        let after = rest.first().unwrap_or(to);
        let stands_out = |speed: fn(&FlyKey, &FlyKey) -> f32, limit: f32| {
            speed(from, to) > limit.max(5.0 * speed(before, from)).max(5.0 * speed(to, after))
        };
        stands_out(linear_speed, 10.0) || stands_out(angular_speed, 45.0)
    }

    /// Refuses the numbers that can be stored but not played.
    pub(super) fn check(&self) -> Result<()> {
        let mut keys = self.keys.iter().enumerate();
        keys.try_for_each(|(index, key)| check_playable(index * KEY_SIZE + 4, key.vectors().as_flattened(), "a key"))
    }
}

fn linear_speed(a: &FlyKey, b: &FlyKey) -> f32 {
    30.0 * Vec3::from(a.position).distance(b.position.into())
}

/// Goes by the axis that turned least, so a pure pan, tilt or roll measures zero.
fn angular_speed(a: &FlyKey, b: &FlyKey) -> f32 {
    let alike = |axis: usize| Vec3::from(a.vectors()[axis]).dot(b.vectors()[axis].into()).abs();
    60.0 * libm::acosf(alike(0).max(alike(1)).max(alike(2)).min(1.0)).to_degrees()
}
