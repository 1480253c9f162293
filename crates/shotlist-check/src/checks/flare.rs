//! A flare that marks a craft's departure, but is placed away from the point where the craft vanishes.

use crate::code::Code;
use crate::sample::{Sample, gap, is_in_frame};
use crate::shot_check::{Log, ShotCheck};
use crate::shot_context::ShotContext;
use crate::words;
use shotlist::Time;
use shotlist::inspect::PositionKind;
use shotlist_math::rotation;

const EFFECTS: [&str; 3] = ["spike", "streak", "flash"];
/// A flare may be this share of the frame away from the craft.
const OFF: f64 = 0.03;
/// A craft has left once its width is below this share of the frame.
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
    pub fn new(context: &ShotContext) -> Self {
        let mut lines =
            context.passes().filter(|&actor| matches!(context.cast[actor].position, PositionKind::Line { .. }));
        let (Some(craft), None) = (lines.next(), lines.next()) else { return Self { flares: Vec::new(), craft: 0 } };
        let flare = |name| {
            let effect = context
                .has_key(&["effects", name, "screen"])
                .then(|| context.film.effects().iter().position(|effect| effect == name))??;
            Some(Flare { name, effect, least: f64::INFINITY, peak: (0.0, Time::ZERO) })
        };
        Self { flares: EFFECTS.into_iter().filter_map(flare).collect(), craft }
    }
}

impl ShotCheck for Flares {
    fn observe(&mut self, _: &ShotContext, now: &Sample, _: Option<&Sample>, _: &mut Log) {
        for flare in &mut self.flares {
            let drive = now.frame.effects[flare.effect].value;
            flare.least = flare.least.min(drive);
            flare.peak = if drive > flare.peak.0 { (drive, now.time()) } else { flare.peak };
        }
    }

    fn finish(&mut self, context: &ShotContext, log: &mut Log) {
        // A flare that never goes out is a star or a lamp, and has nothing to do with the craft.
        for flare in self.flares.iter().filter(|flare| flare.least <= 0.0 && flare.peak.0 > 0.0) {
            self.judge(context, flare, log);
        }
    }
}

impl Flares {
    fn judge(&self, context: &ShotContext, flare: &Flare, log: &mut Log) -> Option<()> {
        let (craft, time) = (self.craft, flare.peak.1);
        let opening = log.spare.actor(context, context.shot.start, Some(craft));
        let (set_out_from, first_range) = (opening.position(craft), opening.frame.range(craft));
        let sample = log.spare.whole(context, time);
        let course = rotation::unrotate(sample.frame.camera.rotation, (sample.position(craft) - set_out_from).into());
        let vanishing = sample.frame.lens.projection().project(course).filter(|&mark| is_in_frame(mark))?;
        let mark = sample.frame.effects[flare.effect].screen?;
        let off = gap(mark, vanishing).min(gap(mark, sample.frame.screen(craft)?));
        let has_gone = sample.width(context, craft) < GONE && sample.frame.range(craft) > 4.0 * first_range;
        if has_gone && off > OFF {
            let place = context.place(context.index, &["effects", flare.name, "screen"]);
            log.report.add(context.fault(Code::FlareOffLine, time, place).high(off), || {
                (
                    format!(
                        "{} leaves towards {}, but `{}` appears at {}",
                        context.name(craft),
                        words::mark(vanishing),
                        flare.name,
                        words::mark(mark)
                    ),
                    format!("say it once: replace `screen` by `target = {:?}`", context.film.actors()[craft].name),
                )
            });
        }
        Some(())
    }
}
