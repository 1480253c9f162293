//! Which speaker each channel is for, and how they fold down to two.

use symphonia::core::audio::Channels;

/// A speaker's short name, and how much of it goes to the left and to the right.
type Speaker = (&'static str, [f32; 2]);

const HALF_POWER: f32 = std::f32::consts::FRAC_1_SQRT_2;

/// They are in the order of the bits of a WAV's channel mask. The shares are those of ITU-R BS.775, which drops the
/// low-frequency channel. It does not cover the speakers overhead, which are treated as surrounds.
const SPEAKERS: [Speaker; 18] = [
    ("FL", [1.0, 0.0]),
    ("FR", [0.0, 1.0]),
    ("FC", [HALF_POWER; 2]),
    ("LFE", [0.0; 2]),
    ("BL", [HALF_POWER, 0.0]),
    ("BR", [0.0, HALF_POWER]),
    ("FLC", [1.0, 0.0]),
    ("FRC", [0.0, 1.0]),
    ("BC", [0.5; 2]),
    ("SL", [HALF_POWER, 0.0]),
    ("SR", [0.0, HALF_POWER]),
    ("TC", [0.5; 2]),
    ("TFL", [HALF_POWER, 0.0]),
    ("TFC", [0.5; 2]),
    ("TFR", [0.0, HALF_POWER]),
    ("TBL", [HALF_POWER, 0.0]),
    ("TBC", [0.5; 2]),
    ("TBR", [0.0, HALF_POWER]),
];
const MONO: Speaker = ("mono", [1.0; 2]);
const UNKNOWN: Speaker = ("?", [0.5; 2]);

/// The speakers of a file that does not name its own, for two channels and up.
const USUAL: [&str; 7] = [
    "FL FR",
    "FL FR FC",
    "FL FR BL BR",
    "FL FR FC BL BR",
    "FL FR FC LFE BL BR",
    "FL FR FC LFE BC SL SR",
    "FL FR FC LFE BL BR SL SR",
];
/// The same for Vorbis and Opus, which have an order of their own.
const VORBIS: [&str; 7] = [
    "FL FR",
    "FL FC FR",
    "FL FR BL BR",
    "FL FC FR BL BR",
    "FL FC FR BL BR LFE",
    "FL FC FR SL SR BC LFE",
    "FL FC FR SL SR BL BR LFE",
];

/// There is a speaker for each channel, and at least one.
pub(super) struct Layout(Vec<Speaker>);

impl Layout {
    pub fn of(channels: &Channels) -> Self {
        Self::masked(if let Channels::Positioned(mask) = channels { mask.bits() } else { 0 }, channels.count())
    }

    /// The speakers in a channel mask, or the usual ones if it does not name one for each channel.
    pub fn masked(mask: u64, channels: usize) -> Self {
        if channels < 2 || mask.count_ones() as usize != channels {
            return Self::listed(&USUAL, channels);
        }
        let bits = (0..u64::BITS as usize).filter(|&bit| mask >> bit & 1 == 1);
        Self(bits.map(|bit| SPEAKERS.get(bit).copied().unwrap_or(UNKNOWN)).collect())
    }

    pub fn vorbis(channels: usize) -> Self {
        Self::listed(&VORBIS, channels)
    }

    fn listed(lists: &[&str; 7], channels: usize) -> Self {
        let Some(index) = channels.checked_sub(2) else { return Self(vec![MONO]) };
        let named =
            lists[index.min(6)].split(' ').filter_map(|name| SPEAKERS.into_iter().find(|known| known.0 == name));
        Self(named.chain(std::iter::repeat(UNKNOWN)).take(channels).collect())
    }

    pub fn channels(&self) -> usize {
        self.0.len()
    }

    pub fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|speaker| speaker.0).collect()
    }

    /// One frame as left and right.
    pub fn fold(&self, frame: &[f32]) -> [f32; 2] {
        [0, 1].map(|side| frame.iter().zip(&self.0).map(|(sample, (_, shares))| sample * shares[side]).sum())
    }
}
