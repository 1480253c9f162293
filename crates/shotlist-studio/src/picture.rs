//! Pictures of a version, through its camera or from anywhere else.

use crate::lock;
use shotlist::{Frame, Lens, Pose, Stage};
use shotlist_render::{Options, Picture, Renderer};
use shotlist_scene::Assets;
use std::sync::Mutex;

/// Idle renderers that are kept: the viewer's at two sizes, the free view's, and the thumbnails'.
const KEPT: usize = 6;
const BLUR_SAMPLES: u32 = 16;
const MOST_PIXELS: f64 = 3840.0 * 2160.0;

/// A version's renderers. Each draws at one size, for one request at a time.
pub struct RendererPool(Mutex<Vec<Renderer>>);

impl RendererPool {
    /// Fails if a model or font cannot be drawn.
    pub fn new(stage: &Stage, assets: &Assets) -> Result<Self, String> {
        Renderer::new(stage, assets, Options::new([16, 9])).map_err(|error| error.to_string())?;
        Ok(Self(Mutex::default()))
    }

    /// The frame in the film's shape, about `width` pixels wide. A blurred one is sampled afresh from the film, all
    /// through its open shutter and across its aperture.
    pub fn draw(
        &self,
        stage: &Stage,
        assets: &Assets,
        frame: &Frame,
        width: u32,
        blur: bool,
    ) -> Result<Picture, String> {
        let aspect = stage.film().aspect();
        let width = f64::from(width).min((MOST_PIXELS * aspect).sqrt());
        let mut options = Options::new([width, width / aspect].map(|side| side.round().clamp(1.0, 8192.0) as u32));
        options.samples = if blur { BLUR_SAMPLES } else { 1 };
        // Rounding the height must not leave a line of black bar.
        options.fit = Some(shotlist::Fit::Width);
        let idle = {
            let mut idle = lock(&self.0);
            idle.iter().position(|renderer| *renderer.options() == options).map(|found| idle.remove(found))
        };
        let mut renderer = idle.map_or_else(|| Renderer::new(stage, assets, options), Ok).map_err(|e| e.to_string())?;
        let mut picture = Picture::default();
        if blur {
            renderer.render(frame.time, &mut picture)
        } else {
            renderer.render_frame(frame, &mut picture)
        }
        let mut idle = lock(&self.0);
        idle.insert(0, renderer);
        idle.truncate(KEPT);
        Ok(picture)
    }
}

/// Turns a frame into the bare stage as seen from elsewhere: no fades, flashes, titles or visor.
pub fn look_from(frame: &mut Frame, eye: Pose, fov: f64) {
    let exposure = frame.lens.exposure;
    (frame.camera, frame.lens) = (eye, Lens::new(fov, frame.lens.aspect));
    (frame.lens.exposure, frame.transmission, frame.dissolve) = (exposure, 1.0, 0.0);
    frame.effects.iter_mut().for_each(|effect| effect.value = 0.0);
    frame.titles.iter_mut().for_each(|title| title.opacity = 0.0);
    frame.actors.iter_mut().for_each(|actor| actor.squeeze = 1.0);
    frame.subtitles.clear();
    frame.visor.clear();
}
