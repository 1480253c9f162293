//! The checks. Each is one file, and one line here.

mod camera_inside;
mod clamps;
mod crab;
mod cues;
mod cut;
mod empty;
mod expect;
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
mod whip;

pub use cut::cut;
pub use flash::Level;
pub use titles::{Glimpse, Lettering};

use crate::staging::Staging;
use crate::survey::Survey;
use crate::sweep::{Log, Watch};

/// The checks that follow a shot through time.
pub fn watches(staging: &Staging) -> Vec<Box<dyn Watch>> {
    vec![
        Box::new(expect::Expectations::new(staging)),
        Box::new(held::Held::new(staging)),
        Box::new(crab::Crab::new(staging)),
        Box::new(whip::Whip::default()),
        Box::new(lurch::Lurch::default()),
        Box::new(empty::Emptiness::default()),
        Box::new(camera_inside::CameraInside),
        Box::new(clamps::Clamps::new(staging)),
        Box::new(subject::Subjects::new(staging)),
        Box::new(light::Darkness::new(staging)),
        Box::new(light::RigLights::default()),
        Box::new(flash::Flashes::default()),
        Box::new(flare::Flares::new(staging)),
        Box::new(titles::Titles::new(staging)),
        Box::new(cues::Counters),
        Box::new(kick::Kicks),
        Box::new(rig::Rig::new(staging)),
        Box::new(hands::Hands::new(staging)),
        Box::new(repeat::Repeat::default()),
    ]
}

/// The checks that read the film as written, or that look across its cuts once it has been swept.
pub fn whole_film(survey: &Survey, log: &mut Log) {
    keys::check(survey, &mut log.report);
    cues::check(survey, &mut log.report);
    housekeeping::check(survey, &mut log.report);
    flash::rate(survey, log);
    titles::check(survey, log);
    subject::anything_at_all(survey, log);
}
