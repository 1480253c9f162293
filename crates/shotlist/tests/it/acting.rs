//! Characters' bones, clips, layers, gaze and reach, on every generated body.

use crate::bodies::{ANKLE, Bodies, HIP, RECIPES, Recipe, SHOULDER};
use crate::{Still, at, near};
use glam::{DQuat, DVec3};
use shotlist::{Errors, Film, Options, Stage};

/// A film in which `ann` is the recipe's body, and `bob` is a plain human.
pub fn cast(recipe: &Recipe, text: &str) -> Result<Stage, Errors> {
    let shots = if text.contains("shots") { "" } else { "shots = [{ name = 'a', length = 30 }]" };
    let own = format!("characters.ann = {{ model = '{}', library = 'suffixed.glb' }}", recipe.file);
    Film::parse(&format!("format = 1\n{own}\ncharacters.bob.model = 'prefixed.glb'\n{shots}\n{text}"))?.prepare(&Bodies)
}

pub fn on_every_body(text: &str, check: impl Fn(&Recipe, &Stage)) {
    for recipe in &RECIPES {
        println!("{}", recipe.file);
        check(recipe, &cast(recipe, text).unwrap());
    }
}

#[track_caller]
pub fn refusal(text: &str) -> String {
    cast(&RECIPES[0], text).unwrap_err().to_string()
}

impl Still<'_> {
    #[track_caller]
    pub fn bone(&self, actor: &str, bone: &str) -> DVec3 {
        self.0.bone(self, self.index(actor), bone).unwrap().position.into()
    }

    pub fn turn(&self, actor: &str, bone: &str) -> DQuat {
        DQuat::from_array(self.0.bone(self, self.index(actor), bone).unwrap().rotation)
    }

    /// The degrees between where a head points and the way from its eyes to a point.
    pub fn look_error(&self, actor: &str, point: DVec3) -> f64 {
        (self.turn(actor, "head") * DVec3::NEG_Z).angle_between(point - self.bone(actor, "eyes")).to_degrees()
    }
}

#[test]
fn standard_bones_are_found_and_have_the_same_axes_on_every_body() {
    on_every_body("actors.ann = { character = 'ann', clips = [{ clip = 'Salute', loop = false }] }", |body, stage| {
        let (frame, height) = (at(stage, 2.0), body.shoulder_height());
        near(frame.bone("ann", "right-hand").into(), [SHOULDER + body.arm, height, 0.0], 2e-3);
        near(frame.bone("ann", "left-hand").into(), [-SHOULDER, height - body.arm, 0.0], 2e-3);
        near(frame.bone("ann", "left-foot").into(), [-HIP, ANKLE, 0.0], 0.01);
        near(frame.bone("ann", "eyes").into(), [0.0, body.crown() - 0.55 * body.head, -0.42 * body.head], 0.01);
        for bone in ["hips", "chest", "head", "right-upper-arm", "right-forearm", "right-hand", "left-foot"] {
            assert!(frame.turn("ann", bone).angle_between(DQuat::IDENTITY) < 0.02, "{bone}");
        }
    });
}

#[test]
fn a_character_can_be_recast_and_its_scale_multiplies_the_actors() {
    let text = "format = 1\ncharacters = { a.model = 'prefixed.glb', b = { model = 'toy.glb', scale = 0.5 } }
        actors.ann = { character = 'a', scale = 3 }\nshots = [{ name = 'a', length = 1 }]";
    let film = Film::parse(text).unwrap();
    let stage = film.with_options(&Options::new().cast("ann", "b")).unwrap().prepare(&Bodies).unwrap();
    near([at(&stage, 0.0).bone("ann", "right-upper-arm").y], [1.5 * RECIPES[4].shoulder_height()], 1e-6);
    let error = film.with_options(&Options::new().cast("anne", "b")).unwrap_err().to_string();
    assert!(error.contains("no actor `anne`") && error.contains("did you mean `ann`?"), "{error}");
}

