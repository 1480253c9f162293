//! The built-in MP4 writer, on OpenH264.

use super::yuv::Yuv;
use super::{Sink, cause, key_interval, level};
use mp4::{AvcConfig, MediaConfig, Mp4Config, Mp4Sample, Mp4Writer, TrackConfig, TrackType};
use openh264::OpenH264API;
use openh264::encoder::{
    Complexity, Encoder, EncoderConfig, FrameRate, FrameType, IntraFramePeriod, QpRange, RateControlMode,
    TransferCharacteristics, VuiConfig,
};
use openh264::formats::YUVSlices;
use shotlist::Rate;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

/// The quantiser. Fixing it holds the quality steady. Only the buffer-based mode both obeys it and keeps quiet.
const QUANTISER: u8 = 20;

pub(super) struct Movie {
    encoder: Encoder,
    writer: Mp4Writer<BufWriter<File>>,
    yuv: Yuv,
    /// Clock ticks to a second and to a frame: the rate's own ratio, so it is exact.
    clock: (u32, u32),
    frames: u64,
}

impl Movie {
    pub fn create(path: &Path, size: [u32; 2], rate: Rate) -> Result<Self, String> {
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
        let config = Mp4Config {
            major_brand: (*b"isom").into(),
            minor_version: 512,
            compatible_brands: [b"isom", b"iso2", b"avc1", b"mp41"].map(|&brand| brand.into()).to_vec(),
            timescale: clock.0,
        };
        let file = BufWriter::new(File::create(path).map_err(cause)?);
        let writer = Mp4Writer::write_start(file, &config).map_err(cause)?;
        Ok(Self { encoder, writer, yuv: Yuv::new(size), clock, frames: 0 })
    }
}

impl Sink for Movie {
    fn write(&mut self, rgb: &[u8]) -> Result<(), String> {
        self.yuv.convert(rgb);
        let [width, height] = self.yuv.size;
        let picture = YUVSlices::new(self.yuv.planes(), (width, height), (width, width / 2, width / 2));
        let stream = self.encoder.encode(&picture).map_err(cause)?;

        let mut parameters = AvcConfig { width: width as u16, height: height as u16, ..AvcConfig::default() };
        let mut sample = Vec::new();
        for layer in (0..stream.num_layers()).filter_map(|index| stream.layer(index)) {
            for unit in (0..layer.nal_count()).filter_map(|index| layer.nal_unit(index)) {
                // A unit comes after a start code of zeros and a one; MP4 wants its length there instead.
                let unit = &unit[unit.iter().position(|&byte| byte == 1).map_or(0, |one| one + 1)..];
                match unit.first().map(|header| header & 0x1F) {
                    Some(7) => parameters.seq_param_set = unit.to_vec(),
                    Some(8) => parameters.pic_param_set = unit.to_vec(),
                    _ => sample.extend((unit.len() as u32).to_be_bytes().iter().chain(unit)),
                }
            }
        }
        if sample.is_empty() {
            return Err("the H.264 encoder dropped a frame".into());
        }
        if self.frames == 0 {
            let fps = f64::from(self.clock.0) / f64::from(self.clock.1);
            level::raise(&mut parameters.seq_param_set, self.yuv.size, fps);
            let (timescale, media_conf) = (self.clock.0, MediaConfig::AvcConfig(parameters));
            let track = TrackConfig { track_type: TrackType::Video, timescale, language: "und".into(), media_conf };
            self.writer.add_track(&track).map_err(cause)?;
        }
        let sample = Mp4Sample {
            start_time: self.frames * u64::from(self.clock.1),
            duration: self.clock.1,
            rendering_offset: 0,
            is_sync: stream.frame_type() == FrameType::IDR,
            bytes: sample.into(),
        };
        self.frames += 1;
        self.writer.write_sample(1, &sample).map_err(cause)
    }

    fn finish(mut self: Box<Self>) -> Result<(), String> {
        self.writer.write_end().map_err(cause)?;
        self.writer.into_writer().flush().map_err(cause)
    }
}
