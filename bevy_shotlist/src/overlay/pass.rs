//! The render pass that finishes a film's picture: after all other post-processing, and under the game's UI.

use super::{Finish, Finishing};
use bevy::anti_alias::fxaa::fxaa;
use bevy::anti_alias::smaa::smaa;
use bevy::core_pipeline::tonemapping::tonemapping;
use bevy::core_pipeline::{Core3d, Core3dSystems, FullscreenShader};
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::binding_types::{texture_2d, uniform_buffer};
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderContext, RenderQueue, ViewQuery};
use bevy::render::texture::{FallbackImageZero, GpuImage};
use bevy::render::view::{ExtractedView, ViewTarget};
use bevy::render::{Render, RenderApp, RenderSystems};
use std::collections::HashMap;

pub(super) fn plugin(app: &mut App) {
    let Some(render) = app.get_sub_app_mut(RenderApp) else { return };
    render
        .init_resource::<Pipelines>()
        .add_systems(Render, prepare.in_set(RenderSystems::Prepare))
        .add_systems(Core3d, finish.in_set(Core3dSystems::PostProcess).after(tonemapping).after(fxaa).after(smaa));
}

#[derive(Resource, Default)]
struct Pipelines(HashMap<TextureFormat, CachedRenderPipelineId>);

fn layout() -> BindGroupLayoutDescriptor {
    let texture = || texture_2d(TextureSampleType::Float { filterable: false });
    let entries = (texture(), texture(), texture(), uniform_buffer::<Finish>(false));
    BindGroupLayoutDescriptor::new(
        "shotlist_finish",
        &BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, entries),
    )
}

/// Compiles the pipeline before any film plays. Otherwise a film that opens from black would show the scene for a
/// moment.
fn prepare(
    views: Query<&ExtractedView, With<Camera3d>>,
    (cache, screen, assets): (Res<PipelineCache>, Res<FullscreenShader>, Res<AssetServer>),
    mut pipelines: ResMut<Pipelines>,
) {
    for format in views.iter().flat_map(|view| [view.target_format, TextureFormat::Rgba16Float]) {
        pipelines.0.entry(format).or_insert_with(|| {
            cache.queue_render_pipeline(RenderPipelineDescriptor {
                label: Some("shotlist_finish".into()),
                layout: vec![layout()],
                vertex: screen.to_vertex_state(),
                fragment: Some(FragmentState {
                    shader: assets.load("embedded://bevy_shotlist/shaders/finish.wgsl"),
                    targets: vec![Some(format.into())],
                    ..default()
                }),
                ..default()
            })
        });
    }
}

/// The last picture of the shot before a dissolve.
type Kept = Option<(Texture, TextureView)>;

fn finish(
    view: ViewQuery<(&Finishing, &ExtractedView, &ViewTarget)>,
    (pipelines, cache, queue): (Res<Pipelines>, Res<PipelineCache>, Res<RenderQueue>),
    (images, blank): (Res<RenderAssets<GpuImage>>, Res<FallbackImageZero>),
    mut kept: Local<Kept>,
    mut cx: RenderContext,
) {
    let (finishing, view, target) = view.into_inner();
    let Some(pipeline) = pipelines.0.get(&view.target_format).and_then(|&id| cache.get_render_pipeline(id)) else {
        return;
    };
    let (device, size) = (cx.render_device().clone(), target.main_texture().size());
    let letters = finishing.letters.as_ref().and_then(|atlas| images.get(atlas)).unwrap_or(&blank);
    let swap = target.post_process_write();
    let mut draw = |finish: Finish, earlier: &TextureView, into: &TextureView| {
        let mut uniform = UniformBuffer::from(finish);
        uniform.write_buffer(&device, &queue);
        let entries = BindGroupEntries::sequential((swap.source, earlier, &letters.texture_view, &uniform));
        let bindings = device.create_bind_group("shotlist_finish", &cache.get_bind_group_layout(&layout()), &entries);
        let into = RenderPassColorAttachment { view: into, depth_slice: None, resolve_target: None, ops: default() };
        let described =
            RenderPassDescriptor { label: Some("shotlist_finish"), color_attachments: &[Some(into)], ..default() };
        let mut pass = cx.command_encoder().begin_render_pass(&described);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..3, 0..1);
    };

    let mut finish = Finish { corner: view.viewport.xy().as_vec2(), ..*finishing.finish };
    let needed = finishing.keep || finish.dissolve > 0.0;
    kept.take_if(|(texture, _)| !needed || (texture.size(), texture.format()) != (size, view.target_format));
    if finishing.keep {
        let (_, into) = kept.get_or_insert_with(|| {
            let texture = device.create_texture(&TextureDescriptor {
                label: Some("shotlist_dissolve"),
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: TextureDimension::D2,
                format: view.target_format,
                usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            });
            let view = texture.create_view(&default());
            (texture, view)
        });
        draw(Finish { lettering: 0, ..finish }, &blank.texture_view, into);
    }
    if kept.is_none() {
        finish.dissolve = 0.0;
    }
    draw(finish, kept.as_ref().map_or(&blank.texture_view, |(_, view)| view), swap.destination);
}
