//! Nuke's `.chan`: a line for each frame, of `frame tx ty tz rx ry rz` and, for a camera, its vertical field of view.
//!
//! The file has no room for its rotation order, so both sides must be told the same one.

use crate::baked::{self, CameraSample, SampledShot};
use crate::{Error, Export, Exported, Import, Imported};
use shotlist::{Pose, Stage, limits};
use shotlist_math::lens::FOV_RANGE;
use shotlist_math::rotation;

const COLUMNS: [&str; 8] = ["frame", "tx", "ty", "tz", "rx", "ry", "rz", "the field of view"];
/// No more of a line than this is split up, so that one endless line cannot fill the memory.
const MOST_WORDS: usize = 10_000;
/// A step this many times the size of the steps on both sides of it is a cut.
const LEAP: f64 = 10.0;

/// The camera's move, or an actor's, on every frame.
pub fn export(stage: &Stage, export: &Export) -> Result<Exported, Error> {
    let film = stage.film();
    let (shots, rate) = (&film.shots()[export.shots(film)?], film.rate());
    if export.actor.is_some_and(|actor| actor >= film.actors().len()) {
        return Err(Error("the film has no such actor".into()));
    }
    let frames = rate.frames_before(shots[0].start)..rate.frames_before(shots[shots.len() - 1].end);
    if frames.is_empty() || frames.end - frames.start > baked::MOST_SAMPLES as i64 {
        return Err(Error(format!(
            "there are {} frames; expected 1 to {}",
            frames.end - frames.start,
            baked::MOST_SAMPLES
        )));
    }
    let shift = export.first_frame.map_or(0, |first| i64::from(first) - frames.start);
    let (mut frame, mut text, mut before) = (stage.frame(), String::new(), None);
    for number in frames {
        stage.sample(rate.time_of(number), &mut frame);
        let pose = export.actor.map_or(frame.camera, |actor| frame.actors[actor].pose);
        let cut = film.shots()[frame.shot].start > rate.time_of(number - 1);
        let angles = export.order.angles(pose.rotation, before.filter(|_| !cut));
        before = Some(angles);
        text += &(number + shift).to_string();
        for value in pose.position.into_iter().chain(angles).chain(export.actor.is_none().then_some(frame.lens.fov)) {
            text += &format!("\t{}", baked::tidy(value, 9));
        }
        text.push('\n');
    }
    Ok(Exported { bytes: text.into_bytes(), warnings: Vec::new() })
}

/// A film whose camera makes the move. Its first line is time 0, and a leap from one frame to the next starts a shot.
pub fn import(title: &str, bytes: &[u8], import: &Import) -> Result<Imported, Error> {
    let lines = parse(&shotlist::decode_text(bytes).map_err(|error| Error(error.to_string()))?)?;
    let rate = import.rate.unwrap_or_default();
    let first = lines.first().ok_or_else(|| Error("it has no frames".into()))?[0];
    let sample = |line: &Vec<f64>| CameraSample {
        at: rate.time_at(line[0] - first),
        pose: Pose::new([line[1], line[2], line[3]], import.order.rotation([line[4], line[5], line[6]])),
        fov: line.get(7).copied().unwrap_or(45.0),
    };
    let mut samples: Vec<CameraSample> = lines.iter().map(sample).collect();
    samples.dedup_by_key(|sample| sample.at);
    let end = samples[samples.len() - 1].at + rate.time_of(1);

    let mut starts: Vec<usize> = (0..samples.len()).filter(|&index| index == 0 || is_cut(&samples, index)).collect();
    starts.push(samples.len());
    let shot = |(index, span): (usize, &[usize])| {
        let (start, end) = (samples[span[0]].at, samples.get(span[1]).map_or(end, |next| next.at));
        let samples = samples[span[0]..span[1]].iter().map(|sample| CameraSample { at: sample.at - start, ..*sample });
        SampledShot { name: format!("shot {}", index + 1), length: end - start, samples: samples.collect() }
    };
    let shots: Vec<SampledShot> = starts.windows(2).enumerate().map(shot).collect();
    let note = format!("From a .chan file, read in the rotation order {}. Time 0 is its frame {first}.", import.order);
    let film = baked::FilmHeader { title, note: &note, rate, aspect: import.aspect, set: None }.write(&shots)?;
    let lensless =
        (lines[0].len() < 8).then(|| "it has no column for the field of view, so the lens is 45°".to_owned());
    Ok(Imported { film, warnings: lensless.into_iter().collect() })
}

