//! The keys that say when a title, subtitle or sound plays.

use crate::kit::{Fields, Reader};
use shotlist_math::Time;
use shotlist_text::form;

form! { SPAN "Time span", "When something plays. Give at most one of `until` and `length`." {
    "at": Moment => "When it starts. Default: when its span does.",
    "until": Moment => "When it is gone.",
    "length": Duration => "How long it lasts.",
}}

/// The start of a [`SPAN`], and its end if one is given.
pub(crate) fn read_time_span(c: &mut Reader, fields: Fields) -> Option<(Time, Option<Time>)> {
    let start = c.optional(fields, "at", Reader::moment).unwrap_or(c.span()[0]);
    let Some(key) = c.at_most_one(fields, &["until", "length"]) else { return Some((start, None)) };
    let end = if key == "until" {
        c.required(fields, key, Reader::moment)?
    } else {
        start + c.required(fields, key, Reader::duration)?
    };
    if end <= start {
        c.mistimed(fields.get(key)?.place, "this ends before it starts", "end it later than its `at`")?;
    }
    Some((start, Some(end.max(start + Time::TICK))))
}
