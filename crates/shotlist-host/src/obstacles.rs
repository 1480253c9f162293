//! Answers a film's `keep_in_view` rays from its own bodies, as a game would from its level.
//!
//! It needs only what cooking keeps of a model, so a cooked film's camera is pulled in just as its source's is.

use crate::Mesh;
use glam::{DAffine3, DMat3, DQuat, DVec3, Vec3};
use shotlist::inspect::ClipMix;
use shotlist::{Body, Film, Frame, Model, Shape, Sightline, Stage, World};
use shotlist_pose::{Bounds, Ray, Segment, Solid};
use std::borrow::Cow;
use std::iter::successors;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// Surfaces at least this opaque block the view.
const SOLID: f64 = 0.5;

/// A model whose skin is taken for rigid segments, less the nodes that a body hides.
pub struct RigidModel {
    model: Arc<dyn Model>,
    hidden: Vec<bool>,
}

impl RigidModel {
    /// It is `None` for a shape, and for a model whose triangles the world does not give. The error has the model's
    /// file, and the cause.
    pub fn of(body: &Body, world: &dyn World) -> Result<Option<Self>, (PathBuf, String)> {
        let Shape::Model { file } = &body.shape else { return Ok(None) };
        Ok(world.model(file).map_err(|cause| (file.clone(), cause))?.and_then(|model| {
            let rig = model.rig()?;
            let mut hidden = rig.matching(&body.hide);
            rig.skeleton.spread(&mut hidden);
            Some(Self { model, hidden })
        }))
    }

    /// The segments that show, each with how it has moved from rest, if the model is an actor's in a frame.
    pub fn segments<'a>(
        &'a self,
        at: Option<(&'a Frame, usize)>,
    ) -> impl Iterator<Item = (&'a Segment, Option<DAffine3>)> {
        let (model, rig) = (&*self.model, self.model.rig());
        let pose = at.zip(rig).and_then(|((frame, actor), rig)| {
            let playing = Some(frame.clips_of(actor)).filter(|clips| !clips.is_empty());
            let own = frame.body_pose(actor).filter(|pose| pose.locals.len() == self.hidden.len());
            own.map(Cow::Borrowed).or_else(|| Some(Cow::Owned(ClipMix { model, rig, playing: playing? }.pose())))
        });
        model.solid().into_iter().flat_map(|solid| &solid.segments).filter_map(move |segment| {
            let hidden =
                pose.as_ref().and_then(|pose| pose.hidden.get(segment.mesh)).unwrap_or(&self.hidden[segment.mesh]);
            let rest = rig?.skeleton.rest_placed[segment.node];
            let placed = pose.as_ref().map(|pose| pose.placed[segment.node]).filter(|placed| *placed != rest);
            (!hidden).then(|| (segment, placed.map(|placed| placed * rest.inverse())))
        })
    }
}

/// A film's own bodies, as things that may hide a camera's subject.
pub struct Obstacles {
    film: Film,
    /// For each body: its model, or else its shape's triangles, which are made when a ray first comes near.
    bodies: Vec<(Option<RigidModel>, OnceLock<Solid>)>,
}

impl Obstacles {
    /// The error has a model's file, and why the world cannot open it.
    pub fn new(film: &Film, world: &dyn World) -> Result<Self, (PathBuf, String)> {
        let bodies = film.bodies().iter().map(|body| Ok((RigidModel::of(body, world)?, OnceLock::new())));
        Ok(Self { film: film.clone(), bodies: bodies.collect::<Result<_, _>>()? })
    }

    /// Goes over to the same film along another route. Bodies that only that route has are not in the way.
    pub(crate) fn follow(&mut self, film: &Film) {
        self.film = film.clone();
    }

    /// How far along a sightline the first one is. Rays pass through the subject and all that it carries.
    pub fn first(&self, frame: &Frame, line: &Sightline) -> Option<f64> {
        let way = DVec3::from(line.to) - DVec3::from(line.from);
        let (direction, mut nearest) = (way.try_normalize()?, None);
        for (actor, state) in frame.actors.iter().enumerate() {
            let is_solid = state.visible && !state.rig && state.surface.opacity >= SOLID;
            let Some(body) = state.body.filter(|_| is_solid && !self.is_carried_by(frame.shot, actor, line.subject))
            else {
                continue;
            };
            let turn = DMat3::from_quat(DQuat::from_array(self.film.bodies().get(body)?.turn));
            let basis = DMat3::from_cols_array_2d(&frame.basis(actor)) * turn;
            if basis.determinant().is_normal() {
                let offset = DVec3::from(state.pose.position) - DVec3::from(line.from);
                let inverse = DAffine3::from_mat3_translation(basis, offset).inverse();
                let ray = Ray { origin: inverse.translation, direction: inverse.matrix3 * direction };
                nearest = self.cast(body, (frame, actor), ray, nearest.unwrap_or(way.length())).or(nearest);
            }
        }
        nearest
    }

    /// The ray is in the body's own axes.
    fn cast(&self, body: usize, at: (&Frame, usize), ray: Ray, reach: f64) -> Option<f64> {
        let ((model, triangles), shape) = (self.bodies.get(body)?, &self.film.bodies()[body].shape);
        let nearer = |nearest: Option<f64>, (segment, moved): (&Segment, Option<DAffine3>)| {
            let own = moved.map_or(ray, |moved| {
                let back = moved.inverse();
                Ray { origin: back.transform_point3(ray.origin), direction: back.transform_vector3(ray.direction) }
            });
            segment.cast(own, nearest.unwrap_or(reach)).or(nearest)
        };
        match (model, shape) {
            (Some(model), _) => model.segments(Some(at)).fold(None, nearer),
            (None, Shape::Sphere { radius }) => ray.meets_sphere(*radius, reach),
            (None, _) if Bounds(shape.bounds()?.map(DVec3::from)).meets(ray, reach) => triangles
                .get_or_init(|| solid_of(shape))
                .segments
                .iter()
                .map(|segment| (segment, None))
                .fold(None, nearer),
            (None, _) => None,
        }
    }

    /// Whether an actor is the subject, is a part of it, or rides on either in a shot.
    fn is_carried_by(&self, shot: usize, actor: usize, subject: usize) -> bool {
        let film = &self.film;
        let is_part = |actor| successors(Some(actor), |&part: &usize| film.actors()[part].owner).any(|a| a == subject);
        successors(Some(actor), |&child| film.parent(shot, child)).any(is_part)
    }
}

fn solid_of(shape: &Shape) -> Solid {
    let mesh = Mesh::new(shape).unwrap_or_default();
    let corners = |triangle: &[u32; 3]| triangle.map(|corner| Vec3::from(mesh.positions[corner as usize]));
    Solid::new(mesh.triangles.iter().map(|triangle| ([0; 2], corners(triangle))))
}

/// The stage with its camera pulled in past its own actors wherever `keep_in_view` asks for that.
pub fn keep_in_view(stage: &Stage, world: &dyn World) -> Result<Stage, (PathBuf, String)> {
    let mut obstacles = None;
    let pulled = stage.with_rays(|frame, line| {
        obstacles.get_or_insert_with(|| Obstacles::new(stage.film(), world)).as_ref().ok()?.first(frame, line)
    });
    obstacles.transpose().map(|_| pulled)
}
