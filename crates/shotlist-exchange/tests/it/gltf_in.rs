use crate::{sample, stage};
use base64::Engine;
use glam::DVec3;
use serde_json::{Value, json};
use shotlist::Time;
use shotlist_exchange::{Error, Import, Imported, gltf};

/// A camera 5 m out on an arm that is scaled by 2 and turns 90° in a second. It rises along a cubic, its lens steps
/// half way, and its keys start at 1 s. A second camera stands still, and a third is orthographic.
pub fn crane() -> Value {
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let arrays: [(&str, &[f32]); 5] = [
        ("SCALAR", &[1.0, 2.0]),
        ("VEC4", &[0.0, 0.0, 0.0, 1.0, 0.0, half, 0.0, half]),
        ("VEC3", &[0.0, 0.0, 0.0, 0.0, 0.0, 5.0, 0.0, 0.0, 0.0, 0.0, 3.0, 0.0, 0.0, 1.0, 5.0, 0.0, 0.0, 0.0]),
        ("SCALAR", &[1.0, 1.4]),
        ("SCALAR", &[1.0, 0.5]),
    ];
    let (mut bytes, mut accessors) = (Vec::new(), Vec::new());
    for (kind, numbers) in arrays {
        let count = numbers.len() / kind.strip_prefix("VEC").map_or(1, |width| width.parse().unwrap());
        accessors.push(
            json!({ "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "count": count, "type": kind }),
        );
        bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
    }
    let uri =
        format!("data:application/octet-stream;base64,{}", base64::engine::general_purpose::STANDARD.encode(&bytes));
    let zoom = json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": "/cameras/0/perspective/yfov" } } });
    json!({
        "asset": { "version": "2.0" },
        "extensionsRequired": ["KHR_draco_mesh_compression"],
        "nodes": [
            { "scale": [2, 2, 2], "children": [1] },
            { "name": "eye", "camera": 0 },
            { "name": "eye", "camera": 1, "matrix": [0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 7, 8, 9, 1] },
            { "name": "plan", "camera": 2 },
        ],
        "cameras": [
            { "type": "perspective", "perspective": { "yfov": 1, "znear": 0.1, "aspectRatio": 1.5 } },
            { "type": "perspective", "perspective": { "yfov": 0.25, "znear": 0.1 } },
            { "type": "orthographic", "orthographic": { "xmag": 1, "ymag": 1, "znear": 0, "zfar": 9 } },
        ],
        "animations": [
            { "name": "arm", "samplers": [{ "input": 0, "output": 1 }],
              "channels": [{ "sampler": 0, "target": { "node": 0, "path": "rotation" } }] },
            { "name": "head",
              "samplers": [{ "input": 0, "output": 2, "interpolation": "CUBICSPLINE" }, { "input": 3, "output": 4, "interpolation": "STEP" }],
              "channels": [{ "sampler": 0, "target": { "node": 1, "path": "translation" } }, { "sampler": 1, "target": zoom }] },
        ],
        "buffers": [{ "byteLength": bytes.len(), "uri": uri }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "accessors": accessors,
    })
}

pub fn import(bytes: impl AsRef<[u8]>, import: &Import) -> Result<Imported, Error> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.gltf"), bytes).unwrap();
    gltf::import(&folder.path().join("in.gltf"), import)
}

#[test]
fn parents_and_every_interpolation_are_followed() {
    let imported = import(crane().to_string(), &Import::default()).unwrap();
    assert_eq!(imported.warnings, ["the camera `plan` is orthographic, so it is left out"]);
    let stage = stage(&imported.film);
    let film = stage.film();
    assert_eq!((film.rate().fps(), film.aspect(), film.frame_count()), (30.0, 1.5, 31 + 60), "1.4 s is no frame at 24");
    assert_eq!(Vec::from_iter(film.shots().iter().map(|shot| &*shot.name)), ["eye", "eye 2"]);
    for number in 0..=30 {
        let (frame, t) = (sample(&stage, film.rate().time_of(number)), number as f64 / 30.0);
        let (sin, cos) = (90.0 * t).to_radians().sin_cos();
        assert!(DVec3::new(10.0 * sin, 2.0 * t.powi(3), 10.0 * cos).distance(frame.camera.position.into()) < 1e-3);
        assert!(DVec3::new(-sin, 0.0, -cos).distance(frame.camera.forward().into()) < 1e-4);
    }
    let fov = |seconds| sample(&stage, Time::from_seconds(seconds)).lens.fov.to_radians();
    assert!((fov(0.399) - 1.0).abs() < 1e-5 && (fov(0.4) - 0.5).abs() < 1e-5, "a step stays a step");
    let still = sample(&stage, Time::from_seconds(2.0)).camera;
    assert!(still.position == [7.0, 8.0, 9.0] && DVec3::NEG_X.distance(still.forward().into()) < 1e-6);
}

#[test]
fn one_animation_can_be_chosen() {
    let mut options = Import::default();
    options.animation = Some("head".into());
    let film = import(crane().to_string(), &options).unwrap().film;
    assert_eq!(sample(&stage(&film), Time::from_seconds(1.0)).camera.position, [0.0, 2.0, 10.0]);
    options.animation = Some("leg".into());
    assert!(
        import(crane().to_string(), &options)
            .unwrap_err()
            .to_string()
            .ends_with("no animation `leg`; it has arm, head")
    );
    (options.animation, options.camera) = (None, Some("ear".into()));
    assert!(
        import(crane().to_string(), &options).unwrap_err().to_string().ends_with("camera `ear`; it has eye, eye, plan")
    );
}

#[test]
fn errors_name_the_place_and_the_cause() {
    for (pointer, value, expected) in [
        (
            "/accessors/1/count",
            json!(4_000_000_000_u32),
            "animation 0: sampler 0: accessor 1: its 4000000000 elements run past the end",
        ),
        ("/animations/0/samplers/0/output", json!(0), "animation 0: sampler 0: its 2 keys need 8 numbers, found 2"),
        ("/animations/0/channels/0/sampler", json!(7), "it names sampler 7, but the file has 1"),
        ("/nodes/1/camera", json!(9), "node 1 names camera 9, which is not there"),
        ("/nodes/0/children", json!([0, 1]), "cycle"),
        ("/nodes/0/scale", json!([0, 0, 0]), "camera `eye`: it has no direction at 1 s"),
        ("/cameras/0/perspective/yfov", json!(45), "cameras[0].perspective.yfov must be radians"),
        ("/nodes", json!([]), "it has no perspective camera"),
        ("/asset", json!({ "version": "2.0", "extras": { "shotlist": { "format": 2 } } }), "of format 2"),
    ] {
        let mut file = crane();
        *file.pointer_mut(pointer).unwrap() = value;
        let error = import(file.to_string(), &Import::default()).unwrap_err().to_string();
        assert!(error.contains(expected) && error.matches("in.gltf: ").count() == 1, "{error}");
    }
    let error = import(&crane().to_string()[..100], &Import::default()).unwrap_err().to_string();
    assert!(error.contains("truncated") && error.contains("line 1 column 100"), "{error}");
}

#[test]
fn a_small_file_cannot_ask_for_endless_work() {
    let refusal = |file: &Value| import(file.to_string(), &Import::default()).unwrap_err().to_string();
    let mut file = crane();
    let chain = (0..300).map(|node| json!({ "children": [node + 1] }));
    file["nodes"] = chain.chain([json!({ "camera": 0 })]).collect();
    assert!(refusal(&file).ends_with("node 300 has a camera and over 256 ancestors"));

    // A thousand and one cameras on one arm, which has a thousand keys.
    let numbers = (0..1000_u16).map(f32::from).chain([0.0; 3000]);
    let data = base64::engine::general_purpose::STANDARD.encode(Vec::from_iter(numbers.flat_map(f32::to_le_bytes)));
    file["buffers"] = json!([{ "byteLength": 16_000, "uri": format!("data:application/octet-stream;base64,{data}") }]);
    file["bufferViews"][0]["byteLength"] = 16_000.into();
    file["accessors"] = json!([
        { "bufferView": 0, "componentType": 5126, "count": 1000, "type": "SCALAR" },
        { "bufferView": 0, "byteOffset": 4000, "componentType": 5126, "count": 1000, "type": "VEC3" },
    ]);
    let channel = json!({ "sampler": 0, "target": { "node": 0, "path": "translation" } });
    file["animations"] = json!([{ "samplers": [{ "input": 0, "output": 1 }], "channels": [channel] }]);
    let arm = json!({ "children": Vec::from_iter(1..=1001) });
    file["nodes"] = std::iter::once(arm).chain(std::iter::repeat_n(json!({ "camera": 0 }), 1001)).collect();
    assert!(refusal(&file).ends_with("the cameras have over 1000000 keys; import them one at a time"));
}
