//! A node for each actor, with its geometry.
//!
//! A part hangs from its owner and a rig from the camera, so that what is fixed to something has no keys of its own.
//! Those nodes are rigid. Scale, which is also how an actor is hidden, goes on a node below, unless the actor is
//! nothing but one shape. Exact lens compensation is one more node, between the camera and the rig.

use super::Moment;
use super::animation::{Animation, Placing, Property};
use super::document::{Document, VERTICES};
use super::graft::{Graft, Puppet, once};
use super::material::{Paint, bake};
use super::survey::{Needs, Survey};
use crate::Error;
use serde_json::{Value, json};
use shotlist::{Body, ClipState, Film, Pose, Shape, Surface};
use shotlist_math::rotation;
use shotlist_scene::{Assets, Mesh};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

pub(super) struct Cast(Vec<Member>);

struct Member {
    parent: Parent,
    placing: Placing,
    /// The scale of the node above it that squeezes it, if it has its own.
    squeeze: Option<Property>,
    figures: Vec<Figure>,
}

#[derive(Clone, Copy)]
enum Parent {
    World,
    Camera,
    Owner(usize),
}

/// One of the bodies that an actor has in the course of the film.
struct Figure {
    body: usize,
    scale: Property,
    paints: Vec<Paint>,
    puppet: Option<Puppet>,
}

/// What has been written already, and can be shared.
#[derive(Default)]
struct Store {
    /// For a body, a primitive with no material, and whether it is a sheet.
    shapes: HashMap<usize, Option<(Value, bool)>>,
    /// For a body, its meshes in surfaces that never change.
    meshes: HashMap<usize, Vec<(Surface, usize)>>,
    /// For a body and a finish, its textures over each colour, and whether they have holes.
    textures: HashMap<(usize, usize), Vec<Baked>>,
    models: BTreeMap<PathBuf, Graft>,
}

type Baked = ([f64; 3], Option<(usize, bool)>);

impl Cast {
    pub fn new(
        film: &Film,
        assets: &Assets,
        survey: &Survey,
        mount: Option<usize>,
        document: &mut Document,
        animation: &mut Animation,
    ) -> Result<Self, Error> {
        let nodes: Vec<usize> = film.actors().iter().map(|actor| document.node(&actor.name)).collect();
        let owners: HashSet<usize> = film.actors().iter().filter_map(|actor| actor.owner).collect();
        let (mut members, mut store) = (Vec::new(), Store::default());
        for (index, (actor, needs)) in film.actors().iter().zip(&survey.actors).enumerate() {
            let (parent, mut parent_node) = match actor.owner.filter(|_| !needs.strays) {
                Some(owner) => (Parent::Owner(owner), Some(nodes[owner])),
                None if !needs.roams || needs.squeezed => (Parent::Camera, mount),
                None => (Parent::World, None),
            };
            let squeeze = (needs.squeezed && matches!(parent, Parent::Camera)).then(|| {
                let node = document.child(&format!("{} squeeze", actor.name), mount);
                animation.of_node(*parent_node.insert(node), "scale")
            });
            let node = document.attach(nodes[index], parent_node);
            document.root["nodes"][node]["extras"] = json!({ "shotlist": { "actor": actor.name } });

            let mut figures = Vec::new();
            for &body in &needs.bodies {
                let is_alone = needs.bodies.len() == 1 && !owners.contains(&index);
                let node = if is_alone { node } else { document.child(&format!("{} body", actor.name), Some(node)) };
                let mut figure =
                    Figure { body, scale: animation.of_node(node, "scale"), paints: Vec::new(), puppet: None };
                if let Body { shape: Shape::Model { file }, turn, .. } = &film.bodies()[body] {
                    let graft = once(&mut store.models, file.clone(), || Graft::open(file, assets))?;
                    let root = document.child(&format!("{} model", actor.name), Some(node));
                    document.root["nodes"][root]["rotation"] = json!(turn);
                    (figure.paints, figure.puppet) = graft.plant(root, &actor.name, needs, document, animation)?;
                } else if let Some((mesh, paint)) = store.mesh(film, body, &actor.name, needs, document, animation) {
                    document.root["nodes"][node]["mesh"] = mesh.into();
                    figure.paints.extend(paint);
                }
                figures.push(figure);
            }
            members.push(Member { parent, placing: animation.placing(node), squeeze, figures });
        }
        Ok(Self(members))
    }

