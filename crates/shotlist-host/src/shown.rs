//! One instant of a film as an engine is to show it, with whatever is the film's own faded by its share of the picture.

use shotlist::{Color, EffectState, Film, Frame, Light, LightKind, Sky, Stage, View, Viewport};
use std::sync::LazyLock;

/// The key light of a film that says nothing about light. A film that has this one is lit by the game instead.
static USUAL_KEY: LazyLock<Option<Light>> = LazyLock::new(|| {
    let film = Film::parse("format = 1\nshots = [{ name = 'any', length = 1 }]").ok()?;
    film.prepare(&()).ok()?.frame().lights.first().copied()
});

/// The colour of an effect that the film gives none.
pub fn effect_color(name: &str) -> Color {
    match name {
        "flash" => [1.0, 0.93, 0.82],
        "spike" => [0.55, 0.72, 1.0],
        "halo" => [1.0, 0.84, 0.62],
        "streak" => [0.55, 0.75, 1.0],
        "blackout" | "letterbox" => [0.0; 3],
        _ => [1.0; 3],
    }
}

/// The film's language that suits a player's setting or locale: `fr` will do for `fr_CA`.
pub fn nearest_language(film: &Film, asked: &str) -> Option<usize> {
    let plain = |name: &str| name.to_lowercase().replace('_', "-");
    let family = |name: &str| plain(name).split('-').next().map(str::to_owned);
    let known = || film.languages().iter();
    known().position(|own| plain(own) == plain(asked)).or_else(|| known().position(|own| family(own) == family(asked)))
}

/// The subtitles that a frame shows in a language, and below them any options on offer. One that the route takes is
/// marked.
pub fn caption(film: &Film, frame: &Frame, language: Option<usize>, with_options: bool) -> String {
    let showing = frame.subtitles.iter().filter_map(|&index| film.subtitles().get(index));
    let lines = showing.filter(|line| Some(line.language) == language).map(|line| line.text.clone());
    let options = film.choice_at(frame.time).filter(|_| with_options).into_iter().flat_map(|choice| {
        let mark = |index| if choice.made.is_some_and(|made| made.0 == index) { ["[ ", " ]"] } else { [""; 2] };
        choice.options.iter().enumerate().map(move |(index, option)| mark(index).join(&option.text))
    });
    lines.chain(options).collect::<Vec<_>>().join("\n")
}

/// Tells a light from one frame to the next. One that changes its kind is another light.
pub type LightId = u32;

/// What one update of a player shows.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "the other fields are as a player gives them")]
pub struct Shown<'a> {
    pub stage: &'a Stage,
    pub frame: &'a Frame,
    pub view: View,
    pub share: f64,
    pub cut: bool,
    /// Whether the film has a world of its own, with no light or sky of the game's.
    pub standalone: bool,
}

impl Shown<'_> {
    /// The state of an effect, with its usual colour if it has no other.
    pub fn effect(&self, name: &str) -> EffectState {
        let index = self.stage.film().effects().iter().position(|effect| effect == name);
        let mut effect = index.map(|index| self.frame.effects[index]).unwrap_or_default();
        effect.value *= self.share;
        effect.color.get_or_insert(effect_color(name));
        effect
    }

    /// Whiteout with blackout over it, as one colour and its opacity.
    pub fn fade(&self) -> (Color, f64) {
        let [under, over] = ["whiteout", "blackout"].map(|name| self.effect(name));
        let top = over.value.clamp(0.0, 1.0);
        let opacity = top + (1.0 - top) * under.value.clamp(0.0, 1.0);
        let [from, to] = [under, over].map(|fade| glam::DVec3::from(fade.color.unwrap_or_default()));
        (from.lerp(to, top / opacity.max(f64::MIN_POSITIVE)).into(), opacity)
    }

    /// Stops by which the film brightens the picture.
    pub fn stops(&self) -> f64 {
        let tint = libm::log2(self.frame.transmission.max(1e-9)) * self.share;
        (self.view.lens.exposure + self.effect("exposure").value + tint).clamp(-40.0, 40.0)
    }

    /// The film's sky, unless it leaves that to the game.
    pub fn sky(&self) -> Option<&Sky> {
        let (sky, mut usual) = (&self.frame.sky, Sky::default());
        usual.bloom = sky.bloom;
        (self.standalone || *sky != usual).then_some(sky)
    }

    /// The lights to add to the game's. Those that light only what rides the camera are left out.
    pub fn lights(&self) -> impl Iterator<Item = (LightId, Light)> {
        let is_game_lit = !self.standalone && self.frame.lights.first() == USUAL_KEY.as_ref();
        let wanted =
            self.frame.lights.iter().filter(move |light| !light.rig_only && (light.actor.is_some() || !is_game_lit));
        wanted.map(|light| {
            let owner = light.actor.map_or(usize::from(light.is_key), |actor| actor + 2) as u32;
            let kind =
                if matches!(light.kind, LightKind::Sun { .. }) { 0 } else { 1 + u32::from(light.cone.is_some()) };
            let mut faded = *light;
            faded.intensity *= self.share;
            (3 * owner + kind, faded)
        })
    }

    /// Where the film lands on a display of `[width, height]`. Its bars slide in with its share.
    pub fn viewport(&self, display: [f64; 2]) -> Viewport {
        let film = self.stage.film();
        film.fit().viewport(film.aspect(), display).partly(self.share, display)
    }

    /// The part of a display that is left between the bars, those of the `letterbox` effect included: its left, top,
    /// width and height.
    pub fn opening(&self, display: [f64; 2]) -> [f64; 4] {
        let [left, top, width, height] = self.viewport(display).picture;
        let bar = self.effect("letterbox").value.clamp(0.0, 0.5) * height;
        [left, top + bar, width, height - 2.0 * bar]
    }

    /// The vertical field of view for a camera that fills a display, and has the bars painted over it.
    pub fn fov(&self, display: [f64; 2]) -> f64 {
        let mut whole = self.viewport(display);
        whole.picture[3] = display[1];
        whole.fov(self.view.lens.fov)
    }

    /// The subtitles in the film's language.
    pub fn subtitles(&self) -> String {
        caption(self.stage.film(), self.frame, self.stage.film().language(), false)
    }
}
