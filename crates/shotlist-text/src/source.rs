//! Where a film's files come from.

use crate::encoding::decode_text;
use crate::limits;
use std::fmt;
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

/// A store of files: the disk, an archive, an engine's asset server.
pub trait Source {
    /// A text file's bytes.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Whether a model or font is there. A store that cannot tell says yes.
    fn exists(&self, _path: &Path) -> bool {
        true
    }

    /// Whether its workbooks have been turned into text already, as a cooked film's have.
    #[doc(hidden)]
    fn holds_only_text(&self) -> bool {
        false
    }

    /// A name that is the same for every path to one file, so that it is included once.
    fn identity(&self, path: &Path) -> PathBuf {
        let (store, path) =
            path.to_str().and_then(split_store).map_or(("", path), |(store, rest)| (store, Path::new(rest)));
        let mut plain = PathBuf::new();
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
                _ => plain.push(part),
            }
        }
        if store.is_empty() { plain } else { format!("{store}{}", plain.display()).into() }
    }
}

/// The file system.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Source for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let explain = |error: io::Error| match in_another_case(path).filter(|_| error.kind() == ErrorKind::NotFound) {
            Some(found) => io::Error::new(ErrorKind::NotFound, AnotherCase(found)),
            None => error,
        };
        // Opening a pipe or a device could wait for ever.
        if !path.metadata().map_err(explain)?.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn exists(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }
}

/// The text of a file, within the size limit. The error gives the cause, and leaves naming the file to the caller.
pub fn read_text(source: &dyn Source, path: &Path) -> Result<String, String> {
    let bytes = source.read(path).map_err(|error| error.to_string())?;
    if bytes.len() > limits::FILE_BYTES {
        return Err(format!("it is larger than the limit of {} MiB", limits::FILE_BYTES >> 20));
    }
    decode_text(&bytes).map_err(|cause| cause.to_string())
}

/// The cause, if a source does not have a model, font or sound.
pub(crate) fn why_missing(source: &dyn Source, path: &Path) -> Option<String> {
    if is_host_id(path) || source.exists(path) {
        return None;
    }
    let near_miss = source.read(path).err().and_then(|error| error.downcast::<AnotherCase>().ok());
    Some(near_miss.map_or("there is no such file".to_owned(), |cause| cause.to_string()))
}

/// What to do about a path that leads to no file.
pub fn path_hint(path: &Path) -> String {
    const ESCAPES: [(char, char, &str); 6] = [
        ('\u{8}', 'b', "a backspace"),
        ('\t', 't', "a tab"),
        ('\n', 'n', "a line break"),
        ('\u{c}', 'f', "a form feed"),
        ('\r', 'r', "a carriage return"),
        ('\u{1b}', 'e', "an escape character"),
    ];
    match ESCAPES.iter().find(|escape| path.to_string_lossy().contains(escape.0)) {
        Some((_, letter, meaning)) => {
            format!("in double quotes, `\\{letter}` is {meaning}; write paths with `/`, or put them in 'single quotes'")
        }
        None => "a path starts from the folder of the file that names it".to_owned(),
    }
}

/// A file that is there under a name in another letter case.
#[derive(Debug)]
struct AnotherCase(PathBuf);

impl fmt::Display for AnotherCase {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "there is no such file, but {} differs from it only in letter case", self.0.display())
    }
}

impl std::error::Error for AnotherCase {}

/// A path as written in the file `from`. Backslashes separate folders on every platform.
pub fn resolve(from: &Path, written: &str) -> PathBuf {
    if after_scheme(written).is_some() {
        return written.into();
    }
    let written = written.replace('\\', "/");
    match from.to_str().and_then(split_store) {
        Some((store, rest)) => {
            format!("{store}{}{written}", &rest[..rest.rfind('/').map_or(0, |slash| slash + 1)]).into()
        }
        None => from.parent().unwrap_or(Path::new("")).join(written),
    }
}

/// What follows `name:/`. One letter is a drive, and no scheme.
fn after_scheme(text: &str) -> Option<&str> {
    let (scheme, rest) = text.split_once(":/")?;
    (scheme.len() > 1 && scheme.bytes().all(|letter| letter.is_ascii_alphanumeric() || b"+-_".contains(&letter)))
        .then_some(rest)
}

/// The `res://` of a path in one of a game's stores, and the rest. `Path` would take its two slashes for one.
fn split_store(path: &str) -> Option<(&str, &str)> {
    let rest = after_scheme(path)?.strip_prefix('/')?;
    Some(path.split_at(path.len() - rest.len()))
}

/// Whether a name, such as `event:/vo/line1`, means something only to the game, and so is never opened.
pub fn is_host_id(name: &Path) -> bool {
    name.to_str().and_then(after_scheme).is_some_and(|rest| !rest.starts_with('/'))
}

/// For a path that is not on the disk, a file that is there and differs from it only in letter case.
///
/// Windows and macOS open such a path and Linux does not, so a film that works for its author can fail in a build.
pub fn in_another_case(path: &Path) -> Option<PathBuf> {
    let mut found = PathBuf::new();
    for part in path.components() {
        if found.join(part).exists() {
            found.push(part);
            continue;
        }
        let wanted = part.as_os_str().to_string_lossy().to_lowercase();
        let names = Path::new(".").join(&found).read_dir().ok()?.flatten().map(|entry| entry.file_name());
        found.push(names.filter(|name| name.to_string_lossy().to_lowercase() == wanted).min()?);
    }
    (found != path && found.is_file()).then_some(found)
}
