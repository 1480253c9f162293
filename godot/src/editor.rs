//! What only the editor has: importing films, cooking them again when their files change, and scrubbing them.

mod importer;
mod panel;
mod sources;

use crate::player::ShotlistPlayer;
use godot::classes::object::ConnectFlags;
use godot::classes::{EditorInterface, EditorPlugin, IEditorPlugin};
use godot::prelude::*;
use importer::ShotlistImporter;
use panel::ScrubPanel;

/// Files and properties are looked at this often, in seconds.
const PATROL: f64 = 0.5;

#[derive(GodotClass)]
#[class(base = EditorPlugin, init, tool, internal)]
struct ShotlistEditor {
    base: Base<EditorPlugin>,
    importer: Option<Gd<ShotlistImporter>>,
    panel: Option<ScrubPanel>,
    since_patrol: f64,
    /// The editor draws frames while it imports, and must not be asked to start again from within one.
    is_importing: bool,
}

#[godot_api]
impl ShotlistEditor {
    #[func]
    fn note_importing(&mut self, _files: PackedStringArray, is_importing: bool) {
        self.is_importing = is_importing;
    }

    /// It leaves the plugin unborrowed, since importing calls back into it.
    #[func(gd_self)]
    fn adopt(_this: Gd<Self>) {
        adopt_films();
    }
}

#[godot_api]
impl IEditorPlugin for ShotlistEditor {
    fn enter_tree(&mut self) {
        let (importer, panel) = (ShotlistImporter::new_gd(), ScrubPanel::new());
        self.base_mut().add_import_plugin(&importer);
        self.base_mut().add_control_to_bottom_panel(&panel.root, "Shotlist");
        (self.importer, self.panel) = (Some(importer), Some(panel));
        let Some(mut files) = EditorInterface::singleton().get_resource_filesystem() else { return };
        for (signal, state) in [("resources_reimporting", true), ("resources_reimported", false)] {
            files.connect(signal, &self.base().callable("note_importing").bind(vslice![state]));
        }
        let adopt = self.base().callable("adopt");
        files.connect_flags("filesystem_changed", &adopt, ConnectFlags::ONE_SHOT);
    }

    fn exit_tree(&mut self) {
        if let Some((importer, mut panel)) = self.importer.take().zip(self.panel.take()) {
            panel.edit(None);
            self.base_mut().remove_import_plugin(&importer);
            self.base_mut().remove_control_from_bottom_panel(&panel.root);
            panel.root.queue_free();
        }
    }

    fn handles(&self, object: Gd<Object>) -> bool {
        object.try_cast::<ShotlistPlayer>().is_ok()
    }

    fn edit(&mut self, object: Option<Gd<Object>>) {
        let Some(panel) = &mut self.panel else { return };
        let (player, root) = (object.and_then(|object| object.try_cast().ok()), panel.root.clone());
        panel.edit(player.clone());
        if player.is_some() {
            self.base_mut().call_deferred("make_bottom_panel_item_visible", vslice![root]);
        }
    }

    /// The scene must be saved as it is, and not as the preview has it.
    fn apply_changes(&mut self) {
        self.panel.iter_mut().for_each(ScrubPanel::put_back);
    }

    fn process(&mut self, delta: f64) {
        self.since_patrol += delta;
        let is_due = self.since_patrol > PATROL;
        self.panel.iter_mut().for_each(|panel| panel.update(delta, is_due));
        let Some(mut files) = EditorInterface::singleton().get_resource_filesystem().filter(|_| is_due) else { return };
        self.since_patrol = 0.0;
        // Godot imports a file again when that file changes, but knows nothing of what a film includes.
        if !files.is_scanning() && !self.is_importing {
            let stale = sources::take_stale();
            if !stale.is_empty() {
                files.call_deferred("reimport_files", vslice![stale]);
            }
        }
    }
}

/// Godot has filed every .toml that it saw before this add-on as plain text, and would never import those.
fn adopt_films() {
    let Some(mut files) = EditorInterface::singleton().get_resource_filesystem() else { return };
    let (mut folders, mut found) = (Vec::from_iter(files.get_filesystem()), PackedStringArray::new());
    while let Some(folder) = folders.pop() {
        folders.extend((0..folder.get_subdir_count()).filter_map(|index| folder.get_subdir(index)));
        let plain = (0..folder.get_file_count()).filter(|&index| folder.get_file_type(index) == "TextFile");
        found.extend(plain.map(|index| folder.get_file_path(index)).filter(|path| path.get_extension() == "toml"));
    }
    if !found.is_empty() {
        files.reimport_files(&found);
    }
}
