//! One JSON object: a header, and `track`, the rows that have a subject.

use super::{Header, is_measurement, numbers_of, row_from};
use crate::{Fault, Row, Track};
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;

const CONVENTIONS: &str =
    "Frames count from 0. Positions and sizes are shares of the frame, from its top left, y down.";

pub(super) fn parse(text: &str) -> Result<(Header, Vec<Row>), String> {
    let value: Value = serde_json::from_str(text).map_err(|error| format!("not valid JSON: {error}"))?;
    if !value.is_object() {
        return Err("expected one object, with its rows under `track`".into());
    }
    let mut header = Header::read(&value)?;
    // JSON must state `frames`, even of an excerpt whose source's length is unknown. Its earlier frames were never seen.
    let is_excerpt = value["coverage"]["first"].as_i64().is_some_and(|first| first > 0)
        && value["coverage"]["last"].as_i64().and_then(|last| last.checked_add(1)) == header.frames;
    if is_excerpt && header.measured_with.is_none() {
        header.frames = None;
    }
    let mut rows = list(value.get("track").ok_or("there is no `track`, the list of rows")?, "track")?;
    if let Some(undetected) = value.get("undetected") {
        rows.extend(list(undetected, "undetected")?);
        rows.sort_by_key(|row| row.frame);
    }
    Ok((header, rows))
}

fn list(value: &Value, name: &str) -> Result<Vec<Row>, String> {
    let mut rows: Vec<Row> = Vec::new();
    for (index, entry) in value.as_array().ok_or(format!("`{name}` must be a list of rows"))?.iter().enumerate() {
        let row = numbers(entry).and_then(|numbers| row_from(&numbers, rows.last().map(|row| row.frame)));
        rows.push(row.map_err(|cause| format!("`{name}[{index}]`: {cause}"))?);
    }
    Ok(rows)
}

fn numbers(entry: &Value) -> Result<BTreeMap<&str, f64>, String> {
    let fields = entry.as_object().ok_or("a row must be an object")?;
    let known = fields.iter().filter(|(key, value)| is_measurement(key) && !value.is_null());
    known
        .map(|(key, value)| Ok((&**key, value.as_f64().ok_or_else(|| format!("`{key}` is {value}, not a number"))?)))
        .collect()
}

impl Track {
    /// The track as JSON, with a row to a line so that two versions diff well.
    pub fn to_json(&self) -> String {
        let (mut detected, mut undetected) = (Vec::new(), Vec::new());
        for (row, fault) in self.rows.iter().zip(self.faults()) {
            if row.subject.is_some() { &mut detected } else { &mut undetected }.push(line(row, fault));
        }
        let examined = self.examined();
        let mut header = json!(Header::of(self));
        header["frames"] = self.frames.or(examined.last().map(|last| last + 1)).unwrap_or(0).into();
        header["detected"] = detected.len().into();
        header["coverage"] =
            json!({ "first": examined.first(), "last": examined.last(), "step": self.step(), "count": examined.len() });
        header["conventions"] = CONVENTIONS.into();
        header["fields"] = json!({
            "cx, cy": "centroid of the subject",
            "w, h, area": "its box, and its share of the frame",
            "elong, angle": "major over minor axis; the major axis in degrees from +x towards +y",
            "aspect": "the box's height over its width, in pixels",
            "range, fov": "metres from the lens; vertical field of view in degrees",
            "luminance, clipped": "mean of the whole picture, 0 to 255; its share that is burnt out",
            "fault": "why the box is not to be trusted",
        });
        let mut entries: Vec<String> =
            header.as_object().into_iter().flatten().map(|(key, value)| format!("  \"{key}\": {value}")).collect();
        for (key, lines) in [("track", detected), ("undetected", undetected)] {
            let body = if lines.is_empty() { String::new() } else { format!("\n    {}\n  ", lines.join(",\n    ")) };
            entries.push(format!("  \"{key}\": [{body}]"));
        }
        format!("{{\n{}\n}}\n", entries.join(",\n"))
    }
}

fn line(row: &Row, fault: Option<Fault>) -> String {
    let mut fields = Map::from_iter([("frame".to_owned(), row.frame.into())]);
    fields.extend(numbers_of(row).into_iter().map(|(key, value)| (key, value.into())));
    fields.extend(fault.map(|fault| ("fault".to_owned(), fault.name().into())));
    Value::Object(fields).to_string()
}
