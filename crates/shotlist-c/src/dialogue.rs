//! Choices, live lines, and what cues carry.

use crate::call::{Failure, fill, finite, index_or_none, item, optional_text, read_sized, text};
use crate::handle::find;
use crate::player::{released_kind, try_with_player, with_player};
use crate::{ShotlistHandle, ShotlistStatus};
use shotlist::{EventKind, LiveLine, Player, Value};
use std::ffi::c_char;

/// The kinds of event that only shotlist_player_next() gives.
#[repr(u32)]
#[non_exhaustive]
pub enum ShotlistStoryKind {
    /// A line starts. Its name is the line's id.
    Line = 100,
    /// A choice is waiting. Its name is the id of the line that asks.
    Offer,
    /// A choice is made. Its name is the id of the option.
    Choice,
}

#[repr(C)]
pub struct ShotlistStoryEvent {
    pub size: u32,
    /// A ShotlistEventKind or a ShotlistStoryKind. Pass over any that you do not know.
    pub kind: u32,
    pub name: *const c_char,
    pub time: f64,
    pub strength: f64,
    pub shot: u32,
    /// The actor that it concerns, or -1.
    pub actor: i32,
    /// How many items shotlist_player_datum() has for it.
    pub data_count: u32,
    /// The stage that you started or stacked, whose event this is. `shot` and `actor` are indices into its lists.
    pub stage: ShotlistHandle,
}

/// As shotlist_player_poll(), which it stands in for, but with lines, choices and the data of cues.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_next(player: ShotlistHandle, out: *mut ShotlistStoryEvent) -> ShotlistStatus {
    let take = |size| {
        let object = find(player)?;
        let state = &mut *object.player_state()?;
        let event = state.player.poll().ok_or(Failure(ShotlistStatus::Empty, String::new()))?;
        let kind = match event.kind {
            EventKind::Line => ShotlistStoryKind::Line as u32,
            EventKind::Offer => ShotlistStoryKind::Offer as u32,
            EventKind::Choice => ShotlistStoryKind::Choice as u32,
            other => released_kind(other)
                .ok_or_else(|| ShotlistStatus::Internal.because("a kind of event is missing from the C library"))?
                as u32,
        };
        let (name, time, actor) = (object.intern(&event.name), event.time.seconds(), index_or_none(event.actor));
        state.data = event.data;
        Ok(ShotlistStoryEvent {
            size,
            kind,
            name,
            time,
            strength: event.strength,
            shot: event.shot as u32,
            actor,
            data_count: state.data.len() as u32,
            stage: state.player.event_tag(),
        })
    };
    unsafe { fill(out, take) }
}

/// One item of a cue's `data`.
#[repr(C)]
pub struct ShotlistDatum {
    pub size: u32,
    pub is_text: bool,
    pub name: *const c_char,
    /// Its value as text, whatever its kind.
    pub text: *const c_char,
    /// A number; 1 or 0 for a flag; 0 for text.
    pub number: f64,
}

/// An item of the event that shotlist_player_next() gave last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_datum(
    player: ShotlistHandle,
    index: u32,
    out: *mut ShotlistDatum,
) -> ShotlistStatus {
    let describe = |size| {
        let object = find(player)?;
        let (name, value) = item(&object.player_state()?.data, index)?.clone();
        let number = match value {
            Value::Number(number) => Some(number),
            Value::Flag(flag) => Some(flag.into()),
            _ => None,
        };
        Ok(ShotlistDatum {
            size,
            is_text: number.is_none(),
            name: object.intern(&name),
            text: object.intern(&value.to_string()),
            number: number.unwrap_or(0.0),
        })
    };
    unsafe { fill(out, describe) }
}

