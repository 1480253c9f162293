//! What a host needs to build the scene: who the actors are, what they are drawn as, and how their models are posed.

use crate::call::{Result, call, fill, fill_array, index_or_none, item, present};
use crate::handle::{Object, find, with_frame};
use crate::{ShotlistHandle, ShotlistPose, ShotlistStatus};
use shotlist::inspect::{Rig, Transform};
use shotlist::{Pose, Shape};
use shotlist_host::Mesh;
use std::collections::btree_map::Entry;
use std::ffi::c_char;
use std::ptr::null;
use std::sync::PoisonError;

/// What never changes in an actor.
#[repr(C)]
pub struct ShotlistRole {
    pub size: u32,
    /// The actor that it is a part of, or -1.
    pub owner: i32,
    /// The landmark that it takes its place from, or null. Pass that to shotlist_prepare().
    pub landmark: *const c_char,
    /// Whether the game moves it, and so must report it.
    pub live: bool,
    pub character: bool,
    /// Whether it is the level that the film plays in, which the game has already.
    pub place: bool,
}

/// An actor, by its index in SHOTLIST_LIST_ACTORS. A stage will do for `film`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_film_role(
    film: ShotlistHandle,
    index: u32,
    out: *mut ShotlistRole,
) -> ShotlistStatus {
    let describe = |size| {
        let object = find(film)?;
        let film = object.film()?;
        let actor = item(film.actors(), index)?;
        let landmark = actor.world.as_ref().map_or(null(), |name| object.intern(name));
        Ok(ShotlistRole {
            size,
            owner: index_or_none(actor.owner),
            landmark,
            live: actor.live,
            character: film.is_character(index as usize),
            place: actor.is_place,
        })
    };
    unsafe { fill(out, describe) }
}

/// What an actor is drawn as in one frame. A shot may change it.
#[repr(C)]
pub struct ShotlistBody {
    pub size: u32,
    /// The actor that carries it, or -1. Its pose is in the world all the same.
    pub parent: i32,
    /// Actors of one film that look alike have the same id. It is -1 for a point, which has nothing to draw.
    pub id: i32,
    /// Its model's file, or null for a shape, whose triangles shotlist_frame_mesh() gives.
    pub file: *const c_char,
    /// The pose of the model or the shape in the actor's axes. Most models face +Z, and this turns them round.
    pub mount: ShotlistPose,
    pub node_count: u32,
    pub morph_count: u32,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_frame_body(
    frame: ShotlistHandle,
    actor: u32,
    out: *mut ShotlistBody,
) -> ShotlistStatus {
    let describe = |size| {
        with_frame(frame, |object, stage, frame| {
            let id = item(&frame.actors, actor)?.body;
            let (body, rig) = (id.map(|id| &stage.film().bodies()[id]), id.and_then(|id| stage.rig(id)));
            let file = match body.map(|body| &body.shape) {
                Some(Shape::Model { file }) => object.intern(&file.to_string_lossy()),
                _ => null(),
            };
            Ok(ShotlistBody {
                size,
                parent: index_or_none(stage.film().parent(frame.shot, actor as usize)),
                id: index_or_none(id),
                file,
                mount: body.map_or(Pose::IDENTITY, |body| Pose::new([0.0; 3], body.turn)).into(),
                node_count: rig.map_or(0, |rig| rig.skeleton.names.len() as u32),
                morph_count: rig.map_or(0, |rig| rig.morphs.len() as u32),
            })
        })
    };
    unsafe { fill(out, describe) }
}

/// A shape's triangles, anticlockwise from outside. The arrays last as long as the handle that gave them.
#[repr(C)]
pub struct ShotlistMesh {
    pub size: u32,
    pub vertex_count: u32,
    pub triangle_count: u32,
    /// Whether it is a sheet, to be drawn from both sides.
    pub double_sided: bool,
    /// Three numbers for each vertex, three more, and two.
    pub positions: *const f32,
    pub normals: *const f32,
    pub uvs: *const f32,
    /// Three indices for each triangle.
    pub triangles: *const u32,
}

/// The mesh of an actor whose body is a shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_frame_mesh(
    frame: ShotlistHandle,
    actor: u32,
    out: *mut ShotlistMesh,
) -> ShotlistStatus {
    let describe = |size| {
        with_frame(frame, |object, stage, frame| {
            let refusal = || ShotlistStatus::NotFound.because("the actor is not a shape");
            let shape = &stage.film().bodies()[item(&frame.actors, actor)?.body.ok_or_else(refusal)?].shape;
            // A player shows many films, so a body's index would not do for a key.
            let mut meshes = object.meshes.lock().unwrap_or_else(PoisonError::into_inner);
            let mesh = match meshes.entry(format!("{shape:?}")) {
                Entry::Occupied(kept) => kept.into_mut(),
                Entry::Vacant(room) => room.insert(Mesh::new(shape).ok_or_else(refusal)?),
            };
            Ok(ShotlistMesh {
                size,
                vertex_count: mesh.positions.len() as u32,
                triangle_count: mesh.triangles.len() as u32,
                double_sided: mesh.double_sided,
                positions: mesh.positions.as_ptr().cast(),
                normals: mesh.normals.as_ptr().cast(),
                uvs: mesh.uvs.as_ptr().cast(),
                triangles: mesh.triangles.as_ptr().cast(),
            })
        })
    };
    unsafe { fill(out, describe) }
}

