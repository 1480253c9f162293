//! A model's own materials.

use super::container::Container;
use super::texture::LazyTexture;
use gltf::json::material::AlphaMode;
use gltf::json::validation::Checked;
use gltf::json::{self};

/// A metallic-roughness material. Colours are linear, and textures are indices for
/// [`Gltf::texture`](crate::Gltf::texture).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Red, green, blue and alpha.
    pub color: [f32; 4],
    /// 0 to 1.
    pub metallic: f32,
    /// 0 to 1.
    pub roughness: f32,
    /// Light given off.
    pub emission: [f32; 3],
    /// Multiplies `color`.
    pub texture: Option<usize>,
    /// Multiplies `emission`.
    pub emission_texture: Option<usize>,
    /// Its green multiplies `roughness`, and its blue `metallic`.
    pub roughness_texture: Option<usize>,
    /// It tilts the normal: red along U, green against V, and blue outwards.
    #[doc(hidden)]
    pub normal_texture: Option<usize>,
    #[doc(hidden)]
    pub normal_scale: f32,
    /// Its red is the share of the surrounding light that arrives.
    #[doc(hidden)]
    pub occlusion_texture: Option<usize>,
    #[doc(hidden)]
    pub occlusion_strength: f32,
    /// What alpha means.
    pub alpha: Alpha,
    /// Whether the backs of triangles show.
    pub double_sided: bool,
    /// Whether `color` is shown as it is, with no lighting.
    pub unlit: bool,
}

/// What a [`Material`]'s alpha means.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// The surface is missing wherever alpha is below this.
    Mask(f32),
    /// How much of what lies behind is hidden.
    Blend,
}

/// The textures that a material may have.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Map {
    Color,
    Emission,
    Roughness,
    Normal,
    Occlusion,
}

impl Map {
    pub const ALL: [Self; 5] = [Self::Color, Self::Emission, Self::Roughness, Self::Normal, Self::Occlusion];
}

impl Material {
    /// The index of one of its textures.
    #[doc(hidden)]
    pub fn texture_of(mut self, map: Map) -> Option<usize> {
        *self.slot(map)
    }

    pub(super) fn slot(&mut self, map: Map) -> &mut Option<usize> {
        match map {
            Map::Color => &mut self.texture,
            Map::Emission => &mut self.emission_texture,
            Map::Roughness => &mut self.roughness_texture,
            Map::Normal => &mut self.normal_texture,
            Map::Occlusion => &mut self.occlusion_texture,
        }
    }

    /// For a primitive that names none. glTF's own default is rough metal, which hides an untextured model's form.
    pub(super) const PLAIN: Self = Self {
        color: [0.8, 0.8, 0.8, 1.0],
        metallic: 0.0,
        roughness: 0.6,
        emission: [0.0; 3],
        texture: None,
        emission_texture: None,
        roughness_texture: None,
        normal_texture: None,
        normal_scale: 1.0,
        occlusion_texture: None,
        occlusion_strength: 1.0,
        alpha: Alpha::Opaque,
        double_sided: true,
        unlit: false,
    };

    pub(super) fn read(
        container: &Container,
        material: &json::Material,
        textures: &mut Vec<LazyTexture>,
    ) -> Result<Self, String> {
        let pbr = &material.pbr_metallic_roughness;
        let extensions = material.extensions.as_ref();
        let strength = extensions.and_then(|all| all.emissive_strength.as_ref());
        let strength = strength.map_or(1.0, |strength| strength.emissive_strength.0.clamp(0.0, 1e6));
        let mut texture = |index: Option<json::Index<json::Texture>>, srgb| {
            index.map(|index| LazyTexture::register(container, index, srgb, textures)).transpose()
        };
        let index = |info: &Option<json::texture::Info>| info.as_ref().map(|info| info.index);
        let (normal, occlusion) = (material.normal_texture.as_ref(), material.occlusion_texture.as_ref());
        Ok(Self {
            color: pbr.base_color_factor.0.map(|share| share.clamp(0.0, 1.0)),
            metallic: pbr.metallic_factor.0.clamp(0.0, 1.0),
            roughness: pbr.roughness_factor.0.clamp(0.0, 1.0),
            emission: material.emissive_factor.0.map(|share| share.clamp(0.0, 1e6) * strength),
            texture: texture(index(&pbr.base_color_texture), true)?,
            emission_texture: texture(index(&material.emissive_texture), true)?,
            roughness_texture: texture(index(&pbr.metallic_roughness_texture), false)?,
            normal_texture: texture(normal.map(|normal| normal.index), false)?,
            normal_scale: normal.map_or(1.0, |normal| normal.scale.clamp(-1e3, 1e3)),
            occlusion_texture: texture(occlusion.map(|occlusion| occlusion.index), false)?,
            occlusion_strength: occlusion.map_or(1.0, |occlusion| occlusion.strength.0.clamp(0.0, 1.0)),
            alpha: match material.alpha_mode {
                Checked::Valid(AlphaMode::Opaque) => Alpha::Opaque,
                Checked::Valid(AlphaMode::Mask) => Alpha::Mask(material.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0)),
                Checked::Valid(AlphaMode::Blend) => Alpha::Blend,
                Checked::Invalid => return Err("its alpha mode is not OPAQUE, MASK or BLEND".into()),
            },
            double_sided: material.double_sided,
            unlit: extensions.is_some_and(|all| all.unlit.is_some()),
        })
    }
}

/// Which coordinates one texture of a material uses, and how it moves them.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Mapping {
    pub set: u32,
    /// Where the unit U and V steps and the origin go.
    columns: [[f32; 2]; 3],
}

impl Mapping {
    /// It is `None` if the material has no such texture. Panics if there is no such material.
    pub fn of(container: &Container, material: usize, map: Map) -> Option<Self> {
        let material = &container.root.materials[material];
        let pbr = &material.pbr_metallic_roughness;
        // The schema crate gives each kind of texture a type of its own, but their JSON is alike.
        let info = match map {
            Map::Color => serde_json::to_value(pbr.base_color_texture.as_ref()?),
            Map::Emission => serde_json::to_value(material.emissive_texture.as_ref()?),
            Map::Roughness => serde_json::to_value(pbr.metallic_roughness_texture.as_ref()?),
            Map::Normal => serde_json::to_value(material.normal_texture.as_ref()?),
            Map::Occlusion => serde_json::to_value(material.occlusion_texture.as_ref()?),
        };
        let info = info.ok()?;
        let transform = &info["extensions"]["KHR_texture_transform"];
        let number = |value: &json::Value, default| value.as_f64().unwrap_or(default) as f32;
        let pair = |key: &str, default| [0, 1].map(|axis| number(&transform[key][axis], default));
        let ((sin, cos), [across, down]) = (libm::sincosf(number(&transform["rotation"], 0.0)), pair("scale", 1.0));
        let set = transform["texCoord"].as_u64().or(info["texCoord"].as_u64()).unwrap_or(0) as u32;
        Some(Self { set, columns: [[cos * across, -sin * across], [sin * down, cos * down], pair("offset", 0.0)] })
    }

    pub fn apply(&self, [u, v]: [f32; 2]) -> [f32; 2] {
        let [across, down, origin] = self.columns;
        [0, 1]
            .map(|axis| origin[axis] + across[axis] * u + down[axis] * v)
            .map(|at| if at.is_finite() { at } else { 0.0 })
    }
}
