//! Sound files, decoded a packet at a time.

use crate::AssetError;
use crate::assets::{Store, open_file};
use std::io::{Cursor, ErrorKind, Read, Seek, SeekFrom};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use symphonia::core::codecs::audio::well_known::{CODEC_ID_MP3, CODEC_ID_OPUS};
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::core::packet::Packet;

const RATES: RangeInclusive<u32> = 1_000..=768_000;
/// Files up to this many bytes are read through, undecoded, to be measured. Longer ones are taken at their word.
const QUICK_TO_WALK: u64 = 1 << 20;
/// Some programs count a WAV's first eight bytes twice, or leave off a byte of padding.
const WAV_SLACK: u64 = 9;
/// The decoder's arithmetic overflows on a WAV that claims thousands.
const MOST_CHANNELS: u16 = 32;

/// A WAV, FLAC, Ogg Vorbis or MP3 file, being read from its start.
pub struct SoundFile {
    file: PathBuf,
    size: u64,
    format: Box<dyn FormatReader>,
    codec: AudioCodecParameters,
    /// Made at the first read: building Vorbis tables takes longer than measuring a short file.
    decoder: Option<Box<dyn AudioDecoder>>,
    track: u32,
    rate: u32,
    /// The length that the header promises, in frames.
    promised: Option<u64>,
    /// Frames in the packets read so far.
    passed: u64,
    interleaved: Vec<f32>,
}

impl SoundFile {
    /// Reads a file's header.
    pub(crate) fn open_in(store: &Store, file: &Path) -> Result<Self, AssetError> {
        let started = match store {
            Store::Disk => open_file(file).and_then(|(opened, size)| Self::start(file, opened, size)),
            Store::Other(_) => store.read(file).and_then(|bytes| {
                let size = bytes.len() as u64;
                Self::start(file, Cursor::new(bytes), size)
            }),
        };
        started.map_err(|cause| AssetError::new(file, cause))
    }

    /// A file's length in seconds, found without decoding it.
    pub(crate) fn measure(mut self) -> Result<f64, AssetError> {
        let frames = match self.promised {
            Some(frames) if self.size > QUICK_TO_WALK => frames,
            _ => {
                while self.next_packet()?.is_some() {}
                self.passed
            }
        };
        Ok(frames as f64 / f64::from(self.rate))
    }

    /// Frames to a second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// Adds the next few frames to `frames` as left and right, and says whether there were any left. Mono plays on
    /// both sides, and surround is folded down.
    pub fn read(&mut self, frames: &mut Vec<[f32; 2]>) -> Result<bool, AssetError> {
        let Some(packet) = self.next_packet()? else { return Ok(false) };
        let seconds = self.passed as f64 / f64::from(self.rate);
        let damaged = |error| AssetError::new(&self.file, format!("it is damaged at {seconds:.2} s: {error}"));
        let make = || symphonia::default::get_codecs().make_audio_decoder(&self.codec, &AudioDecoderOptions::default());
        let decoder = self.decoder.take().map_or_else(make, Ok).map_err(damaged)?;
        let decoded = self.decoder.insert(decoder).decode(&packet).map_err(damaged)?;
        let channels = decoded.spec().channels().count().max(1);
        decoded.copy_to_vec_interleaved(&mut self.interleaved);
        self.interleaved.iter_mut().for_each(|sample| *sample = if sample.abs() < 1e3 { *sample } else { 0.0 });
        frames.extend(self.interleaved.chunks_exact(channels).map(stereo));
        Ok(true)
    }

