use super::*;

fn plain(font: &Font, text: &str, size: f64) -> TextBlock {
    font.set_title(text, size, 0.0, Align::Center, None)
}

fn near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "expected {expected}, found {found}");
}

/// The built-in font, stating that its capitals are `ratio` ems high, and its em in font units.
fn restated(ratio: f64) -> (Font, f64) {
    let mut bytes = include_bytes!("../../fonts/Inter-Medium.otf").to_vec();
    let table = |tag: &[u8]| {
        let record = bytes[12..].chunks(16).find(|record| record.starts_with(tag)).unwrap();
        u32::from_be_bytes(record[8..12].try_into().unwrap()) as usize
    };
    let (head, os2) = (table(b"head"), table(b"OS/2"));
    let em = f64::from(u16::from_be_bytes([bytes[head + 18], bytes[head + 19]]));
    bytes[os2 + 88..os2 + 90].copy_from_slice(&((ratio * em).round() as i16).to_be_bytes());
    (Font::load(Some(bytes)).unwrap(), em)
}

/// The ink in a mask, in pixels, and its centre.
fn ink(mask: &Mask) -> (f64, [f64; 2]) {
    let (mut total, mut x, mut y) = (0.0, 0.0, 0.0);
    for (index, &coverage) in (0..).zip(&mask.coverage) {
        let share = f64::from(coverage) / 255.0;
        total += share;
        x += share * (f64::from(mask.left + index % mask.width) + 0.5);
        y += share * (f64::from(mask.top + index / mask.width) + 0.5);
    }
    (total, [x / total, y / total])
}

#[test]
fn capitals_are_as_high_as_asked_and_centred_on_the_mark() {
    let block = plain(&Font::built_in(), "HIH", 0.08);
    let [left, top, right, bottom] = block.bounds();
    near(top, -0.04, 1e-4);
    near(bottom, 0.04, 1e-4);
    near(left, -right, 1e-9);
    let mask = block.fill([500.0, 500.0], 1000.0, [1000, 1000]);
    let stem = (0..mask.height).map(|row| f64::from(mask.coverage[(row * mask.width + 4) as usize]) / 255.0);
    near(stem.sum(), 80.0, 0.2);
}

#[test]
fn an_80_pixel_capital_at_ratio_four_fifths_needs_a_100_pixel_em() {
    let (font, em) = restated(0.8);
    near(font.cap_ratio(), 0.8, 1.0 / em);
    // The outlines are unchanged, so their real height shows the em that was used.
    let [_, top, _, bottom] = plain(&font, "H", 80.0).bounds();
    near((bottom - top) / Font::built_in().cap_ratio(), 100.0, 0.05);
}

#[test]
fn a_font_that_states_no_cap_height_is_measured_by_its_h() {
    near(restated(0.0).0.cap_ratio(), Font::built_in().cap_ratio(), 1e-3);
}

#[test]
fn alignment_puts_an_end_of_the_ink_on_the_mark() {
    let font = Font::built_in();
    near(font.set_title("Harbour", 0.1, 0.2, Align::Left, None).bounds()[0], 0.0, 1e-9);
    near(font.set_title("Harbour", 0.1, 0.2, Align::Right, None).bounds()[2], 0.0, 1e-9);
}

#[test]
fn a_label_is_flush_with_its_line() {
    let font = Font::built_in();
    let label = Label { text: "I", size: 0.03, rise: 0.1056 };
    let block = font.set_title("HELM", 0.075, 0.0, Align::Center, Some(label));
    near(block.bounds()[1], -0.1056 - 0.015, 1e-4);
    // On a display that ends above the line, only the label shows.
    let only_label = block.fill([500.0, 500.0], 1000.0, [1000, 440]);
    near(only_label.left.into(), 500.0 + 1000.0 * plain(&font, "HELM", 0.075).bounds()[0], 1.0);
}

