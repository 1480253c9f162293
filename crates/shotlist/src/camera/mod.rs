//! What only the camera has: a lens, blends, a clear view, and compensation for what rides it.

pub mod blend;
pub mod compensation;
pub mod keep_in_view;
pub mod lens;
