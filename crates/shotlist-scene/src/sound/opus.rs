//! Safe handles on libopus. Its translation into Rust is used, because the C library needs CMake to build.
#![expect(unsafe_code, reason = "the translation keeps the C library's raw pointers")]

use std::ptr::NonNull;

const RATE: i32 = 48_000;
/// A packet holds 120 ms at most.
const LONGEST_PACKET: usize = 5760;

pub(super) struct OpusDecoder {
    state: NonNull<libopus::OpusMSDecoder>,
    channels: usize,
}

// SAFETY: the state is plain memory that only this handle reaches, and only through `&mut self`.
unsafe impl Send for OpusDecoder {}
// SAFETY: as above.
unsafe impl Sync for OpusDecoder {}

impl OpusDecoder {
    /// `mapping` gives, for each channel, which of the decoded channels it plays.
    pub fn new(streams: u8, coupled: u8, mapping: &[u8]) -> Result<Self, String> {
        let (channels, mut error) = (mapping.len(), 0);
        // SAFETY: it reads `channels` bytes of the mapping, and checks the counts itself.
        let state = unsafe {
            let (streams, coupled) = (streams.into(), coupled.into());
            libopus::opus_multistream_decoder_create(
                RATE,
                channels as i32,
                streams,
                coupled,
                mapping.as_ptr(),
                &mut error,
            )
        };
        Ok(Self { state: NonNull::new(state).ok_or("its Opus header is damaged")?, channels })
    }

    /// Overwrites `samples` with a packet's frames, interleaved.
    pub fn decode(&mut self, packet: &[u8], samples: &mut Vec<f32>) -> Result<(), String> {
        let size = i32::try_from(packet.len()).map_err(|_| "an Opus packet is too long")?;
        samples.resize(LONGEST_PACKET * self.channels, 0.0);
        // SAFETY: the state is live, and both buffers are as long as it is told.
        let frames = unsafe {
            let (state, room) = (self.state.as_ptr(), LONGEST_PACKET as i32);
            libopus::opus_multistream_decode_float(state, packet.as_ptr(), size, samples.as_mut_ptr(), room, 0)
        };
        samples.truncate(usize::try_from(frames).map_err(|_| "an Opus packet is invalid")? * self.channels);
        Ok(())
    }

    pub fn channels(&self) -> usize {
        self.channels
    }
}

impl Drop for OpusDecoder {
    fn drop(&mut self) {
        // SAFETY: the state came from the matching `create`, and is not used again.
        unsafe { libopus::opus_multistream_decoder_destroy(self.state.as_ptr()) }
    }
}

/// An encoder of 48 kHz stereo.
#[doc(hidden)]
pub struct OpusEncoder(NonNull<libopus::OpusEncoder>);

impl OpusEncoder {
    /// Frames in a packet: 20 ms.
    pub const PACKET: usize = 960;
    /// Its output is this many frames late.
    pub const DELAY: u16 = 312;

    pub fn new(bits_per_second: i32) -> Result<Self, String> {
        // SAFETY: the pointer to the error code is valid for the call.
        let state = unsafe { libopus::opus_encoder_create(RATE, 2, libopus::OPUS_APPLICATION_AUDIO, &mut 0) };
        let encoder = Self(NonNull::new(state).ok_or("the Opus encoder cannot start")?);
        // SAFETY: the state is live, and this request takes one `i32`.
        unsafe { libopus::opus_encoder_ctl!(encoder.0.as_ptr(), libopus::OPUS_SET_BITRATE_REQUEST, bits_per_second) };
        Ok(encoder)
    }

    pub fn encode(&mut self, frames: &[[f32; 2]; Self::PACKET]) -> Result<Vec<u8>, String> {
        let mut packet = vec![0; 1276];
        // SAFETY: the state is live, and both buffers are as long as it is told.
        let size = unsafe {
            let (samples, room) = (frames.as_flattened().as_ptr(), packet.len() as i32);
            libopus::opus_encode_float(self.0.as_ptr(), samples, Self::PACKET as i32, packet.as_mut_ptr(), room)
        };
        packet.truncate(usize::try_from(size).map_err(|_| "the Opus encoder failed")?);
        Ok(packet)
    }
}

impl Drop for OpusEncoder {
    fn drop(&mut self) {
        // SAFETY: the state came from the matching `create`, and is not used again.
        unsafe { libopus::opus_encoder_destroy(self.0.as_ptr()) }
    }
}
