//! The files that a film names, each opened once.

use crate::{Font, Gltf, SoundFile};
use shotlist::Stage;
use shotlist::{Film, Model, Source, World};
use shotlist_pose::Mouth;
use shotlist_text::is_host_id;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::sync::{LazyLock, Weak};

/// The largest model, buffer, picture or font file, in bytes.
const LARGEST_FILE: u64 = 1 << 30;

/// Why a model, font or sound cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {cause}", file.display())]
#[non_exhaustive]
pub struct AssetError {
    /// The file.
    pub file: PathBuf,
    /// What is wrong with it.
    pub cause: String,
}

impl AssetError {
    pub(crate) fn new(file: &Path, cause: impl Into<String>) -> Self {
        Self { file: file.to_owned(), cause: cause.into() }
    }
}

/// Opens models, fonts and sounds from disk and remembers them, failures included. It is the [`World`] that the
/// command line prepares films in. Make a new one to see files that have changed.
#[derive(Default)]
pub struct Assets {
    store: Store,
    /// A cooked film, which answers for the models and sounds.
    cooked: Option<Arc<dyn World + Send + Sync>>,
    shares_models: bool,
    models: Cache<Arc<Gltf>>,
    fonts: Cache<Arc<Font>>,
    sound_lengths: Cache<f64>,
    mouths: Cache<Arc<Mouth>>,
}

impl Assets {
    /// With nothing opened yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads from an archive or an engine's asset server instead.
    pub fn from_source(source: Arc<dyn Source + Send + Sync>) -> Self {
        Self { store: Store::Other(source), ..Self::default() }
    }

    /// The same, with every measurement taken from a cooked film. Files are opened only to draw or play them.
    #[doc(hidden)]
    pub fn measured_by(self, cooked: impl World + Send + Sync + 'static) -> Self {
        Self { cooked: Some(Arc::new(cooked)), ..self }
    }

    /// The same, but a model that others like it have in memory is not opened again, unless its files have changed.
    #[doc(hidden)]
    pub fn sharing_models(self) -> Self {
        Self { shares_models: true, ..self }
    }

    pub(crate) fn is_cooked(&self) -> bool {
        self.cooked.is_some()
    }

    /// The stage with its camera pulled in past its own actors wherever `keep_in_view` asks for that.
    ///
    /// Rays pass through the subject, all that it carries, and whatever is under half opaque.
    pub fn keep_in_view(&self, stage: &Stage) -> Result<Stage, AssetError> {
        shotlist_host::keep_in_view(stage, self).map_err(|(file, cause)| AssetError { file, cause })
    }

    fn open_model(&self, file: &Path) -> Result<Arc<Gltf>, AssetError> {
        /// Each model in memory, with the hash of its files.
        type InUse = HashMap<PathBuf, (Weak<Gltf>, u64)>;
        static IN_USE: LazyLock<(Mutex<InUse>, RandomState)> = LazyLock::new(Default::default);
        let open = || Gltf::open_in(&self.store, file).map(Arc::new);
        if !self.shares_models {
            return open();
        }
        let in_use = || IN_USE.0.lock().unwrap_or_else(PoisonError::into_inner);
        let hash = |model: &Gltf| {
            let files = model.other_files().iter().map(PathBuf::as_path).chain([file]);
            IN_USE.1.hash_one(Vec::from_iter(files.map(|file| self.store.read(file))))
        };
        let kept = in_use().get(file).and_then(|(model, hash)| Some((model.upgrade()?, *hash)));
        if let Some((model, _)) = kept.filter(|(model, before)| hash(model) == *before) {
            return Ok(model);
        }
        let model = open()?;
        let entry = (Arc::downgrade(&model), hash(&model));
        in_use().retain(|_, (model, _)| model.strong_count() > 0);
        in_use().insert(file.to_owned(), entry);
        Ok(model)
    }

    /// A sound file, to be read from its start.
    pub fn sound(&self, file: &Path) -> Result<SoundFile, AssetError> {
        SoundFile::open_in(&self.store, file)
    }

    /// The model in a glTF, VRM, FBX or OBJ file.
    pub fn gltf(&self, file: &Path) -> Result<Arc<Gltf>, AssetError> {
        // Films in different folders reach one model by different paths.
        let same = matches!(self.store, Store::Disk).then(|| file.canonicalize().ok()).flatten();
        let opened = self.models.get(same.as_deref().unwrap_or(file), || self.open_model(file));
        opened.map_err(|error| AssetError::new(file, error.cause))
    }

    /// The font in a TrueType or OpenType file, or the built-in one.
    pub fn font(&self, file: Option<&Path>) -> Result<Arc<Font>, AssetError> {
        let open = || file.map_or_else(|| Ok(Font::built_in()), |file| Font::open_in(&self.store, file)).map(Arc::new);
        self.fonts.get(file.unwrap_or(Path::new("")), open)
    }

