//! The few settings of a film that an exporter needs as they were written, because no frame shows them.
//!
//! The film has compiled, so its text is known to be valid.

use glam::DVec3;
use shotlist::{Ease, Stage, Time};
use shotlist_math::curve::Segment;
use toml_edit::{DocumentMut, Item, TableLike, Value};

pub(crate) struct Written<'a> {
    stage: &'a Stage,
    files: Vec<DocumentMut>,
}

pub(crate) struct Path {
    pub name: String,
    /// Each segment's start, its derivative there, its end, and its derivative there. Never empty.
    pub segments: Vec<[[f64; 3]; 4]>,
    /// Each marker's name, with its segment's index and the parameter there if it is given that way.
    pub markers: Vec<(String, Option<(usize, f64)>)>,
}

impl<'a> Written<'a> {
    pub fn new(stage: &'a Stage) -> Self {
        Self {
            stage,
            files: stage.film().document().files().iter().filter_map(|file| file.text().parse().ok()).collect(),
        }
    }

    pub fn paths(&self) -> Vec<Path> {
        let tables = self.files.iter().filter_map(|file| file.get("paths")?.as_table_like());
        tables.flat_map(TableLike::iter).filter_map(|(name, path)| self.path(name, path)).collect()
    }

    pub fn shot(&self, index: usize) -> Option<&Item> {
        let name = &self.stage.film().shots().get(index)?.name;
        let mut shots = self.files.iter().flat_map(|file| items(file.get("shots")));
        shots.find(|shot| shot.get("name").and_then(Item::as_str) == Some(name))
    }

    /// The camera's position in a shot, whether the shot, its set-up or the film gives it.
    pub fn camera_position(&self, shot: usize) -> Option<&Item> {
        let shot = self.shot(shot)?;
        let setup = shot.get("setup").and_then(Item::as_str);
        let setups = self.files.iter().filter_map(|file| file.get("setups")?.get(setup?));
        let mut places = [shot].into_iter().chain(setups).chain(self.files.iter().map(DocumentMut::as_item));
        places.find_map(|place| place.get("camera")?.get("position"))
    }

    /// A point, or where an actor stands when the film starts.
    pub fn point(&self, item: &Item) -> Option<[f64; 3]> {
        if let Some(actor) = item.as_str() {
            let mut frame = self.stage.frame();
            self.stage.sample(Time::ZERO, &mut frame);
            return Some(frame.actors[self.stage.film().actor(actor)?].pose.position);
        }
        item.as_array()?.iter().map(length).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    pub fn seconds(&self, item: &Item) -> Option<f64> {
        item.as_value().and_then(number).or_else(|| self.stage.film().time(item.as_str()?).ok().map(Time::seconds))
    }

    fn path(&self, name: &str, path: &Item) -> Option<Path> {
        let knots = items(path.get("knots").or(path.get("points")));
        let points: Vec<DVec3> = knots
            .iter()
            .map(|knot| self.point(knot.get("point").unwrap_or(knot)).map(DVec3::from))
            .collect::<Option<_>>()?;
        let (count, is_closed) = (points.len(), path.get("closed").and_then(Item::as_bool) == Some(true));
        let tangent = |index: usize, side: &str| {
            let given = |key| knots[index].get(key).and_then(|item| self.point(item));
            let by_handle = || given("handle").map(|handle| (3.0 * (DVec3::from(handle) - points[index])).into());
            given(side).or_else(|| given("tangent")).or_else(by_handle)
        };
        let segment = |start: usize| {
            let end = (start + 1) % count;
            let (from, to) = (points[start], points[end]);
            let before = if is_closed || start > 0 { points[(start + count - 1) % count] } else { 2.0 * from - to };
            let after = if is_closed || end + 1 < count { points[(end + 1) % count] } else { 2.0 * to - from };
            let solved = Segment::centripetal_tangents([before, from, to, after].map(Into::into));
            [
                from.into(),
                tangent(start, "leaving").unwrap_or(solved[0]),
                to.into(),
                tangent(end, "arriving").unwrap_or(solved[1]),
            ]
        };
        let segments: Vec<_> = (0..count.checked_sub((!is_closed).into())?).map(segment).collect();
        let marker = |marker: &Item| {
            let get = |key| marker.get(key).and_then(Item::as_value).and_then(number);
            let place = get("segment").map(|segment| (segment as usize).saturating_sub(1)).zip(get("at"));
            Some((marker.get("name")?.as_str()?.to_owned(), place.filter(|place| place.0 < segments.len())))
        };
        let markers = items(path.get("markers")).into_iter().filter_map(marker).collect();
        (!segments.is_empty()).then(|| Path { name: name.to_owned(), segments, markers })
    }
}

pub(crate) fn ease(item: &Item) -> Option<Ease> {
    if let Some(name) = item.as_str() {
        return Ease::NAMED.iter().find(|named| named.0 == name).map(|named| named.1);
    }
    match item.as_array()?.iter().map(number).collect::<Option<Vec<_>>>()?[..] {
        [a, b, c] => Some(Ease::Cubic([a, b, c])),
        [a, b, c, d] => Some(Ease::Bezier([a, b, c, d])),
        _ => None,
    }
}

/// A number, or a text with a unit.
pub(crate) fn length(value: &Value) -> Option<f64> {
    number(value).or_else(|| shotlist::inspect::parse_length(value.as_str()?))
}

fn number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|number| number as f64))
}

/// The items of a list, written either inline or as `[[tables]]`.
fn items(list: Option<&Item>) -> Vec<&Item> {
    (0..).map_while(|index: usize| list?.get(index)).collect()
}
