//! Lays out the text of every title and subtitle once, so that checks can measure it.

use shotlist::{Film, Time, Title};
use shotlist_scene::{AssetError, Assets};
use std::collections::BTreeSet;

/// The measurements of one title's text.
pub struct Layout {
    pub bounds: [f64; 4],
    /// The characters that its font lacks.
    pub missing: Vec<char>,
}

/// The layout of every title, and for each shot the indices of the titles that it may show.
pub struct TitleLayouts {
    pub layouts: Vec<Result<Layout, AssetError>>,
    pub by_shot: Vec<Vec<usize>>,
    /// There is one for each language.
    pub missing_in_subtitles: Vec<Result<Option<Missing>, AssetError>>,
}

/// The letters of one language's subtitles that no font has, and when the first of them shows.
type Missing = (Time, BTreeSet<char>);

fn missing_in_subtitles(film: &Film, language: usize, assets: &Assets) -> Result<Option<Missing>, AssetError> {
    let font = assets.subtitle_font(film, language)?;
    let (mut missing, mut seen): (Option<Missing>, BTreeSet<char>) = Default::default();
    for line in film.subtitles().iter().filter(|line| line.language == language) {
        // Shaping is slow, and after the first few lines most have no letter that has not been seen.
        let known = seen.len();
        seen.extend(line.text.chars().filter(|letter| !letter.is_ascii()));
        for &letter in if seen.len() > known { font.line(&line.text) } else { Default::default() }.missing() {
            missing.get_or_insert((line.start, BTreeSet::new())).1.insert(letter);
        }
    }
    Ok(missing)
}

impl TitleLayouts {
    pub fn new(film: &Film, assets: &Assets) -> Self {
        let mut by_shot = vec![Vec::new(); film.shots().len()];
        for (index, Title { window: [first, .., gone], .. }) in film.titles().iter().enumerate() {
            // A fade with a head start shows the title before its first moment, by at most the length of the fade.
            let lead = film.titles()[index].window[1] - *first;
            (film.shot_at(*first - lead)..=film.shot_at(*gone)).for_each(|shot| by_shot[shot].push(index));
        }
        let layout = |title: &Title| {
            let block = assets.font(title.font.as_deref())?.title(title);
            Ok(Layout { bounds: block.bounds(), missing: block.missing().to_vec() })
        };
        let missing_in_subtitles =
            (0..film.languages().len()).map(|language| missing_in_subtitles(film, language, assets)).collect();
        Self { layouts: film.titles().iter().map(layout).collect(), by_shot, missing_in_subtitles }
    }
}
