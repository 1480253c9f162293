//! Effects, titles, lights and displays.

use crate::{at, near, stage};
use shotlist::{Fit, LightKind};

#[test]
fn effects_are_staged_on_times_and_cues() {
    let stage = stage(
        r#"
        cues.hit.at = [1, { at = 1.25, strength = 0.5 }]
        actors.sun.position = [0, 0, -9]
        effects.flash.on = "hit"
        [[shots]]
        name = "a"
        length = 4
        fade_up = 1
        fade_down = 2
        effects.halo = [{ at = 2, rise = 1, fall = 1, gain = 0.8, target = "sun" }, { value = 0.1, screen = [0.1, 0.2] }]
        [[shots]]
        name = "b"
        length = 4
        dissolve = 2"#,
    );
    near(
        [0.0, 7.0, 12.0].map(|frames| at(&stage, 1.0 + frames / 24.0).effect("flash").value),
        [0.336077, 1.0, 0.648],
        1e-6,
    );
    near([at(&stage, 1.25 + 0.5).effect("flash").value], [0.324], 1e-6);
    near(
        [0.0, 0.5, 1.5, 3.0, 4.0].map(|time| at(&stage, time).effect("blackout").value),
        [1.0, 0.5, 0.0, 0.5, 0.0],
        1e-12,
    );
    let halo = |time| (at(&stage, time).effect("halo").value, at(&stage, time).effect("halo").screen);
    assert_eq!([halo(1.0), halo(2.5), halo(4.0)], [(0.1, Some([0.1, 0.2])), (0.4, Some([0.5, 0.5])), (0.0, None)]);
    assert_eq!([3.9, 4.0, 4.5, 6.0].map(|time| at(&stage, time).dissolve), [0.0, 1.0, 0.75, 0.0]);
}

#[test]
fn titles_fade_and_are_thrown() {
    let stage = stage(
        r#"
        fps = 1
        titles.name = { text = "<b>", at = 100, fade_in = 5, fade_out = 6, until = 166, head_start = 0.72 }
        titles.logo = { text = "x", at = 10, screen = [0.5, 0.3], throw = { from = [0.5, 0.9], length = 27 } }
        shots = [{ name = "a", length = 200 }]"#,
    );
    near(
        [98.0, 100.0, 101.4, 163.0, 166.0].map(|frame| at(&stage, frame).titles[0].opacity),
        [0.241664, 0.808704, 1.0, 0.5, 0.0],
        1e-6,
    );
    let (thrown, left) = (at(&stage, 23.5).titles[1], 0.5_f64.powf(1.93));
    near([thrown.screen[1], thrown.scale], [0.3 + 0.6 * left, 1.0 + 1.25 * left], 1e-12);
    assert_eq!([9.0, 10.0, 200.0].map(|frame| at(&stage, frame).titles[1].opacity), [0.0, 1.0, 1.0]);
}

#[test]
fn titles_show_at_their_times_in_whatever_order_they_are_written() {
    let stage = stage(
        r#"
        titles.late = { text = "a", at = 6, until = 8 }
        titles.long = { text = "b", at = 1, until = 7 }
        titles.early = { text = "c", at = 0, until = 2 }
        shots = [{ name = "a", length = 9 }]"#,
    );
    let mut frame = stage.frame();
    for (time, opacities) in [(1.0, [0.0, 1.0, 1.0]), (6.5, [1.0, 1.0, 0.0]), (8.0, [0.0; 3]), (0.0, [0.0, 0.0, 1.0])] {
        stage.sample(shotlist::Time::from_seconds(time), &mut frame);
        assert_eq!(frame.titles.iter().map(|title| title.opacity).collect::<Vec<_>>(), opacities);
    }
}

#[test]
fn a_key_is_placed_as_its_shot_opens_and_then_stays_put() {
    let stage = stage(
        r#"
        camera.aim.yaw.keys = [{ at = 0, value = 0 }, { at = 4, value = 180 }]
        shots = [{ name = "a", length = 2, light.key.screen = [0.8, 0.2] }, { name = "b", length = 2, light = { key = { phase = 90, tilt = 0 }, fill = 0.3 } }]"#,
    );
    let towards = |time, light: usize| match at(&stage, time).lights[light].kind {
        LightKind::Sun { towards, .. } => towards,
        other => panic!("{other:?}"),
    };
    near(at(&stage, 0.0).project(towards(1.5, 0)).unwrap(), [0.8, 0.2], 1e-12);
    near(towards(3.0, 0), [0.0, 0.0, -1.0], 1e-12);
    near(towards(2.0, 1), [1.0, 0.0, 0.85].map(|axis| axis / 0.85_f64.hypot(1.0)), 1e-12);
}

#[test]
fn other_display_shapes() {
    let (portrait, aspect) = ([900.0, 1600.0], 16.0 / 9.0);
    near(Fit::Bars.viewport(aspect, portrait).picture, [0.0, 546.875, 900.0, 506.25], 1e-9);
    near(Fit::Height.viewport(aspect, [1440.0, 1080.0]).pixel([0.25, 0.25]), [720.0 - 0.25 * 1920.0, 270.0], 1e-9);
    near([Fit::Width.viewport(2.0, [1000.0, 1000.0]).fov(2.0 * 0.5_f64.atan().to_degrees())], [90.0], 1e-9);
}
