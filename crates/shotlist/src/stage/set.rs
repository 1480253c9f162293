//! What preparing learns from the world, and works out from it.

use crate::film::{Plan, ShotPlan};
use crate::intervals::Intervals;
use crate::path::Waypoint;
use crate::role::{Role, Who};
use crate::route::Route;
use crate::signal::Signals;
use crate::{Body, ClipState, Film, Landmark, Model, Shape, Sound, World, limits};
use glam::DVec3;
use shotlist_math::{Pose, Projection, Spline, Time};
use shotlist_text::{Diagnostic, Errors, Place, Severity, suggest};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Set {
    pub bodies: Vec<Measured>,
    landmarks: HashMap<Who, Placement>,
    pub beats: Vec<Spline<3>>,
    /// By path; empty for one that nothing travels.
    pub routes: Vec<Route>,
    /// Where the film first puts each actor that is ridden with.
    pub homes: HashMap<Who, DVec3>,
    pub cants: Vec<[f64; 4]>,
    pub sounds: Vec<Sound>,
    pub sound_lengths: Vec<Option<f64>>,
    pub sound_index: Intervals,
    pub warnings: Vec<Diagnostic>,
    pub answers: Answers,
}

pub(crate) struct Measured {
    /// In the actor's axes.
    pub bounds: Option<[DVec3; 2]>,
    round: bool,
    pub model: Option<Rigged>,
}

/// A model, with its names indexed.
pub(crate) struct Rigged {
    model: Arc<dyn Model>,
    clips: HashMap<String, usize>,
    bones: HashMap<String, usize>,
}

impl Rigged {
    fn new(model: Arc<dyn Model>) -> Self {
        // A clip answers to its index too. Of two with one name, the first wins.
        let by_index = (0..model.clips().len()).map(|index| (index.to_string(), index));
        let clips = by_index
            .chain(model.clips().iter().enumerate().rev().map(|(index, clip)| (clip.0.clone(), index)))
            .collect();
        let bones = model.bones().iter().enumerate().rev().map(|(index, name)| (name.clone(), index)).collect();
        Self { model, clips, bones }
    }

    /// A clip's index and length.
    pub fn clip(&self, name: &str) -> Option<(usize, f64)> {
        self.clips.get(name).map(|&index| (index, self.model.clips()[index].1))
    }

    pub fn bone(&self, name: &str, clips: &[ClipState]) -> Option<Pose> {
        self.bones.get(name).map(|&bone| self.model.bone(bone, clips))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub position: DVec3,
    pub rotation: Option<[f64; 4]>,
    pub scale: f64,
}

/// An actor's size.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extent {
    pub size: f64,
    /// Of a sphere about its origin that holds it.
    pub radius: f64,
    pub bottom: f64,
    pub top: f64,
    pub round: bool,
}

/// The world's answers, kept so that a shot made at run time can be prepared without asking again.
#[derive(Default)]
pub(crate) struct Answers {
    landmarks: HashMap<Arc<str>, Landmark>,
    models: HashMap<PathBuf, Arc<dyn Model>>,
}

impl World for Answers {
    fn landmark(&self, name: &str) -> Option<Landmark> {
        self.landmarks.get(name).copied()
    }

    fn model(&self, file: &Path) -> Result<Option<Arc<dyn Model>>, String> {
        Ok(self.models.get(file).cloned())
    }
}

impl Set {
    #[inline]
    pub fn landmark(&self, who: Who, role: &Role) -> Option<Placement> {
        role.landmark.as_ref().and_then(|_| self.landmarks.get(&who).copied())
    }

    fn own_scale(&self, who: Who, role: &Role, signals: &mut Signals) -> DVec3 {
        role.scale.eval(signals) * self.landmark(who, role).map_or(1.0, |landmark| landmark.scale)
    }

    /// With the scale that its parents pass on. It needs none of their poses, so it cannot close a cycle.
    pub fn drawn_extent(&self, shot: &ShotPlan, who: Who, signals: &mut Signals) -> Extent {
        let role = signals.plan.role(shot, who);
        let (mut scale, mut link) = (self.own_scale(who, role, signals), role.parent.as_ref());
        while let Some(parent) = link.filter(|parent| parent.bone.is_none() && parent.who != Who::CAMERA) {
            let above = signals.plan.role(shot, parent.who);
            scale = (scale * self.own_scale(parent.who, above, signals)).min(DVec3::splat(limits::NUMBER));
            link = above.parent.as_ref();
        }
        self.extent_at(role, scale)
    }

