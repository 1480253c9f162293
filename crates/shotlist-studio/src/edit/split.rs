//! Splitting a shot into two that play as it did.

use super::shots::{is_moment, slot};
use super::{Done, GONE, Rewrite};
use crate::address::Address;
use crate::spelling::{self, Rounding};
use crate::version::Version;
use shotlist::{Film, Frame, Shot, Time};
use shotlist_math::rotation;
use shotlist_text::edit::ParsedFile;
use shotlist_text::quote;
use shotlist_text::{Node, Step};

/// What belongs to the cut into a shot: the second half does without these.
const FIRST_HALF_ONLY: [&str; 6] = ["from", "reset_lag", "blend", "dissolve", "fade_up", "cut"];

/// One half of a shot, as a file of its own.
struct Half<'a> {
    film: &'a Film,
    toml: ParsedFile,
    shot: Address,
}

impl<'a> Half<'a> {
    fn new(film: &'a Film, toml: ParsedFile) -> Self {
        Self { film, toml, shot: Address::default().join("shots").join(0) }
    }

    fn set(&mut self, target: &Address, value: &str) -> Done {
        self.toml = self.toml.set(&target.path, value)?;
        Ok(())
    }

    fn remove(&mut self, target: &Address) -> Done {
        self.toml = self.toml.remove(&target.path)?;
        Ok(())
    }

    fn retime(&mut self, target: &Address, by: Time, rounding: Rounding) -> Done {
        let old = self.toml.get(&target.path).ok_or(GONE)?;
        self.set(target, &spelling::time_like(&self.toml, self.film, old, by, rounding)?)
    }

    /// The positions that have `key`.
    fn positions_with(&self, key: &str) -> Vec<Address> {
        let mut found = Vec::new();
        self.toml.root().walk(&mut Vec::new(), &mut |path, node| {
            if path.last() == Some(&"position".into()) && node.get(key).is_some() {
                found.push(Address { file: 0, path: path.to_vec() });
            }
        });
        found
    }

    fn has(&self, target: &Address) -> bool {
        self.toml.get(&target.path).is_some()
    }

    fn children(&self, parent: &Address) -> Vec<Address> {
        self.toml.get(&parent.path).map_or(Vec::new(), |node| node.steps().map(|(step, _)| parent.join(step)).collect())
    }

    /// What is in one of the shot's own tables or lists.
    fn entries(&self, key: &str) -> Vec<Address> {
        self.children(&self.shot.join(key))
    }

    /// Its titles, sounds and subtitles.
    fn spans(&self) -> Vec<Address> {
        let subtitles = self.entries("subtitles").into_iter().flat_map(|language| self.children(&language));
        self.entries("titles").into_iter().chain(self.entries("sounds")).chain(subtitles).collect()
    }

    /// Keeps those of them that start in this half. They play on past its end anyway.
    fn keep_spans(&mut self, version: &Version, origin: Time, is_here: impl Fn(Time) -> bool) -> Done {
        for span in self.spans().into_iter().rev() {
            let start = self.toml.get(&span.join("at").path).and_then(|at| version.moment(at, origin));
            if !is_here(start.unwrap_or(origin)) {
                self.toml = super::values::without(&self.toml, &span)?;
            }
        }
        Ok(())
    }

    /// By default a title, a subtitle or a loop lasts out its shot, which is about to end sooner.
    fn write_out_ends(&mut self, end: &str) -> Done {
        let mut spans = self.spans();
        spans.retain(|span| !span.is_in(&["sounds"]) || self.has(&span.join("loop")));
        spans.retain(|span| !self.has(&span.join("until")) && !self.has(&span.join("length")));
        spans.iter().try_for_each(|span| self.set(&span.join("until"), &quote::text(end)))
    }

    /// By default a clip starts with its shot, which is about to start later.
    fn write_out_clip_starts(&mut self) -> Done {
        for clips in self.entries("actors").iter().map(|actor| actor.join("clips")) {
            if let Some(name) = self.toml.get(&clips.path).filter(|clips| clips.list().is_none()) {
                self.set(&clips, &format!("[{{ clip = {} }}]", self.toml.source(name)))?;
            }
            for start in self.children(&clips).iter().map(|clip| clip.join("at")) {
                if !self.has(&start) {
                    self.set(&start, "0")?;
                }
            }
        }
        Ok(())
    }

