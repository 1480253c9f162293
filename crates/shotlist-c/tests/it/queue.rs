use crate::playing::update;
use crate::*;
use std::ffi::c_void;
use std::ptr::{null, null_mut};

const DOOR: &str = "actors.door.position.keys = [{ at = 0, value = [0, 0, 0] }, { at = 4, value = [8, 0, 0] }]
    shots = [{ name = 'a', length = 4 }]";

fn playing(stage: ShotlistHandle, how: ShotlistReel) -> ShotlistHandle {
    let player = made(|out| unsafe { shotlist_player_new(out) });
    let mut view = got(|out| unsafe { shotlist_frame_view(made(|out| shotlist_frame_new(stage, out)), out) });
    (view.camera.position, view.fov) = ([0.0, 0.0, 10.0], 60.0);
    ok(unsafe { shotlist_player_set_gameplay(player, &view) });
    ok(unsafe { shotlist_player_start(player, stage, &how) });
    player
}

#[test]
fn a_skipped_queue_says_whose_each_event_is_and_how_each_film_ended() {
    let stages = [DOOR, &DOOR.replace("[8,", "[-3,"), "shots = [{ name = 'c', length = 1 }]"].map(stage);
    let player = playing(stages[0], blank());
    stages[1..].iter().for_each(|&stage| ok(unsafe { shotlist_player_stack(player, stage, null()) }));
    let info = || got(|out| unsafe { shotlist_player_info(player, out) });
    update(player, 0.0);
    update(player, 1.0);
    assert_eq!((info().queued, info().stage), (3, stages[0]));
    ok(shotlist_player_skip(player));
    update(player, 1.1);

    let (mut event, mut heard) = (blank(), Vec::new());
    while unsafe { shotlist_player_next(player, &mut event) } == ShotlistStatus::Ok {
        let mut ending = 0;
        let has_ending = unsafe { shotlist_player_ending(player, &mut ending) } == ShotlistStatus::Ok;
        heard.push((
            event.stage,
            has_ending.then(|| got(|out| unsafe { shotlist_frame_actor(ending, 0, out) }).pose.position[0]),
        ));
    }
    assert_eq!(heard, [(stages[0], None), (stages[0], Some(8.0)), (stages[1], Some(-3.0)), (stages[2], None)]);
    assert_eq!((info().queued, info().stage), (0, stages[2]));
}

#[test]
fn bars_slide_in_and_a_skip_does_not_come_back_through_black() {
    let stage = stage(
        "aspect = 4\nshots = [{ name = 'a', length = 9, effects.blackout.keys = [{ at = 8, value = 0 }, { at = 9, value = 1 }] }]",
    );
    let player = playing(stage, ShotlistReel { blend_in: 2.0, blend_out: 2.0, ..blank() });
    let viewport = |now| (update(player, now), got(|out| unsafe { shotlist_player_viewport(player, 800, 600, out) })).1;
    assert!((viewport(0.0).fov - 60.0).abs() < 1e-9);
    assert_eq!([0.0, 1.0, 2.0].map(|now| viewport(now).picture[1]), [0.0, 100.0, 200.0]);
    ok(shotlist_player_skip(player));
    for now in [2.1, 2.5] {
        assert!(update(player, now).share > 0.5);
        assert_eq!(got(|out| unsafe { shotlist_frame_effect(player, 0, out) }).value, 0.0);
    }
}

#[test]
fn around_applies_to_the_films_own_blend() {
    let stage = stage(
        "actors.post = {}\nshots = [{ name = 'a', length = 4, blend = 2, camera.position = [10, 0, 0], camera.aim.look_at = 'post' }]",
    );
    let range = |around| {
        let player = playing(stage, ShotlistReel { around, ..blank() });
        [0.0, 1.0].into_iter().for_each(|now| _ = update(player, now));
        got(|out| unsafe { shotlist_frame_actor(player, 0, out) }).range
    };
    assert!((range(null()) - 50f64.sqrt()).abs() < 1e-9 && (range(c"post".as_ptr()) - 10.0).abs() < 1e-9);
}

#[test]
fn the_games_own_names_reach_it_unchanged_and_a_pause_is_silent() {
    unsafe extern "C" fn read(_: *mut c_void, path: *const c_char, bytes: *mut *const u8, length: *mut usize) -> bool {
        let contents = match text(path).as_str() {
            "res://films/a.toml" => "format = 1\ninclude = ['../set.toml']\nshots = [{ name = 'a', length = 9 }]",
            "res://set.toml" => "include = ['parts/b.toml', 'user://c.toml']",
            "res://parts/b.toml" => "sounds.line = { file = 'event:/vo/line1', length = 2 }",
            "user://c.toml" => "actors.guard.model = 'prefab:/guard'",
            _ => return false,
        };
        unsafe { (*bytes, *length) = (contents.as_ptr(), contents.len()) };
        true
    }
    let film = made(|out| unsafe { shotlist_film_load(c"res://films/a.toml".as_ptr(), Some(read), null_mut(), out) });
    let (stage, mut warnings) = (made(|out| unsafe { shotlist_prepare(film, null(), 0, out) }), null());
    ok(unsafe { shotlist_stage_warnings(stage, &mut warnings) });
    assert_eq!(text(warnings), "");
    let player = playing(stage, blank());
    let sounds = |now| (update(player, now), got(|out| unsafe { shotlist_frame_info(player, out) })).1.sound_count;
    assert_eq!([sounds(0.0), sounds(1.0)], [1, 1]);
    assert_eq!(text(got(|out| unsafe { shotlist_frame_sound(player, 0, out) }).file), "event:/vo/line1");
    assert_eq!(text(got(|out| unsafe { shotlist_frame_body(player, 0, out) }).file), "prefab:/guard");
    ok(shotlist_player_pause(player));
    assert!(sounds(5.0) == 0 && got(|out| unsafe { shotlist_player_info(player, out) }).paused);
    ok(shotlist_player_resume(player));
    assert_eq!([sounds(5.5), sounds(6.5)], [1, 0]);
}

#[test]
fn a_quick_shot_plays_and_its_take_is_copied_out() {
    let stage = stage(&format!("{DOOR}\nactors.post.position = [0, 0, 7]"));
    let (player, hold) = (made(|out| unsafe { shotlist_player_new(out) }), [c"door".as_ptr()]);
    let shot =
        ShotlistQuickShot { look_at: c"door".as_ptr(), hold: hold.as_ptr(), hold_count: 1, seconds: 2.0, ..blank() };
    assert_eq!(unsafe { shotlist_player_stack_quick(player, stage, &shot, null()) }, ShotlistStatus::BadArgument);
    ok(unsafe {
        shotlist_player_stack_quick(player, stage, &ShotlistQuickShot { station: c"post".as_ptr(), ..shot }, null())
    });
    assert!(update(player, 0.0).busy && update(player, 1.0).busy);
    let door = got(|out| unsafe { shotlist_frame_actor(player, 0, out) });
    assert_eq!((door.held, door.range, door.screen), (true, 7.0, [0.5; 2]));

    let (mut needed, mut kept) = (0, null());
    ok(unsafe { shotlist_player_copy_take(player, null_mut(), 0, &mut needed) });
    let mut buffer = vec![1; needed];
    ok(unsafe { shotlist_player_copy_take(player, buffer.as_mut_ptr(), needed, &mut needed) });
    ok(unsafe { shotlist_player_take(player, &mut kept) });
    assert!(text(buffer.as_ptr()) == text(kept) && text(kept).starts_with("take_format"));
}
