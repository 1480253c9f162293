//! The host layer's playback.

use crate::stage::{self, Stage, time};
use crate::values::{self, list, object, path, read_pose, refusal};
use js_sys::Function;
use shotlist::inspect::BodyPose;
use shotlist::{Align, AtEnd, Blend, Bus, Event, EventKind, Lens, Light, LightKind, LiveLine, Reel, Sightline, View};
use shotlist_host::{ActorChange, Cast, Clock, LightId, Shown, SoundChange, Update};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Playback {
    host: shotlist_host::Playback,
    update: Update,
    room: [BodyPose; 2],
}

/// A pose, then a vertical field of view and a near depth.
fn read_view(numbers: &[f64], aspect: f64) -> Result<View, JsError> {
    let (camera, &[fov, near]) = read_pose(numbers)? else { return Err(refusal("a view needs a `fov` and a `near`")) };
    let mut lens = Lens::new(fov, aspect);
    lens.near = near;
    Ok(View::new(camera, lens))
}

#[wasm_bindgen]
impl Playback {
    #[wasm_bindgen(constructor)]
    pub fn new(
        stage: &Stage,
        objects: Vec<String>,
        from: Option<Vec<f64>>,
        at_end: &str,
        blend_in: Option<f64>,
        blend_out: Option<f64>,
    ) -> Result<Self, JsError> {
        let (film, mut host) =
            (stage.stage.film(), shotlist_host::Playback::new(&stage.stage, &stage.cooked).map_err(refusal)?);
        let at_end = match at_end {
            "hold" => AtEnd::Hold,
            "loop" => AtEnd::Loop,
            _ => AtEnd::Finish,
        };
        let reel = blend_in.map(Blend::new).into_iter().fold(Reel::film(&stage.stage).at_end(at_end), Reel::blend_in);
        let reel = blend_out.map(Blend::new).into_iter().fold(reel, Reel::blend_out);
        let from = from.map(|from| read_view(&from, film.aspect())).transpose()?;
        host.start(reel, Cast::bind(film, |name| objects.iter().any(|object| object == name)), from);
        Ok(Self { host, update: Update::default(), room: Default::default() })
    }

    pub fn carry_on_from(&mut self, earlier: &Self) {
        self.host.carry_on_from(&earlier.host);
    }

    /// One of the requests that take nothing, or a number.
    pub fn ask(&mut self, request: &str, number: f64) -> Result<(), JsError> {
        let player = &mut self.host.player;
        match request {
            "skip" => player.skip(),
            "skipLine" => player.skip_line(),
            "hush" => player.hush(),
            "pause" => player.pause(),
            "resume" => player.resume(),
            "seek" => player.seek(time(number)?),
            "step" => player.step(number as i64),
            "rate" => player.set_rate(number).map_err(refusal)?,
            _ => player.stop(),
        }
        Ok(())
    }

    pub fn choose(&mut self, option: &str) -> Result<(), JsError> {
        self.host.player.choose(option).map_err(refusal)
    }

    #[expect(clippy::too_many_arguments, reason = "they are the keys of a line, which the wrapper takes as one object")]
    pub fn say(
        &mut self,
        text: &str,
        who: Option<String>,
        to: Option<String>,
        id: Option<String>,
        voice: Option<String>,
        seconds: Option<f64>,
        until_told: bool,
    ) -> Result<(), JsError> {
        let line = who.map_or_else(|| LiveLine::off_screen(text), |who| LiveLine::new(&who, text));
        let line = id.as_deref().into_iter().fold(to.as_deref().into_iter().fold(line, LiveLine::to), LiveLine::id);
        let line = match (voice, seconds.map(time).transpose()?) {
            (Some(voice), Some(length)) => line.voice(voice, length.seconds()),
            (Some(_), None) => return Err(refusal("a line with a `voice` needs its `seconds`")),
            (None, _) => seconds.into_iter().fold(line, LiveLine::lasting),
        };
        self.host.player.say(if until_told { line.until_told() } else { line }).map_err(refusal)
    }

    pub fn set_gameplay(&mut self, view: &[f64]) -> Result<(), JsError> {
        let view = read_view(view, self.host.stage().film().aspect())?;
        self.host.player.set_gameplay(view);
        Ok(())
    }

    pub fn report(&mut self, actor: &str, now: f64, pose: &[f64]) -> Result<(), JsError> {
        self.host.player.report(actor, time(now)?, read_pose(pose)?.0).map_err(refusal)
    }

    pub fn body(&self, index: usize) -> JsValue {
        stage::body(self.host.stage(), index).into()
    }

    pub fn take(&self) -> Option<String> {
        self.host.player.take().map(shotlist::Take::to_toml)
    }

