//! The player: transport, events, the queue, live actors and takes.

use crate::{apart, at, near, seconds, stage};
use shotlist::{AtEnd, Blend, EventKind, Lens, Outcome, PlayError, Player, Pose, Reel, Stage, Stand, Take, Time, View};
use shotlist_math::noise;

fn scene() -> Stage {
    stage(
        r#"
        title = "scene"
        paths.p = { points = [[0, 0, 0], [20, 0, 0]], markers = [{ name = "mid", at = 0.5 }] }
        actors = { ship.position.path = "p", guard = {} }
        cues = { zero.at = 0, last = { at = 2, story = true }, door = { at = [0.5, 1], story = true }, spark.at = 1 }
        camera = { position = { follow = "ship", offset = [0, 1, 5], lag = 0.3 }, aim.look_at = "ship" }
        overlays.hand.shake.angle = 1
        shots = [{ name = "a", length = 1 }, { name = "b", length = 1, hold = "guard" }]"#,
    )
}

const LAP: [&str; 11] = [
    "cut a",
    "cue zero",
    "cue door",
    "cut b",
    "hold guard",
    "cue door",
    "cue spark",
    "marker mid",
    "cue last",
    "end scene",
    "release guard",
];

fn drain(player: &mut Player) -> Vec<String> {
    std::iter::from_fn(|| player.poll()).map(|event| format!("{} {}", event.kind.name(), event.name)).collect()
}

fn playing(reel: impl Into<Reel>) -> Player {
    let mut player = Player::new();
    player.set_gameplay(gameplay());
    player.start(reel);
    player.update(Time::ZERO);
    player
}

fn gameplay() -> View {
    View::new(Pose::at([100.0, 0.0, 0.0]), Lens::new(70.0, 1.5))
}

#[test]
fn seeking_anchors_the_clock() {
    let stage = stage("fps = '24000/1001'\nshots = [{ name = 'a', length = '2742f' }]");
    let rate = stage.film().rate();
    near([stage.film().length().seconds()], [114.36425], 0.0);
    let mut player = playing(&stage);
    player.update(seconds(100.0));
    player.seek(rate.time_of(1150));
    near([100.0 - player.time().unwrap().seconds()], [52.035417], 1e-6);
    assert!(player.update(seconds(102.0)).cut);
    near([rate.frame_at(player.time().unwrap())], [1197.952048], 1e-6);
}

#[test]
fn any_slicing_of_time_gives_the_same_poses_and_events() {
    let stage = scene();
    let steady = [24, 30, 60, 144].map(|hz| {
        (1..=2 * hz + 1).map(|step| Time::from_ticks(step * Time::TICKS_PER_SECOND / hz)).collect::<Vec<_>>()
    });
    let mut now = Time::ZERO;
    let ragged = (0..600).map(|step| {
        now = now + seconds(0.027 + 0.023 * noise::signed(noise::hash(7, step)));
        now
    });
    for times in steady.into_iter().chain([ragged.collect()]) {
        let mut player = playing(&stage);
        for now in times {
            if let (Some(view), true) = (player.update(now).view, player.is_busy()) {
                assert_eq!(view.camera, at(&stage, now.seconds()).camera);
            }
        }
        assert_eq!(drain(&mut player), [&LAP[..], &["finished scene"]].concat());
    }
}

#[test]
fn one_step_over_laps_fires_each_lap_in_order() {
    let mut player = playing(Reel::film(&scene()).at_end(AtEnd::Loop));
    player.update(seconds(7.0));
    let again = [&["cut a", "release guard"], &LAP[1..10]].concat();
    assert_eq!(drain(&mut player), [&LAP[..10], &again, &again, &again[..9]].concat());
    assert_eq!(player.time(), Some(seconds(1.0)));
}