#[test]
fn a_layer_plays_only_under_its_mask_and_an_additive_one_adds() {
    let text = "actors.ann = { character = 'ann', clips = [{ clip = 'Bow', offset = 1, loop = false }], layers = [
        { clip = 'Salute', at = 1, mask = 'right-upper-arm', fade = 0, weight = 0.5 },
        { clip = 'Bow', at = 3, additive = true, fade = 0 }] }";
    on_every_body(text, |_, stage| {
        let bow = |time| (at(stage, time).turn("ann", "chest") * DVec3::Y).angle_between(DVec3::Y).to_degrees();
        let lift = |time| {
            let frame = at(stage, time);
            let arm = frame.bone("ann", "right-hand") - frame.bone("ann", "right-upper-arm");
            arm.angle_between(frame.turn("ann", "chest") * DVec3::NEG_Y).to_degrees()
        };
        near([bow(0.5), bow(1.8), bow(3.5), bow(4.5)], [30.0, 30.0, 45.0, 30.0], 0.3);
        near([lift(0.5), lift(1.8), lift(2.5)], [0.0, 0.5 * 0.8 * 90.0, 0.0], 0.5);
    });
}

#[test]
fn keyed_speed_is_integrated() {
    let keys = "speed = { keys = [{ at = 1, value = 0 }, { at = 3, value = 0.4 }], spline = 'linear' }";
    let stage =
        cast(&RECIPES[0], &format!("actors.ann = {{ character = 'ann', clips = [{{ clip = 'Bow', {keys} }}] }}"))
            .unwrap();
    near([0.5, 2.0, 3.0, 4.0].map(|time| at(&stage, time).clips[0].time), [0.0, 0.1, 0.4, 0.8], 1e-9);
}

#[test]
fn root_motion_moves_the_actor_the_way_it_faces_and_stays() {
    let text = "actors.ann = { character = 'ann', scale = 0.5, aim.yaw = { keys = [{ at = 0, value = 0 }, { at = 1, value = 90 }], spline = 'step' }, clips = [
        { clip = 'Slide', root_motion = true }, { clip = 'Idle', at = 2.5 }] }
        shots = [{ name = 'a', length = 2 }, { name = 'b', length = 9, reset_lag = true }]";
    on_every_body(text, |_, stage| {
        for (time, place) in [(0.5, [0.0, 0.0, -0.5]), (2.25, [-1.25, 0.0, -1.0]), (9.0, [-1.5, 0.0, -1.0])] {
            near(at(stage, time).place("ann"), place, 1e-3);
            near(at(stage, time).bone("ann", "hips").with_y(0.0).into(), place, 1e-3);
        }
    });
}

#[test]
fn two_characters_look_each_other_in_the_eyes_with_their_feet_flat() {
    let text = "actors.ann = { character = 'ann', gaze = [{ at = 1, to = 'bob' }, { at = 3, to = false }] }
        actors.bob = { character = 'bob', position = [-2, 0.5, -2], aim.yaw = -90, gaze = [{ to = 'ann' }] }";
    on_every_body(text, |_, stage| {
        let (before, during, after) = (at(stage, 0.9), at(stage, 1.6), at(stage, 3.6));
        // Each looks at where the other's eyes were before they turned, which a big head moves far.
        assert!(
            during.look_error("ann", during.bone("bob", "eyes")) < 2.0
                && during.look_error("bob", during.bone("ann", "eyes")) < 6.0
        );
        let yaw = |bone| shotlist_pose::yaw_of(during.turn("ann", bone) * DVec3::NEG_Z);
        near([yaw("chest") / yaw("head"), yaw("neck") / yaw("head")], [0.15, 0.45], 0.01);
        assert_eq!(
            (before.bone("ann", "left-toes"), before.turn("ann", "head")),
            (during.bone("ann", "left-toes"), after.turn("ann", "head"))
        );
    });
}

#[test]
fn a_look_is_limited_and_a_standing_character_turns_to_what_is_behind_it() {
    let text = "actors.seat = { shape.box = [0.5, 0.4, 0.5], position = [5, 0.2, 0] }
        actors.bob = { character = 'bob', seated = 'seat', gaze = [{ at = 1, to = [-50, 90, 10] }] }
        actors.ann = { character = 'ann', gaze = [{ at = 1, to = [1, 1.5, 4] }] }";
    on_every_body(text, |_, stage| {
        let frame = at(stage, 5.0);
        near(shotlist_pose::angles_of(frame.turn("bob", "head") * DVec3::NEG_Z), [80.0, 40.0], 1.0);
        assert!(frame.look_error("ann", DVec3::new(1.0, 1.5, 4.0)) < 1.0);
    });
}

