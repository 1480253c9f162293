//! glTF, as a model to pose and as cameras to import.
#![no_main]

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../crates/shotlist-scene/tests/it/draft.rs"]
mod draft;

use draft::{Draft, TRIANGLE};
use serde_json::json;
use shotlist::{Film, Model};
use shotlist_exchange::{Export, Import};
use shotlist_fuzz::{LIVE_FILM, sample, sample_throughout, seeds, stage};
use shotlist_scene::Assets;

/// A skinned and morphing triangle, an exported film, and a textured model.
fn models() -> [Vec<u8>; 3] {
    let mut draft = Draft::new(&TRIANGLE);
    let (joints, bulge) = (draft.small("VEC4", &[0; 12]), draft.floats("VEC3", &TRIANGLE));
    draft.attribute("WEIGHTS_0", "VEC4", &[0.25; 12]);
    draft.primitive()["attributes"]["JOINTS_0"] = joints.into();
    draft.primitive()["targets"] = json!([{ "POSITION": bulge }]);
    draft.json["nodes"] = json!([{ "mesh": 0, "skin": 0, "children": [1] }, { "camera": 0, "scale": [1, 2, 1] }]);
    draft.json["skins"] = json!([{ "joints": [1] }]);
    draft.json["cameras"] = json!([{ "type": "perspective", "perspective": { "yfov": 0.7, "znear": 0.1 } }]);
    draft.clip(1, "rotation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, 1.0, 0.6, 0.0, 0.0, 0.8]);
    draft.clip(0, "weights", "CUBICSPLINE", &[0.0, 1.0], &[0.0, 0.0, 1.0, 1.0, 1.0, 0.0]);
    let exported = shotlist_exchange::gltf::export(&stage(LIVE_FILM), &Assets::new(), &Export::default()).unwrap();
    [draft.glb(), exported.bytes, seeds::read("examples/dialogue/models/lantern.glb")]
}

libfuzzer_sys::fuzz_target!(init: seeds::sow("gltf", models()), |bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("model.glb");
    std::fs::write(&file, bytes).unwrap();
    if let Ok(imported) = shotlist_exchange::gltf::import(&file, &Import::default()) {
        sample_throughout(&stage(&imported.film));
    }

    let assets = Assets::new();
    let Ok(model) = assets.gltf(&file) else { return };
    let clips = if model.clips().is_empty() { "[]" } else { "'0'" };
    let actor = format!("actors.one = {{ model = '{}', clips = {clips} }}", file.display());
    let film = Film::parse(&format!("format = 1\n{actor}\nshots = [{{ name = 'one', length = 1 }}]")).unwrap();
    let frame = sample(&film.prepare(&assets).unwrap(), 0.3);
    for bone in 0..model.bones().len().min(64) {
        let pose = model.bone(bone, &frame.clips);
        assert!(pose.position.into_iter().chain(pose.rotation).all(f64::is_finite));
    }
    let posture = model.posture(&frame.clips);
    (0..model.parts().len().min(64)).for_each(|part| posture.deform(part, &mut Vec::new(), &mut Vec::new()));
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    shotlist_fuzz::mutate_text(data, size, most, seed)
});
