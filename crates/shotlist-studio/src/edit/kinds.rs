//! Changing a shape, a position or an aim to another kind, in one step and with as little else changed as can be.

use super::making::numbered;
use super::{Done, GONE, Rewrite};
use crate::address::Address;
use crate::report::instant::subject_of;
use crate::spelling::{number, numbers};
use glam::DVec3;
use shotlist::{Frame, Time};
use shotlist_math::rotation;
use shotlist_text::{Step, quote};

const METRES: f64 = 0.001;
const DEGREES: f64 = 0.1;

/// A shape that fills about the same box.
fn shape(kind: &str, size: DVec3) -> Option<String> {
    let size = size.map(|side| if side > METRES { side } else { size.max_element().max(1.0) });
    let (radius, metres) = (0.5 * size.x.max(size.z), |length: f64| number(length, METRES));
    let round = |radius: f64, key: &str, value: f64| quote::table(&[("radius", metres(radius)), (key, metres(value))]);
    let value = match kind {
        "sphere" => metres(0.5 * size.max_element()),
        "box" => numbers(&size.to_array(), METRES),
        "cylinder" | "cone" => round(radius, "height", size.y),
        "prism" => quote::table(&[("radius", metres(radius)), ("height", metres(size.y)), ("sides", "6".to_owned())]),
        "capsule" => round(radius.min(0.4 * size.y), "height", size.y - 2.0 * radius.min(0.4 * size.y)),
        "torus" => round(0.75 * radius, "tube", 0.25 * radius),
        "ring" => round(radius, "inner", 0.5 * radius),
        "plane" => numbers(&[size.x, size.z], METRES),
        _ => return None,
    };
    Some(quote::table(&[(kind, value)]))
}

