//! Moving and turning actors with the free view's handles.

use super::{Done, GONE, Rewrite};
use crate::address::Address;
use crate::report::curve::Curve;
use crate::spelling;
use glam::DVec3;
use shotlist::inspect::{AimKind, PositionKind};
use shotlist::{Frame, Pose, Time};
use shotlist_math::rotation;
use shotlist_text::Node;

/// Places are written to a centimetre, and turns to a degree.
pub const STEP: f64 = 0.01;
const DEGREES: f64 = 1.0;

impl Rewrite<'_> {
    /// The axes and the scale that an actor's position and aim are written in.
    pub(super) fn carrier(&self, frame: &Frame, actor: usize) -> (Pose, DVec3) {
        let Some(parent) = self.film.parent(frame.shot, actor) else { return (Pose::IDENTITY, DVec3::ONE) };
        let written = self
            .film
            .document()
            .root()
            .get("actors")
            .and_then(|actors| actors.get(&self.film.actors()[actor].name)?.get("parent"));
        let bone = written
            .and_then(|parent| parent.get("bone")?.text())
            .and_then(|bone| self.version.stage.bone(frame, parent, bone));
        (bone.unwrap_or(frame.actors[parent].pose), DVec3::from(frame.actors[parent].scale).max(DVec3::splat(1e-9)))
    }

    /// A track's value at a time, and whether it has keys.
    fn value_of(&self, track: &Address, time: Time) -> Option<(Vec<f64>, bool)> {
        let is_its = |place| self.version.target(place).is_some_and(|key| key.parent() == track.join("keys"));
        if self.has(&track.join("keys")) {
            let keyed =
                self.version.tracks().iter().find(|keyed| keyed.keys.first().is_some_and(|key| is_its(key.place)))?;
            return Some((Curve::new(keyed).shown(time), true));
        }
        let node = self.version.node(track)?;
        let parts =
            node.get("value").unwrap_or(node).items().iter().map(|part: &Node| Some(spelling::measure(part)?.0));
        Some((parts.collect::<Option<_>>()?, false))
    }

    /// Adds to a constant, or to a keyed track at one time.
    fn nudge(&mut self, track: &Address, time: Time, by: &[f64], step: f64) -> Option<Done> {
        let (was, is_keyed) = self.value_of(track, time)?;
        let values = Vec::from_iter(was.iter().zip(by).map(|(was, by)| was + by));
        let constant = Some(track.join("value")).filter(|value| self.has(value)).unwrap_or(track.clone());
        Some(match values[..] {
            _ if is_keyed => self.put_key(track, time, &values, step),
            [value] => self.set_number(&constant, value, step),
            _ => self.set_vector(&constant, &values, step),
        })
    }

    pub(super) fn move_actor(&mut self, name: &str, time: Time, by: [f64; 3], turn: f64) -> Done {
        let actor = self.film.actor(name).ok_or(GONE)?;
        let own = self.version.target(self.film.actors()[actor].place).ok_or(GONE)?;
        if let Some(seat) = self.version.node(&own.join("seated")).and_then(Node::text) {
            return Err(format!("`{name}` sits on `{seat}`; move that instead"));
        }
        let frame = self.version.frame_at(if self.version.has_actions(actor) { Time::ZERO } else { time });
        let (blocking, (axes, scale), pose) =
            (self.film.blocking(frame.shot, Some(actor)), self.carrier(&frame, actor), frame.actors[actor].pose);
        let written = |key: &str| {
            let in_shot = self.version.shot(frame.shot).map(|shot| shot.join("actors").join(name).join(key));
            in_shot.into_iter().chain([own.join(key)]).find(|track| self.version.node(track).is_some())
        };
        let (position, aim) = (written("position"), written("aim"));
        let yaw = rotation::to_angles(rotation::compose(rotation::inverse(axes.rotation), pose.rotation))[0];
        // A speaker with no place is given one, and a way to face. Writing either ends that, so both are written.
        let is_unplaced = position.is_none() && self.film.is_character(actor);
        if by != [0.0; 3] || is_unplaced {
            let frame_of = if let PositionKind::Relative { to: Some(other) } = blocking.position {
                frame.actors[other].pose
            } else {
                axes
            };
            let local = DVec3::from(rotation::unrotate(frame_of.rotation, by)) / scale;
            match position {
                Some(track) => self.nudge(&track, time, &local.to_array(), STEP).ok_or(format!(
                    "`{name}` is placed by a rig; change that in the inspector, or make its position fixed"
                ))??,
                None => self.set_vector(
                    &own.join("position"),
                    &(DVec3::from(axes.to_local(pose.position)) / scale + local).to_array(),
                    STEP,
                )?,
            }
        }
        match aim {
            None if turn != 0.0 || is_unplaced => self.set_number(&own.join("aim").join("yaw"), yaw + turn, DEGREES),
            Some(aim) if turn != 0.0 => {
                let is_angles =
                    matches!(blocking.aim, AimKind::Angles | AimKind::Fixed) && !self.has(&aim.join("value"));
                match self
                    .nudge(&aim.join("yaw"), time, &[turn], DEGREES)
                    .or_else(|| self.nudge(&aim, time, &[turn, 0.0, 0.0], DEGREES))
                {
                    None if is_angles && !self.has(&aim.join("yaw")) => {
                        self.set_number(&aim.join("yaw"), turn, DEGREES)
                    }
                    done => done.ok_or(format!(
                        "`{name}` is aimed by a rig; change that in the inspector, or make its aim angles"
                    ))?,
                }
            }
            _ => Ok(()),
        }
    }
}
