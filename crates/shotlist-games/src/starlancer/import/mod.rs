//! From a mission to a film.

mod floor;
mod hazards;
mod paths;
mod rehearsal;
mod set;
mod shots;
mod take;
mod traffic;

use self::set::Set;
use super::{Mission, Screen, Script, TICKS_PER_SECOND};
use crate::convert::{self, Imported, rounded};
use crate::error::Error;

const PREFACE: &str =
    "A StarLancer mission. A frame is one of the game's ticks, and [x, y, z] here is (x, -y, -z) there.
Edit the paths, then write them back: shotlist export FILM --base OLD.dte -o NEW.dte";

/// A film of the shots that `script` asks for, in the order that a rehearsal of it plays them.
///
/// The film's camera at `n / 100` seconds is the [`Director`](super::Director)'s after `n` frames of one tick. On the
/// tick of a cut it has already moved on, so there the director's pose is the outgoing shot's end. Code that the
/// script's [`errors`](Script::errors) hide is left out.
pub fn import(mission: &Mission, script: &Script, title: &str) -> Result<Imported, Error> {
    let (takes, rehearsed) = rehearsal::rehearse(mission, script)?;
    if takes.is_empty() {
        return Err(Error::new("the mission has no curves and no director shots, so there is nothing to film"));
    }
    let mut set = Set::new(mission, &takes);
    let shots = shots::write(&mut set, &takes)?;
    let film = convert::film(title, TICKS_PER_SECOND).comment(PREFACE);
    let film = set.write(film.set("lens.fov", rounded(Screen::vertical_fov(), 4)).set("sky.stars", 1.0));
    let warnings = [script.warnings().to_vec(), rehearsed, hazards::find(mission, script, &takes)].concat();
    Imported::new(&shots.into_iter().fold(film, |film, shot| film.shot(shot)), warnings)
}
