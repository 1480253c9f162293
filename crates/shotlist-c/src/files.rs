//! Loading a film, as text or cooked, from the disk or through the host.

use crate::call::{Result, present, text};
use crate::handle::{Value, create};
use crate::{ShotlistHandle, ShotlistStatus};
use shotlist::{Disk, Document, Errors, Film, Source, World};
use shotlist_cooked::{Cooked, is_cooked};
use std::ffi::{c_char, c_void};
use std::io;
use std::path::Path;
use std::sync::Arc;

const LARGEST_FILE: usize = 1 << 30;

/// Points `*bytes` and `*length` at a file's contents, or returns false if there is no such file. Shotlist copies them
/// before it calls again or returns.
pub type ShotlistReader = Option<
    unsafe extern "C" fn(user: *mut c_void, path: *const c_char, bytes: *mut *const u8, length: *mut usize) -> bool,
>;

struct Reader {
    read: ShotlistReader,
    user: *mut c_void,
}

// SAFETY: it is called only within the host's own calls to load and prepare, on the threads that the host chose.
unsafe impl Send for Reader {}
unsafe impl Sync for Reader {}

impl Source for Reader {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let path = crate::call::c_text(&self.identity(path).to_string_lossy().replace('\\', "/"));
        let (mut bytes, mut length) = (std::ptr::null(), 0);
        match self.read.is_some_and(|read| unsafe { read(self.user, path.as_ptr(), &mut bytes, &mut length) }) {
            true if length == 0 => Ok(Vec::new()),
            true if bytes.is_null() || length > LARGEST_FILE => {
                Err(io::Error::other("the reader gave no bytes, or over 1 GiB"))
            }
            true => Ok(unsafe { std::slice::from_raw_parts(bytes, length) }.to_vec()),
            false => Err(io::Error::other("there is no such file")),
        }
    }
}

/// Where a film's measurements come from.
#[derive(Clone)]
pub(crate) enum Origin {
    /// Its source files: through the host's reader if it has one, or else from the disk.
    Sources(
        #[cfg_attr(not(feature = "decoders"), expect(dead_code, reason = "nothing opens them"))]
        Option<Arc<dyn Source + Send + Sync>>,
    ),
    Cooked(Cooked),
}

impl Origin {
    pub fn world(&self) -> Box<dyn World> {
        match self {
            Self::Cooked(cooked) => Box::new(cooked.clone()),
            #[cfg(feature = "decoders")]
            Self::Sources(reader) => {
                use shotlist_scene::Assets;
                Box::new(reader.clone().map_or_else(Assets::new, Assets::from_source).sharing_models())
            }
            #[cfg(not(feature = "decoders"))]
            Self::Sources(_) => Box::new(()),
        }
    }
}

fn compile(loaded: std::result::Result<(Document, Origin), Errors>) -> Result<Value> {
    loaded
        .and_then(|(document, origin)| Ok(Value::Film(Film::compile(&document)?, origin)))
        .map_err(|errors| ShotlistStatus::BadFilm.because(errors))
}

fn load(path: &str, reader: Option<Arc<dyn Source + Send + Sync>>) -> Result<Value> {
    let cooked = |cooked: Cooked| (cooked.document().clone(), Origin::Cooked(cooked));
    compile(match (is_cooked(path.as_ref()), &reader) {
        (true, None) => Cooked::open(path).map(cooked),
        (true, Some(reader)) => Cooked::load(path, &**reader).map(cooked),
        (false, _) => {
            Document::load(path, reader.as_deref().unwrap_or(&Disk)).map(|text| (text, Origin::Sources(reader)))
        }
    })
}

/// Loads a film and its includes from disk, or a cooked one if its name ends in `.shotlist`. The error names each file,
/// line and cause.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_film_open(path: *const c_char, out: *mut ShotlistHandle) -> ShotlistStatus {
    unsafe { create(out, || load(text(path, "path")?, None)) }
}

/// Loads a film that is all in one text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_film_parse(toml: *const c_char, out: *mut ShotlistHandle) -> ShotlistStatus {
    unsafe {
        create(out, || {
            compile(Document::parse("film.toml", text(toml, "toml")?).map(|text| (text, Origin::Sources(None))))
        })
    }
}

/// Loads a film from an archive or an engine's own file system. `read` is called now for its text files, and within
/// each shotlist_prepare() of this film for its models and sounds. For a cooked film it is called only now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shotlist_film_load(
    path: *const c_char,
    read: ShotlistReader,
    user: *mut c_void,
    out: *mut ShotlistHandle,
) -> ShotlistStatus {
    let through_reader = || {
        present(read.map_or(std::ptr::null(), |read| read as *const ()), "read")?;
        load(unsafe { text(path, "path") }?, Some(Arc::new(Reader { read, user })))
    };
    unsafe { create(out, through_reader) }
}
