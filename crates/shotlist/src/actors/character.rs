//! Characters: bodies that are described once, for any actor of any scene to play.

use super::body::{MODEL, read_model, variant_of};
use super::role::Role;
use crate::acting::company::Performances;
use crate::acting::performance::Performed;
use crate::data::Character;
use crate::kit::{Fields, Provenance, Quantity, Reader};
use crate::motion::aim::{Aim, LookAt};
use crate::motion::position::Position;
use shotlist_pose::{Bone, StandardClip};
use shotlist_text::{Node, Place, form, suggest};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

form! { CHARACTER "Character", "A body. Its standard bones and clips are found by their names and its shape." {
    "model": Any(&[Text, Table(&MODEL)]) => "Its model.",
    "scale": Number => "Its size, on top of the `scale` of whichever actor plays it. Default 1.",
    "bones": Named(&Text) => "The nodes of standard bones that were not found, or were found wrong.",
    "clips": Named(&Text) => "The same for standard clips.",
    "library": Any(&[Text, List(&Text)]) => "Files with more clips, for this skeleton or for any other humanoid's.",
}}

#[derive(Default)]
pub(crate) struct Casting {
    /// The body of each character that has been read.
    bodies: HashMap<usize, Option<usize>>,
}

/// Gives the standard clips their indices, and confirms the names in the casting.
pub(crate) fn prepare_casting(c: &mut Reader, changes: &BTreeMap<String, String>) {
    let characters = c.definitions("characters").entries;
    if !characters.is_empty() {
        StandardClip::NAMED.iter().for_each(|(name, _)| _ = c.outline.clip_names.add(name));
    }
    // A shared list of characters holds many that one film never casts, so only their keys are checked.
    characters.iter().for_each(|entry| _ = c.open(&entry.node, &CHARACTER));
    for (actor, character) in changes {
        let (what, name, hint) = if c.outline.actor_names.find(actor).is_none() {
            ("actor", actor, suggest(actor, c.outline.actor_names.iter(), "actor"))
        } else if c.definitions("characters").names.find(character).is_none() {
            ("character", character, suggest(character, characters.iter().map(|entry| entry.key.as_str()), "character"))
        } else {
            c.cast.insert(actor.clone(), character.clone());
            continue;
        };
        c.error::<()>(
            Place::default(),
            format!("cannot cast `{character}` as `{actor}`: the film has no {what} `{name}`"),
            hint,
        );
    }
}

/// Reads the other casts that the film lists.
pub(crate) fn read_castings(c: &mut Reader, node: &Node) -> Option<Vec<Vec<(String, String)>>> {
    let read_part = |c: &mut Reader, entry: &shotlist_text::Entry| {
        c.outline.actor_names.find(&entry.key).or_else(|| c.unknown_actor(&entry.key, entry.place))?;
        c.lookup(&entry.node, "characters")?;
        Some((entry.key.clone(), c.string(&entry.node)?))
    };
    c.list(node, 0, |c, casting| match casting.entries() {
        [] => c.expected(casting, "actors, and the characters that play them", "{ hero = \"knight\" }"),
        parts => parts.iter().map(|entry| read_part(c, entry)).collect(),
    })
}

/// The index of the character that has been cast as an actor in place of what is written.
pub(crate) fn recast(c: &mut Reader, actor: usize) -> Option<usize> {
    let name = c.cast.get(&c.outline.actors[actor].name)?.clone();
    c.definitions("characters").names.find(&name)
}

/// The body of the character that a table gives its actor, if it gives one.
pub(super) fn read_character(c: &mut Reader, fields: Fields) -> Option<Option<usize>> {
    let key = c.at_most_one(fields, &["shape", "model", "character"]);
    let written = c.optional(fields, "character", |c, node| c.lookup(node, "characters")).map(|found| found.0);
    let cast = c.role().index().and_then(|actor| recast(c, actor)).filter(|_| key.is_some() || c.scope.shot.is_none());
    let Some(index) = cast.or(written) else { return fields.has("character").then_some(None) };
    if !c.tables.entry::<Casting>().bodies.contains_key(&index) {
        let body = read_definition(c, index);
        c.tables.entry::<Casting>().bodies.insert(index, body);
    }
    Some(c.tables.entry::<Casting>().bodies[&index])
}

