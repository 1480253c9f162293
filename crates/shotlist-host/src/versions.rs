//! The versions of a film: its languages, castings and places.

use shotlist::{Film, Options};

/// One way to play a film, apart from its route.
#[derive(Clone, Copy, Default)]
#[expect(missing_docs, reason = "the fields are named for their options")]
pub struct Version<'a> {
    pub language: Option<&'a str>,
    pub casting: &'a [(String, String)],
    pub place: Option<&'a str>,
}

/// Each language with each cast, in each place.
pub fn every_version(film: &Film) -> Vec<Version<'_>> {
    // Subtitles alone are all checked at once. Only lines make a film differ by language.
    let spoken = film.script(true).iter().map(|line| line.delivery.texts.len()).max().unwrap_or(0);
    let languages = or_none(film.languages()[..spoken].iter().map(String::as_str));
    let castings = [&[][..]].into_iter().chain(film.castings().iter().map(Vec::as_slice));
    let mut versions = Vec::new();
    for casting in castings {
        for place in or_none(film.places()) {
            versions.extend(languages.iter().map(|&language| Version { language, casting, place }));
        }
    }
    versions
}

fn or_none<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Option<&'a str>> {
    Some(Vec::from_iter(names.map(Some))).filter(|names| !names.is_empty()).unwrap_or(vec![None])
}

impl Version<'_> {
    /// Some options, with this version's in their place.
    pub fn options(&self, given: &Options) -> Options {
        let options = self.language.into_iter().fold(given.clone(), Options::language);
        let options = self.place.into_iter().fold(options, Options::place);
        self.casting.iter().fold(options, |options, (actor, character)| options.cast(actor, character))
    }

    /// The flags that give this version along a route.
    pub fn flags(&self, route: &[String]) -> String {
        let language = self.language.map(|name| format!(" --language {name}"));
        let cast = self.casting.iter().map(|(actor, character)| format!(" --cast {actor}={character}"));
        let rest = [
            self.place.map(|name| format!(" --place {name}")),
            (!route.is_empty()).then(|| format!(" --choose {}", route.join(","))),
        ];
        language.into_iter().chain(cast).chain(rest.into_iter().flatten()).collect()
    }
}
