//! A limiter that looks ahead: it turns the mix down smoothly before a peak that would clip, and otherwise leaves it be.

use std::collections::VecDeque;

/// The gain falls over this many samples before a peak: 5 ms. The output is one fewer behind the input.
const ATTACK: usize = 240;
/// The share of the reduction that is left after each sample. It halves in 50 ms.
const RELEASE: f64 = 0.999_711;
/// Reductions are whole numbers up to this, so that their running sum is exact and comes back to nothing.
const FULL: f64 = (1 << 24) as f64;

#[derive(Default)]
pub(super) struct Limiter {
    /// The last frames, each with the reduction that was in force when it came.
    recent: VecDeque<([f32; 2], u64)>,
    sum: u64,
    /// Recent frames' numbers and the reductions that they need, leaving out any that a later one exceeds.
    needs: VecDeque<(u64, u64)>,
    frames: u64,
}

impl Limiter {
    pub const DELAY: i64 = ATTACK as i64 - 1;

    /// Takes a frame, and gives the one from [`DELAY`](Self::DELAY) frames before, once there is one.
    pub fn push(&mut self, frame: [f32; 2]) -> Option<[f32; 2]> {
        let peak = f64::from(frame[0].abs().max(frame[1].abs()));
        let need = ((1.0 - 1.0 / peak.max(1.0)) * FULL).ceil() as u64;
        while self.needs.pop_back_if(|&mut (_, earlier)| earlier <= need).is_some() {}
        self.needs.pop_front_if(|&mut (number, _)| number + ATTACK as u64 <= self.frames);
        self.needs.push_back((self.frames, need));
        self.frames += 1;

        // A need is held for a whole window, so the mean over the window that follows a peak is at least its need.
        let released = self.recent.back().map_or(0, |&(_, last)| (last as f64 * RELEASE) as u64);
        let reduction = self.needs[0].1.max(released);
        self.recent.push_back((frame, reduction));
        self.sum += reduction;
        if self.recent.len() < ATTACK {
            return None;
        }
        let gain = 1.0 - self.sum as f64 / (FULL * ATTACK as f64);
        let (delayed, oldest) = self.recent.pop_front()?;
        self.sum -= oldest;
        Some(delayed.map(|sample| (f64::from(sample) * gain) as f32))
    }
}
