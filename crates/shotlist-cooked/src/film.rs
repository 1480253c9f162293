//! Reading a cooked film.

use crate::contents::{Contents, Need, Stored, plain_name};
use crate::envelope::{Kind, LARGEST, fingerprint, unseal};
use crate::model::Measured;
use shotlist::inspect::{Mouth, is_host_id};
use shotlist::{Diagnostic, Document, Errors, Model, Source, World};
use shotlist_text::resolve;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

/// Whether a file's name is that of a cooked film.
pub fn is_cooked(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("shotlist"))
}

/// A cooked film, and the [`World`] to prepare it in. Clones share everything, and so do films that have the same model.
///
/// It stands where its text stood: the models, sounds and fonts that it names start from the folder that it is in.
#[derive(Clone)]
pub struct Cooked {
    document: Document,
    answers: Arc<Answers>,
}

struct Answers {
    models: ByFile<Result<Arc<Measured>, String>>,
    sound_lengths: ByFile<Result<f64, String>>,
    mouths: ByFile<Result<Arc<Mouth>, String>>,
    needs: Vec<(&'static str, PathBuf)>,
}

impl fmt::Debug for Cooked {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Cooked").field("file", &self.document.files()[0].path()).finish_non_exhaustive()
    }
}

/// What was saved for each file, found by the path that the film has for it now.
struct ByFile<T> {
    folder: String,
    saved: BTreeMap<String, T>,
}

impl<T> ByFile<T> {
    fn new(film: &Path, saved: impl IntoIterator<Item = (String, T)>) -> Self {
        Self { folder: resolve(film, "").to_string_lossy().into_owned(), saved: saved.into_iter().collect() }
    }

    /// A file's names: from the film's folder, if it is in that, and in full.
    fn names(&self, file: &Path) -> impl Iterator<Item = String> {
        let file = file.to_string_lossy();
        file.strip_prefix(&self.folder).map(plain_name).into_iter().chain([plain_name(&file)])
    }

    fn get(&self, file: &Path) -> Option<&T> {
        self.names(file).find_map(|name| self.saved.get(&name))
    }
}

impl<T: Clone> ByFile<Result<T, String>> {
    fn answer(&self, file: &Path) -> Result<Option<T>, String> {
        let unknown = || "it was not cooked with the film, which has only the `castings` that it lists".to_owned();
        if is_host_id(file) { Ok(None) } else { self.get(file).ok_or_else(unknown)?.clone().map(Some) }
    }
}

struct Texts {
    texts: ByFile<String>,
    aliases: ByFile<String>,
    missing: ByFile<()>,
}

impl Source for Texts {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.texts.get(path).map(|text| text.clone().into_bytes()).ok_or(io::ErrorKind::NotFound.into())
    }

    fn exists(&self, path: &Path) -> bool {
        self.missing.get(path).is_none()
    }

    fn holds_only_text(&self) -> bool {
        true
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.aliases.get(path).cloned().or_else(|| self.texts.names(path).next()).unwrap_or_default().into()
    }
}

/// The disk, with no limit but that of a cooked file.
struct LargeFiles;

impl Source for LargeFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match path.metadata()? {
            about if about.is_file() && about.len() <= LARGEST as u64 => std::fs::read(path),
            _ => Err(io::Error::other(format!("it is not a plain file of at most {} MiB", LARGEST >> 20))),
        }
    }
}

fn refusal(file: &Path, cause: impl fmt::Display) -> Errors {
    Diagnostic::about(file, format!("cannot read the cooked file: {cause}"), "cook the film again").into()
}

fn read(source: &dyn Source, file: &Path, kind: Kind) -> Result<Vec<u8>, Errors> {
    unseal(kind, &source.read(file).map_err(|error| refusal(file, error))?).map_err(|cause| refusal(file, cause))
}

impl Cooked {
    /// Reads one from the disk, with any shared cast that it uses.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Errors> {
        Self::load(path, &LargeFiles)
    }

    /// The same, from an archive or an engine's own files.
    pub fn load(path: impl AsRef<Path>, source: &dyn Source) -> Result<Self, Errors> {
        let (path, mut needs) = (path.as_ref(), Vec::new());
        let damaged = |file: &Path| refusal(file, "it is damaged");
        let contents: Contents = postcard::from_bytes(&read(source, path, Kind::Film)?).map_err(|_| damaged(path))?;
        let mut measured = |stored| match stored {
            Stored::Here(bytes) => Measured::shared(&bytes).ok_or_else(|| damaged(path)),
            Stored::Shared(name, expected) => {
                let file = resolve(path, &name);
                needs.push(("cast", file.clone()));
                Measured::in_use(expected).map_or_else(
                    || {
                        let bytes =
                            Some(read(source, &file, Kind::Model)?).filter(|bytes| fingerprint(bytes) == expected);
                        let bytes =
                            bytes.ok_or_else(|| refusal(&file, "it is not the model that the film was cooked with"))?;
                        Measured::shared(&bytes).ok_or_else(|| damaged(&file))
                    },
                    Ok,
                )
            }
        };
        let mut models = Vec::new();
        for (name, stored) in contents.models {
            models.push((
                name,
                match stored {
                    Ok(stored) => Ok(measured(stored)?),
                    Err(cause) => Err(cause),
                },
            ));
        }
        needs.extend(contents.needs.iter().map(|(need, name)| {
            let kind = match need {
                Need::Model => "model",
                Need::Sound => "sound",
                Need::Font => "font",
            };
            (kind, resolve(path, name))
        }));
        let main = resolve(path, &contents.texts.first().ok_or_else(|| damaged(path))?.0);
        let texts = Texts {
            texts: ByFile::new(path, contents.texts),
            aliases: ByFile::new(path, contents.aliases),
            missing: ByFile::new(path, contents.missing.into_iter().map(|name| (name, ()))),
        };
        let mouth =
            |(name, bytes): (_, Result<Vec<u8>, _>)| (name, bytes.map(|bytes| Arc::new(Mouth::from_bytes(&bytes))));
        let answers = Answers {
            models: ByFile::new(path, models),
            sound_lengths: ByFile::new(path, contents.sound_lengths),
            mouths: ByFile::new(path, contents.mouths.into_iter().map(mouth)),
            needs,
        };
        Ok(Self { document: Document::load(main, &texts)?, answers: Arc::new(answers) })
    }

    /// Its text, for [`Film::compile`](shotlist::Film::compile).
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The files that a game needs beside it, each with its kind: `cast`, `model`, `sound` or `font`.
    #[doc(hidden)]
    pub fn needs(&self) -> &[(&'static str, PathBuf)] {
        &self.answers.needs
    }
}

impl World for Cooked {
    fn model(&self, file: &Path) -> Result<Option<Arc<dyn Model>>, String> {
        Ok(self.answers.models.answer(file)?.map(|model| model as _))
    }

    fn sound_length(&self, file: &Path) -> Result<Option<f64>, String> {
        self.answers.sound_lengths.answer(file)
    }

    fn mouth(&self, voice: &Path) -> Result<Option<Arc<Mouth>>, String> {
        self.answers.mouths.answer(voice)
    }
}
