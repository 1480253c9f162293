//! Between a file's bytes and its text.

use crate::diagnostic::InputError;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// A file's encoding, and the length of its byte-order mark.
fn encoding_of(bytes: &[u8]) -> (&'static Encoding, usize) {
    // Some Windows tools write UTF-16 with no mark. Our files open with ASCII, in which every other byte is then zero.
    Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=255, 0, 1..=255, 0, ..] => (UTF_16LE, 0),
        [0, 1..=255, 0, 1..=255, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    })
}

/// Reads UTF-8 or UTF-16, with or without a byte-order mark. The error says where other bytes are.
pub fn decode_text(bytes: &[u8]) -> Result<String, InputError> {
    if let [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] = bytes {
        return Err(InputError::new("it is UTF-32; save it as UTF-8".to_owned()));
    }
    let (encoding, mark) = encoding_of(bytes);
    let bytes = &bytes[mark..];
    match encoding.decode_without_bom_handling_and_without_replacement(bytes) {
        Some(text) => Ok(text.into_owned()),
        None if encoding == UTF_8 => {
            let (good, bad) = bytes.split_at(Encoding::utf8_valid_up_to(bytes));
            let line = good.iter().filter(|&&byte| byte == b'\n').count() + 1;
            let cause =
                format!("line {line} has the byte 0x{:02X}, which is not UTF-8; save the file as UTF-8", bad[0]);
            Err(InputError::new(cause))
        }
        None => Err(InputError::new("it begins as UTF-16 but is cut short or damaged".to_owned())),
    }
}

/// Text in the encoding of the file that it replaces, with that file's byte-order mark if it has one.
pub fn encode_like(old: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark) = encoding_of(old);
    let mut bytes = old[..mark].to_vec();
    // `encoding_rs` reads UTF-16, but does not write it.
    if encoding == UTF_8 {
        bytes.extend(text.as_bytes());
    } else {
        bytes.extend(text.encode_utf16().flat_map(if encoding == UTF_16LE {
            u16::to_le_bytes
        } else {
            u16::to_be_bytes
        }));
    }
    bytes
}
