//! Takes: one that reads is written back the same, and replays.
#![no_main]

use shotlist::{Blend, Lens, Player, Pose, Reel, Stage, Take, Time, View};
use shotlist_fuzz::{LIVE_FILM, sample_throughout, seeds, stage};
use std::sync::LazyLock;

static STAGE: LazyLock<Stage> = LazyLock::new(|| stage(LIVE_FILM));

fn played() -> String {
    let mut player = Player::new();
    player.set_gameplay(View::new(Pose::IDENTITY, Lens::default()));
    player.start(Reel::film(&STAGE).blend_in(Blend::new(0.1)));
    for now in [0.0, 0.05, 0.1].map(Time::from_seconds) {
        player.report("hero", now, Pose::new([now.seconds(), 0.0, 0.0], Pose::IDENTITY.rotation)).unwrap();
        player.update_with_rays(now, |_| Some(2.0));
    }
    player.take().unwrap().to_toml()
}

libfuzzer_sys::fuzz_target!(init: seeds::sow("take", [played()]), |text: &str| {
    let Ok(take) = Take::parse("take.toml", text) else { return };
    assert!(Take::parse("take.toml", &take.to_toml()).unwrap() == take);
    STAGE.with_take(&take).iter().for_each(sample_throughout);
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    shotlist_fuzz::mutate_text(data, size, most, seed)
});
