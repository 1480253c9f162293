//! People who jump, slide on their feet, or pass through things, in plain view.

use crate::code::Code;
use crate::report::Report;
use crate::sample::{Sample, is_in_frame};
use crate::shot_check::{Log, ShotCheck};
use crate::shot_context::ShotContext;
use crate::words;
use glam::DVec3;
use shotlist::Time;
use shotlist::inspect::{Person, PositionKind};

/// So many people of a crowd are judged.
const MOST_PEOPLE: usize = 16;
/// In heights of the body: how far its trunk, and its hands, may move in one frame from rest.
const JUMP: [f64; 2] = [0.09, 0.22];
/// How many heights a second its hips may move on its own actor. Nothing but a clip that snaps back is that fast.
const SNAP: f64 = 7.0;
/// How many heights a second a foot on the ground may move, and for how many seconds running.
const SLIDE: f64 = 0.15;
const SLIDE_SECONDS: f64 = 0.3;

/// What is kept of a person from one frame to the next.
#[derive(Clone, Copy)]
struct Trace {
    time: Time,
    origin: DVec3,
    /// Its hips, its head and its hands, and how far each moved in the frame before.
    points: [DVec3; 4],
    steps: [f64; 4],
    feet: [[DVec3; 2]; 2],
    /// The seconds and the metres that it has been sliding for.
    sliding: [f64; 2],
}

#[derive(Default)]
pub struct Bodies(Option<Vec<(usize, Option<Trace>)>>);

impl ShotCheck for Bodies {
    fn observe(&mut self, context: &ShotContext, now: &Sample, _: Option<&Sample>, log: &mut Log) {
        if now.number.is_none() {
            return;
        }
        let is_person = |&actor: &usize| context.stage.person(&now.frame, actor).is_some();
        let people = self.0.get_or_insert_with(|| {
            context.actors().filter(is_person).take(MOST_PEOPLE).map(|actor| (actor, None)).collect()
        });
        let mut seen: Vec<Person> = Vec::new();
        for (actor, trace) in people {
            let is_seen = now.visibility[*actor].body_framed
                && !now.covered
                && !now.frame.actors[*actor].rig
                && !context.is_on_screen_beats(*actor);
            let Some(person) = is_seen.then(|| context.stage.person(&now.frame, *actor)).flatten() else {
                *trace = None;
                continue;
            };
            let points = [person.hips, person.head, person.hands[0], person.hands[1]];
            let mut next = Trace {
                time: now.time(),
                origin: now.position(*actor),
                points,
                steps: [f64::MAX; 4],
                feet: person.feet,
                sliding: [0.0; 2],
            };
            if let Some(last) = trace {
                let judge = Judge { context, now, person: &person, last, seconds: (next.time - last.time).seconds() };
                next.steps = [0, 1, 2, 3].map(|point| points[point].distance(last.points[point]));
                if !judge.jumps(&next, &mut log.report) {
                    next.sliding = judge.slides(&mut log.report);
                    judge.passes_through(&seen, &mut log.report);
                }
            }
            *trace = Some(next);
            seen.push(person);
        }
    }
}

struct Judge<'a> {
    context: &'a ShotContext<'a>,
    now: &'a Sample,
    person: &'a Person<'a>,
    last: &'a Trace,
    seconds: f64,
}

