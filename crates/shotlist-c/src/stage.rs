//! Preparing a film for a world, and sampling it.

use crate::call::{Result, call, finite, present, read_sized, seconds, size, text, write};
use crate::handle::{Value, create, find};
use crate::measure::Measurer;
use crate::{ShotlistHandle, ShotlistMeasurer, ShotlistPose, ShotlistStatus};
use shotlist::{Landmark, Model, World};

use std::collections::BTreeMap;
use std::ffi::{c_char, c_void};
use std::path::Path;
use std::sync::{Arc, Mutex};

/// Something in the game that an actor takes its place from, with `world = "name"`.
#[repr(C)]
pub struct ShotlistLandmark {
    pub size: u32,
    pub name: *const c_char,
    /// A rotation of all zeros keeps the film's aim.
    pub pose: ShotlistPose,
    /// Its longest side, or a sphere's diameter; 0 keeps the film's size.
    pub extent: f64,
}

/// The world that a film is prepared in: what the host says of it, and then the film's own measurements.
struct Game<'a> {
    landmarks: BTreeMap<&'a str, Landmark>,
    measurer: Measurer,
    assets: Box<dyn World>,
}

impl World for Game<'_> {
    fn landmark(&self, name: &str) -> Option<Landmark> {
        self.landmarks.get(name).copied()
    }

    fn model(&self, file: &Path) -> std::result::Result<Option<Arc<dyn Model>>, String> {
        match self.measurer.model(file) {
            Some(given) => Ok(Some(Arc::new(given.map_err(|failure| failure.1)?))),
            None => self.assets.model(file),
        }
    }

    fn sound_length(&self, file: &Path) -> std::result::Result<Option<f64>, String> {
        match self.measurer.sound_length(file) {
            Some(given) => given.map(Some).map_err(|failure| failure.1),
            None => self.assets.sound_length(file),
        }
    }

    fn mouth(&self, voice: &Path) -> std::result::Result<Option<Arc<shotlist::inspect::Mouth>>, String> {
        // A voice that only the host can open has lips that follow its words.
        if self.assets.sound_length(voice).is_ok() { self.assets.mouth(voice) } else { Ok(None) }
    }
}

unsafe fn read_landmarks<'a>(first: *const ShotlistLandmark, count: u32) -> Result<BTreeMap<&'a str, Landmark>> {
    let read = |index: usize| {
        // The caller's structs may be longer than this release's.
        let given = unsafe { read_sized(first.byte_add(index * size(first, "landmarks")? as usize), "landmarks") }?;
        let mut landmark = Landmark::at(given.pose.position);
        landmark.rotation = Some(given.pose.rotation).filter(|&rotation| rotation != [0.0; 4]);
        landmark.size = Some(finite(given.extent, "extent")?).filter(|&extent| extent > 0.0);
        ShotlistPose { rotation: landmark.rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]), ..given.pose }.checked()?;
        Ok((unsafe { text(given.name, "name") }?, landmark))
    };
    (0..count as usize).map(read).collect()
}

/// Reads the world once, measures the film's models and sounds, and makes a stage that can be sampled or played.
/// `landmarks` may be null if `count` is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_prepare(
    film: ShotlistHandle,
    landmarks: *const ShotlistLandmark,
    count: u32,
    out: *mut ShotlistHandle,
) -> ShotlistStatus {
    unsafe { shotlist_prepare_measured(film, landmarks, count, None, std::ptr::null_mut(), out) }
}

/// The same, but `measure` is asked first about each model and sound, within this call. It may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_prepare_measured(
    film: ShotlistHandle,
    landmarks: *const ShotlistLandmark,
    count: u32,
    measure: ShotlistMeasurer,
    user: *mut c_void,
    out: *mut ShotlistHandle,
) -> ShotlistStatus {
    let prepare = || {
        let object = find(film)?;
        let Value::Film(film, origin) = &object.value else { return object.wrong_kind("a film") };
        let landmarks = unsafe { read_landmarks(landmarks, count) }?;
        let game = Game { landmarks, measurer: Measurer(measure, user), assets: origin.world() };
        let stage = film.prepare(&game).map_err(|errors| ShotlistStatus::BadFilm.because(errors))?;
        let refuse = |(file, cause): (std::path::PathBuf, _)| {
            ShotlistStatus::BadFilm.because(format!("{}: {cause}", file.display()))
        };
        shotlist_host::keep_in_view(&stage, &game).map(Value::Stage).map_err(refuse)
    };
    unsafe { create(out, prepare) }
}

/// What preparing carried on without, such as a missing sound, for a person to read. It is empty if all was well.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_stage_warnings(stage: ShotlistHandle, out: *mut *const c_char) -> ShotlistStatus {
    call(|| {
        present(out, "out")?;
        let object = find(stage)?;
        let warnings: Vec<_> = object.stage()?.warnings().iter().map(ToString::to_string).collect();
        unsafe { write(out, object.intern(&warnings.join("\n"))) }
    })
}

/// Makes a frame to sample a stage into. It starts at time 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_frame_new(stage: ShotlistHandle, out: *mut ShotlistHandle) -> ShotlistStatus {
    let make = || {
        let stage = find(stage)?.stage()?.clone();
        let frame = stage.frame();
        Ok(Value::Frame(Box::new(Mutex::new((stage, frame)))))
    };
    unsafe { create(out, make) }
}

/// Moves a frame to any time of its film. It has no memory of earlier calls, and allocates nothing.
#[unsafe(no_mangle)]
pub extern "C" fn shotlist_sample(frame: ShotlistHandle, time: f64) -> ShotlistStatus {
    call(|| {
        let object = find(frame)?;
        let (stage, frame) = &mut *object.frame()?;
        stage.sample(seconds(time, "time")?, frame);
        Ok(())
    })
}
