//! Who plays each actor, and what must be done to the engine's objects from one picture to the next.

use shotlist::{Film, Frame};

/// What stands for an actor in the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    /// The engine makes an object for it, and draws the film's body there.
    Spawned,
    /// The game draws it already: it is the level, or a part of one of the game's objects.
    Undrawn,
    /// The film moves the game's object of the same name.
    Borrowed,
    /// The game's object that its `world` names gave it its place, and is never moved.
    Landmark,
}

/// One thing to do to an actor's object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActorChange {
    /// Make this body of the film's, as a child of the object.
    Draw(usize),
    /// Remove that body.
    Erase,
    /// Show or hide the object as the frame has it. Unless the actor is live and the object is the game's, move and
    /// scale it too.
    Place,
    /// Hide and show the nodes of its model. If this is true, put the frame's pose on them too.
    Pose(bool),
    /// The game must hold it still, or may move it again.
    Hold(bool),
    /// Give the game's object back: where it is, but with its own scale, visibility and animation.
    Restore,
}

/// The actors of one playing of a film.
#[derive(Default)]
pub struct Cast(Vec<Member>);

struct Member {
    binding: Binding,
    drawn: Option<usize>,
    is_held: bool,
    /// Whether its model was last left anywhere but at rest.
    was_posed: bool,
    is_restored: bool,
}

impl Cast {
    /// `game_has` says whether the game has an object of some name.
    pub fn bind(film: &Film, mut game_has: impl FnMut(&str) -> bool) -> Self {
        let mut members: Vec<Member> = Vec::with_capacity(film.actors().len());
        for actor in film.actors() {
            let owner = actor.owner.and_then(|owner| members.get(owner));
            let binding = if actor.world.as_deref().is_some_and(&mut game_has) {
                Binding::Landmark
            } else if game_has(&actor.name) {
                Binding::Borrowed
            } else if actor.is_place || owner.is_some_and(|owner| owner.binding != Binding::Spawned) {
                Binding::Undrawn
            } else {
                Binding::Spawned
            };
            members.push(Member { binding, drawn: None, is_held: false, was_posed: false, is_restored: false });
        }
        Self(members)
    }

    /// Panics if there is no such actor.
    pub fn binding(&self, actor: usize) -> Binding {
        self.0[actor].binding
    }

    /// Lists what a frame asks for. Once the film is no longer running, the game's objects are put where it ends and
    /// are given back. The film's own stay for the blend back to the game.
    pub fn show(&mut self, film: &Film, frame: &Frame, is_running: bool, changes: &mut Vec<(usize, ActorChange)>) {
        for (actor, (member, state)) in self.0.iter_mut().zip(&frame.actors).enumerate() {
            let mut ask = |change| changes.push((actor, change));
            member.hold(state.held && is_running, &mut ask);
            if member.binding == Binding::Landmark || member.is_restored {
                continue;
            }
            let is_new = member.binding == Binding::Spawned && state.visible && member.drawn != state.body;
            if is_new {
                member.erase(&mut ask);
                member.drawn = state.body.inspect(|&body| ask(ActorChange::Draw(body)));
            }
            ask(ActorChange::Place);
            if state.visible && member.binding != Binding::Undrawn {
                let is_posed = frame.body_pose(actor).is_some() || !frame.clips_of(actor).is_empty();
                // The game's own animation takes over a borrowed model, but a spawned one must be put back at rest.
                let moves = std::mem::replace(&mut member.was_posed, is_posed) && member.drawn.is_some() || is_posed;
                let hides = state.body.is_some_and(|body| !film.bodies()[body].hide.is_empty());
                if moves || hides && (is_new || member.binding == Binding::Borrowed) {
                    ask(ActorChange::Pose(moves));
                }
            }
            if !is_running {
                member.restore(&mut ask);
            }
        }
    }

    /// Lists what it takes to leave the game as it was found.
    pub fn release(&mut self, changes: &mut Vec<(usize, ActorChange)>) {
        for (actor, member) in self.0.iter_mut().enumerate() {
            let mut ask = |change| changes.push((actor, change));
            member.hold(false, &mut ask);
            member.restore(&mut ask);
            member.erase(&mut ask);
        }
    }
}

impl Member {
    fn hold(&mut self, is_held: bool, ask: &mut impl FnMut(ActorChange)) {
        if std::mem::replace(&mut self.is_held, is_held) != is_held {
            ask(ActorChange::Hold(is_held));
        }
    }

    fn erase(&mut self, ask: &mut impl FnMut(ActorChange)) {
        if self.drawn.take().is_some() {
            ask(ActorChange::Erase);
        }
    }

    fn restore(&mut self, ask: &mut impl FnMut(ActorChange)) {
        if self.binding == Binding::Borrowed && !std::mem::replace(&mut self.is_restored, true) {
            ask(ActorChange::Restore);
        }
    }
}
