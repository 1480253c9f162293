//! The node that plays a film: its properties, signals and methods, with their class documentation.

mod news;
mod running;
mod setting;

use crate::film::ShotlistFilm;
use crate::performance::Performance;

use godot::classes::{AudioStream, Camera3D, Engine, SubViewport, Theme};
use godot::global::Error;
use godot::prelude::*;
use shotlist::{Frame, LiveLine, PlayError, Player, Stage, Time};

/// It runs after the game's own scripts and animation, so that it frames what they have just moved.
const PROCESS_PRIORITY: i32 = 1000;

#[derive(Clone, Copy, Default, GodotConvert, Var, Export)]
#[godot(via = i64)]
pub enum AtEnd {
    #[default]
    Finish,
    Hold,
    Loop,
}

impl From<AtEnd> for shotlist::AtEnd {
    fn from(own: AtEnd) -> Self {
        [Self::Finish, Self::Hold, Self::Loop][own as usize]
    }
}

/// Plays a [ShotlistFilm] in this scene.
///
/// The film's origin is at this node. An actor is played by the node that has its name, or else is spawned from the film.
/// The film takes over from the current [Camera3D], and gives it back when it ends.
#[derive(GodotClass)]
#[class(base = Node3D, init, tool)]
pub struct ShotlistPlayer {
    base: Base<Node3D>,
    /// The film to play: any imported `.toml` film.
    #[export]
    film: Option<Gd<ShotlistFilm>>,
    /// Whether to play it as soon as the scene is ready.
    #[export]
    autoplay: bool,
    /// The language of the subtitles and the voices. If it is empty, the game's locale decides. A film that lacks it plays
    /// in its own. To change it while playing, call `reload`.
    #[export]
    language: GString,
    /// Another language for the voices and the timing, or empty for the same one.
    #[export]
    voice_language: GString,
    /// The name of the character that plays each actor. It must be one of the film's `castings`.
    #[export]
    cast: VarDictionary,
    /// Values for the film's `params`, by name.
    #[export]
    params: VarDictionary,
    /// The ids of options to take without asking, in order. The editor's preview follows them too.
    #[export]
    route: PackedStringArray,

    /// A node, or the path to one, for each actor or landmark whose node has another name.
    #[export_group(name = "Scene")]
    #[export]
    bindings: VarDictionary,
    /// Whether a node of this scene plays the actor that it is named for. `OldMan` will do for `old-man`.
    #[export]
    #[init(val = true)]
    bind_by_name: bool,
    /// The node whose place and yaw are the film's origin, in place of this one's.
    #[export]
    anchor: Option<Gd<Node3D>>,
    /// One of the film's `places`. It has an anchor of its own.
    #[export]
    place: GString,
    /// The layers of the walls that live lines and `keep_in_view` must see past.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: u32,

    /// The camera to blend from and to give back, in place of the current one.
    #[export_group(name = "Camera")]
    #[export]
    camera: Option<Gd<Camera3D>>,
    /// Seconds of blend from the game's camera. If it is negative, the film decides.
    #[export]
    #[init(val = -1.0)]
    blend_in: f64,
    /// Seconds of blend back to the game's camera. If it is negative, the film decides.
    #[export]
    #[init(val = -1.0)]
    blend_out: f64,
    /// Whether it finishes, holds its last picture or starts again.
    #[export]
    at_end: AtEnd,

    /// Whether to show subtitles. To show your own, turn it off and connect `subtitles_changed`.
    #[export_group(name = "Overlay")]
    #[export]
    #[init(val = true)]
    show_subtitles: bool,
    /// Whether to show options as buttons. To show your own, turn it off and connect `options_offered`.
    #[export]
    #[init(val = true)]
    show_options: bool,
    /// Styles the type variations `ShotlistSubtitle` and `ShotlistTitle`, of [Label], and `ShotlistOption`, of [Button].
    /// The project's theme can style them too.
    #[export]
    theme: Option<Gd<Theme>>,
    /// The canvas layer of the bars, fades and text.
    #[export]
    #[init(val = 1)]
    layer: i32,

    /// The audio bus for music. If there is no such bus, it goes to Master.
    #[export_group(name = "Sound")]
    #[export]
    #[init(val = "Music".into())]
    music_bus: StringName,
    /// The audio bus for voices.
    #[export]
    #[init(val = "Voice".into())]
    voice_bus: StringName,
    /// The audio bus for all other sounds.
    #[export]
    #[init(val = "Effects".into())]
    effects_bus: StringName,

    prepared: Option<(setting::Setting, Result<Stage, String>)>,
    performance: Option<Performance>,
    /// What the editor's preview is drawn on.
    screen: Option<Gd<SubViewport>>,
    now: Time,
}

