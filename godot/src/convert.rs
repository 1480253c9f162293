//! Between Shotlist's values and Godot's, whose axes and units are the same.

use godot::prelude::*;
use shotlist::{Pose, Value};

pub fn vector([x, y, z]: [f64; 3]) -> Vector3 {
    Vector3::new(x as real, y as real, z as real)
}

pub fn basis([x, y, z, w]: [f64; 4]) -> Basis {
    Basis::from_quaternion(Quaternion::new(x as real, y as real, z as real, w as real).normalized())
}

pub fn transform(pose: Pose) -> Transform3D {
    Transform3D::new(basis(pose.rotation), vector(pose.position))
}

/// A transform's rotation alone. One that is squashed flat has none.
pub fn rotation(basis: Basis) -> Basis {
    if basis.determinant().is_normal() {
        Basis::from_quaternion(basis.orthonormalized().get_quaternion())
    } else {
        Basis::IDENTITY
    }
}

pub fn pose(transform: Transform3D) -> Pose {
    let Quaternion { x, y, z, w } = rotation(transform.basis).get_quaternion();
    Pose::new(transform.origin.to_array().map(f64::from), [x, y, z, w].map(f64::from))
}

/// Godot takes its colours as sRGB.
pub fn color([r, g, b]: shotlist::Color) -> Color {
    Color::from_rgb(r as f32, g as f32, b as f32).linear_to_srgb()
}

pub fn variant(value: &Value) -> Variant {
    match value {
        Value::Number(number) => number.to_variant(),
        Value::Flag(flag) => flag.to_variant(),
        text => text.to_string().to_variant(),
    }
}

/// A node and all below it, nearest first. It does not go below those that `is_closed` accepts.
pub fn family(root: Gd<Node>, is_closed: impl Fn(&Gd<Node>) -> bool) -> Vec<Gd<Node>> {
    let (mut found, mut next) = (vec![root], 0);
    while let Some(node) = found.get(next).cloned() {
        if !is_closed(&node) {
            found.extend(node.get_children().iter_shared());
        }
        next += 1;
    }
    found
}

/// The nodes of one class among a node and all below it.
pub fn all_of<T: Inherits<Node>>(root: &Gd<Node3D>) -> Vec<Gd<T>> {
    family(root.clone().upcast(), |_| false).into_iter().filter_map(|node| node.try_cast().ok()).collect()
}

/// Adds a node that the game's scripts do not see among its parent's children, and that is never saved.
pub fn add_hidden<T: Inherits<Node>>(parent: &Gd<Node>, child: Gd<T>) -> Gd<T> {
    let node: Gd<Node> = child.clone().upcast();
    parent.clone().add_child_ex(&node).internal(godot::classes::node::InternalMode::BACK).done();
    child
}

/// Takes a node out of the picture at once, and frees it when that is safe.
pub fn discard<T: Inherits<Node>>(node: Gd<T>) {
    if node.is_instance_valid() {
        let mut node: Gd<Node> = node.upcast();
        node.set("visible", &false.to_variant());
        node.queue_free();
    }
}
