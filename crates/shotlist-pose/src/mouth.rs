//! How a mouth moves through one recording, and the morph targets that show that on a face.

use crate::rig::Rig;

/// The weights of `aa`, `ih`, `ou`, `ee` and `oh`, then of closed lips as in m, and of a bitten lip as in f.
pub type Visemes = [f64; 7];

/// How far each of those opens the jaw.
const OPENING: Visemes = [1.0, 0.3, 0.35, 0.55, 0.75, 0.0, 0.08];

/// The shapes of a mouth at even steps of time. Each is followed by how stressed the speech is about then.
#[derive(Debug, Default, PartialEq)]
pub struct Mouth(Vec<[u8; 8]>);

fn alone(viseme: usize, weight: f64) -> Visemes {
    std::array::from_fn(|index| if index == viseme { weight } else { 0.0 })
}

fn opening(shape: &Visemes) -> f64 {
    shape.iter().zip(OPENING).map(|(weight, opening)| weight * opening).sum()
}

impl Mouth {
    /// How many shapes a second it holds.
    pub const RATE: f64 = 50.0;
    /// Lips move this many seconds before their sound is heard.
    const LEAD: f64 = 0.05;

    /// It smooths the shapes, as lips would.
    pub fn new(shapes: &[Visemes]) -> Self {
        let mean = |at: usize, reach: usize, of: &dyn Fn(&Visemes) -> f64| {
            let near = at.saturating_sub(reach)..(at + reach + 1).min(shapes.len());
            near.map(|other| (reach + 1 - other.abs_diff(at)) as f64 * of(&shapes[other])).sum::<f64>()
                / ((reach + 1) * (reach + 1)) as f64
        };
        let weight =
            |at, index| if index < 7 { mean(at, 2, &|shape| shape[index]) } else { 1.6 * mean(at, 9, &opening) };
        Self(
            (0..shapes.len())
                .map(|at| std::array::from_fn(|index| (255.0 * weight(at, index)).round() as u8))
                .collect(),
        )
    }

    /// Its shapes, as a take saves them.
    pub fn bytes(&self) -> &[u8] {
        self.0.as_flattened()
    }

    /// The mouth that [`bytes`](Self::bytes) came from.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(bytes.as_chunks().0.to_vec())
    }

    /// A guess from the spelling, for a line that has no recording.
    pub fn of_text(text: &str, seconds: f64) -> Self {
        let shape = |letter: char| match letter {
            'a' => alone(0, 0.9),
            'e' => alone(3, 0.8),
            'i' | 'y' => alone(1, 0.8),
            'o' => alone(4, 0.9),
            'u' | 'w' => alone(2, 0.8),
            'm' | 'b' | 'p' => alone(5, 1.0),
            'f' | 'v' => alone(6, 1.0),
            _ if letter.is_ascii_alphanumeric() => alone(1, 0.3),
            _ if letter.is_alphabetic() => alone(letter as usize % 5, 0.8),
            _ => [0.0; 7],
        };
        let (letters, steps) =
            (Vec::from_iter(text.to_lowercase().chars().map(shape)), (seconds.min(600.0) * Self::RATE) as usize);
        Self::new(&Vec::from_iter((0..steps).filter_map(|step| letters.get(step * letters.len() / steps).copied())))
    }

    /// Reads Rhubarb Lip Sync's rows of seconds and a shape's letter. The error names the row.
    pub fn of_rhubarb(text: &str) -> Result<Self, String> {
        let (mut shapes, mut current) = (Vec::new(), [0.0; 7]);
        for (index, row) in text.lines().enumerate().filter(|(_, row)| !row.trim().is_empty()) {
            let wrong =
                || format!("line {} is not seconds, up to 3600, and then one of the letters A to H or X", index + 1);
            let (seconds, letter) = row.trim().split_once(char::is_whitespace).ok_or_else(wrong)?;
            let seconds: f64 =
                seconds.parse().ok().filter(|seconds| (0.0..=3600.0).contains(seconds)).ok_or_else(wrong)?;
            shapes.resize(shapes.len().max((seconds * Self::RATE).round() as usize), current);
            let known = [
                ("A", 5, 1.0),
                ("B", 1, 0.7),
                ("C", 3, 1.0),
                ("D", 0, 1.0),
                ("E", 4, 1.0),
                ("F", 2, 1.0),
                ("G", 6, 1.0),
                ("H", 0, 0.5),
                ("X", 0, 0.0),
            ];
            current = known
                .iter()
                .find(|known| known.0 == letter.trim())
                .map(|known| alone(known.1, known.2))
                .ok_or_else(wrong)?;
        }
        shapes.extend([current; 3]);
        Ok(Self::new(&shapes))
    }

    /// The shape some seconds into the sound, and the stress, from 0 to 1. Outside the sound the mouth is at rest.
    pub fn at(&self, seconds: f64) -> (Visemes, f64) {
        let step = (seconds + Self::LEAD) * Self::RATE;
        let [from, to] = [0.0, 1.0].map(|next| {
            self.0.get((step.floor() + next) as usize).filter(|_| step + next >= 0.0).copied().unwrap_or_default()
        });
        let weight = |index: usize| {
            (f64::from(from[index]) + (f64::from(to[index]) - f64::from(from[index])) * (step - step.floor())) / 255.0
        };
        (std::array::from_fn(weight), weight(7))
    }

    /// How far a shape opens the jaw, from 0 to 1.
    pub fn opening(shape: &Visemes) -> f64 {
        opening(shape).min(1.0)
    }
}

