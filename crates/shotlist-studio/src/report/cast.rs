//! Who is in the film, and what each does and looks at.

use super::outline::Span;
use crate::address::Address;
use crate::version::Version;
use serde::Serialize;
use shotlist::{Frame, Model, Shape, Time};
use shotlist_text::Node;

/// The most actors that are listed.
const ACTORS: usize = 500;
const PARTS: usize = 100;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Member {
    name: String,
    target: Address,
    #[cfg_attr(test, ts(type = r#""character" | "light" | "actor""#))]
    kind: &'static str,
    /// The clips of its model.
    clips: Vec<String>,
    /// The nodes of its model that have meshes, and whether each shows as the film starts.
    parts: Vec<(String, bool)>,
    actions: Vec<Span>,
    /// A look that comes with an action or a line has no target.
    gaze: Vec<Span>,
}

/// An action or a clip in a few words, such as "give key to bo".
fn summary(node: &Node, key: &str) -> String {
    let words =
        [(key, key), ("to", "to"), ("on", "on")].map(|(key, word)| Some(format!(" {word} {}", node.get(key)?.text()?)));
    let rest: String = words.iter().flatten().map(String::as_str).collect();
    if words[0].is_some() { rest.trim_start().to_owned() } else { format!("{key}{rest}") }
}

pub fn members(version: &Version) -> Vec<Member> {
    let (film, first) = (version.film(), version.frame_at(Time::ZERO));
    let mut actions = vec![Vec::new(); film.actors().len()];
    for action in film.actions() {
        let target = version.target(action.place);
        let name = target
            .as_ref()
            .and_then(|target| version.node(target))
            .map_or(action.kind.to_owned(), |node| summary(node, action.kind));
        actions[action.actor].push(Span::new(&name, action.span, target));
    }
    let member = |((index, actor), actions): ((usize, &shotlist::Actor), _)| {
        let target = version
            .target(actor.place)
            .filter(|target| target.path.len() == 2 && target.is_in(&["actors"]) && actor.owner.is_none())?;
        let is_light = version.node(&target)?.get("light").is_some() && first.actors[index].body.is_none();
        let kind = if film.is_character(index) {
            "character"
        } else if is_light {
            "light"
        } else {
            "actor"
        };
        let model = match first.actors[index].body.map(|body| &film.bodies()[body].shape) {
            Some(Shape::Model { file }) => version.workshop.assets.gltf(file).ok(),
            _ => None,
        };
        let clips = model.iter().flat_map(|model| model.clips()).map(|clip| clip.0.clone()).collect();
        let parts = model.map_or(Vec::new(), |model| parts(version, &first, index, &*model));
        Some(Member { name: actor.name.clone(), target, kind, clips, parts, actions, gaze: gaze(version, index) })
    };
    film.actors().iter().enumerate().zip(actions).filter_map(member).take(ACTORS).collect()
}

fn parts(version: &Version, frame: &Frame, actor: usize, model: &dyn Model) -> Vec<(String, bool)> {
    let mut room = Default::default();
    let hidden = version.stage.whole_pose(frame, actor, &mut room).map_or(&[][..], |pose| &pose.hidden);
    let nodes =
        std::collections::BTreeSet::from_iter(model.rig().iter().flat_map(|rig| &rig.pieces).map(|piece| piece.node));
    nodes
        .into_iter()
        .take(PARTS)
        .filter_map(|node| Some((model.bones().get(node)?.clone(), hidden.get(node) != Some(&true))))
        .collect()
}

fn gaze(version: &Version, actor: usize) -> Vec<Span> {
    let (looks, mut spans) = (version.film().looks(actor), Vec::<Span>::new());
    let ends = looks.iter().skip(1).map(|look| look.at).chain([version.film().length()]);
    for (look, end) in looks.iter().zip(ends).filter(|(look, end)| look.at < *end) {
        let Some(to) = look.to.as_deref().map(|to| if to.is_empty() { "a point" } else { to }) else { continue };
        let span = Span::new(to, [look.at, end], look.place.and_then(|place| version.target(place)));
        match spans.last_mut().filter(|last| {
            span.target.is_none() && last.target.is_none() && (&last.name, last.end) == (&span.name, span.start)
        }) {
            Some(last) => last.end = span.end,
            None => spans.push(span),
        }
    }
    spans
}

/// The entries of one of the film's tables, from whichever files have them.
pub fn definitions(version: &Version, table: &str) -> Vec<(String, Address)> {
    let entries = version.film().document().root().section(table).iter();
    entries.filter_map(|entry| Some((entry.key.clone(), version.target(entry.place)?))).collect()
}
