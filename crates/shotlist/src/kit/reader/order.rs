//! Times that must come in order. Where they depend on actions or markers, a first reading has only rough ones.

use super::Reader;
use crate::limits;
use shotlist_math::Time;
use shotlist_text::{Place, Severity};

impl Reader<'_> {
    /// Reports a fault that may go away once the film's times are settled. Reading goes on as if it had.
    pub fn defer_error(&mut self, place: Place, message: impl Into<String>, hint: impl Into<String>) {
        if self.outline.deferred_errors.len() < limits::ERRORS {
            let error = self.document.diagnose(Severity::Error, place, message, hint);
            self.outline.deferred_errors.extend((!self.outline.deferred_errors.contains(&error)).then_some(error));
        }
    }

    /// Reports times that make no sense. It gives `Some` if they may only be rough, and the caller must then mend them.
    pub fn mistimed(&mut self, place: Place, message: impl Into<String>, hint: impl Into<String>) -> Option<()> {
        if !self.moments.are_measured {
            return self.error(place, message, hint);
        }
        self.defer_error(place, message, hint);
        Some(())
    }

    /// Makes sure that each item is at least `gap` after the one before.
    pub fn put_in_order<T>(
        &mut self,
        what: &str,
        gap: Time,
        items: &mut [T],
        time_of: impl Fn(&mut T) -> (&mut Time, Place),
    ) -> Option<()> {
        let (mut last, mut is_reported) = (None, false);
        for (time, place) in items.iter_mut().map(time_of) {
            if let Some(last) = last.filter(|&last| *time < last + gap) {
                if !std::mem::replace(&mut is_reported, true) {
                    let [before, this] =
                        [last, *time].map(|time| ((time - self.span()[0]).seconds() * 1e3).round() / 1e3);
                    let message = format!(
                        "{what} are out of order: this one is at {this} s, and the one before it at {before} s"
                    );
                    self.mistimed(place, message, format!("list the {what} in rising time"))?;
                }
                *time = last + gap;
            }
            last = Some(*time);
        }
        Some(())
    }
}
