//! Composing in the frame: beats, lines, passes and solvers.

use crate::{angles, at, near, seconds, stage};
use proptest::prelude::*;
use shotlist_math::rotation;

fn one_shot(top: &str, shot: &str) -> shotlist::Stage {
    stage(&format!("fps = 1\n{top}\n[[shots]]\nname = 'a'\nlength = 100\n{shot}"))
}

fn beats(keys: &[(u32, f64)], spline: &str) -> shotlist::Stage {
    let keys: String = keys
        .iter()
        .map(|(frame, range)| format!("{{ at = '{frame}f', x = 0.25, y = 0.75, range = {range} }},"))
        .collect();
    one_shot(&format!("actors.ship.position = {{ screen = [{keys}], spline = '{spline}' }}"), "")
}

#[test]
fn beats_spline_the_logarithm_of_range() {
    near(at(&beats(&[(0, 1000.0)], "monotone"), 5.0).place("ship"), [-339.168, -190.782, -921.177], 1e-3);
    let approach = beats(&[(0, 1e5), (20, 1e4), (40, 300.0), (60, 100.0)], "catmull-rom");
    near([30.0, 50.0].map(|frame| at(&approach, frame).distance("ship")), [1606.500, 149.005], 1e-3);
    let ghost = [(0, 400.0), (12, 430.0), (24, 560.0), (30, 5e5)];
    near(
        ["catmull-rom", "monotone"].map(|spline| at(&beats(&ghost, spline), 20.0).distance("ship")),
        [263.689, 470.838],
        1e-3,
    );
}

#[test]
fn beats_by_width() {
    let stage = one_shot(
        "actors.ship = { shape.box = [9, 9, 600], position.screen = [{ at = 0, x = 0.5, y = 0.5, width = 0.4 }, { at = 9, x = 0.5, y = 0.5, range = 5 }] }
         actors.moon = { shape.sphere = 1, position.screen = [{ at = 0, x = 0.9, y = 0.3, projected_width = 0.001 }] }",
        "",
    );
    near([at(&stage, 0.0).distance("ship"), at(&stage, 9.0).distance("ship")], [1018.496, 5.0], 1e-3);
    let [left, _, right, _] = at(&stage, 0.0).probe("moon").sphere.unwrap().limb;
    near([right.unwrap() - left.unwrap()], [0.001], 1e-8);
}

#[test]
fn moving_a_lines_anchor_keeps_its_keys_and_changes_its_pace() {
    let line = |extra: &str| {
        let advance = "[{ at = 0, value = -4000 }, { at = 100, value = -60 }]";
        one_shot(
            &format!(
                "actors.ship.position.line = {{ anchor = [0, 0, 0], direction = [3, 0, 0], advance = {advance} {extra} }}"
            ),
            "",
        )
    };
    let (plain, slid) = (line(""), line(", reanchor = 1000"));
    near([0.0, 50.0, 100.0].map(|frame| at(&plain, frame).place("ship")[0]), [-4000.0, -489.898, -60.0], 1e-3);
    near([0.0, 50.0, 100.0].map(|frame| at(&slid, frame).place("ship")[0]), [-4000.0, -1302.173, -60.0], 1e-3);
    near(at(&plain, 7.0).actor("ship").pose.forward(), [1.0, 0.0, 0.0], 1e-12);
}

#[test]
fn one_knot_hands_a_ship_from_beats_to_a_line() {
    let stage = stage(
        r#"
        actors.ship = {}
        knots.handover = { x = 0.6, y = 0.45, range = 400, heading = [1, 0.2, 1] }
        [[shots]]
        name = "in"
        length = 4
        actors.ship.position.screen = [{ at = 0, x = 0.2, y = 0.3, range = "40km" }, { at = 4, knot = "handover" }]
        [[shots]]
        name = "out"
        length = 2
        camera = { position = [5, 6, 7], aim = { pitch = 20, yaw.keys = [{ at = 0, value = 70 }, { at = 2, value = 0 }] } }
        actors.ship.position.line = { from = "handover", advance = [{ at = 0, value = 100 }, { at = 2, value = 400 }] }"#,
    );
    let in_camera = |shot| {
        let mut frame = stage.frame();
        stage.sample_shot(shot, seconds(4.0), &mut frame);
        (
            frame.camera.to_local(frame.actors[0].pose.position),
            rotation::compose(rotation::inverse(frame.camera.rotation), frame.actors[0].pose.rotation),
        )
    };
    near(in_camera(1).0, in_camera(0).0, 1e-9);
    near([rotation::between(in_camera(0).1, in_camera(1).1)], [0.0], 1e-9);
    // The camera pans, but the line stays in the world.
    let (start, later) = (at(&stage, 4.0).actor("ship").pose, at(&stage, 5.0).place("ship"));
    near(later, start.to_world([0.0, 0.0, -100.0]), 1e-9);
}

