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

impl Material {
    /// For a primitive that names none. glTF's own default is rough metal, which hides an untextured model's form.
    pub(super) const PLAIN: Self = Self {
        color: [0.8, 0.8, 0.8, 1.0],
        metallic: 0.0,
        roughness: 0.6,
        emission: [0.0; 3],
        texture: None,
        emission_texture: None,
        roughness_texture: None,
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
        let mut texture = |info: &Option<json::texture::Info>, srgb| {
            info.as_ref().map(|info| LazyTexture::register(container, info.index, srgb, textures)).transpose()
        };
        Ok(Self {
            color: pbr.base_color_factor.0.map(|share| share.clamp(0.0, 1.0)),
            metallic: pbr.metallic_factor.0.clamp(0.0, 1.0),
            roughness: pbr.roughness_factor.0.clamp(0.0, 1.0),
            emission: material.emissive_factor.0.map(|share| share.clamp(0.0, 1e6) * strength),
            texture: texture(&pbr.base_color_texture, true)?,
            emission_texture: texture(&material.emissive_texture, true)?,
            roughness_texture: texture(&pbr.metallic_roughness_texture, false)?,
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

/// Which texture coordinates a material uses and how it moves them. Its first texture decides for all of them.
pub(super) struct Mapping {
    pub set: u32,
    /// Where the unit U and V steps and the origin go.
    columns: [[f32; 2]; 3],
}

impl Mapping {
    pub fn of(material: &json::Material) -> Option<Self> {
        let pbr = &material.pbr_metallic_roughness;
        let textures = [&pbr.base_color_texture, &material.emissive_texture, &pbr.metallic_roughness_texture];
        let info = textures.into_iter().flatten().next()?;
        let Some(transform) = info.extensions.as_ref().and_then(|all| all.texture_transform.as_ref()) else {
            return Some(Self { set: info.tex_coord, columns: [[1.0, 0.0], [0.0, 1.0], [0.0; 2]] });
        };
        let ((sin, cos), [across, down]) = (libm::sincosf(transform.rotation.0), transform.scale.0);
        let columns = [[cos * across, -sin * across], [sin * down, cos * down], transform.offset.0];
        Some(Self { set: transform.tex_coord.unwrap_or(info.tex_coord), columns })
    }

    pub fn apply(&self, [u, v]: [f32; 2]) -> [f32; 2] {
        let [across, down, origin] = self.columns;
        [0, 1]
            .map(|axis| origin[axis] + across[axis] * u + down[axis] * v)
            .map(|at| if at.is_finite() { at } else { 0.0 })
    }
}
