//! The measurements that are compared, and how far each may be out.

use crate::{Row, Track};
use std::collections::BTreeSet;

/// The largest mean absolute error that a band may have. A single frame may be out by three times as much.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tolerance {
    /// Of the centroid, a title or a landmark, in shares of the frame.
    pub position: f64,
    /// Of the box's width, likewise.
    pub width: f64,
    /// Of the principal axis, in degrees.
    pub angle: f64,
    /// Of the mean luminance, out of 255.
    pub luminance: f64,
    /// Of the share of the picture that is burnt out.
    pub clipped: f64,
    /// The share of a section's frames on which only one of the tracks may have the subject, or a title.
    pub missing: f64,
}

impl Tolerance {
    /// For matching footage: differences that a viewer would notice side by side.
    pub const FOOTAGE: Self =
        Self { position: 0.03, width: 0.06, angle: 10.0, luminance: 10.0, clipped: 0.05, missing: 0.1 };
    /// For a film against its own baseline, where nothing should have moved.
    pub const BASELINE: Self =
        Self { position: 0.002, width: 0.002, angle: 1.0, luminance: 2.0, clipped: 0.01, missing: 0.0 };

    pub(super) fn of(&self, channel: &Channel) -> f64 {
        match channel {
            Channel::Centroid(_) | Channel::Landmark(..) => self.position,
            Channel::Width => self.width,
            Channel::Angle => self.angle,
            Channel::Luminance => self.luminance,
            Channel::Clipped => self.clipped,
        }
    }
}

impl Default for Tolerance {
    fn default() -> Self {
        Self::FOOTAGE
    }
}

/// One number of a row. Positions carry the index of their axis.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Channel {
    Centroid(usize),
    Width,
    Angle,
    Landmark(String, usize),
    Luminance,
    Clipped,
}

impl Channel {
    /// The channels that both tracks have. Two tracks that were measured alike share whatever either has, so that
    /// a title which has gone altogether is missed.
    pub fn shared(ours: &Track, reference: &Track) -> Vec<Self> {
        let [mut names, mut theirs] = [ours, reference].map(landmark_names);
        // A name that the reference has in another letter case is the same channel, and keeps our spelling.
        let capitals: BTreeSet<String> = names.iter().map(|name| name.to_uppercase()).collect();
        theirs.retain(|name| !capitals.contains(&name.to_uppercase()));
        names.append(&mut theirs);
        let marks = names.into_iter().flat_map(|name| [0, 1].map(|axis| Self::Landmark(name.clone(), axis)));
        let all = [Self::Centroid(0), Self::Centroid(1), Self::Width, Self::Angle].into_iter().chain(marks);
        let alike = ours.method.is_some() && ours.method == reference.method;
        let is_shared = |channel: &Self| {
            let [ours, theirs] =
                [ours, reference].map(|track| track.rows.iter().any(|row| channel.read(row).is_some()));
            if alike { ours || theirs } else { ours && theirs }
        };
        all.chain([Self::Luminance, Self::Clipped]).filter(is_shared).collect()
    }

    /// Its key in a track file.
    pub fn name(&self) -> String {
        match self {
            Self::Centroid(axis) => ["cx", "cy"][*axis].into(),
            Self::Width => "w".into(),
            Self::Angle => "angle".into(),
            Self::Landmark(name, axis) => format!("{name}_{}", ["x", "y"][*axis]),
            Self::Luminance => "luminance".into(),
            Self::Clipped => "clipped".into(),
        }
    }

    /// What a negative error means, and a positive one.
    pub fn meanings(&self) -> [&'static str; 2] {
        match self {
            Self::Centroid(axis) | Self::Landmark(_, axis) => [["left", "right"], ["high", "low"]][*axis],
            Self::Width => ["small", "large"],
            Self::Angle => ["anticlockwise", "clockwise"],
            Self::Luminance => ["dark", "bright"],
            Self::Clipped => ["less burnt", "burnt out"],
        }
    }

    pub fn is_light(&self) -> bool {
        matches!(self, Self::Luminance | Self::Clipped)
    }

    pub fn read(&self, row: &Row) -> Option<f64> {
        match self {
            Self::Centroid(axis) => Some(row.subject?.centroid[*axis]),
            Self::Width => Some(row.subject?.size[0]),
            Self::Angle => row.subject?.angle,
            Self::Landmark(name, axis) => Some(row.landmark(name)?[*axis]),
            Self::Luminance => row.luminance,
            Self::Clipped => row.clipped,
        }
    }

    /// Ours less the reference's. An axis has no front, so angles differ by 90° at most.
    pub fn error(&self, [ours, theirs]: [Option<f64>; 2]) -> Option<f64> {
        let error = ours? - theirs?;
        Some(if *self == Self::Angle { (error + 90.0).rem_euclid(180.0) - 90.0 } else { error })
    }
}

fn landmark_names(track: &Track) -> BTreeSet<&String> {
    track.rows.iter().flat_map(|row| row.landmarks.keys()).collect()
}
