//! Works out poses for one instant. Each channel is evaluated when it is first needed, and only once.
//!
//! Compiling has ruled out cycles and bounded every chain, so the recursion here always ends.

use super::history::History;
use super::prepared::Prepared;
use crate::actors::curls::Curls;
use crate::actors::role::Role;
use crate::camera::blend::ViewMix;
use crate::data::{
    Angle, Extent, FilterState, Framing, Lens, Note, NoteKind, Placed, Positioned, Recoil, RoleId, Scratch, Solved,
    SpawnState, View, bounded,
};
use crate::film::{Plan, ShotPlan};
use crate::kit::{Clock, Filter, Now, Outline, Sampler, Tables, Timed};
use crate::motion::aim::LookAt;
use crate::motion::overlay::apply_overlays;
use crate::motion::position::Position;
use crate::take::Recording;
use glam::DVec3;
use shotlist_math::{Pose, Projection, Time, rotation};

/// All that sampling reads but for the history, which is apart because it is filled by sampling.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a> {
    pub plan: &'a Plan,
    pub prepared: &'a Prepared,
    pub recording: Option<&'a Recording>,
    /// There is one for each shot, or none at all.
    pub framings: &'a [Option<Framing>],
}

impl<'a> Inputs<'a> {
    /// The inputs of a film that no game is playing.
    pub fn bare(plan: &'a Plan, prepared: &'a Prepared) -> Self {
        Self { plan, prepared, recording: None, framings: &[] }
    }

    /// A sampler for one shot, with `time` clamped to it.
    #[inline]
    pub fn sampler<'s>(self, history: &'s History, shot: usize, time: Time, scratch: &'s mut Scratch) -> ShotSampler<'s>
    where
        'a: 's,
    {
        let (Self { plan, prepared, recording, framings }, described) = (self, &self.plan.outline.shots[shot]);
        let (time, shot) = (time.clamp(described.start, described.end), &plan.shot_plans[shot]);
        scratch.fit(plan.roles.len(), plan.most_filters, plan.outline.signals.len());
        let inner_view = shot.inner.and_then(|inner| super::sequences::inner_view(plan, inner, time, scratch));
        scratch.stamp += 1;
        scratch.work.notes.clear();
        scratch.work.sightline = None;
        let from_last_shot = shot.blend.and_then(|blend| {
            let other = history.shots.get(shot.index.checked_sub(1)?)?.closing?;
            let share = blend.share(time - described.start)?;
            let winding = history.shots.get(shot.index).and_then(|shot| shot.windings.before(time));
            Some(ViewMix { other, share, around: blend.around, winding })
        });
        ShotSampler {
            plan,
            prepared,
            history,
            recording,
            shot,
            framing: framings.get(shot.index).and_then(Option::as_ref),
            inner_view,
            is_opening: false,
            blends: Blends { from_last_shot, from_game: None, to_game: None },
            now: Now::new(&plan.outline, time, &mut scratch.signals, scratch.stamp),
            work: &mut scratch.work,
            angle: None,
            key_light: None,
            eye: Default::default(),
        }
    }
}

/// The blends that are under way.
#[derive(Clone, Copy)]
pub(super) struct Blends {
    pub from_last_shot: Option<ViewMix>,
    pub from_game: Option<ViewMix>,
    pub to_game: Option<ViewMix>,
}

impl Blends {
    /// They come in the order in which they are laid over the shot's own view.
    #[inline(always)]
    fn all(&self) -> [&Option<ViewMix>; 3] {
        [&self.from_last_shot, &self.from_game, &self.to_game]
    }
}

pub(crate) struct ShotSampler<'a> {
    pub(super) plan: &'a Plan,
    pub(super) prepared: &'a Prepared,
    history: &'a History,
    pub(super) recording: Option<&'a Recording>,
    pub(super) shot: &'a ShotPlan,
    framing: Option<&'a Framing>,
    /// The camera and lens of the other film that this shot shows.
    inner_view: Option<View>,
    /// Whether this is the shot's first instant, which is being evaluated so that the history can record it.
    pub(super) is_opening: bool,
    pub(super) blends: Blends,
    pub(super) now: Now<'a>,
    pub(super) work: &'a mut Solved,
    angle: Option<Angle>,
    key_light: Option<DVec3>,
    /// The final camera's position and forward direction, once it has been placed.
    pub(super) eye: [DVec3; 2],
}

