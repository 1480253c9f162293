//! glTF 2.0: the whole stage going out, and cameras coming in.

mod actor;
mod animation;
mod camera;
mod document;
mod glow;
mod import;
mod json;
mod light;
mod material;
mod model;
mod on_stage;
mod origin;
mod timeline;
mod tolerance;
mod usage;

pub use import::import;

use crate::{Error, Export, Exported};
use actor::ActorNodes;
use animation::Animation;
use camera::Cameras;
use document::Document;
use light::Lights;
use on_stage::OnStage;
use origin::Origin;
use serde_json::json;
use shotlist::{Frame, Pose, Stage};
use shotlist_scene::Assets;
use tolerance::Tolerance;
use usage::Usage;

/// The version of what is written under `extras.shotlist`.
const FORMAT: u32 = 1;
/// Errors are judged in the pixels of a picture this high.
const ROWS: f64 = 1080.0;

/// A camera for each shot, every actor with its geometry, and the lights, in one animation as long as the film.
pub fn export(stage: &Stage, assets: &Assets, export: &Export) -> Result<Exported, Error> {
    let film = stage.film();
    let shots = export.shots(film)?;
    let timeline = timeline::plan(stage, shots.clone())?;
    let usage = Usage::new(stage, &timeline);
    let origins = origin::choose(stage, &timeline);

    let (mut document, mut animation) = (Document::new(film.title()), Animation::default());
    document.root["asset"]["extras"] = json!({ "shotlist": { "format": FORMAT, "fps": film.rate().to_string() } });
    let mut cameras = Cameras::new(film, shots, export.cut_camera, &usage, &mut document, &mut animation);
    let actors = ActorNodes::new(film, assets, &usage, cameras.mount(), &mut document, &mut animation)?;
    let lights = Lights::new(film, &usage, &mut document, &mut animation);

    let (mut on_stage, mut tolerances, on_camera) = (OnStage::new(stage), Vec::new(), actors.on_camera());
    for (index, instant) in timeline.instants.iter().enumerate() {
        timeline.visit(index, &on_camera, &mut on_stage);
        // When the origin moves, so does every actor in the file, even one that holds still in the film.
        let origin = origins[&instant.shot];
        let mut around = timeline.instants[index.saturating_sub(1)..].iter().take(3);
        if origin == Origin::Riding || around.any(|near| origins[&near.shot] != origin) {
            on_stage.select_all();
        }
        let sample = Sample::new(&on_stage, stage, origin, &mut tolerances);
        animation.advance(instant.key)?;
        cameras.record(&sample, instant, &mut animation);
        actors.record(&sample, &mut animation);
        lights.record(&sample, &mut animation);
    }
    cameras.describe(film, timeline.zero, &origins, &mut document);
    animation.write(film.title(), timeline::CLEARANCE / film.rate().fps(), &mut document);

    let mut warnings = Vec::new();
    if origins.values().any(|origin| *origin != Origin::Fixed([0.0; 3])) {
        warnings
            .push("glTF's 32-bit numbers are too coarse for this world, so it is re-centred on the camera".to_owned());
    }
    let is_frozen = |used: &usage::ActorUsage| used.tint_changes && used.is_textured(film);
    if let Some(actor) = usage.actors.iter().position(is_frozen) {
        let name = &film.actors()[actor].name;
        warnings.push(format!("changes of colour and opacity on models and patterns are left out, as on `{name}`"));
    }
    if let Some(actor) = actors.first_with_inexact_glow(&usage) {
        let name = &film.actors()[actor].name;
        warnings.push(format!(
            "glTF cannot add a changing glow to an emissive texture, so it is exact only when off and at its brightest, as on `{name}`"
        ));
    }
    if usage.rig_suns {
        warnings.push("glTF cannot light the camera's rig alone, so those distant lights are left out".to_owned());
    }
    Ok(Exported { bytes: document.finish(export.text)?, warnings })
}

/// A frame, with what is needed to write it in 32-bit numbers.
struct Sample<'a> {
    frame: &'a Frame,
    /// The place in the film's world that is the file's origin.
    origin: Pose,
    /// The actors to key, in rising order.
    actors: &'a [usize],
    /// The camera's tolerance.
    tolerance: Tolerance,
    /// The actors' tolerances, in the film's order. Only those of `actors` are up to date.
    tolerances: &'a [Tolerance],
}

impl<'a> Sample<'a> {
    fn new(on_stage: &'a OnStage, stage: &Stage, origin: Origin, tolerances: &'a mut Vec<Tolerance>) -> Self {
        let frame = on_stage.frame();
        let origin = match origin {
            Origin::Fixed(origin) => origin,
            Origin::Riding => frame.camera.position,
        };
        let tolerance = Tolerance::of_camera(on_stage, stage);
        tolerance.of_actors(on_stage, stage, tolerances);
        Self { frame, origin: Pose::at(origin), actors: on_stage.actors(), tolerance, tolerances }
    }
}

fn pixels_per_radian(frame: &Frame) -> f64 {
    shotlist_math::lens::pixels_per_radian(frame.lens.fov, ROWS)
}

/// Whether a mark is in the frame, or near enough that its actor may be.
fn is_near_frame(mark: &[f64; 2]) -> bool {
    mark.iter().all(|share| (-0.5..1.5).contains(share))
}

/// The range of the nearest actor in view, which is the one on which an error in metres shows most.
fn nearest(on_stage: &OnStage) -> f64 {
    let frame = on_stage.frame();
    let in_view =
        on_stage.actors().iter().copied().filter(|&actor| frame.screen(actor).is_some_and(|mark| is_near_frame(&mark)));
    in_view.map(|actor| frame.range(actor)).reduce(f64::min).unwrap_or(100.0).max(frame.lens.near)
}
