//! Finds what is wrong with a Shotlist film before anyone watches it.

mod finding;

pub use finding::Finding;

use shotlist::{Stage, Time};
use shotlist_scene::Assets;

/// Everything that is wrong with a film, in playing order. `assets` is the world that the stage was prepared in.
pub fn check(stage: &Stage, _assets: &Assets) -> Vec<Finding> {
    let finding = |warning: &shotlist::Diagnostic| Finding {
        code: "missing-file",
        shot: 0,
        time: Time::ZERO,
        frame: 0,
        value: None,
        diagnostic: warning.clone(),
    };
    stage.warnings().iter().map(finding).collect()
}
