//! A film's sounds, mixed to a WAV file a block at a time.

mod limiter;
mod voice;

use crate::{Draft, OutputError};
use limiter::Limiter;
use shotlist::{Stage, Time};
use shotlist_scene::{AssetError, Assets};
use std::collections::{HashMap, HashSet};
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use voice::{Filter, Voice};

/// Samples to a second.
const RATE: u32 = 48_000;
const TICKS_PER_SAMPLE: i64 = Time::TICKS_PER_SECOND / RATE as i64;
/// Samples mixed at a time.
const BLOCK: i64 = 4800;
/// Samples between readings of a sound's gain, which is ramped in between: a millisecond.
const GAIN_STEP: usize = 48;
/// The most sounds that play at once. Each holds a file open.
const MOST_VOICES: usize = 200;

/// What a listener should know about a mix.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MixReport {
    /// Files that could not be read, each named once. They are silent from the fault on.
    pub faults: Vec<AssetError>,
    /// The loudest sample before the limiter. Above 1, the mix was turned down there so that it would not clip.
    pub peak: f64,
    /// Playings that were left out because 200 sounds were playing already.
    pub crowded_out: usize,
}

/// Mixes the film times in `span` to a 48 kHz, 16-bit stereo WAV file, whose sample 0 is at `span.start`. Each sound
/// starts on the sample nearest to its time. The file appears whole or not at all.
pub fn mix_to_wav(stage: &Stage, assets: &Assets, span: Range<Time>, file: &Path) -> Result<MixReport, OutputError> {
    let mut mixer = Mixer::new(stage, assets, span.start);
    let samples = mixer.sample_at(span.end).max(0);
    let Ok(size) = u32::try_from(4 * samples + 36) else {
        return Err(OutputError::new(file, "a WAV file holds six hours at most; render the film in parts"));
    };
    let draft = Draft::file(file)?;
    let mut write = || -> io::Result<()> {
        let mut wav = BufWriter::new(std::fs::File::create(draft.path())?);
        wav.write_all(&header(size))?;
        let (mut block, mut limiter) = (Vec::new(), Limiter::default());
        for start in (0..samples).step_by(BLOCK as usize) {
            mixer.mix(start..samples.min(start + BLOCK), &mut block);
            // Silence after the last block brings out what the limiter still holds.
            let silence = if start + BLOCK < samples { 0 } else { Limiter::DELAY };
            block.extend((0..silence).map(|_| [0.0; 2]));
            for sample in block.iter().filter_map(|&frame| limiter.push(frame)).flatten() {
                wav.write_all(&((sample * 32768.0).round() as i16).to_le_bytes())?;
            }
        }
        wav.flush()
    };
    write().map_err(|error| draft.error(error))?;
    draft.commit_or_keep().map(|()| mixer.report)
}

fn header(size: u32) -> Vec<u8> {
    const PCM_STEREO: u32 = 1 | 2 << 16;
    const FOUR_BYTES_SIXTEEN_BITS: u32 = 4 | 16 << 16;
    let tag = |tag: &[u8; 4]| u32::from_le_bytes(*tag);
    let format = [tag(b"fmt "), 16, PCM_STEREO, RATE, 4 * RATE, FOUR_BYTES_SIXTEEN_BITS];
    let words = [&[tag(b"RIFF"), size, tag(b"WAVE")][..], &format, &[tag(b"data"), size - 36]].concat();
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

struct Mixer<'a> {
    stage: &'a Stage,
    assets: &'a Assets,
    origin: Time,
    /// Sounds yet to start, the soonest last.
    waiting: Vec<usize>,
    playing: Vec<(usize, Voice)>,
    filters: HashMap<u32, Rc<Filter>>,
    faulty: HashSet<PathBuf>,
    report: MixReport,
}

impl<'a> Mixer<'a> {
    fn new(stage: &'a Stage, assets: &'a Assets, origin: Time) -> Self {
        let mut waiting: Vec<usize> = (0..stage.sounds().len()).rev().collect();
        waiting.sort_by_key(|&sound| std::cmp::Reverse(stage.sounds()[sound].start));
        let (playing, filters, faulty, report) = Default::default();
        Self { stage, assets, origin, waiting, playing, filters, faulty, report }
    }