    /// By default a path is flown over its whole shot, which is about to be shorter.
    fn write_out_progress(&mut self, length: Time) -> Done {
        for position in self.positions_with("path") {
            let [progress, delay, journey] = ["progress", "delay", "length"].map(|key| position.join(key));
            if self.has(&progress) {
                continue;
            }
            let written = |target: &Address| spelling::time(self.film, self.toml.get(&target.path)?);
            let start = written(&delay).unwrap_or(Time::ZERO);
            let end = written(&journey).map_or(length, |journey| start + journey);
            let [start, end] = [start, end].map(|time| spelling::seconds(self.film, time, Rounding::Exact));
            let keys = format!("[{{ at = {start}, value = 0 }}, {{ at = {end}, value = 1 }}]");
            self.set(&progress, &format!("{{ keys = {keys}, spline = \"linear\" }}"))?;
            self.remove(&delay)?;
            self.remove(&journey)?;
        }
        Ok(())
    }

    /// Drops the expectations about instants for which `elsewhere` holds.
    fn drop_expectations(&mut self, version: &Version, origin: Time, elsewhere: impl Fn(Time) -> bool) -> Done {
        let all = self.entries("expect");
        let at = |expect: &Address| version.moment(self.toml.get(&expect.join("at").path)?, origin);
        let dropped: Vec<&Address> = all.iter().filter(|expect| at(expect).is_some_and(&elsewhere)).collect();
        if dropped.len() == all.len() {
            return self.remove(&self.shot.join("expect"));
        }
        dropped.into_iter().rev().try_for_each(|expect| self.remove(expect))
    }

    fn make_earlier(&mut self, by: Time) -> Done {
        let (by, mut moments) = (Time::ZERO - by, Vec::new());
        self.toml.root().walk(&mut Vec::new(), &mut |path: &[Step], node| {
            // A shot's own `until` is a film time.
            moments.extend((path.len() > 3 && is_moment(path) && spelling::is_plain(node)).then_some(node));
        });
        let earlier = |node| Ok((node, spelling::time_like(&self.toml, self.film, node, by, Rounding::Exact)?));
        let moments = moments.into_iter().map(earlier).collect::<Result<Vec<_>, String>>()?;
        self.toml = self.toml.splice(moments.into_iter().map(|(node, new)| (node.span(), new)).collect())?;
        for shift in self.positions_with("pass").iter().map(|position| position.join("shift")) {
            if !self.has(&shift) {
                self.set(&shift, "0")?;
            }
            self.retime(&shift, by, Rounding::Exact)?;
        }
        Ok(())
    }
}

