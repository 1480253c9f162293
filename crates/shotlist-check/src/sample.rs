//! One instant of a shot, with what the camera sees of it.

use crate::shot_context::ShotContext;
use glam::{DMat3, DQuat, DVec2, DVec3};
use shotlist::inspect::ChangeTracker;
use shotlist::{Frame, Pose, Time};

/// Surfaces at least this opaque block the view.
const SOLID: f64 = 0.5;

/// Where an actor is relative to the camera, and whether the camera can see it.
#[derive(Clone, Copy, Default)]
pub struct Visibility {
    /// The centre, in the camera's axes, and the radius of a sphere that holds its own body.
    pub centre: DVec3,
    pub radius: f64,
    /// Whether its own body is drawn, and whether that reaches into the frame.
    pub body_drawn: bool,
    pub body_framed: bool,
    /// Whether its own body or any descendant's is drawn, and whether any of those reaches into the frame.
    pub drawn: bool,
    pub framed: bool,
}

/// A sampled frame, with the facts about it that many checks need.
pub struct Sample {
    pub frame: Frame,
    tracker: ChangeTracker,
    /// The actors that are visible, in rising order. Every other has the default [`Visibility`].
    visible: Vec<usize>,
    /// The camera and field of view before shake, kick and blend.
    pub steady: (Pose, f64),
    /// The same with the blend, which is how the camera is seen to move.
    pub blended: (Pose, f64),
    /// One entry for each actor.
    pub visibility: Vec<Visibility>,
    /// Whether a blackout or flash hides the picture.
    pub covered: bool,
    /// The frame's number, if this instant is a whole frame.
    pub number: Option<i64>,
    /// Seconds until the next instant that is examined.
    pub lasts: f64,
}

impl Default for Sample {
    fn default() -> Self {
        let (frame, steady) = (Frame::default(), (Pose::IDENTITY, 45.0));
        Self {
            frame,
            tracker: ChangeTracker::default(),
            visible: Vec::new(),
            steady,
            blended: steady,
            visibility: Vec::new(),
            covered: false,
            number: None,
            lasts: 0.0,
        }
    }
}

/// Samples extra instants, at a cost that does not grow with the size of the cast.
#[derive(Default)]
pub struct SpareSamples {
    partial: Sample,
    whole: Sample,
}

impl SpareSamples {
    /// Returns a sample in which only the final camera, `actor` and its descendants are valid.
    pub fn actor(&mut self, context: &ShotContext, time: Time, actor: Option<usize>) -> &Sample {
        let sample = &mut self.partial;
        sample.visible = actor.map_or_else(Vec::new, |actor| context.with_descendants(actor));
        context.stage.sample_actors(context.index, time, &sample.visible, &mut sample.frame);
        sample.find_visibility(context);
        sample
    }

    pub fn whole(&mut self, context: &ShotContext, time: Time) -> &Sample {
        self.whole.fill(context, time);
        &self.whole
    }

    /// Working memory, for sampling the camera alone.
    pub fn frame(&mut self) -> &mut Frame {
        &mut self.partial.frame
    }
}

impl Sample {
    /// Moves this sample to `time` in a shot, at the cost of the actors that are visible or have changed.
    pub fn fill(&mut self, context: &ShotContext, time: Time) {
        self.steady = context.stage.steady_camera(context.index, time, &mut self.frame);
        let is_blending = time < context.shot.start + context.shot.blend;
        self.blended =
            if is_blending { context.stage.blended_camera(context.index, time, &mut self.frame) } else { self.steady };
        context.stage.sample_changes(context.index, time, &mut self.tracker, &mut self.frame);
        self.covered = context.is_covered(&self.frame);
        let actors = &self.frame.actors;
        self.visibility.resize(actors.len(), Visibility::default());
        self.visible.retain(|&actor| {
            if !actors[actor].visible {
                self.visibility[actor] = Visibility::default();
            }
            actors[actor].visible
        });
        if let Some(written) = self.tracker.written() {
            for &actor in written.iter().filter(|&&actor| actors[actor].visible) {
                if let Err(place) = self.visible.binary_search(&actor) {
                    self.visible.insert(place, actor);
                }
            }
        } else {
            self.visible.clear();
            self.visible.extend((0..actors.len()).filter(|&actor| actors[actor].visible));
        }
        self.find_visibility(context);
    }

