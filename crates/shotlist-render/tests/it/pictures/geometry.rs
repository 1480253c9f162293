//! Where things are drawn.

use super::*;
use std::f64::consts::PI;

#[test]
fn a_sphere_is_drawn_where_sample_says_even_an_au_away() {
    for x in [0.0, 1.496e11] {
        let text = format!(
            "{NIGHT}{UNLIT}camera = {{ position = [{x}, 2, 5], aim = {{ yaw = 12, pitch = -7, roll = 20 }} }}
            actors.ball = {{ shape.sphere = 0.4, position = [{}, 3, -14], {GREY} }}",
            x + 3.0
        );
        let (stage, [found_x, found_y]) = (stage(&text), centroid(&still(&text)));
        let mut frame = stage.frame();
        stage.sample(Time::ZERO, &mut frame);
        let [mark_x, mark_y] = frame.screen(0).unwrap();
        near(found_x, 320.0 * mark_x, 0.1);
        near(found_y, 180.0 * mark_y, 0.1);
    }
}

#[test]
fn a_limb_is_round_at_any_size() {
    for radius in [0.01, 1e9] {
        let picture =
            dark(&format!("actors.ball = {{ shape.sphere = {radius}, position = [0, 0, {}], {GREY} }}", -3.0 * radius));
        let limb = FOCAL * (1.0f64 / 3.0).asin().tan();
        for ([x, y], light) in pixels(&picture) {
            let outside = (x - 160.0).hypot(y - 90.0) - limb;
            near(light / 0.5, (0.5 - outside).clamp(0.0, 1.0), if outside.abs() > 0.71 { 0.02 } else { 0.25 });
        }
    }
}

#[test]
fn the_horizon_dips_as_it_should_from_the_ground_and_from_orbit() {
    for height in [2.0, 400e3] {
        let radius = 6371e3;
        let picture = dark(&format!(
            "actors.earth = {{ shape.sphere = {radius}, position = [0, {}, 0], {GREY} }}",
            -radius - height
        ));
        let ground: f64 = (0..180).map(|y| light(&picture, 160, y) / 0.5).sum();
        near(180.0 - ground, 90.0 + FOCAL * f64::acos(radius / (radius + height)).tan(), 0.3);
    }
}

#[test]
fn a_hand_and_a_planet_share_a_frame_in_the_right_order() {
    let actors = [
        "actors.nail = { shape.box = [0.01, 0.01, 0.0001], position = [0, 0, -0.2999], color = '#ffffff', glow = 0.1 }",
        "actors.hand = { shape.box = [0.04, 0.04, 0.0001], position = [0, 0, -0.3], color = '#ffffff', glow = 0.2 }",
        "actors.ship = { shape.box = [3e8, 3e8, 1], position = [0, 0, -9.999e8], color = '#ffffff', glow = 0.3 }",
        "actors.planet = { shape.sphere = 6e8, position = [0, 0, -1.6e9], color = '#ffffff', glow = 0.4 }",
    ];
    for order in [[0, 1, 2, 3], [3, 2, 1, 0]] {
        let picture = dark(&order.map(|index| actors[index]).join("\n"));
        for (x, expected) in [(160, 0.1), (170, 0.2), (185, 0.3), (220, 0.4), (300, 0.0)] {
            near(light(&picture, x, 90), expected, 0.01);
        }
    }
}

#[test]
fn a_floor_that_runs_behind_the_camera_has_no_holes() {
    let text =
        format!("{NIGHT}{UNLIT}actors.floor = {{ shape.plane = 1e6, position = [3, -1.7, 0], aim.yaw = 31, {GREY} }}");
    for antialias in [true, false] {
        for ([_, y], light) in pixels(&shoot(&text, 0.0, |options| options.antialias = antialias)) {
            near(light, if y > 90.0 { 0.5 } else { 0.0 }, 0.01);
        }
    }
}

#[test]
fn the_near_plane_cuts_what_crosses_it() {
    let picture =
        dark(&format!("lens.near = 4\nactors.floor = {{ shape.plane = 1e6, position = [0, -1, 0], {GREY} }}"));
    near(area(&picture) / 320.0, FOCAL / 4.0, 0.3);
}

