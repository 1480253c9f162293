//! The standard shots of a conversation, solved from the people in it.

use super::{AnyPosition, PositionForm};
use crate::data::{PositionKind, Positioned, RoleId};
use crate::kit::{Channel, Fields, Quantity, Reader, Sampler, Track, Variant};
use glam::DVec3;
use shotlist_math::framing;
use shotlist_text::{Node, form};

form! { COVERAGE "Coverage", "A standard shot of a standing character, with headroom and look room. All coverage of one pair stays on one side of the line between them." {
    "cover": Choice(&["close-up", "medium", "wide", "over-shoulder", "two-shot"]) => "The kind of shot.",
    "on": Text => "The character that it shows.",
    "with": Text => "The character that they face. Without one, the line is the way they face.",
    "side": Choice(&["left", "right"]) => "The side of the line, looking from whichever of the two is defined first. Default `\"right\"`.",
    "angle": Track(&Number) => "Degrees off the line: default 30 for a single, and 90 for a two-shot. An over-the-shoulder shot solves its own.",
    "closeness": Track(&Number) => "Times as large as usual. Key it to push in.",
    "rise": Track(&Length) => "How far above the eyes the camera is.",
    "eyes": Length => "The height of the eyes above the character's origin. Default: 93% of the way up the body.",
}}

#[derive(Clone, Copy, PartialEq)]
enum Framing {
    /// One person. The numbers are the frame's height in body heights, and how far down the frame the eyes are.
    Single(f64, f64),
    OverShoulder,
    TwoShot,
}

const FRAMINGS: [(&str, Framing); 5] = [
    ("close-up", Framing::Single(0.3, 0.38)),
    ("medium", Framing::Single(0.6, 0.28)),
    ("wide", Framing::Single(1.35, 0.2)),
    ("over-shoulder", Framing::OverShoulder),
    ("two-shot", Framing::TwoShot),
];

/// How far from the middle of the frame a face sits, away from where it looks.
const LOOK_ROOM: f64 = 0.12;

struct Coverage {
    framing: Framing,
    on: RoleId,
    with: Option<RoleId>,
    /// 1 if the camera is on the right of the line from `on`, and −1 if on the left.
    side: f64,
    angle: Track<1>,
    closeness: Track<1>,
    rise: Track<1>,
    eyes: Option<f64>,
}

pub(super) const VARIANT: Variant<AnyPosition> = Variant { keys: &["cover"], form: &COVERAGE, read };

fn read(c: &mut Reader, fields: Fields) -> Option<AnyPosition> {
    let framing = c.required(fields, "cover", |c, node| c.choice(node, &FRAMINGS))?;
    let single = matches!(framing, Framing::Single(..));
    let person = |c: &mut Reader, node: &Node| c.located(node).inspect(|&id| c.needs_size(id, node.place));
    let with =
        if single { c.optional(fields, "with", Reader::located) } else { Some(c.required(fields, "with", person)?) };
    let on = c.required(fields, "on", person)?;
    let side = c.optional(fields, "side", |c, node| c.choice(node, &[("left", -1.0), ("right", 1.0)])).unwrap_or(1.0);
    c.needs.push(Channel::Lens);
    c.needs.extend(with.is_none().then_some(Channel::Aim(on)));
    Some(Box::new(Coverage {
        framing,
        on,
        with,
        side: if with.is_some_and(|with| with < on) { -side } else { side },
        angle: c.track_or(fields, "angle", Quantity::ANY.within(0.0, 180.0), [if single { 30.0 } else { 90.0 }]),
        closeness: c.track_or(fields, "closeness", Quantity::ANY.within(0.01, 100.0), [1.0]),
        rise: c.track_or(fields, "rise", Quantity::LENGTH, [0.0]),
        eyes: c.optional(fields, "eyes", |c, node| c.scalar(node, Quantity::LENGTH)),
    }))
}

impl Coverage {
    /// Where a character's eyes are, and how tall the character is.
    fn measure(&self, cx: &mut dyn Sampler, id: RoleId) -> (DVec3, f64) {
        let extent = cx.drawn_extent(id);
        let height = (extent.top - extent.bottom).max(1e-6);
        (cx.position(id) + DVec3::Y * self.eyes.unwrap_or(extent.top - 0.07 * height), height)
    }
}

impl PositionForm for Coverage {
    fn eval(&self, cx: &mut dyn Sampler, _: RoleId) -> Positioned {
        let (eyes, height) = self.measure(cx, self.on);
        let other = match self.with {
            Some(with) => self.measure(cx, with).0 - eyes,
            None => shotlist_math::rotation::rotate(cx.aim(self.on), [0.0, 0.0, -1.0]).into(),
        };
        let line = other.with_y(0.0).normalize_or(DVec3::NEG_Z);
        let (across, apart) = (line.cross(DVec3::Y) * self.side, other.with_y(0.0).length().max(0.2 * height));
        let [angle, closeness, rise] = [&self.angle, &self.closeness, &self.rise].map(|track| track.get(cx));
        let (sin, cos) = libm::sincos(angle.to_radians());
        let lens = cx.projection();
        let [half_width, half_height] = lens.half_size();
        let distance_for = |frame_height: f64| frame_height / (2.0 * half_height * closeness);
        // From the right of the line, a character looks towards the right of the frame.
        let look_room = 0.5 - self.side * LOOK_ROOM;
        let (subject, stand, mark) = match self.framing {
            Framing::Single(share, y) => {
                (DVec3::ZERO, (line * cos + across * sin) * distance_for(share * height), [look_room, y])
            }
            Framing::OverShoulder => {
                let back = distance_for(0.45 * height);
                // Far enough out that the two heads are a good third of the frame apart.
                let out = (0.36 * 2.0 * half_width * back * (back + apart) / apart).min(back + apart);
                (DVec3::ZERO, other + line * back + across * out, [look_room, 0.32])
            }
            Framing::TwoShot => {
                let frame_height = (0.8 * height).max((apart + 0.8 * height) * half_height / half_width);
                (0.5 * other, 0.5 * other + (line * cos + across * sin) * distance_for(frame_height), [0.5, 0.28])
            }
        };
        let stand = stand + DVec3::Y * rise;
        Positioned::facing(eyes + stand, framing::level_aim((subject - stand).into(), lens.ray(mark)).rotation)
    }

    fn kind(&self) -> PositionKind {
        PositionKind::Coverage { on: self.on.index(), with: self.with.and_then(RoleId::index) }
    }

    fn has_facing(&self) -> bool {
        true
    }
}
