//! What is said in a film, and how its director is to cut that.

use super::Cover;
use shotlist_math::Time;
use shotlist_pose::Mouth;
use shotlist_text::Place;
use std::path::PathBuf;
use std::sync::Arc;

/// One line of dialogue, said over `start..end`. It is also among the film's sounds and subtitles.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// Its id, which is made from its speaker and its words if the script gives none.
    pub id: String,
    /// The name of the actor who says it, or the script's name for a voice that has no actor.
    pub who: String,
    /// The actor who says it, unless it is said off screen.
    pub actor: Option<usize>,
    /// The actor that it is said to.
    pub to: Option<usize>,
    /// Its words in the chosen language, or in the film's own if it has no translation.
    pub text: String,
    /// The film time at which it starts.
    pub start: Time,
    /// The film time at which it ends.
    pub end: Time,
    /// Where it is written.
    pub place: Place,
    /// The rest of it, which only Shotlist's own tools read.
    #[doc(hidden)]
    pub delivery: Delivery,
}

impl Line {
    /// When its words would run out if nothing stopped them. It is performed to that, since a stop comes unannounced.
    pub(crate) fn planned_end(&self) -> Time {
        self.delivery.live.map_or(self.end, |live| live.said)
    }
    pub(crate) fn has_words_in(&self, language: usize) -> bool {
        self.delivery.texts.get(language).is_some_and(Option::is_some)
    }

    /// Its words in a language, or else in the first that it has.
    #[doc(hidden)]
    pub fn words_in(&self, language: usize) -> &str {
        let texts = &self.delivery.texts;
        texts.get(language).into_iter().chain(texts).flatten().next().map_or("", String::as_str)
    }
}

/// How a line is delivered.
#[derive(Clone, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the other fields are named for the keys that they hold")]
pub struct Delivery {
    /// The speaker, as the script has it.
    pub speaker: String,
    /// Its words in each of the script's languages, of which the film's own is the first.
    pub texts: Vec<Option<String>>,
    /// Its other keys, as a sheet would have them.
    pub keys: Vec<(&'static str, String)>,
    /// The index of the language that it is heard in.
    pub heard: usize,
    /// Where its recording belongs, and the recording that is played.
    pub file: PathBuf,
    pub voice: Option<PathBuf>,
    /// Whether that is an id of the game's and no file, and where it is written.
    pub is_games: bool,
    pub voice_place: Place,
    pub mouth: Arc<Mouth>,
    /// Whether it is meant to start before the line before it ends.
    pub interrupts: bool,
    /// A clip to gesture with, or `Some(None)` to keep the hands still.
    pub gesture: Option<Option<String>>,
    pub expression: Option<String>,
    pub direction: String,
    pub size: Option<Cover>,
    pub live: Option<LiveDelivery>,
}

/// What is known of a line that a game fed in as it played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LiveDelivery {
    /// When it was given. Nothing of it may show before then.
    pub given: Time,
    /// When its words run out, and when the game moved on from it, which may be sooner or later.
    pub said: Time,
    pub stopped: Option<Time>,
    /// Where its speaker and its listener stood.
    pub places: [[f64; 3]; 2],
}

/// The film's `director`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pacing {
    pub pace: f64,
    pub closeness: f64,
    pub seed: u64,
}
