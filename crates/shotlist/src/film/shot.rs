//! Shots, and the staging that they share with the film.

use super::plan::{Filtered, Plan, ShotPlan};
use super::sequence::SEQUENCE;
use crate::actors::role::{ACTOR, CAMERA, Role, override_role};
use crate::camera::blend::{BLEND_OR_DURATION, read_blend};
use crate::camera::lens::{LENS, read_lens};
use crate::data::RoleId;
use crate::kit::{Fields, Reader};
use crate::motion::lag_reset::{LAG_RESET, read_lag_reset};
use crate::motion::overlay::OVERLAY;
use crate::staging::effect::{EFFECT, read_effects};
use crate::staging::expect::EXPECT;
use crate::staging::lighting::{LIGHTING, read_lighting};
use crate::staging::sky::{SKY, read_sky};
use crate::staging::sound::{SOUND, read_sounds};
use crate::staging::subtitle::{LINE, read_subtitles};
use crate::staging::title::{TITLE, read_titles};
use crate::staging::visor::{VISOR, read_visor};
use shotlist_math::Time;
use shotlist_text::form;
use std::collections::BTreeMap;
use std::sync::Arc;

form! { STAGING "Staging", "Keys of both a film and a shot. A shot replaces the film's, one level deep, for that shot alone." {
    "camera": Table(&CAMERA) => "Where the camera is and how it aims.",
    "lens": Table(&LENS) => "The lens.",
    "effects": Named(&EFFECT) => "Effects. Each is 0 wherever nothing sets it.",
    "overlays": Named(&Table(&OVERLAY)) => "Motion added to the camera or an actor.",
    "light": Table(&LIGHTING) => "The key and fill lights.",
    "sky": Table(&SKY) => "The background.",
    "visor": Table(&VISOR) => "A helmet's marks and tint.",
    "titles": Named(&Table(&TITLE)) => "Text over the picture. A shot's titles are added to the film's.",
    "sounds": Named(&Table(&SOUND)) => "Sounds. A shot's are added to the film's, and play on past its end.",
}}

form! { SHOT "Shot" + STAGING + SEQUENCE, "One set-up, from one cut to the next. Plain times in it count from its start." {
    "name": Text => "Its name.",
    "length": Duration => "How long it plays.",
    "until": Moment => "Instead: the film time at which it ends, such as `\"entrance.end + 1\"`.",
    "from": Moment => "In a film with lines: the film time at which it starts. Default: when the shot written before it ends.",
    "speed": Track(&Number) => "How fast the action runs, from 0, a freeze, to 16. The shot's length and its own camera, and lines, titles and music, keep to the time on screen. Default 1.",
    "setup": Text => "A named set-up for its camera and lens. The shot's own keys replace the set-up's.",
    "actors": Named(&Table(&ACTOR)) => "Keys of actors, replaced for this shot alone.",
    "hold": Any(&[Text, List(&Text)]) => "Actors and groups that stand still and fire nothing during it. They then go on from where they stood.",
    "cut": Choice(&["hard"]) => "Says that a jump into this shot is meant.",
    "reset_lag": LAG_RESET => "Starts film-wide lags afresh at the cut into it, on their goals: `true` for all, or `\"camera\"`, actors and groups.",
    "blend": BLEND_OR_DURATION => "Moves the camera and lens in from where the last shot ended; for the first shot, from the game's camera.",
    "dissolve": Duration => "Dissolves from the last shot's final picture.",
    "fade_up": Duration => "Fades up from black.",
    "fade_down": Duration => "Fades down to black.",
    "subtitles": Named(&List(&Table(&LINE))) => "More subtitles, by language.",
    "expect": List(&Table(&EXPECT)) => "What `shotlist check` must find true of it.",
    "allow": List(&Text) => "Check codes that are not findings in this shot.",
}}

form! { SETUP "Set-up", "A camera and lens that shots can share. Its times count from the shot that uses it." {
    "camera": Table(&CAMERA) => "Where the camera is and how it aims.",
    "lens": Table(&LENS) => "The lens.",
}}