    /// The font for one of a film's languages, which sets text as that language does. Panics if there is no such language.
    pub fn subtitle_font(&self, film: &Film, language: usize) -> Result<Font, AssetError> {
        Ok(self.font(film.subtitle_font(language))?.for_language(&film.languages()[language]))
    }
}

impl World for Assets {
    fn expect_files(&self, models: &[&Path], sounds: &[&Path]) {
        // A game's own source is asked only from the thread that it was given to.
        if !matches!(self.store, Store::Disk) || self.is_cooked() {
            return;
        }
        let jobs = Mutex::new(models.iter().map(|file| (file, true)).chain(sounds.iter().map(|file| (file, false))));
        let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || {
            while let Some((file, is_model)) = next() {
                if is_model { _ = self.model(file) } else { _ = self.sound_length(file) }
            }
        };
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(models.len() + sounds.len());
        std::thread::scope(|scope| {
            (1..threads).for_each(|_| _ = std::thread::Builder::new().spawn_scoped(scope, work));
            work();
        });
    }

    fn model(&self, file: &Path) -> Result<Option<Arc<dyn Model>>, String> {
        match &self.cooked {
            Some(cooked) => cooked.model(file),
            None if is_host_id(file) => Ok(None),
            None => Ok(Some(self.gltf(file).map_err(|error| error.cause)?)),
        }
    }

    fn mouth(&self, voice: &Path) -> Result<Option<Arc<Mouth>>, String> {
        let written = |extension| {
            let (file, text) = (
                voice.with_extension(extension),
                shotlist::decode_text(&self.store.read(&voice.with_extension(extension)).ok()?),
            );
            Some(
                text.map_err(|error| error.to_string())
                    .and_then(|text| Mouth::of_rhubarb(&text))
                    .map_err(|cause| AssetError::new(&file, cause)),
            )
        };
        // A .txt file may as well be the transcript that Rhubarb was given.
        let find = || {
            written("tsv")
                .or_else(|| written("txt").filter(Result::is_ok))
                .unwrap_or_else(|| crate::lip_sync::listen(self.sound(voice)?))
        };
        match &self.cooked {
            Some(cooked) => cooked.mouth(voice),
            None if is_host_id(voice) => Ok(None),
            None => self.mouths.get(voice, || find().map(Arc::new)).map(Some).map_err(|error| error.to_string()),
        }
    }

    fn sound_length(&self, file: &Path) -> Result<Option<f64>, String> {
        match &self.cooked {
            Some(cooked) => cooked.sound_length(file),
            None if is_host_id(file) => Ok(None),
            None => self.sound_lengths.get(file, || self.sound(file)?.measure()).map(Some).map_err(|error| error.cause),
        }
    }
}

/// Where files are read from.
#[derive(Clone, Default)]
pub(crate) enum Store {
    #[default]
    Disk,
    Other(Arc<dyn Source + Send + Sync>),
}

impl Store {
    pub fn read(&self, file: &Path) -> Result<Vec<u8>, String> {
        match self {
            Self::Disk => read_file(file),
            Self::Other(source) => source.read(file).map_err(|error| format!("it cannot be read: {error}")),
        }
    }
}

struct Cache<T>(Mutex<HashMap<PathBuf, Arc<Entry<T>>>>);

/// Each file has a lock of its own, so that several can be opened at once.
type Entry<T> = OnceLock<Result<T, AssetError>>;

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Cache<T> {
    fn get(&self, file: &Path, open: impl FnOnce() -> Result<T, AssetError>) -> Result<T, AssetError> {
        let entry = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(file.to_owned()).or_default().clone();
        entry.get_or_init(open).clone()
    }
}

/// Opens a plain file and gives its size. A pipe or a device is refused, since reading one may never end.
pub(crate) fn open_file(file: &Path) -> Result<(std::fs::File, u64), String> {
    let describe = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => match shotlist_text::in_another_case(file) {
            Some(other) => format!("there is no such file, but {} differs only in letter case", other.display()),
            None => "there is no such file".to_owned(),
        },
        _ => format!("it cannot be read: {error}"),
    };
    let metadata = std::fs::metadata(file).map_err(describe)?;
    if !metadata.is_file() {
        return Err("it is not a file".into());
    }
    if metadata.len() == 0 {
        return Err("the file is empty".into());
    }
    Ok((std::fs::File::open(file).map_err(describe)?, metadata.len()))
}

fn read_file(file: &Path) -> Result<Vec<u8>, String> {
    let (mut opened, size) = open_file(file)?;
    if size > LARGEST_FILE {
        return Err(format!("it is {} MB; the limit is {} MB", size >> 20, LARGEST_FILE >> 20));
    }
    let mut bytes = Vec::new();
    opened.read_to_end(&mut bytes).map_err(|error| format!("it cannot be read: {error}"))?;
    if bytes.starts_with(b"version https://git-lfs") {
        return Err("it is a Git LFS pointer; run `git lfs pull` to fetch the real file".into());
    }
    Ok(bytes)
}
