use crate::*;
use ShotlistEventKind::*;
use std::ffi::c_void;
use std::ptr::{null, null_mut};

fn update(player: ShotlistHandle, now: f64) -> ShotlistShowing {
    got(|out| unsafe { shotlist_player_update(player, now, None, null_mut(), out) })
}

fn events(player: ShotlistHandle) -> Vec<(ShotlistEventKind, f64)> {
    let next = || {
        let mut event = blank();
        (unsafe { shotlist_player_poll(player, &mut event) } == ShotlistStatus::Ok).then_some((event.kind, event.time))
    };
    std::iter::from_fn(next).collect()
}

#[test]
fn a_queue_fires_each_event_once_and_a_refused_poll_loses_none() {
    let stage = stage("cues.door.at = 0.5\nshots = [{ name = 'a', length = 1 }, { name = 'b', length = 1 }]");
    let player = made(|out| unsafe { shotlist_player_new(out) });
    unsafe {
        ok(shotlist_player_start(player, stage, &ShotlistReel { shot: c"a".as_ptr(), ..blank() }));
        ok(shotlist_player_stack(player, stage, &ShotlistReel { shot: c"b".as_ptr(), ..blank() }));
    }
    assert!(update(player, 10.0).cut && update(player, 11.5).busy);
    assert_eq!(unsafe { shotlist_player_poll(player, null_mut()) }, ShotlistStatus::NullPointer);
    assert_eq!(events(player), [(Cut, 0.0), (Cue, 0.5), (End, 1.0), (Finished, 1.0), (Cut, 1.0)]);
    ok(shotlist_player_stop(player));
    assert_eq!(events(player), [(Stopped, 1.5)]);
}

#[test]
fn the_camera_follows_a_live_actor_and_is_pulled_in_by_the_games_ray() {
    unsafe extern "C" fn wall(player: *mut c_void, _: *const f64, _: *const f64, _: u32) -> f64 {
        assert_eq!(shotlist_player_stop(unsafe { *player.cast() }), ShotlistStatus::Busy);
        4.0
    }
    let stage = stage(
        "actors.hero.live = true\n\
         camera = { position = { follow = 'hero', offset = [0, 0, 10] }, keep_in_view = { subject = 'hero', margin = 0 } }\n\
         shots = [{ name = 'a', length = 1 }]",
    );
    let mut player = made(|out| unsafe { shotlist_player_new(out) });
    let pose = ShotlistPose { position: [7.0, 0.0, 0.0], rotation: [0.0, 0.0, 0.0, 1.0] };
    unsafe {
        ok(shotlist_player_report(player, c"hero".as_ptr(), 0.0, &pose));
        ok(shotlist_player_start(player, stage, null()));
        got(|out| shotlist_player_update(player, 0.0, Some(wall), (&raw mut player).cast(), out));
        let [x, _, z] = got(|out| shotlist_player_view(player, out)).camera.position;
        assert!((x - 7.0).abs() < 1e-9 && (z - 4.0).abs() < 1e-9, "{x} {z}");
        assert!(got(|out| shotlist_frame_actor(player, 0, out)).live);
    }
}
