//! The page's types are generated from the server's. `UPDATE_TYPES=1 cargo test -p shotlist-studio` writes them.

use crate::{edit, project, report, video};
use std::collections::BTreeMap;
use ts_rs::{Config, TS, TypeVisitor};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/page/core/server.d.ts");

struct Declarations(Config, BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() && !self.1.contains_key(&T::ident(&self.0)) {
            self.1
                .insert(T::ident(&self.0), format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.0)));
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_pages_types_are_the_servers() {
    let mut all = Declarations(Config::new().with_large_int("number"), BTreeMap::new());
    all.visit::<edit::Edit>();
    all.visit::<edit::Mend>();
    all.visit::<project::Library>();
    all.visit::<report::Finding>();
    all.visit::<report::Outcome>();
    all.visit::<report::assets::Contents>();
    all.visit::<report::curve::Graph>();
    all.visit::<report::fields::Fields>();
    all.visit::<report::instant::PictureFacts>();
    all.visit::<report::instant::Pick>();
    all.visit::<report::outline::Levels>();
    all.visit::<report::outline::Outline>();
    all.visit::<report::shot::Detail>();
    all.visit::<video::Progress>();
    let text = all
        .1
        .into_values()
        .fold("// Generated from the server's types by src/page_types.rs.\n".to_owned(), |text, one| text + &one);
    let text: String = text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(FILE, &text).unwrap();
    }
    assert!(std::fs::read_to_string(FILE).unwrap().replace('\r', "") == text, "run this test with UPDATE_TYPES=1");
}
