use crate::{near, seeded};
use proptest::prelude::*;
use shotlist_math::Interpolation::{CatmullRom, Linear, Monotone, Step};
use shotlist_math::curve::Segment;
use shotlist_math::{Ease, Interpolation, Key, Spline, Time, noise};

fn at(frame: f64) -> Time {
    Time::from_seconds(frame)
}

fn spline(keys: &[(f64, f64)], how: Interpolation, map: fn(f64) -> f64) -> Spline<1> {
    Spline::new(&keys.iter().map(|&(frame, value)| Key::new(at(frame), [map(value)], None)).collect::<Vec<_>>(), how)
        .unwrap()
}

#[test]
fn range_in_metres_goes_behind_the_lens_but_its_logarithm_cannot() {
    let keys = [(0.0, 1e5), (20.0, 1e4), (40.0, 300.0), (60.0, 100.0)];
    near([30.0, 50.0].map(|frame| spline(&keys, CatmullRom, |x| x).eval(at(frame))[0]), [-462.5, -393.75], 1e-9);
    near(
        [30.0, 50.0].map(|frame| spline(&keys, CatmullRom, f64::ln).eval(at(frame))[0].exp()),
        [1606.500, 149.005],
        1e-3,
    );
}

#[test]
fn a_far_key_drags_a_catmull_rom_spline_but_not_a_monotone_one() {
    let keys = [(0.0, 400.0), (12.0, 430.0), (24.0, 560.0), (30.0, 5e5)];
    let range = |keys, how| spline(keys, how, f64::ln).eval(at(20.0))[0].exp();
    near(
        [range(&keys[..3], CatmullRom), range(&keys, CatmullRom), range(&keys, Monotone)],
        [509.170, 263.689, 470.838],
        1e-3,
    );
}

#[test]
fn speed_is_the_derivative_of_the_cubic() {
    let advance = spline(&[(0.0, 4000.0), (100.0, 60.0)], Monotone, f64::ln);
    let s = -advance.eval(at(50.0))[0].exp();
    near([s, s * advance.slope(at(50.0))[0]], [-489.898, 20.574], 1e-3);
    assert_eq!([advance.slope(at(-1.0)), advance.slope(at(101.0))], [[0.0]; 2]);
}

#[test]
fn an_ease_replaces_one_run_and_leaves_its_neighbours() {
    let keys = |ease| {
        [(0.0, 0.0, None), (1.0, 1.0, ease), (2.0, 3.0, None), (3.0, 4.0, None)]
            .map(|(time, value, ease)| Key::new(at(time), [value], ease))
    };
    let plain = Spline::new(&keys(None), Monotone).unwrap();
    let shares = [
        (Ease::Linear, 0.25),
        (Ease::Smooth, 0.15625),
        (Ease::In, 0.015625),
        (Ease::Out, 0.578125),
        (Ease::Hold, 0.0),
        (Ease::InOut, 0.0625),
    ];
    for (ease, share) in shares
        .into_iter()
        .chain([(Ease::Bezier([1.0 / 3.0, 0.0, 2.0 / 3.0, 1.0]), 0.15625), (Ease::Cubic([0.5, 2.0, -1.5]), 0.2265625)])
    {
        let eased = Spline::new(&keys(Some(ease)), Monotone).unwrap();
        near(eased.eval(at(1.25)), [1.0 + 2.0 * share], 1e-12);
        assert_eq!([0.5, 2.0, 2.5].map(|time| eased.eval(at(time))), [0.5, 2.0, 2.5].map(|time| plain.eval(at(time))));
    }
    assert_eq!([Linear, Step].map(|how| Spline::new(&keys(None), how).unwrap().eval(at(1.5))), [[2.0], [1.0]]);
    assert!(Spline::new(&[keys(None)[1], keys(None)[1]], Linear).is_none());
}

#[test]
fn a_parabola_has_its_closed_form_length() {
    let parabola = Segment::hermite([0.0; 3], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [1.0, 2.0, 0.0]);
    let length = |x: f64| 0.5 * x * (1.0 + 4.0 * x * x).sqrt() + 0.25 * (2.0 * x).asinh();
    near(
        [parabola.length(), parabola.length_to(0.3), parabola.locate(length(0.7))],
        [length(1.0), length(0.3), 0.7],
        1e-8,
    );
    let eased = Segment::hermite([0.0; 3], [0.0; 3], [0.0, 0.0, 8.0], [0.0; 3]);
    near(eased.eval(eased.locate(1.0)), [0.0, 0.0, 1.0], 1e-8);
    assert_eq!([0.0, 1.0].map(|u| eased.heading(u)), [Some([0.0, 0.0, 1.0]); 2]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_monotone_spline_stays_between_its_keys(steps in prop::collection::vec((0.01..9.0, -1e3..1e3), 2..8), u in 0.0..1.0) {
        let keys: Vec<(f64, f64)> = steps.iter().scan(0.0, |time, &(step, value)| { *time += step; Some((*time, value)) }).collect();
        let curve = spline(&keys, Monotone, |x| x);
        for pair in keys.windows(2) {
            let [value] = curve.eval(at(pair[0].0 + u * (pair[1].0 - pair[0].0)));
            prop_assert!((pair[0].1.min(pair[1].1) - 1e-9..=pair[0].1.max(pair[1].1) + 1e-9).contains(&value));
        }
    }

    #[test]
    fn centripetal_tangents_match_the_pyramid_of_lerps(points in prop::array::uniform4([-50.0..50.0, -50.0..50.0, -50.0..50.0_f64]), u in 0.0..1.0) {
        let gap = |i: usize| (0..3).map(|axis| (points[i + 1][axis] - points[i][axis]).powi(2)).sum::<f64>().powf(0.25);
        let knots = [0.0, gap(0), gap(0) + gap(1), gap(0) + gap(1) + gap(2)];
        let t = knots[1] + u * gap(1);
        let lerp = |a: [f64; 3], b: [f64; 3], from: usize, to: usize| [0, 1, 2].map(|axis| a[axis] + (b[axis] - a[axis]) * (t - knots[from]) / (knots[to] - knots[from]));
        let [a, b, c] = [0, 1, 2].map(|i| lerp(points[i], points[i + 1], i, i + 1));
        let [leaving, arriving] = Segment::centripetal_tangents(points);
        near(Segment::hermite(points[1], leaving, points[2], arriving).eval(u), lerp(lerp(a, b, 0, 2), lerp(b, c, 1, 3), 1, 2), 1e-9);
    }

    #[test]
    fn noise_is_bounded_and_continuous(seed: u64, phase in -1e3..1e3) {
        prop_assert!(noise::smooth(seed, phase).abs() <= 1.0);
        near([noise::smooth(seed, phase + 1e-6)], [noise::smooth(seed, phase)], 1e-5);
    }
}
