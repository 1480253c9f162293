//! The ships as they are now.

use glam::Vec3;

use super::{Angles, Mission, Ship};

/// The live state of a mission's ships, which the host moves and the director reads. Indices out of range are ignored.
#[derive(Clone, Debug)]
pub struct Fleet {
    ships: Vec<LiveShip>,
    player_in_transit: bool,
}

#[derive(Clone, Copy, Debug)]
struct LiveShip {
    authored: Vec3,
    authored_angles: Angles,
    position: Vec3,
    drawn: Vec3,
    angles: Angles,
    exists: bool,
    is_held: bool,
}

impl Fleet {
    /// Every ship, created at its authored pose.
    pub fn new(mission: &Mission) -> Self {
        Self::at_start(mission, 0..mission.ships().len())
    }

    /// The ships that the start part `created`, and the curves' ships. The rest are placeholders: at the origin, facing +Z.
    pub fn at_start(mission: &Mission, created: impl IntoIterator<Item = usize>) -> Self {
        let placeholder = |ship: &Ship| LiveShip {
            authored: ship.position.into(),
            authored_angles: ship.angles,
            position: Vec3::ZERO,
            drawn: Vec3::ZERO,
            angles: Angles::default(),
            exists: false,
            is_held: false,
        };
        let mut fleet = Self { ships: mission.ships().iter().map(placeholder).collect(), player_in_transit: false };
        created.into_iter().chain(mission.curve_ships()).for_each(|ship| fleet.create(ship));
        fleet
    }

    /// Creates a ship at its authored pose, unless it exists.
    pub fn create(&mut self, ship: usize) {
        if let Some(ship) = self.ships.get_mut(ship).filter(|ship| !ship.exists) {
            let angles = Angles::runtime(ship.authored_angles.forward());
            *ship = LiveShip { position: ship.authored, drawn: ship.authored, angles, exists: true, ..*ship };
        }
    }

    /// Whether a ship is more than a placeholder.
    pub fn exists(&self, ship: usize) -> bool {
        self.ships.get(ship).is_some_and(|ship| ship.exists)
    }

    /// Moves a ship, unless it is held.
    pub fn place(&mut self, ship: usize, position: [f32; 3]) {
        if let Some(ship) = self.free(ship) {
            (ship.position, ship.drawn) = (position.into(), position.into());
        }
    }

    /// Says where a ship is drawn between two ticks, until it is next placed. Only smooth motion reads it.
    pub fn draw_at(&mut self, ship: usize, position: [f32; 3]) {
        if let Some(ship) = self.free(ship) {
            ship.drawn = position.into();
        }
    }

    /// Sets a ship's runtime angles, unless it is held. [`Angles::runtime`] gives them for a forward vector.
    pub fn turn(&mut self, ship: usize, angles: Angles) {
        if let Some(ship) = self.free(ship) {
            ship.angles = angles;
        }
    }

    /// Where a ship is.
    pub fn position(&self, ship: usize) -> Option<[f32; 3]> {
        Some(self.ships.get(ship)?.position.into())
    }

    /// A ship's runtime angles.
    pub fn angles(&self, ship: usize) -> Option<Angles> {
        Some(self.ships.get(ship)?.angles)
    }

    /// Whether the running shot keeps a ship from moving and firing.
    pub fn is_held(&self, ship: usize) -> bool {
        self.ships.get(ship).is_some_and(|ship| ship.is_held)
    }

    /// Says whether the player is between gates, when the view cannot change at all.
    pub fn set_player_in_transit(&mut self, in_transit: bool) {
        self.player_in_transit = in_transit;
    }

    pub(super) fn player_in_transit(&self) -> bool {
        self.player_in_transit
    }

    pub(super) fn drawn(&self, ship: usize) -> Option<[f32; 3]> {
        Some(self.ships.get(ship)?.drawn.into())
    }

    /// How far a ship has come from its authored position.
    pub(super) fn displacement(&self, ship: Option<usize>) -> Vec3 {
        ship.and_then(|ship| self.ships.get(ship)).map_or(Vec3::ZERO, |ship| ship.position - ship.authored)
    }

    pub(super) fn set_held(&mut self, ships: &[usize], is_held: bool) {
        for &ship in ships {
            if let Some(ship) = self.ships.get_mut(ship) {
                ship.is_held = is_held;
            }
        }
    }

    fn free(&mut self, ship: usize) -> Option<&mut LiveShip> {
        self.ships.get_mut(ship).filter(|ship| !ship.is_held)
    }
}
