//! The URL of a media file, as RFC 3986 and RFC 8089 spell it.

use crate::Error;
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};

/// What must be escaped in a file's path: all but the unreserved characters, the separator and a drive's colon.
const IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/').remove(b':');
/// What may not appear anywhere in a URL.
const IN_URL: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\').add(b'^').add(b'`').add(b'{').add(b'|').add(b'}');

/// Turns a path into a `file:` URL. A URL stays as it is, apart from characters that no URL may hold.
///
/// A Windows path is understood on any system, since the edit may be done on another machine. A relative path starts
/// from the working folder.
pub(crate) fn of_media(media: &str) -> Result<String, Error> {
    let is_scheme = |scheme: &str| {
        scheme.len() > 1 && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
    };
    if media.split_once(":/").is_some_and(|(scheme, _)| is_scheme(scheme)) {
        return Ok(utf8_percent_encode(media, IN_URL).to_string());
    }
    let path = match media.starts_with(['/', '\\']) || has_drive(media) {
        true => media.to_owned(),
        false => {
            let whole = std::path::absolute(media).map_err(|error| Error(format!("the media `{media}`: {error}")))?;
            whole.to_string_lossy().into_owned()
        }
    };
    let path = path.strip_prefix(r"\\?\").map_or(path.clone(), |verbatim| verbatim.replacen(r"UNC\", r"\\", 1));
    let path = path.replace('\\', "/");
    // A network path begins with the two slashes and the host that a URL needs.
    let start = if path.starts_with("//") {
        "file:"
    } else if has_drive(&path) {
        "file:///"
    } else {
        "file://"
    };
    Ok(format!("{start}{}", utf8_percent_encode(&path, IN_PATH)))
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..])
}
