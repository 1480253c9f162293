//! What is wrong with one camera, as a cost. Geometry is judged first, since it is cheaper than rays.

use super::candidates::projection;
use super::figure::{Figure, Instant, Scene};
use crate::data::{Adjustment, Cover, Framing};
use crate::stage::Hit;
use glam::DVec3;
use shotlist_math::{Pose, Projection};

/// The rays that look for things in the foreground: so many across the frame, and down it.
const CLUTTER_GRID: [u32; 2] = [9, 4];

/// One camera at one instant.
struct View<'s, 'a> {
    scene: &'s Scene<'a>,
    instant: &'s Instant<'a>,
    camera: Pose,
    eye: DVec3,
    lens: Projection,
}

/// Its whole cost, or `None` as soon as that passes `limit`.
pub(super) fn cost<'s, 'a>(scene: &'s Scene<'a>, framing: &Framing, prior: f64, limit: f64) -> Option<f64> {
    let lens = projection(scene, framing.focal);
    let view = |instant: &'s Instant<'a>| {
        let camera = framing.camera(instant.time, Adjustment::NONE, lens);
        View { scene, instant, camera, eye: camera.position.into(), lens }
    };
    let views: Vec<View> = scene.counted().map(view).collect();
    let (ends, each) = ([&views[0], &views[views.len() - 1]], 1.0 / views.len() as f64);
    let some = [ends[0], &views[views.len() / 2], ends[1]];
    let parts = (ends.iter().map(|view| view.crossing()))
        .chain(views.iter().map(|view| each * view.composition()))
        .chain(some.iter().map(|view| view.enclosure()))
        // Where people end up is what the next shot goes on from, so hiding them there counts for more.
        .chain(
            views
                .iter()
                .rev()
                .enumerate()
                .map(|(back, view)| (0.8 * each + if back == 0 { 0.2 } else { 0.0 }) * view.hiding()),
        )
        .chain([1, 3].into_iter().map(|quarter| 0.5 * views[quarter * views.len() / 4].clutter()));
    let mut total = prior;
    for part in parts {
        total = Some(total + part).filter(|&total| total < limit)?;
    }
    Some(total)
}

fn only_view<'s, 'a>(scene: &'s Scene<'a>, framing: &Framing) -> View<'s, 'a> {
    let (instant, lens) = (&scene.instants[0], projection(scene, framing.focal));
    let camera = framing.camera(instant.time, Adjustment::NONE, lens);
    View { scene, instant, camera, eye: camera.position.into(), lens }
}

/// For a scene of one instant: the part of the cost that takes no rays, and where the camera is.
pub(super) fn geometry(scene: &Scene, framing: &Framing) -> (f64, DVec3) {
    let view = only_view(scene, framing);
    (2.0 * view.crossing() + view.composition(), view.eye)
}

/// The part that takes a few.
pub(super) fn enclosure(scene: &Scene, framing: &Framing) -> f64 {
    3.0 * only_view(scene, framing).enclosure()
}

/// The rest, added to a cost so far. It is `None` as soon as that passes `limit`.
pub(super) fn obstruction(scene: &Scene, framing: &Framing, cost: f64, limit: f64) -> Option<f64> {
    let view = only_view(scene, framing);
    let parts: [&dyn Fn() -> f64; 3] = [&|| 0.0, &|| view.hiding(), &|| view.clutter()];
    parts.into_iter().try_fold(cost, |total, part| Some(total + part()).filter(|&total| total < limit))
}

fn squared(excess: f64) -> f64 {
    excess.max(0.0) * excess.max(0.0)
}

