//! Where in the world a film plays: its anchor, and the places that it lists.

use super::Options;
use crate::actors::body::MODEL;
use crate::kit::{Fields, Quantity, Reader};
use crate::limits;
use shotlist_math::{Pose, rotation};
use shotlist_text::{Data, Node, Place, form, suggest};

form! { PLACE "Place", "Somewhere that the film plays. `shotlist check --every` tries each." {
    "anchor": List(&Length) => "Where the film's origin is in the level: X, Y and Z, and then its yaw. Default `[0, 0, 0, 0]`.",
    "model": Any(&[Text, Table(&MODEL)]) => "The level, in its own axes. Characters find their way round it, and the director keeps inside its walls.",
}}

/// The name of the actor that a place's model becomes.
pub(super) const LEVEL: &str = "<place>";

pub(crate) fn pose_of([x, y, z, yaw]: [f64; 4]) -> Pose {
    Pose::new([x, y, z], rotation::from_angles([yaw, 0.0, 0.0]))
}

pub(crate) fn is_usable(anchor: &[f64; 4]) -> bool {
    anchor.iter().all(|number| number.abs() <= 0.1 * limits::NUMBER)
}

pub(super) fn read_anchor(c: &mut Reader, node: &Node) -> Option<[f64; 4]> {
    c.vector(node, Quantity::LENGTH)
}

/// The anchor, and the table of the actor that stands for the level.
pub(super) fn read_place(c: &mut Reader, film: Fields, chosen: &Options) -> (Option<[f64; 4]>, Option<Node>) {
    let (places, mut found) = (c.named(film, "places"), None);
    for entry in places {
        let Some(fields) = c.open(&entry.node, &PLACE) else { continue };
        let anchor = c.optional(fields, "anchor", read_anchor);
        found = found.or((Some(&entry.key) == chosen.place.as_ref()).then_some((anchor, fields.get("model"))));
    }
    if let Some(name) = chosen.place.as_ref().filter(|_| found.is_none()) {
        let hint = if places.is_empty() {
            "list it under [places]".to_owned()
        } else {
            suggest(name, places.iter().map(|place| &*place.key), "place")
        };
        c.error::<()>(Place::default(), format!("the film has no place `{name}`"), hint);
    }
    let (anchor, model) = found.unwrap_or_default();
    let anchor = chosen.anchor.or(anchor);
    if let Some(anchor) = anchor.filter(|anchor| !is_usable(anchor)) {
        c.error::<()>(
            Place::default(),
            format!("the anchor {anchor:?} is not finite, or is too far out"),
            "give it metres and degrees",
        );
    }
    (anchor, model.map(|model| level(model, anchor.unwrap_or_default())))
}

/// The film is worked out in its own axes, so the level goes to where it is as seen from the anchor.
fn level(written: &Node, anchor: [f64; 4]) -> Node {
    let (place, table) = (written.place, || Node::table(written.place, Vec::new()));
    let number = |number| Node::new(place, Data::Number(number));
    let mut model = if written.is_table() { written.clone() } else { table().with("file", written.clone()) };
    if model.get("forward").is_none() {
        model = model.with("forward", Node::new(place, Data::Text("-z".to_owned())));
    }
    let position = Node::new(place, Data::List(pose_of(anchor).to_local([0.0; 3]).map(number).into()));
    table().with("model", model).with("position", position).with("aim", table().with("yaw", number(-anchor[3])))
}
