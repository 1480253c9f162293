//! How a film is put together, for Shotlist's own checker, exporters and studio. It is not part of the stable API.
//!
//! An `Option<usize>` actor is `None` for the camera, and an `Option<usize>` shot is `None` for what spans the film.

pub use crate::data::{
    ActionInfo, AimKind, Blocking, CameraMount, ChaseRig, Claim, ClipMix, Counter, Cover, Delivery, Expectation,
    FaceReading, FollowRig, Forearm, KeyedTrack, Note, NoteKind, OverlayInfo, PathShape, PositionKind, ShotEdges,
    ShoulderRig, SignalInfo, SignalKind, TrackKey, Warning, WarningKind,
};
pub use crate::dialogue::USUAL_VOICES;
pub use crate::kit::parse_length;
pub use crate::stage::{ChangeTracker, Hit, Person, Scenery};
pub use shotlist_pose::{BodyPose, Mouth, Rig, Transform};
pub use shotlist_text::{is_host_id, suggest};

use crate::acting::gaze::Sight;
use crate::actors::role::Role;
use crate::data::{Frame, IndexedModel, Model, RoleId, find_standard_clip, usual_turn};
use crate::film::{Film, ShotPlan};
use crate::kit::{Outline, Sampler};
use crate::motion::kick::Kick;
use crate::motion::overlay::Overlay;
use crate::motion::path::{Marker, PathPlan, Waypoint};
use crate::motion::position::BeatSplines;
use crate::motion::route::hermite_segments;
use crate::motion::target::Target;
use crate::stage::Stage;
use glam::DVec3;
use shotlist_math::{Pose, Time, rotation};
use shotlist_pose::{Bone, Humanoid, StandardClip};
use shotlist_text::{Node, Place};
use std::sync::Arc;

