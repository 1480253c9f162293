//! What preparing has worked out, for sampling to look up.

use super::shortcuts::actor_passes::ActorPasses;
use crate::actors::role::Role;
use crate::data::{Anatomy, Extent, IndexedModel, Measurements, Motion, RoleId, Shape, Sound, Warning, block};
use crate::film::{Plan, ShotPlan};
use crate::kit::{Intervals, Now, Tables, Track};
use crate::limits;
use crate::staging::sound::Speech;
use glam::DVec3;
use shotlist_pose::{Face, Solid};
use shotlist_text::{Diagnostic, Document, Severity};
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

#[derive(Default)]
pub(crate) struct Prepared {
    /// They are kept so that a shot made at run time can be prepared without asking the world again.
    pub measurements: Arc<Measurements>,
    pub(super) bodies: Vec<MeasuredBody>,
    pub(super) landmarks: HashMap<RoleId, PlacedLandmark>,
    /// What the features have prepared for themselves, such as routes.
    pub tables: Tables,
    /// Where the film first puts each actor that something rides along with.
    pub(super) first_positions: HashMap<RoleId, DVec3>,
    pub(super) passes: ActorPasses,
    /// The actors that have a pose of their own in a frame, in rising order.
    pub(super) posed: Vec<usize>,
    pub(super) sounds: Vec<Sound>,
    /// The length of each sound's file, where the host knows it.
    pub sound_lengths: Vec<Option<f64>>,
    pub(super) sound_index: Intervals,
    pub(super) speech: Speech,
    pub(super) warnings: Vec<Diagnostic>,
    /// There is one for each warning.
    pub warning_causes: Vec<Warning>,
}

pub(super) struct MeasuredBody {
    /// Its least and greatest corner, in the actor's axes.
    pub bounds: Option<[DVec3; 2]>,
    pub round: bool,
    pub model: Option<Arc<IndexedModel>>,
    /// It is there only if the film needs the body's standard bones or clips.
    pub anatomy: Option<Arc<Anatomy>>,
    /// These are worked out when a ray or a check first needs them: a shape's triangles, and a humanoid's face.
    pub coarse_solid: OnceLock<Solid>,
    pub face: OnceLock<Option<(Arc<Anatomy>, Face)>>,
    /// The clips that it plays, by their indices among the film's clip names.
    pub motions: BTreeMap<usize, Motion>,
    /// For each node of the model, whether `hide` names it, and whether that or its parents hide it.
    pub named_by_hide: Vec<bool>,
    pub hidden: Vec<bool>,
}

/// Where the host's world puts an actor.
#[derive(Clone, Copy)]
pub(super) struct PlacedLandmark {
    pub position: DVec3,
    pub rotation: Option<[f64; 4]>,
    /// What the actor must be scaled by to have the landmark's size.
    pub scale: f64,
}

impl Prepared {
    pub(super) fn warn(&mut self, document: &Document, cause: Warning, message: String, hint: String) {
        self.warnings.push(document.diagnose(Severity::Warning, cause.place, message, hint));
        self.warning_causes.push(cause);
    }

    #[inline]
    pub(super) fn landmark(&self, id: RoleId, role: &Role) -> Option<PlacedLandmark> {
        role.landmark.as_ref().and_then(|_| self.landmarks.get(&id).copied())
    }

    /// A body's triangles, in its own axes. A model that keeps them to itself is taken for its box.
    pub(super) fn solid(&self, plan: &Plan, index: usize) -> &Solid {
        let body = &self.bodies[index];
        let coarse = || {
            body.model.as_ref().map_or_else(
                || plan.outline.bodies[index].shape.coarse_solid(),
                |model| block(model.model.bounds().map(DVec3::from)),
            )
        };
        body.model
            .as_ref()
            .and_then(|model| model.model.solid())
            .unwrap_or_else(|| body.coarse_solid.get_or_init(coarse))
    }