    pub fn record(&self, moment: &Moment, animation: &mut Animation) {
        let frame = moment.frame;
        let unsqueezed = |actor: usize| {
            let shotlist::ActorState { pose, squeeze, .. } = frame.actors[actor];
            let [x, y, z] = frame.camera.to_local(pose.position);
            if squeeze == 1.0 {
                pose
            } else {
                Pose::new(frame.camera.to_world([x / squeeze, y / squeeze, z]), pose.rotation)
            }
        };
        for (index, (member, actor)) in self.0.iter().zip(&frame.actors).enumerate() {
            let (slack, parent) = (
                moment.slacks[index],
                match member.parent {
                    Parent::World => moment.origin,
                    Parent::Camera => frame.camera,
                    Parent::Owner(owner) => unsqueezed(owner),
                },
            );
            animation.place(member.placing, &unsqueezed(index), &parent, slack);
            if let Some(scale) = member.squeeze {
                animation.set(scale, &[actor.squeeze, actor.squeeze, 1.0], moment.slack.radians * actor.squeeze);
            }
            for figure in &member.figures {
                let scale = if actor.visible && actor.body == Some(figure.body) { actor.scale } else { [0.0; 3] };
                animation.set(figure.scale, &scale, slack.radians * glam::DVec3::from(scale).abs().min_element());
                figure.paints.iter().for_each(|paint| paint.record(&actor.surface, animation));
                if let Some(puppet) = &figure.puppet {
                    let plays = |clip: &&ClipState| clip.actor == index && actor.body == Some(figure.body);
                    puppet.record(&frame.clips.iter().filter(plays).copied().collect::<Vec<_>>(), animation);
                }
            }
        }
    }
}

impl Store {
    /// A generated shape's mesh in an actor's surface, with the paint to record unless another actor does.
    fn mesh(
        &mut self,
        film: &Film,
        body: usize,
        name: &str,
        needs: &Needs,
        document: &mut Document,
        animation: &mut Animation,
    ) -> Option<(usize, Option<Paint>)> {
        let (steady, meshes) = (needs.surface.filter(|_| !needs.surface_changes), self.meshes.entry(body).or_default());
        if let Some(&(_, mesh)) = meshes.iter().find(|(surface, _)| Some(*surface) == steady) {
            return Some((mesh, None));
        }
        let (mut primitive, is_sheet) =
            self.shapes.entry(body).or_insert_with(|| shape(&film.bodies()[body], document)).clone()?;
        let label = if needs.bodies.len() > 1 { format!("{name} {body}") } else { name.to_owned() };
        let Surface { finish, color, .. } = needs.surface.unwrap_or_default();
        let texture = finish.and_then(|finish| {
            let baked = self.textures.entry((body, finish)).or_default();
            if baked.iter().all(|(under, _)| *under != color) {
                baked.push((
                    color,
                    bake(&film.finishes()[finish], &film.bodies()[body].shape, color, needs.pixels, document),
                ));
            }
            baked.iter().find(|(under, _)| *under == color)?.1
        });
        let alpha = if texture.is_some_and(|(_, has_holes)| has_holes) { "BLEND" } else { "OPAQUE" };
        let material = json!({ "name": label, "doubleSided": is_sheet, "alphaMode": alpha });
        let paint = Paint::plain(material, texture.map(|(texture, _)| texture), needs, document, animation);
        primitive["material"] = paint.index.into();
        let mesh = document.push("/meshes", json!({ "name": label, "primitives": [primitive] }));
        meshes.extend(steady.map(|surface| (surface, mesh)));
        Some((mesh, Some(paint)))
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
