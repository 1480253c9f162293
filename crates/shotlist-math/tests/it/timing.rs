use crate::seeded;
use proptest::prelude::*;
use shotlist_math::{Rate, Time, Timecode};

#[test]
fn ntsc_rates_are_exact() {
    assert_eq!(
        [23.976, 29.97, 59.94, 25.0, 12.5].map(|fps| Rate::from_fps(fps).unwrap().ratio()),
        [(24000, 1001), (30000, 1001), (60000, 1001), (25, 1), (25, 2)]
    );
    assert_eq!(Rate::from_fps(23.976).unwrap().time_of(2742), Time::from_seconds(114.36425));
    assert!([0.0, -24.0, f64::NAN, f64::INFINITY].iter().all(|&fps| Rate::from_fps(fps).is_none()));
}

#[test]
fn a_film_has_the_ceiling_of_its_length_in_frames() {
    let rate = Rate::default();
    assert_eq!(
        [Time::TICK, rate.time_of(96), rate.time_of(96) + Time::TICK].map(|length| rate.frames_before(length)),
        [1, 96, 97]
    );
}

#[test]
fn drop_frame_keeps_up_with_the_clock() {
    let rate = Rate::from_fps(29.97).unwrap();
    for (frame, drop_frame, label) in [
        (107957, true, "01:00:02;05"),
        (107957, false, "00:59:58:17"),
        (1800, true, "00:01:00;02"),
        (17982, true, "00:10:00;00"),
    ] {
        assert_eq!(Timecode::of(frame, rate, drop_frame).to_string(), label);
        assert_eq!(Timecode::parse(label, rate), Ok(frame));
    }
    assert!(
        ["00:01:00;01", "00:00:00:30", "00:60:00:00", "1:2:3"]
            .iter()
            .all(|label| Timecode::parse(label, rate).is_err())
    );
    assert!(Timecode::parse("00:00:01;00", Rate::default()).is_err());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn frames_and_labels_round_trip(frame in 0..5_000_000_i64, fps in prop::sample::select(vec![11.0, 23.976, 29.97, 59.94, 144.0]), drop_frame: bool) {
        let rate = Rate::from_fps(fps).unwrap();
        prop_assert_eq!(rate.frame_containing(rate.time_of(frame)), frame);
        prop_assert_eq!(rate.frame_at(rate.time_of(frame)), frame as f64);
        prop_assert_eq!(rate.frames_before(rate.time_of(frame)), frame);
        prop_assert_eq!(Timecode::parse(&Timecode::of(frame, rate, drop_frame).to_string(), rate), Ok(frame));
    }
}
