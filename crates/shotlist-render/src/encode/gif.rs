//! Animated GIF: each frame paints only the pixels that changed, from a palette of its own.

use super::{Sink, cause};
use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use shotlist::Rate;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

/// The palette entry that leaves a pixel as it was.
const UNCHANGED: u8 = 255;
/// Browsers slow down any frame that is shorter than this many hundredths of a second.
const SHORTEST_DELAY: u64 = 2;
/// An ordered dither holds still from frame to frame, where error diffusion would crawl.
const DITHER: [[i8; 4]; 4] = [[-4, 0, -3, 1], [2, -2, 3, -1], [-2, 2, -3, 1], [4, 0, 3, -1]];

pub(super) struct Animation {
    encoder: Encoder<BufWriter<File>>,
    size: [u16; 2],
    rate: Rate,
    frames: u64,
    /// Hundredths of a second written so far.
    written: u64,
    previous: Vec<u8>,
}

impl Animation {
    pub fn create(path: &Path, size: [u32; 2], rate: Rate) -> Result<Self, String> {
        let [Ok(width), Ok(height)] = size.map(u16::try_from) else {
            return Err("a GIF may be 65535 pixels a side at most".into());
        };
        let file = BufWriter::new(File::create(path).map_err(cause)?);
        let mut encoder = Encoder::new(file, width, height, &[]).map_err(cause)?;
        encoder.set_repeat(Repeat::Infinite).map_err(cause)?;
        Ok(Self { encoder, size: [width, height], rate, frames: 0, written: 0, previous: Vec::new() })
    }

    /// A frame that paints the pixels which differ from the previous picture, and covers only the rows that have any.
    fn changes(&self, rgb: &[u8]) -> Frame<'static> {
        let width = usize::from(self.size[0]);
        let bytes_of = |y: usize| 3 * width * y..3 * width * (y + 1);
        let mut rows = (0..self.size[1].into()).filter(|&y| self.previous.get(bytes_of(y)) != Some(&rgb[bytes_of(y)]));
        let Some(top) = rows.next() else {
            // A frame must have a pixel, so a picture that has not changed is one transparent pixel of two colours.
            let (palette, buffer) = (Some(vec![0; 6]), vec![0].into());
            return Frame { width: 1, height: 1, transparent: Some(0), palette, buffer, ..Frame::default() };
        };
        let end = rows.next_back().unwrap_or(top) + 1;

        let (pixels, previous) = (rgb.as_chunks::<3>().0, self.previous.as_chunks::<3>().0);
        let changed: Vec<usize> =
            (top * width..end * width).filter(|&at| previous.get(at) != Some(&pixels[at])).collect();
        let mut palette = Palette::new(changed.iter().map(|&at| pixels[at]).collect());
        let mut indices = vec![UNCHANGED; (end - top) * width];
        for at in changed {
            indices[at - top * width] = palette.index(pixels[at], DITHER[at / width % 4][at % width % 4]);
        }
        Frame {
            top: top as u16,
            width: self.size[0],
            height: (end - top) as u16,
            transparent: Some(UNCHANGED),
            palette: Some(palette.colors()),
            buffer: indices.into(),
            ..Frame::default()
        }
    }
}

impl Sink for Animation {
    fn write(&mut self, rgb: &[u8]) -> Result<(), String> {
        // Delays are whole hundredths, so each one makes up for the rounding of those before.
        self.frames += 1;
        let ends = (100.0 * self.frames as f64 / self.rate.fps()).round() as u64;
        if ends <= self.written && self.frames > 1 {
            return Ok(());
        }
        let delay = (ends - self.written).clamp(SHORTEST_DELAY, u16::MAX.into());
        self.written += delay;

        let mut frame = self.changes(rgb);
        (frame.delay, frame.dispose) = (delay as u16, DisposalMethod::Keep);
        rgb.clone_into(&mut self.previous);
        self.encoder.write_frame(&frame).map_err(cause)
    }

    fn finish(self: Box<Self>) -> Result<(), String> {
        self.encoder.into_inner().map_err(cause)?.flush().map_err(cause)
    }
}

/// The colours of one frame.
enum Palette {
    /// There are few enough to keep every one. They are sorted.
    Exact(Vec<[u8; 3]>),
    Learnt(LearntPalette),
}

impl Palette {
    fn new(pixels: Vec<[u8; 3]>) -> Self {
        // Learning costs milliseconds however few pixels have changed, so it is done only when it must be.
        let mut colors = Vec::new();
        for pixel in &pixels {
            if let Err(place) = colors.binary_search(pixel) {
                if colors.len() == usize::from(UNCHANGED) {
                    return Self::Learnt(LearntPalette::learn(pixels));
                }
                colors.insert(place, *pixel);
            }
        }
        Self::Exact(colors)
    }

    /// The entry for one of the pixels that the palette was made from.
    fn index(&mut self, pixel: [u8; 3], dither: i8) -> u8 {
        match self {
            Self::Exact(colors) => colors.partition_point(|color| *color < pixel) as u8,
            Self::Learnt(palette) => palette.index(pixel, dither),
        }
    }

    /// All 256 entries, three bytes to each.
    fn colors(&self) -> Vec<u8> {
        let mut colors = match self {
            Self::Exact(colors) => colors.concat(),
            Self::Learnt(palette) => palette.colors(),
        };
        colors.resize(3 * 256, 0);
        colors
    }
}

/// A palette that a neural quantiser has fitted to more colours than a frame can hold.
struct LearntPalette {
    network: NeuQuant,
    /// The nearest entry to each colour of six bits a channel, found when first needed.
    nearest: Vec<u8>,
}

impl LearntPalette {
    /// The pixels that the network learns from. Fewer are repeated, since it needs many steps to settle.
    const SAMPLES: usize = 30_000;
    /// Letterbox bars and titles must not be tinted, so black and white have entries of their own.
    const BLACK: u8 = 253;
    const WHITE: u8 = 254;

    fn learn(pixels: Vec<[u8; 3]>) -> Self {
        let sample = |step: usize| pixels.get(step * pixels.len() / Self::SAMPLES).copied().unwrap_or_default();
        let samples: Vec<u8> = (0..Self::SAMPLES).map(sample).flat_map(|[r, g, b]| [r, g, b, 255]).collect();
        Self { network: NeuQuant::new(1, Self::BLACK.into(), &samples), nearest: vec![UNCHANGED; 1 << 18] }
    }

    fn index(&mut self, pixel: [u8; 3], dither: i8) -> u8 {
        let [r, g, b] = match pixel {
            [0, 0, 0] => return Self::BLACK,
            [255, 255, 255] => return Self::WHITE,
            _ => pixel.map(|channel| channel.saturating_add_signed(dither) >> 2),
        };
        let nearest = &mut self.nearest[usize::from(r) << 12 | usize::from(g) << 6 | usize::from(b)];
        if *nearest == UNCHANGED {
            *nearest = self.network.index_of(&[r << 2 | 2, g << 2 | 2, b << 2 | 2, 255]) as u8;
        }
        *nearest
    }

    fn colors(&self) -> Vec<u8> {
        [self.network.color_map_rgb(), vec![0; 3], vec![255; 3]].concat()
    }
}
