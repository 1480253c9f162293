//! What every cooked file is wrapped in: `SHOTLIST`, the format as four bytes with the least first, a letter for its kind,
//! the XXH64 of the rest as eight bytes, and then its contents, deflated.

use crate::FORMAT;

const MAGIC: &[u8] = b"SHOTLIST";
/// The most bytes that a cooked file may hold, once it is inflated.
pub(crate) const LARGEST: usize = 1 << 30;

/// What a cooked file holds.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Kind {
    /// A film.
    Film = b'F',
    /// The measurements of one model, which many films share.
    Model = b'M',
}

pub(crate) fn fingerprint(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh64::xxh64(bytes, 0)
}

/// The file that holds some contents.
pub fn seal(kind: Kind, contents: &[u8]) -> Vec<u8> {
    let packed = miniz_oxide::deflate::compress_to_vec(contents, 6);
    [MAGIC, &FORMAT.to_le_bytes(), &[kind as u8], &fingerprint(&packed).to_le_bytes(), &packed].concat()
}

/// The contents of a file. The error gives the cause.
pub fn unseal(kind: Kind, file: &[u8]) -> Result<Vec<u8>, String> {
    let damaged = || "it is cut short or damaged".to_owned();
    let rest = file.strip_prefix(MAGIC).ok_or("it is not a file that `shotlist cook` wrote")?;
    let (format, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
    match u32::from_le_bytes(*format) {
        FORMAT => {}
        0 => return Err(damaged()),
        newer => {
            return Err(format!(
                "it is in cooked format {newer}, from a newer Shotlist; this one reads format {FORMAT}"
            ));
        }
    }
    let ([letter, sum @ ..], packed) = rest.split_first_chunk::<9>().ok_or_else(damaged)?;
    match (kind, *letter) {
        _ if fingerprint(packed) != u64::from_le_bytes(*sum) => Err(damaged()),
        (Kind::Film, b'M') => Err("it is one model of a shared cast, and no film".to_owned()),
        (kind, letter) if kind as u8 != letter => Err(damaged()),
        _ => miniz_oxide::inflate::decompress_to_vec_with_limit(packed, LARGEST)
            .map_err(|_| format!("it is damaged, or holds more than the limit of {} MiB", LARGEST >> 20)),
    }
}
