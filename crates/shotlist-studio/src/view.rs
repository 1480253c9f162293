//! Which of a film's languages, casts, places and routes is being looked at.

use serde::{Deserialize, Serialize};
use shotlist::{Film, Options};

/// Whatever is not given is as the command line had it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct View {
    pub language: Option<String>,
    /// An index into the film's `castings`.
    pub casting: Option<usize>,
    pub place: Option<String>,
    pub route: Option<Vec<String>>,
}

impl View {
    pub fn options(&self, given: &Options, film: &Film) -> Options {
        let options = self.language.as_deref().into_iter().fold(given.clone(), Options::language);
        let options = self.place.as_deref().into_iter().fold(options, Options::place);
        let cast = self.casting.and_then(|index| film.castings().get(index)).into_iter().flatten();
        let options = cast.fold(options, |options, (actor, character)| options.cast(actor, character));
        self.route.clone().into_iter().fold(options, Options::route)
    }
}
