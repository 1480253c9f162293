//! From a film's edited paths back to a mission's curves.

use shotlist::Stage;
use shotlist::inspect::PathShape;

use super::curve::TANGENT_GAIN;
use super::naming::{Naming, curve_of, path_name, to_game};
use super::{Angles, Curve, LOOSE_FILE_LIMIT, Mission};
use crate::convert::Exported;
use crate::error::{Error, Result, Warning};

/// `base`, with the shapes and markers of the film's paths. Every other byte is kept, and the script is not touched.
///
/// The path `curve-N` is curve N. A number past the mission's last curve adds one, and so does each knot added to a path.
pub fn export(stage: &Stage, base: &Mission) -> Result<Exported<Mission>, Error> {
    let mut export = Export { mission: base.clone(), naming: Naming::new(base), warnings: Vec::new() };
    let mut paths = Vec::new();
    for path in stage.paths() {
        match curve_of(&path.name) {
            Some(index) => paths.push((index, path)),
            None => {
                let next = path_name(base.curves().len());
                export.warn(
                    "left-out",
                    format!("the path {:?} is left out; call it {next} to add it to the mission", path.name),
                );
            }
        }
    }
    if paths.is_empty() {
        return Err(Error::new(
            "the film has no path named curve-0, curve-1 or the like, so there is nothing to write back",
        ));
    }
    paths.sort_by_key(|(index, _)| *index);
    // Every path's first curve comes before any added knots, so that new paths get the numbers that they ask for.
    let firsts =
        paths.iter().map(|(index, path)| export.first_curve(*index, path, base).map_err(|e| e.within(&path.name)));
    let firsts = firsts.collect::<Result<Vec<_>>>()?;
    for (first, (_, path)) in firsts.into_iter().zip(&paths) {
        export.further_curves(first, path).map_err(|error| error.within(&path.name))?;
    }
    export.review(base);
    Ok(Exported { made: export.mission, warnings: export.warnings })
}

struct Export {
    mission: Mission,
    naming: Naming,
    warnings: Vec<Warning>,
}

impl Export {
    fn warn(&mut self, code: &'static str, message: String) {
        self.warnings.push(Warning::new(code, message));
    }

    /// Gives a path its first curve, for now from end to end, and gives that curve's index.
    fn first_curve(&mut self, index: usize, path: &PathShape, base: &Mission) -> Result<usize> {
        let whole = Curve { to: shape(path, path.segments.len() - 1).to, ..shape(path, 0) };
        if let Some(&old) = base.curves().get(index) {
            let arriving = shape(path, path.segments.len() - 1).arriving;
            let new = Curve { from: whole.from, to: whole.to, leaving: whole.leaving, arriving, ..old };
            if new != old {
                self.mission.set_curve(index, new)?;
            }
            return Ok(index);
        }
        // Starting at the end ship of a path's last curve is what makes the game fly on into the new one.
        let mission = &self.mission;
        let mut open_ends =
            mission.curves().iter().enumerate().filter(|(index, _)| mission.successor(*index).is_none());
        let start = open_ends
            .find_map(|(_, curve)| curve.end.filter(|&end| curve.to == whole.from && end < mission.ships().len()));
        let start = start.map_or_else(|| self.mission.add_point(whole.from, Angles::default()), Ok)?;
        let end = self.point_like(Some(start), whole.to)?;
        let added = self.add(whole, Some(start), Some(end), None)?;
        self.warn("new-curve", format!("{} is the new curve {added}; the script is unchanged", path.name));
        Ok(added)
    }

