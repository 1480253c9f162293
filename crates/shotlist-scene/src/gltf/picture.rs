//! Decoding a model's pictures, and halving them in linear light.

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{ImageError, ImageFormat, RgbaImage};
use std::io::Cursor;
use std::sync::LazyLock;

/// The longest side of a picture, in pixels.
const LONGEST_SIDE: u32 = 16_384;
const KTX2: &[u8] = b"\xABKTX 20";

/// What each byte of a picture stands for.
pub(super) struct Encoding {
    pub is_srgb: bool,
    pub to_linear: [f32; 256],
    /// For each of 65,536 even steps of linear light, the nearest byte.
    from_linear: Vec<u8>,
}

pub(super) static SRGB: LazyLock<Encoding> = LazyLock::new(|| Encoding::new(true));
pub(super) static LINEAR: LazyLock<Encoding> = LazyLock::new(|| Encoding::new(false));

impl Encoding {
    fn new(is_srgb: bool) -> Self {
        let to_linear: [f32; 256] = std::array::from_fn(|byte| match byte as f32 / 255.0 {
            plain if !is_srgb => plain,
            dark @ ..=0.04045 => dark / 12.92,
            light => libm::powf((light + 0.055) / 1.055, 2.4),
        });
        let mut from_linear = Vec::with_capacity(1 << 16);
        for (byte, pair) in to_linear.windows(2).enumerate() {
            from_linear.resize((pair[0].midpoint(pair[1]) * 65_535.0) as usize + 1, byte as u8);
        }
        from_linear.resize(1 << 16, u8::MAX);
        Self { is_srgb, to_linear, from_linear }
    }
}

/// A picture at one size.
pub(super) struct Level {
    pub size: [u32; 2],
    /// Red, green, blue and straight alpha, row by row.
    pub bytes: Vec<u8>,
}

impl Level {
    #[inline(always)]
    pub fn texels(&self) -> &[[u8; 4]] {
        self.bytes.as_chunks().0
    }

    pub fn halved(&self, encoding: &Encoding) -> Self {
        let size = self.size.map(|side| side.div_ceil(2));
        let mut bytes = Vec::with_capacity(4 * (size[0] * size[1]) as usize);
        let width = self.size[0] as usize;
        for rows in self.texels().chunks(2 * width) {
            // An odd last row or column counts twice.
            for (top, bottom) in rows[..width].chunks(2).zip(rows[rows.len() - width..].chunks(2)) {
                let four = [top[0], top[top.len() - 1], bottom[0], bottom[bottom.len() - 1]];
                let mean = |channel: usize| {
                    let sum: f32 = four.iter().map(|texel| encoding.to_linear[usize::from(texel[channel])]).sum();
                    encoding.from_linear[(sum * (65_535.0 / 4.0) + 0.5) as u16 as usize]
                };
                let alpha = (four.iter().map(|texel| u16::from(texel[3])).sum::<u16>() + 2) / 4;
                bytes.extend([mean(0), mean(1), mean(2), alpha as u8]);
            }
        }
        Self { size, bytes }
    }
}

/// Decodes a picture, given how many times to halve one of its size. It gives that full size too.
pub(super) fn decode(
    bytes: &[u8],
    encoding: &Encoding,
    halvings: impl Fn([u32; 2]) -> u32,
) -> Result<([u32; 2], Level), String> {
    let (size, stored, mut level) = if bytes.starts_with(KTX2) {
        decode_ktx2(bytes, &halvings)?
    } else {
        decode_whole(bytes).map(|level| (level.size, 0, level))?
    };
    if size.contains(&0) {
        return Err("it has no pixels".into());
    }
    for _ in stored..halvings(size) {
        level = level.halved(encoding);
    }
    Ok((size, level))
}

fn too_large() -> String {
    format!("it is past the limit of {LONGEST_SIDE} pixels a side or 512 MB")
}

fn decode_whole(bytes: &[u8]) -> Result<Level, String> {
    const UNKNOWN: &str = "it is not a PNG, JPEG, WebP, KTX2, BMP or TGA picture";
    // TGA is the one format with no signature.
    let format = image::guess_format(bytes).unwrap_or(ImageFormat::Tga);
    let mut reader = image::ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LONGEST_SIDE), Some(LONGEST_SIDE));
    reader.limits(limits);
    let picture = reader.decode().map_err(|error| match error {
        _ if format == ImageFormat::Tga || !format.reading_enabled() => UNKNOWN.into(),
        ImageError::Limits(_) => too_large(),
        error => format!("it is damaged: {error}"),
    })?;
    Ok(Level { size: [picture.width(), picture.height()], bytes: picture.into_rgba8().into_raw() })
}

/// A KTX2 file may hold smaller copies of itself. This gives its full size, and the stored level nearest that wanted.
fn decode_ktx2(bytes: &[u8], halvings: impl Fn([u32; 2]) -> u32) -> Result<([u32; 2], u32, Level), String> {
    let describe = |error| format!("it is damaged, or is not the Basis Universal KTX2 that glTF asks for: {error:?}");
    let file = Transcoder::new(bytes).map_err(describe)?;
    let size: [u32; 2] = file.base_dimensions().into();
    if size.iter().any(|&side| side > LONGEST_SIDE) || 4 * size[0] * size[1] > 512 << 20 {
        return Err(too_large());
    }
    let stored = halvings(size).min(file.level_count().saturating_sub(1));
    let info = file.image_level_info(stored).map_err(describe)?;
    let bytes = file.transcode(stored, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(describe)?;
    if bytes.is_empty() || bytes.len() as u64 != 4 * u64::from(info.width) * u64::from(info.height) {
        return Err(describe(basisu::Error::InvalidData));
    }
    Ok((size, stored, Level { size: [info.width, info.height], bytes }))
}

/// The same picture as a PNG file, unless it is a PNG or a JPEG already.
pub(super) fn to_plain(bytes: Vec<u8>) -> Result<Vec<u8>, String> {
    if matches!(image::guess_format(&bytes), Ok(ImageFormat::Png | ImageFormat::Jpeg)) {
        return Ok(bytes);
    }
    let (_, Level { size: [width, height], bytes }) = decode(&bytes, &LINEAR, |_| 0)?;
    let (picture, mut png) = (RgbaImage::from_raw(width, height, bytes).unwrap_or_default(), Cursor::new(Vec::new()));
    picture.write_to(&mut png, ImageFormat::Png).map_err(|error| error.to_string())?;
    Ok(png.into_inner())
}
