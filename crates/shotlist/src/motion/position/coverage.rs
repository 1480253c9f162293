//! The standard shots of a conversation.
//!
//! On characters, preparing searches for the view, and this only looks that up. On any other actor the view is worked
//! out here, from the actor's box.

use super::{AnyPosition, PositionForm};
use crate::data::{Adjustment, Cover, PositionKind, Positioned, RoleId};
use crate::kit::{Channel, Clock, Fields, Quantity, Reader, Sampler, Timed, Track, Variant};
use crate::motion::target::{BONE, Target, read_target};
use glam::DVec3;
use shotlist_math::framing;
use shotlist_text::{Node, form};
use std::sync::Arc;

form! { COVERAGE "Coverage", "A standard shot, with headroom and look room. On a character it finds the face, a clear view of it and a lens. All coverage of one pair stays on one side of the line between them." {
    "cover": Choice(&Cover::NAMES) => "The kind of shot.",
    "on": Any(&[Text, List(&Text), Table(&BONE)]) => "Whom it shows. A wide may take a list, a group takes a list or a group's name, and an insert may take a bone.",
    "with": Text => "The character that they face. Without one, the line is the way they face.",
    "side": Choice(&["left", "right"]) => "The side of the line, looking from whichever of the two is defined first. Default `\"right\"`.",
    "steady": Choice(&["locked", "drift"]) => "Whether it stays still, or drifts after the face. By default it drifts only if the face would leave its place.",
    "angle": Track(&Number) => "Degrees off the line: about 30 for a single, and 90 for a two-shot. On a box, an over-the-shoulder shot solves its own.",
    "closeness": Track(&Number) => "Times as large as usual. Key it to push in.",
    "rise": Track(&Length) => "How far above the eyes the camera is.",
    "eyes": Length => "The height of the eyes above the actor's origin. Default: where a character's are, or else 93% of the way up the body.",
}}

/// How far from the middle of the frame a face sits, away from where it looks.
pub(crate) const LOOK_ROOM: f64 = 0.12;

/// What a body is taken to measure when the host does not open models.
const USUAL_HEIGHT: f64 = 1.75;

#[derive(Clone)]
pub(crate) struct Coverage {
    pub cover: Cover,
    pub on: RoleId,
    pub bone: Option<Arc<str>>,
    pub with: Option<RoleId>,
    /// The rest of a group.
    pub others: Vec<RoleId>,
    /// 1 if the camera is on the right of the line from `on`, and −1 if on the left.
    pub side: f64,
    pub drifts: Option<bool>,
    pub angle: Option<Track<1>>,
    pub closeness: Track<1>,
    pub rise: Option<Track<1>>,
    pub eyes: Option<f64>,
    /// Whether preparing is to search for its view.
    pub is_searched: bool,
}

pub(super) const VARIANT: Variant<AnyPosition> = Variant { keys: &["cover"], form: &COVERAGE, read };

