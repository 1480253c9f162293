//! Generated humanoids, with the naming schemes, bone axes, units and proportions that real ones have.

use glam::{DAffine3, DQuat, DVec3};
use shotlist::{ClipState, Model, Pose, World};
use shotlist_pose::{Clip, Morph, Piece, Rig, Skeleton, Solid, Transform, about, transformed};
use std::path::Path;
use std::sync::Arc;

/// Names for hips, spine, chest, neck and head, and then for a side's shoulder, upper arm, forearm, hand, thigh, shin,
/// foot and toes. `%` is `L` or `R`, `&` is `Left` or `Right`, `$` is `l` or `r`, and `#` is the node's number.
type Scheme = &'static str;

#[derive(Clone, Copy)]
pub struct Recipe {
    pub file: &'static str,
    scheme: Scheme,
    /// The axis of each bone that points along it. With none, bones have the model's axes.
    along: Option<DVec3>,
    /// Metres to a unit, under its root.
    unit: f64,
    /// Degrees by which its arms hang at rest.
    droop: f64,
    pub leg: f64,
    pub trunk: f64,
    pub head: f64,
    pub arm: f64,
    has_walk: bool,
}

const HUMAN: Recipe = Recipe {
    file: "",
    scheme: "",
    along: Some(DVec3::Y),
    unit: 1.0,
    droop: 0.0,
    leg: 0.84,
    trunk: 0.56,
    head: 0.24,
    arm: 0.56,
    has_walk: true,
};

pub const RECIPES: [Recipe; 6] = [
    Recipe {
        file: "prefixed.glb",
        scheme: "rig:Hips rig:Spine rig:Spine2 rig:Neck rig:Head rig:&Shoulder rig:&Arm rig:&ForeArm rig:&Hand rig:&UpLeg rig:&Leg rig:&Foot rig:&ToeBase",
        unit: 0.01,
        ..HUMAN
    },
    Recipe {
        file: "suffixed.glb",
        scheme: "pelvis spine_01 spine_03 neck_01 head clavicle_$ upperarm_$ lowerarm_$ hand_$ thigh_$ calf_$ foot_$ ball_$",
        along: Some(DVec3::X),
        droop: 45.0,
        ..HUMAN
    },
    Recipe {
        file: "dotted.glb",
        scheme: "DEF-hips DEF-spine.001 DEF-spine.003 DEF-neck DEF-head DEF-shoulder.% DEF-upper_arm.% DEF-forearm.% DEF-hand.% DEF-thigh.% DEF-shin.% DEF-foot.% DEF-toe.%",
        leg: 1.2,
        trunk: 0.7,
        arm: 0.8,
        ..HUMAN
    },
    Recipe {
        file: "avatar.glb",
        scheme: "J_Bip_C_Hips J_Bip_C_Spine J_Bip_C_Chest J_Bip_C_Neck J_Bip_C_Head J_Bip_%_Shoulder J_Bip_%_UpperArm J_Bip_%_LowerArm J_Bip_%_Hand J_Bip_%_UpperLeg J_Bip_%_LowerLeg J_Bip_%_Foot J_Bip_%_ToeBase",
        along: None,
        has_walk: false,
        ..HUMAN
    },
    Recipe {
        file: "toy.glb",
        scheme: "hips spine chest neck head shoulder.$ upperarm.$ lowerarm.$ hand.$ upperleg.$ lowerleg.$ foot.$ toes.$",
        leg: 0.4,
        trunk: 0.5,
        head: 0.7,
        arm: 0.5,
        ..HUMAN
    },
    Recipe {
        file: "numbered.glb",
        scheme: "j# j# j# j# j# j# j# j# j# j# j# j# j#",
        along: Some(DVec3::NEG_Z),
        droop: 30.0,
        ..HUMAN
    },
];

pub const ANKLE: f64 = 0.08;
/// From the middle out to a hip joint, and to a shoulder joint.
pub const HIP: f64 = 0.1;
pub const SHOULDER: f64 = 0.19;

struct Joint {
    name: String,
    parent: Option<usize>,
    /// Where it is, where it ends, and how thick the flesh on it is.
    at: DVec3,
    end: DVec3,
    thickness: f64,
}

impl Recipe {
    pub fn shoulder_height(&self) -> f64 {
        ANKLE + self.leg + 0.9 * self.trunk
    }

    pub fn crown(&self) -> f64 {
        ANKLE + self.leg + self.trunk + self.head
    }

