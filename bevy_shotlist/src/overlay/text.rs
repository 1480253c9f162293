//! Titles and subtitles, drawn by the preview's own code into one texture.

use super::{Mark, srgb_with_opacity};
use crate::preferences::Preferences;
use crate::scene::Scene;
use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use shotlist_scene::Mask;

/// How far the dark edge under a subtitle reaches, in picture heights.
const EDGE: f64 = 0.003;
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
}

impl TextAtlas {
    pub fn atlas(&self) -> Option<Handle<Image>> {
        self.atlas.clone()
    }

    pub fn lay_out(&mut self, world: &mut World, scene: &Scene) -> Vec<Mark> {
        let (film, frame, preferences) = (scene.stage.film(), scene.frame, world.resource::<Preferences>());
        let showing = frame.titles.iter().enumerate().filter(|(_, title)| preferences.titles && title.opacity > 0.0);
        let asked =
            |known: &String| preferences.language.as_ref().is_some_and(|asked| asked.eq_ignore_ascii_case(known));
        let language = film.languages().iter().position(asked).unwrap_or(0);
        let lines = frame.subtitles.iter().map(|&line| &film.subtitles()[line]);
        let lines = lines.filter(|line| preferences.subtitles && line.language == language);
        let layout = Layout {
            language,
            display: scene.display.size,
            titles: showing.map(|(index, title)| (index, title.screen, title.scale)).collect(),
            subtitle: lines.map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n"),
        };
        if layout != self.layout {
            self.layout = layout;
            self.pack(world, &self.draw(scene));
        }

        let title = |&(index, ..): &(usize, _, _)| {
            srgb_with_opacity(film.titles()[index].color, frame.titles[index].opacity * scene.presence)
        };
        let colors = self
            .layout
            .titles
            .iter()
            .map(title)
            .chain([srgb_with_opacity([0.0; 3], 0.85), srgb_with_opacity([0.913; 3], 1.0)]);
        self.marks.iter().zip(colors).map(|(&mark, color)| Mark { color, ..mark }).collect()
    }

    fn draw(&self, scene: &Scene) -> Vec<Mask> {
        let (viewport, display) = (scene.display.viewport, scene.display.size.to_array());
        let title = |&(index, mark, scale): &(usize, _, f64)| {
            scene.loaded.titles[index].fill(viewport.pixel(mark), viewport.frame[3] * scale, display)
        };
        let mut masks: Vec<_> = self.layout.titles.iter().map(title).collect();
        if !self.layout.subtitle.is_empty()
            && let Some(font) = scene.loaded.subtitle_fonts.get(self.layout.language)
        {
            let [left, top, width, height] = viewport.picture;
            let (text, origin) =
                (font.subtitle(&self.layout.subtitle, width / height), [left + 0.5 * width, top + height]);
            masks.extend([text.outline(origin, height, display, EDGE), text.fill(origin, height, display)]);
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
