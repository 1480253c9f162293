//! The host layer, and measurements that a host supplies.

use crate::*;
use ShotlistChangeKind::*;
use std::ffi::c_void;
use std::ptr::{null, null_mut};

/// Updates, and gives each change but `Place` as its kind, name and position.
fn changes(player: ShotlistHandle, now: f64) -> Vec<(u32, String, f64)> {
    got::<ShotlistShowing>(|out| unsafe { shotlist_player_update(player, now, None, null_mut(), out) });
    let next = || {
        let mut change: ShotlistChange = blank();
        let name = |change: &ShotlistChange| if change.name.is_null() { String::new() } else { text(change.name) };
        (unsafe { shotlist_player_change(player, &mut change) } == ShotlistStatus::Ok)
            .then(|| (change.kind, name(&change), change.position))
    };
    std::iter::from_fn(next).filter(|change| change.0 != Place as u32).collect()
}

fn change(kind: ShotlistChangeKind, name: &str) -> (u32, String, f64) {
    (kind as u32, name.to_owned(), 0.0)
}

fn playing(stage: ShotlistHandle) -> ShotlistHandle {
    let player = made(|out| unsafe { shotlist_player_new(out) });
    ok(unsafe { shotlist_player_bind(player, c"hero".as_ptr(), true) });
    ok(unsafe { shotlist_player_start(player, stage, null()) });
    player
}

#[test]
fn a_host_is_told_what_to_spawn_hold_give_back_and_remove() {
    let cast = "actors = { hero.shape.sphere = 1, crate.shape.sphere = 1 }";
    let player = playing(stage(&format!("{cast}\nshots = [{{ name = 'a', length = 1, hold = ['hero'] }}]")));
    let next = stage("actors.cart.shape.sphere = 1\nshots = [{ name = 'b', length = 1 }]");
    ok(unsafe { shotlist_player_stack(player, next, null()) });
    assert_eq!(changes(player, 0.0), [change(Hold, "hero"), change(Spawn, "crate")]);
    assert_eq!(changes(player, 0.5), []);
    let handover = [change(Free, "hero"), change(Restore, "hero"), change(Remove, "crate"), change(Spawn, "cart")];
    assert_eq!(changes(player, 1.5), handover);
    assert_eq!(changes(player, 2.5), [change(Remove, "cart")]);
    assert_eq!(changes(player, 3.0), []);
}

#[test]
fn a_sound_starts_whole_pauses_is_put_right_after_a_seek_and_stops() {
    const ID: &str = "event:/music/theme";
    let player = playing(stage(&format!(
        "sounds.theme = {{ file = '{ID}', at = 1, length = 5 }}\nshots = [{{ name = 'a', length = 9 }}]"
    )));
    assert_eq!(changes(player, 0.0), []);
    assert_eq!(changes(player, 1.0625), [change(StartSound, ID)]);
    assert_eq!(changes(player, 2.0), [change(PlaySound, ID)]);
    ok(shotlist_player_pause(player));
    assert_eq!(changes(player, 7.0), [change(PauseSound, "")]);
    ok(shotlist_player_resume(player));
    ok(shotlist_player_seek(player, 4.0));
    assert_eq!(changes(player, 7.0), [change(StopSound, ""), (StartSound as u32, ID.to_owned(), 3.0)]);
    assert_eq!(changes(player, 9.5), [change(StopSound, "")]);
}

