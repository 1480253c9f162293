use crate::{near, row, track};
use shotlist_match::{Band, Comparison, Row, Terms, Tolerance, Track};

fn light(frames: i64, luminance: impl Fn(i64) -> f64) -> Track {
    track((0..frames).map(|frame| {
        let mut row = Row::new(frame, None);
        (row.luminance, row.clipped) = (Some(luminance(frame)), Some(f64::from(luminance(frame) > 250.0)));
        row
    }))
}

fn compare(ours: &Track, reference: &Track) -> Comparison {
    Comparison::new(ours, reference, &Terms::default())
}

fn bands<'a>(comparison: &'a Comparison, channel: &str) -> Vec<&'a Band> {
    comparison.sections.iter().flat_map(|section| &section.bands).filter(|band| band.channel == channel).collect()
}

#[test]
fn dark_then_bright_is_two_bands() {
    let ours = light(58, |frame| 100.0 + if frame < 20 { -26.5 } else { 18.7 });
    let comparison = compare(&ours, &light(58, |_| 100.0));
    let [dark, bright] = bands(&comparison, "luminance")[..] else { panic!("{comparison:?}") };
    assert_eq!((dark.frames.clone(), dark.meaning), (0..20, "dark"));
    assert_eq!((bright.frames.clone(), bright.meaning), (20..58, "bright"));
    near(dark.mean, -26.5, 1e-9);
    near(bright.mean, 18.7, 1e-9);
    // As one band, they would have passed on their signed mean.
    near((20.0 * dark.mean + 38.0 * bright.mean) / 58.0, 3.114, 5e-4);
    near((20.0 * dark.mean_absolute + 38.0 * bright.mean_absolute) / 58.0, 21.390, 5e-4);
    assert!(!dark.passed && !bright.passed && !comparison.passed());
}

#[test]
fn noise_stays_one_band_and_a_brief_failure_is_not_thinned_out() {
    let reference = light(200, |_| 100.0);
    let noisy = compare(&light(200, |frame| if frame % 2 == 0 { 103.0 } else { 97.0 }), &reference);
    assert_eq!(bands(&noisy, "luminance").len(), 1);
    assert!(noisy.passed());

    for rest in [100.0, 103.0] {
        let blink = compare(&light(200, |frame| if frame == 70 { 140.0 } else { rest }), &reference);
        let failed: Vec<_> = bands(&blink, "luminance").into_iter().filter(|band| !band.passed).collect();
        assert_eq!(Vec::from_iter(failed.iter().map(|band| (band.worst_frame, band.worst))), [(70, 40.0)]);
    }
}

#[test]
fn a_late_flash_shows_as_a_shift_and_a_burnt_one_as_clipping() {
    let flash = |centre: i64, peak: f64| {
        move |frame: i64| 20.0 + (peak - 20.0) * (1.0 - (frame - centre).abs() as f64 / 9.0).max(0.0)
    };
    let reference = light(90, flash(40, 200.0));
    for late in [4, -7, 0] {
        let comparison = compare(&light(90, flash(40 + late, 200.0)), &reference);
        assert_eq!((comparison.shifts[0].of, comparison.shifts[0].late), ("luminance", late));
    }
    let slab = compare(&light(90, flash(40, 255.0)), &reference);
    assert_eq!(slab.shifts[0].late, 0);
    assert_eq!(slab.clipped, [Some((1.0, 40)), Some((0.0, 0))]);
    assert!(bands(&slab, "clipped").iter().any(|band| band.meaning == "burnt out" && !band.passed));
}

#[test]
fn sections_count_what_is_missing_and_an_offset_lines_tracks_up() {
    let pass = |frame: i64| [0.2 + 0.01 * frame as f64, 0.5];
    let reference = track((0..60).map(|frame| row(frame + 1000, pass(frame), 0.1)));
    let ours = track((0..60).filter(|frame| !(40..50).contains(frame)).map(|frame| row(frame, pass(frame), 0.1)));
    assert!(!compare(&ours, &reference).passed(), "no frame is in both");

    let mut terms = Terms::default();
    (terms.offset, terms.sections) =
        (1000, vec![("in".into(), 0..30), ("out".into(), 30..60), ("after".into(), 60..90)]);
    let comparison = Comparison::new(&ours, &reference, &terms);
    let counts =
        Vec::from_iter(comparison.sections.iter().map(|s| (&*s.name, s.count, s.missing.len(), s.too_many_missing)));
    assert_eq!(counts, [("in", 30, 0, false), ("out", 30, 10, true)]);
    assert!(bands(&comparison, "cx").iter().all(|band| band.worst == 0.0));
    assert!(!comparison.passed());
}

#[test]
fn a_glitch_in_the_reference_is_left_out() {
    let steady = track((0..20).map(|frame| row(frame, [0.5, 0.5], 0.1)));
    let glitched = track((0..20).map(|frame| row(frame, [if frame == 9 { 0.8 } else { 0.5 }, 0.5], 0.1)));
    let comparison = compare(&steady, &glitched);
    assert!(comparison.passed());
    assert_eq!(comparison.sections[0].skipped, 1);
    assert!(!compare(&glitched, &steady).passed(), "a glitch of our own is a failure");
}

#[test]
fn axes_are_compared_modulo_180_and_titles_by_position() {
    let leaning = |angle: f64, title: f64| {
        track((0..5).map(|frame| {
            let mut row = row(frame, [0.5, 0.5], 0.1);
            row.subject.as_mut().unwrap().angle = Some(angle);
            row.landmarks.insert("title".into(), [0.5, title]);
            row
        }))
    };
    let comparison = compare(&leaning(2.0, 0.4), &leaning(179.0, 0.5));
    near(bands(&comparison, "angle")[0].mean, 3.0, 1e-12);
    assert_eq!(bands(&comparison, "title_y")[0].meaning, "high");
}

#[test]
fn plots_are_pictures_in_which_names_stay_text() {
    let mut terms = Terms::default();
    terms.sections = vec![("<b>&".into(), 0..30), ("two".into(), 30..58)];
    terms.tolerance = Tolerance::BASELINE;
    let comparison = Comparison::new(&light(58, |frame| frame as f64), &light(58, |_| 30.0), &terms);
    let svg = comparison.to_svg();
    assert!(svg.contains("&lt;b&gt;&amp;") && !svg.contains("<b>") && !svg.contains("NaN"));
    let picture = image::load_from_memory(&comparison.to_png()).unwrap().into_rgb8();
    assert!(picture.pixels().filter(|pixel| pixel[2] > 180 && pixel[0] < 80).count() > 300, "our line is blue");
}
