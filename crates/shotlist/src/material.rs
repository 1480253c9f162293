//! Materials as written, and at an instant.

use crate::compile::{Compiler, Fields, Quantity};
use crate::signal::Signals;
use crate::track::Track;
use crate::{Atmosphere, Color, Pattern, PatternKind, Surface};
use shotlist_text::Node;
use shotlist_text::form;

form! { MATERIAL "Material", "How a surface takes light. Colours mix in linear light." {
    "color": Track(&Color) => "The base colour. On a model it multiplies the model's own.",
    "metallic": Track(&Number) => "0 to 1. Metal only reflects, so it needs lights or a sky. Default 0.",
    "roughness": Track(&Number) => "0 to 1. Default 0.6.",
    "glow": Track(&Number) => "How much light it gives off; 1 is as bright as white paper in the key light. Default 0.",
    "glow_color": Track(&Color) => "The colour of that light. Default: the base colour.",
    "opacity": Track(&Number) => "0 to 1. Default 1.",
    "patterns": List(&Table(&PATTERN)) => "Generated markings, painted in order.",
    "atmosphere": Table(&ATMOSPHERE) => "Air around a sphere.",
}}

form! { PATTERN "Pattern", "Generated markings." {
    "kind": Choice(&["clouds", "land", "bands", "craters", "panels", "checker"]) => "What to paint.",
    "color": Color => "The paint.",
    "count": Number => "About how many features fit across the body. Default 6.",
    "cover": Number => "The share of the surface that is painted. Default 0.5.",
    "seed": Number => "Another seed gives other features.",
}}

form! { ATMOSPHERE "Atmosphere", "A glowing shell of air." {
    "color": Color => "The colour that it scatters.",
    "height": Number => "Its depth, in radii. Default 0.02.",
}}

const KINDS: [(&str, PatternKind); 6] = [
    ("clouds", PatternKind::Clouds),
    ("land", PatternKind::Land),
    ("bands", PatternKind::Bands),
    ("craters", PatternKind::Craters),
    ("panels", PatternKind::Panels),
    ("checker", PatternKind::Checker),
];

#[derive(Clone)]
pub(crate) struct Material {
    pub color: Option<Track<3>>,
    pub metallic: Track<1>,
    pub roughness: Track<1>,
    pub glow: Track<1>,
    pub glow_color: Option<Track<3>>,
    pub opacity: Track<1>,
    pub finish: Option<usize>,
}

impl Default for Material {
    fn default() -> Self {
        let usual = Surface::default();
        Self {
            color: None,
            metallic: Track::of(usual.metallic),
            roughness: Track::of(usual.roughness),
            glow: Track::of(0.0),
            glow_color: None,
            opacity: Track::of(usual.opacity),
            finish: None,
        }
    }
}

impl Material {
    #[inline(always)]
    #[expect(clippy::manual_map, reason = "the closures are not inlined, and this runs for many actors")]
    pub fn eval(&self, signals: &mut Signals, on_model: bool) -> Surface {
        let time = signals.time;
        let color = if let Some(track) = &self.color { Some(track.eval(signals, time)) } else { None };
        let glow_color = if let Some(track) = &self.glow_color { Some(track.eval(signals, time)) } else { None };
        let (metallic, roughness) = (self.metallic.get(signals, time), self.roughness.get(signals, time));
        let (glow, opacity) = (self.glow.get(signals, time), self.opacity.get(signals, time));
        self.surface([color, glow_color], [metallic, roughness, glow, opacity], on_model)
    }

    /// The surface, if it never changes.
    pub fn constant(&self, on_model: bool) -> Option<Surface> {
        let [color, glow_color] = [&self.color, &self.glow_color]
            .map(|color| color.as_ref().map_or(Some(None), |color| color.constant().map(Some)));
        let [metallic, roughness, glow, opacity] = [&self.metallic, &self.roughness, &self.glow, &self.opacity]
            .map(|track| track.constant().map(|[value]| value));
        Some(self.surface([color?, glow_color?], [metallic?, roughness?, glow?, opacity?], on_model))
    }

