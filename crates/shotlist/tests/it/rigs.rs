//! Followers, shoulders, slack aims, blends and overlays.

use crate::{angles, apart, at, near, seconds, stage};
use shotlist::Stage;

const RUNNER: &str = "actors.hero.position.keys = [{ at = 0, value = [0, 0, 0] }, { at = 10, value = [50, 0, 0] }]";

fn rig(top: &str) -> Stage {
    stage(&format!("{top}\nshots = [{{ name = 'a', length = 3.3 }}, {{ name = 'b', length = 6.7 }}]"))
}

#[test]
fn a_follower_trails_by_the_closed_form_through_cuts() {
    for lag in [0.001, 0.4, 3.0] {
        let stage = rig(&format!("{RUNNER}\ncamera.position = {{ follow = 'hero', offset = [0, 2, 9], lag = {lag} }}"));
        for time in [0.0007, 0.1, 1.0, 3.3, 3.31, 9.99] {
            let trail = at(&stage, time).place("hero")[0] - at(&stage, time).camera.position[0];
            near([trail / (5.0 * lag * (1.0 - f64::exp(-time / lag)))], [1.0], 1e-6);
        }
    }
}

#[test]
fn a_follower_runs_on_while_replaced_and_chases_a_jump() {
    let stage = stage(
        "actors.hero = {}\ncamera.position = { follow = 'hero', lag = 1 }
         shots = [{ name = 'a', length = 1 }, { name = 'b', length = 1, actors.hero.position = [8, 0, 0], camera.position = [0, 5, 0] }, { name = 'c', length = 1 }]",
    );
    let reached = 8.0 * (1.0 - (-1.0_f64).exp());
    near([2.0, 3.0].map(|time| at(&stage, time).camera.position[0]), [reached, reached * (-1.0_f64).exp()], 1e-9);
}

#[test]
fn booms_locks_rails_and_look_ahead() {
    let camera = |rest: &str| {
        at(&rig(&format!("{RUNNER}\ncamera.position = {{ follow = 'hero', {rest} }}")), 8.0).camera.position
    };
    near(camera("distance = 4, rotation = 90, height = 3"), [44.0, 3.0, 0.0], 1e-12);
    near(camera("offset = [0, 1, 6], lock.x = 7"), [7.0, 1.0, 6.0], 1e-12);
    near(camera("rail = [[0, 4, 9], [100, 4, 9]]"), [40.0, 4.0, 9.0], 1e-12);
    near(camera("rail = [[0, 4, 9], [20, 4, 9]]"), [20.0, 4.0, 9.0], 1e-12);
    near(camera("look_ahead = 2"), [50.0, 0.0, 0.0], 1e-9);
    let slid = rig("camera = { aim.yaw = 90, view_offset = [2, 0, 0] }").frame().camera;
    near([slid.position[2], angles(slid)[0]], [-2.0, 90.0], 1e-9);
}

