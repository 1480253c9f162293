//! The things that a character can be told to `do`. Each is one file, and one line in `VARIANTS`.

mod face;
mod give;
mod play;
mod props;
mod seat;
mod walk;

pub(super) use face::Facing;
pub(super) use seat::start_seated;

use super::performer::Performer;
use super::scene::{Planned, Scene, Spot};
use crate::data::RoleId;
use crate::kit::{Reader, Variant};
use shotlist_text::schema::Ty;
use shotlist_text::{Node, form};

/// A table is read as the first of these that it has an identifying key of.
const VARIANTS: &[Variant<AnyAction>] = &[
    walk::VARIANT,
    seat::SITTING,
    seat::STANDING,
    play::VARIANT,
    props::TAKING,
    props::PUTTING,
    give::VARIANT,
    face::VARIANT,
];

pub(crate) const ANY_ACTION: Ty = Ty::Tables(|| VARIANTS.iter().map(|variant| variant.form).collect());

form! { ACTION "Action", "Keys of every action. It takes as long as the body needs." {
    "at": Moment => "The earliest that it starts. It also waits for the action before it.",
    "name": Text => "Gives the moments `<name>.start` and `<name>.end`.",
}}

const SPOT: Ty = Ty::Any(&[Ty::Text, Ty::Point]);

pub(super) type AnyAction = Box<dyn Action>;

pub(super) trait Action {
    /// Adds to a character's performance, from its `now` on, and moves that on to the action's end.
    fn plan(&self, me: &mut Performer, scene: &mut Scene) -> Planned;

    /// Puts a character that has no `position` where this action starts.
    fn place_at_start(&self, _me: &mut Performer, _scene: &Scene) -> Planned {
        Ok(())
    }

    /// The prop that it moves.
    fn prop(&self) -> Option<RoleId> {
        None
    }

    /// The other character that takes part in it.
    fn partner(&self) -> Option<RoleId> {
        None
    }

    /// The path that it follows.
    fn path(&self) -> Option<usize> {
        None
    }
}

/// An action, and the key that says what kind it is.
pub(super) fn read_action(c: &mut Reader, node: &Node) -> Option<(&'static str, AnyAction)> {
    let action = c.variant(node, "action", VARIANTS)?;
    Some((VARIANTS.iter().flat_map(|variant| variant.keys).find(|key| node.get(key).is_some())?, action))
}

/// An actor other than the one that acts.
fn read_other(c: &mut Reader, node: &Node) -> Option<RoleId> {
    match c.actor(node)? {
        id if id == c.role() => c.error(node.place, "an action cannot name its own actor", "name another actor"),
        id => Some(id),
    }
}

fn read_spot(c: &mut Reader, node: &Node) -> Option<Spot> {
    if node.text().is_some() { read_other(c, node).map(Spot::Actor) } else { c.point(node).map(Spot::Point) }
}
