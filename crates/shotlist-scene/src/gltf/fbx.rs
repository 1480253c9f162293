//! FBX and OBJ files, which `ufbx` reads and this turns into glTF, in glTF's axes and metres.

mod clips;
mod materials;
mod meshes;

use super::schema::push;
use crate::assets::Store;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use ufbx::{AllocatorOpts, CoordinateAxes, LoadOpts};

/// The most memory that reading one file may take, in bytes, for its work and again for its result.
const MEMORY: usize = 1 << 30;

/// The files besides its own that a model names.
#[derive(Default)]
pub(super) struct Sources {
    pub read: Vec<PathBuf>,
    /// These formats name files as they lay on the artist's disk, so one that is not found only leaves a material plain.
    pub missing: Vec<String>,
}

fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub(super) fn is_named_so(file: &Path) -> bool {
    has_extension(file, "fbx") || has_extension(file, "obj")
}

/// The JSON of a `.glb` file with the same contents, and its binary chunk.
pub(super) fn convert(
    store: &Store,
    file: &Path,
    bytes: &[u8],
    sources: &mut Sources,
) -> Result<(Value, Vec<u8>), String> {
    let finder = Finder { store, file, sources: RefCell::new(sources) };
    let scene = load(bytes, &finder)?;
    let mut out = Output {
        json: json!({ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [] }], "nodes": [] }),
        buffer: Vec::new(),
    };
    materials::add_all(&scene, &finder, &mut out);
    for node in scene.nodes.iter().filter(|node| !node.is_root) {
        let ufbx::Transform { translation, rotation, scale } = node.local_transform;
        let entry = json!({ "name": &*node.element.name, "translation": vector(translation), "rotation": quaternion(rotation), "scale": vector(scale) });
        let index = push(&mut out.json["nodes"], entry);
        // The list has parents before their children.
        match node.parent.as_deref().and_then(index_of) {
            Some(parent) => push(&mut out.json["nodes"][parent]["children"], index.into()),
            None => push(&mut out.json["scenes"][0]["nodes"], index.into()),
        };
        meshes::add(node, index, &mut out);
    }
    if out.json["nodes"][0].is_null() || has_extension(file, "obj") && out.json["meshes"].is_null() {
        return Err("it holds no faces or bones".into());
    }
    clips::add_all(&scene, &mut out)?;
    out.json["buffers"] = json!([{ "byteLength": out.buffer.len() }]);
    Ok((out.json, out.buffer))
}

fn load(bytes: &[u8], finder: &Finder) -> Result<ufbx::SceneRoot, String> {
    let open_materials = |_: &str, info: &ufbx::OpenFileInfo| {
        let name =
            (info.type_ == ufbx::OpenFileType::ObjMtl).then(|| String::from_utf8_lossy(&info.original_filename))?;
        Some(ufbx::Stream::Read(Box::new(std::io::Cursor::new(finder.find(&name)?))))
    };
    let is_obj = has_extension(finder.file, "obj");
    let options = LoadOpts {
        temp_allocator: limited(),
        result_allocator: limited(),
        file_format: if is_obj { ufbx::FileFormat::Obj } else { ufbx::FileFormat::Fbx },
        target_axes: CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        // glTF has neither transforms that children do not inherit, nor other ways to inherit scale.
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        obj_axes: CoordinateAxes::right_handed_y_up(),
        obj_unit_meters: 1.0,
        use_blender_pbr_material: true,
        clean_skin_weights: true,
        normalize_normals: true,
        node_depth_limit: 1000,
        load_external_files: is_obj,
        ignore_missing_external_files: true,
        open_file_cb: ufbx::OpenFileCb::Ref(&open_materials),
        ..LoadOpts::default()
    };
    // A byte-order mark would hide the first statement.
    ufbx::load_memory(bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes), options).map_err(|error| describe(&error))
}

fn limited() -> AllocatorOpts {
    AllocatorOpts { memory_limit: MEMORY, ..AllocatorOpts::default() }
}

fn describe(error: &ufbx::Error) -> String {
    match error.type_ {
        ufbx::ErrorType::MemoryLimit => format!("it unpacks to more than the limit of {} MB", MEMORY >> 20),
        ufbx::ErrorType::TruncatedFile => "it is truncated".into(),
        _ => format!("it is damaged, or is not what its name says: {} {}", &*error.description, error.info())
            .trim_end()
            .into(),
    }
}

/// A node's index in the glTF, which leaves out FBX's root.
fn index_of(node: &ufbx::Node) -> Option<usize> {
    (node.element.typed_id as usize).checked_sub(1)
}

fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> [f32; 3] {
    [x, y, z].map(|part| part as f32)
}

fn quaternion(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> [f32; 4] {
    [x, y, z, w].map(|part| part as f32)
}

/// Looks for the files that a model names.
struct Finder<'a> {
    store: &'a Store,
    file: &'a Path,
    sources: RefCell<&'a mut Sources>,
}

impl Finder<'_> {
    /// Reads a file where the model says that it is, or else by its bare name in the folders where tools put them.
    fn find(&self, name: &str) -> Option<Vec<u8>> {
        let (name, folder) = (name.replace('\\', "/"), self.file.parent().unwrap_or(Path::new("")));
        let bare = name.rsplit('/').next().unwrap_or_default();
        let folders =
            [folder.to_owned(), self.file.with_extension("fbm"), folder.join("textures"), folder.join("Textures")];
        let mut places = [folder.join(&name)].into_iter().chain(folders.map(|folder| folder.join(bare)));
        let found = places.find_map(|place| Some((self.store.read(&place).ok()?, place)));
        let mut sources = self.sources.borrow_mut();
        match &found {
            Some((_, place)) => sources.read.push(place.clone()),
            None => sources.missing.push(bare.to_owned()),
        }
        found.map(|found| found.0)
    }
}

/// The glTF so far.
struct Output {
    json: Value,
    buffer: Vec<u8>,
}

impl Output {
    const VERTICES: Option<u32> = Some(34_962);
    const INDICES: Option<u32> = Some(34_963);

    fn add(&mut self, list: &str, item: Value) -> usize {
        push(&mut self.json[list], item)
    }

    fn view(&mut self, bytes: impl Iterator<Item = u8>, target: Option<u32>) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(bytes);
        let mut view = json!({ "buffer": 0, "byteOffset": start, "byteLength": self.buffer.len() - start });
        target.into_iter().for_each(|target| view["target"] = target.into());
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    /// Adds an accessor of floats. Its bounds are worked out if it is ever exported.
    fn floats<const N: usize>(&mut self, elements: &[[f32; N]], target: Option<u32>) -> usize {
        let view = self.view(elements.as_flattened().iter().flat_map(|number| number.to_le_bytes()), target);
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(N - 1).unwrap_or(&"MAT4");
        self.add(
            "accessors",
            json!({ "bufferView": view, "componentType": 5126, "count": elements.len(), "type": kind, "min": [] }),
        )
    }
}
