//! The performance that lines bring with them: where speakers stand, who looks at whom, and how each line is delivered.

use super::ACTION_CLOCK;
use super::clip::Clip;
use super::floor::Goal;
use super::gaze::{Look, Sight};
use super::layer::Layer;
use super::performer::Performer;
use super::scene::Scene;
use super::talk::Utterance;
use crate::data::{Line, RoleId, WarningKind};
use crate::kit::{Reader, Track};
use glam::DVec3;
use shotlist_math::{Time, noise};
use shotlist_pose::{Bone, StandardClip, yaw, yaw_of};
use shotlist_text::script::name_key;
use shotlist_text::suggest;

/// Nobody further off than this many of their own heights is drawn into a conversation.
const EARSHOT: f64 = 8.0;

impl Scene<'_> {
    /// Stands speakers in an open ring: in front of one who has a place already, or else round the origin.
    pub fn place_speakers(&mut self, unplaced: &[RoleId], host: Option<RoleId>) {
        let everyone = || host.iter().chain(unplaced).filter_map(|id| self.others.get(id));
        let (count, room) = (
            everyone().count() as f64,
            everyone()
                .map(|one| (0.8 * one.body.height).max(2.0 * one.body.brim + 0.2 * one.body.height))
                .fold(0.0, f64::max),
        );
        // One place in the ring is left empty, for the camera to look in through.
        let step = if count > 2.0 { 360.0 / (count + 0.7) } else { 150.0 };
        let (radius, host) =
            (0.5 * room / libm::sin(0.5 * step.to_radians()), host.and_then(|id| self.others.get(&id)));
        let (centre, first) = host.map_or((DVec3::ZERO, -0.5 * step * (count - 1.0)), |host| {
            (host.centre() + host.forward() * radius, host.yaw + 180.0 - step * (count - 1.0))
        });
        for (index, id) in unplaced.iter().enumerate() {
            let Some(mut me) = self.others.remove(id) else { continue };
            let spot = |(out, round): (f64, f64)| {
                centre + yaw(first + step * (index as f64 + round)) * DVec3::NEG_Z * radius * out
            };
            me.position = centre;
            let mut tries = [1.0, 1.4, 0.7, 2.0]
                .into_iter()
                .flat_map(|out| [0.0, 0.25, -0.25, 0.5, -0.5].map(|round| spot((out, round))));
            let place = tries.find(|&place| self.find_way(&me, &Goal::at(place)).is_some()).unwrap_or(spot((1.0, 0.0)));
            me.start_at(place, yaw_of(centre - place));
            self.others.insert(*id, me);
        }
    }

    /// Where a character is, or any other actor.
    pub fn whereabouts(&self, id: RoleId, time: f64) -> Option<DVec3> {
        self.others.get(&id).map(|one| one.performance.root_at(time).map_or(one.position, |root| root.0))
    }
}

/// One character's part in the whole conversation. It is worked out last, to fit round the actions.
pub(super) struct Share<'a, 'd> {
    pub c: &'a mut Reader<'d>,
    pub scene: &'a Scene<'a>,
    pub me: &'a mut Performer,
    /// Whether the author has given it `clips`, which then keep its arms.
    pub has_clips: bool,
}

/// A number from 0 to 1 that depends only on a seed and what it is for.
fn chance(seed: u64, purpose: u64) -> f64 {
    0.5 + 0.5 * noise::signed(noise::hash(seed, purpose))
}

/// See [`Utterance::window`].
fn window(line: &Line) -> [f64; 2] {
    let (given, stopped) = line.delivery.live.map(|live| (live.given, live.stopped)).unzip();
    [given.map_or(f64::NEG_INFINITY, Time::seconds), stopped.flatten().map_or(f64::INFINITY, Time::seconds)]
}

