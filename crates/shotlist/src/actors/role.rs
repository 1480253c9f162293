//! What the camera or an actor does: across the film, or in a shot that replaces some of it.

use super::appearance::{APPEARANCE, Appearance};
use super::curls::{CURLS, Curls, read_curls};
use crate::acting::clip::Clips;
use crate::acting::handling::Handling;
use crate::acting::performance::Performed;
use crate::camera::compensation::{COMPENSATE, Compensation, read_compensation};
use crate::camera::keep_in_view::{KEEP_IN_VIEW, KeepInView, read_keep_in_view};
use crate::camera::lens::LENS;
use crate::data::RoleId;
use crate::kit::{Fields, Quantity, Reader, Scope, Timed, Track};
use crate::motion::aim::{AIM, ATTITUDE, Aim, Attitude, read_aim, read_attitude};
use crate::motion::overlay::Overlay;
use crate::motion::participant::refuse_second_owner;
use crate::motion::position::{POSITION, Position, read_position};
use crate::motion::target::BONE;
use glam::DVec3;
use shotlist_math::{Pose, Time};
use shotlist_text::{Node, Place, form};
use std::sync::Arc;

form! { PLACEMENT "Placement", "Keys of both the camera and an actor." {
    "position": POSITION => "Where it is. Default `[0, 0, 0]`.",
    "aim": Any(&[Flag, AIM]) => "Which way it faces. By default, or with `false`, the way its position suggests, or else as its parent or the world does.",
    "attitude": Table(&ATTITUDE) => "Pitch and bank laid over the aim.",
    "parent": Any(&[Text, Flag, Table(&BONE)]) => "An actor, `\"camera\"` or a bone that carries it; `false` for none. It also passes on scale and visibility.",
    "view_offset": Track(&Point) => "A slide along its own axes that leaves the aim alone.",
    "half_turn": Flag => "Turns it 180° about Y: for a camera on a head that faces +Z.",
}}

form! { CAMERA "Camera" + PLACEMENT, "The camera." {
    "keep_in_view": Any(&[Text, Flag, Table(&KEEP_IN_VIEW)]) => "Pulls the camera in when something hides this actor; `false` for never.",
} advice: advise_on_camera }

fn advise_on_camera(key: &str) -> Option<String> {
    LENS.find(key).map(|_| format!("`{key}` belongs to the lens: write `lens.{key}`"))
}

form! { ACTOR "Actor" + PLACEMENT + APPEARANCE, "The keys of an actor that a shot may replace." {
    "scale": Any(&[Track(&Number), Track(&Numbers(3))]) => "One factor, or one for each of its own axes.",
    "size": Length => "The length that solvers and `width` go by. Default: the longest side of its body.",
    "visible": Track(&Flag) => "Whether it is drawn. A number or signal counts from 0.5 up.",
    "live": Flag => "Whether the game moves it. Its position and aim are then a stand-in for previews.",
    "pose": CURLS => "For a hand: a named pose, five curls, or keys of either.",
    "compensate": Table(&COMPENSATE) => "Keeps everything that it carries the same size on screen as the lens changes.",
}}

#[derive(Clone)]
pub(crate) struct Parent {
    pub id: RoleId,
    pub bone: Option<Arc<str>>,
    pub place: Place,
}

/// Everything that is written of the camera or of one actor. Clones are shallow, so a shot pays only for the roles and
/// keys that it replaces.
#[derive(Clone)]
pub(crate) struct Role {
    pub position: Arc<Position>,
    pub aim: Option<Arc<Aim>>,
    pub attitude: Option<Arc<Attitude>>,
    pub parent: Option<Parent>,
    /// Where a copy sits in its array. It is applied between the parent's pose and the role's own.
    pub mount: Option<Pose>,
    pub half_turn: bool,
    pub view_offset: Option<Track<3>>,
    /// They are in the order in which they are applied.
    pub overlays: Arc<[Overlay]>,
    pub keep_in_view: Option<KeepInView>,
    pub live: bool,
    /// The name that the host's world knows it by.
    pub landmark: Option<Arc<str>>,
    pub scale: Scale,
    pub size: Option<f64>,
    pub visible: Track<1>,
    /// When a spawned thing appears and when it is gone.
    pub life: Option<[Time; 2]>,
    pub appearance: Appearance,
    /// How characters hand it on. From the first time that one does, this replaces its position and aim.
    pub handling: Option<Arc<Handling>>,
    pub curls: Option<Arc<Curls>>,
    pub compensation: Option<Compensation>,
}

#[derive(Clone)]
pub(crate) enum Scale {
    Uniform(Track<1>),
    Axes(Track<3>),
}

impl Scale {
    pub fn constant(&self) -> Option<DVec3> {
        match self {
            Self::Uniform(track) => track.constant().map(|[scale]| DVec3::splat(scale)),
            Self::Axes(track) => track.constant().map(DVec3::from),
        }
    }

    #[inline(always)]
    pub fn eval(&self, cx: &mut impl Timed) -> DVec3 {
        match self {
            Self::Uniform(track) => DVec3::splat(track.get(cx)),
            Self::Axes(track) => track.eval(cx).into(),
        }
    }
}

impl Role {
    /// Its own scale now, with its character's.
    #[inline]
    pub fn scale_now(&self, cx: &mut impl Timed) -> DVec3 {
        self.scale.eval(cx) * self.appearance.stature.unwrap_or(1.0)
    }

