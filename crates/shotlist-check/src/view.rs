//! One instant of a shot, with what the camera sees of it.

use crate::staging::Staging;
use glam::{DMat3, DQuat, DVec2, DVec3};
use shotlist::{Frame, Pose, Time};

/// Surfaces at least this opaque block the view.
const SOLID: f64 = 0.5;

/// How an actor stands to the camera.
#[derive(Clone, Copy, Default)]
pub struct Sight {
    /// The centre, in the camera's axes, and the radius of a sphere that holds its own body.
    pub centre: DVec3,
    pub radius: f64,
    /// Whether its own body is drawn, and whether that reaches into the frame.
    pub body_drawn: bool,
    pub body_framed: bool,
    /// The same, counting everything that it carries.
    pub drawn: bool,
    pub framed: bool,
}

pub struct View {
    pub frame: Frame,
    /// The camera and field of view before shake, kick and blend.
    pub steady: (Pose, f64),
    pub sights: Vec<Sight>,
    /// Whether a blackout or flash hides the picture.
    pub covered: bool,
    /// The frame's number, if this instant is a whole frame.
    pub number: Option<i64>,
    /// Seconds until the next instant that is examined.
    pub lasts: f64,
}

impl Default for View {
    fn default() -> Self {
        let (frame, steady) = (Frame::default(), (Pose::IDENTITY, 45.0));
        Self { frame, steady, sights: Vec::new(), covered: false, number: None, lasts: 0.0 }
    }
}

/// One more look at one actor, which costs the same however large the cast is.
#[derive(Default)]
pub struct Glance(View);

impl Glance {
    /// A view that is good only for the final camera, and for `actor` and what it carries.
    pub fn at(&mut self, staging: &Staging, time: Time, actor: Option<usize>) -> &View {
        let family = actor.map_or_else(Vec::new, |actor| staging.family(actor));
        staging.stage.sample_actors(staging.index, time, &family, &mut self.0.frame);
        self.0.sight(staging, family.iter().copied());
        &self.0
    }
}

impl View {
    /// A new view, for a check that needs one more look.
    pub fn of(staging: &Staging, time: Time) -> Self {
        let mut view = Self::default();
        view.sample(staging, time);
        view
    }

    pub fn sample(&mut self, staging: &Staging, time: Time) {
        self.steady = staging.stage.steady_camera(staging.index, time, &mut self.frame);
        staging.stage.sample_shot(staging.index, time, &mut self.frame);
        self.covered = staging.is_covered(&self.frame);
        self.sight(staging, staging.actors());
    }

