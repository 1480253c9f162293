//! Handles: numbers that stand for objects, so that a stale one is an error and not a crash.

use crate::ShotlistStatus;
use crate::call::{Result, c_text, call, present, write};
use crate::files::Origin;
use shotlist::{Film, Frame, Player, Stage, View};
use std::collections::BTreeMap;
use std::ffi::{CString, c_char};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, TryLockError};

/// A film, stage, frame or player. 0 is never a handle.
pub type ShotlistHandle = u64;

/// What a handle stands for.
pub(crate) enum Value {
    Film(Film, Origin),
    Stage(Stage),
    Frame(Box<Mutex<(Stage, Frame)>>),
    Player(Box<Mutex<PlayerState>>),
}

#[derive(Default)]
pub(crate) struct PlayerState {
    pub player: Player,
    /// The camera and lens that the player's last update asked for.
    pub view: Option<View>,
    /// The film's share of that view.
    pub share: f64,
    /// That of the last event.
    pub data: shotlist::CueData,
    pub host: crate::host::HostState,
}

pub(crate) struct Object {
    pub value: Value,
    /// Every text that has been handed out, kept for as long as the handle is.
    texts: Mutex<BTreeMap<String, CString>>,
    /// The meshes that have been handed out, by their shapes.
    pub meshes: Mutex<BTreeMap<String, shotlist_host::Mesh>>,
    /// Working memory for the poses of models that only play clips.
    pub poses: Mutex<[shotlist::inspect::BodyPose; 2]>,
}

static OBJECTS: RwLock<BTreeMap<ShotlistHandle, Arc<Object>>> = RwLock::new(BTreeMap::new());
static NEXT: AtomicU64 = AtomicU64::new(1);

/// Makes an object and writes its new handle to `out`. If `make` fails, `out` is left as 0.
pub(crate) unsafe fn create(out: *mut ShotlistHandle, make: impl FnOnce() -> Result<Value>) -> ShotlistStatus {
    call(|| {
        present(out, "out")?;
        unsafe { write(out, 0) }?;
        let (object, handle) = (
            Object { value: make()?, texts: Mutex::default(), meshes: Mutex::default(), poses: Mutex::default() },
            NEXT.fetch_add(1, Ordering::Relaxed),
        );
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

/// Locks a frame or player without waiting, so that a callback that calls back in gets an error and not a deadlock.
fn try_lock<T>(lock: &Mutex<T>) -> Result<MutexGuard<'_, T>> {
    lock.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => ShotlistStatus::Busy.because("the handle is in use by another call"),
        TryLockError::Poisoned(_) => ShotlistStatus::Internal.because("an earlier bug left this handle unusable"),
    })
}

impl Object {
    /// Returns a C string with this text, which stays valid until the handle is freed.
    pub fn intern(&self, text: &str) -> *const c_char {
        let mut texts = self.texts.lock().unwrap_or_else(PoisonError::into_inner);
        match texts.get(text) {
            Some(kept) => kept.as_ptr(),
            None => texts.entry(text.to_owned()).or_insert_with(|| c_text(text)).as_ptr(),
        }
    }

    pub fn wrong_kind<T>(&self, expected: &str) -> Result<T> {
        let found = match self.value {
            Value::Film(..) => "a film",
            Value::Stage(_) => "a stage",
            Value::Frame(_) => "a frame",
            Value::Player(_) => "a player",
        };
        Err(ShotlistStatus::BadHandle.because(format!("expected {expected}, found {found}")))
    }

    pub fn film(&self) -> Result<&Film> {
        match &self.value {
            Value::Film(film, _) => Ok(film),
            Value::Stage(stage) => Ok(stage.film()),
            _ => self.wrong_kind("a film or a stage"),
        }
    }

    pub fn stage(&self) -> Result<&Stage> {
        if let Value::Stage(stage) = &self.value { Ok(stage) } else { self.wrong_kind("a stage") }
    }

    pub fn frame(&self) -> Result<MutexGuard<'_, (Stage, Frame)>> {
        if let Value::Frame(frame) = &self.value { try_lock(frame) } else { self.wrong_kind("a frame") }
    }

    pub fn player_state(&self) -> Result<MutexGuard<'_, PlayerState>> {
        if let Value::Player(player) = &self.value { try_lock(player) } else { self.wrong_kind("a player") }
    }
}

/// How fast the film that a handle shows is running: 0 for a paused player, and 1 for a frame.
pub(crate) fn pace(handle: ShotlistHandle) -> Result<f64> {
    let object = find(handle)?;
    let Value::Player(_) = object.value else { return Ok(1.0) };
    let player = &object.player_state()?.player;
    Ok(if player.is_paused() { 0.0 } else { player.rate() })
}

/// Calls `at` with the frame that a handle stands for, or with the last frame that a player showed.
pub(crate) fn with_frame<T>(
    handle: ShotlistHandle,
    at: impl FnOnce(&Object, &Stage, &Frame) -> Result<T>,
) -> Result<T> {
    let object = find(handle)?;
    if let Value::Player(_) = object.value {
        let player = &object.player_state()?.player;
        let idle = || ShotlistStatus::NotFound.because("the player is showing nothing");
        return at(&object, player.stage().ok_or_else(idle)?, player.frame().ok_or_else(idle)?);
    }
    let shown = object.frame()?;
    at(&object, &shown.0, &shown.1)
}