    pub fn extent_at(&self, role: &Role, scale: DVec3) -> Extent {
        let stated = role.size.map(|size| size * scale.max_element());
        let body = role.body.map(|body| &self.bodies[body]);
        let Some([low, high]) = body.and_then(|body| body.bounds).map(|corners| corners.map(|corner| corner * scale))
        else {
            let radius = 0.5 * stated.unwrap_or(0.0);
            return Extent { size: 2.0 * radius, radius, bottom: -radius, top: radius, round: false };
        };
        let round = body.is_some_and(|body| body.round);
        let radius = if round {
            high.max_element()
        } else {
            low.abs().max(high.abs()).length().max(0.5 * stated.unwrap_or(0.0))
        };
        Extent { size: stated.unwrap_or((high - low).max_element()), radius, bottom: low.y, top: high.y, round }
    }

    /// Asks the world everything, and resolves what depends on the answers but not on sampling.
    pub fn survey(film: &Film, world: &dyn World) -> Result<Self, Errors> {
        let mut survey = Survey { film, plan: &film.plan, world, set: Self::default(), errors: Vec::new() };
        survey.bodies();
        survey.landmarks();
        if survey.errors.is_empty() {
            survey.confirm_names();
        }
        survey.beats();
        survey.routes();
        survey.sounds();
        Errors::check(survey.errors).map(|()| survey.set)
    }
}

struct Survey<'a> {
    film: &'a Film,
    plan: &'a Plan,
    world: &'a dyn World,
    set: Set,
    errors: Vec<Diagnostic>,
}

