//! The sky as written, and at an instant.

use crate::Sky;
use crate::compile::{Compiler, Quantity};
use crate::signal::Signals;
use crate::track::Track;
use shotlist_text::Node;
use shotlist_text::form;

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
    pub fn eval(&self, signals: &mut Signals) -> Sky {
        let (time, usual) = (signals.time, Sky::default());
        let mut color = |index: usize, usual| match &self.colors[index] {
            Some(track) => track.eval(signals, time),
            None if self.stars.is_some() => [0.0; 3],
            None => usual,
        };
        Sky {
            zenith: color(0, usual.zenith),
            horizon: color(1, usual.horizon),
            ground: color(2, usual.ground),
            ambient: self.ambient.get(signals, time),
            stars: self.stars.as_ref().map_or(0.0, |stars| stars.get(signals, time)),
            seed: self.seed,
            bloom: self.bloom.get(signals, time),
        }
    }
}

impl Compiler<'_> {
    pub(crate) fn sky(&mut self, node: &Node) -> Option<SkyPlan> {
        let fields = self.open(node, &SKY)?;
        let mut sky = SkyPlan::clone(&self.plan.sky);
        let read = |c: &mut Self, node: &Node| c.track(node, Quantity::COLOR);
        let all_round = self.optional(fields, "color", read);
        for (key, color) in ["zenith", "horizon", "ground"].into_iter().zip(&mut sky.colors) {
            *color = self.optional(fields, key, read).or(all_round.clone()).or(color.take());
        }
        let amount = Quantity::ANY.within(0.0, 1e3);
        sky.stars = self.optional(fields, "stars", |c, node| c.track(node, amount)).or(sky.stars);
        sky.seed = self.optional(fields, "seed", Self::seed).unwrap_or(sky.seed);
        self.retrack(fields, "ambient", amount, &mut sky.ambient);
        self.retrack(fields, "bloom", amount, &mut sky.bloom);
        Some(sky)
    }
}
