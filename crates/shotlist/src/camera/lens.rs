//! The lens as written, and at an instant.

use crate::data::{Angle, Lens, NoteKind, RoleId};
use crate::kit::{Channel, Fields, MixedKeys, Quantity, Reader, Sampler, Timed, TimedKey, Track, parse_length};
use crate::motion::target::{TARGET, Target, read_target};
use glam::DVec3;
use shotlist_math::lens::{self, FOV_RANGE};
use shotlist_math::{Interpolation, Pose};
use shotlist_text::{Node, form};

form! { LENS "Lens", "Give at most one of `fov`, `hfov`, `focal` and `hold`; a shot's replaces whichever the film set." {
    "fov": Track(&Number) => "The vertical field of view, 0.01 to 179.99. Default 45.",
    "hfov": Track(&Number) => "The horizontal field of view.",
    "focal": Track(&Number) => "The focal length in millimetres, on a gauge 24 mm high.",
    "hold": Text => "An actor to keep the same size by zooming, however the camera moves: a dolly zoom.",
    "height": Track(&Number) => "With `hold`: the share of the picture's height that it fills. Default 0.6.",
    "zoom": Track(&Number) => "Multiplies the focal length.",
    "f_number": Track(&Number) => "Lower gives less depth of field. Default 2.8.",
    "focus": Any(&[Track(&Length), TARGET]) => "A depth, or an actor or bone to keep sharp. Keys may mix depths and actors: a rack focus. Default `\"infinity\"`.",
    "shutter": Track(&Duration) => "How long the shutter is open. Default 1/60 s.",
    "shutter_angle": Track(&Number) => "The same in degrees, where 360 is a whole frame.",
    "iso": Track(&Number) => "Makes exposure manual, so that aperture and shutter change the brightness too. At f/2.8 and 1/60 s, 100 changes nothing.",
    "exposure": Track(&Number) => "Stops by which to brighten the picture.",
    "near": Length => "The near clipping depth. Default 1 cm.",
}}

#[derive(Clone)]
enum AngleSource {
    Fixed(Angle),
    Fov(Track<1>),
    Hfov(Track<1>),
    Focal(Track<1>),
    Hold(RoleId, Track<1>),
}

/// What is in focus.
#[derive(Clone)]
enum Plane {
    Infinity,
    Depth(Track<1>),
    On(Target),
}

#[derive(Clone)]
pub(crate) struct LensPlan {
    angle_source: AngleSource,
    /// Whether the angle is written at top level, and whether in a shot or its set-up.
    is_written: [bool; 2],
    zoom: Option<Track<1>>,
    f_number: Track<1>,
    focus: Option<std::sync::Arc<MixedKeys<Plane>>>,
    /// The track, and what turns its value into seconds: 1 for `shutter`, and a share of a frame for `shutter_angle`.
    shutter: (Track<1>, f64),
    iso: Option<Track<1>>,
    exposure: Track<1>,
    near: f64,
}

impl Default for LensPlan {
    fn default() -> Self {
        let usual = Lens::default();
        Self {
            angle_source: AngleSource::Fixed(Angle::of_fov(usual.fov)),
            is_written: [false; 2],
            zoom: None,
            f_number: Track::of(usual.f_number),
            focus: None,
            shutter: (Track::of(usual.shutter), 1.0),
            iso: None,
            exposure: Track::of(0.0),
            near: usual.near,
        }
    }
}

const ANGLE: Quantity = Quantity::ANY.within(FOV_RANGE[0], FOV_RANGE[1]);
const FACTOR: Quantity = Quantity::ANY.within(1e-3, 1e6);

