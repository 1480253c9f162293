//! Opening a sound's container, with what Symphonia's readers miss: RF64, large tags, MP4's edits, and truncation.

use super::{MOST_CHANNELS, too_many_channels};
use mp4_atom::{Atom, Header, Moov, ReadAtom, ReadFrom};
use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;
use symphonia::core::errors::Error;
use symphonia::core::formats::FormatReader;
use symphonia::core::formats::probe::Hint;
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};

/// Some programs count a WAV's first eight bytes twice, or leave off a byte of padding.
const WAV_SLACK: u64 = 9;

/// A stretch of a sound, in seconds.
pub(super) type Span = Range<f64>;

pub(super) struct Opened {
    pub format: Box<dyn FormatReader>,
    /// The part that an MP4 says to play.
    pub edit: Option<Span>,
    /// It replaces Symphonia's idea of the speakers. It is 0 for a WAV that names none, for which Symphonia makes some up.
    pub channel_mask: Option<u32>,
}

pub(super) fn open(mut file: impl MediaSource + 'static, size: u64) -> Result<Opened, String> {
    let unreadable = |error| format!("it cannot be read: {error}");
    if ogg_is_cut_short(&mut file, size).map_err(unreadable)? {
        return Err("it is truncated: its last Ogg page is not whole".into());
    }
    let mut head = Vec::new();
    file.by_ref().take(16 << 10).read_to_end(&mut head).map_err(unreadable)?;
    if let Some(stated) = stated_wav_size(&head).filter(|&stated| stated > size + WAV_SLACK) {
        return Err(format!("it is truncated: expected {stated} bytes, found {size}"));
    }
    // The decoder's arithmetic overflows on a WAV that claims thousands of channels.
    let claimed = wav_formats(&head).filter_map(|format| format.get(2..4)?.try_into().ok()).map(u16::from_le_bytes);
    if let Some(channels) = claimed.map(usize::from).find(|&channels| channels > MOST_CHANNELS) {
        return Err(too_many_channels(channels));
    }
    let has_mask = |format: &[u8]| format.starts_with(&[0xFE, 0xFF]) && format.get(20..24) != Some(&[0; 4]);
    let channel_mask = wav_formats(&head).next().filter(|format| !has_mask(format)).map(|_| 0).or(flac_mask(&head));
    let edit = if is_mp4(&head) { mp4_edit(&mut file, size) } else { None };

    let stream = MediaSourceStream::new(source(file, &head).map_err(unreadable)?, Default::default());
    let format = symphonia::default::get_probe().probe(&Hint::new(), stream, Default::default(), Default::default());
    let format = format.map_err(|error| match error {
        Error::Unsupported(what) if what.contains("probe") => {
            "it is not WAV, AIFF, FLAC, Ogg Vorbis, Opus, MP3, AAC or M4A".into()
        }
        Error::Unsupported(what) => format!("it uses something that is not supported: {what}"),
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => "it is truncated".into(),
        error => format!("it is damaged: {error}"),
    })?;
    Ok(Opened { format, edit, channel_mask })
}

/// The bytes that Symphonia should see.
fn source(mut file: impl MediaSource + 'static, head: &[u8]) -> io::Result<Box<dyn MediaSource>> {
    if let Some((header, data_size)) = rf64_as_riff(head) {
        file.seek(SeekFrom::Start(header.len() as u64))?;
        return Ok(Box::new(ReadOnlySource::new(Cursor::new(header).chain(file.take(data_size)))));
    }
    file.seek(SeekFrom::Start(id3_size(head).unwrap_or(0)))?;
    // Where it can seek, Symphonia guesses the length of an MP3, AAC or Ogg stream, and cuts the sound to its guess.
    let has_index = is_mp4(head) || head.starts_with(b"RIFF") || head.starts_with(b"FORM");
    Ok(if has_index { Box::new(file) } else { Box::new(ReadOnlySource::new(file)) })
}

/// The size of a leading ID3 tag, which may hold megabytes of cover art.
fn id3_size(head: &[u8]) -> Option<u64> {
    let size = head.strip_prefix(b"ID3")?.get(3..7)?;
    Some(10 + size.iter().fold(0, |size, &byte| size << 7 | u64::from(byte & 0x7F)))
}

