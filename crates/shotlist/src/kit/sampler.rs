//! What a feature may ask of the rest of the film while it is evaluated.

use super::{Filter, Tables, Timed};
use crate::data::{Angle, Extent, FilterState, Framing, NoteKind, Placed, Recoil, RoleId, SpawnState};
use glam::DVec3;
use shotlist_math::{Pose, Projection};

/// One instant of one shot. Each answer is worked out when it is first asked for.
///
/// A feature must tell the [`Reader`] of every [`Channel`] that it will ask for here. Compiling can then prove that no
/// question leads back to itself.
pub(crate) trait Sampler: Timed + Send + Sync {
    /// Where the camera or an actor is in the world, before its overlays. It needs [`Channel::Position`].
    fn position(&mut self, id: RoleId) -> DVec3;

    /// Which way it faces, with its attitude but before its overlays. It needs [`Channel::Aim`].
    fn aim(&mut self, id: RoleId) -> [f64; 4];

    /// The aim that it would have if none were written.
    fn default_aim(&mut self, id: RoleId) -> [f64; 4];

    /// Its position, aim and view offset: the pose before shake, kick and blend.
    fn steady(&mut self, id: RoleId) -> Pose;

    /// Its final pose, before lens compensation. It needs [`Channel::Pose`], as does the next.
    fn placed(&mut self, id: RoleId) -> Placed;

    /// Its final pose as it is drawn.
    fn shown(&mut self, id: RoleId) -> Pose;

    /// The pose of a node of an actor's model. It is the actor's own if the host does not open models. It needs
    /// [`Channel::Body`].
    fn bone(&mut self, id: RoleId, name: &str) -> Pose;

    /// About where an actor or one of its standard bones is, before anyone's gaze or reach. With no bone, it is a body's
    /// eyes, or else its middle. It needs [`Channel::Rough`].
    fn rough_place(&mut self, id: RoleId, bone: Option<shotlist_pose::Bone>) -> DVec3;

    /// The axes that its own position and aim are written in, with their scale. It is `None` for the world's.
    fn carrier(&mut self, id: RoleId) -> Option<(Pose, DVec3)>;

    /// How far one digit of a hand is curled, from 0 to 1.
    fn curl(&mut self, hand: RoleId, digit: usize) -> f64;

    /// An actor's size as it is drawn, which is what solvers frame. It needs no channel.
    fn drawn_extent(&mut self, id: RoleId) -> Extent;

    /// From an actor's origin to the middle of its body at rest, in the world. It needs [`Channel::Position`].
    fn middle_offset(&mut self, id: RoleId) -> DVec3;

    /// The lens's angle before any blend. It needs [`Channel::Lens`], as does the next.
    fn angle(&mut self) -> Angle;

    fn projection(&mut self) -> Projection;

    /// The steady camera and lens at the first instant of this shot or of an earlier one.
    fn opening(&mut self, shot: usize) -> (Pose, Projection);

    /// What preparing found for this shot's `cover`, and whether the game is moving its subject.
    fn framing(&self) -> Option<(&Framing, bool)>;

    /// The unit direction to the key light. It needs [`Channel::KeyLight`].
    fn key_light(&mut self) -> DVec3;

    /// The share of the camera's sightline that the host found clear.
    fn clear_share(&self) -> f64;

    /// The kick of a film-wide overlay that is switched off, for a participant to apply instead.
    fn released_kick(&self, overlay: &str) -> Option<Recoil>;

    /// What features worked out when the film was prepared.
    fn prepared(&self) -> &Tables;

    /// How the source of a spawned thing stood and moved at its spawning.
    fn spawn_state(&self, slot: usize) -> SpawnState;

    /// A filter's last recorded state, and the seconds that have passed for its owner since. Use [`Filter::step`].
    fn filter_before(&self, filter: Filter, owner: RoleId) -> Option<(FilterState, f64)>;

    fn keep_filter_state(&mut self, filter: Filter, state: FilterState);

    /// Reports something that a solver could not do, for `probe` and `check` to show.
    fn note(&mut self, id: RoleId, kind: NoteKind, value: f64);
}
