//! Where a film's files come from.

use crate::{InputError, limits};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// A store of files: the disk, an archive, an engine's asset server.
pub trait Source {
    /// A text file's bytes.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Whether a model or font is there. A store that cannot tell says yes.
    fn exists(&self, _path: &Path) -> bool {
        true
    }

    /// A name that is the same for every path to one file, so that it is included once.
    fn identity(&self, path: &Path) -> PathBuf {
        let mut plain = PathBuf::new();
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
                _ => plain.push(part),
            }
        }
        plain
    }
}

/// The file system.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Source for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // Opening a pipe or a device could wait for ever.
        if !path.metadata()?.is_file() {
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

/// Reads UTF-8 or UTF-16, with or without a byte-order mark. The error says where other bytes are.
pub fn decode_text(bytes: &[u8]) -> Result<String, InputError> {
    decode(bytes).map_err(InputError)
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks::<2>();
        let text = char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).collect::<Result<String, _>>();
        text.ok().filter(|_| odd.is_empty()).ok_or_else(|| "it begins as UTF-16 but is cut short or damaged".to_owned())
    };
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Err("it is UTF-32; save it as UTF-8".to_owned()),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=255, 0, 1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=255, 0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes),
        _ => {
            let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
            std::str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
                let (good, bad) = bytes.split_at(error.valid_up_to());
                let line = good.iter().filter(|&&byte| byte == b'\n').count() + 1;
                format!("line {line} has the byte 0x{:02X}, which is not UTF-8; save the file as UTF-8", bad[0])
            })
        }
    }
}

/// The text of a file, within the size limit. The error is the cause alone.
pub(crate) fn read_text(source: &dyn Source, path: &Path) -> Result<String, String> {
    let bytes = source.read(path).map_err(|error| error.to_string())?;
    if bytes.len() > limits::FILE_BYTES {
        return Err(format!("it is larger than the limit of {} MiB", limits::FILE_BYTES >> 20));
    }
    decode(&bytes)
}

/// A path as written in the file `from`. Backslashes separate folders on every platform.
pub(crate) fn resolve(from: &Path, written: &str) -> PathBuf {
    from.parent().unwrap_or(Path::new("")).join(written.replace('\\', "/"))
}
