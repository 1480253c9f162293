//! A model's pictures: decoded on first use, filtered in linear light.

mod wide;

use super::container::{Container, Resource};
use super::lookup;
use super::picture::{self, Encoding, LINEAR, Level, SRGB};
use crate::assets::Store;
use gltf::json::texture::{MagFilter, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use std::sync::OnceLock;

/// Levels with a longer side than this are kept only once something is seen closely enough to need them.
const LONGEST_KEPT: u32 = 1024;

/// A picture with its sampler and its smaller copies.
pub struct Texture {
    size: [u32; 2],
    /// Each is half the one before.
    levels: Vec<OnceLock<Level>>,
    /// Where to decode the finest levels from.
    source: Resource,
    store: Store,
    encoding: &'static Encoding,
    sampler: Sampler,
}

// Its store only ever reads a file, so a panic there leaves nothing half done.
impl std::panic::UnwindSafe for Texture {}
impl std::panic::RefUnwindSafe for Texture {}

#[derive(Clone, Copy)]
struct Sampler {
    wrap: [WrappingMode; 2],
    blocky: bool,
}

impl Texture {
    /// Width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Linear red, green and blue, and straight alpha. `footprint` is the width of one screen pixel in texture
    /// coordinates; 0 asks for full detail.
    #[inline]
    pub fn sample(&self, uv: [f32; 2], footprint: f32) -> [f32; 4] {
        let [width, height] = self.size();
        let shrink = footprint * width.max(height) as f32;
        if shrink.is_nan() || shrink <= 1.0 {
            let level = self.level(0);
            return if self.sampler.blocky { self.nearest(level, uv) } else { self.bilinear(level, uv) };
        }
        // A float's exponent and fraction are a piecewise linear logarithm, which is all that this needs.
        let (level, share) =
            ((shrink.to_bits() >> 23) as usize - 127, (shrink.to_bits() & 0x7F_FFFF) as f32 / 8388608.0);
        let [fine, coarse] = [level, level + 1].map(|level| self.level(level));
        lerp(self.bilinear(fine, uv), self.bilinear(coarse, uv), share)
    }

    #[inline]
    fn nearest(&self, level: &Level, uv: [f32; 2]) -> [f32; 4] {
        let [x, y] = [0, 1]
            .map(|axis| wrap(split(uv[axis] * level.size[axis] as f32).0, level.size[axis], self.sampler.wrap[axis]));
        self.texel(level, x, y)
    }

    #[inline]
    fn bilinear(&self, level: &Level, uv: [f32; 2]) -> [f32; 4] {
        let [(left, right, across), (top, bottom, down)] = [0, 1].map(|axis| {
            let (size, mode) = (level.size[axis], self.sampler.wrap[axis]);
            let (whole, share) = split(uv[axis] * size as f32 - 0.5);
            (wrap(whole, size, mode), wrap(whole + 1, size, mode), share)
        });
        let [top, bottom] =
            [top, bottom].map(|y| lerp(self.texel(level, left, y), self.texel(level, right, y), across));
        lerp(top, bottom, down)
    }

    #[inline]
    fn texel(&self, level: &Level, x: u32, y: u32) -> [f32; 4] {
        let [r, g, b, a] = level.texels()[(y * level.size[0] + x) as usize].map(usize::from);
        let to_linear = &self.encoding.to_linear;
        [to_linear[r], to_linear[g], to_linear[b], a as f32 / 255.0]
    }

    /// The picture halved so many times, or else its last texel.
    #[inline]
    fn level(&self, index: usize) -> &Level {
        let index = index.min(self.levels.len() - 1);
        self.levels[index].get_or_init(|| {
            // It has been decoded once already, so only a file that has changed since, or a bad KTX2 level, can fail.
            let decoded = self
                .source
                .read(&self.store)
                .and_then(|bytes| picture::decode(&bytes, self.encoding, |_| index as u32));
            decoded.map_or_else(|_| Level { size: [1, 1], bytes: vec![u8::MAX; 4] }, |decoded| decoded.1)
        })
    }
}

#[inline]
fn lerp(a: [f32; 4], b: [f32; 4], t: f32) -> [f32; 4] {
    [a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t, a[2] + (b[2] - a[2]) * t, a[3] + (b[3] - a[3]) * t]
}

/// The floor of a number and what is left over.
#[inline]
fn split(value: f32) -> (i32, f32) {
    let value = if value.abs() < 1e9 { value } else { 0.0 };
    let whole = value as i32 - i32::from(value < (value as i32) as f32);
    (whole, value - whole as f32)
}

#[inline]
fn wrap(index: i32, size: u32, mode: WrappingMode) -> u32 {
    if (index as u32) < size {
        return index as u32;
    }
    let size = size as i32;
    let index = match mode {
        WrappingMode::ClampToEdge => index.clamp(0, size - 1),
        WrappingMode::Repeat => index.rem_euclid(size),
        WrappingMode::MirroredRepeat => {
            let index = index.rem_euclid(2 * size);
            index.min(2 * size - 1 - index)
        }
    };
    index as u32
}

pub(super) struct LazyTexture {
    key: (usize, bool),
    image: usize,
    source: Resource,
    store: Store,
    sampler: Sampler,
    decoded: OnceLock<Result<Texture, String>>,
}

impl LazyTexture {
    /// The place of one of the file's textures in `textures`, where it is added if it is new.
    pub fn register(
        container: &Container,
        index: Index<json::Texture>,
        srgb: bool,
        textures: &mut Vec<Self>,
    ) -> Result<usize, String> {
        let (root, key) = (&container.root, (index.value(), srgb));
        if let Some(known) = textures.iter().position(|texture| texture.key == key) {
            return Ok(known);
        }
        let texture = lookup(&root.textures, index, "texture")?;
        let image = lookup(&root.images, texture.source, "image")?;
        let source = match (image.buffer_view, &image.uri) {
            (Some(view), _) => container.view(view).map(|(bytes, _)| Resource::Bytes(bytes.into())),
            (None, Some(uri)) => container.resolve(uri),
            (None, None) => Err("it has neither a URI nor a buffer view".into()),
        };
        let source = source.map_err(|cause| format!("image {}: {cause}", texture.source))?;
        if let Resource::Bytes(bytes) = &source {
            container.spend(bytes.len() as u64 / 16)?;
        }
        let sampler = texture.sampler.map(|index| lookup(&root.samplers, index, "sampler")).transpose()?;
        let mode = |mode| if let Checked::Valid(mode) = mode { mode } else { WrappingMode::Repeat };
        let sampler = Sampler {
            wrap: sampler.map_or([WrappingMode::Repeat; 2], |sampler| [sampler.wrap_s, sampler.wrap_t].map(mode)),
            blocky: sampler.is_some_and(|sampler| sampler.mag_filter == Some(Checked::Valid(MagFilter::Nearest))),
        };
        textures.push(Self {
            key,
            image: texture.source.value(),
            source,
            store: container.store.clone(),
            sampler,
            decoded: OnceLock::new(),
        });
        Ok(textures.len() - 1)
    }

    pub fn get(&self) -> Result<&Texture, String> {
        let decode = || {
            self.decode().map_err(|cause| match &self.source {
                Resource::Bytes(_) => format!("image {}: {cause}", self.image),
                Resource::File(file) => format!("its texture {}: {cause}", file.display()),
            })
        };
        self.decoded.get_or_init(decode).as_ref().map_err(String::clone)
    }

    fn decode(&self) -> Result<Texture, String> {
        let encoding: &Encoding = if self.key.1 { &SRGB } else { &LINEAR };
        let skipped = |[width, height]: [u32; 2]| width.max(height).div_ceil(LONGEST_KEPT).next_power_of_two().ilog2();
        let (size, first) = picture::decode(&self.source.read(&self.store)?, encoding, skipped)?;
        let kept = std::iter::successors(Some(first), |last| (last.size != [1, 1]).then(|| last.halved(encoding)));
        let levels = (0..skipped(size)).map(|_| OnceLock::new()).chain(kept.map(OnceLock::from)).collect();
        Ok(Texture {
            size,
            levels,
            source: self.source.clone(),
            store: self.store.clone(),
            encoding,
            sampler: self.sampler,
        })
    }
}