#[test]
fn a_pass_mirrors_and_shifts() {
    let stage = one_shot(
        r#"
        passes.swoop.position.line = { anchor = [30, 5, -90], direction = [1, 0, 2], advance = [{ at = 0, value = -80 }, { at = 9, value = -5 }] }
        passes.swoop.attitude = { pitch = 5, bank.keys = [{ at = 0, value = 0 }, { at = 9, value = 40 }] }
        actors.a.position.pass = "swoop"
        actors.b.position = { pass = "swoop", mirror = true, shift = 3 }"#,
        "",
    );
    let (a, b) = (at(&stage, 4.0), at(&stage, 7.0));
    near(b.mark("b"), [1.0 - a.mark("a")[0], a.mark("a")[1]], 1e-12);
    near([rotation::between(rotation::mirror(a.actor("a").pose.rotation), b.actor("b").pose.rotation)], [0.0], 1e-9);
    near([angles(a.actor("a").pose)[2]], [160.0 / 9.0], 1e-9);
}

#[test]
fn a_tracked_pass_holds_mark_and_range_while_the_face_turns() {
    let stage = one_shot(
        "actors.ship.position.line = { anchor = [0, 0, 0], direction = [0, 0, -1], advance = [{ at = 0, value = 1 }, { at = 100, value = 9000 }] }",
        "camera.position = { orbit = 'ship', range.keys = [{ at = 0, value = 100 }, { at = 100, value = 400 }], direction.keys = [{ at = 0, value = [0, 0, 1] }, { at = 100, value = [1, 0, 0] }] }
         camera.aim = { look_at = 'ship', screen.keys = [{ at = 0, value = [0.2, 0.5] }, { at = 100, value = [0.6, 0.3] }] }",
    );
    let frame = at(&stage, 50.0);
    near(frame.mark("ship"), [0.4, 0.4], 1e-9);
    near(
        [0, 1, 2].map(|axis| frame.place("ship")[axis] - frame.camera.position[axis]),
        [200.0 * 0.5_f64.sqrt(), 0.0, 200.0 * 0.5_f64.sqrt()],
        1e-9,
    );
}

#[test]
fn a_dolly_zoom_holds_the_size_from_either_end() {
    let zoom = "lens.fov.keys = [{ at = 0, value = 45 }, { at = 100, value = 10 }]\ncamera.position = { orbit = 'ball', height = 0.6 }";
    let dolly = "lens = { hold = 'ball', height = 0.6 }\ncamera.position.keys = [{ at = 0, value = [0, 0, 3] }, { at = 100, value = [0, 0, 40] }]";
    near([at(&one_shot("actors.ball.shape.sphere = 1", zoom), 0.0).distance("ball")], [4.146092], 1e-6);
    for (shot, time) in [zoom, dolly].into_iter().flat_map(|shot| [(shot, 10.0), (shot, 90.0)]) {
        let [_, top, _, bottom] =
            at(&one_shot("actors.ball.shape.sphere = 1", shot), time).probe("ball").sphere.unwrap().limb;
        near([top.unwrap(), bottom.unwrap()], [0.2, 0.8], 1e-9);
    }
}

#[test]
fn two_marks_fix_the_phase() {
    let stage = one_shot(
        "actors.planet.shape.sphere = '6000km'\nlight.key.direction = [1, 0.3, 0]",
        "camera.position = { orbit = 'planet', radii = 4.3, phase = 162.41421, tilt = 30 }
         camera.aim = { look_at = 'planet', screen = [0.65, 0.55], second = { look_at.light = 'key', screen = [0.45, 0.43] } }",
    );
    let frame = at(&stage, 0.0);
    let sphere = frame.probe("planet").sphere.unwrap();
    near(sphere.light.unwrap(), [0.45, 0.43], 1e-6);
    near(
        [sphere.radii, sphere.angular_radius.unwrap(), sphere.illumination.unwrap().clearance, frame.notes[0].value],
        [4.3, 13.44773, 4.13806, 0.0],
        1e-5,
    );
}

