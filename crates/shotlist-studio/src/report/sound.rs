//! The film's sound, mixed a few seconds at a time.

use crate::version::Version;
use shotlist::Time;
use std::hash::{DefaultHasher, Hash, Hasher};

/// Changes whenever the mix would, so that an edit to the picture does not make the page fetch the sound again.
pub fn signature(version: &Version) -> String {
    const GAINS: i64 = 32;
    let mut hasher = DefaultHasher::new();
    version.workshop.assets_age.hash(&mut hasher);
    // A short dip in a gain may fall between the samples below, so what it could be timed from counts too.
    let gains = version.tracks().iter().filter(|track| track.property.ends_with("gain"));
    gains.flat_map(|track| &track.keys).for_each(|key| key.time.ticks().hash(&mut hasher));
    let has_signals = !version.film().signals().is_empty();
    let cues = version.film().cues().iter().filter(|_| has_signals);
    cues.flat_map(|cue| &cue.times).for_each(|time| time.ticks().hash(&mut hasher));
    for (index, sound) in version.stage.sounds().iter().enumerate() {
        (&sound.file, sound.start.ticks(), sound.end.ticks(), sound.offset.to_bits(), sound.looped).hash(&mut hasher);
        let written = version
            .sound(sound)
            .and_then(|target| Some(&version.parsed(target.file)?.text()[version.node(&target)?.reach()]));
        written.hash(&mut hasher);
        // Its gain may follow a signal that is written elsewhere.
        for step in 0..GAINS {
            let time = sound.start + Time::from_ticks((sound.end - sound.start).ticks() / GAINS * step);
            version.stage.sound_gain(index, time).to_bits().hash(&mut hasher);
        }
    }
    format!("{:x}", hasher.finish())
}

/// A WAV file of `seconds` of the film, a minute at most.
pub fn mix(version: &Version, from: u32, seconds: u32) -> Result<Vec<u8>, String> {
    let [start, length] = [from, seconds.clamp(1, 60)].map(|seconds| Time::from_seconds(seconds.into()));
    let folder = tempfile::tempdir().map_err(|error| format!("cannot mix the sound: {error}"))?;
    let file = folder.path().join("mix.wav");
    shotlist_render::mix_to_wav(&version.stage, &version.workshop.assets, start..start + length, &file)
        .map_err(|error| error.to_string())?;
    std::fs::read(file).map_err(|error| format!("cannot mix the sound: {error}"))
}
