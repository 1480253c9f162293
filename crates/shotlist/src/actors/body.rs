//! Reading shapes and models. Equal bodies are stored once, so that a host builds each mesh once.

use crate::data::{Body, Section, Shape};
use crate::kit::{Fields, Quantity, Reader, Variant};
use shotlist_math::rotation;
use shotlist_text::schema::Ty;
use shotlist_text::{Node, form};
use std::collections::HashMap;

pub(crate) const SHAPE: Ty = Ty::Table(&GENERATED);

form! { GENERATED "Shape", "Generated geometry, centred on the actor. Give one kind." {
    "sphere": Length => "Its radius.",
    "box": Point => "Its full size.",
    "cylinder": Table(&ROUND) => "`radius` and `height`.",
    "cone": Table(&ROUND) => "`radius` and `height`, and `top` to cut it short.",
    "capsule": Table(&ROUND) => "`radius`, and the `height` between its round ends.",
    "prism": Table(&ROUND) => "`sides`, `radius` to the corners, and `height`.",
    "torus": Table(&ROUND) => "`radius` and `tube`.",
    "ring": Table(&ROUND) => "A flat ring: `radius` and `inner`.",
    "plane": Any(&[Length, List(&Length)]) => "A flat sheet: its size along X and Z.",
    "loft": List(&Table(&SECTION)) => "A skin over cross-sections in rising Z: a hull or a wing.",
    "bevel": Length => "Rounds a box's edges.",
    "axis": Choice(&["x", "y", "z"]) => "The actor's axis that the shape's Y lies along. With `\"z\"`, a cone points forward.",
    "mirror": Flag => "Negates the X of a loft's sections: the other wing.",
}}

form! { ROUND "Round shape", "The sizes of a shape that stands on its Y axis." {
    "radius": Length => "Its radius.",
    "height": Length => "Its full height.",
    "top": Length => "A cone's radius at the top. Default 0.",
    "sides": Number => "A prism's sides.",
    "tube": Length => "The radius of a torus's tube.",
    "inner": Length => "The radius of a ring's hole.",
}}

form! { SECTION "Loft section", "A cross-section, square to Z." {
    "z": Length => "Where it is. The nose is at the least Z.",
    "size": List(&Length) => "Its width and height; either may be 0.",
    "x": Length => "Its centre's X.",
    "y": Length => "Its centre's Y.",
    "round": Number => "From 0, a rectangle, to 1, an ellipse, the default.",
}}

form! { MODEL "Model", "A model's file, and how to use it." {
    "file": Text => "A `.glb`, `.gltf`, `.vrm`, `.fbx` or `.obj` file.",
    "hide": Any(&[Text, List(&Text)]) => "Nodes to leave out, with all that they carry. A `*` stands for any letters.",
    "forward": Choice(&["+z", "-z", "+x", "-x"]) => "The way the model faces in its file. Default `\"+z\"`, as glTF specifies, or `\"-z\"` for VRM 0.",
}}

const VARIANTS: [Variant<Shape>; 10] = [
    Variant {
        keys: &["sphere"],
        form: &GENERATED,
        read: |c, fields| Some(Shape::Sphere { radius: c.scalar_at(fields, "sphere", Quantity::SIZE)? }),
    },
    Variant { keys: &["box"], form: &GENERATED, read: block },
    Variant { keys: &["cylinder"], form: &GENERATED, read: |c, fields| round(c, fields, "cylinder") },
    Variant { keys: &["cone"], form: &GENERATED, read: |c, fields| round(c, fields, "cone") },
    Variant { keys: &["capsule"], form: &GENERATED, read: |c, fields| round(c, fields, "capsule") },
    Variant { keys: &["prism"], form: &GENERATED, read: |c, fields| round(c, fields, "prism") },
    Variant { keys: &["torus"], form: &GENERATED, read: |c, fields| round(c, fields, "torus") },
    Variant { keys: &["ring"], form: &GENERATED, read: |c, fields| round(c, fields, "ring") },
    Variant { keys: &["plane"], form: &GENERATED, read: plane },
    Variant { keys: &["loft"], form: &GENERATED, read: loft },
];

