//! Whatever depends on the past, recorded ahead of time so that sampling can look it up instead of remembering it.
//!
//! That is the state of each filter along a grid, each shot's opening and closing views, and each spawning.

use super::sampler::{Inputs, ShotSampler};
use crate::actors::parts::Spawning;
use crate::camera::blend::Windings;
use crate::data::{FilterState, RoleId, Scratch, Shot, SignalKind, SpawnState, TrackKey, View};
use crate::film::{Filtered, Plan};
use crate::kit::Sampler;
use crate::limits;
use glam::DVec3;
use shotlist_math::{Ease, Interpolation, Pose, Projection, Time};
use std::collections::BTreeSet;

const FINEST_STEP: Time = Time::from_ticks(Time::TICKS_PER_SECOND / 240);

/// It is filled in order of time, so that a live run can extend it as it goes and a replay gets the same bits.
#[derive(Clone, Default)]
pub(crate) struct History {
    /// The shots that have opened.
    pub shots: Vec<ShotHistory>,
    pub spawn_states: Vec<SpawnState>,
    /// How many of the film's spawnings, in order of time, have been recorded.
    recorded: usize,
    /// The time between grid points. Each shot's grid starts at its start, and has a last point at its end.
    step: Time,
    /// More grid points, on both sides of each jump, in rising order.
    extra: Vec<Time>,
}

#[derive(Clone)]
pub(crate) struct ShotHistory {
    pub opening: (Pose, Projection),
    pub key_light: DVec3,
    /// The pose of each actor that it holds, as it opens.
    pub held: Vec<Pose>,
    /// Its last view, once it is over, if the next shot blends from it.
    pub closing: Option<View>,
    /// The way round that its own blend goes.
    pub windings: Windings,
    /// The grid points so far.
    times: Vec<Time>,
    /// A row for each grid point, with a state for each filter.
    states: Vec<FilterState>,
    /// How many filters a row has.
    width: usize,
}

impl ShotHistory {
    pub fn last_row(&self) -> &[FilterState] {
        &self.states[self.states.len() - self.width..]
    }

    /// A filter's state at the last grid point before `time`, and the seconds since then.
    #[inline]
    pub fn before(&self, time: Time, filter: usize) -> Option<(FilterState, f64)> {
        let row = self.times.partition_point(|&point| point < time).saturating_sub(1);
        Some((*self.states.get(row * self.width + filter)?, (time - self.times[row]).seconds()))
    }
}

impl History {
    /// An empty history, with the finest step that fits the budget. It is `None` if not even one step a shot fits.
    pub fn new(plan: &Plan) -> Option<Self> {
        let row_bytes = |shot: usize| match plan.shot_plans[shot].filters {
            0 => 0,
            filters => filters * size_of::<FilterState>() + size_of::<Time>(),
        };
        let room =
            limits::GRID_BYTES.checked_sub((0..plan.outline.shots.len()).map(|shot| 2 * row_bytes(shot)).sum())?;
        let mut extra = if plan.most_filters > 0 { around_jumps(plan) } else { Vec::new() };
        let mut extra_bytes: usize = extra.iter().map(|&time| row_bytes(plan.outline.shot_at(time))).sum();
        if extra_bytes > room / 2 {
            (extra, extra_bytes) = (Vec::new(), 0);
        }
        let byte_ticks = plan
            .outline
            .shots
            .iter()
            .enumerate()
            .map(|(index, shot)| row_bytes(index) as f64 * (shot.end - shot.start).ticks() as f64);
        let step = Time::from_ticks((byte_ticks.sum::<f64>() / (room - extra_bytes).max(1) as f64).ceil() as i64);
        let step = step.clamp(FINEST_STEP, plan.outline.length().max(FINEST_STEP));
        Some(Self {
            shots: Vec::new(),
            spawn_states: vec![SpawnState::default(); plan.spawnings.len()],
            recorded: 0,
            step,
            extra,
        })
    }

    /// The grid point after `reached`.
    fn next_point(&self, shot: &Shot, reached: Time) -> Time {
        let steps = (reached - shot.start).ticks() / self.step.ticks() + 1;
        let regular = (shot.start + Time::from_ticks(steps * self.step.ticks())).min(shot.end);
        self.extra
            .get(self.extra.partition_point(|&point| point <= reached))
            .map_or(regular, |&point| point.min(regular))
    }

    /// Records everything up to and including `until`.
    pub(super) fn extend(&mut self, inputs: Inputs, until: Time, scratch: &mut Scratch) {
        while let Some(spawning) = inputs.plan.spawnings.get(self.recorded).filter(|spawning| spawning.time <= until) {
            self.extend_grids(inputs, spawning.time, scratch);
            self.spawn_states[spawning.slot] = self.measure_spawning(inputs, spawning, scratch);
            self.recorded += 1;
        }
        self.extend_grids(inputs, until, scratch);
    }

    /// The source's pose at a spawning, and its velocity up to the tick before, so that a jump on the cue is not speed.
    fn measure_spawning(&self, inputs: Inputs, spawning: &Spawning, scratch: &mut Scratch) -> SpawnState {
        let (plan, last) = (inputs.plan, spawning.time - Time::TICK);
        let earlier = (last - FINEST_STEP).max(plan.outline.shots[plan.outline.shot_at(last)].start);
        let poses = [earlier, last, spawning.time]
            .map(|time| inputs.sampler(self, plan.outline.shot_at(time), time, scratch).shown(spawning.from));
        let [from, to, here] = poses.map(|pose| DVec3::from(pose.position));
        // A cut that puts the source elsewhere has replaced the motion that led up to it.
        let runs_on =
            plan.outline.shot_at(last) == plan.outline.shot_at(spawning.time) || to.distance(here) <= to.distance(from);
        let velocity = if runs_on && earlier < last { (to - from) / (last - earlier).seconds() } else { DVec3::ZERO };
        SpawnState { pose: poses[2], velocity }
    }

