//! Handles: numbers that stand for objects, so that a stale one is an error and not a crash.

use crate::ShotlistStatus;
use crate::call::{Result, c_text, call, present, write};
use shotlist::{Film, Frame, Player, Source, Stage, View};
use std::collections::BTreeMap;
use std::ffi::{CString, c_char};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, TryLockError};

/// A film, stage, frame or player. 0 is never a handle.
pub type ShotlistHandle = u64;

pub(crate) enum Thing {
    /// With where it was read from, unless that was the disk.
    Film(Film, Option<Arc<dyn Source + Send + Sync>>),
    Stage(Stage),
    Frame(Box<Mutex<(Stage, Frame)>>),
    Player(Box<Mutex<Booth>>),
}

#[derive(Default)]
pub(crate) struct Booth {
    pub player: Player,
    /// What its last update asked of the camera.
    pub view: Option<View>,
}

pub(crate) struct Object {
    pub thing: Thing,
    /// Every text that has been handed out, kept for as long as the handle is.
    texts: Mutex<BTreeMap<String, CString>>,
}

static OBJECTS: RwLock<BTreeMap<ShotlistHandle, Arc<Object>>> = RwLock::new(BTreeMap::new());
static NEXT: AtomicU64 = AtomicU64::new(1);

/// Writes a new handle to `out`, or 0 if there is nothing to make one for.
pub(crate) unsafe fn create(out: *mut ShotlistHandle, make: impl FnOnce() -> Result<Thing>) -> ShotlistStatus {
    call(|| {
        present(out, "out")?;
        unsafe { write(out, 0) }?;
        let (object, handle) =
            (Object { thing: make()?, texts: Mutex::default() }, NEXT.fetch_add(1, Ordering::Relaxed));
        OBJECTS.write().unwrap_or_else(PoisonError::into_inner).insert(handle, Arc::new(object));
        unsafe { write(out, handle) }
    })
}

fn stale(handle: ShotlistHandle) -> crate::call::Failure {
    ShotlistStatus::BadHandle.because(format!("handle {handle} has been freed, or was never made"))
}

pub(crate) fn find(handle: ShotlistHandle) -> Result<Arc<Object>> {
    OBJECTS.read().unwrap_or_else(PoisonError::into_inner).get(&handle).cloned().ok_or_else(|| stale(handle))
}

/// Frees a film, stage, frame or player. Whatever was made from it lives on.
#[unsafe(no_mangle)]
pub extern "C" fn shotlist_free(handle: ShotlistHandle) -> ShotlistStatus {
    call(|| {
        let mut objects = OBJECTS.write().unwrap_or_else(PoisonError::into_inner);
        let freed = objects.remove(&handle).ok_or_else(|| stale(handle));
        if objects.is_empty() {
            // An emptied map keeps a node, which an engine's leak checker would report.
            *objects = BTreeMap::new();
        }
        drop(objects);
        freed.map(drop)
    })
}

/// Never waits, so that a callback that calls back in gets an error and not a deadlock.
fn claim<T>(lock: &Mutex<T>) -> Result<MutexGuard<'_, T>> {
    lock.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => ShotlistStatus::Busy.because("the handle is in use by another call"),
        TryLockError::Poisoned(_) => ShotlistStatus::Internal.because("an earlier bug left this handle unusable"),
    })
}

impl Object {
    pub fn lend(&self, text: &str) -> *const c_char {
        let mut texts = self.texts.lock().unwrap_or_else(PoisonError::into_inner);
        match texts.get(text) {
            Some(kept) => kept.as_ptr(),
            None => texts.entry(text.to_owned()).or_insert_with(|| c_text(text)).as_ptr(),
        }
    }

    pub fn wrong_kind<T>(&self, expected: &str) -> Result<T> {
        let found = match self.thing {
            Thing::Film(..) => "a film",
            Thing::Stage(_) => "a stage",
            Thing::Frame(_) => "a frame",
            Thing::Player(_) => "a player",
        };
        Err(ShotlistStatus::BadHandle.because(format!("expected {expected}, found {found}")))
    }

    pub fn film(&self) -> Result<&Film> {
        match &self.thing {
            Thing::Film(film, _) => Ok(film),
            Thing::Stage(stage) => Ok(stage.film()),
            _ => self.wrong_kind("a film or a stage"),
        }
    }

    pub fn stage(&self) -> Result<&Stage> {
        if let Thing::Stage(stage) = &self.thing { Ok(stage) } else { self.wrong_kind("a stage") }
    }

    pub fn frame(&self) -> Result<MutexGuard<'_, (Stage, Frame)>> {
        if let Thing::Frame(frame) = &self.thing { claim(frame) } else { self.wrong_kind("a frame") }
    }

    pub fn booth(&self) -> Result<MutexGuard<'_, Booth>> {
        if let Thing::Player(player) = &self.thing { claim(player) } else { self.wrong_kind("a player") }
    }
}

/// Looks at a frame, or at what a player last showed.
pub(crate) fn look<T>(handle: ShotlistHandle, at: impl FnOnce(&Object, &Stage, &Frame) -> Result<T>) -> Result<T> {
    let object = find(handle)?;
    if let Thing::Player(_) = object.thing {
        let player = &object.booth()?.player;
        let idle = || ShotlistStatus::NotFound.because("the player is showing nothing");
        return at(&object, player.stage().ok_or_else(idle)?, player.frame().ok_or_else(idle)?);
    }
    let shown = object.frame()?;
    at(&object, &shown.0, &shown.1)
}
