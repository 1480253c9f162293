//! Works out poses for one instant. Each channel is evaluated when first needed, and once.
//!
//! Compiling has ruled out cycles and bounded every chain, so the recursion here always ends.

use super::filter::Cell;
use super::memory::Memory;
use super::placing::Placed;
use super::set::{Extent, Set};
use crate::aim::Attitude;
use crate::blend::{Mix, View};
use crate::compile::Provenance;
use crate::film::{Plan, ShotPlan};
use crate::inspect::{Note, NoteKind};
use crate::lens::Angle;
use crate::limits::NUMBER;
use crate::position::{Position, Spot};
use crate::role::{Role, Scale, Who};
use crate::sightline::Sightline;
use crate::signal::Signals;
use crate::take::Recording;
use crate::{ClipState, clip, overlay};
use glam::DVec3;
use shotlist_math::{Pose, Projection, Time, rotation};

/// Whose position or aim is wanted, and the time on its own clock.
#[derive(Clone, Copy)]
pub(crate) struct At {
    pub who: Who,
    pub time: Time,
}

/// Each value is good if its stamp is the current one, which saves clearing them.
#[derive(Clone, Default)]
pub(super) struct Slot {
    stamps: [u64; 2],
    spot: Spot,
    aim: [f64; 4],
}

/// What a sampler writes as it goes.
#[derive(Clone, Default)]
pub(crate) struct Workings {
    pub(super) slots: Vec<Slot>,
    /// Apart from the slots, since most parts need nothing else.
    pub(super) placed: Vec<(u64, Placed)>,
    pub(super) cells: Vec<Cell>,
    pub notes: Vec<Note>,
    pub sightline: Option<Sightline>,
}

pub(crate) struct Sampler<'a> {
    pub plan: &'a Plan,
    pub set: &'a Set,
    pub memory: &'a Memory,
    pub recording: Option<&'a Recording>,
    pub shot: &'a ShotPlan,
    pub time: Time,
    /// Whether this is the shot's first instant, being evaluated so that the memory can record it.
    pub(super) opening: bool,
    /// The previous shot's view, the game's on the way in, and the game's on the way out.
    pub(super) mixes: [Option<Mix>; 3],
    pub signals: Signals<'a>,
    pub work: &'a mut Workings,
    pub(super) angle: Option<Angle>,
    pub(super) key_light: Option<DVec3>,
    /// The final camera's position and forward direction, once it has been placed.
    pub(super) eye: [DVec3; 2],
}

