//! The contents of a cooked film, as `postcard` writes them. A change here is a new format.
//!
//! A file is named by its path from the film's folder, or else as the film writes it.

use serde::{Deserialize, Serialize};
use shotlist::Source;
use std::io;
use std::path::Path;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Contents {
    /// Its text files, the main one first.
    pub texts: Vec<(String, String)>,
    /// Other names that lead to those files, each with the first name of its file.
    pub aliases: Vec<(String, String)>,
    /// The files that it names and that were not there.
    pub missing: Vec<String>,
    /// The files that a game needs in order to show it.
    pub needs: Vec<(Need, String)>,
    /// What is known of each file, or why it could not be measured.
    pub models: Vec<(String, Result<Stored, String>)>,
    pub sound_lengths: Vec<(String, Result<f64, String>)>,
    pub mouths: Vec<(String, Result<Vec<u8>, String>)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Need {
    Model,
    Sound,
    Font,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Stored {
    Here(Vec<u8>),
    /// In a file of a shared cast, with the fingerprint of its contents.
    Shared(String, u64),
}

/// One name for all the ways of spelling a path, on every platform.
pub(crate) fn plain_name(path: &str) -> String {
    struct Spelling;
    impl Source for Spelling {
        fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
            Err(io::ErrorKind::Unsupported.into())
        }
    }
    Spelling.identity(path.replace('\\', "/").as_ref()).to_string_lossy().replace('\\', "/")
}
