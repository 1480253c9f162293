//! The visor's ticks and rings.

use crate::Picture;
use crate::effects::{Fade, encode};
use crate::view::Rect;
use glam::{DVec2, Vec2};
use shotlist::{Viewport, VisorMark, VisorShape};

/// Draws marks that fade with the scene, though the visor's tint does not dim them.
pub fn draw_visor(picture: &mut Picture, marks: &[VisorMark], viewport: &Viewport, fade: Fade) {
    let (area, height) = (Rect::picture(viewport), viewport.frame[3]);
    // How much of a pixel a band of this width covers, with its middle this far away.
    let band = |offset: f32, width: f32| (0.5 * width + 0.5 - offset.abs()).min(width).clamp(0.0, 1.0);
    for mark in marks {
        let centre = DVec2::from(viewport.pixel(mark.screen)).as_vec2();
        let color = encode(mark.color) * fade.keep + fade.add;
        let mut fill = |reach: f32, cover: &dyn Fn(Vec2) -> f32| {
            let Some(area) = area.touched(centre - reach - 1.0, centre + reach + 1.0) else { return };
            for (x, y) in (area.top..area.bottom).flat_map(|y| (area.left..area.right).map(move |x| (x, y))) {
                let cover = cover(Vec2::new(x as f32, y as f32) + 0.5 - centre);
                if cover > 0.0 {
                    picture.blend([x, y], color, cover * mark.opacity.clamp(0.0, 1.0) as f32);
                }
            }
        };
        match mark.shape {
            VisorShape::Tick { length, thickness, angle } => {
                let [length, thickness] = [length, thickness].map(|side| (side * height) as f32);
                let along = Vec2::from_angle(-angle.to_radians() as f32);
                fill(0.5 * (length + thickness), &|at| {
                    band(at.dot(along), length) * band(at.perp_dot(along), thickness)
                });
            }
            VisorShape::Ring { radius, thickness } => {
                let [radius, thickness] = [radius, thickness].map(|side| (side * height) as f32);
                fill(radius + thickness, &|at| band(at.length() - radius, thickness));
            }
            _ => {}
        }
    }
}
