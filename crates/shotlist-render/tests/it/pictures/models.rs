//! glTF models.

use super::*;
use serde_json::{Value, json};

/// Shoots a 2 m card that faces +Z in its file, with a 64 × 64 texture and a clip that slides it 1 m along X.
fn card(material: Value, texel: fn(u32, u32) -> [u8; 4], keys: &str, seconds: f64) -> Picture {
    let folder = tempfile::tempdir().unwrap();
    image::RgbaImage::from_fn(64, 64, |x, y| texel(x, y).into()).save(folder.path().join("skin.png")).unwrap();
    let attributes: [(&str, usize, &[f32]); 4] = [
        ("POSITION", 3, &[-1.0, -1.0, 0.0, 1.0, -1.0, 0.0, 1.0, 1.0, 0.0, -1.0, 1.0, 0.0]),
        ("TEXCOORD_0", 2, &[0.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0]),
        ("times", 1, &[0.0, 2.0]),
        ("places", 3, &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0]),
    ];
    let mut own = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } }, "extensions": { "KHR_materials_unlit": {} } });
    own.as_object_mut().unwrap().extend(material.as_object().unwrap().clone());
    let channel = json!({ "sampler": 0, "target": { "node": 0, "path": "translation" } });
    let rest = json!({
        "materials": [own],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "skin.png" }],
        "animations": [{ "name": "slide", "samplers": [{ "input": 2, "output": 3 }], "channels": [channel] }],
    });
    let file = gltf::write(folder.path(), &attributes, &[0, 1, 2, 0, 2, 3], rest);
    shoot(&format!("{NIGHT}[actors.card]\nmodel = '{file}'\n{keys}"), seconds, |_| {})
}

const FACING: &str = "position = [0, 0, -5]\naim.yaw = 180";

fn grey(_: u32, _: u32) -> [u8; 4] {
    [188, 188, 188, 255]
}

#[test]
fn a_texture_lies_the_right_way_up() {
    let picture = card(json!({}), |x, y| [200 * u8::from(x >= 32), 200 * u8::from(y >= 32), 0, 255], FACING, 0.0);
    let corners =
        [(140, 70), (180, 70), (140, 110), (180, 110)].map(|(x, y)| picture.pixel(x, y).map(|byte| byte > 190));
    assert_eq!(corners, [[false; 3], [true, false, false], [false, true, false], [true, true, false]]);
}

#[test]
fn a_distant_texture_is_averaged_in_linear_light() {
    let checks = |x, y| if (x + y) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] };
    let picture = card(json!({}), checks, "position = [0, 0, -23]\naim.yaw = 180", 0.0);
    (154..166).for_each(|x| near(light(&picture, x, 90), 0.5, 0.02));
}

#[test]
fn a_back_shows_only_if_the_material_is_double_sided() {
    let whole = (2.0 * FOCAL / 5.0).powi(2);
    near(area(&card(json!({}), grey, FACING, 0.0)), whole, 0.01 * whole);
    near(area(&card(json!({}), grey, "position = [0, 0, -5]", 0.0)), 0.0, 0.0);
    near(area(&card(json!({ "doubleSided": true }), grey, "position = [0, 0, -5]", 0.0)), whole, 0.01 * whole);
}

#[test]
fn alpha_cuts_or_blends_as_the_material_says() {
    let halves = |x, _| [188, 188, 188, if x < 32 { 51 } else { 204 }];
    for (mode, expected) in [("OPAQUE", [0.5, 0.5]), ("MASK", [0.0, 0.5]), ("BLEND", [0.1, 0.4])] {
        let picture = card(json!({ "alphaMode": mode }), halves, FACING, 0.0);
        near(light(&picture, 140, 90), expected[0], 0.01);
        near(light(&picture, 180, 90), expected[1], 0.01);
    }
}

#[test]
fn a_clip_moves_the_model() {
    let picture = card(json!({}), grey, &format!("{FACING}\nclips = 'slide'"), 1.0);
    near(centroid(&picture)[0], 160.0 + 0.5 * FOCAL / 5.0, 0.15);
}