#[test]
fn tracking_goes_between_letters_and_leaves_accents_alone() {
    let font = Font::built_in();
    let width = |text, tracking| font.set_title(text, font.cap_ratio(), tracking, Align::Left, None).bounds()[2];
    near(width("HHHH", 0.25) - width("HHHH", 0.0), 0.75, 1e-6);
    near(width("Hq\u{301}H", 0.25) - width("Hq\u{301}H", 0.0), 0.5, 1e-6);
}

#[test]
fn text_is_shaped_and_is_never_markup() {
    let font = Font::built_in();
    let draw = |text| plain(&font, text, 0.05).fill([200.0, 50.0], 400.0, [400, 100]);
    assert_eq!(draw("e\u{301}"), draw("é"));
    assert_ne!(draw("<b>x</b>"), draw("x"));
    assert_ne!(draw("&amp;"), draw("&"));
    assert_eq!(plain(&font, "Žluťoučký Ωμέγα Щука — “ok”", 0.1).missing(), [' '; 0]);
    assert_eq!(plain(&font, "a \u{10FFFD} b\u{2029}שלום\u{1c}x \u{10FFFD}", 0.1).missing().last(), Some(&'\u{10FFFD}'));
}

#[test]
fn ink_follows_the_origin_by_fractions_of_a_pixel() {
    let block = plain(&Font::built_in(), "Slow drift", 0.05);
    let (area, start) = ink(&block.fill([200.0, 50.0], 400.0, [400, 100]));
    let (moved_area, moved) = ink(&block.fill([200.3, 50.6], 400.0, [400, 100]));
    near(moved_area, area, 0.01 * area);
    near(moved[0] - start[0], 0.3, 0.05);
    near(moved[1] - start[1], 0.6, 0.05);
    assert!(ink(&block.outline([200.0, 50.0], 400.0, [400, 100], 0.005)).0 > area);
}

#[test]
fn masks_stay_on_the_display_at_any_size() {
    let block = plain(&Font::built_in(), "Edge", 0.1);
    for (origin, scale) in [(0.0, 500.0), (99.0, 500.0), (50.0, 1e5), (50.0, 1e30), (-1e9, 1.0), (f64::NAN, -1.0)] {
        let mask = block.fill([origin; 2], scale, [100, 100]);
        assert!(mask.left + mask.width <= 100 && mask.top + mask.height <= 100);
        assert_eq!(mask.coverage.len(), (mask.width * mask.height) as usize);
    }
}

#[test]
fn subtitles_stay_inside_the_safe_area() {
    let font = Font::built_in();
    let speech =
        "They say the light has not gone out in a hundred years, and I would rather it did not start tonight. ";
    for text in [speech.to_owned(), speech.repeat(60), "w".repeat(300), "jig\n".repeat(40)] {
        for aspect in [9.0 / 16.0, 4.0 / 3.0, 2.39] {
            let [left, top, right, bottom] = font.subtitle(&text, aspect).bounds();
            assert!(left >= -0.45 * aspect && right <= 0.45 * aspect && right > left, "{left}..{right} at {aspect}");
            assert!(top >= -0.95 && bottom <= -0.05, "{top}..{bottom} at {aspect}");
        }
    }
}

#[test]
fn wrapped_subtitles_have_even_lines() {
    let lines = Font::built_in().wrap("one two three four five six seven eight nine ten eleven twelve", 36.0);
    assert_eq!(lines.len(), 2);
    near(lines[0].width, lines[1].width, 5.0);
}

#[test]
fn bad_fonts_are_refused_with_the_cause() {
    let whole = include_bytes!("../../fonts/Inter-Medium.otf");
    for (bytes, cause) in
        [(&b"plain text"[..], "not a TrueType"), (b"wOF2....", "WOFF"), (&whole[..90_000], "truncated")]
    {
        let found = Font::load(Some(bytes.to_vec())).err().unwrap();
        assert!(found.contains(cause), "{found}");
    }
}
