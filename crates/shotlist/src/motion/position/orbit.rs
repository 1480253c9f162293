//! Standing off from a subject: a bearing, and a distance that may be solved from its size on screen.

use super::follow::is_in_actors_axes;
use super::{AnyPosition, PositionForm};
use crate::data::{PositionKind, Positioned, RoleId};
use crate::kit::{Channel, Fields, MixedKeys, Quantity, Reader, Sampler, Track, Variant};
use crate::motion::target::{TARGET, Target, middle_of, read_near_target};
use glam::DVec3;
use shotlist_math::{framing, lens, rotation, sphere};
use shotlist_text::form;

form! { ORBIT "Orbit position", "Stands off from a subject, and by default looks at it. Give one of `range`, `radii`, `height`, `width`, `angle` and `fill`; keys of any are splined as logarithms. Sizes go through the live lens, so a zoom with a fixed `height` is a dolly zoom. By size, and with no `offset`, a model is framed about the middle of its body." {
    "orbit": TARGET => "An actor, bone, group or point.",
    "offset": Track(&Point) => "From the subject to the point that is orbited, in world axes.",
    "range": Track(&Length) => "The distance.",
    "radii": Track(&Number) => "The distance in radii of the subject, 1.03 at least.",
    "height": Track(&Number) => "The share of the picture's height that the subject fills.",
    "width": Track(&Number) => "The nominal share of the frame's width that its `size` takes.",
    "angle": Track(&Number) => "The share of the vertical field of view that it fills.",
    "fill": Track(&Number) => "The share of the frame that every member of a group must fit in.",
    "azimuth": Track(&Number) => "Degrees round from behind the subject (+Z), anticlockwise from above.",
    "elevation": Track(&Number) => "Degrees above it.",
    "direction": Track(&Point) => "Instead: the way from here to the subject. Keys turn by the shortest arc.",
    "axes": Choice(&["world", "actor"]) => "The axes of `azimuth`, `elevation` and `direction`. Default `\"world\"`.",
    "phase": Track(&Number) => "Instead: the angle from the key light, 0 for a full disc and 180 for an eclipse.",
    "tilt": Track(&Number) => "Turns that phase upwards about the light.",
    "swing": Track(&Number) => "Instead: signed degrees sideways from dead in the subject's shadow, to cross an eclipse.",
    "lift": Track(&Number) => "Degrees upwards from the shadow.",
}}

#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Range,
    Radii,
    Height,
    Width,
    Angle,
    Fill,
}

enum Bearing {
    Angles([Track<1>; 2]),
    Direction(Track<3>),
    Directions(MixedKeys<DVec3>),
    Phase([Track<1>; 2]),
    Swing([Track<1>; 2]),
}

struct Orbit {
    subject: Target,
    offset: Track<3>,
    /// Whether a model is framed about the middle of its body, and not about its origin.
    frames_body: bool,
    measure: Measure,
    amount: Track<1>,
    bearing: Bearing,
    axes: Option<RoleId>,
}

pub(super) const VARIANT: Variant<AnyPosition> = Variant { keys: &["orbit"], form: &ORBIT, read };

fn read(c: &mut Reader, fields: Fields) -> Option<AnyPosition> {
    let subject = c.required(fields, "orbit", read_near_target);
    let bearing = bearing(c, fields);
    let key = c.exactly_one(fields, &["range", "radii", "height", "width", "angle", "fill"])?;
    let share = Quantity::ANY.within(1e-9, 1e6).logarithmic();
    let (measure, quantity) = match key {
        "range" => (Measure::Range, Quantity::RANGE),
        "radii" => (Measure::Radii, share.within(sphere::CLOSEST, 1e12)),
        "height" => (Measure::Height, share),
        "width" => (Measure::Width, share),
        "angle" => (Measure::Angle, share),
        _ => (Measure::Fill, share),
    };
    let amount = c.required(fields, key, |c, node| c.track(node, quantity))?;
    let (subject, place) = (subject?, fields.node.place);
    match (measure, subject.actor()) {
        (Measure::Range, _) => {}
        (Measure::Fill, None) if matches!(subject, Target::Group(_)) => {}
        (_, Some(id)) => c.needs_size(id, place),
        _ => {
            return c.error(
                place,
                format!("`{key}` needs a subject with a size"),
                "orbit one actor, or give `range`, or `fill` for a group",
            );
        }
    }
    c.needs.extend((!matches!(measure, Measure::Range | Measure::Radii)).then_some(Channel::Lens));
    let axes = match (is_in_actors_axes(c, fields), subject.actor()) {
        (false, _) => None,
        (true, None) => return c.error(place, "a point or a group has no axes", "orbit one actor, or remove `axes`"),
        (true, actor) => actor,
    };
    c.needs.extend(axes.map(Channel::Aim));
    let offset = c.track_or(fields, "offset", Quantity::LENGTH, [0.0; 3]);
    // An author who gives an offset has already said what point to frame.
    let by_size = !matches!(measure, Measure::Range | Measure::Radii);
    let frames_body = by_size && !fields.has("offset") && !matches!(subject, Target::Bone(..));
    Some(Box::new(Orbit { subject, offset, frames_body, measure, amount, bearing: bearing?, axes }))
}

