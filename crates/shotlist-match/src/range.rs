//! From sizes in the frame to distances from the lens.

use crate::{Error, Fault, Row, Track};
use shotlist_math::{Pose, Projection, lens};
use std::ops::Range;

/// A separation this far in logarithm from the median of its neighbours is a false reading.
const OUTLIER: f64 = 0.05;
/// Those neighbours are this many frames to either side.
const NEIGHBOURS: i64 = 5;

/// The camera through which a frame was seen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// Where it stood.
    pub camera: Pose,
    /// Its lens.
    pub projection: Projection,
}

impl View {
    /// A camera with a vertical field of view, and a frame `aspect` times as wide as high.
    pub fn new(camera: Pose, fov: f64, aspect: f64) -> Self {
        Self { camera, projection: Projection::new(fov.clamp(lens::FOV_RANGE[0], lens::FOV_RANGE[1]), aspect) }
    }
}

/// Two landmarks that keep their distance on the subject.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pair {
    /// Their names in the track.
    pub names: [String; 2],
    /// The metres between them; `None` calibrates them against the box.
    pub span: Option<f64>,
    /// They are believed only when more than this share of the frame's width apart, left to right.
    pub gap: f64,
    /// They are believed only inside this `[left, top, right, bottom]`.
    pub region: Option<[f64; 4]>,
}

impl Pair {
    /// A pair that is believed wherever it is seen.
    pub fn new(a: &str, b: &str) -> Self {
        Self { names: [a.into(), b.into()], span: None, gap: 0.0, region: None }
    }

    fn marks(&self, row: &Row) -> Option<[[f64; 2]; 2]> {
        let marks = [row.landmark(&self.names[0])?, row.landmark(&self.names[1])?];
        let inside = |[x, y]: [f64; 2]| self.region.is_none_or(|[l, t, r, b]| x > l && x < r && y >= t && y <= b);
        let apart = self.gap == 0.0 || (marks[1][0] - marks[0][0]).abs() > self.gap;
        (marks.into_iter().all(inside) && apart && marks[0] != marks[1]).then_some(marks)
    }
}

/// What is known of the subject, to turn rows into ranges. With no length or pair, the track's own ranges are used.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Survey {
    /// The subject's width as the camera sees it, in metres.
    pub length: Option<f64>,
    /// Landmarks that give the range instead of the box, wherever they are seen.
    pub pair: Option<Pair>,
    /// Whether to allow for a thing near the edge of the frame being drawn wider than one in the middle.
    pub projected: bool,
    /// The landmark to follow, or the name shared by `NAME_a` and `NAME_b` for their middle; `None` for the centroid.
    pub follow: Option<String>,
    /// Whether to use faulty rows as if they were sound.
    pub keep_faulty: bool,
    /// The frames to use; `None` for all.
    pub frames: Option<Range<i64>>,
}

/// Where the subject was on one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sighting {
    /// The track's frame.
    pub frame: i64,
    /// Its place in the frame.
    pub mark: [f64; 2],
    /// Its distance from the lens.
    pub range: f64,
    /// Whether the range came from a pair of landmarks.
    pub from_pair: bool,
    /// The camera.
    pub view: View,
}

impl Sighting {
    /// The point in the world.
    pub fn position(&self) -> [f64; 3] {
        self.view.camera.to_world(self.view.projection.ray(self.mark).map(|part| part * self.range))
    }
}

/// A row's range, and whether a pair gave it.
type Reading = Option<(f64, bool)>;

impl Track {
    /// Gives each row the range that `survey` finds for it, or none. `view` is the camera of a row.
    pub fn set_ranges(&mut self, survey: &Survey, view: &dyn Fn(&Row) -> View) -> Result<(), Error> {
        let (span, faults) = self.surveyed(survey);
        let readings = self.readings(survey, &self.rows[span.clone()], &faults, view)?;
        for (row, reading) in self.rows[span].iter_mut().zip(readings) {
            row.range = reading.map(|(range, _)| range);
        }
        Ok(())
    }

    /// The rows that have both a mark and a range to trust. `view` is the camera of a row.
    ///
    /// A centroid is not trusted where the box is truncated or saturated, but a landmark is.
    pub fn sightings(&self, survey: &Survey, view: &dyn Fn(&Row) -> View) -> Result<Vec<Sighting>, Error> {
        let (span, faults) = self.surveyed(survey);
        let rows = &self.rows[span];
        if let Some(name) =
            survey.follow.as_ref().filter(|name| !self.rows.iter().any(|row| landmark(row, name).is_some()))
        {
            return Err(self.no_landmark(name));
        }
        let readings = self.readings(survey, rows, &faults, view)?;
        let sighting = |((row, fault), reading): ((&Row, Option<Fault>), Reading)| {
            let mark = match &survey.follow {
                Some(name) => landmark(row, name)?,
                None => row.subject.filter(|_| fault.is_none())?.centroid,
            };
            let (range, from_pair) = reading?;
            Some(Sighting { frame: row.frame, mark, range, from_pair, view: view(row) })
        };
        Ok(rows.iter().zip(faults).zip(readings).filter_map(sighting).collect())
    }

