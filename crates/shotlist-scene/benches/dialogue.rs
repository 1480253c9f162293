//! What a game's frame pays for a choice and for a live line, in the parcel example or in the films that `CHOICES` and
//! `LIVE` name.

use divan::Bencher;
use shotlist::{Film, LiveLine, Player, Stage, Time};
use shotlist_scene::Assets;

fn main() {
    divan::main();
}

fn prepared(variable: &str, example: &str) -> Stage {
    let file =
        std::env::var(variable).unwrap_or(format!("{}/../../examples/parcel/{example}", env!("CARGO_MANIFEST_DIR")));
    Film::open(file).and_then(|film| film.prepare(&Assets::new())).unwrap_or_else(|errors| panic!("{errors}"))
}

/// The call, and the update after it.
#[divan::bench(args = [0, 1])]
fn choose(bencher: Bencher, option: usize) {
    let stage = prepared("CHOICES", "film.toml");
    let waiting = || {
        let mut player = Player::new();
        player.start(&stage);
        player.skip();
        [0.0, 3.7].into_iter().for_each(|now| _ = player.update(Time::from_seconds(now)));
        player
    };
    bencher.with_inputs(waiting).bench_local_refs(|player| {
        let id = player.choice().expect("the film has a choice").options[option].id.clone();
        player.choose(&id).expect("the option is on offer");
        player.update(Time::from_seconds(3.72))
    });
}

/// The call, and the update that cuts to it, after so many lines.
#[divan::bench(args = [1, 2, 4, 6, 30, 100], sample_count = 20, sample_size = 1)]
fn say(bencher: Bencher, earlier: u32) {
    let stage = prepared("LIVE", "live.toml");
    let film = stage.film();
    let cast: Vec<&str> = (0..film.actors().len())
        .filter(|&actor| film.is_character(actor))
        .map(|actor| &*film.actors()[actor].name)
        .collect();
    let say = |player: &mut Player, turn: u32| {
        player
            .say(LiveLine::new(
                cast[turn as usize % cast.len()],
                "It struck four on the tram, and again at the bridge.",
            ))
            .expect("it is live");
        player.update(Time::from_seconds(4.0 * f64::from(turn)))
    };
    let talking = || {
        let mut player = Player::new();
        player.start(&stage);
        (0..earlier).for_each(|turn| _ = say(&mut player, turn));
        player
    };
    bencher.with_inputs(talking).bench_local_refs(|player| say(player, earlier));
}