    fn sight(&mut self, staging: &Staging, actors: impl Iterator<Item = usize> + Clone) {
        let (frame, window) = (&self.frame, Window::new(&self.frame));
        self.sights.resize(frame.actors.len(), Sight::default());
        actors.clone().for_each(|actor| self.sights[actor] = window.sight(staging, frame, actor));
        for actor in actors {
            let Sight { body_drawn, body_framed, .. } = self.sights[actor];
            for carrier in staging.lineage(actor) {
                let sight = &mut self.sights[carrier];
                if sight.drawn >= body_drawn && sight.framed >= body_framed {
                    break;
                }
                (sight.drawn, sight.framed) = (true, sight.framed || body_framed);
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

    /// Whether any of an actor is in frame. One with nothing to draw stands for something of the game's, and goes
    /// by its origin.
    pub fn shows(&self, actor: usize) -> bool {
        let (sight, state) = (&self.sights[actor], &self.frame.actors[actor]);
        if sight.drawn || state.body.is_some() {
            return sight.framed;
        }
        state.visible && self.frame.screen(actor).is_some_and(is_in_frame)
    }

    /// The bodies in frame, other than those that ride the camera.
    pub fn scenery(&self) -> impl Iterator<Item = usize> {
        (0..self.sights.len()).filter(|&actor| self.sights[actor].body_framed && !self.frame.actors[actor].rig)
    }

    pub fn shows_title(&self) -> bool {
        self.frame.titles.iter().any(|title| title.opacity > 0.001)
    }

    /// Whether an actor's own body is in the way of what is behind it.
    pub fn is_solid(&self, actor: usize) -> bool {
        self.sights[actor].body_drawn && self.frame.actors[actor].surface.opacity >= SOLID
    }

    /// The length that an actor's width goes by; for one that is built of parts, the reach of those.
    pub fn size(&self, staging: &Staging, actor: usize) -> f64 {
        let own = staging.stage.size(&self.frame, actor);
        if own > 0.0 || !self.sights[actor].drawn {
            return own;
        }
        let bodies = staging.family(actor).into_iter().map(|part| self.sights[part]).filter(|sight| sight.body_drawn);
        let corners = bodies.map(|Sight { centre, radius, .. }| (centre - radius, centre + radius));
        corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).map_or(0.0, |(low, high)| (high - low).max_element())
    }

    /// The nominal share of the frame's width that an actor takes.
    pub fn width(&self, staging: &Staging, actor: usize) -> f64 {
        let size = self.size(staging, actor) * self.frame.actors[actor].squeeze;
        self.frame.lens.projection().width(size, self.frame.range(actor).max(1e-12))
    }

    /// What hides an actor, if every ray to it from the lens is stopped.
    pub fn hider(&self, staging: &Staging, subject: usize) -> Option<usize> {
        const MOST_BODIES: usize = 8;
        let (frame, solids) = (&self.frame, staging.solids.as_ref().ok()?);
        let is_member = |actor| staging.belongs_to(actor, subject);
        let bodies = self.scenery().filter(|&actor| is_member(actor)).take(MOST_BODIES);
        let points = bodies.flat_map(|actor| self.spread(staging, actor));
        let origin = (!self.sights[subject].drawn).then(|| self.position(subject));
        let mut hider = None;
        for point in points.chain(origin).filter(|&point| frame.project(point.into()).is_some_and(is_in_frame)) {
            let way = point - self.eye();
            let in_the_way =
                |actor: usize| self.sights[actor].body_framed && !frame.actors[actor].rig && self.is_solid(actor);
            let cast = |reach, own: bool| {
                solids.cast(frame, frame.camera.position, way.into(), reach, |actor| {
                    in_the_way(actor) && is_member(actor) == own
                })
            };
            let hit = cast(way.length(), false)?;
            if cast(hit.distance, true).is_some() {
                return None;
            }
            hider.get_or_insert(hit.actor);
        }
        hider
    }

    /// The centre of a body's box, and a point towards each of its faces.
    fn spread(&self, staging: &Staging, actor: usize) -> [DVec3; 7] {
        let bounds = self.frame.actors[actor].body.and_then(|body| staging.stage.bounds(body));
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

/// The part of space that the frame shows.
pub struct Window {
    eye: DVec3,
    to_camera: DMat3,
    /// The inward unit normals of its four sides, in the camera's axes.
    pub sides: [DVec3; 4],
}

impl Window {
    pub fn new(frame: &Frame) -> Self {
        let [across, up] = frame.lens.projection().half_size();
        let sides = [[1.0, 0.0, -across], [-1.0, 0.0, -across], [0.0, 1.0, -up], [0.0, -1.0, -up]];
        Self {
            eye: frame.camera.position.into(),
            to_camera: DMat3::from_quat(DQuat::from_array(frame.camera.rotation)).transpose(),
            sides: sides.map(|side| DVec3::from(side).normalize()),
        }
    }

    fn sight(&self, staging: &Staging, frame: &Frame, actor: usize) -> Sight {
        let state = &frame.actors[actor];
        let Some(body) = state.body.filter(|_| state.visible && state.surface.opacity > 0.0) else {
            return Sight::default();
        };
        let (middle, radius) = staging.balls[body];
        let radius = radius * DVec3::from(state.scale).max_element() * state.squeeze.max(1.0);
        let offset = if middle == DVec3::ZERO { middle } else { basis(frame, actor) * middle };
        let centre = self.to_camera * (DVec3::from(state.pose.position) - self.eye + offset);
        let inset = self.sides.iter().fold(f64::INFINITY, |least, side| least.min(side.dot(centre)));
        // The sphere settles most cases; the body's box is asked only at the edge of the frame.
        let framed = inset >= 0.0 || (inset > -radius && staging.stage.probe(frame, actor).in_frame);
        Sight { centre, radius, body_drawn: radius > 0.0, body_framed: framed && radius > 0.0, ..Sight::default() }
    }
}
