//! A cooked film, and the options that it is prepared with.

use crate::stage::Stage;
use crate::values::{list, object, path, read_pose, refusal};
use js_sys::{Function, Uint8Array};
use shotlist::inspect::Mouth;
use shotlist::{Landmark, Model, Options, Source, World};
use shotlist_cooked::Cooked;
use std::cell::RefCell;
use std::io;
use std::path::Path;
use std::sync::Arc;
use wasm_bindgen::prelude::*;

struct Fetched<'a>(&'a Function);

impl Source for Fetched<'_> {
    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        let bytes =
            self.0.call1(&JsValue::NULL, &path(file).into()).ok().and_then(|bytes| bytes.dyn_into::<Uint8Array>().ok());
        bytes.map(|bytes| bytes.to_vec()).ok_or(io::ErrorKind::NotFound.into())
    }
}

#[wasm_bindgen]
pub struct Film {
    cooked: Cooked,
    film: shotlist::Film,
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Setting {
    options: Options,
    landmarks: Vec<(String, Landmark)>,
}

#[wasm_bindgen]
impl Setting {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// `name` is the actor of a `cast`, or the name of a `param`.
    pub fn set(&mut self, key: &str, value: &str, name: &str) {
        let options = std::mem::take(&mut self.options);
        self.options = match key {
            "language" => options.language(value),
            "voiceLanguage" => options.voice_language(value),
            "place" => options.place(value),
            "choose" => options.choose(value),
            "cast" => options.cast(name, value),
            _ => options.param(name, value),
        };
    }

    pub fn anchor(&mut self, x: f64, y: f64, z: f64, yaw: f64) {
        self.options = std::mem::take(&mut self.options).anchor([x, y, z], yaw);
    }

    pub fn landmark(&mut self, name: String, pose: &[f64]) -> Result<(), JsError> {
        let (pose, size) = read_pose(pose)?;
        let landmark = Landmark::at(pose.position).turned(pose.rotation);
        self.landmarks.push((name, size.iter().copied().fold(landmark, Landmark::sized)));
        Ok(())
    }
}

/// The game's world. It notes the sounds that it is asked about, which are those to fetch.
struct Game<'a> {
    cooked: &'a Cooked,
    landmarks: &'a [(String, Landmark)],
    sounds: RefCell<Vec<String>>,
}

impl World for Game<'_> {
    fn landmark(&self, name: &str) -> Option<Landmark> {
        self.landmarks.iter().find(|landmark| landmark.0 == name).map(|landmark| landmark.1)
    }

    fn model(&self, file: &Path) -> Result<Option<Arc<dyn Model>>, String> {
        self.cooked.model(file)
    }

    fn sound_length(&self, file: &Path) -> Result<Option<f64>, String> {
        self.cooked.sound_length(file).inspect(|length| self.sounds.borrow_mut().extend(length.map(|_| path(file))))
    }

    fn mouth(&self, voice: &Path) -> Result<Option<Arc<Mouth>>, String> {
        self.cooked.mouth(voice)
    }
}

#[wasm_bindgen]
impl Film {
    /// `read` gives the bytes of a file, if it has been fetched.
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, read: &Function) -> Result<Self, JsError> {
        let cooked = Cooked::load(name, &Fetched(read)).map_err(refusal)?;
        Ok(Self { film: shotlist::Film::compile(cooked.document()).map_err(refusal)?, cooked })
    }

    pub fn about(&self) -> JsValue {
        let actor =
            |actor: &shotlist::Actor| object! { name: &actor.name, live: actor.live, landmark: actor.world.as_deref() };
        object! {
            title: self.film.title(),
            aspect: self.film.aspect(),
            languages: list(self.film.languages()),
            places: list(self.film.places()),
            actors: list(self.film.actors().iter().map(actor)),
            files: list(self.cooked.needs().iter().map(|(kind, file)| object! { kind: *kind, path: path(file) })),
        }
    }

    pub fn nearest_language(&self, asked: &str) -> Option<String> {
        shotlist_host::nearest_language(&self.film, asked).map(|language| self.film.languages()[language].clone())
    }

    pub fn prepare(&self, setting: Setting) -> Result<Stage, JsError> {
        let game = Game { cooked: &self.cooked, landmarks: &setting.landmarks, sounds: RefCell::default() };
        let film = self.film.with_options(&setting.options).map_err(refusal)?;
        let models = film.measure(&game).map_err(refusal)?.iter().map(|file| path(file)).collect();
        let (sounds, stage) = (game.sounds.take(), film.prepare(&game).map_err(refusal)?);
        Ok(Stage { stage, cooked: self.cooked.clone(), files: [models, sounds], sampled: None })
    }
}
