//! Adds up how long a title was legible, and how far it strayed from the safe area.

use shotlist::Time;

/// A title that travels this far across the frame is a crawl, which is meant to pass the edges.
const CRAWL: f64 = 0.25;

/// What was seen of a title, in one shot or in several. Pairs hold the horizontal value, then the vertical.
#[derive(Clone, Copy)]
pub struct TitleStats {
    pub title: usize,
    /// How long it was legible.
    pub seconds: f64,
    /// The least and greatest of its marks.
    pub marks: [[f64; 2]; 2],
    /// On each axis, the least distance by which it stuck out of the safe area, and when. Inside is negative.
    pub least: [(f64, Time); 2],
    /// The greatest distance by which it stuck out while it was not moving, and when.
    pub resting: (f64, Time),
}

impl TitleStats {
    /// The statistics of a title that has not been seen.
    pub fn none(title: usize) -> Self {
        let marks = [[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]];
        Self { title, seconds: 0.0, marks, least: [(f64::INFINITY, Time::ZERO); 2], resting: (0.0, Time::ZERO) }
    }

    pub fn add(&mut self, later: &Self) {
        self.seconds += later.seconds;
        for axis in 0..2 {
            self.marks[0][axis] = self.marks[0][axis].min(later.marks[0][axis]);
            self.marks[1][axis] = self.marks[1][axis].max(later.marks[1][axis]);
            self.least[axis] =
                if later.least[axis].0 < self.least[axis].0 { later.least[axis] } else { self.least[axis] };
        }
        self.resting = if later.resting.0 > self.resting.0 { later.resting } else { self.resting };
    }

    /// How far it is out of the safe area when it is there to be read, and when.
    pub fn overflow(&self) -> (f64, Time) {
        let crawls = [0, 1].map(|axis| self.marks[1][axis] - self.marks[0][axis] > CRAWL);
        let settled = (0..2).filter(|&axis| !crawls[axis] && self.seconds > 0.0).map(|axis| self.least[axis]);
        settled.fold(self.resting, |worst, next| if next.0 > worst.0 { next } else { worst })
    }
}
