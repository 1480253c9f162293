//! Everything that sampling looks up instead of remembering: filter grids, opening and closing views, births.

use super::filter::Cell;
use super::{Scene, Scratch};
use crate::blend::View;
use crate::film::Plan;
use crate::inspect::TrackKey;
use crate::limits;
use crate::parts::{Birth, Born};
use crate::role::{Remembering, Who};
use crate::signal::Signal;
use glam::DVec3;
use shotlist_math::{Ease, Interpolation, Pose, Projection, Time};
use std::collections::BTreeSet;

const FINEST_STEP: Time = Time::from_ticks(Time::TICKS_PER_SECOND / 240);

/// Filled in order of time, so that a live run can extend it as it goes and a replay gets the same bits.
#[derive(Clone, Default)]
pub(crate) struct Memory {
    /// The shots that have opened.
    pub shots: Vec<ShotMemory>,
    pub births: Vec<Born>,
    /// How many births, in order of time, are recorded.
    born: usize,
    /// Between grid points. Each shot's grid starts at its start, and has a last point at its end.
    step: Time,
    /// More grid points, in rising order.
    extra: Vec<Time>,
}

#[derive(Clone)]
pub(crate) struct ShotMemory {
    pub opening: (Pose, Projection),
    pub key_light: DVec3,
    pub held: Vec<Pose>,
    /// Its last view, once it is over, if the next shot blends from it.
    pub closing: Option<View>,
    /// The grid points so far.
    times: Vec<Time>,
    /// A row for each grid point, with a cell for each filter.
    cells: Vec<Cell>,
    width: usize,
}

impl ShotMemory {
    pub fn last_row(&self) -> &[Cell] {
        &self.cells[self.cells.len() - self.width..]
    }

    /// A filter's cell at the last grid point before `time`, and the seconds since then.
    #[inline]
    pub fn before(&self, time: Time, filter: usize) -> Option<(Cell, f64)> {
        let row = self.times.partition_point(|&point| point < time).saturating_sub(1);
        Some((*self.cells.get(row * self.width + filter)?, (time - self.times[row]).seconds()))
    }
}

impl Memory {
    /// Empty, with the finest step that fits the budget; `None` if not even a step for each shot does.
    pub fn new(plan: &Plan) -> Option<Self> {
        let row_bytes = |shot: usize| match plan.shot_plans[shot].filters {
            0 => 0,
            filters => filters * size_of::<Cell>() + size_of::<Time>(),
        };
        let room = limits::GRID_BYTES.checked_sub((0..plan.shots.len()).map(|shot| 2 * row_bytes(shot)).sum())?;
        let mut extra = if plan.most_filters > 0 { around_jumps(plan) } else { Vec::new() };
        let mut extra_bytes: usize = extra.iter().map(|&time| row_bytes(plan.shot_at(time))).sum();
        if extra_bytes > room / 2 {
            (extra, extra_bytes) = (Vec::new(), 0);
        }
        let byte_ticks = plan
            .shots
            .iter()
            .enumerate()
            .map(|(index, shot)| row_bytes(index) as f64 * (shot.end - shot.start).ticks() as f64);
        let step = Time::from_ticks((byte_ticks.sum::<f64>() / (room - extra_bytes).max(1) as f64).ceil() as i64);
        let step = step.clamp(FINEST_STEP, plan.length().max(FINEST_STEP));
        Some(Self { shots: Vec::new(), births: vec![Born::default(); plan.births.len()], born: 0, step, extra })
    }

    /// The grid point after `reached`.
    fn next_point(&self, shot: &crate::Shot, reached: Time) -> Time {
        let steps = (reached - shot.start).ticks() / self.step.ticks() + 1;
        let regular = (shot.start + Time::from_ticks(steps * self.step.ticks())).min(shot.end);
        self.extra
            .get(self.extra.partition_point(|&point| point <= reached))
            .map_or(regular, |&point| point.min(regular))
    }

    /// Records everything up to and including `until`.
    pub fn extend(&mut self, scene: Scene, until: Time, scratch: &mut Scratch) {
        while let Some(birth) = scene.plan.births.get(self.born).filter(|birth| birth.time <= until) {
            self.extend_grids(scene, birth.time, scratch);
            self.births[birth.slot] = self.measure_birth(scene, birth, scratch);
            self.born += 1;
        }
        self.extend_grids(scene, until, scratch);
    }

