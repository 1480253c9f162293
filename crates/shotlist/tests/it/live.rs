//! A scene with a cast and no script, which the game feeds line by line.

use crate::bodies::Bodies;
use crate::choices::replays;
use crate::{Still, seconds, stage};
use shotlist::{EventKind, Film, Frame, LiveLine, PlayError, Player, Pose, Sightline, Stage};

fn open() -> Stage {
    let text = "format = 1
        live = true
        characters.one.model = 'prefixed.glb'
        actors.hero = { character = 'one', live = true }
        actors.smith = { character = 'one', position = [0, 0, -2], aim.yaw = 90 }";
    Film::parse(text).unwrap().prepare(&Bodies).unwrap()
}

/// Plays some lines, each given at an update, 20 to the second. The hero stands somewhere, and the game has a wall
/// along a plane of X.
fn play(stage: &Stage, hero: [f64; 3], wall: f64, lines: &[(u32, LiveLine)]) -> (Player, Vec<Frame>) {
    let (mut player, mut shown) = (Player::new(), Vec::new());
    let cast = |ray: &Sightline| {
        let share = Some((wall - ray.from[0]) / (ray.to[0] - ray.from[0])).filter(|share| (0.0..=1.0).contains(share));
        share.map(|share| share * crate::apart(ray.from, ray.to))
    };
    player.start(stage);
    for (update, now) in (0..lines.last().unwrap().0 + 80).map(|update| (update, seconds(f64::from(update) / 20.0))) {
        player.report("hero", now, Pose::at(hero)).unwrap();
        lines.iter().filter(|line| line.0 == update).for_each(|line| player.say(line.1.clone()).unwrap());
        player.update_with_rays(now, cast);
        shown.push(player.frame().unwrap().clone());
    }
    (player, shown)
}

fn talk() -> Vec<(u32, LiveLine)> {
    let line = |turn: u32| {
        LiveLine::new(["HERO", "smith"][turn as usize % 2], "Is the blade ready, or is it not?").lasting(2.5)
    };
    (0..10).map(|turn| (10 + 60 * turn, line(turn))).collect()
}

#[test]
fn each_speaker_is_framed_where_they_stand_and_inside_the_games_walls() {
    for (hero, wall) in [([0.4, 0.0, 0.0], 1.0), ([-0.6, 0.0, 0.5], -1.1)] {
        let (player, shown) = play(&open(), hero, wall, &talk());
        let stage = player.stage().unwrap();
        assert!(stage.film().shots().len() >= 9);
        for line in stage.film().lines() {
            let frame = &shown[(20.0 * line.end.seconds()) as usize];
            let face = stage.face(frame, line.actor.unwrap()).unwrap();
            assert!(
                face.screen.unwrap().iter().all(|share| (0.1..0.9).contains(share)) && face.seen > 0.5,
                "{}: {face:?} from {:?}",
                line.id,
                frame.camera.position
            );
            assert!(frame.camera.position[0] / wall < 1.0, "{} is seen through the wall", line.id);

            let still = Still(stage, frame.clone());
            let ways = [
                still.turn("smith", "head") * glam::DVec3::NEG_Z,
                still.bone("hero", "eyes") - still.bone("smith", "eyes"),
            ];
            assert!(ways[0].with_y(0.0).angle_between(ways[1].with_y(0.0)).to_degrees() < 10.0, "{}", line.id);
        }
    }
}

#[test]
fn lines_that_interrupt_or_wait_replay_bit_for_bit_at_an_anchor() {
    let lines = [
        (0, LiveLine::new("smith", "Now, as I was saying to the last one who came in here").voice("event:/a", 6.0)),
        (70, LiveLine::new("hero", "Stop.").until_told()),
        (1100, LiveLine::off_screen("The forge went quiet.")),
        (1101, LiveLine::new("smith", "Well.").id("well")),
        (1104, LiveLine::new("hero", "Well?").to("smith")),
    ];
    let (mut player, shown) = play(&open().anchored([5.0, 0.0, 1.0], 30.0).unwrap(), [5.5, 0.0, 1.0], 9.0, &lines);
    replays(&open(), &player, &shown);

    let film = player.stage().unwrap().film().clone();
    let subtitle =
        |update: usize| Vec::from_iter(shown[update].subtitles.iter().map(|&index| &*film.subtitles()[index].text));
    assert!(shown[69].sounds.len() == 1 && shown[70].sounds.is_empty());
    assert_eq!([subtitle(1099), subtitle(1180)], [vec!["Stop."], vec![]]);
    let started = std::iter::from_fn(|| player.poll()).filter(|event| event.kind == EventKind::Line);
    assert_eq!(
        Vec::from_iter(started.map(|event| event.name.to_string())),
        ["line-1", "line-2", "line-3", "well", "line-5"]
    );
}

#[test]
fn the_game_can_tell_when_a_line_is_over_and_why_one_is_refused() {
    let mut player = Player::new();
    player.start(&stage("shots = [{ name = 'a', length = 1 }]"));
    assert_eq!(player.say(LiveLine::off_screen("Hello.")), Err(PlayError::NotLive));
    player.start(&open());
    assert!(player.say(LiveLine::new("smyth", "Hello.")).unwrap_err().to_string().contains("did you mean `smith`"));

    player.say(LiveLine::new("smith", "Hello.").lasting(1.0)).unwrap();
    let speaking = [0.0, 1.05, 1.15].map(|now| (player.update(seconds(now)), player.is_speaking()).1);
    assert_eq!(speaking, [true, true, false]);
    player.say(LiveLine::new("smith", "Well?").until_told()).unwrap();
    assert!([2.0, 500.0].iter().all(|&now| (player.update(seconds(now)), player.is_speaking()).1));
    player.hush();
    player.update(seconds(501.0));
    assert!(!player.is_speaking() && player.is_busy());
}

#[test]
fn a_live_actor_is_eased_to_its_mark_over_the_blend_of_a_shot_that_takes_it() {
    let taking = "{ name = 'b', length = 3, blend = { length = 2, ease = 'linear' }, actors.hero = { live = false, position = [4, 0, 0], aim.yaw = 80 } }";
    for (before, start) in [("", 0.0), ("{ name = 'a', length = 1 }, ", 1.0)] {
        let stage = stage(&format!("actors.hero.live = true\nshots = [{before}{taking}]"));
        let (mut player, mut pose, mut shown) = (Player::new(), Pose::at([0.0, 0.0, 8.0]), Vec::new());
        player.set_gameplay(Default::default());
        player.start(&stage);
        for now in (0..12).map(|update| f64::from(update) / 4.0) {
            // A game reports wherever the film has put it.
            player.report("hero", seconds(now), pose).unwrap();
            player.update(seconds(now));
            shown.push(player.frame().unwrap().clone());
            pose = player.frame().unwrap().actors[0].pose;
            let share = (0.5 * (now - start)).clamp(0.0, 1.0);
            crate::near(pose.position, [4.0 * share, 0.0, 8.0 * (1.0 - share)], 1e-9);
            crate::near([shotlist_math::rotation::to_angles(pose.rotation)[0]], [80.0 * share], 1e-6);
        }
        let replay = stage.with_take(player.take().unwrap()).unwrap();
        for frame in shown {
            assert_eq!(crate::at(&replay, frame.time.seconds()).actor("hero").pose, frame.actors[0].pose);
        }
    }
}
