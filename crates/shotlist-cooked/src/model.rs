//! The measurements of a model: how they are saved, checked when they are read, and shared between films.

use crate::envelope::fingerprint;
use glam::{DQuat, DVec3, Vec3};
use serde::{Deserialize, Serialize};
use shotlist::inspect::ClipMix;
use shotlist::{ClipState, Model, Pose};
use shotlist_pose::{
    Channel, Clip, Corners, Interpolation, Keys, Morph, Piece, Property, Rig, Skeleton, Solid, Transform,
};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// A file gives these by their places here.
const PROPERTIES: [Property; 4] = [Property::Translation, Property::Rotation, Property::Scale, Property::Weights];
const INTERPOLATIONS: [Interpolation; 3] = [Interpolation::Step, Interpolation::Linear, Interpolation::CubicSpline];

type SavedCorners = [[f64; 3]; 2];
type SavedHulls = Vec<(usize, SavedCorners)>;
type SavedTriangles = Vec<[[f32; 3]; 3]>;

/// A model as `postcard` writes it. A change here is a new format.
#[derive(Serialize, Deserialize)]
struct Saved {
    nodes: Vec<SavedNode>,
    /// Each morph target's name, node and weight at rest.
    morphs: Vec<(String, usize, f64)>,
    /// Each piece's node, box, hulls and cores.
    pieces: Vec<(usize, SavedCorners, SavedHulls, SavedHulls)>,
    faces_back: bool,
    declared_bones: Vec<(String, usize)>,
    declared_morphs: Vec<(String, usize)>,
    /// Each segment's mesh and node, and its triangles.
    segments: Vec<([usize; 2], SavedTriangles)>,
    /// The lists of key times, which channels share.
    times: Vec<Vec<f32>>,
    clips: Vec<SavedClip>,
    ignored_extensions: Vec<String>,
    missing_files: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct SavedNode {
    name: String,
    written_name: String,
    parent: Option<usize>,
    rest: ([f64; 3], [f64; 4], [f64; 3]),
}

#[derive(Serialize, Deserialize)]
struct SavedClip {
    name: String,
    length: f64,
    channels: Result<Vec<SavedChannel>, String>,
}

#[derive(Serialize, Deserialize)]
struct SavedChannel {
    node: usize,
    property: usize,
    interpolation: usize,
    times: usize,
    values: Vec<f32>,
}

/// A model's measurements, with the clips that `keeps_clip` accepts. It is `None` if the model has no nodes to give.
pub(crate) fn save(model: &dyn Model, is_drawn: bool, keeps_clip: impl Fn(usize) -> bool) -> Option<Vec<u8>> {
    let (rig, mut times, mut known) = (model.rig()?, Vec::new(), BTreeMap::new());
    let mut channel = |Channel { node, property, keys }: &Channel| {
        let bits: Vec<u32> = keys.times().iter().map(|time| time.to_bits()).collect();
        let (interpolation, values) = keys.values();
        SavedChannel {
            node: *node,
            property: PROPERTIES.iter().position(|own| own == property).unwrap_or_default(),
            interpolation: INTERPOLATIONS.iter().position(|&own| own == interpolation).unwrap_or_default(),
            times: *known.entry(bits).or_insert_with(|| (times.len(), times.push(keys.times().to_vec())).0),
            values: values.to_vec(),
        }
    };
    let clip = |(index, (name, length)): (usize, &(String, f64))| {
        let channels = match keeps_clip(index).then(|| model.keys(index)).flatten() {
            Some(Ok(clip)) => Ok(clip.channels().iter().map(&mut channel).collect()),
            Some(Err(cause)) => Err(cause.clone()),
            None => Err("it was left out when the film was cooked".to_owned()),
        };
        SavedClip { name: name.clone(), length: *length, channels }
    };
    let clips = model.clips().iter().enumerate().map(clip).collect();
    let node = |node: usize| SavedNode {
        name: rig.skeleton.names[node].clone(),
        written_name: rig.written_names.get(node).cloned().unwrap_or_default(),
        parent: rig.skeleton.parents[node],
        rest: rig.skeleton.rest[node].parts(),
    };
    let hulls =
        |hulls: &[(usize, Corners)]| hulls.iter().map(|(node, corners)| (*node, corners.map(Into::into))).collect();
    let piece = |piece: &Piece| (piece.node, piece.bounds.map(Into::into), hulls(&piece.hulls), hulls(&piece.cores));
    let segments = is_drawn.then(|| model.solid()).flatten().into_iter().flat_map(|solid| &solid.segments);
    let saved = Saved {
        nodes: (0..rig.skeleton.rest.len()).map(node).collect(),
        morphs: rig.morphs.iter().map(|morph| (morph.name.clone(), morph.node, morph.rest)).collect(),
        pieces: rig.pieces.iter().map(piece).collect(),
        faces_back: rig.faces_back,
        declared_bones: rig.declared_bones.clone(),
        declared_morphs: rig.declared_morphs.clone(),
        segments: segments
            .map(|own| {
                ([own.mesh, own.node], own.triangles.iter().map(|triangle| triangle.0.map(Into::into)).collect())
            })
            .collect(),
        times,
        clips,
        ignored_extensions: model.ignored_extensions().to_vec(),
        missing_files: model.missing_files().to_vec(),
    };
    postcard::to_allocvec(&saved).ok()
}

impl Saved {
    /// Whether every index leads somewhere and every number is one that a model's file could have given.
    fn is_sound(&self) -> bool {
        let is_node = |&node: &usize| node < self.nodes.len();
        let are_finite = |numbers: &[f64]| numbers.iter().all(|number| number.abs() < 1e300);
        let is_box = |corners: &SavedCorners| are_finite(corners.as_flattened());
        let are_hulls = |hulls: &SavedHulls| hulls.iter().all(|hull| is_node(&hull.0) && is_box(&hull.1));
        let is_whole = |SavedNode { parent, rest: (translation, rotation, scale), .. }: &SavedNode| {
            let is_unit = (DQuat::from_array(*rotation).length_squared() - 1.0).abs() < 1e-6;
            parent.iter().all(is_node) && is_unit && are_finite(translation) && are_finite(scale)
        };
        let channels = || self.clips.iter().flat_map(|clip| clip.channels.iter().flatten());
        let corners = self.segments.iter().flat_map(|segment| segment.1.as_flattened().as_flattened());
        let keys = channels().flat_map(|channel| &channel.values).chain(self.times.iter().flatten());
        self.nodes.iter().all(is_whole)
            && self.morphs.is_sorted_by_key(|morph| morph.1)
            && self.morphs.iter().all(|morph| is_node(&morph.1) && morph.2.is_finite())
            && self
                .pieces
                .iter()
                .all(|piece| is_node(&piece.0) && is_box(&piece.1) && are_hulls(&piece.2) && are_hulls(&piece.3))
            && self.declared_bones.iter().all(|bone| is_node(&bone.1))
            && self.declared_morphs.iter().all(|morph| morph.1 < self.morphs.len())
            && self.segments.iter().all(|segment| segment.0.iter().all(is_node))
            && self.clips.iter().all(|clip| (0.0..=f32::MAX.into()).contains(&clip.length))
            && channels().all(|channel| is_node(&channel.node))
            && corners.chain(keys).all(|number| number.is_finite())
    }
}

/// A model that is known only by its measurements.
pub(crate) struct Measured {
    rig: Arc<Rig>,
    solid: Solid,
    lengths: Vec<(String, f64)>,
    clips: Vec<Result<Arc<Clip>, String>>,
    ignored_extensions: Vec<String>,
    missing_files: Vec<String>,
}

/// The models that any film is using, by their fingerprints.
static IN_USE: Mutex<BTreeMap<u64, Weak<Measured>>> = Mutex::new(BTreeMap::new());

impl Measured {
    /// The model with a fingerprint, if another film has it in memory.
    pub fn in_use(fingerprint: u64) -> Option<Arc<Self>> {
        IN_USE.lock().unwrap_or_else(PoisonError::into_inner).get(&fingerprint)?.upgrade()
    }

