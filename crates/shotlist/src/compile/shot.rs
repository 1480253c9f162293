//! Shots, and the staging that they share with the film.

use super::{Compiler, Fields, STAGING, Scope};
use crate::film::{Plan, ShotPlan};
use crate::role::{self, Who};
use crate::{Shot, blend, expect, lens, subtitle};
use shotlist_math::Time;
use shotlist_text::form;
use std::collections::BTreeMap;
use std::sync::Arc;

form! { SHOT "Shot" + STAGING, "One set-up, from one cut to the next. Plain times in it count from its start." {
    "name": Text => "Its name.",
    "length": Duration => "How long it plays.",
    "setup": Text => "A named set-up for its camera and lens. The shot's own keys replace the set-up's.",
    "actors": Named(&Table(&role::ACTOR)) => "Keys of actors, replaced for this shot alone.",
    "hold": Any(&[Text, List(&Text)]) => "Actors and groups that stand still and fire nothing during it. They then go on from where they stood.",
    "cut": Choice(&["hard"]) => "Says that a jump into this shot is meant.",
    "blend": blend::BLEND_OR_DURATION => "Moves the camera and lens in from where the last shot ended; for the first shot, from the game's camera.",
    "dissolve": Duration => "Dissolves from the last shot's final picture.",
    "fade_up": Duration => "Fades up from black.",
    "fade_down": Duration => "Fades down to black.",
    "subtitles": Named(&List(&Table(&subtitle::LINE))) => "More subtitles, by language.",
    "expect": List(&Table(&expect::EXPECT)) => "What `shotlist check` must find true of it.",
    "allow": List(&Text) => "Check codes that are not findings in this shot.",
}}

form! { SETUP "Set-up", "A camera and lens that shots can share. Its times count from the shot that uses it." {
    "camera": Table(&role::CAMERA) => "Where the camera is and how it aims.",
    "lens": Table(&lens::LENS) => "The lens.",
}}

