//! Staged effects.

use super::*;

/// An even sky of 0.216, with a black ball left of centre.
fn staged(effects: &str) -> Picture {
    still(&format!(
        "{UNLIT}sky = {{ color = '#808080', ambient = 0 }}
        actors.ball = {{ shape.sphere = 0.5, position = [-2, 0, -5] }}\n{effects}"
    ))
}

#[test]
fn an_effect_at_zero_or_of_another_name_changes_nothing() {
    let names = ["blackout", "whiteout", "flash", "halo", "streak", "spike", "exposure", "letterbox"];
    let idle = names.map(|name| format!("effects.{name} = 0\n")).concat();
    assert_eq!(staged(&format!("{idle}effects.rumble = 1")), staged(""));
}

#[test]
fn blackout_and_whiteout_fade_evenly_and_completely() {
    assert!(staged("effects.blackout = 1\neffects.whiteout = 1").rgb().iter().all(|&byte| byte == 0));
    assert!(staged("effects.whiteout = 1").rgb().iter().all(|&byte| byte == 255));
    assert!(staged("effects.blackout = 0.5").pixel(300, 90)[0].abs_diff(64) <= 1);
    assert_eq!(staged("effects.whiteout = { value = 1, color = '#ff8000' }").pixel(9, 9), [255, 128, 0]);
}

#[test]
fn exposure_counts_in_stops_on_top_of_the_lens() {
    near(light(&staged("effects.exposure = 1"), 300, 90), 2.0 * 0.216, 0.01);
    near(light(&staged("effects.exposure = 1\nlens.exposure = -3"), 300, 90), 0.216 / 4.0, 0.003);
}

#[test]
fn a_flash_is_bright_but_no_white_slab() {
    let picture = staged("effects.flash = 1");
    assert!(light(&picture, 160, 90) > 0.9);
    assert!(pixels(&picture).all(|(_, light)| light > 0.3));
    assert!(picture.rgb().chunks(3).filter(|pixel| *pixel == [255; 3]).count() < 320 * 180 / 10);
    assert!(light(&picture, 73, 90) < light(&picture, 247, 90) - 0.05, "the ball should still show");
}

#[test]
fn a_flash_with_a_mark_stays_near_it() {
    let picture = staged("effects.flash = { value = 1, screen = [0.8, 0.3] }");
    assert!(light(&picture, 256, 54) > 0.9);
    near(light(&picture, 10, 170), 0.216, 0.015);
}

#[test]
fn a_halo_hugs_the_limb_of_its_sphere() {
    for range in [4.0, 8.0] {
        let picture = dark(&format!(
            "actors.moon = {{ shape.sphere = 1, position = [0, 0, -{range}] }}\neffects.halo = {{ value = 1, target = 'moon' }}"
        ));
        let limb = FOCAL / f64::sqrt(range * range - 1.0);
        for ([x, y], light) in pixels(&picture) {
            match (x - 160.0).hypot(y - 90.0) - limb {
                ..-1.0 => assert_eq!(light, 0.0),
                0.7..1.5 => assert!(light > 0.4),
                50.0.. => assert!(light < 0.03),
                _ => {}
            }
        }
    }
}

#[test]
fn a_halo_without_a_sphere_and_a_spike_are_at_their_marks() {
    let halo = dark("effects.halo = { value = 1, screen = [0.3, 0.5] }");
    near(centroid(&halo)[0], 96.0, 4.0);
    assert!(light(&halo, 96, 72) > 5.0 * light(&halo, 96, 90));
    let spike = dark("effects.spike = { value = 1, screen = [0.3, 0.25] }");
    assert!(light(&spike, 96, 45) > 0.9 && light(&spike, 166, 45) > 0.15 && light(&spike, 166, 65) < 0.01);
}

#[test]
fn streaks_run_straight_out_from_their_mark() {
    let picture = dark("effects.streak = { value = 1, screen = [0.25, 0.5] }");
    let (mut outward, mut sideways) = (0.0, 0.0);
    for ([x, y], own) in pixels(&picture).filter(|([x, y], _)| (120.0..310.0).contains(x) && (10.0..170.0).contains(y))
    {
        let (sin, cos) = (y - 90.0).atan2(x - 80.0).sin_cos();
        let change = |dx: f64, dy: f64| (light(&picture, (x + 6.0 * dx) as u32, (y + 6.0 * dy) as u32) - own).abs();
        (outward, sideways) = (outward + change(cos, sin), sideways + change(-sin, cos));
    }
    assert!(sideways > 100.0 && sideways > 2.5 * outward, "{outward} {sideways}");
}

#[test]
fn each_letterbox_bar_takes_its_share_of_the_height() {
    let picture = staged("effects.letterbox = 0.1");
    let black = [0, 17, 18, 161, 162, 179].map(|y| picture.pixel(300, y) == [0; 3]);
    assert_eq!(black, [true, true, false, false, true, true]);
}
