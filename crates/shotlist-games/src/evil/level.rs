//! The assets that playback needs, checked and found by id.

use std::collections::HashMap;

use super::events::Switchboard;
use super::{Archive, AssetId, Cam, Fly, Flythrough, Header, Marker, Readable};
use crate::error::{Error, Result};

/// Far beyond any level, and small enough that no product of two overflows an `f32`.
pub(super) const MAX_NUMBER: f32 = 1e9;

/// A level's cameras, markers, flights and links. Every number in it is finite and within ±1e9.
#[derive(Clone, Debug, Default)]
pub struct Level {
    pub(super) cameras: HashMap<AssetId, Cam>,
    pub(super) markers: HashMap<AssetId, Marker>,
    pub(super) flights: HashMap<AssetId, Fly>,
    /// The FLY that each flythrough object plays.
    pub(super) flythroughs: HashMap<AssetId, AssetId>,
    pub(super) switchboard: Switchboard,
}

impl Level {
    /// A level with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds every CAM, MRKR, FLY and flythrough of an archive. A level is usually one HIP and one HOP.
    ///
    /// The error is about the first that cannot be played. The others are added all the same.
    pub fn add_archive(&mut self, archive: &Archive) -> Result<(), Error> {
        self.add_playable(archive).into_iter().next().map_or(Ok(()), Err)
    }

    /// Adds what can be played, and says what is wrong with the rest.
    pub(super) fn add_playable(&mut self, archive: &Archive) -> Vec<Error> {
        let assets = archive.assets().filter(|asset| archive.is_readable(asset.id()));
        let faults = assets.filter_map(|asset| {
            let added = archive.decode(asset.id()).map(|readable| self.add(asset.id(), readable));
            added.and_then(|added| added.map_err(|error| error.within(asset.to_string()))).err()
        });
        faults.collect()
    }

    fn add(&mut self, id: AssetId, asset: Readable) -> Result<()> {
        match asset {
            Readable::Cam(cam) => self.add_camera(Cam { header: Header { id, ..cam.header }, ..cam }),
            Readable::Marker(marker) => self.add_marker(id, marker),
            Readable::Fly(fly) => self.add_flight(id, fly),
            Readable::Flythrough(flythrough) => {
                self.add_flythrough(&flythrough);
                Ok(())
            }
        }
    }

    /// Adds a camera, in place of any with its id.
    pub fn add_camera(&mut self, cam: Cam) -> Result<(), Error> {
        cam.check()?;
        self.add_object(&cam.header);
        self.cameras.insert(cam.header.id, cam);
        Ok(())
    }

    /// Adds a marker.
    pub fn add_marker(&mut self, id: AssetId, marker: Marker) -> Result<(), Error> {
        check_playable(0, &marker.position, "the position")?;
        self.markers.insert(id, marker);
        Ok(())
    }

    /// Adds a flight.
    pub fn add_flight(&mut self, id: AssetId, fly: Fly) -> Result<(), Error> {
        fly.check()?;
        self.flights.insert(id, fly);
        Ok(())
    }

    /// Adds the object that starts a flight.
    pub fn add_flythrough(&mut self, flythrough: &Flythrough) {
        self.add_object(&flythrough.header);
        self.flythroughs.insert(flythrough.header.id, flythrough.fly);
    }

    /// Adds an object that only passes events on, such as a trigger.
    pub fn add_object(&mut self, header: &Header) {
        self.switchboard.add(header);
    }

    /// The ends of a camera's rail, if it names two markers and both are here.
    pub(super) fn rail(&self, cam: &Cam) -> Option<[[f32; 3]; 2]> {
        let [first, second] = cam.markers.map(|id| self.markers.get(&id).filter(|_| id != AssetId::NONE));
        Some([first?.position, second?.position])
    }
}

/// `numbers` are stored from `offset` on.
pub(super) fn check_playable(offset: usize, numbers: &[f32], what: &str) -> Result<()> {
    match numbers.iter().position(|number| !(-MAX_NUMBER..=MAX_NUMBER).contains(number)) {
        Some(index) => {
            let cause = format!("{what} holds {:e}; expected a number within ±{MAX_NUMBER:e}", numbers[index]);
            Err(Error::at(offset + 4 * index, cause))
        }
        None => Ok(()),
    }
}