#[godot_api]
impl INode3D for ShotlistPlayer {
    fn ready(&mut self) {
        if !Engine::singleton().is_editor_hint() {
            self.base_mut().set_process_priority(PROCESS_PRIORITY);
            if self.autoplay {
                self.base_mut().call_deferred("play", &[]);
            }
        }
    }

    fn process(&mut self, delta: f64) {
        self.advance(delta);
    }

    fn exit_tree(&mut self) {
        self.end_preview();
        let signals = self.close().map(|(_, signals)| signals);
        self.emit(signals.unwrap_or_default());
    }
}

fn live_line(who: &GString, text: &GString, to: &GString) -> LiveLine {
    let text = text.to_string();
    let line = if who.is_empty() { LiveLine::off_screen(&text) } else { LiveLine::new(&who.to_string(), &text) };
    if to.is_empty() { line } else { line.to(&to.to_string()) }
}

impl ShotlistPlayer {
    fn player(&self) -> Option<&Player> {
        self.performance.as_ref().map(|performance| &performance.host.player)
    }

    fn shown(&self) -> Option<(&Stage, &Frame)> {
        self.player()?.stage().zip(self.player()?.frame())
    }

    fn with_player(&mut self, act: impl FnOnce(&mut Player)) {
        if let Some(performance) = &mut self.performance {
            act(&mut performance.host.player);
        }
    }

    fn try_with_player(
        &mut self,
        idle: PlayError,
        act: impl FnOnce(&mut Performance) -> Result<(), PlayError>,
    ) -> Error {
        let result = self.performance.as_mut().ok_or(idle).and_then(act);
        self.reported(result.map_err(|error| error.to_string()))
    }

    fn reported(&self, result: Result<(), String>) -> Error {
        let Err(cause) = result else { return Error::OK };
        godot_error!("{}: {cause}", self.base().get_name());
        Error::FAILED
    }
}

#[godot_api]
impl ShotlistPlayer {
    /// The film played to its end.
    #[constant]
    const ENDED: i32 = 0;
    /// It was skipped.
    #[constant]
    const SKIPPED: i32 = 1;
    /// It was stopped, or another was started.
    #[constant]
    const STOPPED: i32 = 2;

    /// The film has ended, as `ENDED`, `SKIPPED` or `STOPPED` says. It comes once for each `play`.
    #[signal]
    fn finished(outcome: i32);
    /// The game's camera is the current one again, after any blend.
    #[signal]
    fn camera_returned();
    /// A shot starts.
    #[signal]
    fn shot_started(shot: GString);
    /// An entry of a cue is due. One with `story = true` comes even if the film is skipped.
    #[signal]
    fn cue(name: GString, strength: f64, data: VarDictionary);
    /// A marker on a path is passed: by an actor, or by the camera if `actor` is empty.
    #[signal]
    fn marker_passed(name: GString, actor: GString);
    /// A line starts.
    #[signal]
    fn line_started(id: GString, who: GString, text: GString);
    /// The subtitles are now this plain text, which is empty if there are none.
    #[signal]
    fn subtitles_changed(text: GString);
    /// The film waits until `choose` is given one of these ids.
    #[signal]
    fn options_offered(ids: PackedStringArray, texts: PackedStringArray);
    /// An option is taken, by `choose` or because time ran out.
    #[signal]
    fn option_chosen(id: GString);
    /// The game must hold an actor still, or may move it again.
    #[signal]
    fn actor_held(actor: GString, held: bool);
    /// A sound starts, `position` seconds in. If it is an id such as `event:/vo/hello`, playing it is up to the game.
    #[signal]
    fn sound_started(playing: i64, sound: GString, position: f64);
    /// That playing of a sound stops.
    #[signal]
    fn sound_stopped(playing: i64);

    /// Times, stages and cuts the film now, so that `play` has no need to. It lasts until a property or the anchor changes.
    #[func]
    fn prepare(&mut self) -> Error {
        let ready = self.make_ready().map(drop);
        self.reported(ready)
    }

    /// Plays the film from its start, and stops any that is playing.
    #[func]
    fn play(&mut self) -> Error {
        let begun = self.begin(false);
        self.reported(begun)
    }

    /// Takes up changes to the film, the language, the cast or the parameters, at the same moment and past the same choices.
    #[func]
    fn reload(&mut self) -> Error {
        let begun = if self.is_playing() { self.begin(true) } else { Ok(()) };
        self.reported(begun)
    }

    /// Ends the film where it is, and gives the camera back.
    #[func]
    fn stop(&mut self) {
        self.with_player(Player::stop);
    }