    #[inline(always)]
    fn surface(
        &self,
        [color, glow_color]: [Option<Color>; 2],
        [metallic, roughness, glow, opacity]: [f64; 4],
        on_model: bool,
    ) -> Surface {
        let color = color.unwrap_or(if on_model { [1.0; 3] } else { Surface::default().color });
        let emission = glow_color.unwrap_or(color).map(|channel| channel * glow);
        Surface { color, metallic, roughness, emission, opacity, finish: self.finish }
    }
}

impl Compiler<'_> {
    pub(crate) fn compile_materials(&mut self) {
        for entry in self.shelf("materials").entries {
            let mut material = Material::default();
            let fields = self.open(&entry.node, &MATERIAL);
            let read = fields.map(|fields| self.under("materials", &entry.key, |c| c.paint(fields, &mut material)));
            self.materials.push(read.map(|()| material));
        }
    }

    pub(crate) fn named_material(&mut self, node: &Node) -> Option<Material> {
        let (index, _) = self.lookup(node, "materials")?;
        self.materials[index].clone()
    }

    /// Reads an actor's `material` and material keys, and says whether it had any.
    pub(crate) fn dress(&mut self, fields: Fields, material: &mut Material) -> bool {
        if let Some(named) = self.optional(fields, "material", Self::named_material) {
            *material = named;
        }
        self.paint(fields, material);
        fields.has("material") || MATERIAL.keys.iter().any(|key| fields.has(key.name))
    }

    fn paint(&mut self, fields: Fields, material: &mut Material) {
        for (key, color) in [("color", &mut material.color), ("glow_color", &mut material.glow_color)] {
            *color = self.optional(fields, key, |c, node| c.track(node, Quantity::COLOR)).or(color.take());
        }
        self.retrack(fields, "metallic", Quantity::SHARE, &mut material.metallic);
        self.retrack(fields, "roughness", Quantity::SHARE, &mut material.roughness);
        self.retrack(fields, "glow", Quantity::ANY.within(0.0, 1e6), &mut material.glow);
        self.retrack(fields, "opacity", Quantity::SHARE, &mut material.opacity);
        let patterns = self.optional(fields, "patterns", |c, node| c.each(node.items(), Self::pattern));
        let atmosphere = self.optional(fields, "atmosphere", Self::atmosphere);
        if patterns.is_some() || atmosphere.is_some() {
            let mut finish = material.finish.map(|finish| self.plan.finishes[finish].clone()).unwrap_or_default();
            finish.patterns = patterns.unwrap_or(finish.patterns);
            finish.atmosphere = atmosphere.or(finish.atmosphere);
            // The copies of an array come one after another, and can share.
            if self.plan.finishes.last() != Some(&finish) {
                self.plan.finishes.push(finish);
            }
            material.finish = Some(self.plan.finishes.len() - 1);
        }
    }

    fn pattern(&mut self, node: &Node) -> Option<Pattern> {
        let fields = self.open(node, &PATTERN)?;
        Some(Pattern {
            count: self.scalar_or(fields, "count", Quantity::ANY.within(0.01, 1e6), 6.0),
            cover: self.scalar_or(fields, "cover", Quantity::SHARE, 0.5),
            seed: self.optional(fields, "seed", Self::seed).unwrap_or(0),
            kind: self.required(fields, "kind", |c, node| c.choice(node, &KINDS))?,
            color: self.required(fields, "color", Self::color)?,
        })
    }

    fn atmosphere(&mut self, node: &Node) -> Option<Atmosphere> {
        let fields = self.open(node, &ATMOSPHERE)?;
        let height = self.scalar_or(fields, "height", Quantity::ANY.within(1e-4, 1.0), 0.02);
        Some(Atmosphere { color: self.required(fields, "color", Self::color)?, height })
    }
}
