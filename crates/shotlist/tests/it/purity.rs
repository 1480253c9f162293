//! Sampling is a pure function: any order gives the same bits, all of them finite, with no allocation.

use crate::{at, seconds, stage};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use shotlist::Film;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 96, ..Config::default() }
}

thread_local!(pub static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: every call is passed on to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// A film with some of everything. `N` stands for any number, `P` for a positive one and `V` for a vector.
const TEMPLATE: &str = r#"
format = 1
cues.fire.at = [0.2, 0.25, 1, 2.9]
signals = { kick = { pulse = "fire", vary = "sign" }, big.product = ["kick", N, N], left = { count = "fire", step = N, over = 0.1 } }
paths.loop = { closed = true, points = [V, V, V], markers = [{ name = "m", at = 0.3 }] }
paths.arc.knots = [{ point = V, tangent = V, aim = V }, { point = V, handle = V }]
knots.k = { x = 0.3, y = 0.6, width = P, heading = [1, 0, 0] }
overlays.shake.shake = { angle = P, frequency = { signal = "big" } }
overlays.kick.kick = { on = "fire", back = N, up = N, from = "ship", reach = P }
visor = { ring.sweep = 1, reticles = [{ angle = 3 }], tint.on = "fire" }
titles.t = { text = "t", at = 1, throw = {} }
sounds.s = { file = "s.wav", on = "fire" }
subtitles.en = [{ at = 1, text = "x" }]
effects.flash = { on = "fire", target = "ship" }
[actors]
ship = { shape.sphere = P, position = { path = "loop" }, attitude.bank = { signal = "big", gain = N }, clips = [] }
wing = { position = { follow = "ship", offset = V, lag = 0.3, look_ahead = 1, rail = [V, V] }, aim = { look_at = "ship", screen = [0.9, 0.1] } }
drone = { parent = "wing", size = 2, scale = { signal = "big" }, position = { path = "arc", timing = "parameter" }, light.level = P }
hand = { parent = "camera", position = V, hand = {}, counter.signal = "left", compensate = { fov = 70, method = "pinned" } }
case.spawn = { on = "fire", from = "hand", velocity = V, spin = V }
[[shots]]
name = "a"
length = 1
lens = { fov = { signal = "big", offset = N }, focus = "ship" }
camera = { position = { keys = [{ at = 0, value = V }, { at = 0.5, value = V }, { at = 1, value = V }], spline = "catmull-rom" }, aim = { look_at = V, lag = 0.1, dead_zone = 2 } }
actors.ship.position = { screen = [{ at = 0, knot = "k" }, { at = 0.1, x = 0, y = 0, range = P }, { at = 1, x = 9, y = 0, range = P }], spline = "catmull-rom" }
[[shots]]
name = "b"
length = 1
hold = "wing"
blend = { length = 1.5, around = "ship" }
camera = { position = { orbit = "ship", height = 0.5, swing = N }, aim = { look_at = "ship", second.look_at = "wing" } }
[[shots]]
name = "c"
length = 1
blend = 0.5
lens.hold = "ship"
actors.wing.aim.look_at = "ship"
light.key.phase = N
camera = { position = { shoulder = "wing", distance = N, lag = 0.2 }, aim.yaw = N }
actors.drone.position.line = { from = "k", advance = [{ at = 0, value = P }, { at = 1, value = P }] }
"#;

fn fill(numbers: &[f64]) -> String {
    let mut numbers = numbers.iter().cycle();
    let mut next = || *numbers.next().unwrap();
    let mut piece = |c| match c {
        'N' => format!("{:?}", next()),
        'P' => format!("{:?}", next().abs().max(1e-9)),
        'V' => format!("{:?}", [next(), next(), next()]),
        c => c.to_string(),
    };
    TEMPLATE.chars().map(&mut piece).collect()
}

fn number() -> impl Strategy<Value = f64> {
    prop_oneof![6 => -30.0..30.0, 3 => Just(0.0), 1 => prop::sample::select(vec![1e24, -1e24, 1e-300, 1.5e11, 90.0])]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn shuffled_sampling_equals_ordered_and_is_finite(numbers in prop::collection::vec(number(), 1..80), order in Just((0..40).collect::<Vec<usize>>()).prop_shuffle()) {
        let stage = Film::parse(&fill(&numbers)).unwrap().prepare(&()).unwrap();
        let (mut frame, time) = (stage.frame(), |step: usize| seconds(step as f64 / 12.0 - 1.0 / 6.0));
        // Debug prints every bit of a float, and tells 0 from -0.
        let ordered: Vec<String> = (0..40).map(|step| { stage.sample(time(step), &mut frame); format!("{frame:?}") }).collect();
        for step in order {
            stage.sample(time(step), &mut frame);
            prop_assert_eq!(&format!("{frame:?}"), &ordered[step]);
            prop_assert!(!ordered[step].contains("NaN") && !ordered[step].contains("inf"), "{}", ordered[step]);
            let view = stage.sample_view(time(step), &mut frame);
            prop_assert_eq!((view.camera, view.lens), (frame.camera, frame.lens));
        }
    }

    #[test]
    fn an_actor_is_the_same_alone_as_in_a_whole_frame(numbers in prop::collection::vec(number(), 1..80), time in 0.0..3.0) {
        let stage = Film::parse(&fill(&numbers)).unwrap().prepare(&()).unwrap();
        let (whole, mut alone) = (at(&stage, time), stage.frame());
        for actor in 0..whole.actors.len() {
            stage.sample_actors(whole.shot, whole.time, &[actor], &mut alone);
            prop_assert_eq!((alone.camera, alone.lens, alone.actors[actor]), (whole.camera, whole.lens, whole.actors[actor]));
        }
    }
}

#[test]
fn a_plain_camera_gives_the_same_view_alone_as_in_a_whole_frame() {
    let stage = stage(
        "actors.ship.position.keys = [{ at = 0.3, value = [0, 0, -9] }, { at = 2.5, value = [4, 1, 0], ease = 'in' }, { at = 9, value = [7, 0, 3] }]
         camera.position = { spline = 'catmull-rom', keys = [{ at = 0.5, value = [1, 2, 3] }, { at = 1.5, value = [0, 5, 0] }, { at = 3, value = [-4, 1, 2] }] }
         shots = [
           { name = 'unaimed', length = 1 },
           { name = 'overhead', length = 1, camera.aim.look_at = [0, 0, 0] },
           { name = 'marked', length = 1, lens = { focal = 85, focus = 4 }, camera.aim = { look_at = 'buoy', screen = [0.2, 0.7] } },
           { name = 'held', length = 1, hold = 'ship', camera.aim.look_at = 'ship' },
           { name = 'late', length = 1, camera.aim.look_at = 'ship' },
           { name = 'at-eye', length = 1, camera = { position = [1, 1, 1], aim.look_at = [1, 1, 1] } },
           { name = 'zoom', length = 1, lens.fov.keys = [{ at = 0, value = 20 }, { at = 1, value = 60 }] },
           { name = 'turned', length = 1, camera = { position.keys = [{ at = 0, value = [0, 0, 0] }, { at = 2, value = [8, 0, 0] }], aim.yaw = 30 } },
         ]
         actors.buoy.position.keys = [{ at = 0, value = [0, 0, -9] }, { at = 9, value = [7, 0, 3] }]",
    );
    let mut frame = stage.frame();
    for time in (-8..72).map(|eighth| seconds(f64::from(eighth) / 8.0)) {
        let view = stage.sample_view(time, &mut frame);
        stage.sample(time, &mut frame);
        assert_eq!((view.camera, view.lens), (frame.camera, frame.lens), "{time:?}");
    }
}

#[test]
fn parts_land_in_the_same_place_with_and_without_their_short_cuts() {
    let film = "signals.rise.keys = [{ at = 0, value = 0 }, { at = 1, value = 2 }]
        actors.even = { parts = 'tree', position = [1, 2, 3], aim = { yaw = 40, roll = 15 }, scale = 2 }
        actors.uneven = { parts = 'tree', aim.pitch = 25, scale = [1, 2, 3] }
        actors.plain = { parts = 'tree', position = { signal = 'rise', gain = [3, 0, 1] }, view_offset = { signal = 'rise', gain = [0, 1, 0] } }
        actors.row = { array = { count = 2, around = [0, 1, 0] }, position = [4, 0, 0], scale.signal = 'rise' }
        cues.pop.at = [0.05, 0.5]
        actors.spark.spawn = { on = 'pop', from = 'even/tip', velocity = [1, 2, 3], spin = [90, 0, 40], life = 0.4 }
        [parts.tree]
        still = { array = { count = 3, around = [0, 1, 1] }, position = [1, 0, 2], aim.roll = { value = 5, each = 30 }, view_offset = [1, 0, 0], scale = 3, color = '#ff0000' }
        arm = { position = { signal = 'rise', gain = [1, 0, 2] }, aim.yaw = { signal = 'rise', gain = 50 }, view_offset = [0, 1, 0], visible.signal = 'rise' }
        tip = { parent = 'arm', position = [0, 0, -1], glow.signal = 'rise' }
        [[shots]]
        name = 'one'
        length = 1";
    // A shot that names an actor takes it the long way.
    let quick = stage(film);
    let names = quick.film().actors().iter().map(|actor| format!("\nactors.'{}'.live = false", actor.name));
    let long = stage(&(film.to_owned() + &names.collect::<String>()));
    let (mut found, mut expected) = (quick.frame(), long.frame());
    for time in [0.1, 0.7].map(seconds) {
        quick.sample(time, &mut found);
        long.sample(time, &mut expected);
        for (found, expected) in found.actors.iter().zip(&expected.actors) {
            let numbers =
                |actor: &shotlist::ActorState| [&actor.pose.position[..], &actor.pose.rotation, &actor.scale].concat();
            assert!(
                numbers(found).iter().zip(numbers(expected)).all(|(a, b)| (a - b).abs() < 1e-12),
                "{found:?}\n{expected:?}"
            );
            assert_eq!((found.visible, found.body, found.surface), (expected.visible, expected.body, expected.surface));
        }
    }
}

#[test]
fn sampling_allocates_nothing() {
    let stage = Film::parse(&fill(&[3.0, -7.0, 11.0, 0.5, 2.0])).unwrap().prepare(&()).unwrap();
    let mut frame = stage.frame();
    let before = ALLOCATIONS.get();
    (-10..400).for_each(|step| stage.sample(seconds(f64::from(step) / 100.0), &mut frame));
    assert_eq!(ALLOCATIONS.get(), before);
    assert!(before > 0);
}

#[test]
fn a_shot_moved_one_au_away_stays_on_its_pixels() {
    let film = |x: f64| {
        stage(&format!(
            "paths.p.points = [[{x}, 0, -20], [{}, 4, -30], [{}, 0, -60]]
             actors = {{ ship.position.path = 'p', buoy.position = [{}, 1, -70], mote.position.screen = [{{ at = 0, x = 0.2, y = 0.2, range = 10.5 }}] }}
             camera = {{ position = {{ follow = 'ship', offset = [2, 3, 11], lag = 0.5 }}, aim = {{ look_at = 'ship', screen = [0.4, 0.6], lag = 0.2 }} }}
             shots = [{{ name = 'a', length = 6 }}]",
            x + 9.0,
            x - 5.0,
            x - 8.0,
        ))
    };
    let (home, away) = (film(0.0), film(149_597_870_700.0));
    for (time, name) in (0..144).flat_map(|frame| ["ship", "buoy", "mote"].map(|name| (f64::from(frame) / 24.0, name)))
    {
        let ([x, y], [far_x, far_y]) = (at(&home, time).mark(name), at(&away, time).mark(name));
        assert!((1920.0 * (x - far_x)).hypot(1080.0 * (y - far_y)) < 0.01, "{name} at {time}");
    }
}

#[test]
fn characters_are_posed_to_the_same_finite_bits_in_any_order_without_allocating() {
    let text = "actors.seat = { shape.box = [0.4, 0.5, 0.4], position = [3, 0.25, 0] }
        actors.key = { shape.sphere = 0.05, parent = { actor = 'ann', bone = 'right-hand' } }
        actors.bob = { character = 'bob', position = [0, 0, -2], gaze = [{ to = 'ann' }], reach = [{ hand = 'left', to = { actor = 'bob', bone = 'left-upper-arm' }, at = 1 }] }
        actors.cy = { character = 'bob', scale = [0, 1, 0], gaze = [{ to = [0, 0, 0] }], clips = [{ clip = 'Slide', root_motion = true }] }
        actors.ann = { character = 'ann', gaze = [{ at = 1, to = 'bob' }], layers = [{ clip = 'Salute', at = 2, mask = 'chest' }], do = [
            { give = 'key', to = 'bob' }, { sit = 'seat' }, { play = 'talk' }, { run = [0, 0, 3] }] }
        lines = [{ who = 'bob', text = 'Is that for me?', length = 6 }, { who = 'ann', text = 'It is.', length = 9, gap = -1 }]";
    crate::acting::on_every_body(text, |_, stage| {
        let (mut frame, times) = (stage.frame(), (0..120).map(|step| f64::from(step * 37 % 120) * 0.2));
        for (time, expected) in times.map(|time| (time, at(stage, time).1)) {
            let before = ALLOCATIONS.get();
            stage.sample(seconds(time), &mut frame);
            assert_eq!(ALLOCATIONS.get(), before);
            assert!(
                frame == expected
                    && frame.body_poses.iter().all(|(_, pose)| pose.placed.iter().all(|node| node.is_finite()))
            );
        }
    });
}
