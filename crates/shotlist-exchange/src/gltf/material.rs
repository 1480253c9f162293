//! An actor's surface, as a material of its own or laid over a model's.

use super::animation::{Animation, Property};
use super::document::Document;
use super::usage::ActorUsage;
use serde_json::{Value, json};
use shotlist::{Finish, Shape, Surface};
use shotlist_scene::Mesh;

const STRENGTH: &str = "KHR_materials_emissive_strength";
pub(super) const FACTORS: &str = "pbrMetallicRoughness";
/// The error allowed in a colour or a factor, which is less than one step of an 8-bit channel.
const TOLERANCE: f64 = 1e-3;

/// A material in the export, and the channels by which it follows an actor's surface.
pub(super) struct MaterialChannels {
    pub index: usize,
    /// Absent where there may be a texture: Blender 4.5 cannot import a file that animates the colour over one.
    color: Option<Property>,
    /// The emissive factor's channel, the material's own emission, and the emissive strength. The factor is the sum of
    /// the material's and the actor's emission, divided by the strength.
    emission: Option<(Property, [f64; 3], f64)>,
    /// The metallic and roughness channels. A model has none, because it keeps its own values.
    finish: Option<[Property; 2]>,
}

impl MaterialChannels {
    /// Adds the material of a generated shape. Its texture has the actor's colour in it already.
    pub fn plain(
        mut material: Value,
        texture: Option<usize>,
        used: &ActorUsage,
        document: &mut Document,
        animation: &mut Animation,
    ) -> Self {
        if let Some(texture) = texture {
            let opacity = used.surface.unwrap_or_default().opacity.clamp(0.0, 1.0);
            material[FACTORS] =
                json!({ "baseColorTexture": { "index": texture }, "baseColorFactor": [1, 1, 1, opacity] });
        }
        let channels = Self::new(material, used, document, animation);
        let mut factor = |key| animation.property(format!("/materials/{}/{FACTORS}/{key}Factor", channels.index));
        Self {
            color: texture.is_none().then(|| factor("baseColor")),
            finish: Some(["metallic", "roughness"].map(factor)),
            ..channels
        }
    }

    /// Adds a copy of a model's material, tinted by the actor's colour.
    pub fn over(mut material: Value, used: &ActorUsage, document: &mut Document, animation: &mut Animation) -> Self {
        let (factor, tint) = (&mut material[FACTORS]["baseColorFactor"], tint(&used.surface.unwrap_or_default()));
        *factor = json!([0, 1, 2, 3].map(|i| factor[i].as_f64().unwrap_or(1.0) * tint[i]));
        Self::new(material, used, document, animation)
    }

    fn new(mut material: Value, used: &ActorUsage, document: &mut Document, animation: &mut Animation) -> Self {
        let (own_emission, glows) = (own_emission(&material), used.glows());
        let strength = (0..3).map(|i| own_emission[i] + used.glow[i]).fold(1.0, f64::max);
        if glows && (strength > 1.0 || material["extensions"].get(STRENGTH).is_some()) {
            material["extensions"][STRENGTH] = json!({ "emissiveStrength": strength });
            document.declare("extensionsUsed", STRENGTH);
        }
        if used.translucent {
            material["alphaMode"] = "BLEND".into();
            material.as_object_mut().map(|keys| keys.shift_remove("alphaCutoff"));
        }
        let index = document.push("/materials", material);
        let emission =
            glows.then(|| (animation.property(format!("/materials/{index}/emissiveFactor")), own_emission, strength));
        Self { index, color: None, emission, finish: None }
    }

    pub fn record(&self, surface: &Surface, animation: &mut Animation) {
        let unit = |value: f64| value.clamp(0.0, 1.0);
        if let Some(color) = self.color {
            animation.set(color, &tint(surface), TOLERANCE);
        }
        if let Some((emission, own, strength)) = self.emission {
            animation.set(
                emission,
                &[0, 1, 2].map(|i| unit((own[i] + surface.emission[i]) / strength)),
                TOLERANCE / strength,
            );
        }
        if let Some([metallic, roughness]) = self.finish {
            animation.set(metallic, &[unit(surface.metallic)], TOLERANCE);
            animation.set(roughness, &[unit(surface.roughness)], TOLERANCE);
        }
    }
}

/// The material for a model's primitive that names none. It is the one that the preview draws: glTF's own default is
/// a rough metal, which hides an untextured model's form.
pub(super) fn for_bare_primitive() -> Value {
    let factors = json!({ "baseColorFactor": [0.8, 0.8, 0.8, 1], "metallicFactor": 0, "roughnessFactor": 0.6 });
    json!({ FACTORS: factors, "doubleSided": true })
}

/// The light that a material gives off where its emissive texture, if it has one, is white.
pub(super) fn own_emission(material: &Value) -> [f64; 3] {
    let strength = material["extensions"][STRENGTH]["emissiveStrength"].as_f64().unwrap_or(1.0);
    [0, 1, 2].map(|i| material["emissiveFactor"][i].as_f64().unwrap_or(0.0) * strength)
}

/// A surface's colour and opacity, as a base colour factor.
pub(super) fn tint(surface: &Surface) -> [f64; 4] {
    [surface.color[0], surface.color[1], surface.color[2], surface.opacity].map(|part| part.clamp(0.0, 1.0))
}

/// Adds a texture of a finish's patterns over a colour, fine enough for a body so many pixels across.
/// Returns it, and whether it has holes.
pub(super) fn bake(
    finish: &Finish,
    shape: &Shape,
    color: [f64; 3],
    pixels: f64,
    document: &mut Document,
) -> Option<(usize, bool)> {
    let (patterns, mesh) = (shotlist_scene::Paint::new(finish, shape)?, Mesh::new(shape)?);
    let height = (pixels.clamp(32.0, 512.0) as u32).next_power_of_two();
    let width = if matches!(shape, Shape::Sphere { .. }) { 2 * height } else { height };
    let picture = image::RgbaImage::from_raw(width, height, patterns.bake(&mesh, color, [width, height]))?;
    let mut file = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut file, image::ImageFormat::Png).ok()?;
    let view = document.view(file.into_inner(), json!({}));
    let image = document.push("/images", json!({ "mimeType": "image/png", "bufferView": view }));
    Some((document.push("/textures", json!({ "source": image })), patterns.has_gaps()))
}