    fn sample_at(&self, time: Time) -> i64 {
        ((time - self.origin).ticks() + TICKS_PER_SAMPLE / 2).div_euclid(TICKS_PER_SAMPLE)
    }

    fn samples_of(&self, sound: usize) -> Range<i64> {
        let sound = &self.stage.sounds()[sound];
        self.sample_at(sound.start)..self.sample_at(sound.end)
    }

    fn mix(&mut self, samples: Range<i64>, block: &mut Vec<[f32; 2]>) {
        block.clear();
        block.resize((samples.end - samples.start) as usize, [0.0; 2]);
        let mut own = block.clone();
        for (sound, voice) in std::mem::take(&mut self.playing) {
            self.play(sound, voice, &samples, &mut own, block);
        }
        while let Some(&sound) = self.waiting.last().filter(|&&sound| self.samples_of(sound).start < samples.end) {
            self.waiting.pop();
            if self.samples_of(sound).end > samples.start
                && let Some(voice) = self.open(sound)
            {
                self.play(sound, voice, &samples, &mut own, block);
            }
        }
        let peak = block.as_flattened().iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        self.report.peak = self.report.peak.max(peak.into());
    }

    fn open(&mut self, sound: usize) -> Option<Voice> {
        if self.playing.len() == MOST_VOICES {
            self.report.crowded_out += 1;
            return None;
        }
        let sound = &self.stage.sounds()[sound];
        if shotlist::inspect::is_host_id(&sound.file) {
            return None;
        }
        let file = self.assets.sound(&sound.file).map_err(|fault| self.note(fault)).ok()?;
        let filter = self.filters.entry(file.rate()).or_insert_with(|| Rc::new(Filter::new(file.rate())));
        Some(Voice::new(&sound.file, file, Rc::clone(filter), sound.offset, sound.looped))
    }

    /// Adds a sound's part of a block, and keeps its voice if there is more to come.
    fn play(
        &mut self,
        sound: usize,
        mut voice: Voice,
        samples: &Range<i64>,
        own: &mut [[f32; 2]],
        block: &mut [[f32; 2]],
    ) {
        let whole = self.samples_of(sound);
        let (from, to) = (whole.start.max(samples.start), whole.end.min(samples.end));
        let own = &mut own[..(to - from).max(0) as usize];
        let played = match self.stage.is_slowed(sound) {
            true => voice.play_at(self.assets, |index| self.position(sound, from + index as i64 - whole.start), own),
            false => voice.play(self.assets, (from - whole.start) as u64, own),
        };
        if let Err(fault) = played {
            return self.note(fault);
        }
        let mixed = block[(from - samples.start) as usize..].chunks_mut(GAIN_STEP);
        for ((mixed, own), start) in mixed.zip(own.chunks(GAIN_STEP)).zip((from - whole.start..).step_by(GAIN_STEP)) {
            let [before, after] = [start, start + GAIN_STEP as i64].map(|sample| self.gain(sound, sample));
            for (step, (mixed, own)) in mixed.iter_mut().zip(own).enumerate() {
                let gain = before + (after - before) * step as f32 / GAIN_STEP as f32;
                *mixed = [mixed[0] + gain * own[0], mixed[1] + gain * own[1]];
            }
        }
        if whole.end > samples.end {
            self.playing.push((sound, voice));
        }
    }

    /// How many samples of its own a sound has got through, some samples after its start.
    fn position(&self, index: usize, sample: i64) -> f64 {
        let sound = &self.stage.sounds()[index];
        let seconds = self.stage.sound_position(index, sound.start + Time::from_ticks(sample * TICKS_PER_SAMPLE));
        (seconds - sound.offset).max(0.0) * f64::from(RATE)
    }

    /// The gain some samples into a sound. It is held at the end, so that only a fade that was asked for is heard.
    fn gain(&self, index: usize, sample: i64) -> f32 {
        let sound = &self.stage.sounds()[index];
        let time = (sound.start + Time::from_ticks(sample * TICKS_PER_SAMPLE)).min(sound.end - Time::TICK);
        self.stage.sound_gain(index, time).clamp(-1e6, 1e6) as f32
    }

    fn note(&mut self, fault: AssetError) {
        if self.faulty.insert(fault.file.clone()) {
            self.report.faults.push(fault);
        }
    }
}
