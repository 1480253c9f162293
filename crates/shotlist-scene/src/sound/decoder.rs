//! From packets to samples. Symphonia decodes all but Opus, which it lacks, and surround Vorbis, which it turns to noise
//! by undoing the coupling of the channels in the wrong order.

use super::layout::Layout;
use super::opus::OpusDecoder;
use lewton::audio::{PreviousWindowRight, read_audio_packet_generic};
use lewton::header::{IdentHeader, SetupHeader, read_header_ident, read_header_setup};
use lewton::samples::InterleavedSamples;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_OPUS, CODEC_ID_VORBIS};
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::packet::Packet;
use symphonia::default::get_codecs;

const VORBIS_IDENT_BYTES: usize = 30;

pub(super) enum Decoder {
    Symphonia(Box<dyn AudioDecoder>),
    Opus { decoder: OpusDecoder, gain: f32 },
    SurroundVorbis(Box<(IdentHeader, SetupHeader, PreviousWindowRight)>),
}

/// The header of an Opus stream, from RFC 7845.
struct OpusHead {
    pre_skip: u16,
    /// In 256ths of a decibel.
    gain: i16,
    /// How many streams a packet holds, and how many of those are stereo.
    streams: [u8; 2],
    mapping: Vec<u8>,
}

impl OpusHead {
    fn of(codec: &AudioCodecParameters) -> Option<Self> {
        let (head, tail) =
            codec.extra_data.as_ref().filter(|_| codec.codec == CODEC_ID_OPUS)?.split_first_chunk::<19>()?;
        // An MP4 holds version 0 of it, whose numbers are big-endian.
        let number = |at: usize| if head[8] == 0 { [head[at + 1], head[at]] } else { [head[at], head[at + 1]] };
        let (streams, mapping) = match (head[18], head[9]) {
            (_, 0) => return None,
            (0, 1) => ([1, 0], vec![0]),
            (0, 2) => ([1, 1], vec![0, 1]),
            (_, channels) => (*tail.first_chunk()?, tail[2..].get(..channels.into())?.to_vec()),
        };
        Some(Self { pre_skip: u16::from_le_bytes(number(10)), gain: i16::from_le_bytes(number(16)), streams, mapping })
    }
}

fn is_surround_vorbis(codec: &AudioCodecParameters) -> bool {
    codec.codec == CODEC_ID_VORBIS && codec.channels.as_ref().is_some_and(|channels| channels.count() > 2)
}

impl Decoder {
    /// The speakers of what it will give, or why a codec cannot be decoded.
    pub fn layout(codec: &AudioCodecParameters) -> Result<Layout, String> {
        if codec.codec == CODEC_ID_OPUS {
            let head = OpusHead::of(codec).ok_or("its Opus header is damaged")?;
            return Ok(Layout::vorbis(head.mapping.len()));
        }
        if get_codecs().get_audio_decoder(codec.codec).is_none() {
            return Err("its codec is not supported; save it as PCM WAV, FLAC, Ogg Vorbis or Opus".into());
        }
        Ok(match &codec.channels {
            Some(channels) if is_surround_vorbis(codec) => Layout::vorbis(channels.count()),
            Some(channels) => Layout::of(channels),
            // Some containers leave this to the codec's own header.
            None => {
                let decoder = get_codecs().make_audio_decoder(codec, &AudioDecoderOptions::default());
                Layout::of(decoder.map_err(|error| format!("it is damaged: {error}"))?.last_decoded().spec().channels())
            }
        })
    }

    /// How many frames at the start the codec's header says to drop.
    pub fn lead_in(codec: &AudioCodecParameters) -> u64 {
        OpusHead::of(codec).map_or(0, |head| head.pre_skip.into())
    }

    pub fn new(codec: &AudioCodecParameters) -> Result<Self, String> {
        if let Some(OpusHead { gain, streams: [streams, coupled], mapping, .. }) = OpusHead::of(codec) {
            let gain = libm::powf(10.0, f32::from(gain) / (20.0 * 256.0));
            return Ok(Self::Opus { decoder: OpusDecoder::new(streams, coupled, &mapping)?, gain });
        }
        if is_surround_vorbis(codec) {
            let headers = codec.extra_data.as_ref().and_then(|headers| headers.split_at_checked(VORBIS_IDENT_BYTES));
            let (ident, setup) = headers.ok_or("its Vorbis headers are missing")?;
            let ident = read_header_ident(ident).map_err(cause)?;
            let setup = read_header_setup(setup, ident.audio_channels, (ident.blocksize_0, ident.blocksize_1));
            return Ok(Self::SurroundVorbis(Box::new((ident, setup.map_err(cause)?, PreviousWindowRight::new()))));
        }
        get_codecs().make_audio_decoder(codec, &AudioDecoderOptions::default()).map(Self::Symphonia).map_err(cause)
    }

    /// Overwrites `samples` with a packet's frames, interleaved. It gives the layout too, if the packet has a say in that.
    pub fn decode(&mut self, packet: &Packet, samples: &mut Vec<f32>) -> Result<Option<Layout>, String> {
        let channels = match self {
            Self::Symphonia(decoder) => {
                let decoded = decoder.decode(packet).map_err(cause)?;
                decoded.copy_to_vec_interleaved(samples);
                return Ok(Some(Layout::of(decoded.spec().channels())));
            }
            Self::Opus { decoder, gain } => {
                decoder.decode(&packet.data, samples)?;
                samples.iter_mut().for_each(|sample| *sample *= *gain);
                decoder.channels()
            }
            Self::SurroundVorbis(state) => {
                let (ident, setup, window) = &mut **state;
                let decoded: InterleavedSamples<f32> =
                    read_audio_packet_generic(ident, setup, &packet.data, window).map_err(cause)?;
                *samples = decoded.samples;
                ident.audio_channels.into()
            }
        };
        // Symphonia's own decoders drop the padding that a packet marks. For the others it is dropped here.
        let count = |frames: u64| (frames as usize).saturating_mul(channels);
        samples.truncate(samples.len().saturating_sub(count(packet.trim_end.get())));
        if packet.trim_start.get() > 0 {
            samples.drain(..samples.len().saturating_sub(count(packet.dur.get())));
        }
        Ok(None)
    }
}

fn cause(error: impl ToString) -> String {
    error.to_string()
}
