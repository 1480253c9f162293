//! Materials as written, and at an instant.

use crate::data::{Atmosphere, Color, Pattern, PatternKind, Surface};
use crate::kit::{Changes, Fields, Quantity, Reader, Timed, Track};
use shotlist_text::{Node, form};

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
    pub fn eval(&self, cx: &mut impl Timed, on_model: bool) -> Surface {
        let color = if let Some(track) = &self.color { Some(track.eval(cx)) } else { None };
        let glow_color = if let Some(track) = &self.glow_color { Some(track.eval(cx)) } else { None };
        let (metallic, roughness) = (self.metallic.get(cx), self.roughness.get(cx));
        let (glow, opacity) = (self.glow.get(cx), self.opacity.get(cx));
        self.surface([color, glow_color], [metallic, roughness, glow, opacity], on_model)
    }

    pub fn note_changes(&self, changes: &mut Changes) {
        let Self { color, metallic, roughness, glow, glow_color, opacity, finish: _ } = self;
        color.iter().chain(glow_color).for_each(|track| changes.with_track(track));
        [metallic, roughness, glow, opacity].into_iter().for_each(|track| changes.with_track(track));
    }

    /// The surface, if it never changes.
    pub fn constant(&self, on_model: bool) -> Option<Surface> {
        // Every field is named, so that a new one cannot be overlooked.
        let Self { color, metallic, roughness, glow, glow_color, opacity, finish: _ } = self;
        let [color, glow_color] =
            [color, glow_color].map(|color| color.as_ref().map_or(Some(None), |color| color.constant().map(Some)));
        let [metallic, roughness, glow, opacity] =
            [metallic, roughness, glow, opacity].map(|track| track.constant().map(|[value]| value));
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

/// The film's named materials, in the order written. One that is in error is `None`.
#[derive(Default)]
struct NamedMaterials(Vec<Option<Material>>);

pub(crate) fn read_materials(c: &mut Reader) {
    for entry in c.definitions("materials").entries {
        let mut material = Material::default();
        let fields = c.open(&entry.node, &MATERIAL);
        let read =
            fields.map(|fields| c.in_entry("materials", &entry.key, |c| read_material_keys(c, fields, &mut material)));
        c.tables.entry::<NamedMaterials>().0.push(read.map(|()| material));
    }
}

pub(crate) fn read_named_material(c: &mut Reader, node: &Node) -> Option<Material> {
    let (index, _) = c.lookup(node, "materials")?;
    c.tables.entry::<NamedMaterials>().0[index].clone()
}

/// Reads an actor's `material` and material keys, and says whether it had any.
pub(crate) fn read_actor_material(c: &mut Reader, fields: Fields, material: &mut Material) -> bool {
    if let Some(named) = c.optional(fields, "material", read_named_material) {
        *material = named;
    }
    read_material_keys(c, fields, material);
    fields.has("material") || MATERIAL.keys.iter().any(|key| fields.has(key.name))
}

fn read_material_keys(c: &mut Reader, fields: Fields, material: &mut Material) {
    for (key, color) in [("color", &mut material.color), ("glow_color", &mut material.glow_color)] {
        *color = c.optional(fields, key, |c, node| c.track(node, Quantity::COLOR)).or(color.take());
    }
    c.replace_track(fields, "metallic", Quantity::SHARE, &mut material.metallic);
    c.replace_track(fields, "roughness", Quantity::SHARE, &mut material.roughness);
    c.replace_track(fields, "glow", Quantity::ANY.within(0.0, 1e6), &mut material.glow);
    c.replace_track(fields, "opacity", Quantity::SHARE, &mut material.opacity);
    let patterns = c.optional(fields, "patterns", |c, node| c.each(node.items(), read_pattern));
    let atmosphere = c.optional(fields, "atmosphere", read_atmosphere);
    if patterns.is_some() || atmosphere.is_some() {
        let mut finish = material.finish.map(|finish| c.outline.finishes[finish].clone()).unwrap_or_default();
        finish.patterns = patterns.unwrap_or(finish.patterns);
        finish.atmosphere = atmosphere.or(finish.atmosphere);
        // The copies of an array come one after another, and can share.
        if c.outline.finishes.last() != Some(&finish) {
            c.outline.finishes.push(finish);
        }
        material.finish = Some(c.outline.finishes.len() - 1);
    }
}

fn read_pattern(c: &mut Reader, node: &Node) -> Option<Pattern> {
    let fields = c.open(node, &PATTERN)?;
    Some(Pattern {
        count: c.scalar_or(fields, "count", Quantity::ANY.within(0.01, 1e6), 6.0),
        cover: c.scalar_or(fields, "cover", Quantity::SHARE, 0.5),
        seed: c.optional(fields, "seed", Reader::seed).unwrap_or(0),
        kind: c.required(fields, "kind", |c, node| c.choice(node, &KINDS))?,
        color: c.required(fields, "color", Reader::color)?,
    })
}

fn read_atmosphere(c: &mut Reader, node: &Node) -> Option<Atmosphere> {
    let fields = c.open(node, &ATMOSPHERE)?;
    let height = c.scalar_or(fields, "height", Quantity::ANY.within(1e-4, 1.0), 0.02);
    Some(Atmosphere { color: c.required(fields, "color", Reader::color)?, height })
}
