//! The JSON and the bytes behind it, from a `.glb`, from data URIs or from files alongside.

use super::{draco, each, fbx, instancing, lookup, meshopt, schema};
use crate::assets::Store;
use base64::Engine;
use gltf::json::{self, Root, Value};
use serde_json::json;
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

/// The most numbers that one model may unpack to, every use of a mesh counted: about eight million vertices.
const MOST_NUMBERS: u64 = 120_000_000;

pub(super) struct Container {
    pub root: Root,
    /// The JSON as written, with all that the schema crate leaves out, but with whatever was compressed made plain.
    pub json: Value,
    pub store: Store,
    folder: PathBuf,
    buffers: Vec<Vec<u8>>,
    spent: AtomicU64,
    /// The files besides its own that an FBX or OBJ model was made from.
    pub sources: fbx::Sources,
}

/// How much of a file's JSON a container keeps beside its typed form.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum JsonKept {
    All,
    /// It may leave out the accessors, views and animations. They are nearly all of a character's JSON, and are many
    /// times quicker to read straight into their types.
    Light,
}

/// What a URI leads to.
#[derive(Clone)]
pub(super) enum Resource {
    Bytes(std::sync::Arc<[u8]>),
    File(PathBuf),
}

impl Resource {
    pub fn read(&self, store: &Store) -> Result<Cow<'_, [u8]>, String> {
        match self {
            Self::Bytes(bytes) => Ok(Cow::Borrowed(bytes)),
            Self::File(file) => store.read(file).map(Cow::Owned),
        }
    }
}

impl Container {
    pub fn open(store: &Store, file: &Path, kept: JsonKept) -> Result<Self, String> {
        let bytes = store.read(file)?;
        let mut sources = fbx::Sources::default();
        let ((json, root), mut chunk) = if bytes.starts_with(b"glTF") {
            let glb = split_glb(&bytes)?;
            (read_json(&glb.json, kept)?, glb.bin.map(|chunk| chunk.into_owned()))
        } else if fbx::is_named_so(file) {
            let (json, buffer) = fbx::convert(store, file, &bytes, &mut sources)?;
            (typed(json)?, Some(buffer))
        } else {
            (read_json(&bytes, kept)?, None)
        };
        let folder = file.parent().unwrap_or(Path::new("")).to_owned();
        let mut container =
            Self { root, json, store: store.clone(), folder, buffers: Vec::new(), spent: 0.into(), sources };
        container.buffers = each(&container.root.buffers, "buffer", |index, buffer| {
            if meshopt::is_placeholder(&container.json["buffers"][index]) {
                return Ok(Vec::new());
            }
            let bytes = match buffer.uri.as_deref().map(|uri| container.resolve(uri)).transpose()? {
                Some(Resource::Bytes(bytes)) => bytes.to_vec(),
                Some(Resource::File(file)) => {
                    store.read(&file).map_err(|cause| format!("its data file {}: {cause}", file.display()))?
                }
                None => chunk.take().ok_or("it has no URI, and the file has no binary chunk for it")?,
            };
            container.spend(bytes.len() as u64 / 16)?;
            let (found, expected) = (bytes.len() as u64, buffer.byte_length.0);
            if found < expected {
                let name = buffer.uri.as_deref().filter(|uri| !uri.starts_with("data:")).unwrap_or("it");
                return Err(format!("{name} is truncated: expected {expected} bytes, found {found}"));
            }
            Ok(bytes)
        })?;
        if container.json.get("bufferViews").is_some() && meshopt::unpack(&mut container)? {
            container.root = schema::read(&container.json)?;
        }
        Ok(container)
    }

    /// Rewrites compressed and instanced meshes as plain ones, so that nothing that reads them need know.
    pub fn unpack_meshes(&mut self) -> Result<(), String> {
        if draco::unpack(self)? | instancing::unpack(self)? {
            self.root = schema::read(&self.json)?;
        }
        Ok(())
    }

    /// Frees whatever reading the keys of a clip does not need.
    pub fn keep_only_for_clips(&mut self) {
        let has_clips = !self.root.animations.is_empty();
        (self.json, self.root.animations, self.root.meshes, self.root.nodes) = Default::default();
        self.buffers.retain(|_| has_clips);
    }

    /// Adds bytes as a buffer of their own, and gives the JSON of a view of them. `root` is left stale.
    pub fn add_buffer(&mut self, bytes: Vec<u8>) -> Value {
        let view = json!({ "buffer": self.buffers.len(), "byteLength": bytes.len() });
        schema::push(&mut self.json["buffers"], json!({ "byteLength": bytes.len() }));
        self.buffers.push(bytes);
        view
    }

    pub fn buffer(&self, index: usize) -> Option<&[u8]> {
        self.buffers.get(index).map(Vec::as_slice)
    }