fn read_definition(c: &mut Reader, index: usize) -> Option<usize> {
    let entry = &c.definitions("characters").entries[index];
    let fields = c.open(&entry.node, &CHARACTER)?;
    let file = |c: &mut Reader, node: &Node| Some((c.asset(node, "library")?, node.place));
    let character = Character {
        name: entry.key.clone(),
        scale: c.scalar_or(fields, "scale", Quantity::ANY.within(1e-6, 1e6), 1.0),
        bones: read_names(c, fields, "bones", "bone", &Bone::named().collect::<Vec<_>>()),
        clips: read_names(c, fields, "clips", "clip", &StandardClip::NAMED),
        library: c.optional(fields, "library", |c, node| c.each(node.items(), file)).unwrap_or_default(),
    };
    let model = c.required(fields, "model", read_model)?;
    let body = variant_of(c, model, &format!("character {index}"));
    c.outline.characters.insert(body, Arc::new(character));
    Some(body)
}

/// Reads a table from standard names to a model's own.
fn read_names<T: Copy>(
    c: &mut Reader,
    fields: Fields,
    key: &'static str,
    noun: &str,
    standard: &[(&str, T)],
) -> Vec<(T, String, Place)> {
    let entries = c.named(fields, key);
    let read = |entry: &shotlist_text::Entry| match standard.iter().find(|known| known.0 == entry.key) {
        Some(&(_, thing)) => Some((thing, c.string(&entry.node)?, entry.node.place)),
        None => c.error(
            entry.place,
            format!("`{}` is not a standard {noun}", entry.key),
            suggest(&entry.key, standard.iter().map(|known| known.0), noun),
        ),
    };
    entries.iter().filter_map(read).collect()
}

/// Gives a film-wide role what the actions do to it.
pub(super) fn take_performance(c: &mut Reader, fields: Fields, role: &mut Role) {
    if let Some(directions) = fields.get("do").or(fields.get("seated")) {
        refuse_other_owners(c, fields, role, directions.place);
    }
    let id = c.role();
    let planned = c.tables.entry::<Performances>();
    role.handling = planned.props.remove(&id).map(Arc::new);
    let Some((performance, acting)) = planned.characters.remove(&id).zip(role.appearance.acting.as_mut()) else {
        return;
    };
    Arc::make_mut(acting).perform(Some(performance.clone()));
    if performance.start().is_some() {
        let source = Provenance { place: Some(fields.get("do").unwrap_or(fields.node).place), ..Provenance::default() };
        role.position = Arc::new(Position::generated(Performed(performance.clone()), source.clone()));
        role.aim = Some(Arc::new(Aim::generated(Performed(performance), source)));
    }
}

/// Actions move their actor, so nothing else may.
fn refuse_other_owners(c: &mut Reader, fields: Fields, role: &Role, place: Place) {
    let name = c.role().index().map_or("", |actor| &c.outline.actors[actor].name).to_owned();
    if !fields.has("character") && c.role().index().and_then(|actor| recast(c, actor)).is_none() {
        c.error::<()>(
            place,
            format!("`{name}` is not a character, so it cannot act"),
            "put its model under [characters], and name that with `character`",
        );
        return;
    }
    let is_fixed =
        role.position.ride.is_none() && role.position.plain_track().is_some_and(|track| track.constant().is_some());
    let is_turned = role.aim.as_ref().is_some_and(|aim| aim.fixed().is_none() && aim.form_as::<LookAt>().is_none());
    let rivals = [
        (!is_fixed, "position", "give it one plain point to start at, and move it with `walk`"),
        (is_turned, "aim", "give it one plain yaw to start with, and turn it with `face`"),
        (role.parent.is_some(), "parent", "remove the parent, or move it with `position` and `clips`"),
        (role.live, "live", "remove one of the two"),
        (role.appearance.travel.is_some(), "clips", "`play` the clip that has root motion as an action"),
    ];
    for (_, key, hint) in rivals.into_iter().filter(|rival| rival.0) {
        c.error::<()>(
            fields.get(key).map_or(place, |node| node.place),
            format!("`{name}` is moved both by its actions and by its `{key}`"),
            hint,
        );
    }
    if c.outline.holds.is_ever_held(c.role()) {
        c.error::<()>(
            place,
            format!("`{name}` has actions, so no shot can hold it"),
            "make an action wait with its `at`",
        );
    }
}
