//! What is laid over the tone-mapped picture: the visor's marks, bars, a dissolve, and text.

mod text;
mod visor;

pub use text::TextOverlay;
pub use visor::draw_visor;

use crate::Picture;
use crate::view::Rect;
use glam::Vec3;

/// Covers `share` of the area's height at its top, and as much at its bottom.
pub fn letterbox(picture: &mut Picture, area: Rect, share: f64, color: Vec3) {
    let depth = (share.clamp(0.0, 0.5) * area.size()[1] as f64) as f32;
    for y in area.top..area.bottom {
        let inset = (y - area.top).min(area.bottom - 1 - y) as f32;
        let middle_row = 2 * (y - area.top) + 1 == area.size()[1];
        let cover = ((depth - inset) * if middle_row { 2.0 } else { 1.0 }).min(1.0);
        if cover > 0.0 {
            (area.left..area.right).for_each(|x| picture.blend([x, y], color, cover));
        }
    }
}

/// Mixes in `share` of another picture of the same size.
pub fn dissolve(picture: &mut Picture, other: &Picture, share: f64) {
    let share = (share.clamp(0.0, 1.0) * 256.0).round() as u16;
    for (own, &other) in picture.rgb_mut().iter_mut().zip(other.rgb()) {
        *own = ((u16::from(*own) * (256 - share) + u16::from(other) * share + 128) >> 8) as u8;
    }
}
