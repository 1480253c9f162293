//! A film's options, and what never changes in it.

use crate::call::{Result, call, choice, fill, item, text, write};
use crate::handle::{Value, create, find};
use crate::{ShotlistHandle, ShotlistStatus};
use shotlist::{Film, Options};
use std::ffi::c_char;

/// Makes a copy of a film in which one of its `[characters]` plays an actor. The copy keeps the film's other options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_film_cast(
    film: ShotlistHandle,
    actor: *const c_char,
    character: *const c_char,
    out: *mut ShotlistHandle,
) -> ShotlistStatus {
    unsafe {
        create(out, || {
            with_options(film, |options| Ok(options.cast(text(actor, "actor")?, text(character, "character")?)))
        })
    }
}

/// Makes a copy of a film that plays in one of its languages. `voice_language` is that of its voices and its timing, or
/// null for the same one. The copy keeps the film's other options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_film_in_language(
    film: ShotlistHandle,
    language: *const c_char,
    voice_language: *const c_char,
    out: *mut ShotlistHandle,
) -> ShotlistStatus {
    let heard = if voice_language.is_null() { language } else { voice_language };
    unsafe {
        create(out, || {
            with_options(film, |options| {
                Ok(options.language(text(language, "language")?).voice_language(text(heard, "voice_language")?))
            })
        })
    }
}

/// Makes a copy of a film in which its next choice is made in advance. The copy keeps the film's other options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_film_choose(
    film: ShotlistHandle,
    option: *const c_char,
    out: *mut ShotlistHandle,
) -> ShotlistStatus {
    unsafe { create(out, || with_options(film, |options| Ok(options.choose(text(option, "option")?)))) }
}

/// The same, with a parameter set. `value` is read as text, a number or a flag, as the film has declared it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_film_param(
    film: ShotlistHandle,
    name: *const c_char,
    value: *const c_char,
    out: *mut ShotlistHandle,
) -> ShotlistStatus {
    unsafe {
        create(out, || with_options(film, |options| Ok(options.param(text(name, "name")?, text(value, "value")?))))
    }
}

/// The same, in one of its `places`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_film_in_place(
    film: ShotlistHandle,
    place: *const c_char,
    out: *mut ShotlistHandle,
) -> ShotlistStatus {
    unsafe { create(out, || with_options(film, |options| Ok(options.place(text(place, "place")?)))) }
}

/// Makes a copy of a film or a stage with its origin at a point of the world, turned `yaw` degrees about Y. For a
/// stage that costs nothing, but one with `world` actors or a place must be anchored before it is prepared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_film_anchor(
    film: ShotlistHandle,
    x: f64,
    y: f64,
    z: f64,
    yaw: f64,
    out: *mut ShotlistHandle,
) -> ShotlistStatus {
    let anchored = || match &find(film)?.value {
        Value::Stage(stage) => {
            stage.anchored([x, y, z], yaw).map(Value::Stage).map_err(|cause| ShotlistStatus::BadArgument.because(cause))
        }
        _ => with_options(film, |options| Ok(options.anchor([x, y, z], yaw))),
    };
    unsafe { create(out, anchored) }
}

fn with_options(film: ShotlistHandle, change: impl FnOnce(Options) -> Result<Options>) -> Result<Value> {
    let object = find(film)?;
    let Value::Film(film, origin) = &object.value else { return object.wrong_kind("a film") };
    let changed = film.with_options(&change(film.options().clone())?);
    Ok(Value::Film(changed.map_err(|errors| ShotlistStatus::BadFilm.because(errors))?, origin.clone()))
}

#[repr(C)]
pub struct ShotlistFilmInfo {
    pub size: u32,
    pub title: *const c_char,
    pub length: f64,
    pub fps: f64,
    /// The frame's width over its height.
    pub aspect: f64,
    pub frame_count: i64,
}

/// Describes a film. Here and in the calls that follow, a stage will do for `film`. Only a stage knows the
/// times that depend on actions and markers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_film_info(film: ShotlistHandle, out: *mut ShotlistFilmInfo) -> ShotlistStatus {
    let describe = |size| {
        let object = find(film)?;
        let film = object.film()?;
        let (title, length) = (object.intern(film.title()), film.length().seconds());
        Ok(ShotlistFilmInfo {
            size,
            title,
            length,
            fps: film.rate().fps(),
            aspect: film.aspect(),
            frame_count: film.frame_count(),
        })
    };
    unsafe { fill(out, describe) }
}

