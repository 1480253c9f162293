//! Lights, materials and shadows.

use super::*;

const PAPER: &str = "color = '#ffffff', roughness = 1";
const WALL: &str = "shape = { plane = 100, axis = 'z' }, position = [0, 0, -5]";

fn sunlit(towards: &str, actors: &str) -> Picture {
    still(&format!("{NIGHT}light = {{ key = {{ direction = {towards}, intensity = 0.5 }}, fill = false }}\n{actors}"))
}

#[test]
fn paper_follows_the_cosine_of_the_sun() {
    for (towards, expected) in [("[0, 0, 1]", 0.5), ("[0, 4, 3]", 0.3), ("[0, 1, -1]", 0.0)] {
        near(light(&sunlit(towards, &format!("actors.wall = {{ {WALL}, {PAPER} }}")), 160, 90), expected, 0.015);
    }
}

#[test]
fn a_point_light_falls_with_the_square_of_distance() {
    for (z, expected) in [(-4, 0.5), (-3, 0.125)] {
        let picture = dark(&format!(
            "actors.wall = {{ {WALL}, {PAPER} }}\nactors.lamp = {{ position = [0, 0, {z}], light.intensity = 0.5 }}"
        ));
        near(light(&picture, 160, 90), expected, 0.03 * expected);
    }
}

#[test]
fn a_rig_light_leaves_the_world_dark() {
    let picture = dark(&format!(
        "actors.wall = {{ {WALL}, {PAPER} }}
        actors.hand = {{ parent = 'camera', shape.box = [0.1, 0.1, 0.1], position = [0, 0, -1], {PAPER} }}
        actors.lamp = {{ parent = 'camera', light = {{ kind = 'sun', intensity = 0.5, rig_only = true }} }}"
    ));
    near(light(&picture, 160, 90), 0.5, 0.015);
    assert_eq!(picture.pixel(250, 90), [0; 3]);
}

#[test]
fn an_even_sky_shows_as_written_and_lights_paper_to_match() {
    let picture = still(&format!(
        "{UNLIT}sky.color = '#4080a0'\nactors.ball = {{ shape.sphere = 1, position = [0, 0, -5], {PAPER} }}"
    ));
    for (found, expected) in picture.pixel(5, 5).into_iter().zip([0x40, 0x80, 0xa0]) {
        assert!(found.abs_diff(expected) <= 1);
    }
    near(light(&picture, 160, 90) / light(&picture, 5, 5), 1.0, 0.06);
}

#[test]
fn a_mirror_shows_the_sky_and_metal_in_space_is_not_black() {
    let ball =
        "actors.ball = { shape.sphere = 1, position = [0, 0, -5], color = '#ffffff', metallic = 1, roughness = 0.1 }";
    let picture =
        still(&format!("{UNLIT}sky = {{ zenith = '#0000c0', horizon = '#000000', ground = '#c00000' }}\n{ball}"));
    let ([above_red, _, above_blue], [below_red, _, below_blue]) =
        (color(&picture, 160, 65), color(&picture, 160, 115));
    assert!(above_blue > 8.0 * above_red && below_red > 8.0 * below_blue);
    assert!(light(&sunlit("[1, 1, 1]", ball), 160, 90) > 0.05);
}

#[test]
fn translucent_things_blend_from_far_to_near() {
    let pane = |name, z, glow| {
        format!(
            "actors.{name} = {{ shape.box = [9, 9, 0.1], position = [0, 0, {z}], color = '#ffffff', glow = {glow}, opacity = 0.5 }}\n"
        )
    };
    let picture = dark(&format!("{}{}actors.wall = {{ {WALL}, {GREY} }}", pane("a", -2, 0.1), pane("b", -3, 0.3)));
    near(light(&picture, 160, 90), 0.5 * 0.1 + 0.25 * 0.3 + 0.25 * 0.5, 0.01);
}