#[test]
fn a_shoulder_camera_waits_and_then_swings_round() {
    let stage = rig("actors.hero.aim.yaw.keys = [{ at = 0, value = 0, ease = 'hold' }, { at = 1, value = 90 }]
                     camera.position = { shoulder = 'hero', realign_delay = 1, realign_speed = 45 }");
    near(
        [1.9, 3.0, 3.5, 5.0].map(|time| angles(at(&stage, time).camera)[0]),
        [0.0, 45.0, 67.5, 90.0],
        45.0 / 240.0 + 1e-9,
    );
    near(at(&stage, 5.0).camera.position, [3.0, 1.7, -0.5], 1e-9);
}

#[test]
fn an_aim_has_a_dead_zone_and_lag() {
    let circling = "actors.arm.aim.yaw.keys = [{ at = 0, value = 0 }, { at = 10, value = 20 }]\nactors.hero = { parent = 'arm', position = [0, 0, -9] }";
    let yaw = |slack: &str, time| {
        angles(at(&rig(&format!("{circling}\ncamera.aim = {{ look_at = 'hero', {slack} }}")), time).camera)[0]
    };
    near([yaw("dead_zone = 5", 2.0), yaw("dead_zone = 5", 8.0)], [0.0, 11.0], 0.02);
    near([yaw("lag = 0.5", 8.0)], [16.0 - 1.0], 0.001);
}

#[test]
fn a_crane_straight_over_its_subject_stays_finite() {
    for camera in [
        "position.keys = [{ at = 0, value = [0, 5, 5] }, { at = 10, value = [0, 5, -5] }], aim = { look_at = [0, 0, 0], screen = [0.7, 0.4] }",
        "position = { orbit = [0, 0, 0], range = 5, elevation.keys = [{ at = 0, value = 0 }, { at = 10, value = 180 }] }",
    ] {
        let stage = rig(&format!("camera = {{ {camera} }}"));
        for step in 0..=1000 {
            near(
                [at(&stage, f64::from(step) / 100.0).camera.rotation.iter().map(|part| part * part).sum()],
                [1.0],
                1e-12,
            );
        }
    }
}

#[test]
fn a_blend_mixes_the_camera_from_the_last_shots_end_and_no_actor() {
    let stage = stage(
        "actors.hero = {}
        [[shots]]\nname = 'a'\nlength = 1\nlens.fov = 75\ncamera.position.keys = [{ at = 0, value = [-9, 0, 0] }, { at = 1, value = [0, 0, 0] }, { at = 2, value = [9, 9, 9] }]
        [[shots]]\nname = 'b'\nlength = 0.75\nlens.fov = 60\ncamera.position = [10, 4, -2.5]\nactors.hero.position = [1, 2, 3]\nblend = { length = 1.5, ease = [0.5, 2, -1.5] }
        [[shots]]\nname = 'c'\nlength = 1\nblend = 1",
    );
    assert_eq!((at(&stage, 1.0).camera.position, at(&stage, 1.0).place("hero")), ([0.0; 3], [1.0, 2.0, 3.0]));
    // The next blend interrupts this one half way, and starts from there.
    near(at(&stage, 1.75).camera.position, [5.625, 2.25, -1.40625], 1e-12);
    near([1.75 - 1e-8, 1.75].map(|time| at(&stage, time).lens.fov), [66.5625; 2], 1e-6);
}

#[test]
fn a_blend_around_its_subject_keeps_it_in_frame() {
    let stage = stage(
        "actors.hero = {}
        [[shots]]\nname = 'a'\nlength = 1\ncamera = { position = [0, 1, 4], aim = { look_at = 'hero', screen = [0.3, 0.5] } }
        [[shots]]\nname = 'b'\nlength = 2\ncamera = { position = [0, 1, -16], aim = { look_at = 'hero', screen = [0.7, 0.5] } }\nblend = { length = 2, around = 'hero' }",
    );
    for step in 0..=40 {
        let frame = at(&stage, 1.0 + f64::from(step) / 20.0);
        assert!(
            frame.distance("hero") >= 4.0
                && (0.299..0.701).contains(&frame.mark("hero")[0])
                && (frame.mark("hero")[1] - 0.5).abs() < 0.02
        );
    }
}

#[test]
fn shake_keeps_its_phase_when_its_frequency_is_keyed() {
    let shaken = |frequency: &str, time| {
        angles(at(&rig(&format!("overlays.hand.shake = {{ angle = 2, frequency = {frequency} }}")), time).camera)
    };
    // From 1 to 11 Hz over 10 s, the phase at 6 s is 6 + 18.
    near(shaken("{ keys = [{ at = 0, value = 1 }, { at = 10, value = 11 }] }", 6.0), shaken("4", 6.0), 1e-9);
    assert!(shaken("4", 6.0).iter().all(|angle| *angle != 0.0 && angle.abs() <= 2.0));
}

#[test]
fn overlays_add_stack_and_fade_with_distance() {
    let blast = |x: f64| {
        format!(
            "cues.boom.at = 1\noverlays.blast.kick = {{ on = 'boom', back = 0.2, from = [{x}, 0, 0], reach = 100 }}"
        )
    };
    near([0.0, 50.0, 100.0].map(|x| at(&rig(&blast(x)), 1.05).camera.position[2]), [0.2, 0.1, 0.0], 1e-12);
    let stacked = |after: &str| {
        rig(&format!("overlays = {{ z.yaw = 90, a = {{ offset = [0, 0, -1] {after} }} }}")).frame().camera.position
    };
    near(stacked(""), [0.0, 0.0, -1.0], 1e-12);
    near(stacked(", after = 'z'"), [-1.0, 0.0, 0.0], 1e-12);

    let stage = stage(
        "overlays.lean.yaw = 10\nactors.mote.position.screen = [{ at = 0, x = 0.5, y = 0.5, range = 2 }]
         shots = [{ name = 'a', length = 1, overlays.more.yaw = 5 }, { name = 'b', length = 1, overlays.lean.enabled = false }]",
    );
    near([0.0, 1.0].map(|time| angles(at(&stage, time).camera)[0]), [15.0, 0.0], 1e-12);
    near(at(&stage, 0.0).place("mote"), [0.0, 0.0, -2.0], 1e-12);
}

#[test]
fn the_camera_is_pulled_in_at_once_and_let_out_gently() {
    let stage = rig(
        "actors.hero = {}\ncamera = { position = [0, 0, 10], keep_in_view = { subject = 'hero', margin = 0.5, recover = 0.5 } }",
    );
    let walled = stage.with_rays(|frame, line| {
        (seconds(1.0)..=seconds(2.0)).contains(&frame.time).then(|| 0.45 * apart(line.from, line.to))
    });
    near([0.5, 1.0, 2.0].map(|time| at(&walled, time).camera.position[2]), [10.0, 4.0, 4.0], 1e-9);
    near([at(&walled, 3.0).camera.position[2]], [10.0 - 6.0 * (-2.0_f64).exp()], 0.02);
}

#[test]
fn a_follower_takes_a_jump_inside_a_shot_exactly() {
    let stepped = "{ spline = 'step', keys = [{ at = 0, value = [0, 0, 0] }, { at = 1.001, value = [100, 0, 0] }] }";
    for position in [stepped, "{ signal = 'hops', gain = [100, 0, 0] }"] {
        let stage = rig(&format!(
            "cues.hop.at = 0.9\nsignals.hops = {{ count = 'hop', delay = 0.101 }}\nactors.hero.position = {position}\ncamera.position = {{ follow = 'hero', lag = 0.1 }}"
        ));
        near(
            [1.001, 1.101].map(|time| at(&stage, time).camera.position[0]),
            [0.0, 100.0 * (1.0 - (-1.0_f64).exp())],
            1e-5,
        );
    }
}

#[test]
fn look_ahead_does_not_take_a_jump_for_speed() {
    let stage = stage(
        "actors.hero.position = { spline = 'step', keys = [{ at = 0, value = [0, 0, 0] }, { at = 0.5, value = [30, 0, 0] }] }
         camera.position = { follow = 'hero', look_ahead = 1 }
         shots = [{ name = 'a', length = 1 }, { name = 'b', length = 1, actors.hero.position = [100, 0, 0] }]",
    );
    near([0.5, 0.6, 1.0, 1.1].map(|time| at(&stage, time).camera.position[0]), [30.0, 30.0, 100.0, 100.0], 1e-9);
}

#[test]
fn a_shot_can_stop_keeping_in_view() {
    let stage = stage(
        "actors.hero = {}\ncamera = { position = [0, 0, 10], keep_in_view = { subject = 'hero', margin = 0 } }
         shots = [{ name = 'a', length = 1 }, { name = 'b', length = 1, camera.keep_in_view = false }]",
    );
    let walled = stage.with_rays(|_, _| Some(4.0));
    near([0.5, 1.0].map(|time| at(&walled, time).camera.position[2]), [4.0, 10.0], 1e-9);
}
