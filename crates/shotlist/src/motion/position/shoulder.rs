//! Behind an actor's shoulder, swinging round to its new heading after a wait.

use super::{AnyPosition, PositionForm};
use crate::data::{ChaseRig, PositionKind, Positioned, RoleId, ShoulderRig};
use crate::kit::{Channel, Fields, Filter, Quantity, Reader, Sampler, Track, Variant};
use glam::DVec3;
use shotlist_math::{framing, rotation};
use shotlist_text::form;

form! { SHOULDER "Shoulder position", "Behind an actor, as in a third-person game. By default it looks past the shoulder." {
    "shoulder": Text => "The actor.",
    "distance": Track(&Length) => "How far behind. Default 3.",
    "height": Track(&Length) => "How far above the actor's origin. Default 1.7.",
    "side": Track(&Length) => "How far to the right. Default 0.5.",
    "look_height": Track(&Length) => "How far above the actor's origin it looks. Default: `height`.",
    "lag": Duration => "Lets it trail the actor, as for `follow`.",
    "realign_delay": Duration => "How long the actor must face another way before the camera swings round. Default 0.5.",
    "realign_angle": Number => "How far the actor must have turned for that. Default 10.",
    "realign_speed": Number => "How fast it swings, in degrees a second. Default 120.",
}}

struct Shoulder {
    leader: RoleId,
    /// Its `side`, `height` and `distance`, which are its X, Y and Z behind the actor.
    offset: [Track<1>; 3],
    look_height: Track<1>,
    lag: Option<(Filter, f64)>,
    heading: Filter,
    delay: f64,
    angle: f64,
    speed: f64,
}

pub(super) const VARIANT: Variant<AnyPosition> = Variant { keys: &["shoulder"], form: &SHOULDER, read };

fn read(c: &mut Reader, fields: Fields) -> Option<AnyPosition> {
    let offset = [("side", 0.5), ("height", 1.7), ("distance", 3.0)]
        .map(|(key, default)| c.track_or(fields, key, Quantity::LENGTH, [default]));
    let mut look_height = offset[1].clone();
    c.replace_track(fields, "look_height", Quantity::LENGTH, &mut look_height);
    let shoulder = Shoulder {
        offset,
        look_height,
        lag: c.filter_for(fields, "lag"),
        heading: c.filter(),
        delay: c.scalar_or(fields, "realign_delay", Quantity::SECONDS, 0.5),
        angle: c.scalar_or(fields, "realign_angle", Quantity::ANY.within(0.0, 180.0), 10.0),
        speed: c.scalar_or(fields, "realign_speed", Quantity::POSITIVE, 120.0),
        leader: c.required(fields, "shoulder", Reader::located)?,
    };
    c.needs.push(Channel::Aim(shoulder.leader));
    Some(Box::new(shoulder))
}

impl Shoulder {
    /// The camera's heading in degrees. The filter's X holds that, and its Y the seconds that it has been out of line.
    fn heading(&self, cx: &mut dyn Sampler, id: RoleId) -> f64 {
        let [wanted, ..] = rotation::to_angles(cx.aim(self.leader));
        let state = self.heading.step(cx, id, DVec3::ZERO, DVec3::new(wanted, 0.0, 0.0), |before, seconds| {
            let [heading, waited, _] = before.state.to_array();
            let error = (wanted - heading + 180.0).rem_euclid(360.0) - 180.0;
            if waited <= self.delay && error.abs() <= self.angle {
                return DVec3::new(heading, 0.0, 0.0);
            }
            let waited = waited + seconds;
            let reach = self.speed * (waited - self.delay).clamp(0.0, seconds);
            if reach >= error.abs() {
                DVec3::new(wanted, 0.0, 0.0)
            } else {
                DVec3::new(heading + reach.copysign(error), waited, 0.0)
            }
        });
        state.x
    }
}

impl PositionForm for Shoulder {
    fn eval(&self, cx: &mut dyn Sampler, id: RoleId) -> Positioned {
        let turn = rotation::about([0.0, 1.0, 0.0], self.heading(cx, id));
        let [side, height, distance] = self.offset.each_ref().map(|track| track.get(cx));
        let leader = cx.position(self.leader);
        let trail = self.lag.map_or(DVec3::ZERO, |(filter, lag)| filter.lag(cx, id, leader, lag));
        let offset = trail + DVec3::from(rotation::rotate(turn, [side, height, distance]));
        let mark = DVec3::from(rotation::rotate(turn, [side, self.look_height.get(cx), 0.0]));
        let aim = framing::level_aim((mark - offset).into(), [0.0, 0.0, -1.0]);
        Positioned::facing(leader + offset, if aim.degenerate { turn } else { aim.rotation })
    }

    fn chase_rig(&self) -> Option<ChaseRig> {
        let fixed = |track: &Track<1>| track.constant().map(|[length]| length);
        let ([side, height, distance], look_height) = (self.offset.each_ref().map(fixed), fixed(&self.look_height));
        let (realign_speed, realign_delay) = (self.speed, self.delay);
        Some(ChaseRig::Shoulder(ShoulderRig { distance, height, look_height, side, realign_speed, realign_delay }))
    }

    fn kind(&self) -> PositionKind {
        PositionKind::Follow { subject: self.leader.index() }
    }

    fn has_facing(&self) -> bool {
        true
    }
}
