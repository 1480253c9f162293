//! A map of the floor, and the search for a way across it that keeps clear of what stands there.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The most cells along a side. A larger region gets larger cells.
const MOST_CELLS: f64 = 400.0;
/// In radii of the walker: the room that it likes to have, and the least that it will squeeze through.
const ROOM: f64 = 1.3;
const SQUEEZE: f64 = 0.5;

/// Where a way may end.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub point: DVec3,
    /// The distance from the point at which it would like to stop, and the most that will do. Both are 0 to stand on it.
    pub range: [f64; 2],
    /// Whether it must be able to see the point from there.
    pub in_sight: bool,
    /// A direction from the point that it must not be behind.
    pub front: Option<DVec3>,
}

impl Goal {
    pub fn at(point: DVec3) -> Self {
        Self::within(point, [0.0; 2])
    }

    pub fn within(point: DVec3, range: [f64; 2]) -> Self {
        Self { point, range, in_sight: false, front: None }
    }
}

pub(super) struct Floor {
    origin: DVec2,
    cell: f64,
    size: IVec2,
    /// The walker's radius, and the heights of its shins, its eyes and its crown.
    radius: f64,
    heights: [f64; 3],
    /// Each cell's distance from the nearest that something stands in.
    clearance: Vec<f64>,
    /// Whether what stands there is too high to see over.
    is_high: Vec<bool>,
}

impl Floor {
    pub fn new([low, high]: [DVec2; 2], radius: f64, heights: [f64; 3]) -> Self {
        let cell = (0.2 * radius).max((high - low).max_element() / MOST_CELLS);
        let size = ((high - low) / cell).ceil().as_ivec2().max(IVec2::ONE);
        let cells = size.element_product() as usize;
        Self { origin: low, cell, size, radius, heights, clearance: vec![f64::MAX; cells], is_high: vec![false; cells] }
    }

    fn cell_of(&self, point: DVec2) -> IVec2 {
        ((point - self.origin) / self.cell).floor().as_ivec2()
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        (cell.cmpge(IVec2::ZERO) & cell.cmplt(self.size)).all().then(|| (cell.y * self.size.x + cell.x) as usize)
    }

    fn middle(&self, cell: IVec2) -> DVec2 {
        self.origin + (cell.as_dvec2() + 0.5) * self.cell
    }

    fn cells(&self) -> impl DoubleEndedIterator<Item = IVec2> + use<> {
        let size = self.size;
        (0..size.element_product()).map(move |index| IVec2::new(index % size.x, index / size.x))
    }