    /// The face of a character, or of any model that is built like a person.
    pub(super) fn face(&self, plan: &Plan, index: usize) -> Option<&(Arc<Anatomy>, Face)> {
        let (body, described) = (&self.bodies[index], &plan.outline.bodies[index]);
        let find = || {
            let (Shape::Model { file }, Some(model)) = (&described.shape, &body.model) else { return None };
            let is_jointed =
                !model.model.clips().is_empty() || model.model.rig()?.pieces.iter().any(|piece| piece.hulls.len() > 1);
            let anatomy = body
                .anatomy
                .clone()
                .or_else(|| is_jointed.then(|| self.measurements.anatomy(file, described.turn, None))?)?;
            let is_person = plan.outline.characters.contains_key(&index) || anatomy.humanoid.is_person(&anatomy.rig);
            is_person
                .then(|| Face::find(&anatomy.rig, &anatomy.humanoid, model.model.solid(), &body.hidden))?
                .map(|face| (anatomy, face))
        };
        body.face.get_or_init(find).as_ref()
    }

    pub(crate) fn anatomy(&self, role: &Role) -> Option<&Arc<Anatomy>> {
        self.bodies[role.appearance.body?].anatomy.as_ref()
    }

    /// Where an actor stands in the world, if that can be told without sampling.
    pub fn fixed_position(&self, plan: &Plan, id: RoleId) -> Option<DVec3> {
        let role = &plan.roles[id.slot()];
        let own = role.position.plain_track().filter(|_| role.parent.is_none() && role.mount.is_none());
        role.performed_start()
            .or(self.landmark(id, role).map(|landmark| landmark.position))
            .or(own.and_then(Track::constant).map(Into::into))
    }

    fn own_scale(&self, id: RoleId, role: &Role, now: &mut Now) -> DVec3 {
        role.scale_now(now) * self.landmark(id, role).map_or(1.0, |landmark| landmark.scale)
    }

    /// An actor's extent with the scale that its parents pass on. It needs none of their poses, so it cannot close a
    /// cycle.
    pub(super) fn drawn_extent(&self, plan: &Plan, shot: &ShotPlan, id: RoleId, now: &mut Now) -> Extent {
        let role = plan.role(shot, id);
        let (mut scale, mut link) = (self.own_scale(id, role, now), role.parent.as_ref());
        while let Some(parent) = link.filter(|parent| parent.bone.is_none() && parent.id != RoleId::CAMERA) {
            let above = plan.role(shot, parent.id);
            scale = (scale * self.own_scale(parent.id, above, now)).min(DVec3::splat(limits::NUMBER));
            link = above.parent.as_ref();
        }
        self.extent_at(role, scale)
    }

    pub(super) fn extent_at(&self, role: &Role, scale: DVec3) -> Extent {
        let stated = role.size.map(|size| size * scale.max_element());
        let body = role.appearance.body.map(|body| &self.bodies[body]);
        let Some([low, high]) = body.and_then(|body| body.bounds).map(|corners| corners.map(|corner| corner * scale))
        else {
            let radius = 0.5 * stated.unwrap_or(0.0);
            return Extent {
                size: 2.0 * radius,
                radius,
                bottom: -radius,
                top: radius,
                middle: DVec3::ZERO,
                middle_radius: radius,
                round: false,
            };
        };
        let round = body.is_some_and(|body| body.round);
        let radius = if round {
            high.max_element()
        } else {
            low.abs().max(high.abs()).length().max(0.5 * stated.unwrap_or(0.0))
        };
        let (middle, middle_radius) = match body.and_then(|body| body.model.as_ref()) {
            Some(_) => (low.midpoint(high), 0.5 * low.distance(high).max(stated.unwrap_or(0.0))),
            None => (DVec3::ZERO, radius),
        };
        Extent {
            size: stated.unwrap_or((high - low).max_element()),
            radius,
            bottom: low.y,
            top: high.y,
            middle,
            middle_radius,
            round,
        }
    }
}
