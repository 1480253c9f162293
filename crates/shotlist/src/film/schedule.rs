//! Gives every shot, line, action and cue its time. They may be timed from one another, so each waits until it can be told.

use super::compile::{CompileOptions, Generated, Script};
use super::cut::{Playing, fill_gaps, live_shots, shot_of};
use super::sequence::{InnerShot, spread};
use super::shot::{SHOT, open_shots};
use crate::acting::company::{Company, Performances};
use crate::actors::parts::{Declaration, characters_among};
use crate::data::Cover;
use crate::dialogue::Dialogue;
use crate::kit::{Fields, MarkerTime, Reader, Wait};
use crate::motion::path::PathPlan;
use crate::timing::arrangement::arrange;
use crate::timing::cue::read_cues;
use crate::timing::schedule::{Layout, describe_shots, shot_length};
use shotlist_math::Time;
use shotlist_text::Node;
use std::collections::{HashMap, HashSet};

/// The most people in the wide that a scene opens on when there is no line to cut by.
const MOST_IN_OPENING: usize = 6;

/// Settles every named moment, and whom each shot holds. No later step changes a time. It gives the shots, and for
/// each the shot of another film that it shows.
pub(super) fn schedule<'d>(
    c: &mut Reader<'d>,
    film: Fields<'d>,
    declarations: &[Declaration<'d>],
    options: &'d CompileOptions,
    script: &Script,
    generated: &'d Generated,
) -> Option<(Vec<Fields<'d>>, Vec<Option<InnerShot>>)> {
    let (written, surveys) = (open_shots(c, film, script.plot.has_lines())?, &options.surveys);
    for marker in c.tables.entry::<Vec<PathPlan>>().iter().flat_map(PathPlan::marker_names) {
        let time = if surveys.is_empty() {
            Some(Time::ZERO)
        } else {
            surveys.iter().find_map(|survey| survey.0.passing(&marker))
        };
        c.moments.markers.insert(marker, MarkerTime::Travelled(time));
    }
    let (mut layout, characters) = (Layout::new(c, &written), characters_among(c, declarations));
    c.outline.character_actors = characters.iter().map(|character| character.0).collect();
    let mut dialogue = Dialogue::new(c, &script.plot, &script.passages, &script.route);
    let speakers = if script.plot.is_live {
        characters.iter().filter_map(|character| character.0.index()).collect()
    } else {
        script.plot.speakers()
    };
    let mut company = Company::read(c, &characters, &speakers, surveys);
    c.scope.is_on_screen = true;
    loop {
        let settled = (layout.spans.len(), c.outline.lines.len());
        _ = (layout.advance(c), dialogue.advance(c));
        // A shot that has just started may be what a line waits for, and the other way round.
        if settled != (layout.spans.len(), c.outline.lines.len()) || company.plan_next(c) {
            continue;
        }
        // All that is left waits for what comes after a choice, which is offered once everyone has finished.
        let Some(wait) = dialogue.due_choice(c, c.outline.speeds.reached(company.rest()).unwrap_or_default()) else {
            break;
        };
        layout.end_speed(c, wait);
        dialogue.offer(c, wait).and_then(|()| company.enter_passage(c));
    }
    if company.edges.are_frozen() && layout.report_freeze(c).is_some() {
        return None;
    }
    let waits: Vec<Wait> = layout.wait(c).into_iter().chain(dialogue.wait(c)).chain(company.waits(c)).collect();
    if !waits.is_empty() {
        return report_circle(c, &waits);
    }
    dialogue.fire_commands(c, Time::from_seconds(crate::limits::SECONDS));
    let performances = company.finish(c);
    *c.tables.entry::<Performances>() = performances;
    let spans = layout.spans;
    if !script.plot.has_lines() && script.sequences.is_empty() {
        return Some((lay_out(c, written, spans, options)?, Vec::new()));
    }

    let cast: Vec<String> =
        speakers.iter().take(MOST_IN_OPENING).map(|&actor| c.outline.actors[actor].name.clone()).collect();
    let is_unspoken = script.plot.is_live || script.passages[0].said.is_empty();
    let made = generated.shots.get_or_init(|| {
        let live = live_shots(&script.route).map(|(.., shot)| shot_of(shot.cover, &shot.people, shot.is_left));
        [shot_of(Cover::Wide, if is_unspoken { &cast } else { &[] }, false)].into_iter().chain(live).collect()
    });
    let playing: Vec<Playing> = if script.plot.is_live {
        let cuts = live_shots(&script.route).zip(&made[1..]).map(|((turn, at, _), table)| (table, Some(turn), at));
        let cuts: Vec<_> = [(&made[0], None, Time::ZERO)].into_iter().chain(cuts).collect();
        let ends = cuts[1..].iter().map(|cut| cut.2).chain([c.outline.passages[0].end]);
        cuts.iter()
            .zip(ends)
            .filter(|(cut, end)| cut.2 < *end)
            .map(|(&(table, turn, at), end)| (Some(table), turn, [at, end]))
            .collect()
    } else if !script.plot.has_lines() {
        written.iter().zip(spans).map(|(shot, span)| (Some(shot.node), None, span)).collect()
    } else {
        let slots = arrange(c, &written, &spans);
        let mut playing =
            fill_gaps(&c.outline, &slots, &Vec::from_iter(written.iter().map(|shot| shot.node)), &options.cuts);
        playing[0].0 = playing[0].0.or(is_unspoken.then_some(&made[0]));
        playing
    };
    let (playing, inner_shots) = spread(&script.sequences, playing);
    note_origins(c, &playing);
    let shots = playing.iter().map(|shot| c.open(shot.0.unwrap_or(&made[0]), &SHOT)).collect::<Option<_>>()?;
    let shots = lay_out(c, shots, playing.iter().map(|shot| shot.2).collect(), options)?;
    tell_names_apart(c, &inner_shots);
    Some((shots, inner_shots.into_iter().filter(|_| options.only_shot.is_none()).collect()))
}

