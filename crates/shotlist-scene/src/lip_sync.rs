//! Mouth shapes from the sound of a voice. Loudness opens the mouth, and the balance of four bands picks the vowel.

use crate::{AssetError, SoundFile};
use shotlist_pose::{Mouth, Visemes};

/// The middles of the bands in hertz: a closed vowel's first resonance, an open one's, a front vowel's second, and hiss.
const BANDS: [f64; 4] = [320.0, 800.0, 2200.0, 5500.0];
/// A band's frequency over its width.
const SHARPNESS: f64 = 2.0;
/// Below this share of the voice's usual level, it is silent.
const SILENCE: f64 = 0.08;

/// A state-variable band-pass filter.
struct Band {
    gain: f64,
    state: [f64; 2],
}

impl Band {
    fn pass(&mut self, sample: f64) -> f64 {
        let (gain, [first, second]) = (self.gain, self.state);
        let band = (first + gain * (sample - second)) / (1.0 + gain * (gain + 1.0 / SHARPNESS));
        self.state = [2.0 * band - first, second + 2.0 * gain * band];
        band
    }
}

pub(crate) fn listen(mut sound: SoundFile) -> Result<Mouth, AssetError> {
    let rate = f64::from(sound.rate());
    let mut bands =
        BANDS.map(|hertz| Band { gain: libm::tan(std::f64::consts::PI * (hertz / rate).min(0.45)), state: [0.0; 2] });
    let (mut powers, mut frames, mut heard) = (Vec::<[f64; 4]>::new(), Vec::new(), 0.0);
    while sound.read(&mut frames)? {
        for [left, right] in frames.drain(..) {
            // The offset keeps silence from decaying into numbers so small that they are slow.
            let (step, sample) = ((heard * Mouth::RATE / rate) as usize, f64::from(left + right) + 1e-9);
            powers.resize(step + 1, [0.0; 4]);
            powers[step].iter_mut().zip(&mut bands).for_each(|(power, band)| *power += band.pass(sample).powi(2));
            heard += 1.0;
        }
    }
    let level = |powers: &[f64; 4]| powers.iter().sum::<f64>().sqrt();
    let mut levels: Vec<f64> = powers.iter().map(level).collect();
    levels.sort_by(f64::total_cmp);
    let loudest = levels.last().copied().unwrap_or(0.0);
    let usual = levels.get(levels.len() * 9 / 10).copied().unwrap_or(0.0).max(0.3 * loudest).max(1e-3);
    Ok(Mouth::new(&Vec::from_iter(powers.iter().map(|own| shape(own.map(f64::sqrt), level(own) / usual)))))
}

fn shape([closed, open, front, hiss]: [f64; 4], level: f64) -> Visemes {
    let share = |part: f64, rest: f64| (2.0 * part / (part + rest + 1e-12) - 0.4).clamp(0.0, 1.0);
    let effort = ((level - SILENCE) / (1.0 - SILENCE)).clamp(0.0, 1.0).sqrt();
    let (is_open, is_front, is_hiss) = (share(open, closed), share(1.6 * front, open), share(hiss, closed + open));
    let (voiced, back) = (effort * (1.0 - is_hiss), (1.0 - is_open) * (1.0 - is_front));
    [
        voiced * is_open * (1.0 - is_front),
        voiced * (1.0 - is_open) * is_front + 0.7 * effort * is_hiss,
        voiced * back * (1.0 - is_open),
        voiced * is_open * is_front,
        voiced * back * is_open,
        0.0,
        0.0,
    ]
}
