//! What a player is doing, and what passes between one film of its queue and the next.

use crate::call::{Result, call, fill, finite, optional_text, present, read_sized, text, write};
use crate::handle::{Value, create, find};
use crate::player::{played_as, try_with_player};
use crate::{ShotlistHandle, ShotlistReel, ShotlistStatus, ShotlistViewport};
use shotlist::{Reel, Stand};
use std::ffi::c_char;
use std::sync::Mutex;

#[repr(C)]
pub struct ShotlistPlayerInfo {
    pub size: u32,
    /// How many films are in the queue, the playing one included.
    pub queued: u32,
    pub paused: bool,
    pub rate: f64,
    /// The stage that you started or stacked, and that it now shows; 0 before any. Indices of actors change with it.
    pub stage: ShotlistHandle,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_info(player: ShotlistHandle, out: *mut ShotlistPlayerInfo) -> ShotlistStatus {
    let describe = |size| {
        let object = find(player)?;
        let player = &object.player_state()?.player;
        Ok(ShotlistPlayerInfo {
            size,
            queued: player.queued() as u32,
            paused: player.is_paused(),
            rate: player.rate(),
            stage: player.tag(),
        })
    };
    unsafe { fill(out, describe) }
}

/// If the last event said that a film was finished or skipped, and another followed at once, makes a frame that holds
/// the state that it ended in. No update shows that. Otherwise it returns SHOTLIST_STATUS_EMPTY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_ending(player: ShotlistHandle, out: *mut ShotlistHandle) -> ShotlistStatus {
    let copy = || {
        let object = find(player)?;
        let player = &object.player_state()?.player;
        let (stage, frame) = player.ending().ok_or_else(|| ShotlistStatus::Empty.because(""))?;
        Ok(Value::Frame(Box::new(Mutex::new((stage.clone(), frame.clone())))))
    };
    unsafe { create(out, copy) }
}

/// As shotlist_film_viewport(), for the last update's view. In a blend from or to the game, the bars slide.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_viewport(
    player: ShotlistHandle,
    width: u32,
    height: u32,
    out: *mut ShotlistViewport,
) -> ShotlistStatus {
    let lay = |size| {
        let object = find(player)?;
        let state = object.player_state()?;
        let (view, stage) = state
            .view
            .zip(state.player.stage())
            .ok_or_else(|| ShotlistStatus::NotFound.because("the game has the camera"))?;
        let (film, display) = (stage.film(), [width, height].map(|side| side.max(1).into()));
        let viewport = film.fit().viewport(film.aspect(), display).partly(state.share, display);
        Ok(ShotlistViewport {
            size,
            frame: viewport.frame,
            picture: viewport.picture,
            fov: viewport.fov(view.lens.fov),
        })
    };
    unsafe { fill(out, lay) }
}

/// Writes the bytes that the take needs, with its NUL, to `needed`, and copies it to `buffer` if `capacity` is enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_copy_take(
    player: ShotlistHandle,
    buffer: *mut c_char,
    capacity: usize,
    needed: *mut usize,
) -> ShotlistStatus {
    call(|| {
        let take = find(player)?.player_state()?.player.take().map(shotlist::Take::to_toml);
        let take = take.ok_or_else(|| ShotlistStatus::NotFound.because("nothing has been played"))? + "\0";
        unsafe { write(needed, take.len()) }?;
        if take.len() <= capacity {
            present(buffer, "buffer")?;
            unsafe { buffer.copy_from_nonoverlapping(take.as_ptr().cast(), take.len()) };
        }
        Ok(())
    })
}

/// A shot made on the spot, among a stage's actors and paths.
#[repr(C)]
pub struct ShotlistQuickShot {
    pub size: u32,
    pub hold_count: u32,
    /// The path that the camera travels, or else the actor that it stands at. Give one of the two.
    pub path: *const c_char,
    pub station: *const c_char,
    /// The actors that it looks at and rides along with, or null.
    pub look_at: *const c_char,
    pub ride: *const c_char,
    /// The names of the actors or groups to hold still.
    pub hold: *const *const c_char,
    pub seconds: f64,
}

/// Stacks a quick shot. It has the stage's lens, lights and overlays, and none of its cues, titles or sound. It costs as
/// much as loading the film does. `how` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_stack_quick(
    player: ShotlistHandle,
    stage: ShotlistHandle,
    shot: *const ShotlistQuickShot,
    how: *const ShotlistReel,
) -> ShotlistStatus {
    try_with_player(player, |player| {
        let shot = unsafe { read_sized(shot, "shot") }?;
        let stand = match (unsafe { optional_text(shot.path, "path") }?, unsafe {
            optional_text(shot.station, "station")
        }?) {
            (Some(path), None) => Stand::Path(path),
            (None, Some(actor)) => Stand::Actor(actor),
            _ => return Err(ShotlistStatus::BadArgument.because("a quick shot needs either a `path` or a `station`")),
        };
        let held = |index| unsafe {
            present(shot.hold, "hold").and_then(|()| text(shot.hold.add(index).read_unaligned(), "hold"))
        };
        let hold: Vec<&str> = (0..shot.hold_count as usize).map(held).collect::<Result<_>>()?;
        let (look_at, ride) =
            (unsafe { optional_text(shot.look_at, "look_at") }?, unsafe { optional_text(shot.ride, "ride") }?);
        let reel = Reel::quick(find(stage)?.stage()?, stand, look_at, finite(shot.seconds, "seconds")?, ride, &hold);
        let reel = reel.map_err(|errors| ShotlistStatus::BadArgument.because(errors))?;
        Ok(player.stack(unsafe { played_as(reel, how) }?.tagged(stage))?)
    })
}