#[test]
fn backwards_fires_in_reverse() {
    let mut player = Player::new();
    player.set_rate(-2.0).unwrap();
    player.start(&scene());
    [0.0, 0.3, 0.7, 1.0].into_iter().for_each(|now| _ = player.update(seconds(now)));
    let fired: Vec<_> = drain(&mut player).into_iter().filter(|event| !event.ends_with("guard")).collect();
    assert_eq!(
        fired,
        ["cue last", "marker mid", "cue spark", "cue door", "cut b", "cue door", "cue zero", "cut a", "finished scene"]
    );
    assert_eq!(player.set_rate(f64::NAN), Err(PlayError::BadNumber));
}

#[test]
fn pausing_in_a_handler_fires_nothing_twice() {
    let mut player = playing(&scene());
    assert_eq!([player.poll().unwrap().kind, player.poll().unwrap().kind], [EventKind::Cut, EventKind::Cue]);
    player.pause();
    player.update(seconds(5.0));
    player.resume();
    player.update(seconds(5.25));
    assert_eq!((drain(&mut player), player.time()), (vec![], Some(seconds(0.25))));
    player.step(6);
    assert_eq!(
        (drain(&mut player), player.time(), player.is_paused()),
        (vec!["cue door".to_owned()], Some(seconds(0.5)), true)
    );
}

#[test]
fn seeking_fires_nothing_but_keeps_holds_true() {
    let mut player = playing(Reel::film(&scene()).at_end(AtEnd::Hold));
    drain(&mut player);
    player.seek(seconds(1.5));
    player.update(Time::ZERO);
    assert_eq!(drain(&mut player), ["hold guard"]);
    [9.0, 10.0].into_iter().for_each(|now| _ = player.update(seconds(now)));
    assert_eq!(
        (drain(&mut player), player.time()),
        (vec!["cue last".to_owned(), "end scene".to_owned()], Some(seconds(2.0)))
    );
    player.stop();
    assert_eq!(
        (drain(&mut player), player.outcome()),
        (vec!["release guard".to_owned(), "finished scene".to_owned()], Some(Outcome::Stopped))
    );
}

#[test]
fn skipping_at_any_frame_leaves_the_same_end_state() {
    let stage = scene();
    for frame in 0..48 {
        let mut player = playing(&stage);
        player.update(stage.film().rate().time_of(frame));
        let before = drain(&mut player);
        player.skip();
        let (showing, after) = (player.update(seconds(9.0)), drain(&mut player));
        let count = |name: &str| before.iter().chain(&after).filter(|event| *event == name).count();
        assert_eq!([count("cue door"), count("cue last"), count("hold guard")], [2, 1, count("release guard")]);
        assert!(!after.iter().any(|event| event.contains("spark") || event.contains("mid")));
        assert_eq!((showing.view, showing.cut, player.outcome()), (Some(gameplay()), true, Some(Outcome::Skipped)));
        assert_eq!(player.frame().unwrap().actors, at(&stage, 2.0).actors);
        assert_eq!(player.update(seconds(10.0)).view, None);
    }
}

#[test]
fn the_queue_keeps_time_and_has_a_capacity() {
    let (stage, mut player) = (scene(), Player::new());
    player.register("b", Reel::shot(&stage, "b").unwrap());
    assert_eq!(player.reel("c").unwrap_err(), PlayError::UnknownReel("c".into()));
    (0..Player::CAPACITY).for_each(|_| player.stack(player.reel("b").unwrap()).unwrap());
    assert_eq!(player.stack(&stage), Err(PlayError::QueueFull));
    [0.0, 2.25].into_iter().for_each(|now| _ = player.update(seconds(now)));
    assert_eq!((player.queued(), player.time()), (Player::CAPACITY - 2, Some(seconds(1.25))));
    player.start(&stage);
    assert_eq!((player.queued(), player.update(seconds(3.0)).view.unwrap().camera), (1, at(&stage, 0.0).camera));
    player.abandon();
    assert_eq!((player.update(seconds(4.0)).view, player.outcome()), (None, Some(Outcome::Abandoned)));
}

