mod archive;
mod assets;
mod bfbb;
mod films;
mod scooby;

use shotlist_games::ByteOrder;
use shotlist_games::evil::{Cam, Level};

use crate::files::hip;

fn door() -> Cam {
    Cam::read(&hip::door_cam(), ByteOrder::Big).unwrap()
}

fn hall() -> Cam {
    Cam::read(&hip::hall_cam(), ByteOrder::Little).unwrap()
}

fn level(cameras: &[&Cam]) -> Level {
    let mut level = Level::new();
    cameras.iter().for_each(|&cam| level.add_camera(cam.clone()).unwrap());
    level
}
