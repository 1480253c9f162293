//! A node for each actor, with its geometry.
//!
//! A part hangs from its owner and a rig from the camera, so that what is fixed to something has no keys of its own.
//! Those nodes are rigid. Scale, which is also how an actor is hidden, goes on a node below, unless the actor is
//! nothing but one shape. Exact lens compensation is one more node, between the camera and the rig.

use super::Sample;
use super::animation::{Animation, PoseChannels, Property};
use super::document::{Document, VERTICES};
use super::material::{MaterialChannels, bake};
use super::model::{SkeletonChannels, SourceModel, once};
use super::usage::{ActorUsage, Usage};
use crate::Error;
use serde_json::{Value, json};
use shotlist::{Body, Film, Pose, Shape, Surface};
use shotlist_math::rotation;
use shotlist_scene::{Assets, Figure, Mesh};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

pub(super) struct ActorNodes(Vec<ActorNode>);

struct ActorNode {
    parent: Parent,
    pose_channels: PoseChannels,
    /// The scale of the node above it that squeezes it, if it has its own.
    squeeze: Option<Property>,
    bodies: Vec<BodyNode>,
}

#[derive(Clone, Copy)]
enum Parent {
    World,
    Camera,
    Owner(usize),
}

/// One of the bodies that an actor has in the course of the film.
struct BodyNode {
    body: usize,
    shown: Shown,
    scale: Property,
    materials: Vec<MaterialChannels>,
    skeleton: Option<(Figure, SkeletonChannels)>,
    /// The node of a model that this copy alone draws. glTF can hide a skinned mesh only by shrinking all its joints, so
    /// each node that comes and goes has a copy to itself.
    only_node: Option<usize>,
}

/// When a copy of a body is the one to show.
#[derive(Clone, Copy, PartialEq)]
enum Shown {
    Always,
    /// While the actor glows. The glow is baked into this copy's materials.
    Glowing,
    /// While it does not. This copy has the model's own materials.
    Dark,
}

/// What has been written already, and can be shared.
#[derive(Default)]
struct Cache {
    /// Maps a body to its primitive, which has no material yet, and to whether that shows from both sides.
    shapes: HashMap<usize, Option<(Value, bool)>>,
    /// Maps a body to the meshes made of it for actors whose surface never changes.
    meshes: HashMap<usize, Vec<(Surface, usize)>>,
    /// Maps a body and a finish to the textures baked for them so far.
    textures: HashMap<(usize, usize), Vec<Baked>>,
    models: BTreeMap<PathBuf, SourceModel>,
}

/// The colour under a finish's patterns, the index of the texture baked over it, and whether that has holes.
type Baked = ([f64; 3], Option<(usize, bool)>);

impl ActorNodes {
    pub fn new(
        film: &Film,
        assets: &Assets,
        usage: &Usage,
        mount: Option<usize>,
        document: &mut Document,
        animation: &mut Animation,
    ) -> Result<Self, Error> {
        let nodes: Vec<usize> = film.actors().iter().map(|actor| document.node(&actor.name)).collect();
        let owners: HashSet<usize> = film.actors().iter().filter_map(|actor| actor.owner).collect();
        let (mut actor_nodes, mut cache) = (Vec::new(), Cache::default());
        for (index, (actor, used)) in film.actors().iter().zip(&usage.actors).enumerate() {
            let (parent, mut parent_node) = match actor.owner.filter(|_| !used.squeezed_apart) {
                Some(owner) => (Parent::Owner(owner), Some(nodes[owner])),
                None if !used.leaves_rig || used.squeezed => (Parent::Camera, mount),
                None => (Parent::World, None),
            };
            let squeeze = (used.squeezed && matches!(parent, Parent::Camera)).then(|| {
                let node = document.child(&format!("{} squeeze", actor.name), mount);
                animation.of_node(*parent_node.insert(node), "scale")
            });
            let node = document.attach(nodes[index], parent_node);
            document.root["nodes"][node]["extras"] = json!({ "shotlist": { "actor": actor.name } });

            let mut bodies = Vec::new();
            let (copies, dark) = (cache.copies(film, used, assets)?, ActorUsage { glow: [0.0; 3], ..used.clone() });
            for &(body, shown, only_node) in &copies {
                let is_alone = copies.len() == 1 && !owners.contains(&index);
                let node = if is_alone { node } else { document.child(&format!("{} body", actor.name), Some(node)) };
                let (scale, used) = (animation.of_node(node, "scale"), if shown == Shown::Dark { &dark } else { used });
                let mut body_node = BodyNode { body, shown, scale, materials: Vec::new(), skeleton: None, only_node };
                if let (Body { shape: Shape::Model { file }, turn, .. }, Some(figure)) =
                    (&film.bodies()[body], Figure::of(&film.bodies()[body], assets)?)
                {
                    let source = once(&mut cache.models, file.clone(), || SourceModel::open(file, assets))?;
                    let root = document.child(&format!("{} model", actor.name), Some(node));
                    document.root["nodes"][root]["rotation"] = json!(turn);
                    let is_steady =
                        |node| used.node_states.get(&(body, node)).map_or(!figure.hides(node), |&[_, hidden]| !hidden);
                    let draws = |node| only_node.map_or(is_steady(node), |only| node == only);
                    let (materials, skeleton) =
                        source.copy_under(root, draws, &actor.name, used, document, animation)?;
                    (body_node.materials, body_node.skeleton) =
                        (materials, skeleton.map(|skeleton| (figure, skeleton)));
                } else if let Some((mesh, channels)) = cache.mesh(film, body, &actor.name, used, document, animation) {
                    document.root["nodes"][node]["mesh"] = mesh.into();
                    body_node.materials.extend(channels);
                }
                bodies.push(body_node);
            }
            actor_nodes.push(ActorNode { parent, pose_channels: animation.pose_channels(node), squeeze, bodies });
        }
        Ok(Self(actor_nodes))
    }

