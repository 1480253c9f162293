//! Reading the scene out of a frame, or out of a player.

use crate::call::{call, fill, fill_array, index_or_none, item, write};
use crate::handle::{pace, with_frame};
use crate::{ShotlistHandle, ShotlistPose, ShotlistStatus, ShotlistView};
use shotlist::{Frame, LightKind, Sky};
use std::ffi::c_char;

/// An instant of a film, with the lengths of the lists that change from one to the next.
#[repr(C)]
pub struct ShotlistFrameInfo {
    pub size: u32,
    pub shot: u32,
    pub time: f64,
    /// The share of the scene's light that the visor lets through.
    pub transmission: f64,
    /// How much of the picture is still the previous shot's last image.
    pub dissolve: f64,
    pub light_count: u32,
    pub clip_count: u32,
    /// It is 0 while a player is paused, or playing backwards.
    pub sound_count: u32,
    pub subtitle_count: u32,
    pub visor_mark_count: u32,
}

/// Describes a frame. In every shotlist_frame_ call that reads, a player will do for `frame`: it gives what its last
/// update showed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_frame_info(frame: ShotlistHandle, out: *mut ShotlistFrameInfo) -> ShotlistStatus {
    let describe = |size| {
        let is_heard = pace(frame)? > 0.0;
        with_frame(frame, |_, _, frame| {
            Ok(ShotlistFrameInfo {
                size,
                shot: frame.shot as u32,
                time: frame.time.seconds(),
                transmission: frame.transmission,
                dissolve: frame.dissolve,
                light_count: frame.lights.len() as u32,
                clip_count: frame.clips.len() as u32,
                sound_count: if is_heard { frame.sounds.len() as u32 } else { 0 },
                subtitle_count: frame.subtitles.len() as u32,
                visor_mark_count: frame.visor.len() as u32,
            })
        })
    };
    unsafe { fill(out, describe) }
}

/// The camera and lens, after shake, kick and blend.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_frame_view(frame: ShotlistHandle, out: *mut ShotlistView) -> ShotlistStatus {
    unsafe { fill(out, |size| with_frame(frame, |_, _, frame| Ok(ShotlistView::new(size, frame.camera, &frame.lens)))) }
}

#[repr(C)]
pub struct ShotlistActor {
    pub size: u32,
    pub visible: bool,
    /// Whether the game must hold it still.
    pub held: bool,
    /// Whether the game moves it in this shot, so that `pose` is not to be applied.
    pub live: bool,
    /// Whether it rides the camera, as hands do.
    pub rig: bool,
    pub pose: ShotlistPose,
    pub scale: [f64; 3],
    /// Lens compensation: a further scale about its origin along the camera's X and Y.
    pub squeeze: f64,
    /// Whether it is in front of the camera, and so has a `screen` mark.
    pub in_front: bool,
    pub screen: [f64; 2],
    /// Its distance from the lens.
    pub range: f64,
    pub color: [f64; 3],
    pub emission: [f64; 3],
    pub opacity: f64,
    pub metallic: f64,
    pub roughness: f64,
}

/// An actor, by its index in SHOTLIST_LIST_ACTORS.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_frame_actor(
    frame: ShotlistHandle,
    index: u32,
    out: *mut ShotlistActor,
) -> ShotlistStatus {
    let describe =
        |size| with_frame(frame, |_, _, frame| item(&frame.actors, index).map(|_| actor(size, frame, index as usize)));
    unsafe { fill(out, describe) }
}

/// Every actor at once, which is far quicker for a crowd. Set the `size` of the first of `out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_frame_actors(
    frame: ShotlistHandle,
    out: *mut ShotlistActor,
    capacity: u32,
) -> ShotlistStatus {
    call(|| {
        with_frame(frame, |_, _, frame| unsafe {
            fill_array(out, capacity, frame.actors.len(), |size, index| actor(size, frame, index))
        })
    })
}

fn actor(size: u32, frame: &Frame, index: usize) -> ShotlistActor {
    let actor = &frame.actors[index];
    let (screen, surface) = (frame.screen(index), actor.surface);
    ShotlistActor {
        size,
        visible: actor.visible,
        held: actor.held,
        live: actor.live,
        rig: actor.rig,
        pose: actor.pose.into(),
        scale: actor.scale,
        squeeze: actor.squeeze,
        in_front: screen.is_some(),
        screen: screen.unwrap_or_default(),
        range: frame.range(index),
        color: surface.color,
        emission: surface.emission,
        opacity: surface.opacity,
        metallic: surface.metallic,
        roughness: surface.roughness,
    }
}

/// A signal's value, by its index in SHOTLIST_LIST_SIGNALS.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_frame_signal(frame: ShotlistHandle, index: u32, out: *mut f64) -> ShotlistStatus {
    call(|| with_frame(frame, |_, _, frame| unsafe { write(out, *item(&frame.signals, index)?) }))
}

#[repr(C)]
pub struct ShotlistLight {
    pub size: u32,
    /// The actor that carries it; -1 for the key and the fill.
    pub actor: i32,
    /// Whether it is parallel light from far away, rather than a point.
    pub sun: bool,
    pub shadows: bool,
    /// Whether it lights only the actors that ride the camera.
    pub rig_only: bool,
    /// A point light's position, or the unit direction towards a sun.
    pub place: [f64; 3],
    pub color: [f64; 3],
    /// At 1, white paper that faces it is full white; for a point light, from one metre away.
    pub intensity: f64,
    /// The angular radius of a sun's disc in the sky; 0 for none.
    pub disc: f64,
}