fn bearing(c: &mut Reader, fields: Fields) -> Option<Bearing> {
    let families = [["azimuth", "elevation"], ["phase", "tilt"], ["swing", "lift"], ["direction"; 2]];
    let given = families.map(|[first, second]| if fields.has(first) { first } else { second });
    let mut pair = |family: usize| families[family].map(|key| c.track_or(fields, key, Quantity::ANY, [0.0]));
    let bearing = match given.iter().position(|key| fields.has(key)) {
        Some(1) => Bearing::Phase(pair(1)),
        Some(2) => Bearing::Swing(pair(2)),
        Some(3) => c.required(fields, "direction", |c, node| {
            if node.get("keys").is_none() {
                return c.track(node, Quantity::LENGTH).map(Bearing::Direction);
            }
            c.mixed_keys(node, Reader::direction, |direction| direction.to_array().into()).map(Bearing::Directions)
        })?,
        _ => Bearing::Angles(pair(0)),
    };
    c.at_most_one(fields, &given);
    c.needs.extend(matches!(bearing, Bearing::Phase(_) | Bearing::Swing(_)).then_some(Channel::KeyLight));
    Some(bearing)
}

impl Orbit {
    /// The centre and radius of a sphere that holds an actor.
    fn sphere(&self, cx: &mut dyn Sampler, id: RoleId) -> (DVec3, f64) {
        let (origin, extent) = (cx.position(id), cx.drawn_extent(id));
        if self.frames_body { (origin + cx.middle_offset(id), extent.middle_radius) } else { (origin, extent.radius) }
    }

    /// The point that it goes round, before its offset.
    fn centre(&self, cx: &mut dyn Sampler) -> DVec3 {
        match &self.subject {
            Target::Actor(id) if self.frames_body => self.sphere(cx, *id).0,
            Target::Group(members) => middle_of(members.iter().map(|&actor| self.sphere(cx, RoleId::actor(actor)))),
            other => other.seen_from(DVec3::ZERO, cx),
        }
    }

    /// The rotation that faces the subject.
    fn facing(&self, cx: &mut dyn Sampler) -> [f64; 4] {
        let mut pair = |tracks: &[Track<1>; 2]| tracks.each_ref().map(|track| track.get(cx));
        let level = |direction: DVec3| framing::level_aim(direction.into(), [0.0, 0.0, -1.0]).rotation;
        let facing = match &self.bearing {
            // From the angles themselves, so that a crane can pass straight overhead without a flip.
            Bearing::Angles(tracks) => {
                let [azimuth, elevation] = pair(tracks);
                rotation::from_angles([azimuth, -elevation, 0.0])
            }
            Bearing::Direction(track) => level(track.eval(cx).into()),
            Bearing::Directions(stops) => {
                let (from, to, share) = stops.around(cx);
                let turn = rotation::slerp(rotation::IDENTITY, rotation::arc(from.to_array(), to.to_array()), share);
                level(rotation::rotate(turn, from.to_array()).into())
            }
            Bearing::Phase(tracks) => {
                let [phase, tilt] = pair(tracks);
                return level(-DVec3::from(sphere::by_phase(cx.key_light().into(), phase, tilt)));
            }
            Bearing::Swing(tracks) => {
                let [swing, lift] = pair(tracks);
                return level(-DVec3::from(sphere::by_swing(cx.key_light().into(), swing, lift)));
            }
        };
        self.axes.map_or(facing, |id| rotation::compose(cx.aim(id), facing))
    }

    fn range(&self, cx: &mut dyn Sampler, centre: DVec3, facing: [f64; 4]) -> f64 {
        let amount = self.amount.get(cx);
        let extent = self.subject.actor().map(|id| cx.drawn_extent(id)).unwrap_or_default();
        match self.measure {
            Measure::Range => amount,
            Measure::Radii => amount * extent.radius,
            Measure::Width => cx.projection().range_for_width(extent.size, amount),
            Measure::Height if extent.round => framing::distance_for_sphere(extent.radius, amount, cx.angle().fov),
            Measure::Height => framing::distance_for_height(extent.top - extent.bottom, amount, cx.angle().fov),
            Measure::Angle => {
                let fov = cx.angle().fov;
                let radius = if self.frames_body { extent.middle_radius } else { extent.radius };
                framing::distance_for_sphere_angle(radius, amount.min(lens::FOV_RANGE[1] / fov), fov)
            }
            Measure::Fill => {
                let slopes = cx.projection().half_size().map(|half| half * amount);
                let mut farthest = |id: RoleId| {
                    let (middle, radius) = self.sphere(cx, id);
                    let [x, y, z] = rotation::unrotate(facing, (middle - centre).into());
                    let back =
                        |off_axis: f64, slope: f64| z + (off_axis.abs() + radius * libm::hypot(1.0, slope)) / slope;
                    back(x, slopes[0]).max(back(y, slopes[1]))
                };
                match &self.subject {
                    Target::Group(members) => {
                        members.iter().map(|&actor| farthest(RoleId::actor(actor))).fold(0.0, f64::max)
                    }
                    single => single.actor().map_or(0.0, farthest),
                }
            }
        }
    }
}

impl PositionForm for Orbit {
    fn eval(&self, cx: &mut dyn Sampler, _: RoleId) -> Positioned {
        let centre = self.centre(cx) + DVec3::from(self.offset.eval(cx));
        let facing = self.facing(cx);
        let range = self.range(cx, centre, facing);
        Positioned::facing(centre + DVec3::from(rotation::rotate(facing, [0.0, 0.0, range])), facing)
    }

    fn kind(&self) -> PositionKind {
        PositionKind::Orbit { subjects: self.subject.actors() }
    }

    fn has_facing(&self) -> bool {
        true
    }
}