#[test]
fn look_at_turns_a_character_without_tipping_it() {
    let stage = cast(&RECIPES[0], "actors.ann = { character = 'ann', aim.look_at = [-3, 9, -3] }").unwrap();
    near(crate::angles(at(&stage, 0.0).actor("ann").pose), [45.0, 0.0, 0.0], 1e-9);
}

#[test]
fn lids_close_every_two_to_six_seconds() {
    let stage = cast(&RECIPES[0], "actors.ann.character = 'ann'").unwrap();
    let is_closed = |step: u32| stage.morphs(&at(&stage, f64::from(step) / 50.0), 0)[0].1 > 0.9;
    let blinks: Vec<u32> = (1..1500).filter(|&step| is_closed(step) && !is_closed(step - 1)).collect();
    assert!(
        blinks.len() >= 7 && blinks.windows(2).all(|pair| (100..=300).contains(&(pair[1] - pair[0]))),
        "{blinks:?}"
    );
}

#[test]
fn a_hand_reaches_its_target_or_points_at_it() {
    for body in &RECIPES {
        let height = body.shoulder_height() - 0.1;
        let text = format!(
            "actors.knob.position.keys = [{{ at = 1, value = [0.1, {height}, -0.35] }}, {{ at = 3, value = [0.4, {height}, -0.2] }}]
            actors.ann = {{ character = 'ann', clips = 'Sway', gaze = [{{ to = [-3, 1, -3] }}], reach = [
                {{ to = 'knob', at = 1, until = 3 }}, {{ hand = 'left', to = [0, {height}, -90], at = 1 }}] }}"
        );
        let stage = cast(body, &text).unwrap();
        for frame in [1.4, 2.0, 3.0].map(|time| at(&stage, time)) {
            near(frame.bone("ann", "right-hand").into(), frame.place("knob"), 1e-3);
            let arm = frame.bone("ann", "left-hand") - frame.bone("ann", "left-upper-arm");
            near(arm.into(), [0.0, 0.0, -body.arm], 0.01);
        }
        assert!(at(&stage, 3.5).bone("ann", "right-hand").y < body.shoulder_height() - 0.8 * body.arm);
    }
}

#[test]
fn what_is_missing_or_misspelt_is_named() {
    for (text, expected) in [
        (
            "actors.ann = { character = 'ann', layers = [{ clip = 'Bow', mask = 'right-uper-arm' }] }",
            "did you mean `right-upper-arm`?",
        ),
        ("actors.ann = { character = 'ann', clips = 'Salut' }", "did you mean `Salute`?"),
        ("actors.ann.character = 'anne'", "unknown character `anne`"),
        (
            "characters.c = { model = 'toy.glb', bones.hed = 'head' }\nactors.ann.character = 'c'",
            "`hed` is not a standard bone",
        ),
        (
            "characters.c = { model = 'toy.glb', bones.head = 'skull' }\nactors.ann.character = 'c'",
            "character `c` has no node `skull`",
        ),
        (
            "characters.c = { model = 'toy.glb', clips.walk = 'Amble' }\nactors.ann.character = 'c'",
            "character `c` has no clip `Amble`",
        ),
        (
            "characters.c = { model = 'toy.glb', library = 'x.glb' }\nactors.ann.character = 'c'",
            "cannot use the library x.glb",
        ),
        ("actors.ann = { shape.sphere = 1, gaze = [{ to = 'camera' }] }", "give the actor a `model`"),
        ("actors.ann = { character = 'ann', gaze = [{ to = 'ann' }] }", "cannot look at itself"),
        (
            "actors.ann = { character = 'ann', reach = [{ to = { actor = 'bob', bone = 'left-hand' } }] }
            actors.bob = { character = 'bob', reach = [{ to = { actor = 'ann', bone = 'left-hand' } }] }",
            "ann's bones needs bob's bones needs ann's bones",
        ),
    ] {
        assert!(refusal(text).contains(expected), "{}", refusal(text));
    }
}
