//! Reads a player's properties and its scene, and prepares its film for them.

use super::ShotlistPlayer;
use crate::actors::is_model;
use crate::convert::{self, family};
use crate::film::Opened;
use crate::overlay::Style;
use godot::classes::TranslationServer;
use godot::prelude::*;
use shotlist::inspect::Mouth;
use shotlist::{Film, Landmark, Model, Options, Stage, World};
use shotlist_cooked::Cooked;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

/// All that a stage depends on.
#[derive(Clone, PartialEq)]
pub struct Setting {
    cooked: PackedByteArray,
    options: Options,
    landmarks: BTreeMap<String, Landmark>,
}

struct Scene<'a>(&'a Cooked, &'a BTreeMap<String, Landmark>);

impl World for Scene<'_> {
    fn landmark(&self, name: &str) -> Option<Landmark> {
        self.1.get(name).copied()
    }

    fn model(&self, file: &Path) -> Result<Option<Arc<dyn Model>>, String> {
        self.0.model(file)
    }

    fn sound_length(&self, file: &Path) -> Result<Option<f64>, String> {
        self.0.sound_length(file)
    }

    fn mouth(&self, voice: &Path) -> Result<Option<Arc<Mouth>>, String> {
        self.0.mouth(voice)
    }
}

pub struct Ready {
    pub film: Opened,
    pub stage: Stage,
    pub nodes: HashMap<String, Gd<Node3D>>,
    /// Whether it has had to be prepared anew.
    pub is_new: bool,
}

/// Godot's names are in PascalCase, and a film's in kebab-case.
fn name_key(name: &str) -> String {
    name.to_lowercase().replace(['-', '_', ' '], "")
}

impl ShotlistPlayer {
    pub(super) fn style(&self) -> Style {
        Style {
            theme: self.theme.clone(),
            layer: self.layer,
            shows_subtitles: self.show_subtitles,
            shows_options: self.show_options,
        }
    }

    /// Prepares the film, unless nothing that it depends on has changed since the last time.
    pub(super) fn make_ready(&mut self) -> Result<Ready, String> {
        let resource = self.film.clone().ok_or("it has no film")?;
        if !self.base().is_inside_tree() {
            return Err("it is not in the scene tree".to_owned());
        }
        let (film, cooked) = (resource.bind().open()?, resource.bind().cooked.clone());
        let nodes = self.find_nodes(&film.film)?;
        let landmark = |name: &String| {
            let pose = convert::pose(nodes.get(name)?.get_global_transform());
            Some((name.clone(), Landmark::at(pose.position).turned(pose.rotation)))
        };
        let landmarks = film.film.actors().iter().filter_map(|actor| landmark(actor.world.as_ref()?)).collect();
        let setting = Setting { cooked, options: self.options(&film.film), landmarks };
        let is_new = self.prepared.as_ref().is_none_or(|prepared| prepared.0 != setting);
        self.prepared.take_if(|_| is_new);
        let (_, stage) = self.prepared.get_or_insert_with(|| {
            let stage = film
                .film
                .with_options(&setting.options)
                .and_then(|own| own.prepare(&Scene(&film.cooked, &setting.landmarks)));
            (setting, stage.map_err(|errors| errors.to_string()))
        });
        Ok(Ready { stage: stage.clone()?, film, nodes, is_new })
    }

    fn options(&self, film: &Film) -> Options {
        let asked =
            if self.language.is_empty() { TranslationServer::singleton().get_locale() } else { self.language.clone() };
        let language =
            shotlist_host::nearest_language(film, &asked.to_string()).map(|language| &*film.languages()[language]);
        let mut options = language.into_iter().fold(Options::new(), Options::language);
        if !self.voice_language.is_empty() {
            options = options.voice_language(&self.voice_language.to_string());
        }
        options = self
            .cast
            .iter_shared()
            .fold(options, |options, (actor, character)| options.cast(&actor.to_string(), &character.to_string()));
        options =
            self.params.iter_shared().fold(options, |options, (name, value)| options.param(&name.to_string(), value));
        options = self.route.as_slice().iter().fold(options, |options, option| options.choose(&option.to_string()));
        if !self.place.is_empty() {
            return options.place(&self.place.to_string());
        }
        let anchor = self.anchor.clone().filter(|anchor| anchor.is_instance_valid() && anchor.is_inside_tree());
        let Transform3D { basis, origin } =
            anchor.map_or_else(|| self.base().get_global_transform(), |anchor| anchor.get_global_transform());
        let back = basis.col_c();
        options.anchor(origin.to_array().map(f64::from), f64::from(back.x).atan2(back.z.into()).to_degrees())
    }

    /// The node for each actor and landmark that has one: as `bindings` says, or else the highest that has its name.
    fn find_nodes(&self, film: &Film) -> Result<HashMap<String, Gd<Node3D>>, String> {
        let names = || film.actors().iter().flat_map(|actor| actor.world.iter().chain([&actor.name]));
        let (this, mut nodes) = (self.to_gd().upcast::<Node>(), HashMap::new());
        for (name, target) in self.bindings.iter_shared() {
            let by_path = || this.get_node_or_null(&target.try_to_relaxed::<NodePath>().ok()?)?.try_cast().ok();
            let node =
                target.try_to::<Gd<Node3D>>().ok().or_else(by_path).filter(|node: &Gd<Node3D>| node.is_inside_tree());
            let own = names().find(|own| **own == name.to_string()).ok_or_else(|| {
                let hint = shotlist::inspect::suggest(&name.to_string(), names().map(String::as_str), "actor");
                format!("`bindings` names `{name}`, but the film has no such actor; {hint}")
            })?;
            nodes.insert(
                own.clone(),
                node.ok_or_else(|| format!("the binding of `{name}` does not lead to a Node3D in the tree"))?,
            );
        }
        let wanted: HashMap<String, &String> =
            names().filter(|_| self.bind_by_name).map(|name| (name_key(name), name)).collect();
        let scene = this.get_owner().or_else(|| this.get_parent()).unwrap_or(this.clone());
        for node in family(scene.clone(), is_model).into_iter().filter(|node| *node != this && *node != scene) {
            if let Some((name, node)) = wanted.get(&name_key(&node.get_name().to_string())).zip(node.try_cast().ok()) {
                nodes.entry((*name).clone()).or_insert(node);
            }
        }
        Ok(nodes)
    }
}
