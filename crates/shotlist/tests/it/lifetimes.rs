//! Going from one instant to the next writes only the actors that change, and yet gives the whole frame's bits.

use crate::purity::seeded;
use crate::{seconds, stage};
use proptest::prelude::*;
use shotlist::inspect::ChangeTracker;
use shotlist::{Frame, Player, Pose, Stage};

/// Every way for an actor to change for a while, beside enough still ones that leaving them alone pays.
fn film(camera: &str) -> Stage {
    stage(&format!(
        "cues.fire.at = [0.5, 2, 4.25]
        signals.beat = {{ wave = 'sine', period = 1 }}
        camera.position = {camera}
        [actors]
        still = {{ shape.sphere = 1, array = {{ count = 200, step = [1, 0, 0] }} }}
        guest = {{ shape.sphere = 1, visible = false, light = {{}} }}
        hat = {{ parent = 'guest', position = [0, 1, 0] }}
        blink.visible.keys = [{{ at = 0, value = false }}, {{ at = 1.5, value = true }}, {{ at = 2.5, value = false }}]
        door.aim.yaw.keys = [{{ at = 1, value = 0 }}, {{ at = 2, value = 90 }}, {{ at = 4, value = 90 }}, {{ at = 5, value = 0 }}]
        handle = {{ parent = 'door', position = [1, 0, 0], glow.keys = [{{ at = 3, value = 0 }}, {{ at = 3.5, value = 1 }}] }}
        lamp.light = {{ intensity.keys = [{{ at = 2, value = 0 }}, {{ at = 2.2, value = 1 }}], color = {{ signal = 'beat', gain = [1, 0, 0] }} }}
        grows.scale.keys = [{{ at = 0.2, value = 1 }}, {{ at = 0.4, value = 2 }}]
        late.position.keys = [{{ at = 0, value = [0, 0, 0] }}, {{ at = 3.5, value = [5, 0, 0] }}]
        sight = {{ parent = 'camera', position = [0, 0, -1] }}
        hero = {{ live = true, position = [0, 0, -5] }}
        spark.spawn = {{ on = 'fire', from = 'hero', velocity = [0, 3, 0], life = 0.3 }}
        [[shots]]
        name = 'a'
        length = 2
        [[shots]]
        name = 'b'
        length = 1
        hold = ['late', 'grows']
        actors.guest = {{ visible = true, position.keys = [{{ at = 0, value = [0, 0, 0] }}, {{ at = 1, value = [1, 0, 0] }}] }}
        [[shots]]
        name = 'c'
        length = 3"
    ))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn sampling_the_changes_gives_the_whole_frame_in_any_order(eighths in prop::collection::vec(-2..52, 1..40)) {
        let stage = film("{ signal = 'beat', gain = [1, 0, 0] }");
        let (mut tracker, mut frame, mut whole) = (ChangeTracker::default(), Frame::default(), stage.frame());
        for (step, time) in eighths.into_iter().map(|eighth| seconds(f64::from(eighth) / 8.0)).enumerate() {
            stage.sample_changes(stage.film().shot_at(time), time, &mut tracker, &mut frame);
            stage.sample(time, &mut whole);
            prop_assert_eq!(&frame, &whole);
            prop_assert_eq!(tracker.written().is_some(), step > 0);
        }
    }
}

#[test]
fn an_actor_lives_only_while_something_changes_it() {
    let stage = film("[0, 0, 0]");
    let lifetime = |name| {
        let spans = stage.lifetime(stage.film().actor(name).unwrap())?;
        Some(spans.iter().map(|span| span.map(|time| time.seconds())).collect::<Vec<_>>())
    };
    assert_eq!(lifetime("still.7"), Some(vec![]));
    assert_eq!(lifetime("hat"), Some(vec![[2.0, 3.0]]));
    assert_eq!(lifetime("blink"), Some(vec![[1.5, 1.5], [2.5, 2.5]]));
    assert_eq!(lifetime("handle"), Some(vec![[1.0, 2.0], [3.0, 3.5], [4.0, 5.0]]));
    assert_eq!(lifetime("spark.3"), Some(vec![[4.25, 4.55]]));
    assert_eq!([lifetime("sight"), lifetime("hero"), lifetime("late")], [None, None, None]);
}

#[test]
fn the_players_frame_is_its_takes_whole_frame_through_seeks() {
    let stage = film("[0, 0, 0]");
    let mut player = Player::new();
    player.start(&stage);
    for step in 0..40 {
        let now = seconds(f64::from(step) * 0.4);
        if step % 9 == 8 {
            player.seek(seconds(0.45));
        }
        player.report("hero", now, Pose::at([f64::from(step), 0.0, -5.0])).unwrap();
        player.update(now);
        let (frame, replay) = (player.frame().unwrap(), stage.with_take(player.take().unwrap()).unwrap());
        let mut whole = replay.frame();
        replay.sample(frame.time, &mut whole);
        assert_eq!(*frame, whole, "step {step}");
    }
}