/// Where a conversation has got to.
#[repr(C)]
pub struct ShotlistTalk {
    pub size: u32,
    /// How many options are on offer: 0 unless a choice is waiting.
    pub option_count: u32,
    /// The seconds until that choice makes itself, or -1.
    pub seconds_left: f64,
    /// Whether a line is being said, or one that you gave is about to be.
    pub speaking: bool,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_talk(player: ShotlistHandle, out: *mut ShotlistTalk) -> ShotlistStatus {
    let describe = |size| {
        let object = find(player)?;
        let player = &object.player_state()?.player;
        let left = player.choice().and_then(|choice| Some((choice.timeout?.0 - player.time()?).seconds()));
        let option_count = player.choice().map_or(0, |choice| choice.options.len() as u32);
        Ok(ShotlistTalk { size, option_count, seconds_left: left.unwrap_or(-1.0), speaking: player.is_speaking() })
    };
    unsafe { fill(out, describe) }
}

#[repr(C)]
pub struct ShotlistOption {
    pub size: u32,
    pub id: *const c_char,
    /// Plain text, never markup.
    pub text: *const c_char,
}

/// One of the `option_count` options that are on offer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_option(
    player: ShotlistHandle,
    index: u32,
    out: *mut ShotlistOption,
) -> ShotlistStatus {
    let describe = |size| {
        let object = find(player)?;
        let player = &object.player_state()?.player;
        let option = item(player.choice().map_or(&[], |choice| &choice.options), index)?;
        Ok(ShotlistOption { size, id: object.intern(&option.id), text: object.intern(&option.text) })
    };
    unsafe { fill(out, describe) }
}

/// Takes an option by its id. The scene goes on from the last update, with a cut.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_choose(player: ShotlistHandle, option: *const c_char) -> ShotlistStatus {
    try_with_player(player, |player| Ok(player.choose(unsafe { text(option, "option") }?)?))
}

/// Jumps to the next line, or else to the next choice or the end. Story cues on the way still fire.
#[unsafe(no_mangle)]
pub extern "C" fn shotlist_player_skip_line(player: ShotlistHandle) -> ShotlistStatus {
    with_player(player, Player::skip_line)
}

/// A line for a live scene. All but `text` may be null or 0.
#[repr(C)]
pub struct ShotlistLine {
    pub size: u32,
    /// Whether it goes on after its words, until the next line or shotlist_player_hush().
    pub until_told: bool,
    /// Null for a voice with no body.
    pub who: *const c_char,
    pub to: *const c_char,
    pub text: *const c_char,
    pub id: *const c_char,
    /// A file, or an id of your own, to list among the frame's sounds. It needs `seconds`.
    pub voice: *const c_char,
    /// How long it lasts. By default, as long as its words would take to say.
    pub seconds: f64,
}

/// Gives a film with `live = true` its next line. The next update frames it, with that update's `raycast`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_say(player: ShotlistHandle, line: *const ShotlistLine) -> ShotlistStatus {
    try_with_player(player, |player| {
        let given = unsafe { read_sized(line, "line") }?;
        let (words, seconds) = (
            unsafe { text(given.text, "text") }?,
            Some(finite(given.seconds, "seconds")?).filter(|&seconds| seconds > 0.0),
        );
        let line = unsafe { optional_text(given.who, "who") }?
            .map_or_else(|| LiveLine::off_screen(words), |who| LiveLine::new(who, words));
        let line = unsafe { optional_text(given.to, "to") }?.into_iter().fold(line, LiveLine::to);
        let line = unsafe { optional_text(given.id, "id") }?.into_iter().fold(line, LiveLine::id);
        let line = match (unsafe { optional_text(given.voice, "voice") }?, seconds) {
            (Some(voice), Some(seconds)) => line.voice(voice, seconds),
            (Some(_), None) => {
                return Err(ShotlistStatus::BadArgument.because("a line with a `voice` needs its `seconds`"));
            }
            (None, seconds) => seconds.into_iter().fold(line, LiveLine::lasting),
        };
        Ok(player.say(if given.until_told { line.until_told() } else { line })?)
    })
}

/// Stops the live line that is being said.
#[unsafe(no_mangle)]
pub extern "C" fn shotlist_player_hush(player: ShotlistHandle) -> ShotlistStatus {
    with_player(player, Player::hush)
}

/// Makes a handle for the stage that a player is showing. After a choice or a live line, shots and titles are
/// numbered as in that stage, and not as in the one that was started.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_player_stage(player: ShotlistHandle, out: *mut ShotlistHandle) -> ShotlistStatus {
    let find_stage = || {
        let stage = find(player)?.player_state()?.player.stage().cloned();
        stage
            .map(crate::handle::Value::Stage)
            .ok_or_else(|| ShotlistStatus::NotFound.because("nothing has been played"))
    };
    unsafe { crate::handle::create(out, find_stage) }
}