    /// The actors whose nodes hang from the camera's. They may need a key whenever the camera moves,
    /// even while they hold still in the world.
    pub fn on_camera(&self) -> Vec<usize> {
        (0..self.0.len()).filter(|&actor| matches!(self.0[actor].parent, Parent::Camera)).collect()
    }

    /// The first actor whose glow is baked into a texture, though it changes.
    pub fn first_with_inexact_glow(&self, usage: &Usage) -> Option<usize> {
        let is_baked = |node: &ActorNode| node.bodies.iter().any(|body| body.shown == Shown::Glowing);
        self.0.iter().zip(&usage.actors).position(|(node, used)| used.glow_varies && is_baked(node))
    }

    pub fn record(&self, sample: &Sample, animation: &mut Animation) {
        let frame = sample.frame;
        let unsqueezed = |actor: usize| {
            let shotlist::ActorState { pose, squeeze, .. } = frame.actors[actor];
            let [x, y, z] = frame.camera.to_local(pose.position);
            if squeeze == 1.0 {
                pose
            } else {
                Pose::new(frame.camera.to_world([x / squeeze, y / squeeze, z]), pose.rotation)
            }
        };
        for &index in sample.actors {
            let (node, actor) = (&self.0[index], &frame.actors[index]);
            let (tolerance, parent) = (
                sample.tolerances[index],
                match node.parent {
                    Parent::World => sample.origin,
                    Parent::Camera => frame.camera,
                    Parent::Owner(owner) => unsqueezed(owner),
                },
            );
            animation.place(node.pose_channels, &unsqueezed(index), &parent, tolerance);
            if let Some(scale) = node.squeeze {
                animation.set(scale, &[actor.squeeze, actor.squeeze, 1.0], sample.tolerance.radians * actor.squeeze);
            }
            for body_node in &node.bodies {
                let is_its_turn = match body_node.shown {
                    Shown::Always => true,
                    Shown::Glowing => actor.surface.emission != [0.0; 3],
                    Shown::Dark => actor.surface.emission == [0.0; 3],
                };
                let is_its_body = actor.body == Some(body_node.body);
                let is_hidden = |node: usize| frame.body_pose(index).is_some_and(|pose| pose.hidden[node]);
                let scale =
                    if actor.visible && is_its_body && is_its_turn && !body_node.only_node.is_some_and(is_hidden) {
                        actor.scale
                    } else {
                        [0.0; 3]
                    };
                animation.set(
                    body_node.scale,
                    &scale,
                    tolerance.radians * glam::DVec3::from(scale).abs().min_element(),
                );
                body_node.materials.iter().for_each(|channels| channels.record(&actor.surface, animation));
                if let Some((figure, skeleton)) = body_node.skeleton.as_ref().filter(|_| is_its_body) {
                    skeleton.record(&figure.posture(frame, index), animation);
                }
            }
        }
    }
}

