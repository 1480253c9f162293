//! Bakes the patterns of a finish into textures for one shape.

use bevy::asset::{LoadContext, RenderAssetUsages};
use bevy::image::{ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use shotlist::{Color, Finish, PatternKind, Shape, Surface};
use shotlist_scene::{Mesh, Paint};

pub(crate) struct BakedTextures {
    pub color: Handle<Image>,
    /// A roughness map, for finishes whose land or clouds must be duller than the sea.
    pub roughness: Option<Handle<Image>>,
    /// The colour that the markings were painted over.
    pub base: Color,
    pub has_gaps: bool,
}

pub(super) struct Baker<'a> {
    pub label: String,
    pub shape: &'a Shape,
    /// The mesh that will use the textures. Another mesh of the same shape would cover other texels near its poles.
    pub mesh: &'a Mesh,
    pub size: [u32; 2],
    pub anisotropy: u16,
}

impl Baker<'_> {
    /// Bakes the textures, and adds them to the film's assets. `None` if the finish has no patterns.
    pub fn paint(&self, finish: &Finish, surface: &Surface, cx: &mut LoadContext) -> Option<BakedTextures> {
        let paint = Paint::new(finish, self.shape)?;
        let color =
            self.texture(self.size, TextureFormat::Rgba8UnormSrgb, |size| paint.bake(self.mesh, surface.color, size));
        let matte =
            finish.patterns.iter().any(|pattern| matches!(pattern.kind, PatternKind::Land | PatternKind::Clouds));
        let roughness = (matte && surface.roughness < 0.9).then(|| {
            self.texture(self.size.map(|side| side / 4), TextureFormat::Rgba8Unorm, |size| {
                self.roughness(&paint, surface.roughness as f32, size)
            })
        });
        Some(BakedTextures {
            color: cx.add_labeled_asset(format!("Color{}", self.label), color),
            roughness: roughness.map(|image| cx.add_labeled_asset(format!("Roughness{}", self.label), image)),
            base: surface.color,
            has_gaps: paint.has_gaps(),
        })
    }

    /// Makes a map that is rough wherever a pattern covers the surface. Coverage is found by painting once over grey
    /// and once over black: the more the two differ, the more of the bare surface shows.
    fn roughness(&self, paint: &Paint, bare: f32, size: [u32; 2]) -> Vec<u8> {
        const GREY: f32 = 0.25;
        let [light, dark] = [GREY, 0.0].map(|level| paint.bake(self.mesh, [level.into(); 3], size));
        let level = |texel: &[u8]| Srgba::gamma_function(f32::from(texel[1]) / 255.0);
        let texel = |(light, dark)| {
            let drawn_by_game = 1.0 - (level(light) - level(dark)) / GREY;
            [0, (255.0 * bare.lerp(1.0, (1.5 * drawn_by_game).clamp(0.0, 1.0))) as u8, 255, 255]
        };
        light.chunks(4).zip(dark.chunks(4)).flat_map(texel).collect()
    }

    /// Paints every mip level afresh, since the paint filters itself to the size of a texel.
    fn texture(&self, [width, height]: [u32; 2], format: TextureFormat, bake: impl Fn([u32; 2]) -> Vec<u8>) -> Image {
        let (size, levels) = (Extent3d { width, height, depth_or_array_layers: 1 }, height.ilog2() - 2);
        let mut image = Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
        let mips: Vec<_> = (0..levels).map(|level| bake([width >> level, height >> level])).collect();
        image.data = Some(mips.concat());
        image.texture_descriptor.mip_level_count = levels;
        let sampler = ImageSamplerDescriptor { anisotropy_clamp: self.anisotropy, ..ImageSamplerDescriptor::linear() };
        image.sampler = ImageSampler::Descriptor(sampler);
        image
    }
}