fn is_cut(samples: &[CameraSample], index: usize) -> bool {
    let step = |index: usize| {
        let (from, to) = (samples.get(index.checked_sub(1)?)?, samples.get(index)?);
        let metres = glam::DVec3::from(from.pose.position).distance(to.pose.position.into());
        let changes = [metres, rotation::between(from.pose.rotation, to.pose.rotation), (to.fov - from.fov).abs()];
        Some((changes, (to.at - from.at).seconds()))
    };
    let (Some(before), Some(own), Some(after)) = (step(index - 1), step(index), step(index + 1)) else { return false };
    // A camera that creeps and then twitches has not been cut.
    let least = [0.5, 5.0, 5.0];
    (0..3).any(|i| own.0[i] > least[i] && own.0[i] / own.1 > LEAP * (before.0[i] / before.1).max(after.0[i] / after.1))
}

fn parse(text: &str) -> Result<Vec<Vec<f64>>, Error> {
    let mut lines: Vec<Vec<f64>> = Vec::new();
    for (index, line) in text.replace("\r\n", "\n").split(['\n', '\r']).enumerate() {
        let fail = |cause: String| Err(Error(format!("line {}: {cause}", index + 1)));
        let words = words(line.split('#').next().unwrap_or_default());
        let is_heading =
            lines.is_empty() && index < 20 && words.first().is_some_and(|word| word.starts_with(char::is_alphabetic));
        if words.is_empty() || is_heading {
            continue;
        }
        let expected = lines.first().map_or(7..=8, |first| first.len()..=first.len());
        if !expected.contains(&words.len()) {
            let expected = lines.first().map_or("7 or 8".into(), |first| format!("{} as above", first.len()));
            return fail(format!(
                "{} columns; expected {expected}: frame tx ty tz rx ry rz, then any field of view",
                words.len()
            ));
        }
        let mut numbers = Vec::new();
        for (word, column) in words.iter().zip(COLUMNS) {
            match word.replace(',', ".").replace('\u{2212}', "-").parse::<f64>() {
                Ok(number) if number.abs() <= limits::NUMBER => numbers.push(number),
                _ => {
                    return fail(format!(
                        "{column} is `{}`; expected a number",
                        word.chars().take(40).collect::<String>()
                    ));
                }
            }
        }
        if let Some(fov) = numbers.get(7).filter(|fov| !(FOV_RANGE[0]..=FOV_RANGE[1]).contains(*fov)) {
            return fail(format!(
                "the field of view is {fov}; expected degrees, from {} to {}",
                FOV_RANGE[0], FOV_RANGE[1]
            ));
        }
        if let Some(before) = lines.last().filter(|before| before[0] >= numbers[0]) {
            return fail(format!("frame {} follows frame {}: frames must rise", numbers[0], before[0]));
        }
        if lines.len() >= baked::MOST_SAMPLES {
            return fail(format!("a move may have {} frames at most", baked::MOST_SAMPLES));
        }
        if lines.first().is_some_and(|first| numbers[0] - first[0] > 1e7) {
            return fail(format!("frame {} is too far from the first; a move may span 10000000 frames", numbers[0]));
        }
        lines.push(numbers);
    }
    Ok(lines)
}

/// A line's columns. Where spaces or semicolons alone give enough of them, a comma is a decimal comma.
fn words(line: &str) -> Vec<&str> {
    let split = |commas: bool| -> Vec<&str> {
        let words = line.split(|c: char| c.is_whitespace() || c == ';' || (commas && c == ','));
        words.map(|word| word.trim_matches([',', '"'])).filter(|word| !word.is_empty()).take(MOST_WORDS).collect()
    };
    Some(split(false)).filter(|words| words.len() > 1).unwrap_or_else(|| split(true))
}
