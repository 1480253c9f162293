//! Final poses: what a child inherits, and lens compensation.

use super::sampler::{At, Sampler, bounded};
use crate::compensation::Warp;
use crate::fitting::{Fitting, Motion, Rigid, Turn};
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
    pub(super) fn even_scale(&self) -> Option<f64> {
        (self.scale.x == self.scale.y && self.scale.x == self.scale.z).then_some(self.scale.x)
    }

    #[inline(always)]
    pub(super) fn axes(&self) -> DMat3 {
        DMat3::from_quat(DQuat::from_array(self.pose.rotation))
    }

    /// Places a rigid part on this, whose scale is even. Its `axes` serve for all its parts.
    #[inline(always)]
    pub(super) fn carry(&self, axes: &DMat3, Rigid { local, slide, scale }: &Rigid) -> Self {
        let factor = self.scale.x;
        let position = DVec3::from(self.pose.position) + *axes * (DVec3::from(local.position) * factor + *slide);
        let pose = Pose::new(position.into(), rotation::compose(self.pose.rotation, local.rotation));
        self.child(pose, if factor == 1.0 { *scale } else { bounded(*scale * factor) })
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

    fn place(&mut self, who: Who) {
        let placed = match &self.plan.fittings.by_role[who.slot()] {
            Some(fitting) => {
                let parent = self.placed(fitting.parent);
                self.place_fitting(who, fitting, &parent)
            }
            None if who == Who::CAMERA => self.place_camera(),
            None => self.place_actor(who),
        };
        self.work.placed[who.slot()] = (self.signals.stamp, placed);
    }

    #[inline(always)]
    fn place_fitting(&mut self, who: Who, fitting: &Fitting, parent: &Placed) -> Placed {
        let (role, time) = (&self.plan.roles[who.slot()], self.time);
        let Some(factor) = parent.even_scale() else { return self.place_actor(who) };
        let (position, turn) = match &fitting.motion {
            Motion::Tracked { position, turn } => (position, turn),
            Motion::Rigid(rigid) => return parent.carry(&parent.axes(), rigid),
        };
        let aim = match turn {
            Turn::Fixed(aim) => *aim,
            Turn::Angles(angles) => angles.rotation(&mut self.signals, time),
            Turn::Other(aim) => aim.form.eval(self, At { who, time }),
        };
        let local = role.mounted(position.eval(&mut self.signals, time), aim);
        let position = DVec3::from(local.position) * factor;
        let mut pose = parent.pose.carry(&Pose::new(position.into(), local.rotation));
        if let Some(offset) = &role.view_offset {
            pose.position = pose.to_world(offset.eval(&mut self.signals, time));
        }
        let mut placed = parent.child(pose, bounded(role.scale.eval(&mut self.signals) * parent.scale));
        placed.visible &= role.visible.get(&mut self.signals, time) >= 0.5;
        placed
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
