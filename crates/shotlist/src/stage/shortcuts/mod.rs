//! Faster ways to sample the commonest cameras and actors. Tests hold each to the general path.
//!
//! Each decides whether it applies by naming every field of what it stands in for, with no `..`. Adding a field then
//! fails to compile here until someone has said whether it rules the shortcut out.

pub mod actor_passes;
pub mod keyed_camera;
pub mod lifetimes;
pub mod simple_actor;