#[test]
fn a_quick_shot_is_one_call() {
    let stage = stage(
        "paths.p.points = [[0, 0, 9], [8, 0, 9]]\nactors = { post.position = [0, 3, 0], guard = {}, ship.position.keys = [{ at = 0, value = [0, 0, 0] }, { at = 'a.end', value = [0, 0, -40] }] }
         shots = [{ name = 'a', length = 4 }]",
    );
    let mut player =
        playing(Reel::quick(&stage, Stand::Path("p"), Some("ship"), 2.0, Some("ship"), &["guard"]).unwrap());
    near(player.update(seconds(1.0)).view.unwrap().camera.position, [4.0, 0.0, -1.0], 1e-7);
    near(player.frame().unwrap().screen(2).unwrap(), [0.5, 0.5], 1e-9);
    assert_eq!(drain(&mut player), ["cut p", "hold guard"]);
    assert_eq!(
        Reel::quick(&stage, Stand::Actor("post"), None, 1.0, None, &[]).unwrap().stage().frame().camera,
        Pose::at([0.0, 3.0, 0.0])
    );
    assert!(
        Reel::quick(&stage, Stand::Actor("pots"), None, 1.0, None, &[])
            .unwrap_err()
            .to_string()
            .contains("did you mean `post`?")
    );
}

#[test]
fn blends_with_the_game_pause_and_are_interrupted_without_a_jump() {
    let stage = stage("blend_out = 1\nshots = [{ name = 'a', length = 4, blend = { length = 2, ease = 'linear' } }]");
    let mut player = playing(&stage);
    let x = |player: &mut Player, now: f64| player.update(seconds(now)).view.unwrap().camera.position[0];
    near([x(&mut player, 0.0), x(&mut player, 0.5)], [100.0, 75.0], 1e-9);
    player.pause();
    (0..=100).for_each(|frame| near([x(&mut player, 0.5 + f64::from(frame) / 50.0)], [75.0], 0.0));
    player.resume();
    near([x(&mut player, 3.0)], [50.0], 1e-9);
    player.stop();
    near([x(&mut player, 3.1), x(&mut player, 3.6)], [50.0, 75.0], 1e-9);
    player.start(&stage);
    near([x(&mut player, 4.0), x(&mut player, 5.0), x(&mut player, 8.5)], [75.0, 37.5, 50.0], 1e-9);
    assert_eq!(player.update(seconds(9.0)).view, Some(gameplay()));
    player.start(Reel::film(&stage).blend_in(Blend::CUT));
    near([x(&mut player, 9.0)], [0.0], 0.0);
}

fn live_scene() -> Stage {
    stage(
        "actors.hero = { live = true, position = [0, 0, -1] }
         actors.spark.spawn = { on = 'zap', from = 'hero', velocity = [0, 1, 0] }\ncues.zap.at = 0.7
         camera = { position = { follow = 'hero', offset = [0, 2, 6], lag = 0.4 }, aim = { look_at = 'hero', lag = 0.1 }, keep_in_view = 'hero' }
         shots = [{ name = 'a', length = 1, blend = { length = 1.5, around = 'hero' } }, { name = 'b', length = 1, blend = 0.3, lens.fov = 30 }]",
    )
}

#[test]
fn a_subject_stepped_at_50_hz_is_smooth_at_144() {
    for delay in [0.0, 0.02] {
        let (mut player, mut physics) = (Player::new(), 0);
        player.start(&live_scene());
        for now in (10..200).map(|frame| f64::from(frame) / 144.0) {
            while f64::from(physics) / 50.0 <= now {
                let time = f64::from(physics) / 50.0;
                player.report("hero", seconds(time), Pose::at([7.0 * time, 0.0, 0.0])).unwrap();
                physics += 1;
            }
            player.update(seconds(now - delay));
            near(player.frame().unwrap().actors[0].pose.position, [7.0 * (now - delay), 0.0, 0.0], 1e-7);
        }
    }
}

