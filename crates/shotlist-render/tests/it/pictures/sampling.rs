//! Motion blur, depth of field, and getting the same picture every time.

use super::*;

/// A little of everything.
const BUSY: &str = "sky = { stars = 1, horizon = '#203040' }
    light.key = { direction = [-1, 1, 0.5], disc = 1 }
    camera.position.keys = [{ at = 0, value = [0, 1, 4] }, { at = 2, value = [1, 2, 3] }]
    effects = { streak = 0.4, spike = 0.3, halo = { value = 1, target = 'planet' }, flash = 0.1, letterbox = 0.05 }
    visor = { ring.ticks = 40, reticles = [{ share = 0.2 }] }
    titles.a.text = 'Busy'
    actors.floor = { shape.plane = 8, patterns = [{ kind = 'panels', color = '#405060' }] }
    actors.hoop = { shape.torus = { radius = 1, tube = 0.2 }, position = [0, 1, 0], aim.roll = 40, metallic = 1 }
    actors.lamp = { shape.box = [0.3, 0.3, 0.3], position = [1, 1, 1], glow = 9, opacity = 0.6, light.intensity = 1 }
    actors.ring = { shape.ring = { radius = 9e6, inner = 6e6 }, position = [0, 3e6, -2e7], patterns = [{ kind = 'bands', color = '#806040' }] }
    [actors.planet]
    shape.sphere = 4e6
    position = [0, 3e6, -2e7]
    atmosphere.color = '#4080ff'
    patterns = [{ kind = 'land', color = '#408020' }, { kind = 'clouds', color = '#ffffff' }]";

#[test]
fn the_thread_count_changes_no_pixel() {
    let on = |threads, samples| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| shoot(BUSY, 1.0, |options| options.samples = samples))
    };
    for samples in [1, 3] {
        assert_eq!(on(1, samples), on(2, samples));
        assert_eq!(on(1, samples), on(7, samples));
    }
}

#[test]
fn what_was_drawn_before_changes_no_pixel() {
    let (mut renderer, mut picture) =
        (Renderer::new(&stage(BUSY), &Assets::new(), Options::new(SIZE)).unwrap(), Picture::default());
    for seconds in [2.0, 0.0, 1.0] {
        renderer.render(Time::from_seconds(seconds), &mut picture);
    }
    assert_eq!(picture, shoot(BUSY, 1.0, |_| {}));
    assert_ne!(picture, shoot(BUSY, 0.9, |_| {}));
}

#[test]
fn odd_sizes_and_extreme_lenses_give_a_picture() {
    for (size, fov) in [([1, 1], 45.0), ([3, 70], 45.0), ([129, 65], 0.01), ([65, 33], 179.99), ([500, 1], 100.0)] {
        let picture = shoot(&format!("lens.fov = {fov}\n{BUSY}"), 1.0, |options| options.size = size);
        assert_eq!((picture.size(), picture.rgb().len() as u32), (size, 3 * size[0] * size[1]));
        assert!(area(&picture) > 0.0, "{size:?} at {fov}° is black");
    }
}

/// The variance of the picture's light from left to right, in square pixels.
fn spread(picture: &Picture) -> f64 {
    let middle = centroid(picture)[0];
    pixels(picture).map(|([x, _], light)| (x - middle).powi(2) * light / 0.5).sum::<f64>() / area(picture)
}

#[test]
fn motion_blur_is_as_long_as_the_shutter_is_open() {
    let text = format!(
        "{NIGHT}{UNLIT}lens.shutter = 0.25
        actors.ball = {{ shape.sphere = 0.3, {GREY}, position = {{ spline = 'linear', keys = [{{ at = 0, value = [-8, 0, -10] }}, {{ at = 2, value = [8, 0, -10] }}] }} }}"
    );
    let (sharp, blurred) = (shoot(&text, 1.0, |_| {}), shoot(&text, 1.0, |options| options.samples = 32));
    near(centroid(&blurred)[0], 160.0, 0.1);
    near(area(&blurred) / area(&sharp), 1.0, 0.02);
    // An even smear of length L adds L²/12.
    near((12.0 * (spread(&blurred) - spread(&sharp))).sqrt(), 2.0 * FOCAL / 10.0, 0.5);
}

#[test]
fn blur_never_crosses_a_cut() {
    let text = "lens.shutter = 0.5\n[[shots]]\nname = 'a'\nlength = 1\nsky.color = '#c00000'\n[[shots]]\nname = 'b'\nlength = 1\nsky.color = '#0000c0'";
    for (seconds, own, other) in [(0.999, 0, 2), (1.0, 2, 0)] {
        let pixel = shoot(text, seconds, |options| options.samples = 8).pixel(9, 9);
        assert!(pixel[own].abs_diff(0xc0) <= 1 && pixel[other] == 0, "{pixel:?} at {seconds} s");
    }
}

#[test]
fn only_the_depth_in_focus_is_sharp() {
    let (focal, aperture) = (90.0 / 12.0 * 100.0, 0.1);
    for (focus, circle) in [(2.0, 0.0), (1.0, aperture * focal * (1.0 - 0.5)), (8.0, aperture * focal * (0.5 - 0.125))]
    {
        let text = format!(
            "{NIGHT}{UNLIT}lens = {{ focal = 100, f_number = 1, focus = {focus} }}
            actors.card = {{ shape.box = [0.04, 0.04, 1e-4], position = [0.1, 0, -2], {GREY} }}"
        );
        let (sharp, soft) = (still(&text), shoot(&text, 0.0, |options| options.samples = 64));
        near(centroid(&soft)[0], centroid(&sharp)[0], 0.1);
        // A disc of diameter D adds D²/16.
        near(spread(&soft) - spread(&sharp), circle * circle / 16.0, 0.2 + 0.04 * circle * circle / 16.0);
    }
}
