//! Titles and subtitles, drawn by the preview's own code into one texture.

use super::{Mark, srgb_with_opacity};
use crate::preferences::Preferences;
use crate::scene::Scene;
use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use shotlist::Title;
use shotlist_scene::{Mask, TextBlock};
/// The tallest texture that every desktop GPU takes.
const TALLEST: u32 = 8192;

/// Everything that decides which pixels the letters cover. Opacity is left out, so a fade does not redraw the atlas.
#[derive(Default, PartialEq)]
struct Layout {
    display: UVec2,
    /// Each showing title's index, mark and scale.
    titles: Vec<(usize, [f64; 2], f64)>,
    subtitle: String,
    language: usize,
}

#[derive(Default)]
pub(super) struct TextAtlas {
    layout: Layout,
    /// The titles, then the subtitle's edge and its letters.
    marks: Vec<Mark>,
    atlas: Option<Handle<Image>>,
    /// The colours of the subtitle's marks.
    subtitle_colors: Vec<Vec4>,
    /// Each title that has been shown, shaped.
    shaped: Vec<(Title, TextBlock)>,
}

impl TextAtlas {
    pub fn atlas(&self) -> Option<Handle<Image>> {
        self.atlas.clone()
    }

    /// Subtitles are in the language that the player prefers, or in the film's own if `follows_film`.
    pub fn lay_out(&mut self, world: &mut World, scene: &Scene, follows_film: bool) -> Vec<Mark> {
        let (film, frame, preferences) = (scene.stage.film(), scene.frame, world.resource::<Preferences>());
        let showing = frame.titles.iter().enumerate().filter(|(_, title)| preferences.titles && title.opacity > 0.0);
        let asked = preferences.language.as_ref().filter(|_| !follows_film);
        let language = asked.and_then(|asked| shotlist_host::nearest_language(film, asked)).or(film.language());
        let layout = Layout {
            language: language.unwrap_or(0),
            display: scene.display.size,
            titles: showing.map(|(index, title)| (index, title.screen, title.scale)).collect(),
            subtitle: shotlist_host::caption(
                film,
                frame,
                language.filter(|_| preferences.subtitles),
                preferences.options,
            ),
        };
        if layout != self.layout {
            self.layout = layout;
            let masks = self.draw(scene);
            self.pack(world, &masks);
        }

        let title = |&(index, ..): &(usize, _, _)| {
            srgb_with_opacity(film.titles()[index].color, frame.titles[index].opacity * scene.share)
        };
        let colors = self.layout.titles.iter().map(title).chain(self.subtitle_colors.iter().copied());
        self.marks.iter().zip(colors).map(|(&mark, color)| Mark { color, ..mark }).collect()
    }

    fn draw(&mut self, scene: &Scene) -> Vec<Mask> {
        let (viewport, display) = (scene.display.viewport, scene.display.size.to_array());
        let (film, files, mut masks) = (scene.stage.film(), &scene.loaded.files, Vec::new());
        for &(index, mark, scale) in &self.layout.titles {
            let title = &film.titles()[index];
            let known = self.shaped.iter().position(|shaped| shaped.0 == *title).unwrap_or_else(|| {
                let block = files.font(title.font.as_deref()).map(|font| font.title(title));
                self.shaped.push((title.clone(), block.unwrap_or_default()));
                self.shaped.len() - 1
            });
            masks.push(self.shaped[known].1.fill(viewport.pixel(mark), viewport.frame[3] * scale, display));
        }
        self.subtitle_colors.clear();
        if !self.layout.subtitle.is_empty()
            && let Ok(font) = files.subtitle_font(film, self.layout.language)
        {
            for (mask, color, opacity) in font.subtitle_layers(&self.layout.subtitle, &viewport, display) {
                masks.push(mask);
                self.subtitle_colors.push(srgb_with_opacity(color, opacity));
            }
        }
        masks
    }

    /// Stacks the masks in the atlas, one under another.
    fn pack(&mut self, world: &mut World, masks: &[Mask]) {
        let width = masks.iter().map(|mask| mask.width).max().unwrap_or(0);
        let (mut height, mut texels) = (0, Vec::new());
        self.marks.clear();
        for mask in masks {
            let rows = if mask.width == 0 { 0 } else { mask.height.min(TALLEST - height) };
            let place = UVec4::new(mask.left, mask.top, mask.width, rows).as_vec4();
            self.marks.push(Mark { place, shape: Vec4::X * height as f32, ..default() });
            for row in mask.coverage.chunks(mask.width.max(1) as usize).take(rows as usize) {
                height += 1;
                texels.extend_from_slice(row);
                texels.resize((width * height) as usize, 0);
            }
        }
        let size = Extent3d { width, height, depth_or_array_layers: 1 };
        let image =
            || Image::new(size, TextureDimension::D2, texels, TextureFormat::R8Unorm, RenderAssetUsages::RENDER_WORLD);
        self.atlas = (height > 0).then(|| world.add_asset(image()));
    }
}
