//! Between a file's bytes and its text.

use crate::diagnostic::InputError;

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16 { is_big_endian: bool },
}

/// A file's encoding, and the length of its byte-order mark.
fn encoding_of(bytes: &[u8]) -> (Encoding, usize) {
    let [little, big] = [false, true].map(|is_big_endian| Encoding::Utf16 { is_big_endian });
    match bytes {
        [0xEF, 0xBB, 0xBF, ..] => (Encoding::Utf8, 3),
        [0xFF, 0xFE, ..] => (little, 2),
        [0xFE, 0xFF, ..] => (big, 2),
        // Some Windows tools write UTF-16 with no mark. Our files open with ASCII, in which every other byte is then zero.
        [1..=255, 0, 1..=255, 0, ..] => (little, 0),
        [0, 1..=255, 0, 1..=255, ..] => (big, 0),
        _ => (Encoding::Utf8, 0),
    }
}

/// Reads UTF-8 or UTF-16, with or without a byte-order mark. The error says where other bytes are.
pub fn decode_text(bytes: &[u8]) -> Result<String, InputError> {
    if let [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] = bytes {
        return Err(InputError::new("it is UTF-32; save it as UTF-8".to_owned()));
    }
    let (encoding, mark) = encoding_of(bytes);
    let bytes = &bytes[mark..];
    match encoding {
        Encoding::Utf8 => str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
            let (good, bad) = bytes.split_at(error.valid_up_to());
            let line = good.iter().filter(|&&byte| byte == b'\n').count() + 1;
            InputError::new(format!(
                "line {line} has the byte 0x{:02X}, which is not UTF-8; save the file as UTF-8",
                bad[0]
            ))
        }),
        Encoding::Utf16 { is_big_endian } => {
            let (pairs, odd) = bytes.as_chunks();
            let units = pairs.iter().copied().map(if is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes });
            let text = String::from_utf16(&Vec::from_iter(units)).ok().filter(|_| odd.is_empty());
            text.ok_or_else(|| InputError::new("it begins as UTF-16 but is cut short or damaged".to_owned()))
        }
    }
}

/// Text in the encoding of the file that it replaces, with that file's byte-order mark if it has one.
pub fn encode_like(old: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark) = encoding_of(old);
    let mut bytes = old[..mark].to_vec();
    match encoding {
        Encoding::Utf8 => bytes.extend(text.as_bytes()),
        Encoding::Utf16 { is_big_endian } => {
            bytes.extend(text.encode_utf16().flat_map(if is_big_endian { u16::to_be_bytes } else { u16::to_le_bytes }));
        }
    }
    bytes
}