#[test]
fn a_figure_shades_a_floor_ten_kilometres_wide_and_is_not_soiled_by_it() {
    let picture = sunlit(
        "[-1, 1, 1]",
        &format!(
            "actors.floor = {{ shape.box = [1e4, 1, 1e4], position = [0, -3.5, 0], {PAPER} }}
            actors.figure = {{ shape.box = [0.6, 2, 0.6], position = [0, -2, -9], {PAPER} }}"
        ),
    );
    let lit = 0.5 / 3f64.sqrt();
    near(light_at(&picture, [1.5, -3.0, -10.5]), 0.0, 0.01);
    for point in [[-1.5, -3.0, -10.5], [3.0, -3.0, -10.5], [1.5, -3.0, -8.5], [0.0, -2.8, -8.7]] {
        near(light_at(&picture, point), lit, 0.02);
    }
}

#[test]
fn a_ship_forty_kilometres_away_shades_itself_beside_a_hand() {
    let picture = sunlit(
        "[1, 0, 1]",
        &format!(
            "lens.fov = {}
            actors.hull = {{ shape.box = [60, 20, 2], position = [0, 0, -40001], {PAPER} }}
            actors.fin = {{ shape.box = [1, 20, 10], position = [0, 0, -39995], {PAPER} }}
            actors.hand = {{ parent = 'camera', shape.box = [0.1, 0.1, 0.1], position = [0, -0.2, -0.3] }}",
            2.0 * (22.5f64 / 40000.0).atan().to_degrees()
        ),
    );
    // Four pixels to the metre.
    for (metres, share) in [(-20, 1.0), (-12, 1.0), (-9, 0.0), (-2, 0.0), (5, 1.0)] {
        near(light(&picture, (160 + 4 * metres) as u32, 90), share * 0.5 / 2f64.sqrt(), 0.02);
    }
}

#[test]
fn a_planet_and_its_ring_shade_each_other() {
    let picture = sunlit(
        "[4, 0, 1]",
        &format!(
            "actors.planet = {{ shape.sphere = 1e7, position = [0, 0, -1e8], {PAPER} }}
            actors.ring = {{ shape = {{ ring = {{ radius = 3e7, inner = 1.5e7 }}, axis = 'z' }}, position = [0, 0, -1e8], {PAPER} }}"
        ),
    );
    near(light_at(&picture, [-2e7, 0.0, -1e8]), 0.0, 0.005);
    near(light_at(&picture, [2e7, 0.0, -1e8]), 0.5 / 17f64.sqrt(), 0.015);

    let banded = |ring: bool| {
        let actors = format!(
            "actors.planet = {{ shape.sphere = 1e7, position = [0, 0, -4e7], {PAPER} }}
            actors.ring = {{ shape.ring = {{ radius = 2e7, inner = 1.2e7 }}, position = [0, 0, -4e7], visible = {ring} }}"
        );
        sunlit("[0, 1, 2]", &actors)
    };
    // From here the way to the sun crosses the ring's plane 1.6 radii out; from its mirror image, not at all.
    let [south, north] = [-1.0, 1.0].map(|side| [0.0, side * 3.3e6, -4e7 + 9.44e6]);
    near(light_at(&banded(true), south), 0.0, 0.005);
    assert!(light_at(&banded(false), south) > 0.3);
    near(light_at(&banded(true), north), light_at(&banded(false), north), 0.01);
}

#[test]
fn a_planet_lights_the_underside_of_a_ship() {
    let ship = format!("actors.ship = {{ shape.box = [10, 1, 10], position = [0, 5, -20], {PAPER} }}");
    let planet = format!("actors.planet = {{ shape.sphere = 1e6, position = [0, -1.01e6, 0], {PAPER} }}");
    near(light_at(&sunlit("[0, 1, 0]", &ship), [0.0, 4.5, -20.0]), 0.0, 0.001);
    // It fills nearly all of the sky below, and is as bright as the sun makes paper.
    near(light_at(&sunlit("[0, 1, 0]", &format!("{ship}\n{planet}")), [0.0, 4.5, -20.0]), 0.48, 0.04);
}

