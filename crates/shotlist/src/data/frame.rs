//! One instant of a film, as plain data.

use super::{Color, Note, Scratch, Sky, Surface};
use glam::{DMat3, DQuat, DVec3};
use shotlist_math::{Pose, Projection, Time, lens};
use shotlist_pose::BodyPose;

/// Everything there is to show at one instant. Get one from [`Stage::frame`](crate::Stage::frame) and reuse it.
///
/// `actors`, `signals`, `effects` and `titles` are in the order of the film's lists of the same names.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// The film time shown.
    pub time: Time,
    /// An index into [`Film::shots`](crate::Film::shots).
    pub shot: usize,
    /// The camera, after shake, kick and blend.
    pub camera: Pose,
    /// The lens, after any blend.
    pub lens: Lens,
    /// Every actor.
    pub actors: Vec<ActorState>,
    /// Every signal's value.
    pub signals: Vec<f64>,
    /// Every effect, staged or not.
    pub effects: Vec<EffectState>,
    /// Every title. Outside its time, its opacity and all else are 0.
    pub titles: Vec<TitleState>,
    /// The lights that are on: the key, the fill, then the actors' own.
    pub lights: Vec<Light>,
    /// The background.
    pub sky: Sky,
    /// The animation clips that are playing, grouped by actor.
    pub clips: Vec<ClipState>,
    /// What should be sounding.
    pub sounds: Vec<SoundState>,
    /// The subtitles showing, in every language, as indices into [`Film::subtitles`](crate::Film::subtitles).
    pub subtitles: Vec<usize>,
    /// The share of the scene's light that the visor lets through; 1 without a visor.
    pub transmission: f64,
    /// The visor's marks, which its tint does not dim.
    pub visor: Vec<VisorMark>,
    /// How much of the picture is still the previous shot's last image, 0 to 1.
    pub dissolve: f64,
    /// What the solvers could not do at this instant.
    #[doc(hidden)]
    pub notes: Vec<Note>,
    /// The pose of each actor whose nodes the film ever moves itself, in rising order of actor. Any other model is posed
    /// by its clips alone.
    #[doc(hidden)]
    pub body_poses: Vec<(usize, BodyPose)>,
    pub(crate) scratch: Scratch,
}

impl Frame {
    /// The clips that one actor is playing.
    #[doc(hidden)]
    pub fn clips_of(&self, actor: usize) -> &[ClipState] {
        let from_first = &self.clips[self.clips.partition_point(|clip| clip.actor < actor)..];
        &from_first[..from_first.partition_point(|clip| clip.actor == actor)]
    }

    /// An actor's entry in [`body_poses`](Self::body_poses), unless it has no model to pose just now.
    #[doc(hidden)]
    pub fn body_pose(&self, actor: usize) -> Option<&BodyPose> {
        let found = self.body_poses.binary_search_by_key(&actor, |entry| entry.0).ok()?;
        Some(&self.body_poses[found].1).filter(|pose| !pose.locals.is_empty())
    }

    /// The mark of a point in the world; `None` behind the camera.
    pub fn project(&self, point: [f64; 3]) -> Option<[f64; 2]> {
        self.lens.projection().project(self.camera.to_local(point))
    }

    /// The mark of an actor's origin; `None` behind the camera. Panics if there is no such actor.
    pub fn screen(&self, actor: usize) -> Option<[f64; 2]> {
        self.project(self.actors[actor].pose.position)
    }

    /// The distance from the lens to an actor's origin. Panics if there is no such actor.
    pub fn range(&self, actor: usize) -> f64 {
        DVec3::from(self.actors[actor].pose.position).distance(self.camera.position.into())
    }

