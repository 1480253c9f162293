//! A glTF file as it is being written: its JSON, and its one buffer.

use crate::Error;
use base64::Engine;
use serde_json::{Value, json};

pub(super) const VERTICES: u32 = 34_962;
const INDICES: u32 = 34_963;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

pub(super) struct Document {
    pub root: Value,
    buffer: Vec<u8>,
}

impl Document {
    pub fn new(title: &str) -> Self {
        let asset = json!({ "version": "2.0", "generator": concat!("Shotlist ", env!("CARGO_PKG_VERSION")) });
        Self { root: json!({ "asset": asset, "scene": 0, "scenes": [{ "name": title }] }), buffer: Vec::new() }
    }

    /// The value at a JSON pointer. Objects on the way are made if need be; list items must be there.
    pub fn at(&mut self, pointer: &str) -> &mut Value {
        pointer.split('/').skip(1).fold(&mut self.root, |value, step| match step.parse::<usize>() {
            Ok(index) => &mut value[index],
            Err(_) => &mut value[step],
        })
    }

    /// Adds to the list at a JSON pointer, and returns the index.
    pub fn push(&mut self, pointer: &str, item: Value) -> usize {
        let list = self.at(pointer);
        match list.as_array_mut() {
            Some(items) => {
                items.push(item);
                items.len() - 1
            }
            None => {
                *list = json!([item]);
                0
            }
        }
    }

    /// Adds a node, which has yet to be attached.
    pub fn node(&mut self, name: &str) -> usize {
        self.push("/nodes", json!({ "name": name }))
    }

    /// Makes a node a child of another, or of the scene.
    pub fn attach(&mut self, node: usize, parent: Option<usize>) -> usize {
        self.push(&parent.map_or("/scenes/0/nodes".into(), |parent| format!("/nodes/{parent}/children")), node.into());
        node
    }

    /// Adds a node under another, or under the scene.
    pub fn child(&mut self, name: &str, parent: Option<usize>) -> usize {
        let node = self.node(name);
        self.attach(node, parent)
    }

    /// Lists an extension under `extensionsUsed` or `extensionsRequired`.
    pub fn declare(&mut self, list: &str, extension: &str) {
        if !self.root[list].as_array().is_some_and(|names| names.iter().any(|name| name == extension)) {
            self.push(&format!("/{list}"), extension.into());
        }
    }

    /// Adds a buffer view with these bytes, and the other keys of `view`.
    pub fn view(&mut self, bytes: impl IntoIterator<Item = u8>, mut view: Value) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(bytes);
        (view["buffer"], view["byteOffset"], view["byteLength"]) =
            (0.into(), start.into(), (self.buffer.len() - start).into());
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("/bufferViews", view)
    }

    /// Adds an accessor of floats, `width` to an element.
    pub fn floats(&mut self, numbers: &[f32], width: usize, target: Option<u32>) -> usize {
        let view = target.map_or(json!({}), |target| json!({ "target": target }));
        let view = self.view(numbers.iter().flat_map(|number| number.to_le_bytes()), view);
        let [min, max] = [f32::min, f32::max].map(|pick| {
            Vec::from_iter((0..width).map(|axis| numbers.iter().copied().skip(axis).step_by(width).reduce(pick)))
        });
        let (kind, count) = (["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1], numbers.len() / width);
        let accessor =
            json!({ "bufferView": view, "componentType": FLOAT, "count": count, "type": kind, "min": min, "max": max });
        self.push("/accessors", accessor)
    }

    pub fn indices(&mut self, indices: &[u32]) -> usize {
        let view = self.view(indices.iter().flat_map(|index| index.to_le_bytes()), json!({ "target": INDICES }));
        self.push(
            "/accessors",
            json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR" }),
        )
    }

    /// The whole file: as text with the buffer in a data URI, or as a `.glb`.
    pub fn finish(mut self, text: bool) -> Result<Vec<u8>, Error> {
        if !self.buffer.is_empty() {
            self.root["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
            if text {
                let data = base64::engine::general_purpose::STANDARD.encode(&self.buffer);
                self.root["buffers"][0]["uri"] = format!("data:application/octet-stream;base64,{data}").into();
            }
        }
        if text {
            return Ok(format!("{:#}\n", self.root).into_bytes());
        }
        let mut json = self.root.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let chunks = [(b"JSON", &json), (b"BIN\0", &self.buffer)].into_iter().filter(|(_, bytes)| !bytes.is_empty());
        let length = 12 + chunks.clone().map(|(_, bytes)| 8 + bytes.len()).sum::<usize>();
        let length =
            u32::try_from(length).map_err(|_| Error("a .glb holds 4 GiB at most: export a shot at a time".into()))?;
        let mut file = [*b"glTF", 2u32.to_le_bytes(), length.to_le_bytes()].concat();
        for (kind, bytes) in chunks {
            file.extend([(bytes.len() as u32).to_le_bytes(), *kind].as_flattened());
            file.extend(bytes);
        }
        Ok(file)
    }
}
