//! Final poses: what a child inherits, and lens compensation.

use super::sampler::{Sampler, bounded};
use crate::compensation::Warp;
use crate::fitting::{Fitting, Seat};
use crate::overlay;
use crate::position::Spot;
use crate::role::Who;
use glam::{DMat3, DQuat, DVec3};
use shotlist_math::{Pose, rotation};

/// A final pose, with what a child inherits, before lens compensation.
#[derive(Clone, Copy, Default)]
pub(crate) struct Placed {
    pub pose: Pose,
    pub scale: DVec3,
    /// The station that lens compensation scales it about.
    pub pivot: DVec3,
    pub visible: bool,
    pub rig: bool,
    /// Whether its compensation starts here, so that its children are stations.
    starts_warp: bool,
    warp: Option<Warp>,
}

/// A final pose as it is drawn.
pub(crate) struct Shown {
    pub pose: Pose,
    pub scale: DVec3,
    pub squeeze: f64,
}

impl Placed {
    fn alone(pose: Pose, scale: DVec3) -> Self {
        Self { pose, scale, pivot: pose.position.into(), visible: true, ..Self::default() }
    }

    /// An uneven scale does not commute with an array's turn, which the short cuts fold in.
    #[inline(always)]
    pub(super) fn has_even_scale(&self) -> bool {
        self.scale.x == self.scale.y && self.scale.x == self.scale.z
    }

    /// This, if it is unscaled and uncompensated, with those facts as constants that a loop can be compiled for.
    #[inline(always)]
    pub(super) fn if_plain(&self) -> Option<Self> {
        (self.warp.is_none() && self.scale == DVec3::ONE).then_some(Self { warp: None, scale: DVec3::ONE, ..*self })
    }

    #[inline(always)]
    pub(super) fn axes(&self) -> DMat3 {
        DMat3::from_quat(DQuat::from_array(self.pose.rotation))
    }

    /// Places a part on this, whose scale is even. Its `axes` serve for all its parts.
    #[inline(always)]
    pub(super) fn carry(&self, axes: &DMat3, Seat { local, slide, scale, visible, turned }: &Seat) -> Self {
        let factor = self.scale.x;
        let position = DVec3::from(self.pose.position) + *axes * (DVec3::from(local.position) * factor + *slide);
        let rotation = if *turned { rotation::compose(self.pose.rotation, local.rotation) } else { self.pose.rotation };
        let pose = Pose::new(position.into(), rotation);
        let child = self.child(pose, if factor == 1.0 { *scale } else { bounded(*scale * factor) });
        Self { visible: self.visible & visible, ..child }
    }

    #[inline(always)]
    fn child(&self, pose: Pose, scale: DVec3) -> Self {
        let pivot = if self.warp.is_some() && !self.starts_warp { self.pivot } else { pose.position.into() };
        Self { pose, scale, pivot, starts_warp: false, ..*self }
    }
}

impl Sampler<'_> {
    /// The final pose.
    #[inline]
    pub fn placed(&mut self, who: Who) -> Placed {
        self.settle(who);
        self.work.placed[who.slot()].1
    }

    #[inline]
    pub(super) fn settle(&mut self, who: Who) {
        if self.work.placed[who.slot()].0 != self.signals.stamp {
            self.place(who);
        }
    }

    /// What a fitting stands on.
    #[inline]
    pub(super) fn under(&mut self, fitting: &Fitting) -> Placed {
        fitting.parent.map_or(Placed::alone(Pose::IDENTITY, DVec3::ONE), |parent| self.placed(parent))
    }

    fn place(&mut self, who: Who) {
        let placed = match self.plan.roster.fitting(who).map(|fitting| (fitting, self.under(fitting))) {
            Some((fitting, parent)) if parent.has_even_scale() => {
                parent.carry(&parent.axes(), fitting.seat(who, self, &mut None))
            }
            _ if who == Who::CAMERA => self.place_camera(),
            _ => self.place_actor(who),
        };
        self.work.placed[who.slot()] = (self.signals.stamp, placed);
    }

    #[inline(never)]
    fn place_camera(&mut self) -> Placed {
        let pose = self.camera_pose();
        self.eye = [pose.position, pose.forward()].map(DVec3::from);
        Placed { rig: true, ..Placed::alone(pose, DVec3::ONE) }
    }

    #[inline(never)]
    fn place_actor(&mut self, who: Who) -> Placed {
        let role = self.role(who);
        let pose = self.imposed(who, role).unwrap_or_else(|| {
            let steady = self.steady(who);
            overlay::apply(&role.overlays, steady, self)
        });
        let Spot { pivot, stretch, .. } = *self.spot(who);
        let sized = self.set.landmark(who, role).map_or(1.0, |landmark| landmark.scale);
        let scale = role.scale.eval(&mut self.signals) * sized * DVec3::new(1.0, 1.0, stretch.unwrap_or(1.0));
        let mut placed = role.parent.as_ref().map_or(Placed::alone(pose, scale), |link| {
            let parent = self.placed(link.who);
            parent.child(pose, if link.bone.is_some() { scale } else { bounded(scale * parent.scale) })
        });
        placed.pivot = pivot.unwrap_or(placed.pivot);
        placed.visible &= role.visible.get(&mut self.signals, self.time) >= 0.5
            && role.life.is_none_or(|[born, gone]| (born..gone).contains(&self.time));
        if let Some(compensation) = role.compensation.filter(|_| placed.rig) {
            (placed.warp, placed.starts_warp) = (compensation.through(self.shown_angle().tangent()), true);
        }
        placed
    }

    /// The final pose after lens compensation.
    pub fn shown(&mut self, who: Who) -> Shown {
        let placed = self.placed(who);
        self.show(&placed)
    }

    /// Only what rides the camera is compensated, so the camera has been placed by then.
    #[inline(always)]
    pub(super) fn show(&self, &Placed { pose, scale, pivot, warp, .. }: &Placed) -> Shown {
        let Some(warp) = warp else { return Shown { pose, scale, squeeze: 1.0 } };
        let (position, factor, squeeze) = warp.apply(self.eye, pose.position.into(), pivot);
        Shown { pose: Pose::new(position.into(), pose.rotation), scale: scale * factor, squeeze }
    }
}
