//! Directs a live scene one line at a time, knowing nothing of what is to come.

use super::Stage;
use super::director::MOST_IN_WIDE;
use super::framing::{LiveSearch, Obstructed};
use crate::data::{Cover, Frame, Framing, RoleId, Sightline};
use crate::dialogue::{LiveLine, LiveShot, Route, Turn};
use crate::motion::position::Coverage;
use glam::DVec3;
use shotlist_math::Time;

/// A shot that shows the speaker is kept until it is this many seconds old: one of several people, and a single.
const STALE: [f64; 2] = [2.5, 7.0];
/// A view is judged this many seconds on, when heads have turned.
const SETTLED: f64 = 1.6;
/// A view that costs more than this is worth trying another kind of shot for.
const GOOD_ENOUGH: f64 = 3.5;

impl Stage {
    fn place_of(&self, frame: &Frame, actor: usize) -> DVec3 {
        self.to_film(frame.actors[actor].pose).position.into()
    }

    /// The same, less its recording, which a run must be alone in holding.
    pub(crate) fn without_take(&self) -> Self {
        Self { recording: None, ..self.clone() }
    }

    /// The characters that can be seen, nearest to one of them first.
    fn people_near(&self, frame: &Frame, actor: Option<usize>) -> Vec<usize> {
        let all = self.film.plan.outline.character_actors.iter().filter_map(|id| id.index());
        let mut people: Vec<usize> = all.filter(|&one| frame.actors[one].visible && !frame.actors[one].rig).collect();
        if let Some(from) = actor.or(people.first().copied()).map(|actor| self.place_of(frame, actor)) {
            people.sort_by(|&a, &b| {
                self.place_of(frame, a).distance(from).total_cmp(&self.place_of(frame, b).distance(from))
            });
        }
        people
    }

    /// What to make of a line, or of a silence, that is given as this frame shows. Its shot has yet to get a view.
    pub(crate) fn turn(&self, route: &Route, frame: &Frame, mut line: Option<LiveLine>) -> Turn {
        let (film, at) = (&self.film, frame.time);
        let name = |actor: usize| film.actors()[actor].name.clone();
        let speaker = line.as_ref().and_then(|line| film.actor(line.who.as_ref()?));
        let people = self.people_near(frame, speaker);
        let spoken = route.turns.iter().filter_map(|turn| film.actor(turn.line.as_ref()?.who.as_ref()?));
        let named = line.as_ref().and_then(|line| film.actor(line.to.as_ref()?));
        let listener =
            named.or_else(|| spoken.clone().rev().chain(people.iter().copied()).find(|&other| Some(other) != speaker));
        line.iter_mut().filter(|_| speaker.is_some()).for_each(|line| line.to = listener.map(name));

        let current = route.turns.iter().rev().find_map(|turn| Some((turn.shot.as_ref()?, (at - turn.at).seconds())));
        let [seen, partner] = [speaker, listener].map(|actor| actor.filter(|actor| people.contains(actor)));
        let shot = match (seen, current) {
            (Some(seen), Some(current)) => next_cover(&name(seen), current, spoken.count(), partner.is_some())
                .map(|cover| (cover, [seen].into_iter().chain(partner).collect())),
            (None, Some(_)) => None,
            (_, None) => {
                let first = seen.into_iter().chain(seen.and(partner));
                let all: Vec<usize> = first
                    .clone()
                    .chain(people.into_iter().filter(|&one| first.clone().all(|first| first != one)))
                    .take(MOST_IN_WIDE)
                    .collect();
                (!all.is_empty()).then_some((if all.len() == 2 { Cover::TwoShot } else { Cover::Wide }, all))
            }
        };
        let shot = shot.map(|(cover, people): (Cover, Vec<usize>)| LiveShot {
            cover,
            people: people.into_iter().map(name).collect(),
            is_left: false,
            view: None,
        });
        let places =
            [speaker, listener].map(|actor| actor.map_or([0.0; 3], |actor| self.place_of(frame, actor).into()));
        Turn { at, line, places, shot }
    }