    /// Where it starts, if its actions decide where it is.
    pub fn performed_start(&self) -> Option<DVec3> {
        self.position.form_as::<Performed>()?.0.start()
    }

    /// The lists of clips whose root motion moves it. A shot that says where it is leaves the film's out.
    pub fn travelling_clips(&self) -> impl Iterator<Item = &Arc<Clips>> {
        let film_wide = self.appearance.travel.iter().filter(|_| self.position.source.shot.is_none());
        film_wide
            .chain(self.appearance.clips.iter().filter(|clips| clips.travel.is_some() && clips.source.shot.is_some()))
    }

    /// The actor and the standard bone that a prop is parented to.
    pub fn standard_socket(&self) -> Option<(RoleId, shotlist_pose::Bone)> {
        let parent = self.parent.as_ref().filter(|_| self.appearance.acting.is_none())?;
        Some((parent.id, shotlist_pose::Bone::from_name(parent.bone.as_deref()?)?))
    }

    /// Whether it faces as its position says, having no aim of its own.
    pub fn faces_by_position(&self) -> bool {
        self.aim.is_none() && self.position.form.has_facing()
    }
}

impl Default for Role {
    fn default() -> Self {
        Self {
            position: Arc::new(Position::at([0.0; 3])),
            aim: None,
            attitude: None,
            parent: None,
            mount: None,
            half_turn: false,
            view_offset: None,
            overlays: Arc::default(),
            keep_in_view: None,
            live: false,
            landmark: None,
            scale: Scale::Uniform(Track::of(1.0)),
            size: None,
            visible: Track::of(1.0),
            life: None,
            appearance: Appearance::default(),
            handling: None,
            curls: None,
            compensation: None,
        }
    }
}

/// Reads a table of the camera or of an actor over what its role has so far.
pub(crate) fn override_role(c: &mut Reader, id: RoleId, node: &Node, role: &mut Role) {
    let owner = id.index().and_then(|actor| c.outline.actors[actor].owner);
    c.within(Scope { role: Some(id), owner, ..c.scope.clone() }, |c| {
        if let Some(fields) = c.open(node, if id == RoleId::CAMERA { &CAMERA } else { &ACTOR }) {
            read_role(c, fields, role);
        }
    });
}

/// Reads whichever keys are there into the role of the scope's actor.
pub(crate) fn read_role(c: &mut Reader, fields: Fields, role: &mut Role) {
    if let Some(position) = c.optional(fields, "position", read_position) {
        role.position = Arc::new(position);
    }
    role.aim = c
        .optional(fields, "aim", |c, node| c.unless_false(node, |c, node| read_aim(c, node).map(Arc::new)))
        .unwrap_or(role.aim.take());
    role.attitude = c.optional(fields, "attitude", read_attitude).map(Arc::new).or(role.attitude.take());
    role.view_offset =
        c.optional(fields, "view_offset", |c, node| c.track(node, Quantity::LENGTH)).or(role.view_offset.take());
    role.half_turn = c.optional(fields, "half_turn", Reader::flag).unwrap_or(role.half_turn);
    role.parent =
        c.optional(fields, "parent", |c, node| c.unless_false(node, read_parent)).unwrap_or(role.parent.take());
    refuse_second_owner(c, fields);
    if c.role() == RoleId::CAMERA {
        let keep = |c: &mut Reader, node: &Node| c.unless_false(node, read_keep_in_view);
        role.keep_in_view = c.optional(fields, "keep_in_view", keep).unwrap_or(role.keep_in_view);
        return;
    }
    role.appearance.read(c, fields);
    if let Some(scale) = c.optional(fields, "scale", read_scale) {
        role.scale = scale;
    }
    role.size = c.optional(fields, "size", |c, node| c.scalar(node, Quantity::SIZE)).or(role.size);
    c.replace_track(fields, "visible", Quantity::FLAG, &mut role.visible);
    role.live = c.optional(fields, "live", Reader::flag).unwrap_or(role.live);
    role.curls = c.optional(fields, "pose", read_curls).map(Arc::new).or(role.curls.take());
    role.compensation = c.optional(fields, "compensate", read_compensation).or(role.compensation);
}

fn read_parent(c: &mut Reader, node: &Node) -> Option<Parent> {
    if !node.is_table() {
        return Some(Parent { id: c.actor(node)?, bone: None, place: node.place });
    }
    let fields = c.open(node, &BONE)?;
    let id = RoleId::actor(c.required(fields, "actor", Reader::actor_index)?);
    Some(Parent { id, bone: c.optional(fields, "bone", |c, node| c.bone_named(id, node)), place: node.place })
}

fn read_scale(c: &mut Reader, node: &Node) -> Option<Scale> {
    // It is one factor for each axis if any value in it is a list.
    let first_key = node.get("keys").and_then(|keys| keys.items().first()?.get("value"));
    let samples = ["value", "gain", "offset", "from", "to"].into_iter().filter_map(|key| node.get(key));
    let quantity = Quantity::ANY.within(0.0, 1e12);
    if samples.chain(first_key).chain([node]).any(|sample| sample.list().is_some()) {
        c.track(node, quantity).map(Scale::Axes)
    } else {
        c.track(node, quantity).map(Scale::Uniform)
    }
}