impl Rewrite<'_> {
    /// Times each moment that names an edge of a shot from the half that it falls in, so that it goes with that half.
    /// In the shot itself such a moment becomes a plain time, since both halves keep it.
    fn share_out_moments(&mut self, target: &Address, shot: &Shot, cut: Time, second: &str) -> Done {
        let film = self.film;
        for (file, toml) in self.version.parsed_files() {
            let mut splices = Vec::new();
            let respell = |path: &[Step], node: &Node| {
                let text = node.text().filter(|_| is_moment(path) || path.last() == Some(&"from".into()))?;
                let rest = text.strip_prefix(&shot.name)?.strip_prefix('.')?;
                let (edge, offset) = rest.split_at(rest.find(' ').unwrap_or(rest.len()));
                let time = film.time(text).ok().filter(|_| ["start", "end"].contains(&edge))?;
                let new = match (edge, time < cut) {
                    _ if file == target.file && path.starts_with(&target.path) => {
                        return Some(spelling::seconds(film, time - shot.start, Rounding::Exact))
                            .filter(|_| path.len() > 3);
                    }
                    ("start", true) => return None,
                    ("end", false) => format!("{second}.end{offset}"),
                    (_, true) => spelling::offset_from(film, &format!("{}.start", shot.name), time - shot.start),
                    (_, false) => spelling::offset_from(film, &format!("{second}.start"), time - cut),
                };
                Some(spelling::quote_like(toml, node, &new))
            };
            toml.root().walk(&mut Vec::new(), &mut |path, node| {
                splices.extend(respell(path, node).map(|new| (node.span(), new)))
            });
            self.changed.insert(file, toml.splice(splices)?);
        }
        Ok(())
    }
    /// Both halves keep every key, so that their splines stay the shot's own.
    pub(super) fn split_shot(&mut self, time: Time) -> Done {
        let (version, film, index) = (self.version, self.film, self.film.shot_at(time));
        let (shot, target) = (&film.shots()[index], self.shot(index)?);
        if (time - shot.start).seconds() < 0.002 || time >= shot.end {
            return Err("put the playhead inside a shot to split it".into());
        }
        let (name, length) = (self.free_name(&shot.name), shot.end - shot.start);
        let end = format!("{name}.end");
        let mut kept = Time::ZERO;
        let mut first_half = |toml: &ParsedFile| {
            toml.rework(&target.path, |toml| {
                let mut half = Half::new(film, toml);
                let written = half.shot.join("length");
                half.write_out_progress(length)?;
                let until = half.shot.join("until");
                if half.has(&until) {
                    half.set(&written, &spelling::seconds(film, length, Rounding::Exact))?;
                    half.remove(&until)?;
                }
                half.retime(&written, time - shot.end, Rounding::Tidy)?;
                kept = half.toml.get(&written.path).and_then(|node| spelling::time(film, node)).ok_or(GONE)?;
                half.remove(&half.shot.join("fade_down"))?;
                half.drop_expectations(version, shot.start, |at| at >= shot.start + kept)?;
                half.keep_spans(version, shot.start, |at| at < shot.start + kept)?;
                half.write_out_ends(&end)?;
                Ok(half.toml)
            })
            .map(|splice| (splice, kept))
        };
        // Where the cut falls depends on how its length is spelt, so that is tried first.
        let (_, kept) = first_half(self.parsed(target.file)?)?;
        self.share_out_moments(&target, shot, shot.start + kept, &name)?;
        let toml = self.parsed(target.file)?;
        let (first, _) = first_half(toml)?;
        let (_, second) = toml.rework(&target.path, |toml| {
            let mut half = Half::new(film, toml);
            half.write_out_progress(length)?;
            half.set(&half.shot.join("name"), &quote::text(&name))?;
            if half.has(&half.shot.join("length")) {
                half.retime(&half.shot.join("length"), Time::ZERO - kept, Rounding::Exact)?;
            }
            FIRST_HALF_ONLY.iter().try_for_each(|&key| half.remove(&half.shot.join(key)))?;
            half.drop_expectations(version, shot.start, |at| at < shot.start + kept)?;
            half.keep_spans(version, shot.start, |at| at >= shot.start + kept)?;
            half.write_out_clip_starts()?;
            half.make_earlier(kept)?;
            Ok(half.toml)
        })?;
        // The comment above the shot stays above its first half only.
        let second: String =
            second.split_inclusive('\n').skip_while(|line| line.trim_start().starts_with('#')).collect();
        self.change(target.file, |toml| {
            toml.splice(vec![first])?.insert_item(&target.parent().path, slot(&target)? + 1, second.trim_end())
        })
    }
}

/// Says so if the halves do not play as the whole did.
pub fn remark(before: &Version, after: &Version, time: Time) -> Option<String> {
    const PROBES: i64 = 64;
    let shot = &before.film().shots()[before.film().shot_at(time)];
    let (mut was, mut is) = (before.stage.frame(), after.stage.frame());
    let mut fades_differ = false;
    for probe in 0..PROBES {
        let time = shot.start + Time::from_ticks((shot.end - shot.start).ticks() / PROBES * probe);
        before.stage.sample(time, &mut was);
        after.stage.sample(time, &mut is);
        if poses_differ(&was, &is) {
            return Some(
                "the motion has changed: lags, shakes, set-ups and lines from a knot start again at a cut".into(),
            );
        }
        let faded = (blackout(before.film(), &was) - blackout(after.film(), &is)).abs();
        fades_differ |= faded.max((was.dissolve - is.dissolve).abs()) > 0.01;
    }
    fades_differ.then(|| "a fade or dissolve has changed, because it cannot run across a cut".into())
}

fn poses_differ(a: &Frame, b: &Frame) -> bool {
    let turned = rotation::between(a.camera.rotation, b.camera.rotation) > 0.01;
    let moved = |actor: usize| {
        let [was, is] = [a, b].map(|frame| frame.camera.to_local(frame.actors[actor].pose.position));
        (0..3).any(|axis| (was[axis] - is[axis]).abs() > 1e-4 * a.range(actor).max(1.0))
    };
    turned || (a.lens.fov - b.lens.fov).abs() > 0.01 || (0..a.actors.len()).any(moved)
}

fn blackout(film: &Film, frame: &Frame) -> f64 {
    film.effects().iter().position(|name| name == "blackout").map_or(0.0, |effect| frame.effects[effect].value)
}
