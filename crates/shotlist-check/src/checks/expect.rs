//! What the author says must be true of a shot.

use crate::code::Code;
use crate::report::Report;
use crate::staging::Staging;
use crate::sweep::{Log, Watch};
use crate::view::{Glance, View, basis, gap, is_in_frame};
use crate::words::{length, mark, number};
use glam::DVec3;
use shotlist::inspect::{Claim, Expectation};
use shotlist::{Pose, Time};
use shotlist_math::rotation;

/// Rounding must not fail an exact claim.
const ROUNDING: f64 = 1e-9;
/// The picture's height that `readable` counts pixels in.
const ROWS: f64 = 1080.0;

const HINT: &str = "mend the shot; or, if it is now as you want it, the expectation or its `within`";

/// An expectation over `start..end`, or at `start` alone if they are equal.
struct Trial {
    expectation: Expectation,
    start: Time,
    end: Time,
    /// The camera and field of view at the start, and whether they have since changed.
    opening: Option<(Pose, f64)>,
    moved: bool,
    /// Whether its title, if it has one, was ever showing.
    titled: bool,
}

/// A claim that does not hold: how badly, what was measured, and what to say.
struct Breach(f64, Option<f64>, String);

pub struct Expectations {
    /// Latest start first.
    waiting: Vec<Trial>,
    running: Vec<Trial>,
    glance: Glance,
}

impl Expectations {
    pub fn new(staging: &Staging) -> Self {
        let trial = |expectation: &Expectation| {
            let start = expectation.at.unwrap_or(staging.shot.start);
            let end = expectation.until.or(expectation.at).unwrap_or(staging.shot.end);
            Trial { expectation: expectation.clone(), start, end, opening: None, moved: false, titled: false }
        };
        let mut waiting: Vec<Trial> = staging.shot.expectations.iter().map(trial).collect();
        waiting.sort_by_key(|trial| std::cmp::Reverse(trial.start));
        Self { waiting, running: Vec::new(), glance: Glance::default() }
    }

    /// Starts the trials that are due, each at its own exact instant, and closes those that are over.
    fn advance(&mut self, staging: &Staging, now: Option<&View>, report: &mut Report) {
        let time = now.map(View::time);
        while let Some(mut trial) = self.waiting.pop_if(|trial| time.is_none_or(|time| trial.start <= time)) {
            if let Some(reason) = trial.is_void(staging) {
                trial.examined_nothing(staging, &reason, report);
                continue;
            }
            let actor = trial.expectation.actor;
            let glance_will_do = actor.is_some() || matches!(trial.expectation.claims[..], [Claim::Locked(_)]);
            match now.filter(|now| now.time() == trial.start) {
                Some(now) => trial.judge(staging, now, report),
                None if glance_will_do => trial.judge(staging, self.glance.at(staging, trial.start, actor), report),
                None => trial.judge(staging, &View::of(staging, trial.start), report),
            }
            self.running.push(trial);
        }
        for trial in self.running.extract_if(.., |trial| time.is_none_or(|time| trial.end <= time)) {
            trial.close(staging, &mut self.glance, report);
        }
    }
}

impl Watch for Expectations {
    fn see(&mut self, staging: &Staging, now: &View, _: Option<&View>, log: &mut Log) {
        self.advance(staging, Some(now), &mut log.report);
        self.running.iter_mut().for_each(|trial| trial.judge(staging, now, &mut log.report));
    }

    fn finish(&mut self, staging: &Staging, log: &mut Log) {
        self.advance(staging, None, &mut log.report);
    }
}

