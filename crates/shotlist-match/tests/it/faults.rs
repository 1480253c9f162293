use crate::{FRAME_WIDTH, near, row, track, view};
use shotlist_match::{Fault, Pair, Row, Selection, Survey, Track};

fn of_length(length: f64) -> Survey {
    let mut survey = Survey::default();
    survey.length = Some(length);
    survey
}

#[test]
fn faults_are_tested_in_order() {
    let rows = [
        (0, 0.5, 0.1, None),
        (1, 0.52, 0.1, None),
        (2, 0.9, 1.0, Some(Fault::Transient)),
        (3, 0.5, 0.996, Some(Fault::Saturated)),
        (4, 0.5, 0.1, None),
        (6, 0.5, 0.1, Some(Fault::Transient)),
        (8, 0.94, 0.1, None),
        (9, 0.946, 0.1, Some(Fault::Truncated)),
    ];
    assert_eq!(track(rows.map(|(frame, x, width, _)| row(frame, [x, 0.5], width))).faults(), rows.map(|row| row.3));
}

#[test]
fn an_inflated_box_is_named_and_still_gives_the_range() {
    let inflated = |frame| (4..7).contains(&frame);
    let track = track((0..10).map(|frame| {
        let mut row = row(frame, [0.5, 0.5], 0.4);
        row.subject.as_mut().unwrap().size[0] *= if inflated(frame) { 1.5 } else { 1.0 };
        row
    }));
    assert_eq!(track.faults(), Vec::from_iter((0..10).map(|frame| inflated(frame).then_some(Fault::Inflated))));
    let sightings = track.sightings(&of_length(600.0), &view).unwrap();
    assert_eq!(sightings.len(), 10);
    sightings.iter().for_each(|sighting| near(sighting.range, 1018.496, 5e-4));
}

#[test]
fn a_projected_width_allows_for_the_edge_of_the_frame() {
    let track = track((0..2).map(|frame| row(frame, [0.9, 0.5], 0.04)));
    let mut survey = of_length(60.0);
    survey.projected = true;
    near(track.sightings(&survey, &view).unwrap()[0].range / 1018.496, 1.347, 5e-4);
}

fn range_at(frame: i64) -> f64 {
    400.0 * 0.97_f64.powi(frame as i32)
}

/// A 100 m ship that grows to overfill the frame, with two lamps 20 m apart and tilted. One reading of them is false.
fn approach() -> Track {
    track((0..70).map(|frame| {
        let metre = 1.0 / (FRAME_WIDTH * range_at(frame));
        let mut row = row(frame, [0.5, 0.5], (100.0 * metre).min(1.0));
        let half = [8.0, 6.0 * 16.0 / 9.0].map(|metres| metres * metre * if frame == 66 { 1.3 } else { 1.0 });
        row.landmarks.insert("lamp_a".into(), [0.5 - half[0], 0.5 - half[1]]);
        row.landmarks.insert("lamp_b".into(), [0.5 + half[0], 0.5 + half[1]]);
        row
    }))
}

#[test]
fn rigid_landmarks_give_range_where_the_box_cannot() {
    let mut calibrated = of_length(100.0);
    calibrated.pair = Some(Pair::new("lamp_a", "lamp_b"));
    let mut measured = Survey::default();
    measured.pair = calibrated.pair.clone();
    measured.pair.as_mut().unwrap().span = Some(20.0);
    assert_eq!(approach().faults()[60], Some(Fault::Saturated));

    for mut survey in [calibrated, measured] {
        let mut track = approach();
        track.set_ranges(&survey, &view).unwrap();
        let known: Vec<&Row> = track.rows().iter().filter(|row| row.range.is_some()).collect();
        known.iter().for_each(|row| near(row.range.unwrap(), range_at(row.frame), 1e-6));
        assert!(track.row(66).unwrap().range.is_none() && track.row(60).unwrap().range.is_some() && known.len() >= 66);

        let by_centroid = track.sightings(&survey, &view).unwrap();
        survey.follow = Some("lamp".into());
        assert!(by_centroid.last().unwrap().frame < 60);
        assert_eq!(track.sightings(&survey, &view).unwrap().last().unwrap().frame, 69);
    }
}

#[test]
fn an_unknown_landmark_is_refused_with_the_known_ones() {
    let mut survey = of_length(100.0);
    survey.follow = Some("lamb".into());
    let error = approach().sightings(&survey, &view).unwrap_err();
    assert_eq!(error.to_string(), "the track has no landmark `lamb`; it has lamp_a, lamp_b");
}

#[test]
fn a_partial_run_may_not_replace_a_track() {
    let run = |frames: std::ops::Range<i64>| track(frames.map(|frame| row(frame, [0.5, 0.5], 0.1)));
    let whole = run(0..48);
    assert!(run(0..48).may_replace(&whole).is_ok() && run(0..60).may_replace(&whole).is_ok());
    assert!(
        run(0..40)
            .may_replace(&whole)
            .unwrap_err()
            .to_string()
            .contains("8 of the 48 frames in it, starting with frame 40")
    );
    assert!(Selection::new(0..48, 2, 0).may_replace(&whole, Some(48)).is_err());
    assert!(Selection::ALL.may_replace(&whole, Some(30)).is_ok(), "the film has been shortened");
}
