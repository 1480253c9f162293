//! Fonts, and shaping text into lines of outlines.

use super::{machine, script};
use crate::AssetError;
use crate::assets::Store;
use cosmic_text::{
    Attrs, AttrsOwned, Buffer, CacheKey, CacheKeyFlags, Family, FeatureTag, FontFeatures, FontSystem, LayoutGlyph,
    LayoutRun, Metrics, Shaping, SwashCache, Wrap, fontdb,
};
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use zeno::{Bounds, Command};

static BUILT_IN: &[u8] = include_bytes!("../../fonts/Inter-Medium.otf");

/// The size that text is shaped at. Nothing is hinted, so any size gives the same shapes.
const EM: f32 = 1000.0;

/// A typeface. Letters that it lacks come from the built-in one, and failing that from the machine's own fonts.
pub struct Font {
    shapers: Arc<Mutex<Shapers>>,
    /// The language of its text, as a film names it; empty if that is not known.
    language: String,
    attrs: AttrsOwned,
    cap_ratio: f64,
    built_in: bool,
}

struct Shapers {
    /// It has only the font and the built-in one, so it gives the same shapes on every machine.
    own: Shaper,
    /// These have the machine's fonts too, and are made when first needed. There is one for each way of drawing Han.
    with_machine: HashMap<&'static str, Shaper>,
}

struct Shaper {
    system: FontSystem,
    scaler: SwashCache,
    outlines: HashMap<(fontdb::ID, u16), Option<Arc<Outline>>>,
}

/// A glyph's shape, `EM` to the em, with Y up from its baseline.
#[derive(Debug)]
pub(super) struct Outline {
    pub commands: Box<[Command]>,
    pub bounds: Bounds,
}

#[derive(Clone, Copy)]
pub(super) struct Setting {
    /// In ems.
    pub tracking: f64,
    /// The longest line, in heights of a capital.
    pub wrap: Option<f64>,
}

/// One line, in heights of a capital from the left end of its ink on the baseline, with Y down.
pub(super) struct Line {
    pub glyphs: Vec<(Arc<Outline>, [f64; 2])>,
    /// Heights of a capital to one unit of an outline.
    pub scale: f64,
    pub width: f64,
    pub missing: Vec<char>,
    /// Whether it starts in the middle of a word of a script that has spaces.
    pub splits_word: bool,
}

impl Font {
    /// Inter Medium, which covers Latin, Greek and Cyrillic.
    pub fn built_in() -> Self {
        Self::load(None).expect("the built-in font is sound")
    }

    /// Reads a TrueType or OpenType file; from a collection, its first font.
    pub fn open(file: &Path) -> Result<Self, AssetError> {
        Self::open_in(&Store::Disk, file)
    }

    pub(crate) fn open_in(store: &Store, file: &Path) -> Result<Self, AssetError> {
        store.read(file).and_then(|bytes| Self::load(Some(bytes))).map_err(|cause| AssetError::new(file, cause))
    }

    /// The same font, for text in a language such as `ja` or `ar`.
    pub(crate) fn for_language(&self, language: &str) -> Self {
        Self {
            shapers: self.shapers.clone(),
            language: language.to_ascii_lowercase(),
            attrs: self.attrs.clone(),
            ..*self
        }
    }

    /// The height of its capitals, in ems.
    pub fn cap_ratio(&self) -> f64 {
        self.cap_ratio
    }

    pub(super) fn load(own: Option<Vec<u8>>) -> Result<Self, String> {
        let built_in = own.is_none();
        let mut faces = fontdb::Database::new();
        if let Some(bytes) = own {
            if bytes.starts_with(b"wOF") {
                return Err("it is a web font (WOFF); use the TrueType or OpenType file that it was made from".into());
            }
            check_tables(&bytes)?;
            faces.load_font_data(bytes);
            if faces.is_empty() {
                return Err("it is not a TrueType or OpenType font, or it is damaged".into());
            }
        }
        faces.load_font_source(fontdb::Source::Binary(Arc::new(BUILT_IN)));
        let face = faces.faces().next().ok_or("it holds no font")?.clone();
        let family = face.families.first().map_or("", |(name, _)| name);
        let attrs =
            Attrs::new().family(Family::Name(family)).weight(face.weight).style(face.style).stretch(face.stretch);
        let system = FontSystem::new_with_locale_and_db("en".into(), faces);
        let mut shaper = Shaper::new(system);

        let font = shaper.system.get_font(face.id, face.weight).ok_or("it is damaged: its tables cannot be read")?;
        let metrics = font.as_swash().metrics(&[]);
        if metrics.units_per_em == 0 {
            return Err("it is damaged: its em has no size".into());
        }
        let stated = f64::from(metrics.cap_height) / f64::from(metrics.units_per_em);
        let letter = Some(font.as_swash().charmap().map('H')).filter(|&glyph| glyph != 0);
        let drawn = letter.and_then(|glyph| shaper.outline(face.id, face.weight, glyph));
        let drawn = drawn.map_or(0.0, |outline| f64::from(outline.bounds.max.y / EM));
        // A font with no capitals at all gets the customary figure.
        let cap_ratio = [stated, drawn].into_iter().find(|ratio| (0.1..=4.0).contains(ratio)).unwrap_or(0.7);
        let shapers = Arc::new(Mutex::new(Shapers { own: shaper, with_machine: HashMap::new() }));
        Ok(Self { shapers, language: String::new(), attrs: AttrsOwned::new(&attrs), cap_ratio, built_in })
    }