/// Reads a time as a film writes it: "1.5", "36f", a timecode, "fire.3" or "chase.end - 2f".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_film_time(
    film: ShotlistHandle,
    time: *const c_char,
    out: *mut f64,
) -> ShotlistStatus {
    call(|| unsafe {
        let time = find(film)?.film()?.time(text(time, "time")?);
        write(out, time.map_err(|cause| ShotlistStatus::BadArgument.because(cause))?.seconds())
    })
}

/// A film's lists of names.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum ShotlistList {
    Shots,
    Actors,
    Signals,
    Effects,
    Titles,
    Cues,
    Clips,
    Languages,
}

fn names(film: &Film, list: u32) -> Result<Vec<&String>> {
    use ShotlistList::*;
    Ok(match choice(&[Shots, Actors, Signals, Effects, Titles, Cues, Clips, Languages], list, "ShotlistList")? {
        Shots => film.shots().iter().map(|shot| &shot.name).collect(),
        Actors => film.actors().iter().map(|actor| &actor.name).collect(),
        Signals => film.signals().iter().collect(),
        Effects => film.effects().iter().collect(),
        Titles => film.titles().iter().map(|title| &title.name).collect(),
        Cues => film.cues().iter().map(|cue| &cue.name).collect(),
        Clips => film.clips().iter().collect(),
        Languages => film.languages().iter().collect(),
    })
}

/// The length of a ShotlistList.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_film_count(film: ShotlistHandle, list: u32, out: *mut u32) -> ShotlistStatus {
    call(|| unsafe { write(out, names(find(film)?.film()?, list)?.len() as u32) })
}

/// A name from a ShotlistList.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_film_name(
    film: ShotlistHandle,
    list: u32,
    index: u32,
    out: *mut *const c_char,
) -> ShotlistStatus {
    call(|| {
        let object = find(film)?;
        unsafe { write(out, object.intern(item(&names(object.film()?, list)?, index)?)) }
    })
}

/// A name's index in a ShotlistList. It searches, so look names up once and keep the indices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_film_find(
    film: ShotlistHandle,
    list: u32,
    name: *const c_char,
    out: *mut u32,
) -> ShotlistStatus {
    call(|| {
        let (object, name) = (find(film)?, unsafe { text(name, "name") }?);
        let index = names(object.film()?, list)?.iter().position(|known| *known == name);
        let index =
            index.ok_or_else(|| ShotlistStatus::NotFound.because(format!("the film has no `{name}` in that list")))?;
        unsafe { write(out, index as u32) }
    })
}

/// A shot, which plays from `start` up to `end`.
#[repr(C)]
pub struct ShotlistShot {
    pub size: u32,
    pub name: *const c_char,
    pub start: f64,
    pub end: f64,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_film_shot(
    film: ShotlistHandle,
    index: u32,
    out: *mut ShotlistShot,
) -> ShotlistStatus {
    let describe = |size| {
        let object = find(film)?;
        let shot = item(object.film()?.shots(), index)?;
        Ok(ShotlistShot { size, name: object.intern(&shot.name), start: shot.start.seconds(), end: shot.end.seconds() })
    };
    unsafe { fill(out, describe) }
}

/// Where a film lands on a display, by its own `fit`. Rectangles are left, top, width and height, in pixels.
#[repr(C)]
pub struct ShotlistViewport {
    pub size: u32,
    /// The authored frame, which marks are shares of. It may overhang the display.
    pub frame: [f64; 4],
    /// The part of the display that shows the scene. The rest is black.
    pub picture: [f64; 4],
    /// The vertical field of view for a camera that fills `picture`.
    pub fov: f64,
}

/// Lays a film on a display, given the `fov` of the lens to be shown.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_film_viewport(
    film: ShotlistHandle,
    width: u32,
    height: u32,
    fov: f64,
    out: *mut ShotlistViewport,
) -> ShotlistStatus {
    let lay = |size| {
        let object = find(film)?;
        let film = object.film()?;
        let viewport = film.fit().viewport(film.aspect(), [width, height].map(|side| side.max(1).into()));
        let fov = viewport.fov(crate::view::field_of_view(fov)?);
        Ok(ShotlistViewport { size, frame: viewport.frame, picture: viewport.picture, fov })
    };
    unsafe { fill(out, lay) }
}
