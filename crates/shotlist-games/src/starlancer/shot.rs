//! What a script asks of the director.

use super::Subject;

/// Where the camera is during a shot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Route {
    /// Along the path that begins with this curve.
    Curve(usize),
    /// On this ship.
    Ship(usize),
    /// Wherever it already is, facing +Z. An index out of range means the same.
    Stay,
}

/// The five arguments of a director command. A ship index out of range counts as none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shot {
    /// Where the camera is.
    pub route: Route,
    /// The ship to aim at. Without one, the angles sweep from each curve's start ship to its end ship.
    pub target: Option<usize>,
    /// How long the shot is meant to last.
    pub seconds: u32,
    /// A ship whose displacement from its authored position is added to the camera.
    pub carrier: Option<usize>,
    /// The ships that neither move nor fire meanwhile.
    pub held: Option<Subject>,
}

impl Shot {
    /// A shot with no target, no carrier and nobody held.
    pub fn new(route: Route, seconds: u32) -> Self {
        Self { route, target: None, seconds, carrier: None, held: None }
    }
}