    /// Finds the view for the last shot of this stage, which a turn has just cut to. `earlier` are the turns before.
    pub(crate) fn find_live_view(
        &mut self,
        turn: &mut Turn,
        earlier: &Route,
        cast: &mut dyn FnMut(&Sightline) -> Option<f64>,
    ) -> Option<()> {
        let (shot, own) = (turn.shot.as_mut()?, self.unanchored());
        let people: Vec<RoleId> =
            shot.people.iter().filter_map(|name| self.film.actor(name)).map(RoleId::actor).collect();
        // All shots of a pair stay on the side of the line that the first one found.
        let is_of_pair = |other: &&LiveShot| {
            other.people.len() > 1
                && shot.people.len() > 1
                && other.people[..2].iter().all(|name| shot.people[..2].contains(name))
        };
        let side =
            earlier.turns.iter().filter_map(|turn| turn.shot.as_ref()).rfind(is_of_pair).map(|other| other.is_left);
        let mut is_obstructed = |Obstructed { subject, from, to }| {
            cast(&self.ray_in_world(Sightline { from: from.into(), to: to.into(), subject, margin: 0.0 }))
                .is_some_and(|hit| hit < from.distance(to))
        };

        let search = LiveSearch::new(&own, turn.at + Time::from_seconds(SETTLED));
        let mut best: Option<(f64, Cover, bool, Framing)> = None;
        let covers = [shot.cover, Cover::Medium, Cover::CloseUp];
        let tries = covers
            .iter()
            .enumerate()
            .filter(|&(rank, &cover)| rank == 0 || cover != shot.cover)
            .map(|(_, &cover)| cover);
        for (cover, is_left) in tries
            .flat_map(|cover| [false, true].map(|is_left| (cover, is_left)))
            .filter(|tried| side.is_none_or(|side| side == tried.1))
        {
            let limit = best.as_ref().map_or(f64::MAX, |best| best.0);
            if limit < GOOD_ENOUGH && (cover != shot.cover || limit < 0.5 * GOOD_ENOUGH) {
                break;
            }
            let others = people.iter().skip(2).copied().filter(|_| cover == Cover::Wide).collect();
            let coverage = Coverage {
                others,
                drifts: Some(false),
                ..Coverage::plain(cover, *people.first()?, people.get(1).copied(), is_left)
            };
            best = search
                .find(&coverage, limit, &mut is_obstructed)
                .map(|found| (found.cost, cover, is_left, found.framing))
                .or(best);
        }
        let (_, cover, is_left, framing) = best?;
        shot.people.truncate(if cover == Cover::Wide { MOST_IN_WIDE } else { 2 });
        (shot.cover, shot.is_left, shot.view) = (cover, is_left, Some(framing.numbers()));
        let mut framings = self.framings.to_vec();
        framings.resize(self.film.shots().len(), None);
        *framings.last_mut()? = Framing::locked(&framing.numbers(), people[0]);
        self.framings = framings.into();
        Some(())
    }
}

/// The kind of shot to cut to for a speaker, given the one that is on and its age. It moves in as the talk goes on, and
/// draws back now and then.
fn next_cover(
    speaker: &str,
    (current, age): (&LiveShot, f64),
    lines_so_far: usize,
    has_listener: bool,
) -> Option<Cover> {
    let is_single = !matches!(current.cover, Cover::TwoShot | Cover::Wide);
    let is_shown = current.people.iter().take(if is_single { 1 } else { MOST_IN_WIDE }).any(|name| name == speaker);
    if is_shown && age < STALE[usize::from(is_single)] {
        return None;
    }
    Some(match lines_so_far % 9 {
        _ if is_shown && is_single => {
            if current.cover == Cover::CloseUp {
                Cover::Medium
            } else {
                Cover::CloseUp
            }
        }
        0 if has_listener && is_single => Cover::TwoShot,
        0..=2 if has_listener => Cover::OverShoulder,
        0..=4 => Cover::Medium,
        _ => Cover::CloseUp,
    })
}
