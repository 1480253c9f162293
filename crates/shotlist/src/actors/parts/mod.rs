//! Actors that stand for many: part trees, arrays, hands, counters and things spawned by a cue.
//!
//! Each expands into ordinary actors before anything is compiled, so that sampling and hosts see one flat list.

mod counter;
mod hand;
mod spawn;

pub(crate) use counter::{EyeFacing, EyeFacings};
pub(crate) use spawn::{Flight, Spawning};

use super::character::{recast, take_performance};
use super::role::{ACTOR, Parent, Role, override_role, read_role};
use crate::acting::company::BUSINESS;
use crate::data::{Actor, RoleId};
use crate::kit::{Fields, Quantity, Reader, Scope};
use crate::limits;
use crate::motion::position::Position;
use counter::{COUNTER, read_counter, segment_names};
use glam::DVec3;
use hand::{HAND, hand_part_names, read_hand};
use shotlist_math::{Pose, rotation};
use shotlist_text::{Node, Place, form};
use spawn::{SPAWN, read_spawn, spawn_count};

form! { DECLARATION "Actor or part" + ACTOR + BUSINESS, "An actor, or a part in a tree. Within a tree, names mean its own parts first, and the default parent is the actor built from it." {
    "world": Any(&[Flag, Text]) => "Takes its position and size from the host's world when the film is prepared: by its own name, or by this one. The film's are then a stand-in.",
    "parts": Text => "A part tree to build it from. Each part becomes an actor named `owner/part`; one with no shape is a socket.",
    "array": Table(&ARRAY) => "Makes copies, named `name.1`, `name.2` and so on.",
    "hand": Table(&HAND) => "Makes it a gloved hand, with its origin at the wrist.",
    "counter": Table(&COUNTER) => "Gives it a seven-segment display.",
    "spawn": Table(&SPAWN) => "Makes one copy for each entry of a cue, which flies off from there.",
}}

form! { ARRAY "Array", "Copies in a row or a ring. Give `step` or `around`." {
    "count": Number => "How many.",
    "step": Point => "From each copy to the next, in the parent's axes.",
    "around": Point => "An axis through the parent's origin, to space them evenly round.",
}}

/// An actor that has its name and index, and whose keys have yet to be read.
pub(crate) struct Declaration<'d> {
    /// `None` for an actor that its owner generates.
    fields: Option<Fields<'d>>,
    /// Which copy it is, from 0, if it has an `array` or `spawn` of its own.
    copy: Option<usize>,
    mount: Option<Pose>,
}

/// Names every actor, so that any of them can then refer to any other.
pub(crate) fn declare_actors<'d>(c: &mut Reader<'d>, film: Fields<'d>) -> Vec<Declaration<'d>> {
    (c.outline.actors, c.outline.actor_names) = Default::default();
    let mut declarations = Vec::new();
    for entry in c.named(film, "actors") {
        declare(c, &entry.key, entry.place, &entry.node, None, &mut declarations);
    }
    for entry in c.definitions("groups").entries {
        if c.find_actor(&entry.key).is_some() {
            c.error::<()>(
                entry.place,
                format!("`{}` is defined twice: as a group and as an actor", entry.key),
                "rename the group",
            );
        }
    }
    declarations
}

fn declare<'d>(
    c: &mut Reader<'d>,
    name: &str,
    place: Place,
    node: &'d Node,
    owner: Option<usize>,
    all: &mut Vec<Declaration<'d>>,
) -> Option<()> {
    let fields = c.open(node, &DECLARATION);
    if std::iter::successors(owner, |&owner| c.outline.actors[owner].owner).count() > limits::NESTING {
        return c.error(
            place,
            format!("parts nest more than {} deep", limits::NESTING),
            "a part tree cannot be built from itself",
        );
    }
    let mounts = fields.and_then(|fields| match c.at_most_one(fields, &["array", "spawn"])? {
        "array" => c.required(fields, "array", read_array),
        _ => c.required(fields, "spawn", spawn_count).map(|count| vec![None; count]),
    });
    for (copy, &mount) in mounts.as_deref().unwrap_or(&[None]).iter().enumerate() {
        let copy = mounts.is_some().then_some(copy);
        let name = copy.map_or_else(|| name.to_owned(), |copy| format!("{name}.{}", copy + 1));
        let actor = add_actor(c, &name, place, owner, Declaration { fields, copy, mount }, all)?;
        let Some(fields) = fields else { continue };
        let generated = hand_part_names(fields).into_iter().chain(segment_names(c, fields));
        for part in generated {
            add_actor(
                c,
                &format!("{name}/{part}"),
                place,
                Some(actor),
                Declaration { fields: None, copy: None, mount: None },
                all,
            )?;
        }
        if let Some((_, tree)) = c.optional(fields, "parts", |c, node| c.lookup(node, "parts")) {
            for part in tree.entries() {
                declare(c, &format!("{name}/{}", part.key), part.place, &part.node, Some(actor), all)?;
            }
        }
    }
    Some(())
}

