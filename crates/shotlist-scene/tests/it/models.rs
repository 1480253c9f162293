//! Reading glTF files.

use crate::draft::{Draft, TRIANGLE, near, open};
use base64::Engine;
use serde_json::{Value, json};
use shotlist::{Model, World};
use shotlist_scene::{Alpha, Assets};

#[test]
fn buffers_come_from_a_chunk_a_data_uri_or_a_file() {
    let draft = Draft::new(&TRIANGLE);
    let folder = tempfile::tempdir().unwrap();
    let data =
        format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(&draft.bytes));
    std::fs::create_dir(folder.path().join("data")).unwrap();
    std::fs::write(folder.path().join("data/café prop.bin"), &draft.bytes).unwrap();
    let marked = [b"\xEF\xBB\xBF", &draft.text(Some("data\\café prop.bin"))[..]].concat();
    let files = [draft.glb(), draft.text(Some(&data)), draft.text(Some("data/caf%C3%A9%20prop.bin")), marked];
    let assets = Assets::new();
    for (index, bytes) in files.iter().enumerate() {
        let file = folder.path().join(format!("{index}.GLTF"));
        std::fs::write(&file, bytes).unwrap();
        assert_eq!(assets.gltf(&file).unwrap().parts()[0].positions.as_flattened(), TRIANGLE);
        std::fs::remove_file(&file).unwrap();
        assert_eq!(assets.model(&file).unwrap().unwrap().bounds(), [[0.0; 3], [1.0, 1.0, 0.0]], "it is cached");
    }
}

#[test]
fn nodes_carry_their_children_and_a_mirror_keeps_the_front_in_front() {
    let mut draft = Draft::new(&TRIANGLE);
    draft.attribute("NORMAL", "VEC3", &[0.6, 0.0, 0.8].repeat(3));
    let matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1];
    draft.json["nodes"] =
        json!([{ "matrix": matrix, "children": [1] }, { "mesh": 0, "scale": [-3, 1, 2] }, { "mesh": 0 }]);
    let model = draft.open().unwrap();
    let [part] = model.parts() else { panic!("a node outside the scene was drawn") };
    assert_eq!(model.bounds(), [[7.0, 0.0, 0.0], [10.0, 1.0, 0.0]]);
    assert_eq!(part.triangles, [[0, 2, 1]]);
    near(part.normals[0], [-1.0, 0.0, 2.0].map(|part| part / 5f64.sqrt()));
    assert!(!part.moves);
}

#[test]
fn strips_and_fans_all_face_one_way_and_get_flat_normals() {
    let square = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0];
    for (mode, indices) in [(5, [0, 1, 2, 3]), (6, [0, 1, 3, 2])] {
        let mut draft = Draft::new(&square);
        draft.primitive()["indices"] = draft.small("SCALAR", &indices).into();
        draft.primitive()["mode"] = mode.into();
        assert_eq!(draft.open().unwrap().parts()[0].normals, [[0.0, 0.0, 1.0]; 6]);
    }
}

#[test]
fn sparse_accessors_replace_elements() {
    let mut draft = Draft::new(&TRIANGLE);
    let (indices, values) = (draft.view(&[2]), draft.view(&5f32.to_le_bytes().repeat(3)));
    draft.json["accessors"][0]["sparse"] = json!({ "count": 1, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } });
    assert_eq!(draft.open().unwrap().parts()[0].positions, [[0.0; 3], [1.0, 0.0, 0.0], [5.0; 3]]);
    draft.json["accessors"][0]["bufferView"] = Value::Null;
    assert_eq!(draft.open().unwrap().parts()[0].positions, [[0.0; 3], [0.0; 3], [5.0; 3]]);
}