    /// The actors that are visible, in rising order.
    pub fn visible(&self) -> impl Iterator<Item = usize> {
        self.visible.iter().copied()
    }

    fn find_visibility(&mut self, context: &ShotContext) {
        let actors = self.visible.iter().copied();
        let (frame, frustum) = (&self.frame, Frustum::new(&self.frame));
        self.visibility.resize(frame.actors.len(), Visibility::default());
        actors.clone().for_each(|actor| self.visibility[actor] = frustum.visibility(context, frame, actor));
        // Pass each body's flags up to its ancestors. Once one has them already, so have all above it.
        for actor in actors {
            let Visibility { body_drawn, body_framed, .. } = self.visibility[actor];
            for carrier in context.with_ancestors(actor) {
                let visibility = &mut self.visibility[carrier];
                if visibility.drawn >= body_drawn && visibility.framed >= body_framed {
                    break;
                }
                (visibility.drawn, visibility.framed) = (true, visibility.framed || body_framed);
            }
        }
    }

    pub fn time(&self) -> Time {
        self.frame.time
    }

    pub fn eye(&self) -> DVec3 {
        self.frame.camera.position.into()
    }

    pub fn position(&self, actor: usize) -> DVec3 {
        self.frame.actors[actor].pose.position.into()
    }

    /// Whether any part of an actor is in frame. An actor with nothing to draw is a placeholder for something in the
    /// game, so it is judged by its origin.
    pub fn shows(&self, actor: usize) -> bool {
        let (visibility, state) = (&self.visibility[actor], &self.frame.actors[actor]);
        if visibility.drawn || state.body.is_some() {
            return visibility.framed;
        }
        state.visible && self.frame.screen(actor).is_some_and(is_in_frame)
    }

    /// The bodies in frame, other than those that ride the camera.
    pub fn scenery(&self) -> impl Iterator<Item = usize> {
        self.visible().filter(|&actor| self.visibility[actor].body_framed && !self.frame.actors[actor].rig)
    }

    pub fn shows_title(&self) -> bool {
        self.frame.titles.iter().any(|title| title.opacity > 0.001)
    }

    /// Whether an actor's own body is in the way of what is behind it.
    pub fn is_solid(&self, actor: usize) -> bool {
        self.visibility[actor].body_drawn && self.frame.actors[actor].surface.opacity >= SOLID
    }

    /// The size in metres from which an actor's width on screen is worked out. For an actor that has no size of its
    /// own, it is the extent of its drawn descendants.
    pub fn size(&self, context: &ShotContext, actor: usize) -> f64 {
        let own = context.stage.size(&self.frame, actor);
        if own > 0.0 || !self.visibility[actor].drawn {
            return own;
        }
        let bodies = context
            .with_descendants(actor)
            .into_iter()
            .map(|part| self.visibility[part])
            .filter(|visibility| visibility.body_drawn);
        let corners = bodies.map(|Visibility { centre, radius, .. }| (centre - radius, centre + radius));
        corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).map_or(0.0, |(low, high)| (high - low).max_element())
    }

    /// The nominal share of the frame's width that an actor takes.
    pub fn width(&self, context: &ShotContext, actor: usize) -> f64 {
        let size = self.size(context, actor) * self.frame.actors[actor].squeeze;
        self.frame.lens.projection().width(size, self.frame.range(actor).max(1e-12))
    }

    /// Casts rays from the camera to points on `subject`. If other actors block them all, returns the first blocker.
    pub fn occluder(&self, context: &ShotContext, subject: usize) -> Option<usize> {
        const MOST_BODIES: usize = 8;
        let (frame, solids) = (&self.frame, context.solids.as_ref().ok()?);
        let is_member = |actor| context.belongs_to(actor, subject);
        if let Some(person) = context.stage.person(frame, subject) {
            // Bending a skin for each ray would cost far more than this.
            let scenery = context.stage.scenery_of(frame, self.visible().filter(|&actor| !is_member(actor)));
            let points = [
                person.eyes,
                person.head,
                person.hips.midpoint(person.head),
                person.hips,
                person.hands[0],
                person.hands[1],
                person.feet[0][0],
            ];
            let in_frame = points.into_iter().filter(|&point| frame.project(point.into()).is_some_and(is_in_frame));
            return in_frame
                .map(|point| Some(scenery.cast(self.eye(), point, |_| true)?.actor))
                .collect::<Option<Vec<_>>>()?
                .first()
                .copied();
        }
        let bodies = self.scenery().filter(|&actor| is_member(actor)).take(MOST_BODIES);
        let points = bodies.flat_map(|actor| self.spread(context, actor));
        let origin = (!self.visibility[subject].drawn).then(|| self.position(subject));
        let mut occluder = None;
        for point in points.chain(origin).filter(|&point| frame.project(point.into()).is_some_and(is_in_frame)) {
            let way = point - self.eye();
            let in_the_way =
                |actor: usize| self.visibility[actor].body_framed && !frame.actors[actor].rig && self.is_solid(actor);
            let cast = |reach, own: bool| {
                let actors = self.visible().filter(|&actor| in_the_way(actor) && is_member(actor) == own);
                solids.cast_among(frame, frame.camera.position, way.into(), reach, actors)
            };
            // The subject is seen if no other actor is on this ray, or if the ray meets the subject first.
            let hit = cast(way.length(), false)?;
            if cast(hit.distance, true).is_some() {
                return None;
            }
            occluder.get_or_insert(hit.actor);
        }
        occluder
    }

    /// The centre of a body's box, and a point towards each of its faces.
    fn spread(&self, context: &ShotContext, actor: usize) -> [DVec3; 7] {
        let bounds = context.stage.posed_bounds(&self.frame, actor);
        let ([low, high], basis) = (bounds.unwrap_or_default().map(DVec3::from), basis(&self.frame, actor));
        [DVec3::ZERO, DVec3::Y, DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z, DVec3::NEG_Y]
            .map(|way| self.position(actor) + basis * (low.midpoint(high) + 0.4 * way * (high - low)))
    }
}

