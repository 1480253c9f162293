//! From cameras and flights to a film.

mod cam;
mod fly;

use shotlist::build::Table;
use shotlist_math::rotation;

use super::{Archive, AssetType, Cam, Fly, Game, Level, View};
use crate::convert::{self, Imported, Names, rounded};
use crate::error::{Error, Result, Warning};

const PREFACE: &str = "EvilEngine cameras, in the level's own coordinates.
Write one back: shotlist export FILM --shot NAME -o NAME.cam, or -o NAME.fly";

/// A film of one camera as `game` plays it. A lone camera has no markers, so it has no rail.
pub fn import_cam(cam: &Cam, name: &str, game: Game) -> Result<Imported, Error> {
    cam.check()?;
    let mut draft = Draft::new(name);
    draft.warnings = cam.warnings(name);
    if game == Game::Scooby && cam.transition.cubic().is_none() && cam.transition_time > 0.0 {
        let message = format!("camera {name} has a transition time but no curve: Scooby cuts to it, and BFBB glides");
        draft.warn("which-game", message);
    }
    draft.camera(cam, name, &Level::new(), game);
    draft.finish()
}

/// A film of one flight, with key `n` at `n / 30` seconds, a shot for each cut, and the authored lens.
pub fn import_fly(fly: &Fly, name: &str) -> Result<Imported, Error> {
    fly.check()?;
    let mut draft = Draft::new(name);
    draft.flight(fly, name)?;
    draft.finish()
}

/// A film of an archive's cameras and then its flights, each in order of name, as `game` plays them.
///
/// An asset that cannot be played is left out with a warning, unless that leaves nothing to film.
pub fn import_archive(archive: &Archive, title: &str, game: Game) -> Result<Imported, Error> {
    let mut level = Level::new();
    let mut faults = level.add_playable(archive);
    let mut assets: Vec<_> = archive.assets().collect();
    assets.sort_by_key(|asset| (asset.kind() == AssetType::FLY, asset.name(), asset.id()));
    let mut draft = Draft::new(title);
    draft.warnings = archive.warnings();
    for asset in assets {
        let name = if asset.name().is_empty() { asset.id().to_string() } else { asset.name().to_owned() };
        match (asset.kind(), level.cameras.get(&asset.id()), level.flights.get(&asset.id())) {
            (AssetType::CAM, Some(cam), _) => draft.camera(cam, &name, &level, game),
            (AssetType::FLY, _, Some(fly)) => {
                faults.extend(draft.flight(fly, &name).err().map(|error| error.within(asset.to_string())));
            }
            _ => {}
        }
    }
    if draft.shots.is_empty() && !faults.is_empty() {
        return Err(faults.swap_remove(0));
    }
    faults.iter().for_each(|fault| draft.warn("left-out", fault.to_string()));
    draft.finish()
}

/// A film on its way.
struct Draft {
    film: Table,
    shots: Vec<Table>,
    names: Names,
    warnings: Vec<Warning>,
}

impl Draft {
    fn new(title: &str) -> Self {
        let film = convert::film(title, Fly::RATE).comment(PREFACE);
        Self { film, shots: Vec::new(), names: Names::default(), warnings: Vec::new() }
    }

    fn warn(&mut self, code: &'static str, message: String) {
        self.warnings.push(Warning::new(code, message));
    }

    fn finish(self) -> Result<Imported> {
        if self.shots.is_empty() {
            return Err(Error::new("there is no camera and no flight key here, so there is nothing to film"));
        }
        Imported::new(&self.shots.into_iter().fold(self.film, Table::shot), self.warnings)
    }
}

/// Yaw, pitch and roll as a film takes them.
fn angles(view: &View) -> [f64; 3] {
    rotation::to_angles(view.film_pose().rotation).map(|degrees| rounded(degrees, 4))
}