impl Trial {
    /// Why there is nothing to examine, if that is plain from the start.
    fn is_void(&self, staging: &Staging) -> Option<String> {
        let shot = staging.shot;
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

    fn examined_nothing(&self, staging: &Staging, reason: &str, report: &mut Report) {
        report.add(staging.fault(Code::Expect, self.start, self.expectation.place), || {
            (
                format!("this expectation examined nothing: {reason}"),
                "mend it or remove it; plain times count from the shot's start",
            )
        });
    }

    fn judge(&mut self, staging: &Staging, view: &View, report: &mut Report) {
        for index in 0..self.expectation.claims.len() {
            if let Some(breach) = self.test(staging, view, self.expectation.claims[index]) {
                self.fail(staging, view.time(), index, breach, report);
            }
        }
    }

    fn fail(
        &self,
        staging: &Staging,
        time: Time,
        claim: usize,
        Breach(badness, value, message): Breach,
        report: &mut Report,
    ) {
        let fault = staging.fault(Code::Expect, time, self.expectation.place).about(claim);
        report.add(value.map_or(fault, |value| fault.high(value)).ranked(badness), || (message, HINT));
    }

    fn close(mut self, staging: &Staging, glance: &mut Glance, report: &mut Report) {
        let has = |wanted: fn(&Claim) -> bool| self.expectation.claims.iter().position(wanted);
        if has(|claim| matches!(claim, Claim::TitleMark(..))).is_some() && !self.titled {
            self.examined_nothing(staging, "the title is not showing then", report);
        }
        let Some(claim) = has(|claim| matches!(claim, Claim::Locked(_))) else { return };
        // Stillness takes time to show, so an instant is compared with the frames on either side.
        if self.start == self.end {
            for time in [self.start - staging.frame(), self.start + staging.frame()] {
                if let Some(breach) = self.test(staging, glance.at(staging, time, None), self.expectation.claims[claim])
                {
                    self.fail(staging, self.start, claim, breach, report);
                }
            }
        }
        if self.expectation.claims[claim] == Claim::Locked(false) && !self.moved {
            let breach = Breach(0.0, None, "the camera and lens stay still, but are expected to move".to_owned());
            self.fail(staging, self.start, claim, breach, report);
        }
    }

    fn test(&mut self, staging: &Staging, view: &View, claim: Claim) -> Option<Breach> {
        let (film, frame, within) = (staging.film, &view.frame, self.expectation.within);
        let off = |miss: f64| Some(miss).filter(|&miss| miss > within + ROUNDING);
        let scalar = |what: &dyn Fn() -> String, found: f64, wanted: f64| {
            let message =
                |miss| format!("{} is {}, which is {} from the expected {wanted}", what(), number(found), number(miss));
            off((found - wanted).abs()).map(|miss| Breach(miss, Some(found), message(miss)))
        };
        let placed = |what: &dyn Fn() -> String, found: Option<[f64; 2]>, wanted| match found {
            Some(found) => off(gap(found, wanted)).map(|miss| {
                Breach(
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
            None => Some(Breach(
                f64::MAX,
                None,
                format!("{} is behind the camera, but is expected at {}", what(), mark(wanted)),
            )),
        };
        let flag = |actor: usize, found: bool, wanted: bool, state: &str| {
            let message = || {
                format!(
                    "{} is {}{state}, against what is expected",
                    staging.name(actor),
                    if found { "" } else { "not " }
                )
            };
            (found != wanted).then(|| Breach(0.0, None, message()))
        };
        let title = |title: usize| format!("title `{}`", film.titles()[title].name);
        match claim {
            Claim::Mark(actor, wanted) => placed(&|| staging.name(actor), frame.screen(actor), wanted),
            Claim::Width(actor, wanted) => match view.width(staging, actor) {
                0.0 if wanted > 0.0 => {
                    Some(Breach(0.0, None, format!("{} has no shape or `size` to measure", staging.name(actor))))
                }
                width => scalar(&|| format!("the width of {}", staging.name(actor)), width, wanted),
            },
            Claim::Range(actor, wanted) => {
                let found = frame.range(actor);
                off((found - wanted).abs() / wanted.max(ROUNDING)).map(|miss| {
                    Breach(
                        miss,
                        Some(found),
                        format!(
                            "{} is {} away, but is expected at {}",
                            staging.name(actor),
                            length(found),
                            length(wanted)
                        ),
                    )
                })
            }
            Claim::Visible(actor, wanted) => flag(actor, frame.actors[actor].visible, wanted, "visible"),
            Claim::InFrame(actor, wanted) => flag(actor, view.shows(actor), wanted, "in frame"),
            Claim::Readable(actor, pixels) => unreadable(staging, view, actor, pixels),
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
                    (view.eye().distance(pose.position.into()), "the camera moves", " m"),
                    (rotation::between(pose.rotation, frame.camera.rotation), "the camera turns", "°"),
                    ((frame.lens.fov - fov).abs(), "the field of view changes", "°"),
                ];
                let (change, what, unit) = changes.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
                self.moved |= off(change).is_some();
                off(change).filter(|_| wanted).map(|change| {
                    Breach(
                        change,
                        Some(change),
                        format!("{what} by {}{unit}, but is expected to be locked", number(change)),
                    )
                })
            }
        }
    }
}

fn unreadable(staging: &Staging, view: &View, actor: usize, pixels: f64) -> Option<Breach> {
    let (frame, name) = (&view.frame, staging.name(actor));
    let Some(counter) = staging.film.counters().iter().find(|counter| counter.actor == actor) else {
        return Some(Breach(0.0, None, format!("{name} is not a `counter`, so there is nothing to read")));
    };
    let face = frame.actors[actor].body.and_then(|body| staging.stage.bounds(body)).map_or(0.0, |[_, most]| most[2]);
    let (axes, [width, height]) = (basis(frame, actor), counter.size);
    let point = |x: f64, y: f64| view.position(actor) + axes * DVec3::new(0.5 * width * x, 0.5 * height * y, face);
    let seen =
        |x, y| frame.project(point(x, y).into()).filter(|&mark| is_in_frame(mark) && frame.actors[actor].visible);
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].into_iter().all(|(x, y)| seen(x, y).is_some());
    let Some((top, bottom)) = seen(0.0, 1.0).zip(seen(0.0, -1.0)).filter(|_| corners) else {
        return Some(Breach(4.0, None, format!("the digits of {name} are not all in frame")));
    };
    // In the counter's own axes, so that lens compensation does not skew the angle.
    let angle = rotation::separation((axes.inverse() * (view.eye() - point(0.0, 0.0))).into(), [0.0, 0.0, 1.0]);
    let high = ROWS * libm::hypot((top[0] - bottom[0]) * frame.lens.aspect, top[1] - bottom[1]);
    if angle > counter.viewing_angle {
        let (found, limit) = (number(angle), number(counter.viewing_angle));
        Some(Breach(
            2.0 + angle / 180.0,
            Some(angle),
            format!("{name} is seen from {found}° off its face, and cannot be read past {limit}°"),
        ))
    } else {
        (high < pixels).then(|| {
            Breach(
                1.0 - high / pixels,
                Some(high),
                format!("the digits of {name} are {} pixels high, but {pixels} are expected", number(high)),
            )
        })
    }
}
