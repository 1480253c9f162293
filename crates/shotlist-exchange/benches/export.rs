//! What a glTF export costs as a film and its cast grow together.

#[path = "../../shotlist/benches/films/mod.rs"]
mod films;

use divan::Bencher;
use shotlist::Film;
use shotlist_exchange::{Export, gltf};
use shotlist_scene::Assets;

fn main() {
    divan::main();
}

fn bench(bencher: Bencher, text: &str) {
    let assets = Assets::new();
    let stage = Film::parse(&format!("format = 1\n{text}")).unwrap().prepare(&assets).unwrap();
    bencher.bench_local(|| gltf::export(&stage, &assets, &Export::default()).unwrap());
}

#[divan::bench(args = [100, 1_000], sample_count = 5)]
fn own_actors(bencher: Bencher, count: usize) {
    bench(bencher, &films::own_actors(count));
}

#[divan::bench(args = [200, 2_000], sample_count = 5)]
fn spawns(bencher: Bencher, count: usize) {
    bench(bencher, &films::spawns(count));
}
