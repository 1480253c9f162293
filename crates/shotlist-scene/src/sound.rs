//! Sound files, decoded a packet at a time.

mod decoder;
mod layout;
mod opening;
mod opus;

pub use opus::OpusEncoder;

use crate::AssetError;
use crate::assets::{Store, open_file};
use decoder::Decoder;
use layout::Layout;
use opening::{Opened, Span};
use std::io::{Cursor, ErrorKind};
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSource;
use symphonia::core::packet::Packet;

const RATES: RangeInclusive<u32> = 1_000..=768_000;
const MOST_CHANNELS: usize = 32;
/// Files up to this many bytes are read through, undecoded, to be measured. Longer ones are taken at their word.
const QUICK_TO_WALK: u64 = 1 << 20;

/// A sound file, being read from its start: WAV, AIFF, FLAC, Ogg Vorbis, Opus, MP3, AAC or M4A.
pub struct SoundFile {
    file: PathBuf,
    size: u64,
    format: Box<dyn FormatReader>,
    stream: Stream,
    /// Frames in the streams before this one. Only a chained Ogg file has more than one.
    earlier: u64,
    interleaved: Vec<f32>,
}

/// One run of sound in one codec.
struct Stream {
    track: u32,
    codec: AudioCodecParameters,
    rate: u32,
    layout: Layout,
    /// It is made at the first read, since building Vorbis tables takes longer than measuring a short file.
    decoder: Option<Decoder>,
    /// Frames to a unit of the packets' durations.
    frames_per_tick: f64,
    /// The length that the header promises, in frames.
    promised: Option<u64>,
    /// The frames that are meant to be heard. Those before and after are an encoder's padding.
    wanted: Range<u64>,
    /// Frames in the packets read so far.
    passed: u64,
}

impl Stream {
    /// `edit` is the span that the container says to play, if it says.
    fn new(format: &dyn FormatReader, edit: Option<Span>) -> Result<Self, String> {
        let track = format.default_track(TrackType::Audio).ok_or("it holds no sound")?;
        let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or("it holds no sound")?;
        let rate = codec.sample_rate.unwrap_or(0);
        if !RATES.contains(&rate) {
            return Err(format!("its sample rate is {rate} Hz; expected {} to {}", RATES.start(), RATES.end()));
        }
        let layout = Decoder::layout(codec)?;
        if layout.channels() > MOST_CHANNELS {
            return Err(too_many_channels(layout.channels()));
        }
        let tick = track.time_base.map(|base| f64::from(base.numer.get()) / f64::from(base.denom.get()));
        let frames = |seconds: f64| (seconds * f64::from(rate)).round() as u64;
        let wanted = edit.map_or(Decoder::lead_in(codec)..u64::MAX, |span| frames(span.start)..frames(span.end));
        // A WAV written to a pipe has a placeholder for its length. An edit may ask for a little more than there is.
        let promised = track.num_frames.filter(|&frames| frames < u64::from(u32::MAX) / 32);
        let frames_per_tick = tick.map_or(1.0, |tick| tick * f64::from(rate));
        let promised = promised.map(|ticks| (ticks as f64 * frames_per_tick).round() as u64);
        let (track, codec) = (track.id, codec.clone());
        Ok(Self { track, codec, rate, layout, decoder: None, frames_per_tick, promised, wanted, passed: 0 })
    }

    /// How many of its first `frames` are heard.
    fn heard(&self, frames: u64) -> u64 {
        frames.min(self.wanted.end).saturating_sub(self.wanted.start)
    }
}

