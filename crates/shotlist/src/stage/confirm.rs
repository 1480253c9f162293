//! Confirms the names that only the measurements of a film's models can: bones, nodes, morphs and clips.

use super::prepare::{Preparer, with_file};
use crate::acting::gaze::Sight;
use crate::acting::performance::OWN_CLIPS;
use crate::actors::role::Role;
use crate::data::{Anatomy, Character, IndexedModel, Motion, RoleId, Shape, Warning, WarningKind, find_standard_clip};
use crate::kit::Mention;
use glam::DVec3;
use shotlist_math::Time;
use shotlist_pose::{Bone, StandardClip, matches_pattern};
use shotlist_text::{Place, suggest};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A name that an actor's model must have, and where it is written.
#[derive(Clone, Copy)]
struct Use<'a> {
    id: RoleId,
    role: &'a Role,
    noun: &'static str,
    name: &'a str,
    place: Place,
}

impl Preparer<'_> {
    pub fn confirm_names(&mut self) {
        let (plan, outline) = (self.plan, &self.plan.outline);
        for &Mention { id, shot, place } in &outline.needed_sizes {
            if self.prepared.extent_at(plan.role_in(shot, id), DVec3::ONE).size <= 0.0 {
                let hint = "give it a `size` or a shape; a model is measured only by a host that opens models";
                self.error(place, format!("this needs the size of `{}`, which has none", self.name(id)), hint);
            }
        }
        self.find_anatomies();
        let at = |Mention { id, shot, place }, noun, name| Use { id, role: plan.role_in(shot, id), noun, name, place };
        outline.needed_bones.iter().for_each(|(mention, name)| self.confirm_bone(at(*mention, "bone", name)));
        outline
            .needed_joints
            .iter()
            .for_each(|&(mention, bone)| self.confirm_joint(at(mention, "bone", bone.name()), bone));
        for &(mention, clip) in &outline.needed_clips {
            self.confirm_clip(at(mention, "clip", &outline.clip_names.list[clip]), clip);
        }
        for (shot, id, role) in plan.all_roles() {
            let (appearance, acting) = (&role.appearance, role.appearance.acting.as_deref());
            let performed = acting
                .and_then(|acting| acting.performance.as_deref())
                .filter(|_| shot.is_none() || appearance.body != plan.role_in(None, id).appearance.body);
            let layers = acting
                .iter()
                .flat_map(|acting| acting.layers.iter())
                .chain(performed.iter().flat_map(|performed| &performed.layers));
            let clips = appearance
                .clips
                .iter()
                .flat_map(|clips| &clips.list)
                .chain(performed.iter().flat_map(|performed| &performed.clips));
            for clip in clips.chain(layers.map(|layer| &layer.clip)).filter(|clip| clip.name != OWN_CLIPS) {
                self.confirm_clip(
                    Use { id, role, noun: "clip", name: &outline.clip_names.list[clip.name], place: clip.place },
                    clip.name,
                );
            }
            for tracks in appearance.tracks.iter() {
                tracks.nodes.iter().for_each(|(name, node)| {
                    self.confirm_node(Use { id, role, noun: "node", name, place: node.place })
                });
                tracks
                    .morphs
                    .iter()
                    .for_each(|(name, &(_, place))| self.confirm_morph(Use { id, role, noun: "morph", name, place }));
            }
        }
        outline.needed_nodes.iter().for_each(|(body, pattern, place)| self.confirm_hidden(*body, pattern, *place));
    }

    /// Finds the standard bones of every body that acts, or is looked at.
    fn find_anatomies(&mut self) {
        let plan = self.plan;
        for (shot, _, role) in plan.all_roles() {
            let Some(acting) = &role.appearance.acting else { continue };
            self.anatomy(role);
            for look in acting.looks.iter() {
                if let Some(Sight::Actor(id, _)) = look.to {
                    self.anatomy(plan.role_in(shot, id));
                }
            }
        }
    }

    fn anatomy(&mut self, role: &Role) -> Option<Arc<Anatomy>> {
        let (index, outline) = (role.appearance.body?, &self.plan.outline);
        let Shape::Model { file } = &outline.bodies[index].shape else { return None };
        if self.prepared.bodies[index].anatomy.is_none() {
            let character = outline.characters.get(&index);
            let anatomy = self.prepared.measurements.anatomy(file, outline.bodies[index].turn, character)?;
            character.into_iter().for_each(|character| self.confirm_character(character, &anatomy));
            self.prepared.bodies[index].anatomy = Some(anatomy);
        }
        self.prepared.bodies[index].anatomy.clone()
    }

    fn confirm_character(&mut self, character: &Character, anatomy: &Anatomy) {
        let lacks = |noun: &str, name: &str| format!("character `{}` has no {noun} `{name}`", character.name);
        for (file, place) in &character.library {
            if let Err(cause) = self.prepared.measurements.model(file) {
                self.error(
                    *place,
                    with_file("cannot use the library", file, &cause),
                    "mend that, or name another file",
                );
            }
        }
        for (_, name, place) in character.bones.iter().filter(|bone| anatomy.model.node(&bone.1).is_none()) {
            self.error(*place, lacks("node", name), suggest(name, node_names(&anatomy.model), "node"));
        }
        for (_, name, place) in character.clips.iter().filter(|clip| anatomy.clip_names().all(|known| known != clip.1))
        {
            self.error(*place, lacks("clip", name), suggest(name, anatomy.clip_names(), "clip"));
        }
    }

    /// The model that a name is looked for in. It is `None` if the host did not open it, or if there is none to open.
    fn model_for(&mut self, used: Use) -> Option<Arc<IndexedModel>> {
        if !self.plan.outline.is_model(used.role.appearance.body) {
            self.lacks(used, "give the actor a `model`".to_owned());
        }
        self.model_if_any(used)
    }

    /// The same, for clips and bones. On an actor with no model, those are the game's business.
    fn model_if_any(&self, used: Use) -> Option<Arc<IndexedModel>> {
        self.prepared.bodies[used.role.appearance.body?].model.clone()
    }

    fn lacks(&mut self, Use { id, noun, name, place, .. }: Use, hint: String) {
        self.error(place, format!("`{}` has no {noun} `{name}`", self.name(id)), hint);
    }

    fn lacks_standard_bone(&mut self, used: Use) {
        let key = format!("bones.{} = \"…\"", used.name);
        let hint = match used.role.appearance.body.and_then(|body| self.plan.outline.characters.get(&body)) {
            Some(character) => format!("name its node: `{key}` in [characters.{}]", character.name),
            None => format!("none was found; make it a character, and name the node with `{key}`"),
        };
        self.lacks(used, format!("{hint}. `shotlist info` lists the nodes"));
    }

    fn confirm_bone(&mut self, used: Use) {
        let Some(model) = self.model_if_any(used).filter(|model| model.node(used.name).is_none()) else { return };
        let is_standard = Bone::from_name(used.name).is_some();
        match is_standard.then(|| self.anatomy(used.role)).flatten() {
            Some(anatomy) if anatomy.standard_bone(used.name).is_some() => {}
            Some(_) => self.lacks_standard_bone(used),
            None => {
                let standard = Bone::named()
                    .map(|known| known.0)
                    .filter(|_| used.role.appearance.stature.is_some() && !is_standard);
                self.lacks(
                    used,
                    suggest(used.name, node_names(&model).chain(standard.map(|name| -> &str { name })), "bone"),
                );
            }
        }
    }

    fn confirm_joint(&mut self, used: Use, bone: Bone) {
        if self
            .model_for(used)
            .and_then(|_| self.anatomy(used.role))
            .is_some_and(|anatomy| anatomy.humanoid.own_node(bone).is_none())
        {
            self.lacks_standard_bone(used);
        }
    }

    fn confirm_node(&mut self, used: Use) {
        if let Some(model) = self.model_for(used).filter(|model| model.node(used.name).is_none()) {
            self.lacks(used, suggest(used.name, node_names(&model), "node"));
        }
    }

    fn confirm_morph(&mut self, used: Use) {
        let Some(model) = self.model_for(used).filter(|model| model.morphs(used.name).is_empty()) else { return };
        if let Some(rig) = model.model.rig() {
            let names: BTreeSet<&str> = rig.morphs.iter().map(|morph| morph.name.as_str()).collect();
            self.lacks(used, suggest(used.name, names, "morph"));
        }
    }

    /// Finds a clip, and keeps it for sampling.
    fn confirm_clip(&mut self, used: Use, clip: usize) {
        let (Some(model), Some(body)) = (self.model_if_any(used), used.role.appearance.body) else { return };
        if self.prepared.bodies[body].motions.contains_key(&clip) {
            return;
        }
        let (own, standard) = (model.clip(used.name).map(|found| found.0), StandardClip::from_name(used.name));
        let anatomy = if own.is_none() && standard.is_some() {
            self.anatomy(used.role)
        } else {
            self.prepared.bodies[body].anatomy.clone()
        };
        let found = match &anatomy {
            Some(anatomy) => anatomy.motion(used.name),
            None => own
                .or_else(|| find_standard_clip(&model, None, standard?))
                .map(|index| Motion::own(&model, index, None)),
        };
        match found {
            Some(Ok(motion)) => _ = self.prepared.bodies[body].motions.insert(clip, motion),
            Some(Err(cause)) => {
                let message = format!("cannot use the clip `{}` of `{}`: {cause}", used.name, self.name(used.id));
                self.error(used.place, message, "mend the model, or play another clip");
            }
            // A host that keeps its clips to itself gets the standard name, for its own animator.
            None if standard.is_some() && used.role.appearance.stature.is_some() => {}
            None => {
                let own = || model.model.clips().iter().map(|clip| clip.0.as_str()).collect();
                let known: Vec<&str> = anatomy.as_ref().map_or_else(own, |anatomy| anatomy.clip_names().collect());
                self.lacks(used, suggest(used.name, known, "clip"));
            }
        }
    }

    /// A pattern may be shared by models that lack what it hides, so only a plain name must be there.
    fn confirm_hidden(&mut self, body: usize, pattern: &str, place: Place) {
        let Some(indexed) = self.prepared.bodies[body].model.clone() else { return };
        let names = indexed.model.bones();
        if names.iter().any(|name| matches_pattern(pattern, name)) {
            return;
        }
        let hint = suggest(pattern.trim_matches('*'), names.iter().map(String::as_str), "node");
        if pattern.contains('*') {
            let warning = Warning { kind: WarningKind::NothingHidden, time: Time::ZERO, place };
            self.prepared.warn(
                self.film.document(),
                warning,
                format!("`{pattern}` matches no node of the model"),
                hint,
            );
        } else {
            self.error(place, format!("the model has no node `{pattern}`"), hint);
        }
    }
}

fn node_names(model: &IndexedModel) -> impl Iterator<Item = &str> {
    model.model.bones().iter().map(String::as_str)
}
