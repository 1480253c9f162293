//! Tests a shot's `expect` entries, in which the author states what must be true of it.

use crate::code::Code;
use crate::report::Report;
use crate::sample::{Sample, SpareSamples, basis, gap, is_in_frame};
use crate::shot_check::{Log, ShotCheck};
use crate::shot_context::ShotContext;
use crate::words::{length, mark, number};
use glam::DVec3;
use shotlist::inspect::{Claim, Expectation};
use shotlist::{Pose, Time};
use shotlist_math::rotation;

/// This is added to every tolerance, so that rounding cannot fail an exact claim.
const ROUNDING: f64 = 1e-9;
/// The picture's height that `readable` counts pixels in.
const ROWS: f64 = 1080.0;

const HINT: &str = "mend the shot; or, if it is now as you want it, the expectation or its `within`";

/// An expectation that is being tested over `start..end`, or at `start` alone if they are equal.
struct Assertion {
    expectation: Expectation,
    start: Time,
    end: Time,
    /// The camera and field of view at the start, and whether they have since changed.
    opening: Option<(Pose, f64)>,
    moved: bool,
    /// Whether its title, if it has one, was ever showing.
    titled: bool,
}

/// A claim that does not hold: how bad the miss is, the value that was measured, and the message.
struct Violation(f64, Option<f64>, String);

pub struct Expectations {
    /// The assertions that have not started, with the next to start at the end.
    waiting: Vec<Assertion>,
    running: Vec<Assertion>,
}

impl Expectations {
    pub fn new(context: &ShotContext) -> Self {
        let assertion = |expectation: &Expectation| {
            let start = expectation.at.unwrap_or(context.shot.start);
            let end = expectation.until.or(expectation.at).unwrap_or(context.shot.end);
            Assertion { expectation: expectation.clone(), start, end, opening: None, moved: false, titled: false }
        };
        let mut waiting: Vec<Assertion> = context.shot.expectations.iter().map(assertion).collect();
        waiting.sort_by_key(|assertion| std::cmp::Reverse(assertion.start));
        Self { waiting, running: Vec::new() }
    }

    /// Starts the assertions that are due, each at its own exact instant, and closes those that are over. `now` is
    /// `None` at the end of the shot, when all that remain are due.
    fn advance(&mut self, context: &ShotContext, now: Option<&Sample>, Log { report, spare, .. }: &mut Log) {
        let time = now.map(Sample::time);
        while let Some(mut assertion) = self.waiting.pop_if(|assertion| time.is_none_or(|time| assertion.start <= time))
        {
            if let Some(reason) = assertion.nothing_to_examine(context) {
                assertion.examined_nothing(context, &reason, report);
                continue;
            }
            let actor = assertion.expectation.actor;
            let needs_scenery = assertion.expectation.claims.iter().any(|claim| matches!(claim, Claim::FaceSeen(..)));
            let one_actor_will_do =
                actor.is_some() && !needs_scenery || matches!(assertion.expectation.claims[..], [Claim::Locked(_)]);
            match now.filter(|now| now.time() == assertion.start) {
                Some(now) => assertion.judge(context, now, report),
                None if one_actor_will_do => {
                    assertion.judge(context, spare.actor(context, assertion.start, actor), report)
                }
                None => assertion.judge(context, spare.whole(context, assertion.start), report),
            }
            self.running.push(assertion);
        }
        for assertion in self.running.extract_if(.., |assertion| time.is_none_or(|time| assertion.end <= time)) {
            assertion.close(context, spare, report);
        }
    }
}

impl ShotCheck for Expectations {
    fn observe(&mut self, context: &ShotContext, now: &Sample, _: Option<&Sample>, log: &mut Log) {
        self.advance(context, Some(now), log);
        self.running.iter_mut().for_each(|assertion| assertion.judge(context, now, &mut log.report));
    }

    fn finish(&mut self, context: &ShotContext, log: &mut Log) {
        self.advance(context, None, log);
    }
}

impl Assertion {
    /// The reason why this expectation can examine nothing, if that can be told without sampling.
    fn nothing_to_examine(&self, context: &ShotContext) -> Option<String> {
        let shot = context.shot;
        let into_shot = |time: Time| number((time - shot.start).seconds());
        let outside = [self.start, self.end].into_iter().find(|time| !(shot.start..=shot.end).contains(time));
        if self.expectation.claims.is_empty() {
            Some("it claims nothing; add a key such as `screen`, `range` or `value`".to_owned())
        } else if let Some(time) = outside {
            Some(format!("{} s is outside the shot, which lasts {} s", into_shot(time), into_shot(shot.end)))
        } else {
            (self.expectation.until.is_some() && self.end <= self.start)
                .then(|| "its `until` is not after its `at`".to_owned())
        }
    }

