//! Building a film in Rust, with no file.
//!
//! A [`Table`] holds the same keys as a film's text, so everything in the format can be built, and is checked and
//! explained in the same way. The functions here make the common tables.
//!
//! ```
//! use shotlist::build::{self, Table};
//!
//! let film = build::film()
//!     .entry("actors", "ship", Table::new().set("shape.box", [20.0, 6.0, 60.0]))
//!     .shot(
//!         build::shot("approach", 4.0)
//!             .set("lens.fov", 45.0)
//!             .entry("actors", "ship", Table::new().set("position", build::beats([(0.0, [0.2, 0.3], 4e4), (4.0, [0.6, 0.45], 400.0)])))
//!             .set("effects.blackout", build::keys([(0.0, 1.0), (1.0, 0.0)])),
//!     )
//!     .compile()?;
//! assert_eq!(film.frame_count(), 96);
//! # Ok::<(), shotlist::Errors>(())
//! ```

mod text;

use crate::film::Film;
use shotlist_math::Ease;
use shotlist_text::{Document, Errors};

/// A value in a [`Table`]: a number, flag, text, list or table.
#[derive(Clone, Debug, PartialEq)]
pub struct Value(Inner);

#[derive(Clone, Debug, PartialEq)]
enum Inner {
    Number(f64),
    Flag(bool),
    Text(String),
    List(Vec<Value>),
    Table(Table),
}

macro_rules! value_from {
    ($($type:ty: $value:ident => $inner:expr;)*) => {
        $(impl From<$type> for Value {
            fn from($value: $type) -> Self {
                Self($inner)
            }
        })*
    };
}

value_from! {
    f64: number => Inner::Number(number);
    i32: number => Inner::Number(number.into());
    bool: flag => Inner::Flag(flag);
    &str: text => Inner::Text(text.to_owned());
    String: text => Inner::Text(text);
    Table: table => Inner::Table(table);
    Ease: ease => match ease {
        Ease::Cubic(terms) => Value::from(terms).0,
        Ease::Bezier(points) => Value::from(points).0,
        _ => Value::from(Ease::NAMED.iter().find(|named| named.1 == ease).map_or("linear", |named| named.0)).0,
    };
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self(Inner::List(items.into_iter().map(Into::into).collect()))
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        Vec::from(items).into()
    }
}

/// Keys and values, in the order that they were set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    entries: Vec<(String, Value)>,
    comment: String,
}

/// An empty film of this release's format.
pub fn film() -> Table {
    Table::new().set("format", f64::from(shotlist_text::FORMAT))
}

/// A shot. Its length is seconds, or text such as `"72f"`.
pub fn shot(name: &str, length: impl Into<Value>) -> Table {
    Table::new().set("name", name).set("length", length)
}

/// A track of `(at, value)` keys.
pub fn keys<T: Into<Value>, V: Into<Value>>(keys: impl IntoIterator<Item = (T, V)>) -> Table {
    Table::new().set(
        "keys",
        keys.into_iter().map(|(at, value)| Table::new().set("at", at).set("value", value)).collect::<Vec<_>>(),
    )
}

/// A position of `(at, mark, range)` beats in the frame.
pub fn beats<T: Into<Value>>(beats: impl IntoIterator<Item = (T, [f64; 2], f64)>) -> Table {
    let beat = |(at, [x, y], range): (T, [f64; 2], f64)| {
        Table::new().set("at", at).set("x", x).set("y", y).set("range", range)
    };
    Table::new().set("screen", beats.into_iter().map(beat).collect::<Vec<_>>())
}

/// A position that follows an actor at an offset, with so many seconds of lag.
pub fn follow(actor: &str, offset: [f64; 3], lag: f64) -> Table {
    Table::new().set("follow", actor).set("offset", offset).set("lag", lag)
}

/// An aim at an actor's name or a point.
pub fn look_at(target: impl Into<Value>) -> Table {
    Table::new().set("look_at", target)
}

impl Table {
    /// An empty table.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a key. Dots lead into inner tables, as in `"camera.position"`; for names, use [`entry`](Self::entry).
    pub fn set(mut self, key: &str, value: impl Into<Value>) -> Self {
        let mut path = key.split('.');
        let last = path.next_back().unwrap_or(key);
        *path.fold(&mut self, Self::inner).slot(last) = value.into();
        self
    }

    /// Sets one of a table of things by name, such as an actor or an effect. The name may be any text.
    pub fn entry(mut self, table: &str, name: &str, value: impl Into<Value>) -> Self {
        *self.inner(table).slot(name) = value.into();
        self
    }

    /// Adds a shot to the end of a film.
    pub fn shot(mut self, shot: Self) -> Self {
        match self.slot("shots") {
            Value(Inner::List(shots)) => shots.push(shot.into()),
            other => *other = [shot].into(),
        }
        self
    }

    /// Adds a comment, which is written above a film, a shot, or a thing by name.
    pub fn comment(mut self, text: &str) -> Self {
        for line in text.lines() {
            self.comment.extend("# ".chars().chain(line.chars().filter(|c| !c.is_control())).chain(['\n']));
        }
        self
    }

    /// Checks and compiles it as a film. Paths of models, fonts and sounds start from the working folder. To use
    /// `include` or subtitle files, give its [text](Self::to_toml) to [`Document::load`] instead.
    pub fn compile(&self) -> Result<Film, Errors> {
        Film::compile(&Document::parse("<built>", &self.to_toml())?)
    }

    fn slot(&mut self, key: &str) -> &mut Value {
        let index = self.entries.iter().rposition(|entry| entry.0 == key).unwrap_or_else(|| {
            self.entries.push((key.to_owned(), false.into()));
            self.entries.len() - 1
        });
        &mut self.entries[index].1
    }

    fn inner(&mut self, key: &str) -> &mut Self {
        let slot = self.slot(key);
        if slot.table().is_none() {
            *slot = Self::new().into();
        }
        let Inner::Table(table) = &mut slot.0 else { unreachable!("it was just made a table") };
        table
    }
}

impl Value {
    fn table(&self) -> Option<&Table> {
        if let Inner::Table(table) = &self.0 { Some(table) } else { None }
    }
}