/// One of the `light_count` lights that are on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_frame_light(
    frame: ShotlistHandle,
    index: u32,
    out: *mut ShotlistLight,
) -> ShotlistStatus {
    let describe = |size| {
        let light = with_frame(frame, |_, _, frame| item(&frame.lights, index).copied())?;
        let (sun, place, disc) = match light.kind {
            LightKind::Sun { towards, disc } => (true, towards, disc),
            LightKind::Point { position } => (false, position, 0.0),
            _ => return Err(ShotlistStatus::Internal.because("a kind of light is missing from the C library")),
        };
        let shotlist::Light { shadows, rig_only, color, intensity, .. } = light;
        Ok(ShotlistLight {
            size,
            actor: index_or_none(light.actor),
            sun,
            shadows,
            rig_only,
            place,
            color,
            intensity,
            disc,
        })
    };
    unsafe { fill(out, describe) }
}

/// A spot light's beam. It fades smoothly from the inner angle to the outer.
#[repr(C)]
pub struct ShotlistCone {
    pub size: u32,
    /// The unit direction in which it shines.
    pub direction: [f64; 3],
    /// Degrees from that direction.
    pub inner: f64,
    pub outer: f64,
}

/// The beam of one of those lights, or SHOTLIST_STATUS_EMPTY if it is not a spot light.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_frame_light_cone(
    frame: ShotlistHandle,
    index: u32,
    out: *mut ShotlistCone,
) -> ShotlistStatus {
    let describe = |size| {
        let cone = with_frame(frame, |_, _, frame| Ok(item(&frame.lights, index)?.cone))?;
        let shotlist::Cone { direction, inner, outer, .. } = cone.ok_or_else(|| ShotlistStatus::Empty.because(""))?;
        Ok(ShotlistCone { size, direction, inner, outer })
    };
    unsafe { fill(out, describe) }
}

#[repr(C)]
pub struct ShotlistSky {
    pub size: u32,
    pub zenith: [f64; 3],
    pub horizon: [f64; 3],
    pub ground: [f64; 3],
    /// How strongly those colours light the scene.
    pub ambient: f64,
    /// 0 is none, and 1 a clear night.
    pub stars: f64,
    /// 0 is none, and 1 the usual amount.
    pub bloom: f64,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_frame_sky(frame: ShotlistHandle, out: *mut ShotlistSky) -> ShotlistStatus {
    let describe = |size| {
        let Sky { zenith, horizon, ground, ambient, stars, bloom, .. } =
            with_frame(frame, |_, _, frame| Ok(frame.sky))?;
        Ok(ShotlistSky { size, zenith, horizon, ground, ambient, stars, bloom })
    };
    unsafe { fill(out, describe) }
}

/// An animation clip. Set its time and weight each frame; do not let it run by itself.
#[repr(C)]
pub struct ShotlistClip {
    pub size: u32,
    pub actor: u32,
    pub name: *const c_char,
    /// Seconds into the clip.
    pub time: f64,
    /// Its share of the pose. What an actor's weights leave of 1 is its rest pose.
    pub weight: f64,
}

/// One of the `clip_count` clips that are playing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_frame_clip(
    frame: ShotlistHandle,
    index: u32,
    out: *mut ShotlistClip,
) -> ShotlistStatus {
    let describe = |size| {
        with_frame(frame, |object, stage, frame| {
            let clip = item(&frame.clips, index)?;
            let name = object.intern(&stage.film().clips()[clip.name]);
            Ok(ShotlistClip { size, actor: clip.actor as u32, name, time: clip.time, weight: clip.weight })
        })
    };
    unsafe { fill(out, describe) }
}

/// A sound that should be playing. Start it when its `id` first appears, and stop it when that is gone.
#[repr(C)]
pub struct ShotlistSound {
    pub size: u32,
    /// The same for as long as this playing of it lasts.
    pub id: u32,
    pub name: *const c_char,
    pub file: *const c_char,
    /// "music", "voice" or "effect".
    pub bus: *const c_char,
    pub looped: bool,
    /// Seconds into the file.
    pub position: f64,
    /// Linear, with fades applied.
    pub gain: f64,
}

pub(crate) fn bus_name(bus: shotlist::Bus) -> &'static str {
    match bus {
        shotlist::Bus::Music => "music",
        shotlist::Bus::Voice => "voice",
        _ => "effect",
    }
}

/// One of the `sound_count` sounds that are playing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_frame_sound(
    frame: ShotlistHandle,
    index: u32,
    out: *mut ShotlistSound,
) -> ShotlistStatus {
    let describe = |size| {
        with_frame(frame, |object, stage, frame| {
            let state = item(&frame.sounds, index)?;
            let sound = &stage.sounds()[state.sound];
            let bus = bus_name(sound.bus);
            Ok(ShotlistSound {
                size,
                id: state.sound as u32,
                name: object.intern(&sound.name),
                file: object.intern(&sound.file.to_string_lossy()),
                bus: object.intern(bus),
                looped: sound.looped,
                position: state.position,
                gain: state.gain,
            })
        })
    };
    unsafe { fill(out, describe) }
}

/// How fast one of those sounds plays: a player's rate, times the `speed` of the shot if it is an effect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_frame_sound_rate(frame: ShotlistHandle, index: u32, out: *mut f64) -> ShotlistStatus {
    call(|| unsafe {
        write(out, pace(frame)? * with_frame(frame, |_, _, frame| Ok(item(&frame.sounds, index)?.rate))?)
    })
}
