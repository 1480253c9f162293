//! A way over the ground, as a line of many short straight pieces.

use glam::DVec3;

pub(super) struct Way {
    /// Each point, with the level distance to it. There is at least one.
    points: Vec<(f64, DVec3)>,
}

impl Way {
    pub fn new(first: DVec3, rest: impl IntoIterator<Item = DVec3>) -> Self {
        let mut points = vec![(0.0, first)];
        for point in rest {
            let (before, last) = points[points.len() - 1];
            let more = (point - last).with_y(0.0).length();
            points.extend((more > 1e-9).then_some((before + more, point)));
        }
        Self { points }
    }

    pub fn length(&self) -> f64 {
        self.points[self.points.len() - 1].0
    }

    /// The point at a distance. The ends are held.
    pub fn at(&self, distance: f64) -> DVec3 {
        let next = self.points.partition_point(|point| point.0 <= distance);
        let (before, from) = self.points[next.saturating_sub(1)];
        self.points
            .get(next)
            .filter(|_| next > 0)
            .map_or(from, |&(after, to)| from.lerp(to, (distance - before) / (after - before)))
    }

    pub fn end(&self) -> DVec3 {
        self.at(self.length())
    }

    /// The points past a distance.
    pub fn beyond(&self, distance: f64) -> impl Iterator<Item = DVec3> {
        self.points.iter().filter(move |point| point.0 > distance).map(|point| point.1)
    }

    /// The same with its corners rounded off, from at most `reach` before each.
    pub fn rounded(self, reach: f64) -> Self {
        (0..4).fold(self, |way, round| {
            let cuts = way.points.windows(2).flat_map(|pair| {
                let cut = (0.25 * (pair[1].0 - pair[0].0)).min(reach / f64::from(1 << round));
                [way.at(pair[0].0 + cut), way.at(pair[1].0 - cut)]
            });
            Self::new(way.at(0.0), cuts.chain([way.end()]))
        })
    }
}