    /// It is `None` if the bytes are damaged.
    pub fn shared(bytes: &[u8]) -> Option<Arc<Self>> {
        let fingerprint = fingerprint(bytes);
        Self::in_use(fingerprint).or_else(|| {
            let model = Arc::new(Self::read(postcard::from_bytes(bytes).ok().filter(Saved::is_sound)?)?);
            let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
            in_use.retain(|_, model| model.strong_count() > 0);
            in_use.insert(fingerprint, Arc::downgrade(&model));
            Some(model)
        })
    }

    fn read(saved: Saved) -> Option<Self> {
        let times: Vec<Arc<[f32]>> = saved.times.into_iter().map(Into::into).collect();
        let channel = |saved: SavedChannel| {
            let width = *[Some(3), Some(4), Some(3), None].get(saved.property)?;
            // Every key has a value, so checking the order of their times costs no more than the file is long.
            let times = times.get(saved.times).filter(|times| times.len() <= saved.values.len().max(1))?;
            let keys = Keys::new(*INTERPOLATIONS.get(saved.interpolation)?, times.clone(), saved.values, width).ok()?;
            Some(Channel { node: saved.node, property: PROPERTIES[saved.property], keys })
        };
        let (mut lengths, mut clips) = (Vec::new(), Vec::new());
        for SavedClip { name, length, channels } in saved.clips {
            lengths.push((name, length));
            clips.push(match channels {
                Ok(channels) => Ok(Arc::new(Clip::new(channels.into_iter().map(channel).collect::<Option<_>>()?))),
                Err(cause) => Err(cause),
            });
        }
        let (mut names, mut written_names, mut parents, mut rest) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for SavedNode { name, written_name, parent, rest: (translation, rotation, scale) } in saved.nodes {
            names.push(name);
            written_names.push(written_name);
            parents.push(parent);
            rest.push(Transform {
                translation: translation.into(),
                rotation: DQuat::from_array(rotation),
                scale: scale.into(),
            });
        }
        let hulls =
            |hulls: SavedHulls| hulls.into_iter().map(|(node, corners)| (node, corners.map(DVec3::from))).collect();
        let pieces = saved.pieces.into_iter().map(|(node, bounds, outer, cores)| Piece {
            node,
            bounds: bounds.map(DVec3::from),
            hulls: hulls(outer),
            cores: hulls(cores),
        });
        let rig = Rig {
            skeleton: Skeleton::new(names, parents, rest).ok()?,
            morphs: saved.morphs.into_iter().map(|(name, node, rest)| Morph { name, node, rest }).collect(),
            pieces: pieces.collect(),
            faces_back: saved.faces_back,
            written_names,
            declared_bones: saved.declared_bones,
            declared_morphs: saved.declared_morphs,
        };
        let triangles = saved
            .segments
            .iter()
            .flat_map(|(nodes, triangles)| triangles.iter().map(|corners| (*nodes, corners.map(Vec3::from))));
        let (ignored_extensions, missing_files) = (saved.ignored_extensions, saved.missing_files);
        Some(Self {
            rig: Arc::new(rig),
            solid: Solid::new(triangles),
            lengths,
            clips,
            ignored_extensions,
            missing_files,
        })
    }

