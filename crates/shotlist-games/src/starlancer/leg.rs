//! The clock and the markers of one curve, for the camera and for ships alike.

use super::Mission;

#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    /// `None` for a shot that follows no curve.
    pub curve: Option<usize>,
    pub ticks: u32,
    pub elapsed: u32,
    /// The place of the last marker that fired.
    passed: f32,
}

impl Leg {
    pub fn new(curve: Option<usize>, ticks: u32) -> Self {
        Self { curve, ticks, elapsed: 0, passed: 0.0 }
    }

    pub fn advance(&mut self, ticks: u16) {
        self.elapsed = self.elapsed.saturating_add(ticks.into());
    }

    /// The curve's parameter, `late` ticks from now. It runs past 1 when a frame overshoots.
    pub fn t(&self, late: f32) -> f32 {
        if self.ticks == 0 { 1.0 } else { (self.elapsed as f32 + late) / self.ticks as f32 }
    }

    pub fn is_over(&self) -> bool {
        self.t(0.0) >= 1.0
    }

    /// The ships reached in this frame: at most one marker, then the end ship if the leg is over.
    pub fn reached(&mut self, mission: &Mission) -> Vec<usize> {
        let Some(curve) = self.curve else { return Vec::new() };
        let end = mission.curves()[curve].end.filter(|&ship| self.is_over() && ship < mission.ships().len());
        self.pass_marker(mission.markers(curve)).into_iter().chain(end).collect()
    }

    fn pass_marker(&mut self, markers: &[(f32, usize)]) -> Option<usize> {
        let through = |place: f32| markers.partition_point(|&(at, _)| at <= place);
        let &(pending, _) = markers.get(through(self.passed))?;
        (self.t(0.0) > pending).then(|| {
            self.passed = pending;
            markers[through(pending) - 1].1
        })
    }
}
