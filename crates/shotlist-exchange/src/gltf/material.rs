//! An actor's surface, as a material of its own or laid over a model's.

use super::animation::{Animation, Property};
use super::document::Document;
use super::survey::Needs;
use serde_json::{Value, json};
use shotlist::{Body, Finish, Shape, Surface};
use shotlist_scene::Mesh;

const STRENGTH: &str = "KHR_materials_emissive_strength";
/// Less than a step of an 8-bit channel.
const SLACK: f64 = 1e-3;

/// A material that follows an actor's surface.
pub(super) struct Paint {
    pub index: usize,
    color: Property,
    /// What the actor's colour and opacity multiply.
    own_color: [f64; 4],
    /// The actor's colour, where its texture has that in it already.
    baked: Option<[f64; 3]>,
    /// With what the actor's emission adds to, and the strength by which the sum is divided.
    emission: Option<(Property, [f64; 3], f64)>,
    /// Metallic and roughness, which a model keeps as its own.
    finish: Option<[Property; 2]>,
}

impl Paint {
    /// For a generated shape.
    pub fn plain(
        name: &str,
        double_sided: bool,
        needs: &Needs,
        document: &mut Document,
        animation: &mut Animation,
    ) -> Self {
        let paint = Self::over(json!({ "name": name, "doubleSided": double_sided }), needs, document, animation);
        let factor = |key| animation.property(format!("/materials/{}/pbrMetallicRoughness/{key}Factor", paint.index));
        Self { finish: Some(["metallic", "roughness"].map(factor)), ..paint }
    }

    /// Gives it a finish's patterns, baked over a surface's colour. Later changes of colour can only darken them.
    pub fn add_patterns(
        &mut self,
        finish: &Finish,
        body: &Body,
        surface: &Surface,
        document: &mut Document,
    ) -> Option<()> {
        let (patterns, mesh) = (shotlist_scene::Paint::new(finish, &body.shape)?, Mesh::new(&body.shape)?);
        let [width, height] = if matches!(body.shape, Shape::Sphere { .. }) { [1024, 512] } else { [512, 512] };
        let picture = image::RgbaImage::from_raw(width, height, patterns.bake(&mesh, surface.color, [width, height]))?;
        let mut file = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut file, image::ImageFormat::Png).ok()?;
        let view = document.view(file.into_inner(), json!({}));
        let image = document.push("/images", json!({ "mimeType": "image/png", "bufferView": view }));
        let texture = document.push("/textures", json!({ "source": image }));
        let material = &mut document.root["materials"][self.index];
        material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": texture });
        if patterns.has_gaps() {
            material["alphaMode"] = "BLEND".into();
        }
        self.baked = Some(surface.color);
        Some(())
    }

    /// Over a model's material.
    pub fn over(mut material: Value, needs: &Needs, document: &mut Document, animation: &mut Animation) -> Self {
        let own_color =
            std::array::from_fn(|i| material["pbrMetallicRoughness"]["baseColorFactor"][i].as_f64().unwrap_or(1.0));
        let own_strength = material["extensions"][STRENGTH]["emissiveStrength"].as_f64().unwrap_or(1.0);
        let own_emission =
            std::array::from_fn(|i| material["emissiveFactor"][i].as_f64().unwrap_or(0.0) * own_strength);
        let strength = (own_emission.into_iter().fold(0.0, f64::max) + needs.glow).max(1.0);
        if needs.glow > 0.0 && (strength > 1.0 || own_strength != 1.0) {
            material["extensions"][STRENGTH] = json!({ "emissiveStrength": strength });
            document.declare("extensionsUsed", STRENGTH);
        }
        if needs.translucent {
            material["alphaMode"] = "BLEND".into();
            material.as_object_mut().map(|keys| keys.shift_remove("alphaCutoff"));
        }
        let index = document.push("/materials", material);
        let mut property = |key: &str| animation.property(format!("/materials/{index}/{key}"));
        let emission = (needs.glow > 0.0).then(|| (property("emissiveFactor"), own_emission, strength));
        Self {
            index,
            color: property("pbrMetallicRoughness/baseColorFactor"),
            own_color,
            baked: None,
            emission,
            finish: None,
        }
    }

    pub fn record(&self, surface: &Surface, animation: &mut Animation) {
        let unit = |value: f64| value.clamp(0.0, 1.0);
        let tint = |i: usize| match (surface.color.get(i), self.baked) {
            (Some(&color), Some(baked)) if color >= baked[i] => 1.0,
            (Some(color), Some(baked)) => unit(color / baked[i]),
            (color, _) => unit(self.own_color[i] * color.unwrap_or(&surface.opacity)),
        };
        animation.set(self.color, &[0, 1, 2, 3].map(tint), SLACK);
        if let Some((emission, own, strength)) = self.emission {
            animation.set(
                emission,
                &[0, 1, 2].map(|i| unit((own[i] + surface.emission[i]) / strength)),
                SLACK / strength,
            );
        }
        if let Some([metallic, roughness]) = self.finish {
            animation.set(metallic, &[unit(surface.metallic)], SLACK);
            animation.set(roughness, &[unit(surface.roughness)], SLACK);
        }
    }
}
