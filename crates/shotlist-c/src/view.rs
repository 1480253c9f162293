//! Poses and lenses.

use crate::ShotlistStatus;
use crate::call::{Result, finite};
use shotlist::{Lens, Pose, View};

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ShotlistPose {
    pub position: [f64; 3],
    /// A quaternion: x, y, z, w.
    pub rotation: [f64; 4],
}

impl From<Pose> for ShotlistPose {
    fn from(pose: Pose) -> Self {
        Self { position: pose.position, rotation: pose.rotation }
    }
}

impl ShotlistPose {
    pub(crate) fn checked(self) -> Result<Pose> {
        self.position.iter().chain(&self.rotation).try_for_each(|&part| finite(part, "part of a pose").map(drop))?;
        if self.rotation == [0.0; 4] {
            return Err(ShotlistStatus::BadArgument.because("a rotation is all zeros; no rotation is {0, 0, 0, 1}"));
        }
        Ok(Pose::new(self.position, self.rotation))
    }
}

/// A camera with its lens. In one that you supply, only `camera` and `fov` are needed: other zeros take defaults.
#[repr(C)]
pub struct ShotlistView {
    pub size: u32,
    pub camera: ShotlistPose,
    /// The vertical field of view of the film's frame.
    pub fov: f64,
    /// Millimetres, on a gauge 24 mm high. It follows from `fov`.
    pub focal: f64,
    pub aspect: f64,
    pub f_number: f64,
    /// The depth that is sharp; 0 is infinity.
    pub focus: f64,
    /// How long the shutter is open.
    pub shutter: f64,
    /// Stops by which to brighten the picture.
    pub exposure: f64,
    pub near_clip: f64,
}

pub(crate) fn field_of_view(fov: f64) -> Result<f64> {
    let refusal = || ShotlistStatus::BadArgument.because(format!("`fov` is {fov}; expected degrees between 0 and 180"));
    Some(fov).filter(|&fov| 0.0 < fov && fov < 180.0).ok_or_else(refusal)
}

impl ShotlistView {
    pub(crate) fn new(size: u32, camera: Pose, lens: &Lens) -> Self {
        let Lens { fov, focal, aspect, f_number, focus, shutter, exposure, near, .. } = *lens;
        let focus = focus.unwrap_or(0.0);
        Self { size, camera: camera.into(), fov, focal, aspect, f_number, focus, shutter, exposure, near_clip: near }
    }

    pub(crate) fn checked(&self) -> Result<View> {
        let given = |number: f64| Some(number).filter(|&number| number > 0.0);
        let mut lens = Lens::new(field_of_view(self.fov)?, given(self.aspect).unwrap_or(Lens::default().aspect));
        lens.f_number = given(self.f_number).unwrap_or(lens.f_number);
        lens.shutter = given(self.shutter).unwrap_or(lens.shutter);
        lens.near = given(self.near_clip).unwrap_or(lens.near);
        (lens.focus, lens.exposure) = (given(self.focus), self.exposure);
        Ok(View::new(self.camera.checked()?, lens))
    }
}
