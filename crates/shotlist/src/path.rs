//! Paths as written. Preparing turns them into routes.

use crate::compile::{Compiler, Fields, Quantity};
use crate::role::Who;
use glam::DVec3;
use shotlist_text::Node;
use shotlist_text::Place;
use shotlist_text::form;
use shotlist_text::schema::Ty;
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
    Actor(Who, Place),
}

pub(crate) struct PathKnot {
    pub point: Waypoint,
    pub handle: Option<Waypoint>,
    /// Arriving and leaving.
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
    /// The chain that starts here, if anything travels it.
    pub chain: Vec<usize>,
}

impl Compiler<'_> {
    pub(crate) fn compile_paths(&mut self) {
        for entry in self.shelf("paths").entries {
            let path = self.open(&entry.node, &PATH).and_then(|fields| self.path(fields));
            self.plan.paths.push(PathPlan { name: entry.key.clone(), ..path.unwrap_or_default() });
        }
    }

    /// A path to travel, whose chain is then worked out.
    pub(crate) fn route(&mut self, node: &Node) -> Option<usize> {
        let (first, _) = self.lookup(node, "paths")?;
        if self.plan.paths[first].chain.is_empty() {
            let (mut chain, mut seen) = (Vec::new(), std::collections::HashSet::new());
            let mut next = Some(first);
            while let Some(path) = next.filter(|&path| seen.insert(path)) {
                self.spend(self.plan.paths[path].knots.len() + self.plan.paths[path].markers.len(), node.place)?;
                chain.push(path);
                next = self.plan.paths[path].next;
            }
            self.plan.paths[first].chain = chain;
        }
        Some(first)
    }

    fn path(&mut self, fields: Fields) -> Option<PathPlan> {
        let closed = self.optional(fields, "closed", Self::flag).unwrap_or(false);
        let next = self.optional(fields, "next", |c, node| c.lookup(node, "paths")).map(|found| found.0);
        if closed {
            self.at_most_one(fields, &["closed", "next"]);
        }
        let key = self.exactly_one(fields, &["points", "knots"])?;
        let point = |c: &mut Self, node: &Node| {
            Some(PathKnot { point: c.waypoint(node)?, handle: None, tangents: [None; 2], aim: None, name: None })
        };
        let knots = self.required(fields, key, |c, node| {
            if key == "knots" { c.list(node, 2, Self::path_knot) } else { c.list(node, 2, point) }
        })?;
        let segments = knots.len() - usize::from(!closed);
        let markers = self.optional(fields, "markers", |c, node| c.list(node, 0, |c, node| c.marker(node, segments)));
        Some(PathPlan {
            knots,
            knotted: key == "knots",
            closed,
            next,
            markers: markers.unwrap_or_default(),
            ..PathPlan::default()
        })
    }

    fn waypoint(&mut self, node: &Node) -> Option<Waypoint> {
        match node.text() {
            Some(_) => Some(Waypoint::Actor(Who::actor(self.prop(node)?), node.place)),
            None => self.point(node).map(Waypoint::Point),
        }
    }

    fn path_knot(&mut self, node: &Node) -> Option<PathKnot> {
        let fields = self.open(node, &PATH_KNOT)?;
        self.at_most_one(fields, &["tangent", "handle"]);
        let both = self.optional(fields, "tangent", Self::point);
        Some(PathKnot {
            handle: self.optional(fields, "handle", Self::waypoint),
            tangents: ["arriving", "leaving"].map(|key| self.optional(fields, key, Self::point).or(both)),
            aim: self.optional(fields, "aim", |c, node| c.vector(node, Quantity::ANY)),
            name: self.optional(fields, "name", Self::text).map(Arc::from),
            point: self.required(fields, "point", Self::waypoint)?,
        })
    }

    fn marker(&mut self, node: &Node, segments: usize) -> Option<Marker> {
        let fields = self.open(node, &MARKER)?;
        Some(Marker {
            segment: self.optional(fields, "segment", |c, node| c.whole(node, 1, segments)).map(|segment| segment - 1),
            at: self.scalar_at(fields, "at", Quantity::SHARE)?,
            name: self.required(fields, "name", Self::text)?.into(),
        })
    }
}