pub(crate) fn read_lens(c: &mut Reader, node: &Node, base: &LensPlan) -> Option<LensPlan> {
    let fields = c.open(node, &LENS)?;
    let mut lens = base.clone();
    if let Some(source) = read_angle_source(c, fields) {
        (lens.angle_source, lens.is_written[usize::from(c.scope.shot.is_some())]) = (source, true);
    }
    lens.zoom = c.optional(fields, "zoom", |c, node| c.track(node, FACTOR)).or(lens.zoom);
    lens.iso = c.optional(fields, "iso", |c, node| c.track(node, FACTOR)).or(lens.iso);
    lens.focus = c.optional(fields, "focus", read_focus).map(Into::into).or(lens.focus);
    lens.near = c.scalar_or(fields, "near", Quantity::LENGTH.within(1e-6, 1e12), lens.near);
    c.replace_track(fields, "f_number", Quantity::ANY.within(0.1, 1e4), &mut lens.f_number);
    c.replace_track(fields, "exposure", Quantity::ANY.within(-60.0, 60.0), &mut lens.exposure);
    lens.shutter = match c.at_most_one(fields, &["shutter", "shutter_angle"]) {
        Some(key @ "shutter") => (c.track_or(fields, key, Quantity::SECONDS, [0.0]), 1.0),
        Some(key) => {
            (c.track_or(fields, key, Quantity::ANY.within(0.0, 3600.0), [0.0]), 1.0 / (360.0 * c.outline.rate.fps()))
        }
        None => lens.shutter,
    };
    Some(lens)
}

fn read_angle_source(c: &mut Reader, fields: Fields) -> Option<AngleSource> {
    if let Some(height) = fields.get("height").filter(|_| !fields.has("hold")) {
        return c.error(height.place, "`height` goes with `hold`", "name the actor to hold at that size");
    }
    let key = c.at_most_one(fields, &["fov", "hfov", "focal", "hold"])?;
    if key == "hold" {
        let id = RoleId::actor(c.required(fields, key, Reader::actor_index)?);
        c.needs_size(id, fields.node.place);
        return Some(AngleSource::Hold(id, c.track_or(fields, "height", FACTOR, [0.6])));
    }
    let quantity = if key == "focal" { Quantity::ANY.within(0.00105, 137_509.0) } else { ANGLE };
    let track = c.required(fields, key, |c, node| c.track(node, quantity))?;
    Some(match (key, track.constant()) {
        ("fov", Some([fov])) => AngleSource::Fixed(Angle::of_fov(fov)),
        ("fov", None) => AngleSource::Fov(track),
        ("focal", Some([focal])) => AngleSource::Fixed(Angle::of_focal(focal)),
        ("focal", None) => AngleSource::Focal(track),
        _ => AngleSource::Hfov(track),
    })
}

fn read_focus(c: &mut Reader, node: &Node) -> Option<MixedKeys<Plane>> {
    let is_depth = |node: &Node| {
        node.text().map_or(node.list().is_none() && node.get("actor").is_none(), |text| parse_length(text).is_some())
    };
    let plane = |c: &mut Reader, node: &Node| match node.text() {
        Some("infinity") => Some(Plane::Infinity),
        _ if is_depth(node) => c.track(node, Quantity::RANGE).map(Plane::Depth),
        _ => read_target(c, node).map(Plane::On),
    };
    let mut values = node.get("keys").map_or(&[][..], Node::items).iter().filter_map(|key| key.get("value"));
    if values.all(is_depth) {
        let key = TimedKey { at: c.span()[0], value: plane(c, node)?, ease: None, place: node.place };
        return Some(c.mixed(vec![key], Interpolation::Monotone));
    }
    c.mixed_keys(node, plane, |_| Vec::new())
}

impl LensPlan {
    pub fn is_constant(&self) -> bool {
        // Every field is named, so that a new one cannot be overlooked.
        let Self { angle_source, is_written: _, zoom, f_number, focus, shutter, iso, exposure, near: _ } = self;
        let tracks = [f_number, &shutter.0, exposure].into_iter().chain(zoom).chain(iso);
        let is_set = |stops: &MixedKeys<Plane>| match &stops.keys[..] {
            [TimedKey { value: Plane::Depth(depth), .. }] => depth.constant().is_some(),
            keys => matches!(keys, [TimedKey { value: Plane::Infinity, .. }]),
        };
        matches!(angle_source, AngleSource::Fixed(_))
            && focus.as_deref().is_none_or(is_set)
            && tracks.map(Track::constant).all(|value| value.is_some())
    }

    /// Whether a `cover` may choose the angle. A shot's overrules the film's lens, but not one that is written beside it.
    pub fn is_left_to(&self, cover_in_shot: bool) -> bool {
        !self.is_written[1] && (cover_in_shot || !self.is_written[0])
    }

    pub fn has_focus(&self) -> bool {
        self.focus.is_some()
    }

