//! Measurements that the host supplies itself, for assets that are in its own formats or go by its own ids.

use crate::call::{Result, c_text, finite, present, read_sized, size, text};
use crate::{ShotlistPose, ShotlistStatus};
use shotlist::{ClipState, Model, Pose};
use std::ffi::{c_char, c_void};
use std::path::Path;

/// One of a model's clips or bones.
#[repr(C)]
pub struct ShotlistMeasuredPart {
    pub size: u32,
    pub name: *const c_char,
    /// A clip's length.
    pub seconds: f64,
    /// A bone's pose in the model, at rest.
    pub pose: ShotlistPose,
}

/// What a host knows of a sound or a model. Shotlist copies it before it calls again.
#[repr(C)]
pub struct ShotlistMeasurement {
    pub size: u32,
    /// Whether it is a model that is asked about, or else a sound. Shotlist sets this and `size`.
    pub is_model: bool,
    /// A sound's length.
    pub seconds: f64,
    /// A model's least and greatest corner, in its own axes.
    pub low: [f64; 3],
    pub high: [f64; 3],
    pub clips: *const ShotlistMeasuredPart,
    pub bones: *const ShotlistMeasuredPart,
    pub clip_count: u32,
    pub bone_count: u32,
}

/// Fills in `out` for a file or an id of your own, or returns false to leave it to Shotlist.
pub type ShotlistMeasurer =
    Option<unsafe extern "C" fn(user: *mut c_void, name: *const c_char, out: *mut ShotlistMeasurement) -> bool>;

pub(crate) struct Measurer(pub ShotlistMeasurer, pub *mut c_void);

impl Measurer {
    fn ask(&self, file: &Path, is_model: bool) -> Option<ShotlistMeasurement> {
        let name = c_text(&file.to_string_lossy().replace('\\', "/"));
        let size = size_of::<ShotlistMeasurement>() as u32;
        let mut out = ShotlistMeasurement { size, is_model, ..unsafe { std::mem::zeroed() } };
        unsafe { self.0?(self.1, name.as_ptr(), &mut out) }.then_some(out)
    }

    pub fn sound_length(&self, file: &Path) -> Option<Result<f64>> {
        self.ask(file, false).map(|given| length(given.seconds))
    }

    pub fn model(&self, file: &Path) -> Option<Result<HostModel>> {
        self.ask(file, true).map(|given| {
            let bounds = [given.low, given.high];
            bounds.as_flattened().iter().try_for_each(|&side| finite(side, "part of a corner").map(drop))?;
            let clips = unsafe { parts(given.clips, given.clip_count, "clips", |part| length(part.seconds)) }?;
            let bones = unsafe { parts(given.bones, given.bone_count, "bones", |part| part.pose.checked()) }?;
            let (bones, poses) = bones.into_iter().unzip();
            Ok(HostModel { bounds, clips, bones, poses })
        })
    }
}

fn length(seconds: f64) -> Result<f64> {
    let refusal = || ShotlistStatus::BadArgument.because(format!("`seconds` is {seconds}; expected a length"));
    Some(seconds).filter(|seconds| (0.0..=1e9).contains(seconds)).ok_or_else(refusal)
}

unsafe fn parts<T>(
    first: *const ShotlistMeasuredPart,
    count: u32,
    what: &str,
    read: impl Fn(&ShotlistMeasuredPart) -> Result<T>,
) -> Result<Vec<(String, T)>> {
    let part = |index: usize| unsafe {
        present(first, what)?;
        let part = read_sized(first.byte_add(index * size(first, what)? as usize), what)?;
        Ok((text(part.name, "name")?.to_owned(), read(&part)?))
    };
    (0..count as usize).map(part).collect()
}

/// A model whose clips the host's own animator plays, so its bones are known only at rest.
pub(crate) struct HostModel {
    bounds: [[f64; 3]; 2],
    clips: Vec<(String, f64)>,
    bones: Vec<String>,
    poses: Vec<Pose>,
}

impl Model for HostModel {
    fn bounds(&self) -> [[f64; 3]; 2] {
        self.bounds
    }

    fn clips(&self) -> &[(String, f64)] {
        &self.clips
    }

    fn bones(&self) -> &[String] {
        &self.bones
    }

    fn bone(&self, bone: usize, _: &[ClipState]) -> Pose {
        self.poses.get(bone).copied().unwrap_or(Pose::IDENTITY)
    }
}
