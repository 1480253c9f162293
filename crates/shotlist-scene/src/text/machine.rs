//! The fonts that are installed on this machine, for letters that a film's own fonts lack.

use cosmic_text::{Fallback, FontSystem, PlatformFallback, fontdb};
use std::sync::LazyLock;
use unicode_script::Script;

static INSTALLED: LazyLock<Vec<fontdb::FaceInfo>> = LazyLock::new(|| {
    let mut all = fontdb::Database::new();
    all.load_system_fonts();
    let is_regular = |face: &&fontdb::FaceInfo| (face.weight, face.style, face.stretch) == Default::default();
    let mut faces: Vec<_> = all.faces().filter(is_regular).cloned().collect();
    // The order of a folder's files is not the same from one disk to the next.
    faces.sort_by(|a, b| a.post_script_name.cmp(&b.post_script_name));
    faces
});

/// The platform's choice of font for each script, with the built-in font ahead of its general-purpose ones.
struct BuiltInFirst(Vec<&'static str>);

impl Fallback for BuiltInFirst {
    fn common_fallback(&self) -> &[&'static str] {
        &self.0
    }

    fn forbidden_fallback(&self) -> &[&'static str] {
        PlatformFallback.forbidden_fallback()
    }

    fn script_fallback(&self, script: Script, locale: &str) -> &[&'static str] {
        PlatformFallback.script_fallback(script, locale)
    }
}

/// A film's own fonts, followed by the machine's.
pub(super) fn after(own: &fontdb::Database, locale: &str) -> FontSystem {
    let mut faces = fontdb::Database::new();
    for face in own.faces().chain(&*INSTALLED) {
        // The shaper falls back only on faces of the style asked for, so all are listed in the first one's.
        let first = own.faces().next().unwrap_or(face);
        faces.push_face_info(fontdb::FaceInfo {
            weight: first.weight,
            style: first.style,
            stretch: first.stretch,
            ..face.clone()
        });
    }
    let common = ["Inter"].iter().chain(PlatformFallback.common_fallback()).copied().collect();
    FontSystem::new_with_locale_and_db_and_fallback(locale.into(), faces, BuiltInFirst(common))
}
