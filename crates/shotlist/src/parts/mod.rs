//! Actors that stand for many: part trees, arrays, hands, counters and things spawned by a cue.
//!
//! Each expands into ordinary actors before anything is compiled, so that sampling and hosts see one flat list.

mod counter;
mod curls;
mod hand;
mod spawn;

pub(crate) use counter::{Cant, Segment};
pub(crate) use curls::{CURLS, Curls};
pub(crate) use spawn::{Birth, Born, Flight};

use crate::compile::{Compiler, Fields, Quantity, Scope};
use crate::role::{ACTOR, Parent, Role, Who};
use crate::{Actor, limits};
use glam::DVec3;
use shotlist_math::{Pose, rotation};
use shotlist_text::Node;
use shotlist_text::Place;
use shotlist_text::form;

form! { DECLARATION "Actor or part" + ACTOR, "An actor, or a part in a tree. Within a tree, names mean its own parts first, and the default parent is the actor built from it." {
    "world": Any(&[Flag, Text]) => "Takes its position and size from the host's world when the film is prepared: by its own name, or by this one. The film's are then a stand-in.",
    "parts": Text => "A part tree to build it from. Each part becomes an actor named `owner/part`; one with no shape is a socket.",
    "array": Table(&ARRAY) => "Makes copies, named `name.1`, `name.2` and so on.",
    "hand": Table(&hand::HAND) => "Makes it a gloved hand, with its origin at the wrist.",
    "counter": Table(&counter::COUNTER) => "Gives it a seven-segment display.",
    "spawn": Table(&spawn::SPAWN) => "Makes one copy for each entry of a cue, which flies off from there.",
}}

form! { ARRAY "Array", "Copies in a row or a ring. Give `step` or `around`." {
    "count": Number => "How many.",
    "step": Point => "From each copy to the next, in the parent's axes.",
    "around": Point => "An axis through the parent's origin, to space them evenly round.",
}}

/// An actor waiting to be compiled.
pub(crate) struct Declaration<'d> {
    /// `None` for an actor that its owner generates.
    fields: Option<Fields<'d>>,
    /// Which copy it is, from 0, if it has an `array` or `spawn` of its own.
    copy: Option<usize>,
    mount: Option<Pose>,
}