#[test]
fn a_missing_actor_has_its_stand_in_and_a_vanished_one_stays() {
    let mut player = playing(&live_scene());
    let hero =
        |player: &mut Player, now| (player.update(seconds(now)), player.frame().unwrap().actors[0].pose.position).1;
    assert_eq!(
        (hero(&mut player, 0.1), drain(&mut player)),
        ([0.0, 0.0, -1.0], vec!["cut a".to_owned(), "missing hero".to_owned()])
    );
    assert_eq!(player.report("hero", seconds(0.2), Pose::at([f64::NAN; 3])), Err(PlayError::BadNumber));
    player.report("hero", seconds(0.2), Pose::at([3.0; 3])).unwrap();
    assert_eq!(hero(&mut player, 0.2), [3.0; 3]);
    player.vanish("hero");
    assert_eq!((hero(&mut player, 0.5), drain(&mut player)), ([3.0; 3], vec!["missing hero".to_owned()]));
}

#[test]
fn a_saved_take_replays_the_live_run_bit_for_bit() {
    let (stage, mut player) = (live_scene(), Player::new());
    player.set_gameplay(gameplay());
    player.start(&stage);
    let (mut shown, mut now) = (Vec::new(), 0.0);
    while now < 2.0 {
        player.report("hero", seconds(now), Pose::at([3.0 * f64::sin(4.0 * now), 0.0, now * now])).unwrap();
        player.update_with_rays(seconds(now), |_| (0.8..1.3).contains(&now).then_some(2.0 + now));
        shown.push(player.frame().unwrap().clone());
        now += 0.027 + 0.023 * noise::signed(noise::hash(3, shown.len() as u64));
    }
    let take = Take::parse("run.toml", &player.take().unwrap().to_toml()).unwrap();
    assert_eq!(Some(&take), player.take());
    let replay = stage.with_take(&take).unwrap();
    let mut frame = replay.frame();
    for live in shown.iter().rev() {
        replay.sample(live.time, &mut frame);
        assert_eq!(&frame, live);
    }
    assert!(apart(frame.camera.position, stage.frame().camera.position) > 50.0);
    assert!(scene().with_take(&take).unwrap_err().to_string().contains("`hero`"));
    assert!(Take::parse("run.toml", &take.to_toml().replace("take_format = 1", "take_format = 3")).is_err());
}

#[test]
fn a_quick_shot_is_free_of_the_films_camera_and_cues() {
    let stage = stage(
        "paths.p.points = [[0, 0, 9], [8, 0, 9]]\nactors = { head.position = [0, 50, 0], post.position = [4, 0, 0] }
         camera = { parent = 'head', half_turn = true, attitude.bank = 20, view_offset = [1, 0, 0] }
         cues.fire.at = 0.95\noverlays.recoil.kick = { on = 'fire', back = 1 }\nshots = [{ name = 'a', length = 4 }]",
    );
    let quick = Reel::quick(&stage, Stand::Path("p"), Some("post"), 2.0, None, &[]).unwrap();
    let camera = at(quick.stage(), 1.0).camera;
    near(camera.position, [4.0, 0.0, 9.0], 1e-7);
    near(camera.rotation, [0.0, 0.0, 0.0, 1.0], 1e-7);
}

#[test]
fn a_shot_held_at_its_end_shows_nothing_of_the_next() {
    let stage = stage(
        "[[shots]]\nname = 'a'\nlength = 1\ntitles.own.text = 'A'
         [[shots]]\nname = 'b'\nlength = 1\ntitles.next.text = 'B'\nsubtitles.en = [{ text = 'Later.' }]",
    );
    let mut player = playing(Reel::shot(&stage, "a").unwrap().at_end(AtEnd::Hold));
    player.update(seconds(5.0));
    let frame = player.frame().unwrap();
    assert_eq!((frame.titles[0].opacity, frame.titles[1].opacity, frame.subtitles.len()), (1.0, 0.0, 0));
    assert_eq!(player.time(), Some(seconds(1.0)));
}

#[test]
fn nothing_of_an_abandoned_world_is_blended_from() {
    let mut player = playing(&scene());
    player.abandon();
    player.set_gameplay(gameplay());
    player.start(Reel::film(&scene()).blend_in(Blend::new(1.0)));
    let showing = player.update(seconds(1.0));
    assert_eq!((showing.share, showing.view.unwrap().camera.position), (0.0, gameplay().camera.position));
}
