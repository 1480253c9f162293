//! Pictures a second, with no encoding.

#[path = "../tests/it/pictures/gltf.rs"]
mod gltf;

use divan::{Bencher, counter::ItemsCount};
use shotlist::Film;
use shotlist_render::{Options, Picture, Renderer};
use shotlist_scene::Assets;
use std::f32::consts::{PI, TAU};
use std::fmt::Write;

fn main() {
    divan::main();
}

/// Renders frame after frame of a four-second shot at 1280 × 720.
fn run(bencher: Bencher, text: &str, antialias: bool) {
    let assets = Assets::new();
    let film = Film::parse(&format!("format = 1\n{text}\n[[shots]]\nname = 'bench'\nlength = 4")).unwrap();
    let mut options = Options::new([1280, 720]);
    options.antialias = antialias;
    let mut renderer = Renderer::new(&film.prepare(&assets).unwrap(), &assets, options).unwrap();
    let (mut picture, mut frames) = (Picture::default(), (0..film.frame_count()).cycle());
    bencher.counter(ItemsCount::new(1u32)).bench_local(|| {
        renderer.render(film.rate().time_of(frames.next().unwrap()), &mut picture);
    });
}

/// 100 glTF spheres of 960 triangles each across the frame, under the default key light, its shadows, fill and sky.
#[divan::bench(args = [false, true])]
fn spheres_antialiased(bencher: Bencher, antialias: bool) {
    const AROUND: u16 = 32;
    const DOWN: u16 = 16;
    let (mut points, mut indices) = (Vec::new(), Vec::new());
    for (row, column) in (0..=DOWN).flat_map(|row| (0..AROUND).map(move |column| (row, column))) {
        let (latitude, longitude) =
            (PI * f32::from(row) / f32::from(DOWN), TAU * f32::from(column) / f32::from(AROUND));
        points.extend([latitude.sin() * longitude.cos(), latitude.cos(), latitude.sin() * longitude.sin()]);
        let (here, next) = (row * AROUND + column, row * AROUND + (column + 1) % AROUND);
        indices.extend([here, next, here + AROUND].into_iter().filter(|_| (1..DOWN).contains(&row)));
        indices.extend([next, next + AROUND, here + AROUND].into_iter().filter(|_| row < DOWN - 1));
    }
    assert_eq!(indices.len(), 3 * 960);
    let folder = tempfile::tempdir().unwrap();
    let material =
        serde_json::json!({ "baseColorFactor": [0.6, 0.3, 0.2, 1], "metallicFactor": 0, "roughnessFactor": 0.5 });
    let rest = serde_json::json!({ "materials": [{ "pbrMetallicRoughness": material }] });
    let file = gltf::write(folder.path(), &[("POSITION", 3, &points), ("NORMAL", 3, &points)], &indices, rest);
    let mut text =
        "camera.position.keys = [{ at = 0, value = [-1, 0, 26] }, { at = 4, value = [1, 0, 26] }]\n".to_owned();
    for index in 0..100 {
        let [x, y] = [3.2 * (f64::from(index % 10) - 4.5), 2.1 * (f64::from(index / 10) - 4.5)];
        writeln!(text, "actors.sphere{index} = {{ model = '{file}', position = [{x}, {y}, 0] }}").unwrap();
    }
    run(bencher, &text, antialias);
}

/// A plated ship before a planet with land, clouds and air, at this many radii from its centre. At 1.2 it fills the frame.
#[divan::bench(args = [1.2, 3.0, 12.0])]
fn planet_at_radii(bencher: Bencher, radii: f64) {
    let text = format!(
        "sky.stars = 1
        [actors.planet]
        shape.sphere = 6e6
        position = [0, 0, {}]
        aim.yaw.keys = [{{ at = 0, value = 0 }}, {{ at = 4, value = 90 }}]
        color = '#183860'
        atmosphere.color = '#88bbff'
        patterns = [{{ kind = 'land', color = '#506c38', cover = 0.35 }}, {{ kind = 'clouds', color = '#ffffff', cover = 0.35 }}]
        [actors.ship]
        shape.loft = [{{ z = -30, size = [1, 1] }}, {{ z = 0, size = [14, 7], round = 0.5 }}, {{ z = 26, size = [12, 5], round = 0.4 }}]
        position = [10, -10, -90]
        aim.yaw = 120
        metallic = 0.6
        patterns = [{{ kind = 'panels', color = '#9098a0', count = 14 }}]",
        -6e6 * radii
    );
    run(bencher, &text, true);
}
