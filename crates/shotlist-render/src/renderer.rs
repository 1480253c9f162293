//! Draws the picture for a time in a film.

use crate::accumulator::{Accumulator, SampleOptions};
use crate::body_cache::BodyCache;
use crate::effects::{Effects, encode};
use crate::overlay::{self, TextOverlay};
use crate::scene::SceneBuffers;
use crate::view::{Rect, ViewSpace};
use crate::{Options, Picture, RenderError, shutter};
use shotlist::{Frame, Stage, Time, Viewport};
use shotlist_scene::Assets;

/// Draws one film at one size.
///
/// A picture depends only on the film, the options and the time: not on what was drawn before, nor on how many threads
/// share the work. Those are the threads of the current `rayon` pool.
pub struct Renderer {
    stage: Stage,
    options: Options,
    viewport: Viewport,
    cache: BodyCache,
    text: TextOverlay,
    buffers: SceneBuffers,
    accumulator: Accumulator,
    /// The frame being drawn, and one instant of its open shutter.
    frames: [Frame; 2],
    /// A shot and its last image, kept while it dissolves away.
    outgoing: Option<(usize, Picture)>,
}

impl Renderer {
    /// Opens the film's models, textures and fonts. After this, drawing cannot fail.
    pub fn new(stage: &Stage, assets: &Assets, options: Options) -> Result<Self, RenderError> {
        options.validate()?;
        let film = stage.film();
        Ok(Self {
            stage: stage.clone(),
            viewport: options.fit.unwrap_or(film.fit()).viewport(film.aspect(), options.size.map(f64::from)),
            cache: BodyCache::new(film.bodies(), film.finishes(), assets)?,
            text: TextOverlay::new(film, assets, &options)?,
            buffers: SceneBuffers::default(),
            accumulator: Accumulator::default(),
            frames: [stage.frame(), stage.frame()],
            outgoing: None,
            options,
        })
    }

    /// The options that it was made with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Draws the film at a time.
    pub fn render(&mut self, time: Time, picture: &mut Picture) {
        let mut frame = std::mem::take(&mut self.frames[0]);
        self.stage.sample(time, &mut frame);
        self.compose(&frame, true, picture);
        self.frames[0] = frame;
    }

    /// Draws a frame of this film that the caller may have changed, say to look from elsewhere.
    ///
    /// It is a single instant, so more samples give depth of field but no motion blur.
    pub fn render_frame(&mut self, frame: &Frame, picture: &mut Picture) {
        self.compose(frame, false, picture);
    }

    fn compose(&mut self, frame: &Frame, moving: bool, picture: &mut Picture) {
        // On a thread of the pool, each parallel step starts at once and does not wait to be handed over.
        rayon::scope(|_| {
            self.draw_scene(frame, moving, picture);
            if frame.dissolve > 0.0 && (1..self.stage.film().shots().len()).contains(&frame.shot) {
                overlay::dissolve(picture, self.last_image(frame.shot - 1), frame.dissolve);
            }
            self.text.draw(picture, self.stage.film(), frame, &self.viewport);
        });
    }

    fn last_image(&mut self, shot: usize) -> &Picture {
        let kept = self.outgoing.take().filter(|(kept, _)| *kept == shot).unwrap_or_else(|| {
            let (mut frame, mut picture) = (self.stage.frame(), Picture::default());
            // One tick short of the cut, so that nothing which starts on the cut shows.
            let end = Time::from_ticks(self.stage.film().shots()[shot].end.ticks() - 1);
            self.stage.sample_shot(shot, end, &mut frame);
            self.draw_scene(&frame, true, &mut picture);
            (shot, picture)
        });
        &self.outgoing.insert(kept).1
    }

    /// Draws everything except dissolves and text.
    fn draw_scene(&mut self, frame: &Frame, moving: bool, picture: &mut Picture) {
        let (film, count) = (self.stage.film(), self.options.samples as usize);
        let shot = film.shots().get(frame.shot).filter(|_| moving && count > 1);
        let mut instants = shot.map(|shot| shutter::instants(frame.time, frame.lens.shutter, shot, count));
        for (index, pupil) in shutter::pupils(count).into_iter().enumerate() {
            let sample = match instants.as_mut().and_then(Iterator::next) {
                Some(instant) => {
                    self.stage.sample_shot(frame.shot, instant, &mut self.frames[1]);
                    &self.frames[1]
                }
                None => frame,
            };
            let effects = Effects::new(film.effects(), sample);
            let gain = effects.gain(sample) / count as f32;
            let options =
                SampleOptions { gain, antialias: self.options.antialias, first: index == 0, last: index + 1 == count };
            let view = ViewSpace::new(sample, &self.viewport, pupil);
            self.cache.prepare_paints(sample);
            self.buffers
                .build(sample, &effects, &self.cache, view, |scene| self.accumulator.add_sample(scene, &options));
        }
        let (effects, area) = (Effects::new(film.effects(), frame), Rect::picture(&self.viewport));
        // Tone mapping overwrites every pixel but those of the black bars, so clear the picture only if it has bars or
        // a new size.
        if picture.size() != self.options.size || area != Rect::sized(self.options.size.map(|side| side as usize)) {
            picture.reset(self.options.size);
        }
        self.accumulator.tone_map(frame.sky.bloom, effects.fade(), area, picture);
        overlay::draw_visor(picture, &frame.visor, &self.viewport, effects.fade());
        let bars = effects.letterbox;
        overlay::letterbox(picture, area, bars.value, encode(bars.color.unwrap_or_default()));
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer").field("options", &self.options).finish_non_exhaustive()
    }
}