    /// Jumps to the next choice, or else to the end. Story cues still come, and actors go where they would have ended up.
    #[func]
    fn skip(&mut self) {
        self.with_player(Player::skip);
    }

    /// Jumps to the next line, or stops a live one.
    #[func]
    fn skip_line(&mut self) {
        self.with_player(Player::skip_line);
    }

    /// Jumps to a time in the film. No signal comes for what lies between.
    #[func]
    fn seek(&mut self, seconds: f64) {
        self.with_player(|player| player.seek(Time::from_seconds(seconds.clamp(0.0, shotlist::limits::SECONDS))));
    }

    /// Freezes the film and its sounds. Pausing the scene tree does so too.
    #[func]
    fn pause(&mut self) {
        self.with_player(Player::pause);
    }

    /// Plays on from where it was paused.
    #[func]
    fn resume(&mut self) {
        self.with_player(Player::resume);
    }

    /// Sets the speed of the film that is playing: 1 is normal, and negative is backwards and silent.
    #[func]
    fn set_rate(&mut self, rate: f64) -> Error {
        self.try_with_player(PlayError::BadRoute("nothing is playing".into()), |own| own.host.player.set_rate(rate))
    }

    /// Takes one of the options on offer, by its id.
    #[func]
    fn choose(&mut self, id: GString) -> Error {
        self.try_with_player(PlayError::NoChoice, |own| own.host.player.choose(&id.to_string()))
    }

    /// Gives a film with `live = true` its next line. An empty `who` is a voice with no body, and with no `to` it is said to
    /// whoever spoke last. It lasts `seconds`: if that is 0, as long as its words would take, and if it is negative, until
    /// the next line or `hush`.
    #[func]
    fn say(
        &mut self,
        who: GString,
        text: GString,
        #[opt(default = "")] to: GString,
        #[opt(default = 0.0)] seconds: f64,
    ) -> Error {
        let line = match live_line(&who, &text, &to) {
            line if seconds < 0.0 => line.until_told(),
            line if seconds > 0.0 => line.lasting(seconds),
            line => line,
        };
        self.try_with_player(PlayError::NotLive, |own| own.host.player.say(line))
    }

    /// As `say`, with a recording, which it lasts as long as. Lips follow the words.
    #[func]
    fn say_aloud(
        &mut self,
        who: GString,
        text: GString,
        voice: Gd<AudioStream>,
        #[opt(default = "")] to: GString,
    ) -> Error {
        let id = format!("stream:/{}", voice.instance_id());
        let line = live_line(&who, &text, &to).voice(&id, voice.get_length());
        self.try_with_player(PlayError::NotLive, |own| {
            own.sounds.given.insert(id.into(), voice);
            own.host.player.say(line)
        })
    }

    /// Stops the live line that is being said.
    #[func]
    fn hush(&mut self) {
        self.with_player(Player::hush);
    }

    /// Whether the film is playing, paused or holding. The blend back to the game does not count.
    #[func]
    fn is_playing(&self) -> bool {
        self.player().is_some_and(Player::is_busy)
    }

    /// Whether a line is being said, or is about to be.
    #[func]
    fn is_speaking(&self) -> bool {
        self.player().is_some_and(Player::is_speaking)
    }

    /// The seconds into the film.
    #[func]
    fn get_time(&self) -> f64 {
        self.player().and_then(Player::time).map_or(0.0, Time::seconds)
    }

    /// The film's share of the picture: between 0 and 1 while it blends with the game. Fade your own display by it.
    #[func]
    fn get_share(&self) -> f64 {
        self.performance.as_ref().and_then(|own| own.host.shown()).map_or(0.0, |shown| shown.share)
    }

    /// The node that plays an actor just now, whether the game's or spawned.
    #[func]
    fn get_actor(&self, name: GString) -> Option<Gd<Node3D>> {
        let performance = self.performance.as_ref()?;
        performance.node_of(performance.host.stage().film().actor(&name.to_string())?)
    }

    /// The value of one of the film's `signals` or `effects`, or 0 if it has none of that name.
    #[func]
    fn get_value(&self, name: GString) -> f64 {
        let (Some((stage, frame)), name) = (self.shown(), name.to_string()) else { return 0.0 };
        let signals = stage.film().signals().iter().zip(frame.signals.iter().copied());
        let effects = stage.film().effects().iter().zip(frame.effects.iter().map(|effect| effect.value));
        signals.chain(effects).find(|(own, _)| **own == name).map_or(0.0, |(_, value)| value)
    }

    /// What the game has reported and chosen so far, as text for `shotlist --take`.
    #[func]
    fn get_take(&self) -> GString {
        self.player().and_then(Player::take).map(|take| GString::from(&take.to_toml())).unwrap_or_default()
    }
}