    /// Splits the curve `first` into one for each of the path's segments, and moves the markers.
    fn further_curves(&mut self, first: usize, path: &PathShape) -> Result<()> {
        let whole = self.mission.curves()[first];
        let mut curves = vec![first];
        if path.segments.len() > 1 {
            let head = shape(path, 0);
            let mut start = self.point_like(whole.start, head.to)?;
            let handles = [whole.handles[0], Some(self.point_like(None, head.to)?)];
            self.mission.set_curve(first, Curve { start: whole.start, end: Some(start), handles, ..head })?;
            for segment in 1..path.segments.len() {
                let (curve, is_last) = (shape(path, segment), segment + 1 == path.segments.len());
                let kept = whole.end.filter(|&end| is_last && end < self.mission.ships().len());
                let end = kept.map_or_else(|| self.point_like(whole.start, curve.to), Ok)?;
                curves.push(self.add(curve, Some(start), Some(end), whole.handles[1].filter(|_| is_last))?);
                start = end;
            }
            self.warn("new-curve", format!("{} has more knots, so it is now the curves {curves:?}", path.name));
        }
        for (name, place) in &path.markers {
            let ship = self.naming.ships.iter().position(|ship| ship == name);
            match (ship.and_then(|ship| Some((ship, self.mission.ships()[ship].marker?))), *place) {
                (Some((_, old)), Some((segment, at))) if (old.curve, old.at) == (curves[segment], at as f32) => {}
                (Some((ship, _)), Some((segment, at))) => self.mission.set_marker(ship, curves[segment], at as f32)?,
                (Some(_), None) => {
                    self.warn("left-out", format!("the marker {name:?} needs a `segment` to be written back"))
                }
                (None, _) => {
                    self.warn("left-out", format!("the marker {name:?} is left out: the mission has none by that name"))
                }
            }
        }
        Ok(())
    }

    /// A new point with a ship's angles. The camera does not turn between equal angles, so it cannot somersault there.
    fn point_like(&mut self, ship: Option<usize>, position: [f32; 3]) -> Result<usize> {
        let angles = ship.and_then(|ship| self.mission.ships().get(ship)).map_or(Angles::default(), |ship| ship.angles);
        self.mission.add_point(position, angles)
    }

    fn add(
        &mut self,
        shape: Curve,
        start: Option<usize>,
        end: Option<usize>,
        last_handle: Option<usize>,
    ) -> Result<usize> {
        let first = self.point_like(None, shape.from)?;
        let kept = last_handle.filter(|&ship| ship < self.mission.ships().len());
        let second = kept.map_or_else(|| self.point_like(None, shape.to), Ok)?;
        self.mission.add_curve(Curve { start, end, handles: [Some(first), Some(second)], ..shape })
    }

    /// Warns of what the edits have broken.
    fn review(&mut self, base: &Mission) {
        let gap = |mission: &Mission, curve: usize| {
            mission.successor(curve).filter(|&next| mission.curves()[next].from != mission.curves()[curve].to)
        };
        let loops = |mission: &Mission, curve| mission.path(curve).is_some_and(|path| path.loops());
        for curve in 0..self.mission.curves().len() {
            if let Some(next) = gap(&self.mission, curve).filter(|_| gap(base, curve).is_none()) {
                self.warn(
                    "jump",
                    format!("curve {curve} no longer ends where curve {next} starts, so the camera jumps"),
                );
            }
            if self.mission.successor(curve) != base.successor(curve)
                && loops(&self.mission, curve)
                && !loops(base, curve)
            {
                self.warn("loop", format!("the path from curve {curve} now loops, which hangs the original game"));
            }
        }
        let moved = base.ships().iter().zip(self.mission.ships()).filter(|(old, new)| old.position != new.position);
        let moved: Vec<_> = moved.filter(|(old, _)| !old.is_point()).map(|(old, _)| old.name.clone()).collect();
        for name in moved {
            self.warn(
                "moved-ship",
                format!("{name:?} is a real ship, and has moved with the curve that it belongs to"),
            );
        }
        if self.mission.as_bytes().len() > LOOSE_FILE_LIMIT {
            self.warn(
                "too-large",
                format!("the game reads only the first {LOOSE_FILE_LIMIT} bytes of a loose mission"),
            );
        }
    }
}

/// One segment as a curve without ships.
fn shape(path: &PathShape, segment: usize) -> Curve {
    let [from, leaving, to, arriving] = path.segments[segment];
    let stored =
        |tangent: [f64; 3], sign: f64| to_game(tangent.map(|component| sign * component / f64::from(TANGENT_GAIN)));
    Curve {
        from: to_game(from),
        to: to_game(to),
        leaving: stored(leaving, 1.0),
        arriving: stored(arriving, -1.0),
        ..Curve::default()
    }
}
