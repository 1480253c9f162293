//! The cut as an OpenTimelineIO timeline.

use crate::cut::Cut;
use crate::{Error, Export, Exported, url};
use serde_json::{Value, json};
use shotlist::Film;
use std::ops::Range;

/// One video track with a clip for each shot, and a marker on the timeline for each cue.
///
/// A clip's source range is its frames in the film, so a render of the whole film is the media of every clip.
pub fn export(film: &Film, export: &Export) -> Result<Exported, Error> {
    let cut = Cut::new(film, export)?;
    let time =
        |frame: i64| json!({ "OTIO_SCHEMA": "RationalTime.1", "rate": film.rate().fps(), "value": frame as f64 });
    let range = |Range { start, end }: Range<i64>| {
        let duration = time(end - start);
        json!({ "OTIO_SCHEMA": "TimeRange.1", "start_time": time(start), "duration": duration })
    };
    let mut media = object("MissingReference.1", "", json!({ "available_range": range(0..film.frame_count()) }));
    if let Some(path) = &export.media {
        (media["OTIO_SCHEMA"], media["target_url"]) = ("ExternalReference.1".into(), url::of_media(path)?.into());
    }

    let (mut children, mut markers) = (Vec::new(), Vec::new());
    for clip in &cut.clips {
        if clip.dissolve > 0 {
            let fields =
                json!({ "transition_type": "SMPTE_Dissolve", "in_offset": time(0), "out_offset": time(clip.dissolve) });
            children.push(object("Transition.1", "dissolve", fields));
        }
        let fields = json!({
            "source_range": range(clip.frames.clone()), "media_reference": media, "effects": [], "markers": [],
        });
        children.push(object("Clip.1", clip.name, fields));
        markers.extend(clip.markers.iter().map(|&(frame, name)| {
            let frame = frame - cut.first();
            object("Marker.2", name, json!({ "color": "RED", "marked_range": range(frame..frame) }))
        }));
    }
    let fields = json!({ "kind": "Video", "source_range": null, "effects": [], "markers": [], "children": children });
    let track = object("Track.1", "V1", fields);
    let fields = json!({ "source_range": null, "effects": [], "markers": markers, "children": [track] });
    let fields =
        json!({ "global_start_time": time(export.start.into()), "tracks": object("Stack.1", "tracks", fields) });
    let timeline = object("Timeline.1", film.title(), fields);
    Ok(Exported { bytes: format!("{timeline:#}\n").into_bytes(), warnings: cut.warnings })
}

fn object(schema: &str, name: &str, fields: Value) -> Value {
    let mut object = json!({ "OTIO_SCHEMA": schema, "name": name, "metadata": {} });
    for (key, value) in fields.as_object().into_iter().flatten() {
        object[key] = value.clone();
    }
    object
}