/// A triangle with colours, and a texture that is black on the left and white on the right.
fn painted(sampler: Value) -> Draft {
    let mut draft = Draft::new(&TRIANGLE);
    let mut png = std::io::Cursor::new(Vec::new());
    image::GrayImage::from_raw(2, 1, vec![0, 255]).unwrap().write_to(&mut png, image::ImageFormat::Png).unwrap();
    let view = draft.view(png.get_ref());
    draft.push("images", json!({ "bufferView": view }));
    draft.push("samplers", sampler);
    draft.push("textures", json!({ "source": 0, "sampler": 0 }));
    let moved = json!({ "KHR_texture_transform": { "offset": [0.5, 0], "scale": [2, 3] } });
    let pbr = json!({ "baseColorFactor": [1, 0.5, 0.25, 1], "baseColorTexture": { "index": 0, "extensions": moved } });
    draft.push("materials", json!({ "pbrMetallicRoughness": pbr, "alphaMode": "MASK", "alphaCutoff": 0.25 }));
    draft.primitive()["material"] = 0.into();
    draft.attribute("TEXCOORD_0", "VEC2", &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0]);
    let colors = draft.small("VEC3", &[255, 51, 0].repeat(3));
    draft.json["accessors"][colors]["normalized"] = true.into();
    draft.primitive()["attributes"]["COLOR_0"] = colors.into();
    draft
}

#[test]
fn materials_colours_and_texture_coordinates_are_read() {
    let model = painted(json!({})).open().unwrap();
    let part = &model.parts()[0];
    assert_eq!((part.material.color, part.material.alpha), ([1.0, 0.5, 0.25, 1.0], Alpha::Mask(0.25)));
    assert_eq!(part.uvs, [[0.5, 0.0], [2.5, 0.0], [0.5, 3.0]]);
    near(part.colors[2], [1.0, 0.2, 0.0, 1.0]);
}

#[test]
fn textures_obey_their_samplers_and_filter_in_linear_light() {
    let red = |sampler: Value, u: f32, footprint: f32| {
        painted(sampler).open().unwrap().texture(0).unwrap().sample([u, 0.5], footprint)[0]
    };
    assert_eq!(red(json!({}), 0.375, 0.0), 0.25);
    assert_eq!(red(json!({ "magFilter": 9728 }), 0.375, 0.0), 0.0);
    assert_eq!(red(json!({}), -0.25, 0.0), 1.0);
    assert_eq!(red(json!({ "wrapS": 33071 }), 2.25, 0.0), 1.0);
    assert_eq!([1.25, 1.75].map(|u| red(json!({ "wrapS": 33648 }), u, 0.0)), [1.0, 0.0]);
    assert!((red(json!({}), 0.25, f32::INFINITY) - 0.5).abs() < 0.005);
    assert!(red(json!({}), f32::NAN, f32::NAN).is_finite());
}

#[test]
fn a_bad_texture_is_reported_only_when_it_is_used() {
    let mut draft = painted(json!({}));
    draft.json["images"][0] = json!({ "uri": "skin.png" });
    let error = draft.open().unwrap().texture(0).err().unwrap().to_string();
    assert!(error.contains("prop.glb") && error.contains("skin.png: there is no such file"), "{error}");
}

#[test]
fn a_model_and_its_texture_come_from_one_source() {
    struct Archive(Vec<u8>, Vec<u8>);
    impl shotlist::Source for Archive {
        fn read(&self, path: &std::path::Path) -> std::io::Result<Vec<u8>> {
            Ok(if path.ends_with("props/skin.png") { &self.1 } else { &self.0 }.clone())
        }
    }
    let mut png = std::io::Cursor::new(Vec::new());
    image::GrayImage::new(5, 3).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let mut draft = painted(json!({}));
    draft.json["images"][0] = json!({ "uri": "skin.png" });
    let assets = Assets::from_source(std::sync::Arc::new(Archive(draft.glb(), png.into_inner())));
    assert_eq!(assets.gltf("props/prop.glb".as_ref()).unwrap().texture(0).unwrap().size(), [5, 3]);
}

#[test]
fn faults_are_named() {
    let cases = [
        ("/asset/version", json!("1.0"), "only glTF 2"),
        ("/extensionsRequired", json!(["EXT_unheard_of"]), "needs the extension EXT_unheard_of"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "names accessor 9, but the file has 1"),
        ("/accessors/0/count", json!(1u64 << 60), "run past the end"),
        ("/accessors/0", json!({ "componentType": 5126, "type": "VEC3", "count": 1u64 << 60 }), "limit"),
        ("/accessors/0/type", json!("VEC2"), "expected 3"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "past the end of its buffer"),
        ("/nodes/0", json!({ "children": [0] }), "cycle"),
    ];
    for (pointer, value, cause) in cases {
        let mut draft = Draft::new(&TRIANGLE);
        draft.json["extensionsRequired"] = json!([]);
        *draft.json.pointer_mut(pointer).unwrap() = value;
        let error = draft.open().err().unwrap().to_string();
        assert!(error.contains("prop.glb: ") && error.contains(cause), "{error}");
    }
    let draft = Draft::new(&TRIANGLE);
    let files = [
        (Draft::new(&[f32::NAN; 9]).glb(), "holds NaN"),
        (draft.text(Some("gone.bin")), "gone.bin: there is no such file"),
        (draft.text(None)[..40].to_vec(), "truncated"),
        (b"v 0 0 0".to_vec(), "not a glTF model"),
    ];
    for (bytes, cause) in files {
        let error = open(&bytes).err().unwrap();
        assert!(error.cause.contains(cause), "{error}");
    }
}

