//! Shotlist's data as JavaScript's. What there is much of goes as one array of numbers, laid out as `src/frame.js` says.

use js_sys::{Array, Float64Array, Object, Reflect};
use shotlist::inspect::BodyPose;
use shotlist::{Frame, Pose, Value, View};
use wasm_bindgen::prelude::*;

macro_rules! object {
    ($($key:ident: $value:expr),* $(,)?) => {
        $crate::values::object_of(&[$((stringify!($key), wasm_bindgen::JsValue::from($value))),*])
    };
}
pub(crate) use object;

pub(crate) fn object_of(entries: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    entries.iter().for_each(|(key, value)| _ = Reflect::set(&object, &(*key).into(), value));
    object.into()
}

pub(crate) fn list<T: Into<JsValue>>(items: impl IntoIterator<Item = T>) -> Array {
    items.into_iter().map(Into::into).collect()
}

pub(crate) fn refusal(cause: impl ToString) -> JsError {
    JsError::new(&cause.to_string())
}

pub(crate) fn path(file: &std::path::Path) -> String {
    file.to_string_lossy().into_owned()
}

pub(crate) fn value(value: &Value) -> JsValue {
    match value {
        Value::Number(number) => (*number).into(),
        Value::Flag(flag) => (*flag).into(),
        text => text.to_string().into(),
    }
}

/// A position and then a rotation, and whatever numbers follow them.
pub(crate) fn read_pose(numbers: &[f64]) -> Result<(Pose, &[f64]), JsError> {
    match numbers {
        &[x, y, z, i, j, k, w, ref rest @ ..] => Ok((Pose::new([x, y, z], [i, j, k, w]), rest)),
        _ => Err(refusal("a pose needs a position of three numbers and a rotation of four")),
    }
}

pub(crate) fn pose(pose: Pose) -> JsValue {
    object! { position: list(pose.position), rotation: list(pose.rotation) }
}

pub(crate) fn view(View { camera, lens, .. }: View) -> JsValue {
    object! {
        position: list(camera.position),
        rotation: list(camera.rotation),
        fov: lens.fov,
        near: lens.near,
        focus: lens.focus,
        fNumber: lens.f_number,
    }
}

pub(crate) fn actors(frame: &Frame) -> Float64Array {
    let mut numbers = Vec::new();
    for actor in &frame.actors {
        let surface = actor.surface;
        numbers.extend([actor.pose.position, actor.scale, surface.color, surface.emission].as_flattened());
        numbers.extend(actor.pose.rotation);
        numbers.extend([surface.opacity, surface.metallic, surface.roughness, actor.visible.into(), actor.live.into()]);
        numbers.push(actor.body.map_or(-1.0, |body| body as f64));
    }
    numbers[..].into()
}

pub(crate) fn body_pose(pose: &BodyPose) -> Float64Array {
    let mut numbers = Vec::new();
    for (node, local) in pose.locals.iter().enumerate() {
        let (position, rotation, scale) = local.parts();
        numbers.extend(position.iter().chain(&rotation).chain(&scale));
        numbers.push((pose.hidden.get(node) != Some(&true)).into());
    }
    numbers.extend(&pose.morphs);
    numbers[..].into()
}
