use crate::{near, usual_lens};
use shotlist_math::{envelope, framing, lens};

#[test]
fn a_lens_in_all_its_forms() {
    near([lens::focal(45.0), lens::focal(65.0)], [28.970562748477143, 18.836226925409882], 1e-13);
    near([lens::horizontal_fov(45.0, 16.0 / 9.0)], [72.73435], 1e-5);
    near([lens::pixels_per_radian(45.0, 1080.0)], [1303.675], 1e-3);
    near([lens::exposure_value(2.8, 1.0 / 60.0, 100.0), lens::fov(19.0)], [8.8777, 64.5513], 1e-4);
    let rounded =
        framing::distance_for_height(1.0, 1.0, lens::fov(19.0)) / framing::distance_for_height(1.0, 1.0, 65.0);
    near([rounded], [1.00869], 1e-5);
    near([lens::airy_disc(8.0)], [0.010736], 1e-9);
}

#[test]
fn depth_of_field_ends_where_the_blur_reaches_its_limit() {
    let focal = lens::focal(45.0);
    let sharp = lens::depth_of_field(focal, 2.8, 3.0, 1080.0);
    near([sharp.blur_limit, sharp.hyperfocal, sharp.near, sharp.far], [0.033333, 9.02140, 2.25497, 4.48023], 1e-5);
    near([sharp.near, sharp.far].map(|depth| lens::blur_circle(focal, 2.8, 3.0, depth)), [sharp.blur_limit; 2], 1e-12);

    let infinite = lens::depth_of_field(focal, 2.8, f64::INFINITY, 1080.0);
    near([infinite.near], [9.02140 - focal / 1000.0], 1e-5);
    assert_eq!(infinite.far, f64::INFINITY);
    let too_close = lens::depth_of_field(50.0, 2.8, 0.01, 1080.0);
    assert_eq!([too_close.near, too_close.far], [0.05; 2]);
}

#[test]
fn distances_for_sizes() {
    near(
        [framing::distance_for_sphere_angle(1.0, 0.6, 45.0), framing::distance_for_sphere(1.0, 0.6, 45.0)],
        [4.283658, 4.146092],
        1e-6,
    );
    near([usual_lens().range_for_width(600.0, 0.4)], [1018.496], 1e-3);
}

#[test]
fn a_beat_is_a_ray_and_a_range() {
    let offset = usual_lens().ray([0.25, 0.75]).map(|axis| axis * 1000.0);
    near(offset, [-339.168, -190.782, -921.177], 1e-3);
    near(usual_lens().project(offset).unwrap(), [0.25, 0.75], 1e-15);
    near([usual_lens().widening([0.25, 0.75]), usual_lens().widening([0.9, 0.5])], [1.157, 1.347], 5e-4);
    assert_eq!(usual_lens().project([1.0, 1.0, 0.0]), None);
}

#[test]
fn title_windows_and_flashes() {
    let opacity =
        [98.0, 100.0, 101.4, 163.0, 166.0].map(|frame| envelope::window(frame, [100.0, 105.0, 160.0, 166.0], 0.72));
    near(opacity, [0.241664, 0.808704, 1.0, 0.5, 0.0], 1e-6);
    near([envelope::head_start(0.808704), envelope::pulse(1.0, 0.0)], [0.72, 0.0], 1e-9);
    near([0.0, 7.0, 12.0].map(|age| envelope::swell(age, [3.5, 9.0, 3.5, 7.5])), [0.336077, 1.0, 0.648], 1e-6);
    assert_eq!([-1.0, 0.0, 1.9, 2.0].map(|now| envelope::window(now, [0.0, 0.0, 2.0, 2.0], 0.0)), [0.0, 1.0, 1.0, 0.0]);
}
