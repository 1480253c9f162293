//! Films, from text to frames and events. Expected values are closed forms or worked numbers.

mod acting;
mod actions;
mod blends;
mod bodies;
mod characters;
mod choices;
mod coverage;
mod errors;
mod first_person;
mod format;
mod lag;
mod layers;
mod lifetimes;
mod lines;
mod live;
mod paths;
mod player;
mod purity;
mod reuse;
mod rigs;
mod shot_craft;
mod speed;
mod staging;

use shotlist::{Film, Frame, Stage, Time};

/// A prepared film of this text, which may leave out its `format`.
#[track_caller]
fn stage(text: &str) -> Stage {
    Film::parse(&format!("format = 1\n{text}")).unwrap().prepare(&()).unwrap()
}

fn seconds(seconds: f64) -> Time {
    Time::from_seconds(seconds)
}

/// A frame that can be asked about things by name.
struct Still<'a>(&'a Stage, Frame);

fn at(stage: &Stage, time: f64) -> Still<'_> {
    let mut frame = stage.frame();
    stage.sample(seconds(time), &mut frame);
    Still(stage, frame)
}

impl std::ops::Deref for Still<'_> {
    type Target = Frame;
    fn deref(&self) -> &Frame {
        &self.1
    }
}

impl Still<'_> {
    #[track_caller]
    fn index(&self, name: &str) -> usize {
        self.0.film().actor(name).unwrap_or_else(|| panic!("no actor {name}"))
    }

    fn actor(&self, name: &str) -> shotlist::ActorState {
        self.actors[self.index(name)]
    }

    fn place(&self, name: &str) -> [f64; 3] {
        self.actor(name).pose.position
    }

    fn mark(&self, name: &str) -> [f64; 2] {
        self.screen(self.index(name)).unwrap()
    }

    fn distance(&self, name: &str) -> f64 {
        self.range(self.index(name))
    }

    fn probe(&self, name: &str) -> shotlist::Reading {
        self.0.probe(self, self.index(name))
    }

    fn signal(&self, name: &str) -> f64 {
        self.signals[self.0.film().signals().iter().position(|signal| signal == name).unwrap()]
    }

    fn effect(&self, name: &str) -> shotlist::EffectState {
        self.effects[self.0.film().effects().iter().position(|effect| effect == name).unwrap()]
    }
}

fn angles(pose: shotlist::Pose) -> [f64; 3] {
    shotlist_math::rotation::to_angles(pose.rotation)
}

fn apart(a: [f64; 3], b: [f64; 3]) -> f64 {
    (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>().sqrt()
}

#[track_caller]
fn near<const N: usize>(found: [f64; N], expected: [f64; N], within: f64) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= within), "{found:?} is not {expected:?}");
}

/// Files in memory.
struct Files<'a>(&'a [(&'a str, &'a [u8])]);

impl shotlist::Source for Files<'_> {
    fn read(&self, path: &std::path::Path) -> std::io::Result<Vec<u8>> {
        let found = self.0.iter().find(|file| self.identity(path) == std::path::Path::new(file.0));
        found.map(|file| file.1.to_vec()).ok_or(std::io::ErrorKind::NotFound.into())
    }

    fn exists(&self, path: &std::path::Path) -> bool {
        self.read(path).is_ok()
    }
}

impl Files<'_> {
    fn film(&self) -> Result<Film, shotlist::Errors> {
        Film::compile(&shotlist::Document::load(self.0[0].0, self)?)
    }
}
