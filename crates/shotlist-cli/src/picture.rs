//! What `render` and `sheet` share: how to draw a frame, and the progress bar.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use shotlist::{Film, Fit};
use shotlist_render::Options;

#[derive(clap::Args)]
pub struct PictureArgs {
    /// Samples of each frame; above 1, they give motion blur and depth of field
    #[arg(long, value_name = "N", default_value_t = 1)]
    samples: u32,
    /// Leave edges jagged, which is faster
    #[arg(long)]
    no_antialias: bool,
    /// When the size is not the film's shape: add bars, keep the height or keep the width [default: the film's own]
    #[arg(long, value_name = "POLICY", value_parser = fit())]
    fit: Option<Fit>,
    /// Show no subtitles
    #[arg(long)]
    no_subtitles: bool,
}

impl PictureArgs {
    pub fn options(&self, size: [u32; 2]) -> Options {
        let mut options = Options::new(size);
        (options.samples, options.antialias, options.fit) = (self.samples, !self.no_antialias, self.fit);
        options.subtitles = !self.no_subtitles;
        options
    }
}

fn fit() -> impl TypedValueParser<Value = Fit> {
    let named = |name: String| Fit::NAMED.iter().find(|named| named.0 == name).map_or(Fit::Bars, |named| named.1);
    PossibleValuesParser::new(Fit::NAMED.iter().map(|named| named.0)).map(named)
}

/// The even size of the film's shape whose longer side is as given.
pub fn natural_size(film: &Film, longer: u32) -> [u32; 2] {
    let shares = [film.aspect().min(1.0), film.aspect().recip().min(1.0)];
    shares.map(|share| 2 * ((0.5 * share * f64::from(longer)).round() as u32).max(1))
}

/// A bar on standard error, shown only if that is a terminal.
pub fn progress(frames: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:32} {pos}/{len} {msg}, {eta} left").expect("the template is valid");
    ProgressBar::new(frames).with_message("frames").with_style(style).with_finish(ProgressFinish::AndClear)
}