impl<'a> Sampler<'a> {
    #[inline]
    pub fn role(&self, who: Who) -> &'a Role {
        self.plan.role(self.shot, who)
    }

    pub fn note(&mut self, who: Who, kind: NoteKind, value: f64) {
        if self.work.notes.len() < self.work.notes.capacity() {
            self.work.notes.push(Note { actor: who.index(), kind, value });
        }
    }

    /// Its place among the shot's held actors.
    #[inline]
    pub fn hold(&self, who: Who) -> Option<usize> {
        self.plan.shots[self.shot.index].held.binary_search(&who.index()?).ok()
    }

    /// The pose that the game or a hold imposes.
    #[inline]
    pub(super) fn imposed(&self, who: Who, role: &Role) -> Option<Pose> {
        let live = self.recording.filter(|_| role.live).and_then(|recording| recording.pose(who, self.time));
        live.or_else(|| {
            self.memory.shots.get(self.shot.index)?.held.get(self.hold(who).filter(|_| !self.opening)?).copied()
        })
    }

    /// Film time, less the time that an actor has spent held. What a shot sets goes by the film's time.
    #[inline]
    pub fn clock(&self, who: Who, film_wide: bool) -> Time {
        if self.plan.pauses.is_empty() {
            self.time
        } else if film_wide {
            self.plan.clock(who, self.time)
        } else if self.hold(who).is_some() {
            self.plan.starts.times[self.shot.index]
        } else {
            self.time
        }
    }

    #[inline]
    pub fn at(&self, who: Who, source: &Provenance) -> At {
        At { who, time: self.clock(who, source.shot.is_none()) }
    }

    /// The axes that a role's own position and aim are in, with their scale; `None` for the world's.
    #[inline]
    pub fn carrier(&mut self, who: Who) -> Option<(Pose, DVec3)> {
        let role = self.role(who);
        let parent = role.parent.as_ref().map(|parent| {
            let placed = self.placed(parent.who);
            // A model's scale is its own affair: a prop in its hand keeps its size.
            parent.bone.as_ref().map_or((placed.pose, placed.scale), |bone| (self.bone(parent.who, bone), DVec3::ONE))
        });
        let Some(mount) = role.mount else { return parent };
        let (pose, scale) = parent.unwrap_or((Pose::IDENTITY, DVec3::ONE));
        Some((pose.carry(&Pose::new((DVec3::from(mount.position) * scale).into(), mount.rotation)), scale))
    }

    /// Where it is, before its overlays.
    #[inline]
    pub fn position(&mut self, who: Who) -> DVec3 {
        self.spot(who).position
    }

    #[inline]
    pub(super) fn spot(&mut self, who: Who) -> &Spot {
        if self.work.slots[who.slot()].stamps[0] != self.signals.stamp {
            let spot = self.find_spot(who);
            let slot = &mut self.work.slots[who.slot()];
            (slot.stamps[0], slot.spot) = (self.signals.stamp, spot);
        }
        &self.work.slots[who.slot()].spot
    }

    fn find_spot(&mut self, who: Who) -> Spot {
        let role = self.role(who);
        let position = &*role.position;
        let landmark = self.set.landmark(who, role).filter(|_| position.source.shot.is_none());
        if let Some(pose) = self.imposed(who, role) {
            return Spot::facing(pose.position, pose.rotation);
        } else if let Some(landmark) = landmark {
            return Spot::facing(landmark.position, rotation::IDENTITY);
        }
        let mut spot = position.form.eval(self, self.at(who, &position.source));
        if (role.parent.is_some() || role.mount.is_some())
            && position.form.is_carried()
            && let Some((pose, scale)) = self.carrier(who)
        {
            spot.position = pose.to_world((spot.position * scale).into()).into();
            spot.facing = spot.facing.map(|facing| rotation::compose(pose.rotation, facing));
        }
        if let Some(ridden) = self.ridden(position) {
            spot.position += ridden;
        }
        spot.position = bounded(spot.position);
        spot
    }

    /// How far the actor that a position rides along with has taken it.
    #[inline]
    pub fn ridden(&mut self, position: &Position) -> Option<DVec3> {
        let (carrier, from) = position.ride?;
        let from = from.or(self.set.homes.get(&carrier).copied())?;
        Some(self.position(carrier) - from)
    }

    /// The aim of something that has none written.
    pub fn default_aim(&mut self, who: Who) -> [f64; 4] {
        let facing = if self.role(who).position.form.has_heading() { self.spot(who).facing } else { None };
        facing.or_else(|| Some(self.carrier(who)?.0.rotation)).unwrap_or(rotation::IDENTITY)
    }

    /// Which way it faces, with its attitude but before its overlays.
    #[inline]
    pub fn aim(&mut self, who: Who) -> [f64; 4] {
        if self.work.slots[who.slot()].stamps[1] != self.signals.stamp {
            let aim = self.find_aim(who);
            let slot = &mut self.work.slots[who.slot()];
            (slot.stamps[1], slot.aim) = (self.signals.stamp, aim);
        }
        self.work.slots[who.slot()].aim
    }

    fn find_aim(&mut self, who: Who) -> [f64; 4] {
        let role = self.role(who);
        if let Some(pose) = self.imposed(who, role) {
            return pose.rotation;
        }
        let recast = role.aim.as_ref().is_some_and(|aim| aim.source.shot.is_some());
        let rotation = match (&role.aim, self.set.landmark(who, role).and_then(|landmark| landmark.rotation)) {
            (_, Some(rotation)) if !recast => rotation,
            (Some(aim), _) => {
                let own = aim.form.eval(self, self.at(who, &aim.source));
                let carried = (role.parent.is_some() || role.mount.is_some()) && aim.form.is_carried();
                if carried {
                    self.carrier(who).map_or(own, |(pose, _)| rotation::compose(pose.rotation, own))
                } else {
                    own
                }
            }
            (None, _) => self.default_aim(who),
        };
        let rotation = self.tilted(who, role.position.form.attitude(), rotation);
        self.turned(who, rotation)
    }

    /// An aim with the role's own `attitude` and `half_turn`.
    #[inline]
    pub fn turned(&mut self, who: Who, aim: [f64; 4]) -> [f64; 4] {
        let role = self.role(who);
        let aim = self.tilted(who, role.attitude.as_deref(), aim);
        if role.half_turn { rotation::compose(aim, [0.0, 1.0, 0.0, 0.0]) } else { aim }
    }

    #[inline]
    fn tilted(&mut self, who: Who, attitude: Option<&Attitude>, aim: [f64; 4]) -> [f64; 4] {
        attitude.map_or(aim, |attitude| {
            let time = self.clock(who, attitude.film_wide);
            attitude.over(aim, &mut self.signals, time)
        })
    }

    /// The pose before shake, kick and blend.
    #[inline]
    pub fn steady(&mut self, who: Who) -> Pose {
        let pose = Pose::new(self.position(who).into(), self.aim(who));
        let Some(offset) = &self.role(who).view_offset else { return pose };
        Pose::new(pose.to_world(offset.eval(&mut self.signals, self.time)), pose.rotation)
    }

    #[inline]
    pub(super) fn camera_pose(&mut self) -> Pose {
        let role = self.role(Who::CAMERA);
        let mut pose = self.steady(Who::CAMERA);
        if let Some(keep) = &role.keep_in_view {
            let (position, sightline) = keep.pull(pose.position, self);
            (pose.position, self.work.sightline) = (position, Some(sightline));
        }
        pose = overlay::apply(&role.overlays, pose, self);
        for index in 0..self.mixes.len() {
            if let Some(mix) = self.mixes[index] {
                pose = mix.camera(&pose, mix.around.map(|subject| self.position(subject)));
            }
        }
        pose
    }

    /// An actor's size as it is drawn, which is what solvers frame.
    pub fn drawn_extent(&mut self, who: Who) -> Extent {
        self.set.drawn_extent(self.shot, who, &mut self.signals)
    }

    /// The lens's angle before any blend.
    #[inline]
    pub fn angle(&mut self) -> Angle {
        if let Some(angle) = self.angle {
            return angle;
        }
        let angle = self.plan.lens(self.shot).angle(self);
        *self.angle.insert(angle)
    }

    pub(super) fn shown_angle(&mut self) -> Angle {
        let own = self.angle();
        self.mixes.iter().flatten().fold(own, |angle, mix| mix.angle(angle))
    }

    #[inline]
    pub fn projection(&mut self) -> Projection {
        Projection::from_tangent(self.angle().tangent(), self.plan.aspect)
    }

    /// The final camera and lens, given the camera.
    #[inline]
    pub fn view(&mut self, camera: Pose) -> View {
        let lens = self.plan.lens(self.shot).eval(self, &camera);
        View::new(camera, self.mixes.iter().flatten().fold(lens, |lens, mix| mix.lens(lens)))
    }

    /// The steady camera and lens at the first instant of a shot that has opened.
    pub fn opening(&mut self, shot: usize) -> (Pose, Projection) {
        match self.memory.shots.get(shot) {
            Some(opened) => opened.opening,
            None => (self.steady(Who::CAMERA), self.projection()),
        }
    }

    /// The unit direction to the key light.
    #[inline]
    pub fn key_light(&mut self) -> DVec3 {
        if let Some(direction) = self.key_light {
            return direction;
        }
        let key = self.plan.key_light(self.shot);
        let latched = self.memory.shots.get(self.shot.index).filter(|_| key.is_latched());
        let direction = latched.map_or_else(|| key.direction(self), |opened| opened.key_light);
        *self.key_light.insert(direction)
    }

    /// The share of the sightline that the host found clear.
    pub fn clear_share(&self) -> f64 {
        let shot = &self.plan.shots[self.shot.index];
        self.recording.map_or(1.0, |recording| recording.clear_share(self.time, [shot.start, shot.end]))
    }

    /// The clips that an actor is playing, and how many.
    pub fn clips(&self, who: Who) -> ([ClipState; clip::MIX], usize) {
        let mut playing = [ClipState::default(); clip::MIX];
        let role = self.role(who);
        let count = role.clips.as_ref().zip(who.index()).filter(|(clips, _)| !clips.list.is_empty()).map_or(
            0,
            |(clips, actor)| {
                let model = role.body.and_then(|body| self.set.bodies[body].model.as_ref());
                let find = |name: usize| model?.clip(&self.plan.clip_names.list[name]);
                clips.mix(actor, self.clock(who, clips.film_wide), find, &mut playing)
            },
        );
        (playing, count)
    }

    /// The pose of a node of an actor's model; the actor's own if the host does not open models.
    pub fn bone(&mut self, who: Who, name: &str) -> Pose {
        let placed = self.placed(who);
        let Some(body) = self.role(who).body else { return placed.pose };
        let (playing, count) = self.clips(who);
        let Some(local) = self.set.bodies[body].model.as_ref().and_then(|model| model.bone(name, &playing[..count]))
        else {
            return placed.pose;
        };
        let turned = Pose::new([0.0; 3], self.plan.bodies[body].turn).carry(&local);
        placed.pose.carry(&Pose::new(bounded(DVec3::from(turned.position) * placed.scale).into(), turned.rotation))
    }
}