impl Share<'_, '_> {
    pub fn perform(&mut self, lines: &[Line]) -> Option<()> {
        let (own, actions) = (self.me.id.index()?, &self.c.outline.actions);
        let seed_of = |name: u64, line: &Line| noise::hash(name, noise::hash_text(&line.id));
        let name = noise::hash_text(&self.c.outline.actors[own].name);
        let is_mine = |actor: usize, partner: Option<usize>| actor == own || partner == Some(own);
        let mut busy: Vec<[f64; 2]> = actions
            .iter()
            .filter(|action| is_mine(action.actor, action.partner))
            .map(|action| action.span.map(Time::seconds))
            .collect();
        busy.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let is_near = |other: usize, time: f64| {
            let here = self.me.performance.root_at(time).map_or(self.me.position, |root| root.0);
            self.scene
                .whereabouts(RoleId::actor(other), time)
                .is_none_or(|there| there.distance(here) < EARSHOT * self.me.body.height)
        };

        // Whoever sets off in a silence draws the eye, and then whoever speaks does.
        let speeds = &self.c.outline.speeds;
        let is_silent = |time: Time| {
            let time = speeds.screen(time);
            lines[..lines.partition_point(|line| line.start <= time)].last().is_none_or(|line| line.end <= time)
        };
        let moves = actions.iter().filter(|action| {
            !is_mine(action.actor, action.partner) && action.kind != "face" && is_silent(action.span[0])
        });
        let mut looks: Vec<(f64, usize, f64)> = moves
            .map(|action| (action.span[0].seconds() + 0.5 + chance(name, 0), action.actor, 0.0))
            .filter(|look| is_near(look.1, look.0))
            .collect();
        let mut nods = Vec::new();
        for line in lines {
            let (seed, [start, end]) = (seed_of(name, line), [line.start, line.planned_end()].map(Time::seconds));
            // Looks go by the action's clock, and nods by the screen's, as the voice does.
            let ([given, stopped], cue) = (window(line), speeds.action(line.start).seconds());
            match line.actor {
                Some(speaker) if speaker == own => {
                    looks.extend(line.to.map(|to| ((cue - 0.3).max(given).max(0.0), to, given)))
                }
                Some(speaker) if line.to == Some(own) || is_near(speaker, cue) => {
                    looks.push((cue + 0.2 + 0.3 * chance(seed, 1), speaker, given))
                }
                _ => {}
            }
            let is_moved = line.to == Some(own)
                && end - start > 1.5
                && !line.words_in(0).ends_with(['?', '？', '!'])
                && chance(seed, 2) < 0.55;
            nods.extend(Some(end - 0.7).filter(|&nod| is_moved && nod < stopped));
        }
        nods.sort_by(f64::total_cmp);
        nods.dedup_by(|later, earlier| *later - *earlier < 1.0);
        self.me.performance.talk.nods = nods;
        self.look(looks, &busy);
        lines
            .iter()
            .filter(|line| line.actor == Some(own))
            .for_each(|line| self.deliver(line, seed_of(name, line), &busy));
        self.me.performance.layers.sort_by_key(|layer| layer.clip.start);
        Some(())
    }

    /// An action has its own looks, so one that falls in an action waits for its end. Each has its time, its
    /// target, and the time before which it may change nothing.
    fn look(&mut self, mut looks: Vec<(f64, usize, f64)>, busy: &[[f64; 2]]) {
        looks.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (me, mut added) = (&mut *self.me, Vec::<Look>::new());
        let (mut last, mut spans) = (None, busy.iter().peekable());
        let mut free = 0.0f64;
        for (time, actor, given) in looks {
            free = free.max(time);
            while let Some(span) = spans.next_if(|span| span[0] - 0.2 <= free) {
                (free, last) = (free.max(span[1] + 0.1), None);
            }
            if last.replace(actor) != Some(actor) {
                added.pop_if(|earlier| earlier.at.seconds() > given.max(free - 0.25));
                added.push(Look::glance(
                    Time::from_seconds(free),
                    Some(Sight::Actor(RoleId::actor(actor), None)),
                    me.most_pitch(),
                    me.place,
                ));
            }
        }
        // An action that sets no look of its own would otherwise be done with the head still turned.
        let own = &me.performance.glances;
        let has_look = |span: &[f64; 2]| {
            own.get(own.partition_point(|look| look.at.seconds() < span[0] - 0.01))
                .is_some_and(|look| look.at.seconds() < span[0] + 0.5)
        };
        let releases: Vec<Look> = busy
            .iter()
            .filter(|span| !has_look(span))
            .map(|span| Look::glance(Time::from_seconds(span[0]), None, 0.0, me.place))
            .collect();
        me.performance.glances.extend(added.into_iter().chain(releases));
        me.performance.glances.sort_by_key(|look| look.at);
    }

