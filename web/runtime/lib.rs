//! The run-time, for `src/index.js` to wrap. That file has the public names and their types.

mod film;
mod playback;
mod stage;
mod values;
