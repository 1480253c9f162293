//! A node for each actor, with its geometry.
//!
//! A part hangs from its owner and a rig from the camera, so that what is fixed to something has no keys of its own.
//! Those nodes are rigid. Scale, which is also how an actor is hidden, goes on a node below, unless the actor is
//! nothing but one shape.

use super::Moment;
use super::animation::{Animation, Placing, Property};
use super::document::{Document, VERTICES};
use super::graft::{Graft, Puppet, once};
use super::material::Paint;
use super::survey::{Needs, Survey};
use crate::Error;
use serde_json::{Value, json};
use shotlist::{Body, ClipState, Film, Shape, Surface};
use shotlist_math::rotation;
use shotlist_scene::{Assets, Mesh};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

pub(super) struct Cast(Vec<Member>);

struct Member {
    parent: Parent,
    placing: Placing,
    /// The rotation and scale of a node that has the camera's axes, for exact lens compensation.
    squeeze: Option<[Property; 2]>,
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
    /// Turns back from the axes of the squeeze.
    rotation: Option<Property>,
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
    models: BTreeMap<PathBuf, Graft>,
}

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
            let (parent, parent_node) = match actor.owner {
                Some(owner) => (Parent::Owner(owner), Some(nodes[owner])),
                None if !needs.roams => (Parent::Camera, mount),
                None => (Parent::World, None),
            };
            let node = document.attach(nodes[index], parent_node);
            document.root["nodes"][node]["extras"] = json!({ "shotlist": { "actor": actor.name } });
            let is_squeezed = needs.squeezed && !needs.bodies.is_empty();
            let holder =
                if is_squeezed { document.child(&format!("{} squeeze", actor.name), Some(node)) } else { node };
            let squeeze = is_squeezed.then(|| ["rotation", "scale"].map(|path| animation.of_node(holder, path)));

            let mut figures = Vec::new();
            for &body in &needs.bodies {
                let is_alone = needs.bodies.len() == 1 && !is_squeezed && !owners.contains(&index);
                let node = if is_alone { node } else { document.child(&format!("{} body", actor.name), Some(holder)) };
                let rotation = is_squeezed.then(|| animation.of_node(node, "rotation"));
                let mut figure = Figure {
                    body,
                    scale: animation.of_node(node, "scale"),
                    rotation,
                    paints: Vec::new(),
                    puppet: None,
                };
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
        for (index, (member, actor)) in self.0.iter().zip(&frame.actors).enumerate() {
            let parent = match member.parent {
                Parent::World => &moment.origin,
                Parent::Camera => &frame.camera,
                Parent::Owner(owner) => &frame.actors[owner].pose,
            };
            animation.place(member.placing, &actor.pose, parent, moment);
            let to_camera = rotation::compose(rotation::inverse(actor.pose.rotation), frame.camera.rotation);
            if let Some([rotation, scale]) = member.squeeze {
                animation.turn(rotation, to_camera, moment.radians);
                animation.set(scale, &[actor.squeeze, actor.squeeze, 1.0], moment.radians * actor.squeeze);
            }
            for figure in &member.figures {
                let scale = if actor.visible && actor.body == Some(figure.body) { actor.scale } else { [0.0; 3] };
                animation.set(figure.scale, &scale, moment.radians * glam::DVec3::from(scale).abs().min_element());
                if let Some(rotation) = figure.rotation {
                    animation.turn(rotation, rotation::inverse(to_camera), moment.radians);
                }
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
        let mut paint = Paint::plain(&label, is_sheet, needs, document, animation);
        if let Some(surface @ Surface { finish: Some(finish), .. }) = &needs.surface {
            paint.add_patterns(&film.finishes()[*finish], &film.bodies()[body], surface, document);
        }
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
