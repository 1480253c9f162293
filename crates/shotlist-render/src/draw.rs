//! A frame's actors as a list of things to draw, each with one material, placed in view space.

use crate::body_cache::{self, BodyCache, CachedBody};
use crate::raster::{Annulus, Ball};
use crate::view::{Rays, Rect, ViewSpace, rgb};
use glam::{BVec3, DAffine3, DMat3, DQuat, DVec3, Mat3, Vec3};
use rayon::prelude::*;
use shotlist::{ActorState, Frame, Shape};
use shotlist_scene::{Alpha, Figure, Map, Paint, Texture};
use std::borrow::Cow;

pub struct Draw<'a> {
    pub actor: usize,
    pub form: Form,
    /// The triangles. For a sphere or ring, which is drawn by rays, they serve only to cast its shadow.
    pub geometry: Geometry<'a>,
    pub material: Material<'a>,
    pub placement: Placement,
    /// The least and greatest corner, in its own axes.
    pub bounds: [DVec3; 2],
    /// The pixels that it may cover.
    pub area: Option<Rect>,
    /// Whether it is a shape that cannot shade itself.
    pub convex: bool,
    pub rig: bool,
    /// Whether it is part of a model.
    pub modelled: bool,
}

pub enum Form {
    Triangles,
    Ball(Ball),
    Annulus(Annulus),
}

#[derive(Default)]
pub struct Geometry<'a> {
    pub positions: Cow<'a, [[f32; 3]]>,
    pub normals: Cow<'a, [[f32; 3]]>,
    pub colors: &'a [[f32; 4]],
    pub triangles: Cow<'a, [[u32; 3]]>,
    pub double_sided: bool,
}

#[derive(Default)]
pub struct Material<'a> {
    pub color: Vec3,
    pub opacity: f32,
    pub metallic: f32,
    pub roughness: f32,
    pub emission: Vec3,
    /// A model's own emission, which its emission map multiplies.
    pub glow: Vec3,
    /// There is one for each kind of [`Map`].
    pub maps: [Option<Mapped<'a>>; Map::ALL.len()],
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub paint: Option<&'a Paint>,
    /// The alpha below which the texture cuts holes.
    pub cutoff: Option<f32>,
    /// Whether the alpha of the texture and vertex colours counts.
    pub blended: bool,
    pub unlit: bool,
}

/// A texture, and each vertex's place in it.
#[derive(Clone, Copy)]
pub struct Mapped<'a> {
    pub texture: &'a Texture,
    pub uvs: &'a [[f32; 2]],
}

impl<'a> Material<'a> {
    pub fn map(&self, map: Map) -> Option<Mapped<'a>> {
        self.maps[map as usize]
    }

    pub fn translucent(&self) -> bool {
        self.opacity < 1.0 || self.blended || self.paint.is_some_and(Paint::has_gaps)
    }
}

#[derive(Clone, Copy)]
pub struct Placement {
    /// The transform from its own axes to view space, including lens compensation. It decides which pixels are covered.
    pub seen: DAffine3,
    /// The same transform without lens compensation. It is used for lighting.
    pub lit: DAffine3,
    /// The same as `lit`, but into the world. For what stands still it keeps its bits however the camera moves.
    pub world: DAffine3,
    pub squeeze: f64,
    /// Turns its normals into view space, keeping their length near 1.
    pub normals: Mat3,
    /// The eye, in its own axes.
    pub eye: DVec3,
    /// The view's rays, in its own axes.
    pub rays: Rays,
}

