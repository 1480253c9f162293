//! What every exported function needs: status codes, catching panics, and checking the caller's pointers.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// How a call went. Errors are negative.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShotlistStatus {
    Ok = 0,
    /// Not an error: there are no more events, or there is nothing of that kind to give.
    Empty = 1,
    /// A pointer that is needed is null.
    NullPointer = -1,
    /// A handle is 0, has been freed, or is of the wrong kind.
    BadHandle = -2,
    /// A number, index, size or text is not one that the call can use.
    BadArgument = -3,
    /// The film has errors, or a file cannot be read.
    BadFilm = -4,
    /// There is nothing of that name, or the player has nothing to show.
    NotFound = -5,
    /// The player's queue is full.
    QueueFull = -6,
    /// The frame or player is in use: by another thread, or by the call that called you back.
    Busy = -7,
    /// A bug in Shotlist. Free the handle that was in use.
    Internal = -8,
}

pub(crate) struct Failure(pub ShotlistStatus, pub String);

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl ShotlistStatus {
    pub(crate) fn because(self, cause: impl Display) -> Failure {
        Failure(self, cause.to_string())
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// What last went wrong on this thread, for a person to read. It lasts until this thread's next error.
#[unsafe(no_mangle)]
pub extern "C" fn shotlist_error() -> *const c_char {
    LAST_ERROR.try_with(|error| error.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn shotlist_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Runs the body of an exported function, and turns its failure or panic into a status.
pub(crate) fn call(body: impl FnOnce() -> Result) -> ShotlistStatus {
    let Failure(status, message) = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return ShotlistStatus::Ok,
        Ok(Err(Failure(ShotlistStatus::Empty, _))) => return ShotlistStatus::Empty,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            ShotlistStatus::Internal.because(format!("a bug in Shotlist: {}", cause.unwrap_or("unknown")))
        }
    };
    LAST_ERROR.try_with(|error| error.replace(c_text(&message))).ok();
    status
}

pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{FFFD}")).unwrap_or_default()
}

pub(crate) fn present<T>(pointer: *const T, what: &str) -> Result {
    if pointer.is_null() { Err(ShotlistStatus::NullPointer.because(format!("`{what}` is null"))) } else { Ok(()) }
}

pub(crate) fn finite(number: f64, what: &str) -> Result<f64> {
    let refusal = || ShotlistStatus::BadArgument.because(format!("`{what}` is {number}; expected a finite number"));
    Some(number).filter(|number| number.is_finite()).ok_or_else(refusal)
}

pub(crate) fn seconds(number: f64, what: &str) -> Result<shotlist::Time> {
    // Ticks run out after about 400 years, and times are subtracted from each other.
    const LONGEST: f64 = 4e9;
    Ok(shotlist::Time::from_seconds(finite(number, what)?.clamp(-LONGEST, LONGEST)))
}

pub(crate) fn item<T>(list: &[T], index: u32) -> Result<&T> {
    let refusal = || ShotlistStatus::BadArgument.because(format!("index {index} is past a list of {}", list.len()));
    list.get(index as usize).ok_or_else(refusal)
}

/// One of a C enum's values, which arrives as a number since C may pass any.
pub(crate) fn choice<T: Copy>(all: &[T], value: u32, what: &str) -> Result<T> {
    all.get(value as usize)
        .copied()
        .ok_or_else(|| ShotlistStatus::BadArgument.because(format!("{value} is not a {what}")))
}

/// An index that may be absent, which C sees as -1.
pub(crate) fn index_or_none(index: Option<usize>) -> i32 {
    index.map_or(-1, |index| index as i32)
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, what: &str) -> Result<&'a str> {
    present(pointer, what)?;
    let text = unsafe { CStr::from_ptr(pointer) }.to_str();
    text.map_err(|_| ShotlistStatus::BadArgument.because(format!("`{what}` is not UTF-8")))
}

pub(crate) unsafe fn optional_text<'a>(pointer: *const c_char, what: &str) -> Result<Option<&'a str>> {
    (!pointer.is_null()).then(|| unsafe { text(pointer, what) }).transpose()
}

pub(crate) unsafe fn read<T>(pointer: *const T, what: &str) -> Result<T> {
    present(pointer, what)?;
    Ok(unsafe { pointer.read_unaligned() })
}

pub(crate) unsafe fn write<T>(out: *mut T, value: T) -> Result {
    present(out, "out")?;
    unsafe { out.write_unaligned(value) };
    Ok(())
}

/// Reads and checks the `size` field that a struct begins with. Once a struct grows, this must go on accepting the
/// shorter sizes of earlier releases.
pub(crate) unsafe fn size<T>(pointer: *const T, what: &str) -> Result<u32> {
    let size = unsafe { read(pointer.cast::<u32>(), what) }?;
    if (size as usize) < size_of::<T>() {
        let cause = format!("`{what}->size` is {size}; expected {}, as SHOTLIST_STRUCT sets it", size_of::<T>());
        return Err(ShotlistStatus::BadArgument.because(cause));
    }
    Ok(size)
}

pub(crate) unsafe fn read_sized<T>(pointer: *const T, what: &str) -> Result<T> {
    unsafe { size(pointer, what).and_then(|_| read(pointer, what)) }
}

/// Fills the start of an array of structs, the first of which gives the size of all. `capacity` is its length.
pub(crate) unsafe fn fill_array<T>(out: *mut T, capacity: u32, count: usize, make: impl Fn(u32, usize) -> T) -> Result {
    if count > capacity as usize {
        return Err(
            ShotlistStatus::BadArgument.because(format!("there is room for {capacity}, and {count} are needed"))
        );
    }
    let size = if count == 0 { 0 } else { unsafe { size(out, "out") }? };
    (0..count).for_each(|index| unsafe { out.byte_add(index * size as usize).write_unaligned(make(size, index)) });
    Ok(())
}

/// Fills a struct that begins with its size. `make` is given that size, and is not called if it is wrong.
pub(crate) unsafe fn fill<T>(out: *mut T, make: impl FnOnce(u32) -> Result<T>) -> ShotlistStatus {
    call(|| unsafe { write(out, make(size(out, "out")?)?) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status() {
        assert_eq!(call(|| panic!("lost the {}", "plot")), ShotlistStatus::Internal);
        assert_eq!(unsafe { CStr::from_ptr(shotlist_error()) }, c"a bug in Shotlist: lost the plot");
    }
}
