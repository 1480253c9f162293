//! Playing a clip as an action.

use super::{ACTION, Action, AnyAction};
use crate::acting::ACTION_CLOCK;
use crate::acting::clip::{Clip, Speed, read_clip_name};
use crate::acting::footwork::Footfall;
use crate::acting::layer::Layer;
use crate::acting::performance::OWN_CLIPS;
use crate::acting::performer::Performer;
use crate::acting::scene::{Planned, Scene};
use crate::kit::{Fields, Mention, Quantity, Reader, Track, Variant};
use shotlist_math::Time;
use shotlist_pose::{Bone, Side, yaw};
use shotlist_text::form;

form! { PLAY "Play" + ACTION, "Plays a clip once. One that travels takes the character with it, and a sitter plays it from the waist up." {
    "play": Any(&[Text, Number]) => "The clip.",
    "speed": Number => "Its rate. Default 1.",
    "length": Duration => "Repeats it, or cuts it short, to last this long.",
}}

/// What a clip is taken to last when the host does not open models.
const UNKNOWN_SECONDS: f64 = 2.0;

struct Play {
    name: usize,
    speed: f64,
    length: Option<f64>,
}

pub(super) const VARIANT: Variant<AnyAction> = Variant { keys: &["play"], form: &PLAY, read };

fn read(c: &mut Reader, fields: Fields) -> Option<AnyAction> {
    let name = c.required(fields, "play", read_clip_name)?;
    c.outline.needed_clips.push((Mention { id: c.role(), shot: None, place: fields.get("play")?.place }, name));
    let length = c.optional(fields, "length", |c, node| c.scalar(node, Quantity::SECONDS.within(0.01, 3600.0)));
    Some(Box::new(Play { name, speed: c.scalar_or(fields, "speed", Quantity::ANY.within(0.01, 100.0), 1.0), length }))
}

impl Action for Play {
    fn plan(&self, me: &mut Performer, scene: &mut Scene) -> Planned {
        let motion = scene.survey.motion(me.id, self.name);
        let seconds = self
            .length
            .unwrap_or(motion.as_ref().map_or(UNKNOWN_SECONDS, |motion| motion.length) / self.speed)
            .clamp(0.01, 3600.0);
        let (fade, looped) = ((0.25 * seconds).min(0.25), self.length.is_some());
        let clip = Clip { speed: Speed::Steady(self.speed), looped, ..me.clip(self.name, 0.0, fade) };
        if me.seated.is_some() {
            let (end, mask) = (Some(Time::from_seconds(me.now + seconds)), Some(Bone::Spine.name().into()));
            me.performance.layers.push(Layer {
                clip,
                end,
                mask,
                weight: Track::of(1.0),
                is_additive: false,
                clock: ACTION_CLOCK,
            });
            me.now += seconds;
            return Ok(());
        }
        let (from, facing, scale) = (me.position, me.yaw, me.performance.scale);
        let travel = motion.zip(me.anatomy.clone()).map(|(motion, body)| {
            move |since: f64| {
                yaw(facing) * body.humanoid.turn * motion.travelled(&body.rig, since * self.speed, looped) * scale
            }
        });
        let travel = travel.filter(|travel| travel(seconds).length() > 0.15 * me.body.leg);
        me.performance.planted.go(0.0, [me.now, me.now + fade]);
        me.play(Clip { travels: travel.is_some(), ..clip });
        me.play(me.clip(OWN_CLIPS, seconds - fade, fade));
        if let Some(travel) = travel {
            me.move_root(seconds, |since| (from + travel(since), facing));
            for side in Side::BOTH {
                let fall = Footfall { times: [me.now + fade; 2], ..me.stance(side, me.position, facing) };
                me.performance.footfalls[side as usize].push(fall);
            }
        }
        me.now += seconds;
        Ok(())
    }
}