    fn mix<'a>(&'a self, playing: &'a [ClipState]) -> ClipMix<'a> {
        ClipMix { model: self, rig: &self.rig, playing }
    }
}

impl Model for Measured {
    fn bounds(&self) -> [[f64; 3]; 2] {
        self.rig.bounds(&[]).unwrap_or_default().map(Into::into)
    }

    fn clips(&self) -> &[(String, f64)] {
        &self.lengths
    }

    fn bones(&self) -> &[String] {
        &self.rig.skeleton.names
    }

    fn bone(&self, bone: usize, clips: &[ClipState]) -> Pose {
        self.mix(clips).bone(bone).0
    }

    fn bone_and_mirror(&self, bone: usize, clips: &[ClipState]) -> (Pose, bool) {
        self.mix(clips).bone(bone)
    }

    fn posed_bounds(&self, clips: &[ClipState]) -> [[f64; 3]; 2] {
        self.mix(clips).bounds()
    }

    fn ignored_extensions(&self) -> &[String] {
        &self.ignored_extensions
    }

    fn missing_files(&self) -> &[String] {
        &self.missing_files
    }

    fn rig(&self) -> Option<&Arc<Rig>> {
        Some(&self.rig)
    }

    fn solid(&self) -> Option<&Solid> {
        Some(&self.solid)
    }

    fn keys(&self, clip: usize) -> Option<Result<&Arc<Clip>, &String>> {
        self.clips.get(clip).map(Result::as_ref)
    }
}