    pub fn needs(&self) -> Vec<Channel> {
        if let AngleSource::Hold(id, _) = self.angle_source {
            vec![Channel::Position(id), Channel::Position(RoleId::CAMERA)]
        } else {
            Vec::new()
        }
    }

    /// The angle as far as it can be known without any pose. Under `hold`, that is the default 45°.
    #[inline]
    pub fn authored(&self, cx: &mut impl Timed) -> Angle {
        let angle = match &self.angle_source {
            AngleSource::Fixed(angle) => *angle,
            AngleSource::Fov(track) => Angle::of_fov(track.get(cx)),
            AngleSource::Hfov(track) => Angle::of_fov(lens::horizontal_fov(track.get(cx), 1.0 / cx.outline().aspect)),
            AngleSource::Focal(track) => Angle::of_focal(track.get(cx)),
            AngleSource::Hold(..) => Angle::of_fov(45.0),
        };
        self.zoomed(angle, cx)
    }

    #[inline]
    pub fn zoomed(&self, angle: Angle, cx: &mut impl Timed) -> Angle {
        self.zoom.as_ref().map_or(angle, |zoom| Angle::of_focal(angle.focal * zoom.get(cx)))
    }

    #[inline]
    pub fn angle(&self, cx: &mut impl Sampler) -> Angle {
        let angle = match &self.angle_source {
            AngleSource::Fixed(angle) if self.zoom.is_none() => return *angle,
            AngleSource::Hold(id, height) => {
                let (extent, range) = (cx.drawn_extent(*id), cx.position(*id).distance(cx.position(RoleId::CAMERA)));
                let (half, depth) = if extent.round {
                    (extent.radius, (range * range - extent.radius * extent.radius).max(0.0).sqrt())
                } else {
                    (0.5 * (extent.top - extent.bottom), range)
                };
                let tangent = half / (depth.max(1e-12) * height.get(cx));
                self.zoomed(Angle::of_fov(lens::fov_of_tangent(tangent)), cx)
            }
            _ => self.authored(cx),
        };
        // A track stops just short of the angle's own limits, so being that close counts as clamped.
        let horizontal = matches!(self.angle_source, AngleSource::Hfov(_))
            .then(|| lens::horizontal_fov(angle.fov, cx.outline().aspect));
        if [Some(angle.fov), horizontal]
            .into_iter()
            .flatten()
            .any(|fov| !(FOV_RANGE[0] * 1.0001..=FOV_RANGE[1] - 1e-4).contains(&fov))
        {
            cx.note(RoleId::CAMERA, NoteKind::LensClamped, angle.fov);
        }
        angle
    }

    /// The whole lens, focused from `camera`.
    #[inline]
    pub fn eval(&self, cx: &mut impl Sampler, camera: &Pose) -> Lens {
        let Angle { fov, focal } = cx.angle();
        let focus = self.focus.as_ref().and_then(|stops| {
            let (from, to, share) = stops.around(cx);
            let mut depth = |plane: &Plane| match plane {
                Plane::Depth(track) => Some(track.get(cx)),
                Plane::On(target) if !target.is_far() => {
                    Some(target.seen_from(camera.position.into(), cx).dot(DVec3::from(camera.forward())).max(self.near))
                }
                _ => None,
            };
            if share == 0.0 { depth(from) } else { pull_focus(depth(from), depth(to), share) }
        });
        let f_number = self.f_number.get(cx);
        let shutter = self.shutter.0.get(cx) * self.shutter.1;
        let manual = self.iso.as_ref().map_or(0.0, |iso| {
            lens::exposure_value(2.8, 1.0 / 60.0, 100.0)
                - lens::exposure_value(f_number, shutter.max(1e-9), iso.get(cx))
        });
        let exposure = self.exposure.get(cx) + manual;
        Lens { fov, focal, aspect: cx.outline().aspect, f_number, focus, shutter, exposure, near: self.near }
    }
}

/// Mixes two depths of focus as a focus ring does: evenly in their reciprocals.
pub(crate) fn pull_focus(from: Option<f64>, to: Option<f64>, share: f64) -> Option<f64> {
    let [from, to] = [from, to].map(|depth| depth.map_or(0.0, f64::recip));
    Some(from + (to - from) * share).filter(|&power| power > 1e-30).map(f64::recip)
}
