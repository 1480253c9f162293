//! The characters and props while actions are being planned, and the questions that several actions ask of them.

use super::floor::{Floor, Goal};
use super::handling::{Handling, Keeper, Transfer};
use super::performer::Performer;
use super::survey::{Survey, Thing};
use super::travel::Pace;
use super::way::Way;
use crate::data::RoleId;
use glam::{DVec2, DVec3, Vec3Swizzles};
use shotlist_math::Time;
use shotlist_pose::{Limb, Side};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The most seconds that one walk may take.
const LONGEST_WALK: f64 = 3600.0;

/// Why an action cannot be done, and what to do about it.
pub(super) struct Refusal(pub String, pub String);

pub(super) type Planned<T = ()> = Result<T, Refusal>;

pub(super) fn refuse<T>(message: String, hint: impl Into<String>) -> Planned<T> {
    Err(Refusal(message, hint.into()))
}

/// A place that an action names.
#[derive(Clone, Copy)]
pub(super) enum Spot {
    Point(DVec3),
    Actor(RoleId),
}

pub(super) struct Scene<'a> {
    pub survey: &'a dyn Survey,
    /// How many seconds later this passage plays than it did in that survey.
    pub delay: f64,
    /// The camera's name, and then each actor's.
    pub names: Vec<String>,
    /// All the characters but the one whose action is being planned.
    pub others: BTreeMap<RoleId, Performer>,
    pub props: BTreeMap<RoleId, Handling>,
    /// Everything that any action picks up. Nobody walks round those.
    pub handled: BTreeSet<RoleId>,
    pub transfers: usize,
    /// The markers that the action being planned has passed.
    pub passings: Vec<(Arc<str>, f64)>,
}

