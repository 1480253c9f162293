//! Rays against everything in a frame, as it is posed. Skins are taken as rigid segments, which makes that quick.

use super::Stage;

use crate::data::Frame;
use glam::{DAffine3, DMat3, DQuat, DVec3};
use shotlist_pose::{BodyPose, Bounds, Ray, Segment, Slabs, transformed};
use std::borrow::Cow;
use std::cell::OnceCell;

/// Surfaces at least this opaque block the view.
const SOLID: f64 = 0.5;

/// The solid things of one frame, less what rides the camera.
pub struct Scenery<'a> {
    stage: &'a Stage,
    frame: &'a Frame,
    items: Vec<Item<'a>>,
}

struct Item<'a> {
    actor: usize,
    bounds: Bounds,
    /// Each segment, with its box in the world and the way from there into its own axes. They are made on first use.
    pieces: OnceCell<Vec<(&'a Segment, Bounds, DAffine3)>>,
}

/// Where a ray meets a segment of an actor.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the fields are named for what they hold")]
pub struct Hit {
    pub actor: usize,
    pub mesh: usize,
    pub node: usize,
    /// The share of the way to the ray's far end.
    pub share: f64,
}

impl Stage {
    /// The pose of an actor's model in a frame, unless it is at rest.
    pub(super) fn pose_of<'a>(&self, frame: &'a Frame, actor: usize) -> Option<Cow<'a, BodyPose>> {
        let by_clips = || {
            frame.clips_of(actor).first()?;
            let mut room = Default::default();
            self.whole_pose(frame, actor, &mut room)?;
            let [_, pose] = room;
            Some(Cow::Owned(pose))
        };
        frame.body_pose(actor).map(Cow::Borrowed).or_else(by_clips)
    }

    /// The segments that an actor shows, each with the way from its axes to the world's, less `origin`.
    pub(super) fn pieces<'a>(
        &'a self,
        frame: &'a Frame,
        actor: usize,
        origin: DVec3,
    ) -> impl Iterator<Item = (&'a Segment, DAffine3)> {
        frame.actors[actor].body.into_iter().flat_map(move |index| {
            let (body, pose) = (&self.prepared.bodies[index], self.pose_of(frame, actor));
            let axes =
                axes_of(frame, actor, origin) * DAffine3::from_quat(DQuat::from_array(self.film.bodies()[index].turn));
            let rig =
                body.model.as_ref().filter(|model| model.model.solid().is_some()).and_then(|model| model.model.rig());
            self.prepared.solid(&self.film.plan, index).segments.iter().filter_map(move |segment| {
                let hidden = pose.as_ref().map_or(&body.hidden, |pose| &pose.hidden);
                let moved = pose
                    .as_ref()
                    .zip(rig)
                    .map(|(pose, rig)| pose.placed[segment.node] * rig.skeleton.rest_placed[segment.node].inverse());
                (rig.is_none() || !hidden[segment.mesh]).then(|| (segment, moved.map_or(axes, |moved| axes * moved)))
            })
        })
    }

    /// The solid things of a frame of this stage.
    #[doc(hidden)]
    pub fn scenery<'a>(&'a self, frame: &'a Frame) -> Scenery<'a> {
        self.scenery_of(frame, 0..frame.actors.len())
    }

    /// The same, at the cost of only some actors.
    #[doc(hidden)]
    pub fn scenery_of<'a>(&'a self, frame: &'a Frame, actors: impl Iterator<Item = usize>) -> Scenery<'a> {
        let is_solid = |&actor: &usize| {
            frame.actors[actor].visible && !frame.actors[actor].rig && frame.actors[actor].surface.opacity >= SOLID
        };
        let item = |actor| {
            let corners = self.posed_bounds(frame, actor)?.map(DVec3::from);
            Some(Item {
                actor,
                bounds: Bounds(transformed(&axes_of(frame, actor, DVec3::ZERO), corners)),
                pieces: OnceCell::new(),
            })
        };
        Scenery { stage: self, frame, items: actors.filter(is_solid).filter_map(item).collect() }
    }
}

fn axes_of(frame: &Frame, actor: usize, origin: DVec3) -> DAffine3 {
    DAffine3::from_mat3_translation(
        DMat3::from_cols_array_2d(&frame.basis(actor)),
        DVec3::from(frame.actors[actor].pose.position) - origin,
    )
}

impl<'a> Scenery<'a> {
    fn pieces<'s>(&'s self, item: &'s Item<'a>) -> &'s [(&'a Segment, Bounds, DAffine3)] {
        item.pieces.get_or_init(|| {
            let placed = self
                .stage
                .pieces(self.frame, item.actor, DVec3::ZERO)
                .filter(|(_, placed)| placed.matrix3.determinant().is_normal());
            placed
                .map(|(segment, placed)| (segment, Bounds(transformed(&placed, segment.bounds)), placed.inverse()))
                .collect()
        })
    }

    /// The first thing on the way from one point to another, of those that `counts` accepts. That is asked about each
    /// segment before it is tried, with a `share` of 0.
    pub fn cast(&self, from: DVec3, to: DVec3, counts: impl Fn(&Hit) -> bool) -> Option<Hit> {
        let (slabs, mut nearest) = (Slabs::new(Ray { origin: from, direction: to - from }), None::<Hit>);
        for item in self.items.iter().filter(|item| slabs.meet(&item.bounds, 1.0)) {
            for (segment, bounds, inverse) in self.pieces(item) {
                let (hit, reach) = (
                    Hit { actor: item.actor, mesh: segment.mesh, node: segment.node, share: 0.0 },
                    nearest.map_or(1.0, |hit| hit.share),
                );
                if slabs.meet(bounds, reach) && counts(&hit) {
                    let own =
                        Ray { origin: inverse.transform_point3(from), direction: inverse.transform_vector3(to - from) };
                    nearest = segment.cast(own, reach).map(|share| Hit { share, ..hit }).or(nearest);
                }
            }
        }
        nearest
    }

    /// Whether an actor is a character, or is built like one.
    pub fn is_person(&self, actor: usize) -> bool {
        self.frame.actors[actor]
            .body
            .is_some_and(|body| self.stage.prepared.face(&self.stage.film.plan, body).is_some())
    }

    /// Whether a point is within some metres of the box of any segment.
    pub fn is_near(&self, point: DVec3, reach: f64) -> bool {
        let is_near = |bounds: &Bounds| bounds.distance(point) <= reach;
        self.items
            .iter()
            .filter(|item| is_near(&item.bounds))
            .any(|item| self.pieces(item).iter().any(|piece| is_near(&piece.1)))
    }
}