#[test]
fn reloading_keeps_the_choice_that_was_made_and_the_time_since() {
    let scene = |ask: f64| {
        stage(&format!(
            "actors.hero = {{}}
            lines = [
              {{ id = 'ask', who = 'hero', text = 'Well?', length = {ask}, choices = [{{ id = 'a', text = 'A', next = 'one' }}, {{ id = 'b', text = 'B', next = 'two' }}] }},
              {{ id = 'one', who = 'hero', text = 'One.', length = 4, next = false }},
              {{ id = 'two', who = 'hero', text = 'Two.', length = 4 }},
            ]"
        ))
    };
    let player = playing(scene(1.0));
    let subtitles = || text(got::<ShotlistLook>(|out| unsafe { shotlist_player_look(player, 16, 9, out) }).subtitles);
    [0.0, 30.0].into_iter().for_each(|now| _ = changes(player, now));
    ok(unsafe { shotlist_player_choose(player, c"b".as_ptr()) });
    changes(player, 32.0);
    assert_eq!(subtitles(), "Two.");
    ok(unsafe { shotlist_player_reload(player, scene(9.0), null()) });
    changes(player, 32.0);
    assert_eq!(subtitles(), "Two.");
    assert_eq!(unsafe { shotlist_player_poll(player, &mut blank()) }, ShotlistStatus::Empty);
}

unsafe extern "C" fn measure(user: *mut c_void, name: *const c_char, out: *mut ShotlistMeasurement) -> bool {
    let (out, parts) = unsafe { (&mut *out, user.cast::<ShotlistMeasuredPart>()) };
    match (text(name).as_str(), out.is_model) {
        ("event:/vo/hello", false) => out.seconds = 2.5,
        ("prefab:/crane", true) => (out.clips, out.bones, out.clip_count, out.bone_count) = (parts, parts, 1, 1),
        _ => return false,
    }
    true
}

#[test]
fn a_host_measures_its_own_ids() {
    let film = film(
        "actors.crane = { model = { file = 'prefab:/crane', forward = '-z' }, clips = 'hook' }
        actors.load.parent = { actor = 'crane', bone = 'hook' }
        lines = [{ id = 'hello', who = 'crane', text = 'Hello.', voice = 'event:/vo/hello' }]
        shots = [{ name = 'a', length = 9 }]",
    );
    let pose = ShotlistPose { position: [0.0, 7.0, 0.0], rotation: [0.0, 0.0, 0.0, 1.0] };
    let mut part = ShotlistMeasuredPart { name: c"hook".as_ptr(), seconds: 2.0, pose, ..blank() };
    let stage =
        made(|out| unsafe { shotlist_prepare_measured(film, null(), 0, Some(measure), (&raw mut part).cast(), out) });
    let time = |text: &CStr| {
        let mut seconds = 0.0;
        ok(unsafe { shotlist_film_time(stage, text.as_ptr(), &mut seconds) });
        seconds
    };
    assert!((time(c"hello.end") - time(c"hello.start") - 2.5).abs() < 1e-9);
    let frame = made(|out| unsafe { shotlist_frame_new(stage, out) });
    ok(shotlist_sample(frame, 5.0));
    assert_eq!(got::<ShotlistClip>(|out| unsafe { shotlist_frame_clip(frame, 0, out) }).time, 1.0);
    assert_eq!(
        got::<ShotlistActor>(|out| unsafe { shotlist_frame_actor(frame, 1, out) }).pose.position,
        [0.0, 7.0, 0.0]
    );
}

#[test]
fn clips_and_bones_on_an_actor_with_no_model_are_left_to_the_host() {
    let stage = stage(
        "actors = { hero = { clips = 'wave', position = [1, 0, 0] }, hat.parent = { actor = 'hero', bone = 'Head' } }\nshots = [{ name = 'a', length = 9 }]",
    );
    let frame = made(|out| unsafe { shotlist_frame_new(stage, out) });
    ok(shotlist_sample(frame, 5.0));
    let clip = got::<ShotlistClip>(|out| unsafe { shotlist_frame_clip(frame, 0, out) });
    assert_eq!((text(clip.name).as_str(), clip.time), ("wave", 5.0));
    assert_eq!(
        got::<ShotlistActor>(|out| unsafe { shotlist_frame_actor(frame, 1, out) }).pose.position,
        [1.0, 0.0, 0.0]
    );
}
