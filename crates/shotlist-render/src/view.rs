//! The camera for one sample. View space has the eye at its origin, so it can be narrowed to `f32` safely.

use glam::{DAffine3, DMat3, DQuat, DVec2, DVec3, Vec2, Vec3, Vec4};
use shotlist::{Color, Frame, Light, Viewport};
use shotlist_scene::lanes::*;

/// Pixels `left..right` by `top..bottom`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub left: usize,
    pub top: usize,
    pub right: usize,
    pub bottom: usize,
}

impl Rect {
    pub fn sized([right, bottom]: [usize; 2]) -> Self {
        Self { left: 0, top: 0, right, bottom }
    }

    pub fn size(&self) -> [usize; 2] {
        [self.right - self.left, self.bottom - self.top]
    }

    pub fn centre(&self) -> Vec2 {
        0.5 * Vec2::new((self.left + self.right) as f32, (self.top + self.bottom) as f32)
    }

    #[inline(always)]
    pub fn corners(&self) -> [Vec2; 4] {
        let (left, top) = (self.left as i32 as f32, self.top as i32 as f32);
        let (right, bottom) = (self.right as i32 as f32, self.bottom as i32 as f32);
        [Vec2::new(left, top), Vec2::new(right, top), Vec2::new(left, bottom), Vec2::new(right, bottom)]
    }

    /// The rectangle around both.
    pub fn join(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) }
    }

    /// From the centre to a corner.
    pub fn radius(&self) -> f32 {
        0.5 * Vec2::from(self.size().map(|side| side as f32)).length()
    }

    /// The pixels of this rectangle that a box with these corners touches, if any.
    #[inline(always)]
    pub fn touched(&self, least: Vec2, greatest: Vec2) -> Option<Self> {
        let [low, _, _, high] = self.corners();
        let edges = Vec4::new(least.x - 0.5, least.y - 0.5, greatest.x + 0.5, greatest.y + 0.5);
        let edges = edges.max(Vec4::from((low, low))).min(Vec4::from((high, high)));
        // Adding 2²³ leaves the nearest whole number in the low bits, far faster than four saturating casts.
        let rounded = edges + 8_388_608.0;
        let whole = |edge: f32| (edge.to_bits() & 0x7F_FFFF) as usize;
        let (left, top, right, bottom) = (whole(rounded.x), whole(rounded.y), whole(rounded.z), whole(rounded.w));
        (left < right && top < bottom).then_some(Self { left, top, right, bottom })
    }

    /// The whole pixels of a display that show the scene.
    pub fn picture(viewport: &Viewport) -> Self {
        let [left, top, width, height] = viewport.picture;
        let [right, bottom] = [left + width, top + height].map(|edge| (edge.round() as usize).max(1));
        let (left, top) = ((left.round() as usize).min(right - 1), (top.round() as usize).min(bottom - 1));
        Self { left, top, right, bottom }
    }
}

/// A vector that varies linearly over the picture.
#[derive(Clone, Copy)]
pub struct Rays {
    pub per_x: DVec3,
    pub per_y: DVec3,
    /// Its value at the top left corner.
    pub corner: DVec3,
}

impl Rays {
    pub fn at(&self, pixel: DVec2) -> DVec3 {
        self.corner + self.per_x * pixel.x + self.per_y * pixel.y
    }

    pub fn turned(&self, matrix: DMat3) -> Self {
        Self { per_x: matrix * self.per_x, per_y: matrix * self.per_y, corner: matrix * self.corner }
    }

    /// Converts to `f32`, measured from a tile's corner so that no visible precision is lost.
    pub fn near(&self, tile: &Rect) -> TileRays {
        let corner = self.at(DVec2::new(tile.left as f64, tile.top as f64));
        TileRays { per_x: self.per_x.as_vec3(), per_y: self.per_y.as_vec3(), corner: corner.as_vec3() }
    }
}

/// [`Rays`] over one tile, in pixels from its corner.
#[derive(Clone, Copy)]
pub struct TileRays {
    pub per_x: Vec3,
    pub per_y: Vec3,
    corner: Vec3,
}

impl TileRays {
    #[inline(always)]
    pub fn at<S: Simd>(&self, x: F<S>, y: F<S>) -> V<S> {
        V::splat(x.simd, self.per_x).mul_add(x, V::splat(x.simd, self.per_y).mul_add(y, V::splat(x.simd, self.corner)))
    }
}

/// Maps the world to the camera's axes, and those to pixels.
pub struct ViewSpace {
    /// The pixels that show the scene, from their own corner.
    pub area: Rect,
    /// The focal length, in pixels.
    pub focal: f64,
    /// The pixel straight ahead of the eye.
    pub centre: DVec2,
    pub near: f64,
    /// Turns the world's axes into the camera's.
    pub turn: DMat3,
    /// The authored frame's corner and size, in pixels.
    frame: [DVec2; 2],
    camera: DVec3,
    /// Where on the aperture this sample looks from.
    pupil: DVec2,
}

