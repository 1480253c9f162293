//! Whatever depends on the past, recorded ahead of time so that sampling can look it up instead of remembering it.
//!
//! That is the state of each filter along a grid, each shot's opening and closing views, and each spawning.

use super::grids::{FINEST_STEP, GRIDS, Grids};
use super::sampler::{Inputs, ShotSampler};
use crate::actors::parts::Spawning;
use crate::camera::blend::Windings;
use crate::data::{FilterState, RoleId, Scratch, SpawnState, View};
use crate::film::{Filtered, Plan};
use crate::kit::Sampler;
use glam::DVec3;
use shotlist_math::{Pose, Projection, Time};
use std::sync::Arc;

/// It is filled in order of time, so that a live run can extend it as it goes and a replay gets the same bits.
#[derive(Clone)]
pub(crate) struct History {
    /// The shots that have opened.
    pub shots: Vec<ShotHistory>,
    pub spawn_states: Vec<SpawnState>,
    /// How many of the film's spawnings, in order of time, have been recorded.
    recorded: usize,
    pub(super) grids: Arc<Grids>,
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
    rows: [Rows; GRIDS],
}

/// What one grid has recorded of one shot.
#[derive(Clone, Default)]
struct Rows {
    /// The grid points so far.
    times: Vec<Time>,
    /// A row for each grid point, with a state for each filter.
    states: Vec<FilterState>,
    /// How many filters a row has.
    width: usize,
}

impl History {
    /// An empty history. It is `None` if the film's filters do not fit the budget.
    pub fn new(plan: &Plan) -> Option<Self> {
        let spawn_states = vec![SpawnState::default(); plan.spawnings.len()];
        Some(Self { shots: Vec::new(), spawn_states, recorded: 0, grids: Arc::new(Grids::new(plan)?) })
    }

    /// A filter's state at the last grid point of a shot before `time`, and the seconds since then. At the shot's start
    /// it is the state there.
    #[inline]
    pub fn filter_before(&self, shot: usize, filter: usize, time: Time) -> Option<(FilterState, f64)> {
        let (grid, column) = self.grids.column(shot, filter);
        let Rows { times, states, width } = &self.shots.get(shot)?.rows[grid];
        let row = times.partition_point(|&point| point < time).saturating_sub(1);
        Some((*states.get(row * width + column)?, (time - times[row]).seconds()))
    }

    /// A film-wide filter's state at the end of a shot that is over.
    pub fn filter_at_end(&self, shot: usize, filter: usize) -> Option<FilterState> {
        let (grid, column) = self.grids.column(shot, filter);
        let Rows { states, width, .. } = &self.shots.get(shot)?.rows[grid];
        states.get(states.len() - width + column).copied()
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
        let seconds = (plan.outline.speeds.action(last) - plan.outline.speeds.action(earlier)).seconds();
        let velocity = if runs_on && seconds > 0.0 { (to - from) / seconds } else { DVec3::ZERO };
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
            for Rows { times, states, width } in &mut shot.rows {
                times.truncate(times.partition_point(|&point| point <= kept));
                states.truncate(times.len() * *width);
            }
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
            while self.step_grids(inputs, index, until, scratch).is_some() {}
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

    /// Records the next grid point of a shot, if one is due by `until`. The grids advance together in order of time,
    /// since a filter on one may follow a filter on the other.
    fn step_grids(&mut self, inputs: Inputs, index: usize, until: Time, scratch: &mut Scratch) -> Option<()> {
        let shot = &inputs.plan.outline.shots[index];
        let next = |(grid, rows): (usize, &Rows)| {
            let reached = *rows.times.last().filter(|&&reached| reached < shot.end)?;
            Some((self.grids.spacings[grid].next_point(shot, reached), grid))
        };
        let (time, grid) =
            self.shots[index].rows.iter().enumerate().filter_map(next).min().filter(|next| next.0 <= until)?;
        let mut cx = inputs.sampler(self, index, time, scratch);
        self.grids.owners(inputs.plan, index, grid).for_each(|owner| step_filters(owner, &mut cx));
        self.add_row(index, grid, time, scratch);
        Some(())
    }

    fn add_row(&mut self, shot: usize, grid: usize, time: Time, scratch: &Scratch) {
        let rows = &mut self.shots[shot].rows[grid];
        rows.width = self.grids.width(shot, grid);
        if rows.width > 0 {
            rows.times.push(time);
            rows.states.extend(self.grids.filters(shot, grid).map(|filter| scratch.work.filters[filter]));
        }
    }

    fn open(&mut self, inputs: Inputs, index: usize, scratch: &mut Scratch) {
        let shot = &inputs.plan.outline.shots[index];
        let mut cx = inputs.sampler(self, index, shot.start, scratch);
        cx.is_opening = true;
        inputs.plan.filtered.iter().chain(&cx.shot.filtered).for_each(|owner| step_filters(owner, &mut cx));
        let held = shot.held.iter().map(|&actor| cx.placed(RoleId::actor(actor)).pose).collect();
        let (opening, key_light) = (cx.opening(index), cx.key_light());
        let windings = Windings::new(shot.start, shot.blend.min(shot.end - shot.start));
        self.shots.push(ShotHistory { opening, key_light, held, closing: None, windings, rows: Default::default() });
        (0..GRIDS).for_each(|grid| self.add_row(index, grid, shot.start, scratch));
    }
}

/// Evaluates something for the sake of its filters. A film-wide one is stepped even in a shot that replaces it, so that
/// it runs on through cuts.
fn step_filters(owner: &Filtered, cx: &mut ShotSampler) {
    match owner {
        Filtered::Position(id, position) => _ = position.form.eval(cx, *id),
        Filtered::Aim(id, aim) => _ = aim.form.eval(cx, *id),
        Filtered::Overlay(overlay) => _ = overlay.eval(cx),
        Filtered::RootMotion(id, clips) => _ = cx.root_travel(*id, clips),
        Filtered::KeepInView(keep) => _ = keep.share(cx),
    }
}
