//! Gives every shot, line, action and cue its time. They may be timed from one another, so each waits until it can be told.

use super::compile::CompileOptions;
use super::shot::{SHOT, open_shots};
use crate::acting::company::{Company, Performances};
use crate::actors::parts::{Declaration, characters_among};
use crate::dialogue::{Choices, Dialogue};
use crate::kit::{Fields, MarkerTime, Reader, Wait};
use crate::motion::path::PathPlan;
use crate::timing::arrangement::arrange;
use crate::timing::cue::read_cues;
use crate::timing::schedule::{Layout, describe_shots, shot_length};
use shotlist_math::Time;
use shotlist_text::{Data, Entry, Node, Place};
use std::sync::LazyLock;

/// The shot that stands in for those that the director has yet to cut.
static OPEN_SHOT: LazyLock<Node> = LazyLock::new(|| {
    let place = Place::default();
    Node::table(
        place,
        vec![Entry { key: "name".to_owned(), place, node: Node::new(place, Data::Text("scene".to_owned())) }],
    )
});

/// Settles every named moment, and whom each shot holds. No later step changes a time. It gives the shots.
pub(super) fn schedule<'d>(
    c: &mut Reader<'d>,
    film: Fields<'d>,
    declarations: &[Declaration<'d>],
    options: &'d CompileOptions,
) -> Option<Vec<Fields<'d>>> {
    let (mut written, survey) = (open_shots(c, film)?, options.survey.as_deref());
    let authored = written.len();
    written.extend(options.cut.iter().filter_map(|(_, node)| c.open(node, &SHOT)));
    for marker in c.tables.entry::<Vec<PathPlan>>().iter().flat_map(PathPlan::marker_names) {
        let time = survey.map_or(Some(Time::ZERO), |survey| survey.passing(&marker));
        c.moments.markers.insert(marker, MarkerTime::Travelled(time));
    }
    let (mut layout, characters) = (Layout::new(c, &written), characters_among(c, declarations));
    c.outline.character_actors = characters.iter().map(|character| character.0).collect();
    let choices = Choices {
        language: options.chosen.language.as_deref(),
        voice_language: options.chosen.voice_language.as_deref(),
    };
    let mut dialogue = Dialogue::read(c, film, &choices);
    let mut company = Company::read(c, &characters, &dialogue.speakers(), survey);
    loop {
        let settled = (layout.spans.len(), c.outline.lines.len());
        _ = (layout.advance(c), dialogue.advance(c));
        // A shot that has just started may be what a line waits for, and the other way round.
        if settled == (layout.spans.len(), c.outline.lines.len()) && !company.plan_next(c) {
            break;
        }
    }
    let waits: Vec<Wait> = layout.wait(c).into_iter().chain(dialogue.wait(c)).chain(company.waits(c)).collect();
    if !waits.is_empty() {
        return report_circle(c, &waits);
    }
    let performances = company.finish(c);
    *c.tables.entry::<Performances>() = performances;

    if !dialogue.is_empty() {
        let (played, open) = (arrange(c, &written, &layout.spans), c.open(&OPEN_SHOT, &SHOT)?);
        c.outline.written_shots = played.iter().map(|shot| shot.0.filter(|&index| index < authored)).collect();
        c.outline.open_shots = (0..played.len()).filter(|&index| played[index].0.is_none()).collect();
        let (shots, spans) =
            played.into_iter().map(|(index, span)| (index.map_or(open, |index| written[index]), span)).unzip();
        return lay_out(c, shots, spans, options);
    }
    let spans = layout.spans;
    lay_out(c, written, spans, options)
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