    /// Fifty joints under a root, facing +Z. The trunk's are 1 to 5, and each side has eight and then its fingers.
    fn joints(&self) -> Vec<Joint> {
        let (mut joints, names) = (Vec::<Joint>::new(), Vec::from_iter(self.scheme.split(' ')));
        let mut add = |name: String, parent: Option<usize>, [at, end]: [DVec3; 2], thickness: f64| {
            joints.push(Joint { name: name.replace('#', &joints.len().to_string()), parent, at, end, thickness });
            Some(joints.len() - 1)
        };
        let up = |share: f64| DVec3::Y * (ANKLE + self.leg + share * self.trunk);
        let mut parent = add("Root".into(), None, [DVec3::ZERO, DVec3::Y], 0.0);
        for (name, (shares, thickness)) in
            names.iter().zip([([0.0, 0.2], 0.12), ([0.2, 0.55], 0.11), ([0.55, 0.9], 0.12), ([0.9, 1.0], 0.04)])
        {
            parent = add(name.to_string(), parent, shares.map(up), thickness);
        }
        add(names[4].into(), parent, [up(1.0), DVec3::Y * self.crown()], 0.42 * self.head);
        for (sign, [letter, word, small]) in [(1.0, ["L", "Left", "l"]), (-1.0, ["R", "Right", "r"])] {
            let name = |index: usize| names[index].replace('%', letter).replace('&', word).replace('$', small);
            let out = about(DVec3::Z, -sign * self.droop) * DVec3::X * sign;
            let arm = |share: f64| up(0.9) + DVec3::X * sign * SHOULDER + out * share * self.arm;
            parent = add(name(5), Some(3), [up(0.9) + DVec3::X * sign * 0.04, arm(0.0)], 0.04);
            for (index, shares) in [(6, [0.0, 0.5]), (7, [0.5, 1.0]), (8, [1.0, 1.15])] {
                parent = add(name(index), parent, shares.map(arm), 0.04);
            }
            let (hand, leg) = (parent, |share: f64, z: f64| DVec3::new(sign * HIP, ANKLE + share * self.leg, z));
            let foot = |z: f64| DVec3::new(sign * HIP, 0.03, z);
            parent = Some(1);
            for (index, ends) in [
                (9, [leg(1.0, 0.0), leg(0.5, 0.01)]),
                (10, [leg(0.5, 0.01), leg(0.0, 0.0)]),
                (11, [leg(0.0, 0.0), foot(0.12)]),
                (12, [foot(0.12), foot(0.18)]),
            ] {
                parent = add(name(index), parent, ends, if index < 11 { 0.06 } else { 0.02 });
            }
            for bone in 0..if sign > 0.0 { 15 } else { 14 } {
                let ends = [0, 1].map(|end| {
                    arm(1.15 + 0.04 * f64::from(bone % 3 + end)) + DVec3::Z * 0.015 * f64::from(bone / 3 - 2)
                });
                parent = add("digit#".into(), if bone % 3 == 0 { hand } else { parent }, ends, 0.008);
            }
        }
        joints
    }

    pub fn build(&self) -> Body {
        let joints = self.joints();
        let turn = |joint: &Joint| {
            self.along
                .map_or(DQuat::IDENTITY, |along| DQuat::from_rotation_arc(along, (joint.end - joint.at).normalize()))
        };
        let placed: Vec<DAffine3> = joints
            .iter()
            .map(|joint| DAffine3::from_scale_rotation_translation(DVec3::splat(self.unit), turn(joint), joint.at))
            .collect();
        let local = |(joint, own): (&Joint, &DAffine3)| {
            let (scale, rotation, translation) =
                joint.parent.map_or(*own, |parent| placed[parent].inverse() * *own).to_scale_rotation_translation();
            Transform { translation, rotation, scale }
        };
        // The last node is the skin.
        let still = Transform { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE };
        let rest = joints.iter().zip(&placed).map(local).chain([still]).collect();
        let names: Vec<String> = joints.iter().map(|joint| joint.name.clone()).chain(["Skin".to_owned()]).collect();
        let skeleton =
            Skeleton::new(names.clone(), joints.iter().map(|joint| joint.parent).chain([None]).collect(), rest)
                .unwrap();
        let flesh = |(node, joint): (usize, &Joint)| {
            let thick = DVec3::splat(joint.thickness).with_y(if node <= 5 { 0.0 } else { joint.thickness });
            (node, [joint.at.min(joint.end) - thick, joint.at.max(joint.end) + thick])
        };
        let boxes: Vec<_> = joints.iter().enumerate().skip(1).map(flesh).collect();
        let bounds = boxes.iter().map(|own| own.1).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap();
        let hulls: Vec<_> =
            boxes.iter().map(|&(node, corners)| (node, transformed(&placed[node].inverse(), corners))).collect();
        let (pieces, morphs) = (
            vec![Piece { node: joints.len(), bounds, cores: hulls.clone(), hulls }],
            vec![Morph { name: "eyeBlinkLeft".into(), node: joints.len(), rest: 0.0 }],
        );
        let skin = boxes.iter().flat_map(|&(node, [low, high])| {
            let ring = |y: f64| {
                vec![low.with_y(y), DVec3::new(high.x, y, low.z), high.with_y(y), DVec3::new(low.x, y, high.z)]
            };
            let (triangles, mesh) =
                (Solid::of_rings(&[ring(low.y), ring(high.y)]).segments.remove(0).triangles, joints.len());
            triangles.into_iter().map(move |triangle| ([mesh, node], triangle.0))
        });
        let mut body = Body {
            solid: Solid::new(skin),
            rig: Arc::new(Rig { skeleton, pieces, morphs, written_names: names, ..Rig::default() }),
            clips: Vec::new(),
            keys: Vec::new(),
        };
        self.add_clips(&mut body);
        body
    }

