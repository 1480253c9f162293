//! The film's sounds, on Godot's buses.

use crate::film::Opened;
use godot::classes::audio_stream_wav::LoopMode;
use godot::classes::{AudioStream, AudioStreamPlayer, AudioStreamWav};
use godot::global::linear_to_db;
use godot::prelude::*;
use shotlist::{Bus, Stage};
use shotlist_host::SoundChange;
use std::collections::HashMap;
use std::path::PathBuf;

/// The quietest gain. Nothing at all would be minus infinity in decibels.
const SILENCE: f64 = 1e-5;

#[derive(Default)]
pub struct Sounds {
    /// The names of the buses for music, voices and effects.
    pub buses: [StringName; 3],
    /// The voices of live lines, by the ids that they were given.
    pub given: HashMap<PathBuf, Gd<AudioStream>>,
    playing: HashMap<u32, Gd<AudioStreamPlayer>>,
}

impl Sounds {
    pub fn change(
        &mut self,
        root: &mut Gd<Node3D>,
        film: &Opened,
        stage: &Stage,
        id: u32,
        change: SoundChange,
    ) -> Option<()> {
        match change {
            SoundChange::Start { sound, from, gain, rate } => {
                let sound = &stage.sounds()[sound];
                let stream = self.given.get(&sound.file).cloned().or_else(|| film.asset(&sound.file))?;
                let mut player = AudioStreamPlayer::new_alloc();
                player.set_stream(&if sound.looped { looping(&stream) } else { stream });
                player.set_bus(
                    &self.buses[[Bus::Music, Bus::Voice].iter().position(|&bus| bus == sound.bus).unwrap_or(2)],
                );
                adjust(&mut player, gain, rate);
                root.add_child(&player);
                player.play_ex().from_position(from as f32).done();
                self.playing.insert(id, player);
            }
            SoundChange::Play { gain, rate, .. } => adjust(self.playing.get_mut(&id)?, gain, rate),
            SoundChange::Pause => self.playing.get_mut(&id)?.set_stream_paused(true),
            SoundChange::Stop => {
                let mut player = self.playing.remove(&id).filter(|player| player.is_instance_valid())?;
                player.stop();
                player.queue_free();
            }
        }
        Some(())
    }
}

fn adjust(player: &mut Gd<AudioStreamPlayer>, gain: f64, rate: f64) {
    player.set_volume_db(linear_to_db(gain.max(SILENCE)) as f32);
    player.set_pitch_scale(rate as f32);
    if player.get_stream_paused() {
        player.set_stream_paused(false);
    }
}

fn looping(stream: &Gd<AudioStream>) -> Gd<AudioStream> {
    let mut copy = stream.duplicate_resource();
    match copy.clone().try_cast::<AudioStreamWav>() {
        Ok(mut wave) => {
            let samples = wave.get_length() * f64::from(wave.get_mix_rate());
            wave.set_loop_mode(LoopMode::FORWARD);
            wave.set_loop_end(samples as i32);
        }
        Err(_) => copy.set("loop", &true.to_variant()),
    }
    copy
}
