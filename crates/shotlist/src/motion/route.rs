//! A chain of paths, measured and ready to travel.

use super::path::{PathPlan, Waypoint};
use glam::DVec3;
use shotlist_math::curve::Segment;
use shotlist_math::{Interpolation, Key, Pose, Spline, Time, framing, rotation};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Timing {
    Distance,
    Parameter,
    Segments,
}

/// The route that starts at each of the film's paths. It is empty for a path that nothing travels.
#[derive(Default)]
pub(crate) struct Routes(pub Vec<Route>);

#[derive(Default)]
pub(crate) struct Route {
    /// Each segment, with the length before it.
    segments: Vec<(f64, Segment)>,
    length: f64,
    pub closed: bool,
    /// Yaw, pitch and roll, keyed by share of the length.
    aims: Option<Spline<3>>,
    /// Each marker's segment and parameter.
    markers: Vec<(Arc<str>, usize, f64)>,
}

/// A spline is keyed by time, so for aims along a route this many ticks stand for the route's whole length.
const WHOLE: f64 = 1e15;

impl Route {
    /// Measures the chain that starts at `first`. `locate` says where a point or an actor is.
    pub fn new(paths: &[PathPlan], first: usize, locate: &mut impl FnMut(Waypoint) -> DVec3) -> Self {
        let chain = &paths[first].chain;
        let Some(&last) = chain.last() else { return Self::default() };
        let closed = paths[last].next == Some(first) || (chain.len() == 1 && paths[first].closed);
        let mut route = Self { closed, ..Self::default() };
        let mut aims = Vec::new();
        for path in chain.iter().map(|&path| &paths[path]) {
            let (before, start) = (route.segments.len(), route.length);
            for (index, [start, leaving, end, arriving]) in hermite_segments(path, locate).into_iter().enumerate() {
                let segment = Segment::hermite(start, leaving, end, arriving);
                let (from, to) = (&path.knots[index], &path.knots[(index + 1) % path.knots.len()]);
                let end = route.length + segment.length();
                aims.extend(from.aim.map(|aim| (route.length, aim)).into_iter().chain(to.aim.map(|aim| (end, aim))));
                route.markers.extend(path.segment_marker(index).map(|name| (name, route.segments.len(), 1.0)));
                route.segments.push((route.length, segment));
                route.length = end;
            }
            for marker in &path.markers {
                let (segment, u) = match marker.segment {
                    Some(segment) => ((before + segment).min(route.segments.len() - 1), marker.at),
                    None => route.at_length(start + marker.at * (route.length - start), Timing::Distance),
                };
                route.markers.push((marker.name.clone(), segment, u));
            }
        }
        route.aims = route.aim_spline(aims);
        route
    }

    pub fn length(&self) -> f64 {
        self.length
    }

    fn aim_spline(&self, mut aims: Vec<(f64, [f64; 3])>) -> Option<Spline<3>> {
        aims.dedup_by_key(|aim| aim.0);
        if self.closed {
            // A lap on either side gives the seam the same slopes as anywhere else.
            aims.retain(|aim| aim.0 < self.length);
            aims = [-1.0, 0.0, 1.0, 2.0]
                .iter()
                .flat_map(|lap| aims.iter().map(move |&(at, aim)| (at + lap * self.length, aim)))
                .collect();
        }
        let mut keys: Vec<Key<3>> = Vec::new();
        for (length, mut aim) in aims {
            let mut at = Time::from_ticks((length / self.length * WHOLE) as i64);
            if let Some(last) = keys.last() {
                at = at.max(last.at + Time::TICK);
                aim =
                    std::array::from_fn(|i| last.value[i] + (aim[i] - last.value[i] + 180.0).rem_euclid(360.0) - 180.0);
            }
            keys.push(Key::new(at, aim, None));
        }
        Spline::new(&keys, Interpolation::Monotone)
    }

    fn at_length(&self, length: f64, timing: Timing) -> (usize, f64) {
        let index = self.segments.partition_point(|segment| segment.0 <= length).saturating_sub(1);
        let (before, segment) = &self.segments[index];
        let u = match timing {
            _ if length >= self.length => 1.0,
            Timing::Distance => segment.locate(length - before),
            _ => ((length - before) / segment.length()).min(1.0),
        };
        (index, u)
    }

    /// The pose at a share of the way.
    pub fn pose(&self, progress: f64, timing: Timing, backwards: bool) -> Pose {
        let progress = if self.closed { progress - progress.floor() } else { progress.clamp(0.0, 1.0) };
        let (index, u) = if timing == Timing::Segments {
            let along = progress * self.segments.len() as f64;
            let index = (along as usize).min(self.segments.len() - 1);
            (index, along - index as f64)
        } else {
            self.at_length(progress * self.length, timing)
        };
        let (before, segment) = &self.segments[index];
        let facing = match &self.aims {
            Some(aims) => rotation::from_angles(
                aims.eval(Time::from_ticks(((before + segment.length_to(u)) / self.length * WHOLE) as i64)),
            ),
            None => {
                let heading = DVec3::from(segment.heading(u).unwrap_or_default()) * if backwards { -1.0 } else { 1.0 };
                framing::level_aim(heading.into(), [0.0, 0.0, -1.0]).rotation
            }
        };
        Pose::new(segment.eval(u), facing)
    }

    /// Each marker's name and the progress at which it is passed, in rising order.
    pub fn markers(&self, timing: Timing) -> Vec<(f64, Arc<str>)> {
        let progress = |index: usize, u: f64| {
            let (before, segment) = &self.segments[index];
            match timing {
                Timing::Distance if self.length > 0.0 && u < 1.0 => (before + segment.length_to(u)) / self.length,
                Timing::Distance | Timing::Parameter if self.length > 0.0 => {
                    (before + u * segment.length()) / self.length
                }
                _ => (index as f64 + u) / self.segments.len() as f64,
            }
        };
        let mut markers: Vec<_> =
            self.markers.iter().map(|(name, index, u)| (progress(*index, *u), name.clone())).collect();
        markers.sort_by(|a, b| a.0.total_cmp(&b.0));
        markers
    }
}

/// Each segment of one path, as its start, its derivative there, its end, and its derivative there.
pub(crate) fn hermite_segments(path: &PathPlan, locate: &mut impl FnMut(Waypoint) -> DVec3) -> Vec<[[f64; 3]; 4]> {
    let mut points: Vec<DVec3> = path.knots.iter().map(|knot| locate(knot.point)).collect();
    if !path.knotted {
        // A repeated point would be a corner.
        points.dedup();
        if path.closed && points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
    }
    let count = points.len() as isize;
    // An open path is continued straight past each end, to give its first and last segments a neighbour.
    let point = |index: isize| match index {
        _ if path.closed || count == 1 => points[index.rem_euclid(count) as usize],
        ..0 => 2.0 * points[0] - points[1],
        _ if index == count => 2.0 * points[points.len() - 1] - points[points.len() - 2],
        _ => points[index as usize],
    };
    let mut segment = |index: isize| {
        let around = [-1, 0, 1, 2].map(|step| point(index + step).to_array());
        let solved = Segment::centripetal_tangents(around);
        let [leaving, arriving] = [0, 1].map(|end| {
            let knot = &path.knots[(index as usize + end) % path.knots.len()];
            let handle = knot.handle.map(|handle| 3.0 * (locate(handle) - DVec3::from(around[1 + end])));
            knot.tangents[1 - end].or(handle).map_or(solved[end], Into::into)
        });
        [around[1], leaving, around[2], arriving]
    };
    (0..(count - isize::from(!path.closed)).max(1)).map(&mut segment).collect()
}