impl Rewrite<'_> {
    pub(super) fn change_kind(&mut self, target: &Address, kind: &str, time: Time) -> Done {
        let (frame, unknown) =
            (self.version.frame_at(time), || format!("`{kind}` is not a kind of {}", target.key().unwrap_or("that")));
        let owner = match &target.path[..] {
            [.., Step::Key(table), Step::Key(name), _] if table == "actors" => Some(self.film.actor(name).ok_or(GONE)?),
            _ => None,
        };
        let blocking = self.film.blocking(frame.shot, owner);
        let is_other = |actor: &usize| Some(*actor) != owner && !frame.actors[*actor].rig;

        let subject = subject_of(&blocking).or_else(|| self.nearest_to_middle(&frame, is_other));
        let subject = || subject.ok_or(format!("a {kind} needs another actor to go by; add one first"));
        let name = |actor: usize| quote::text(&self.film.actors()[actor].name);
        let pose = owner.map_or_else(
            || self.version.stage.steady_camera(frame.shot, time, &mut self.version.stage.frame()).0,
            |actor| frame.actors[actor].pose,
        );
        let (axes, scale) = owner.map_or_else(
            || {
                let mount = self.version.stage.camera_mount(frame.shot, time, &mut self.version.stage.frame());
                (mount.axes, DVec3::from(mount.scale).max(DVec3::splat(1e-9)))
            },
            |actor| self.carrier(&frame, actor),
        );
        let local = DVec3::from(axes.to_local(pose.position)) / scale;
        let offset = |actor: usize| DVec3::from(pose.position) - DVec3::from(frame.actors[actor].pose.position);
        let value = match (target.key().ok_or(GONE)?, kind) {
            ("shape", _) => {
                let bounds = owner.and_then(|actor| self.version.stage.bounds(frame.actors[actor].body?));
                shape(kind, bounds.map_or(DVec3::ONE, |[low, high]| DVec3::from(high) - DVec3::from(low)))
                    .ok_or_else(unknown)?
            }
            ("position", "fixed") => numbers(&local.to_array(), METRES),
            ("position", "follow") => quote::table(&[
                ("follow", name(subject()?)),
                ("offset", numbers(&offset(subject()?).to_array(), METRES)),
            ]),
            ("position", "orbit") => {
                let away = offset(subject()?);
                let [azimuth, elevation] = [away.x.atan2(away.z), away.y.atan2(away.x.hypot(away.z))]
                    .map(|angle| number(angle.to_degrees(), DEGREES));
                quote::table(&[
                    ("orbit", name(subject()?)),
                    ("range", number(away.length().max(0.1), METRES)),
                    ("azimuth", azimuth),
                    ("elevation", elevation),
                ])
            }
            ("position", "shoulder") => quote::table(&[("shoulder", name(subject()?))]),
            ("position", "cover") => quote::table(&[("cover", quote::text("medium")), ("on", name(subject()?))]),
            ("position", "path") => {
                let (paths, right) =
                    (Address::default().join("paths"), rotation::rotate(pose.rotation, [2.0, 0.0, 0.0]));
                let name = numbered("path", |name| self.version.definition("paths", name).is_some());
                let [from, to] = [local, local + DVec3::from(right)].map(|point| numbers(&point.to_array(), METRES));
                self.change(0, |toml| toml.insert_entry(&paths.path, &name, &[("points", format!("[{from}, {to}]"))]))?;
                quote::table(&[("path", quote::text(&name))])
            }
            ("aim", "look_at") if owner.is_none() => self.look_at(&frame, subject()?),
            ("aim", "look_at") => quote::table(&[("look_at", name(subject()?))]),
            ("aim", "angles") => as_angles(rotation::compose(rotation::inverse(axes.rotation), pose.rotation)),
            _ => return Err(unknown()),
        };
        self.set(target, &value)?;
        match (target.key(), kind, owner) {
            (Some("shape"), ..) => self.remove(&target.parent().join("model")),
            // These rigs aim the camera themselves.
            (Some("position"), "cover" | "shoulder", None) => self.remove(&target.parent().join("aim")),
            (Some("position"), _, None) => self.keep_solved_view(&target.parent(), &frame, true),
            _ => Ok(()),
        }
    }

    fn nearest_to_middle(&self, frame: &Frame, is_other: impl Fn(&usize) -> bool) -> Option<usize> {
        let off = |actor: usize| {
            let mark = frame.lens.projection().project(frame.camera.to_local(self.version.focus_of(frame, actor)));
            (!self.film.is_character(actor), mark.map_or(u64::MAX, |[x, y]| (x - 0.5).hypot(y - 0.5).to_bits()))
        };
        (0..frame.actors.len())
            .filter(|actor| {
                is_other(actor) && self.film.actors()[*actor].owner.is_none() && frame.actors[*actor].body.is_some()
            })
            .min_by_key(|&actor| off(actor))
    }

    /// An aim that keeps an actor where it now is in the frame.
    pub(super) fn look_at(&self, frame: &Frame, actor: usize) -> String {
        let name = quote::text(&self.film.actors()[actor].name);
        let has_eyes = self.version.stage.bone(frame, actor, "eyes").is_some();
        let mark = frame.lens.projection().project(frame.camera.to_local(self.version.focus_of(frame, actor)));
        let mut keys = vec![(
            "look_at",
            if has_eyes { quote::table(&[("actor", name), ("bone", quote::text("eyes"))]) } else { name },
        )];
        keys.extend(
            mark.filter(|mark| mark.iter().all(|part| (0.0..=1.0).contains(part)))
                .map(|mark| ("screen", numbers(&mark, 0.001))),
        );
        quote::table(&keys)
    }
}

pub fn as_angles(turn: [f64; 4]) -> String {
    let angles = ["yaw", "pitch", "roll"]
        .into_iter()
        .zip(rotation::to_angles(turn))
        .map(|(name, angle)| (name, number(angle, 0.01)));
    quote::table(&Vec::from_iter(angles.filter(|(name, angle)| *name == "yaw" || angle != "0")))
}
