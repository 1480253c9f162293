//! The film format as data. The same tables reject unknown keys, and generate the JSON Schema and the reference.

mod json;
mod markdown;

pub use json::json_schema;
pub use markdown::reference;

/// A kind of table.
pub(crate) struct Form {
    pub name: &'static str,
    pub doc: &'static str,
    pub keys: &'static [Key],
    /// Forms whose keys it takes too.
    pub also: &'static [&'static Form],
}

pub(crate) struct Key {
    pub name: &'static str,
    pub ty: Ty,
    pub doc: &'static str,
}

/// What a key holds.
#[derive(Clone, Copy)]
pub(crate) enum Ty {
    Text,
    Flag,
    Number,
    Length,
    Moment,
    Duration,
    Color,
    /// Three lengths.
    Point,
    /// So many plain numbers.
    Numbers(usize),
    Curve,
    /// A value of the inner type that may change.
    Track(&'static Ty),
    Choice(&'static [&'static str]),
    Table(&'static Form),
    List(&'static Ty),
    /// A table of things by name.
    Named(&'static Ty),
    Any(&'static [Ty]),
}

impl Form {
    pub fn all_keys(&self) -> Vec<&Key> {
        self.keys.iter().chain(self.also.iter().flat_map(|form| form.all_keys())).collect()
    }

    pub fn find(&self, name: &str) -> Option<&Key> {
        self.keys.iter().find(|key| key.name == name).or_else(|| self.also.iter().find_map(|form| form.find(name)))
    }
}

/// Declares a [`Form`]: `NAME "title" + OTHER, "What it is." { "key": Type = "What it means." … }`.
macro_rules! form {
    ($name:ident $title:literal $(+ $also:path)*, $doc:literal { $($key:literal: $ty:expr => $key_doc:literal,)* }) => {
        pub(crate) static $name: $crate::schema::Form = {
            #[allow(unused_imports, reason = "a form may have no keys of its own")]
            use $crate::schema::Ty::*;
            $crate::schema::Form {
                name: $title,
                doc: $doc,
                keys: &[$($crate::schema::Key { name: $key, ty: $ty, doc: $key_doc }),*],
                also: &[$(&$also),*],
            }
        };
    };
}
pub(crate) use form;

/// Every form that a film can reach, each once, parents before their children.
fn forms() -> Vec<&'static Form> {
    fn visit(ty: Ty, found: &mut Vec<&'static Form>) {
        match ty {
            Ty::Table(form) if !found.iter().any(|known| known.name == form.name) => {
                found.push(form);
                form.also.iter().for_each(|also| visit(Ty::Table(also), found));
                form.keys.iter().for_each(|key| visit(key.ty, found));
            }
            Ty::Track(_) => visit(Ty::Table(&crate::track::TRACK), found),
            Ty::List(inner) | Ty::Named(inner) => visit(*inner, found),
            Ty::Any(choices) => choices.iter().for_each(|choice| visit(*choice, found)),
            _ => {}
        }
    }
    let mut found = Vec::new();
    visit(Ty::Table(&crate::compile::FILM), &mut found);
    found
}

/// A form's name as an anchor or an identifier.
fn slug(form: &Form) -> String {
    form.name.to_lowercase().replace(' ', "-")
}