    fn deliver(&mut self, line: &Line, seed: u64, busy: &[[f64; 2]]) {
        let (heard, window, delivery) = ([line.start, line.planned_end()], window(line), &line.delivery);
        let (start, span) =
            (self.c.outline.speeds.action(line.start), heard.map(|time| self.c.outline.speeds.action(time).seconds()));
        // The hands have the line from when any action ends, up to the next.
        let mut free = [window[0].max(span[0] - 0.25), span[1] + 0.45];
        for action in busy.iter().filter(|action| action[0] < span[1] + 0.45 && action[1] > span[0] - 0.25) {
            free = if action[0] - free[0] > free[1] - action[1] {
                [free[0], action[0].min(free[1])]
            } else {
                [action[1].max(free[0]), free[1]]
            };
        }
        let is_free = free[1] - free[0] > 1.5 && !self.has_clips && delivery.gesture.is_none();
        let has_talk = self.me.anatomy.as_ref().is_none_or(|anatomy| anatomy.has(StandardClip::Talk));
        if let Some(Some(name)) = &delivery.gesture {
            let clip = Clip {
                looped: false,
                fade: 0.3,
                ..Clip::new(self.c.outline.clip_names.add(name).0, start, line.place)
            };
            self.lay(clip, None);
        } else if is_free && has_talk {
            let clip = Clip {
                fade: 0.45,
                offset: 3.0 * chance(seed, 3),
                ..Clip::new(StandardClip::Talk as usize, Time::from_seconds(free[0]), line.place)
            };
            self.lay(clip, Some(Time::from_seconds(free[1].min(window[1] + 0.46))));
        }
        let hands = [[0.15, 1.0], [0.9, 0.2], [0.7, 0.8], [0.0, 0.55]][(3.999 * chance(seed, 4)) as usize];
        let free = free.map(|seconds| self.c.outline.speeds.screen(Time::from_seconds(seconds)).seconds());
        let (beating, expression) =
            ((free, if is_free && !has_talk { hands } else { [0.0; 2] }), self.expression(line));
        self.me.performance.talk.utterances.push(Utterance {
            span: heard.map(Time::seconds),
            window,
            mouth: delivery.mouth.clone(),
            expression,
            beating,
            seed,
        });
    }

    /// Plays a clip from the waist up.
    fn lay(&mut self, clip: Clip, end: Option<Time>) {
        let has =
            |bone: &Bone| self.me.anatomy.as_ref().is_none_or(|anatomy| anatomy.humanoid.own_node(*bone).is_some());
        let mask = [Bone::Spine, Bone::Chest].into_iter().find(has).map(|bone| bone.name().into());
        self.me.performance.layers.push(Layer {
            clip,
            end,
            mask,
            weight: Track::of(1.0),
            is_additive: false,
            clock: ACTION_CLOCK,
        });
    }

    fn expression(&mut self, line: &Line) -> Vec<usize> {
        let Some(rig) = self.me.anatomy.as_ref().map(|anatomy| &anatomy.rig) else { return Vec::new() };
        let Some(name) = &line.delivery.expression else {
            let words: Vec<String> = line
                .delivery
                .direction
                .split(|letter: char| !letter.is_alphabetic())
                .filter(|word| word.len() > 2)
                .map(name_key)
                .collect();
            // "Sadly" asks for "sad", and "angrily" for "angry".
            let stems: Vec<String> = words
                .iter()
                .flat_map(|word| [word.clone(), word.replace("ily", "y").trim_end_matches("ly").to_owned()])
                .collect();
            return rig.expression(&Vec::from_iter(
                stems
                    .iter()
                    .map(String::as_str)
                    .filter(|stem| !["left", "right", "open", "close", "down"].contains(stem)),
            ));
        };
        let morphs = rig
            .morphs
            .iter()
            .enumerate()
            .filter(|(_, morph)| morph.name == *name)
            .map(|(index, _)| index)
            .collect::<Vec<_>>();
        let morphs = if morphs.is_empty() { rig.expression(&[&name_key(name)]) } else { morphs };
        if morphs.is_empty() {
            let hint = suggest(name, rig.morphs.iter().map(|morph| morph.name.as_str()), "morph");
            self.c.warn(
                WarningKind::MissingExpression,
                (line.start, line.place),
                format!("`{}` has no expression `{name}`", line.who),
                hint,
            );
        }
        morphs
    }
}

impl Performer {
    /// Steps round until a point is easy to look at, if it is standing idle for long enough between two times.
    pub fn turn_if_beyond(&mut self, most: f64, point: DVec3, [from, until]: [f64; 2]) {
        let turn = self.yaw_towards(point) - self.yaw;
        if self.can_step
            && self.seated.is_none()
            && self.now <= from
            && turn.abs() > most
            && from + 1.6 * self.tempo() < until
        {
            self.now = from + 0.1;
            self.step_to(self.position, self.yaw + turn - 25f64.copysign(turn));
        }
    }
}
