//! A video, decoded by ffmpeg.

use super::cadence::Cadence;
use super::{Progress, name_of};
use crate::{Detector, Error, Row, Selection, Track};
use shotlist_math::Rate;
use std::ffi::OsString;
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::path::Path;
use std::process::{Command, Stdio};

const LONGEST_SIDE: u32 = 16_384;
/// The rate is judged from this many frames at the start of a video.
const FRAMES_PROBED: usize = 20_000;

/// The measurements of the pictures that ffmpeg decoded.
#[derive(Default)]
struct Decoded {
    rows: Vec<Row>,
    size: [u32; 2],
    /// How many frames there were, if the end was reached.
    length: Option<i64>,
}

impl Track {
    /// Measures a video file, which needs `ffmpeg` on the path. With a `rate`, frames are dropped or repeated to reach it.
    /// A video whose frames are unevenly spaced is resampled to its usual rate, and the track's `caveats` say so.
    pub fn of_video(
        file: &Path,
        frames: &Selection,
        rate: Option<Rate>,
        detector: &Detector,
        progress: Progress,
    ) -> Result<Self, Error> {
        let fail = |cause: String| Error::in_file(file, cause);
        std::fs::File::open(file).map_err(|error| fail(error.to_string()))?;
        let (cadence, own_length) = probe(file).unwrap_or_default();
        let rate = rate.or(cadence.map(|cadence| cadence.rate));
        let own_length = own_length.filter(|_| cadence.is_some_and(|own| own.is_even && Some(own.rate) == rate));
        // Frame 0 is the first picture, wherever the sound starts, and pixels are made square.
        let resample = rate.map(|rate| format!(",fps={rate}")).unwrap_or_default();
        let mut child = reading("ffmpeg", file)
            .args(["-nostdin", "-map", "0:v:0", "-vf", &format!("setpts=PTS-STARTPTS{resample},scale=iw*sar:ih")])
            .args(["-pix_fmt", "rgb24", "-c:v", "ppm", "-f", "image2pipe", "-"])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(|error| match error.kind() {
                ErrorKind::NotFound => {
                    fail("reading a video needs ffmpeg: install it, or give a folder of frames".into())
                }
                _ => fail(format!("cannot run ffmpeg: {error}")),
            })?;
        let (pictures, mut messages) = child.stdout.take().zip(child.stderr.take()).expect("both were piped");
        let total = own_length.map(|length| length.min(frames.range.end) as u64);
        let (decoded, complaint, status) = std::thread::scope(|scope| {
            let listener = scope.spawn(move || {
                let mut text = Vec::new();
                let _ = messages.by_ref().take(4096).read_to_end(&mut text);
                let _ = std::io::copy(&mut messages, &mut std::io::sink());
                String::from_utf8_lossy(&text).lines().next().map(str::to_owned)
            });
            let mut pictures = BufReader::new(pictures);
            let decoded = read(&mut pictures, frames, detector, &|done| progress(done, total));
            if !decoded.as_ref().is_ok_and(|decoded| decoded.length.is_some()) {
                let _ = child.kill();
            }
            let status = child.wait();
            (decoded, listener.join().ok().flatten(), status)
        });
        // ffmpeg carries on past damage, but every later frame may then have the wrong number.
        if let Some(complaint) = complaint {
            let cause =
                complaint.split_once("] ").filter(|_| complaint.starts_with('[')).map_or(&*complaint, |(_, c)| c);
            return Err(fail(format!("ffmpeg cannot read it as a whole video: {cause}")));
        }
        let decoded = decoded.map_err(fail)?;
        if decoded.length.is_some() && !status.is_ok_and(|status| status.success()) {
            return Err(fail("ffmpeg stopped before the end".into()));
        }
        if decoded.rows.is_empty() {
            return Err(fail(format!(
                "none of its {} frames was asked for",
                decoded.length.or(own_length).unwrap_or(0)
            )));
        }
        let mut track = detector.track(name_of(file), decoded.size, decoded.rows);
        if let Some(rate) = rate.filter(|_| cadence.is_some_and(|own| !own.is_even)) {
            track.caveats.push(format!("The video's frames are unevenly spaced, so it was resampled to {rate} fps."));
        }
        Ok(Self { frames: decoded.length.or(own_length), rate, ..track })
    }
}

/// A command that reads a local file and nothing else, whatever the file is called or refers to.
fn reading(program: &str, file: &Path) -> Command {
    let mut input = OsString::from("file:");
    input.push(file);
    let mut command = Command::new(program);
    command.args(["-v", "error", "-protocol_whitelist", "file", "-i"]).arg(input).stdin(Stdio::null());
    command
}

/// The frame rate and the count of frames, as far as ffprobe is there to tell.
fn probe(file: &Path) -> Option<(Option<Cadence>, Option<i64>)> {
    let (entries, start) = ("stream=r_frame_rate,nb_frames:packet=pts_time", format!("%+#{FRAMES_PROBED}"));
    let query = ["-select_streams", "v:0", "-show_entries", entries, "-read_intervals", &start, "-of", "json"];
    let report: serde_json::Value =
        serde_json::from_slice(&reading("ffprobe", file).args(query).output().ok()?.stdout).ok()?;
    let field = |name: &str| report["streams"][0][name].as_str();
    let length = field("nb_frames").and_then(|count| count.parse().ok());
    let time =
        |packet: &serde_json::Value| packet["pts_time"].as_str()?.parse().ok().filter(|time: &f64| time.is_finite());
    // Some containers, such as AVI, give only some frames a time. They have one fixed rate.
    let times: Option<Vec<f64>> = report["packets"].as_array().and_then(|packets| packets.iter().map(time).collect());
    let mut times = times.unwrap_or_default();
    if times.len() == FRAMES_PROBED {
        // Frames are stored out of order, so the last few that were read may have others missing between them.
        times.sort_by(f64::total_cmp);
        times.truncate(FRAMES_PROBED - 32);
    }
    Some((
        Cadence::judge(field("r_frame_rate").and_then(Rate::parse), times),
        length.filter(|n| (1..=crate::track::LAST_FRAME).contains(n)),
    ))
}

fn read(
    pictures: &mut impl BufRead,
    frames: &Selection,
    detector: &Detector,
    progress: &dyn Fn(u64),
) -> Result<Decoded, String> {
    let (mut decoded, mut rgb) = (Decoded::default(), Vec::new());
    for frame in 0..frames.range.end {
        // A PPM header is three lines: "P6", the size, and "255".
        let mut header = String::new();
        for _ in 0..3 {
            pictures.by_ref().take(32).read_line(&mut header).map_err(|error| error.to_string())?;
        }
        if header.is_empty() {
            decoded.length = Some(frame);
            break;
        }
        let sides: Vec<u32> = header.split_whitespace().skip(1).filter_map(|side| side.parse().ok()).collect();
        let &[width @ 1..=LONGEST_SIDE, height @ 1..=LONGEST_SIDE, 255] = sides.as_slice() else {
            return Err(format!("frame {frame} is not a picture of up to {LONGEST_SIDE} pixels each way"));
        };
        decoded.size = [width, height];
        rgb.resize(3 * width as usize * height as usize, 0);
        pictures.read_exact(&mut rgb).map_err(|_| format!("ffmpeg stopped in the middle of frame {frame}"))?;
        if frames.contains(frame) {
            decoded.rows.push(detector.measure(frame, decoded.size, &rgb).map_err(|error| error.to_string())?);
        }
        progress(frame as u64 + 1);
    }
    Ok(decoded)
}
