//! Cooking: prepares a film in every way that it can be played, and keeps what its world was asked.

use crate::contents::{Contents, Need, Stored, plain_name};
use crate::envelope::{Kind, fingerprint, seal};
use crate::model;
use shotlist::inspect::{Mouth, Rig, is_host_id, standard_names};
use shotlist::{ClipState, Diagnostic, Document, Errors, Film, Model, Options, Pose, Source, World};
use shotlist_host::every_version;
use shotlist_pose::{Clip, Solid};
use shotlist_text::resolve;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// What cooking gives.
pub struct Cooking {
    /// The cooked film.
    pub film: Vec<u8>,
    /// The files of its shared cast, by their paths from its folder. Their names differ if their contents do.
    pub cast: Vec<(String, Vec<u8>)>,
    /// What preparing carried on without.
    pub warnings: Vec<Diagnostic>,
}

/// Cooks the film at a path. `shared` is the way from the cooked film to a folder to keep its models in.
pub fn cook(path: &Path, source: &dyn Source, world: &dyn World, shared: Option<&str>) -> Result<Cooking, Errors> {
    let recorder = Recorder { path, source, world, log: RefCell::default() };
    // The film is loaded as if it stood at the root, so messages must be led back to its real files.
    let located = |diagnostic: &Diagnostic| {
        let mut diagnostic = diagnostic.clone();
        diagnostic.location.file = recorder.real(&diagnostic.location.file);
        diagnostic
    };
    let refuse = |errors: Errors| Errors::check(errors.list().iter().map(located).collect()).err().unwrap_or(errors);
    let document = Document::load(path.file_name().unwrap_or_default(), &recorder).map_err(refuse)?;
    let film = Film::compile(&document).map_err(refuse)?;
    let (mut warnings, mut drawn) = (Vec::new(), BTreeSet::new());
    for version in every_version(&film) {
        let film = film.with_options(&version.options(&Options::new())).map_err(refuse)?;
        drawn.extend(film.measure(&recorder).map_err(refuse)?.iter().map(|file| name_of(file)));
        let stage = film.prepare(&recorder).map_err(refuse)?;
        for warning in stage.warnings().iter().map(located) {
            warnings.extend((!warnings.contains(&warning)).then_some(warning));
        }
    }
    let log = recorder.log.take();
    let (mut contents, mut cast) = (log.contents(&document), Vec::new());
    // A parameter or a live line may ask for a clip that no version did, and a shared model must suit every film.
    let keeps_all = shared.is_some() || ["live", "params"].iter().any(|key| document.root().get(key).is_some());
    for (name, watched) in log.models {
        let is_drawn = drawn.contains(&name);
        contents.needs.extend((is_drawn && watched.is_ok()).then(|| (Need::Model, name.clone())));
        let stored = watched.and_then(|watched| {
            let [_, standard] = standard_names(watched.model.clone());
            let is_standard = |clip: usize| standard.iter().any(|found| found.1 == watched.clips()[clip].0);
            let keeps = |clip: usize| keeps_all || watched.asked[clip].load(Ordering::Relaxed) || is_standard(clip);
            let bytes =
                model::save(&*watched.model, is_drawn || shared.is_some(), keeps).ok_or("it has no nodes to cook")?;
            let Some(folder) = shared else { return Ok(Stored::Here(bytes)) };
            let (stem, sum) = (Path::new(&name).file_stem().unwrap_or_default().to_string_lossy(), fingerprint(&bytes));
            let file = plain_name(&format!("./{folder}/{}-{sum:016x}.shotlist", shotlist_text::script::slug(&stem)));
            cast.push((file.clone(), seal(Kind::Model, &bytes)));
            Ok(Stored::Shared(file, sum))
        });
        contents.models.push((name, stored));
    }
    contents.needs.sort();
    let bytes = postcard::to_allocvec(&contents)
        .map_err(|error| Diagnostic::about(path, error.to_string(), "split the film"))?;
    Ok(Cooking { film: seal(Kind::Film, &bytes), cast, warnings })
}

fn name_of(file: &Path) -> String {
    plain_name(&file.to_string_lossy())
}

/// Stands between a film and its files, whose paths it takes to start from the film's folder.
struct Recorder<'a> {
    path: &'a Path,
    source: &'a dyn Source,
    world: &'a dyn World,
    log: RefCell<Log>,
}

#[derive(Default)]
struct Log {
    /// The first name by which each text file was reached, and its later ones.
    first_names: BTreeMap<PathBuf, String>,
    aliases: BTreeMap<String, String>,
    models: BTreeMap<String, Result<Arc<Watched>, String>>,
    sound_lengths: BTreeMap<String, Result<f64, String>>,
    mouths: BTreeMap<String, Result<Arc<Mouth>, String>>,
}

