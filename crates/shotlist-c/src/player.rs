//! Playing films by the game's clock.

use crate::call::{
    Failure, Result, call, choice, fill, finite, index_or_none, optional_text, read, read_sized, seconds, text, write,
};
use crate::handle::{PlayerState, Value, create, find};
use crate::{ShotlistHandle, ShotlistPose, ShotlistStatus, ShotlistView};
use shotlist::{AtEnd, Blend, EventKind, Outcome, PlayError, Player, Reel, Sightline};
use std::ffi::{c_char, c_void};

/// Makes a player: a queue of films, a playhead, and a log of events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_new(out: *mut ShotlistHandle) -> ShotlistStatus {
    unsafe { create(out, || Ok(Value::Player(Box::default()))) }
}

/// Runs an action that can fail on the player that a handle stands for.
pub(crate) fn try_with_player(player: ShotlistHandle, action: impl FnOnce(&mut Player) -> Result) -> ShotlistStatus {
    call(|| action(&mut find(player)?.player_state()?.player))
}

/// Runs an action that cannot fail on the player that a handle stands for.
pub(crate) fn with_player(player: ShotlistHandle, action: impl FnOnce(&mut Player)) -> ShotlistStatus {
    call(|| find(player)?.player_state().map(|mut state| action(&mut state.player)))
}

impl From<PlayError> for Failure {
    fn from(error: PlayError) -> Self {
        if error == PlayError::QueueFull { ShotlistStatus::QueueFull } else { ShotlistStatus::BadArgument }
            .because(error)
    }
}

/// What a film does at its end.
#[repr(u32)]
pub enum ShotlistAtEnd {
    Finish,
    Hold,
    Loop,
}

/// How to play a film. All zeros plays the whole of it as it is written.
#[repr(C)]
pub struct ShotlistReel {
    pub size: u32,
    /// A ShotlistAtEnd.
    pub at_end: u32,
    /// The one shot to play, or null.
    pub shot: *const c_char,
    /// Seconds of blend from and to the game's camera. 0 is as the film says, and a negative number is a cut.
    pub blend_in: f64,
    pub blend_out: f64,
    /// An actor for those blends to swing around, or null.
    pub around: *const c_char,
}

/// Builds the reel that the caller's options describe. `how` may be null.
pub(crate) unsafe fn reel(stage: ShotlistHandle, how: *const ShotlistReel) -> Result<Reel> {
    unsafe { played_as(Reel::film(find(stage)?.stage()?), how) }.map(|reel| reel.tagged(stage))
}

pub(crate) unsafe fn played_as(whole: Reel, how: *const ShotlistReel) -> Result<Reel> {
    if how.is_null() {
        return Ok(whole);
    }
    let (how, stage) = (unsafe { read_sized(how, "how") }?, &whole.stage().clone());
    let unknown = |what, name| ShotlistStatus::NotFound.because(format!("the film has no {what} `{name}`"));
    let reel = match unsafe { optional_text(how.shot, "shot") }? {
        Some(name) => Reel::shot(stage, name).ok_or_else(|| unknown("shot", name))?,
        None => whole,
    };
    let around = unsafe { optional_text(how.around, "around") }?;
    if let Some(name) = around.filter(|name| stage.film().actor(name).is_none()) {
        return Err(unknown("actor", name));
    }
    let blend = |length, what| -> Result<_> { Ok((finite(length, what)? != 0.0).then(|| Blend::new(length))) };
    let reel = blend(how.blend_in, "blend_in")?.into_iter().fold(reel, Reel::blend_in);
    let reel = blend(how.blend_out, "blend_out")?.into_iter().fold(reel, Reel::blend_out);
    let reel = around.into_iter().fold(reel, Reel::around);
    Ok(reel.at_end(choice(&[AtEnd::Finish, AtEnd::Hold, AtEnd::Loop], how.at_end, "ShotlistAtEnd")?))
}

/// Stops whatever is playing, empties the queue, and plays a stage from the next update. `how` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_start(
    player: ShotlistHandle,
    stage: ShotlistHandle,
    how: *const ShotlistReel,
) -> ShotlistStatus {
    try_with_player(player, |player| unsafe { reel(stage, how) }.map(|reel| player.start(reel)))
}

/// Plays a stage after those in the queue. `how` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_stack(
    player: ShotlistHandle,
    stage: ShotlistHandle,
    how: *const ShotlistReel,
) -> ShotlistStatus {
    try_with_player(player, |player| Ok(player.stack(unsafe { reel(stage, how) }?)?))
}

