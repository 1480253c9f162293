//! Tests that need no other tool. `.ci/checks/interchange.sh` reads the same formats with the real ones.

mod chan;
mod cut;
mod gltf_in;
mod gltf_materials;
mod gltf_nodes;
mod gltf_out;
mod mutations;
mod subtitles;

use shotlist::{Film, Frame, Stage, Time};
use shotlist_math::rotation;

/// Two shots at 1 au, with a cut between frames, a roll through 360°, a look straight down and a zoom.
const FILM: &str = r#"
format = 1
title = "Crane"
fps = 29.97
aspect = "9:16"
[actors.block]
shape = { box = [3, 1, 2] }
position = ["1au", 0, 0]
[[shots]]
name = "in"
length = 1.01
lens.fov.keys = [{ at = 0, value = 70 }, { at = 1, value = 30 }]
camera.position.keys = [{ at = 0, value = ["1au", 0, 20] }, { at = 1, value = ["1au", 4, 9] }]
camera.aim = { yaw = 10, roll = { keys = [{ at = 0, value = 0 }, { at = 1, value = 360 }] } }
[[shots]]
name = "over"
length = 1
camera.position = ["1au", 30, 0]
camera.aim = { yaw = 30, pitch = { keys = [{ at = 0, value = -60 }, { at = 1, value = -120 }] } }
actors.block.position = ["1au", 0, -5]
"#;

fn stage(text: &str) -> Stage {
    Film::parse(text).and_then(|film| film.prepare(&())).unwrap_or_else(|errors| panic!("{errors}\n{text}"))
}

fn sample(stage: &Stage, time: Time) -> Frame {
    let mut frame = stage.frame();
    stage.sample(time, &mut frame);
    frame
}

/// Asserts that two films have the same camera on every frame.
#[track_caller]
fn assert_same_camera(copy: &Stage, original: &Stage) {
    assert_eq!(copy.film().frame_count(), original.film().frame_count());
    for number in 0..original.film().frame_count() {
        let [a, b] = [copy, original].map(|stage| sample(stage, stage.film().rate().time_of(number)));
        let metres = glam::DVec3::from(a.camera.position).distance(b.camera.position.into());
        let degrees = rotation::between(a.camera.rotation, b.camera.rotation).max((a.lens.fov - b.lens.fov).abs());
        assert!(metres < 1e-3 && degrees < 0.01 && a.shot == b.shot, "frame {number}: {metres} m and {degrees}° apart");
    }
}
