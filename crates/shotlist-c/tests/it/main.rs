//! The library as C sees it.

#![allow(unsafe_code, reason = "these tests stand in for C")]

mod axes;
mod bodies;
mod host;
mod misuse;
mod playing;
mod queue;
mod reading;

use shotlist_c::*;
use std::ffi::{CStr, CString, c_char};

/// As SHOTLIST_STRUCT.
fn blank<T>() -> T {
    let mut blank = std::mem::MaybeUninit::<T>::zeroed();
    unsafe {
        blank.as_mut_ptr().cast::<u32>().write(size_of::<T>() as u32);
        blank.assume_init()
    }
}

#[track_caller]
fn ok(status: ShotlistStatus) {
    assert_eq!(status, ShotlistStatus::Ok, "{}", error());
}

/// What a call fills a sized struct with.
#[track_caller]
fn got<T>(call: impl FnOnce(*mut T) -> ShotlistStatus) -> T {
    let mut out = blank();
    ok(call(&mut out));
    out
}

#[track_caller]
fn made(call: impl FnOnce(*mut ShotlistHandle) -> ShotlistStatus) -> ShotlistHandle {
    let mut handle = 0;
    ok(call(&mut handle));
    handle
}

fn text(pointer: *const c_char) -> String {
    unsafe { CStr::from_ptr(pointer) }.to_str().unwrap().to_owned()
}

fn error() -> String {
    text(shotlist_error())
}

fn film(toml: &str) -> ShotlistHandle {
    let toml = CString::new(format!("format = 1\n{toml}")).unwrap();
    made(|out| unsafe { shotlist_film_parse(toml.as_ptr(), out) })
}

fn stage(toml: &str) -> ShotlistHandle {
    made(|out| unsafe { shotlist_prepare(film(toml), std::ptr::null(), 0, out) })
}

/// Run with `UPDATE_HEADER=1` to write the header instead.
#[test]
fn the_header_is_what_cbindgen_writes() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(root.join("src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut header);
    is_current(&root.join("include/shotlist.h"), &String::from_utf8(header).unwrap());
}

#[test]
fn the_csharp_declarations_are_what_csbindgen_writes() {
    let (root, work) = (std::path::Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir().unwrap());
    let mut sources: Vec<_> = root.join("src").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    sources.sort();
    sources
        .iter()
        .fold(csbindgen::Builder::default(), csbindgen::Builder::input_extern_file)
        .always_included_types([
            "ShotlistList",
            "ShotlistEngine",
            "ShotlistAtEnd",
            "ShotlistStoryKind",
            "ShotlistChangeKind",
        ])
        .csharp_dll_name("shotlist_c")
        .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
        .csharp_namespace("Shotlist.Native")
        .csharp_class_name("C")
        .csharp_class_accessibility("public")
        .csharp_use_function_pointer(false)
        .generate_csharp_file(work.path().join("C.g.cs"))
        .unwrap();
    let written = std::fs::read_to_string(work.path().join("C.g.cs")).unwrap();
    is_current(&root.join("../../csharp/Runtime/C.g.cs"), &written);
}

fn is_current(path: &std::path::Path, text: &str) {
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(path, text).unwrap();
    }
    let kept = std::fs::read_to_string(path).unwrap();
    assert!(kept.lines().eq(text.lines()), "{path:?} is stale: run `UPDATE_HEADER=1 cargo test -p shotlist-c`");
}