fn add_actor<'d>(
    c: &mut Reader<'d>,
    name: &str,
    place: Place,
    owner: Option<usize>,
    declaration: Declaration<'d>,
    all: &mut Vec<Declaration<'d>>,
) -> Option<usize> {
    if name == "camera" {
        return c.error(
            place,
            "`camera` is a reserved name",
            "describe the camera under [camera], or rename this actor",
        );
    }
    if all.len() >= limits::ACTORS {
        let message = format!("the film has more than the limit of {} actors", limits::ACTORS);
        return c.last_error(place, message, "use fewer copies");
    }
    c.count_text(1, name.len(), place)?;
    let (actor, new) = c.outline.actor_names.add(name);
    if !new {
        return c.error(
            place,
            format!("actor `{name}` is defined twice"),
            "it is also the name of a part or a copy; rename one",
        );
    }
    c.outline.actors.push(Actor { name: name.to_owned(), live: false, world: None, owner, is_place: false, place });
    all.push(declaration);
    Some(actor)
}

fn read_array(c: &mut Reader, node: &Node) -> Option<Vec<Option<Pose>>> {
    let fields = c.open(node, &ARRAY)?;
    let count = c.required(fields, "count", |c, node| c.whole(node, 1, limits::ACTORS))?;
    c.count_items(count, node.place)?;
    let (step, axis) = match c.exactly_one(fields, &["step", "around"])? {
        "step" => (c.required(fields, "step", Reader::point)?, None),
        _ => (DVec3::ZERO, Some(c.required(fields, "around", Reader::direction)?)),
    };
    let mount = |copy: usize| {
        let turn =
            axis.map_or(rotation::IDENTITY, |axis| rotation::about(axis.into(), 360.0 * copy as f64 / count as f64));
        Some(Pose::new((step * copy as f64).into(), turn))
    };
    Some((0..count).map(mount).collect())
}

/// The actors that are characters all through the film.
pub(crate) fn characters_among<'d>(c: &mut Reader, declarations: &[Declaration<'d>]) -> Vec<(RoleId, Fields<'d>)> {
    let declared =
        declarations.iter().enumerate().filter_map(|(actor, declaration)| Some((actor, declaration.fields?)));
    declared
        .filter(|&(actor, fields)| fields.has("character") || recast(c, actor).is_some())
        .map(|(actor, fields)| (RoleId::actor(actor), fields))
        .collect()
}

/// Compiles the film-wide role of the camera and of every actor.
pub(crate) fn read_roles(c: &mut Reader, film: Fields, declarations: &[Declaration]) -> Vec<Role> {
    let mut roles = vec![Role::default(); declarations.len() + 1];
    if let Some(camera) = film.get("camera") {
        override_role(c, RoleId::CAMERA, camera, &mut roles[RoleId::CAMERA.slot()]);
    }
    for (actor, declaration) in declarations.iter().enumerate() {
        let (Some(fields), id, &Actor { owner, place, .. }) =
            (declaration.fields, RoleId::actor(actor), &c.outline.actors[actor])
        else {
            continue;
        };
        // The parts of a copy count as that copy too.
        let copy = std::iter::successors(Some(actor), |&part| c.outline.actors[part].owner)
            .find_map(|part| declarations[part].copy);
        let scope = Scope { role: Some(id), owner, copy: copy.unwrap_or(0), ..c.film_scope() };
        let parent = owner.map(|owner| Parent { id: RoleId::actor(owner), bone: None, place });
        let mut role = Role { parent, mount: declaration.mount, ..Role::default() };
        c.within(scope, |c| {
            read_role(c, fields, &mut role);
            role.landmark = c.optional(fields, "world", |c, node| match node.flag() {
                Some(by_own_name) => by_own_name.then(|| c.outline.actors[actor].name.as_str().into()),
                None => c.text(node).map(Into::into),
            });
            c.optional(fields, "hand", |c, node| read_hand(c, node, fields, &mut role, &mut roles));
            c.optional(fields, "counter", |c, node| read_counter(c, node, &mut role, &mut roles));
            c.optional(fields, "spawn", |c, node| {
                read_spawn(c, node, fields, declaration.copy.unwrap_or(0), &mut role)
            });
            take_performance(c, fields, &mut role);
        });
        c.outline.actors[actor].world = role.landmark.as_deref().map(str::to_owned);
        roles[id.slot()] = role;
    }
    roles
}

/// Finds a generated part of the actor that is being read.
fn find_part(c: &Reader, name: &str) -> Option<RoleId> {
    c.outline.actor_names.find(&format!("{}/{name}", c.outline.actors[c.role().index()?].name)).map(RoleId::actor)
}

fn length_or(c: &mut Reader, fields: Fields, key: &'static str, default: f64) -> f64 {
    c.scalar_or(fields, key, Quantity::EXTENT, default)
}

/// A role that sits at a fixed point of `parent`.
fn fixed_to(parent: RoleId, point: [f64; 3], place: Place) -> Role {
    let position = Position::at(point).into();
    Role { position, parent: Some(Parent { id: parent, bone: None, place }), ..Role::default() }
}