/// Ends the film where it is, empties the queue, and gives the camera back.
#[unsafe(no_mangle)]
pub extern "C" fn shotlist_player_stop(player: ShotlistHandle) -> ShotlistStatus {
    with_player(player, Player::stop)
}

/// Jumps to the next choice, or else to the end of the whole queue. Story cues that have not yet fired do.
#[unsafe(no_mangle)]
pub extern "C" fn shotlist_player_skip(player: ShotlistHandle) -> ShotlistStatus {
    with_player(player, Player::skip)
}

/// Stops without giving the camera back, for when the game's world has been replaced.
#[unsafe(no_mangle)]
pub extern "C" fn shotlist_player_abandon(player: ShotlistHandle) -> ShotlistStatus {
    with_player(player, Player::abandon)
}

#[unsafe(no_mangle)]
pub extern "C" fn shotlist_player_pause(player: ShotlistHandle) -> ShotlistStatus {
    with_player(player, Player::pause)
}

#[unsafe(no_mangle)]
pub extern "C" fn shotlist_player_resume(player: ShotlistHandle) -> ShotlistStatus {
    with_player(player, Player::resume)
}

/// Pauses, and moves by whole frames, firing what it passes.
#[unsafe(no_mangle)]
pub extern "C" fn shotlist_player_step(player: ShotlistHandle, frames: i32) -> ShotlistStatus {
    with_player(player, |player| player.step(frames.into()))
}

/// Jumps to a film time. It fires nothing.
#[unsafe(no_mangle)]
pub extern "C" fn shotlist_player_seek(player: ShotlistHandle, time: f64) -> ShotlistStatus {
    try_with_player(player, |player| seconds(time, "time").map(|time| player.seek(time)))
}

/// Sets the speed: 1 is normal, and negative is backwards.
#[unsafe(no_mangle)]
pub extern "C" fn shotlist_player_set_rate(player: ShotlistHandle, rate: f64) -> ShotlistStatus {
    try_with_player(player, |player| Ok(player.set_rate(rate)?))
}

/// Tells the player the game's own camera, to blend from and to: before starting, and at every update if it moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_set_gameplay(
    player: ShotlistHandle,
    view: *const ShotlistView,
) -> ShotlistStatus {
    try_with_player(player, |player| {
        unsafe { read_sized(view, "view") }?.checked().map(|view| player.set_gameplay(view))
    })
}

/// Tells the player where a live actor was at a time on the game's clock. Reports may come at any rate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_report(
    player: ShotlistHandle,
    actor: *const c_char,
    now: f64,
    pose: *const ShotlistPose,
) -> ShotlistStatus {
    try_with_player(player, |player| unsafe {
        Ok(player.report(text(actor, "actor")?, seconds(now, "now")?, read(pose, "pose")?.checked()?)?)
    })
}

/// Tells the player that a live actor is gone. It stays where it was last reported.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_vanish(player: ShotlistHandle, actor: *const c_char) -> ShotlistStatus {
    try_with_player(player, |player| unsafe { text(actor, "actor") }.map(|actor| player.vanish(actor)))
}

/// For `keep_in_view` and live lines: the distance from `from` towards `to`, three numbers each, to the first obstacle
/// other than the actor `subject`; negative if there is none.
pub type ShotlistRaycast =
    Option<unsafe extern "C" fn(user: *mut c_void, from: *const f64, to: *const f64, subject: u32) -> f64>;

/// What an update asks of the game.
#[repr(C)]
pub struct ShotlistShowing {
    pub size: u32,
    /// Whether to put shotlist_player_view() on the camera. The last such view is the game's own, given back.
    pub has_camera: bool,
    /// Whether this picture does not follow from the last. Reset motion blur and temporal anti-aliasing.
    pub cut: bool,
    /// Whether a film is playing, paused or holding. A blend back to the game does not count.
    pub busy: bool,
    /// The film's share of the view: between 0 and 1 during a blend from or to the game.
    pub share: f64,
}