/// Keeps a chain of huge numbers from overflowing.
#[inline]
pub(crate) fn bounded(vector: DVec3) -> DVec3 {
    if vector.length_squared() <= NUMBER * NUMBER {
        vector
    } else {
        vector.map(|axis| if axis.is_nan() { 0.0 } else { axis.clamp(-NUMBER, NUMBER) })
    }
}

impl Scale {
    pub fn constant(&self) -> Option<DVec3> {
        match self {
            Self::Uniform(track) => track.constant().map(|[scale]| DVec3::splat(scale)),
            Self::Axes(track) => track.constant().map(DVec3::from),
        }
    }

    #[inline(always)]
    pub fn eval(&self, signals: &mut Signals) -> DVec3 {
        match self {
            Self::Uniform(track) => DVec3::splat(track.get(signals, signals.time)),
            Self::Axes(track) => track.eval(signals, signals.time).into(),
        }
    }
}

impl Plan {
    /// Film time, less the time that an actor has spent held by then.
    pub fn clock(&self, who: Who, time: Time) -> Time {
        let Some(pauses) = self.pauses.get(&who) else { return time };
        let latest = pauses[..pauses.partition_point(|pause| pause[0] <= time)].last();
        latest.map_or(time, |&[start, end, lost]| time - lost - (time.min(end) - start))
    }
}
