//! Models whose nodes are mirrored, or whose clips carry them away from their rest pose.

use crate::draft::{Draft, TRIANGLE, near};
use serde_json::json;
use shotlist::{Errors, Film, Frame, Stage, Time};
use shotlist_scene::{Assets, Solids};

/// A film of this text, with the model in `body.glb`.
pub fn prepare(draft: &Draft, text: &str, assets: &Assets) -> Result<Stage, Errors> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("body.glb"), draft.glb()).unwrap();
    let shots = if text.contains("[[shots]]") { "" } else { "shots = [{ name = 'a', length = 3 }]" };
    std::fs::write(folder.path().join("film.toml"), format!("format = 1\n{shots}\n{text}")).unwrap();
    Film::open(folder.path().join("film.toml"))?.prepare(assets)
}

/// A film in which the actor `body` has this model, facing as it does in its file.
pub fn film(draft: &Draft, rest: &str, seconds: f64) -> (Stage, Frame, Solids) {
    let assets = Assets::new();
    let stage = prepare(
        draft,
        &format!("actors.body.model.file = 'body.glb'\nactors.body.model.forward = '-z'\n{rest}"),
        &assets,
    )
    .unwrap();
    let (mut frame, solids) = (stage.frame(), Solids::new(stage.film().bodies(), &assets).unwrap());
    stage.sample(Time::from_seconds(seconds), &mut frame);
    (stage, frame, solids)
}

#[test]
fn a_prop_on_a_mirrored_bone_is_where_the_files_own_child_is() {
    let signs = |bits: u32| [1, 2, 4].map(|axis| if bits & axis == 0 { 1.0 } else { -1.0 });
    let (turn, reach) = (glam::DQuat::from_xyzw(0.1, -0.7, 0.5, 0.5), glam::DVec3::new(0.3, 0.2, -1.0));
    for (root, hand) in (0..64).map(|bits| (signs(bits), signs(bits >> 3))) {
        let mut draft = Draft::new(&TRIANGLE);
        draft.json["nodes"] = json!([
            { "mesh": 0, "scale": root, "children": [1] },
            { "name": "hand", "translation": [0.5, 0, 0], "rotation": turn.to_array(), "scale": hand },
        ]);
        let torch =
            "actors.torch = { parent = { actor = 'body', bone = 'hand' }, position = [0.3, 0.2, -1], aim.yaw = 90 }";
        let pose = film(&draft, torch, 0.0).1.actors[1].pose;
        let matrix = glam::DAffine3::from_scale(root.into())
            * glam::DAffine3::from_scale_rotation_translation(hand.into(), turn, glam::DVec3::X * 0.5);
        near(pose.position, matrix.transform_point3(reach).into());
        // A quarter turn to the left faces along the hand's own −X.
        near(pose.forward(), matrix.transform_vector3(glam::DVec3::NEG_X).into());
    }
}

#[test]
fn a_node_that_is_animated_to_a_negative_scale_keeps_its_front() {
    let mut draft = Draft::new(&TRIANGLE);
    draft.clip(0, "scale", "LINEAR", &[0.0, 2.0], &[1.0, 1.0, 1.0, -1.0, 1.0, 1.0]);
    let model = draft.open().unwrap();
    for (seconds, far_corner) in [(0.5, 0.5), (2.0, -1.0)] {
        let (_, frame, _) = film(&draft, "actors.body.clips = [{ clip = 0, loop = false }]", seconds);
        let (posture, mut positions, mut normals) = (model.posture(&frame.clips), Vec::new(), Vec::new());
        posture.deform(0, &mut positions, &mut normals);
        near(positions[1], [far_corner, 0.0, 0.0]);
        let [a, b, c] =
            posture.triangles(&model.parts()[0])[0].map(|corner| glam::Vec3::from(positions[corner as usize]));
        near((b - a).cross(c - a).normalize().into(), [0.0, 0.0, 1.0]);
        near(normals[0], [0.0, 0.0, 1.0]);
    }
}

#[test]
fn probes_and_rays_find_a_body_where_its_clip_has_carried_it() {
    let mut draft = Draft::new(&TRIANGLE);
    draft.json["nodes"] = json!([{ "mesh": 0, "skin": 0 }, { "name": "hips" }]);
    draft.json["skins"] = json!([{ "joints": [1] }]);
    draft.primitive()["attributes"]["JOINTS_0"] = draft.small("VEC4", &[0; 12]).into();
    draft.attribute("WEIGHTS_0", "VEC4", &[1.0, 0.0, 0.0, 0.0].repeat(3));
    draft.clip(1, "translation", "LINEAR", &[0.0, 2.0], &[0.0, 0.0, 0.0, 20.0, 0.0, 0.0]);
    for (camera, in_frame) in [(20.0, true), (0.0, false)] {
        let rest = format!("actors.body.clips = [{{ clip = 0, loop = false }}]\ncamera.position = [{camera}, 0, 5]");
        let (stage, frame, solids) = film(&draft, &rest, 2.5);
        assert_eq!(stage.posed_bounds(&frame, 0), Some([[20.0, 0.0, 0.0], [21.0, 1.0, 0.0]]));
        assert_eq!(stage.probe(&frame, 0).in_frame, in_frame);
        assert_eq!(solids.cast(&frame, [camera + 0.2, 0.2, 5.0], [0.0, 0.0, -1.0], 9.0, |_| true).is_some(), in_frame);
        assert_eq!(stage.size(&frame, 0), 1.0);
    }
}
