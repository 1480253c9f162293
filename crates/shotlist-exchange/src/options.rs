//! What goes into an export or an import, and what comes out. Each format reads only the options that name it.

use crate::{Error, RotationOrder};
use shotlist::{Film, Rate};
use std::ops::Range;

/// How to export.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Export {
    /// The index of the one shot to export; `None` for the whole film.
    pub shot: Option<usize>,
    /// glTF: whether to write `.gltf` text with its data inside, rather than a `.glb`.
    pub text: bool,
    /// glTF: whether to add one more camera, which makes the cuts.
    pub cut_camera: bool,
    /// OTIO and EDL: the frame of the timeline on which the film starts.
    pub start: u32,
    /// OTIO and EDL: the path or URL of a render of the whole film. OTIO needs a URL, so there a path becomes a
    /// `file:` URL, starting from the working folder if it is relative.
    pub media: Option<String>,
    /// EDL: whether timecode is drop-frame.
    pub drop_frame: bool,
    /// chan: the index of the actor to export; `None` for the camera.
    pub actor: Option<usize>,
    /// chan: the number of the first line; `None` keeps the film's frame numbers.
    pub first_frame: Option<i32>,
    /// chan: the rotation order.
    pub order: RotationOrder,
}

impl Export {
    /// The indices of the shots to export.
    pub(crate) fn shots(&self, film: &Film) -> Result<Range<usize>, Error> {
        match self.shot {
            Some(shot) if shot >= film.shots().len() => Err(Error("the film has no such shot".into())),
            Some(shot) => Ok(shot..shot + 1),
            None => Ok(0..film.shots().len()),
        }
    }
}

/// A file to write.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exported {
    /// Its contents.
    pub bytes: Vec<u8>,
    /// What was changed or left out.
    pub warnings: Vec<String>,
}

/// How to import.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Import {
    /// The film's rate; `None` takes it from the file where that can be done, and is otherwise 24.
    pub rate: Option<Rate>,
    /// The film's aspect; `None` takes it from the file where that can be done, and is otherwise 16:9.
    pub aspect: Option<f64>,
    /// glTF: the name of the one camera to import; `None` for all.
    pub camera: Option<String>,
    /// glTF: the name of the one animation to play; `None` plays them all at once.
    pub animation: Option<String>,
    /// glTF: the file's path as the film should write it, to stand its geometry in the film as a set.
    pub set: Option<String>,
    /// chan: the rotation order.
    pub order: RotationOrder,
}

/// A film to write.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Imported {
    /// Its TOML.
    pub film: String,
    /// What was assumed or left out.
    pub warnings: Vec<String>,
}
