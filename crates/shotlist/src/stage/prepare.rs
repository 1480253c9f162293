//! Joins a compiled film to the measurements of its assets, and reports what does not fit.

use super::anchor::within;
use super::prepared::{MeasuredBody, PlacedLandmark, Prepared};
use super::sequences::stage_of;
use super::shortcuts::actor_passes::ActorPasses;
use crate::acting::handling::Grips;
use crate::actors::parts::EyeFacings;
use crate::data::{Body, Bus, IndexedModel, Measurements, RoleId, Shape, Warning, WarningKind, World};
use crate::dialogue::Route;
use crate::film::place::pose_of;
use crate::film::route::{explore, walk};
use crate::film::{Film, Plan};
use crate::kit::{Intervals, Now};
use crate::limits;
use crate::motion::path::Waypoint;
use crate::motion::position::{BeatSplines, Beats};
use crate::motion::route::{self, Routes};
use crate::staging::sound::Speech;
use glam::DVec3;
use shotlist_math::Pose;
use shotlist_math::{Projection, Time};
use shotlist_text::{Diagnostic, Errors, Place, Severity, backticked, path_hint};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Asks the world about every model, landmark and sound that a film uses. It also gives the models that are drawn.
pub(super) fn measure_assets(film: &Film, world: &dyn World) -> Result<(Measurements, Vec<PathBuf>), Errors> {
    // Shots and sounds on other routes have files of their own.
    let routes = if film.plot().is_interactive() { explore(film)? } else { Vec::new() };
    let along = |(_, ids): &(_, Vec<String>)| {
        let route = Route::of(ids).waiting_until(Time::ZERO);
        film.along((route.clone(), walk(film, &route)?.passages), Vec::new(), Vec::new())
    };
    let others: Vec<Film> = routes.iter().map(along).collect::<Result<_, _>>()?;
    let all = || others.iter().chain([film]);
    let models = all().flat_map(Film::bodies).filter_map(|body| match &body.shape {
        Shape::Model { file } => Some(file.as_path()),
        _ => None,
    });
    let drawn = models.clone().map(Path::to_owned).collect();
    let libraries =
        all().flat_map(|film| film.plan.outline.characters.values()).flat_map(|character| &character.library);
    let models = models.chain(libraries.map(|(file, _)| file.as_path()));
    let landmarks = film.actors().iter().filter_map(|actor| actor.world.as_deref());
    let sounds = all().flat_map(|film| &film.plan.sounds).map(|plan| plan.sound.file.as_path());
    // The voices of lines are asked about by the names that the script gives them.
    let spoken: HashSet<&Path> =
        all().flat_map(Film::lines).filter_map(|line| line.delivery.voice.as_deref()).collect();
    let sounds = sounds.filter(|file| film.document().why_missing(file).is_none() && !spoken.contains(file));
    let voices = film.plan.outline.voices.iter().map(PathBuf::as_path);
    Ok((Measurements::take(world, models, landmarks, sounds, voices), drawn))
}

impl Prepared {
    /// Works out everything that depends on the measurements but not on sampling.
    pub fn new(film: &Film, measurements: Arc<Measurements>) -> Result<Self, Errors> {
        let mut prepared = Self { measurements, passes: ActorPasses::new(&film.plan), ..Self::default() };
        for (cause, message, hint) in &film.plan.outline.warnings {
            prepared.warn(film.document(), *cause, message.clone(), hint.clone());
        }
        // These are solved later, by sampling, and are read as empty until then.
        prepared.tables.entry::<EyeFacings>();
        prepared.tables.entry::<Grips>();
        let mut preparer =
            Preparer { film, plan: &film.plan, prepared, errors: Vec::new(), reported_models: HashSet::new() };
        preparer.bodies();
        preparer.landmarks();
        if preparer.errors.is_empty() {
            preparer.confirm_names();
        }
        preparer.prepared.posed = preparer.prepared.list_posed(&film.plan);
        preparer.prepared.adopt_sequences(&film.plan);
        preparer.beats();
        preparer.routes();
        preparer.sounds();
        Errors::check(preparer.errors).map(|()| preparer.prepared)
    }
}

pub(super) struct Preparer<'a> {
    pub film: &'a Film,
    pub plan: &'a Plan,
    pub prepared: Prepared,
    errors: Vec<Diagnostic>,
    /// Several bodies may be made from one file, whose faults are told once.
    reported_models: HashSet<PathBuf>,
}

