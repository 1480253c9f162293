//! Paths as written. Preparing turns them into routes.

use crate::data::RoleId;
use crate::kit::{Fields, Quantity, Reader};
use glam::DVec3;
use shotlist_text::schema::Ty;
use shotlist_text::{Node, Place, form};
use std::sync::Arc;

const WAYPOINT: Ty = Ty::Any(&[Ty::Point, Ty::Text]);

form! { PATH "Path", "A curve. Give `points` or `knots`." {
    "points": List(&WAYPOINT) => "Points or actors, joined by a centripetal Catmull-Rom spline.",
    "knots": List(&Table(&PATH_KNOT)) => "Points with more said about them. Reaching the end of each segment fires a marker event.",
    "closed": Flag => "Joins the last point smoothly to the first.",
    "next": Text => "The path that follows this one. A chain takes each path once, and is closed if it leads back to its first.",
    "markers": List(&Table(&MARKER)) => "Places that fire an event when they are passed.",
}}

form! { PATH_KNOT "Path knot", "A point on a path. Tangents are `dp/du` of the Hermite segment, and are solved where not given." {
    "point": WAYPOINT => "A point, or an actor that stands on it when the film starts.",
    "tangent": Point => "The tangent on both sides.",
    "handle": WAYPOINT => "Instead: a point or actor ahead of the knot, as a Bézier handle. The tangent is three times the way to it.",
    "arriving": Point => "The tangent at the end of the segment before.",
    "leaving": Point => "The tangent at the start of the segment after.",
    "aim": Numbers(3) => "`[yaw, pitch, roll]` here. Aims are splined along the path, each the short way round from the last.",
    "name": Text => "The marker fired on arriving. Default: the path's name, a dot and the segment's number.",
}}

form! { MARKER "Marker", "A place on a path." {
    "name": Text => "The event's name.",
    "at": Number => "The share of this path's length; or, with `segment`, that curve's own parameter. 0 to 1.",
    "segment": Number => "A segment, counted from 1.",
}}

#[derive(Clone, Copy)]
pub(crate) enum Waypoint {
    Point(DVec3),
    Actor(RoleId, Place),
}

pub(crate) struct PathKnot {
    pub point: Waypoint,
    pub handle: Option<Waypoint>,
    /// The tangents on arriving and on leaving, where they are written.
    pub tangents: [Option<DVec3>; 2],
    pub aim: Option<[f64; 3]>,
    pub name: Option<Arc<str>>,
}

pub(crate) struct Marker {
    pub name: Arc<str>,
    pub at: f64,
    pub segment: Option<usize>,
}

#[derive(Default)]
pub(crate) struct PathPlan {
    pub name: String,
    pub knots: Vec<PathKnot>,
    /// Whether it was written with `knots`, whose segments fire markers.
    pub knotted: bool,
    pub closed: bool,
    pub next: Option<usize>,
    pub markers: Vec<Marker>,
    /// This path and those that follow it by `next`. It stays empty unless something travels this path.
    pub chain: Vec<usize>,
}

pub(crate) fn read_paths(c: &mut Reader) {
    for entry in c.definitions("paths").entries {
        let path = c.open(&entry.node, &PATH).and_then(|fields| read_path(c, fields));
        c.tables.entry::<Vec<PathPlan>>().push(PathPlan { name: entry.key.clone(), ..path.unwrap_or_default() });
    }
}

/// Reads the name of a path to travel, and works out the chain that starts there.
pub(crate) fn read_route(c: &mut Reader, node: &Node) -> Option<usize> {
    let (first, _) = c.lookup(node, "paths")?;
    if c.tables.entry::<Vec<PathPlan>>()[first].chain.is_empty() {
        let (mut chain, mut seen) = (Vec::new(), std::collections::HashSet::new());
        let mut next = Some(first);
        while let Some(index) = next.filter(|&index| seen.insert(index)) {
            let path = &c.tables.entry::<Vec<PathPlan>>()[index];
            let items = path.knots.len() + path.markers.len();
            next = path.next;
            c.count_items(items, node.place)?;
            chain.push(index);
        }
        c.tables.entry::<Vec<PathPlan>>()[first].chain = chain;
    }
    Some(first)
}