impl Placement {
    /// `None` if it is scaled to nothing.
    fn new(frame: &Frame, actor: usize, turn: [f64; 4], swell: f64, view: &ViewSpace) -> Option<Self> {
        let ActorState { pose, squeeze, .. } = frame.actors[actor];
        let in_world =
            DMat3::from_cols_array_2d(&frame.basis(actor)) * DMat3::from_quat(DQuat::from_array(turn)) * swell;
        let basis = view.turn * in_world;
        if !basis.determinant().is_normal() {
            return None;
        }
        let seen = DAffine3::from_mat3_translation(basis, view.place(pose.position));
        let lit = DAffine3::from_scale(DVec3::new(1.0 / squeeze, 1.0 / squeeze, 1.0)) * seen;
        let normals = (lit.matrix3.inverse().transpose() * lit.matrix3.determinant().abs().cbrt()).as_mat3();
        let world = if squeeze == 1.0 {
            DAffine3::from_mat3_translation(in_world, pose.position.into())
        } else {
            view.to_world() * lit
        };
        let inverse = seen.inverse();
        let rays = view.rays().turned(inverse.matrix3);
        inverse.is_finite().then_some(Self { seen, lit, world, squeeze, normals, eye: inverse.translation, rays })
    }

    /// Its greatest scale.
    pub fn stretch(&self) -> f64 {
        let axes = self.lit.matrix3;
        axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length())
    }

    /// How far the eye is from a box, but no less than a fifth of the way to its middle.
    pub fn distance(&self, [least, greatest]: [DVec3; 2]) -> f64 {
        let reach = |point| self.lit.transform_point3(point).length();
        reach(self.eye.max(least).min(greatest)).max(0.2 * reach(least.midpoint(greatest)))
    }
}

/// A box's corners, transformed.
pub fn corners([least, greatest]: [DVec3; 2], transform: DAffine3) -> [DVec3; 8] {
    let corner = |i: usize| DVec3::select(BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), greatest, least);
    std::array::from_fn(|i| transform.transform_point3(corner(i)))
}

impl Draw<'_> {
    /// Whether it has textures or vertex colours.
    pub fn marked(&self) -> bool {
        self.material.maps.iter().any(Option::is_some) || !self.geometry.colors.is_empty()
    }

    /// The centre and radius of a sphere that holds it, in view space and without lens compensation.
    pub fn extent(&self) -> (DVec3, f64) {
        let [least, greatest] = self.bounds;
        let half = match self.form {
            Form::Triangles => 0.5 * least.distance(greatest),
            _ => greatest.x,
        };
        (self.placement.lit.transform_point3(least.midpoint(greatest)), half * self.placement.stretch())
    }
}

/// Everything visible, on screen or not: opaque things first, then the others from far to near.
pub fn list<'a>(frame: &Frame, cache: &'a BodyCache, view: &ViewSpace) -> Vec<Draw<'a>> {
    let of_actor = |actor: usize| {
        let state = &frame.actors[actor];
        let body = state.body.filter(|_| state.visible && state.surface.opacity > 0.0)?;
        let cached = cache.bodies.get(body)?;
        let (surface, swell) = (&state.surface, swell(state, &cached.body.shape, view));
        let placement = Placement::new(frame, actor, cached.body.turn, swell, view)?;
        let blank = || Draw {
            actor,
            form: Form::Triangles,
            geometry: Geometry::default(),
            material: Material {
                color: rgb(surface.color),
                opacity: (surface.opacity.min(1.0) / (swell * swell)) as f32,
                metallic: surface.metallic.clamp(0.0, 1.0) as f32,
                roughness: surface.roughness as f32,
                emission: rgb(surface.emission),
                paint: cache.paint(surface.finish, body),
                ..Material::default()
            },
            placement,
            bounds: [DVec3::ZERO; 2],
            area: None,
            convex: false,
            rig: state.rig,
            modelled: cached.figure.is_some(),
        };
        let mut draws = match &cached.figure {
            Some(figure) => parts(frame, actor, cached, figure, blank),
            None => vec![generated(cached, view, blank())?],
        };
        draws.iter_mut().for_each(|draw| draw.area = view.area_of(corners(draw.bounds, placement.seen)));
        Some(draws)
    };
    let mut draws: Vec<_> = (0..frame.actors.len()).into_par_iter().filter_map(of_actor).flatten_iter().collect();
    // The bits of positive floats sort as the floats do.
    draws.sort_by_cached_key(|draw| draw.material.translucent().then(|| !draw.extent().0.length().to_bits()));
    draws
}

