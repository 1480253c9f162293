//! A live actor's latest poses, which arrive at the game's own rate.

use shotlist_math::{Pose, Time};
use std::collections::VecDeque;

/// Enough for a display that runs several physics steps behind.
const KEPT: usize = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct ReportedPoses {
    poses: VecDeque<(Time, Pose)>,
    pub vanished: bool,
}

impl ReportedPoses {
    pub fn report(&mut self, at: Time, pose: Pose) {
        // An actor that comes back is somewhere new, and must not be swept there.
        let reappeared = std::mem::take(&mut self.vanished);
        self.poses.retain(|&(earlier, _)| earlier < at && !reappeared);
        if self.poses.len() == KEPT {
            self.poses.pop_front();
        }
        self.poses.push_back((at, pose));
    }

    /// Between two reports it is interpolated. After the last it carries on for up to two steps, since the next report
    /// is then merely late; any longer, and the actor has stopped.
    pub fn pose(&self, now: Time) -> Option<Pose> {
        let &(latest, last) = self.poses.back()?;
        if self.vanished || self.poses.len() == 1 || now == latest {
            return Some(last);
        }
        let after = self.poses.partition_point(|&(at, _)| at <= now).clamp(1, self.poses.len() - 1);
        let ((start, from), (end, to)) = (self.poses[after - 1], self.poses[after]);
        let share = (now - start).ticks().max(0) as f64 / (end - start).ticks() as f64;
        Some(if share <= 3.0 { from.mix(&to, share) } else { last })
    }
}