    /// The source's pose at a birth, and its velocity up to the tick before, so that a jump on the cue is not speed.
    fn measure_birth(&self, scene: Scene, birth: &Birth, scratch: &mut Scratch) -> Born {
        let (plan, last) = (scene.plan, birth.time - Time::TICK);
        let earlier = (last - FINEST_STEP).max(plan.starts.times[plan.shot_at(last)]);
        let poses = [earlier, last, birth.time]
            .map(|time| scene.sampler(self, plan.shot_at(time), time, scratch).shown(birth.from).pose);
        let [from, to, here] = poses.map(|pose| DVec3::from(pose.position));
        // A cut that puts the source elsewhere has replaced the motion that led up to it.
        let runs_on = plan.shot_at(last) == plan.shot_at(birth.time) || to.distance(here) <= to.distance(from);
        let velocity = if runs_on && earlier < last { (to - from) / (last - earlier).seconds() } else { DVec3::ZERO };
        Born { pose: poses[2], velocity }
    }

    /// Forgets everything after `kept`, or everything.
    pub fn rewind(&mut self, plan: &Plan, kept: Option<Time>) {
        self.born = self.born.min(kept.map_or(0, |kept| plan.births.partition_point(|birth| birth.time <= kept)));
        let Some(kept) = kept else { return self.shots.clear() };
        let index = plan.shot_at(kept);
        self.shots.truncate(index + 1);
        if let Some(shot) = self.shots.get_mut(index).filter(|_| kept < plan.shots[index].end) {
            shot.times.truncate(shot.times.partition_point(|&point| point <= kept));
            shot.cells.truncate(shot.times.len() * shot.width);
            shot.closing = None;
        }
    }

    fn extend_grids(&mut self, scene: Scene, until: Time, scratch: &mut Scratch) {
        let last = scene.plan.shot_at(until);
        for index in self.shots.len().saturating_sub(1)..=last {
            if index == self.shots.len() {
                self.open(scene, index, scratch);
            }
            let shot = &scene.plan.shots[index];
            let width = self.shots[index].width;
            while let Some(&reached) =
                self.shots[index].times.last().filter(|&&reached| width > 0 && reached < shot.end)
            {
                let time = self.next_point(shot, reached);
                if time > until {
                    break;
                }
                step_filters(&mut scene.sampler(self, index, time, scratch));
                self.shots[index].times.push(time);
                self.shots[index].cells.extend_from_slice(&scratch.work.cells[..width]);
            }
            if index < last && scene.plan.shot_plans[index + 1].blend.is_some() {
                let mut cx = scene.sampler(self, index, shot.end, scratch);
                let camera = cx.placed(Who::CAMERA).pose;
                self.shots[index].closing = Some(cx.view(camera));
            }
        }
    }

    fn open(&mut self, scene: Scene, index: usize, scratch: &mut Scratch) {
        let (shot, width) = (&scene.plan.shots[index], scene.plan.shot_plans[index].filters);
        let mut cx = scene.sampler(self, index, shot.start, scratch);
        cx.opening = true;
        step_filters(&mut cx);
        let held = shot.held.iter().map(|&actor| cx.placed(Who::actor(actor)).pose).collect();
        let (opening, key_light) = (cx.opening(index), cx.key_light());
        self.shots.push(ShotMemory {
            opening,
            key_light,
            held,
            closing: None,
            times: vec![shot.start],
            cells: scratch.work.cells[..width].to_vec(),
            width,
        });
    }
}

/// The instants at which a step key or a cue may make a goal jump, and the tick before each. With a grid point on both
/// sides, a filter takes a jump as a jump and not as a ramp.
fn around_jumps(plan: &Plan) -> Vec<Time> {
    let keys = plan.tracks.iter().flat_map(|track| {
        let jumps =
            |pair: &&[TrackKey]| pair[0].ease.map_or(track.spline == Interpolation::Step, |ease| ease == Ease::Hold);
        track.keys.windows(2).filter(jumps).map(|pair| pair[1].time)
    });
    let delayed = plan.signals.iter().filter_map(|signal| match *signal {
        Signal::Count { cue, delay, .. } => Some((cue, delay)),
        _ => None,
    });
    let lists: BTreeSet<(usize, Time)> = (0..plan.cues.len()).map(|cue| (cue, Time::ZERO)).chain(delayed).collect();
    let entries = lists.into_iter().flat_map(|(cue, delay)| plan.cues[cue].times.iter().map(move |&time| time + delay));
    let mut points: Vec<Time> =
        keys.chain(entries).take(limits::ITEMS).flat_map(|time| [time - Time::TICK, time]).collect();
    points.sort_unstable();
    points.dedup();
    points
}

/// Evaluates everything that has a filter, even where this shot has replaced it, so that it runs on through cuts.
fn step_filters(cx: &mut super::Sampler) {
    for item in cx.plan.remembering.iter().chain(&cx.shot.remembering) {
        match item {
            Remembering::Position(who, position) => _ = position.form.eval(cx, cx.at(*who, &position.source)),
            Remembering::Aim(who, aim) => _ = aim.form.eval(cx, cx.at(*who, &aim.source)),
            Remembering::Overlay(overlay) => _ = overlay.eval(cx),
            Remembering::KeepInView(keep) => _ = keep.share(cx),
        }
    }
}