/// The morph targets that speak, each with the share that it takes of every viseme.
#[derive(Debug, Default)]
pub struct Lips(Vec<(usize, Visemes)>);

impl Lips {
    /// It finds visemes or VRM's vowels, or else ARKit's jaw and lips.
    pub fn find(rig: &Rig) -> Self {
        let visemes: [&[&str]; 7] = [
            &["visemeaa", "aa", "mtha", "a"],
            &["visemei", "visemeih", "ih", "mthi", "i"],
            &["visemeu", "visemeou", "ou", "mthu", "u"],
            &["visemee", "ee", "mthe", "e"],
            &["visemeo", "visemeoh", "oh", "mtho", "o"],
            &["visemepp", "pp"],
            &["visemeff", "ff"],
        ];
        let found = visemes.map(|names| rig.expression(names));
        // A lone `A` or `O` could be anything, so it takes three vowels to make a set.
        if found[..5].iter().filter(|morphs| !morphs.is_empty()).count() >= 3 {
            return Self(
                found
                    .iter()
                    .enumerate()
                    .flat_map(|(viseme, morphs)| morphs.iter().map(move |&morph| (morph, alone(viseme, 1.0))))
                    .collect(),
            );
        }
        let (wide, pressed) = ([0.0, 0.4, 0.0, 0.5, 0.0, 0.0, 0.1], alone(5, 0.6));
        let parts: [(&[&str], Visemes); 8] = [
            (&["jawopen", "mouthopen", "visemeaa", "aa"], OPENING.map(|share| 0.7 * share)),
            (&["mouthfunnel"], [0.0, 0.0, 0.3, 0.0, 0.6, 0.0, 0.0]),
            (&["mouthpucker"], alone(2, 0.8)),
            (&["mouthstretchleft", "mouthstretchl"], wide),
            (&["mouthstretchright", "mouthstretchr"], wide),
            (&["mouthpressleft", "mouthpressl"], pressed),
            (&["mouthpressright", "mouthpressr"], pressed),
            (&["mouthrolllower"], alone(6, 0.7)),
        ];
        Self(
            parts
                .iter()
                .flat_map(|(names, shares)| rig.expression(names).into_iter().map(|morph| (morph, *shares)))
                .collect(),
        )
    }

    /// Whether the face has none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Raises a pose's morph weights to show a shape.
    pub fn show(&self, shape: &Visemes, morphs: &mut [f64]) {
        for (morph, shares) in &self.0 {
            morphs[*morph] = morphs[*morph]
                .max(shares.iter().zip(shape).map(|(share, weight)| share * weight).sum::<f64>().min(1.0));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Lips, alone};
    use crate::rig::{Morph, Rig};

    /// The weights that a wide `aa` and a puckered `ou` give to morphs with these names.
    fn shown(names: &str) -> [Vec<f64>; 2] {
        let morphs = names.split(' ').map(|name| Morph { name: name.to_owned(), node: 0, rest: 0.0 }).collect();
        let rig = Rig { morphs, ..Rig::default() };
        [0, 2].map(|viseme| {
            let mut weights = vec![0.0; rig.morphs.len()];
            Lips::find(&rig).show(&alone(viseme, 1.0), &mut weights);
            weights
        })
    }

    #[test]
    fn each_naming_scheme_is_found_and_a_face_with_two_uses_one() {
        for names in [
            "viseme_aa viseme_U viseme_O jawOpen",
            "Face.Fcl_MTH_A Face.Fcl_MTH_U Face.Fcl_MTH_O Smile",
            "aa ou oh blink",
        ] {
            assert_eq!(shown(names), [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0]], "{names}");
        }
        let [wide, puckered] = shown("jawOpen mouthPucker Variant_A");
        assert!(wide[0] > 0.5 && wide[1..] == [0.0; 2] && puckered[1] > 0.5 && puckered[0] < 0.3);
    }
}
