//! Builds small glTF files for tests.

use serde_json::{Value, json};
use shotlist_scene::{AssetError, Gltf};

pub const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

#[derive(Clone)]
pub struct Draft {
    pub json: Value,
    pub bytes: Vec<u8>,
}

impl Draft {
    /// One node with one primitive, of the given positions.
    pub fn new(positions: &[f32]) -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": {} }] }], "accessors": [], "bufferViews": [],
        });
        let mut draft = Self { json, bytes: Vec::new() };
        draft.attribute("POSITION", "VEC3", positions);
        draft
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn attribute(&mut self, name: &str, kind: &str, numbers: &[f32]) {
        self.primitive()["attributes"][name] = self.floats(kind, numbers).into();
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        let bytes: Vec<u8> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
        self.accessor(kind, 5126, numbers.len(), &bytes)
    }

    pub fn small(&mut self, kind: &str, numbers: &[u8]) -> usize {
        self.accessor(kind, 5121, numbers.len(), numbers)
    }

    fn accessor(&mut self, kind: &str, component: u32, numbers: usize, bytes: &[u8]) -> usize {
        let width = match kind {
            "SCALAR" => 1,
            "MAT4" => 16,
            vector => vector[3..].parse().unwrap(),
        };
        let view = self.view(bytes);
        let accessor =
            json!({ "bufferView": view, "componentType": component, "type": kind, "count": numbers / width });
        self.push("accessors", accessor)
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let mut items = self.json[list].as_array().cloned().unwrap_or_default();
        items.push(item);
        let index = items.len() - 1;
        self.json[list] = items.into();
        index
    }

    /// Adds a clip of one channel.
    pub fn clip(&mut self, node: usize, path: &str, interpolation: &str, times: &[f32], values: &[f32]) {
        let kind = match path {
            "rotation" => "VEC4",
            "weights" => "SCALAR",
            _ => "VEC3",
        };
        let (input, output) = (self.floats("SCALAR", times), self.floats(kind, values));
        let clip = json!({
            "samplers": [{ "input": input, "output": output, "interpolation": interpolation }],
            "channels": [{ "sampler": 0, "target": { "node": node, "path": path } }],
        });
        self.push("animations", clip);
    }

    /// The JSON, with its buffer at a URI.
    pub fn text(&self, uri: Option<&str>) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.bytes.len(), "uri": uri }]);
        json.to_string().into_bytes()
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.text(None);
        text.resize(text.len().next_multiple_of(4), b' ');
        let size = |size: usize| (size as u32).to_le_bytes();
        let total = size(28 + text.len() + self.bytes.len());
        [
            b"glTF",
            &size(2),
            &total,
            &size(text.len()),
            b"JSON",
            &text[..],
            &size(self.bytes.len()),
            b"BIN\0",
            &self.bytes,
        ]
        .concat()
    }

    pub fn open(&self) -> Result<Gltf, AssetError> {
        open(&self.glb())
    }
}

pub fn open(bytes: &[u8]) -> Result<Gltf, AssetError> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("prop.glb");
    std::fs::write(&file, bytes).unwrap();
    Gltf::open(&file)
}

#[track_caller]
pub fn near<T: Copy + Into<f64> + std::fmt::Debug, const N: usize>(found: [T; N], expected: [f64; N]) {
    let close = found.iter().zip(expected).all(|(&found, expected)| (found.into() - expected).abs() < 1e-5);
    assert!(close, "expected {expected:?}, found {found:?}");
}