    fn examined_nothing(&self, context: &ShotContext, reason: &str, report: &mut Report) {
        report.add(context.fault(Code::Expect, self.start, self.expectation.place), || {
            (
                format!("this expectation examined nothing: {reason}"),
                "mend it or remove it; plain times count from the shot's start",
            )
        });
    }

    fn judge(&mut self, context: &ShotContext, sample: &Sample, report: &mut Report) {
        for index in 0..self.expectation.claims.len() {
            if let Some(violation) = self.test(context, sample, self.expectation.claims[index]) {
                self.fail(context, sample.time(), index, violation, report);
            }
        }
    }

    fn fail(
        &self,
        context: &ShotContext,
        time: Time,
        claim: usize,
        Violation(badness, value, message): Violation,
        report: &mut Report,
    ) {
        let fault = context.fault(Code::Expect, time, self.expectation.place).about(claim);
        report.add(value.map_or(fault, |value| fault.high(value)).ranked(badness), || (message, HINT));
    }

    fn close(mut self, context: &ShotContext, spare: &mut SpareSamples, report: &mut Report) {
        let has = |wanted: fn(&Claim) -> bool| self.expectation.claims.iter().position(wanted);
        if has(|claim| matches!(claim, Claim::TitleMark(..))).is_some() && !self.titled {
            self.examined_nothing(context, "the title is not showing then", report);
        }
        let Some(claim) = has(|claim| matches!(claim, Claim::Locked(_))) else { return };
        // Stillness takes time to show, so an instant is compared with the frames on either side.
        if self.start == self.end {
            for time in [self.start - context.frame(), self.start + context.frame()] {
                if let Some(violation) =
                    self.test(context, spare.actor(context, time, None), self.expectation.claims[claim])
                {
                    self.fail(context, self.start, claim, violation, report);
                }
            }
        }
        if self.expectation.claims[claim] == Claim::Locked(false) && !self.moved {
            let violation = Violation(0.0, None, "the camera and lens stay still, but are expected to move".to_owned());
            self.fail(context, self.start, claim, violation, report);
        }
    }

    fn test(&mut self, context: &ShotContext, sample: &Sample, claim: Claim) -> Option<Violation> {
        let (film, frame, within) = (context.film, &sample.frame, self.expectation.within);
        let off = |miss: f64| Some(miss).filter(|&miss| miss > within + ROUNDING);
        let scalar = |what: &dyn Fn() -> String, found: f64, wanted: f64| {
            let message =
                |miss| format!("{} is {}, which is {} from the expected {wanted}", what(), number(found), number(miss));
            off((found - wanted).abs()).map(|miss| Violation(miss, Some(found), message(miss)))
        };
        let placed = |what: &dyn Fn() -> String, found: Option<[f64; 2]>, wanted| match found {
            Some(found) => off(gap(found, wanted)).map(|miss| {
                Violation(
                    miss,
                    Some(miss),
                    format!(
                        "{} is at {}, which is {} from the expected {}",
                        what(),
                        mark(found),
                        number(miss),
                        mark(wanted)
                    ),
                )
            }),
            None => Some(Violation(
                f64::MAX,
                None,
                format!("{} is behind the camera, but is expected at {}", what(), mark(wanted)),
            )),
        };
        let flag = |actor: usize, found: bool, wanted: bool, state: &str| {
            let message = || {
                format!(
                    "{} is {}{state}, against what is expected",
                    context.name(actor),
                    if found { "" } else { "not " }
                )
            };
            (found != wanted).then(|| Violation(0.0, None, message()))
        };
        let title = |title: usize| format!("title `{}`", film.titles()[title].name);
        match claim {
            Claim::Mark(actor, wanted) => placed(&|| context.name(actor), frame.screen(actor), wanted),
            Claim::Width(actor, wanted) => match sample.width(context, actor) {
                0.0 if wanted > 0.0 => {
                    Some(Violation(0.0, None, format!("{} has no shape or `size` to measure", context.name(actor))))
                }
                width => scalar(&|| format!("the width of {}", context.name(actor)), width, wanted),
            },
            Claim::Range(actor, wanted) => {
                let found = frame.range(actor);
                off((found - wanted).abs() / wanted.max(ROUNDING)).map(|miss| {
                    Violation(
                        miss,
                        Some(found),
                        format!(
                            "{} is {} away, but is expected at {}",
                            context.name(actor),
                            length(found),
                            length(wanted)
                        ),
                    )
                })
            }
            Claim::Visible(actor, wanted) => flag(actor, frame.actors[actor].visible, wanted, "visible"),
            Claim::InFrame(actor, wanted) => flag(actor, sample.shows(actor), wanted, "in frame"),
            Claim::Readable(actor, pixels) => unreadable(context, sample, actor, pixels),
            Claim::Eyes(actor, _) | Claim::Head(actor, _) | Claim::FaceSeen(actor, _) | Claim::FaceAngle(actor, _) => {
                let name = context.name(actor);
                let Some(person) = context.stage.person(frame, actor) else {
                    return Some(Violation(
                        0.0,
                        None,
                        format!("{name} is not built like a person, so it has no face to measure"),
                    ));
                };
                let face = person.reading(
                    &context.stage.scenery_of(frame, sample.visible()),
                    &frame.camera,
                    frame.lens.projection(),
                );
                let seen =
                    if face.screen.is_some_and(is_in_frame) && frame.actors[actor].visible { face.seen } else { 0.0 };
                match claim {
                    Claim::Eyes(_, wanted) => {
                        placed(&|| format!("the point between the eyes of {name}"), face.screen, wanted)
                    }
                    Claim::Head(_, wanted) => {
                        scalar(&|| format!("the head of {name}, as a share of the frame,"), face.height, wanted)
                    }
                    Claim::FaceSeen(_, least) if seen < least => {
                        scalar(&|| format!("the share of the face of {name} that is seen"), seen, least)
                    }
                    Claim::FaceAngle(_, most) if face.angle > most => {
                        scalar(&|| format!("the angle of the face of {name}"), face.angle, most)
                    }
                    _ => None,
                }
            }
            Claim::TitleMark(index, wanted) => {
                let [first, .., gone] = film.titles()[index].window;
                let showing = (first..=gone).contains(&frame.time);
                self.titled |= showing;
                placed(&|| title(index), Some(frame.titles[index].screen), wanted).filter(|_| showing)
            }
            Claim::TitleOpacity(index, wanted) => {
                scalar(&|| format!("the opacity of {}", title(index)), frame.titles[index].opacity, wanted)
            }
            Claim::Signal(signal, wanted) => {
                scalar(&|| format!("signal `{}`", film.signals()[signal]), frame.signals[signal], wanted)
            }
            Claim::Effect(effect, wanted) => {
                scalar(&|| format!("effect `{}`", film.effects()[effect]), frame.effects[effect].value, wanted)
            }
            Claim::Locked(wanted) => {
                let (pose, fov) = *self.opening.get_or_insert((frame.camera, frame.lens.fov));
                let changes = [
                    (sample.eye().distance(pose.position.into()), "the camera moves", " m"),
                    (rotation::between(pose.rotation, frame.camera.rotation), "the camera turns", "°"),
                    ((frame.lens.fov - fov).abs(), "the field of view changes", "°"),
                ];
                let (change, what, unit) = changes.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
                self.moved |= off(change).is_some();
                off(change).filter(|_| wanted).map(|change| {
                    Violation(
                        change,
                        Some(change),
                        format!("{what} by {}{unit}, but is expected to be locked", number(change)),
                    )
                })
            }
        }
    }
}