fn too_many_channels(channels: usize) -> String {
    format!("it has {channels} channels; the limit is {MOST_CHANNELS}")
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
        match self.stream.promised {
            Some(frames) if self.size > QUICK_TO_WALK => self.stream.passed = frames,
            _ => while self.next_packet()?.is_some() {},
        }
        Ok(self.seconds())
    }

    /// Frames to a second.
    pub fn rate(&self) -> u32 {
        self.stream.rate
    }

    /// Each channel's speaker, by its usual short name, such as `FL` or `LFE`.
    #[doc(hidden)]
    pub fn speakers(&self) -> Vec<&'static str> {
        self.stream.layout.names()
    }

    /// Adds the next few frames to `frames` as left and right, and says whether there were any left. Mono plays on
    /// both sides, and surround is folded down.
    pub fn read(&mut self, frames: &mut Vec<[f32; 2]>) -> Result<bool, AssetError> {
        let Some((packet, first)) = self.next_packet()? else { return Ok(false) };
        let (seconds, stream) = (self.seconds(), &mut self.stream);
        let damaged = |error| AssetError::new(&self.file, format!("it is damaged at {seconds:.2} s: {error}"));
        let decoder = stream.decoder.take().map_or_else(|| Decoder::new(&stream.codec), Ok).map_err(damaged)?;
        let changed = stream.decoder.insert(decoder).decode(&packet, &mut self.interleaved).map_err(damaged)?;
        if let Some(layout) = changed.filter(|layout| layout.channels() != stream.layout.channels()) {
            stream.layout = layout;
        }
        self.interleaved.iter_mut().for_each(|sample| *sample = if sample.abs() < 1e3 { *sample } else { 0.0 });
        let decoded = (first..).zip(self.interleaved.chunks_exact(stream.layout.channels()));
        frames.extend(decoded.filter(|(at, _)| stream.wanted.contains(at)).map(|(_, frame)| stream.layout.fold(frame)));
        Ok(true)
    }

    fn start(file: &Path, source: impl MediaSource + 'static, size: u64) -> Result<Self, String> {
        let Opened { format, edit, channel_mask } = opening::open(source, size)?;
        let mut stream = Stream::new(&*format, edit)?;
        if let Some(mask) = channel_mask {
            stream.layout = Layout::masked(mask.into(), stream.layout.channels());
        }
        Ok(Self { file: file.to_owned(), size, format, stream, earlier: 0, interleaved: Vec::new() })
    }

    /// How much has been heard so far.
    fn seconds(&self) -> f64 {
        self.earlier.saturating_add(self.stream.heard(self.stream.passed)) as f64 / f64::from(self.stream.rate)
    }

    /// The next packet, and the number of its first frame in its stream.
    fn next_packet(&mut self) -> Result<Option<(Packet, u64)>, AssetError> {
        loop {
            match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.stream.track => {
                    let (first, frames) = (self.stream.passed, packet.dur.get() as f64 * self.stream.frames_per_tick);
                    self.stream.passed = first.saturating_add(frames.round() as u64);
                    return Ok(Some((packet, first)));
                }
                Ok(Some(_)) => {}
                Ok(None) => break,
                Err(Error::ResetRequired) => self.next_stream().map_err(|cause| self.fault_here(&cause))?,
                Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => break,
                Err(error) => return Err(self.fault_here(&error.to_string())),
            }
        }
        let [promised, found] = [self.stream.promised.unwrap_or(0), self.stream.passed]
            .map(|frames| self.stream.heard(frames) as f64 / f64::from(self.stream.rate));
        if found < promised - 0.002 {
            let cause = format!("it is truncated: expected {promised:.3} s, found {found:.3} s");
            return Err(AssetError::new(&self.file, cause));
        }
        Ok(None)
    }

    /// Goes on to the next link of a chained Ogg file.
    fn next_stream(&mut self) -> Result<(), String> {
        let next = Stream::new(&*self.format, None)?;
        if next.rate != self.stream.rate {
            return Err(format!("its sample rate changes from {} to {} Hz", self.stream.rate, next.rate));
        }
        self.earlier = self.earlier.saturating_add(self.stream.heard(self.stream.passed));
        self.stream = next;
        Ok(())
    }

    fn fault_here(&self, cause: &str) -> AssetError {
        AssetError::new(&self.file, format!("it is damaged at {:.2} s: {cause}", self.seconds()))
    }
}
