//! Titles and subtitles.

use crate::effects::encode;
use crate::view::Rect;
use crate::{Options, Picture, RenderError};
use glam::Vec3;
use shotlist::{Color, Film, Frame, Viewport};
use shotlist_scene::{Assets, Font, Mask, TextBlock};

/// A mask, with its colour and its opacity.
type Layer = (Mask, Color, f64);

pub struct TextOverlay {
    /// Each title, laid out, and its colour.
    titles: Vec<(TextBlock, Vec3)>,
    /// The language to show, and the font to show it in.
    subtitles: Option<(usize, Font)>,
    /// The subtitle drawn last: its text, its edge and its letters.
    showing: Option<(String, [Layer; 2])>,
}

impl TextOverlay {
    pub fn new(film: &Film, assets: &Assets, options: &Options) -> Result<Self, RenderError> {
        let known = film.languages();
        let language = match &options.language {
            Some(asked) => {
                let unknown = || RenderError::Language { asked: asked.clone(), known: known.to_vec() };
                known.iter().position(|language| language.eq_ignore_ascii_case(asked)).ok_or_else(unknown)?
            }
            None => film.language().unwrap_or(0),
        };
        let mut titles = Vec::new();
        for title in film.titles() {
            titles.push((assets.font(title.font.as_deref())?.title(title), encode(title.color)));
        }
        let subtitles = if options.subtitles && !known.is_empty() {
            Some((language, assets.subtitle_font(film, language)?))
        } else {
            None
        };
        Ok(Self { titles, subtitles, showing: None })
    }

    pub fn draw(&mut self, picture: &mut Picture, film: &Film, frame: &Frame, viewport: &Viewport) {
        let (display, area) = (picture.size(), Rect::picture(viewport));
        for ((text, color), state) in self.titles.iter().zip(&frame.titles).filter(|(_, state)| state.opacity > 0.0) {
            let letters = text.fill(viewport.pixel(state.screen), viewport.frame[3] * state.scale, display);
            stamp(picture, area, &letters, *color, state.opacity.min(1.0) as f32);
        }
        let Some((language, font)) = &self.subtitles else { return };
        let words = shotlist_host::caption(film, frame, Some(*language), true);
        if words.is_empty() {
            return;
        }
        self.showing.take_if(|(shown, ..)| *shown != words);
        let draw = || (words.clone(), font.subtitle_layers(&words, viewport, display));
        for (mask, color, opacity) in &self.showing.get_or_insert_with(draw).1 {
            stamp(picture, area, mask, encode(*color), *opacity as f32);
        }
    }
}

/// Paints through a mask, within an area.
fn stamp(picture: &mut Picture, area: Rect, mask: &Mask, color: Vec3, opacity: f32) {
    for (y, row) in (mask.top as usize..).zip(mask.coverage.chunks(mask.width.max(1) as usize)) {
        for (x, &cover) in (mask.left as usize..).zip(row) {
            if cover > 0 && (area.left..area.right).contains(&x) && (area.top..area.bottom).contains(&y) {
                picture.blend([x, y], color, opacity * f32::from(cover) / 255.0);
            }
        }
    }
}
