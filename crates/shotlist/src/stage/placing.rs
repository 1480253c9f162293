//! Final poses: what a child inherits, and lens compensation.

use super::sampler::{Sampler, bounded};
use crate::compensation::Warp;
use crate::overlay;
use crate::position::Spot;
use crate::rigid::Rigid;
use crate::role::Who;
use glam::DVec3;
use shotlist_math::Pose;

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

    #[inline]
    fn child(&self, pose: Pose, scale: DVec3) -> Self {
        let pivot = if self.warp.is_some() && !self.starts_warp { self.pivot } else { pose.position.into() };
        Self { pose, scale, pivot, starts_warp: false, ..*self }
    }
}

impl<'a> Sampler<'a> {
    /// The final pose.
    #[inline]
    pub fn placed(&mut self, who: Who) -> Placed {
        if self.work.placed[who.slot()].0 != self.signals.stamp {
            self.place(who);
        }
        self.work.placed[who.slot()].1
    }

    /// An actor's short cut, unless this shot recasts or holds it.
    #[inline]
    pub(super) fn rigid(&self, who: Who) -> Option<&'a Rigid> {
        let usual =
            || self.shot.roles.binary_search_by_key(&who, |recast| recast.0).is_err() && self.hold(who).is_none();
        self.plan.rigid[who.slot()].as_ref().filter(|_| who != Who::CAMERA && usual())
    }

    fn place(&mut self, who: Who) {
        let short_cut = self.rigid(who).and_then(|rigid| {
            let parent = self.placed(rigid.parent);
            // An uneven scale does not commute with an array's turn, which the short cut has folded in.
            (parent.scale.min_element() == parent.scale.max_element()).then(|| {
                let local = Pose::new(rigid.local.position.map(|axis| axis * parent.scale.x), rigid.local.rotation);
                parent.child(parent.pose.carry(&local), bounded(rigid.scale * parent.scale))
            })
        });
        let placed =
            short_cut.unwrap_or_else(|| if who == Who::CAMERA { self.place_camera() } else { self.place_actor(who) });
        self.work.placed[who.slot()] = (self.signals.stamp, placed);
    }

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
    #[inline]
    pub(super) fn show(&self, &Placed { pose, scale, pivot, warp, .. }: &Placed) -> Shown {
        let Some(warp) = warp else { return Shown { pose, scale, squeeze: 1.0 } };
        let (position, factor, squeeze) = warp.apply(self.eye, pose.position.into(), pivot);
        Shown { pose: Pose::new(position.into(), pose.rotation), scale: scale * factor, squeeze }
    }
}
