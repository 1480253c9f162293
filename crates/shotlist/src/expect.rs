//! Reading what an author expects of a shot. `shotlist check` judges it.

use crate::compile::{Compiler, Fields, Quantity};
use crate::inspect::{Claim, Expectation};
use shotlist_text::Node;
use shotlist_text::form;
use shotlist_text::suggest;

form! { EXPECT "Expectation", "Something that must be true of a shot: at `at`, from `at` to `until`, or with neither, all through it. Give at most one of `actor`, `title`, `signal` and `effect`." {
    "at": Moment => "When.",
    "until": Moment => "The end of the stretch.",
    "within": Number => "The tolerance. Default 0.01; for `range` it is a share of the range.",
    "actor": Text => "The actor that it is about.",
    "title": Text => "The title that it is about.",
    "signal": Text => "The signal that it is about.",
    "effect": Text => "The effect that it is about.",
    "screen": Numbers(2) => "The actor's or title's mark.",
    "width": Number => "The nominal share of the frame's width that the actor's `size` takes.",
    "range": Length => "The actor's distance from the lens.",
    "visible": Flag => "Whether the actor is drawn.",
    "in_frame": Flag => "Whether some of the actor, or of its parts, is drawn inside the frame.",
    "readable": Number => "The actor is a counter that is in frame, faces the eye, and has digits at least this many pixels high at 1080p.",
    "opacity": Number => "The title's opacity.",
    "value": Number => "The signal's or effect's value.",
    "locked": Flag => "Whether the camera and lens stay still.",
}}

impl Compiler<'_> {
    pub(crate) fn expectations(&mut self, shot: Fields) -> Vec<Expectation> {
        self.optional(shot, "expect", |c, node| c.each(node.items(), Self::expectation)).unwrap_or_default()
    }

    fn expectation(&mut self, node: &Node) -> Option<Expectation> {
        let fields = self.open(node, &EXPECT)?;
        let about = self.at_most_one(fields, &["actor", "title", "signal", "effect"]);
        let subject = match about {
            Some("actor") => self.required(fields, "actor", Self::prop)?,
            Some("signal") => self.required(fields, "signal", Self::signal)?,
            Some(key) => self.required(fields, key, |c, node| {
                let name = c.text(node)?;
                let names = if key == "title" { &c.title_names } else { &c.plan.effect_names };
                let found = names.find(name).ok_or_else(|| suggest(name, names.iter(), key));
                found.map_err(|hint| c.error::<()>(node.place, format!("unknown {key} `{name}`"), hint)).ok()
            })?,
            None => 0,
        };
        let mut claims = Vec::new();
        for key in ["screen", "width", "range", "visible", "in_frame", "readable", "opacity", "value", "locked"] {
            claims.extend(self.optional(fields, key, |c, node| c.claim(key, node, about, subject)));
        }
        let [at, until] = ["at", "until"].map(|key| self.optional(fields, key, Self::moment));
        Some(Expectation {
            at,
            until,
            actor: (about == Some("actor")).then_some(subject),
            claims,
            within: self.scalar_or(fields, "within", Quantity::AMOUNT, 0.01),
            place: node.place,
        })
    }

    fn claim(&mut self, key: &str, node: &Node, about: Option<&str>, subject: usize) -> Option<Claim> {
        Some(match (key, about) {
            ("locked", _) => Claim::Locked(self.flag(node)?),
            ("screen", Some("actor")) => Claim::Mark(subject, self.vector(node, Quantity::MARK)?),
            ("width", Some("actor")) => Claim::Width(subject, self.scalar(node, Quantity::AMOUNT)?),
            ("range", Some("actor")) => Claim::Range(subject, self.scalar(node, Quantity::EXTENT)?),
            ("visible", Some("actor")) => Claim::Visible(subject, self.flag(node)?),
            ("in_frame", Some("actor")) => Claim::InFrame(subject, self.flag(node)?),
            ("readable", Some("actor")) => Claim::Readable(subject, self.scalar(node, Quantity::AMOUNT)?),
            ("screen", Some("title")) => Claim::TitleMark(subject, self.vector(node, Quantity::MARK)?),
            ("opacity", Some("title")) => Claim::TitleOpacity(subject, self.scalar(node, Quantity::SHARE)?),
            ("value", Some("signal")) => Claim::Signal(subject, self.number(node)?),
            ("value", Some("effect")) => Claim::Effect(subject, self.number(node)?),
            _ => {
                let wanted = match key {
                    "opacity" => "a `title`",
                    "value" => "a `signal` or an `effect`",
                    "screen" => "an `actor` or a `title`",
                    _ => "an `actor`",
                };
                return self.error(
                    node.place,
                    format!("`{key}` is expected of {wanted}"),
                    format!("name {wanted} beside it"),
                );
            }
        })
    }
}