/// Notes where each shot comes from: the text, a cut, or nowhere yet.
fn note_origins(c: &mut Reader, playing: &[Playing]) {
    let written = c.document.root().get("shots").map_or(&[][..], Node::items);
    let written: HashMap<_, _> = written.iter().enumerate().map(|(index, shot)| (shot.place, index)).collect();
    c.outline.written_shots =
        playing.iter().map(|shot| written.get(&shot.0.filter(|_| shot.1.is_none())?.place).copied()).collect();
    c.outline.cut_shots = playing.iter().map(|shot| shot.1).collect();
    c.outline.open_shots = (0..playing.len()).filter(|&index| playing[index].0.is_none()).collect();
}

/// A passage that is played again brings the same shots again.
fn tell_names_apart(c: &mut Reader, inner_shots: &[Option<InnerShot>]) {
    let mut taken = HashSet::new();
    for (index, shot) in c
        .outline
        .shots
        .iter_mut()
        .enumerate()
        .filter(|(index, _)| c.outline.is_interactive && inner_shots[*index].is_none())
    {
        if !taken.insert(shot.name.clone()) {
            shot.name += &format!("#{}", index + 1);
        }
    }
}

fn lay_out<'d>(
    c: &mut Reader<'d>,
    shots: Vec<Fields<'d>>,
    spans: Vec<[Time; 2]>,
    options: &'d CompileOptions,
) -> Option<Vec<Fields<'d>>> {
    c.length = spans.last()?[1];
    let (shots, spans) = match &options.only_shot {
        Some(node) => {
            let shot = c.open(node, &SHOT)?;
            (c.outline.lines, c.outline.written_shots, c.outline.open_shots) = Default::default();
            (c.outline.choices, c.outline.passages, c.outline.commands) = Default::default();
            (vec![shot], vec![[Time::ZERO, shot_length(c, shot)]])
        }
        None => (shots, spans),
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
    let hint = "shots come in order, and so do lines and one actor's actions; give one of these a plain time";
    c.error(waits[last].place, format!("times go round in a circle: {}", links.join("; ")), hint)
}