impl<'a> View<'_, 'a> {
    fn mark(&self, point: DVec3) -> Option<[f64; 2]> {
        self.lens.project(self.camera.to_local(point.into()))
    }

    fn depth(&self, point: DVec3) -> f64 {
        -self.camera.to_local(point.into())[2]
    }

    fn shown(&self) -> impl Iterator<Item = &Figure<'a>> {
        self.instant.shown(self.scene.cover)
    }

    /// For being on the wrong side of the line, as the shot opens or closes. People may have moved that line.
    fn crossing(&self) -> f64 {
        let (Instant { on, with, line, .. }, coverage) = (self.instant, self.scene.brief.coverage);
        let is_free =
            with.is_none() || matches!(self.scene.cover, Cover::Insert | Cover::WalkAndTalk | Cover::PointOfView);
        let off = line.cross(DVec3::Y).dot((self.eye - on.hips).normalize_or_zero()) * coverage.side;
        if is_free || off > -0.1 { 0.0 } else { 2.0 }
    }

    /// For faces that are out of place or turned away, and for a listener who does not frame the shot.
    fn composition(&self) -> f64 {
        let (cover, on) = (self.scene.cover, &self.instant.on);
        let face = |figure: &Figure| {
            let Some([x, y]) = self.mark(figure.eyes).filter(|_| self.depth(figure.eyes) > 0.6 * figure.head_height)
            else {
                return 12.0;
            };
            let lost = ((x - 0.5).abs() - 0.44).max((y - 0.47).abs() - 0.41);
            let angle = figure.person.as_ref().map_or(30.0, |person| person.angle_to(self.eye));
            let turned = match cover {
                Cover::Wide | Cover::Group => {
                    (angle - 70.0).max(0.0) / if figure.actor == on.actor { 90.0 } else { 200.0 }
                        + squared((angle - 125.0) / 55.0)
                }
                Cover::TwoShot | Cover::WalkAndTalk => {
                    squared((angle - if figure.actor == on.actor { 70.0 } else { 90.0 }) / 28.0)
                }
                Cover::Profile => squared((angle - 82.0).abs() / 20.0),
                Cover::Insert | Cover::PointOfView => 0.0,
                _ => squared((angle - 40.0) / 22.0) + (14.0 - angle).max(0.0) / 40.0,
            };
            turned.min(5.0) + if lost > 0.0 { 5.0 + lost.min(1.0) } else { 0.0 }
        };
        let is_single = self.shown().count() == 1 && !cover.is_wide() && cover != Cover::Insert;
        let off_line = self
            .mark(on.eyes)
            .filter(|_| is_single || cover == Cover::TwoShot)
            .map_or(0.0, |[_, y]| 25.0 * ((y - 0.36).abs() - 0.05).clamp(0.0, 0.1));
        let underground = 5.0
            * f64::from(
                self.eye.y < self.shown().map(|figure| figure.ground.y + 0.12 * figure.height).fold(f64::MAX, f64::min),
            );
        self.shown().map(face).sum::<f64>()
            + off_line
            + underground
            + self.shoulder()
            + self.remoteness()
            + self.masking()
    }

    /// For a two-shot that is no longer close, because it holds a long walk or is lined up badly.
    fn remoteness(&self) -> f64 {
        let frame_height = |figure: &Figure| 2.0 * self.depth(figure.head) * self.lens.half_size()[1] / figure.height;
        let [least, most] = [f64::min, f64::max].map(|pick| self.shown().map(frame_height).reduce(pick).unwrap_or(1.0));
        match self.scene.cover {
            Cover::TwoShot | Cover::WalkAndTalk => 0.3 * (frame_height(&self.instant.on) - 1.3).clamp(0.0, 4.0),
            // Nobody should loom in the foreground of a wide, nor be a speck.
            Cover::Wide | Cover::Group => squared(1.2 - least).min(2.0) + 0.1 * (most - 4.0).clamp(0.0, 10.0),
            _ => 0.0,
        }
    }

    /// For a wide whose subject is all but behind someone else. A ray that slips under a hat does not show a person.
    fn masking(&self) -> f64 {
        let (on, flat) = (&self.instant.on, |point: DVec3| (point - self.eye).with_y(0.0));
        let behind = |other: &Figure| {
            let (way, width) =
                (flat(on.head), other.person.as_ref().map_or(0.0, |person| person.brim().max(0.17 * person.height)));
            let aside = flat(other.head).reject_from(way).length() / (1.3 * width + 0.5 * on.head_height);
            if flat(other.head).length() < way.length() { (1.0 - aside).max(0.0) } else { 0.0 }
        };
        if self.scene.cover.is_wide() { 9.0 * self.shown().skip(1).map(behind).fold(0.0, f64::max) } else { 0.0 }
    }

    fn shoulder(&self) -> f64 {
        let Some(with) = self.instant.with.as_ref().filter(|_| self.scene.cover.is_over()) else { return 0.0 };
        let (depth, side) = (self.depth(with.head), self.scene.brief.coverage.side);
        let Some([x, y]) = self.mark(with.head).filter(|_| depth > 1.6 * with.head_height.max(0.12 * with.height))
        else {
            return 4.0;
        };
        // The listener's head comes in from the side that the speaker looks to, by about a fifth of the frame.
        let half = 0.45 * with.head_height / (2.0 * depth * self.lens.half_size()[0]);
        let inner = 0.5 - side * (x - 0.5) + half;
        let low = if self.scene.cover == Cover::OverSeated { 0.75 } else { 0.5 };
        (squared((inner - 0.22).abs() / 0.13) + squared(((y - low).abs() - 0.25) / 0.2)).min(4.0)
    }

    fn is_person(&self, hit: &Hit) -> bool {
        self.instant.scenery.is_person(hit.actor)
    }

    /// For being outside the room, or so near to something that the lens would cut into it.
    fn enclosure(&self) -> f64 {
        let (Instant { on, scenery, .. }, room) = (self.instant, 0.07 * self.instant.on.height.max(1.0));
        let is_outside = self.scene.cover != Cover::Insert
            && scenery
                .cast(on.head, self.eye.with_y(on.head.y), |hit| !self.is_person(hit) && Some(hit.actor) != on.actor)
                .is_some();
        let is_touching = || {
            [DVec3::X, DVec3::Y, DVec3::Z]
                .into_iter()
                .any(|axis| scenery.cast(self.eye - axis * room, self.eye + axis * room, |_| true).is_some())
        };
        let is_in_someone =
            || scenery.cast(self.eye, self.eye + DVec3::Y * on.height, |hit| self.is_person(hit)).is_some();
        1.5 * f64::from(is_outside)
            + 4.0 * f64::from(scenery.is_near(self.eye, room) && (is_touching() || is_in_someone()))
    }

    /// For what hides the faces.
    fn hiding(&self) -> f64 {
        let (scenery, is_wide) = (&self.instant.scenery, self.scene.cover.is_wide());
        let face = |figure: &Figure| {
            let Some(person) = &figure.person else {
                // A prop may be partly in the hand that holds it.
                let ends = [-0.3, 0.0, 0.3].map(|along| {
                    (figure.eyes + figure.facing * along * figure.head_height)
                        .move_towards(self.eye, 0.5 * figure.head_height)
                });
                let is_hidden = |from: &&DVec3| {
                    scenery
                        .cast(**from, self.eye, |hit| {
                            Some(hit.actor) != figure.actor || self.scene.brief.coverage.bone.is_some()
                        })
                        .is_some()
                };
                return 2.5 * ends.iter().filter(is_hidden).count() as f64;
            };
            let angle = person.angle_to(self.eye);
            if angle > 70.0 || is_wide {
                // From the side it is the head that must be clear, since much of the face is hidden by its own hat.
                let points = [figure.head, figure.eyes, figure.eyes - DVec3::Y * 0.3 * figure.head_height, figure.hips];
                let is_hidden =
                    |from: &DVec3| scenery.cast(*from, self.eye, |hit| Some(hit.actor) != figure.actor).is_some();
                let weights = if is_wide {
                    [1.0, 1.0, 1.0, 0.6]
                        .map(|weight| weight * if figure.actor == self.instant.on.actor { 2.5 } else { 1.0 })
                } else {
                    [2.0, 3.0, 3.0, 0.0]
                };
                return points
                    .iter()
                    .zip(weights)
                    .filter(|(point, weight)| *weight > 0.0 && is_hidden(point))
                    .map(|(_, weight)| weight)
                    .sum();
            }
            let hidden = match person.seen_from(scenery, self.eye, 6) {
                (seen @ ..0.5, _) => 1.0 - seen,
                _ => 1.0 - person.seen_from(scenery, self.eye, 1).0,
            };
            8.0 * hidden + 1.5 * f64::from(hidden > 0.07)
        };
        self.shown().map(face).sum()
    }

    /// For other things that come between the lens and the subject, anywhere in the frame.
    fn clutter(&self) -> f64 {
        let (Instant { on, with, scenery, .. }, cover) = (self.instant, self.scene.cover);
        let nearest = self.shown().map(|figure| self.depth(figure.head)).fold(f64::MAX, f64::min);
        let depth = if cover.is_wide() || cover == Cover::Insert {
            0.65
        } else if cover == Cover::CloseUp {
            1.5
        } else {
            0.9
        } * nearest;
        let is_shown = |actor: usize| {
            self.shown().any(|figure| figure.actor == Some(actor))
                || cover == Cover::Insert && self.scene.handlers.contains(&actor)
        };
        let ([columns, rows], mut shares) = (CLUTTER_GRID, [0.0; 2]);
        for (column, row) in (0..columns * rows).map(|index| (index % columns, index / columns)) {
            let ray = DVec3::from(
                self.lens
                    .ray([(f64::from(column) + 0.5) / f64::from(columns), (f64::from(row) + 0.5) / f64::from(rows)]),
            );
            let end = DVec3::from(self.camera.to_world((ray * depth / -ray.z).into()));
            let Some(hit) = scenery.cast(self.eye, end, |hit| !is_shown(hit.actor)) else { continue };
            let is_listener = cover.is_over() && with.as_ref().is_some_and(|with| with.actor == Some(hit.actor));
            // The floor is no clutter, and a table at the foot of the frame or a wall along its side is hardly any.
            let is_floor = self.eye.lerp(end, hit.share).y < on.ground.y + 0.1 * on.height;
            let is_at_edge = row + 1 == rows || column == 0 || column + 1 == columns;
            let weight = match self.is_person(&hit) {
                true if cover == Cover::CloseUp => 1.2,
                true => 1.0,
                false if hit.share * depth > 0.9 * nearest => 0.0,
                false if is_at_edge => 0.4,
                false => 1.0,
            };
            shares[usize::from(is_listener)] += f64::from(!is_floor) * weight / f64::from(columns * rows);
        }
        7.0 * shares[0] + 12.0 * (shares[1] - 0.3).max(0.0)
    }
}