    /// Each lasts a second, and is given as turns about the model's axes.
    fn add_clips(&self, body: &mut Body) {
        const ARMS: [usize; 2] = [7, 30];
        const THIGHS: [usize; 2] = [10, 33];
        let hanging = |node: usize, degrees: f64| {
            about(DVec3::Z, if node == ARMS[0] { self.droop - degrees } else { degrees - self.droop })
        };
        let standing = |node: usize| if ARMS.contains(&node) { hanging(node, 90.0) } else { DQuat::IDENTITY };
        let swing = |time: f64, node: usize| {
            about(DVec3::X, if node == THIGHS[0] { -20.0 } else { 20.0 } * (std::f64::consts::TAU * time).cos())
        };
        body.add("Idle", 0.0, |_, node| standing(node));
        body.add(
            "Raise",
            0.0,
            |time, node| if node == ARMS[1] { hanging(node, 90.0 * (1.0 - time)) } else { standing(node) },
        );
        body.add("Bow", 0.0, |time, node| if node == 2 { about(DVec3::X, 30.0 * time) } else { standing(node) });
        body.add("Slide", 2.0, |_, node| standing(node));
        for (name, cycles) in [("Sway", 1.0), ("Shiver", 3.0)] {
            body.add(name, 0.0, |time, node| {
                about(DVec3::X, 4.0 * (std::f64::consts::TAU * cycles * time + node as f64).sin()) * standing(node)
            });
        }
        if self.has_walk {
            body.add(
                "Armature|Walking",
                0.0,
                |time, node| if THIGHS.contains(&node) { swing(time, node) } else { standing(node) },
            );
        }
    }
}

pub struct Body {
    pub rig: Arc<Rig>,
    solid: Solid,
    clips: Vec<(String, f64)>,
    keys: Vec<Arc<Clip>>,
}

impl Body {
    fn add(&mut self, name: &str, travel: f64, turn: impl Fn(f64, usize) -> DQuat) {
        let (rig, skeleton) = (&self.rig, &self.rig.skeleton);
        self.clips.push((name.to_owned(), 1.0));
        self.keys.push(Arc::new(Clip::bake(rig, 1.0, |time, pose| {
            pose.rest(rig);
            pose.locals[0].translation.z += travel * time;
            for (node, parent) in
                skeleton.parents.iter().enumerate().filter_map(|(node, parent)| Some((node, (*parent)?)))
            {
                let axes = skeleton.rest_placed[parent].to_scale_rotation_translation().1;
                pose.locals[node].rotation = axes.inverse() * turn(time, node) * axes * skeleton.rest[node].rotation;
            }
        })));
    }
}

impl Model for Body {
    fn bounds(&self) -> [[f64; 3]; 2] {
        self.rig.pieces[0].bounds.map(Into::into)
    }

    fn clips(&self) -> &[(String, f64)] {
        &self.clips
    }

    fn bones(&self) -> &[String] {
        &self.rig.skeleton.names
    }

    fn bone(&self, bone: usize, _: &[ClipState]) -> Pose {
        self.rig.skeleton.bone(bone, |node| self.rig.skeleton.rest[node]).0
    }

    fn rig(&self) -> Option<&Arc<Rig>> {
        Some(&self.rig)
    }

    fn solid(&self) -> Option<&Solid> {
        Some(&self.solid)
    }

    fn keys(&self, clip: usize) -> Option<Result<&Arc<Clip>, &String>> {
        self.keys.get(clip).map(Ok)
    }
}

/// A world whose models are the recipes' files.
pub struct Bodies;

impl World for Bodies {
    fn model(&self, file: &Path) -> Result<Option<Arc<dyn Model>>, String> {
        let recipe = RECIPES.iter().find(|recipe| file.ends_with(recipe.file)).ok_or("it is not a recipe")?;
        let mut body = recipe.build();
        // One body has a clip of its own, for the others to borrow.
        if recipe.file == "suffixed.glb" {
            body.clips[1].0 = "Salute".to_owned();
        }
        Ok(Some(Arc::new(body)))
    }
}