fn read(c: &mut Reader, fields: Fields) -> Option<AnyPosition> {
    let cover =
        c.required(fields, "cover", |c, node| c.choice(node, &Cover::ALL.map(|cover| (cover.name(), cover))))?;
    let needs_pair = cover.is_over() || matches!(cover, Cover::TwoShot | Cover::PointOfView);
    let with = if needs_pair {
        Some(c.required(fields, "with", Reader::located)?)
    } else {
        c.optional(fields, "with", Reader::located)
    };
    let (mut members, bone) = c.required(fields, "on", |c, node| read_subjects(c, node, cover))?;
    let on = members.remove(0);
    let with = with.or_else(|| (!members.is_empty()).then(|| members.remove(0)));
    let is_searched =
        c.role() == RoleId::CAMERA && (cover > Cover::TwoShot || c.outline.character_actors.contains(&on));
    for (key, id) in [("with", with.filter(|_| needs_pair)), ("on", Some(on))] {
        id.filter(|_| !is_searched)
            .zip(fields.get(key))
            .into_iter()
            .for_each(|(id, node)| c.needs_size(id, node.place));
    }
    let is_left =
        c.optional(fields, "side", |c, node| c.choice(node, &[("left", true), ("right", false)])).unwrap_or(false);
    c.needs.push(Channel::Lens);
    c.needs.extend(with.is_none().then_some(Channel::Aim(on)));
    Some(Box::new(Coverage {
        bone,
        others: members,
        drifts: c.optional(fields, "steady", |c, node| c.choice(node, &[("locked", false), ("drift", true)])),
        angle: c.optional(fields, "angle", |c, node| c.track(node, Quantity::ANY.within(0.0, 180.0))),
        closeness: c.track_or(fields, "closeness", Quantity::ANY.within(0.01, 100.0), [1.0]),
        rise: c.optional(fields, "rise", |c, node| c.track(node, Quantity::LENGTH)),
        eyes: c.optional(fields, "eyes", |c, node| c.scalar(node, Quantity::LENGTH)),
        is_searched,
        ..Coverage::plain(cover, on, with, is_left)
    }))
}

/// One actor or more, and the bone of an insert.
fn read_subjects(c: &mut Reader, node: &Node, cover: Cover) -> Option<(Vec<RoleId>, Option<Arc<str>>)> {
    match cover {
        Cover::Group | Cover::Wide if cover == Cover::Group || node.list().is_some() => {
            let members: Vec<RoleId> = c.members(node)?.into_iter().map(RoleId::actor).collect();
            c.needs.extend(members.iter().copied().map(Channel::Position));
            if members.is_empty() {
                c.expected(node, "some actors", "[\"ana\", \"bo\", \"cy\"]")
            } else {
                Some((members, None))
            }
        }
        Cover::Insert if node.get("bone").is_some() => {
            let Target::Bone(id, bone) = read_target(c, node)? else { return None };
            Some((vec![id], Some(bone)))
        }
        _ => Some((vec![c.located(node)?], None)),
    }
}

impl Coverage {
    /// A shot with none of its numbers written.
    pub fn plain(cover: Cover, on: RoleId, with: Option<RoleId>, is_left: bool) -> Self {
        let side = if is_left == with.is_some_and(|with| with < on) { 1.0 } else { -1.0 };
        let (bone, others, drifts, angle, rise, eyes) = Default::default();
        Self {
            cover,
            on,
            bone,
            with,
            others,
            side,
            drifts,
            angle,
            closeness: Track::of(1.0),
            rise,
            eyes,
            is_searched: true,
        }
    }

    /// The actors whose faces it is meant to show.
    pub fn faces(&self) -> impl Iterator<Item = RoleId> {
        let shows_both = matches!(self.cover, Cover::TwoShot | Cover::Wide | Cover::Group | Cover::WalkAndTalk);
        let own = Some(self.on).filter(|_| self.cover != Cover::Insert);
        own.into_iter().chain(self.with.filter(|_| shows_both)).chain(self.others.iter().copied())
    }

    /// Its `angle` and its `rise`, if they are written, and its `closeness`.
    pub fn keys(&self, cx: &mut (impl Timed + ?Sized)) -> ([Option<f64>; 2], f64) {
        (
            [self.angle.as_ref().map(|track| track.get(cx)), self.rise.as_ref().map(|track| track.get(cx))],
            self.closeness.get(cx),
        )
    }

    /// The camera from what preparing found. Keys that have changed since the shot opened move it from there.
    fn searched(&self, cx: &mut dyn Sampler) -> Option<Positioned> {
        let (framing, is_live) = cx.framing().map(|(framing, is_live)| (framing.clone(), is_live))?;
        let ([angle, rise], closeness) = self.keys(cx);
        let ([first_angle, first_rise], first_closeness) = framing.keys;
        let change = |now: Option<f64>, first: Option<f64>| now.zip(first).map_or(0.0, |(now, first)| now - first);
        let keys = Adjustment {
            swing: -self.side * change(angle, first_angle),
            closeness: closeness / first_closeness,
            rise: change(rise, first_rise),
        };
        let pose = framing.camera(cx.clock(Clock::Screen), keys, cx.projection());
        let moved = if is_live { cx.position(self.on) - framing.origin } else { DVec3::ZERO };
        Some(Positioned::facing(DVec3::from(pose.position) + moved, pose.rotation))
    }