/// The shots that are written. A film with lines needs none.
pub(super) fn open_shots<'d>(c: &mut Reader<'d>, film: Fields<'d>, has_lines: bool) -> Option<Vec<Fields<'d>>> {
    let shots = match film.get("shots") {
        Some(node) if node.is_table() => {
            c.error(node.place, "`shots` must be a list", "write [[shots]], with double brackets")
        }
        Some(node) => c.list(node, usize::from(!has_lines), |c, shot| c.open(shot, &SHOT)),
        None if has_lines => Some(Vec::new()),
        None => c.error(film.node.place, "the film has no shots", "add [[shots]] with a `name` and a `length`"),
    }?;
    for from in shots.iter().filter_map(|shot| shot.get("from")).filter(|_| !has_lines) {
        c.error::<()>(
            from.place,
            "only a film with lines can leave time between its shots",
            "remove `from`, and end the shot before this one with `until`",
        );
    }
    Some(shots)
}

/// Reads the lens, lights, sky and visor. Each is read over the film's, but a lens over its set-up's if there is one.
pub(super) fn read_staging(c: &mut Reader, fields: Fields, film: &Plan, shot: &mut ShotPlan) {
    let lens = shot.lens.as_ref().unwrap_or(&film.lens);
    shot.lens = c.optional(fields, "lens", |c, node| read_lens(c, node, lens)).map(Arc::new).or(shot.lens.take());
    shot.lighting = c.optional(fields, "light", |c, node| read_lighting(c, node, &film.lighting)).map(Arc::new);
    shot.sky = c.optional(fields, "sky", |c, node| read_sky(c, node, &film.sky)).map(Arc::new);
    shot.visor = c.optional(fields, "visor", |c, node| read_visor(c, node, film.visor.as_deref())).map(Arc::new);
}

/// Reads one shot, and adds it to the film.
pub(super) fn read_shot(c: &mut Reader, index: usize, fields: Fields, film: &mut Plan) {
    c.filters = film.filters;
    let mut shot = ShotPlan { index, ..ShotPlan::default() };
    let setup =
        c.optional(fields, "setup", |c, node| c.lookup(node, "setups")).and_then(|(_, node)| c.open(node, &SETUP));
    if let Some(setup) = setup {
        shot.lens = c.optional(setup, "lens", |c, node| read_lens(c, node, &film.lens)).map(Arc::new);
    }
    shot.roles = read_shot_roles(c, setup, fields, film).into_iter().collect();
    read_staging(c, fields, film, &mut shot);
    shot.effects = read_effects(c, fields);
    shot.fades = ["fade_up", "fade_down"].map(|key| c.span_or(fields, key, Time::ZERO).seconds());
    // Nobody knows when a wait will end, so there is no fading down ahead of that.
    shot.fades[1] *= f64::from(c.scope.span[1] == c.outline.shots[index].end);
    if shot.fades != [0.0; 2] {
        c.outline.effect_names.add("blackout");
    }
    shot.lag_reset = c.optional(fields, "reset_lag", read_lag_reset).unwrap_or_default();
    shot.blend = c.optional(fields, "blend", read_blend);
    c.outline.shots[index].blend = shot.blend.map_or(Time::ZERO, |blend| blend.length);
    read_titles(c, fields, &mut film.titles);
    read_sounds(c, fields, &mut film.sounds);
    read_subtitles(c, fields);

    shot.filtered = Filtered::among(shot.roles.iter().map(|(id, role)| (*id, role)), Some(index));
    shot.filters = c.filters;
    film.shot_plans.push(shot);
}

/// The roles that a shot says anything of. Each starts as a copy of the film-wide one.
fn read_shot_roles(c: &mut Reader, setup: Option<Fields>, shot: Fields, film: &Plan) -> BTreeMap<RoleId, Role> {
    fn role<'r>(roles: &'r mut BTreeMap<RoleId, Role>, film: &Plan, id: RoleId) -> &'r mut Role {
        roles.entry(id).or_insert_with(|| film.roles[id.slot()].clone())
    }
    let mut roles = BTreeMap::new();
    for camera in [setup, Some(shot)].into_iter().flatten().filter_map(|fields| fields.get("camera")) {
        override_role(c, RoleId::CAMERA, camera, role(&mut roles, film, RoleId::CAMERA));
    }
    for entry in c.named(shot, "actors") {
        match c.outline.actor_names.find(&entry.key).map(RoleId::actor) {
            Some(id) => override_role(c, id, &entry.node, role(&mut roles, film, id)),
            None if entry.key == "camera" => {
                let hint = "write `camera.position`, not `actors.camera.position`";
                c.error::<()>(entry.place, "`camera` is not an actor", hint);
            }
            None => _ = c.unknown_actor::<()>(&entry.key, entry.place),
        }
    }
    for (id, overlays) in film.overlays.read_shot(c, shot) {
        role(&mut roles, film, id).overlays = overlays;
    }
    roles
}
