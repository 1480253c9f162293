//! A flare whose typed mark is not where the craft that it belongs to has gone.

use crate::code::Code;
use crate::staging::Staging;
use crate::sweep::{Log, Watch};
use crate::view::{View, gap, is_in_frame};
use crate::words;
use shotlist::Time;
use shotlist::inspect::PositionKind;
use shotlist_math::rotation;

const EFFECTS: [&str; 3] = ["spike", "streak", "flash"];
/// Shares of the frame: how far off a flare may be, and how small a craft is once it has gone.
const OFF: f64 = 0.03;
const GONE: f64 = 0.05;

struct Flare {
    name: &'static str,
    effect: usize,
    /// Its least drive, and its greatest with the time of that.
    least: f64,
    peak: (f64, Time),
}

pub struct Flares {
    flares: Vec<Flare>,
    craft: usize,
}

impl Flares {
    pub fn new(staging: &Staging) -> Self {
        let mut lines =
            staging.passes().filter(|&actor| matches!(staging.cast[actor].position, PositionKind::Line { .. }));
        let (Some(craft), None) = (lines.next(), lines.next()) else { return Self { flares: Vec::new(), craft: 0 } };
        let flare = |name| {
            let effect = staging
                .says(&["effects", name, "screen"])
                .then(|| staging.film.effects().iter().position(|effect| effect == name))??;
            Some(Flare { name, effect, least: f64::INFINITY, peak: (0.0, Time::ZERO) })
        };
        Self { flares: EFFECTS.into_iter().filter_map(flare).collect(), craft }
    }
}

impl Watch for Flares {
    fn see(&mut self, _: &Staging, now: &View, _: Option<&View>, _: &mut Log) {
        for flare in &mut self.flares {
            let drive = now.frame.effects[flare.effect].value;
            flare.least = flare.least.min(drive);
            flare.peak = if drive > flare.peak.0 { (drive, now.time()) } else { flare.peak };
        }
    }

    fn finish(&mut self, staging: &Staging, log: &mut Log) {
        // One that is always there is a star or a lamp.
        for flare in self.flares.iter().filter(|flare| flare.least <= 0.0 && flare.peak.0 > 0.0) {
            self.judge(staging, flare, log);
        }
    }
}

impl Flares {
    fn judge(&self, staging: &Staging, flare: &Flare, log: &mut Log) -> Option<()> {
        let (craft, time) = (self.craft, flare.peak.1);
        let (opening, view) = (View::of(staging, staging.shot.start), View::of(staging, time));
        let course =
            rotation::unrotate(view.frame.camera.rotation, (view.position(craft) - opening.position(craft)).into());
        let vanishing = view.frame.lens.projection().project(course).filter(|&mark| is_in_frame(mark))?;
        let mark = view.frame.effects[flare.effect].screen?;
        let off = gap(mark, vanishing).min(gap(mark, view.frame.screen(craft)?));
        let has_gone = view.width(staging, craft) < GONE && view.frame.range(craft) > 4.0 * opening.frame.range(craft);
        if has_gone && off > OFF {
            let place = staging.place(staging.index, &["effects", flare.name, "screen"]);
            log.report.add(staging.fault(Code::FlareOffLine, time, place).high(off), || {
                (
                    format!(
                        "{} leaves towards {}, but `{}` appears at {}",
                        staging.name(craft),
                        words::mark(vanishing),
                        flare.name,
                        words::mark(mark)
                    ),
                    format!("say it once: replace `screen` by `target = {:?}`", staging.film.actors()[craft].name),
                )
            });
        }
        Some(())
    }
}
