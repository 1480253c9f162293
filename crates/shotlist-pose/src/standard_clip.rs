//! The standard clips, and finding them among a model's own.

use crate::words::words;

/// A clip that characters are expected to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "they are what they say")]
pub enum StandardClip {
    Idle,
    Walk,
    Run,
    Talk,
    SitDown,
    Sit,
    StandUp,
}

/// Words that say nothing of what a clip is.
const FILLERS: [&str; 12] =
    ["a", "anim", "animation", "chair", "cycle", "f", "forward", "fwd", "in", "loop", "place", "inplace"];

impl StandardClip {
    /// Every one, with its name.
    pub const NAMED: [(&str, Self); 7] = [
        ("idle", Self::Idle),
        ("walk", Self::Walk),
        ("run", Self::Run),
        ("talk", Self::Talk),
        ("sit-down", Self::SitDown),
        ("sit", Self::Sit),
        ("stand-up", Self::StandUp),
    ];

    /// The one with a standard name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::NAMED.iter().find(|known| known.0 == name).map(|known| known.1)
    }

    /// Its standard name.
    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    /// What it may be called, best first.
    fn aliases(self) -> &'static [&'static str] {
        match self {
            Self::Idle => &[
                "idle",
                "standingidle",
                "idlestanding",
                "standidle",
                "breathingidle",
                "idlebreathing",
                "idleneutral",
                "unarmedidle",
                "stand",
                "standing",
            ],
            Self::Walk => &["walk", "walking", "standardwalk", "unarmedwalk"],
            Self::Run => &["run", "running", "jog", "jogging", "sprint"],
            Self::Talk => &["talk", "talking", "idletalking", "idletalk", "speak", "speaking", "chat"],
            Self::SitDown => &["sitdown", "sittingdown", "sittingenter", "sitenter", "standtosit", "sit", "sitting"],
            Self::Sit => &["sitidle", "sittingidle", "seatedidle", "seated", "sit", "sitting"],
            Self::StandUp => {
                &["sitstandup", "sittingexit", "sitexit", "sittostand", "standup", "standingup", "stand", "standing"]
            }
        }
    }

    /// The index of the best of some clips. `rise` gives how far a clip's hips rise, as a share of their height, which
    /// tells a clip of sitting down from one of being seated when both are called "sitting".
    pub fn find<'a>(self, names: impl Iterator<Item = &'a str>, rise: impl Fn(usize) -> f64) -> Option<usize> {
        // Blender puts the rig's name and a bar before a clip's.
        let mut names: Vec<Vec<String>> = names.map(|name| words(name.rsplit('|').next().unwrap_or(name))).collect();
        // A word that starts every name is the character's.
        while names.len() > 1
            && names.iter().all(|words| words.len() > 1 && words[0] == names[0][0])
            && !self.aliases().contains(&names[0][0].as_str())
        {
            names.iter_mut().for_each(|words| _ = words.remove(0));
        }
        let plain: Vec<String> = names
            .iter()
            .map(|words| words.iter().filter(|word| !FILLERS.contains(&word.as_str())).map(String::as_str).collect())
            .collect();
        let fits = |clip: usize, alias: &str| match self {
            _ if !["sit", "sitting", "stand", "standing"].contains(&alias) => true,
            Self::SitDown => rise(clip) < -0.1,
            Self::StandUp => rise(clip) > 0.1,
            _ => rise(clip).abs() <= 0.1,
        };
        self.aliases()
            .iter()
            .find_map(|&alias| (0..plain.len()).find(|&clip| plain[clip] == alias && fits(clip, alias)))
    }
}
