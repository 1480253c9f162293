//! The built-in MP4 writer's soundtrack.

use super::mp4::{Mp4File, Samples, Track};
use mp4_atom::{Audio, Codec, Dops, Opus};
use shotlist_scene::{Assets, OpusEncoder};
use std::path::Path;

const RATE: u16 = 48_000;
const PACKET: usize = OpusEncoder::PACKET;
/// A player is told to skip this many frames.
const DELAY: u16 = OpusEncoder::DELAY;
const BITS_PER_SECOND: i32 = 192_000;

/// Adds a 48 kHz sound file to a movie.
pub(super) fn write(sound: &Path, movie: &mut Mp4File) -> Result<Track, String> {
    let unreadable = |error: shotlist_scene::AssetError| format!("its soundtrack: {}", error.cause);
    let mut file = Assets::new().sound(sound).map_err(unreadable)?;
    if file.rate() != u32::from(RATE) {
        return Err(format!("without ffmpeg, its soundtrack must be at {RATE} Hz, not {}", file.rate()));
    }
    let mut encoder = OpusEncoder::new(BITS_PER_SECOND)?;
    let (mut samples, mut waiting) = (Samples::default(), Vec::new());
    let mut length = None;
    while length.is_none() {
        if !file.read(&mut waiting).map_err(unreadable)? {
            length = Some(samples.count() * PACKET as u64 + waiting.len() as u64);
            waiting.resize((waiting.len() + usize::from(DELAY)).next_multiple_of(PACKET), [0.0; 2]);
        }
        for frames in waiting.as_chunks().0 {
            movie.write(&mut samples, &encoder.encode(frames)?, true)?;
        }
        waiting.drain(..waiting.len() / PACKET * PACKET);
    }
    let audio = Audio { data_reference_index: 1, channel_count: 2, sample_size: 16, sample_rate: RATE.into() };
    let dops = Dops {
        output_channel_count: 2,
        pre_skip: DELAY,
        input_sample_rate: RATE.into(),
        output_gain: 0,
        channel_mapping: None,
    };
    let shown = DELAY.into()..u64::from(DELAY) + length.unwrap_or(0);
    Ok(Track {
        codec: Codec::Opus(Opus { audio, dops, btrt: None }),
        clock: (RATE.into(), PACKET as u32),
        shown,
        samples,
    })
}