impl<'d> Compiler<'d> {
    pub(super) fn open_shots(&mut self, film: Fields<'d>) -> Option<Vec<Fields<'d>>> {
        match film.get("shots") {
            Some(node) if node.is_table() => {
                self.error(node.place, "`shots` must be a list", "write [[shots]], with double brackets")
            }
            Some(node) => self.list(node, 1, |c, shot| c.open(shot, &SHOT)),
            None => self.error(film.node.place, "the film has no shots", "add [[shots]] with a `name` and a `length`"),
        }
    }

    /// Reads what other parts of the film need to know of the shots: when they play and whom they hold.
    pub(super) fn describe_shots(&mut self, shots: &[Fields], spans: &[[Time; 2]]) {
        let mut parts = vec![Vec::new(); self.plan.actors.len()];
        for (part, actor) in self.plan.actors.iter().enumerate() {
            actor.owner.into_iter().for_each(|owner| parts[owner].push(part));
        }
        for (&fields, &[start, end]) in shots.iter().zip(spans) {
            let mut held = self.optional(fields, "hold", Self::troupe).unwrap_or_default();
            let mut next = 0;
            while next < held.len() && self.spend(1, fields.node.place).is_some() {
                held.extend_from_slice(&parts[held[next]]);
                next += 1;
            }
            held.sort_unstable();
            held.dedup();
            let shot = Shot {
                name: self.required(fields, "name", Self::string).unwrap_or_default(),
                start,
                end,
                hard_cut: self.optional(fields, "cut", |c, node| c.choice(node, &[("hard", ())])).is_some(),
                blend: Time::ZERO,
                dissolve: self.span_or(fields, "dissolve", Time::ZERO),
                held,
                expectations: Vec::new(),
                allow: self.optional(fields, "allow", |c, node| c.each(node.items(), Self::string)).unwrap_or_default(),
                place: fields.node.place,
            };
            self.plan.starts.times.push(start);
            self.plan.shots.push(shot);
        }
    }

    pub(super) fn shot_scope(&self, index: usize) -> Scope {
        let shot = &self.plan.shots[index];
        Scope { span: [shot.start, shot.end], shot: Some(index), ..Scope::default() }
    }

    /// Reads what spans the film. `whole` is false when only its set is wanted, for a shot made at run time.
    pub(super) fn stage_film(&mut self, film: Fields, whole: bool) {
        let mut wide = ShotPlan::default();
        self.restage(film, &mut wide);
        self.plan.lens = wide.lens.unwrap_or_else(|| self.plan.lens.clone());
        self.plan.lighting = wide.lighting.unwrap_or_default();
        self.plan.sky = wide.sky.unwrap_or_default();
        self.plan.visor = wide.visor;
        self.plan.blend_out = self.optional(film, "blend_out", Self::blend);
        self.film_overlays(film);
        if whole {
            self.plan.effects = self.effects(film);
            self.titles(film);
            self.sounds(film);
            self.subtitles(film);
        }
        self.participant_effects();
        self.plan.filters = self.filters;
        self.plan.remembering = Plan::remembering(
            self.plan.roles.iter().enumerate().map(|(slot, role)| (Who::from_slot(slot), role)),
            None,
        );
    }

    fn restage(&mut self, fields: Fields, plan: &mut ShotPlan) {
        let lens = plan.lens.clone().unwrap_or_else(|| self.plan.lens.clone());
        plan.lens = self.optional(fields, "lens", |c, node| c.lens(node, &lens)).map(Arc::new).or(plan.lens.take());
        plan.lighting = self.optional(fields, "light", Self::lighting).map(Arc::new);
        plan.sky = self.optional(fields, "sky", Self::sky).map(Arc::new);
        plan.visor = self.optional(fields, "visor", Self::visor).map(Arc::new);
    }

    pub(super) fn stage_shot(&mut self, index: usize, fields: Fields) {
        self.scope = self.shot_scope(index);
        self.filters = self.plan.filters;
        let mut plan = ShotPlan { index, ..ShotPlan::default() };
        let mut roles = BTreeMap::new();

        let setup = self
            .optional(fields, "setup", |c, node| c.lookup(node, "setups"))
            .and_then(|(_, node)| self.open(node, &SETUP));
        if let Some(setup) = setup {
            let lens = self.plan.lens.clone();
            plan.lens = self.optional(setup, "lens", |c, node| c.lens(node, &lens)).map(Arc::new);
        }
        for camera in [setup, Some(fields)].into_iter().flatten().filter_map(|fields| fields.get("camera")) {
            self.recast(Who::CAMERA, camera, &mut roles);
        }
        for entry in self.named(fields, "actors") {
            match self.actors.find(&entry.key) {
                Some(actor) => self.recast(Who::actor(actor), &entry.node, &mut roles),
                None if entry.key == "camera" => {
                    _ = self.error::<()>(
                        entry.place,
                        "`camera` is not an actor",
                        "write `camera.position`, not `actors.camera.position`",
                    )
                }
                None => _ = self.unknown_actor::<()>(&entry.key, entry.place),
            }
        }
        self.shot_overlays(fields, &mut roles);
        self.restage(fields, &mut plan);
        plan.effects = self.effects(fields);
        plan.fades = ["fade_up", "fade_down"].map(|key| self.span_or(fields, key, Time::ZERO).seconds());
        if plan.fades != [0.0; 2] {
            self.plan.effect_names.add("blackout");
        }
        plan.blend = self.optional(fields, "blend", Self::blend);
        self.plan.shots[index].blend = plan.blend.map_or(Time::ZERO, |blend| blend.length);
        self.titles(fields);
        self.sounds(fields);
        self.subtitles(fields);

        plan.remembering = Plan::remembering(roles.iter().map(|(&who, role)| (who, role)), Some(index));
        plan.roles = roles.into_iter().collect();
        plan.filters = self.filters;
        self.plan.shot_plans.push(plan);
        self.scope = self.film_scope();
    }
}
