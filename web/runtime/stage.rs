//! A prepared film, and its frames.

use crate::values::{self, list, object, path, refusal};
use js_sys::{Float32Array, Uint32Array};
use shotlist::{Frame, Shape, Time, View};
use shotlist_cooked::Cooked;
use shotlist_host::Mesh;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Stage {
    pub(crate) stage: shotlist::Stage,
    pub(crate) cooked: Cooked,
    /// The models and the sounds of all its routes.
    pub(crate) files: [Vec<String>; 2],
    /// Once it is sampled: the stage with `keep_in_view` worked out, and a frame of that.
    pub(crate) sampled: Option<(shotlist::Stage, Frame)>,
}

pub(crate) fn time(seconds: f64) -> Result<Time, JsError> {
    // Ticks run out after about 400 years, and times are subtracted from each other.
    if seconds.abs() < 4e9 {
        Ok(Time::from_seconds(seconds))
    } else {
        Err(refusal("a time must be a finite number of seconds"))
    }
}

/// The parts of a frame that a stage and a playback both give.
pub(crate) fn frame(stage: &shotlist::Stage, frame: &Frame) -> JsValue {
    object! {
        time: frame.time.seconds(),
        shot: &stage.film().shots()[frame.shot].name,
        camera: values::view(View::new(frame.camera, frame.lens)),
        actors: values::actors(frame),
        signals: list(frame.signals.iter().copied()),
        effects: list(frame.effects.iter().map(|effect| effect.value)),
    }
}

pub(crate) fn body(stage: &shotlist::Stage, index: usize) -> Option<JsValue> {
    let body = stage.film().bodies().get(index)?;
    let mesh = Mesh::with_sides(&body.shape, 48).map(|mesh| {
        object! {
            positions: Float32Array::from(mesh.positions.as_flattened()),
            normals: Float32Array::from(mesh.normals.as_flattened()),
            triangles: Uint32Array::from(mesh.triangles.as_flattened()),
            doubleSided: mesh.double_sided,
        }
    });
    let rig = stage.rig(index);
    Some(object! {
        turn: list(body.turn),
        file: if let Shape::Model { file } = &body.shape { Some(path(file)) } else { None },
        mesh: mesh,
        nodes: list(rig.iter().flat_map(|rig| &rig.written_names)),
        morphs: list(rig.iter().flat_map(|rig| &rig.morphs).map(|morph| morph.node)),
    })
}

#[wasm_bindgen]
impl Stage {
    pub fn about(&self) -> JsValue {
        let film = self.stage.film();
        let shot =
            |shot: &shotlist::Shot| object! { name: &shot.name, start: shot.start.seconds(), end: shot.end.seconds() };
        object! {
            length: film.length().seconds(),
            fps: film.rate().fps(),
            actors: list(film.actors().iter().map(|actor| &actor.name)),
            signals: list(film.signals()),
            effects: list(film.effects()),
            shots: list(film.shots().iter().map(shot)),
            models: list(&self.files[0]),
            sounds: list(&self.files[1]),
            warnings: list(self.stage.warnings().iter().map(ToString::to_string)),
        }
    }

    pub fn time(&self, text: &str) -> Result<f64, JsError> {
        self.stage.film().time(text).map(Time::seconds).map_err(refusal)
    }

    pub fn body(&self, index: usize) -> JsValue {
        body(&self.stage, index).into()
    }

    pub fn sample(&mut self, seconds: f64) -> Result<JsValue, JsError> {
        let (stage, sampled) = match &mut self.sampled {
            Some(sampled) => sampled,
            empty => {
                let stage =
                    shotlist_host::keep_in_view(&self.stage, &self.cooked).map_err(|(_, cause)| refusal(cause))?;
                empty.insert((stage.clone(), stage.frame()))
            }
        };
        stage.sample(time(seconds)?, sampled);
        Ok(frame(stage, sampled))
    }

    /// A standard bone, in the frame that was sampled last.
    pub fn bone(&self, actor: &str, name: &str) -> Option<js_sys::Object> {
        let (stage, frame) = self.sampled.as_ref()?;
        Some(values::pose(stage.bone(frame, stage.film().actor(actor)?, name)?).into())
    }
}
