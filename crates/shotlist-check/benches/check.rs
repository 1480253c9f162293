//! What checking costs: on the largest example, and as a film grows each way.

#[path = "../../shotlist/benches/films/mod.rs"]
mod films;

use divan::Bencher;
use shotlist::Film;
use shotlist_scene::Assets;

fn main() {
    divan::main();
}

const SIZES: [usize; 2] = [1000, 10_000];

fn bench(bencher: Bencher, text: &str) {
    let assets = Assets::new();
    let stage = Film::parse(&format!("format = 1\n{text}")).unwrap().prepare(&assets).unwrap();
    bencher.bench_local(|| shotlist_check::check(&stage, &assets));
}

/// All that `shotlist check` does: loading, preparing and checking.
#[divan::bench(sample_count = 5)]
fn visor() -> Vec<shotlist_check::Finding> {
    let (film, assets) = (concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/visor/film.toml"), Assets::new());
    let stage = Film::open(film).unwrap().prepare(&assets).unwrap();
    shotlist_check::check(&assets.keep_in_view(&stage).unwrap(), &assets)
}

/// Half-second shots, each with a camera and an expectation of its own.
#[divan::bench(args = SIZES, sample_count = 3)]
fn shots(bencher: Bencher, count: usize) {
    let shot = |n: usize| {
        let camera = format!("camera.position = {{ orbit = 'ball', range = 10, azimuth = {} }}", 50 * n);
        format!("[[shots]]\nname = 's{n}'\nlength = 0.5\n{camera}\nexpect = [{{ actor = 'ball', in_frame = true }}]\n")
    };
    bench(bencher, &format!("actors.ball.shape.sphere = 1\n{}", (0..count).map(shot).collect::<String>()));
}

/// A crowd on screen beats, through one cut.
#[divan::bench(args = SIZES, sample_count = 3)]
fn actors(bencher: Bencher, count: usize) {
    let actor = |n: usize| {
        let beat = |at, range| format!("{{ at = {at}, x = {}, y = 0.5, range = {range} }}", n as f64 / count as f64);
        format!("actors.a{n} = {{ shape.box = [1, 1, 2], position.screen = [{}, {}] }}\n", beat(0, 900), beat(2, 300))
    };
    let shots = "shots = [{ name = 'one', length = 1 }, { name = 'two', length = 1 }]";
    bench(bencher, &format!("{}{shots}", (0..count).map(actor).collect::<String>()));
}

/// A crowd in which every actor, at an instant of its own, sets off abruptly, overshoots, and is expected in frame.
#[divan::bench(args = SIZES, sample_count = 3)]
fn faults(bencher: Bencher, count: usize) {
    let start = |n: usize| 0.3 + 0.5 * n as f64 / count as f64;
    let actor = |n: usize| {
        let key = |(at, y): (f64, f64)| format!("{{ at = {at}, value = [{}, {y}, -{}] }}", n % 100, 200 + n / 100);
        let keys = [(start(n), 0.0), (1.0, 30.0), (1.5, 30.1), (2.0, 0.0)].map(key).join(", ");
        format!("actors.a{n} = {{ shape.box = [1, 1, 2], position = {{ spline = 'catmull-rom', keys = [{keys}] }} }}\n")
    };
    let expect = |n: usize| format!("{{ actor = 'a{n}', at = {}, in_frame = true }},\n", start(n));
    let (actors, expected): (String, String) = (0..count).map(|n| (actor(n), expect(n))).unzip();
    bench(bencher, &format!("{actors}shots = [{{ name = 'one', length = 2, expect = [{expected}] }}]"));
}

/// One shot, with a key on every frame.
#[divan::bench(args = SIZES, sample_count = 3)]
fn keys(bencher: Bencher, count: usize) {
    let keys: String = (0..count).map(|n| format!("{{ at = '{n}f', value = [{}, 0, -30] }},\n", n % 7)).collect();
    let ball =
        format!("actors.ball = {{ shape.sphere = 1, position = {{ spline = 'catmull-rom', keys = [{keys}] }} }}");
    bench(bencher, &format!("{ball}\nshots = [{{ name = 'one', length = '{count}f', camera.aim.look_at = 'ball' }}]"));
}

#[divan::bench(args = [100, 1_000, 10_000], sample_count = 3)]
fn own_actors(bencher: Bencher, count: usize) {
    bench(bencher, &films::own_actors(count));
}

#[divan::bench(args = [200, 2_000, 20_000], sample_count = 3)]
fn spawns(bencher: Bencher, count: usize) {
    bench(bencher, &films::spawns(count));
}