impl<'d> Compiler<'d> {
    /// Names every actor, so that any of them can then refer to any other.
    pub(crate) fn declare_actors(&mut self, film: Fields<'d>) -> Vec<Declaration<'d>> {
        let mut declarations = Vec::new();
        for entry in self.named(film, "actors") {
            self.declare(&entry.key, entry.place, &entry.node, None, &mut declarations);
        }
        for entry in self.shelf("groups").entries {
            if self.find_actor(&entry.key).is_some() {
                self.error::<()>(
                    entry.place,
                    format!("`{}` is defined twice: as a group and as an actor", entry.key),
                    "rename the group",
                );
            }
        }
        declarations
    }

    fn declare(
        &mut self,
        name: &str,
        place: Place,
        node: &'d Node,
        owner: Option<usize>,
        all: &mut Vec<Declaration<'d>>,
    ) -> Option<()> {
        let fields = self.open(node, &DECLARATION);
        if std::iter::successors(owner, |&owner| self.plan.actors[owner].owner).count() > limits::NESTING {
            return self.error(
                place,
                format!("parts nest more than {} deep", limits::NESTING),
                "a part tree cannot be built from itself",
            );
        }
        let mounts = fields.and_then(|fields| match self.at_most_one(fields, &["array", "spawn"])? {
            "array" => self.required(fields, "array", Self::array),
            _ => self.required(fields, "spawn", Self::spawn_count).map(|count| vec![None; count]),
        });
        for (copy, &mount) in mounts.as_deref().unwrap_or(&[None]).iter().enumerate() {
            let copy = mounts.is_some().then_some(copy);
            let name = copy.map_or_else(|| name.to_owned(), |copy| format!("{name}.{}", copy + 1));
            let actor = self.enrol(&name, place, owner, Declaration { fields, copy, mount }, all)?;
            let Some(fields) = fields else { continue };
            let generated = hand::part_names(fields).into_iter().chain(self.segment_names(fields));
            for part in generated {
                self.enrol(
                    &format!("{name}/{part}"),
                    place,
                    Some(actor),
                    Declaration { fields: None, copy: None, mount: None },
                    all,
                )?;
            }
            if let Some((_, tree)) = self.optional(fields, "parts", |c, node| c.lookup(node, "parts")) {
                for part in tree.entries() {
                    self.declare(&format!("{name}/{}", part.key), part.place, &part.node, Some(actor), all)?;
                }
            }
        }
        Some(())
    }

    fn enrol(
        &mut self,
        name: &str,
        place: Place,
        owner: Option<usize>,
        declaration: Declaration<'d>,
        all: &mut Vec<Declaration<'d>>,
    ) -> Option<usize> {
        if name == "camera" {
            return self.error(
                place,
                "`camera` is a reserved name",
                "describe the camera under [camera], or rename this actor",
            );
        }
        if all.len() >= limits::ACTORS {
            let message = format!("the film has more than the limit of {} actors", limits::ACTORS);
            return self.last_error(place, message, "use fewer copies");
        }
        self.spend_text(1, name.len(), place)?;
        let (actor, new) = self.actors.add(name);
        if !new {
            return self.error(
                place,
                format!("actor `{name}` is defined twice"),
                "it is also the name of a part or a copy; rename one",
            );
        }
        self.plan.actors.push(Actor { name: name.to_owned(), live: false, world: None, owner, place });
        all.push(declaration);
        Some(actor)
    }

    fn array(&mut self, node: &Node) -> Option<Vec<Option<Pose>>> {
        let fields = self.open(node, &ARRAY)?;
        let count = self.required(fields, "count", |c, node| c.whole(node, 1, limits::ACTORS))?;
        self.spend(count, node.place)?;
        let (step, axis) = match self.exactly_one(fields, &["step", "around"])? {
            "step" => (self.required(fields, "step", Self::point)?, None),
            _ => (DVec3::ZERO, Some(self.required(fields, "around", Self::direction)?)),
        };
        let mount = |copy: usize| {
            let turn = axis
                .map_or(rotation::IDENTITY, |axis| rotation::about(axis.into(), 360.0 * copy as f64 / count as f64));
            Some(Pose::new((step * copy as f64).into(), turn))
        };
        Some((0..count).map(mount).collect())
    }

    /// Compiles the film-wide role of the camera and of every actor.
    pub(crate) fn cast(&mut self, film: Fields, declarations: &[Declaration]) {
        self.plan.roles = vec![Role::default(); declarations.len() + 1];
        if let Some(camera) = film.get("camera") {
            let mut roles = std::collections::BTreeMap::new();
            self.recast(Who::CAMERA, camera, &mut roles);
            self.plan.roles[0] = roles.into_values().next().unwrap_or_default();
        }
        for (actor, declaration) in declarations.iter().enumerate() {
            let (Some(fields), who, &Actor { owner, place, .. }) =
                (declaration.fields, Who::actor(actor), &self.plan.actors[actor])
            else {
                continue;
            };
            // The parts of a copy count as that copy too.
            let copy = std::iter::successors(Some(actor), |&part| self.plan.actors[part].owner)
                .find_map(|part| declarations[part].copy);
            let scope = Scope { who: Some(who), owner, copy: copy.unwrap_or(0), ..self.film_scope() };
            let parent = owner.map(|owner| Parent { who: Who::actor(owner), bone: None, place });
            let mut role = Role { parent, mount: declaration.mount, ..Role::default() };
            self.within(scope, |c| {
                c.read_role(fields, &mut role);
                role.landmark = c.optional(fields, "world", |c, node| match node.flag() {
                    Some(by_own_name) => by_own_name.then(|| c.plan.actors[actor].name.as_str().into()),
                    None => c.text(node).map(Into::into),
                });
                c.optional(fields, "hand", |c, node| c.hand(node, fields, &mut role));
                c.optional(fields, "counter", |c, node| c.counter(node, &mut role));
                c.optional(fields, "spawn", |c, node| c.spawn(node, fields, declaration.copy.unwrap_or(0), &mut role));
            });
            self.plan.actors[actor].world = role.landmark.as_deref().map(str::to_owned);
            self.plan.roles[who.slot()] = role;
        }
    }

    /// A generated part of the scope's actor.
    fn part(&self, name: &str) -> Option<Who> {
        self.actors.find(&format!("{}/{name}", self.plan.actors[self.who().index()?].name)).map(Who::actor)
    }

    fn length_or(&mut self, fields: Fields, key: &'static str, default: f64) -> f64 {
        self.scalar_or(fields, key, Quantity::EXTENT, default)
    }
}

/// A role that sits at a fixed point of `parent`.
fn fixed_to(parent: Who, point: [f64; 3], place: Place) -> Role {
    let position = crate::position::Position::at(point).into();
    Role { position, parent: Some(Parent { who: parent, bone: None, place }), ..Role::default() }
}
