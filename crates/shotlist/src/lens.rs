//! The lens as written, and at an instant.

use crate::Lens;
use crate::compile::{Channel, Compiler, Fields, Quantity, parse_length};
use crate::inspect::NoteKind;
use crate::role::Who;
use crate::signal::Signals;
use crate::stage::Sampler;
use crate::target::{TARGET, Target};
use crate::track::{Stops, Track, Written};
use glam::DVec3;
use shotlist_math::lens::{self, FOV_RANGE, GAUGE};
use shotlist_math::{Interpolation, Pose};
use shotlist_text::Node;
use shotlist_text::form;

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

/// One angle in both of its forms, so that whichever was written stays exact.
#[derive(Clone, Copy, Default)]
pub(crate) struct Angle {
    pub fov: f64,
    pub focal: f64,
}

impl Angle {
    pub fn of_fov(fov: f64) -> Self {
        let fov = fov.clamp(FOV_RANGE[0], FOV_RANGE[1]);
        Self { fov, focal: lens::focal(fov) }
    }

    fn of_focal(focal: f64) -> Self {
        match lens::fov(focal) {
            fov if (FOV_RANGE[0]..=FOV_RANGE[1]).contains(&fov) => Self { fov, focal },
            fov => Self::of_fov(fov),
        }
    }

    /// The tangent of half the field of view.
    #[inline]
    pub fn tangent(self) -> f64 {
        0.5 * GAUGE / self.focal
    }
}

#[derive(Clone)]
enum AngleSource {
    Fixed(Angle),
    Fov(Track<1>),
    Hfov(Track<1>),
    Focal(Track<1>),
    Hold(Who, Track<1>),
}

#[derive(Clone)]
enum Plane {
    Infinity,
    Depth(Track<1>),
    On(Target),
}

#[derive(Clone)]
pub(crate) struct LensPlan {
    angle_source: AngleSource,
    zoom: Option<Track<1>>,
    f_number: Track<1>,
    focus: Option<std::sync::Arc<Stops<Plane>>>,
    /// The track, and the seconds in one of its units.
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

impl Compiler<'_> {
    pub(crate) fn lens(&mut self, node: &Node, base: &LensPlan) -> Option<LensPlan> {
        let fields = self.open(node, &LENS)?;
        let mut lens = base.clone();
        lens.angle_source = self.angle_source(fields).unwrap_or(lens.angle_source);
        lens.zoom = self.optional(fields, "zoom", |c, node| c.track(node, FACTOR)).or(lens.zoom);
        lens.iso = self.optional(fields, "iso", |c, node| c.track(node, FACTOR)).or(lens.iso);
        lens.focus = self.optional(fields, "focus", Self::focus).map(Into::into).or(lens.focus);
        lens.near = self.scalar_or(fields, "near", Quantity::LENGTH.within(1e-6, 1e12), lens.near);
        self.retrack(fields, "f_number", Quantity::ANY.within(0.1, 1e4), &mut lens.f_number);
        self.retrack(fields, "exposure", Quantity::ANY.within(-60.0, 60.0), &mut lens.exposure);
        lens.shutter = match self.at_most_one(fields, &["shutter", "shutter_angle"]) {
            Some(key @ "shutter") => (self.track_or(fields, key, Quantity::SECONDS, [0.0]), 1.0),
            Some(key) => (
                self.track_or(fields, key, Quantity::ANY.within(0.0, 3600.0), [0.0]),
                1.0 / (360.0 * self.plan.rate.fps()),
            ),
            None => lens.shutter,
        };
        Some(lens)
    }

    fn angle_source(&mut self, fields: Fields) -> Option<AngleSource> {
        if let Some(height) = fields.get("height").filter(|_| !fields.has("hold")) {
            return self.error(height.place, "`height` goes with `hold`", "name the actor to hold at that size");
        }
        let key = self.at_most_one(fields, &["fov", "hfov", "focal", "hold"])?;
        if key == "hold" {
            let who = Who::actor(self.required(fields, key, Self::prop)?);
            self.needs_size(who, fields.node.place);
            return Some(AngleSource::Hold(who, self.track_or(fields, "height", FACTOR, [0.6])));
        }
        let quantity = if key == "focal" { Quantity::ANY.within(0.00105, 137_509.0) } else { ANGLE };
        let track = self.required(fields, key, |c, node| c.track(node, quantity))?;
        Some(match (key, track.constant()) {
            ("fov", Some([fov])) => AngleSource::Fixed(Angle::of_fov(fov)),
            ("fov", None) => AngleSource::Fov(track),
            ("focal", Some([focal])) => AngleSource::Fixed(Angle::of_focal(focal)),
            ("focal", None) => AngleSource::Focal(track),
            _ => AngleSource::Hfov(track),
        })
    }

    fn focus(&mut self, node: &Node) -> Option<Stops<Plane>> {
        let is_depth = |node: &Node| {
            node.text()
                .map_or(node.list().is_none() && node.get("actor").is_none(), |text| parse_length(text).is_some())
        };
        let plane = |c: &mut Self, node: &Node| match node.text() {
            Some("infinity") => Some(Plane::Infinity),
            _ if is_depth(node) => c.track(node, Quantity::RANGE).map(Plane::Depth),
            _ => c.target(node).map(Plane::On),
        };
        let mut values = node.get("keys").map_or(&[][..], Node::items).iter().filter_map(|key| key.get("value"));
        if values.all(is_depth) {
            let key = Written { at: self.scope.span[0], value: plane(self, node)?, ease: None, place: node.place };
            return Some(Stops::new(vec![key], Interpolation::Monotone));
        }
        self.stops(node, plane, |_| Vec::new())
    }
}