fn unreadable(context: &ShotContext, sample: &Sample, actor: usize, pixels: f64) -> Option<Violation> {
    let (frame, name) = (&sample.frame, context.name(actor));
    let Some(counter) = context.film.counters().iter().find(|counter| counter.actor == actor) else {
        return Some(Violation(0.0, None, format!("{name} is not a `counter`, so there is nothing to read")));
    };
    let face = frame.actors[actor].body.and_then(|body| context.stage.bounds(body)).map_or(0.0, |[_, most]| most[2]);
    let (axes, [width, height]) = (basis(frame, actor), counter.size);
    let point = |x: f64, y: f64| sample.position(actor) + axes * DVec3::new(0.5 * width * x, 0.5 * height * y, face);
    let seen =
        |x, y| frame.project(point(x, y).into()).filter(|&mark| is_in_frame(mark) && frame.actors[actor].visible);
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].into_iter().all(|(x, y)| seen(x, y).is_some());
    let Some((top, bottom)) = seen(0.0, 1.0).zip(seen(0.0, -1.0)).filter(|_| corners) else {
        return Some(Violation(4.0, None, format!("the digits of {name} are not all in frame")));
    };
    // In the counter's own axes, so that lens compensation does not skew the angle.
    let angle = rotation::separation((axes.inverse() * (sample.eye() - point(0.0, 0.0))).into(), [0.0, 0.0, 1.0]);
    let high = ROWS * libm::hypot((top[0] - bottom[0]) * frame.lens.aspect, top[1] - bottom[1]);
    if angle > counter.viewing_angle {
        let (found, limit) = (number(angle), number(counter.viewing_angle));
        Some(Violation(
            2.0 + angle / 180.0,
            Some(angle),
            format!("{name} is seen from {found}° off its face, and cannot be read past {limit}°"),
        ))
    } else {
        (high < pixels).then(|| {
            Violation(
                1.0 - high / pixels,
                Some(high),
                format!("the digits of {name} are {} pixels high, but {pixels} are expected", number(high)),
            )
        })
    }
}