/// How much larger to draw a distant lamp, which would otherwise twinkle as it slipped between samples. It is made as
/// much fainter.
fn swell(state: &ActorState, shape: &Shape, view: &ViewSpace) -> f64 {
    const LEAST_PIXELS: f64 = 1.6;
    let Some([least, greatest]) = shape.bounds().filter(|_| rgb(state.surface.emission).max_element() >= 1.0) else {
        return 1.0;
    };
    let size =
        (DVec3::from(greatest) - DVec3::from(least)).max_element() * DVec3::from(state.scale).abs().max_element();
    (LEAST_PIXELS * -view.place(state.pose.position).z / (size * state.squeeze * view.focal)).clamp(1.0, 1e3)
}

fn generated<'a>(cached: &'a CachedBody, view: &ViewSpace, mut draw: Draw<'a>) -> Option<Draw<'a>> {
    let (shape, placement) = (&cached.body.shape, &draw.placement);
    draw.bounds = shape.bounds()?.map(DVec3::from);
    draw.convex = !matches!(shape, Shape::Torus { .. } | Shape::Loft { .. });
    let mut pixels =
        view.focal * placement.stretch() * placement.squeeze / placement.distance(draw.bounds).max(view.near);
    match *shape {
        Shape::Sphere { radius } => {
            draw.form = Form::Ball(Ball::new(placement, radius)?);
            pixels = (0.25 * pixels).min(200.0 / radius);
        }
        Shape::Ring { inner, outer } => draw.form = Form::Annulus(Annulus::new(placement, inner, outer)),
        _ => {}
    }
    let mesh = cached.mesh(pixels);
    draw.geometry = Geometry {
        positions: Cow::Borrowed(&mesh.positions),
        normals: Cow::Borrowed(&mesh.normals),
        triangles: Cow::Borrowed(&mesh.triangles),
        double_sided: mesh.double_sided,
        ..Geometry::default()
    };
    Some(draw)
}

fn parts<'a>(
    frame: &Frame,
    actor: usize,
    cached: &CachedBody,
    figure: &'a Figure,
    blank: impl Fn() -> Draw<'a>,
) -> Vec<Draw<'a>> {
    let (model, posture) = (&*figure.model, figure.posture(frame, actor));
    let mut draws = Vec::new();
    for (index, part) in model.parts().iter().enumerate().filter(|(_, part)| posture.shows(part.node())) {
        let (mut draw, own) = (blank(), &part.material);
        draw.geometry = Geometry {
            positions: Cow::Borrowed(&part.positions),
            normals: Cow::Borrowed(&part.normals),
            colors: &part.colors,
            triangles: Cow::Borrowed(&part.triangles),
            double_sided: own.double_sided,
        };
        let mut bounds = cached.part_bounds[index];
        if posture.moves(part) {
            let (mut positions, mut normals) = (Vec::new(), Vec::new());
            posture.deform(index, &mut positions, &mut normals);
            bounds = body_cache::bounds(&positions);
            draw.geometry.triangles = posture.triangles(part);
            (draw.geometry.positions, draw.geometry.normals) = (positions.into(), normals.into());
        }
        draw.bounds = bounds.map(DVec3::from);
        let blended = matches!(own.alpha, Alpha::Blend);
        draw.material = Material {
            color: draw.material.color * Vec3::from_slice(&own.color),
            opacity: draw.material.opacity * if blended { own.color[3] } else { 1.0 },
            metallic: own.metallic,
            roughness: own.roughness,
            emission: draw.material.emission,
            glow: own.emission.into(),
            maps: Map::ALL
                .map(|map| Some(Mapped { texture: model.texture(own.texture_of(map)?).ok()?, uvs: part.uvs_of(map) })),
            normal_scale: own.normal_scale,
            occlusion_strength: own.occlusion_strength,
            paint: None,
            cutoff: if let Alpha::Mask(cutoff) = own.alpha { Some(cutoff / own.color[3]) } else { None },
            blended,
            unlit: own.unlit,
        };
        draws.push(draw);
    }
    draws
}
