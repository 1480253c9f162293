//! Arguments that many commands share: a film, a take, times, shots and actors.

use crate::output::{ForceArgs, Outputs};
use crate::{parse, print};
use anyhow::{Context, anyhow};
use shotlist::{Disk, Document, Errors, Film, Options, Severity, Stage, Take, TextFile, Time};
use shotlist_cooked::{Cooked, is_cooked};
use shotlist_scene::Assets;
use shotlist_text::script::{self, Script};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// A film, and perhaps a take of it.
#[derive(clap::Args)]
pub struct FilmArgs {
    /// The film's .toml file, or a folder that holds film.toml. A command that draws nothing takes a cooked film too
    pub film: PathBuf,
    /// Replay a take that a game saved: its options, choices, live lines and live actors
    #[arg(long, value_name = "FILE")]
    pub take: Option<PathBuf>,
    #[command(flatten)]
    pub options: OptionArgs,
}

/// How a film is to differ from its text.
#[derive(Clone, Default, clap::Args)]
pub struct OptionArgs {
    /// The language of the subtitles and the voices, and so the timing [default: the film's own]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Take the voices and the timing from this language instead
    #[arg(long, value_name = "NAME")]
    voice_language: Option<String>,
    /// Have another of the film's characters play an actor. May be repeated
    #[arg(long, value_name = "ACTOR=CHARACTER", value_parser = parse_pair)]
    cast: Vec<(String, String)>,
    /// The option to take at each choice, by id or by number [default: the first that has not been tried]
    #[arg(long, value_name = "ID,ID…", value_delimiter = ',')]
    choose: Vec<String>,
    /// Set one of the film's parameters. May be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_param)]
    param: Vec<(String, String)>,
    /// Where the film's origin is in the world, in metres, and its yaw in degrees
    #[arg(long, value_name = "X,Y,Z,YAW", value_parser = parse::anchor, allow_hyphen_values = true)]
    anchor: Option<[f64; 4]>,
    /// Play it in one of the film's places
    #[arg(long, value_name = "NAME")]
    place: Option<String>,
}

fn parse_param(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write a name, = and a value, as in name=Ada")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

fn parse_pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write two names with = between them, as in hero=knight")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

impl OptionArgs {
    pub fn options(&self) -> Options {
        let options = self.language.iter().fold(Options::new(), |options, language| options.language(language));
        let options = self.voice_language.iter().fold(options, |options, language| options.voice_language(language));
        let options = self.choose.iter().fold(options, |options, option| options.choose(option.trim()));
        let options = self.param.iter().fold(options, |options, (name, value)| options.param(name, value));
        let options = self.anchor.iter().fold(options, |options, &[x, y, z, yaw]| options.anchor([x, y, z], yaw));
        let options = self.place.iter().fold(options, |options, place| options.place(place));
        self.cast.iter().fold(options, |options, (actor, character)| options.cast(actor, character))
    }

    pub fn compile(&self, document: &Document) -> Result<Film, Errors> {
        Film::compile_for(document, &self.options())
    }
}

impl FilmArgs {
    /// Loads and prepares the film, and prints its warnings.
    pub fn open(&self) -> anyhow::Result<(Stage, Assets)> {
        let (stage, assets) = self.open_quietly()?;
        stage.warnings().iter().for_each(|warning| print::message(format_args!("{warning}\n")));
        Ok((stage, assets))
    }

    /// The writer for a command whose inputs are this film and its take.
    pub fn outputs(&self, stage: &Stage, assets: &Assets, force: ForceArgs) -> Outputs {
        let mut outputs = Outputs::new(force);
        outputs.protect_film(stage, assets);
        outputs.protect(&self.take);
        outputs
    }

    pub fn open_quietly(&self) -> anyhow::Result<(Stage, Assets)> {
        let (document, cooked) = document(&film_path(&self.film))?;
        let (film, assets) = (self.options.compile(&document)?, cooked.unwrap_or_default());
        Ok((prepare(&film, &assets, self.take.as_deref())?, assets))
    }
}

/// The text of a film. A cooked one comes with assets of its own, which hold its measurements.
pub fn document(path: &Path) -> Result<(Document, Option<Assets>), Errors> {
    if !is_cooked(path) {
        return Ok((Document::load(path, &Disk)?, None));
    }
    let cooked = Cooked::open(path)?;
    Ok((cooked.document().clone(), Some(Assets::new().measured_by(cooked))))
}

/// A film with a take replayed, or else with its own rays cast.
pub fn prepare(film: &Film, assets: &Assets, take: Option<&Path>) -> anyhow::Result<Stage> {
    let Some(path) = take else { return Ok(assets.keep_in_view(&film.prepare_route(assets)?)?) };
    let take = Take::load(path, &Disk)?;
    let stage = film.with_options(&take.options(film.options()))?.prepare_route(assets)?;
    stage.with_take(&take).map_err(|cause| anyhow!("{}: {cause}", path.display()))
}

/// The film that an argument names.
pub fn film_path(path: &Path) -> PathBuf {
    if path.is_dir() { path.join("film.toml") } else { path.to_owned() }
}

/// The value of `--at`.
pub fn time(film: &Film, text: &str) -> anyhow::Result<Time> {
    film.time(text).map_err(|cause| anyhow!("--at: {cause}"))
}

/// The value of `--shot`.
pub fn shot(film: &Film, name: &str) -> anyhow::Result<usize> {
    film.shot(name).with_context(|| {
        let names = film.shots().iter().map(|shot| shot.name.as_str());
        format!("the film has no shot `{name}`; {}", shotlist::inspect::suggest(name, names, "shot"))
    })
}

/// The value of `--actor`.
pub fn actor(film: &Film, name: &str) -> anyhow::Result<usize> {
    film.actor(name).with_context(|| {
        let names = film.actors().iter().map(|actor| actor.name.as_str());
        format!("the film has no actor `{name}`; {}", shotlist::inspect::suggest(name, names, "actor"))
    })
}

/// The frames that show a shot.
pub fn frames_of(film: &Film, shot: usize) -> Range<i64> {
    let shot = &film.shots()[shot];
    film.rate().frames_before(shot.start)..film.rate().frames_before(shot.end)
}

/// A script, read by itself.
pub fn script(path: &Path) -> anyhow::Result<Script> {
    let file = TextFile::new(
        path.to_owned(),
        script::read(&Disk, path).map_err(|cause| anyhow!("cannot read {}: {cause}", path.display()))?,
    );
    Ok(Script::parse(&file, 0)
        .map_err(|(place, message, hint)| Errors::from(file.diagnose(Severity::Error, place, message, hint)))?)
}