impl LensPlan {
    pub fn is_constant(&self) -> bool {
        let tracks = [&self.f_number, &self.shutter.0, &self.exposure].into_iter().chain(&self.zoom).chain(&self.iso);
        let is_set = |stops: &Stops<Plane>| match &stops.keys[..] {
            [Written { value: Plane::Depth(depth), .. }] => depth.constant().is_some(),
            keys => matches!(keys, [Written { value: Plane::Infinity, .. }]),
        };
        matches!(self.angle_source, AngleSource::Fixed(_))
            && self.focus.as_deref().is_none_or(is_set)
            && tracks.map(Track::constant).all(|value| value.is_some())
    }

    pub fn needs(&self) -> Vec<Channel> {
        if let AngleSource::Hold(who, _) = self.angle_source {
            vec![Channel::Position(who), Channel::Position(Who::CAMERA)]
        } else {
            Vec::new()
        }
    }

    /// The angle as far as it is written down; a held size counts as the default lens.
    #[inline]
    pub fn authored(&self, signals: &mut Signals) -> Angle {
        let time = signals.time;
        let angle = match &self.angle_source {
            AngleSource::Fixed(angle) => *angle,
            AngleSource::Fov(track) => Angle::of_fov(track.get(signals, time)),
            AngleSource::Hfov(track) => {
                Angle::of_fov(lens::horizontal_fov(track.get(signals, time), 1.0 / signals.plan.aspect))
            }
            AngleSource::Focal(track) => Angle::of_focal(track.get(signals, time)),
            AngleSource::Hold(..) => Angle::of_fov(45.0),
        };
        self.zoomed(angle, signals)
    }

    #[inline]
    fn zoomed(&self, angle: Angle, signals: &mut Signals) -> Angle {
        self.zoom.as_ref().map_or(angle, |zoom| Angle::of_focal(angle.focal * zoom.get(signals, signals.time)))
    }

    #[inline]
    pub fn angle(&self, cx: &mut Sampler) -> Angle {
        let angle = match &self.angle_source {
            AngleSource::Fixed(angle) if self.zoom.is_none() => return *angle,
            AngleSource::Hold(who, height) => {
                let (extent, range) = (cx.drawn_extent(*who), cx.position(*who).distance(cx.position(Who::CAMERA)));
                let (half, depth) = if extent.round {
                    (extent.radius, (range * range - extent.radius * extent.radius).max(0.0).sqrt())
                } else {
                    (0.5 * (extent.top - extent.bottom), range)
                };
                let tangent = half / (depth.max(1e-12) * height.get(&mut cx.signals, cx.time));
                self.zoomed(Angle::of_fov(lens::fov_of_tangent(tangent)), &mut cx.signals)
            }
            _ => self.authored(&mut cx.signals),
        };
        // The tracks' own limits are a hair inside the angle's.
        let horizontal =
            matches!(self.angle_source, AngleSource::Hfov(_)).then(|| lens::horizontal_fov(angle.fov, cx.plan.aspect));
        if [Some(angle.fov), horizontal]
            .into_iter()
            .flatten()
            .any(|fov| !(FOV_RANGE[0] * 1.0001..=FOV_RANGE[1] - 1e-4).contains(&fov))
        {
            cx.note(Who::CAMERA, NoteKind::LensClamped, angle.fov);
        }
        angle
    }

    /// The whole lens, focused from `camera`.
    #[inline]
    pub fn eval(&self, cx: &mut Sampler, camera: &Pose) -> Lens {
        let (Angle { fov, focal }, time) = (cx.angle(), cx.time);
        let focus = self.focus.as_ref().and_then(|stops| {
            let (from, to, share) = stops.around(time);
            let mut depth = |plane: &Plane| match plane {
                Plane::Depth(track) => Some(track.get(&mut cx.signals, time)),
                Plane::On(target) if !target.is_far() => Some(
                    target
                        .seen_from(camera.position.into(), cx, time)
                        .dot(DVec3::from(camera.forward()))
                        .max(self.near),
                ),
                _ => None,
            };
            if share == 0.0 { depth(from) } else { pull_focus(depth(from), depth(to), share) }
        });
        let f_number = self.f_number.get(&mut cx.signals, time);
        let shutter = self.shutter.0.get(&mut cx.signals, time) * self.shutter.1;
        let manual = self.iso.as_ref().map_or(0.0, |iso| {
            lens::exposure_value(2.8, 1.0 / 60.0, 100.0)
                - lens::exposure_value(f_number, shutter.max(1e-9), iso.get(&mut cx.signals, time))
        });
        let exposure = self.exposure.get(&mut cx.signals, time) + manual;
        Lens { fov, focal, aspect: cx.plan.aspect, f_number, focus, shutter, exposure, near: self.near }
    }
}

/// Mixes two depths of focus as a focus ring does: evenly in their reciprocals.
pub(crate) fn pull_focus(from: Option<f64>, to: Option<f64>, share: f64) -> Option<f64> {
    let [from, to] = [from, to].map(|depth| depth.map_or(0.0, f64::recip));
    Some(from + (to - from) * share).filter(|&power| power > 1e-30).map(f64::recip)
}
