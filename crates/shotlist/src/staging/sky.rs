//! The sky as written, and at an instant.

use crate::data::Sky;
use crate::kit::{Quantity, Reader, Timed, Track};
use shotlist_text::{Node, form};

form! { SKY "Sky", "The background, which also lights the scene. The default is a blue-grey dusk, or black where there are `stars`." {
    "color": Track(&Color) => "One colour all round.",
    "zenith": Track(&Color) => "The colour straight up.",
    "horizon": Track(&Color) => "The colour at the horizon.",
    "ground": Track(&Color) => "The colour straight down.",
    "ambient": Track(&Number) => "How strongly it lights the scene. Default 1.",
    "stars": Track(&Number) => "The brightness of a star field; 1 is a clear night. Default 0.",
    "seed": Number => "Another seed gives other stars.",
    "bloom": Track(&Number) => "How far bright things bleed. Default 1.",
}}

#[derive(Clone)]
pub(crate) struct SkyPlan {
    /// Zenith, horizon and ground, where they are given.
    colors: [Option<Track<3>>; 3],
    ambient: Track<1>,
    stars: Option<Track<1>>,
    seed: u64,
    bloom: Track<1>,
}

impl Default for SkyPlan {
    fn default() -> Self {
        let usual = Sky::default();
        Self {
            colors: [None, None, None],
            ambient: Track::of(usual.ambient),
            stars: None,
            seed: usual.seed,
            bloom: Track::of(usual.bloom),
        }
    }
}

impl SkyPlan {
    #[inline]
    pub fn eval(&self, cx: &mut impl Timed) -> Sky {
        let usual = Sky::default();
        let mut color = |index: usize, usual| match &self.colors[index] {
            Some(track) => track.eval(cx),
            None if self.stars.is_some() => [0.0; 3],
            None => usual,
        };
        Sky {
            zenith: color(0, usual.zenith),
            horizon: color(1, usual.horizon),
            ground: color(2, usual.ground),
            ambient: self.ambient.get(cx),
            stars: self.stars.as_ref().map_or(0.0, |stars| stars.get(cx)),
            seed: self.seed,
            bloom: self.bloom.get(cx),
        }
    }
}

pub(crate) fn read_sky(c: &mut Reader, node: &Node, base: &SkyPlan) -> Option<SkyPlan> {
    let fields = c.open(node, &SKY)?;
    let mut sky = base.clone();
    let read = |c: &mut Reader, node: &Node| c.track(node, Quantity::COLOR);
    let all_round = c.optional(fields, "color", read);
    for (key, color) in ["zenith", "horizon", "ground"].into_iter().zip(&mut sky.colors) {
        *color = c.optional(fields, key, read).or(all_round.clone()).or(color.take());
    }
    let amount = Quantity::ANY.within(0.0, 1e3);
    sky.stars = c.optional(fields, "stars", |c, node| c.track(node, amount)).or(sky.stars);
    sky.seed = c.optional(fields, "seed", Reader::seed).unwrap_or(sky.seed);
    c.replace_track(fields, "ambient", amount, &mut sky.ambient);
    c.replace_track(fields, "bloom", amount, &mut sky.bloom);
    Some(sky)
}