    /// Marks what a triangle covers of the floor, between the walker's shins and its crown.
    pub fn add_triangle(&mut self, corners: [DVec3; 3]) {
        let [shins, eyes, crown] = self.heights;
        if corners.iter().all(|corner| corner.y < shins) || corners.iter().all(|corner| corner.y > crown) {
            return;
        }
        let outline = clipped(&corners, 1, [shins, crown]);
        let is_high = outline.iter().any(|corner| corner.y >= eyes);
        let extent = |outline: &[DVec3]| {
            outline.iter().map(|corner| [corner.xz(); 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
        };
        let Some([first, last]) = extent(&outline).map(|ends| ends.map(|end| self.cell_of(end).y)) else { return };
        for row in first.max(0)..=last.min(self.size.y - 1) {
            let near = self.origin.y + f64::from(row) * self.cell;
            let Some([left, right]) =
                extent(&clipped(&outline, 2, [near, near + self.cell])).map(|ends| ends.map(|end| self.cell_of(end).x))
            else {
                continue;
            };
            for index in (left.max(0)..=right.min(self.size.x - 1)).map(|column| (row * self.size.x + column) as usize)
            {
                (self.clearance[index], self.is_high[index]) = (0.0, self.is_high[index] || is_high);
            }
        }
    }

    pub fn add_person(&mut self, centre: DVec3, radius: f64) {
        let [first, last] =
            [-radius, radius].map(|out| self.cell_of(centre.xz() + out).clamp(IVec2::ZERO, self.size - 1));
        for cell in (first.y..=last.y).flat_map(|row| (first.x..=last.x).map(move |column| IVec2::new(column, row))) {
            if let Some(index) = self.index(cell).filter(|_| self.middle(cell).distance(centre.xz()) <= radius) {
                self.clearance[index] = 0.0;
            }
        }
    }

    /// Works out the clearances, once everything has been added: one sweep forwards and one back.
    pub fn measure(&mut self) {
        let forwards = self.cells().map(|cell| (cell, 1));
        for (cell, way) in forwards.chain(self.cells().rev().map(|cell| (cell, -1))) {
            let from = |step: &IVec2| {
                Some(self.clearance[self.index(cell - *step * way)?] + self.cell * step.as_dvec2().length())
            };
            let (nearest, index) =
                (STEPS[..4].iter().filter_map(from).fold(f64::MAX, f64::min), (cell.y * self.size.x + cell.x) as usize);
            self.clearance[index] = self.clearance[index].min(nearest);
        }
    }

    pub fn clearance_at(&self, point: DVec2) -> f64 {
        self.index(self.cell_of(point)).map_or(f64::MAX, |index| self.clearance[index])
    }

    fn along(&self, from: DVec2, to: DVec2) -> impl Iterator<Item = DVec2> + use<> {
        let steps = (2.0 * from.distance(to) / self.cell).ceil().max(1.0) as u32;
        (0..=steps).map(move |step| from.lerp(to, f64::from(step) / f64::from(steps)))
    }

    /// What it costs to stop at a point, in metres of walking. It is `None` where that will not do.
    fn stopping_cost(&self, point: DVec2, goal: &Goal) -> Option<f64> {
        let (way, room) = (point - goal.point.xz(), self.clearance_at(point) / self.radius);
        let is_hidden = || {
            self.along(point, goal.point.xz())
                .any(|point| self.index(self.cell_of(point)).is_some_and(|index| self.is_high[index]))
        };
        let is_near = (goal.range[0] - self.cell..=goal.range[1] + self.cell).contains(&way.length());
        let is_in_front = goal.front.is_none_or(|front| front.xz().dot(way) >= 0.4 * way.length());
        (is_near && room >= SQUEEZE && is_in_front && !(goal.in_sight && is_hidden()))
            .then(|| 4.0 * (way.length() - goal.range[0]).max(0.0))
    }

    /// The corners of the best way to a goal, both ends included.
    pub fn way(&self, start: DVec2, goal: &Goal) -> Option<Vec<DVec2>> {
        let is_exact = goal.range[1] == 0.0;
        let direct = goal.point.xz() + (start - goal.point.xz()).normalize_or(DVec2::Y) * goal.range[0];
        let may_stop = is_exact || self.stopping_cost(direct, goal).is_some();
        if may_stop && self.along(start, direct).all(|point| self.clearance_at(point) >= ROOM * self.radius) {
            return Some(vec![start, direct]);
        }
        let mut points: Vec<DVec2> = self.search(start, goal)?.into_iter().map(|cell| self.middle(cell)).collect();
        let last = points.pop()?;
        let way = last - goal.point.xz();
        points.push(if is_exact || way.length() < goal.range[0] + self.cell {
            goal.point.xz() + way.normalize_or_zero() * goal.range[0]
        } else {
            last
        });
        points.insert(0, start);
        Some(self.straightened(&points))
    }

    /// The cells of the cheapest way, by A*. A cell costs more the less room there is in it.
    fn search(&self, start: DVec2, goal: &Goal) -> Option<Vec<IVec2>> {
        let (first, exact) = (self.cell_of(start), (goal.range[1] == 0.0).then(|| self.cell_of(goal.point.xz())));
        let starts_inside = self.clearance_at(start) == 0.0;
        let toll = |cell: IVec2| {
            let room = self.clearance[self.index(cell)?] / self.radius;
            // It may have to start or end up against something, such as a seat.
            let is_near = |end: DVec2| self.middle(cell).distance(end) < 1.5 * self.radius;
            let is_open = room >= SQUEEZE
                || is_near(start) && (room > 0.0 || starts_inside)
                || exact.is_some() && room > 0.0 && is_near(goal.point.xz());
            let squeeze = (1.0 - room / ROOM).max(0.0);
            is_open.then_some(1.0 + 30.0 * squeeze * squeeze)
        };
        let left = |cell: IVec2| (self.middle(cell).distance(goal.point.xz()) - goal.range[1] - self.cell).max(0.0);
        // Floats that are not negative are in the same order as their bits.
        let mut open = BinaryHeap::from([(Reverse(0u64), first.to_array(), false)]);
        let (mut best, mut is_done) =
            (vec![(f64::MAX, first); self.clearance.len()], vec![false; self.clearance.len()]);
        best[self.index(first)?].0 = 0.0;
        while let Some((_, cell, stops)) = open.pop() {
            let (cell, index) = (IVec2::from(cell), self.index(cell.into())?);
            if stops {
                let back = std::iter::successors(Some(cell), |&cell| {
                    Some(best[self.index(cell)?].1).filter(|&before| before != first)
                });
                return Some(back.collect::<Vec<_>>().into_iter().rev().collect());
            } else if std::mem::replace(&mut is_done[index], true) {
                continue;
            }
            let so_far = best[index].0;
            let stop = exact
                .map_or_else(|| self.stopping_cost(self.middle(cell), goal), |exact| (cell == exact).then_some(0.0));
            open.extend(stop.map(|more| (Reverse((so_far + more).to_bits()), cell.to_array(), true)));
            for (step, next) in STEPS.map(|step| (step, cell + step)) {
                let (Some(toll), Some(index)) = (toll(next), self.index(next)) else { continue };
                let cost = so_far + toll * self.cell * step.as_dvec2().length();
                if cost < best[index].0 {
                    best[index] = (cost, cell);
                    open.push((Reverse((cost + left(next)).to_bits()), next.to_array(), false));
                }
            }
        }
        None
    }

    /// Cuts across between points of a way wherever that leaves about as much room as the way had.
    fn straightened(&self, points: &[DVec2]) -> Vec<DVec2> {
        let (mut corners, mut from) = (vec![points[0]], 0);
        while from + 1 < points.len() {
            let is_clear = |&to: &usize| {
                let steps = (to - from) as f64;
                let room = |step: usize| self.clearance_at(points[from].lerp(points[to], step as f64 / steps));
                let keeps_room = (0..=to - from).all(|step| {
                    room(step) >= self.clearance_at(points[from + step]).min(ROOM * self.radius) - self.cell
                });
                keeps_room && self.along(points[from], points[to]).all(|point| self.clearance_at(point) > 0.0)
            };
            from = (from + 2..points.len()).rev().find(is_clear).unwrap_or(from + 1);
            corners.push(points[from]);
        }
        corners
    }
}

/// The ways to a cell's neighbours. The first four lead to later cells.
const STEPS: [IVec2; 8] =
    [IVec2::X, IVec2::new(-1, 1), IVec2::Y, IVec2::ONE, IVec2::NEG_X, IVec2::new(1, -1), IVec2::NEG_Y, IVec2::NEG_ONE];

/// The part of a convex outline that lies between two values along an axis.
fn clipped(outline: &[DVec3], axis: usize, [low, high]: [f64; 2]) -> Vec<DVec3> {
    let mut inside = Vec::with_capacity(outline.len() + 2);
    for (index, &from) in outline.iter().enumerate() {
        let to = outline[(index + 1) % outline.len()];
        inside.extend((low..=high).contains(&from[axis]).then_some(from));
        let bounds = if from[axis] < to[axis] { [low, high] } else { [high, low] };
        let crossed = bounds.into_iter().filter(|&bound| (from[axis] - bound) * (to[axis] - bound) < 0.0);
        inside.extend(crossed.map(|bound| from.lerp(to, (bound - from[axis]) / (to[axis] - from[axis]))));
    }
    inside
}
