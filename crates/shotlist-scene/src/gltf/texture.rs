//! A model's pictures: decoded on first use, filtered in linear light.

use super::container::{Container, Resource};
use super::lookup;
use crate::assets::Store;
use gltf::json::texture::{MagFilter, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use image::ImageFormat;
use std::sync::{LazyLock, OnceLock};

/// The longest side of a picture, in pixels.
const LONGEST_SIDE: u32 = 16_384;

type Table = [f32; 256];

static SRGB: LazyLock<Table> = LazyLock::new(|| {
    std::array::from_fn(|byte| match byte as f32 / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => libm::powf((light + 0.055) / 1.055, 2.4),
    })
});
static LINEAR: LazyLock<Table> = LazyLock::new(|| std::array::from_fn(|byte| byte as f32 / 255.0));

/// A picture with its sampler and its smaller copies.
pub struct Texture {
    levels: Vec<Level>,
    to_linear: &'static Table,
    sampler: Sampler,
}

struct Level {
    size: [u32; 2],
    texels: Vec<[u8; 4]>,
}

#[derive(Clone, Copy)]
struct Sampler {
    wrap: [WrappingMode; 2],
    blocky: bool,
}

impl Texture {
    /// Width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.levels[0].size
    }

    /// Linear red, green and blue, and straight alpha. `footprint` is the width of one screen pixel in texture
    /// coordinates; 0 asks for full detail.
    #[inline]
    pub fn sample(&self, uv: [f32; 2], footprint: f32) -> [f32; 4] {
        let [width, height] = self.size();
        let shrink = footprint * width.max(height) as f32;
        if shrink.is_nan() || shrink <= 1.0 {
            let level = &self.levels[0];
            return if self.sampler.blocky { self.nearest(level, uv) } else { self.bilinear(level, uv) };
        }
        // A float's exponent and fraction are a piecewise linear logarithm, which is all that this needs.
        let (level, share) =
            ((shrink.to_bits() >> 23) as usize - 127, (shrink.to_bits() & 0x7F_FFFF) as f32 / 8388608.0);
        let [fine, coarse] = [level, level + 1].map(|level| &self.levels[level.min(self.levels.len() - 1)]);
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
        let [r, g, b, a] = level.texels[(y * level.size[0] + x) as usize].map(usize::from);
        [self.to_linear[r], self.to_linear[g], self.to_linear[b], a as f32 / 255.0]
    }

    fn halve(&self, level: &Level) -> Level {
        let size = level.size.map(|side| side.div_ceil(2));
        let nearest_byte = |table: &Table, value: f32| {
            let above = table.partition_point(|&entry| entry < value).clamp(1, 255);
            (above - usize::from(value - table[above - 1] < table[above] - value)) as u8
        };
        let texel = |index: u32| {
            let (x, y) = (index % size[0] * 2, index / size[0] * 2);
            let at = |x: u32, y: u32| self.texel(level, x.min(level.size[0] - 1), y.min(level.size[1] - 1));
            let [r, g, b, a] = lerp(lerp(at(x, y), at(x + 1, y), 0.5), lerp(at(x, y + 1), at(x + 1, y + 1), 0.5), 0.5);
            let [r, g, b] = [r, g, b].map(|value| nearest_byte(self.to_linear, value));
            [r, g, b, (a * 255.0 + 0.5) as u8]
        };
        Level { size, texels: (0..size[0] * size[1]).map(texel).collect() }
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
            (Some(view), _) => container.view(view).map(|(bytes, _)| Resource::Bytes(bytes.to_vec())),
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
        let decode = || match &self.source {
            Resource::Bytes(bytes) => self.decode(bytes).map_err(|cause| format!("image {}: {cause}", self.image)),
            Resource::File(file) => self
                .store
                .read(file)
                .and_then(|bytes| self.decode(&bytes))
                .map_err(|cause| format!("its texture {}: {cause}", file.display())),
        };
        self.decoded.get_or_init(decode).as_ref().map_err(String::clone)
    }

    fn decode(&self, bytes: &[u8]) -> Result<Texture, String> {
        let mut reader = image::ImageReader::new(std::io::Cursor::new(bytes));
        match image::guess_format(bytes) {
            Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP)) => reader.set_format(format),
            _ => return Err("it is not a PNG, JPEG or WebP picture".into()),
        }
        let mut limits = image::Limits::default();
        (limits.max_image_width, limits.max_image_height) = (Some(LONGEST_SIDE), Some(LONGEST_SIDE));
        reader.limits(limits);
        let picture = reader.decode().map_err(|error| match error {
            image::ImageError::Limits(_) => format!("it is past the limit of {LONGEST_SIDE} pixels a side or 512 MB"),
            error => format!("it is damaged: {error}"),
        })?;
        let size = [picture.width(), picture.height()];
        if size.contains(&0) {
            return Err("it has no pixels".into());
        }
        let levels = vec![Level { size, texels: picture.into_rgba8().as_chunks().0.to_vec() }];
        let mut texture =
            Texture { levels, to_linear: if self.key.1 { &SRGB } else { &LINEAR }, sampler: self.sampler };
        while let Some(last) = texture.levels.last().filter(|last| last.size != [1, 1]) {
            texture.levels.push(texture.halve(last));
        }
        Ok(texture)
    }
}