impl ViewSpace {
    /// `pupil` is a point of the aperture, within the unit circle.
    pub fn new(frame: &Frame, viewport: &Viewport, pupil: DVec2) -> Self {
        let (picture, lens) = (Rect::picture(viewport), &frame.lens);
        let [left, top, width, height] = viewport.frame;
        let corner = DVec2::new(left - picture.left as f64, top - picture.top as f64);
        let size = DVec2::new(width, height);
        let focal = 0.5 * height / lens.projection().half_size()[1];
        let pupil = pupil * (0.5e-3 * lens.focal / lens.f_number.max(0.01));
        // The eye moves and the picture shifts back, so that the plane in focus stays where it was.
        let shift = lens.focus.map_or(0.0, |focus| focal / focus.max(1e-3 * lens.focal));
        Self {
            area: Rect::sized(picture.size()),
            focal,
            centre: corner + 0.5 * size + pupil * DVec2::new(shift, -shift),
            near: lens.near.max(1e-6),
            turn: DMat3::from_quat(DQuat::from_array(frame.camera.rotation).normalize()).transpose(),
            frame: [corner, size],
            camera: frame.camera.position.into(),
            pupil,
        }
    }

    /// A square view from the origin along −Z, for a light's shadow map.
    pub fn square(side: usize, focal: f64, near: f64) -> Self {
        let size = DVec2::splat(side as f64);
        let (camera, pupil) = Default::default();
        Self {
            area: Rect::sized([side; 2]),
            focal,
            centre: 0.5 * size,
            near,
            turn: DMat3::IDENTITY,
            frame: [DVec2::ZERO, size],
            camera,
            pupil,
        }
    }

    /// From view space to the world.
    pub fn to_world(&self) -> DAffine3 {
        let turn = self.turn.transpose();
        DAffine3::from_mat3_translation(turn, self.camera + turn * self.pupil.extend(0.0))
    }

    /// The pixels that a box with these corners may cover.
    pub fn area_of(&self, corners: [DVec3; 8]) -> Option<Rect> {
        let outside = |side: &DVec3| corners.iter().all(|corner| corner.dot(*side) < 0.0);
        if corners.iter().all(|corner| -corner.z < self.near) || self.sides(1.0).iter().any(outside) {
            return None;
        }
        if corners.iter().any(|corner| -corner.z < self.near) {
            return Some(self.area);
        }
        let pixels = corners.map(|corner| self.project(corner).truncate().as_vec2());
        self.area.touched(pixels.into_iter().fold(Vec2::MAX, Vec2::min), pixels.into_iter().fold(Vec2::MIN, Vec2::max))
    }

    /// A point of the world, in view space.
    pub fn place(&self, world: [f64; 3]) -> DVec3 {
        self.turn * (DVec3::from(world) - self.camera) - self.pupil.extend(0.0)
    }

    /// Where a point light is in view space, without any squeeze of the actor that carries it.
    pub fn place_light(&self, frame: &Frame, light: &Light, position: [f64; 3]) -> DVec3 {
        let squeeze = light.actor.and_then(|actor| frame.actors.get(actor)).map_or(1.0, |actor| actor.squeeze);
        self.place(position) / DVec3::new(squeeze, squeeze, 1.0)
    }

    /// The pixel position of a point in front of the eye, and its nearness: one over its depth.
    #[inline]
    pub fn project(&self, point: DVec3) -> DVec3 {
        let nearness = -1.0 / point.z;
        let scale = self.focal * nearness;
        DVec3::new(self.centre.x + point.x * scale, self.centre.y - point.y * scale, nearness)
    }

    /// The direction through each pixel, scaled to a depth of 1.
    pub fn rays(&self) -> Rays {
        let step = 1.0 / self.focal;
        let corner = DVec3::new(-self.centre.x * step, self.centre.y * step, -1.0);
        Rays { per_x: DVec3::X * step, per_y: DVec3::NEG_Y * step, corner }
    }

    /// The inward unit normals of the four planes through the eye that lie `margin` pixels outside the picture.
    pub fn sides(&self, margin: f64) -> [DVec3; 4] {
        let low = (self.centre + margin) / self.focal;
        let high = (DVec2::from(self.area.size().map(|side| side as f64)) - self.centre + margin) / self.focal;
        [[1.0, 0.0, -low.x], [-1.0, 0.0, -high.x], [0.0, -1.0, -low.y], [0.0, 1.0, -high.y]]
            .map(|normal| DVec3::from(normal).normalize())
    }

    /// The pixel position of a mark.
    pub fn pixel(&self, mark: [f64; 2]) -> Vec2 {
        (self.frame[0] + DVec2::from(mark).clamp(DVec2::splat(-1e3), DVec2::splat(1e3)) * self.frame[1]).as_vec2()
    }

    /// The authored frame's height in pixels.
    pub fn height(&self) -> f32 {
        self.frame[1].y as f32
    }
}

/// Converts a colour to `f32` for shading.
pub fn rgb(color: Color) -> Vec3 {
    DVec3::from(color).as_vec3()
}
