//! Warns of lags that will not do what their author expects.

use super::grids::{FINEST_STEP, GRIDS};
use super::history::History;
use super::sampler::Inputs;
use crate::data::{PositionKind, RoleId, Scratch, Warning, WarningKind};
use crate::film::{Filtered, Plan};
use crate::kit::Sampler;
use crate::limits;
use glam::DVec3;
use shotlist_math::Time;

/// A cut may leave a follower this many metres further behind, or its own distance from its leader if that is more.
const LEFT_BEHIND: f64 = 1.0;
/// A cut may leave a lagging aim this much further off its target, as a distance between unit directions: about 29°.
const LEFT_OFF: f64 = 0.5;

/// The warnings, each with its message and its hint.
pub(super) fn lag_warnings(inputs: Inputs, history: &History, scratch: &mut Scratch) -> Vec<(Warning, String, String)> {
    let plan = inputs.plan;
    let cuts = (1..plan.shot_plans.len()).flat_map(|shot| plan.filtered.iter().map(move |owner| (shot, owner)));
    let jumps = cuts.filter_map(|(shot, owner)| across_cut(inputs, history, shot, owner, scratch));
    (0..GRIDS).filter_map(|grid| coarsened(plan, history, grid)).chain(jumps).take(limits::ERRORS).collect()
}

fn name(plan: &Plan, id: RoleId) -> String {
    id.index().map_or("the camera".to_owned(), |actor| format!("`{}`", plan.outline.actors[actor].name))
}

fn coarsened(plan: &Plan, history: &History, grid: usize) -> Option<(Warning, String, String)> {
    let spacing = Some(&history.grids.spacings[grid]).filter(|spacing| spacing.is_coarse)?;
    let mut owners = history.grids.all_owners(plan, grid);
    let first = owners.next()?;
    let others = match owners.count() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    let loss = match spacing.step > FINEST_STEP {
        true => format!("is stepped only every {:.3} s, and not 240 times a second", spacing.step.seconds()),
        false => "is not stepped at every cue and step key".to_owned(),
    };
    let budget = limits::GRID_BYTES >> 20;
    let message =
        format!("to fit in {budget} MiB, the lag of {}{others} {loss}, so it is less exact", name(plan, first.owner()));
    let place = first.source().and_then(|source| source.place).unwrap_or_default();
    let hint = "write each lag in the shots that need it and not at top level, or split the film";
    Some((Warning { kind: WarningKind::CoarseLag, time: Time::ZERO, place }, message, hint.to_owned()))
}

/// A film-wide lag runs on through a cut, so it has far to go if that cut has moved what it follows.
fn across_cut(
    inputs: Inputs,
    history: &History,
    shot: usize,
    owner: &Filtered,
    scratch: &mut Scratch,
) -> Option<(Warning, String, String)> {
    let (plan, id, described) = (inputs.plan, owner.owner(), &inputs.plan.outline.shots[shot]);
    // A lag's state is how far it is from its goal.
    let growth = |filter| {
        let (before, (after, _)) =
            (history.filter_at_end(shot - 1, filter)?, history.filter_before(shot, filter, described.start)?);
        Some((after.state.length() - before.state.length(), after.state))
    };
    let (grown, trail): (f64, DVec3) = owner.filters().filter_map(growth).max_by(|a, b| a.0.total_cmp(&b.0))?;
    if grown <= LEFT_OFF || plan.shot_plans[shot].lag_reset.includes(id) {
        return None;
    }
    let role = plan.role_in(Some(shot), id);
    let fault = match owner {
        Filtered::Position(_, position) if role.position.source.shot.is_none() => {
            let PositionKind::Follow { subject } = position.form.kind() else { return None };
            let (leader, mut cx) =
                (RoleId::from_index(subject), inputs.sampler(history, shot, described.start, scratch));
            let usual_distance = (cx.position(id) - trail).distance(cx.position(leader));
            let behind = format!(
                "{} starts {:.1} m from its place beside {}",
                name(plan, id),
                trail.length(),
                name(plan, leader)
            );
            (grown > usual_distance.max(LEFT_BEHIND)).then_some(behind)?
        }
        Filtered::Aim(..) if role.aim.as_ref().is_some_and(|aim| aim.source.shot.is_none()) => {
            let degrees = 2.0 * libm::asin((0.5 * trail.length()).min(1.0)).to_degrees();
            format!("{} starts aiming {degrees:.0}° off its target", name(plan, id))
        }
        _ => return None,
    };
    let message = format!("in shot `{}`, {fault}, because its lag runs on through the cut", described.name);
    let warning = Warning { kind: WarningKind::LagAcrossCut, time: described.start, place: described.place };
    Some((warning, message, "set `reset_lag = true` on this shot, to start the lag afresh".to_owned()))
}