impl<'a> ShotSampler<'a> {
    /// The time on screen.
    #[inline(always)]
    pub(super) fn time(&self) -> Time {
        self.clock(Clock::Screen)
    }

    #[inline]
    pub fn role(&self, id: RoleId) -> &'a Role {
        self.plan.role(self.shot, id)
    }

    /// If this shot holds an actor, that actor's index among those that it holds.
    #[inline]
    pub(super) fn hold(&self, id: RoleId) -> Option<usize> {
        self.plan.outline.hold(self.shot.index, id)
    }

    /// The pose that the game, a hold or another film imposes.
    #[inline]
    pub(super) fn imposed(&self, id: RoleId, role: &Role) -> Option<Pose> {
        if id == RoleId::CAMERA
            && let Some(view) = &self.inner_view
        {
            return Some(view.camera);
        }
        let live = self.recording.filter(|_| role.live).and_then(|recording| recording.pose(id, self.time()));
        live.or_else(|| {
            self.history.shots.get(self.shot.index)?.held.get(self.hold(id).filter(|_| !self.is_opening)?).copied()
        })
    }

    #[inline]
    pub(super) fn positioned(&mut self, id: RoleId) -> &Positioned {
        if self.work.slots[id.slot()].position_stamp != self.now.stamp() {
            let positioned = self.solve_position(id);
            let slot = &mut self.work.slots[id.slot()];
            (slot.position_stamp, slot.positioned) = (self.now.stamp(), positioned);
        }
        &self.work.slots[id.slot()].positioned
    }

    fn solve_position(&mut self, id: RoleId) -> Positioned {
        let role = self.role(id);
        let position = &*role.position;
        // A landmark stands in for the film-wide position, but not for one that a shot sets.
        let landmark = self
            .prepared
            .landmark(id, role)
            .filter(|_| position.source.shot.is_none() && role.performed_start().is_none());
        if let Some(pose) = self.imposed(id, role).or_else(|| role.handling.as_ref()?.pose(self)) {
            return Positioned::facing(pose.position, pose.rotation);
        } else if let Some(landmark) = landmark {
            return Positioned::facing(landmark.position, rotation::IDENTITY);
        }
        let mut found = position.form.eval(self, id);
        debug_assert!(found.facing.is_none() || position.form.has_facing(), "a facing is ignored without `has_facing`");
        if (role.parent.is_some() || role.mount.is_some())
            && position.form.is_carried()
            && let Some((pose, scale)) = self.carrier(id)
        {
            found.position = pose.to_world((found.position * scale).into()).into();
            found.facing = found.facing.map(|facing| rotation::compose(pose.rotation, mirrored_by(scale, facing)));
        }
        if let Some(ridden) = self.ridden(position) {
            found.position += ridden;
        }
        if role.appearance.acting.is_some() {
            role.travelling_clips().for_each(|clips| found.position += self.root_travel(id, clips));
        }
        if let Some((from, share)) = self.taken_from(id) {
            found.position = DVec3::from(from.position).lerp(found.position, share);
        }
        found.position = bounded(found.position);
        found
    }

    /// How far the actor that a position rides along with has taken it.
    #[inline]
    pub fn ridden(&mut self, position: &Position) -> Option<DVec3> {
        let (carrier, from) = position.ride?;
        let from = from.or(self.prepared.first_positions.get(&carrier).copied())?;
        Some(self.position(carrier) - from)
    }

    fn solve_aim(&mut self, id: RoleId) -> [f64; 4] {
        let role = self.role(id);
        if let Some(pose) = self.imposed(id, role).or_else(|| role.handling.as_ref()?.pose(self)) {
            return pose.rotation;
        }
        let set_by_shot = role.aim.as_ref().is_some_and(|aim| aim.source.shot.is_some());
        let rotation = match (&role.aim, self.prepared.landmark(id, role).and_then(|landmark| landmark.rotation)) {
            (_, Some(rotation)) if !set_by_shot && role.performed_start().is_none() => rotation,
            // A character turns to face a thing, and does not tip over towards it.
            (Some(aim), _) if role.appearance.stature.is_some() && aim.form_as::<LookAt>().is_some() => {
                rotation::about([0.0, 1.0, 0.0], rotation::to_angles(aim.form.eval(self, id))[0])
            }
            (Some(aim), _) => {
                let own = aim.form.eval(self, id);
                let carried = (role.parent.is_some() || role.mount.is_some()) && aim.form.is_carried();
                if carried {
                    self.carrier(id)
                        .map_or(own, |(pose, scale)| rotation::compose(pose.rotation, mirrored_by(scale, own)))
                } else {
                    own
                }
            }
            (None, _) => self.default_aim(id),
        };
        let rotation = role.position.form.attitude().map_or(rotation, |attitude| attitude.over(rotation, self));
        let rotation = self.turned(id, rotation);
        self.taken_from(id)
            .map_or(rotation, |(from, share)| from.mix(&Pose::new(from.position, rotation), share).rotation)
    }

    /// An aim with the role's own `attitude` and `half_turn`.
    #[inline]
    pub fn turned(&mut self, id: RoleId, aim: [f64; 4]) -> [f64; 4] {
        let role = self.role(id);
        let aim = role.attitude.as_ref().map_or(aim, |attitude| attitude.over(aim, self));
        if role.half_turn { rotation::compose(aim, [0.0, 1.0, 0.0, 0.0]) } else { aim }
    }

    /// The final camera: the steady one, pulled in to keep its subject in view, then shaken, then blended.
    #[inline]
    pub(super) fn camera_pose(&mut self) -> Pose {
        if let Some(view) = &self.inner_view {
            return self.blended(view.camera);
        }
        let role = self.role(RoleId::CAMERA);
        let mut pose = self.steady(RoleId::CAMERA);
        if let Some(keep) = &role.keep_in_view {
            let (position, sightline) = keep.pull(pose.position, self);
            (pose.position, self.work.sightline) = (position, Some(sightline));
        }
        pose = apply_overlays(&role.overlays, pose, self);
        self.blended(pose)
    }

    #[inline]
    pub fn blended(&mut self, own: Pose) -> Pose {
        if self.blends.all().iter().all(|blend| blend.is_none()) { own } else { self.apply_blends(own) }
    }

    #[inline(never)]
    fn apply_blends(&mut self, mut pose: Pose) -> Pose {
        let Blends { mut from_last_shot, mut from_game, mut to_game } = self.blends;
        for mix in [&mut from_last_shot, &mut from_game, &mut to_game].into_iter().flatten() {
            pose = mix.camera(&pose, mix.around.map(|subject| self.position(subject)));
        }
        self.blends = Blends { from_last_shot, from_game, to_game };
        pose
    }

    /// A filter's last recorded state, and the seconds that have passed for its owner since.
    pub(super) fn filter_state(
        &self,
        Filter(filter): Filter,
        owner: RoleId,
        is_reset: bool,
    ) -> Option<(FilterState, f64)> {
        let (state, seconds) = if self.is_opening {
            // A film-wide filter runs on from the end of the last shot, unless this one resets it.
            let runs_on = filter < self.plan.filters && !is_reset;
            (self.history.filter_at_end(self.shot.index.checked_sub(1).filter(|_| runs_on)?, filter)?, 0.0)
        } else {
            self.history.filter_before(self.shot.index, filter, self.time())?
        };
        let (speeds, now) = (&self.plan.outline.speeds, self.time());
        // A shot's own camera keeps to the time on screen, and so do its lags.
        let seconds = match speeds.is_used && (owner != RoleId::CAMERA || filter < self.plan.filters) {
            _ if self.hold(owner).is_some() => 0.0,
            true => (speeds.action(now) - speeds.action(now - Time::from_seconds(seconds))).seconds(),
            false => seconds,
        };
        Some((state, seconds))
    }

    /// The lens's angle after any blend.
    pub fn shown_angle(&mut self) -> Angle {
        let own = self.angle();
        self.blends.all().into_iter().flatten().fold(own, |angle, mix| mix.angle(angle))
    }

    /// The final camera and lens, given the camera.
    #[inline]
    pub(super) fn view(&mut self, camera: Pose) -> View {
        let mut lens = match self.inner_view {
            Some(view) => Lens { aspect: self.plan.outline.aspect, ..view.lens },
            None => self.plan.lens(self.shot).eval(self, &camera),
        };
        if let Some(&Framing { focus: (id, bone), .. }) =
            self.framing.filter(|_| !self.plan.lens(self.shot).has_focus())
        {
            lens.focus = Some((-camera.to_local(self.place_for_gaze(id, bone).into())[2]).max(lens.near));
        }
        View::new(camera, self.blends.all().into_iter().flatten().fold(lens, |lens, mix| mix.lens(lens)))
    }
}