fn pointers(value: &Value, at: String, found: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(key, item)| pointers(item, format!("{at}/{key}"), found))
        }
        Value::Object(items) => items.iter().for_each(|(key, item)| pointers(item, format!("{at}/{key}"), found)),
        _ => {}
    }
    found.push(at);
}

#[test]
fn no_cut_and_no_wrong_field_panics() {
    let mut draft = painted(json!({ "wrapS": 33071 }));
    draft.json["nodes"] = json!([{ "mesh": 0, "skin": 0, "children": [1] }, { "rotation": [0, 0, 0, 1] }]);
    draft.primitive()["attributes"]["JOINTS_0"] = draft.small("VEC4", &[0, 1, 0, 0].repeat(3)).into();
    draft.attribute("WEIGHTS_0", "VEC4", &[0.5, 0.5, 0.0, 0.0].repeat(3));
    draft.primitive()["indices"] = draft.small("SCALAR", &[0, 1, 2]).into();
    draft.primitive()["targets"] = json!([{ "POSITION": 0 }]);
    draft.push("skins", json!({ "joints": [0, 1] }));
    draft.clip(1, "scale", "CUBICSPLINE", &[0.0], &TRIANGLE);
    draft.open().unwrap();

    let whole = draft.glb();
    for length in (4..whole.len()).step_by(7) {
        assert!(open(&whole[..length]).err().unwrap().cause.contains("truncated"));
    }
    let mut places = Vec::new();
    pointers(&draft.json, String::new(), &mut places);
    for place in places.iter().filter(|place| !place.is_empty()) {
        for wrong in
            [json!(0), json!(1), json!(2), json!(u32::MAX), json!(1e300), json!([]), json!("MAT4"), Value::Null]
        {
            let mut draft = draft.clone();
            *draft.json.pointer_mut(place).unwrap() = wrong;
            let Ok(model) = draft.open() else { continue };
            assert!(model.bounds().as_flattened().iter().all(|side| side.is_finite()), "{place}");
            for part in model.parts() {
                assert!(part.triangles.as_flattened().iter().all(|&index| (index as usize) < part.normals.len()));
                assert!(part.uvs.as_flattened().iter().all(|number| number.is_finite()), "{place}");
                let _ = part.material.texture.map(|texture| model.texture(texture));
            }
        }
    }
}

#[test]
fn a_data_file_or_a_texture_in_another_letter_case_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::create_dir(path("Maps")).unwrap();
    for name in ["Hull.BIN", "Maps/Skin.png"] {
        std::fs::write(path(name), "data").unwrap();
    }
    if path("hull.bin").exists() {
        // This disk ignores letter case, so there is no fault to report.
        return;
    }
    let names_both = |error: String, wanted: &str, found: &str| {
        let [wanted, found] = [wanted, found].map(|name| path(name).display().to_string());
        let cause = format!("{wanted}: there is no such file, but {found} differs only in letter case");
        assert!(error.ends_with(&cause), "{error}");
    };
    std::fs::write(path("boat.gltf"), Draft::new(&TRIANGLE).text(Some("hull.bin"))).unwrap();
    let error = Assets::new().gltf(&path("boat.gltf")).err().unwrap().to_string();
    assert!(error.contains("its data file"), "{error}");
    names_both(error, "hull.bin", "Hull.BIN");

    let mut draft = painted(json!({}));
    draft.json["images"][0] = json!({ "uri": "maps/skin.png" });
    std::fs::write(path("boat.glb"), draft.glb()).unwrap();
    let error = Assets::new().gltf(&path("boat.glb")).unwrap().texture(0).err().unwrap().to_string();
    names_both(error, "maps/skin.png", "Maps/Skin.png");
}
