//! The slide towards where the stick has been held.

use super::Update;
use super::player::DEAD_ZONE;

/// Sideways and forwards. It carries over from one camera to the next.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LookAhead([Axis; 2]);

#[derive(Clone, Copy, Debug, Default)]
struct Axis {
    value: f32,
    /// Frames held, negative for left or down. One number serves both, since each direction zeroes the other.
    held: i32,
}

impl LookAhead {
    /// `steps` are how far a frame moves it, at first and once the stick has been held for longer.
    pub fn advance(&mut self, update: &Update, steps: [f32; 2]) -> [f32; 2] {
        let reach = [update.view_offset.x, update.view_offset.z];
        let [start, end] = update.cam.offset_frames.map(i32::from);
        for ((axis, stick), reach) in self.0.iter_mut().zip(update.player.stick).zip(reach) {
            if (-DEAD_ZONE..=DEAD_ZONE).contains(&stick) {
                continue;
            }
            let sign = i32::from(stick.signum());
            let frames = (axis.held * sign).max(0).saturating_add(1);
            axis.held = frames * sign;
            if frames >= start {
                let step = steps[usize::from(frames >= end)].max(0.0);
                axis.value += (reach * sign as f32 - axis.value).clamp(-step, step);
            }
        }
        self.0.map(|axis| axis.value)
    }
}
