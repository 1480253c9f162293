//! From a film to a camera or a flight.

mod cam;
mod fly;

pub use cam::export_cam;
pub use fly::export_fly;
