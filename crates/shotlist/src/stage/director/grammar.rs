//! The set-ups that a beat might be shown in, and what each costs there. A cost of 1 for a second is a plain mistake.

use super::beats::{Beat, Script};
use crate::data::{ActionInfo, Cover, Frame, RoleId};
use crate::motion::position::Coverage;
use crate::stage::Stage;
use glam::DVec3;
use shotlist_math::{Time, noise};
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::stage) struct Setup {
    pub cover: Cover,
    pub on: usize,
    pub with: Option<usize>,
    /// Whether it is a wide of the whole cast.
    pub is_of_all: bool,
    pub is_left: bool,
}

impl Setup {
    pub fn pair(&self) -> Option<[usize; 2]> {
        self.with.map(|with| [with.min(self.on), with.max(self.on)])
    }

    pub(super) fn others(&self, script: &Script) -> Vec<usize> {
        script
            .cast
            .iter()
            .copied()
            .filter(|&actor| self.is_of_all && actor != self.on && Some(actor) != self.with)
            .collect()
    }

    pub(super) fn coverage(&self, script: &Script) -> Coverage {
        let others = self.others(script).into_iter().map(RoleId::actor).collect();
        Coverage {
            others,
            ..Coverage::plain(self.cover, RoleId::actor(self.on), self.with.map(RoleId::actor), self.is_left)
        }
    }

    fn is_single(&self) -> bool {
        !matches!(self.cover, Cover::TwoShot | Cover::Wide)
    }

    fn shows(&self, actor: usize, script: &Script) -> bool {
        self.on == actor
            || !self.is_single() && self.with == Some(actor)
            || self.is_of_all && script.cast.contains(&actor)
    }

    /// How close it feels, from 0 to 1.
    fn closeness(&self) -> f64 {
        match self.cover {
            Cover::CloseUp => 1.0,
            Cover::Medium => 0.55,
            Cover::OverShoulder => 0.45,
            Cover::TwoShot => 0.15,
            _ => 0.0,
        }
    }
}

/// Whether each pair is better seen from the left of its line.
pub(super) struct Sides(BTreeMap<[usize; 2], bool>);

impl Sides {
    /// A written shot of a pair decides. Otherwise it is the side with more room, and with nobody else standing there.
    pub fn new(stage: &Stage, pairs: &[Option<(usize, Option<usize>)>]) -> Self {
        let (plan, mut sides, mut frame) = (&stage.film().plan, BTreeMap::new(), Frame::default());
        for coverage in (0..plan.shot_plans.len())
            .filter_map(|shot| plan.role_in(Some(shot), RoleId::CAMERA).position.form_as::<Coverage>())
        {
            if let Some((on, with)) = coverage.on.index().zip(coverage.with.and_then(RoleId::index)) {
                sides.entry([on.min(with), on.max(with)]).or_insert((coverage.side > 0.0) == (with < on));
            }
        }
        let talks = pairs
            .iter()
            .zip(&plan.outline.lines)
            .filter_map(|(pair, line)| Some((pair.as_ref()?.0, pair.as_ref()?.1?, line.end)));
        for (a, b, time) in talks.chain(
            plan.outline.actions.iter().filter_map(|action| Some((action.actor, action.partner?, action.span[1]))),
        ) {
            sides
                .entry([a.min(b), a.max(b)])
                .or_insert_with(|| is_left_better(stage, [a.min(b), a.max(b)], time, &mut frame));
        }
        Self(sides)
    }
}

fn is_left_better(stage: &Stage, pair: [usize; 2], time: Time, frame: &mut Frame) -> bool {
    stage.sample(time, frame);
    let [Some(a), Some(b)] = pair.map(|actor| stage.person(frame, actor)) else { return false };
    let (scenery, middle, height) = (stage.scenery(frame), a.eyes.midpoint(b.eyes), a.height.max(b.height));
    let (along, right) =
        ((b.hips - a.hips).with_y(0.0).normalize_or_zero(), (b.hips - a.hips).cross(DVec3::Y).normalize_or_zero());
    let room = |side: f64| {
        let ways =
            [-2.0, -0.6, 0.0, 0.6, 2.0].map(|lean| (right * side + along * lean).normalize_or_zero() * 2.5 * height);
        ways.iter()
            .map(|&way| {
                scenery.cast(middle, middle + way, |hit| !pair.contains(&hit.actor)).map_or(1.0, |hit| hit.share)
            })
            .sum::<f64>()
    };
    let turned: f64 = pair.iter().map(|&actor| DVec3::from(frame.actors[actor].pose.forward()).dot(right)).sum();
    room(-1.0) > room(1.0) + 1.5 * turned + 0.1
}