    pub fn update(
        &mut self,
        now: f64,
        wall: f64,
        width: f64,
        height: f64,
        raycast: Option<Function>,
    ) -> Result<JsValue, JsError> {
        let film = self.host.stage().film().clone();
        let cast = |line: &Sightline| {
            let subject = (&film.actors()[line.subject].name).into();
            raycast.as_ref()?.call3(&JsValue::NULL, &list(line.from), &list(line.to), &subject).ok()?.as_f64()
        };
        self.update.clear();
        self.host.update(Clock { now: time(now)?, wall: time(wall)?, speed: 1.0 }, cast, &mut self.update);
        let shown = self.host.shown().map(|shown| self.describe(&shown, [width, height].map(|side| side.max(1.0))));
        if shown.is_none() {
            self.host.close(&mut self.update);
        }
        let (stage, frame) = (self.host.stage(), self.host.player.frame());
        let actors = self.update.actors.iter().map(|&(actor, change)| {
            let (kind, detail): (_, JsValue) = match change {
                ActorChange::Draw(body) => ("draw", body.into()),
                ActorChange::Erase => ("erase", JsValue::UNDEFINED),
                ActorChange::Place => ("place", JsValue::UNDEFINED),
                ActorChange::Pose(moves) => {
                    let pose = frame.and_then(|frame| stage.whole_pose(frame, actor, &mut self.room));
                    (if moves { "pose" } else { "hideNodes" }, pose.map(values::body_pose).into())
                }
                ActorChange::Hold(is_held) => (if is_held { "hold" } else { "free" }, JsValue::UNDEFINED),
                ActorChange::Restore => ("restore", JsValue::UNDEFINED),
            };
            list([kind.into(), actor.into(), detail])
        });
        Ok(object! {
            actors: list(actors),
            sounds: list(self.update.sounds.iter().map(|&(id, change)| sound(stage, id, change))),
            events: list(self.update.events.iter().map(|own| event(stage, own))),
            frame: frame.map(|frame| stage::frame(stage, frame)),
            shown: shown,
        })
    }

    fn describe(&self, shown: &Shown, display: [f64; 2]) -> JsValue {
        let (film, viewport, (fade_color, fade)) = (shown.stage.film(), shown.viewport(display), shown.fade());
        let titles = film.titles().iter().zip(&shown.frame.titles).filter(|(_, state)| state.opacity > 0.0);
        let titles = titles.map(|(title, state)| {
            object! {
                name: &title.name,
                text: &title.text,
                label: title.label.as_deref(),
                font: title.font.as_deref().map(path),
                at: list(viewport.pixel(state.screen)),
                height: title.size * state.scale * viewport.frame[3],
                align: i32::from(title.align == Align::Right) - i32::from(title.align == Align::Left),
                tracking: title.tracking,
                color: list(title.color),
                opacity: state.opacity * shown.share,
            }
        });
        let sky = shown
            .sky()
            .map(|sky| object! { colors: list([sky.zenith, sky.horizon, sky.ground].map(list)), ambient: sky.ambient });
        let options = self.host.player.choice().into_iter().flat_map(|choice| &choice.options);
        let waiting = film.choices().last().filter(|choice| choice.made.is_none());
        object! {
            camera: values::view(shown.view),
            fov: shown.fov(display),
            frameHeight: viewport.frame[3],
            opening: list(shown.opening(display)),
            share: shown.share,
            cut: shown.cut,
            stops: shown.stops(),
            fade: fade,
            fadeColor: list(fade_color),
            sky: sky,
            lights: list(shown.lights().map(light)),
            titles: list(titles),
            subtitles: shown.subtitles(),
            language: film.language().map(|language| &film.languages()[language]),
            font: film.language().and_then(|language| film.subtitle_font(language)).map(path),
            options: list(options.map(|option| object! { id: &option.id, text: &option.text })),
            paused: self.host.player.is_paused(),
            speaking: self.host.player.is_speaking(),
            end: waiting.map_or(film.length(), |choice| choice.start).seconds(),
        }
    }
}

fn light((id, light): (LightId, Light)) -> JsValue {
    let (kind, place) = match light.kind {
        LightKind::Point { position } => (if light.cone.is_some() { "spot" } else { "point" }, position),
        LightKind::Sun { towards, .. } => ("sun", towards),
        _ => ("point", [0.0; 3]),
    };
    let cone = light.cone.map(|cone| object! { direction: list(cone.direction), inner: cone.inner, outer: cone.outer });
    object! { id: id, kind: kind, place: list(place), color: list(light.color), intensity: light.intensity, shadows: light.shadows, cone: cone }
}

fn sound(stage: &shotlist::Stage, id: u32, change: SoundChange) -> JsValue {
    match change {
        SoundChange::Start { sound, from, gain, rate } => {
            let sound = &stage.sounds()[sound];
            let bus = match sound.bus {
                Bus::Music => "music",
                Bus::Voice => "voice",
                _ => "effect",
            };
            object! { kind: "start", id: id, file: path(&sound.file), bus: bus, looped: sound.looped, from: from, gain: gain, rate: rate }
        }
        SoundChange::Play { gain, rate, .. } => object! { kind: "play", id: id, gain: gain, rate: rate },
        SoundChange::Pause => object! { kind: "pause", id: id },
        SoundChange::Stop => object! { kind: "stop", id: id },
    }
}

fn event(stage: &shotlist::Stage, event: &Event) -> JsValue {
    object! {
        kind: event.kind.name(),
        name: &*event.name,
        time: event.time.seconds(),
        actor: event.actor.map(|actor| &stage.film().actors()[actor].name),
        strength: event.strength,
        outcome: if let EventKind::Finished(outcome) = event.kind { Some(format!("{outcome:?}").to_lowercase()) } else { None },
        data: list(event.data.iter().map(|(key, value)| list([key.into(), values::value(value)]))),
    }
}
