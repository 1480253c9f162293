//! Gives every shot, action and cue its time. They may be timed from one another, so each waits until it can be told.

use super::compile::CompileOptions;
use super::shot::{SHOT, open_shots};
use crate::acting::company::{Company, Performances};
use crate::actors::parts::{Declaration, characters_among};
use crate::kit::{Fields, MarkerTime, Reader, Wait};
use crate::motion::path::PathPlan;
use crate::timing::cue::read_cues;
use crate::timing::schedule::{Layout, describe_shots, shot_length};
use shotlist_math::Time;

/// Settles every named moment, and whom each shot holds. No later step changes a time. It gives the shots.
pub(super) fn schedule<'d>(
    c: &mut Reader<'d>,
    film: Fields<'d>,
    declarations: &[Declaration<'d>],
    options: &'d CompileOptions,
) -> Option<Vec<Fields<'d>>> {
    let (written, survey) = (open_shots(c, film)?, options.survey.as_deref());
    for marker in c.tables.entry::<Vec<PathPlan>>().iter().flat_map(PathPlan::marker_names) {
        let time = survey.map_or(Some(Time::ZERO), |survey| survey.passing(&marker));
        c.moments.markers.insert(marker, MarkerTime::Travelled(time));
    }
    let (mut layout, characters) = (Layout::new(c, &written), characters_among(c, declarations));
    c.outline.character_actors = characters.iter().map(|character| character.0).collect();
    let mut company = Company::read(c, &characters, survey);
    _ = layout.advance(c);
    while company.plan_next(c) {
        _ = layout.advance(c);
    }
    let waits: Vec<Wait> = layout.wait(c).into_iter().chain(company.waits(c)).collect();
    if !waits.is_empty() {
        return report_circle(c, &waits);
    }
    *c.tables.entry::<Performances>() = company.finish();

    c.length = layout.spans.last()?[1];
    let (shots, spans) = match &options.only_shot {
        Some(node) => {
            let shot = c.open(node, &SHOT)?;
            (vec![shot], vec![[Time::ZERO, shot_length(c, shot)]])
        }
        None => (written.clone(), layout.spans),
    };
    c.scope = c.film_scope();
    describe_shots(c, &shots, &spans);
    read_cues(c, options.only_shot.is_none());
    Some(shots)
}

/// Nothing can go on, so following what each waits for must lead round.
fn report_circle<T>(c: &mut Reader, waits: &[Wait]) -> Option<T> {
    let next = |&wait: &usize| {
        let moment = &waits[wait].links[0];
        let span = moment.rsplit_once('.').map_or(&**moment, |(span, _)| span);
        waits.iter().position(|other| other.holds_up.iter().any(|name| [span, moment].contains(&&**name)))
    };
    let chain: Vec<usize> = std::iter::successors(Some(0), next).take(2 * waits.len() + 1).collect();
    let last = chain[chain.len() - 1];
    // With no circle, they wait for an action that is in error, which has been reported.
    let first = chain[..chain.len() - 1].iter().rposition(|&wait| wait == last)?;
    let link = |&wait: &usize| {
        let Wait { who, links, .. } = &waits[wait];
        let cues: String = links[1..].iter().rev().map(|cue| format!("cue `{cue}`, which waits for ")).collect();
        format!("{who} waits for {cues}`{}`", links[0])
    };
    let links: Vec<String> = chain[first..chain.len() - 1].iter().map(link).collect();
    let hint = "shots come in order, and so do one actor's actions; give one of these a plain time";
    c.error(waits[last].place, format!("times go round in a circle: {}", links.join("; ")), hint)
}
