//! Normal and occlusion maps, and textures with coordinates of their own.

use super::*;
use serde_json::{Value, json};

/// Shoots a matte grey card that fills the middle of the picture. Its second coordinates run right to left.
fn card(mut material: Value, texel: fn(u32) -> [u8; 3], lighting: &str) -> Picture {
    let folder = tempfile::tempdir().unwrap();
    image::RgbImage::from_fn(64, 64, |x, _| texel(x).into()).save(folder.path().join("map.png")).unwrap();
    let attributes: [(&str, usize, &[f32]); 3] = [
        ("POSITION", 3, &[-1.0, -1.0, 0.0, 1.0, -1.0, 0.0, 1.0, 1.0, 0.0, -1.0, 1.0, 0.0]),
        ("TEXCOORD_0", 2, &[0.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0]),
        ("TEXCOORD_1", 2, &[1.0, 1.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0]),
    ];
    material["pbrMetallicRoughness"] = json!({ "baseColorFactor": [0.5, 0.5, 0.5, 1], "metallicFactor": 0 });
    let rest = json!({ "materials": [material], "textures": [{ "source": 0 }], "images": [{ "uri": "map.png" }] });
    let file = gltf::write(folder.path(), &attributes, &[0, 1, 2, 0, 2, 3], rest);
    still(&format!(
        "{lighting}\nactors.card = {{ model = {{ file = '{file}', forward = '-z' }}, position = [0, 0, -5] }}"
    ))
}

fn halves(picture: &Picture) -> [f64; 2] {
    [140, 180].map(|x| light(picture, x, 90))
}

#[test]
fn a_normal_map_tilts_red_to_the_right_and_green_upwards() {
    // The left half leans 45° to the right, and the right half 45° up.
    let leaning = |x| if x < 32 { [218, 128, 218] } else { [128, 218, 218] };
    for (direction, cosines) in [("[1, 0, 1]", [1.0, 0.5]), ("[0, 1, 1]", [0.5, 1.0]), ("[-1, 0, 1]", [0.0, 0.5])] {
        let lighting = format!("{NIGHT}light = {{ key = {{ direction = {direction}, intensity = 1 }}, fill = false }}");
        let picture = card(json!({ "normalTexture": { "index": 0 } }), leaning, &lighting);
        halves(&picture).into_iter().zip(cosines).for_each(|(found, cosine)| near(found, 0.5 * cosine, 0.025));
    }
}

#[test]
fn each_texture_has_its_own_coordinates_and_occlusion_dims_only_the_sky() {
    let dark_left = |x| [if x < 32 { 0 } else { 255 }; 3];
    let shifted = json!({ "KHR_texture_transform": { "offset": [0.5, 0] } });
    for occlusion in [
        json!({ "index": 0, "strength": 0.5, "texCoord": 1 }),
        json!({ "index": 0, "strength": 0.5, "extensions": shifted }),
    ] {
        let material = json!({ "emissiveFactor": [0.2, 0.2, 0.2], "emissiveTexture": { "index": 0 }, "occlusionTexture": occlusion });
        let sky = format!("{UNLIT}sky = {{ color = [1, 1, 1], bloom = 0 }}");
        let [open, _] = halves(&card(json!({}), dark_left, &sky));
        let [left, right] = halves(&card(material, dark_left, &sky));
        near(left, open, 0.01);
        near(right, 0.5 * open + 0.2, 0.01);
    }
}
