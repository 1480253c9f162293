//! What is laid over the rendered scene: flares, fades, the visor, bars, dissolves and text.

mod pass;
mod text;

use crate::placement::quat;
use crate::scene::{Scene, linear, narrow};
use crate::sky::halo_axes;
use bevy::math::{DVec2, DVec4};
use bevy::prelude::*;
use bevy::render::extract_component::{ExtractComponent, ExtractComponentPlugin};
use bevy::render::render_resource::ShaderType;
use bevy::shader::load_shader_library;
use shotlist::{EffectState, VisorShape};
use text::TextAtlas;

/// The most visor marks and pieces of text in one picture. The shader has the same number.
const MARKS: usize = 256;

pub(crate) fn plugin(app: &mut App) {
    load_shader_library!(app, "shaders/finish.wgsl");
    app.add_plugins((ExtractComponentPlugin::<Finishing>::default(), pass::plugin));
}

/// The overlays for one picture. It is on a camera while that shows a film, and tells the final render pass what to
/// draw.
#[derive(Component, ExtractComponent, Clone)]
pub(crate) struct Finishing {
    finish: Box<Finish>,
    letters: Option<Handle<Image>>,
    /// Whether the next shot will dissolve from this picture.
    keep: bool,
}

/// Places are in pixels from the corner of the camera's viewport. Colours with an opacity are sRGB; lights are linear.
#[derive(ShaderType, Clone)]
struct Finish {
    /// The left, top, right and bottom of the area inside the black bars.
    picture: Vec4,
    /// Each flare's centre, its drive, and whether it was given a mark.
    flash: Vec4,
    spike: Vec4,
    /// From a pixel to its ray, in axes whose Z points at the halo.
    halo_from_pixel: Mat3,
    flash_light: Vec3,
    spike_light: Vec3,
    halo_light: Vec3,
    whiteout: Vec4,
    blackout: Vec4,
    letterbox: Vec4,
    corner: Vec2,
    frame_height: f32,
    halo_radius: f32,
    /// The film's exposure, which the scene already has and flares do not.
    gain: f32,
    dissolve: f32,
    /// Whether the scene is still linear light, in need of the preview's tone curve.
    raw: u32,
    /// The first `visor` marks are the visor's. The rest, up to `lettering`, are text.
    visor: u32,
    lettering: u32,
    marks: [Mark; MARKS],
}

#[derive(ShaderType, Clone, Copy, Default)]
struct Mark {
    /// For the visor: its centre and the direction of its length. For text: left, top, width and height.
    place: Vec4,
    /// For the visor: length or radius, thickness, and whether it is a ring. For text: its first row in the atlas.
    shape: Vec4,
    color: Vec4,
}

fn srgb_with_opacity(color: shotlist::Color, opacity: f64) -> Vec4 {
    Srgba::from(linear(narrow(color))).to_vec3().extend(opacity as f32).clamp(Vec4::ZERO, Vec4::ONE)
}

#[derive(Default)]
pub(crate) struct Overlay(TextAtlas);

impl Overlay {
    pub fn lay_out(&mut self, world: &mut World, scene: &Scene, follows_film: bool) -> Finishing {
        let (viewport, frame) = (scene.display.viewport, scene.frame);
        let pixel = |mark| DVec2::from(viewport.pixel(mark)).as_vec2();
        let flare = |effect: EffectState| {
            // An effect tied to something behind the camera has no mark, and does not show.
            let mark = effect.screen.or(effect.actor.is_none().then_some([0.5; 2]));
            let drive = mark.map_or(0.0, |_| effect.value.clamp(0.0, 100.0) as f32);
            let place = pixel(mark.unwrap_or_default()).extend(drive.min(4.0)).extend(effect.screen.is_some().into());
            (place, narrow(effect.color.unwrap_or_default()) * drive)
        };
        let fade = |name| {
            let fade = scene.effect(name);
            srgb_with_opacity(fade.color.unwrap_or_default(), fade.value)
        };
        let (flash, flash_light) = flare(scene.effect("flash"));
        let (spike, spike_light) = flare(scene.effect("spike"));
        // A halo around a sphere belongs to the sky.
        let halo = Some(scene.effect("halo")).filter(|halo| halo.actor.and_then(|actor| scene.sphere(actor)).is_none());
        let (halo, halo_light) = flare(halo.unwrap_or_default());
        let tangent = (0.5 * scene.view.lens.fov.to_radians()).tan() as f32;
        let (centre, focal) = (pixel([0.5; 2]), 0.5 * viewport.frame[3] as f32 / tangent);
        let ray_from_pixel = Mat3::from_cols(Vec3::X, Vec3::NEG_Y, Vec3::new(-centre.x, centre.y, -focal));
        let ahead = (ray_from_pixel * halo.xy().extend(1.0)).normalize_or(Vec3::NEG_Z);
        let up = quat(scene.view.camera.rotation).inverse() * Vec3::Y;

        let mut marks = visor(scene);
        let lettering = self.0.lay_out(world, scene, follows_film);
        if marks.len() + lettering.len() > MARKS {
            warn_once!(
                "a film shows more than {MARKS} visor marks and pieces of text at once, and the rest are left out"
            );
        }
        marks.truncate(MARKS.saturating_sub(lettering.len()));
        let visor = marks.len() as u32;
        marks.extend(lettering.into_iter().take(MARKS));

        let [left, top, width, height] = scene.viewport(scene.display.size.as_dvec2().into()).picture;
        let finish = Finish {
            picture: DVec4::new(left, top, left + width, top + height).round().as_vec4(),
            flash,
            spike,
            halo_from_pixel: halo_axes(ahead, up) * ray_from_pixel,
            flash_light,
            spike_light,
            halo_light,
            whiteout: fade("whiteout"),
            blackout: fade("blackout"),
            letterbox: fade("letterbox"),
            corner: Vec2::ZERO,
            frame_height: viewport.frame[3] as f32,
            halo_radius: (0.2 * tangent).atan(),
            gain: scene.gain(),
            dissolve: frame.dissolve as f32,
            raw: scene.standalone.into(),
            visor,
            lettering: marks.len() as u32,
            marks: std::array::from_fn(|index| marks.get(index).copied().unwrap_or_default()),
        };
        let next = scene.stage.film().shots().get(frame.shot + 1);
        let keep = frame.dissolve == 0.0 && next.is_some_and(|next| next.dissolve > shotlist::Time::ZERO);
        Finishing { finish: Box::new(finish), letters: self.0.atlas(), keep }
    }
}

fn visor(scene: &Scene) -> Vec<Mark> {
    let viewport = scene.display.viewport;
    let mark = |mark: &shotlist::VisorMark| {
        let (size, angle, ring) = match mark.shape {
            VisorShape::Tick { length, thickness, angle } => ([length, thickness], angle, 0.0),
            VisorShape::Ring { radius, thickness } => ([radius, thickness], 0.0, 1.0),
            _ => return None,
        };
        let ([x, y], along) = (viewport.pixel(mark.screen), DVec2::from_angle(-angle.to_radians()));
        Some(Mark {
            place: DVec4::new(x, y, along.x, along.y).as_vec4(),
            shape: (DVec2::from(size) * viewport.frame[3]).as_vec2().extend(ring).extend(0.0),
            color: srgb_with_opacity(mark.color, mark.opacity * scene.share),
        })
    };
    scene.frame.visor.iter().filter_map(mark).collect()
}
