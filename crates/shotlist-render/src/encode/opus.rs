//! The built-in MP4 writer's soundtrack.

use super::mp4::{Mp4File, Samples, Track};
use mp4_atom::{Audio, Codec, Dops, Opus};
use opus_rs::{Application, OpusEncoder};
use shotlist_scene::Assets;
use std::path::Path;

const RATE: u16 = 48_000;
/// Frames in a packet: 20 ms.
const PACKET: usize = 960;
/// The encoder's output is this many frames late, and a player is told to skip them.
const DELAY: u16 = 312;
const BITS_PER_SECOND: i32 = 192_000;

/// Adds a 48 kHz sound file to a movie.
pub(super) fn write(sound: &Path, movie: &mut Mp4File) -> Result<Track, String> {
    let unreadable = |error: shotlist_scene::AssetError| format!("its soundtrack: {}", error.cause);
    let mut file = Assets::new().sound(sound).map_err(unreadable)?;
    if file.rate() != u32::from(RATE) {
        return Err(format!("without ffmpeg, its soundtrack must be at {RATE} Hz, not {}", file.rate()));
    }
    let mut encoder = OpusEncoder::new(RATE.into(), 2, Application::Audio)?;
    encoder.bitrate_bps = BITS_PER_SECOND;
    let (mut samples, mut waiting, mut packet) = (Samples::default(), Vec::new(), [0; 1276]);
    let mut length = None;
    while length.is_none() {
        if !file.read(&mut waiting).map_err(unreadable)? {
            length = Some(samples.count() * PACKET as u64 + waiting.len() as u64);
            waiting.resize((waiting.len() + usize::from(DELAY)).next_multiple_of(PACKET), [0.0; 2]);
        }
        for frames in waiting.chunks_exact(PACKET) {
            let size = encoder.encode(frames.as_flattened(), PACKET, &mut packet)?;
            movie.write(&mut samples, &packet[..size], true)?;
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
