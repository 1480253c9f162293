//! The MP4 container: samples as they come, and then the index of them.

use super::cause;
use mp4_atom::{
    Co64, Codec, Dinf, Dref, DrefEntry, Edts, Elst, ElstEntry, Ftyp, Hdlr, Mdhd, Mdia, Minf, Moov, Mvhd, Stbl, Stsc,
    StscEntry, Stsd, Stss, Stsz, StszSamples, Stts, SttsEntry, Tkhd, Trak, Url, WriteTo,
};
use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::Path;

pub(super) struct Mp4File {
    file: BufWriter<File>,
    /// Where the box of samples starts, and where its next sample goes.
    samples_start: u64,
    end: u64,
}

/// A track whose samples all last as long, and each make a chunk of their own.
pub(super) struct Track {
    pub codec: Codec,
    /// Clock ticks to a second and to a sample.
    pub clock: (u32, u32),
    /// The ticks that are played.
    pub shown: std::ops::Range<u64>,
    pub samples: Samples,
}

#[derive(Default)]
pub(super) struct Samples {
    offsets: Vec<u64>,
    sizes: Vec<u32>,
    /// The numbers, from 1, of those that playing can start from.
    keys: Vec<u32>,
}

impl Samples {
    pub fn count(&self) -> u64 {
        self.sizes.len() as u64
    }
}

impl Mp4File {
    pub fn create(path: &Path) -> Result<Self, String> {
        let mut file = BufWriter::new(File::create(path).map_err(cause)?);
        let compatible_brands = [b"isom", b"iso2", b"avc1", b"mp41"].map(Into::into).to_vec();
        Ftyp { major_brand: b"isom".into(), minor_version: 512, compatible_brands }
            .write_to(&mut file)
            .map_err(cause)?;
        let samples_start = file.stream_position().map_err(cause)?;
        // A size of 1 says that a 64-bit size follows, which `finish` fills in.
        file.write_all(b"\0\0\0\x01mdat\0\0\0\0\0\0\0\0").map_err(cause)?;
        Ok(Self { file, samples_start, end: samples_start + 16 })
    }

    pub fn write(&mut self, samples: &mut Samples, bytes: &[u8], is_key: bool) -> Result<(), String> {
        samples.offsets.push(self.end);
        samples.sizes.push(bytes.len() as u32);
        samples.keys.extend(is_key.then_some(samples.sizes.len() as u32));
        self.end += bytes.len() as u64;
        self.file.write_all(bytes).map_err(cause)
    }

    /// The movie keeps time by its first track's clock.
    pub fn finish(mut self, tracks: Vec<Track>) -> Result<(), String> {
        let timescale = tracks.first().map_or(1, |track| track.clock.0);
        let trak: Vec<Trak> = (1..).zip(tracks).map(|(id, track)| track.describe(id, timescale)).collect();
        let mvhd = Mvhd {
            timescale,
            duration: trak.iter().map(|track| track.tkhd.duration).max().unwrap_or(0),
            rate: 1.into(),
            volume: 1.into(),
            next_track_id: trak.len() as u32 + 1,
            ..Mvhd::default()
        };
        Moov { mvhd, trak, ..Moov::default() }.write_to(&mut self.file).map_err(cause)?;
        self.write_size().map_err(cause)
    }

    fn write_size(&mut self) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(self.samples_start + 8))?;
        self.file.write_all(&(self.end - self.samples_start).to_be_bytes())?;
        self.file.flush()
    }
}

impl Track {
    fn describe(self, track_id: u32, movie_timescale: u32) -> Trak {
        let Self { codec, clock: (timescale, sample_delta), shown, samples: Samples { offsets, sizes, keys } } = self;
        let size = if let Codec::Avc1(video) = &codec { Some([video.visual.width, video.visual.height]) } else { None };
        let (sample_count, is_video) = (sizes.len() as u32, size.is_some());
        let duration = ((shown.end - shown.start) * u64::from(movie_timescale)).div_ceil(timescale.into());
        let [width, height] = size.unwrap_or_default().map(Into::into);
        let volume = u8::from(!is_video).into();
        let tkhd = Tkhd { track_id, duration, enabled: true, in_movie: true, volume, width, height, ..Tkhd::default() };
        let edit = ElstEntry { segment_duration: duration, media_time: Some(shown.start), media_rate: 1.into() };
        let stbl = Stbl {
            stsd: Stsd { codecs: vec![codec] },
            stts: Stts { entries: vec![SttsEntry { sample_count, sample_delta }] },
            stss: is_video.then_some(Stss { entries: keys }),
            stsc: Stsc {
                entries: vec![StscEntry { first_chunk: 1, samples_per_chunk: 1, sample_description_index: 1 }],
            },
            stsz: Stsz { samples: StszSamples::Different { sizes } },
            co64: Some(Co64 { entries: offsets }),
            ..Stbl::default()
        };
        let minf = Minf {
            vmhd: is_video.then(Default::default),
            smhd: (!is_video).then(Default::default),
            // An empty location means this file.
            dinf: Dinf { dref: Dref { entries: vec![DrefEntry::Url(Url::default())] } },
            stbl,
            ..Minf::default()
        };
        let duration = u64::from(sample_count) * u64::from(sample_delta);
        let mdhd = Mdhd { timescale, duration, language: "und".into(), ..Mdhd::default() };
        let hdlr = Hdlr { handler: if is_video { b"vide" } else { b"soun" }.into(), name: String::new() };
        let edts = (shown.start > 0).then(|| Edts { elst: Some(Elst { entries: vec![edit] }) });
        Trak { tkhd, edts, mdia: Mdia { mdhd, hdlr, minf }, ..Trak::default() }
    }
}
