//! `hide`, `nodes` and `morphs`.

use crate::draft::{Draft, TRIANGLE, near};
use crate::posed::{film, prepare};
use serde_json::json;
use shotlist::{Frame, Time};
use shotlist_scene::{Assets, Solids};

/// A wall at the origin, and a door 2 m along X with a knob 1 m further. Each is the same triangle, which faces +Z.
fn doorway() -> Draft {
    let mut draft = Draft::new(&TRIANGLE);
    draft.json["nodes"] = json!([
        { "name": "wall", "mesh": 0, "children": [1] },
        { "name": "big_door", "mesh": 0, "translation": [2, 0, 0], "children": [2] },
        { "name": "knob", "mesh": 0, "translation": [1, 0, 0] },
    ]);
    draft.primitive()["targets"] = json!([{ "POSITION": draft.floats("VEC3", &[0.0, 0.0, 1.0].repeat(3)) }]);
    draft.json["meshes"][0]["extras"] = json!({ "targetNames": ["Bulge"] });
    draft
}

/// How far from Z = 5 a ray along −Z goes, at each of the three triangles.
fn hits(frame: &Frame, solids: &Solids) -> [Option<f64>; 3] {
    [0.2, 2.2, 3.2].map(|x| solids.cast(frame, [x, 0.2, 5.0], [0.0, 0.0, -1.0], 9.0, |_| true).map(|hit| hit.distance))
}

#[test]
fn a_hidden_node_and_its_children_neither_block_nor_count() {
    for keys in ["actors.body.model.hide = ['*door']", "actors.body.nodes.big_door.visible = false"] {
        let (stage, frame, solids) = film(&doorway(), keys, 0.0);
        assert_eq!(hits(&frame, &solids), [Some(5.0), None, None], "{keys}");
        assert_eq!(stage.size(&frame, 0), 1.0, "{keys}");
    }
    let (stage, frame, solids) = film(&doorway(), "", 0.0);
    assert_eq!((hits(&frame, &solids), stage.size(&frame, 0)), ([Some(5.0); 3], 4.0));
}

#[test]
fn visible_wins_over_hide_for_as_long_as_it_is_true() {
    let keys = "actors.body.model.hide = 'knob'\nactors.body.nodes.knob.visible.keys = [{ at = 0, value = false }, { at = 1, value = true }]";
    for (seconds, expected) in [(0.9, None), (1.0, Some(5.0))] {
        let (_, frame, solids) = film(&doorway(), keys, seconds);
        assert_eq!(hits(&frame, &solids)[2], expected);
    }
}

#[test]
fn a_node_turns_about_its_own_origin_over_its_clip() {
    let mut draft = doorway();
    draft.clip(1, "translation", "LINEAR", &[0.0, 4.0], &[2.0, 0.0, 0.0, 2.0, 4.0, 0.0]);
    let keys = "actors.body.clips = [{ clip = 0 }]
        actors.body.nodes.big_door = { offset = [0, 0, 0.5], yaw.keys = [{ at = 0, value = 0 }, { at = 1, value = 90 }] }
        actors.mark.parent = { actor = 'body', bone = 'knob' }";
    let (stage, frame, solids) = film(&draft, keys, 2.0);
    near(frame.actors[1].pose.position, [2.0, 2.0, -0.5]);
    near([solids.cast(&frame, [5.0, 2.2, 0.3], [-1.0, 0.0, 0.0], 9.0, |_| true).unwrap().distance], [3.0]);
    near(stage.posed_bounds(&frame, 0).unwrap().map(|corner| corner[2]), [-1.5, 1.0]);
}

#[test]
fn a_morph_moves_every_mesh_that_has_it_and_a_shot_keeps_the_other_tracks() {
    let text = "[actors.body]\nmodel = { file = 'body.glb', forward = '-z' }\nmorphs.Bulge = 0.5\nnodes.knob.offset = [0, 0, 1]
        [[shots]]\nname = 'a'\nlength = 1\n[[shots]]\nname = 'b'\nlength = 1\nactors.body.morphs.Bulge = 0.25";
    let assets = Assets::new();
    let stage = prepare(&doorway(), text, &assets).unwrap();
    let (mut frame, solids) = (stage.frame(), Solids::new(stage.film().bodies(), &assets).unwrap());
    assert_eq!(hits(&frame, &solids), [4.5, 4.5, 3.5].map(Some));
    stage.sample(Time::from_seconds(1.5), &mut frame);
    assert_eq!(hits(&frame, &solids), [4.75, 4.75, 3.75].map(Some));
}

#[test]
fn a_wrong_name_is_answered_with_the_right_one() {
    let text = |keys| format!("[actors.body]\nmodel.file = 'body.glb'\n{keys}");
    for (keys, right) in
        [("nodes.big_dor.yaw = 1", "big_door"), ("morphs.bulge = 1", "Bulge"), ("model.hide = ['Knob']", "knob")]
    {
        let error = prepare(&doorway(), &text(keys), &Assets::new()).unwrap_err().to_string();
        assert!(error.contains("film.toml:5") && error.contains(&format!("`{right}`")), "{error}");
    }
    let stage = prepare(&doorway(), &text("model.hide = ['*Sword*']"), &Assets::new()).unwrap();
    assert!(stage.warnings()[0].message.contains("`*Sword*` matches no node"));
}
