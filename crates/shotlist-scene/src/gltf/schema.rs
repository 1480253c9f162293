//! From a file's JSON to the schema crate's types, which are stricter than the standard and know fewer extensions.

use gltf::json::Root;
use serde_json::{Value, json};

/// Extensions that a file may require. Lights are read past, since a film brings its own.
const SUPPORTED: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    SPECULAR_GLOSSINESS,
    TRANSMISSION,
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];
const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
const TRANSMISSION: &str = "KHR_materials_transmission";
const FACTORS: &str = "pbrMetallicRoughness";

/// Refuses a file that cannot be read without an extension that is not supported. It gives the required extensions
/// that only refine a material, and so can be done without.
pub(super) fn check_extensions(root: &Root) -> Result<Vec<String>, String> {
    let unknown: Vec<_> = root.extensions_required.iter().filter(|name| !SUPPORTED.contains(&name.as_str())).collect();
    match unknown.iter().find(|name| !name.contains("_materials_") && !name.starts_with("VRM")) {
        Some(name) => Err(format!("it needs the extension {name}, which is not supported; export it without")),
        None => Ok(unknown.into_iter().filter(|name| name.contains("_materials_")).cloned().collect()),
    }
}

/// The items of one of an object's lists.
pub(super) fn items<'a>(object: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    object.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

/// Adds to a list that may not be there yet, and gives the item's index.
pub(super) fn push(list: &mut Value, item: Value) -> usize {
    let mut items = if let Value::Array(items) = list.take() { items } else { Vec::new() };
    items.push(item);
    let index = items.len() - 1;
    *list = items.into();
    index
}

/// Removes one of an object's extensions, and gives it.
pub(super) fn take_extension(object: &mut Value, name: &str) -> Option<Value> {
    object.get_mut("extensions")?.as_object_mut()?.remove(name)
}

/// Rewrites what means the same as something plainer: `6.0` as `6`, and a WebP or KTX2 picture as a texture's own.
pub(super) fn tidy(json: &mut Value) {
    make_whole(json);
    for texture in items(json, "textures").filter(|texture| texture["source"].is_null()) {
        if let Some(other) =
            ["EXT_texture_webp", "KHR_texture_basisu"].iter().find_map(|name| take_extension(texture, name))
        {
            texture["source"] = other["source"].clone();
        }
    }
}

fn make_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(keys) => keys.values_mut().for_each(make_whole),
        _ => {
            let number = value.as_f64().filter(|_| value.is_f64());
            if let Some(whole) = number.filter(|&number| f64::from(number as u32).to_bits() == number.to_bits()) {
                *value = (whole as u32).into();
            }
        }
    }
}

pub(super) fn read(json: &Value) -> Result<Root, String> {
    let mut root = json.clone();
    remove_extras(&mut root);
    // The standard allows a scene with no nodes and a channel with no node; the schema crate does not.
    for scene in items(&mut root, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(json!([]));
    }
    for channels in items(&mut root, "animations").filter_map(|clip| clip.get_mut("channels")?.as_array_mut()) {
        channels.retain(|channel| !channel["target"]["node"].is_null());
    }
    for material in items(&mut root, "materials") {
        convert_specular_glossiness(material);
        convert_transmission(material);
    }
    serde_json::from_value(root).map_err(|error| format!("it is not valid glTF: {error}"))
}

/// `extras` may hold any value at all, and the schema crate takes only objects.
fn remove_extras(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(remove_extras),
        Value::Object(keys) => {
            keys.remove("extras");
            keys.values_mut().for_each(remove_extras);
        }
        _ => {}
    }
}

/// Takes a specular-glossiness material for a non-metal of its diffuse colour, unless the file has a textured fallback.
fn convert_specular_glossiness(material: &mut Value) {
    let Some(old) = take_extension(material, SPECULAR_GLOSSINESS) else { return };
    if material[FACTORS]["baseColorTexture"].is_object() {
        return;
    }
    // A texture of glossiness is not read, so its middle stands in for it.
    let share = if old["specularGlossinessTexture"].is_object() { 0.5 } else { 1.0 };
    material[FACTORS] = json!({
        "baseColorFactor": old.get("diffuseFactor").unwrap_or(&json!([1, 1, 1, 1])),
        "baseColorTexture": old["diffuseTexture"],
        "metallicFactor": 0,
        "roughnessFactor": 1.0 - share * old["glossinessFactor"].as_f64().unwrap_or(1.0),
    });
}

/// Makes a material that lets light through see-through. Even clear glass keeps a little, so that it shows.
fn convert_transmission(material: &mut Value) -> Option<()> {
    const CLEAREST: f64 = 0.85;
    let transmission = take_extension(material, TRANSMISSION)?["transmissionFactor"].as_f64()?.clamp(0.0, 1.0);
    let factors = material.get_mut(FACTORS)?.as_object_mut()?;
    // Metal lets nothing through. Where a texture says what is metal, some of it is not.
    let metallic = factors.get("metallicFactor").and_then(Value::as_f64).unwrap_or(1.0);
    let metallic = if factors.contains_key("metallicRoughnessTexture") { 0.0 } else { metallic.clamp(0.0, 1.0) };
    let through = Some(CLEAREST * transmission * (1.0 - metallic)).filter(|&through| through > 0.0)?;
    let alpha = factors.entry("baseColorFactor").or_insert(json!([1, 1, 1, 1])).get_mut(3)?;
    *alpha = (alpha.as_f64()? * (1.0 - through)).into();
    material["alphaMode"] = "BLEND".into();
    Some(())
}