    /// Where a character's eyes are, and how tall the character is.
    fn measure(&self, cx: &mut dyn Sampler, id: RoleId) -> (DVec3, f64) {
        let mut extent = cx.drawn_extent(id);
        if self.is_searched && extent.size == 0.0 {
            extent.top = USUAL_HEIGHT;
        }
        let height = (extent.top - extent.bottom).max(1e-6);
        (cx.position(id) + DVec3::Y * self.eyes.unwrap_or(extent.top - 0.07 * height), height)
    }
}

impl PositionForm for Coverage {
    fn eval(&self, cx: &mut dyn Sampler, _: RoleId) -> Positioned {
        if let Some(found) = self.is_searched.then(|| self.searched(cx)).flatten() {
            return found;
        }
        let (eyes, height) = self.measure(cx, self.on);
        let other = match self.with {
            Some(with) => self.measure(cx, with).0 - eyes,
            None => shotlist_math::rotation::rotate(cx.aim(self.on), [0.0, 0.0, -1.0]).into(),
        };
        let line = other.with_y(0.0).normalize_or(DVec3::NEG_Z);
        let (across, apart) = (line.cross(DVec3::Y) * self.side, other.with_y(0.0).length().max(0.2 * height));
        let ([angle, rise], closeness) = self.keys(cx);
        let angle = angle.unwrap_or(if matches!(self.cover, Cover::TwoShot | Cover::Group | Cover::Profile) {
            90.0
        } else {
            30.0
        });
        let (sin, cos) = libm::sincos(angle.to_radians());
        let lens = cx.projection();
        let [half_width, half_height] = lens.half_size();
        let distance_for = |frame_height: f64| frame_height / (2.0 * half_height * closeness);
        // From the right of the line, a character looks towards the right of the frame.
        let look_room = 0.5 - self.side * LOOK_ROOM;
        // A single is given by the frame's height in body heights, and by how far down the frame the eyes are.
        let single = |share: f64, y: f64| {
            (DVec3::ZERO, (line * cos + across * sin) * distance_for(share * height), [look_room, y])
        };
        let (subject, stand, mark) = match self.cover {
            Cover::CloseUp | Cover::Insert => single(0.3, 0.38),
            Cover::Medium | Cover::Profile | Cover::PointOfView | Cover::WalkAndTalk => single(0.6, 0.28),
            Cover::Wide => single(1.35, 0.2),
            Cover::OverShoulder | Cover::OverSeated => {
                let back = distance_for(0.45 * height);
                // Far enough out that the two heads are a good third of the frame apart.
                let out = (0.36 * 2.0 * half_width * back * (back + apart) / apart).min(back + apart);
                (DVec3::ZERO, other + line * back + across * out, [look_room, 0.32])
            }
            Cover::TwoShot | Cover::Group => {
                let frame_height = (0.8 * height).max((apart + 0.8 * height) * half_height / half_width);
                (0.5 * other, 0.5 * other + (line * cos + across * sin) * distance_for(frame_height), [0.5, 0.28])
            }
        };
        let stand = stand + DVec3::Y * rise.unwrap_or(0.0);
        Positioned::facing(eyes + stand, framing::level_aim((subject - stand).into(), lens.ray(mark)).rotation)
    }

    fn kind(&self) -> PositionKind {
        PositionKind::Coverage {
            cover: self.cover,
            on: self.on.index(),
            with: self.with.and_then(RoleId::index),
            faces: self.faces().filter_map(RoleId::index).collect(),
        }
    }

    fn has_facing(&self) -> bool {
        true
    }
}
