//! The cameras that might do for each kind of shot, and how far each is from the textbook's.

use super::figure::{Figure, Instant, Scene};
use crate::data::{Cover, Framing, Movement};
use crate::motion::position::LOOK_ROOM;
use glam::{DQuat, DVec3};
use shotlist_math::{Projection, framing, lens};
use shotlist_pose::{Bone, angles_of, yaw_of};

/// How far down the frame the eyes go, and how far they may stray from there before a camera must move.
const EYE_LINE: f64 = 0.36;
const EYE_SLACK: f64 = 0.04;

/// What the textbook asks for.
struct Recipe {
    /// Degrees off the line: the best, and the least and the most to try.
    angles: [f64; 3],
    /// Focal lengths, best first. The later ones are for small rooms.
    lenses: &'static [f64],
    /// The share of the eyeline's slope that the camera follows, and the degrees by which it is raised on top.
    follows: f64,
    raised: f64,
}

const LONG: &[f64] = &[85.0, 65.0, 50.0, 40.0, 32.0, 24.0, 18.0];
const NORMAL: &[f64] = &[50.0, 40.0, 32.0, 24.0, 18.0, 14.0];

fn recipe(cover: Cover) -> Recipe {
    let (angles, lenses, follows, raised) = match cover {
        Cover::CloseUp => ([26.0, 6.0, 174.0], LONG, 0.4, -2.0),
        Cover::Medium => ([32.0, 6.0, 174.0], NORMAL, 0.4, 0.0),
        Cover::Profile => ([85.0, 10.0, 170.0], &LONG[1..], 0.0, 0.0),
        Cover::OverShoulder => ([18.0, 3.0, 54.0], &LONG[1..], 0.6, 0.0),
        Cover::OverSeated => ([16.0, 3.0, 54.0], NORMAL, 0.8, 0.0),
        Cover::PointOfView => ([0.0; 3], NORMAL, 1.0, 0.0),
        Cover::TwoShot => ([85.0, 15.0, 165.0], &NORMAL[1..], 0.0, 0.0),
        Cover::WalkAndTalk => ([20.0, -70.0, 100.0], &NORMAL[1..], 0.0, 0.0),
        Cover::Wide | Cover::Group => ([70.0, 10.0, 170.0], &[30.0, 24.0, 20.0, 16.0, 13.0][..], 0.0, 8.0),
        Cover::Insert => ([70.0, -170.0, 180.0], &LONG[1..], 0.0, 18.0),
    };
    Recipe { angles, lenses, follows, raised }
}

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    movement: Movement,
    angle: f64,
    pitch: f64,
    focal: f64,
    /// Times as large as the textbook has it.
    size: f64,
}

impl Scene<'_> {
    /// The share of the frame's height that the head takes, in a shot that is sized by that. Big heads get more of it,
    /// or there would be no telling a close-up from a full figure.
    fn head_share(&self) -> Option<f64> {
        let on = &self.typical().on;
        let bigness = ((on.head_height / on.height - 0.15) / 0.25).clamp(0.0, 1.0);
        let [small, big] = match self.cover {
            Cover::CloseUp => [0.48, 0.63],
            Cover::OverShoulder | Cover::OverSeated => [0.3, 0.43],
            Cover::Profile | Cover::PointOfView => [0.33, 0.46],
            Cover::Medium => [0.225, 0.4],
            Cover::Insert => [0.4; 2],
            Cover::TwoShot | Cover::Wide | Cover::Group | Cover::WalkAndTalk => return None,
        };
        Some(small + (big - small) * bigness)
    }

    /// The ways that the camera may move, each with its cost.
    fn movements(&self) -> Vec<(Movement, f64)> {
        use Movement::{Locked, Pans, Tracks};
        let (on, spread) = (&self.typical().on, self.course.spread);
        let frame_height = self.head_share().map_or(2.0 * on.height, |share| on.head_height / share) / self.keys.1;
        let (is_level, across) = (spread.y < EYE_SLACK * frame_height, spread.with_y(0.0).length() / frame_height);
        let all = match self.cover {
            Cover::WalkAndTalk => [4.0, 2.0, 0.0],
            Cover::Wide | Cover::Group => [0.0, 0.9, f64::MAX],
            Cover::TwoShot if across < 0.3 => [0.0, 0.6, 1.0],
            _ if is_level && across < 0.2 => [0.0, 1.5, 1.5],
            _ if across < 0.5 => [3.0, 0.0, 0.3],
            _ => [6.0, 1.0, 0.0],
        };
        let is_allowed = |&(movement, cost): &(Movement, f64)| {
            cost < f64::MAX && self.brief.coverage.drifts.is_none_or(|drifts| drifts != (movement == Locked))
        };
        let allowed: Vec<_> = [Locked, Pans, Tracks].into_iter().zip(all).filter(is_allowed).collect();
        let least = allowed.iter().map(|own| own.1).fold(f64::MAX, f64::min);
        allowed.into_iter().map(|(movement, cost)| (movement, cost - least)).collect()
    }
}

