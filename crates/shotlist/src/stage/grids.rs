//! The instants at which filters are stepped and recorded, chosen to fit a budget of memory.
//!
//! Usually one grid holds every filter at the finest step. If that does not fit, the filters that the camera depends on
//! keep that grid and most of the budget, and the rest move to a second, coarser one.

use crate::data::{FilterState, RoleId, Shot, SignalKind, TrackKey};
use crate::film::{Filtered, Plan};
use crate::limits;
use shotlist_math::{Ease, Interpolation, Time};
use std::collections::BTreeSet;

pub(super) const FINEST_STEP: Time = Time::from_ticks(Time::TICKS_PER_SECOND / 240);
pub(super) const GRIDS: usize = 2;

pub(super) struct Grids {
    pub spacings: [Spacing; GRIDS],
    film: Layout,
    shots: Vec<Layout>,
}

/// Where one grid's points are. In each shot they start at its start, and the last is at its end.
#[derive(Default)]
pub(super) struct Spacing {
    pub step: Time,
    /// More points, on both sides of each jump, in rising order.
    extra: Vec<Time>,
    /// Whether the budget has cost it any points.
    pub is_coarse: bool,
}

/// Which grid holds each of the film's filters, or each of one shot's own.
#[derive(Default)]
struct Layout {
    /// Each filter's grid, and its column there. A shot's columns come after the film's.
    columns: Vec<(usize, usize)>,
    /// For each grid, the numbers of its filters, in the order of their columns.
    filters: [Vec<usize>; GRIDS],
    /// For each grid, the indices of the things that those filters belong to.
    owners: [Vec<usize>; GRIDS],
}

impl Layout {
    fn new(film: &Self, filters: usize, filtered: &[Filtered], grid_of: &impl Fn(RoleId) -> usize) -> Self {
        let first = film.columns.len();
        // The filters of a key that was read and then replaced belong to nothing, and get no column.
        let mut layout = Self { columns: vec![(0, 0); filters - first], ..Self::default() };
        for (index, item) in filtered.iter().enumerate() {
            let grid = grid_of(item.owner());
            layout.owners[grid].push(index);
            for filter in item.filters() {
                layout.columns[filter - first] = (grid, film.filters[grid].len() + layout.filters[grid].len());
                layout.filters[grid].push(filter);
            }
        }
        layout
    }
}

impl Grids {
    /// It is `None` if not even one step a shot fits the budget.
    pub fn new(plan: &Plan) -> Option<Self> {
        let jumps = if plan.most_filters > 0 { around_jumps(plan) } else { Vec::new() };
        let single = Self::fit(plan, &jumps, |_| 0)?;
        if !single.spacings[0].is_coarse {
            return Some(single);
        }
        let for_camera = plan.camera_dependencies();
        Self::fit(plan, &jumps, |id| usize::from(!for_camera.contains(&id)))
    }

    fn fit(plan: &Plan, jumps: &[Time], grid_of: impl Fn(RoleId) -> usize) -> Option<Self> {
        let film = Layout::new(&Layout::default(), plan.filters, &plan.filtered, &grid_of);
        let shots =
            plan.shot_plans.iter().map(|shot| Layout::new(&film, shot.filters, &shot.filtered, &grid_of)).collect();
        let mut grids = Self { spacings: Default::default(), film, shots };
        // Every shot has a row at its start and one at its end, whatever the step.
        let edges =
            [0, 1].map(|grid| (0..grids.shots.len()).map(|shot| 2 * grids.row_bytes(shot, grid)).sum::<usize>());
        let room = limits::GRID_BYTES.checked_sub(edges[0] + edges[1])?;
        let (first, used) = grids.space(plan, 0, jumps, if edges[1] > 0 { room / 8 * 7 } else { room });
        grids.spacings = [first, grids.space(plan, 1, jumps, room.saturating_sub(used)).0];
        Some(grids)
    }

    fn row_bytes(&self, shot: usize, grid: usize) -> usize {
        match self.width(shot, grid) {
            0 => 0,
            filters => filters * size_of::<FilterState>() + size_of::<Time>(),
        }
    }

    /// The finest spacing at which a grid fits in `room` bytes, and the bytes that it then takes.
    fn space(&self, plan: &Plan, grid: usize, jumps: &[Time], room: usize) -> (Spacing, usize) {
        let outline = &plan.outline;
        let jump_bytes: usize = jumps.iter().map(|&time| self.row_bytes(outline.shot_at(time), grid)).sum();
        let keeps_jumps = jump_bytes <= room / 2;
        let (extra, extra_bytes) = if keeps_jumps { (jumps.to_vec(), jump_bytes) } else { (Vec::new(), 0) };
        // These are the bytes that a row for every tick would take.
        let of_shot =
            |(index, shot): (usize, &Shot)| self.row_bytes(index, grid) as f64 * (shot.end - shot.start).ticks() as f64;
        let byte_ticks: f64 = outline.shots.iter().enumerate().map(of_shot).sum();
        let step = Time::from_ticks((byte_ticks / (room - extra_bytes).max(1) as f64).ceil() as i64);
        let step = step.clamp(FINEST_STEP, outline.length().max(FINEST_STEP));
        let bytes = extra_bytes + (byte_ticks / step.ticks() as f64) as usize;
        (Spacing { step, extra, is_coarse: step > FINEST_STEP || !keeps_jumps }, bytes)
    }

    /// How many filters a grid holds in a shot.
    #[inline]
    pub fn width(&self, shot: usize, grid: usize) -> usize {
        self.film.filters[grid].len() + self.shots[shot].filters[grid].len()
    }

    /// A filter's grid, and its column there.
    #[inline]
    pub fn column(&self, shot: usize, filter: usize) -> (usize, usize) {
        *self.film.columns.get(filter).unwrap_or_else(|| &self.shots[shot].columns[filter - self.film.columns.len()])
    }

    /// The numbers of the filters that a grid holds in a shot, in the order of their columns.
    pub fn filters(&self, shot: usize, grid: usize) -> impl Iterator<Item = usize> {
        self.film.filters[grid].iter().chain(&self.shots[shot].filters[grid]).copied()
    }

    /// The things that those filters belong to.
    pub fn owners<'a>(&'a self, plan: &'a Plan, shot: usize, grid: usize) -> impl Iterator<Item = &'a Filtered> {
        let own = self.shots[shot].owners[grid].iter().map(move |&index| &plan.shot_plans[shot].filtered[index]);
        self.film_owners(plan, grid).chain(own)
    }

    /// All the things that have filters on a grid, each once.
    pub fn all_owners<'a>(&'a self, plan: &'a Plan, grid: usize) -> impl Iterator<Item = &'a Filtered> {
        let of_shots = self.shots.iter().zip(&plan.shot_plans);
        let own =
            of_shots.flat_map(move |(layout, shot)| layout.owners[grid].iter().map(|&index| &shot.filtered[index]));
        self.film_owners(plan, grid).chain(own)
    }

    fn film_owners<'a>(&'a self, plan: &'a Plan, grid: usize) -> impl Iterator<Item = &'a Filtered> {
        self.film.owners[grid].iter().map(|&index| &plan.filtered[index])
    }
}

impl Spacing {
    /// The grid point after `reached`.
    pub fn next_point(&self, shot: &Shot, reached: Time) -> Time {
        let steps = (reached - shot.start).ticks() / self.step.ticks() + 1;
        let regular = (shot.start + Time::from_ticks(steps * self.step.ticks())).min(shot.end);
        self.extra
            .get(self.extra.partition_point(|&point| point <= reached))
            .map_or(regular, |&point| point.min(regular))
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