impl Script<'_> {
    /// The set-ups that are worth weighing for a beat.
    pub fn setups(&self, beat: &Beat) -> Vec<Setup> {
        let mut all = Vec::new();
        let mut add = |covers: &[Cover], on: usize, with: Option<usize>| {
            for (&cover, is_left) in covers
                .iter()
                .flat_map(|cover| [(cover, false), (cover, true)])
                .filter(|(cover, _)| with.is_some() || !matches!(cover, Cover::TwoShot | Cover::OverShoulder))
            {
                let setup = Setup { cover, on, with, is_of_all: false, is_left };
                all.push(setup);
                all.extend(
                    (cover == Cover::Wide && with.is_some() && self.cast.len() > 2)
                        .then_some(Setup { is_of_all: true, ..setup }),
                );
            }
        };
        let (on, with) = beat.pair;
        add(&[Cover::CloseUp, Cover::Medium, Cover::OverShoulder, Cover::TwoShot, Cover::Wide], on, with);
        with.filter(|with| self.cast.contains(with) || self.stage.film().is_character(*with))
            .into_iter()
            .for_each(|with| add(&[Cover::CloseUp, Cover::Medium], with, Some(on)));
        for (action, _) in beat.actions.iter().take(3) {
            let other = action.partner.or([Some(on), with].into_iter().flatten().find(|&other| other != action.actor));
            add(&[Cover::Medium, Cover::TwoShot, Cover::Wide], action.actor, other);
            add(&[Cover::Medium, Cover::Wide], action.actor, None);
        }
        all.extend(self.ending);
        all
    }

    /// What a second of a beat costs in a set-up.
    pub fn cost(&self, setup: &Setup, beat: &Beat) -> f64 {
        let ((on, with), closeness) = (beat.pair, self.pacing.closeness);
        let is_of_pair =
            with.is_none() || setup.is_of_all || setup.pair() == with.map(|with| [with.min(on), with.max(on)]);
        let wanted = (closeness * (0.35 + 0.6 * beat.heat)).min(1.0);
        let speech = match beat.line {
            Some((line, _)) if line.delivery.size.is_some_and(|size| size != setup.cover || !setup.shows(on, self)) => {
                6.0
            }
            _ if setup.shows(on, self) => {
                // Once the scene is set, a wide of everyone makes specks of the two who are talking.
                let is_idle = setup.is_of_all && !beat.is_opening && beat.actions.is_empty();
                let is_lost =
                    if setup.cover == Cover::Wide { (0.25 + 0.8 * f64::from(is_idle)) * closeness } else { 0.0 };
                0.45 * (setup.closeness() - wanted).abs()
                    + is_lost
                    + 0.4 * f64::from(!is_of_pair)
                    + 0.05 * f64::from(setup.on != on)
            }
            _ if Some(setup.on) == with && is_of_pair && beat.is_late => 0.3,
            _ if Some(setup.on) == with && is_of_pair => 1.4,
            _ => 2.2,
        };
        let (spoken, acted) =
            (beat.line.map_or(0.0, |line| line.1), beat.actions.iter().map(|action| action.1).fold(0.0, f64::max));
        let business: f64 = beat.actions.iter().map(|(action, share)| share * self.action_cost(setup, action)).sum();
        let whim = noise::signed(noise::hash(beat.seed, setup.cover as u64));
        let is_far_side =
            setup.pair().is_some_and(|pair| self.sides.0.get(&pair).is_some_and(|&is_left| is_left != setup.is_left));
        // In a silence the last picture may as well go on.
        speech * spoken.max(0.25 * (1.0 - acted))
            + business
            + (if self.pacing.seed == 0 { 0.04 } else { 0.12 }) * whim
            + 0.55 * f64::from(is_far_side)
    }

    fn action_cost(&self, setup: &Setup, action: &ActionInfo) -> f64 {
        if !setup.shows(action.actor, self) || action.partner.is_some_and(|partner| !setup.shows(partner, self)) {
            return 1.6;
        }
        let by_size = match action.kind {
            "give" => [0.5, 0.0, 1.5],
            "play" | "take" | "put" => [0.25, 0.3, 0.1],
            "walk" | "run" => [0.0, 0.6, 0.25],
            _ => [0.0, 0.5, 0.7],
        };
        let alone = if setup.cover == Cover::Wide
            && !setup.is_of_all
            && self.cast.len() > 1 + usize::from(setup.with.is_some())
        {
            0.08
        } else {
            0.0
        };
        let own = [Cover::Wide, Cover::TwoShot, Cover::Medium]
            .iter()
            .position(|&cover| cover == setup.cover)
            .map_or(1.5, |size| by_size[size]);
        own + alone + 0.1 * f64::from(setup.on != action.actor)
    }

    /// For a shot's length, and for being the first or the last of the film.
    pub fn shot_cost(&self, setup: &Setup, [start, end]: [Time; 2], is_last: bool) -> f64 {
        let (seconds, usual) =
            ((end - start).seconds(), if setup.cover == Cover::Wide { 4.2 } else { 3.0 } / self.pacing.pace);
        let (off, everyone) =
            (libm::log(seconds / usual), setup.is_of_all || self.cast.len() <= 1 + usize::from(setup.with.is_some()));
        let opening = if start > Time::ZERO {
            0.0
        } else if setup.cover != Cover::Wide {
            5.0
        } else {
            f64::from(!everyone)
        };
        // A wait may be long, so it is better in a shot that has both people in it.
        let closing = match (is_last, self.wait) {
            (false, _) => 0.0,
            (true, None) => 0.5 * setup.closeness(),
            (true, Some(_)) => {
                2.0 * (setup.closeness() - 0.15).abs()
                    + 12.0 * f64::from(self.ending.is_some_and(|ending| ending != *setup))
            }
        };
        0.3 + off * off * if off > 0.0 { 0.8 * seconds / usual } else { 0.8 }
            + 100.0 * f64::from(seconds < 1.2)
            + opening
            + closing
    }
}

/// What is known to be wrong with a cut before either view has been found.
pub(super) fn cut_cost(from: &Setup, to: &Setup) -> f64 {
    let is_same_pair = from.pair().is_some() && from.pair() == to.pair();
    let step = (from.closeness() - to.closeness()).abs();
    match (from.on == to.on, from.is_single() && to.is_single()) {
        _ if is_same_pair && from.is_left != to.is_left => 40.0,
        _ if from.cover == to.cover
            && (from.on == to.on || !from.is_single() && (is_same_pair || from.cover == Cover::Wide)) =>
        {
            8.0
        }
        (true, true) if step < 0.3 => 6.0,
        (true, true) => 0.4,
        // Reverse shots match.
        (false, true) if is_same_pair => 0.25 * f64::from(from.cover != to.cover),
        _ => 0.3 * (step - 0.6).max(0.0),
    }
}