#[test]
fn every_shape_has_its_silhouette() {
    let shapes = [
        ("sphere = 1", PI),
        ("box = [2, 1, 3]", 2.0),
        ("box = [2, 1, 3], bevel = 0.4", 2.0 - (4.0 - PI) * 0.16),
        ("cylinder = { radius = 0.5, height = 2 }", 2.0),
        ("cylinder = { radius = 1, height = 2 }, axis = 'z'", PI),
        ("cone = { radius = 1, top = 0.5, height = 2 }", 3.0),
        ("capsule = { radius = 0.5, height = 1 }", 1.0 + PI / 4.0),
        ("torus = { radius = 1, tube = 0.25 }, axis = 'z'", PI),
        ("prism = { sides = 6, radius = 1, height = 1 }, axis = 'z'", 1.5 * 3f64.sqrt()),
        ("plane = [2, 1.5], axis = 'z'", 3.0),
        ("ring = { radius = 1, inner = 0.5 }, axis = 'z'", 0.75 * PI),
        (
            "loft = [{ z = -1, size = [0, 0] }, { z = 0, size = [3, 1] }, { z = 1, size = [1, 1], round = 0 }]",
            0.75 * PI + 0.02,
        ),
    ];
    // From so far away that there is no perspective, at 60 pixels to the metre.
    let fov = 2.0 * (1.5f64 / 2000.0).atan().to_degrees();
    for (shape, expected) in shapes {
        let picture = dark(&format!(
            "lens.fov = {fov}\nactors.thing = {{ shape = {{ {shape} }}, position = [0, 0, -2000], {GREY} }}"
        ));
        let found = area(&picture) / 3600.0;
        assert!((found / expected - 1.0).abs() < 0.015, "{shape}: {found} square metres, expected {expected}");
    }
}

#[test]
fn edges_are_smoothed_unless_that_is_turned_off() {
    let text = format!(
        "{NIGHT}{UNLIT}actors.card = {{ shape.box = [1, 1, 0.01], position = [0, 0, -3], aim.roll = 17, {GREY} }}"
    );
    let partial = |picture: &Picture| pixels(picture).filter(|(_, light)| (0.02..0.48).contains(light)).count();
    assert!(partial(&still(&text)) as f64 > 0.8 * 4.0 * FOCAL / 3.0);
    assert_eq!(partial(&shoot(&text, 0.0, |options| options.antialias = false)), 0);
}

#[test]
fn a_distant_lamp_keeps_its_light_wherever_it_falls_in_a_pixel() {
    for step in 0..5 {
        let x = f64::from(step) * 0.93;
        let picture = dark(&format!(
            "actors.lamp = {{ shape.sphere = 0.5, position = [{x}, 0, -1000], color = '#ffffff', glow = 20 }}"
        ));
        let expected = 40.0 * PI * (0.5 * FOCAL / 1000.0).powi(2);
        near(area(&picture), expected, 0.2 * expected);
    }
}

#[test]
fn exact_compensation_gives_the_same_picture_through_any_lens() {
    let through = |fov: u32| {
        still(&format!(
            "{NIGHT}lens.fov = {fov}
            actors.rig = {{ parent = 'camera', compensate.fov = 70 }}
            actors.tool = {{ parent = 'rig', shape = {{ box = [0.1, 0.1, 0.3], bevel = 0.02 }}, position = [0.2, -0.15, -0.5] }}
            actors.knob = {{ parent = 'rig', shape.sphere = 0.05, position = [-0.2, -0.1, -0.5], roughness = 0.4 }}"
        ))
    };
    let authored = through(70);
    assert!(area(&authored) > 500.0);
    for fov in [20, 100] {
        let difference: f64 = pixels(&through(fov)).zip(pixels(&authored)).map(|(a, b)| (a.1 - b.1).abs() / 0.5).sum();
        assert!(difference < 0.01 * area(&authored), "{difference} pixels' worth differ at {fov}°");
    }
}

#[test]
fn stars_are_fixed_to_the_world() {
    let sky = |camera: &str| still(&format!("sky = {{ stars = 1, bloom = 0 }}\ncamera = {{ {camera} }}"));
    let (ahead, upside_down) = (sky("position = [0, 0, 0]"), sky("aim.roll = 180"));
    assert!(pixels(&ahead).filter(|(_, light)| *light > 0.02).count() > 50);
    assert_eq!(ahead, sky("position = [1e9, 0, 0]"));
    for ([x, y], own) in pixels(&ahead) {
        near(light(&upside_down, 319 - x as u32, 179 - y as u32), own, 0.012);
    }
}
