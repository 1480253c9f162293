//! Cooks a film when it is imported.

use super::sources::ProjectFiles;
use crate::film::{ShotlistFilm, read_cooked, resource_path};
use godot::classes::{EditorImportPlugin, IEditorImportPlugin, ResourceLoader, ResourceSaver};
use godot::global::Error;
use godot::prelude::*;
use shotlist::{Diagnostic, Document, Errors, Severity, Source};
use shotlist_scene::Assets;
use std::ffi::CString;
use std::path::Path;
use std::sync::Arc;

/// Films come after the scenes that they hold, whose order is 100.
const ORDER: i32 = 200;

#[derive(GodotClass)]
#[class(base = EditorImportPlugin, init, tool, internal)]
pub struct ShotlistImporter {
    base: Base<EditorImportPlugin>,
}

/// Prints a message as one of a script's would be: with its own file and line.
fn report(diagnostic: &Diagnostic) {
    let text = |text: String| CString::new(text.replace('\0', "")).unwrap_or_default();
    let message = text(format!("{}; {}", diagnostic.message, diagnostic.hint));
    let (file, line) = (text(resource_path(&diagnostic.location.file).to_string()), diagnostic.location.line as i32);
    // SAFETY: the engine is running, and it only reads the three texts.
    unsafe {
        let print = match diagnostic.severity {
            Severity::Error => godot::sys::interface_fn!(print_error),
            _ => godot::sys::interface_fn!(print_warning),
        };
        print(message.as_ptr(), c"".as_ptr(), file.as_ptr(), line, 1);
    }
}

/// Whether a file has something to play. Others are the sets and casts that films include, or not Shotlist's at all.
fn is_film(path: &Path, files: &ProjectFiles) -> Result<bool, Errors> {
    let text = files.read(path).ok().and_then(|bytes| shotlist::decode_text(&bytes).ok()).unwrap_or_default();
    if !text.lines().any(|line| line.trim_start().starts_with("format")) {
        return Ok(false);
    }
    let document = Document::load(path, files)?;
    Ok(["shots", "lines", "script", "live"].iter().any(|key| document.root().get(key).is_some()))
}

fn cook(source: &GString, files: &Arc<ProjectFiles>) -> Result<Gd<ShotlistFilm>, Errors> {
    let (path, mut resource) = (source.to_string(), ShotlistFilm::new_gd());
    resource.bind_mut().source = source.clone();
    if !is_film(path.as_ref(), files)? {
        return Ok(resource);
    }
    let cooking = shotlist_cooked::cook(path.as_ref(), &**files, &Assets::from_source(files.clone()), None)?;
    cooking.warnings.iter().for_each(report);
    let mut assets = VarDictionary::new();
    for (kind, file) in read_cooked(&path, &cooking.film)?.needs() {
        let (name, mut loader) = (resource_path(file), ResourceLoader::singleton());
        match loader.exists(&name).then(|| loader.load(&name)).flatten() {
            Some(asset) => assets.set(&name, &asset),
            None => {
                let hint = "keep it inside the project, in a format that Godot imports";
                let mut fault = Diagnostic::about(path.as_ref(), format!("Godot cannot load the {kind} {name}"), hint);
                if *kind == "model" {
                    return Err(fault.into());
                }
                fault.severity = Severity::Warning;
                report(&fault);
            }
        }
    }
    let mut film = resource.bind_mut();
    (film.cooked, film.assets) = (cooking.film.into(), assets);
    drop(film);
    Ok(resource)
}

#[godot_api]
impl IEditorImportPlugin for ShotlistImporter {
    fn get_importer_name(&self) -> GString {
        "shotlist.film".into()
    }

    fn get_visible_name(&self) -> GString {
        "Shotlist Film".into()
    }

    fn get_recognized_extensions(&self) -> PackedStringArray {
        ["toml".into()].into()
    }

    fn get_save_extension(&self) -> GString {
        "res".into()
    }

    fn get_resource_type(&self) -> GString {
        "ShotlistFilm".into()
    }

    fn get_preset_count(&self) -> i32 {
        0
    }

    fn get_preset_name(&self, _: i32) -> GString {
        GString::new()
    }

    fn get_import_options(&self, _: GString, _: i32) -> Array<AnyDictionary> {
        Array::new()
    }

    fn get_option_visibility(&self, _: GString, _: StringName, _: VarDictionary) -> bool {
        true
    }

    fn get_priority(&self) -> f32 {
        1.0
    }

    fn get_import_order(&self) -> i32 {
        ORDER
    }

    fn can_import_threaded(&self) -> bool {
        false
    }

    fn import(
        &mut self,
        source: GString,
        save_path: GString,
        _: VarDictionary,
        _: Array<GString>,
        _: Array<GString>,
    ) -> Error {
        // Loading an asset makes the editor ask every importer what it takes, this one too.
        let _reentrant = self.base_mut();
        let files = Arc::new(ProjectFiles::new());
        let cooked = cook(&source, &files);
        files.remember_for(&source);
        match cooked {
            Ok(film) => ResourceSaver::singleton().save_ex(&film).path(&format!("{save_path}.res")).done(),
            Err(errors) => {
                errors.list().iter().for_each(report);
                Error::ERR_PARSE_ERROR
            }
        }
    }
}