    /// Forgets everything after `kept`, or everything.
    pub fn rewind(&mut self, plan: &Plan, kept: Option<Time>) {
        self.recorded =
            self.recorded.min(kept.map_or(0, |kept| plan.spawnings.partition_point(|spawning| spawning.time <= kept)));
        let Some(kept) = kept else { return self.shots.clear() };
        let index = plan.outline.shot_at(kept);
        self.shots.truncate(index + 1);
        if let Some(shot) = self.shots.get_mut(index).filter(|_| kept < plan.outline.shots[index].end) {
            shot.times.truncate(shot.times.partition_point(|&point| point <= kept));
            shot.states.truncate(shot.times.len() * shot.width);
            shot.windings.rewind(Some(kept));
            shot.closing = None;
        }
    }

    fn extend_grids(&mut self, inputs: Inputs, until: Time, scratch: &mut Scratch) {
        let last = inputs.plan.outline.shot_at(until);
        for index in self.shots.len().saturating_sub(1)..=last {
            if index == self.shots.len() {
                self.open(inputs, index, scratch);
            }
            let shot = &inputs.plan.outline.shots[index];
            let width = self.shots[index].width;
            while let Some(&reached) =
                self.shots[index].times.last().filter(|&&reached| width > 0 && reached < shot.end)
            {
                let time = self.next_point(shot, reached);
                if time > until {
                    break;
                }
                step_filters(&mut inputs.sampler(self, index, time, scratch));
                self.shots[index].times.push(time);
                self.shots[index].states.extend_from_slice(&scratch.work.filters[..width]);
            }
            while let Some(time) =
                self.shots[index].windings.next_due(until).filter(|_| index > 0 && shot.blend > Time::ZERO)
            {
                let mut cx = inputs.sampler(self, index, time, scratch);
                cx.camera_pose();
                let sampled = cx.blends.from_last_shot;
                self.shots[index].windings.record(sampled);
            }
            if index < last && inputs.plan.shot_plans[index + 1].blend.is_some() {
                let mut cx = inputs.sampler(self, index, shot.end, scratch);
                let camera = cx.placed(RoleId::CAMERA).pose;
                self.shots[index].closing = Some(cx.view(camera));
            }
        }
    }

    fn open(&mut self, inputs: Inputs, index: usize, scratch: &mut Scratch) {
        let (shot, width) = (&inputs.plan.outline.shots[index], inputs.plan.shot_plans[index].filters);
        let mut cx = inputs.sampler(self, index, shot.start, scratch);
        cx.is_opening = true;
        step_filters(&mut cx);
        let held = shot.held.iter().map(|&actor| cx.placed(RoleId::actor(actor)).pose).collect();
        let (opening, key_light) = (cx.opening(index), cx.key_light());
        self.shots.push(ShotHistory {
            opening,
            key_light,
            held,
            closing: None,
            windings: Windings::new(shot.start, shot.blend.min(shot.end - shot.start)),
            times: vec![shot.start],
            states: scratch.work.filters[..width].to_vec(),
            width,
        });
    }
}

/// The instants at which a step key or a cue may make a goal jump, and the tick before each. With a grid point on both
/// sides, a filter takes a jump as a jump and not as a ramp.
fn around_jumps(plan: &Plan) -> Vec<Time> {
    let keys = plan.outline.tracks.iter().flat_map(|track| {
        let jumps =
            |pair: &&[TrackKey]| pair[0].ease.map_or(track.spline == Interpolation::Step, |ease| ease == Ease::Hold);
        track.keys.windows(2).filter(jumps).map(|pair| pair[1].time)
    });
    let delayed = plan.outline.signal_info.iter().filter_map(|signal| match signal.kind {
        SignalKind::Count { cue, delay, .. } => Some((cue, delay)),
        _ => None,
    });
    let lists: BTreeSet<(usize, Time)> =
        (0..plan.outline.cues.len()).map(|cue| (cue, Time::ZERO)).chain(delayed).collect();
    let entries =
        lists.into_iter().flat_map(|(cue, delay)| plan.outline.cues[cue].times.iter().map(move |&time| time + delay));
    let mut points: Vec<Time> =
        keys.chain(entries).take(limits::ITEMS).flat_map(|time| [time - Time::TICK, time]).collect();
    points.sort_unstable();
    points.dedup();
    points
}

/// Evaluates everything that has a filter, even where this shot has replaced it, so that it runs on through cuts.
fn step_filters(cx: &mut ShotSampler) {
    for item in cx.plan.filtered.iter().chain(&cx.shot.filtered) {
        match item {
            Filtered::Position(id, position) => _ = position.form.eval(cx, *id),
            Filtered::Aim(id, aim) => _ = aim.form.eval(cx, *id),
            Filtered::Overlay(overlay) => _ = overlay.eval(cx),
            Filtered::KeepInView(keep) => _ = keep.share(cx),
        }
    }
}
