//! A subject that is out of frame, or behind something.

use crate::code::Code;
use crate::film_context::FilmContext;
use crate::report::Fault;
use crate::sample::Sample;
use crate::shot_check::{Log, ShotCheck};
use crate::shot_context::ShotContext;
use crate::words;
use shotlist::inspect::PositionKind;
use shotlist::{Place, Time};

/// Seconds for which a lagging aim may lose its subject.
const LOST: f64 = 0.5;
/// The share of its time in frame that the camera's subject, and an actor on a pass, may be hidden for.
const HIDDEN: [f64; 2] = [0.5, 0.9];
/// To bound the cost, rays are cast only every `RAY_FRAMES` frames, and for about `MOST_CAST` actors of a crowd.
const RAY_FRAMES: i64 = 4;
const MOST_CAST: usize = 8;

/// Actors of which at least one should be seen.
#[derive(Default)]
struct Subject {
    actors: Vec<usize>,
    is_aimed_at: bool,
    place: Place,
    framed: bool,
    /// When it was first drawn out of frame, and for how many seconds in all.
    missing: Option<(Time, f64)>,
    casts: u32,
    /// When it was first hidden and by what, and at how many casts.
    hidden: Option<(Time, usize, u32)>,
}

pub struct Subjects(Vec<Subject>);

impl Subjects {
    pub fn new(context: &ShotContext) -> Self {
        let aimed_at = Subject {
            actors: context.subjects.clone(),
            is_aimed_at: true,
            place: context.aim_place(None),
            ..Subject::default()
        };
        let pass =
            |actor| Subject { actors: vec![actor], place: context.position_place(Some(actor)), ..Subject::default() };
        let passes = context.passes().filter(|actor| context.subjects.first() != Some(actor)).map(pass);
        Self(std::iter::once(aimed_at).chain(passes).collect())
    }
}

impl ShotCheck for Subjects {
    fn observe(&mut self, context: &ShotContext, now: &Sample, _: Option<&Sample>, _: &mut Log) {
        // During a blend the camera is still on its way.
        let arrived = now.time() >= context.shot.start + context.shot.blend;
        let casts = now.number.is_some_and(|number| number % RAY_FRAMES == 0);
        for (index, subject) in self.0.iter_mut().enumerate() {
            let mut framed = subject.actors.iter().copied().filter(|&actor| now.visibility[actor].framed).peekable();
            subject.framed |= framed.peek().is_some();
            if now.covered || !arrived {
                continue;
            }
            if framed.peek().is_none() {
                if subject.actors.iter().any(|&actor| now.visibility[actor].drawn) {
                    subject.missing.get_or_insert((now.time(), 0.0)).1 += now.lasts;
                }
            } else if casts && index <= MOST_CAST {
                subject.casts += 1;
                let occluders: Option<Vec<usize>> =
                    framed.take(MOST_CAST).map(|actor| now.occluder(context, actor)).collect();
                if let Some(occluders) = occluders {
                    subject.hidden.get_or_insert((now.time(), occluders[0], 0)).2 += 1;
                }
            }
        }
    }

    fn finish(&mut self, context: &ShotContext, log: &mut Log) {
        for subject in &self.0 {
            let name = || context.name(subject.actors[0]);
            let trails = || {
                subject.is_aimed_at && ["lag", "dead_zone"].iter().any(|key| context.has_key(&["camera", "aim", key]))
            };
            if let Some((time, seconds)) =
                subject.missing.filter(|missing| !subject.framed || (missing.1 > LOST && trails()))
            {
                log.report.add(context.fault(Code::SubjectOutOfFrame, time, subject.place).high(seconds), || {
                    match subject.framed {
                        true => (
                            format!("the aim trails {} out of frame for {} s", name(), words::number(seconds)),
                            "shorten the aim's `lag`, or widen the lens",
                        ),
                        false => (
                            format!("{} is never in frame in this shot", name()),
                            "`shotlist probe` says where it lands: bring its mark within 0 to 1",
                        ),
                    }
                });
            }
            if let Some((time, occluder, count)) = subject.hidden {
                let share = f64::from(count) / f64::from(subject.casts);
                let place = if subject.is_aimed_at { context.position_place(None) } else { subject.place };
                if share > HIDDEN[usize::from(!subject.is_aimed_at)] {
                    log.report.add(context.fault(Code::SubjectHidden, time, place).high(share), || {
                        (
                            format!(
                                "{} is hidden behind {} for {} of its time in frame",
                                name(),
                                context.name(occluder),
                                words::percent(share)
                            ),
                            match context.camera.position {
                                // Pulling in would leave the heads out of frame.
                                PositionKind::Coverage { .. } => {
                                    "take the other `side` or another `angle`, or hide what is in the way for this shot"
                                }
                                _ => {
                                    "move the camera, set its `keep_in_view`, or hide what is in the way for this shot"
                                }
                            },
                        )
                    });
                }
            }
        }
    }
}

/// Reports a film in which nothing is ever in frame, which usually means that the camera faces the wrong way.
pub fn anything_at_all(context: &FilmContext, log: &mut Log) {
    let film = context.film;
    let said = log.report.has(Code::SubjectOutOfFrame);
    if log.drew_something && !log.showed_something && !said && !context.has_live_actors {
        let fault = Fault::new(Code::SubjectOutOfFrame, 0, Time::ZERO, context.place(0, &["camera"]));
        log.report.add(fault.high(film.length().seconds()), || {
            (
                "no actor is ever in frame".to_owned(),
                "the camera faces −Z unless it is told otherwise: give it `aim.look_at`",
            )
        });
    }
}
