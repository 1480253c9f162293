//! Everything that sampling looks up instead of remembering: filter grids, opening and closing views, births.

use super::filter::Cell;
use super::{Scene, Scratch};
use crate::blend::View;
use crate::film::Plan;
use crate::limits;
use crate::parts::Born;
use crate::role::{Remembering, Who};
use glam::DVec3;
use shotlist_math::{Pose, Projection, Time};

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
    pub step: Time,
}

#[derive(Clone)]
pub(crate) struct ShotMemory {
    pub opening: (Pose, Projection),
    pub key_light: DVec3,
    pub held: Vec<Pose>,
    /// Its last view, once it is over, if the next shot blends from it.
    pub closing: Option<View>,
    /// A row for each grid point, with a cell for each filter.
    cells: Vec<Cell>,
    width: usize,
}

impl ShotMemory {
    fn rows(&self) -> i64 {
        self.cells.len().checked_div(self.width).unwrap_or(0) as i64
    }

    pub fn last_row(&self) -> &[Cell] {
        &self.cells[self.cells.len() - self.width..]
    }

    /// A filter's cell at the last grid point before `elapsed`, and the seconds since then.
    #[inline]
    pub fn before(&self, elapsed: Time, step: Time, filter: usize) -> Option<(Cell, f64)> {
        let row = ((elapsed.ticks() - 1).max(0) / step.ticks()).min(self.rows() - 1).max(0);
        let cell = self.cells.get(row as usize * self.width + filter)?;
        Some((*cell, (elapsed - Time::from_ticks(row * step.ticks())).seconds()))
    }
}

impl Memory {
    /// Empty, with the finest step that fits the budget; `None` if not even a step for each shot does.
    pub fn new(plan: &Plan) -> Option<Self> {
        let shots = || plan.shot_plans.iter().zip(&plan.shots);
        let room =
            (limits::GRID_BYTES / size_of::<Cell>()).checked_sub(shots().map(|(plan, _)| 2 * plan.filters).sum())?;
        let filter_ticks: f64 =
            shots().map(|(plan, shot)| plan.filters as f64 * (shot.end - shot.start).ticks() as f64).sum();
        let step = Time::from_ticks((filter_ticks / room.max(1) as f64).ceil() as i64)
            .clamp(FINEST_STEP, plan.length().max(FINEST_STEP));
        Some(Self { shots: Vec::new(), births: vec![Born::default(); plan.births.len()], born: 0, step })
    }

    /// Records everything up to and including `until`.
    pub fn extend(&mut self, scene: Scene, until: Time, scratch: &mut Scratch) {
        while let Some(birth) = scene.plan.births.get(self.born).filter(|birth| birth.time <= until) {
            self.extend_grids(scene, birth.time, scratch);
            let shot = scene.plan.shot_at(birth.time);
            let earlier = (birth.time - FINEST_STEP).max(scene.plan.starts[shot]);
            let [before, pose] =
                [earlier, birth.time].map(|time| scene.sampler(self, shot, time, scratch).shown(birth.from).pose);
            let moved = DVec3::from(pose.position) - DVec3::from(before.position);
            let velocity = if earlier < birth.time { moved / (birth.time - earlier).seconds() } else { DVec3::ZERO };
            self.births[birth.slot] = Born { pose, velocity };
            self.born += 1;
        }
        self.extend_grids(scene, until, scratch);
    }

    /// Forgets everything after `kept`, or everything.
    pub fn rewind(&mut self, plan: &Plan, kept: Option<Time>) {
        self.born = self.born.min(kept.map_or(0, |kept| plan.births.partition_point(|birth| birth.time <= kept)));
        let Some(kept) = kept else { return self.shots.clear() };
        let index = plan.shot_at(kept);
        self.shots.truncate(index + 1);
        if let Some(shot) = self.shots.get_mut(index).filter(|_| kept < plan.shots[index].end) {
            shot.cells.truncate(((kept - plan.starts[index]).ticks() / self.step.ticks() + 1) as usize * shot.width);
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
            loop {
                let reached = shot.start + Time::from_ticks((self.shots[index].rows() - 1) * self.step.ticks());
                let time = (reached + self.step).min(shot.end);
                if width == 0 || reached >= shot.end || time > until {
                    break;
                }
                step_filters(&mut scene.sampler(self, index, time, scratch));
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
            cells: scratch.work.cells[..width].to_vec(),
            width,
        });
    }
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
