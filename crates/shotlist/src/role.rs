//! What the camera or an actor does: across the film, or in a shot that replaces some of it.

use crate::aim::{self, Aim, Attitude};
use crate::compile::{Compiler, Fields, Quantity, Scope};
use crate::film::Plan;
use crate::material::{self, Material};
use crate::overlay::Overlay;
use crate::position::{self, Position};
use crate::sightline::{self, KeepInView};
use crate::track::Track;
use crate::{body, clip, compensation, lighting, parts};
use shotlist_math::{Pose, Time};
use shotlist_text::Node;
use shotlist_text::Place;
use shotlist_text::form;
use std::collections::BTreeMap;
use std::sync::Arc;

form! { PLACEMENT "Placement", "Keys of both the camera and an actor." {
    "position": position::POSITION => "Where it is. Default `[0, 0, 0]`.",
    "aim": Any(&[Flag, aim::AIM]) => "Which way it faces. By default, or with `false`, the way its position suggests, or else as its parent or the world does.",
    "attitude": Table(&aim::ATTITUDE) => "Pitch and bank laid over the aim.",
    "parent": Any(&[Text, Flag, Table(&BONE)]) => "An actor, `\"camera\"` or a bone that carries it; `false` for none. It also passes on scale and visibility.",
    "view_offset": Track(&Point) => "A slide along its own axes that leaves the aim alone.",
    "half_turn": Flag => "Turns it 180° about Y: for a camera on a head that faces +Z.",
}}

form! { BONE "Bone", "A node of an actor's model." {
    "actor": Text => "The actor.",
    "bone": Text => "The node's name.",
}}

form! { CAMERA "Camera" + PLACEMENT, "The camera." {
    "keep_in_view": Any(&[Text, Flag, Table(&sightline::KEEP_IN_VIEW)]) => "Pulls the camera in when something hides this actor; `false` for never.",
}}

form! { ACTOR "Actor" + PLACEMENT + material::MATERIAL, "The keys of an actor that a shot may replace." {
    "shape": Any(&[Text, body::SHAPE]) => "A generated shape, or the name of one. With no shape or model, an actor is an invisible point.",
    "model": Any(&[Text, Table(&body::MODEL)]) => "A glTF file.",
    "material": Text => "A named material. The material keys beside it replace its own.",
    "scale": Any(&[Track(&Number), Track(&Numbers(3))]) => "One factor, or one for each of its own axes.",
    "size": Length => "The length that solvers and `width` go by. Default: the longest side of its body.",
    "visible": Track(&Flag) => "Whether it is drawn. A number or signal counts from 0.5 up.",
    "light": Any(&[Flag, Table(&lighting::LAMP)]) => "A light that it carries; `false` for none.",
    "clips": Any(&[Text, List(&Table(&clip::CLIP))]) => "The animation of its model: one clip, or a sequence.",
    "live": Flag => "Whether the game moves it. Its position and aim are then a stand-in for previews.",
    "pose": parts::CURLS => "For a hand: a named pose, five curls, or keys of either.",
    "compensate": Table(&compensation::COMPENSATE) => "Keeps everything that it carries the same size on screen as the lens changes.",
}}

/// The camera or an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Who(usize);

impl Who {
    pub const CAMERA: Self = Self(0);

    pub fn actor(index: usize) -> Self {
        Self(index + 1)
    }

    /// The actor's index; `None` for the camera.
    pub fn index(self) -> Option<usize> {
        self.0.checked_sub(1)
    }

    /// Its place in lists that have the camera first.
    pub fn slot(self) -> usize {
        self.0
    }

    pub fn from_slot(slot: usize) -> Self {
        Self(slot)
    }
}

#[derive(Clone)]
pub(crate) struct Parent {
    pub who: Who,
    pub bone: Option<Arc<str>>,
    pub place: Place,
}

/// Clones are shallow, so a shot pays only for the roles and keys that it replaces.
#[derive(Clone)]
pub(crate) struct Role {
    pub position: Arc<Position>,
    pub aim: Option<Arc<Aim>>,
    pub attitude: Option<Arc<Attitude>>,
    pub parent: Option<Parent>,
    /// Between the parent and the role: where a copy sits in its array.
    pub mount: Option<Pose>,
    pub half_turn: bool,
    pub view_offset: Option<Track<3>>,
    /// In the order of their layers.
    pub overlays: Arc<[Overlay]>,
    pub keep_in_view: Option<KeepInView>,
    pub live: bool,
    /// The name that the host's world knows it by.
    pub landmark: Option<Arc<str>>,
    pub scale: Scale,
    pub size: Option<f64>,
    pub visible: Track<1>,
    /// Outside these times it does not exist.
    pub life: Option<[Time; 2]>,
    pub body: Option<usize>,
    pub material: Material,
    /// The actor whose material it shows in place of its own: a finger shows its hand's.
    pub dressed_as: Option<Who>,
    pub lamp: Option<Arc<lighting::Lamp>>,
    pub clips: Option<Arc<clip::Clips>>,
    pub curls: Option<Arc<parts::Curls>>,
    pub compensation: Option<compensation::Compensation>,
}

#[derive(Clone)]
pub(crate) enum Scale {
    Uniform(Track<1>),
    Axes(Track<3>),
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
            body: None,
            material: Material::default(),
            dressed_as: None,
            lamp: None,
            clips: None,
            curls: None,
            compensation: None,
        }
    }
}

/// Something with a filter, which preparing must step through time.
pub(crate) enum Remembering {
    Position(Who, Arc<Position>),
    Aim(Who, Arc<Aim>),
    Overlay(Box<Overlay>),
    KeepInView(KeepInView),
}