impl Survey<'_> {
    fn error(&mut self, place: Place, message: String, hint: impl Into<String>) {
        if self.errors.len() < limits::ERRORS {
            self.errors.push(self.film.document().diagnose(Severity::Error, place, message, hint));
        }
    }

    fn name(&self, who: Who) -> &str {
        who.index().map_or("camera", |actor| &self.plan.actors[actor].name)
    }

    fn bodies(&mut self) {
        for (index, body @ Body { shape, .. }) in self.plan.bodies.iter().enumerate() {
            let model = if let Shape::Model { file } = shape { self.open_model(index, file) } else { None };
            let bounds = shape
                .bounds()
                .or_else(|| Some(model.as_ref()?.bounds()))
                .map(|corners| body.turned(corners))
                .filter(|[low, high]| (*high - *low).is_finite());
            self.set.bodies.push(Measured {
                bounds,
                round: matches!(shape, Shape::Sphere { .. }),
                model: model.map(Rigged::new),
            });
        }
    }

    fn open_model(&mut self, body: usize, file: &Path) -> Option<Arc<dyn Model>> {
        let model = self.world.model(file).unwrap_or_else(|cause| {
            let user =
                self.plan.all_roles().find(|(.., role)| role.body == Some(body)).and_then(|(_, who, _)| who.index());
            let place = user.map_or_else(Place::default, |actor| self.plan.actors[actor].place);
            self.error(place, with_file("cannot use the model", file, &cause), "export it again as glTF 2.0");
            None
        })?;
        self.set.answers.models.insert(file.to_owned(), model.clone());
        Some(model)
    }

    fn landmarks(&mut self) {
        for (actor, role) in self.plan.roles[1..].iter().enumerate() {
            let Some((name, landmark)) =
                role.landmark.as_ref().and_then(|name| Some((name, self.world.landmark(name)?)))
            else {
                continue;
            };
            let rotation = landmark.rotation.map(|rotation| glam::DVec4::from(rotation).try_normalize());
            let sane = |number: &f64| number.abs() <= limits::NUMBER;
            if !landmark.position.iter().chain(&landmark.size).all(sane)
                || landmark.size.is_some_and(|size| size <= 0.0)
                || rotation == Some(None)
            {
                let message = format!("the world gives `{name}` an impossible place or size: {landmark:?}");
                self.error(
                    self.plan.actors[actor].place,
                    message,
                    "a host must answer with finite numbers, and a size above zero",
                );
                continue;
            }
            let own = self.with_signals(Time::ZERO, |signals| self.set.extent_at(role, role.scale.eval(signals)).size);
            let scale = landmark.size.filter(|_| own > 0.0).map_or(1.0, |size| size / own);
            self.set.landmarks.insert(
                Who::actor(actor),
                Placement { position: landmark.position.into(), rotation: rotation.flatten().map(Into::into), scale },
            );
            self.set.answers.landmarks.insert(name.clone(), landmark);
        }
    }

    fn with_signals<T>(&self, time: Time, read: impl FnOnce(&mut Signals) -> T) -> T {
        read(&mut Signals { plan: self.plan, time, memo: &mut vec![(0, 0.0); self.plan.signals.len()], stamp: 1 })
    }

    /// Confirms the sizes, bones and clips that the film relies on.
    fn confirm_names(&mut self) {
        let plan = self.plan;
        for &(who, shot, place) in &plan.measured {
            if self.set.extent_at(plan.role_in(shot, who), DVec3::ONE).size <= 0.0 {
                let hint = "give it a `size` or a shape; a model is measured only by a host that opens models";
                self.error(place, format!("this needs the size of `{}`, which has none", self.name(who)), hint);
            }
        }
        let bones =
            plan.bones.iter().map(|(who, shot, name, place)| ("bone", plan.role_in(*shot, *who), *who, name, *place));
        let clips = plan.all_roles().flat_map(|(_, who, role)| {
            role.clips
                .iter()
                .flat_map(|clips| &clips.list)
                .map(move |clip| ("clip", role, who, &plan.clip_names.list[clip.name], clip.place))
        });
        for (what, role, who, name, place) in bones.chain(clips) {
            let body = role.body.filter(|&body| matches!(plan.bodies[body].shape, Shape::Model { .. }));
            let hint = match body.map(|body| self.set.bodies[body].model.as_ref()) {
                None => "give the actor a `model`".to_owned(),
                Some(Some(rigged)) if what == "bone" && !rigged.bones.contains_key(name) => {
                    suggest(name, rigged.model.bones().iter().map(String::as_str), what)
                }
                Some(Some(rigged)) if what == "clip" && rigged.clip(name).is_none() => {
                    suggest(name, rigged.model.clips().iter().map(|clip| clip.0.as_str()), what)
                }
                Some(_) => continue,
            };
            self.error(place, format!("`{}` has no {what} `{name}`", self.name(who)), hint);
        }
    }

    fn beats(&mut self) {
        let (plan, mut memo, mut stamp) = (self.plan, vec![(0, 0.0); self.plan.signals.len()], 0);
        for beats in &plan.beats {
            let spline = beats.resolve(|time| {
                stamp += 1;
                let signals = &mut Signals { plan, time, memo: &mut memo, stamp };
                let shot = &plan.shot_plans[beats.shot.unwrap_or_else(|| plan.shot_at(time))];
                let lens = Projection::from_tangent(plan.lens(shot).authored(signals).tangent(), plan.aspect);
                (lens, self.set.drawn_extent(shot, beats.who, signals).size)
            });
            self.set.beats.push(spline);
        }
    }

    fn routes(&mut self) {
        let plan = self.plan;
        for path in 0..plan.paths.len() {
            let route = Route::new(&plan.paths, path, &mut |waypoint| match waypoint {
                Waypoint::Point(point) => point,
                Waypoint::Actor(who, place) => self.standing(who).unwrap_or_else(|| {
                    let hint =
                        "an actor that shapes a path needs a plain `position = [x, y, z]` and no parent, or `world`";
                    self.error(place, format!("`{}` has no fixed place for a path to use", self.name(who)), hint);
                    DVec3::ZERO
                }),
            });
            self.set.routes.push(route);
        }
    }

    fn standing(&self, who: Who) -> Option<DVec3> {
        let role = &self.plan.roles[who.slot()];
        let free = role.parent.is_none() && role.mount.is_none();
        self.set.landmark(who, role).map(|landmark| landmark.position).or(role.position.form.fixed().filter(|_| free))
    }

    fn sounds(&mut self) {
        let mut lengths: HashMap<&Path, Result<Option<f64>, ()>> = HashMap::new();
        for plan in &self.plan.sounds {
            let mut sound = plan.sound.clone();
            let length = *lengths.entry(&plan.sound.file).or_insert_with(|| {
                let missing = self.film.document().is_missing(&sound.file);
                let answer = if missing {
                    Err("there is no such file".to_owned())
                } else {
                    self.world.sound_length(&sound.file)
                };
                answer.map(|length| length.filter(|length| length.is_finite())).map_err(|cause| {
                    let message = with_file("cannot play the sound", &sound.file, &cause);
                    self.set.warnings.push(self.film.document().diagnose(
                        Severity::Warning,
                        sound.place,
                        message,
                        "it plays silent",
                    ));
                })
            });
            sound.end = match length {
                Ok(Some(length)) if !sound.looped => {
                    sound.end.min(sound.start + Time::from_seconds((length - sound.offset).max(0.0)))
                }
                Ok(_) => sound.end,
                Err(()) => sound.start,
            };
            self.set.sounds.push(sound);
            self.set.sound_lengths.push(length.ok().flatten());
        }
        self.set.sound_index = Intervals::new(self.set.sounds.iter().map(|sound| [sound.start, sound.end]));
    }
}

/// A host's cause may name the file already.
fn with_file(what: &str, file: &Path, cause: &str) -> String {
    let file = file.display().to_string();
    if cause.contains(&file) { format!("{what}: {cause}") } else { format!("{what} {file}: {cause}") }
}
