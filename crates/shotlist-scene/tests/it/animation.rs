//! Posing glTF models.

use crate::draft::{Draft, TRIANGLE, near};
use serde_json::json;
use shotlist::{ClipState, Model};
use shotlist_scene::Gltf;
use std::f64::consts::FRAC_1_SQRT_2;

const QUARTER_TURN: [f32; 8] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, FRAC_1_SQRT_2 as f32, FRAC_1_SQRT_2 as f32];

fn playing(index: usize, time: f64, weight: f64) -> ClipState {
    let mut state = ClipState::default();
    (state.index, state.time, state.weight) = (Some(index), time, weight);
    state
}

fn about_z(degrees: f64) -> [f64; 4] {
    let (sin, cos) = (degrees.to_radians() / 2.0).sin_cos();
    [0.0, 0.0, sin, cos]
}

fn vertices(model: &Gltf, clips: &[ClipState]) -> [Vec<[f32; 3]>; 2] {
    let [mut positions, mut normals] = Default::default();
    model.posture(clips).deform(0, &mut positions, &mut normals);
    [positions, normals]
}

#[test]
fn each_interpolation_follows_its_formula_and_holds_its_ends() {
    let mut draft = Draft::new(&TRIANGLE);
    let along_x = |values: &[f32]| values.iter().flat_map(|&x| [x, 0.0, 0.0]).collect::<Vec<_>>();
    draft.clip(0, "translation", "STEP", &[1.0, 3.0], &along_x(&[1.0, 27.0]));
    draft.clip(0, "translation", "LINEAR", &[1.0, 3.0], &along_x(&[1.0, 27.0]));
    // The values and slopes of t³, which a cubic reproduces.
    draft.clip(0, "translation", "CUBICSPLINE", &[1.0, 3.0], &along_x(&[99.0, 1.0, 3.0, 27.0, 27.0, 99.0]));
    draft.json["animations"][1]["name"] = "glide".into();
    let model = draft.open().unwrap();
    assert_eq!(model.clips(), ["0", "glide", "2"].map(|name| (name.to_owned(), 3.0)));
    for (clip, between) in [1.0, 7.5, 3.375].into_iter().enumerate() {
        for (time, x) in [(0.0, 1.0), (1.0, 1.0), (1.5, between), (3.0, 27.0), (9.0, 27.0)] {
            near(model.bone(0, &[playing(clip, time, 1.0)]).position, [x, 0.0, 0.0]);
            near(vertices(&model, &[playing(clip, time, 1.0)])[0][1], [x + 1.0, 0.0, 0.0]);
        }
    }
}

#[test]
fn rotations_take_the_short_way_at_a_steady_rate_and_carry_children() {
    let mut draft = Draft::new(&TRIANGLE);
    draft.json["nodes"] = json!([{ "children": [1], "scale": [2, 2, 2] }, { "name": "tip", "translation": [1, 0, 0] }]);
    let mut keys = QUARTER_TURN;
    keys[4..].iter_mut().for_each(|part| *part = -*part);
    draft.clip(0, "rotation", "LINEAR", &[0.0, 3.0], &keys);
    let model = draft.open().unwrap();
    assert_eq!(model.bones(), ["0", "tip"]);
    let tip = model.bone(1, &[playing(0, 1.0, 1.0)]);
    near(tip.position, [3f64.sqrt(), 1.0, 0.0]);
    near(tip.rotation, about_z(30.0));
}

#[test]
fn clips_mix_by_weight_and_the_rest_pose_takes_what_is_left() {
    let mut draft = Draft::new(&TRIANGLE);
    draft.json["nodes"][0]["translation"] = json!([0, 0, 8]);
    draft.clip(0, "translation", "STEP", &[0.0], &[8.0, 0.0, 0.0]);
    draft.clip(0, "translation", "STEP", &[0.0], &[0.0, 8.0, 0.0]);
    draft.clip(0, "rotation", "STEP", &[0.0], &QUARTER_TURN[4..]);
    let model = draft.open().unwrap();
    let pose =
        model.bone(0, &[playing(0, 0.0, 0.5), playing(2, 0.0, 0.125), playing(1, 0.0, 0.25), playing(7, 0.0, 0.1)]);
    near(pose.position, [4.0, 2.0, 2.0]);
    near(pose.rotation, about_z(90.0 / 8.0));
}

#[test]
fn a_skin_blends_its_joints_and_ignores_its_own_node() {
    let mut draft = Draft::new(&[0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 1.0, 1.0, 0.0]);
    draft.attribute("NORMAL", "VEC3", &[0.0, 1.0, 0.0].repeat(3));
    draft.primitive()["attributes"]["JOINTS_0"] = draft.small("VEC4", &[0, 1, 0, 0].repeat(3)).into();
    draft.attribute("WEIGHTS_0", "VEC4", &[1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.4, 0.4, 0.0, 0.0]);
    draft.json["nodes"] =
        json!([{ "mesh": 0, "skin": 0, "translation": [9, 9, 9] }, { "children": [2] }, { "translation": [1, 0, 0] }]);
    let shifted = |x| [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, x, 0.0, 0.0, 1.0];
    let binds = draft.floats("MAT4", &[shifted(0.0), shifted(-1.0)].concat());
    draft.push("skins", json!({ "joints": [1, 2], "inverseBindMatrices": binds }));
    draft.clip(2, "rotation", "LINEAR", &[0.0, 1.0], &QUARTER_TURN);
    let model = draft.open().unwrap();
    assert_eq!(model.bounds(), [[0.0; 3], [2.0, 1.0, 0.0]]);
    let [positions, normals] = vertices(&model, &[playing(0, 1.0, 1.0)]);
    near(positions[0], [0.0; 3]);
    near(positions[1], [1.0, 1.0, 0.0]);
    near(positions[2], [0.5, 0.5, 0.0]);
    near(normals[1], [-1.0, 0.0, 0.0]);
    near(normals[2], [-FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0]);
}

#[test]
fn morph_targets_add_their_weighted_offsets() {
    let mut draft = Draft::new(&TRIANGLE);
    let raised = draft.floats("VEC3", &[0.0, 0.0, 4.0].repeat(3));
    draft.primitive()["targets"] = json!([{ "POSITION": 0 }, { "POSITION": raised }]);
    draft.json["meshes"][0]["weights"] = json!([0, 0.25]);
    draft.clip(0, "weights", "LINEAR", &[0.0, 2.0], &[0.0, 1.0, 1.0, 0.0]);
    let model = draft.open().unwrap();
    near(model.parts()[0].positions[1], [1.0, 0.0, 1.0]);
    near(vertices(&model, &[playing(0, 0.5, 1.0)])[0][1], [1.25, 0.0, 3.0]);
}
