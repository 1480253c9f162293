//! Copying a model into the export: its meshes, materials, pictures and skins, with the film's clips baked onto it.
//!
//! Vertices and pictures are copied once for a file. Nodes and materials are copied for each actor.

use super::animation::{Animation, PoseChannels, Property};
use super::document::Document;
use super::glow;
use super::json::{index, indices, items, pick};
use super::material::{FACTORS, MaterialChannels, for_bare_primitive, own_emission};
use super::usage::ActorUsage;
use crate::Error;
use serde_json::{Map, Value, json};
use shotlist::Model;
use shotlist_scene::{Assets, Gltf, GltfFile, Posture};
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How far a bone may be out: in radians, and as a share of its length and of its scale.
const TOLERANCE: f64 = 2e-5;

/// A model that is being copied into the export, and a record of what has been copied so far.
pub(super) struct SourceModel {
    path: PathBuf,
    model: Arc<Gltf>,
    file: GltfFile,
    /// Maps a list's name and an index in the model to the index of that item's copy in the export.
    copied: HashMap<(&'static str, usize), usize>,
    /// Maps one of the model's textures, with the bits of an emission and a glow, to the texture baked from them.
    glowing: HashMap<(usize, [[u64; 3]; 2]), usize>,
}

/// The channels that pose one copy of a model's nodes as the film does.
pub(super) struct SkeletonChannels {
    model: Arc<Gltf>,
    /// The pose channels and the scale channel of each of the model's nodes, in the model's order.
    bones: Vec<(PoseChannels, Property)>,
    /// For each node that has morph targets: its index in the model and its weights channel.
    morphs: Vec<(usize, Property)>,
}

impl SourceModel {
    pub fn open(path: &Path, assets: &Assets) -> Result<Self, Error> {
        let (model, file) = (assets.gltf(path)?, GltfFile::open_model(path)?);
        Ok(Self { path: path.into(), model, file, copied: HashMap::new(), glowing: HashMap::new() })
    }

    /// Whether a copy that is made to glow no longer looks like the model when the glow is off.
    pub fn is_changed_by_glow(&self) -> bool {
        items(&self.file.json()["materials"]).any(glow::needs_rebuilding)
    }

    /// Puts a copy of the model under a node, with the meshes of only the nodes that `draws` accepts.
    pub fn copy_under(
        &mut self,
        parent: usize,
        draws: impl Fn(usize) -> bool,
        actor: &str,
        used: &ActorUsage,
        document: &mut Document,
        animation: &mut Animation,
    ) -> Result<(Vec<MaterialChannels>, Option<SkeletonChannels>), Error> {
        if items(&self.file.json()["extensionsUsed"]).any(|name| name == "KHR_mesh_quantization") {
            ["extensionsUsed", "extensionsRequired"]
                .iter()
                .for_each(|list| document.declare(list, "KHR_mesh_quantization"));
        }
        let joints: HashSet<usize> =
            items(&self.file.json()["skins"]).flat_map(|skin| indices(&skin["joints"])).collect();
        // Bones keep their names, for retargeting. Anything else might otherwise take an actor's.
        let named = |(index, name): (usize, &String)| {
            if joints.contains(&index) { name.clone() } else { format!("{actor}: {name}") }
        };
        let nodes: Vec<usize> = self.model.bones().iter().enumerate().map(|bone| document.node(&named(bone))).collect();
        let scene = self.file.json()["scenes"].get(index(&self.file.json()["scene"]).unwrap_or(0));
        let staged: Option<HashSet<usize>> = scene.map(|scene| indices(&scene["nodes"]).collect());

        let (mut materials, mut meshes, mut skins) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        let mut skeleton = SkeletonChannels { model: self.model.clone(), bones: Vec::new(), morphs: Vec::new() };
        for (own, &node) in nodes.iter().enumerate() {
            document.attach(node, Some(self.file.parent(own).map_or(parent, |parent| nodes[parent])));
            let (translation, rotation, scale) = self.file.rest(own);
            for (key, value) in
                [("translation", json!(translation)), ("rotation", json!(rotation)), ("scale", json!(scale))]
            {
                document.root["nodes"][node][key] = value;
            }
            skeleton.bones.push((animation.pose_channels(node), animation.of_node(node, "scale")));

            let source_node = self.item("nodes", &own.into())?;
            let top = std::iter::successors(Some(own), |&node| self.file.parent(node)).last().unwrap_or(own);
            let Some(mesh) = index(&source_node["mesh"])
                .filter(|_| draws(own) && staged.as_ref().is_none_or(|roots| roots.contains(&top)))
            else {
                continue;
            };
            let original = self.item("meshes", &mesh.into())?;
            let mut copy_material = |source: &mut Self, own: Option<usize>, document: &mut Document| {
                let make = || {
                    Ok(MaterialChannels::over(source.material(own, actor, used, document)?, used, document, animation))
                };
                once(&mut materials, own, make).map(|channels| channels.index)
            };
            let make = || {
                let mut primitives = Vec::new();
                for primitive in items(&original["primitives"]) {
                    let material = copy_material(self, index(&primitive["material"]), document)?;
                    primitives.push(self.primitive(primitive, material, document)?);
                }
                let mut copy = pick(&original, &["name", "weights", "extras"]);
                copy["primitives"] = primitives.into();
                Ok(document.push("/meshes", copy))
            };
            document.root["nodes"][node]["mesh"] = json!(once(&mut meshes, mesh, make)?);
            if let Some(skin) = index(&source_node["skin"]) {
                let make = || self.skin(skin, &nodes, document).map(|copy| document.push("/skins", copy));
                document.root["nodes"][node]["skin"] = json!(once(&mut skins, skin, make)?);
            }
            let weights = source_node.get("weights").unwrap_or(&original["weights"]);
            let targets = 0..items(&original["primitives"][0]["targets"]).count();
            if !targets.is_empty() {
                let rest: Vec<f64> = targets.map(|target| weights[target].as_f64().unwrap_or(0.0)).collect();
                document.root["nodes"][node]["weights"] = json!(rest);
                skeleton.morphs.push((own, animation.of_node(node, "weights")));
            }
        }
        Ok((materials.into_values().collect(), used.is_posed.then_some(skeleton)))
    }