impl Log {
    /// All but the models.
    fn contents(&self, document: &Document) -> Contents {
        let is_font = |file: &&Path| {
            let extension = file.extension().unwrap_or_default();
            ["ttf", "otf", "ttc"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        };
        let (there, missing): (Vec<&Path>, _) =
            document.assets().partition(|file| document.why_missing(file).is_none());
        let sounds =
            self.sound_lengths.iter().filter(|sound| sound.1.is_ok()).map(|sound| (Need::Sound, sound.0.clone()));
        let mouth = |(name, mouth): (&String, &Result<Arc<Mouth>, String>)| {
            (name.clone(), mouth.clone().map(|mouth| mouth.bytes().to_vec()))
        };
        Contents {
            texts: document.files().iter().map(|file| (name_of(file.path()), file.text().to_owned())).collect(),
            aliases: self.aliases.clone().into_iter().collect(),
            missing: missing.into_iter().map(name_of).collect(),
            needs: there.into_iter().filter(is_font).map(|font| (Need::Font, name_of(font))).chain(sounds).collect(),
            models: Vec::new(),
            sound_lengths: self.sound_lengths.clone().into_iter().collect(),
            mouths: self.mouths.iter().map(mouth).collect(),
        }
    }
}

impl Recorder<'_> {
    fn real(&self, file: &Path) -> PathBuf {
        resolve(self.path, &file.to_string_lossy())
    }

    /// Asks the world about a file once. An id of the game's is left for the game to answer.
    fn ask<T: Clone>(
        &self,
        file: &Path,
        list: fn(&mut Log) -> &mut BTreeMap<String, Result<T, String>>,
        ask: impl FnOnce(&Path) -> Result<Option<T>, String>,
    ) -> Result<Option<T>, String> {
        if is_host_id(file) {
            return Ok(None);
        }
        // A cause must not carry the path of the machine that cooked it.
        let real = self.real(file);
        let relative = |cause: String| {
            cause.replace(&*real.with_extension("").to_string_lossy(), &name_of(&file.with_extension("")))
        };
        let answer = || ask(&real).map_err(relative)?.ok_or_else(|| "it cannot be measured".to_owned());
        list(&mut self.log.borrow_mut()).entry(name_of(file)).or_insert_with(answer).clone().map(Some)
    }
}

impl Source for Recorder<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.source.read(&self.real(path))
    }

    fn exists(&self, path: &Path) -> bool {
        self.source.exists(&self.real(path))
    }

    fn identity(&self, path: &Path) -> PathBuf {
        let (identity, name, log) =
            (self.source.identity(&self.real(path)), name_of(path), &mut *self.log.borrow_mut());
        let first = log.first_names.entry(identity.clone()).or_insert_with(|| name.clone());
        if *first != name {
            log.aliases.insert(name, first.clone());
        }
        identity
    }
}

impl World for Recorder<'_> {
    fn expect_files(&self, models: &[&Path], sounds: &[&Path]) {
        let real = [models, sounds].map(|files| Vec::from_iter(files.iter().map(|file| self.real(file))));
        let [models, sounds] = real.each_ref().map(|files| Vec::from_iter(files.iter().map(PathBuf::as_path)));
        self.world.expect_files(&models, &sounds);
    }

    fn model(&self, file: &Path) -> Result<Option<Arc<dyn Model>>, String> {
        let watch = |model: Arc<dyn Model>| {
            Arc::new(Watched { asked: model.clips().iter().map(|_| AtomicBool::new(false)).collect(), model })
        };
        Ok(self
            .ask(file, |log| &mut log.models, |file| Ok(self.world.model(file)?.map(watch)))?
            .map(|model| model as _))
    }

    fn sound_length(&self, file: &Path) -> Result<Option<f64>, String> {
        self.ask(file, |log| &mut log.sound_lengths, |file| self.world.sound_length(file))
    }

    fn mouth(&self, voice: &Path) -> Result<Option<Arc<Mouth>>, String> {
        self.ask(voice, |log| &mut log.mouths, |voice| self.world.mouth(voice))
    }
}

/// A model that notes which of its clips are read.
struct Watched {
    model: Arc<dyn Model>,
    asked: Vec<AtomicBool>,
}

impl Model for Watched {
    fn keys(&self, clip: usize) -> Option<Result<&Arc<Clip>, &String>> {
        self.asked.get(clip)?.store(true, Ordering::Relaxed);
        self.model.keys(clip)
    }

    fn bounds(&self) -> [[f64; 3]; 2] {
        self.model.bounds()
    }

    fn clips(&self) -> &[(String, f64)] {
        self.model.clips()
    }

    fn bones(&self) -> &[String] {
        self.model.bones()
    }

    fn bone(&self, bone: usize, clips: &[ClipState]) -> Pose {
        self.model.bone(bone, clips)
    }

    fn bone_and_mirror(&self, bone: usize, clips: &[ClipState]) -> (Pose, bool) {
        self.model.bone_and_mirror(bone, clips)
    }

    fn posed_bounds(&self, clips: &[ClipState]) -> [[f64; 3]; 2] {
        self.model.posed_bounds(clips)
    }

    fn ignored_extensions(&self) -> &[String] {
        self.model.ignored_extensions()
    }

    fn missing_files(&self) -> &[String] {
        self.model.missing_files()
    }

    fn rig(&self) -> Option<&Arc<Rig>> {
        self.model.rig()
    }

    fn solid(&self) -> Option<&Solid> {
        self.model.solid()
    }
}
