//! Naming the camera and the actors by number.

/// The camera or one actor. Both have a position and an aim, so most code treats them alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RoleId(usize);

impl RoleId {
    pub const CAMERA: Self = Self(0);

    pub fn actor(index: usize) -> Self {
        Self(index + 1)
    }

    /// The actor with this index, or the camera for `None`.
    pub fn from_index(index: Option<usize>) -> Self {
        index.map_or(Self::CAMERA, Self::actor)
    }

    /// The actor's index; `None` for the camera.
    pub fn index(self) -> Option<usize> {
        self.0.checked_sub(1)
    }

    /// Its index in lists that hold the camera and then every actor.
    pub fn slot(self) -> usize {
        self.0
    }

    pub fn from_slot(slot: usize) -> Self {
        Self(slot)
    }
}
