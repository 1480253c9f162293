//! What an actor looks like, as apart from where it is.
//!
//! A new property is a key in `APPEARANCE`, and a field of `Appearance`, of `Look` and of `ActorState`. The compiler
//! then points out the functions here that must handle it.

use super::body::{MODEL, SHAPE, hiding, read_body};
use super::character::read_character;
use super::lamp::{LAMP, Lamp, read_lamp};
use super::material::{MATERIAL, Material, read_actor_material};
use super::nodes::{ModelTracks, NODE};
use crate::acting::clip::{CLIP, Clips, read_clips};
use crate::acting::{ACTING, Acting};
use crate::data::{ActorState, RoleId, Surface};
use crate::kit::{Changes, Fields, Outline, Reader, Timed};
use shotlist_text::{Node, form};
use std::sync::Arc;

form! { APPEARANCE "Appearance" + MATERIAL + ACTING, "What an actor looks like." {
    "shape": Any(&[Text, SHAPE]) => "A generated shape, or the name of one. With no shape or model, an actor is an invisible point.",
    "model": Any(&[Text, Table(&MODEL)]) => "A glTF, VRM, FBX or OBJ file.",
    "character": Text => "Instead: a named character to play.",
    "material": Text => "A named material. The material keys beside it replace its own.",
    "light": Any(&[Flag, Table(&LAMP)]) => "A light that it carries; `false` for none.",
    "clips": Any(&[Text, List(&Table(&CLIP))]) => "The animation of its model: one clip, or a sequence. A character plays it between its actions, and by default idles.",
    "nodes": Named(&Table(&NODE)) => "Nodes of its model to move or hide, by name.",
    "morphs": Named(&Track(&Number)) => "The weights of its model's morph targets, by name. They replace those of its clips.",
}}

#[derive(Clone, Default)]
pub(crate) struct Appearance {
    pub body: Option<usize>,
    pub material: Material,
    /// The actor whose material it shows in place of its own: a finger shows its hand's.
    pub material_of: Option<RoleId>,
    pub lamp: Option<Arc<Lamp>>,
    pub clips: Option<Arc<Clips>>,
    /// Its film-wide clips, if they have root motion. That goes on moving it in a shot that replaces them.
    pub travel: Option<Arc<Clips>>,
    pub tracks: Option<Arc<ModelTracks>>,
    /// Every character has one.
    pub acting: Option<Arc<Acting>>,
    /// The scale of its character, if it plays one.
    pub stature: Option<f64>,
    /// Its body as written. `body` also hides the nodes that `tracks` never shows, so that they do not count in its size.
    written_body: Option<usize>,
}

/// The fields of an [`ActorState`] that an appearance decides, at one instant.
#[derive(Clone, Copy)]
pub(crate) struct Look {
    pub body: Option<usize>,
    pub surface: Surface,
}

/// A look that is known ahead of time, or is known but for its surface.
pub(crate) enum KnownLook {
    Whole(Look),
    /// Its own material changes.
    ExceptMaterial(Look),
    /// It shows the material of this actor.
    ExceptMaterialOf(Look, RoleId),
}

impl Appearance {
    /// That of a part which Shotlist makes, such as a finger or a counter's digit. It takes only its material from its
    /// owner, so a property that should reach such parts belongs in `Material`.
    pub fn of_part(body: Option<usize>, material: Material, material_of: Option<RoleId>) -> Self {
        Self { body, material, material_of, written_body: body, ..Self::default() }
    }

    /// Reads whichever keys are there, and keeps what the others had.
    pub fn read(&mut self, c: &mut Reader, fields: Fields) {
        let Self { body, material, material_of, lamp, clips, travel, tracks, acting, stature, written_body } = self;
        *written_body = read_character(c, fields).unwrap_or_else(|| read_body(c, fields)).or(*written_body).or(*body);
        *stature = written_body.and_then(|body| c.outline.characters.get(&body)).map(|character| character.scale);
        if fields.has("nodes") || fields.has("morphs") {
            Arc::make_mut(tracks.get_or_insert_default()).read(c, fields);
        }
        *body = written_body.map(|body| hiding(c, body, tracks.iter().flat_map(|tracks| tracks.always_hidden())));
        if read_actor_material(c, fields, material) {
            *material_of = None;
        }
        let read_light = |c: &mut Reader, node: &Node| c.unless_false(node, |c, node| read_lamp(c, node).map(Arc::new));
        *lamp = c.optional(fields, "light", read_light).unwrap_or(lamp.take());
        *clips = c.optional(fields, "clips", read_clips).map(Arc::new).or(clips.take());
        if stature.is_some() && clips.as_ref().is_none_or(|clips| clips.list.is_empty()) {
            *clips = Some(Arc::new(Clips::idle(c, fields.node.place)));
        }
        let travels = clips.as_ref().is_some_and(|clips| clips.travel.is_some());
        if c.scope.shot.is_none() {
            *travel = clips.clone().filter(|_| travels);
        }
        if stature.is_some() || travels || Acting::is_in(fields) {
            Arc::make_mut(acting.get_or_insert_default()).read(c, fields);
        }
    }

    /// Its look now. `material` is its own, or that of the actor that it takes its material from.
    #[inline(always)]
    pub fn look(&self, material: &Material, cx: &mut impl Timed) -> Look {
        Look { body: self.body, surface: material.eval(cx, cx.outline().is_model(self.body)) }
    }

    /// What sampling need not work out again. It is `None` if there is a light, clips, or any other property besides the
    /// material that is not constant. The whole look is then worked out for each frame.
    pub fn known_look(&self, outline: &Outline) -> Option<KnownLook> {
        // Every field is named, so that a new one cannot be overlooked.
        let Self {
            body,
            material,
            material_of,
            lamp: None,
            clips: None,
            travel: _,
            tracks: None,
            acting: None,
            stature: _,
            written_body: _,
        } = self
        else {
            return None;
        };
        let surface = material.constant(outline.is_model(*body));
        let look = Look { body: *body, surface: surface.unwrap_or_default() };
        Some(match (material_of, surface) {
            (Some(other), _) => KnownLook::ExceptMaterialOf(look, *other),
            (None, None) => KnownLook::ExceptMaterial(look),
            (None, Some(_)) => KnownLook::Whole(look),
        })
    }

    /// Notes when it may change by itself. The caller adds the changes of `material_of`.
    pub fn note_changes(&self, changes: &mut Changes) {
        let Self {
            body: _,
            material,
            material_of: _,
            lamp,
            clips,
            travel: _,
            tracks,
            acting,
            stature: _,
            written_body: _,
        } = self;
        tracks.iter().for_each(|tracks| tracks.note_changes(changes));
        material.note_changes(changes);
        lamp.iter().for_each(|lamp| lamp.note_changes(changes));
        if clips.is_some() || acting.is_some() {
            changes.always();
        }
    }

    /// Whether it adds entries to a frame's lights, clips or poses.
    pub fn adds_to_frame(&self) -> bool {
        self.lamp.is_some() || self.clips.is_some() || self.tracks.is_some() || self.acting.is_some()
    }
}

impl Look {
    #[inline(always)]
    pub fn write(&self, state: &mut ActorState) {
        let Self { body, surface } = *self;
        (state.body, state.surface) = (body, surface);
    }
}
