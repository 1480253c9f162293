//! The nodes that play a film's actors: the game's own, or ones that are made for it.

use crate::convert::{self, all_of, family};
use crate::figure::Figure;
use crate::film::Opened;
use godot::classes::base_material_3d::{CullMode, Feature, Transparency};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{
    AnimationMixer, ArrayMesh, BaseMaterial3D, Camera3D, Light3D, MeshInstance3D, Skeleton3D, StandardMaterial3D,
};
use godot::obj::IndexEnum;
use godot::prelude::*;
use shotlist::inspect::{BodyPose, Rig};
use shotlist::{ActorState, Pose, Shape, Stage, Surface};

/// Whether a node is the root of a scene that was imported from a model's file.
pub fn is_model(node: &Gd<Node>) -> bool {
    let extension = node.get_scene_file_path().get_extension().to_string();
    !extension.is_empty() && !["tscn", "scn"].contains(&&*extension)
}

/// One of the game's nodes, while a film has it.
pub struct Borrowed {
    pub node: Gd<Node3D>,
    body: Option<usize>,
    figure: Option<Figure>,
    /// From the node's axes to the actor's.
    turn: Basis,
    transform: Transform3D,
    is_visible: bool,
    /// The game's own animation, while the film has stopped it.
    stopped: Option<Vec<Gd<AnimationMixer>>>,
}

impl Borrowed {
    pub fn take(node: Gd<Node3D>, stage: &Stage, body: Option<usize>) -> Self {
        // A scene that inherits from a model's owns its skeleton.
        let imported = family(node.clone().upcast(), is_model).into_iter().find(is_model);
        let inherited = || all_of::<Skeleton3D>(&node).first()?.get_owner().filter(|owner| node.is_ancestor_of(owner));
        let model =
            imported.or_else(inherited).and_then(|model| model.try_cast::<Node3D>().ok()).unwrap_or(node.clone());
        let figure =
            body.and_then(|body| stage.rig(body)).map(|rig| Figure::find(&model, rig)).filter(Figure::is_found);
        // The game may have turned its model inside the node, and the film must not turn it again.
        let [outer, inner] = [&node, &model].map(|node| convert::rotation(node.get_global_basis()));
        let own = body.filter(|_| figure.is_some()).map(|body| convert::basis(stage.film().bodies()[body].turn));
        let turn = own.map_or(Basis::IDENTITY, |own| own * inner.transposed() * outer);
        Self { body, figure, turn, transform: node.get_transform(), is_visible: node.is_visible(), stopped: None, node }
    }

    pub fn is_there(&self) -> bool {
        self.node.is_instance_valid() && self.node.is_inside_tree()
    }

    /// Where the game has it.
    pub fn pose(&self) -> Pose {
        let Transform3D { basis, origin } = self.node.get_global_transform();
        convert::pose(Transform3D::new(convert::rotation(basis) * self.turn.transposed(), origin))
    }

    pub fn place(&mut self, state: &ActorState) {
        self.node.set_visible(state.visible && self.is_visible);
        if !state.live {
            let Transform3D { basis, origin } = convert::transform(state.pose);
            let scale = Basis::from_scale(self.transform.basis.get_scale() * convert::vector(state.scale));
            self.node.set_global_transform(Transform3D::new(basis * self.turn * scale, origin));
        }
    }

    pub fn pose_model(&mut self, rig: &Rig, pose: &BodyPose, moves: bool) {
        let Some(figure) = &mut self.figure else { return };
        if moves && self.stopped.is_none() {
            let mut playing = all_of::<AnimationMixer>(&self.node);
            playing.retain(|mixer| mixer.is_active());
            playing.iter_mut().for_each(|mixer| mixer.set_active(false));
            self.stopped = Some(playing);
        }
        figure.pose(rig, pose, moves);
    }

    /// It stays where the film has left it, as a door stays open, unless `wholly`. A body goes back to its own animation.
    pub fn restore(mut self, stage: &Stage, wholly: bool) {
        if let Some(figure) = &mut self.figure {
            figure.release(self.body.and_then(|body| stage.rig(body)), wholly || figure.has_bones());
        }
        self.stopped
            .into_iter()
            .flatten()
            .filter(|mixer| mixer.is_instance_valid())
            .for_each(|mut mixer| mixer.set_active(true));
        if self.node.is_instance_valid() {
            self.node.set_visible(self.is_visible);
            if wholly {
                self.node.set_transform(self.transform)
            } else {
                self.node.set_scale(self.transform.basis.get_scale())
            }
        }
    }
}

/// An actor that the game has no node for.
pub struct Spawned {
    pub node: Gd<Node3D>,
    pub figure: Option<Figure>,
    turn: Basis,
    is_model: bool,
    /// What its materials were last made from.
    painted: Option<Surface>,
}