pub fn basis(frame: &Frame, actor: usize) -> DMat3 {
    DMat3::from_cols_array_2d(&frame.basis(actor))
}

pub fn is_in_frame(mark: [f64; 2]) -> bool {
    mark.iter().all(|share| (0.0..=1.0).contains(share))
}

/// The distance between two marks.
pub fn gap(a: [f64; 2], b: [f64; 2]) -> f64 {
    DVec2::from(a).distance(b.into())
}

/// How many times as large the larger of two sizes is.
pub fn ratio(a: f64, b: f64) -> f64 {
    if a == b { 1.0 } else { a.max(b) / a.min(b) }
}

/// The pyramid of space that the camera sees.
pub struct Frustum {
    eye: DVec3,
    to_camera: DMat3,
    /// The inward unit normals of its four sides, in the camera's axes.
    pub sides: [DVec3; 4],
}

impl Frustum {
    pub fn new(frame: &Frame) -> Self {
        let [across, up] = frame.lens.projection().half_size();
        let sides = [[1.0, 0.0, -across], [-1.0, 0.0, -across], [0.0, 1.0, -up], [0.0, -1.0, -up]];
        Self {
            eye: frame.camera.position.into(),
            to_camera: DMat3::from_quat(DQuat::from_array(frame.camera.rotation)).transpose(),
            sides: sides.map(|side| DVec3::from(side).normalize()),
        }
    }

    fn visibility(&self, context: &ShotContext, frame: &Frame, actor: usize) -> Visibility {
        let state = &frame.actors[actor];
        let Some(body) = state.body.filter(|_| state.visible && state.surface.opacity > 0.0) else {
            return Visibility::default();
        };
        let (middle, radius) = context.bounding_sphere(frame, actor, body);
        let radius = radius * DVec3::from(state.scale).max_element() * state.squeeze.max(1.0);
        let offset = if middle == DVec3::ZERO { middle } else { basis(frame, actor) * middle };
        let centre = self.to_camera * (DVec3::from(state.pose.position) - self.eye + offset);
        let inset = self.sides.iter().fold(f64::INFINITY, |least, side| least.min(side.dot(centre)));
        // `inset` is how far the centre is inside the nearest side. The bounding sphere settles most cases, so the
        // slower test of the body's box runs only where the sphere straddles an edge of the frame.
        let is_model = matches!(context.film.bodies()[body].shape, shotlist::Shape::Model { .. });
        let is_settled = inset >= if is_model && !context.shot.expectations.is_empty() { radius } else { 0.0 };
        let framed = is_settled || (inset > -radius && context.stage.probe(frame, actor).in_frame);
        Visibility {
            centre,
            radius,
            body_drawn: radius > 0.0,
            body_framed: framed && radius > 0.0,
            ..Visibility::default()
        }
    }
}
