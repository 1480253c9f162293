//! Compiles a film, then samples and plays it. The first line is also read as a time.
#![no_main]

use shotlist::{Document, Film, Player, Time};
use shotlist_fuzz::{Memory, sample_throughout, seeds};

libfuzzer_sys::fuzz_target!(init: seeds::sow("film", seeds::films()), |bytes: &[u8]| {
    let document = Document::load("film.toml", &Memory(vec![("film.toml", bytes.to_vec())]));
    let stage = match document.and_then(|document| Film::compile(&document)?.prepare(&())) {
        Ok(stage) => stage,
        Err(errors) => return assert!(!errors.to_string().is_empty()),
    };
    sample_throughout(&stage);
    _ = stage.film().time(String::from_utf8_lossy(bytes).lines().next().unwrap_or("").trim_start_matches("# "));

    let mut player = Player::new();
    player.start(&stage);
    for step in 0..4 {
        player.update(Time::from_seconds(0.4 * f64::from(step)));
        while player.poll().is_some() {}
    }
    for turn in 0..3 {
        player.skip_line();
        _ = player.say(shotlist::LiveLine::new(stage.film().actors().first().map_or("", |actor| &actor.name), "Hello."));
        player.update(Time::from_seconds(2.0 + f64::from(turn)));
        player.skip();
        let last = player.choice().and_then(|choice| Some(choice.options.last()?.id.clone()));
        last.into_iter().for_each(|option| _ = player.choose(&option));
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    shotlist_fuzz::mutate_text(data, size, most, seed)
});