    /// An actor's X, Y and Z axes in the world, with its scale and lens compensation: the columns of its matrix.
    /// Panics if there is no such actor.
    pub fn basis(&self, actor: usize) -> [[f64; 3]; 3] {
        let actor = &self.actors[actor];
        let mut basis =
            DMat3::from_quat(DQuat::from_array(actor.pose.rotation)) * DMat3::from_diagonal(actor.scale.into());
        if actor.squeeze != 1.0 {
            let view = DMat3::from_quat(DQuat::from_array(self.camera.rotation));
            basis =
                view * DMat3::from_diagonal(DVec3::new(actor.squeeze, actor.squeeze, 1.0)) * view.transpose() * basis;
        }
        basis.to_cols_array_2d()
    }
}

/// The lens at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lens {
    /// The vertical field of view of the authored frame.
    pub fov: f64,
    /// The focal length in millimetres, on a gauge 24 mm high.
    pub focal: f64,
    /// The authored frame's width over its height.
    pub aspect: f64,
    /// The aperture is `focal / f_number` across.
    pub f_number: f64,
    /// The depth that is sharp; `None` is infinity.
    pub focus: Option<f64>,
    /// How long the shutter is open, in seconds.
    pub shutter: f64,
    /// Stops by which to brighten the picture. The `exposure` effect comes on top.
    pub exposure: f64,
    /// The near clipping depth.
    pub near: f64,
}

impl Default for Lens {
    fn default() -> Self {
        Self::new(45.0, 16.0 / 9.0)
    }
}

impl Lens {
    /// A lens at f/2.8 and 1/60 s, focused at infinity. The field of view is clamped to 0.01°..179.99°.
    pub fn new(fov: f64, aspect: f64) -> Self {
        let fov = if fov.is_nan() { 45.0 } else { fov.clamp(lens::FOV_RANGE[0], lens::FOV_RANGE[1]) };
        let focal = lens::focal(fov);
        Self { fov, focal, aspect, f_number: 2.8, focus: None, shutter: 1.0 / 60.0, exposure: 0.0, near: 0.01 }
    }

    /// The same lens, with anything that a host may have left impossible put right.
    pub(crate) fn repaired(self) -> Self {
        let usual = Self::new(self.fov, self.aspect);
        let within = |value: f64, least: f64, usual: f64| if (least..=1e24).contains(&value) { value } else { usual };
        Self {
            fov: usual.fov,
            focal: if (self.focal / usual.focal - 1.0).abs() < 1e-9 { self.focal } else { usual.focal },
            aspect: within(self.aspect, 1e-3, 16.0 / 9.0),
            f_number: within(self.f_number, 1e-3, usual.f_number),
            focus: self.focus.filter(|focus| (1e-9..=1e24).contains(focus)),
            shutter: within(self.shutter, 0.0, usual.shutter),
            exposure: within(self.exposure, -1e3, usual.exposure),
            near: within(self.near, 1e-9, usual.near),
        }
    }

    /// Maps between camera space and marks.
    #[inline]
    pub fn projection(&self) -> Projection {
        Projection::from_tangent(0.5 * lens::GAUGE / self.focal, self.aspect)
    }
}

/// An actor at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActorState {
    /// Its pose in the world, with lens compensation applied.
    pub pose: Pose,
    /// Its scale along its own axes.
    pub scale: [f64; 3],
    /// Exact lens compensation: a further scale about its origin along the camera's X and Y. See [`Frame::basis`].
    pub squeeze: f64,
    /// Whether to draw it.
    pub visible: bool,
    /// Whether this shot holds it still.
    pub held: bool,
    /// Whether the game moves it in this shot, so that a host should leave its transform alone.
    pub live: bool,
    /// Whether it rides the camera, as hands do: a descendant of the camera by `parent`.
    pub rig: bool,
    /// An index into [`Film::bodies`](crate::Film::bodies); `None` for an invisible point.
    pub body: Option<usize>,
    /// Its material.
    pub surface: Surface,
}

impl Default for ActorState {
    fn default() -> Self {
        Self {
            pose: Pose::IDENTITY,
            scale: [1.0; 3],
            squeeze: 1.0,
            visible: true,
            held: false,
            live: false,
            rig: false,
            body: None,
            surface: Surface::default(),
        }
    }
}

