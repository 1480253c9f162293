//! The cost of sampling and of loading, and how each grows with the film.

mod films;

use divan::{Bencher, black_box};
use shotlist::{Film, Player, Stage, Time};
use shotlist_math::noise;
use std::fmt::Write;

fn main() {
    divan::main();
}

/// Shots of four seconds, each with a camera on Catmull-Rom keys that looks at a point.
fn film(shots: usize, keys: usize, actors: usize) -> String {
    let mut text = String::from("format = 1\n");
    for actor in 0..actors {
        _ = writeln!(text, "actors.a{actor} = {{ shape.sphere = 1, position = [{actor}, 0, -9] }}");
    }
    for shot in 0..shots {
        _ = writeln!(
            text,
            "[[shots]]\nname = 's{shot}'\nlength = 4\ncamera.aim.look_at = [0, 1, 0]\ncamera.position = {{ spline = 'catmull-rom', keys = ["
        );
        for key in 0..keys {
            let place = [0, 1, 2]
                .map(|axis| (200.0 * noise::signed(noise::hash((shot * keys + key) as u64, axis))).round() / 10.0);
            _ = writeln!(text, "{{ at = {}, value = {place:?} }},", 4.0 * key as f64 / (keys - 1) as f64);
        }
        text += "] }\n";
    }
    text
}

fn prepare(text: &str) -> Stage {
    Film::parse(text).unwrap().prepare(&()).unwrap()
}

/// Times all over the film, in no order.
fn shuffled(stage: &Stage) -> impl FnMut() -> Time + use<> {
    let length = stage.film().length().ticks() as u64;
    let times: Vec<Time> = (0..4096).map(|index| Time::from_ticks((noise::hash(1, index) % length) as i64)).collect();
    let mut next = 0;
    move || {
        next += 1;
        times[next % times.len()]
    }
}

fn whole_frames(bencher: Bencher, stage: &Stage) {
    let (mut frame, mut time) = (stage.frame(), shuffled(stage));
    bencher.bench_local(|| stage.sample(time(), black_box(&mut frame)));
}

#[divan::bench(args = [14, 1_000, 10_000], sample_size = 4096)]
fn camera_by_shots(bencher: Bencher, shots: usize) {
    let stage = prepare(&film(shots, 8, 0));
    let (mut frame, mut time) = (stage.frame(), shuffled(&stage));
    bencher.bench_local(|| stage.sample_view(time(), &mut frame));
}

#[divan::bench(args = [8, 1_000, 10_000], sample_size = 4096)]
fn frame_by_keys(bencher: Bencher, keys: usize) {
    whole_frames(bencher, &prepare(&film(1, keys, 0)));
}

#[divan::bench(args = [10, 1_000, 10_000])]
fn frame_by_actors(bencher: Bencher, actors: usize) {
    whole_frames(bencher, &prepare(&film(14, 8, actors)));
}

#[divan::bench(args = ["hello", "flyby", "convoy", "visor"], sample_size = 256)]
fn frame_of_example(bencher: Bencher, name: &str) {
    let film = Film::open(format!("{}/../../examples/{name}/film.toml", env!("CARGO_MANIFEST_DIR")));
    whole_frames(bencher, &film.unwrap().prepare(&()).unwrap());
}

/// From text to a stage, by shots, keys in a shot, and actors.
#[divan::bench(args = [[1_000, 8, 0], [10_000, 8, 0], [1, 1_000, 0], [1, 10_000, 0], [1, 8, 1_000], [1, 8, 10_000], [10_000, 8, 10_000]], sample_count = 5)]
fn load(bencher: Bencher, [shots, keys, actors]: [usize; 3]) {
    let text = film(shots, keys, actors);
    bencher.bench_local(|| prepare(&text));
}

/// Plays a film to its end, at 60 updates a second.
fn play(bencher: Bencher, text: &str) {
    let stage = prepare(&format!("format = 1\n{text}"));
    bencher.bench_local(|| {
        let mut player = Player::new();
        player.start(&stage);
        for update in 0.. {
            player.update(Time::from_seconds(f64::from(update) / 60.0));
            while black_box(player.poll()).is_some() {}
            if !player.is_busy() {
                break;
            }
        }
    });
}

#[divan::bench(args = [100, 1_000, 10_000], sample_count = 5)]
fn play_own_actors(bencher: Bencher, count: usize) {
    play(bencher, &films::own_actors(count));
}

#[divan::bench(args = [200, 2_000, 20_000], sample_count = 5)]
fn play_spawns(bencher: Bencher, count: usize) {
    play(bencher, &films::spawns(count));
}
