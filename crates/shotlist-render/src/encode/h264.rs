//! The built-in MP4 writer, on OpenH264.

use super::mp4::{Mp4File, Samples, Track};
use super::yuv::Yuv;
use super::{Sink, cause, key_interval, level, opus};
use mp4_atom::{Avc1, Avcc, Codec, Visual};
use openh264::OpenH264API;
use openh264::encoder::{
    Complexity, Encoder, EncoderConfig, FrameRate, FrameType, IntraFramePeriod, QpRange, RateControlMode,
    TransferCharacteristics, VuiConfig,
};
use openh264::formats::YUVSlices;
use shotlist::Rate;
use std::path::{Path, PathBuf};

/// The quantiser. Fixing it holds the quality steady. Only the buffer-based mode both obeys it and keeps quiet.
const QUANTISER: u8 = 20;

pub(super) struct Movie {
    encoder: Encoder,
    file: Mp4File,
    yuv: Yuv,
    /// Clock ticks to a second and to a frame: the rate's own ratio, so it is exact.
    clock: (u32, u32),
    frames: Samples,
    /// The sequence and picture parameter sets, which MP4 keeps apart from the frames.
    parameters: [Vec<u8>; 2],
    /// If there is a sound file here at the end, it becomes the soundtrack.
    soundtrack: Option<PathBuf>,
}

impl Movie {
    pub fn create(path: &Path, size: [u32; 2], rate: Rate, soundtrack: Option<PathBuf>) -> Result<Self, String> {
        let [short, long] = [size[0].min(size[1]), size[0].max(size[1])];
        if !(15..=2160).contains(&short) || long > 3840 {
            return Err("without ffmpeg, an MP4 must be from 16x16 to 3840x2160 pixels".into());
        }
        let config = EncoderConfig::new()
            .rate_control_mode(RateControlMode::Bufferbased)
            .qp(QpRange::new(QUANTISER, QUANTISER))
            .skip_frames(false)
            .adaptive_quantization(false)
            .background_detection(false)
            .complexity(Complexity::Low)
            .max_frame_rate(FrameRate::from_hz(rate.fps() as f32))
            .intra_frame_period(IntraFramePeriod::from_num_frames(key_interval(rate)))
            .vui(VuiConfig::bt709().transfer_characteristics(TransferCharacteristics::Srgb));
        let encoder = Encoder::with_api_config(OpenH264API::from_source(), config).map_err(cause)?;
        // Some editors round a coarse clock badly.
        let (ticks, frame) = rate.ratio();
        let finer = if ticks < 1000 { 1000 } else { 1 };
        let clock = (ticks * finer, frame.saturating_mul(finer));
        let (file, yuv) = (Mp4File::create(path)?, Yuv::new(size));
        Ok(Self { encoder, file, yuv, clock, frames: Samples::default(), parameters: Default::default(), soundtrack })
    }
}

impl Sink for Movie {
    fn write(&mut self, rgb: &[u8]) -> Result<(), String> {
        self.yuv.convert(rgb);
        let [width, height] = self.yuv.size;
        let picture = YUVSlices::new(self.yuv.planes(), (width, height), (width, width / 2, width / 2));
        let stream = self.encoder.encode(&picture).map_err(cause)?;

        let mut sample = Vec::new();
        for layer in (0..stream.num_layers()).filter_map(|index| stream.layer(index)) {
            for unit in (0..layer.nal_count()).filter_map(|index| layer.nal_unit(index)) {
                // A unit comes after a start code of zeros and a one; MP4 wants its length there instead.
                let unit = &unit[unit.iter().position(|&byte| byte == 1).map_or(0, |one| one + 1)..];
                match unit.first().map(|header| header & 0x1F) {
                    Some(7) => self.parameters[0] = unit.to_vec(),
                    Some(8) => self.parameters[1] = unit.to_vec(),
                    _ => sample.extend((unit.len() as u32).to_be_bytes().iter().chain(unit)),
                }
            }
        }
        if sample.is_empty() {
            return Err("the H.264 encoder dropped a frame".into());
        }
        self.file.write(&mut self.frames, &sample, stream.frame_type() == FrameType::IDR)
    }

    fn finish(self: Box<Self>) -> Result<(), String> {
        let Self { mut file, yuv, clock, frames, parameters: [mut sequence, picture], soundtrack, .. } = *self;
        level::raise(&mut sequence, yuv.size, f64::from(clock.0) / f64::from(clock.1));
        let [width, height] = yuv.size.map(|side| side as u16);
        let visual = Visual { data_reference_index: 1, width, height, ..Visual::default() };
        let codec =
            Codec::Avc1(Avc1 { visual, avcc: Avcc::new(&sequence, &picture).map_err(cause)?, ..Avc1::default() });
        let mut tracks = vec![Track { codec, clock, shown: 0..frames.count() * u64::from(clock.1), samples: frames }];
        if let Some(sound) = soundtrack.filter(|sound| sound.exists()) {
            tracks.push(opus::write(&sound, &mut file)?);
        }
        file.finish(tracks)
    }
}