fn block(c: &mut Reader, fields: Fields) -> Option<Shape> {
    let size: [f64; 3] = c.required(fields, "box", |c, node| c.vector(node, Quantity::SIZE))?;
    let most = 0.5 * size.into_iter().fold(f64::MAX, f64::min);
    Some(Shape::Box { size, bevel: c.scalar_or(fields, "bevel", Quantity::EXTENT.within(0.0, most), 0.0) })
}

fn plane(c: &mut Reader, fields: Fields) -> Option<Shape> {
    let read = |c: &mut Reader, node: &Node| {
        if node.list().is_some() {
            c.vector(node, Quantity::SIZE)
        } else {
            c.scalar(node, Quantity::SIZE).map(|side| [side; 2])
        }
    };
    Some(Shape::Plane { size: c.required(fields, "plane", read)? })
}

fn round(c: &mut Reader, outer: Fields, kind: &'static str) -> Option<Shape> {
    let fields = c.required(outer, kind, |c, node| c.open(node, &ROUND))?;
    for (key, owner) in [("top", "cone"), ("sides", "prism"), ("tube", "torus"), ("inner", "ring")] {
        if let Some(node) = fields.get(key).filter(|_| kind != owner) {
            c.error::<()>(node.place, format!("a {kind} has no `{key}`"), format!("remove it, or make this a {owner}"));
        }
    }
    let radius = c.scalar_at(fields, "radius", Quantity::SIZE)?;
    Some(match kind {
        "torus" => Shape::Torus { radius, tube: c.scalar_at(fields, "tube", Quantity::SIZE)? },
        "ring" => {
            Shape::Ring { outer: radius, inner: c.scalar_at(fields, "inner", Quantity::EXTENT.within(0.0, radius))? }
        }
        "capsule" => Shape::Capsule { radius, height: c.scalar_at(fields, "height", Quantity::EXTENT)? },
        _ => {
            let height = c.scalar_at(fields, "height", Quantity::SIZE)?;
            match kind {
                "cone" => Shape::Cone { radius, height, top: c.scalar_or(fields, "top", Quantity::EXTENT, 0.0) },
                "prism" => Shape::Prism {
                    radius,
                    height,
                    sides: c.required(fields, "sides", |c, node| c.whole(node, 3, 256))? as u32,
                },
                _ => Shape::Cylinder { radius, height },
            }
        }
    })
}

fn loft(c: &mut Reader, fields: Fields) -> Option<Shape> {
    let side = if c.optional(fields, "mirror", Reader::flag) == Some(true) { -1.0 } else { 1.0 };
    let mut last = f64::MIN;
    let section = |c: &mut Reader, node: &Node| {
        let fields = c.open(node, &SECTION)?;
        let [x, y] = ["x", "y"].map(|key| c.scalar_or(fields, key, Quantity::LENGTH, 0.0));
        let z = c.scalar_at(fields, "z", Quantity::LENGTH)?;
        if z <= std::mem::replace(&mut last, z) {
            return c.error(node.place, "a loft's sections are out of order", "list them in rising `z`, nose first");
        }
        let size = c.required(fields, "size", |c, node| c.vector(node, Quantity::EXTENT))?;
        Some(Section {
            centre: [side * x + 0.0, y, z],
            size,
            round: c.scalar_or(fields, "round", Quantity::SHARE, 1.0),
        })
    };
    Some(Shape::Loft { sections: c.required(fields, "loft", |c, node| c.list(node, 2, section))? })
}

/// Each body's index, by its parameters as text, since floats cannot be hashed.
#[derive(Default)]
struct BodyIndex(HashMap<String, usize>);

/// The body that a table's `shape` or `model` gives, if it has either.
pub(crate) fn read_body(c: &mut Reader, fields: Fields) -> Option<usize> {
    let body = match c.at_most_one(fields, &["shape", "model"])? {
        "model" => return c.required(fields, "model", read_model),
        _ => c.required(fields, "shape", |c, node| {
            let node = if node.text().is_some() { c.lookup(node, "shapes")?.1 } else { node };
            read_shape(c, node)
        })?,
    };
    Some(intern_body(c, body))
}

/// The index of this body among the film's, to which it is added if it is new.
pub(crate) fn intern_body(c: &mut Reader, body: Body) -> usize {
    intern_as(c, format!("{body:?}"), body)
}

