//! Other engines' axes and units.

use crate::call::{Result, call, choice, finite, read, write};
use crate::view::field_of_view;
use crate::{ShotlistPose, ShotlistStatus};
use shotlist_math::lens;

/// Engines whose axes and units Shotlist can convert to. In each, a converted camera or actor faces the engine's own
/// forward.
#[repr(u32)]
#[derive(Clone, Copy, PartialEq)]
pub enum ShotlistEngine {
    /// Left-handed: +X right, +Y up, +Z forward. Metres, and a vertical field of view.
    Unity,
    /// Left-handed: +X forward, +Y right, +Z up. Centimetres, and a horizontal field of view.
    Unreal,
    /// As Shotlist: +X right, +Y up, -Z forward. Metres, and a vertical field of view.
    Godot,
}

impl ShotlistEngine {
    fn numbered(engine: u32) -> Result<Self> {
        choice(&[Self::Unity, Self::Unreal, Self::Godot], engine, "ShotlistEngine")
    }

    fn units_per_metre(self) -> f64 {
        if self == Self::Unreal { 100.0 } else { 1.0 }
    }

    fn export(self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        match self {
            Self::Unity => [x, y, -z],
            Self::Unreal => [-z, x, y],
            Self::Godot => [x, y, z],
        }
    }

    fn import(self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        if self == Self::Unreal { [y, z, -x] } else { self.export([x, y, z]) }
    }

    /// Converts a rotation, given the function that converts its axis. Between left-handed and right-handed axes the
    /// direction of the turn is reversed too.
    fn turn(self, [x, y, z, w]: [f64; 4], map: fn(Self, [f64; 3]) -> [f64; 3]) -> [f64; 4] {
        let [x, y, z] = map(self, [x, y, z]).map(|part| if self == Self::Godot { part } else { -part });
        [x, y, z, w]
    }
}

unsafe fn convert<T>(
    engine: u32,
    given: *const T,
    out: *mut T,
    map: impl FnOnce(ShotlistEngine, T) -> T,
) -> ShotlistStatus {
    call(|| unsafe { write(out, map(ShotlistEngine::numbered(engine)?, read(given, "given")?)) })
}

/// A pose in a ShotlistEngine's axes and units. Here and below, `out` may be the same as `given`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_pose_to_engine(
    engine: u32,
    given: *const ShotlistPose,
    out: *mut ShotlistPose,
) -> ShotlistStatus {
    let map = |engine: ShotlistEngine, pose: ShotlistPose| ShotlistPose {
        position: engine.export(pose.position).map(|metres| metres * engine.units_per_metre()),
        rotation: engine.turn(pose.rotation, ShotlistEngine::export),
    };
    unsafe { convert(engine, given, out, map) }
}

/// An engine's pose in Shotlist's axes and units: for the game's camera, live actors and landmarks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_pose_from_engine(
    engine: u32,
    given: *const ShotlistPose,
    out: *mut ShotlistPose,
) -> ShotlistStatus {
    let map = |engine: ShotlistEngine, pose: ShotlistPose| ShotlistPose {
        position: engine.import(pose.position).map(|units| units / engine.units_per_metre()),
        rotation: engine.turn(pose.rotation, ShotlistEngine::import),
    };
    unsafe { convert(engine, given, out, map) }
}

/// A direction, three numbers, in an engine's axes. Its length is kept; for a point, use shotlist_length_to_engine() too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_direction_to_engine(engine: u32, given: *const f64, out: *mut f64) -> ShotlistStatus {
    unsafe { convert(engine, given.cast(), out.cast(), ShotlistEngine::export) }
}

/// A scale, three numbers, along an engine's axes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_scale_to_engine(engine: u32, given: *const f64, out: *mut f64) -> ShotlistStatus {
    let map = |engine, [x, y, z]: [f64; 3]| if engine == ShotlistEngine::Unreal { [z, x, y] } else { [x, y, z] };
    unsafe { convert(engine, given.cast(), out.cast(), map) }
}

/// Metres in an engine's units: for focus, the near clip and ranges.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_length_to_engine(engine: u32, metres: f64, out: *mut f64) -> ShotlistStatus {
    unsafe { convert(engine, &metres, out, |engine, metres| metres * engine.units_per_metre()) }
}

/// Checks the arguments and writes the field of view. Only Unreal measures it across, so only Unreal needs `map`.
unsafe fn write_fov(engine: u32, fov: f64, aspect: f64, out: *mut f64, map: fn(f64, f64) -> f64) -> ShotlistStatus {
    call(|| {
        if finite(aspect, "aspect")? <= 0.0 {
            return Err(
                ShotlistStatus::BadArgument.because(format!("`aspect` is {aspect}; expected width over height"))
            );
        }
        let turned = map(field_of_view(fov)?, aspect);
        unsafe { write(out, if ShotlistEngine::numbered(engine)? == ShotlistEngine::Unreal { turned } else { fov }) }
    })
}

/// A vertical field of view as an engine's camera takes it, for a picture of the given aspect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_fov_to_engine(engine: u32, fov: f64, aspect: f64, out: *mut f64) -> ShotlistStatus {
    unsafe { write_fov(engine, fov, aspect, out, lens::horizontal_fov) }
}

/// An engine's field of view as a vertical one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_fov_from_engine(engine: u32, fov: f64, aspect: f64, out: *mut f64) -> ShotlistStatus {
    unsafe { write_fov(engine, fov, aspect, out, |fov, aspect| lens::fov_of_tangent(lens::tangent(fov) / aspect)) }
}
