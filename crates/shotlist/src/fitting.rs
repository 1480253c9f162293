//! A short cut for the commonest actor: one that nothing moves but its parent, and its own tracks or flight.

use crate::aim::{Aim, Angles};
use crate::parts::Flight;
use crate::role::{Role, Scale, Who};
use crate::stage::{At, Sampler};
use crate::track::Track;
use glam::DVec3;
use shotlist_math::{Pose, rotation};
use std::sync::Arc;

/// What is known ahead of time of such an actor, which no shot recasts or holds.
pub(crate) struct Fitting {
    /// `None` is the world.
    pub parent: Option<Who>,
    /// Right for all that `motion` leaves alone.
    rest: Seat,
    motion: Option<Box<Motion>>,
}

/// A part as it stands to its parent.
#[derive(Clone, Copy)]
pub(crate) struct Seat {
    pub local: Pose,
    /// Its view offset in the parent's axes, which no scale applies to.
    pub slide: DVec3,
    pub scale: DVec3,
    pub visible: bool,
    /// Whether its rotation may be any but the identity.
    pub turned: bool,
}

/// Whatever about a part changes.
struct Motion {
    position: Option<Track<3>>,
    flight: Option<Flight>,
    turn: Option<Turn>,
    mount: Option<Pose>,
    view_offset: Option<Track<3>>,
    scale: Option<Scale>,
    visible: Option<Track<1>>,
}

/// The usual aim is kept here, which saves a call for each part.
enum Turn {
    Angles(Angles),
    Other(Arc<Aim>),
}

fn changing<const N: usize>(track: &Track<N>) -> Option<Track<N>> {
    track.constant().is_none().then(|| track.clone())
}

impl Fitting {
    pub fn of(role: &Role) -> Option<Self> {
        let on_bone = role.parent.as_ref().is_some_and(|parent| parent.bone.is_some());
        let moved =
            role.position.ride.is_some() || role.attitude.is_some() || role.half_turn || !role.overlays.is_empty();
        let hosted = role.live || role.landmark.is_some();
        let busy = role.compensation.is_some() || role.lamp.is_some() || role.clips.is_some();
        if on_bone || moved || hosted || busy || role.aim.as_ref().is_some_and(|aim| !aim.form.is_carried()) {
            return None;
        }
        let is_loose = role.aim.is_none() && role.parent.is_none() && role.mount.is_none();
        let flight = role.position.form.flight().filter(|_| is_loose);
        let position = match flight {
            Some(_) => &Track::Constant([0.0; 3]),
            None => role.position.form.track().filter(|_| role.life.is_none())?,
        };
        let aim = role.aim.as_ref().map_or(Some(rotation::IDENTITY), |aim| aim.form.fixed());
        let turn = |aim: &Arc<Aim>| aim.form.angles().cloned().map_or_else(|| Turn::Other(aim.clone()), Turn::Angles);
        let offset = role.view_offset.as_ref().map_or(Some([0.0; 3]), Track::constant);
        let (scale, visible) = (role.scale.constant(), role.visible.constant());

        let own = Pose::new(position.constant().unwrap_or_default(), aim.unwrap_or(rotation::IDENTITY));
        let local = role.mount.map_or(own, |mount| mount.carry(&own));
        let rest = Seat {
            local,
            slide: rotation::rotate(local.rotation, offset.unwrap_or_default()).into(),
            scale: scale.unwrap_or_default(),
            visible: visible.is_some_and(|[visible]| visible >= 0.5),
            turned: aim.is_none() || flight.is_some() || local.rotation != rotation::IDENTITY,
        };
        let is_posed = flight.is_none() && position.constant().is_some() && aim.is_some() && offset.is_some();
        let is_rigid = is_posed && scale.is_some() && visible.is_some();
        let motion = || Motion {
            position: changing(position),
            flight: flight.cloned(),
            turn: role.aim.as_ref().filter(|_| aim.is_none()).map(turn),
            mount: role.mount,
            view_offset: role.view_offset.clone(),
            scale: scale.is_none().then(|| role.scale.clone()),
            visible: changing(&role.visible),
        };
        let parent = role.parent.as_ref().map(|parent| parent.who);
        Some(Self { parent, rest, motion: (!is_rigid).then(motion).map(Box::new) })
    }

    /// How it stands now. `room` holds that if it had to be worked out, so that a rigid part is never copied.
    #[inline(always)]
    pub fn seat<'a>(&'a self, who: Who, cx: &mut Sampler, room: &'a mut Option<Seat>) -> &'a Seat {
        let Some(motion) = &self.motion else { return &self.rest };
        let seat = room.insert(self.rest);
        motion.apply(seat, who, cx);
        seat
    }
}

impl Motion {
    #[inline(always)]
    fn apply(&self, seat: &mut Seat, who: Who, cx: &mut Sampler) {
        let time = cx.time;
        if let Some(position) = &self.position {
            let own = position.eval(&mut cx.signals, time);
            seat.local.position = self.mount.as_ref().map_or(own, |mount| mount.to_world(own));
        }
        if let Some(visible) = &self.visible {
            seat.visible = visible.get(&mut cx.signals, time) >= 0.5;
        }
        if let Some(flight) = &self.flight {
            (seat.local, seat.visible) = (flight.pose(cx), seat.visible && flight.is_alive(time));
        }
        if let Some(turn) = &self.turn {
            let own = match turn {
                Turn::Angles(angles) => angles.rotation(&mut cx.signals, time),
                Turn::Other(aim) => aim.form.eval(cx, At { who, time }),
            };
            seat.local.rotation = self.mount.as_ref().map_or(own, |mount| rotation::compose(mount.rotation, own));
        }
        if let Some(offset) = &self.view_offset {
            seat.slide = rotation::rotate(seat.local.rotation, offset.eval(&mut cx.signals, time)).into();
        }
        if let Some(scale) = &self.scale {
            seat.scale = scale.eval(&mut cx.signals);
        }
    }
}
