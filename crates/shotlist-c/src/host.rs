//! The host layer: what an engine must do after each update, worked out for it.

use crate::call::{Result, call, fill, text};
use crate::frame::bus_name;
use crate::handle::{Object, PlayerState, find};
use crate::player::reel;
use crate::{ShotlistHandle, ShotlistReel, ShotlistStatus};
use shotlist::{Player, Stage, Time};
use shotlist_host::{ActorChange, Cast, Clock, Mixer, Shown, SoundChange, Update, carry_on};
use std::collections::{BTreeSet, VecDeque};
use std::ffi::c_char;
use std::ptr::null;

/// Kinds of ShotlistChange.
#[repr(u32)]
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum ShotlistChangeKind {
    /// Make an object for an actor that you have none for: see shotlist_frame_body().
    Spawn,
    /// Remove that object.
    Remove,
    /// Show or hide the actor's object, as shotlist_frame_actor() has it. Move and scale it too, unless it is `live`
    /// and the object is your own.
    Place,
    /// Put shotlist_frame_pose() on its model.
    Pose,
    /// The same, but only which nodes show. Your own animation moves them.
    HideNodes,
    /// Hold your object still, and let it move again.
    Hold,
    Free,
    /// Give your object its own scale, visibility and animation back, and leave it where it is.
    Restore,
    /// Start a sound at its `position`.
    StartSound,
    /// Set its `gain` and `rate`, and resume it if it is paused.
    PlaySound,
    PauseSound,
    StopSound,
}

/// One thing for an engine to do.
#[repr(C)]
pub struct ShotlistChange {
    pub size: u32,
    /// A ShotlistChangeKind. Pass over any that you do not know.
    pub kind: u32,
    /// An actor's index, or a number for one playing of a sound.
    pub id: u32,
    pub looped: bool,
    /// The stage that you started or stacked. Objects of one that has ended are removed before the next one's are made.
    pub stage: ShotlistHandle,
    /// The actor's name, or the sound's file or id. It is null for a sound that pauses or stops.
    pub name: *const c_char,
    /// "music", "voice" or "effect", for a sound that starts or plays on.
    pub bus: *const c_char,
    pub position: f64,
    pub gain: f64,
    pub rate: f64,
}

enum Change {
    Actor(usize, ActorChange),
    Sound(u32, SoundChange),
}

/// What the engine has been told so far. Nothing is worked out for one that never asks.
#[derive(Default)]
pub(crate) struct HostState {
    objects: BTreeSet<String>,
    /// The film that the cast is bound for: the player's count of reels, its tag and its stage.
    bound: Option<(u64, ShotlistHandle, Stage)>,
    cast: Cast,
    mixer: Mixer,
    now: Time,
    is_stale: bool,
    update: Update,
    due: VecDeque<(ShotlistHandle, Stage, Change)>,
}

impl HostState {
    pub fn note_update(&mut self, now: Time) {
        (self.now, self.is_stale) = (now, true);
    }

    fn queue_update(&mut self) {
        let Some((_, tag, stage)) = &self.bound else { return };
        let actors = self.update.actors.drain(..).map(|(actor, change)| Change::Actor(actor, change));
        let sounds = self.update.sounds.drain(..).map(|(id, change)| Change::Sound(id, change));
        self.due.extend(actors.chain(sounds).map(|change| (*tag, stage.clone(), change)));
    }

    fn release(&mut self) {
        self.cast.release(&mut self.update.actors);
        self.mixer.stop(&mut self.update.sounds);
        self.queue_update();
        self.bound = None;
    }

    fn catch_up(&mut self, player: &Player, share: f64) {
        let showing = player.stage().zip(player.frame());
        if showing.is_none() || self.bound.as_ref().is_some_and(|bound| bound.0 != player.reels_begun()) {
            self.release();
        }
        let Some((stage, frame)) = showing else { return };
        let is_over = !player.is_busy() && share == 0.0;
        if self.bound.is_none() {
            if is_over {
                return;
            }
            self.cast = Cast::bind(stage.film(), |name| self.objects.contains(name));
        }
        self.bound = Some((player.reels_begun(), player.tag(), stage.clone()));
        self.cast.show(stage.film(), frame, player.is_busy(), &mut self.update.actors);
        self.mixer.follow(player, Clock::real(self.now), &mut self.update.sounds);
        if is_over { self.release() } else { self.queue_update() }
    }
}

/// Says whether the game has an object of its own for an actor or a landmark, in the films that start from now on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_bind(
    player: ShotlistHandle,
    name: *const c_char,
    is_bound: bool,
) -> ShotlistStatus {
    call(|| {
        let (object, name) = (find(player)?, unsafe { text(name, "name") }?);
        let objects = &mut object.player_state()?.host.objects;
        _ = if is_bound { objects.insert(name.to_owned()) } else { objects.remove(name) };
        Ok(())
    })
}

