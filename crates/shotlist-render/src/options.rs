//! What to ask of a [`Renderer`](crate::Renderer), and why it may refuse.

use shotlist::Fit;

/// How pictures are made.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Width and height in pixels, within [`MAX_SIDE`](Self::MAX_SIDE) and [`MAX_PIXELS`](Self::MAX_PIXELS).
    pub size: [u32; 2],
    /// How many times the film is drawn for each picture. More than 1 gives motion blur and depth of field.
    pub samples: u32,
    /// Whether edges are smoothed, with eight points to a pixel.
    pub antialias: bool,
    /// What to do if `size` is not the film's shape; `None` for the film's own policy.
    pub fit: Option<Fit>,
    /// Whether subtitles are drawn.
    pub subtitles: bool,
    /// Their language; `None` for the one that the film plays in.
    pub language: Option<String>,
}

impl Options {
    /// The greatest width or height.
    pub const MAX_SIDE: u32 = 16_384;
    /// The greatest width times height: a little over 8K.
    pub const MAX_PIXELS: u64 = 40_000_000;
    /// The most samples.
    pub const MAX_SAMPLES: u32 = 4096;

    /// One sample, anti-aliased, with the film's own fit and its first subtitles.
    pub fn new(size: [u32; 2]) -> Self {
        Self { size, samples: 1, antialias: true, fit: None, subtitles: true, language: None }
    }

    pub(crate) fn validate(&self) -> Result<(), RenderError> {
        let [width, height] = self.size;
        let sides_fit = self.size.iter().all(|side| (1..=Self::MAX_SIDE).contains(side));
        if !sides_fit || u64::from(width) * u64::from(height) > Self::MAX_PIXELS {
            return Err(RenderError::Size(self.size));
        }
        if !(1..=Self::MAX_SAMPLES).contains(&self.samples) {
            return Err(RenderError::Samples(self.samples));
        }
        Ok(())
    }
}

/// Why a renderer could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// The picture is empty or too large.
    #[error(
        "cannot render at {}x{}: each side must be 1 to {} pixels, and the whole at most {} million",
        .0[0], .0[1], Options::MAX_SIDE, Options::MAX_PIXELS / 1_000_000
    )]
    Size([u32; 2]),
    /// There are no samples, or too many.
    #[error("cannot render with {0} samples: use 1 to {max}", max = Options::MAX_SAMPLES)]
    Samples(u32),
    /// The film has no subtitles in that language.
    #[error("the film has no subtitles in {asked:?}; it has {}", if known.is_empty() { "none at all".into() } else { known.join(", ") })]
    Language {
        /// The language in the options.
        asked: String,
        /// The film's languages.
        known: Vec<String>,
    },
    /// A model, texture or font could not be read.
    #[error(transparent)]
    Asset(#[from] shotlist_scene::AssetError),
}