    /// Counts numbers against the model's limit, before memory is set aside for them.
    pub fn spend(&self, numbers: u64) -> Result<(), String> {
        let numbers = numbers.min(MOST_NUMBERS + 1);
        if self.spent.fetch_add(numbers, Ordering::Relaxed) + numbers > MOST_NUMBERS {
            return Err(format!("the model unpacks to more than the limit of {MOST_NUMBERS} numbers"));
        }
        Ok(())
    }

    /// A buffer view's bytes and its stride.
    pub fn view(&self, index: json::Index<json::buffer::View>) -> Result<(&[u8], Option<usize>), String> {
        let view = lookup(&self.root.buffer_views, index, "buffer view")?;
        lookup(&self.root.buffers, view.buffer, "buffer")?;
        let start = view.byte_offset.map_or(0, |offset| offset.0);
        let bytes = slice(&self.buffers[view.buffer.value()], start, view.byte_length.0)
            .ok_or_else(|| format!("buffer view {index} runs past the end of its buffer"))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }

    /// The files alongside that hold the model's buffers and pictures, whether or not anything uses them.
    pub fn files(&self) -> Vec<PathBuf> {
        let buffers = self.root.buffers.iter().map(|buffer| &buffer.uri);
        let uris = buffers.chain(self.root.images.iter().map(|image| &image.uri)).flatten();
        let file = |uri: &String| if let Ok(Resource::File(file)) = self.resolve(uri) { Some(file) } else { None };
        uris.filter(|uri| !uri.starts_with("data:")).filter_map(file).chain(self.sources.read.iter().cloned()).collect()
    }

    pub fn resolve(&self, uri: &str) -> Result<Resource, String> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (_, encoded) = data.split_once(";base64,").ok_or("its data URI is not base64")?;
            let decoded = base64::engine::general_purpose::STANDARD_NO_PAD.decode(encoded.trim_end_matches('='));
            return decoded
                .map(|bytes| Resource::Bytes(bytes.into()))
                .map_err(|error| format!("its data URI is damaged: {error}"));
        }
        if uri.contains("://") {
            return Err(format!("it is at {uri}, and only local files are read"));
        }
        let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        Ok(Resource::File(self.folder.join(path)))
    }
}

pub(super) fn slice(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?)
}

fn split_glb(bytes: &[u8]) -> Result<gltf::Glb<'_>, String> {
    let header = bytes.get(8..12).ok_or("it is truncated inside its header")?;
    let length = u32::from_le_bytes([header[0], header[1], header[2], header[3]]) as usize;
    if length > bytes.len() {
        return Err(format!("it is truncated: expected {length} bytes, found {}", bytes.len()));
    }
    if length < 20 {
        return Err(format!("its header is damaged: it gives a length of {length} bytes"));
    }
    gltf::Glb::from_slice(&bytes[..length]).map_err(|error| format!("it is not a sound glTF 2.0 binary: {error}"))
}

fn read_json(bytes: &[u8], kept: JsonKept) -> Result<(Value, Root), String> {
    let light = (kept == JsonKept::Light).then(|| read_light(bytes)).flatten();
    light.map_or_else(|| typed(parse(bytes)?), Ok)
}

fn typed(mut json: Value) -> Result<(Value, Root), String> {
    schema::tidy(&mut json);
    schema::read(&json).map(|root| (json, root))
}

/// It gives `None` for a file that needs any tidying or unpacking, or is at fault.
fn read_light(bytes: &[u8]) -> Option<(Value, Root)> {
    let mut lists: BTreeMap<&str, &RawValue> = serde_json::from_slice(bytes).ok()?;
    let [accessors, views, animations] =
        ["accessors", "bufferViews", "animations"].map(|key| lists.remove(key).map_or("[]", RawValue::get));
    let rest = serde_json::to_string(&lists).ok()?;
    if rest.contains("_compression") || rest.contains("_instancing") || views.contains("_compression") {
        return None;
    }
    let (json, mut root) = typed(parse(rest.as_bytes()).ok()?).ok()?;
    root.accessors = serde_json::from_str(accessors).ok()?;
    root.buffer_views = serde_json::from_str(views).ok()?;
    root.animations = serde_json::from_str(animations).ok()?;
    Some((json, root))
}

fn parse(bytes: &[u8]) -> Result<Value, String> {
    let text = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
    if text.starts_with(b"\xFF\xFE") || text.starts_with(b"\xFE\xFF") {
        return Err("it is UTF-16 text, and glTF must be saved as UTF-8".into());
    }
    if !text.trim_ascii_start().starts_with(b"{") {
        return Err("it is not a glTF model; export it as .glb, .gltf, .fbx or .obj".into());
    }
    let value: Value = json::deserialize::from_slice(text).map_err(|error| match error.is_eof() {
        true => format!("it is truncated: {error}"),
        false => format!("its JSON is damaged: {error}"),
    })?;
    match value["asset"]["version"].as_str() {
        Some(version) if version.starts_with('2') => {}
        Some(version) => return Err(format!("it is glTF {version}, and only glTF 2 is read")),
        None => return Err("it is JSON but not a glTF model: it has no asset version".into()),
    }
    Ok(value)
}
