//! Making a model's material able to show an actor's glow.
//!
//! A film adds the glow to whatever the model gives off. glTF can only multiply one factor by one texture, so where
//! the model has an emissive texture the sum is baked into a new one.

use super::material::{FACTORS, own_emission, tint};
use serde_json::{Value, json};
use shotlist::Surface;

const UNLIT: &str = "KHR_materials_unlit";

/// Whether a material must be rebuilt to glow, after which it no longer looks as it did without the glow.
pub(super) fn needs_rebuilding(material: &Value) -> bool {
    is_unlit(material) || material["emissiveTexture"].is_object() && own_emission(material) != [0.0; 3]
}

fn is_unlit(material: &Value) -> bool {
    material["extensions"].get(UNLIT).is_some()
}

/// Puts a material in a form in which emission counts, and drops an emissive texture that has no effect.
pub(super) fn prepare(material: &mut Value, surface: &Surface) {
    if is_unlit(material) {
        // An unlit material ignores emission. A black metal reflects no light either, and can give off the same colour.
        let (base, tint) = (material[FACTORS].take(), tint(surface));
        let color = [0, 1, 2, 3].map(|i| base["baseColorFactor"][i].as_f64().unwrap_or(1.0));
        material[FACTORS] = json!({ "baseColorFactor": [0, 0, 0, color[3]] });
        material["emissiveFactor"] = json!([0, 1, 2].map(|i| color[i] * tint[i]));
        remove(material, "extensions");
        remove(material, "emissiveTexture");
        if let Some(texture) = base.get("baseColorTexture") {
            // The base colour keeps the texture for the sake of its alpha.
            (material[FACTORS]["baseColorTexture"], material["emissiveTexture"]) = (texture.clone(), texture.clone());
        }
    }
    if own_emission(material) == [0.0; 3] {
        remove(material, "emissiveTexture");
    }
}

fn remove(object: &mut Value, key: &str) {
    object.as_object_mut().map(|keys| keys.shift_remove(key));
}

/// Makes a PNG which, multiplied by `own + glow`, equals `picture` multiplied by `own`, plus `glow`.
pub(super) fn bake(picture: &[u8], own: [f64; 3], glow: [f64; 3]) -> Result<Vec<u8>, image::ImageError> {
    let tables: [[u8; 256]; 3] = std::array::from_fn(|i| {
        let whole = (own[i] + glow[i]).max(f64::MIN_POSITIVE);
        std::array::from_fn(|byte| to_srgb((from_srgb(byte as u8) * own[i] + glow[i]) / whole))
    });
    let mut picture = image::load_from_memory(picture)?.into_rgb8();
    for pixel in picture.pixels_mut() {
        pixel.0 = [0, 1, 2].map(|i| tables[i][usize::from(pixel[i])]);
    }
    let mut file = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut file, image::ImageFormat::Png)?;
    Ok(file.into_inner())
}

fn from_srgb(byte: u8) -> f64 {
    let value = f64::from(byte) / 255.0;
    if value <= 0.04045 { value / 12.92 } else { libm::pow((value + 0.055) / 1.055, 2.4) }
}

fn to_srgb(light: f64) -> u8 {
    let value = if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * libm::pow(light, 1.0 / 2.4) - 0.055 };
    (255.0 * value).round() as u8
}
