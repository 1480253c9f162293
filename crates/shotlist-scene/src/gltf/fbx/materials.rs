//! FBX and OBJ materials, as metallic-roughness ones.

use super::{Finder, Output};
use serde_json::{Value, json};
use std::collections::HashMap;
use ufbx::{MaterialMap, Texture, WrapMode};

/// Adds every material, in the scene's order.
pub(super) fn add_all(scene: &ufbx::Scene, finder: &Finder, out: &mut Output) {
    let mut images = HashMap::new();
    for material in &scene.materials {
        let maps = &material.pbr;
        let mut texture = |map: &MaterialMap| {
            texture_info(map.texture.as_ref()?.file_textures.iter().next()?, finder, &mut images, out)
        };
        let [color, emission, normal, occlusion] =
            [&maps.base_color, &maps.emission_color, &maps.normal_map, &maps.ambient_occlusion].map(&mut texture);
        // A texture takes the place of a colour, and does not multiply it as in glTF.
        let tint = |map: &MaterialMap, texture: &Option<Value>, factor: &MaterialMap, default: f64| {
            let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
            let own = if texture.is_some() {
                [1.0; 3]
            } else if map.has_value {
                [x, y, z]
            } else {
                [default; 3]
            };
            own.map(|channel| (channel * number(factor, 1.0)).clamp(0.0, 1.0))
        };
        let ([red, green, blue], opacity) =
            (tint(&maps.base_color, &color, &maps.base_factor, 0.8), number(&maps.opacity, 1.0));
        let is_cut_out = color.is_some()
            && (maps.opacity.texture.is_some()
                || material.fbx.transparency_color.texture.is_some()
                || material.fbx.transparency_factor.texture.is_some());
        let mut entry = json!({
            "name": &*material.element.name,
            "doubleSided": true,
            "alphaMode": if is_cut_out { "MASK" } else if opacity < 1.0 { "BLEND" } else { "OPAQUE" },
            "emissiveFactor": tint(&maps.emission_color, &emission, &maps.emission_factor, 0.0),
            "pbrMetallicRoughness": {
                "baseColorFactor": [red, green, blue, if is_cut_out { 1.0 } else { opacity }],
                "metallicFactor": number(&maps.metalness, 0.0),
                "roughnessFactor": number(&maps.roughness, 0.6),
            },
        });
        color.into_iter().for_each(|info| entry["pbrMetallicRoughness"]["baseColorTexture"] = info);
        for (key, info) in [("emissiveTexture", emission), ("normalTexture", normal), ("occlusionTexture", occlusion)] {
            info.into_iter().for_each(|info| entry[key] = info);
        }
        out.add("materials", entry);
    }
}

fn number(map: &MaterialMap, default: f64) -> f64 {
    if map.has_value && map.value_vec4.x.is_finite() { map.value_vec4.x.clamp(0.0, 1.0) } else { default }
}

/// What a material says of one texture. `images` has the index of each picture that has been looked for.
fn texture_info(
    texture: &Texture,
    finder: &Finder,
    images: &mut HashMap<u32, Option<usize>>,
    out: &mut Output,
) -> Option<Value> {
    let source = *images.entry(texture.file_index).or_insert_with(|| {
        let name = [&texture.relative_filename, &texture.absolute_filename].into_iter().find(|name| !name.is_empty());
        let bytes = if texture.content.is_empty() { finder.find(name?)? } else { texture.content.to_vec() };
        let view = out.view(bytes.into_iter(), None);
        Some(out.add("images", json!({ "bufferView": view })))
    });
    let [across, down] =
        [texture.wrap_u, texture.wrap_v].map(|mode| if mode == WrapMode::Clamp { 33_071 } else { 10_497 });
    let (source, sampler) = (source?, out.add("samplers", json!({ "wrapS": across, "wrapT": down })));
    let mut info = json!({ "index": out.add("textures", json!({ "source": source, "sampler": sampler })) });
    if texture.has_uv_transform {
        // V runs the other way in glTF.
        let ufbx::Transform { translation: offset, scale, .. } = texture.uv_transform;
        info["extensions"]["KHR_texture_transform"] =
            json!({ "offset": [offset.x, 1.0 - scale.y - offset.y], "scale": [scale.x, scale.y] });
    }
    Some(info)
}
