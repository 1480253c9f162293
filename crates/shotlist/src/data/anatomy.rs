//! A model as a body that acts: its standard bones, and a clip for every name that it answers to.

use super::IndexedModel;
use glam::{DQuat, DVec3};
use shotlist_pose::{Bone, Clip, Humanoid, Lips, Physique, Rig, StandIn, StandardClip, Travel, angles_of, borrow_clip};
use shotlist_text::Place;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// An entry of `[characters]`, less its model.
#[derive(Debug, Default)]
pub(crate) struct Character {
    pub name: String,
    pub scale: f64,
    pub bones: Vec<(Bone, String, Place)>,
    pub clips: Vec<(StandardClip, String, Place)>,
    pub library: Vec<(PathBuf, Place)>,
}

/// A clip as one body plays it.
#[derive(Clone, Default)]
pub(crate) struct Motion {
    /// The model's own index for it, unless it is borrowed or made up.
    pub index: Option<usize>,
    pub length: f64,
    /// They are missing if the host's model keeps its clips to itself.
    pub keys: Option<Arc<Clip>>,
    pub travel: Option<Travel>,
    /// The steady velocity that a walk on the spot stands for, in the model's axes.
    pub pace: DVec3,
    /// The mean yaw and pitch of the head. A gaze keeps what the clip does about these.
    pub head: [f64; 2],
}

impl Motion {
    /// One of a model's own clips. Its keys are read now, since sampling must not be the first to ask for them.
    pub fn own(model: &IndexedModel, index: usize, humanoid: Option<&Humanoid>) -> Result<Self, String> {
        let length = model.model.clips()[index].1;
        let keys = model.model.keys(index).transpose().map_err(String::clone)?;
        let motion = match keys.zip(model.model.rig()) {
            Some((keys, rig)) => Self::of(keys.clone(), length, rig, humanoid),
            None => Self { length, ..Self::default() },
        };
        Ok(Self { index: Some(index), ..motion })
    }

    fn of(keys: Arc<Clip>, length: f64, rig: &Rig, humanoid: Option<&Humanoid>) -> Self {
        const LOOKS: u32 = 8;
        let (mut pose, mut facing) = (keys.opening(rig).clone(), DVec3::ZERO);
        for (humanoid, look) in humanoid.into_iter().flat_map(|humanoid| (0..LOOKS).map(move |look| (humanoid, look))) {
            keys.sample(rig, length * f64::from(look) / f64::from(LOOKS), &mut pose);
            pose.place(rig);
            facing += humanoid.rotation(Bone::Head, &pose.placed).unwrap_or_default() * DVec3::NEG_Z;
        }
        let travel = keys.travel(rig, length, humanoid.and_then(|humanoid| humanoid.own_node(Bone::Hips)));
        Self { length, travel, head: angles_of(facing.normalize_or(DVec3::NEG_Z)), keys: Some(keys), ..Self::default() }
    }

    /// How far it has carried its model after playing for some seconds, in the model's axes.
    pub fn travelled(&self, rig: &Rig, played: f64, looped: bool) -> DVec3 {
        let played = if looped { played } else { played.clamp(0.0, self.length) };
        let laps = if looped && self.length > 0.0 { (played / self.length).floor() } else { 0.0 };
        let own = self.travel.zip(self.keys.as_ref());
        self.pace * played
            + own.map_or(DVec3::ZERO, |(travel, keys)| {
                travel.whole * laps + travel.at(keys, rig, played - laps * self.length)
            })
    }
}

pub(crate) struct Anatomy {
    pub rig: Arc<Rig>,
    pub humanoid: Humanoid,
    /// The morph targets that close its eyes.
    pub blinks: Vec<usize>,
    pub lips: Lips,
    pub model: Arc<IndexedModel>,
    /// It is `None` for a model that is not cast as a character.
    character: Option<Arc<Character>>,
    library: Vec<(Arc<IndexedModel>, Humanoid)>,
    /// Only preparing locks it. Sampling is given the motions that it needs.
    motions: Mutex<HashMap<String, Result<Motion, String>>>,
    physique: OnceLock<Physique>,
}

/// From the axes of a model that says nothing of its `forward` to a character's.
pub(crate) fn usual_turn(rig: &Rig) -> DQuat {
    if rig.faces_back { DQuat::IDENTITY } else { DQuat::from_xyzw(0.0, 1.0, 0.0, 0.0) }
}

