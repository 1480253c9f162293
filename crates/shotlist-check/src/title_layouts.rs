//! Lays out the text of every title once, so that checks can measure it.

use shotlist::{Film, Title};
use shotlist_scene::{AssetError, Assets};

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
        Self { layouts: film.titles().iter().map(layout).collect(), by_shot }
    }
}