/// Every candidate with its cost before anything is known to be in the way, cheapest first.
pub(super) fn in_order(scene: &Scene) -> Vec<(f64, Candidate)> {
    let (Recipe { angles: [best, least, most], lenses, follows, raised }, typical) =
        (recipe(scene.cover), scene.typical());
    let ([angle, rise], is_fixed) = (scene.keys.0, scene.cover == Cover::PointOfView);
    let step = if scene.cover.is_over() { 3.0 } else { 10.0 } * if scene.brief.is_quick { 2.0 } else { 1.0 };
    let tried = ((least - best) / step).ceil() as i32..=((most - best) / step) as i32;
    let angles: Vec<_> = angle.map_or_else(
        || tried.map(|count| (best + step * f64::from(count), f64::from(count.abs()) * step / 90.0)).collect(),
        |angle| vec![(angle, 0.0)],
    );
    let slope = typical.with.as_ref().map_or(0.0, |with| angles_of(with.eyes - typical.on.eyes)[1]);
    let natural =
        (follows * slope).clamp(if is_fixed { -80.0 } else { -20.0 }, if is_fixed { 80.0 } else { 20.0 }) + raised;
    let offsets: &[f64] = if rise.is_some() || is_fixed {
        &[0.0]
    } else if scene.brief.is_quick {
        &[0.0, -10.0]
    } else {
        &[0.0, -8.0, 9.0, -17.0, 20.0]
    };
    let lens_cost = |(rank, &focal): (usize, &f64)| {
        (
            focal,
            if scene.cover.is_wide() { 0.13 } else { 0.18 } * rank as f64 * (1.0 + 0.15 * rank as f64)
                + 0.3 * f64::from(scene.brief.matching.is_some_and(|other| other != focal)),
        )
    };
    let lenses: Vec<_> = scene.brief.focal.map_or_else(
        || lenses.iter().take(if is_fixed { 1 } else { 9 }).enumerate().map(lens_cost).collect(),
        |focal| vec![(focal, 0.0)],
    );
    let sizes: &[(f64, f64)] = match scene.cover {
        Cover::Wide | Cover::Group => &[(1.0, 0.0), (1.25, 1.3), (1.6, 2.4)],
        _ if scene.brief.focal.is_some() => &[(1.0, 0.0), (1.3, 1.5), (1.7, 2.5)],
        Cover::OverShoulder | Cover::OverSeated => &[(1.0, 0.0), (0.8, 0.6)],
        _ => &[(1.0, 0.0)],
    };
    let mut all = Vec::new();
    for ((movement, moving), &(size, sizing)) in
        scene.movements().into_iter().flat_map(|movement| sizes.iter().map(move |size| (movement, size)))
    {
        for (&(angle, turning), &(focal, lensing)) in
            angles.iter().flat_map(|angle| lenses.iter().map(move |lens| (angle, lens)))
        {
            let candidate = |offset: &f64| {
                (
                    moving + sizing + turning + lensing + offset.abs() / 30.0 + offset * offset / 700.0,
                    Candidate { movement, angle, pitch: natural + offset, focal, size },
                )
            };
            all.extend(offsets.iter().map(candidate));
        }
    }
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all
}

