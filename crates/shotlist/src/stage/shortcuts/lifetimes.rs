//! Each actor's lifetime: the spans of time in which anything about it can change.
//!
//! Outside them it keeps its state, so whoever goes from one instant to the next need not look at it. A spawned thing
//! then costs only while it flies, and an actor that one shot shows costs only in that shot.

use crate::actors::role::{Role, Scale};
use crate::data::RoleId;
use crate::film::Plan;
use crate::kit::{Changes, Intervals};
use crate::limits;
use crate::motion::position::Position;
use shotlist_math::Time;

pub(crate) struct Lifetimes {
    by_actor: Vec<Changes>,
    /// The actors that may change at any time, in rising order.
    always: Vec<usize>,
    /// The spans of all the others, and the actor that each belongs to.
    spans: Intervals,
    owners: Vec<usize>,
}

impl Lifetimes {
    pub fn new(plan: &Plan) -> Self {
        let mut by_actor: Vec<Changes> = plan.roles[1..].iter().map(own_changes).collect();
        for (shot, described) in plan.shot_plans.iter().zip(&plan.outline.shots) {
            let overridden = shot.roles.iter().filter_map(|(id, _)| id.index());
            for actor in overridden.chain(described.held.iter().copied()) {
                by_actor[actor].during([described.start, described.end]);
            }
        }
        let mut done = vec![false; by_actor.len()];
        (0..by_actor.len()).for_each(|actor| inherit(plan, actor, 0, &mut by_actor, &mut done));

        let always = (0..by_actor.len()).filter(|&actor| by_actor[actor].spans().is_none()).collect();
        let mut spans = Vec::new();
        for (actor, changes) in by_actor.iter().enumerate() {
            spans.extend(
                changes.spans().unwrap_or_default().iter().map(|&[first, last]| ([first, last + Time::TICK], actor)),
            );
        }
        spans.sort_unstable();
        let (index, owners) =
            (Intervals::new(spans.iter().map(|span| span.0)), spans.iter().map(|span| span.1).collect());
        Self { by_actor, always, spans: index, owners }
    }

    /// An actor's spans, in rising order. It is `None` if the actor may change at any time.
    pub fn of(&self, actor: usize) -> Option<&[[Time; 2]]> {
        self.by_actor[actor].spans()
    }

    /// The actors that may differ between any two instants of a span. One may come more than once.
    pub fn changing(&self, span: [Time; 2]) -> impl Iterator<Item = usize> {
        self.always.iter().copied().chain(self.spans.meeting(span).map(|index| self.owners[index]))
    }
}

/// When a film-wide role changes by itself.
fn own_changes(role: &Role) -> Changes {
    let Role {
        position,
        aim,
        attitude,
        view_offset,
        overlays,
        live,
        scale,
        visible,
        life,
        appearance,
        handling,
        // A parent's changes are added later. Compensation needs the camera for an ancestor, which always changes.
        parent: _,
        compensation: _,
        // Curls move the fingers, and not the hand that has them.
        curls: _,
        // These are constant.
        mount: _,
        half_turn: _,
        keep_in_view: _,
        landmark: _,
        size: _,
    } = role;
    let (Position { form, ride, source: _ }, mut changes) = (&**position, Changes::default());
    if ride.is_some() || attitude.is_some() || !overlays.is_empty() || *live || handling.is_some() {
        changes.always();
    }
    form.note_changes(&mut changes);
    aim.iter().for_each(|aim| aim.form.note_changes(&mut changes));
    view_offset.iter().for_each(|track| changes.with_track(track));
    match scale {
        Scale::Uniform(track) => changes.with_track(track),
        Scale::Axes(track) => changes.with_track(track),
    }
    changes.with_track(visible);
    life.iter().for_each(|&span| changes.during(span));
    appearance.note_changes(&mut changes);
    changes
}

/// Adds to an actor's changes those of its parent, and of the actor whose material it shows.
fn inherit(plan: &Plan, actor: usize, depth: usize, by_actor: &mut [Changes], done: &mut [bool]) {
    if done[actor] {
        return;
    }
    let role = &plan.roles[RoleId::actor(actor).slot()];
    for source in role.parent.iter().map(|parent| parent.id).chain(role.appearance.material_of) {
        // The film-wide roles may form a cycle, if every shot replaces a link of it.
        let Some(source) = source.index().filter(|_| depth < limits::CHAIN) else {
            by_actor[actor].always();
            continue;
        };
        inherit(plan, source, depth + 1, by_actor, done);
        if let Ok([own, inherited]) = by_actor.get_disjoint_mut([actor, source]) {
            own.with(inherited);
        }
    }
    by_actor[actor].merge();
    done[actor] = true;
}
