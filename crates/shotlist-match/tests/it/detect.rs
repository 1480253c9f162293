use crate::near;
use image::{Rgb, RgbImage};
use shotlist_match::{Detector, Row, Selection, Spot, Track};

const GREY: [u8; 3] = [120; 3];

/// A black picture of 400×200 with `[left, top, right, bottom]` boxes of pixels.
fn picture(boxes: &[([u32; 4], [u8; 3])]) -> RgbImage {
    RgbImage::from_fn(400, 200, |x, y| {
        let over = boxes
            .iter()
            .rev()
            .find(|([left, top, right, bottom], _)| (*left..*right).contains(&x) && (*top..*bottom).contains(&y));
        Rgb(over.map_or([0; 3], |(_, color)| *color))
    })
}

fn measure(detector: &Detector, picture: &RgbImage) -> Row {
    detector.measure(0, picture.dimensions().into(), picture).unwrap()
}

#[test]
fn a_box_is_measured_exactly_and_stars_are_not_in_it() {
    let row = measure(&Detector::default(), &picture(&[([100, 40, 180, 60], GREY), ([300, 150, 302, 152], [255; 3])]));
    let subject = row.subject.unwrap();
    assert_eq!((subject.centroid, subject.size, subject.area), ([0.35, 0.25], [0.2, 0.1], 0.02));
    assert_eq!((subject.aspect, subject.angle), (Some(0.25), Some(0.0)));
    near(subject.elongation.unwrap(), (6399.0_f64 / 399.0).sqrt(), 1e-9);
    near(row.luminance.unwrap(), (1600.0 * 120.0 + 4.0 * 255.0) / 80_000.0, 1e-9);
    assert_eq!(row.clipped, Some(4.0 / 80_000.0));
    assert_eq!(measure(&Detector::default(), &picture(&[])).subject, None);
}

#[test]
fn the_axis_runs_from_x_towards_y() {
    for (degrees, long) in [(30.0_f64, 80.0), (140.0, 80.0), (30.0, 24.0)] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let ellipse = RgbImage::from_fn(400, 200, |x, y| {
            let (x, y) = (f64::from(x) - 200.0, f64::from(y) - 100.0);
            Rgb(if ((x * cos + y * sin) / long).hypot((y * cos - x * sin) / 20.0) < 1.0 { GREY } else { [0; 3] })
        });
        let subject = measure(&Detector::default(), &ellipse).subject.unwrap();
        near(subject.elongation.unwrap(), long / 20.0, 0.03);
        assert_eq!(subject.angle.map(f64::round), (long > 32.0).then_some(degrees));
    }
}

#[test]
fn pieces_that_touch_are_one_patch() {
    // Each stroke of this U, and its tail that touches by a corner, is under the floor of 15 pixels.
    let strokes = [[10, 10, 11, 16], [14, 10, 15, 16], [10, 16, 15, 17], [15, 17, 17, 18]].map(|edges| (edges, GREY));
    assert_eq!(measure(&Detector::default(), &picture(&strokes)).subject.unwrap().area, 19.0 / 80_000.0);
}

#[test]
fn titles_logos_and_landmarks_are_told_from_the_subject() {
    let (blue, yellow) = ([40, 90, 255], [255, 220, 40]);
    let shot = picture(&[
        ([100, 40, 180, 60], GREY),
        ([160, 44, 168, 52], [20, 45, 128]),
        ([104, 48, 108, 52], blue),
        ([150, 160, 250, 180], yellow),
        ([370, 0, 400, 20], GREY),
    ]);
    let mut detector = Detector::default();
    (detector.title_color, detector.ignore) = (Some(yellow), vec![[0.9, 0.0, 1.0, 0.15]]);
    detector.spots = vec![Spot::new("engine", blue, true)];
    let row = measure(&detector, &shot);
    assert_eq!(row.subject.unwrap().size, [0.2, 0.1]);
    let marks = Vec::from_iter(row.landmarks.iter().map(|(name, mark)| (&**name, *mark)));
    assert_eq!(marks, [("engine_a", [0.265, 0.25]), ("engine_b", [0.41, 0.24]), ("title", [0.5, 0.85])]);

    (detector.title_color, detector.title_box) = (None, Some([0.0, 0.7, 1.0, 1.0]));
    assert_eq!(measure(&detector, &shot), row);
    let mut keyed = Detector::default();
    keyed.color = Some(yellow);
    assert_eq!(measure(&keyed, &shot).subject.unwrap().centroid, [0.5, 0.85]);
}

#[test]
fn a_dark_subject_is_found_inside_bars() {
    let mut detector = Detector::default();
    (detector.dark, detector.crop) = (true, Some([0.0, 0.25, 1.0, 0.75]));
    let subject =
        measure(&detector, &picture(&[([0, 50, 400, 150], GREY), ([80, 60, 120, 80], [9; 3])])).subject.unwrap();
    assert_eq!((subject.centroid, subject.size), ([0.25, 0.2], [0.1, 0.2]));
}

#[test]
fn a_folder_is_numbered_by_its_names() {
    let folder = tempfile::tempdir().unwrap();
    let measure = || Track::of_folder(folder.path(), &Selection::ALL, &Detector::default(), &|_, _| ());
    assert!(measure().unwrap_err().to_string().contains("no numbered PNG or JPEG"));
    for (name, left) in [("take 2.9.png", 40), ("take 2.10.PNG", 80)] {
        picture(&[([left, 0, left + 40, 40], GREY)]).save(folder.path().join(name)).unwrap();
    }
    std::fs::write(folder.path().join("._take 2.9.png"), "not a picture").unwrap();
    let track = measure().unwrap();
    assert_eq!(
        Vec::from_iter(track.rows().iter().map(|row| (row.frame, row.subject.unwrap().centroid[0]))),
        [(9, 0.15), (10, 0.25)]
    );

    let odd = folder.path().join("11.png");
    RgbImage::new(8, 8).save(&odd).unwrap();
    assert!(measure().unwrap_err().to_string().ends_with("11.png: this frame is 8x8, but the first is 400x200"));
    std::fs::write(&odd, &std::fs::read(&odd).unwrap()[..40]).unwrap();
    assert!(measure().unwrap_err().to_string().contains("11.png: "));
}