impl Spawned {
    pub fn new(film: &Opened, stage: &Stage, index: usize) -> Option<Self> {
        let body = &stage.film().bodies()[index];
        let node: Gd<Node3D> = match &body.shape {
            Shape::Model { file } => match film.asset::<PackedScene>(file) {
                Some(scene) => scene.try_instantiate_as()?,
                None => showing(&film.asset(file)?),
            },
            shape => showing(&generated(shape)?),
        };
        // The preview and the checks know only the film's own lights and camera.
        all_of::<Light3D>(&node)
            .iter_mut()
            .for_each(|light| light.set_param(godot::classes::light_3d::Param::ENERGY, 0.0));
        all_of::<Camera3D>(&node).iter_mut().for_each(|camera| camera.set_current(false));
        all_of::<AnimationMixer>(&node).iter_mut().for_each(|mixer| mixer.set_active(false));
        let (figure, is_model) =
            (stage.rig(index).map(|rig| Figure::find(&node, rig)), matches!(body.shape, Shape::Model { .. }));
        Some(Self { node, figure, turn: convert::basis(body.turn), is_model, painted: None })
    }

    pub fn place(&mut self, state: &ActorState, axes: [[f64; 3]; 3]) {
        let [x, y, z] = axes.map(convert::vector);
        self.node.set_visible(state.visible);
        self.node.set_transform(Transform3D::new(
            Basis::from_cols(x, y, z) * self.turn,
            convert::vector(state.pose.position),
        ));
        let surface = state.surface;
        let is_plain = self.is_model && (surface.color, surface.emission, surface.opacity) == ([1.0; 3], [0.0; 3], 1.0);
        if self.painted.replace(surface).map_or(!is_plain, |before| before != surface) {
            all_of::<MeshInstance3D>(&self.node).iter_mut().for_each(|mesh| _ = paint(mesh, &surface, self.is_model));
        }
    }
}

fn showing(mesh: &Gd<godot::classes::Mesh>) -> Gd<Node3D> {
    let mut node = MeshInstance3D::new_alloc();
    node.set_mesh(mesh);
    node.upcast()
}

fn generated(shape: &Shape) -> Option<Gd<godot::classes::Mesh>> {
    let (own, mut arrays) = (shotlist_host::Mesh::new(shape)?, VarArray::new());
    let vectors =
        |list: &[[f32; 3]]| PackedVector3Array::from_iter(list.iter().map(|&own| convert::vector(own.map(f64::from))));
    // Godot's triangles go clockwise.
    let corners = own.triangles.iter().flat_map(|&[a, b, c]| [a, c, b].map(|corner| corner as i32));
    arrays.resize(ArrayType::MAX.to_index(), &Variant::nil());
    arrays.set(ArrayType::VERTEX.to_index(), &vectors(&own.positions).to_variant());
    arrays.set(ArrayType::NORMAL.to_index(), &vectors(&own.normals).to_variant());
    arrays.set(ArrayType::INDEX.to_index(), &PackedInt32Array::from_iter(corners).to_variant());
    let (mut mesh, mut material) = (ArrayMesh::new_gd(), StandardMaterial3D::new_gd());
    material.set_cull_mode(if own.double_sided { CullMode::DISABLED } else { CullMode::BACK });
    mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    mesh.surface_set_material(0, &material);
    Some(mesh.upcast())
}

/// Lays an actor's material over a mesh's own.
fn paint(node: &mut Gd<MeshInstance3D>, surface: &Surface, is_model: bool) -> Option<()> {
    let mesh = node.get_mesh()?;
    for index in 0..mesh.get_surface_count() {
        let Some(own) = mesh.surface_get_material(index).and_then(|own| own.try_cast::<BaseMaterial3D>().ok()) else {
            continue;
        };
        let kept = node.get_surface_override_material(index).and_then(|kept| kept.try_cast::<BaseMaterial3D>().ok());
        let mut material = kept.unwrap_or_else(|| own.duplicate_resource());
        material.set_albedo(own.get_albedo() * convert::color(surface.color).with_alpha(surface.opacity as f32));
        material.set_transparency(if surface.opacity < 1.0 { Transparency::ALPHA } else { own.get_transparency() });
        material.set_feature(Feature::EMISSION, own.get_feature(Feature::EMISSION) || surface.emission != [0.0; 3]);
        material.set_emission(own.get_emission() + convert::color(surface.emission));
        if !is_model {
            // A film gives a metal so little to reflect that a whole one would be black.
            material.set_metallic(0.75 * surface.metallic as f32);
            material.set_roughness(surface.roughness as f32);
        }
        node.set_surface_override_material(index, &material);
    }
    Some(())
}
