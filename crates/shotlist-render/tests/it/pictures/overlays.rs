//! Text, the visor, dissolves, display shapes and the options.

use super::*;
use shotlist::Fit;

/// The least and greatest corner of what is brighter than mid grey.
fn extent(picture: &Picture) -> [[f64; 2]; 2] {
    let lit = |axis: usize| pixels(picture).filter(|(_, light)| *light > 0.21).map(move |(at, _)| at[axis]);
    [
        [0, 1].map(|axis| lit(axis).fold(f64::MAX, f64::min) - 0.5),
        [0, 1].map(|axis| lit(axis).fold(0.0, f64::max) + 0.5),
    ]
}

#[test]
fn a_title_shows_over_blackout_at_its_mark_and_cap_height() {
    let [[left, top], [right, bottom]] =
        extent(&still("effects.blackout = 1\ntitles.a = { text = 'HH', size = 0.2, screen = [0.25, 0.4] }"));
    near(bottom - top, 36.0, 1.0);
    near(0.5 * (top + bottom), 72.0, 0.6);
    near(0.5 * (left + right), 80.0, 1.0);
}

#[test]
fn subtitles_come_in_the_chosen_language_at_the_bottom() {
    let text = format!(
        "{NIGHT}subtitles.en = [{{ text = 'Go' }}]\nsubtitles.de = [{{ text = 'Wir müssen jetzt wirklich los', length = 1 }}]"
    );
    let german = |seconds| shoot(&text, seconds, |options| options.language = Some("de".into()));
    let ([[left, top], [right, _]], [[german_left, _], [german_right, _]]) =
        (extent(&still(&text)), extent(&german(0.0)));
    assert!(top > 140.0 && german_right - german_left > 5.0 * (right - left));
    assert_eq!([area(&german(1.5)), area(&shoot(&text, 0.0, |options| options.subtitles = false))], [0.0; 2]);
}

#[test]
fn the_visor_dims_the_scene_but_not_its_marks() {
    let text = "sky.color = '#808080'\nvisor = { color = '#ffffff', opacity = 1, tint.stops = 2, ring.ticks = 4, reticles = [{ share = 0.5 }] }";
    let picture = shoot(text, 0.0, |options| options.size = [1280, 720]);
    near(light(&picture, 640, 360), 0.216 / 4.0, 0.003);
    // The reticle, and the tick on the right.
    assert_eq!([picture.pixel(640 + 180, 360), picture.pixel(640 + 608 + 4, 360)], [[255; 3]; 2]);
    assert!(light(&picture, 640 + 608, 364) < 0.06);
}

#[test]
fn a_dissolve_mixes_in_the_last_image_of_the_shot_before() {
    let text = "[[shots]]\nname = 'a'\nlength = 1\nsky.color.keys = [{ at = 0, value = '#000000' }, { at = 1, value = '#c80000' }]
        [[shots]]\nname = 'b'\nlength = 2\ndissolve = 1\nsky.color = '#0000c8'";
    for (seconds, expected) in [(1.0, [200, 0, 0]), (1.5, [100, 0, 100]), (2.0, [0, 0, 200])] {
        let found = shoot(text, seconds, |_| {}).pixel(9, 9);
        assert!(found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 2), "{found:?}");
    }
}

#[test]
fn fit_policies_keep_the_staging() {
    let text = format!(
        "{NIGHT}{UNLIT}actors.dot = {{ shape.sphere = 0.2, position.screen = [{{ at = 0, x = 0.6, y = 0.25, range = 9 }}], {GREY} }}"
    );
    let square = |text: &str, fit| shoot(text, 0.0, |options| (options.size, options.fit) = ([160, 160], Some(fit)));
    for (fit, height) in [(Fit::Bars, 90.0), (Fit::Width, 90.0), (Fit::Height, 160.0)] {
        let [x, y] = centroid(&square(&text, fit));
        near(x, 80.0 + 0.1 * height * 16.0 / 9.0, 0.15);
        near(y, 80.0 - 0.25 * height, 0.15);
    }
    let (bars, wide) = (square("", Fit::Bars), square("", Fit::Width));
    assert_eq!([34, 35, 124, 125].map(|y| bars.pixel(80, y) == [0; 3]), [true, false, false, true]);
    assert_ne!(wide.pixel(80, 0), [0; 3]);
}

#[test]
fn an_edited_frame_is_drawn_as_it_stands() {
    let ball = "actors.ball = { shape.sphere = 1, position = [0, 0, -5] }";
    let (stage, mut picture) = (stage(ball), Picture::default());
    let mut frame = stage.frame();
    stage.sample(Time::ZERO, &mut frame);
    frame.camera.position = [1.0, 0.5, 2.0];
    Renderer::new(&stage, &Assets::new(), Options::new(SIZE)).unwrap().render_frame(&frame, &mut picture);
    assert_eq!(picture, still(&format!("{ball}\ncamera.position = [1, 0.5, 2]")));
}

#[test]
fn bad_options_are_refused_with_the_cause() {
    let refusal = |adjust: fn(&mut Options)| {
        let mut options = Options::new(SIZE);
        adjust(&mut options);
        Renderer::new(&stage("subtitles.en = [{ text = 'Go' }]"), &Assets::new(), options).unwrap_err().to_string()
    };
    assert!(refusal(|options| options.size = [0, 10]).contains("0x10"));
    assert!(refusal(|options| options.size = [16_000; 2]).contains("40 million"));
    assert!(refusal(|options| options.samples = 0).contains("1 to 4096"));
    assert!(refusal(|options| options.language = Some("fr".into())).ends_with("\"fr\"; it has en"));
}