impl Scene<'_> {
    /// An actor's name, in backticks.
    pub fn name(&self, id: RoleId) -> String {
        format!("`{}`", self.names[id.slot()])
    }

    /// It is rounded, so that the same question gets the same answer after any wait.
    fn surveyed(&self, time: f64) -> Time {
        Time::from_seconds(((time - self.delay) * 1e3).round() / 1e3)
    }

    pub fn thing(&self, id: RoleId, time: f64) -> Thing {
        self.survey.thing(id, self.surveyed(time))
    }

    /// Where a place is. A character who is on the move counts where it will stop.
    pub fn locate(&self, spot: Spot, time: f64) -> DVec3 {
        let id = match spot {
            Spot::Point(point) => return point,
            Spot::Actor(id) => id,
        };
        match (self.others.get(&id), self.last_keeper(id)) {
            (Some(other), _) if other.can_step => other.centre(),
            (Some(_), _) => self.thing(id, time).pose.position.into(),
            (None, Some(Keeper::Nobody(pose))) => pose.position.into(),
            (None, Some(Keeper::Hand((holder, _)))) if self.others.contains_key(&holder) => {
                self.locate(Spot::Actor(holder), time)
            }
            (None, _) => self.thing(id, time).middle(),
        }
    }

    fn last_keeper(&self, prop: RoleId) -> Option<Keeper> {
        let moved = self.props.get(&prop).and_then(|handling| handling.transfers.last());
        moved.map(|transfer| transfer.to).or_else(|| self.survey.hand_holding(prop).map(Keeper::Hand))
    }

    /// Who has a prop, after all that has been planned.
    pub fn keeper(&self, prop: RoleId, time: f64) -> Keeper {
        self.last_keeper(prop).unwrap_or_else(|| Keeper::Nobody(self.thing(prop, time).pose))
    }

    /// The hand in which a character holds a prop.
    pub fn holding_hand(&self, me: &Performer, prop: RoleId) -> Planned<Side> {
        let (name, what) = (self.name(me.id), self.name(prop));
        match self.keeper(prop, me.now) {
            Keeper::Hand((holder, side)) if holder == me.id => self.confirm_arm(me, side).map(|()| side),
            Keeper::Hand((holder, _)) => {
                refuse(format!("{name} does not hold {what}: {} does", self.name(holder)), "have it given back first")
            }
            Keeper::Nobody(_) => {
                let parent = format!("parent = {{ actor = \"{}\", bone = \"right-hand\" }}", self.names[me.id.slot()]);
                refuse(format!("{name} does not hold {what}"), format!("`take` it first, or give it `{parent}`"))
            }
        }
    }

    /// A hand that holds none of the props that are handled, and this one if it can.
    pub fn free_hand(&self, me: &Performer, rather: Side) -> Planned<Side> {
        let is_free = |&side: &Side| {
            !self
                .handled
                .iter()
                .any(|&prop| matches!(self.last_keeper(prop), Some(Keeper::Hand(hand)) if hand == (me.id, side)))
        };
        match [rather, rather.other()].into_iter().find(is_free) {
            Some(side) => self.confirm_arm(me, side).map(|()| side),
            None => refuse(format!("{} has both hands full", self.name(me.id)), "have them `put` something down first"),
        }
    }

    fn confirm_arm(&self, me: &Performer, side: Side) -> Planned {
        let Some(bone) = me.anatomy.as_ref().and_then(|anatomy| anatomy.humanoid.lacks(Limb::Arm(side))) else {
            return Ok(());
        };
        refuse(
            format!("no `{}` was found in the body of {}", bone.name(), self.name(me.id)),
            format!("name its node: `bones.{} = \"…\"` under [characters]", bone.name()),
        )
    }

    pub fn transfer(&mut self, prop: RoleId, to: Keeper, [at, settled]: [f64; 2]) {
        let first = self.keeper(prop, at);
        let handling = self.props.entry(prop).or_default();
        handling.first.get_or_insert(first);
        handling.transfers.push(Transfer {
            index: self.transfers,
            at: Time::from_seconds(at),
            to,
            settling: settled - at,
        });
        self.transfers += 1;
    }

    /// Refuses a prop that someone else's action has yet to let go of.
    pub fn confirm_at_rest(&self, prop: RoleId, time: f64) -> Planned {
        match self.props.get(&prop).and_then(|handling| handling.transfers.last()).map(|last| last.at.seconds()) {
            Some(until) if until > time => refuse(
                format!("{} is still changing hands, until {until:.2} s", self.name(prop)),
                "time this from the end of that action, with `at`",
            ),
            _ => Ok(()),
        }
    }

    /// The top of an actor and its parts at some points on the ground, where they have one.
    pub fn tops(&self, id: RoleId, time: f64, points: &[DVec2]) -> Vec<Option<f64>> {
        let things = self.survey.parts(id).into_iter().chain([id]).flat_map(|part| self.thing(part, time).numbers());
        let key = [id.slot() as f64].into_iter().chain(things).chain(points.iter().flat_map(DVec2::to_array));
        self.survey.memo().get(key, || self.find_tops(id, time, points))
    }

    fn find_tops(&self, id: RoleId, time: f64, points: &[DVec2]) -> Vec<Option<f64>> {
        let mut tops = vec![None::<f64>; points.len()];
        let mut visit = |[a, b, c]: [DVec3; 3]| {
            let (first, second) = ((b - a).xz(), (c - a).xz());
            let area = first.perp_dot(second);
            for (point, top) in points.iter().zip(&mut tops).filter(|_| area != 0.0) {
                let (u, v) = ((*point - a.xz()).perp_dot(second) / area, first.perp_dot(*point - a.xz()) / area);
                if u.min(v).min(1.0 - u - v) >= -1e-9 {
                    let height = a.y + u * (b.y - a.y) + v * (c.y - a.y);
                    *top = Some(top.map_or(height, |top| top.max(height)));
                }
            }
        };
        self.survey
            .parts(id)
            .into_iter()
            .chain([id])
            .for_each(|part| self.survey.triangles(part, self.surveyed(time), &mut visit));
        tops
    }

    /// The box around an actor and its parts, in the world.
    pub fn bounds(&self, id: RoleId, time: f64) -> [DVec3; 2] {
        let parts = self.survey.parts(id).into_iter().map(|part| self.thing(part, time).bounds());
        parts.fold(self.thing(id, time).bounds(), |a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    /// Asks a question of a map of what is in a walker's way, out to a margin around itself and a point. `terms` are
    /// whatever else the answer depends on.
    pub fn on_floor<T: Clone + Send + Sync + 'static>(
        &self,
        me: &Performer,
        (point, margin): (DVec3, f64),
        terms: &[f64],
        ask: impl FnOnce(&Floor) -> T,
    ) -> T {
        let heights = [0.15, 0.85, 0.97].map(|share| me.position.y.max(point.y) + share * me.body.height);
        let (low, high) = (
            (me.position.min(point) - margin).with_y(heights[0]),
            (me.position.max(point) + margin).with_y(heights[2]),
        );
        let (time, mut furniture) = (self.surveyed(me.now), self.survey.furniture(self.surveyed(me.now), [low, high]));
        furniture.retain(|id| !self.handled.contains(id));
        let people = self.others.values().map(|other| (self.locate(Spot::Actor(other.id), me.now), other.body.radius));
        let people: Vec<(DVec3, f64)> =
            people.filter(|(centre, _)| (centre.y - me.position.y).abs() < me.body.height).collect();

        let key = [me.position, point]
            .into_iter()
            .chain(people.iter().map(|person| person.0))
            .flat_map(|place| place.to_array());
        let key = key.chain([me.id.slot() as f64, margin]).chain(terms.iter().copied());
        self.survey.memo().get(
            key.chain(furniture.iter().flat_map(|&id| self.survey.thing(id, time).numbers())),
            || {
                let mut floor = Floor::new([low.xz(), high.xz()], me.body.radius, heights);
                furniture
                    .iter()
                    .for_each(|&id| self.survey.triangles(id, time, &mut |corners| floor.add_triangle(corners)));
                people.iter().for_each(|&(centre, radius)| floor.add_person(centre, 0.85 * radius));
                floor.measure();
                ask(&floor)
            },
        )
    }

    /// The corners of a way to a goal, round furniture and people.
    pub fn find_way(&self, me: &Performer, goal: &Goal) -> Option<Way> {
        let end_height = if goal.range[1] == 0.0 { goal.point.y } else { me.position.y };
        // Most ways need only a small map. One that goes round a wall may need a larger.
        let within = |margin: f64| {
            let terms = [&goal.range[..], &goal.front.unwrap_or_default().to_array(), &[goal.in_sight.into()]].concat();
            let region = (goal.point.with_y(end_height), goal.range[1] + margin * me.body.height);
            self.on_floor(me, region, &terms, |floor| floor.way(me.position.xz(), goal))
        };
        let corners = within(1.5).or_else(|| within(8.0))?;
        let level = Way::new(me.position, corners.iter().map(|corner| DVec3::new(corner.x, me.position.y, corner.y)));
        let mut gone = 0.0;
        let sloped = corners.windows(2).map(|pair| {
            gone += pair[0].distance(pair[1]);
            DVec3::new(
                pair[1].x,
                me.position.y + (end_height - me.position.y) * gone / level.length().max(1e-9),
                pair[1].y,
            )
        });
        Some(Way::new(me.position, sloped))
    }

    pub fn confirm_length(&self, me: &Performer, way: &Way, pace: Pace) -> Planned {
        if me.seconds_for(way, pace) <= LONGEST_WALK {
            return Ok(());
        }
        refuse(
            format!("{} would be on the way for more than the limit of an hour", self.name(me.id)),
            "start it nearer, or speed it up",
        )
    }

    /// Goes to a goal, and ends with the yaw that `facing` gives for the place where it stops. `what` names the goal.
    pub fn approach(
        &self,
        me: &mut Performer,
        goal: &Goal,
        what: &str,
        pace: Pace,
        facing: impl FnOnce(DVec3) -> Option<f64>,
    ) -> Planned {
        let Some(way) = self.find_way(me, goal) else {
            return refuse(
                format!("{} finds no way to {what}", self.name(me.id)),
                "move it into the open, or clear a way through the furniture",
            );
        };
        self.confirm_length(me, &way, pace)?;
        let facing = facing(way.end());
        _ = me.travel(&way.rounded(me.body.radius), pace, facing);
        Ok(())
    }
}