/// The standard bones that are found in a model, and then the standard clips, each with the model's own name for it.
pub fn standard_names(model: Arc<dyn Model>) -> [Vec<(&'static str, String)>; 2] {
    let humanoid = model.rig().map(|rig| Humanoid::find(rig, usual_turn(rig), &[]));
    let indexed = IndexedModel::new(model.clone());
    let bone = |(name, bone)| Some((name, model.bones()[humanoid.as_ref()?.own_node(bone)?].clone()));
    let clip =
        |(name, clip)| Some((name, model.clips()[find_standard_clip(&indexed, humanoid.as_ref(), clip)?].0.clone()));
    [Bone::named().filter_map(bone).collect(), StandardClip::NAMED.into_iter().filter_map(clip).collect()]
}

/// One of an actor's looks. It lasts until the next.
pub struct Look {
    pub at: Time,
    /// The name of what it looks at. It is empty for a point, and `None` for a look that only ends the one before.
    pub to: Option<String>,
    /// Where it is written, unless it comes with an action or a line.
    pub place: Option<Place>,
}

impl Film {
    /// An actor's film-wide looks, in order.
    #[doc(hidden)]
    pub fn looks(&self, actor: usize) -> Vec<Look> {
        let Some(acting) = &self.plan.role_in(None, RoleId::actor(actor)).appearance.acting else { return Vec::new() };
        let name = |sight: &Sight| match sight {
            Sight::Actor(id, _) | Sight::Other(Target::Bone(id, _)) => {
                id.index().map_or("camera", |actor| &self.actors()[actor].name).to_owned()
            }
            Sight::Other(_) => String::new(),
        };
        let written = |place: &Place| acting.gaze.iter().any(|look| look.place == *place);
        let looks = acting.looks.iter();
        looks
            .map(|look| Look { at: look.at, to: look.to.as_ref().map(name), place: Some(look.place).filter(written) })
            .collect()
    }

    /// Every character's actions, in order of their starts.
    #[doc(hidden)]
    pub fn actions(&self) -> &[ActionInfo] {
        &self.plan.outline.actions
    }

    #[doc(hidden)]
    pub fn is_character(&self, actor: usize) -> bool {
        self.plan.outline.character_actors.contains(&RoleId::actor(actor))
    }

    /// Whether its camera ever has `keep_in_view`.
    #[doc(hidden)]
    pub fn keeps_in_view(&self) -> bool {
        self.plan.all_roles().any(|(.., role)| role.keep_in_view.is_some())
    }

    /// Whether any action takes, gives or puts an actor.
    #[doc(hidden)]
    pub fn is_handled(&self, actor: usize) -> bool {
        self.plan.roles[RoleId::actor(actor).slot()].handling.is_some()
    }

    /// Whether a character is in the middle of an action.
    #[doc(hidden)]
    pub fn is_acting(&self, actor: usize, time: Time) -> bool {
        let begun = &self.actions()[..self.actions().partition_point(|action| action.span[0] <= time)];
        begun
            .iter()
            .rfind(|action| action.actor == actor || action.partner == Some(actor))
            .is_some_and(|action| time <= action.span[1])
    }

    #[doc(hidden)]
    pub fn blocking(&self, shot: usize, actor: Option<usize>) -> Blocking {
        self.blocking_of(self.plan.role_in(Some(shot), RoleId::from_index(actor)))
    }

    /// What an actor does in the shots that do not replace its keys.
    #[doc(hidden)]
    pub fn usual_blocking(&self, actor: Option<usize>) -> Blocking {
        self.blocking_of(self.plan.role_in(None, RoleId::from_index(actor)))
    }

    fn blocking_of(&self, role: &Role) -> Blocking {
        let kicks_back = |kick: &Kick| {
            let first = self.cues()[kick.cue].times.first();
            first.is_some_and(|&first| kick.recoil(&self.plan.outline, first + Time::TICK).back > 0.0)
        };
        let overlay = |overlay: &Overlay| OverlayInfo {
            name: overlay.name.to_string(),
            enabled: overlay.enabled,
            kick: overlay.kick.as_ref().map(|kick| kick.cue),
            kick_id: overlay.kick.as_ref().map(|kick| Arc::as_ptr(kick).addr()),
            kicks_back: overlay.kick.as_deref().is_some_and(kicks_back),
            reads: overlay.source.reads.clone(),
            place: overlay.source.place,
        };
        Blocking {
            position: role.position.form.kind(),
            position_place: role.position.source.place,
            position_in_shot: role.position.source.shot.is_some(),
            aim: role.aim.as_ref().map_or(AimKind::Default, |aim| aim.form.kind()),
            aim_place: role.aim.as_ref().and_then(|aim| aim.source.place),
            parent: role.parent.as_ref().map(|parent| parent.id.index()),
            reads: role
                .position
                .source
                .reads
                .iter()
                .chain(role.aim.iter().flat_map(|aim| &aim.source.reads))
                .copied()
                .collect(),
            overlays: role.overlays.iter().map(overlay).collect(),
            rides: role.position.ride.is_some(),
            has_attitude: role.attitude.is_some() || role.position.form.attitude().is_some(),
            has_view_offset: role.view_offset.is_some(),
            laid_out_for: role.compensation.and_then(|compensation| compensation.slides_from()),
        }
    }

    /// An actor's parent in a shot, if that is another actor.
    #[doc(hidden)]
    pub fn parent(&self, shot: usize, actor: usize) -> Option<usize> {
        self.plan.role_in(Some(shot), RoleId::actor(actor)).parent.as_ref()?.id.index()
    }

    /// Whether a shot replaces any of the camera's keys.
    #[doc(hidden)]
    pub fn overrides_camera(&self, shot: usize) -> bool {
        self.plan.shot_plans[shot].roles.first().is_some_and(|(id, _)| *id == RoleId::CAMERA)
    }

    /// Where a key such as `["effects", "flash"]` is written: in the shot, else in its set-up, else in the film.
    /// For a list, the place of each item.
    #[doc(hidden)]
    pub fn written(&self, shot: usize, path: &[&str]) -> Vec<Place> {
        let film = self.document().root();
        let index = self.plan.outline.written_shots.get(shot).copied().unwrap_or(Some(shot));
        let shot = film.get("shots").and_then(|shots| shots.items().get(index?));
        let setup = || film.get("setups")?.get(shot?.get("setup")?.text()?);
        let find = |table| path.iter().try_fold(table, |node: &Node, key| node.get(key));
        let found = shot.and_then(find).or_else(|| find(setup()?)).or_else(|| find(film));
        found.map_or(&[][..], Node::items).iter().map(|node| node.place).collect()
    }

    /// The time that an actor's film-wide keys go by: film time, less the time that it has spent held.
    #[doc(hidden)]
    pub fn clock(&self, actor: usize, time: Time) -> Time {
        let Outline { holds, speeds, .. } = &self.plan.outline;
        if holds.is_ever_held(RoleId::actor(actor)) {
            speeds.screen(holds.clock(RoleId::actor(actor), speeds.action(time)))
        } else {
            time
        }
    }

    /// The actors whose keys a shot replaces.
    #[doc(hidden)]
    pub fn overridden_actors(&self, shot: usize) -> Vec<usize> {
        self.plan.shot_plans[shot].roles.iter().filter_map(|(id, _)| id.index()).collect()
    }

    /// The settings of a shot's camera, if it trails an actor.
    #[doc(hidden)]
    pub fn chase_rig(&self, shot: usize) -> Option<ChaseRig> {
        self.plan.role_in(Some(shot), RoleId::CAMERA).position.form.chase_rig()
    }

    #[doc(hidden)]
    pub fn shot_edges(&self, shot: usize) -> ShotEdges {
        let ShotPlan { blend, fades: [fade_up, fade_down], .. } = self.plan.shot_plans[shot];
        ShotEdges { ease: blend.map(|blend| blend.ease), fade_up, fade_down }
    }

    #[doc(hidden)]
    pub fn signal_info(&self) -> &[SignalInfo] {
        &self.plan.outline.signal_info
    }

    /// Definitions that nothing names, as `table.name`.
    #[doc(hidden)]
    pub fn unused(&self) -> &[(String, Place)] {
        &self.plan.outline.unused
    }

    #[doc(hidden)]
    pub fn counters(&self) -> &[Counter] {
        &self.plan.outline.counters
    }

    #[doc(hidden)]
    pub fn forearms(&self) -> &[Forearm] {
        &self.plan.outline.forearms
    }
}

impl Stage {
    /// A standard bone's pose in the world, if the frame has a pose for that actor's body.
    #[doc(hidden)]
    pub fn bone(&self, frame: &Frame, actor: usize, name: &str) -> Option<Pose> {
        let (state, bone) = (&frame.actors[actor], Bone::from_name(name)?);
        let humanoid =
            &self.prepared.anatomy(self.film().plan.role_in(Some(frame.shot), RoleId::actor(actor)))?.humanoid;
        let placed = &frame.body_pose(actor)?.placed;
        let position = humanoid.position(bone, placed)? * DVec3::from(state.scale);
        Some(state.pose.carry(&Pose::new(position.into(), humanoid.rotation(bone, placed)?.to_array())))
    }

    /// All the standard bones that an actor has in a frame.
    #[doc(hidden)]
    pub fn bones(&self, frame: &Frame, actor: usize) -> Vec<(&'static str, Pose)> {
        Bone::named().filter_map(|(name, _)| Some((name, self.bone(frame, actor, name)?))).collect()
    }

    /// The name and weight of each of an actor's morph targets in a frame. Several may share a name.
    #[doc(hidden)]
    pub fn morphs(&self, frame: &Frame, actor: usize) -> Vec<(&str, f64)> {
        let anatomy = self.prepared.anatomy(self.film().plan.role_in(Some(frame.shot), RoleId::actor(actor)));
        let morphs = anatomy
            .zip(frame.body_pose(actor))
            .into_iter()
            .flat_map(|(anatomy, pose)| anatomy.rig.morphs.iter().zip(&pose.morphs));
        morphs.map(|(morph, &weight)| (morph.name.as_str(), weight)).collect()
    }

    /// A shot's camera and field of view before shake, kick, `keep_in_view` and blend. `frame` lends its working memory.
    #[doc(hidden)]
    pub fn steady_camera(&self, shot: usize, time: Time, frame: &mut Frame) -> (Pose, f64) {
        let mut cx = self.sampler(shot, time, &mut frame.scratch);
        (self.to_world(cx.steady(RoleId::CAMERA)), cx.angle().fov)
    }

    /// The same with any blend, but still without shake, kick and `keep_in_view`.
    #[doc(hidden)]
    pub fn blended_camera(&self, shot: usize, time: Time, frame: &mut Frame) -> (Pose, f64) {
        let mut cx = self.sampler(shot, time, &mut frame.scratch);
        let steady = cx.steady(RoleId::CAMERA);
        (self.to_world(cx.blended(steady)), cx.shown_angle().fov)
    }

    #[doc(hidden)]
    pub fn camera_mount(&self, shot: usize, time: Time, frame: &mut Frame) -> CameraMount {
        let cx = &mut self.sampler(shot, time, &mut frame.scratch);
        let role = cx.role(RoleId::CAMERA);
        let (axes, scale) =
            cx.carrier(RoleId::CAMERA).map_or((Pose::IDENTITY, [1.0; 3]), |(pose, scale)| (pose, scale.into()));
        let turn = cx.turned(RoleId::CAMERA, rotation::IDENTITY);
        let slide = role.view_offset.as_ref().map_or([0.0; 3], |offset| offset.eval(cx));
        let ride = rotation::rotate(
            self.to_world(Pose::IDENTITY).rotation,
            cx.ridden(&role.position).unwrap_or_default().into(),
        );
        CameraMount { axes: self.to_world(axes), scale, ride, turn, slide }
    }

    /// The length of the file of one of its sounds, if the host knows it.
    #[doc(hidden)]
    pub fn sound_length(&self, sound: usize) -> Option<f64> {
        self.prepared.sound_lengths[sound]
    }

    /// What each of its [warnings](Self::warnings) is about, in the same order.
    #[doc(hidden)]
    pub fn warning_causes(&self) -> &[Warning] {
        &self.prepared.warning_causes
    }

    /// The spans in which an actor's state may change, in rising order and with both ends included. Between two of them
    /// it keeps the same bits. It is `None` if the actor may change at any time.
    #[doc(hidden)]
    pub fn lifetime(&self, actor: usize) -> Option<&[[Time; 2]]> {
        self.lifetimes().of(actor)
    }

    /// The actors whose lifetimes meet a span, in no order. One may come more than once.
    #[doc(hidden)]
    pub fn changing_actors(&self, span: [Time; 2]) -> impl Iterator<Item = usize> {
        self.lifetimes().changing(span)
    }

    /// Every path, whether or not anything travels it. An actor that shapes one counts where the film first puts it.
    #[doc(hidden)]
    pub fn paths(&self) -> Vec<PathShape> {
        let (plan, first, anchor) = (&self.film().plan, self.unanchored().frame(), self.to_world(Default::default()));
        let turned = |way| shotlist_math::rotation::rotate(anchor.rotation, way);
        let carry = |[from, leaving, to, arriving]: [[f64; 3]; 4]| {
            [anchor.to_world(from), turned(leaving), anchor.to_world(to), turned(arriving)]
        };
        let mut locate = |waypoint| match waypoint {
            Waypoint::Point(point) => point,
            Waypoint::Actor(id, _) => self
                .prepared
                .fixed_position(plan, id)
                .unwrap_or_else(|| id.index().map_or(DVec3::ZERO, |actor| first.actors[actor].pose.position.into())),
        };
        let shape = |path: &PathPlan| {
            let mut segments = hermite_segments(path, &mut locate);
            segments
                .iter_mut()
                .filter(|_| self.film().options().anchor.is_some())
                .for_each(|segment| *segment = carry(*segment));
            let marker = |marker: &Marker| {
                let segment = marker.segment.map(|segment| segment.min(segments.len() - 1));
                (marker.name.to_string(), segment.map(|segment| (segment, marker.at)))
            };
            PathShape { name: path.name.clone(), markers: path.markers.iter().map(marker).collect(), segments }
        };
        plan.paths.iter().map(shape).collect()
    }

    /// Every keyed track, with the ranges of beats resolved.
    #[doc(hidden)]
    pub fn tracks(&self) -> Vec<KeyedTrack> {
        let mut tracks = self.film().plan.outline.tracks.clone();
        for (beats, spline) in self.film().plan.beats.iter().zip(&self.prepared.tables.get::<BeatSplines>().0) {
            for key in &mut tracks[beats.listed].keys {
                let [x, y, log_range] = spline.eval(key.time);
                key.value = vec![x, y, libm::exp(log_range)];
            }
        }
        tracks
    }
}