impl Plan {
    /// The things with filters that were written in this shot, or at top level.
    pub fn remembering<'a>(roles: impl Iterator<Item = (Who, &'a Role)>, shot: Option<usize>) -> Vec<Remembering> {
        let wanted = |source: &crate::compile::Provenance| source.remembers && source.shot == shot;
        let mut found = Vec::new();
        for (who, role) in roles {
            found.extend(wanted(&role.position.source).then(|| Remembering::Position(who, role.position.clone())));
            found.extend(role.aim.clone().filter(|aim| wanted(&aim.source)).map(|aim| Remembering::Aim(who, aim)));
            found.extend(
                role.overlays
                    .iter()
                    .filter(|overlay| wanted(&overlay.source))
                    .map(|overlay| Remembering::Overlay(overlay.clone().into())),
            );
            found.extend(role.keep_in_view.filter(|keep| keep.shot == shot).map(Remembering::KeepInView));
        }
        found
    }
}

impl Compiler<'_> {
    /// Replaces keys of a role for the current shot.
    pub(crate) fn recast(&mut self, who: Who, node: &Node, roles: &mut BTreeMap<Who, Role>) {
        let owner = who.index().and_then(|actor| self.plan.actors[actor].owner);
        let role = roles.entry(who).or_insert_with(|| self.plan.roles[who.slot()].clone());
        self.within(Scope { who: Some(who), owner, ..self.scope.clone() }, |c| {
            if let Some(fields) = c.open(node, if who == Who::CAMERA { &CAMERA } else { &ACTOR }) {
                c.read_role(fields, role);
            }
        });
    }

    /// Reads whichever keys are there into the role of the scope's actor.
    pub(crate) fn read_role(&mut self, fields: Fields, role: &mut Role) {
        if let Some(position) = self.optional(fields, "position", Self::position) {
            role.position = Arc::new(position);
        }
        role.aim = self
            .optional(fields, "aim", |c, node| c.unless_false(node, |c, node| c.aim(node).map(Arc::new)))
            .unwrap_or(role.aim.take());
        role.attitude = self.optional(fields, "attitude", Self::attitude).map(Arc::new).or(role.attitude.take());
        role.view_offset =
            self.optional(fields, "view_offset", |c, node| c.track(node, Quantity::LENGTH)).or(role.view_offset.take());
        role.half_turn = self.optional(fields, "half_turn", Self::flag).unwrap_or(role.half_turn);
        role.parent =
            self.optional(fields, "parent", |c, node| c.unless_false(node, Self::parent)).unwrap_or(role.parent.take());
        self.refuse_second_owner(fields);
        if self.who() == Who::CAMERA {
            let keep = |c: &mut Self, node: &Node| c.unless_false(node, Self::keep_in_view);
            role.keep_in_view = self.optional(fields, "keep_in_view", keep).unwrap_or(role.keep_in_view);
            return;
        }
        role.body = self.body(fields).or(role.body);
        if self.dress(fields, &mut role.material) {
            role.dressed_as = None;
        }
        if let Some(scale) = self.optional(fields, "scale", Self::scale) {
            role.scale = scale;
        }
        role.size = self.optional(fields, "size", |c, node| c.scalar(node, Quantity::SIZE)).or(role.size);
        self.retrack(fields, "visible", Quantity::FLAG, &mut role.visible);
        let lamp = |c: &mut Self, node: &Node| c.unless_false(node, |c, node| c.lamp(node).map(Arc::new));
        role.lamp = self.optional(fields, "light", lamp).unwrap_or(role.lamp.take());
        role.clips = self.optional(fields, "clips", Self::clips).map(Arc::new).or(role.clips.take());
        role.live = self.optional(fields, "live", Self::flag).unwrap_or(role.live);
        role.curls = self.optional(fields, "pose", Self::curls).map(Arc::new).or(role.curls.take());
        role.compensation = self.optional(fields, "compensate", Self::compensation).or(role.compensation);
    }

    /// `false` switches a thing off, and `true` stands for an empty table: all the defaults.
    pub(crate) fn unless_false<T>(
        &mut self,
        node: &Node,
        read: impl FnOnce(&mut Self, &Node) -> Option<T>,
    ) -> Option<Option<T>> {
        match node.flag() {
            Some(false) => Some(None),
            Some(true) => read(self, &Node::table(node.place, Vec::new())).map(Some),
            None => read(self, node).map(Some),
        }
    }

    fn parent(&mut self, node: &Node) -> Option<Parent> {
        if !node.is_table() {
            return Some(Parent { who: self.actor(node)?, bone: None, place: node.place });
        }
        let fields = self.open(node, &BONE)?;
        let who = Who::actor(self.required(fields, "actor", Self::prop)?);
        Some(Parent { who, bone: self.optional(fields, "bone", |c, node| c.bone(who, node)), place: node.place })
    }

    /// A bone's name, which only preparing can confirm.
    pub(crate) fn bone(&mut self, who: Who, node: &Node) -> Option<Arc<str>> {
        let name = self.text(node)?;
        self.plan.bones.push((who, self.scope.shot, name.to_owned(), node.place));
        Some(name.into())
    }

    fn scale(&mut self, node: &Node) -> Option<Scale> {
        let first_key = node.get("keys").and_then(|keys| keys.items().first()?.get("value"));
        let samples = ["value", "gain", "offset", "from", "to"].into_iter().filter_map(|key| node.get(key));
        let quantity = Quantity::ANY.within(0.0, 1e12);
        if samples.chain(first_key).chain([node]).any(|sample| sample.list().is_some()) {
            self.track(node, quantity).map(Scale::Axes)
        } else {
            self.track(node, quantity).map(Scale::Uniform)
        }
    }
}