/// A node of a model, or one of its morph targets.
#[repr(C)]
pub struct ShotlistPart {
    pub size: u32,
    /// A node's parent, or -1; the node that a morph target belongs to.
    pub parent: i32,
    /// As its file has it. Several may share one.
    pub name: *const c_char,
}

fn no_model() -> crate::call::Failure {
    ShotlistStatus::NotFound.because("the actor is not a model")
}

fn with_rig<T>(frame: ShotlistHandle, actor: u32, at: impl FnOnce(&Object, &Rig) -> Result<T>) -> Result<T> {
    with_frame(frame, |object, stage, frame| {
        at(object, item(&frame.actors, actor)?.body.and_then(|body| stage.rig(body)).ok_or_else(no_model)?)
    })
}

/// One of the `node_count` nodes of an actor's model. Those of a glTF file are in its own order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_frame_node(
    frame: ShotlistHandle,
    actor: u32,
    index: u32,
    out: *mut ShotlistPart,
) -> ShotlistStatus {
    let describe = |size| {
        with_rig(frame, actor, |object, rig| {
            let name = rig.written_names.get(index as usize).unwrap_or(item(&rig.skeleton.names, index)?);
            Ok(ShotlistPart {
                size,
                parent: index_or_none(rig.skeleton.parents[index as usize]),
                name: object.intern(name),
            })
        })
    };
    unsafe { fill(out, describe) }
}

/// One of its `morph_count` morph targets. They are in the order of their nodes, and then in their mesh's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_frame_morph(
    frame: ShotlistHandle,
    actor: u32,
    index: u32,
    out: *mut ShotlistPart,
) -> ShotlistStatus {
    let describe = |size| {
        with_rig(frame, actor, |object, rig| {
            let morph = item(&rig.morphs, index)?;
            Ok(ShotlistPart { size, parent: morph.node as i32, name: object.intern(&morph.name) })
        })
    };
    unsafe { fill(out, describe) }
}

/// A node's place in its parent, in the model's own axes and units.
#[repr(C)]
pub struct ShotlistNodePose {
    pub size: u32,
    pub visible: bool,
    pub pose: ShotlistPose,
    pub scale: [f64; 3],
}

/// An actor's whole pose: its clips, layers, actions, gaze, lips and `hide`. Put it on your model in place of playing
/// clips. Set the `size` of the first of `nodes`. `morphs` gets a weight for each target, and may be null if `morph_capacity` is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_frame_pose(
    frame: ShotlistHandle,
    actor: u32,
    nodes: *mut ShotlistNodePose,
    node_capacity: u32,
    morphs: *mut f64,
    morph_capacity: u32,
) -> ShotlistStatus {
    call(|| {
        with_frame(frame, |object, stage, frame| {
            item(&frame.actors, actor)?;
            let mut room = object.poses.lock().unwrap_or_else(PoisonError::into_inner);
            let pose = stage.whole_pose(frame, actor as usize, &mut room).ok_or_else(no_model)?;
            let count = pose.morphs.len().min(morph_capacity as usize);
            if count > 0 {
                present(morphs, "morphs")?;
                unsafe {
                    morphs.cast::<u8>().copy_from_nonoverlapping(pose.morphs.as_ptr().cast(), count * size_of::<f64>())
                };
            }
            let node = |size, node: usize| {
                let (position, rotation, scale) = Transform::parts(&pose.locals[node]);
                ShotlistNodePose {
                    size,
                    visible: pose.hidden.get(node) != Some(&true),
                    pose: ShotlistPose { position, rotation },
                    scale,
                }
            };
            unsafe { fill_array(nodes, node_capacity, pose.locals.len(), node) }
        })
    })
}