impl Judge<'_> {
    fn shows(&self, point: DVec3) -> bool {
        let scenery = || self.context.stage.scenery_of(&self.now.frame, self.now.visible());
        self.now.frame.project(point.into()).is_some_and(is_in_frame)
            && scenery().cast(point, self.now.eye(), |hit| hit.actor != self.person.actor).is_none()
    }

    fn jumps(&self, next: &Trace, report: &mut Report) -> bool {
        let (context, actor, height) = (self.context, self.person.actor, self.person.height);
        let is_sudden = |&point: &usize| {
            next.steps[point] > JUMP[point / 2] * height * (24.0 * self.seconds).max(1.0)
                && next.steps[point] / 5.0 > self.last.steps[point]
        };
        let moved = next.origin.distance(self.last.origin);
        let snaps = next.steps[0] - moved > SNAP * height * self.seconds;
        let Some(point) =
            (0..4).filter(is_sudden).chain(snaps.then_some(0)).find(|&point| self.shows(next.points[point]))
        else {
            return false;
        };
        let is_moved = moved > 0.5 * next.steps[point];
        let place = if is_moved { context.position_place(Some(actor)) } else { context.actor_place(actor, "clips") };
        report.add(context.fault(Code::Continuity, next.time, place).about(actor).high(next.steps[point]), || {
            let (name, far) = (context.name(actor), words::length(next.steps[point]));
            match (is_moved, snaps) {
                (true, _) => (format!("{name} jumps {far} in one frame"), "move it over time, or do that on a cut"),
                (_, true) => (
                    format!("{name} snaps {far} back to its actor in one frame"),
                    "give the clip that travels `root_motion = true`",
                ),
                _ => (
                    format!("the pose of {name} jumps {far} in one frame"),
                    "give the clip a `fade`, or play the one that leads into it",
                ),
            }
        });
        true
    }

    /// Gives how long and how far it has now been sliding.
    fn slides(&self, report: &mut Report) -> [f64; 2] {
        let (context, person, blocking) = (self.context, self.person, &self.context.cast[self.person.actor]);
        // Ground that moves is not known, so what is carried is not judged.
        let is_carried =
            blocking.parent.is_some() || blocking.rides || matches!(blocking.position, PositionKind::Relative { .. });
        let ground = self.now.position(person.actor).y + person.standing[1] + 0.02 * person.height;
        let is_down = person.feet.iter().any(|foot| foot[0].y < ground);
        let points = person.feet.as_flattened().iter().zip(self.last.feet.as_flattened());
        let stillest = points.map(|(now, before)| (*now - *before).with_y(0.0).length()).fold(f64::MAX, f64::min);
        if is_carried || stillest <= SLIDE * person.height * self.seconds {
            return [0.0; 2];
        }
        let [seconds, metres] = if is_down {
            [self.last.sliding[0] + self.seconds, self.last.sliding[1] + stillest]
        } else {
            self.last.sliding
        };
        if is_down && seconds >= SLIDE_SECONDS && person.feet.iter().any(|foot| self.shows(foot[0])) {
            let fault = context.fault(Code::FootSlide, self.now.time(), context.position_place(Some(person.actor)));
            report.add(fault.about(person.actor).high(metres / seconds), || {
                (
                    format!("the feet of {} slide at {} m/s", context.name(person.actor), words::number(metres / seconds)),
                    "make it a `character` and move it with `do = [{ walk = … }]`, or match the clip's `speed` to its pace",
                )
            });
        }
        [seconds, metres]
    }

    fn passes_through(&self, others: &[Person], report: &mut Report) -> Option<()> {
        let (context, person, actor) = (self.context, self.person, self.person.actor);
        let scenery = context.stage.scenery_of(
            &self.now.frame,
            self.now.visible().filter(|&other| {
                // Only what is near is worth the cost of posing.
                let [own, theirs] = [actor, other].map(|one| self.now.visibility[one]);
                other != actor
                    && own.centre.distance(theirs.centre) < own.radius + theirs.radius
                    && !context.belongs_to(other, actor)
                    && !context.film.is_handled(other)
                    && !others.iter().any(|person| person.actor == other)
            }),
        );
        // Legs go under a table and onto a seat, so they count only while it walks upright and no action leads it.
        let step = (person.hips - self.last.points[0]).with_y(0.0);
        let is_upright = person.hips.y - self.now.position(actor).y > 0.85 * person.standing[0]
            && !context.film.is_acting(actor, self.now.time());
        let (chest, knees) = (person.hips.lerp(person.head, 0.45), person.hips - DVec3::Y * 0.4 * person.standing[0]);
        let ways =
            [Some([chest, person.head]), Some([chest - step, chest]), is_upright.then_some([knees - step, knees])];
        let solid = ways
            .into_iter()
            .flatten()
            .find_map(|[from, to]| scenery.cast(from, to, |hit| !scenery.is_person(hit.actor)))
            .map(|hit| hit.actor);
        let is_inside = |other: &&Person| {
            (other.hips - person.hips).length() < 0.09 * (other.height + person.height)
                && !context.belongs_to(other.actor, actor)
                && !context.belongs_to(actor, other.actor)
        };
        let other = solid.or_else(|| Some(others.iter().find(is_inside)?.actor))?;
        let fault = context.fault(Code::ThroughSolid, self.now.time(), context.position_place(Some(actor)));
        report.add(fault.about(actor * context.film.actors().len() + context.outermost_owner(other)), || {
            (
                format!("{} passes through {}", context.name(actor), context.name(other)),
                "move one of them, open the door with `nodes`, or let a character `walk` round it",
            )
        });
        Some(())
    }
}
