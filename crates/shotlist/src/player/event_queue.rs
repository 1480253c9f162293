//! Events waiting to be polled. Runs of them are kept as ranges, so that any number of laps costs the same.

use super::reel::Reel;
use crate::data::{Event, EventKind, Frame};
use crate::film::Film;
use crate::stage::Stage;
use shotlist_math::Time;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Debug)]
enum Item {
    One(Event),
    /// The events from here on are those of the reel with this tag.
    Reel(u64),
    /// The last frame of a reel that another follows at once. Its `Finished` comes next.
    Ending(Box<(Stage, Frame)>),
    /// The events of a reel that are still to fire: those in `left`, and then all of them for each of `laps`.
    Run {
        events: Arc<[Event]>,
        film: Film,
        left: Range<usize>,
        laps: u64,
        backwards: bool,
    },
    /// The host must now hold the actors that this shot holds, or none if there is no film.
    Holds {
        film: Option<Film>,
        shot: usize,
        time: Time,
    },
}

#[derive(Clone, Debug, Default)]
pub(super) struct EventQueue {
    items: VecDeque<Item>,
    /// What the host has been told is held: each actor's name and index, by name.
    held: Vec<(Arc<str>, usize)>,
    /// The tag of the reel whose event was polled last, and that reel's last frame if it has just handed over.
    pub tag: u64,
    pub ending: Option<Box<(Stage, Frame)>>,
}

impl EventQueue {
    pub fn push(&mut self, event: Event) {
        self.items.push_back(Item::One(event));
    }

    pub fn push_reel(&mut self, reel: &Reel) {
        self.items.push_back(Item::Reel(reel.tag));
    }

    pub fn push_ending(&mut self, stage: &Stage, frame: &Frame) {
        self.items.push_back(Item::Ending(Box::new((stage.clone(), frame.clone()))));
    }

    pub fn push_run(&mut self, reel: &Reel, left: Range<usize>, laps: u64, backwards: bool) {
        if !left.is_empty() || laps > 0 {
            self.items.push_back(Item::Run {
                events: reel.events.clone(),
                film: reel.stage.film().clone(),
                left,
                laps,
                backwards,
            });
        }
    }

    pub fn push_holds(&mut self, film: Option<&Film>, shot: usize, time: Time) {
        self.items.push_back(Item::Holds { film: film.cloned(), shot, time });
    }

    pub fn poll(&mut self) -> Option<Event> {
        self.ending = None;
        loop {
            match self.items.pop_front()? {
                Item::One(event) => return Some(event),
                Item::Reel(tag) => self.tag = tag,
                Item::Ending(ending) => self.ending = Some(ending),
                Item::Holds { film, shot, time } => self.change_holds(film.as_ref(), shot, time),
                Item::Run { events, film, mut left, mut laps, backwards } => {
                    if left.is_empty() && laps > 0 {
                        (left, laps) = (0..events.len(), laps - 1);
                    }
                    let Some(index) = (if backwards { left.next_back() } else { left.next() }) else { continue };
                    let event = events[index].clone();
                    self.items.push_front(Item::Run { events, film: film.clone(), left, laps, backwards });
                    match event.kind {
                        EventKind::Cut if !backwards => self.change_holds(Some(&film), event.shot, event.time),
                        EventKind::End if backwards => continue,
                        _ => {}
                    }
                    return Some(event);
                }
            }
        }
    }

    /// Puts the releases, and then the holds, at the head of the queue.
    fn change_holds(&mut self, film: Option<&Film>, shot: usize, time: Time) {
        let named = film.iter().flat_map(|film| {
            film.shots()[shot].held.iter().map(|&actor| (film.actors()[actor].name.as_str().into(), actor))
        });
        let mut wanted: Vec<(Arc<str>, usize)> = named.collect();
        wanted.sort();
        for (kind, these, others) in [(EventKind::Hold, &wanted, &self.held), (EventKind::Release, &self.held, &wanted)]
        {
            for (name, actor) in
                these.iter().rev().filter(|this| others.binary_search_by_key(&&this.0, |other| &other.0).is_err())
            {
                self.items
                    .push_front(Item::One(Event { actor: Some(*actor), ..Event::new(kind, name.clone(), time, shot) }));
            }
        }
        self.held = wanted;
    }
}
