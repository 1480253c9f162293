//! Measuring a composition without rendering it.

use super::Stage;
use crate::data::{Frame, LightKind, Shape};
use glam::{DMat3, DVec3};
use shotlist_math::rotation;
use shotlist_math::sphere::{self, Illumination};

/// Where an actor lands in a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// The mark of its origin; `None` behind the camera.
    pub screen: Option<[f64; 2]>,
    /// Its origin's distance from the lens.
    pub range: f64,
    /// The nominal share of the frame's width that its size takes: true of a small thing near the middle.
    pub width: f64,
    /// The same, allowing for how the lens widens things towards the edges; `None` behind the camera.
    pub projected_width: Option<f64>,
    /// Whether it is visible and reaches into the frame: a model's own triangles as posed, a shape's box, or else its origin.
    pub in_frame: bool,
    /// More, if it is a sphere.
    pub sphere: Option<SphereReading>,
}

/// How a sphere is seen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SphereReading {
    /// The camera's distance from its centre, in radii. At 1 or less the camera is inside.
    pub radii: f64,
    /// Half the angle that it covers; `None` from inside.
    pub angular_radius: Option<f64>,
    /// The extremes of its outline as marks: left, top, right, bottom. `None` where it runs off without end.
    pub limb: [Option<f64>; 4],
    /// The key light's mark; `None` if it is behind the camera or off.
    pub light: Option<[f64; 2]>,
    /// How the key light stands to it; `None` from inside, or with the light off.
    pub illumination: Option<Illumination>,
}

impl Stage {
    /// The least and greatest corner of an actor's body in its own axes, as the frame poses it.
    #[doc(hidden)]
    pub fn posed_bounds(&self, frame: &Frame, actor: usize) -> Option<[[f64; 3]; 2]> {
        let body = frame.actors[actor].body?;
        let (clips, measured) = (frame.clips_of(actor), self.prepared.bodies.get(body)?);
        let corners = measured.model.as_ref().and_then(|indexed| match indexed.model.rig() {
            Some(rig) => self
                .pose_of(frame, actor)
                .map(|pose| rig.posed_bounds(&pose.placed, &pose.hidden).unwrap_or_default().map(Into::into)),
            None => (!clips.is_empty()).then(|| indexed.model.posed_bounds(clips)),
        });
        let posed = corners.map(|corners| self.film().bodies()[body].turned(corners));
        posed
            .filter(|[low, high]| (*high - *low).is_finite())
            .map(|posed| posed.map(Into::into))
            .or_else(|| self.bounds(body))
    }

    /// Whether any of an actor's model is inside some planes through the lens. It is true of anything but a model.
    fn is_model_within(&self, frame: &Frame, actor: usize, inwards: [DVec3; 5]) -> bool {
        if frame.actors[actor].body.is_none_or(|body| self.prepared.bodies[body].model.is_none()) {
            return true;
        }
        let inwards = inwards.map(|normal| DVec3::from(rotation::rotate(frame.camera.rotation, normal.into())));
        self.pieces(frame, actor, frame.camera.position.into()).any(|(segment, placed)| {
            segment.reaches_into(
                &inwards.map(|normal| (placed.matrix3.transpose() * normal, normal.dot(placed.translation))),
            )
        })
    }

    /// Measures an actor in a frame of this stage. Panics if there is no such actor.
    pub fn probe(&self, frame: &Frame, actor: usize) -> Reading {
        let (state, lens) = (&frame.actors[actor], frame.lens.projection());
        let (screen, range) = (frame.screen(actor), frame.range(actor));
        let centre = DVec3::from(frame.camera.to_local(state.pose.position));
        let width = lens.width(self.size(frame, actor) * state.squeeze, range.max(1e-12));
        let radius = state.body.and_then(|body| match self.film().bodies()[body].shape {
            Shape::Sphere { radius } => {
                Some(radius * DVec3::from(state.scale).max_element()).filter(|&radius| radius > 0.0)
            }
            _ => None,
        });

        let [across, up] = lens.half_size();
        let inwards = [
            DVec3::new(1.0, 0.0, -across),
            DVec3::new(-1.0, 0.0, -across),
            DVec3::new(0.0, 1.0, -up),
            DVec3::new(0.0, -1.0, -up),
            DVec3::NEG_Z,
        ];
        let [low, high] = self.posed_bounds(frame, actor).unwrap_or_default().map(DVec3::from);
        let axes =
            DMat3::from_cols_array_2d(&frame.basis(actor).map(|axis| rotation::unrotate(frame.camera.rotation, axis)));
        let reach = |normal: DVec3| match (radius, axes.transpose() * normal) {
            (Some(radius), _) => radius * normal.length(),
            (None, along) => (along * low).max(along * high).element_sum(),
        };
        Reading {
            screen,
            range,
            width,
            projected_width: screen.map(|mark| width * lens.widening(mark)),
            in_frame: state.visible
                && inwards.into_iter().all(|normal| normal.dot(centre) + reach(normal) >= 0.0)
                && self.is_model_within(frame, actor, inwards),
            sphere: radius.map(|radius| read_sphere(frame, centre, radius)),
        }
    }
}

/// `centre` is in the camera's axes.
fn read_sphere(frame: &Frame, centre: DVec3, radius: f64) -> SphereReading {
    let (lens, radii) = (frame.lens.projection(), centre.length() / radius);
    let angular_radius = sphere::angular_radius(radii);
    // The outline's extreme on an axis is where a plane through the other axis grazes the sphere.
    let extreme = |off_axis: f64, half: f64, side: f64| {
        let graze = libm::atan2(off_axis, -centre.z) + side * libm::asin(radius / libm::hypot(off_axis, centre.z));
        (graze.abs() < std::f64::consts::FRAC_PI_2).then(|| 0.5 + 0.5 * libm::tan(graze) / half)
    };
    let [across, up] = lens.half_size();
    let key = frame.lights.iter().find_map(|light| match light.kind {
        LightKind::Sun { towards, .. } if light.is_key => Some(rotation::unrotate(frame.camera.rotation, towards)),
        _ => None,
    });
    SphereReading {
        radii,
        angular_radius,
        limb: [
            extreme(centre.x, across, -1.0),
            extreme(-centre.y, up, -1.0),
            extreme(centre.x, across, 1.0),
            extreme(-centre.y, up, 1.0),
        ],
        light: key.and_then(|key| lens.project(key)),
        illumination: key.zip(angular_radius).map(|(key, angle)| sphere::illumination(centre.into(), key, angle)),
    }
}
