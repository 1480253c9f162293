//! Seeking must equal playing. Only Rust code that takes part in a film can break that.

use crate::code::Code;
use crate::sample::Sample;
use crate::shot_check::{Log, ShotCheck};
use crate::shot_context::ShotContext;
use shotlist::Frame;

/// A frame from the middle of the shot, to be sampled again once the shot has played.
#[derive(Default)]
pub struct Repeat(Option<Frame>);

impl ShotCheck for Repeat {
    fn observe(&mut self, context: &ShotContext, now: &Sample, _: Option<&Sample>, _: &mut Log) {
        if context.film.has_participants()
            && self.0.is_none()
            && now.time() - context.shot.start >= context.shot.end - now.time()
        {
            self.0 = Some(now.frame.clone());
        }
    }

    fn finish(&mut self, context: &ShotContext, log: &mut Log) {
        let Some(played) = &self.0 else { return };
        let mut sought = Frame::default();
        context.stage.sample_shot(context.index, played.time, &mut sought);
        if sought != *played {
            let actor = (0..sought.actors.len()).find(|&actor| sought.actors[actor] != played.actors[actor]);
            // Participants have no place in the text, and are the same in every shot.
            log.report.add(context.fault(Code::Unrepeatable, played.time, context.film.shots()[0].place), || {
                let what = if actor.is_some() || sought.camera != played.camera {
                    context.name(actor.filter(|_| sought.camera == played.camera))
                } else {
                    "an effect".to_owned()
                };
                (
                    format!("{what} differs when the same instant is sampled twice"),
                    "a participant must depend on its `Moment` alone: no clock, counter or random generator",
                )
            });
        }
    }
}