fn intern_as(c: &mut Reader, key: String, body: Body) -> usize {
    *c.tables.entry::<BodyIndex>().0.entry(key).or_insert_with(|| {
        c.outline.bodies.push(body);
        c.outline.bodies.len() - 1
    })
}

pub(crate) fn read_shape(c: &mut Reader, node: &Node) -> Option<Body> {
    let shape = c.variant(node, "shape", &VARIANTS)?;
    let fields = c.open(node, &GENERATED)?;
    c.at_most_one(fields, &VARIANTS.map(|variant| variant.keys[0]));
    for (key, owner) in [("bevel", "box"), ("mirror", "loft")] {
        if let Some(stray) = fields.get(key).filter(|_| !fields.has(owner)) {
            c.error::<()>(stray.place, format!("only a {owner} takes `{key}`"), "remove it");
        }
    }
    let axes = [("x", [0.0, 0.0, -90.0]), ("y", [0.0; 3]), ("z", [0.0, -90.0, 0.0])];
    let angles = c.optional(fields, "axis", |c, node| c.choice(node, &axes)).unwrap_or_default();
    Some(Body { shape, turn: rotation::from_angles(angles), hide: Vec::new() })
}

/// A body that also hides some more nodes.
pub(crate) fn hiding<'a>(c: &mut Reader, body: usize, nodes: impl Iterator<Item = &'a String>) -> usize {
    let nodes: Vec<String> = nodes.cloned().collect();
    if nodes.is_empty() || !c.outline.is_model(Some(body)) {
        return body;
    }
    let index = variant_of(c, body, &format!("{nodes:?}"));
    c.outline.bodies[index].hide = [&c.outline.bodies[body].hide[..], &nodes].concat();
    index
}

/// A copy of a body that can differ from it. Asking with the same `difference` again gives the same copy.
pub(super) fn variant_of(c: &mut Reader, body: usize, difference: &str) -> usize {
    let index = intern_as(c, format!("{body} {difference}"), c.outline.bodies[body].clone());
    if c.outline.default_forwards.contains(&body) {
        c.outline.default_forwards.insert(index);
    }
    let character = c.outline.characters.get(&body).cloned();
    c.outline.characters.extend(character.map(|character| (index, character)));
    index
}

/// Reads a model, and gives its index among the film's bodies.
pub(crate) fn read_model(c: &mut Reader, node: &Node) -> Option<usize> {
    const HALF_TURN: [f64; 4] = [0.0, 1.0, 0.0, 0.0];
    let (mut written_turn, mut hide) = (None, Vec::new());
    let file = if node.is_table() {
        let fields = c.open(node, &MODEL)?;
        let quarter = |yaw| rotation::from_angles([yaw, 0.0, 0.0]);
        let turns = [("+z", HALF_TURN), ("-z", rotation::IDENTITY), ("+x", quarter(90.0)), ("-x", quarter(-90.0))];
        written_turn = c.optional(fields, "forward", |c, node| c.choice(node, &turns));
        let pattern = |c: &mut Reader, node: &Node| Some((c.string(node)?, node.place));
        hide = c.optional(fields, "hide", |c, node| c.each(node.items(), pattern)).unwrap_or_default();
        c.required(fields, "file", |c, node| c.asset(node, "model"))?
    } else {
        c.asset(node, "model")?
    };
    let patterns = hide.iter().map(|(pattern, _)| pattern.clone()).collect();
    let mut body =
        Body { shape: Shape::Model { file: file.clone() }, turn: written_turn.unwrap_or(HALF_TURN), hide: patterns };
    // The key leaves out what measuring finds, so that a body has the same index before and after.
    let (key, count) = (format!("{body:?} {}", written_turn.is_some()), c.outline.bodies.len());
    if written_turn.is_none() && c.measured(&file).is_some_and(|model| model.faces_back()) {
        body.turn = rotation::IDENTITY;
    }
    let index = intern_as(c, key, body);
    if index == count {
        c.outline.needed_nodes.extend(hide.into_iter().map(|(pattern, place)| (index, pattern, place)));
        c.outline.default_forwards.extend(written_turn.is_none().then_some(index));
    }
    Some(index)
}
