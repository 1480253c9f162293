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

// Modules import one way. From the bottom: words, code, finding, report, title_layouts, title_stats, film_context,
// shot_context, sample, shot_check, checks, sweep.
mod checks;
mod code;
mod film_context;
mod finding;
mod report;
mod sample;
mod shot_check;
mod shot_context;
mod sweep;
mod title_layouts;
mod title_stats;
mod words;

pub use finding::Finding;

use shotlist::Stage;
use shotlist_scene::Assets;

/// Everything that is wrong with a film, in playing order, less what its shots allow.
///
/// `assets` is the world that the stage was prepared in. The cost is that of sampling the film four times a frame,
/// shared among threads by shot.
pub fn check(stage: &Stage, assets: &Assets) -> Vec<Finding> {
    let stage = &stage.unanchored();
    let context = film_context::FilmContext::new(stage, assets);
    let mut log = sweep::sweep(&context);
    checks::whole_film(&context, &mut log);
    let mut findings = log.report.findings(stage.film());

    // A film that plays as a shot is checked by itself, since only it knows what its shots mean.
    for (inner, shots, first, delay) in stage.sequences() {
        findings.retain(|finding| !shots.contains(&finding.shot));
        let moved = |finding: Finding| {
            let (shot, time) = ((shots.start + finding.shot).checked_sub(first)?, finding.time + delay);
            shots.contains(&shot).then(|| Finding {
                shot,
                time,
                frame: stage.film().rate().frames_before(time),
                ..finding
            })
        };
        findings.extend(check(inner, assets).into_iter().filter_map(moved));
        findings.sort_by_key(|finding| finding.shot);
    }
    findings
}

/// Every code that [`check`] can report.
pub fn codes() -> impl Iterator<Item = &'static str> {
    code::Code::names()
}
