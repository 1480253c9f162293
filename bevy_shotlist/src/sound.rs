//! The film's sounds, through Bevy's audio, kept in step with the playhead.

use crate::preferences::Preferences;
use crate::scene::Scene;
use bevy::audio::{AddAudioSource, AudioPlugin, ChannelCount, SampleRate, Source, Volume};
use bevy::prelude::*;
use shotlist::Bus;
use shotlist_host::SoundChange;
use shotlist_scene::SoundFile;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub(crate) fn plugin(app: &mut App) {
    if app.is_plugin_added::<AudioPlugin>() {
        app.add_audio_source::<Excerpt>();
    }
}

/// A sound file from some point on. It is decoded as the preview decodes it, whatever formats Bevy was built with.
#[derive(Asset, TypePath, Clone)]
struct Excerpt {
    files: Arc<shotlist_scene::Assets>,
    file: PathBuf,
    from: f64,
    looped: bool,
}

struct Samples {
    excerpt: Excerpt,
    file: Option<SoundFile>,
    rate: SampleRate,
    packet: Vec<[f32; 2]>,
    /// The index of the next sample, counting left and right separately. It may be past the end of `packet`.
    next: usize,
}

impl Decodable for Excerpt {
    type Decoder = Samples;

    fn decoder(&self) -> Samples {
        let file = self.files.sound(&self.file).inspect_err(|error| warn!("{error}")).ok();
        let rate = file.as_ref().and_then(|file| SampleRate::new(file.rate())).unwrap_or(SampleRate::MIN);
        let next = 2 * (self.from * f64::from(rate.get())).round() as usize;
        let mut samples = Samples { excerpt: self.clone(), file, rate, packet: Vec::new(), next };
        // Decode up to the starting point now, so that the audio thread does not have to.
        samples.fill();
        samples
    }
}

impl Samples {
    /// Decodes until the next sample is in the packet; `None` at the end.
    fn fill(&mut self) -> Option<()> {
        let mut rewound = false;
        while self.next >= 2 * self.packet.len() {
            self.next -= 2 * self.packet.len();
            rewound &= self.packet.is_empty();
            self.packet.clear();
            if !self.file.as_mut()?.read(&mut self.packet).inspect_err(|error| warn!("{error}")).ok()? {
                let again = self.excerpt.looped && !std::mem::replace(&mut rewound, true);
                self.file = again.then(|| self.excerpt.files.sound(&self.excerpt.file).ok()).flatten();
            }
        }
        Some(())
    }
}

impl Iterator for Samples {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        self.fill()?;
        self.next += 1;
        Some(self.packet.as_flattened()[self.next - 1])
    }
}

impl Source for Samples {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        ChannelCount::MIN.saturating_add(1)
    }

    fn sample_rate(&self) -> SampleRate {
        self.rate
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

/// The entity of each sound that is playing.
#[derive(Default)]
pub(crate) struct Sounds(HashMap<u32, Entity>);

impl Sounds {
    /// Makes the changes that the host layer asks for.
    pub fn change(&mut self, world: &mut World, scene: &Scene, changes: &[(u32, SoundChange)]) {
        if !world.contains_resource::<Assets<Excerpt>>() {
            return;
        }
        let Preferences { music, voice, effects, .. } = *world.resource();
        let master = world.get_resource::<GlobalVolume>().map_or(Volume::Linear(1.0), |global| global.volume);
        let volume = |sound: usize, gain: f64| {
            let bus = match scene.stage.sounds()[sound].bus {
                Bus::Music => music,
                Bus::Voice => voice,
                _ => effects,
            };
            Volume::Linear(gain as f32 * bus)
        };
        for &(id, change) in changes {
            match (change, self.0.get(&id).and_then(|&entity| world.get_mut::<AudioSink>(entity))) {
                (SoundChange::Start { sound, from, gain, rate }, _) => {
                    let shotlist::Sound { name, file, looped, .. } = scene.stage.sounds()[sound].clone();
                    if !shotlist::inspect::is_host_id(&file) {
                        let excerpt = Excerpt { files: scene.loaded.files.clone(), file, from, looped };
                        let source = AudioPlayer::<Excerpt>(world.add_asset(excerpt));
                        let settings = PlaybackSettings {
                            volume: volume(sound, gain),
                            speed: rate as f32,
                            ..PlaybackSettings::ONCE
                        };
                        self.0.insert(id, scene.spawn(world, (Name::new(name), source, settings)));
                    }
                }
                (SoundChange::Play { sound, gain, rate }, Some(mut sink)) => {
                    sink.set_volume(volume(sound, gain) * master);
                    sink.set_speed(rate as f32);
                    sink.play();
                }
                (SoundChange::Pause, Some(sink)) => sink.pause(),
                (SoundChange::Stop, _) => {
                    self.0.remove(&id).into_iter().for_each(|entity| _ = world.try_despawn(entity))
                }
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_starts_part_way_and_loops_from_the_beginning() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("ramp.wav");
        let mut wav =
            b"RIFF\x2c\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0data\x08\0\0\0".to_vec();
        wav.extend([0i16, 4096, 8192, 16384].into_iter().flat_map(i16::to_le_bytes));
        std::fs::write(&file, wav).unwrap();
        let excerpt = Excerpt { files: default(), file, from: 2.0 / 8000.0, looped: false };
        assert_eq!(excerpt.decoder().collect::<Vec<_>>(), [0.25, 0.25, 0.5, 0.5]);
        let left: Vec<_> = Excerpt { looped: true, ..excerpt }.decoder().step_by(2).take(7).collect();
        assert_eq!(left, [0.25, 0.5, 0.0, 0.125, 0.25, 0.5, 0.0]);
    }
}
