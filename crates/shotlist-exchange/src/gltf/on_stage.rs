//! Sampling a film at the cost of what is on stage, and not of its whole cast.
//!
//! An actor that is hidden and holds still cannot be seen and needs no key, so the export passes over it. A film of a
//! thousand shots that each show an actor of their own then costs a thousand times one shot, and not a million.

use shotlist::inspect::ChangeTracker;
use shotlist::{Frame, Stage, Time};
use std::collections::BTreeSet;

/// A frame that moves from instant to instant, and the list of the actors in it that need attention.
pub(super) struct OnStage<'a> {
    stage: &'a Stage,
    frame: Frame,
    tracker: ChangeTracker,
    /// The actors that are visible in `frame`.
    visible: BTreeSet<usize>,
    /// The parts that each actor owns directly.
    parts: Vec<Vec<usize>>,
    /// The result of the latest selection, in rising order, and for each actor whether it is in that list.
    selected: Vec<usize>,
    is_selected: Vec<bool>,
}

impl<'a> OnStage<'a> {
    pub fn new(stage: &'a Stage) -> Self {
        let actors = stage.film().actors();
        let mut parts = vec![Vec::new(); actors.len()];
        for (part, owner) in actors.iter().enumerate().filter_map(|(part, actor)| Some((part, actor.owner?))) {
            parts[owner].push(part);
        }
        let (tracker, is_selected) = (ChangeTracker::default(), vec![false; actors.len()]);
        Self {
            stage,
            frame: stage.frame(),
            tracker,
            visible: BTreeSet::new(),
            parts,
            selected: Vec::new(),
            is_selected,
        }
    }

    /// The whole frame as it was last sampled. It is right for every actor, selected or not.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// The actors that were last selected, in rising order.
    pub fn actors(&self) -> &[usize] {
        &self.selected
    }

    /// Moves the frame to a time in a shot.
    pub fn sample(&mut self, shot: usize, time: Time) {
        self.stage.sample_changes(shot, time, &mut self.tracker, &mut self.frame);
        let actors = &self.frame.actors;
        let Some(written) = self.tracker.written() else {
            self.visible = (0..actors.len()).filter(|&actor| actors[actor].visible).collect();
            return;
        };
        for &actor in written {
            if actors[actor].visible {
                self.visible.insert(actor)
            } else {
                self.visible.remove(&actor)
            };
        }
    }

    /// Selects every actor.
    pub fn select_all(&mut self) {
        self.selected.clear();
        self.selected.extend(0..self.parts.len());
        self.is_selected.fill(true);
    }

    /// Selects the actors that are visible now, those that may change during `span`, and those in `also`.
    ///
    /// A part is keyed in its owner's axes, so the parts of whatever may change are selected too. So is the owner of
    /// whatever is selected, since an error in its keys would move that part.
    pub fn select(&mut self, span: [Time; 2], also: &[usize]) {
        let Self { stage, visible, parts, selected, is_selected, .. } = self;
        selected.drain(..).for_each(|actor| is_selected[actor] = false);
        let mut add = |selected: &mut Vec<usize>, actor: usize| {
            if !std::mem::replace(&mut is_selected[actor], true) {
                selected.push(actor);
            }
        };
        stage.changing_actors(span).for_each(|actor| add(selected, actor));
        // Each of these two loops also visits the actors that it adds.
        let mut next = 0;
        while let Some(&owner) = selected.get(next) {
            parts[owner].iter().for_each(|&part| add(selected, part));
            next += 1;
        }
        visible.iter().chain(also).for_each(|&actor| add(selected, actor));
        let mut next = 0;
        while let Some(&part) = selected.get(next) {
            stage.film().actors()[part].owner.into_iter().for_each(|owner| add(selected, owner));
            next += 1;
        }
        selected.sort_unstable();
    }
}
