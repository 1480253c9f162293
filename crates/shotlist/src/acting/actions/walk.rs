//! Walking and running: along a path, to a point, or up to an actor.

use super::{ACTION, Action, AnyAction, SPOT, read_spot, seat};
use crate::acting::floor::Goal;
use crate::acting::gaze::Sight;
use crate::acting::performer::Performer;
use crate::acting::scene::{Planned, Scene, Spot, refuse};
use crate::acting::travel::Pace;
use crate::acting::way::Way;
use crate::data::RoleId;
use crate::kit::{Fields, Quantity, Reader, Variant};
use crate::motion::path::read_route;
use crate::motion::route::{Route, Timing};
use glam::DVec3;
use shotlist_pose::yaw_of;
use shotlist_text::{Node, form, suggest};

form! { WALK "Walk" + ACTION, "Goes somewhere on foot. Give `walk` or `run`." {
    "walk": SPOT => "A path to follow; a point to go to, round furniture and people; or an actor to stop in front of.",
    "run": SPOT => "The same, at a run.",
    "speed": Number => "Metres a second. Default: that of the body's own clip.",
}}

enum Destination {
    Path(usize),
    Spot(Spot),
}

struct Walk {
    to: Destination,
    pace: Pace,
}

pub(super) const VARIANT: Variant<AnyAction> = Variant { keys: &["walk", "run"], form: &WALK, read };

fn read(c: &mut Reader, fields: Fields) -> Option<AnyAction> {
    let key = c.exactly_one(fields, &["walk", "run"])?;
    let speed = c.optional(fields, "speed", |c, node| c.scalar(node, Quantity::ANY.within(0.01, 100.0)));
    Some(Box::new(Walk { to: c.required(fields, key, read_destination)?, pace: Pace { runs: key == "run", speed } }))
}

fn read_destination(c: &mut Reader, node: &Node) -> Option<Destination> {
    let Some(name) = node.text() else { return read_spot(c, node).map(Destination::Spot) };
    match (c.definitions("paths").names.find(name), c.find_actor(name)) {
        (Some(_), Some(_)) => {
            c.error(node.place, format!("`{name}` is both a path and an actor"), "rename one of them")
        }
        (Some(_), None) => read_route(c, node).map(Destination::Path),
        (None, Some(_)) => read_spot(c, node).map(Destination::Spot),
        (None, None) => {
            let paths = c.definitions("paths").entries.iter().map(|entry| entry.key.as_str());
            let hint = suggest(name, paths.chain(c.outline.actor_names.iter()), "path or actor");
            c.error(node.place, format!("unknown path or actor `{name}`"), hint)
        }
    }
}

fn way_along(route: &Route) -> Way {
    let pieces = (20.0 * route.length()).ceil().clamp(1.0, 20_000.0) as u32;
    let at =
        |piece: u32| DVec3::from(route.pose(f64::from(piece) / f64::from(pieces), Timing::Distance, false).position);
    Way::new(at(0), (1..=pieces).map(at))
}

impl Walk {
    fn follow(&self, me: &mut Performer, scene: &mut Scene, path: usize) -> Planned {
        let route = scene.survey.route(path);
        let mut way = way_along(route);
        let own_length = way.length();
        // It goes to the path's start first, and rounds the corner there.
        let (join, beyond) = (me.body.radius.min(0.5 * own_length), way.at(0.0).distance(me.position) > 1e-6);
        if beyond {
            let Some(lead) = scene.find_way(me, &Goal::at(way.at(0.0))) else {
                return refuse(
                    format!("{} finds no way to the start of this path", scene.name(me.id)),
                    "start the path in the open, or clear a way to it",
                );
            };
            let lead = Way::new(me.position, lead.beyond(0.0).chain([way.at(join)])).rounded(join);
            way = Way::new(me.position, lead.beyond(0.0).chain(way.beyond(join)));
        }
        scene.confirm_length(me, &way, self.pace)?;
        let passed = me.travel(&way, self.pace, None);
        let markers = route.markers(Timing::Distance).into_iter();
        scene.passings.extend(markers.map(|(share, name)| (name, passed(way.length() - (1.0 - share) * own_length))));
        Ok(())
    }

    fn go_up_to(&self, me: &mut Performer, scene: &Scene, id: RoleId) -> Planned {
        let (point, other) = (scene.locate(Spot::Actor(id), me.now), scene.others.get(&id));
        let [low, high] = scene.bounds(id, me.now);
        let goal = match other {
            Some(other) => {
                let talking = me.body.radius + other.body.radius + 0.2 * (me.body.height + other.body.height);
                let front = other.seated.map(|_| other.forward());
                Goal { in_sight: true, front, ..Goal::within(point, [talking, 2.0 * talking]) }
            }
            // An actor with no body is a mark to stand on.
            None if low == high && id != RoleId::CAMERA => Goal::at(point),
            None => {
                let half = 0.5 * (high - low).with_y(0.0);
                Goal::within(
                    point,
                    [half.x.min(half.z), half.length() + me.body.height].map(|out| out + 1.5 * me.body.radius),
                )
            }
        };
        let is_exact = goal.range[1] == 0.0;
        scene.approach(me, &goal, &scene.name(id), self.pace, |end| (!is_exact).then(|| yaw_of(point - end)))?;
        if other.is_some() {
            me.glance(-1.5 * me.tempo(), Some(Sight::Actor(id, None)));
        }
        Ok(())
    }
}

impl Action for Walk {
    fn plan(&self, me: &mut Performer, scene: &mut Scene) -> Planned {
        seat::stand_up(me, scene);
        me.glance(0.0, None);
        match self.to {
            Destination::Path(path) => self.follow(me, scene, path),
            Destination::Spot(Spot::Actor(id)) => self.go_up_to(me, scene, id),
            Destination::Spot(Spot::Point(point)) => {
                scene.approach(me, &Goal::at(point), "that point", self.pace, |_| None)
            }
        }
    }

    fn place_at_start(&self, me: &mut Performer, scene: &Scene) -> Planned {
        if let Destination::Path(path) = self.to {
            let way = way_along(scene.survey.route(path));
            me.start_at(way.at(0.0), yaw_of(way.at(0.4 * me.body.leg) - way.at(0.0)));
        }
        Ok(())
    }

    fn path(&self) -> Option<usize> {
        if let Destination::Path(path) = self.to { Some(path) } else { None }
    }
}
