//! The JSON and the bytes behind it, from a `.glb`, from data URIs or from files alongside.

use super::{draco, each, instancing, lookup, meshopt, schema};
use crate::assets::Store;
use base64::Engine;
use gltf::json::{self, Root, Value};
use serde_json::json;
use std::cell::Cell;
use std::path::{Path, PathBuf};

/// The most numbers that one model may unpack to, every use of a mesh counted: about eight million vertices.
const MOST_NUMBERS: u64 = 120_000_000;

pub(super) struct Container {
    pub root: Root,
    /// The JSON as written, with all that the schema crate leaves out, but with whatever was compressed made plain.
    pub json: Value,
    pub store: Store,
    folder: PathBuf,
    buffers: Vec<Vec<u8>>,
    spent: Cell<u64>,
}

/// What a URI leads to.
pub(super) enum Resource {
    Bytes(Vec<u8>),
    File(PathBuf),
}

impl Container {
    pub fn open(store: &Store, file: &Path) -> Result<Self, String> {
        let bytes = store.read(file)?;
        let (mut json, mut chunk) = if bytes.starts_with(b"glTF") {
            let glb = split_glb(&bytes)?;
            (parse(&glb.json)?, glb.bin.map(|chunk| chunk.into_owned()))
        } else {
            (parse(&bytes)?, None)
        };
        schema::tidy(&mut json);
        let root = schema::read(&json)?;
        let folder = file.parent().unwrap_or(Path::new("")).to_owned();
        let mut container = Self { root, json, store: store.clone(), folder, buffers: Vec::new(), spent: Cell::new(0) };
        container.buffers = each(&container.root.buffers, "buffer", |index, buffer| {
            if meshopt::is_placeholder(&container.json["buffers"][index]) {
                return Ok(Vec::new());
            }
            let bytes = match buffer.uri.as_deref().map(|uri| container.resolve(uri)).transpose()? {
                Some(Resource::Bytes(bytes)) => bytes,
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
        if meshopt::unpack(&mut container)? {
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
        self.spent.set(self.spent.get().saturating_add(numbers));
        if self.spent.get() > MOST_NUMBERS {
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
        uris.filter(|uri| !uri.starts_with("data:")).filter_map(file).collect()
    }

    pub fn resolve(&self, uri: &str) -> Result<Resource, String> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (_, encoded) = data.split_once(";base64,").ok_or("its data URI is not base64")?;
            let decoded = base64::engine::general_purpose::STANDARD_NO_PAD.decode(encoded.trim_end_matches('='));
            return decoded.map(Resource::Bytes).map_err(|error| format!("its data URI is damaged: {error}"));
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

fn parse(bytes: &[u8]) -> Result<Value, String> {
    let text = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
    if text.starts_with(b"\xFF\xFE") || text.starts_with(b"\xFE\xFF") {
        return Err("it is UTF-16 text, and glTF must be saved as UTF-8".into());
    }
    if !text.trim_ascii_start().starts_with(b"{") {
        return Err("it is not a glTF model; export it as .glb or .gltf".into());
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
