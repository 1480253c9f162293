//! What is in a model or a sound.

use crate::project::AssetKind;
use crate::version::Version;
use serde::Serialize;
use shotlist::{Model, World};

/// A line's waveform has this many columns, and covers this many seconds at most.
const COLUMNS: usize = 100;
const LONGEST: usize = 120;

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Contents {
    /// Each one's name and seconds.
    clips: Vec<(String, f64)>,
    nodes: Vec<String>,
    /// A model's least and greatest corner.
    bounds: Option<[[f64; 3]; 2]>,
    /// Whether it has the bones to be a character.
    humanoid: bool,
    /// A sound's seconds.
    length: Option<f64>,
}

/// `name` is that of a file in the library.
pub fn contents(version: &Version, name: &str) -> Result<Contents, String> {
    // These are not kept, since nothing watches a file that the film does not use.
    let (file, assets) = (version.workshop.project.find(name)?, shotlist_scene::Assets::new());
    if AssetKind::of(&file) != Some(AssetKind::Model) {
        return Ok(Contents {
            length: assets.sound_length(&file).map_err(|cause| format!("{name}: {cause}"))?,
            ..Contents::default()
        });
    }
    let model = assets.gltf(&file).map_err(|error| format!("{name}: {}", error.cause))?;
    let [bones, _] = shotlist::inspect::standard_names(model.clone());
    let humanoid =
        ["hips", "head", "left-foot", "right-hand"].iter().all(|bone| bones.iter().any(|found| found.0 == *bone));
    Ok(Contents {
        clips: model.clips().to_vec(),
        nodes: model.bones().to_vec(),
        bounds: Some(model.bounds()),
        humanoid,
        length: None,
    })
}

/// The loudest sample in each column of a line's recording, given that file's name as the outline has it.
pub fn voice(version: &Version, name: &str) -> Option<Vec<f32>> {
    let file = version
        .film()
        .script(false)
        .into_iter()
        .filter_map(|line| line.delivery.voice)
        .find(|file| version.file_name(file) == name)?;
    let (mut sound, mut frames) = (version.workshop.assets.sound(&file).ok()?, Vec::new());
    while frames.len() < LONGEST * sound.rate() as usize && sound.read(&mut frames).ok()? {}
    let peak = |column: &[[f32; 2]]| column.as_flattened().iter().fold(0.0, |most, sample| sample.abs().max(most));
    Some(frames.chunks(frames.len().div_ceil(COLUMNS).max(1)).map(peak).collect())
}