impl Figure<'_> {
    /// Points that a shot of several people must hold, down to the waist or to the ground. Each has a radius.
    fn outline(&self, whole: bool) -> [(DVec3, f64); 2] {
        let (head, low) = (
            (self.head, 0.75 * self.head_height),
            if whole { self.ground } else { self.hips.lerp(self.head, if self.is_acting { -0.2 } else { 0.15 }) },
        );
        [head, (low, if whole { 0.12 } else { 0.03 } * self.height)]
    }
}

impl Candidate {
    pub fn framing(&self, scene: &Scene) -> Framing {
        let (coverage, typical, course) = (scene.brief.coverage, scene.typical(), &scene.course);
        let bone = coverage.bone.as_ref().and_then(|name| Bone::from_name(name));
        let mut framing = Framing {
            movement: self.movement,
            path: course.path.clone(),
            delay: shotlist_math::Time::ZERO,
            centre: course.centre,
            shift: DVec3::ZERO,
            mark: [0.5, if scene.cover == Cover::Insert { 0.5 } else { EYE_LINE }],
            bearing: [yaw_of(typical.line) - coverage.side * self.angle, self.pitch],
            distance: 0.0,
            focal: self.focal,
            keys: scene.keys,
            focus: (coverage.on, bone),
            origin: scene.origin,
        };
        let size = self.size * scene.keys.1;
        match scene.head_share() {
            Some(share) => frame_head(scene, &mut framing, share * size),
            None => frame_all(scene, &mut framing, size),
        }
        if let Some(rise) = scene.keys.0[1] {
            framing.bearing[1] = libm::asin((rise / framing.distance).clamp(-0.99, 0.99)).to_degrees();
        }
        framing
    }
}

pub(super) fn projection(scene: &Scene, focal: f64) -> Projection {
    Projection::from_tangent(0.5 * lens::GAUGE / focal, scene.aspect)
}

/// Stands off so that one head takes a share of the frame, with room on the side that it looks to.
fn frame_head(scene: &Scene, framing: &mut Framing, share: f64) {
    let (Instant { on, with, .. }, way) = (scene.typical(), framing.way(0.0));
    let (frame_height, depth) = (on.head_height / share, (on.eyes - on.head).dot(way));
    if let Some(with) = with.as_ref().filter(|_| scene.cover == Cover::PointOfView) {
        // It is as near to the other's eyes as their own face and hat allow, and zooms to its size from there.
        let clear = with
            .person
            .as_ref()
            .map_or(0.0, |person| person.brim() - (with.eyes - with.hips).dot(-way).max(0.0))
            .max(0.0)
            + 0.3 * with.head_height;
        framing.bearing = angles_of(with.eyes - framing.centre);
        framing.distance = (with.eyes.distance(framing.centre) - clear).max(0.5 * on.head_height);
        framing.focal =
            scene.brief.focal.unwrap_or((lens::GAUGE * (framing.distance + depth) / frame_height).clamp(18.0, 100.0));
        return;
    }
    let right = DVec3::Y.cross(way).normalize_or(DVec3::X);
    let looks_right: f64 =
        scene.counted().map(|instant| instant.on.facing.dot(right)).sum::<f64>() / scene.counted().count() as f64;
    framing.mark[0] -= match scene.cover {
        Cover::Insert => 0.0,
        Cover::OverShoulder | Cover::OverSeated => LOOK_ROOM * scene.brief.coverage.side,
        // The eyes of a big head that is turned aside are well ahead of its middle, so they leave that room already.
        _ => {
            (4.0 * looks_right).clamp(-1.0, 1.0) * LOOK_ROOM
                - 0.5 * (on.eyes - on.head).dot(right) / (frame_height * scene.aspect)
        }
    };
    // The distance is along the ray to the mark, which is longer than the depth.
    let along = -projection(scene, framing.focal).ray(framing.mark)[2];
    framing.distance = (frame_height * framing.focal / lens::GAUGE / along - depth).max(0.5 * on.head_height);
}

