//! The renderer, judged by its pictures. Expected values come from closed forms.

mod effects;
mod geometry;
mod gltf;
mod lighting;
mod maps;
mod models;
mod overlays;
mod sampling;
mod shadows;

use shotlist::{Film, Stage, Time};
use shotlist_render::{Options, Picture, Renderer};
use shotlist_scene::Assets;

const SIZE: [u32; 2] = [320, 180];
/// Pixels per unit of tangent at that size, through the default 45° lens.
const FOCAL: f64 = 90.0 / (std::f64::consts::SQRT_2 - 1.0);

/// No sky and no bloom.
const NIGHT: &str = "sky = { color = '#000000', bloom = 0 }\n";
const UNLIT: &str = "light = { key = false, fill = false }\n";
/// Makes an actor a flat grey of 0.5, which the tone curve leaves alone.
const GREY: &str = "color = '#ffffff', glow = 0.5";

/// A film of one two-second shot, unless the text has shots of its own.
fn stage(text: &str) -> Stage {
    let shot = if text.contains("[[shots]]") { "" } else { "[[shots]]\nname = 'only'\nlength = 2" };
    let film = Film::parse(&format!("format = 1\n{text}\n{shot}")).unwrap_or_else(|errors| panic!("{errors}"));
    film.prepare(&Assets::new()).unwrap_or_else(|errors| panic!("{errors}"))
}

fn shoot(text: &str, seconds: f64, adjust: impl FnOnce(&mut Options)) -> Picture {
    let (mut options, mut picture) = (Options::new(SIZE), Picture::default());
    adjust(&mut options);
    Renderer::new(&stage(text), &Assets::new(), options).unwrap().render(Time::from_seconds(seconds), &mut picture);
    picture
}

fn still(text: &str) -> Picture {
    shoot(text, 0.0, |_| {})
}

/// A still in which only what glows can be seen.
fn dark(text: &str) -> Picture {
    still(&format!("{NIGHT}{UNLIT}{text}"))
}

/// A pixel's linear light.
fn color(picture: &Picture, x: u32, y: u32) -> [f64; 3] {
    let decode = |value: f64| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) };
    picture.pixel(x, y).map(|byte| decode(f64::from(byte) / 255.0))
}

/// Its green.
fn light(picture: &Picture, x: u32, y: u32) -> f64 {
    color(picture, x, y)[1]
}

/// The light where a camera-space point is seen.
fn light_at(picture: &Picture, [x, y, z]: [f64; 3]) -> f64 {
    light(picture, (160.0 - FOCAL * x / z) as u32, (90.0 + FOCAL * y / z) as u32)
}

fn pixels(picture: &Picture) -> impl Iterator<Item = ([f64; 2], f64)> {
    let [width, height] = picture.size();
    let pixel = move |x, y| ([f64::from(x) + 0.5, f64::from(y) + 0.5], light(picture, x, y));
    (0..height).flat_map(move |y| (0..width).map(move |x| pixel(x, y)))
}

/// How many pixels' worth of [`GREY`] there are.
fn area(picture: &Picture) -> f64 {
    pixels(picture).map(|(_, light)| light / 0.5).sum()
}

/// The centre of the picture's light.
fn centroid(picture: &Picture) -> [f64; 2] {
    [0, 1].map(|axis| pixels(picture).map(|(at, light)| at[axis] * light / 0.5).sum::<f64>() / area(picture))
}

#[track_caller]
fn near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "found {found}, expected {expected} within {within}");
}
