//! Keeps an engine's sounds in step with the playhead.

use shotlist::{Player, Time};

/// A sound that is this many seconds from where it should be is started again.
const DRIFT: f64 = 0.25;
/// A sound that is due within this many seconds plays from its beginning, so that its attack is not cut off.
const JUST_DUE: f64 = 0.1;
const FASTEST: f64 = 8.0;

/// The host's clocks at one picture.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// The game's time, which the film follows.
    pub now: Time,
    /// Real time, which sounds follow.
    pub wall: Time,
    /// How fast the game's time is running.
    pub speed: f64,
}

impl Clock {
    /// For a game whose time is real time.
    pub fn real(now: Time) -> Self {
        Self { now, wall: now, speed: 1.0 }
    }
}

/// One thing to do to a playing of a sound. `sound` is an index into the stage's sounds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are described by their variants")]
pub enum SoundChange {
    /// Start it, `from` some seconds into its file.
    Start { sound: usize, from: f64, gain: f64, rate: f64 },
    /// Play on with this gain and rate, from where it is paused if it is.
    Play { sound: usize, gain: f64, rate: f64 },
    /// Pause it, if it is not paused.
    Pause,
    /// Stop it for good.
    Stop,
}

/// The sounds that an engine has been told to play.
#[derive(Default)]
pub struct Mixer {
    playing: Vec<Playing>,
    started: u32,
    wall: Time,
}

struct Playing {
    id: u32,
    /// Its index and its start. After a choice, an index alone may stand for another sound.
    sound: (usize, Time),
    /// The film time that it has reached by the wall clock.
    reached: f64,
}

impl Mixer {
    /// Lists what the player's last update asks for. Each playing has a number that is not used again.
    pub fn follow(&mut self, player: &Player, clock: Clock, changes: &mut Vec<(u32, SoundChange)>) {
        let Some((stage, frame)) = player.stage().zip(player.frame()) else { return self.stop(changes) };
        let speed = if player.is_paused() { 0.0 } else { (player.rate() * clock.speed).clamp(0.0, FASTEST) };
        let passed = speed * (clock.wall - std::mem::replace(&mut self.wall, clock.wall)).seconds();
        let (now, key) = (frame.time.seconds(), |sound: usize| (sound, stage.sounds()[sound].start));
        self.playing.retain_mut(|playing| {
            playing.reached += passed;
            let is_due = frame.sounds.iter().any(|state| key(state.sound) == playing.sound);
            let goes_on = is_due && (playing.reached - now).abs() < DRIFT;
            changes.extend((!goes_on).then_some((playing.id, SoundChange::Stop)));
            goes_on
        });
        for state in &frame.sounds {
            let (sound, gain, rate) = (state.sound, state.gain, speed * state.rate);
            match self.playing.iter().find(|playing| playing.sound == key(sound)) {
                Some(playing) if rate > 0.0 => changes.push((playing.id, SoundChange::Play { sound, gain, rate })),
                Some(playing) => changes.push((playing.id, SoundChange::Pause)),
                None if rate > 0.0 => {
                    let written = &stage.sounds()[sound];
                    let late = Some(now - written.start.seconds()).filter(|&late| late < JUST_DUE);
                    let from = late.map_or(state.position, |_| written.offset);
                    self.started = self.started.wrapping_add(1);
                    self.playing.push(Playing {
                        id: self.started,
                        sound: key(sound),
                        reached: now - late.unwrap_or(0.0),
                    });
                    changes.push((self.started, SoundChange::Start { sound, from, gain, rate }));
                }
                None => {}
            }
        }
    }

    /// Lists what it takes to fall silent.
    pub fn stop(&mut self, changes: &mut Vec<(u32, SoundChange)>) {
        changes.extend(self.playing.drain(..).map(|playing| (playing.id, SoundChange::Stop)));
    }
}