#[test]
fn air_glows_beyond_the_sunlit_limb_only() {
    let planet =
        "actors.planet = { shape.sphere = 1, position = [0, 0, -3], atmosphere = { color = '#4080ff', height = 0.1 } }";
    let (picture, limb) = (sunlit("[1, 0, 0]", planet), (FOCAL / 8f64.sqrt()) as u32);
    let [red, _, blue] = color(&picture, 160 + limb + 3, 90);
    assert!(blue > 0.03 && blue > 3.0 * red, "{red} {blue}");
    assert_eq!([picture.pixel(160 - limb - 3, 90), picture.pixel(160 + limb + 20, 90)], [[0; 3]; 2]);
}

#[test]
fn the_suns_disc_is_at_its_mark_and_of_its_size() {
    let picture = still(&format!("{NIGHT}light.key = {{ screen = [0.5, 0.5], disc = 3 }}"));
    let white = pixels(&picture).filter(|(_, light)| *light > 0.99).count() as f64;
    near((white / std::f64::consts::PI).sqrt(), FOCAL * 3f64.to_radians().tan(), 0.7);
    near(centroid(&picture)[0], 160.0, 0.2);
}

#[test]
fn only_what_is_brighter_than_white_blooms() {
    let beside = |glow: f64, bloom: f64| {
        let lamp =
            format!("actors.lamp = {{ shape.sphere = 0.2, position = [0, 0, -5], color = '#ffffff', glow = {glow} }}");
        light(&still(&format!("{UNLIT}sky = {{ color = '#000000', bloom = {bloom} }}\n{lamp}")), 180, 90)
    };
    assert_eq!([beside(0.8, 1.0), beside(10.0, 0.0)], [0.0; 2]);
    assert!(beside(10.0, 1.0) > 0.02);
    near(beside(10.0, 2.0) / beside(10.0, 1.0), 2.0, 0.1);
}

#[test]
fn a_pattern_too_fine_to_see_becomes_its_average() {
    for kind in ["checker", "panels", "clouds", "land", "bands", "craters"] {
        let wall = format!(
            "actors.wall = {{ {WALL}, {PAPER}, patterns = [{{ kind = '{kind}', color = '#000000', count = 30000 }}] }}"
        );
        let picture = sunlit("[0, 0, 1]", &wall);
        for x in 150..170 {
            assert!((light(&picture, x, 90) - light(&picture, x + 1, 91)).abs() < 0.035, "{kind} shimmers");
        }
        if kind == "checker" {
            near(light(&picture, 160, 90), 0.25, 0.02);
        }
    }
}

#[test]
fn bloom_spreads_evenly_all_round() {
    let lamp = "actors.lamp = { shape.sphere = 0.1, position = [0, 0, -5], color = '#ffffff', glow = 30 }";
    let [x, y] = centroid(&still(&format!("{UNLIT}sky.color = '#000000'\n{lamp}")));
    near(x, 160.0, 1.0);
    near(y, 90.0, 1.0);
}

#[test]
fn a_floor_does_not_soil_the_feet_of_more_walls_than_there_are_maps() {
    let wall = |z| format!("actors.wall{z} = {{ shape.box = [60, 30, 0.1], position = [0, 14, -{z}], {PAPER} }}\n");
    let floor = format!("actors.floor = {{ shape.plane = 2000, position = [0, -1, 0], {PAPER} }}");
    let picture = sunlit("[0, 1, 1]", &((5..35).map(wall).collect::<String>() + &floor));
    for x in -10..10 {
        near(light_at(&picture, [0.3 * f64::from(x), -0.9, -4.95]), 0.5 / 2f64.sqrt(), 0.02);
    }
}