    fn start(file: &Path, mut opened: impl MediaSource + 'static, size: u64) -> Result<Self, String> {
        let unreadable = |error| format!("it cannot be read: {error}");
        if ogg_is_cut_short(&mut opened, size).map_err(unreadable)? {
            return Err("it is truncated: its last Ogg page is not whole".into());
        }
        let mut head = Vec::new();
        opened.by_ref().take(16 << 10).read_to_end(&mut head).and_then(|_| opened.rewind()).map_err(unreadable)?;
        if let Some(stated) = stated_wav_size(&head).filter(|&stated| stated > size + WAV_SLACK) {
            return Err(format!("it is truncated: expected {stated} bytes, found {size}"));
        }
        if let Some(channels) = wav_channels(&head).filter(|&channels| channels > MOST_CHANNELS) {
            return Err(format!("it has {channels} channels; the limit is {MOST_CHANNELS}"));
        }
        let stream = MediaSourceStream::new(Box::new(opened), Default::default());
        let format = symphonia::default::get_probe()
            .probe(&Hint::new(), stream, Default::default(), Default::default())
            .map_err(|error| match error {
                Error::Unsupported(what) if what.contains("probe") => "it is not WAV, FLAC, Ogg Vorbis or MP3".into(),
                Error::Unsupported(what) => format!("it uses something that is not supported: {what}"),
                Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => "it is truncated".into(),
                error => format!("it is damaged: {error}"),
            })?;
        let track = format.default_track(TrackType::Audio).ok_or("it holds no sound")?;
        let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or("it holds no sound")?;
        let rate = codec.sample_rate.unwrap_or(0);
        if !RATES.contains(&rate) {
            return Err(format!("its sample rate is {rate} Hz; expected {} to {}", RATES.start(), RATES.end()));
        }
        if symphonia::default::get_codecs().get_audio_decoder(codec.codec).is_none() {
            let name = if codec.codec == CODEC_ID_OPUS { "Opus" } else { "its codec" };
            return Err(format!("{name} is not supported; save it as PCM WAV, FLAC, Ogg Vorbis or MP3"));
        }
        // An MP3 with no gapless header has only an estimate, and a WAV written to a pipe has a placeholder.
        let estimated = codec.codec == CODEC_ID_MP3 && track.delay.is_none();
        let promised = track.num_frames.filter(|&frames| !estimated && frames < u64::from(u32::MAX) / 32);
        let (file, track, codec) = (file.to_owned(), track.id, codec.clone());
        Ok(Self { file, size, format, codec, decoder: None, track, rate, promised, passed: 0, interleaved: Vec::new() })
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, AssetError> {
        let seconds = |frames: u64| frames as f64 / f64::from(self.rate);
        loop {
            match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track => {
                    self.passed = self.passed.saturating_add(packet.dur.get());
                    return Ok(Some(packet));
                }
                Ok(Some(_)) => {}
                Ok(None) | Err(Error::ResetRequired) => break,
                Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => break,
                Err(error) => {
                    let cause = format!("it is damaged at {:.2} s: {error}", seconds(self.passed));
                    return Err(AssetError::new(&self.file, cause));
                }
            }
        }
        match self.promised.map(seconds) {
            Some(promised) if seconds(self.passed) < promised - 0.002 => {
                let cause = format!("it is truncated: expected {promised:.3} s, found {:.3} s", seconds(self.passed));
                Err(AssetError::new(&self.file, cause))
            }
            _ => Ok(None),
        }
    }
}

/// The size that a WAV file says it has; `None` for other files, and for the placeholder of one written to a pipe.
fn stated_wav_size(head: &[u8]) -> Option<u64> {
    let size = u32::from_le_bytes(*head.strip_prefix(b"RIFF")?.first_chunk()?);
    (size < 0x7FFF_0000).then(|| u64::from(size) + 8)
}

/// The most channels that any format chunk near the start of a WAV file claims; `None` for other files.
fn wav_channels(head: &[u8]) -> Option<u16> {
    let chunks = head.windows(12).skip_while(|bytes| !bytes.starts_with(b"RIFF"));
    chunks.filter(|chunk| chunk.starts_with(b"fmt ")).map(|chunk| u16::from_le_bytes([chunk[10], chunk[11]])).max()
}

/// Channels come in WAV's order: the front pair, centre, low frequencies, then pairs behind.
fn stereo(frame: &[f32]) -> [f32; 2] {
    const HALF_POWER: f32 = std::f32::consts::FRAC_1_SQRT_2;
    let (centre, behind) = match *frame {
        [only] => return [only; 2],
        [_, _, centre] => (centre, &frame[3..]),
        [_, _, centre, _, _] => (centre, &frame[3..]),
        [_, _, centre, _, _, _, ..] => (centre, &frame[4..]),
        _ => (0.0, &frame[2..]),
    };
    [0, 1].map(|side| frame[side] + HALF_POWER * (centre + behind.iter().skip(side).step_by(2).sum::<f32>()))
}

/// An Ogg file states no length, so only its last page shows whether it is all there.
fn ogg_is_cut_short(file: &mut (impl Read + Seek), size: u64) -> std::io::Result<bool> {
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