impl Preparer<'_> {
    pub fn error(&mut self, place: Place, message: String, hint: impl Into<String>) {
        if self.errors.len() < limits::ERRORS {
            let error = self.film.document().diagnose(Severity::Error, place, message, hint);
            // Shots and copies share what is written once.
            self.errors.extend((!self.errors.contains(&error)).then_some(error));
        }
    }

    pub fn name(&self, id: RoleId) -> &str {
        id.index().map_or("camera", |actor| &self.plan.outline.actors[actor].name)
    }

    fn bodies(&mut self) {
        for (index, body @ Body { shape, .. }) in self.plan.outline.bodies.iter().enumerate() {
            let model = if let Shape::Model { file } = shape { self.model(index, file) } else { None };
            let rig = model.as_ref().and_then(|model| model.model.rig());
            let named_by_hide = rig.map(|rig| rig.matching(&body.hide)).unwrap_or_default();
            let mut hidden = named_by_hide.clone();
            rig.iter().for_each(|rig| rig.skeleton.spread(&mut hidden));
            let bounds = shape
                .bounds()
                .or_else(|| Some(rig?.bounds(&hidden).unwrap_or_default().map(Into::into)))
                .or_else(|| Some(model.as_ref()?.model.bounds()))
                .map(|corners| body.turned(corners))
                .filter(|[low, high]| (*high - *low).is_finite());
            self.prepared.bodies.push(MeasuredBody {
                bounds,
                round: matches!(shape, Shape::Sphere { .. }),
                model,
                anatomy: None,
                coarse_solid: Default::default(),
                face: Default::default(),
                motions: Default::default(),
                named_by_hide,
                hidden,
            });
        }
    }

    fn model(&mut self, body: usize, file: &Path) -> Option<Arc<IndexedModel>> {
        let model = self.prepared.measurements.model(file);
        if !self.reported_models.insert(file.to_owned()) {
            return model.ok().flatten();
        }
        let ignored = model.iter().flatten().flat_map(|indexed| indexed.model.ignored_extensions());
        let ignored = backticked(ignored.map(String::as_str));
        let plan = self.plan;
        let place = || {
            let shape = &plan.outline.bodies[body].shape;
            let user = plan
                .all_roles()
                .find(|(.., role)| role.appearance.body.is_some_and(|own| plan.outline.bodies[own].shape == *shape));
            let actor = user.and_then(|(_, id, _)| id.index());
            actor.map_or_else(Place::default, |actor| plan.outline.actors[actor].place)
        };
        if let Err(cause) = &model {
            self.error(place(), with_file("cannot use the model", file, cause), "mend that, or name another model");
        } else if !ignored.is_empty() {
            let warning = Warning { kind: WarningKind::IgnoredExtension, time: Time::ZERO, place: place() };
            let message = format!("the model {} requires {ignored}, which the preview ignores", file.display());
            self.prepared.warn(
                self.film.document(),
                warning,
                message,
                "its materials may look plainer here".to_owned(),
            );
        }
        let missing =
            backticked(model.iter().flatten().flat_map(|indexed| indexed.model.missing_files()).map(String::as_str));
        if !missing.is_empty() {
            let warning = Warning { kind: WarningKind::MissingTexture, time: Time::ZERO, place: place() };
            let message = format!("the model {} names {missing}, which cannot be found", file.display());
            self.prepared.warn(
                self.film.document(),
                warning,
                message,
                "it is drawn plain; put that beside the model".to_owned(),
            );
        }
        model.ok().flatten()
    }

    fn landmarks(&mut self) {
        for (actor, role) in self.plan.roles[1..].iter().enumerate() {
            let Some((name, landmark)) =
                role.landmark.as_ref().and_then(|name| Some((name, self.prepared.measurements.landmark(name)?)))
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
                    self.plan.outline.actors[actor].place,
                    message,
                    "a host must answer with finite numbers, and a size above zero",
                );
                continue;
            }
            let own = Now::with(&self.plan.outline, Time::ZERO, |now| {
                self.prepared.extent_at(role, role.scale_now(now)).size
            });
            let scale = landmark.size.filter(|_| own > 0.0).map_or(1.0, |size| size / own);
            let rotation = rotation.flatten().map(Into::into);
            let pose = Pose::new(landmark.position, rotation.unwrap_or(Pose::IDENTITY.rotation));
            let pose = self.plan.anchor.map_or(pose, |anchor| within(&pose_of(anchor), pose));
            self.prepared.landmarks.insert(
                RoleId::actor(actor),
                PlacedLandmark { position: pose.position.into(), rotation: rotation.and(Some(pose.rotation)), scale },
            );
        }
    }

    fn beats(&mut self) {
        let (plan, prepared) = (self.plan, &self.prepared);
        let splines = Now::with(&plan.outline, Time::ZERO, |now| {
            let resolve = |beats: &Beats| {
                beats.resolve(|time| {
                    let time = plan.outline.speeds.screen(time);
                    let shot = &plan.shot_plans[beats.shot.unwrap_or_else(|| plan.outline.shot_at(time))];
                    let angle = plan.lens(shot).authored(now.move_to(time));
                    let size = prepared.drawn_extent(plan, shot, beats.id, now).size;
                    (Projection::from_tangent(angle.tangent(), plan.outline.aspect), size)
                })
            };
            plan.beats.iter().map(resolve).collect()
        });
        self.prepared.tables.entry::<BeatSplines>().0 = splines;
    }

    fn routes(&mut self) {
        let plan = self.plan;
        let mut routes = Vec::new();
        for path in 0..plan.paths.len() {
            let route = route::Route::new(&plan.paths, path, &mut |waypoint| match waypoint {
                Waypoint::Point(point) => point,
                Waypoint::Actor(id, place) => self.prepared.fixed_position(plan, id).unwrap_or_else(|| {
                    let hint =
                        "an actor that shapes a path needs a plain `position = [x, y, z]` and no parent, or `world`";
                    self.error(place, format!("`{}` has no fixed place for a path to use", self.name(id)), hint);
                    DVec3::ZERO
                }),
            });
            routes.push(route);
        }
        self.prepared.tables.entry::<Routes>().0 = routes;
    }

    fn sounds(&mut self) {
        let (document, mut warned) = (self.film.document(), HashSet::new());
        for plan in &self.plan.sounds {
            let (mut sound, file) = (plan.sound.clone(), &plan.sound.file);
            if let Some((inner, own, delay)) = plan
                .source
                .and_then(|(sequence, own, delay)| Some((stage_of(&self.plan.sequences[sequence])?, own, delay)))
            {
                sound.end = sound.end.min(inner.sounds()[own].end + delay).max(sound.start);
                self.prepared.sounds.push(sound);
                self.prepared.sound_lengths.push(inner.prepared.sound_lengths[own]);
                continue;
            }
            let length = match document.why_missing(file) {
                Some(cause) => Err(cause.to_owned()),
                None => self.prepared.measurements.sound_length(file),
            };
            if let Err(cause) = &length
                && warned.insert(file)
            {
                let message = with_file("cannot play the sound", file, cause);
                let warning = Warning { kind: WarningKind::SilentSound, time: sound.start, place: sound.place };
                let advice = document.why_missing(file).map_or(String::new(), |_| format!("; {}", path_hint(file)));
                self.prepared.warn(document, warning, message, format!("it plays silent{advice}"));
            }
            sound.end = match length {
                Ok(Some(length)) if !sound.looped => {
                    let (speeds, left) =
                        (&self.plan.outline.speeds, Time::from_seconds((length - sound.offset).max(0.0)));
                    let end = if sound.bus == Bus::Effect {
                        speeds.screen(speeds.action(sound.start) + left)
                    } else {
                        sound.start + left
                    };
                    sound.end.min(end.max(sound.start))
                }
                Ok(_) => sound.end,
                Err(_) => sound.start,
            };
            self.prepared.sounds.push(sound);
            self.prepared.sound_lengths.push(length.ok().flatten());
        }
        self.prepared.speech = Speech::new(&self.prepared.sounds);
        self.prepared.sound_index = Intervals::new(self.prepared.sounds.iter().map(|sound| [sound.start, sound.end]));
    }
}

/// A message that names the file once, whether or not the host's cause names it.
pub(super) fn with_file(what: &str, file: &Path, cause: &str) -> String {
    let file = file.display().to_string();
    if cause.contains(&file) { format!("{what}: {cause}") } else { format!("{what} {file}: {cause}") }
}
