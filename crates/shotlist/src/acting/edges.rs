//! The moments that actions give, on their way from the action's clock to the screen's.
//!
//! A shot that slows an action down may be timed from its start, and so move its end. In a film with `speed`, these are
//! therefore settled one at a time and in order, each once the shots before it have had their turn.

use crate::kit::Reader;
use shotlist_math::Time;
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Edge {
    Start(Arc<str>),
    /// It holds the action's start.
    End(Arc<str>, Time),
    Marker(Arc<str>),
}

#[derive(Default)]
pub(crate) struct Edges(BTreeSet<(Time, Edge)>);

impl Edges {
    pub(super) fn add_action(&mut self, c: &mut Reader, name: &str, [start, end]: [Time; 2]) {
        self.add(c, start, Edge::Start(name.into()));
        self.add(c, end, Edge::End(name.into(), start));
    }

    pub(super) fn add_marker(&mut self, c: &mut Reader, name: Arc<str>, time: Time) {
        self.add(c, time, Edge::Marker(name));
    }

    fn add(&mut self, c: &mut Reader, time: Time, edge: Edge) {
        self.0.insert((time, edge));
        if !c.outline.speeds.is_used {
            self.settle_one(c, None);
        }
    }

    /// Settles the earliest, unless something else is due before it, and says whether it did.
    pub(super) fn settle_one(&mut self, c: &mut Reader, other: Option<Time>) -> bool {
        let next = self.0.first().filter(|next| other.is_none_or(|other| next.0 <= other));
        let Some(time) = next.and_then(|next| c.outline.speeds.reached(next.0)) else { return false };
        match self.0.pop_first().map(|next| next.1) {
            Some(Edge::Start(name)) => c.moments.settle(&name, [Some(time), None]),
            Some(Edge::End(name, start)) => c.moments.settle(&name, [Some(c.outline.speeds.screen(start)), Some(time)]),
            Some(Edge::Marker(name)) => c.moments.pass(name, time),
            None => {}
        }
        true
    }

    /// Whether some are left, which only a freeze can cause.
    pub fn are_frozen(&self) -> bool {
        !self.0.is_empty()
    }
}