#[test]
fn horizon_and_glint_aims() {
    let aimed = |aim: &str| {
        let stage = one_shot(
            "actors.planet.shape.sphere = 1\nlight.key.direction = [1, 0, 0]",
            &format!("camera = {{ position = [0, 0, 2], aim.{aim} = 'planet' }}"),
        );
        stage.frame()
    };
    near(aimed("horizon").project([0.75_f64.sqrt(), 0.0, 0.5]).unwrap(), [0.5, 0.5], 1e-9);
    near(aimed("glint").project([0.5_f64.sqrt(), 0.0, 0.5_f64.sqrt()]).unwrap(), [0.5, 0.5], 1e-9);
    near([rotation::rotate(aimed("horizon").camera.rotation, [1.0, 0.0, 0.0])[2]], [0.0], 1e-9);
}

#[test]
fn aim_keys_take_the_shortest_arc() {
    let stage = one_shot("camera.aim.keys = [{ at = 0, value = [350, 0, 0] }, { at = 4, value = [30, 0, 0] }]", "");
    near([1.0, 2.0].map(|time| angles(at(&stage, time).camera)[0]), [-10.0 + 40.0 * 0.15625, 10.0], 1e-9);
}

#[test]
fn focus_is_pulled_between_actors() {
    let stage = one_shot(
        "actors = { near.position = [1, 0, -2], far.position = [0, 0, -8] }",
        "lens = { f_number = 1.4, iso = 100, shutter_angle = 6, focus.keys = [{ at = 2, value = 'near' }, { at = 4, value = 'far' }, { at = 6, value = 'infinity' }] }",
    );
    near([0.0, 3.0, 4.0].map(|time| at(&stage, time).lens.focus.unwrap()), [2.0, 3.2, 8.0], 1e-9);
    let lens = at(&stage, 6.0).lens;
    assert_eq!(lens.focus, None);
    near([lens.shutter, lens.exposure], [1.0 / 60.0, 2.0], 1e-12);
}

#[test]
fn solvers_frame_a_part_at_the_scale_that_its_parents_give_it() {
    let stage = one_shot(
        "actors.system.scale = 5\nactors.arm = { parent = 'system', scale = 2 }\nactors.moon = { parent = 'arm', shape.sphere = 1 }
         actors.probe = { parent = 'arm', shape.box = [1, 1, 60], position.screen = [{ at = 0, x = 0.5, y = 0.5, width = 0.4 }] }",
        "camera.position = { orbit = 'moon', radii = 4 }",
    );
    near(["moon", "probe"].map(|name| at(&stage, 0.0).distance(name)), [40.0, 1018.496], 1e-3);
}

proptest! {
    #![proptest_config(crate::purity::seeded())]

    #[test]
    fn a_group_just_fits(places in prop::array::uniform3([-40.0..40.0, -9.0..9.0, -40.0..40.0_f64]), azimuth in -180.0..180.0_f64, fov in 20.0..70.0_f64) {
        let actors: String = places.iter().enumerate().map(|(index, place)| format!("actors.s{index} = {{ shape.sphere = {}, position = {place:?} }}\n", index + 1)).collect();
        let shot = format!("lens.fov = {fov}\ncamera.position = {{ orbit = 'all', fill = 0.8, azimuth = {azimuth}, elevation = 20 }}");
        let stage = one_shot(&format!("{actors}groups.all = ['s0', 's1', 's2']"), &shot);
        let limbs = ["s0", "s1", "s2"].map(|name| at(&stage, 0.0).probe(name).sphere.unwrap().limb);
        near([limbs.as_flattened().iter().map(|edge| (edge.unwrap() - 0.5).abs()).fold(0.0, f64::max)], [0.4], 1e-9);
    }

    #[test]
    fn an_offset_target_lands_on_its_mark(place in [-40.0..40.0, -9.0..9.0, 30.0..90.0_f64], mark in [0.1..0.9, 0.1..0.9_f64]) {
        let stage = one_shot(&format!("actors.a.position = {place:?}"), &format!("camera.aim = {{ look_at = 'a', offset = [0, 2, 0], screen = {mark:?} }}"));
        near(stage.frame().project([place[0], place[1] + 2.0, place[2]]).unwrap(), mark, 1e-9);
    }
}