fn read_path(c: &mut Reader, fields: Fields) -> Option<PathPlan> {
    let closed = c.optional(fields, "closed", Reader::flag).unwrap_or(false);
    let next = c.optional(fields, "next", |c, node| c.lookup(node, "paths")).map(|found| found.0);
    if closed {
        c.at_most_one(fields, &["closed", "next"]);
    }
    let key = c.exactly_one(fields, &["points", "knots"])?;
    let point = |c: &mut Reader, node: &Node| {
        Some(PathKnot { point: read_waypoint(c, node)?, handle: None, tangents: [None; 2], aim: None, name: None })
    };
    let knots =
        c.required(
            fields,
            key,
            |c, node| {
                if key == "knots" { c.list(node, 2, read_path_knot) } else { c.list(node, 2, point) }
            },
        )?;
    let segments = knots.len() - usize::from(!closed);
    let markers = c.optional(fields, "markers", |c, node| c.list(node, 0, |c, node| read_marker(c, node, segments)));
    Some(PathPlan {
        knots,
        knotted: key == "knots",
        closed,
        next,
        markers: markers.unwrap_or_default(),
        ..PathPlan::default()
    })
}

fn read_waypoint(c: &mut Reader, node: &Node) -> Option<Waypoint> {
    match node.text() {
        Some(_) => Some(Waypoint::Actor(RoleId::actor(c.actor_index(node)?), node.place)),
        None => c.point(node).map(Waypoint::Point),
    }
}

fn read_path_knot(c: &mut Reader, node: &Node) -> Option<PathKnot> {
    let fields = c.open(node, &PATH_KNOT)?;
    c.at_most_one(fields, &["tangent", "handle"]);
    let both = c.optional(fields, "tangent", Reader::point);
    Some(PathKnot {
        handle: c.optional(fields, "handle", read_waypoint),
        tangents: ["arriving", "leaving"].map(|key| c.optional(fields, key, Reader::point).or(both)),
        aim: c.optional(fields, "aim", |c, node| c.vector(node, Quantity::ANY)),
        name: c.optional(fields, "name", Reader::text).map(Arc::from),
        point: c.required(fields, "point", read_waypoint)?,
    })
}

fn read_marker(c: &mut Reader, node: &Node, segments: usize) -> Option<Marker> {
    let fields = c.open(node, &MARKER)?;
    Some(Marker {
        segment: c.optional(fields, "segment", |c, node| c.whole(node, 1, segments)).map(|segment| segment - 1),
        at: c.scalar_at(fields, "at", Quantity::SHARE)?,
        name: c.required(fields, "name", Reader::text)?.into(),
    })
}

impl PathPlan {
    /// The name of the marker that is fired on reaching the end of a segment, if it was written with `knots`.
    pub fn segment_marker(&self, segment: usize) -> Option<Arc<str>> {
        let to = self.knots.get((segment + 1) % self.knots.len().max(1)).filter(|_| self.knotted)?;
        Some(to.name.clone().unwrap_or_else(|| format!("{}.{}", self.name, segment + 1).into()))
    }

    pub fn marker_names(&self) -> impl Iterator<Item = Arc<str>> {
        let segments = self.knots.len().saturating_sub(usize::from(!self.closed));
        (0..segments)
            .filter_map(|segment| self.segment_marker(segment))
            .chain(self.markers.iter().map(|marker| marker.name.clone()))
    }
}

/// The names of the markers on a route that has been read.
pub(crate) fn marker_names(c: &mut Reader, route: usize) -> Vec<Arc<str>> {
    let paths = c.tables.entry::<Vec<PathPlan>>();
    paths[route].chain.iter().flat_map(|&path| paths[path].marker_names()).collect()
}
