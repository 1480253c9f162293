//! Seeking must equal playing. Only Rust code that takes part in a film can break that.

use crate::code::Code;
use crate::staging::Staging;
use crate::sweep::{Log, Watch};
use crate::view::View;
use shotlist::Frame;

/// A frame from the middle of the shot, to be sampled again once the shot has played.
#[derive(Default)]
pub struct Repeat(Option<Frame>);

impl Watch for Repeat {
    fn see(&mut self, staging: &Staging, now: &View, _: Option<&View>, _: &mut Log) {
        if self.0.is_none() && now.time() - staging.shot.start >= staging.shot.end - now.time() {
            self.0 = Some(now.frame.clone());
        }
    }

    fn finish(&mut self, staging: &Staging, log: &mut Log) {
        let Some(played) = &self.0 else { return };
        let mut sought = Frame::default();
        staging.stage.sample_shot(staging.index, played.time, &mut sought);
        if sought != *played {
            let actor = staging.actors().find(|&actor| sought.actors[actor] != played.actors[actor]);
            // Participants have no place in the text, and are the same in every shot.
            log.report.add(staging.fault(Code::Unrepeatable, played.time, staging.film.shots()[0].place), || {
                let what = if actor.is_some() || sought.camera != played.camera {
                    staging.name(actor.filter(|_| sought.camera == played.camera))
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
