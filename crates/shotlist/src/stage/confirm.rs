//! Confirms the names that only the measurements of a film's models can: bones, nodes, morphs and clips.

use super::prepare::Preparer;
use crate::actors::role::Role;
use crate::data::{IndexedModel, RoleId, Warning, WarningKind};
use crate::kit::Mention;
use glam::DVec3;
use shotlist_math::Time;
use shotlist_pose::matches_pattern;
use shotlist_text::{Place, suggest};

#[derive(Clone, Copy)]
enum Kind {
    Bone,
    Node,
    Morph,
    Clip,
}

impl Kind {
    fn noun(self) -> &'static str {
        ["bone", "node", "morph", "clip"][self as usize]
    }

    /// If a model lacks the name, those that it has.
    fn alternatives<'a>(self, indexed: &'a IndexedModel, name: &str) -> Option<Vec<&'a str>> {
        let model = &indexed.model;
        match self {
            Self::Bone | Self::Node => {
                indexed.node(name).is_none().then(|| model.bones().iter().map(String::as_str).collect())
            }
            Self::Clip => {
                indexed.clip(name).is_none().then(|| model.clips().iter().map(|clip| clip.0.as_str()).collect())
            }
            Self::Morph => {
                let rig = model.rig().filter(|_| indexed.morphs(name).is_empty())?;
                let names: std::collections::BTreeSet<&str> =
                    rig.morphs.iter().map(|morph| morph.name.as_str()).collect();
                Some(names.into_iter().collect())
            }
        }
    }
}

impl Preparer<'_> {
    pub fn confirm_names(&mut self) {
        let plan = self.plan;
        for &Mention { id, shot, place } in &plan.outline.needed_sizes {
            if self.prepared.extent_at(plan.role_in(shot, id), DVec3::ONE).size <= 0.0 {
                let hint = "give it a `size` or a shape; a model is measured only by a host that opens models";
                self.error(place, format!("this needs the size of `{}`, which has none", self.name(id)), hint);
            }
        }
        for (Mention { id, shot, place }, name) in &plan.outline.needed_bones {
            self.confirm(Kind::Bone, *id, plan.role_in(*shot, *id), name, *place);
        }
        for (_, id, role) in plan.all_roles() {
            for clip in role.appearance.clips.iter().flat_map(|clips| &clips.list) {
                self.confirm(Kind::Clip, id, role, &plan.outline.clip_names.list[clip.name], clip.place);
            }
            for tracks in role.appearance.tracks.iter() {
                tracks.nodes.iter().for_each(|(name, node)| self.confirm(Kind::Node, id, role, name, node.place));
                tracks.morphs.iter().for_each(|(name, (_, place))| self.confirm(Kind::Morph, id, role, name, *place));
            }
        }
        plan.outline.needed_nodes.iter().for_each(|(body, pattern, place)| self.confirm_hidden(*body, pattern, *place));
    }

    fn confirm(&mut self, kind: Kind, id: RoleId, role: &Role, name: &str, place: Place) {
        let body = role.appearance.body.filter(|&body| self.plan.outline.is_model(Some(body)));
        let hint = match body.map(|body| self.prepared.bodies[body].model.clone()) {
            None => "give the actor a `model`".to_owned(),
            Some(None) => return,
            Some(Some(indexed)) => match kind.alternatives(&indexed, name) {
                Some(known) => suggest(name, known, kind.noun()),
                None if matches!(kind, Kind::Clip) => return self.read_keys(&indexed, id, name, place),
                None => return,
            },
        };
        self.error(place, format!("`{}` has no {} `{name}`", self.name(id), kind.noun()), hint);
    }

    /// A model reads a clip's keys when they are first asked for, and sampling must not be the first to ask.
    fn read_keys(&mut self, model: &IndexedModel, id: RoleId, name: &str, place: Place) {
        if let Some(Err(cause)) = model.clip(name).and_then(|(index, _)| model.model.keys(index)) {
            self.error(
                place,
                format!("cannot use the clip `{name}` of `{}`: {cause}", self.name(id)),
                "mend the model, or play another clip",
            );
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
