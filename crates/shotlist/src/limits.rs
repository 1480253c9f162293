//! The sizes past which a film is refused. Each is far above real use.

use shotlist_text::limits as text;

/// Bytes in one text file: a film, an include, a subtitle file or a take.
pub const FILE_BYTES: usize = text::FILE_BYTES;
/// Values in one TOML file, counted by its commas and equals signs before it is parsed.
pub const FILE_VALUES: usize = text::FILE_VALUES;
/// Tables in one TOML file, counted by its braces, headers and dotted keys before it is parsed.
pub const FILE_TABLES: usize = text::FILE_TABLES;
/// Lists in one TOML file.
pub const FILE_LISTS: usize = text::FILE_LISTS;
/// Bytes in one title, subtitle or name.
pub const TEXT_BYTES: usize = 16 << 10;
/// Bytes in all the text files of one film.
pub const FILM_BYTES: usize = text::FILM_BYTES;
/// Text files in one film.
pub const FILES: usize = text::FILES;
/// Includes within includes, parts within parts, and groups within groups.
pub const NESTING: usize = text::NESTING;
/// Steps in a chain of things that depend on one another. A `parent` is two steps.
pub const CHAIN: usize = 256;
/// Actors, parts and copies included.
pub const ACTORS: usize = 100_000;
/// Items that compiling and preparing may generate: keys, events, sounds, group members, path segments.
pub const ITEMS: usize = 4_000_000;
/// The largest size of any number: in metres, a hundred million light years.
pub const NUMBER: f64 = 1e24;
/// Seconds in a film, and in any time: a day.
pub const SECONDS: f64 = 86_400.0;
/// Bytes for the grids that make lag seekable. They step 240 times a second, or less often to fit in this.
pub const GRID_BYTES: usize = 64 << 20;
/// Poses in a take. Once it is full the player still plays truly, but the take keeps only the latest moment.
pub const TAKE_POSES: usize = 150_000;
/// Errors reported at once.
pub const ERRORS: usize = text::ERRORS;