/// Stands off so that everyone fits, all through the shot.
fn frame_all(scene: &Scene, framing: &mut Framing, size: f64) {
    let (is_wide, way, lens) = (scene.cover.is_wide(), framing.way(0.0), projection(scene, framing.focal));
    let (movement, centre) = (framing.movement, framing.centre);
    let from_subject = |instant: &Instant| {
        let [x, y, z, turn] = scene.course.path.eval(instant.time);
        let (origin, back) =
            (if movement == Movement::Locked { centre } else { DVec3::new(x, y, z) }, shotlist_pose::yaw(-turn));
        let outlines = instant.shown(scene.cover).flat_map(|figure| figure.outline(scene.cover == Cover::Wide));
        outlines.map(|(point, radius)| (back * (point - origin), radius)).collect::<Vec<_>>()
    };
    let points: Vec<(DVec3, f64)> = scene.counted().flat_map(from_subject).collect();
    if scene.cover == Cover::TwoShot {
        // Of two heads at different heights, that of the one it is on stays nearer to the line of the eyes.
        let typical = scene.typical();
        let lower = typical.with.as_ref().map_or(0.0, |with| typical.on.eyes.y - with.eyes.y);
        framing.shift.y = 0.35 * lower;
    }

    // Each point asks for a distance at which it is inside each side of the frame.
    let ray = DVec3::from(lens.ray(framing.mark));
    let back = DQuat::from_array(framing::level_aim((-way).into(), ray.into()).rotation).inverse();
    let [across, up] = lens.half_size();
    let margins = if is_wide { [0.84, 0.8, 0.88] } else { [0.88, 0.92, 1.0] };
    let sides = [
        [1.0, 0.0, -across * margins[0]],
        [-1.0, 0.0, -across * margins[0]],
        [0.0, -1.0, -up * margins[1]],
        [0.0, 1.0, -up * margins[2]],
    ];
    let sides = sides.map(|side| DVec3::from(side).normalize());
    let asked = |side: DVec3, shift: DVec3| {
        points
            .iter()
            .map(|&(point, radius)| (radius - side.dot(back * (point - shift))) / side.dot(ray))
            .fold(f64::MIN, f64::max)
    };
    // Moving across trades what one side asks for against the other. A wide does so up and down too, to keep the feet.
    for (pair, axis) in [([sides[0], sides[1]], DVec3::X), ([sides[2], sides[3]], DVec3::Y)]
        .into_iter()
        .take(1 + usize::from(scene.cover == Cover::Wide))
    {
        let ([first, second], [first_rate, second_rate]) =
            (pair.map(|side| asked(side, framing.shift)), pair.map(|side| side.dot(axis) / side.dot(ray)));
        let even = (second - first) / (first_rate - second_rate);
        let enough = if axis == DVec3::X {
            even
        } else {
            even.max((asked(sides[0], framing.shift) - second) / second_rate).min(0.0)
        };
        framing.shift += back.inverse() * axis * enough;
    }
    let distance = sides.map(|side| asked(side, framing.shift)).into_iter().fold(0.0, f64::max);
    // A wide shows some of the room too, however close together its people stand.
    let tallest = scene.typical().shown(scene.cover).map(|figure| figure.height).fold(0.0, f64::max);
    let least = if scene.cover == Cover::Wide { 1.8 } else { 0.6 } * tallest / (2.0 * up);
    framing.distance = distance.max(least) / size;
}
