//! Makes a film with branches into an ordinary one, for one route.

mod explore;
mod occurrences;
mod unroll;

pub(crate) use explore::{PassageKey, Walked, explore, walk};
pub(super) use unroll::unroll;