    /// The item of one of the model's lists that a reference names.
    fn item(&self, list: &str, reference: &Value) -> Result<Value, Error> {
        let item = index(reference).and_then(|index| self.file.json()[list].get(index)).filter(|item| item.is_object());
        item.cloned().ok_or_else(|| Error(format!("{}: it has no {list}[{reference}]", self.path.display())))
    }

    fn primitive(&mut self, original: &Value, material: usize, document: &mut Document) -> Result<Value, Error> {
        let mut copy = pick(original, &["attributes", "indices", "mode", "targets"]);
        for (key, value) in copy.as_object_mut().into_iter().flatten() {
            let sets = match (&**key, value) {
                ("indices", reference) => {
                    self.follow("accessors", reference, document)?;
                    continue;
                }
                ("targets", Value::Array(targets)) => targets.iter_mut().collect(),
                (_, attributes) => vec![attributes],
            };
            for reference in sets.into_iter().filter_map(Value::as_object_mut).flat_map(Map::values_mut) {
                self.follow("accessors", reference, document)?;
            }
        }
        copy["material"] = material.into();
        Ok(copy)
    }

    fn skin(&mut self, skin: usize, nodes: &[usize], document: &mut Document) -> Result<Value, Error> {
        let mut copy = pick(&self.item("skins", &skin.into())?, &["name", "joints", "inverseBindMatrices"]);
        copy["joints"] = indices(&copy["joints"]).filter_map(|joint| nodes.get(joint).copied()).collect();
        if let Some(reference) = copy.get_mut("inverseBindMatrices") {
            self.follow("accessors", reference, document)?;
        }
        Ok(copy)
    }

    fn material(
        &mut self,
        own: Option<usize>,
        actor: &str,
        used: &ActorUsage,
        document: &mut Document,
    ) -> Result<Value, Error> {
        let mut material = own.map_or_else(|| Ok(for_bare_primitive()), |own| self.item("materials", &own.into()))?;
        if let Some(own) = own.filter(|_| !(material[FACTORS].is_object() || material[FACTORS].is_null())) {
            return Err(Error(format!("{}: materials[{own}].{FACTORS} must be an object", self.path.display())));
        }
        let name = material["name"]
            .as_str()
            .map_or_else(|| own.map_or("default".into(), |own| own.to_string()), str::to_owned);
        material["name"] = format!("{actor}: {name}").into();
        let mut baked = None;
        if used.glows() {
            glow::prepare(&mut material, &used.surface.unwrap_or_default());
            let own = own_emission(&material);
            if let Some(texture) = material.get_mut("emissiveTexture").and_then(Value::as_object_mut) {
                // The index stays out until the other textures have been copied, so that the original is not.
                let reference = texture.shift_remove("index").unwrap_or_default();
                baked = Some(self.glowing_texture(&reference, own, used.glow, document)?);
            }
        }
        self.follow_textures(&mut material, document)?;
        if let Some(texture) = baked {
            material["emissiveTexture"]["index"] = texture.into();
        }
        Ok(material)
    }

