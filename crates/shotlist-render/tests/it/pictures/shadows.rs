//! The shadows of point and spot lights, of vast models, and of maps that are kept between pictures.

use super::*;
use serde_json::json;

/// A matte wall 10 m away, which a light of intensity 12.5 brings to 0.25 from 5 m.
const WALL: &str =
    "actors.wall = { shape.box = [40, 40, 0.2], position = [0, 0, -10.1], color = [0.5, 0.5, 0.5], roughness = 1 }\n";

/// The light on the wall under a lamp 5 m in front of its middle, by the inverse square and the cosine.
fn lit(x: f64, y: f64) -> f64 {
    0.5 * 12.5 * 5.0 / (25.0 + x * x + y * y).powf(1.5)
}

#[test]
fn a_point_light_casts_a_shadow_by_similar_triangles_on_every_face_of_its_cube() {
    // A post half way to the wall doubles in its shadow. That at X = 5 falls across the seam between two faces.
    for (x, y) in [(0.8, 0.0), (2.5, 0.0), (-3.0, 0.4), (0.3, 1.7)] {
        let post = format!("actors.post = {{ shape.box = [0.4, 0.4, 0.01], position = [{x}, {y}, -7.5] }}");
        let lamp = |shadows| {
            format!(
                "{WALL}{post}\nactors.lamp = {{ position = [0, 0, -5], light = {{ intensity = 12.5, shadows = {shadows} }} }}"
            )
        };
        let (with, without) = (dark(&lamp(true)), dark(&lamp(false)));
        let [middle, beyond] = [0.1, 0.7].map(|out| [2.0 * x + out * f64::signum(x), 2.0 * y, -10.0]);
        near(light_at(&with, middle), 0.0, 0.002);
        near(light_at(&without, middle), lit(middle[0], middle[1]), 0.015);
        near(light_at(&with, beyond), light_at(&without, beyond), 0.002);
    }
}

#[test]
fn a_wall_does_not_shade_itself() {
    let lamp = |shadows| {
        dark(&format!(
            "{WALL}actors.lamp = {{ position = [1, 0, -9.5], light = {{ intensity = 3, shadows = {shadows} }} }}"
        ))
    };
    assert!(lamp(true) == lamp(false));
}

#[test]
fn a_spot_light_ends_at_its_angle_and_casts_shadows() {
    for angle in [60.0_f64, 100.0, 140.0] {
        let picture = dark(&format!(
            "{WALL}actors.post = {{ shape.box = [0.4, 0.4, 0.01], position = [0, 0.9, -7.5] }}
            actors.lamp = {{ position = [0, 0, -5], light = {{ kind = 'spot', angle = {angle}, softness = 0.05, intensity = 12.5, shadows = true }} }}"
        ));
        let edge = (5.0 * (0.5 * angle).to_radians().tan()).min(7.8);
        near(light_at(&picture, [0.85 * edge, 0.0, -10.0]), lit(0.85 * edge, 0.0), 0.015);
        near(light_at(&picture, [0.0, 1.75, -10.0]), 0.0, 0.002);
        if angle < 140.0 {
            near(light_at(&picture, [1.05 * edge, 0.0, -10.0]), 0.0, 0.002);
        }
    }
}

#[test]
fn a_level_in_one_mesh_has_sharp_shadows_near_the_camera() {
    // A wall 1 km wide, and a 0.5 m card 1 m in front of it, whose shadow falls 1 m to the right.
    let square = |half: f32, z| [-half, -half, z, half, -half, z, half, half, z, -half, half, z];
    let (folder, positions) = (tempfile::tempdir().unwrap(), [square(500.0, -4.0), square(0.25, -3.0)].concat());
    let material = json!({ "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [0.5, 0.5, 0.5, 1], "metallicFactor": 0 } }] });
    let file =
        gltf::write(folder.path(), &[("POSITION", 3, &positions)], &[0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7], material);
    let sun = "light = { key = { direction = [-1, 0, 1], intensity = 1 }, fill = false }";
    let picture = still(&format!("{NIGHT}{sun}\nactors.level.model = {{ file = '{file}', forward = '-z' }}"));
    for (y, expected) in [(0.0, 0.0), (0.15, 0.0), (0.35, 0.5 * 0.5_f64.sqrt())] {
        near(light_at(&picture, [1.0, y, -4.0]), expected, 0.02);
    }
}

#[test]
fn kept_maps_give_the_same_pictures_as_fresh_ones() {
    let text = format!(
        "{NIGHT}{WALL}camera.position.keys = [{{ at = 0, value = [0, 0, 0] }}, {{ at = 2, value = [1, 0, 0] }}]
        actors.post = {{ shape.box = [1, 1, 1], position = [-1, 0, -8] }}
        actors.mover = {{ shape.box = [1, 1, 1], position.keys = [{{ at = 0.5, value = [-2, 0, -7] }}, {{ at = 1, value = [2, 1, -7] }}] }}
        actors.lamp = {{ position.keys = [{{ at = 1.5, value = [0, 0, -5] }}, {{ at = 2, value = [0, 1, -5] }}], light = {{ intensity = 9, shadows = true }} }}"
    );
    let (mut renderer, mut picture) =
        (Renderer::new(&stage(&text), &Assets::new(), Options::new(SIZE)).unwrap(), Picture::default());
    for seconds in [0.0, 0.2, 0.4, 0.6, 0.7, 0.8, 1.1, 1.2, 1.3, 1.7, 1.8, 0.3] {
        renderer.render(Time::from_seconds(seconds), &mut picture);
        assert!(picture == shoot(&text, seconds, |_| {}), "{seconds}");
    }
}