impl Timed for ShotSampler<'_> {
    #[inline(always)]
    fn outline(&self) -> &Outline {
        self.now.outline()
    }

    #[inline(always)]
    fn clock(&self, clock: Clock) -> Time {
        self.now.clock(clock)
    }

    #[inline]
    fn signal(&mut self, signal: usize) -> f64 {
        self.now.signal(signal)
    }
}

impl Sampler for ShotSampler<'_> {
    #[inline]
    fn position(&mut self, id: RoleId) -> DVec3 {
        self.positioned(id).position
    }

    #[inline]
    fn aim(&mut self, id: RoleId) -> [f64; 4] {
        if self.work.slots[id.slot()].aim_stamp != self.now.stamp() {
            let aim = self.solve_aim(id);
            let slot = &mut self.work.slots[id.slot()];
            (slot.aim_stamp, slot.aim) = (self.now.stamp(), aim);
        }
        self.work.slots[id.slot()].aim
    }

    fn default_aim(&mut self, id: RoleId) -> [f64; 4] {
        let facing = if self.role(id).position.form.has_facing() { self.positioned(id).facing } else { None };
        facing.or_else(|| Some(self.carrier(id)?.0.rotation)).unwrap_or(rotation::IDENTITY)
    }

    #[inline]
    fn steady(&mut self, id: RoleId) -> Pose {
        let pose = Pose::new(self.position(id).into(), self.aim(id));
        let Some(offset) = &self.role(id).view_offset else { return pose };
        Pose::new(pose.to_world(offset.eval(self)), pose.rotation)
    }

    #[inline]
    fn placed(&mut self, id: RoleId) -> Placed {
        self.ensure_placed(id);
        self.work.placed[id.slot()].1
    }

    fn shown(&mut self, id: RoleId) -> Pose {
        let placed = self.placed(id);
        self.compensated(&placed).pose
    }

    fn bone(&mut self, id: RoleId, name: &str) -> Pose {
        self.bone_axes(id, name).0
    }

    fn rough_place(&mut self, id: RoleId, bone: Option<shotlist_pose::Bone>) -> DVec3 {
        self.place_for_gaze(id, bone)
    }

    #[inline(always)]
    fn carrier(&mut self, id: RoleId) -> Option<(Pose, DVec3)> {
        let role = self.role(id);
        let parent = role.parent.as_ref().map(|parent| {
            let placed = self.placed(parent.id);
            parent.bone.as_ref().map_or((placed.pose, placed.scale), |bone| self.bone_axes(parent.id, bone))
        });
        let Some(mount) = role.mount else { return parent };
        let (pose, scale) = parent.unwrap_or((Pose::IDENTITY, DVec3::ONE));
        Some((
            pose.carry(&Pose::new((DVec3::from(mount.position) * scale).into(), mirrored_by(scale, mount.rotation))),
            scale,
        ))
    }

    fn curl(&mut self, hand: RoleId, digit: usize) -> f64 {
        let (plan, shot) = (self.plan, self.shot);
        Curls::of(hand, digit, |id| plan.role(shot, id).curls.as_deref(), self)
    }

    fn drawn_extent(&mut self, id: RoleId) -> Extent {
        self.prepared.drawn_extent(self.plan, self.shot, id, &mut self.now)
    }

    fn middle_offset(&mut self, id: RoleId) -> DVec3 {
        let (middle, role) = (self.drawn_extent(id).middle, self.role(id));
        // An aim that needs other poses may need this very one, as when an actor faces the camera that frames it. Such
        // an actor is taken to stand upright over its origin.
        let aims_by_itself = role.aim.as_ref().is_none_or(|aim| aim.source.needs.is_empty());
        if middle != DVec3::ZERO && aims_by_itself && (role.parent.is_none() || role.position.form.is_carried()) {
            rotation::rotate(self.aim(id), middle.into()).into()
        } else {
            DVec3::Y * middle.y
        }
    }

    #[inline]
    fn angle(&mut self) -> Angle {
        if let Some(angle) = self.angle {
            return angle;
        }
        let lens = self.plan.lens(self.shot);
        let angle = match self.framing {
            _ if let Some(View { lens, .. }) = self.inner_view => Angle { fov: lens.fov, focal: lens.focal },
            Some(framing) if lens.is_left_to(self.role(RoleId::CAMERA).position.source.shot.is_some()) => {
                lens.zoomed(Angle::of_focal(framing.focal), self)
            }
            _ => lens.angle(self),
        };
        *self.angle.insert(angle)
    }

    #[inline]
    fn projection(&mut self) -> Projection {
        Projection::from_tangent(self.angle().tangent(), self.plan.outline.aspect)
    }

    fn opening(&mut self, shot: usize) -> (Pose, Projection) {
        match self.history.shots.get(shot) {
            Some(opened) => opened.opening,
            // The history lacks a shot only while this very sampler is working out its first instant.
            None => (self.steady(RoleId::CAMERA), self.projection()),
        }
    }

    #[inline]
    fn key_light(&mut self) -> DVec3 {
        if let Some(direction) = self.key_light {
            return direction;
        }
        let key = self.plan.key_light(self.shot);
        let opened = self.history.shots.get(self.shot.index).filter(|_| key.is_fixed_at_opening());
        let direction = opened.map_or_else(|| key.direction(self), |opened| opened.key_light);
        *self.key_light.insert(direction)
    }

    fn framing(&self) -> Option<(&Framing, bool)> {
        self.framing.map(|framing| (framing, self.role(framing.focus.0).live && self.recording.is_some()))
    }

    fn clear_share(&self) -> f64 {
        let shot = &self.plan.outline.shots[self.shot.index];
        self.recording.map_or(1.0, |recording| recording.clear_share(self.time(), [shot.start, shot.end]))
    }

    fn released_kick(&self, overlay: &str) -> Option<Recoil> {
        self.plan.overlays.by_name.get(overlay).filter(|overlay| !overlay.enabled)?;
        self.plan.overlays.recoil(overlay, self.outline(), self.time())
    }

    fn prepared(&self) -> &Tables {
        &self.prepared.tables
    }

    #[inline]
    fn spawn_state(&self, slot: usize) -> SpawnState {
        self.history.spawn_states.get(slot).copied().unwrap_or_default()
    }

    fn filter_before(&self, filter: Filter, owner: RoleId) -> Option<(FilterState, f64)> {
        self.filter_state(filter, owner, self.is_opening && self.shot.lag_reset.includes(owner))
    }

    fn keep_filter_state(&mut self, Filter(filter): Filter, state: FilterState) {
        self.work.filters[filter] = state;
    }

    fn note(&mut self, id: RoleId, kind: NoteKind, value: f64) {
        // Sampling must not allocate, so a note that does not fit is dropped.
        if self.work.notes.len() < self.work.notes.capacity() {
            self.work.notes.push(Note { actor: id.index(), kind, value });
        }
    }
}

/// A rotation written in a carrier's axes, as it comes out under that carrier's scale. Only a mirrored bone's is negative.
#[inline]
fn mirrored_by(scale: DVec3, own: [f64; 4]) -> [f64; 4] {
    if scale.x < 0.0 { rotation::mirror(own) } else { own }
}