/// The index of the clip of a model that is called as a standard clip would be.
pub(crate) fn find_standard_clip(
    model: &IndexedModel,
    humanoid: Option<&Humanoid>,
    clip: StandardClip,
) -> Option<usize> {
    let (model, hips) = (&model.model, humanoid.and_then(|humanoid| humanoid.own_node(Bone::Hips)));
    let rise = |index: usize| {
        let (rig, keys) = (model.rig()?, model.keys(index)?.ok()?);
        let [first, last] = [0.0, model.clips()[index].1].map(|time| Some(keys.position(rig, hips?, time).y));
        Some((last? - first?) / first?.max(last?))
    };
    clip.find(model.clips().iter().map(|clip| clip.0.as_str()), |index| rise(index).unwrap_or(0.0))
}

impl Anatomy {
    /// It is `None` if the host's model has no nodes that a film can pose.
    pub fn new(
        model: Arc<IndexedModel>,
        turn: DQuat,
        character: Option<Arc<Character>>,
        library: Vec<Arc<IndexedModel>>,
    ) -> Option<Self> {
        let find = |model: &IndexedModel, turn: Option<DQuat>| {
            let bones = character.iter().flat_map(|character| &character.bones);
            let given: Vec<_> = bones.filter_map(|(bone, name, _)| Some((*bone, model.node(name)?))).collect();
            model.model.rig().map(|rig| Humanoid::find(rig, turn.unwrap_or_else(|| usual_turn(rig)), &given))
        };
        let (rig, humanoid) = (model.model.rig()?.clone(), find(&model, Some(turn))?);
        let library =
            library.into_iter().filter_map(|model| find(&model, None).map(|humanoid| (model, humanoid))).collect();
        let (motions, physique) = Default::default();
        Some(Self {
            blinks: rig.blinks(),
            lips: Lips::find(&rig),
            rig,
            humanoid,
            model,
            character,
            library,
            motions,
            physique,
        })
    }

    /// The standard bone that a name means. On a character it wins over a node of that name.
    pub fn standard_bone(&self, name: &str) -> Option<Bone> {
        Bone::from_name(name).filter(|&bone| {
            self.humanoid.node(bone).is_some() && (self.character.is_some() || self.model.node(name).is_none())
        })
    }

    /// The node that a bone's name means, or that the bone rides on.
    pub fn node(&self, name: &str) -> Option<usize> {
        self.standard_bone(name).map_or_else(|| self.model.node(name), |bone| self.humanoid.node(bone))
    }

    /// The names of its own clips and of its library's.
    pub fn clip_names(&self) -> impl Iterator<Item = &str> {
        let models = std::iter::once(&self.model).chain(self.library.iter().map(|(model, _)| model));
        models.flat_map(|model| model.model.clips()).map(|clip| clip.0.as_str())
    }

    /// The clip that a name means, if any does. The error says why it cannot be used.
    pub fn motion(&self, name: &str) -> Option<Result<Motion, String>> {
        match StandardClip::from_name(name) {
            Some(clip) if self.character.is_some() => Some(self.standard(clip).map(|motion| self.paced(clip, motion))),
            clip => self.named(name).or_else(|| self.found(clip?)),
        }
    }

    /// Whether it has a standard clip that was not made up for it.
    pub fn has(&self, clip: StandardClip) -> bool {
        self.found(clip).is_some()
    }

    fn named(&self, name: &str) -> Option<Result<Motion, String>> {
        self.first_in_any_file(|model, _| Some(model.clip(name)?.0))
    }

    /// A standard clip that the character names, or that one of its files has.
    fn found(&self, clip: StandardClip) -> Option<Result<Motion, String>> {
        match self.character.iter().flat_map(|character| &character.clips).find(|chosen| chosen.0 == clip) {
            Some((_, name, _)) => self.named(name),
            None => self.first_in_any_file(|model, humanoid| find_standard_clip(model, Some(humanoid), clip)),
        }
    }

    fn first_in_any_file(
        &self,
        find: impl Fn(&IndexedModel, &Humanoid) -> Option<usize>,
    ) -> Option<Result<Motion, String>> {
        let own = find(&self.model, &self.humanoid)
            .map(|index| self.remembered(index.to_string(), || Motion::own(&self.model, index, Some(&self.humanoid))));
        let borrowed = |(file, (model, humanoid)): (usize, &(Arc<IndexedModel>, Humanoid))| {
            let index = find(model, humanoid)?;
            Some(self.remembered(format!("{index} of {file}"), || self.borrowed(model, humanoid, index)))
        };
        own.or_else(|| self.library.iter().enumerate().find_map(borrowed))
    }