    pub(super) fn shape(&self, text: &str, mut setting: Setting) -> Vec<Line> {
        if script::has_joined_letters(text) {
            setting.tracking = 0.0;
        }
        let mut features = FontFeatures::new();
        if setting.tracking != 0.0 {
            features.disable(FeatureTag::STANDARD_LIGATURES);
        }
        if self.built_in {
            // Inter would otherwise turn "->" into an arrow and "3x4" into a product.
            features.disable(FeatureTag::CONTEXTUAL_ALTERNATES);
        }
        let scale = 1.0 / (f64::from(EM) * self.cap_ratio);
        let (text, attrs) = (script::mark_up(text, &self.language), self.attrs.as_attrs().font_features(features));
        let set = |shaper: &mut Shaper| -> Vec<Line> {
            let mut buffer = Buffer::new_empty(Metrics::new(EM, EM));
            buffer.set_wrap(if setting.wrap.is_some() { Wrap::WordOrGlyph } else { Wrap::None });
            buffer.set_size(setting.wrap.map(|width| (width / scale) as f32), None);
            buffer.set_text(&text, &attrs, Shaping::Advanced, None);
            buffer.shape_until_scroll(&mut shaper.system, false);
            buffer.layout_runs().map(|run| shaper.line(&run, setting.tracking * f64::from(EM), scale)).collect()
        };
        let Shapers { own, with_machine } = &mut *self.shapers.lock().unwrap_or_else(PoisonError::into_inner);
        let lines = set(own);
        if lines.iter().all(|line| line.missing.is_empty()) {
            return lines;
        }
        let locale = script::han_locale(&text, &self.language);
        set(with_machine.entry(locale).or_insert_with(|| Shaper::new(machine::after(own.system.db(), locale))))
    }
}

impl Line {
    /// How far its ink reaches above its baseline, and how far below.
    pub fn reach(&self) -> [f64; 2] {
        self.glyphs.iter().fold([0.0; 2], |[above, below], (outline, [_, y])| {
            let [top, bottom] = [outline.bounds.max.y, outline.bounds.min.y].map(|edge| f64::from(edge) * self.scale);
            [above.max(top - y), below.max(y - bottom)]
        })
    }
}

impl Shaper {
    fn new(system: FontSystem) -> Self {
        Self { system, scaler: SwashCache::new(), outlines: HashMap::new() }
    }

    fn outline(&mut self, font: fontdb::ID, weight: fontdb::Weight, glyph: u16) -> Option<Arc<Outline>> {
        let scale = || {
            let (key, ..) = CacheKey::new(font, glyph, EM, (0.0, 0.0), weight, CacheKeyFlags::DISABLE_HINTING);
            let commands = self.scaler.get_outline_commands_uncached(&mut self.system, key)?;
            let bounds = zeno::bounds(&commands[..], zeno::Fill::NonZero, None);
            (!bounds.is_empty()).then(|| Arc::new(Outline { commands, bounds }))
        };
        self.outlines.entry((font, glyph)).or_insert_with(scale).clone()
    }

    fn line(&mut self, run: &LayoutRun, tracking: f64, scale: f64) -> Line {
        let mut in_order: Vec<&LayoutGlyph> = run.glyphs.iter().collect();
        if run.rtl {
            in_order.reverse();
        }
        let (mut glyphs, mut missing) = (Vec::new(), Vec::new());
        // Space goes between clusters, so that an accent stays on its letter.
        for (gaps, cluster) in in_order.chunk_by(|a, b| a.start == b.start).enumerate() {
            for glyph in cluster {
                if glyph.glyph_id == 0 {
                    missing.extend(
                        run.text
                            .get(glyph.start..glyph.end)
                            .unwrap_or_default()
                            .chars()
                            .filter(|&letter| !script::is_mark_up(letter)),
                    );
                }
                let x = f64::from(glyph.x + glyph.x_offset * EM) + tracking * gaps as f64;
                let y = f64::from(glyph.y - glyph.y_offset * EM);
                let outline = self.outline(glyph.font_id, glyph.font_weight, glyph.glyph_id);
                glyphs.extend(outline.map(|outline| (outline, [x * scale, y * scale])));
            }
        }
        let edges = || {
            let sides = |(outline, [x, _]): &(Arc<Outline>, [f64; 2])| {
                [outline.bounds.min.x, outline.bounds.max.x].map(|side| x + f64::from(side) * scale)
            };
            glyphs.iter().flat_map(sides)
        };
        let [left, right] = [f64::min, f64::max].map(|pick| edges().reduce(pick).unwrap_or(0.0));
        glyphs.iter_mut().for_each(|(_, [x, _])| *x -= left);
        let start = run.glyphs.iter().map(|glyph| glyph.start).min().unwrap_or(0);
        let before = run.text.get(..start).and_then(|before| before.chars().next_back());
        let splits_word = before.is_some_and(script::is_within_word);
        Line { glyphs, scale, width: right - left, missing, splits_word }
    }
}

/// A font cut short can still load, and would then draw nothing.
fn check_tables(bytes: &[u8]) -> Result<(), String> {
    let Ok(font) = cosmic_text::skrifa::FontRef::from_index(bytes, 0) else { return Ok(()) };
    let ends =
        font.table_directory.table_records().iter().map(|table| u64::from(table.offset()) + u64::from(table.length()));
    match ends.max() {
        Some(end) if end > bytes.len() as u64 => {
            Err(format!("it is truncated: expected {end} bytes, found {}", bytes.len()))
        }
        _ => Ok(()),
    }
}
