//! One track against another, as signed errors in bands.

mod band;
mod channel;
mod plot;
mod shift;

pub use band::Band;
pub use channel::Tolerance;
pub use shift::Shift;

use crate::{Fault, Row, Track};
use channel::Channel;
use std::ops::Range;

/// What to compare, and how strictly.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Terms {
    /// Frame n of ours is frame n + `offset` of the reference.
    pub offset: i32,
    /// Named runs of our frames, such as the shots. With none, all the frames are one section.
    pub sections: Vec<(String, Range<i64>)>,
    /// What passes.
    pub tolerance: Tolerance,
}

/// How a track differs from a reference. Every error is ours less the reference's, and every frame number is ours.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The sections that have any frame in both tracks.
    pub sections: Vec<Section>,
    /// The shifts in time that fit all the sections best.
    pub shifts: Vec<Shift>,
    /// The largest share of a picture that is burnt out, and its frame: in ours, then in the reference.
    pub clipped: [Option<(f64, i64)>; 2],
    series: Vec<Series>,
}

/// A named run of frames.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Section {
    /// Its name.
    pub name: String,
    /// From its first frame in both tracks to just after its last.
    pub frames: Range<i64>,
    /// How many of its frames both tracks examined.
    pub count: usize,
    /// The frames on which the subject is in only one of the tracks.
    pub missing: Vec<i64>,
    /// Whether those are more than is allowed.
    pub too_many_missing: bool,
    /// How many frames were left out because the reference's row is transient.
    pub skipped: usize,
    /// For each measurement in turn, the runs over which its error keeps its sign.
    pub bands: Vec<Band>,
    /// The shifts in time that fit this section best.
    pub shifts: Vec<Shift>,
}

impl Section {
    /// Whether every band is within its tolerance, and few enough frames have the subject on one side only.
    pub fn passed(&self) -> bool {
        !self.too_many_missing && self.bands.iter().all(|band| band.passed)
    }
}

/// One frame that both tracks examined.
#[derive(Clone, Copy)]
struct Pairing<'a> {
    frame: i64,
    /// Ours and the reference's.
    rows: [Option<&'a Row>; 2],
    /// Whether the reference's subject is a false reading.
    doubted: bool,
}

impl Pairing<'_> {
    fn values(&self, channel: &Channel) -> [Option<f64>; 2] {
        self.rows.map(|row| channel.read(row.filter(|_| !self.doubted || channel.is_light())?))
    }
}

/// One measurement's values on each frame, ours and the reference's, for plotting.
#[derive(Clone, Debug)]
struct Series {
    channel: Channel,
    tolerance: f64,
    values: Vec<(i64, [Option<f64>; 2])>,
}

impl Comparison {
    /// Compares the frames that both tracks examined.
    pub fn new(ours: &Track, reference: &Track, terms: &Terms) -> Self {
        let everything = [("all".to_owned(), 0..i64::MAX)];
        let named = if terms.sections.is_empty() { &everything[..] } else { &terms.sections };
        let mut pairings = pair(ours, reference, terms.offset.into());
        pairings.retain(|pairing| named.iter().any(|(_, frames)| frames.contains(&pairing.frame)));
        let channels = Channel::shared(ours, reference);
        let shifts = |pairings: &[Pairing]| shift::best(ours, pairings, &channels, &terms.tolerance);

        let section = |(name, frames): &(String, Range<i64>)| {
            let [from, to] = [frames.start, frames.end].map(|frame| pairings.partition_point(|p| p.frame < frame));
            let pairings = pairings.get(from..to)?;
            let lopsided = |pairing: &&Pairing| {
                let [ours, theirs] = pairing.rows.map(|row| row.is_some_and(|row| row.subject.is_some()));
                ours != theirs && !pairing.doubted
            };
            let missing: Vec<i64> = pairings.iter().filter(lopsided).map(|pairing| pairing.frame).collect();
            Some(Section {
                name: name.clone(),
                frames: pairings.first()?.frame..pairings.last()?.frame + 1,
                count: pairings.len(),
                too_many_missing: missing.len() as f64 > terms.tolerance.missing * pairings.len() as f64,
                missing,
                skipped: pairings.iter().filter(|pairing| pairing.doubted).count(),
                bands: channels.iter().flat_map(|channel| band::split(pairings, channel, &terms.tolerance)).collect(),
                shifts: shifts(pairings),
            })
        };
        let peak = |side: usize| {
            let shares = pairings.iter().filter_map(|pairing| Some((pairing.rows[side]?.clipped?, pairing.frame)));
            shares.reduce(|peak, share| if share.0 > peak.0 { share } else { peak })
        };
        let series = |channel: &Channel| Series {
            channel: channel.clone(),
            tolerance: terms.tolerance.of(channel),
            values: pairings.iter().map(|pairing| (pairing.frame, pairing.values(channel))).collect(),
        };
        Self {
            sections: named.iter().filter_map(section).collect(),
            shifts: shifts(&pairings),
            clipped: [peak(0), peak(1)],
            series: channels.iter().map(series).collect(),
        }
    }

    /// Whether there was anything that both tracks had measured.
    pub fn compared_anything(&self) -> bool {
        self.sections.iter().flat_map(|section| &section.bands).any(|band| band.count > 0)
    }

    /// Whether every band is within its tolerance. A comparison of nothing does not pass.
    pub fn passed(&self) -> bool {
        self.compared_anything() && self.sections.iter().all(Section::passed)
    }
}

fn pair<'a>(ours: &'a Track, reference: &'a Track, offset: i64) -> Vec<Pairing<'a>> {
    let transients = |track: &Track| -> Vec<i64> {
        let rows = track.rows.iter().zip(track.fatal_faults());
        rows.filter(|(_, fault)| *fault == Some(Fault::Transient)).map(|(row, _)| row.frame).collect()
    };
    let (examined, our_transients, their_transients) = (reference.examined(), transients(ours), transients(reference));
    let shared = ours.examined().into_iter().filter(|frame| examined.binary_search(&(frame + offset)).is_ok());
    shared
        .map(|frame| Pairing {
            frame,
            rows: [ours.row(frame), reference.row(frame + offset)],
            // A baseline has no false readings, and what is transient in both tracks is simply fast.
            doubted: !reference.is_baseline()
                && their_transients.binary_search(&(frame + offset)).is_ok()
                && our_transients.binary_search(&frame).is_err(),
        })
        .collect()
}
