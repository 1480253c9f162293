//! The checks. Each is one file, and one line here.

mod bodies;
mod camera_inside;
mod clamps;
mod crab;
mod cues;
mod cut;
mod empty;
mod expect;
mod faces;
mod flare;
mod flash;
mod hands;
mod held;
mod housekeeping;
mod keys;
mod kick;
mod light;
mod lurch;
mod repeat;
mod rig;
mod subject;
mod titles;
mod voices;
mod whip;

pub use cut::cut;

use crate::film_context::FilmContext;
use crate::shot_check::{Log, ShotCheck};
use crate::shot_context::ShotContext;

/// The checks that follow a shot through time.
pub fn shot_checks(context: &ShotContext) -> Vec<Box<dyn ShotCheck>> {
    vec![
        Box::new(expect::Expectations::new(context)),
        Box::new(held::Held::new(context)),
        Box::new(crab::Crab::new(context)),
        Box::new(whip::Whip::default()),
        Box::new(lurch::Lurch::default()),
        Box::new(empty::Emptiness::default()),
        Box::new(camera_inside::CameraInside),
        Box::new(clamps::Clamps::new(context)),
        Box::new(subject::Subjects::new(context)),
        Box::new(faces::Faces::new(context)),
        Box::new(bodies::Bodies::default()),
        Box::new(light::Darkness::new(context)),
        Box::new(light::RigLights::default()),
        Box::new(flash::Flashes::default()),
        Box::new(flare::Flares::new(context)),
        Box::new(titles::Titles::new(context)),
        Box::new(cues::Counters),
        Box::new(kick::Kicks),
        Box::new(rig::Rig::new(context)),
        Box::new(hands::Hands::new(context)),
        Box::new(repeat::Repeat::default()),
    ]
}

/// The checks that read the film as written, or that look across its cuts once it has been swept.
pub fn whole_film(context: &FilmContext, log: &mut Log) {
    keys::check(context, &mut log.report);
    cues::check(context, &mut log.report);
    voices::check(context, &mut log.report);
    housekeeping::check(context, &mut log.report);
    flash::rate(context, log);
    titles::check(context, log);
    subject::anything_at_all(context, log);
}
