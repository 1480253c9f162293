use crate::{FRAME_WIDTH, near, row, track, view};
use glam::DVec3;
use shotlist_match::{Beats, Goal, Line, Row, Sighting, Survey, View};
use shotlist_math::{Interpolation, Key, Pose, Spline, Time, noise};

/// Sightings of a subject whose mark and range are known, through a camera.
fn sighted(frames: i64, view: &dyn Fn(&Row) -> View, place: impl Fn(i64) -> ([f64; 2], f64)) -> Vec<Sighting> {
    let rows = (0..frames).map(|frame| row(frame, place(frame).0, 10.0 / (FRAME_WIDTH * place(frame).1)));
    let mut survey = Survey::default();
    (survey.length, survey.keep_faulty) = (Some(10.0), true);
    track(rows).sightings(&survey, view).unwrap()
}

fn seen(view: View, point: DVec3) -> ([f64; 2], f64) {
    let local = view.camera.to_local(point.into());
    (view.projection.project(local).unwrap(), DVec3::from(local).length())
}

/// Repeatable noise, from −1 to 1.
fn jitter(frame: i64, stream: u64) -> f64 {
    noise::signed(noise::hash(stream, frame as u64))
}

fn five_beats(frame: i64) -> ([f64; 2], f64) {
    let beats = [
        (0, 0.1, 0.2, 9000.0_f64),
        (31, 0.5, 0.15, 4000.0),
        (58, 0.8, 0.6, 700.0),
        (101, 0.4, 0.8, 300.0),
        (139, 0.3, 0.4, 250.0),
    ];
    let keys = beats.map(|(frame, x, y, range)| Key::new(Time::from_ticks(frame), [x, y, range.ln()], None));
    let [x, y, range] = Spline::new(&keys, Interpolation::Monotone).unwrap().eval(Time::from_ticks(frame));
    ([x, y], range.exp())
}

#[test]
fn five_beats_are_found_again_even_through_noise() {
    let fit = Beats::fit(&sighted(140, &view, five_beats), &Goal::default()).unwrap();
    assert_eq!(Vec::from_iter(fit.beats.iter().map(|beat| beat.frame)), [0, 31, 58, 101, 139]);
    near(fit.beats[2].mark[0], 0.8, 1e-3);
    near(fit.beats[2].range, 700.0, 3.0);

    let noisy = |frame| {
        let ([x, y], range) = five_beats(frame);
        ([x + 0.002 * jitter(frame, 1), y + 0.002 * jitter(frame, 2)], range)
    };
    let fit = Beats::fit(&sighted(140, &view, noisy), &Goal::default()).unwrap();
    assert!(fit.beats.len() == 5 && fit.residuals.rms <= 0.002, "{fit:?}");
}

#[test]
fn a_tighter_goal_takes_more_beats_and_an_impossible_one_is_not_met() {
    let circling = sighted(120, &view, |frame| {
        let (sin, cos) = (frame as f64 * 0.06).sin_cos();
        ([0.5 + 0.3 * cos, 0.5 + 0.3 * sin], 500.0)
    });
    let mut goal = Goal::default();
    let counts = [0.02, 0.002, 0.0005].map(|rms| {
        (goal.rms, goal.worst) = (rms, Some(2.0 * rms));
        let fit = Beats::fit(&circling, &goal).unwrap();
        assert!(fit.residuals.rms <= rms && fit.residuals.worst <= 2.0 * rms);
        fit.beats.len()
    });
    assert!(counts[0] < counts[1] && counts[1] < counts[2], "{counts:?}");
    goal.most = 3;
    let fit = Beats::fit(&circling, &goal).unwrap();
    assert!(fit.beats.len() == 3 && !goal.is_met(&fit.residuals));
}

#[test]
fn a_still_subject_is_one_beat_and_no_line() {
    let still = sighted(30, &view, |_| ([0.4, 0.6], 80.0));
    assert_eq!(Beats::fit(&still, &Goal::default()).unwrap().beats.len(), 1);
    assert!(Line::fit(&still, &Goal::default()).unwrap_err().to_string().contains("does not move"));
    assert!(Beats::fit(&[], &Goal::default()).unwrap_err().to_string().contains("0 rows are usable"));
}

const NEAREST: DVec3 = DVec3::new(60.0, -25.0, -200.0);

/// A closing that slows, from 4000 m to 60 m short of `NEAREST`.
fn closing(frame: i64) -> (DVec3, DVec3) {
    let direction = DVec3::new(0.3, -0.2, 1.0).normalize();
    (NEAREST - direction * 4000.0 * 0.015_f64.powf(frame as f64 / 100.0), direction)
}

#[test]
fn a_line_is_found_again_from_a_still_camera_or_a_moving_one_far_away() {
    let far = DVec3::new(1.5e11, 0.0, 2e9);
    let moving = |row: &Row| View::new(Pose::at((far + DVec3::X * 0.5 * row.frame as f64).into()), 45.0, 16.0 / 9.0);
    for (view, origin) in [(&view as &dyn Fn(&Row) -> View, DVec3::ZERO), (&moving, far)] {
        let sightings = sighted(101, view, |frame| seen(view(&Row::new(frame, None)), origin + closing(frame).0));
        let line = Line::fit(&sightings, &Goal::default()).unwrap();
        assert!(DVec3::from(line.direction).angle_between(closing(0).1).to_degrees() < 0.01, "{line:?}");
        assert!((DVec3::from(line.anchor) - origin - NEAREST).reject_from(closing(0).1).length() < 0.1);
        assert!(
            line.at_range.rms < 1e-4 && line.pooled.rms < 1e-4 && line.residuals.rms <= 0.002 && line.sideways < 1e-4
        );
        assert!(line.advance.len() <= 5, "{:?}", line.advance);
    }
}

#[test]
fn false_ranges_never_make_a_pass_back_up() {
    let sightings = sighted(101, &view, |frame| {
        let (mark, range) = seen(view(&Row::default()), closing(frame).0);
        (mark, range * (1.0 + 0.08 * jitter(frame, 3)))
    });
    let mut goal = Goal::default();
    let line = Line::fit(&sightings, &goal).unwrap();
    assert!(
        line.advance
            .windows(2)
            .all(|pair| pair[0].0 < pair[1].0 && pair[0].1 <= pair[1].1 && pair[0].1 * pair[1].1 > 0.0)
    );
    assert!(line.residuals.rms <= line.pooled.rms && line.pooled.rms < line.at_range.rms, "{line:?}");

    goal.pin = Some(90);
    let pinned = Line::fit(&sightings, &goal).unwrap();
    let offset = DVec3::from(sightings[90].position()) - DVec3::from(pinned.anchor);
    assert!(offset.reject_from(pinned.direction.into()).length() < 0.05);
}
