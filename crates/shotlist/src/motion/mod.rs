//! Where the camera and the actors are, which way they face, and what is added on top.

pub mod aim;
pub mod kick;
pub mod lag_reset;
pub mod overlay;
pub mod participant;
pub mod path;
pub mod position;
pub mod route;
pub mod target;
