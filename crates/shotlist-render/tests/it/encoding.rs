//! Files are right, and appear whole or not at all. `.ci/checks/video.sh` has ffmpeg read them too.

use openh264::formats::YUVSource;
use shotlist::Rate;
use shotlist_render::{Draft, Encoder, Encoding, Format, write_whole};
use std::fs;
use std::path::Path;

const SIZE: [u32; 2] = [63, 35];

fn ntsc() -> Rate {
    Rate::new(24_000, 1001).unwrap()
}

fn color(frame: u32) -> [u8; 3] {
    [200, (frame * 4) as u8, 40]
}

fn begin(file: &Path, encoding: Encoding, frames: u32) -> Encoder {
    let mut encoder = Encoder::create(file, encoding).unwrap();
    for frame in 0..frames {
        encoder.push(&color(frame).repeat((SIZE[0] * SIZE[1]) as usize)).unwrap();
    }
    encoder
}

fn listing(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn assert_close(found: &[u8], expected: [u8; 3], within: u8) {
    assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= within), "expected {expected:?}, found {found:?}");
}

#[test]
fn an_mp4_has_the_exact_rate_and_decodes_to_its_pictures() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("new folder/film.mp4");
    begin(&file, Encoding::new(Format::Mp4, SIZE, ntsc()), 60).finish().unwrap();

    let mut movie = mp4::read_mp4(fs::File::open(&file).unwrap()).unwrap();
    let track = &movie.tracks()[&1];
    assert_eq!((track.width(), track.height(), track.timescale(), track.sample_count()), (64, 36, 24_000, 60));
    let mut decoder = openh264::decoder::Decoder::new().unwrap();
    for unit in [track.sequence_parameter_set(), track.picture_parameter_set()] {
        decoder.decode(&[&[0, 0, 1], unit.unwrap()].concat()).unwrap();
    }
    for frame in 0..60 {
        let sample = movie.read_sample(1, frame + 1).unwrap().unwrap();
        assert_eq!((sample.start_time, sample.duration), (u64::from(frame) * 1001, 1001));
        let picture = decoder.decode(&[&[0, 0, 1], &sample.bytes[4..]].concat()).unwrap().unwrap();
        let [r, g, b] = color(frame).map(f64::from);
        let luma = 16.0 + (0.2126 * r + 0.7152 * g + 0.0722 * b) * 219.0 / 255.0;
        assert!((f64::from(picture.y()[35 * picture.strides().0 + 63]) - luma).abs() < 2.5, "frame {frame}");
    }
}

#[test]
fn an_mp4_declares_a_level_that_allows_its_size_and_rate() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("film.mp4");
    // 1080p has 8160 macroblocks. H.264's level 4 decodes 245,760 a second, 4.2 decodes 522,240, 5.1 decodes 983,040,
    // 5.2 decodes 2,073,600, and 6 decodes 4,177,920.
    for (fps, level) in [(30, 40), (60, 42), (120, 51), (240, 52), (300, 60)] {
        let encoding = Encoding::new(Format::Mp4, [1920, 1080], Rate::new(fps, 1).unwrap());
        let mut encoder = Encoder::create(&file, encoding).unwrap();
        encoder.push(&vec![90; 1920 * 1080 * 3]).unwrap();
        encoder.finish().unwrap();
        let movie = mp4::read_mp4(fs::File::open(&file).unwrap()).unwrap();
        assert_eq!(movie.tracks()[&1].sequence_parameter_set().unwrap()[3], level, "at {fps} fps");
    }
}

#[test]
fn a_gif_keeps_time_and_colour() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("film.gif");
    for (fps, frames) in [(24, 12), (60, 25)] {
        begin(&file, Encoding::new(Format::Gif, SIZE, Rate::new(fps, 1).unwrap()), fps / 2).finish().unwrap();
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let found: Vec<_> =
            options.read_info(fs::File::open(&file).unwrap()).unwrap().into_iter().map(Result::unwrap).collect();
        assert_eq!((found.len(), found.iter().map(|frame| frame.delay).sum()), (frames, 50u16));
        found[0].buffer.chunks(4).for_each(|pixel| assert_close(pixel, color(0), 8));
    }
}

