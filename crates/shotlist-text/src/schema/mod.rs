//! The film format as data. The same tables reject unknown keys, and generate the JSON Schema and the reference.

mod json;
mod markdown;

pub use json::json;
pub use markdown::markdown;

/// A whole format.
pub struct Schema {
    /// The top level of a file.
    pub root: &'static Form,
    /// The table that [`Ty::Track`] may be written as.
    pub track: &'static Form,
}

/// A kind of table.
pub struct Form {
    pub name: &'static str,
    pub doc: &'static str,
    pub keys: &'static [Key],
    /// Forms whose keys it takes too.
    pub also: &'static [&'static Form],
    /// Advice on a key that authors put here by mistake, in place of the usual nearest spelling.
    pub advice: fn(&str) -> Option<String>,
}

pub struct Key {
    pub name: &'static str,
    pub ty: Ty,
    pub doc: &'static str,
}

/// What a key holds.
#[derive(Clone, Copy)]
pub enum Ty {
    Text,
    Flag,
    Number,
    Length,
    Moment,
    Duration,
    Color,
    /// Three lengths.
    Point,
    /// A list of this many plain numbers.
    Numbers(usize),
    Curve,
    /// A value of the inner type that may change.
    Track(&'static Ty),
    Choice(&'static [&'static str]),
    Table(&'static Form),
    /// A table of any of these forms. They are listed on demand, so that a registry of readers can supply them.
    Tables(fn() -> Vec<&'static Form>),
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

/// A form's or a key's description. A web page never shows one, so it is spared the download.
pub const fn described(doc: &'static str) -> &'static str {
    if cfg!(target_family = "wasm") { "" } else { doc }
}

pub fn no_advice(_key: &str) -> Option<String> {
    None
}

/// Declares a [`Form`]: `NAME "Title" + OTHER_FORM, "What it is." { "key": Type => "What it means.", … }`, and then
/// optionally `advice: function`.
#[doc(hidden)]
#[macro_export]
macro_rules! form {
    ($name:ident $title:literal $(+ $also:path)*, $doc:literal { $($key:literal: $ty:expr => $key_doc:literal,)* } $(advice: $advice:expr)?) => {
        pub(crate) static $name: $crate::schema::Form = {
            #[allow(unused_imports, reason = "a form may have no keys of its own")]
            use $crate::schema::Ty::*;
            $crate::schema::Form {
                name: $title,
                doc: $crate::schema::described($doc),
                keys: &[$($crate::schema::Key { name: $key, ty: $ty, doc: $crate::schema::described($key_doc) }),*],
                also: &[$(&$also),*],
                advice: [$($advice,)? $crate::schema::no_advice][0],
            }
        };
    };
}

impl Schema {
    /// Every form that a file can reach, each once, with parents before their children.
    fn forms(&self) -> Vec<&'static Form> {
        let mut found = Vec::new();
        self.visit(Ty::Table(self.root), &mut found);
        found
    }

    fn visit(&self, ty: Ty, found: &mut Vec<&'static Form>) {
        match ty {
            Ty::Table(form) if !found.iter().any(|known| known.name == form.name) => {
                found.push(form);
                form.also.iter().for_each(|also| self.visit(Ty::Table(also), found));
                form.keys.iter().for_each(|key| self.visit(key.ty, found));
            }
            Ty::Table(form) => {
                let keys = |form: &Form| Vec::from_iter(form.keys.iter().map(|key| key.name));
                debug_assert!(
                    found.iter().all(|known| known.name != form.name || keys(known) == keys(form)),
                    "two tables are called {}",
                    form.name
                );
            }
            Ty::Track(_) => self.visit(Ty::Table(self.track), found),
            Ty::List(inner) | Ty::Named(inner) => self.visit(*inner, found),
            Ty::Any(_) | Ty::Tables(_) => ty.choices().into_iter().for_each(|choice| self.visit(choice, found)),
            _ => {}
        }
    }
}

impl Ty {
    /// The types that it stands for, with every [`Ty::Tables`] spelt out.
    fn choices(self) -> Vec<Self> {
        match self {
            Self::Any(choices) => {
                let spelt_out = |&choice| if let Self::Tables(_) = choice { choice.choices() } else { vec![choice] };
                choices.iter().flat_map(spelt_out).collect()
            }
            Self::Tables(forms) => forms().into_iter().map(Self::Table).collect(),
            _ => vec![self],
        }
    }
}

/// A form's name as an anchor or an identifier.
fn slug(form: &Form) -> String {
    form.name.to_lowercase().replace(' ', "-")
}