/// The size that a WAV file says it has; `None` for other files, and for the placeholder of one written to a pipe.
fn stated_wav_size(head: &[u8]) -> Option<u64> {
    if is_rf64(head) {
        return Some(u64::from_le_bytes(*head.get(20..)?.first_chunk()?).saturating_add(8));
    }
    let size = u32::from_le_bytes(*head.strip_prefix(b"RIFF")?.first_chunk()?);
    (size < 0x7FFF_0000).then(|| u64::from(size) + 8)
}

fn is_rf64(head: &[u8]) -> bool {
    (head.starts_with(b"RF64") || head.starts_with(b"BW64")) && head.get(12..16) == Some(b"ds64")
}

/// An RF64 file is a WAV whose sizes are in a chunk of their own. This gives its header as that of a WAV of unknown
/// length, and the size of its samples.
fn rf64_as_riff(head: &[u8]) -> Option<(Vec<u8>, u64)> {
    let data_size = u64::from_le_bytes(*head.get(28..).filter(|_| is_rf64(head))?.first_chunk()?);
    let mut at = 12;
    while head.get(at..at + 4)? != b"data" {
        let size = u32::from_le_bytes(*head.get(at + 4..)?.first_chunk()?) as usize;
        at += 8 + size.min(head.len()).next_multiple_of(2);
    }
    Some(([b"RIFF", &[0xFF; 4], &head[8..at + 4], &[0xFF; 4]].concat(), data_size))
}

/// What follows the header of each format chunk near the start of a WAV file. Other files have none.
fn wav_formats(head: &[u8]) -> impl Iterator<Item = &[u8]> {
    let start = if is_rf64(head) { Some(0) } else { head.windows(4).position(|bytes| bytes == b"RIFF") };
    (start.unwrap_or(head.len())..head.len()).filter_map(|at| head[at..].strip_prefix(b"fmt ")?.get(4..))
}

/// A FLAC file names unusual speakers in a comment.
fn flac_mask(head: &[u8]) -> Option<u32> {
    const KEY: &[u8] = b"WAVEFORMATEXTENSIBLE_CHANNEL_MASK=0x";
    let start = 4 + head.strip_prefix(b"fLaC")?.windows(KEY.len()).position(|bytes| bytes.eq_ignore_ascii_case(KEY))?;
    // Four bytes before a comment give its length.
    let digits = head[start..].get(KEY.len()..usize::from(head[start - 4]))?;
    u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

fn is_mp4(head: &[u8]) -> bool {
    head.get(4..8) == Some(b"ftyp")
}

/// The span in the edit list of an MP4's first sound track. It leaves out the encoder's padding, which for AAC would
/// otherwise make the sound 20 to 50 ms late.
fn mp4_edit(file: &mut (impl Read + Seek), size: u64) -> Option<Span> {
    file.rewind().ok()?;
    let movie = loop {
        let header = Header::read_from(file).ok()?;
        let length = header.size.filter(|&length| length as u64 <= size)?;
        if header.kind == Moov::KIND {
            break Moov::read_atom(&header, file).ok()?;
        }
        file.seek_relative(length as i64).ok()?;
    };
    let track = movie.trak.iter().find(|track| track.mdia.hdlr.handler == b"soun".into())?;
    let [edit] = &track.edts.as_ref()?.elst.as_ref()?.entries[..] else { return None };
    let start = edit.media_time? as f64 / f64::from(track.mdia.mdhd.timescale);
    // A file that was written in fragments gives no duration.
    let length = Some(edit.segment_duration as f64 / f64::from(movie.mvhd.timescale)).filter(|&length| length > 0.0);
    Some(start..start + length.unwrap_or(f64::INFINITY))
}

/// An Ogg file states no length, so only its last page shows whether it is all there.
fn ogg_is_cut_short(file: &mut (impl Read + Seek), size: u64) -> io::Result<bool> {
    const LONGEST_PAGE: u64 = 65_307;
    let (mut head, mut tail) = (Vec::new(), Vec::new());
    file.take(4).read_to_end(&mut head)?;
    if head == b"OggS" {
        file.seek(SeekFrom::Start(size.saturating_sub(LONGEST_PAGE)))?;
        file.read_to_end(&mut tail)?;
    }
    file.rewind()?;
    let Some(start) = tail.windows(5).rposition(|bytes| bytes == b"OggS\0") else { return Ok(false) };
    let page = &tail[start..];
    let segments = page.get(26).and_then(|&count| page.get(27..27 + usize::from(count)));
    Ok(segments.is_none_or(|sizes| 27 + sizes.iter().map(|&size| 1 + usize::from(size)).sum::<usize>() > page.len()))
}
