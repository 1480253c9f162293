//! The edit in whole frames, as editors count it.

use crate::{Error, Export};
use shotlist::Film;
use std::ops::Range;

/// The shots that are exported, with the cues that fall in them.
pub(crate) struct Cut<'a> {
    pub clips: Vec<Clip<'a>>,
    pub warnings: Vec<String>,
}

/// A shot, over the film frames that show it.
pub(crate) struct Clip<'a> {
    pub name: &'a str,
    pub frames: Range<i64>,
    /// How many of its frames still show some of the clip before.
    pub dissolve: i64,
    /// Each cue's name, on the frame that first shows it.
    pub markers: Vec<(i64, &'a str)>,
}

impl<'a> Cut<'a> {
    /// A cut or a cue between two frames is first seen on the later one.
    pub fn new(film: &'a Film, export: &Export) -> Result<Self, Error> {
        let frame = |time| film.rate().frames_before(time);
        let (mut clips, mut warnings) = (Vec::<Clip>::new(), Vec::new());
        let shots = &film.shots()[export.shots(film)?];
        for shot in shots {
            let frames = frame(shot.start)..frame(shot.end);
            if frames.is_empty() {
                warnings.push(format!("the shot `{}` falls between two frames, so it is left out", shot.name));
                continue;
            }
            let dissolve =
                if clips.is_empty() { 0 } else { frame(shot.start + shot.dissolve).min(frames.end) - frames.start };
            clips.push(Clip { name: &shot.name, frames, dissolve, markers: Vec::new() });
        }
        let last = clips.last().ok_or_else(|| Error("the shot is too short to have a frame".into()))?.frames.end - 1;

        let (start, end) = (shots[0].start, shots[shots.len() - 1].end);
        let mut cues: Vec<_> =
            film.cues().iter().flat_map(|cue| cue.times.iter().map(|&time| (time, &*cue.name))).collect();
        cues.retain(|&(time, _)| (start..end).contains(&time) || (time == end && end == film.length()));
        cues.sort();
        for (time, name) in cues {
            let frame = frame(time).min(last);
            let clip = clips.partition_point(|clip| clip.frames.end <= frame);
            clips[clip].markers.push((frame, name));
        }
        Ok(Self { clips, warnings })
    }

    /// The film frame on which it starts.
    pub fn first(&self) -> i64 {
        self.clips[0].frames.start
    }
}
