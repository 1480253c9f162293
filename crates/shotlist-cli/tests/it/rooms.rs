//! Seeded rooms with people in them, for judging coverage on scenes that nobody has tuned.
//!
//! `ROOMS_CAST` names a file of `[characters]` to use in place of the examples' own, and `ROOMS_COUNT` how many rooms.
//! `ROOMS_FOLDER` names a folder to keep the directed films in.

use shotlist::{Film, Stage, Time};
use shotlist_math::noise;
use shotlist_scene::Assets;
use std::f64::consts::TAU;
use std::fmt::Write;
use std::path::PathBuf;

pub struct Rooms {
    pub assets: Assets,
    pub count: u64,
    cast: PathBuf,
    /// Each character's name, its height, and how far it stands out from its axis.
    bodies: Vec<(String, f64, f64)>,
}

pub struct Room {
    pub text: String,
    /// They are called `p0`, `p1` and so on.
    pub people: usize,
}

impl Rooms {
    pub fn new(usual_count: u64) -> Self {
        let own = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cast.toml");
        let cast = PathBuf::from(std::env::var("ROOMS_CAST").unwrap_or(own.into()));
        let count = std::env::var("ROOMS_COUNT").map_or(usual_count, |count| count.parse().unwrap());
        let listed: toml_edit::DocumentMut = std::fs::read_to_string(&cast).unwrap().parse().unwrap();
        let mut rooms = Self { assets: Assets::new(), count, cast, bodies: Vec::new() };
        for (name, _) in listed["characters"].as_table().unwrap() {
            let stage = rooms.stage(&format!("actors.a.character = '{name}'\nshots = [{{ name = 'a', length = 1 }}]"));
            let mut frame = stage.frame();
            stage.sample(Time::ZERO, &mut frame);
            let person = stage.person(&frame, 0).unwrap();
            rooms.bodies.push((name.to_owned(), person.height, person.brim().max(0.17 * person.height)));
        }
        rooms
    }

    pub fn whole(&self, text: &str) -> String {
        format!("format = 1\ninclude = [{:?}]\n{text}", self.cast)
    }

    pub fn stage(&self, text: &str) -> Stage {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("film.toml"), self.whole(text)).unwrap();
        let film = Film::open(folder.path().join("film.toml")).unwrap_or_else(|errors| panic!("{errors}"));
        film.prepare(&self.assets).unwrap_or_else(|errors| panic!("{errors}"))
    }

    /// Two to four people round a spot, standing or seated, between walls and pillars. `extra` is more keys for one.
    pub fn room(&self, seed: u64, extra: impl Fn(usize) -> String) -> Room {
        let mut drawn = 0;
        let mut random = |low: f64, high: f64| {
            drawn += 1;
            low + (high - low) * 0.5 * (1.0 + noise::signed(noise::hash(seed, drawn)))
        };
        let people = random(2.0, 4.999) as usize;
        let cast = Vec::from_iter(
            (0..people)
                .map(|_| (&self.bodies[random(0.0, self.bodies.len() as f64 - 1e-9) as usize], random(0.5, 1.3))),
        );
        let widest = cast.iter().map(|(body, scale)| body.2 * scale).fold(0.0, f64::max);
        let (radius, turn) = ((widest + random(0.2, 0.6)) / (0.5 * TAU / people as f64 - 0.1).sin(), random(0.0, TAU));
        let mut text = String::from("light.key.shadows = false\n");
        for (index, ((name, height, _), scale)) in cast.into_iter().enumerate() {
            let angle = turn + TAU * index as f64 / people as f64 + random(-0.1, 0.1);
            let (x, z, yaw) = (radius * angle.sin(), radius * angle.cos(), angle.to_degrees() + random(-15.0, 15.0));
            let mut place = format!("position = [{x}, 0, {z}], aim.yaw = {yaw}");
            if random(0.0, 1.0) < 0.35 {
                let top = 0.24 * height * scale;
                writeln!(text, "actors.seat{index} = {{ shape.box = [{top}, {top}, {top}], position = [{x}, {}, {z}], aim.yaw = {yaw} }}", top / 2.0).unwrap();
                place = format!("seated = 'seat{index}'");
            }
            writeln!(text, "actors.p{index} = {{ character = '{name}', scale = {scale}, {place}{} }}", extra(index))
                .unwrap();
        }
        // The walls are 3 m apart or more, and as near as the people leave room for.
        let [x, z] = [(); 2].map(|()| (1.5 + 3.0 * random(0.0, 1.0).powi(2)).max(radius + widest + 0.1));
        let walls = [
            [0.2, 2.0 * z, x + 0.1, 0.0],
            [0.2, 2.0 * z, -x - 0.1, 0.0],
            [2.0 * x, 0.2, 0.0, z + 0.1],
            [2.0 * x, 0.2, 0.0, -z - 0.1],
        ];
        let pillars = Vec::from_iter((0..4).map(|_| [0.35, 0.35, random(-x, x), random(-z, z)]));
        let is_clear = |pillar: &[f64; 4]| pillar[2].hypot(pillar[3]) > radius + widest + 0.25;
        for (index, [wide, deep, x, z]) in walls.into_iter().chain(pillars.into_iter().filter(is_clear)).enumerate() {
            writeln!(text, "actors.wall{index} = {{ shape.box = [{wide}, 4, {deep}], position = [{x}, 2, {z}], color = '#77808c' }}").unwrap();
        }
        writeln!(
            text,
            "actors.floor = {{ shape.box = [{}, 0.2, {}], position = [0, -0.1, 0], color = '#6b5b4b' }}",
            2.0 * x,
            2.0 * z
        )
        .unwrap();
        Room { text, people }
    }
}