    /// The indices of the rows that a survey covers, and their faults.
    fn surveyed(&self, survey: &Survey) -> (Range<usize>, Vec<Option<Fault>>) {
        let index = |frame: i64| self.rows.partition_point(|row| row.frame < frame);
        let span = survey.frames.as_ref().map_or(0..self.rows.len(), |f| index(f.start)..index(f.end.max(f.start)));
        let faults =
            if survey.keep_faulty { vec![None; span.len()] } else { self.fatal_faults()[span.clone()].to_vec() };
        (span, faults)
    }

    fn readings(
        &self,
        survey: &Survey,
        rows: &[Row],
        faults: &[Option<Fault>],
        view: &dyn Fn(&Row) -> View,
    ) -> Result<Vec<Reading>, Error> {
        // The range at which one metre has a width, about a mark.
        let per_metre = |row: &Row, width: f64, mark: [f64; 2]| {
            let lens = view(row).projection;
            lens.range_for_width(1.0, width) * if survey.projected { lens.widening(mark) } else { 1.0 }
        };
        let from_box = |(row, inflation): (&Row, Option<f64>)| {
            let Some(length) = survey.length else { return row.range };
            let subject = row.subject?;
            Some(length * per_metre(row, subject.size[0] * libm::exp(-inflation?), subject.centroid))
        };
        let boxed: Vec<Option<f64>> = rows.iter().zip(self.inflation(rows, faults)).map(from_box).collect();
        let mut paired = vec![None; rows.len()];
        if let Some(pair) = &survey.pair {
            if let Some(name) = pair.names.iter().find(|name| !self.rows.iter().any(|row| row.landmark(name).is_some()))
            {
                return Err(self.no_landmark(name));
            }
            let unscaled = |row: &Row| {
                let ([a, b], [width, height]) = (pair.marks(row)?, view(row).projection.half_size());
                Some(per_metre(row, libm::hypot(b[0] - a[0], (b[1] - a[1]) * height / width), middle(a, b)))
            };
            let unscaled = without_outliers(rows, &rows.iter().map(unscaled).collect::<Vec<_>>());
            let spans = boxed.iter().zip(&unscaled).filter_map(|(&range, &unscaled)| Some(range? / unscaled?));
            let span = pair.span.or_else(|| median(spans.collect())).ok_or_else(|| {
                Error::new(
                    "no row has both the pair of landmarks and a range from its box: give the metres between them",
                )
            })?;
            paired = unscaled.into_iter().map(|range| Some(range? * span)).collect();
        }
        let choose = |(paired, boxed): (Option<f64>, Option<f64>)| {
            Some((paired.or(boxed).filter(|range| (1e-9..=1e30).contains(range))?, paired.is_some()))
        };
        Ok(paired.into_iter().zip(boxed).map(choose).collect())
    }

    fn no_landmark(&self, name: &str) -> Error {
        let names: std::collections::BTreeSet<&str> =
            self.rows.iter().flat_map(|row| row.landmarks.keys()).map(String::as_str).collect();
        let known = if names.is_empty() { "none".into() } else { Vec::from_iter(names).join(", ") };
        Error::new(format!("the track has no landmark `{name}`; it has {known}"))
    }
}

fn landmark(row: &Row, name: &str) -> Option<[f64; 2]> {
    let end = |end: &str| row.landmark(&format!("{name}{end}"));
    end("").or_else(|| Some(middle(end("_a")?, end("_b")?)))
}

fn middle(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0].midpoint(b[0]), a[1].midpoint(b[1])]
}

fn without_outliers(rows: &[Row], values: &[Option<f64>]) -> Vec<Option<f64>> {
    let keep = |(row, &value): (&Row, &Option<f64>)| {
        let [from, to] = [-NEIGHBOURS, NEIGHBOURS + 1].map(|by| rows.partition_point(|r| r.frame < row.frame + by));
        let mut near: Vec<(i64, f64)> = (from..to).filter_map(|i| Some((rows[i].frame, values[i]?))).collect();
        // Beside a gap the neighbours are all on one side, and a steady approach would look like a false reading.
        let reach = (row.frame - near.first()?.0).min(near.last()?.0 - row.frame).max(1);
        near.retain(|(frame, _)| (frame - row.frame).abs() <= reach);
        let usual = median(near.into_iter().map(|(_, value)| value).collect())?;
        value.filter(|value| libm::log(value / usual).abs() <= OUTLIER)
    };
    rows.iter().zip(values).map(keep).collect()
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    Some(values.get(values.len().checked_sub(1)? / 2)?.midpoint(values[values.len() / 2]))
}
