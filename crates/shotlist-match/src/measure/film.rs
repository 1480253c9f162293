//! A film, measured from its geometry, its pictures, or both.

use super::Progress;
use super::silhouette::Silhouette;
use crate::file::FARTHEST_MARK;
use crate::track::LAST_FRAME;
use crate::{Error, Method, Row, Selection, Subject, Track};
use glam::{DMat3, DQuat, DVec3};
use rayon::prelude::*;
use shotlist::{Film, Frame, Stage};
use shotlist_render::{Options, Picture, Renderer};
use shotlist_scene::{Assets, Mesh};
use std::sync::atomic::{AtomicU64, Ordering};

/// A title counts as showing from this opacity.
const SHOWING: f64 = 0.5;

impl Track {
    /// Measures a film.
    ///
    /// With an actor, the subject is that actor's outline, parts included, as if nothing were in front of it. Its
    /// rows also have the range, the landmark `origin` and the mark of the clearest `title`. With a detector, each
    /// frame is rendered at `size` and measured as footage is. With both, the pictures give only the light.
    pub fn of_film(
        stage: &Stage,
        assets: &Assets,
        frames: &Selection,
        method: &Method,
        size: [u32; 2],
        progress: Progress,
    ) -> Result<Self, Error> {
        let film = stage.film();
        let length = film.frame_count().min(LAST_FRAME + 1);
        let numbers: Vec<i64> = frames.within(length).collect();
        if numbers.is_empty() {
            return Err(Error::new(format!("none of the film's frames, 0..{length}, was asked for")));
        } else if method.actor.is_none() && method.detector.is_none() {
            return Err(Error::new("there is nothing to measure: name an actor, or give a detector"));
        }
        let figure = method.actor.as_deref().map(|name| Figure::new(film, assets, name)).transpose()?;
        let done = AtomicU64::new(0);
        let advance = || progress(done.fetch_add(1, Ordering::Relaxed) + 1, Some(numbers.len() as u64));

        let from_geometry = |frame: &mut Frame, &number: &i64| {
            stage.sample(film.rate().time_of(number), frame);
            let mut row = Row { fov: Some(frame.lens.fov), ..Row::new(number, None) };
            figure.iter().for_each(|figure| figure.measure(frame, &mut row));
            method.detector.is_none().then(advance);
            row
        };
        let mut rows: Vec<Row> = numbers.par_iter().map_init(|| stage.frame(), from_geometry).collect();

        if let Some(detector) = &method.detector {
            let mut options = Options::new(size);
            options.subtitles = false;
            let mut renderer = Renderer::new(stage, assets, options).map_err(|error| Error::new(error.to_string()))?;
            let mut picture = Picture::default();
            for row in &mut rows {
                renderer.render(film.rate().time_of(row.frame), &mut picture);
                let seen = detector.measure(row.frame, picture.size(), picture.rgb())?;
                (row.luminance, row.clipped) = (seen.luminance, seen.clipped);
                if figure.is_none() {
                    (row.subject, row.landmarks) = (seen.subject, seen.landmarks);
                }
                advance();
            }
        }
        Ok(Self {
            frames: Some(length),
            rate: Some(film.rate()),
            size: method.detector.as_ref().map(|_| size),
            aspect: Some(film.aspect()),
            ..Self::measured(film.title().into(), Method { film: true, ..method.clone() }, rows)
        })
    }
}

/// An actor and its parts, with the triangles of every body in the film.
struct Figure {
    actor: usize,
    members: Vec<usize>,
    /// Each body, and its turn.
    bodies: Vec<(Geometry, DMat3)>,
}

enum Geometry {
    Shape(Mesh),
    Model(shotlist_scene::Figure),
}

impl Figure {
    fn new(film: &Film, assets: &Assets, name: &str) -> Result<Self, Error> {
        let actor = film.actor(name).ok_or_else(|| Error::new(format!("the film has no actor `{name}`")))?;
        let belongs =
            |&part: &usize| std::iter::successors(Some(part), |&part| film.actors()[part].owner).any(|a| a == actor);
        let body = |body: &shotlist::Body| {
            let model = shotlist_scene::Figure::of(body, assets).map_err(|error| Error::new(error.to_string()))?;
            let geometry =
                model.map_or_else(|| Geometry::Shape(Mesh::new(&body.shape).unwrap_or_default()), Geometry::Model);
            Ok((geometry, DMat3::from_quat(DQuat::from_array(body.turn))))
        };
        let bodies = film.bodies().iter().map(body).collect::<Result<_, Error>>()?;
        Ok(Self { actor, members: (0..film.actors().len()).filter(belongs).collect(), bodies })
    }

    fn measure(&self, frame: &Frame, row: &mut Row) {
        row.subject = self.outline(frame);
        let is_near = |mark: &[f64; 2]| mark.iter().all(|share| share.abs() < FARTHEST_MARK);
        let is_in_frame = |mark: &[f64; 2]| mark.iter().all(|share| (0.0..=1.0).contains(share));
        let is_seen = |mark: &[f64; 2]| is_near(mark) && (row.subject.is_some() || is_in_frame(mark));
        if let Some(mark) = frame.screen(self.actor).filter(|mark| frame.actors[self.actor].visible && is_seen(mark)) {
            row.landmarks.insert("origin".into(), mark);
            row.range = Some(frame.range(self.actor).max(1e-9));
        }
        let showing = frame.titles.iter().filter(|title| title.opacity >= SHOWING && is_near(&title.screen));
        let clearest =
            showing.reduce(|clearest, title| if title.opacity > clearest.opacity { title } else { clearest });
        row.landmarks.extend(clearest.map(|title| ("title".into(), title.screen)));
    }

    fn outline(&self, frame: &Frame) -> Option<Subject> {
        let mut silhouette = Silhouette::new(frame.lens);
        let to_camera = DMat3::from_quat(DQuat::from_array(frame.camera.rotation)).transpose();
        let (mut posed, mut normals) = (Vec::new(), Vec::new());
        for &member in &self.members {
            let state = &frame.actors[member];
            let Some(body) = state.body.filter(|_| state.visible && state.surface.opacity > 0.0) else { continue };
            let (geometry, turn) = &self.bodies[body];
            let basis = to_camera * DMat3::from_cols_array_2d(&frame.basis(member)) * *turn;
            let origin = DVec3::from(frame.camera.to_local(state.pose.position));
            let mut add = |positions: &[[f32; 3]], triangles: &[[u32; 3]]| {
                let points: Vec<DVec3> =
                    positions.iter().map(|point| origin + basis * DVec3::from(point.map(f64::from))).collect();
                triangles.iter().for_each(|corners| silhouette.add(corners.map(|corner| points[corner as usize])));
            };
            match geometry {
                Geometry::Shape(mesh) => add(&mesh.positions, &mesh.triangles),
                Geometry::Model(figure) => {
                    let posture = figure.posture(frame, member);
                    for (index, part) in
                        figure.model.parts().iter().enumerate().filter(|(_, part)| posture.shows(part.node()))
                    {
                        posture.deform(index, &mut posed, &mut normals);
                        add(&posed, &part.triangles);
                    }
                }
            }
        }
        silhouette.subject()
    }
}