#[test]
fn a_gif_paints_only_what_has_changed_and_keeps_few_colours_exactly() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("film.gif");
    let first: Vec<[u8; 3]> = (0..SIZE[0] * SIZE[1]).map(|at| [(at % 255) as u8, 7, 99]).collect();
    let mut last = first.clone();
    last[20 * SIZE[0] as usize + 5] = [1, 2, 3];
    let mut encoder = Encoder::create(&file, Encoding::new(Format::Gif, SIZE, Rate::new(25, 1).unwrap())).unwrap();
    for picture in [&first, &first, &last] {
        encoder.push(picture.as_flattened()).unwrap();
    }
    encoder.finish().unwrap();

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let (mut canvas, mut painted) = (vec![[0; 3]; first.len()], Vec::new());
    let frames = options.read_info(fs::File::open(&file).unwrap()).unwrap().into_iter().map(Result::unwrap);
    for (frame, expected) in frames.zip([&first, &first, &last]) {
        let [left, top, width] = [frame.left, frame.top, frame.width].map(usize::from);
        for (at, pixel) in frame.buffer.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            canvas[(top + at / width) * SIZE[0] as usize + left + at % width].copy_from_slice(&pixel[..3]);
        }
        assert!(canvas == *expected && frame.delay == 4);
        painted.push([frame.width, frame.height]);
    }
    assert_eq!(painted, [[63, 35], [1, 1], [63, 1]]);
}

#[test]
fn frames_are_numbered_and_join_what_is_in_their_folder() {
    let folder = tempfile::tempdir().unwrap();
    let frames = folder.path().join("frames/");
    for first_frame in [7, 8] {
        let mut encoding = Encoding::new(Format::Frames, SIZE, ntsc());
        encoding.first_frame = first_frame;
        begin(&frames, encoding, 2).finish().unwrap();
    }
    assert_eq!(listing(&frames), ["00007.png", "00008.png", "00009.png"]);
    assert_eq!(image::open(frames.join("00008.png")).unwrap().into_rgb8().get_pixel(62, 34).0, color(0));
}

#[test]
fn unfinished_output_leaves_no_trace() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old"), "kept").unwrap();
    for (name, format) in [("old", Format::Mp4), ("old", Format::Gif), ("a/b.png", Format::Png), (".", Format::Frames)]
    {
        drop(begin(&folder.path().join(name), Encoding::new(format, SIZE, ntsc()), 1));
        assert!(begin(&folder.path().join(name), Encoding::new(format, SIZE, ntsc()), 0).finish().is_err());
        assert_eq!(listing(folder.path()), ["old"]);
        assert_eq!(fs::read(folder.path().join("old")).unwrap(), b"kept");
    }
}

#[test]
fn a_finished_render_that_cannot_take_its_name_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().canonicalize().unwrap().join(name);
    fs::write(path("v1.2 (new).mp4"), "kept").unwrap();
    let encoder = begin(&path("v1.2.mp4"), Encoding::new(Format::Mp4, SIZE, ntsc()), 5);
    // No system lets a file replace a folder.
    fs::create_dir(path("v1.2.mp4")).unwrap();
    let error = encoder.finish().unwrap_err().to_string();
    assert!(
        error.ends_with(&format!("the finished file is kept as {}", path("v1.2 (new 2).mp4").display())),
        "{error}"
    );
    let movie = mp4::read_mp4(fs::File::open(path("v1.2 (new 2).mp4")).unwrap()).unwrap();
    assert_eq!(movie.tracks()[&1].sample_count(), 5);
    assert_eq!(listing(folder.path()), ["v1.2 (new 2).mp4", "v1.2 (new).mp4", "v1.2.mp4"]);
    assert_eq!(fs::read(path("v1.2 (new).mp4")).unwrap(), b"kept");

    fs::create_dir_all(path("frames/00001.png")).unwrap();
    let error = begin(&path("frames"), Encoding::new(Format::Frames, SIZE, ntsc()), 2).finish().unwrap_err();
    assert!(error.cause.ends_with("frames (new)"), "{error}");
    assert_eq!(listing(&path("frames/frames (new)")), ["00000.png", "00001.png"]);
}

#[test]
fn impossible_targets_are_refused_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("locked.srt");
    write_whole(&file, b"kept").unwrap();
    let mut permissions = fs::metadata(&file).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&file, permissions).unwrap();
    assert!(Draft::file(&file).unwrap_err().to_string().ends_with("locked.srt: it is read-only"));
    assert!(Draft::file(folder.path()).is_err() && Draft::folder(&file).is_err());
    assert!(Draft::file(&file.join("inside.png")).is_err());
    assert_eq!(listing(folder.path()), ["locked.srt"]);
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through_and_permissions_stay() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("real"), folder.path().join("link"));
    fs::write(&real, "old").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();
    write_whole(&link, b"new").unwrap();
    assert_eq!(
        (fs::read(&real).unwrap(), fs::metadata(&real).unwrap().permissions().mode() & 0o777),
        (b"new".to_vec(), 0o640)
    );
}
