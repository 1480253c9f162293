//! Reading what an author expects of a shot. `shotlist check` judges it.

use crate::data::{Claim, Expectation};
use crate::kit::{Fields, Quantity, Reader};
use shotlist_text::{Node, form, suggest};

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
    "eyes": Numbers(2) => "The mark of the point between the actor's eyes.",
    "head": Number => "The share of the frame's height that the actor's bare head takes.",
    "face_seen": Number => "The least share of the actor's face that is in frame with nothing hiding it.",
    "face_angle": Number => "The most degrees between where the actor's face points and the lens.",
    "opacity": Number => "The title's opacity.",
    "value": Number => "The signal's or effect's value.",
    "locked": Flag => "Whether the camera and lens stay still.",
}}

pub(crate) fn read_expectations(c: &mut Reader, shot: Fields) -> Vec<Expectation> {
    c.optional(shot, "expect", |c, node| c.each(node.items(), read_expectation)).unwrap_or_default()
}

fn read_expectation(c: &mut Reader, node: &Node) -> Option<Expectation> {
    let fields = c.open(node, &EXPECT)?;
    let about = c.at_most_one(fields, &["actor", "title", "signal", "effect"]);
    let subject = match about {
        Some("actor") => c.required(fields, "actor", Reader::actor_index)?,
        Some("signal") => c.required(fields, "signal", Reader::signal_named)?,
        Some(key) => c.required(fields, key, |c, node| {
            let name = c.text(node)?;
            let names = if key == "title" { &c.outline.title_names } else { &c.outline.effect_names };
            let found = names.find(name).ok_or_else(|| suggest(name, names.iter(), key));
            found.map_err(|hint| c.error::<()>(node.place, format!("unknown {key} `{name}`"), hint)).ok()
        })?,
        None => 0,
    };
    let mut claims = Vec::new();
    for key in [
        "screen",
        "width",
        "range",
        "visible",
        "in_frame",
        "readable",
        "eyes",
        "head",
        "face_seen",
        "face_angle",
        "opacity",
        "value",
        "locked",
    ] {
        claims.extend(c.optional(fields, key, |c, node| read_claim(c, key, node, about, subject)));
    }
    let [at, until] = ["at", "until"].map(|key| c.optional(fields, key, Reader::moment));
    Some(Expectation {
        at,
        until,
        actor: (about == Some("actor")).then_some(subject),
        claims,
        within: c.scalar_or(fields, "within", Quantity::AMOUNT, 0.01),
        place: node.place,
    })
}

fn read_claim(c: &mut Reader, key: &str, node: &Node, about: Option<&str>, subject: usize) -> Option<Claim> {
    Some(match (key, about) {
        ("locked", _) => Claim::Locked(c.flag(node)?),
        ("screen", Some("actor")) => Claim::Mark(subject, c.vector(node, Quantity::MARK)?),
        ("width", Some("actor")) => Claim::Width(subject, c.scalar(node, Quantity::AMOUNT)?),
        ("range", Some("actor")) => Claim::Range(subject, c.scalar(node, Quantity::EXTENT)?),
        ("visible", Some("actor")) => Claim::Visible(subject, c.flag(node)?),
        ("in_frame", Some("actor")) => Claim::InFrame(subject, c.flag(node)?),
        ("readable", Some("actor")) => Claim::Readable(subject, c.scalar(node, Quantity::AMOUNT)?),
        ("eyes", Some("actor")) => Claim::Eyes(subject, c.vector(node, Quantity::MARK)?),
        ("head", Some("actor")) => Claim::Head(subject, c.scalar(node, Quantity::AMOUNT)?),
        ("face_seen", Some("actor")) => Claim::FaceSeen(subject, c.scalar(node, Quantity::SHARE)?),
        ("face_angle", Some("actor")) => Claim::FaceAngle(subject, c.scalar(node, Quantity::ANY.within(0.0, 180.0))?),
        ("screen", Some("title")) => Claim::TitleMark(subject, c.vector(node, Quantity::MARK)?),
        ("opacity", Some("title")) => Claim::TitleOpacity(subject, c.scalar(node, Quantity::SHARE)?),
        ("value", Some("signal")) => Claim::Signal(subject, c.number(node)?),
        ("value", Some("effect")) => Claim::Effect(subject, c.number(node)?),
        _ => {
            let wanted = match key {
                "opacity" => "a `title`",
                "value" => "a `signal` or an `effect`",
                "screen" => "an `actor` or a `title`",
                _ => "an `actor`",
            };
            return c.error(node.place, format!("`{key}` is expected of {wanted}"), format!("name {wanted} beside it"));
        }
    })
}
