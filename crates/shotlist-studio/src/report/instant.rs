//! The numbers behind one picture: the probe's read-out, and what the overlays need.

use crate::reference::Reference;
use crate::version::Version;
use serde_json::{Value, json};
use shotlist::Frame;
use shotlist_math::rotation;

/// The most actors that are listed.
const ACTORS: usize = 200;

pub fn instant(version: &Version, frame: &Frame, reference: &Reference) -> Value {
    let film = version.film();
    let whole = film.actors().iter().enumerate().filter(|(_, actor)| actor.owner.is_none()).take(ACTORS);
    let actors = whole.map(|(index, actor)| {
        let (state, reading) = (&frame.actors[index], version.stage.probe(frame, index));
        json!({
            "index": index,
            "name": actor.name,
            "visible": state.visible,
            "rig": state.rig,
            "position": state.pose.position,
            "mark": reading.screen,
            "range": reading.range,
            "width": reading.width,
            "seen": reading.in_frame,
            "target": version.target(actor.place),
        })
    });
    let effects = film.effects().iter().zip(frame.effects.iter().map(|effect| effect.value));
    let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    json!({
        "shot": frame.shot,
        "camera": {
            "position": frame.camera.position,
            "angles": rotation::to_angles(frame.camera.rotation),
            "corners": corners.map(|mark| rotation::rotate(frame.camera.rotation, frame.lens.projection().ray(mark))),
        },
        "lens": {
            "fov": frame.lens.fov,
            "focal": frame.lens.focal,
            "f_number": frame.lens.f_number,
            "focus": frame.lens.focus,
            "exposure": frame.lens.exposure,
        },
        "actors": actors.collect::<Vec<_>>(),
        "signals": film.signals().iter().zip(&frame.signals).collect::<Vec<_>>(),
        "effects": effects.filter(|(_, value)| *value != 0.0).collect::<Vec<_>>(),
        "reference": reference.at(film, frame.time),
    })
}