/// Moves to the game's render time `now`. Call it once for each picture, then poll. `raycast` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_update(
    player: ShotlistHandle,
    now: f64,
    raycast: ShotlistRaycast,
    user: *mut c_void,
    out: *mut ShotlistShowing,
) -> ShotlistStatus {
    let cast = |line: &Sightline| {
        Some(unsafe { raycast?(user, line.from.as_ptr(), line.to.as_ptr(), line.subject as u32) })
            .filter(|&hit| hit >= 0.0)
    };
    let update = |size| {
        let object = find(player)?;
        let PlayerState { player, view, share, host, .. } = &mut *object.player_state()?;
        let now = seconds(now, "now")?;
        let showing = player.update_with_rays(now, cast);
        host.note_update(now);
        (*view, *share) = (showing.view, showing.share);
        Ok(ShotlistShowing {
            size,
            has_camera: showing.view.is_some(),
            cut: showing.cut,
            busy: player.is_busy(),
            share: showing.share,
        })
    };
    unsafe { fill(out, update) }
}

/// The camera and lens that the last update asked for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_view(player: ShotlistHandle, out: *mut ShotlistView) -> ShotlistStatus {
    let describe = |size| {
        let view = find(player)?
            .player_state()?
            .view
            .ok_or_else(|| ShotlistStatus::NotFound.because("the game has the camera"))?;
        Ok(ShotlistView::new(size, view.camera, &view.lens))
    };
    unsafe { fill(out, describe) }
}

/// Kinds of event.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShotlistEventKind {
    /// A shot starts.
    Cut,
    Cue,
    /// A marker on a path is passed.
    Marker,
    /// The film's end is reached: on every lap, if it loops.
    End,
    /// The game must hold this actor still.
    Hold,
    /// The game may move this actor again.
    Release,
    /// A live actor has not been reported, or has vanished.
    Missing,
    /// The player is done with a film. One of these four comes for each film that it starts.
    Finished,
    Skipped,
    Stopped,
    Abandoned,
}

#[repr(C)]
pub struct ShotlistEvent {
    pub size: u32,
    pub kind: ShotlistEventKind,
    /// The shot's, cue's, marker's or actor's name; for an ending, the film's title.
    pub name: *const c_char,
    /// The film time at which it was due.
    pub time: f64,
    /// A cue entry's strength; otherwise 1.
    pub strength: f64,
    pub shot: u32,
    /// The actor that it concerns, or -1.
    pub actor: i32,
}

pub(crate) fn released_kind(kind: EventKind) -> Option<ShotlistEventKind> {
    Some(match kind {
        EventKind::Cut => ShotlistEventKind::Cut,
        EventKind::Cue => ShotlistEventKind::Cue,
        EventKind::Marker => ShotlistEventKind::Marker,
        EventKind::End => ShotlistEventKind::End,
        EventKind::Hold => ShotlistEventKind::Hold,
        EventKind::Release => ShotlistEventKind::Release,
        EventKind::Missing => ShotlistEventKind::Missing,
        EventKind::Finished(Outcome::Ended) => ShotlistEventKind::Finished,
        EventKind::Finished(Outcome::Skipped) => ShotlistEventKind::Skipped,
        EventKind::Finished(Outcome::Stopped) => ShotlistEventKind::Stopped,
        EventKind::Finished(Outcome::Abandoned) => ShotlistEventKind::Abandoned,
        _ => return None,
    })
}

/// Takes the oldest event, or returns SHOTLIST_STATUS_EMPTY. It passes over lines and choices, which
/// shotlist_player_next() gives too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_poll(player: ShotlistHandle, out: *mut ShotlistEvent) -> ShotlistStatus {
    let take = |size| {
        let object = find(player)?;
        let player = &mut object.player_state()?.player;
        let next = std::iter::from_fn(|| player.poll()).find_map(|event| Some((released_kind(event.kind)?, event)));
        let (kind, event) = next.ok_or(Failure(ShotlistStatus::Empty, String::new()))?;
        let (name, time, actor) = (object.intern(&event.name), event.time.seconds(), index_or_none(event.actor));
        Ok(ShotlistEvent { size, kind, name, time, strength: event.strength, shot: event.shot as u32, actor })
    };
    unsafe { fill(out, take) }
}

/// The take of the current or last film as TOML: what the game reported, for the command line to replay.
/// Each different text is kept until the player is freed, so use shotlist_player_copy_take() to ask often.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_take(player: ShotlistHandle, out: *mut *const c_char) -> ShotlistStatus {
    call(|| {
        let object = find(player)?;
        let take = object.player_state()?.player.take().map(shotlist::Take::to_toml);
        unsafe {
            write(out, object.intern(&take.ok_or_else(|| ShotlistStatus::NotFound.because("nothing has been played"))?))
        }
    })
}
