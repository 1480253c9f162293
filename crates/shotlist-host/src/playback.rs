//! One playing of one film in an engine: from taking the camera to giving it back.

use crate::{ActorChange, Cast, Clock, Mixer, Obstacles, Shown, SoundChange, carry_on};
use shotlist::{Event, EventKind, Frame, Player, Reel, Showing, Sightline, Stage, Time, View, World};

/// What an update asks of the engine. Keep one and use it again, and it stops allocating.
#[derive(Default)]
pub struct Update {
    /// What to tell the game.
    pub events: Vec<Event>,
    /// What to do to the actors' objects.
    pub actors: Vec<(usize, ActorChange)>,
    /// What to do to the sounds.
    pub sounds: Vec<(u32, SoundChange)>,
}

impl Update {
    /// Empties its lists.
    pub fn clear(&mut self) {
        self.events.clear();
        self.actors.clear();
        self.sounds.clear();
    }
}

/// A player with one film, and what the engine has been told of that so far.
pub struct Playback {
    /// Tell it the game's camera and live actors before each update, and pass the game's requests on to it.
    pub player: Player,
    /// Who plays each actor.
    pub cast: Cast,
    stage: Stage,
    mixer: Mixer,
    /// If the film keeps anything in view: its bodies, and the last frame, which rays are cast in.
    obstacles: Option<(Obstacles, Frame)>,
    showing: Showing,
    standalone: bool,
    /// Whether the game has yet to be told that it has finished.
    is_running: bool,
    /// The game's time at the last update.
    now: Option<Time>,
}

impl Playback {
    /// `world` is what the stage was prepared in. The error says which model it cannot open.
    pub fn new(stage: &Stage, world: &dyn World) -> Result<Self, String> {
        let obstacles = stage.film().keeps_in_view().then(|| Obstacles::new(stage.film(), world)).transpose();
        let obstacles = obstacles.map_err(|(file, cause)| format!("{}: {cause}", file.display()))?;
        Ok(Self {
            player: Player::new(),
            cast: Cast::default(),
            obstacles: obstacles.map(|obstacles| (obstacles, stage.frame())),
            stage: stage.clone(),
            mixer: Mixer::default(),
            showing: Showing::default(),
            standalone: false,
            is_running: false,
            now: None,
        })
    }

    /// Starts a reel of that stage. `from` is the view to blend from. With none, the film has a world of its own.
    pub fn start(&mut self, reel: Reel, cast: Cast, from: Option<View>) {
        from.into_iter().for_each(|from| self.player.set_gameplay(from));
        self.player.start(reel);
        (self.cast, self.standalone, self.is_running) = (cast, from.is_none(), true);
    }

    /// Goes to where an earlier version of the film has got to. The game has heard all that happened up to there.
    pub fn carry_on_from(&mut self, earlier: &Self) {
        self.now = earlier.now.inspect(|&now| carry_on(&mut self.player, &earlier.player, now));
    }

    /// The stage that the last update's indices are into. A choice or a live line brings another.
    pub fn stage(&self) -> &Stage {
        self.player.stage().unwrap_or(&self.stage)
    }

    /// Whether the game has yet to be told that it has finished.
    pub fn is_running(&self) -> bool {
        self.is_running
    }

    /// The game's time at the last update.
    pub fn now(&self) -> Option<Time> {
        self.now
    }

    /// Plays up to the game's clock, and adds what that asks for to `update`. `cast` says how far along a sightline the
    /// first of the game's own obstacles is.
    pub fn update(&mut self, clock: Clock, mut cast: impl FnMut(&Sightline) -> Option<f64>, update: &mut Update) {
        let own = self.obstacles.as_ref();
        self.showing = self.player.update_with_rays(clock.now, |line| {
            own.and_then(|(obstacles, frame)| obstacles.first(frame, line))
                .into_iter()
                .chain(cast(line))
                .reduce(f64::min)
        });
        self.now = Some(clock.now);
        while let Some(event) = self.player.poll() {
            self.is_running &= !matches!(event.kind, EventKind::Finished(_));
            update.events.push(event);
        }
        if let Some((stage, frame)) = self.player.stage().zip(self.player.frame()) {
            self.cast.show(stage.film(), frame, self.is_running, &mut update.actors);
            if let Some((obstacles, kept)) = &mut self.obstacles {
                obstacles.follow(stage.film());
                kept.clone_from(frame);
            }
        }
        self.mixer.follow(&self.player, clock, &mut update.sounds);
    }

    /// What the last update shows. It is `None` once the film has no more use for the camera: then [close](Self::close) it.
    pub fn shown(&self) -> Option<Shown<'_>> {
        let Showing { view, cut, share, .. } = self.showing;
        let view = view.filter(|_| self.is_running || share > 0.0)?;
        Some(Shown { stage: self.stage(), frame: self.player.frame()?, view, share, cut, standalone: self.standalone })
    }

    /// Adds to `update` what it takes to leave the game as it was found.
    pub fn close(&mut self, update: &mut Update) {
        self.cast.release(&mut update.actors);
        self.mixer.stop(&mut update.sounds);
    }
}