/// Takes the next thing that the last update asks of the engine, or returns SHOTLIST_STATUS_EMPTY. Take them all after
/// each update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_change(player: ShotlistHandle, out: *mut ShotlistChange) -> ShotlistStatus {
    let take = |size| {
        let object = find(player)?;
        let PlayerState { player, host, share, .. } = &mut *object.player_state()?;
        if std::mem::take(&mut host.is_stale) {
            host.catch_up(player, *share);
        }
        let (tag, stage, change) = host.due.pop_front().ok_or_else(|| ShotlistStatus::Empty.because(""))?;
        Ok(ShotlistChange { size, stage: tag, ..describe(&object, &stage, change) })
    };
    unsafe { fill(out, take) }
}

fn describe(object: &Object, stage: &Stage, change: Change) -> ShotlistChange {
    use ShotlistChangeKind::*;
    let plain = |kind: ShotlistChangeKind, id, name| {
        let (position, gain, rate) = (0.0, 0.0, 0.0);
        ShotlistChange {
            size: 0,
            kind: kind as u32,
            id,
            looped: false,
            stage: 0,
            name,
            bus: null(),
            position,
            gain,
            rate,
        }
    };
    let sounding = |kind, id, sound: usize, [position, gain, rate]: [f64; 3]| {
        let sound = &stage.sounds()[sound];
        let (bus, looped) = (object.intern(bus_name(sound.bus)), sound.looped);
        ShotlistChange {
            bus,
            looped,
            position,
            gain,
            rate,
            ..plain(kind, id, object.intern(&sound.file.to_string_lossy()))
        }
    };
    match change {
        Change::Actor(actor, change) => {
            let kind = match change {
                ActorChange::Draw(_) => Spawn,
                ActorChange::Erase => Remove,
                ActorChange::Place => Place,
                ActorChange::Pose(true) => Pose,
                ActorChange::Pose(false) => HideNodes,
                ActorChange::Hold(true) => Hold,
                ActorChange::Hold(false) => Free,
                ActorChange::Restore => Restore,
            };
            plain(kind, actor as u32, object.intern(&stage.film().actors()[actor].name))
        }
        Change::Sound(id, SoundChange::Start { sound, from, gain, rate }) => {
            sounding(StartSound, id, sound, [from, gain, rate])
        }
        Change::Sound(id, SoundChange::Play { sound, gain, rate }) => sounding(PlaySound, id, sound, [0.0, gain, rate]),
        Change::Sound(id, SoundChange::Pause) => plain(PauseSound, id, null()),
        Change::Sound(id, SoundChange::Stop) => plain(StopSound, id, null()),
    }
}

/// What lies over the picture, faded by the film's share of it.
#[repr(C)]
pub struct ShotlistLook {
    pub size: u32,
    /// Whether the film has a sky of its own to show.
    pub has_sky: bool,
    /// The subtitles in the film's language, as plain text. It is empty if there are none.
    pub subtitles: *const c_char,
    /// Whiteout and blackout together: a colour to lay over the picture, and its opacity.
    pub fade_color: [f64; 3],
    pub fade: f64,
    /// Stops by which to brighten the picture.
    pub stops: f64,
    /// The part of the display between the bars: left, top, width and height.
    pub opening: [f64; 4],
    /// The vertical field of view for a camera that fills the whole display, with the bars painted over it.
    pub fov: f64,
}

/// Describes the last update, for a display of some size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_look(
    player: ShotlistHandle,
    width: u32,
    height: u32,
    out: *mut ShotlistLook,
) -> ShotlistStatus {
    let describe = |size| -> Result<_> {
        let object = find(player)?;
        let PlayerState { player, view, share, .. } = &*object.player_state()?;
        let showing = view.zip(player.stage().zip(player.frame()));
        let (view, (stage, frame)) =
            showing.ok_or_else(|| ShotlistStatus::NotFound.because("the game has the camera"))?;
        let shown = Shown { stage, frame, view, share: *share, cut: false, standalone: false };
        let (display, (fade_color, fade)) = ([width, height].map(|side| side.max(1).into()), shown.fade());
        Ok(ShotlistLook {
            size,
            has_sky: shown.sky().is_some(),
            subtitles: object.intern(&shown.subtitles()),
            fade_color,
            fade,
            stops: shown.stops(),
            opening: shown.opening(display),
            fov: shown.fov(display),
        })
    };
    unsafe { fill(out, describe) }
}

/// Goes over to an edited version of the film that is playing, at the same moment and past the same choices. It fires
/// nothing, and empties the queue. `how` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_reload(
    player: ShotlistHandle,
    stage: ShotlistHandle,
    how: *const ShotlistReel,
) -> ShotlistStatus {
    call(|| {
        let (object, reel) = (find(player)?, unsafe { reel(stage, how) }?);
        let PlayerState { player, host, .. } = &mut *object.player_state()?;
        let earlier = Some(player.clone()).filter(Player::is_busy);
        let earlier = earlier.ok_or_else(|| ShotlistStatus::NotFound.because("nothing is playing"))?;
        player.start(reel);
        carry_on(player, &earlier, host.now);
        Ok(())
    })
}