/// An effect at one instant.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EffectState {
    /// Its drive: 0 unless staged.
    pub value: f64,
    /// Its mark, if it was given one or a target. That of a target behind the camera is far off frame.
    pub screen: Option<[f64; 2]>,
    /// The actor it is tied to.
    pub actor: Option<usize>,
    /// Its colour, if it was given one.
    pub color: Option<Color>,
}

/// A title at one instant.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TitleState {
    /// The mark of the middle of its capitals: of their left or right end when it is so aligned.
    pub screen: [f64; 2],
    /// 0 to 1.
    pub opacity: f64,
    /// Times its authored size.
    pub scale: f64,
}

/// A light at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// Where it shines from.
    pub kind: LightKind,
    /// Its colour.
    pub color: Color,
    /// At 1, white paper that faces it is full white; for a point light, from one metre away.
    pub intensity: f64,
    /// Whether it casts shadows.
    pub shadows: bool,
    /// Whether it lights only the actors that ride the camera.
    pub rig_only: bool,
    /// Whether it is the key light.
    pub is_key: bool,
    /// The actor that carries it; `None` for the key and the fill.
    pub actor: Option<usize>,
    /// The beam that a point light is narrowed to, if it is a spot light.
    pub cone: Option<Cone>,
}

/// A spot light's beam. It fades smoothly from the inner angle to the outer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cone {
    /// The unit direction in which it shines.
    pub direction: [f64; 3],
    /// Degrees from that direction within which it is full.
    pub inner: f64,
    /// Degrees from that direction beyond which it is dark: under 90.
    pub outer: f64,
}

/// Kinds of [`Light`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LightKind {
    /// Parallel light from far away.
    Sun {
        /// The unit direction towards the light.
        towards: [f64; 3],
        /// The angular radius of the disc to draw in the sky; 0 for none.
        disc: f64,
    },
    /// Light that falls off with the square of distance.
    Point {
        /// Where it is in the world.
        position: [f64; 3],
    },
}

/// An animation clip that is playing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClipState {
    /// The actor that plays it.
    pub actor: usize,
    /// An index into [`Film::clips`](crate::Film::clips), the names.
    pub name: usize,
    /// The model's own index for it, if the world could open the model.
    pub index: Option<usize>,
    /// Seconds into the clip: wrapped or clamped to its length, where that is known.
    pub time: f64,
    /// Its share of the pose. An actor's weights add up to 1 at most; the rest is the model's rest pose.
    pub weight: f64,
}

/// A sound that is playing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoundState {
    /// An index into [`Stage::sounds`](crate::Stage::sounds).
    pub sound: usize,
    /// Seconds into the file.
    pub position: f64,
    /// Linear gain, with fades applied.
    pub gain: f64,
    /// How fast it plays. Only an effect's differs from 1, with the `speed` of the shot.
    pub rate: f64,
}

/// A flat mark on the visor, laid out for the live lens.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct VisorMark {
    /// Its outline.
    pub shape: VisorShape,
    /// The mark of its centre.
    pub screen: [f64; 2],
    /// Its centre in camera space, for hosts that draw it as geometry.
    pub position: [f64; 3],
    /// Its colour.
    pub color: Color,
    /// 0 to 1.
    pub opacity: f64,
}

/// Outlines of a [`VisorMark`]. Sizes are shares of the frame's height.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum VisorShape {
    /// A filled rectangle.
    Tick {
        /// Its full length.
        length: f64,
        /// Its full thickness.
        thickness: f64,
        /// The direction of its length, in degrees anticlockwise from the right.
        angle: f64,
    },
    /// A circle's outline.
    Ring {
        /// The distance from its centre to the middle of its line.
        radius: f64,
        /// How thick its line is.
        thickness: f64,
    },
}
