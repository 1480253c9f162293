use crate::*;
use ShotlistEventKind::*;
use std::ffi::c_void;
use std::ptr::{null, null_mut};

pub fn update(player: ShotlistHandle, now: f64) -> ShotlistShowing {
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

fn story(player: ShotlistHandle) -> Vec<(u32, String)> {
    let next = || {
        let mut event: ShotlistStoryEvent = blank();
        (unsafe { shotlist_player_next(player, &mut event) } == ShotlistStatus::Ok)
            .then(|| (event.kind, text(event.name)))
    };
    std::iter::from_fn(next).collect()
}

#[test]
fn a_choice_is_offered_and_taken_and_its_cue_carries_a_parameter() {
    let film = film(
        "actors.a = {}\nparams.prize = 'nail'\ncues.won = { at = 'ok.start', data.item = '{prize}' }
        lines = [{ id = 'ask', who = 'a', text = '?', length = 1, timeout = 9, choices = [{ id = 'yes', text = 'Yes' }] }, { id = 'ok', who = 'a', text = '!' }]",
    );
    let film = made(|out| unsafe { shotlist_film_param(film, c"prize".as_ptr(), c"sword".as_ptr(), out) });
    let stage = made(|out| unsafe { shotlist_prepare(film, null(), 0, out) });
    let player = made(|out| unsafe { shotlist_player_new(out) });
    ok(unsafe {
        shotlist_player_start(player, made(|out| shotlist_film_anchor(stage, 5.0, 0.0, 0.0, 0.0, out)), null())
    });
    assert!(update(player, 0.0).busy && update(player, 2.75).busy);
    assert_eq!(
        story(player)[1..],
        [(ShotlistStoryKind::Line as u32, "ask".into()), (ShotlistStoryKind::Offer as u32, "ask".into())]
    );
    let (talk, option) =
        unsafe { (got(|out| shotlist_player_talk(player, out)), got(|out| shotlist_player_option(player, 0, out))) };
    assert_eq!((talk.option_count, talk.seconds_left, text(option.text)), (1, 8.0, "Yes".into()));
    assert_eq!(got(|out| unsafe { shotlist_player_view(player, out) }).camera.position, [5.0, 0.0, 0.0]);

    assert_eq!(unsafe { shotlist_player_choose(player, c"no".as_ptr()) }, ShotlistStatus::BadArgument);
    ok(unsafe { shotlist_player_choose(player, option.id) });
    update(player, 3.5);
    let next = || got(|out| unsafe { shotlist_player_next(player, out) });
    assert_eq!([next().kind, next().kind, next().data_count], [ShotlistStoryKind::Choice as u32, Cut as u32, 1]);
    assert_eq!(text(got(|out| unsafe { shotlist_player_datum(player, 0, out) }).text), "sword");
    // A program that knows nothing of lines is told of none.
    assert_eq!(events(player), []);
}

#[test]
fn a_live_line_is_said_until_it_is_hushed() {
    let player = made(|out| unsafe { shotlist_player_new(out) });
    ok(unsafe { shotlist_player_start(player, stage("live = true\nactors.a = {}"), null()) });
    let line = ShotlistLine { who: c"A".as_ptr(), text: c"Well?".as_ptr(), until_told: true, ..blank() };
    assert_eq!(
        unsafe { shotlist_player_say(player, &ShotlistLine { voice: c"a.wav".as_ptr(), ..line }) },
        ShotlistStatus::BadArgument
    );
    ok(unsafe { shotlist_player_say(player, &line) });
    let is_speaking = |now| (update(player, now), got(|out| unsafe { shotlist_player_talk(player, out) })).1.speaking;
    assert!(is_speaking(0.0) && is_speaking(30.0));
    assert_eq!(text(got(|out| unsafe { shotlist_frame_subtitle(player, 0, out) }).text), "Well?");
    ok(shotlist_player_hush(player));
    assert!(!is_speaking(31.0));
}