    /// Adds a copy of an emissive texture with a glow baked into it, unless there is one already. Returns its index.
    fn glowing_texture(
        &mut self,
        reference: &Value,
        own: [f64; 3],
        glow: [f64; 3],
        document: &mut Document,
    ) -> Result<usize, Error> {
        let key = (index(reference).unwrap_or(usize::MAX), [own, glow].map(|light| light.map(f64::to_bits)));
        if let Some(&texture) = self.glowing.get(&key) {
            return Ok(texture);
        }
        let original = self.item("textures", reference)?;
        let bytes = self.picture(&self.item("images", &original["source"])?)?;
        let baked = glow::bake(&bytes, own, glow)
            .map_err(|cause| Error(format!("{}: images[{}]: {cause}", self.path.display(), original["source"])))?;
        let mut texture = pick(&original, &["sampler"]);
        if let Some(sampler) = texture.get_mut("sampler") {
            self.follow("samplers", sampler, document)?;
        }
        let view = document.view(baked, json!({}));
        texture["source"] = document.push("/images", json!({ "mimeType": "image/png", "bufferView": view })).into();
        Ok(*self.glowing.entry(key).insert_entry(document.push("/textures", texture)).get())
    }

    /// The bytes of one of the model's images. They are PNG or JPEG, which every reader of glTF takes.
    fn picture(&self, image: &Value) -> Result<Vec<u8>, Error> {
        let bytes = match image["uri"].as_str() {
            Some(uri) => self.file.resource(uri)?,
            None => self.file.view(index(&image["bufferView"]).unwrap_or(usize::MAX))?.to_vec(),
        };
        Ok(self.file.plain_picture(bytes)?)
    }

    /// Copies the textures that any part of a material names, and declares its extensions.
    fn follow_textures(&mut self, part: &mut Value, document: &mut Document) -> Result<(), Error> {
        for (key, value) in part.as_object_mut().into_iter().flatten().filter(|(key, _)| *key != "extras") {
            if let Some(reference) = value.get_mut("index").filter(|_| key.ends_with("Texture")) {
                self.follow("textures", reference, document)?;
            }
            for (name, _) in value.as_object().filter(|_| key == "extensions").into_iter().flatten() {
                document.declare("extensionsUsed", name);
            }
            self.follow_textures(value, document)?;
        }
        Ok(())
    }

    /// Copies what a reference names, unless that has been done, and points the reference at the copy.
    fn follow(&mut self, list: &'static str, reference: &mut Value, document: &mut Document) -> Result<(), Error> {
        let own = index(reference).unwrap_or(usize::MAX);
        if let Some(&copy) = self.copied.get(&(list, own)) {
            *reference = copy.into();
            return Ok(());
        }
        let mut item = self.item(list, reference)?;
        item.as_object_mut().map(|keys| keys.shift_remove("extensions"));
        let references: &[(&str, &str)] = match list {
            "accessors" => &[
                ("/bufferView", "bufferViews"),
                ("/sparse/indices/bufferView", "bufferViews"),
                ("/sparse/values/bufferView", "bufferViews"),
            ],
            "textures" => &[("/source", "images"), ("/sampler", "samplers")],
            _ => &[],
        };
        for &(pointer, list) in references {
            if let Some(reference) = item.pointer_mut(pointer) {
                self.follow(list, reference, document)?;
            }
        }
        if list == "images" {
            let bytes = self.picture(&item)?;
            let kind = if bytes.starts_with(b"\x89PNG") { "image/png" } else { "image/jpeg" };
            item = pick(&item, &["name", "extras"]);
            (item["mimeType"], item["bufferView"]) = (kind.into(), document.view(bytes, json!({})).into());
        }
        let copy = match list {
            "bufferViews" => {
                document.view(self.file.view(own)?.iter().copied(), pick(&item, &["byteStride", "target"]))
            }
            _ => document.push(&format!("/{list}"), item),
        };
        self.copied.insert((list, own), copy);
        *reference = copy.into();
        Ok(())
    }
}

impl SkeletonChannels {
    pub fn record(&self, posture: &Posture, animation: &mut Animation) {
        let pose = posture.pose();
        for (local, &(PoseChannels(translation, rotation), scale)) in pose.locals.iter().zip(&self.bones) {
            animation.set(translation, &local.translation.to_array(), TOLERANCE * local.translation.length());
            animation.turn(rotation, local.rotation.to_array(), TOLERANCE);
            animation.set(scale, &local.scale.to_array(), TOLERANCE * local.scale.length());
        }
        for (&(node, weights), rig) in self.morphs.iter().filter_map(|morph| Some((morph, self.model.rig()?))) {
            animation.set(weights, &pose.morphs[rig.morphs_of(node)], 1e-3);
        }
    }
}

/// Returns the value under `key`, calling `make` to insert it if there is none yet.
pub(super) fn once<K: Ord, V>(
    made: &mut BTreeMap<K, V>,
    key: K,
    make: impl FnOnce() -> Result<V, Error>,
) -> Result<&mut V, Error> {
    Ok(match made.entry(key) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => new.insert(make()?),
    })
}