    fn borrowed(&self, model: &IndexedModel, humanoid: &Humanoid, index: usize) -> Result<Motion, String> {
        let Motion { keys, length, .. } = Motion::own(model, index, None)?;
        let (keys, rig) = keys.zip(model.model.rig()).ok_or("its file gives no keys")?;
        let lacks = |bone: Bone| {
            format!(
                "it is for another skeleton, and no `{}` was found in one of the two; name that in `bones`",
                bone.name()
            )
        };
        let keys = borrow_clip(&keys, length, (rig, humanoid), (&self.rig, &self.humanoid)).map_err(lacks)?;
        Ok(Motion::of(Arc::new(keys), length, &self.rig, Some(&self.humanoid)))
    }

    fn made(&self, recipe: StandIn) -> Motion {
        let (keys, length) = recipe.bake(&self.rig, &self.humanoid);
        Motion::of(Arc::new(keys), length, &self.rig, Some(&self.humanoid))
    }

    fn remembered(&self, key: String, make: impl FnOnce() -> Result<Motion, String>) -> Result<Motion, String> {
        // Making one clip may need another, so the lock is not held meanwhile.
        let known = || self.motions.lock().unwrap_or_else(PoisonError::into_inner);
        let found = known().get(&key).cloned();
        found.unwrap_or_else(|| {
            let motion = make();
            known().entry(key).or_insert(motion).clone()
        })
    }

    fn standard(&self, clip: StandardClip) -> Result<Motion, String> {
        self.remembered(clip.name().to_owned(), || match self.found(clip) {
            Some(found) if matches!(clip, StandardClip::Walk | StandardClip::Run) => {
                found.map(|motion| self.on_the_spot(motion))
            }
            found => found.unwrap_or_else(|| self.stand_in(clip)),
        })
    }

    fn on_the_spot(&self, motion: Motion) -> Motion {
        let (Some(keys), Some(travel)) = (&motion.keys, motion.travel) else { return motion };
        Motion {
            index: motion.index,
            pace: travel.whole / motion.length,
            ..self.made(StandIn::InPlace(keys, motion.length, travel.whole))
        }
    }

    /// A walk or a run, with the speed at which its feet hold the ground.
    fn paced(&self, clip: StandardClip, motion: Motion) -> Motion {
        let Some(gait) = [StandardClip::Walk, StandardClip::Run].iter().position(|&gait| gait == clip) else {
            return motion;
        };
        Motion { pace: self.humanoid.turn.inverse() * DVec3::NEG_Z * self.physique().gaits[gait].speed, ..motion }
    }

    fn stand_in(&self, clip: StandardClip) -> Result<Motion, String> {
        use StandardClip::{Idle, Run, Sit, SitDown, StandUp, Talk, Walk};
        let keys =
            |motion: Result<Motion, String>| motion.map(|motion| (motion.keys.unwrap_or_default(), motion.length));
        if clip == Idle {
            return Ok(self.made(StandIn::Idle));
        }
        let (idle, idle_length) = keys(self.standard(Idle))?;
        let found = |other| self.found(other).map(keys).transpose();
        Ok(match clip {
            Idle | Talk => self.made(StandIn::Nodding(&idle, idle_length)),
            Walk => self.made(StandIn::Swinging(&idle)),
            Run => self.standard(Walk)?,
            Sit => match found(SitDown)? {
                Some((down, length)) => self.made(StandIn::Held(&down, length)),
                None => self.made(StandIn::Seated(&idle, idle_length)),
            },
            SitDown => match found(StandUp)? {
                Some((up, length)) => self.made(StandIn::Reversed(&up, length)),
                None => self.made(StandIn::Between(&idle, &keys(self.standard(Sit))?.0)),
            },
            StandUp => {
                keys(self.standard(SitDown)).map(|(down, length)| self.made(StandIn::Reversed(&down, length)))?
            }
        })
    }

    /// Its measurements, in the model's units.
    pub fn physique(&self) -> &Physique {
        self.physique.get_or_init(|| {
            // A clip that cannot be read is reported where it is played. Here the rest pose stands in for it.
            let [idle, sit, walk, run] = [StandardClip::Idle, StandardClip::Sit, StandardClip::Walk, StandardClip::Run]
                .map(|clip| self.standard(clip).unwrap_or_default())
                .map(|motion| (motion.keys.unwrap_or_default(), motion.length, motion.pace.length()));
            Physique::measure(
                &self.rig,
                &self.humanoid,
                [&idle.0, &sit.0],
                [&walk, &run].map(|gait| (&*gait.0, gait.1, gait.2)),
            )
        })
    }
}
