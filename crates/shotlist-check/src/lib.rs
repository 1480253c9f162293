//! Finds what is wrong with a Shotlist film before anyone watches it.
//!
//! [`check`] reads a film's keys and cues, compares the two sides of every cut, and samples every shot four times a
//! frame. It draws nothing.
//!
//! ```
//! let film = shotlist::Film::parse(r#"
//!     format = 1
//!     actors.rock.shape.sphere = 5
//!     shots = [{ name = "wide", length = 2, camera.position = [0, 0, 4] }]
//! "#)?;
//! let assets = shotlist_scene::Assets::new();
//! let findings = shotlist_check::check(&film.prepare(&assets)?, &assets);
//! assert_eq!(findings[0].code, "camera-inside");
//! assert_eq!(findings[0].value, Some(-1.0));
//! # Ok::<(), shotlist::Errors>(())
//! ```

mod checks;
mod code;
mod finding;
mod report;
mod staging;
mod survey;
mod sweep;
mod view;
mod words;

pub use finding::Finding;

use shotlist::Stage;
use shotlist_scene::Assets;

/// Everything that is wrong with a film, in playing order, less what its shots allow.
///
/// `assets` is the world that the stage was prepared in. The cost is that of sampling the film four times a frame,
/// shared among threads by shot.
pub fn check(stage: &Stage, assets: &Assets) -> Vec<Finding> {
    let survey = survey::Survey::new(stage, assets);
    let mut log = sweep::sweep(&survey);
    checks::whole_film(&survey, &mut log);
    log.report.findings(stage.film())
}

/// Every code that [`check`] can report.
pub fn codes() -> impl Iterator<Item = &'static str> {
    code::Code::ALL.iter().map(|code| code.name())
}
