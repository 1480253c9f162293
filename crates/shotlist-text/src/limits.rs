//! The sizes past which text is refused. `shotlist::limits` publishes them beside its own.

/// Bytes in one text file: a film, an include, a subtitle file or a take.
pub const FILE_BYTES: usize = 32 << 20;
/// Values in one TOML file, counted by its commas and equals signs before it is parsed.
pub const FILE_VALUES: usize = 4_000_000;
/// Tables in one TOML file, counted by its braces, headers and dotted keys before it is parsed.
pub const FILE_TABLES: usize = 1_000_000;
/// Lists in one TOML file.
pub const FILE_LISTS: usize = 2_000_000;
/// Bytes in all the text files of one film.
pub const FILM_BYTES: usize = 64 << 20;
/// Text files in one film.
pub const FILES: usize = 1000;
/// Includes within includes, parts within parts, and groups within groups.
pub const NESTING: usize = 32;
/// Errors reported at once.
pub const ERRORS: usize = 50;