impl Cache {
    /// The copies that an actor needs of its bodies. That is one of each, and a second of a model whose materials are
    /// rebuilt to glow, if the glow is ever off. Each node that comes and goes needs as many again.
    fn copies(
        &mut self,
        film: &Film,
        used: &ActorUsage,
        assets: &Assets,
    ) -> Result<Vec<(usize, Shown, Option<usize>)>, Error> {
        let mut copies = Vec::new();
        for &body in &used.bodies {
            let is_rebuilt = match &film.bodies()[body].shape {
                Shape::Model { file } if used.glows() => {
                    once(&mut self.models, file.clone(), || SourceModel::open(file, assets))?.is_changed_by_glow()
                }
                _ => false,
            };
            let figure = Figure::of(&film.bodies()[body], assets)?;
            let drawn: BTreeSet<usize> =
                figure.iter().flat_map(|figure| figure.model.parts()).map(|part| part.node()).collect();
            let coming_and_going =
                drawn.into_iter().filter(|&node| used.node_states.get(&(body, node)) == Some(&[true; 2]));
            for node in [None].into_iter().chain(coming_and_going.map(Some)) {
                copies.extend((is_rebuilt && used.is_ever_dark).then_some((body, Shown::Dark, node)));
                copies.push((body, if is_rebuilt { Shown::Glowing } else { Shown::Always }, node));
            }
        }
        Ok(copies)
    }

    /// Returns the mesh of a generated shape in an actor's surface. The material's channels come with it, unless the
    /// mesh is shared with an earlier actor, which records them already.
    fn mesh(
        &mut self,
        film: &Film,
        body: usize,
        name: &str,
        used: &ActorUsage,
        document: &mut Document,
        animation: &mut Animation,
    ) -> Option<(usize, Option<MaterialChannels>)> {
        let (steady, meshes) = (used.surface.filter(|_| !used.surface_changes), self.meshes.entry(body).or_default());
        if let Some(&(_, mesh)) = meshes.iter().find(|(surface, _)| Some(*surface) == steady) {
            return Some((mesh, None));
        }
        let (mut primitive, is_sheet) =
            self.shapes.entry(body).or_insert_with(|| shape(&film.bodies()[body], document)).clone()?;
        let label = if used.bodies.len() > 1 { format!("{name} {body}") } else { name.to_owned() };
        let Surface { finish, color, .. } = used.surface.unwrap_or_default();
        let texture = finish.and_then(|finish| {
            let baked = self.textures.entry((body, finish)).or_default();
            if baked.iter().all(|(under, _)| *under != color) {
                baked.push((
                    color,
                    bake(&film.finishes()[finish], &film.bodies()[body].shape, color, used.pixels, document),
                ));
            }
            baked.iter().find(|(under, _)| *under == color)?.1
        });
        let alpha = if texture.is_some_and(|(_, has_holes)| has_holes) { "BLEND" } else { "OPAQUE" };
        let material = json!({ "name": label, "doubleSided": is_sheet, "alphaMode": alpha });
        let channels =
            MaterialChannels::plain(material, texture.map(|(texture, _)| texture), used, document, animation);
        primitive["material"] = channels.index.into();
        let mesh = document.push("/meshes", json!({ "name": label, "primitives": [primitive] }));
        meshes.extend(steady.map(|surface| (surface, mesh)));
        Some((mesh, Some(channels)))
    }
}

/// A body's triangles in its actor's axes, and whether they are a sheet.
fn shape(body: &Body, document: &mut Document) -> Option<(Value, bool)> {
    let mesh = Mesh::new(&body.shape).filter(|mesh| !mesh.triangles.is_empty())?;
    let [positions, normals] = [&mesh.positions, &mesh.normals].map(|vectors| {
        let turned = vectors.iter().flat_map(|vector| rotation::rotate(body.turn, vector.map(f64::from)));
        document.floats(&turned.map(|part| part as f32).collect::<Vec<_>>(), 3, Some(VERTICES))
    });
    let uvs = document.floats(mesh.uvs.as_flattened(), 2, Some(VERTICES));
    let attributes = json!({ "POSITION": positions, "NORMAL": normals, "TEXCOORD_0": uvs });
    Some((
        json!({ "attributes": attributes, "indices": document.indices(mesh.triangles.as_flattened()) }),
        mesh.double_sided,
    ))
}
