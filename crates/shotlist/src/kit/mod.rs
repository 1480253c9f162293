//! What a feature is written against. It reads its table with a [`Reader`], and asks a [`Sampler`] for poses.
//!
//! Neither names any feature, so this is the only way in which one feature reaches the rest of the film.

mod changes;
mod clock;
mod cue_list;
mod filter;
mod intervals;
mod names;
mod now;
mod outline;
mod reader;
mod sampler;
mod shot_index;
mod speeds;
mod tables;
mod track;

pub use reader::parse_length;
pub(crate) use {
    changes::*, clock::*, cue_list::*, filter::*, intervals::*, names::*, now::*, outline::*, reader::*, sampler::*,
    shot_index::*, speeds::*, tables::*, track::*,
};
