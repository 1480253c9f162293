//! A model's materials look in the export as they do in the film.

use crate::gltf_out::play;
use serde_json::{Value, json};
use shotlist::Film;
use shotlist_exchange::{Export, gltf};
use shotlist_scene::{Assets, Gltf, GltfFile};

/// Exports a film whose one actor is a triangle in `material`. Texture 0 is a black texel beside a white one.
fn export(material: Option<Value>, actor: &str) -> (Gltf, GltfFile, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let mut model = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 } }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3 },
            { "bufferView": 0, "componentType": 5126, "type": "VEC2", "count": 3 },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }], "buffers": [{ "uri": "m.bin", "byteLength": 36 }],
        "images": [{ "uri": "m.png" }], "samplers": [{ "magFilter": 9728 }], "textures": [{ "source": 0, "sampler": 0 }],
    });
    if let Some(material) = material {
        (model["materials"], model["meshes"][0]["primitives"][0]["material"]) = (json!([material]), 0.into());
    }
    std::fs::write(path("m.gltf"), model.to_string()).unwrap();
    std::fs::write(path("m.bin"), [0f32, 0., 0., 1., 0., 0., 0., 1., 0.].map(f32::to_le_bytes).as_flattened()).unwrap();
    image::GrayImage::from_raw(2, 1, vec![0, 255]).unwrap().save(path("m.png")).unwrap();
    let film = format!("format = 1\nshots = [{{ name = 's', length = 1 }}]\n[actors.a]\nmodel = 'm.gltf'\n{actor}");
    std::fs::write(path("film.toml"), film).unwrap();
    let assets = Assets::new();
    let stage = Film::open(path("film.toml")).unwrap().prepare(&assets).unwrap();
    let exported = gltf::export(&stage, &assets, &Export::default()).unwrap();
    std::fs::write(path("out.glb"), exported.bytes).unwrap();
    (Gltf::open(&path("out.glb")).unwrap(), GltfFile::open(&path("out.glb")).unwrap(), exported.warnings)
}

/// Asserts the green light that a part gives off at the black texel and at the white one, by glTF's rule:
/// factor times strength times texture.
#[track_caller]
fn assert_gives_off(model: &Gltf, part: usize, expected: [f32; 2]) {
    let material = model.parts()[part].material;
    let texel =
        |u| material.emission_texture.map_or(1.0, |index| model.texture(index).unwrap().sample([u, 0.5], 0.0)[1]);
    let found = [0.25, 0.75].map(|u| material.emission[1] * texel(u));
    let is_near = (0..2).all(|i| (found[i] - expected[i]).abs() <= 0.01 * expected[i]);
    assert!(is_near && !material.unlit, "found {found:?}, expected {expected:?}");
}

#[test]
fn glow_is_added_to_what_a_model_gives_off() {
    let textured =
        |factor: f64| json!({ "emissiveFactor": [factor, factor, factor], "emissiveTexture": { "index": 0 } });
    let base = json!({ "baseColorFactor": [1, 0.5, 1, 1], "baseColorTexture": { "index": 0 } });
    let unlit = json!({ "pbrMetallicRoughness": base, "extensions": { "KHR_materials_unlit": {} } });
    for (material, expected) in [(textured(0.5), [2.0, 2.5]), (textured(0.0), [2.0, 2.0]), (unlit, [2.0, 2.5])] {
        let (model, _, warnings) = export(Some(material), "color = '#ffffff'\nglow = 2");
        assert_gives_off(&model, 0, expected);
        assert_eq!((model.parts().len(), warnings), (1, vec![]));
    }
    assert_gives_off(&export(Some(textured(0.5)), "").0, 0, [0.0, 0.5]);
}

#[test]
fn a_model_has_its_own_emission_while_its_glow_is_off() {
    let material = json!({ "emissiveFactor": [1, 1, 1], "emissiveTexture": { "index": 0 } });
    let glow = |spline: &str| {
        let keys = "[{ at = 0, value = 0 }, { at = 0.51, value = 3 }]";
        export(Some(material.clone()), &format!("color = '#ffffff'\nglow = {{ spline = '{spline}', keys = {keys} }}"))
    };
    let (model, file, warnings) = glow("step");
    assert_gives_off(&model, 0, [0.0, 1.0]);
    let dark_copy = play(&file, "a body", "scale");
    assert_eq!(([0.0, 0.509, 0.511, 1.0].map(|time| dark_copy(time).x), warnings), ([1.0, 1.0, 0.0, 0.0], vec![]));
    assert!(glow("linear").2[0].contains("exact only when off and at its brightest, as on `a`"));
}

#[test]
fn a_primitive_with_no_material_is_not_metal() {
    let (_, file, _) = export(None, "");
    let material = &file.json()["materials"][0];
    let factors = &material["pbrMetallicRoughness"];
    assert_eq!(
        [&factors["metallicFactor"], &factors["roughnessFactor"], &factors["baseColorFactor"][0]],
        [0.0, 0.6, 0.8]
    );
    assert_eq!(material["doubleSided"], true);
}
