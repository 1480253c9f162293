//! Playing one model's clip on another.

use crate::bone::{Bone, Limb, Side};
use crate::clip::Clip;
use crate::humanoid::Humanoid;
use crate::pose::BodyPose;
use crate::posing::Posing;
use crate::rig::Rig;
use glam::DVec3;
use std::collections::HashMap;

/// A model and its standard bones.
type Body<'a> = (&'a Rig, &'a Humanoid);

/// Bakes a clip of one body for another. The error is a bone that one of them lacks.
pub fn borrow_clip(clip: &Clip, length: f64, from: Body, to: Body) -> Result<Clip, Bone> {
    let namesakes = namesakes(clip, from.0, to.0);
    let lacking = [Bone::Hips, Bone::Head]
        .into_iter()
        .find(|&bone| [from, to].iter().any(|body| body.1.own_node(bone).is_none()));
    let mut source = BodyPose::default();
    let is_alike = |pairs: &Vec<(usize, usize)>| {
        let ([a, b], tolerance) =
            ([from.0, to.0].map(|rig| &rig.skeleton.rest), 1e-3 * leg_length(to).unwrap_or(f64::MAX));
        let unit = |node: usize| {
            to.0.skeleton.parents[node].map_or(1.0, |parent| to.0.skeleton.rest_placed[parent].matrix3.y_axis.length())
        };
        pairs.iter().all(|&(own, other)| {
            a[own].rotation.dot(b[other].rotation).abs() > 0.9999
                && a[own].translation.distance(b[other].translation) * unit(other) < tolerance
        })
    };
    // The same skeleton keeps its fingers, its face and its tail.
    if let Some(pairs) = namesakes.filter(|pairs| lacking.is_some() || is_alike(pairs)) {
        let morphs: HashMap<&str, usize> =
            from.0.morphs.iter().enumerate().map(|(index, morph)| (&*morph.name, index)).collect();
        return Ok(Clip::bake(to.0, length, |time, pose| {
            clip.sample(from.0, time, &mut source);
            pose.rest(to.0);
            pairs.iter().for_each(|&(own, other)| pose.locals[other] = source.locals[own]);
            for (weight, morph) in pose.morphs.iter_mut().zip(&to.0.morphs) {
                *weight = morphs.get(&*morph.name).map_or(*weight, |&own| source.morphs[own]);
            }
        }));
    }
    lacking.map_or(Ok(()), Err)?;
    Ok(Clip::bake(to.0, length, |time, pose| {
        clip.sample(from.0, time, &mut source);
        source.place(from.0);
        pose.rest(to.0);
        pose.place(to.0);
        copy_bones(&source, from, Posing { rig: to.0, humanoid: to.1, pose });
    }))
}

/// The pairs of nodes with one name, if nearly all that the clip moves have one.
fn namesakes(clip: &Clip, from: &Rig, to: &Rig) -> Option<Vec<(usize, usize)>> {
    let names: HashMap<&str, usize> =
        to.skeleton.names.iter().enumerate().map(|(node, name)| (&**name, node)).collect();
    let mut moved: Vec<usize> = clip.nodes().collect();
    moved.dedup();
    let pairs: Vec<_> =
        moved.iter().filter_map(|&node| Some((node, *names.get(&*from.skeleton.names[node])?))).collect();
    (10 * pairs.len() >= 7 * moved.len()).then_some(pairs)
}

fn leg_length((rig, humanoid): Body) -> Option<f64> {
    let [hip, knee, ankle] =
        Limb::Leg(Side::Left).bones().map(|bone| humanoid.position(bone, &rig.skeleton.rest_placed));
    Some(hip?.distance(knee?) + knee?.distance(ankle?)).filter(|&length| length > 0.0)
}

/// Gives each standard bone the turn from a T-pose that the source's has, and scales the travel of the hips by the legs.
fn copy_bones(source: &BodyPose, from: Body, mut to: Posing) -> Option<()> {
    let turned = Bone::all().filter(|&bone| to.humanoid.own_node(bone).is_some());
    for bone in turned.collect::<Vec<_>>() {
        // A bone that the source lacks keeps its place on its parent, but a foot stays level.
        if from.1.own_node(bone).is_some() || matches!(bone, Bone::Chest | Bone::Foot(_)) {
            from.1.rotation(bone, &source.placed).into_iter().for_each(|rotation| to.turn_to(bone, rotation, 1.0));
        }
    }
    Limb::ALL.into_iter().for_each(|limb| _ = to.attach_end(limb));

    let scale = leg_length((to.rig, to.humanoid))? / leg_length(from)?;
    let hips = |humanoid: &Humanoid, placed: &[_]| {
        Some(
            humanoid
                .position(Bone::Thigh(Side::Left), placed)?
                .midpoint(humanoid.position(Bone::Thigh(Side::Right), placed)?),
        )
    };
    // The hips are measured from the ankles' level at rest, since one rest pose may stand straighter than the other.
    let ground = |(rig, humanoid): Body| -> Option<DVec3> {
        let rest = &rig.skeleton.rest_placed;
        Some(hips(humanoid, rest)?.with_y(humanoid.position(Bone::Foot(Side::Left), rest)?.y))
    };
    let wanted = ground((to.rig, to.humanoid))? + (hips(from.1, &source.placed)? - ground(from)?) * scale;
    to.move_to(Bone::Hips, to.position(Bone::Hips)? + wanted - hips(to.humanoid, &to.pose.placed)?);
    Limb::ALL.into_iter().for_each(|limb| _ = to.attach_end(limb));
    Some(())
}
