//! `shotlist voices`.

use crate::load::{self, OptionArgs};
use crate::picture::progress;
use crate::{files, print};
use anyhow::{Context, bail, ensure};
use shotlist::{Disk, Document, Line, World};
use shotlist_scene::Assets;
use shotlist_text::script::name_key;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

/// Speakers with no voice of their own take turns with these variants of eSpeak's.
const VARIANTS: [&str; 8] = ["m3", "f2", "m7", "f4", "m1", "f1", "m5", "f5"];

/// Make a scratch voice for each line that has no recording. No file is ever replaced
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  shotlist voices film.toml --language fr\n  \
    shotlist voices film.toml --engine piper --voice ljspeech.onnx --voice hero=john.onnx\n  \
    shotlist voices film.toml --command 'speak --voice {voice} --out {file}'")]
pub struct Args {
    /// The film's .toml file, or a folder that holds film.toml
    film: PathBuf,
    #[command(flatten)]
    options: OptionArgs,
    /// The program that speaks
    #[arg(long, value_parser = ["espeak-ng", "piper"], default_value = "espeak-ng")]
    engine: String,
    /// Your own program instead. It gets the words on standard input, and writes a WAV to {file}. {text}, {voice},
    /// {language}, {who} and {id} are filled in too. No shell runs it
    #[arg(long, conflicts_with = "engine")]
    command: Option<String>,
    /// An eSpeak voice or a Piper model, for one speaker or for all the rest. May be repeated
    #[arg(long, value_name = "[WHO=]VOICE")]
    voice: Vec<String>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let film = args.options.compile(&Document::load(load::film_path(&args.film), &Disk)?)?;
    let lines = film.script(false);
    ensure!(!lines.is_empty(), "{} has no lines; give it a `script` or `lines`", args.film.display());
    let mut speakers: Vec<String> = Vec::new();
    for who in lines.iter().map(|line| name_key(&line.who)) {
        speakers.extend((!speakers.contains(&who)).then_some(who));
    }
    if let Some((who, _)) =
        args.voice.iter().filter_map(|voice| voice.split_once('=')).find(|(who, _)| !speakers.contains(&name_key(who)))
    {
        bail!(
            "--voice: `{who}` has no lines; {}",
            shotlist::inspect::suggest(who, speakers.iter().map(String::as_str), "speaker")
        );
    }
    let (bar, mut made, mut wordless) = (progress(lines.len() as u64).with_message("lines"), 0, 0);
    for line in bar.wrap_iter(lines.iter()) {
        let (file, heard) = (&line.delivery.file, line.delivery.heard);
        if file.symlink_metadata().is_ok() || line.delivery.is_games {
            continue;
        }
        let Some(Some(text)) = line.delivery.texts.get(heard) else {
            wordless += 1;
            continue;
        };
        let turn = speakers.iter().position(|who| *who == name_key(&line.who)).unwrap_or(0);
        args.speak(line, text, &film.languages()[heard], turn)
            .with_context(|| format!("cannot make {}", file.display()))?;
        made += 1;
    }
    bar.finish_and_clear();
    let kept = lines.len() - made - wordless;
    print::message(format_args!(
        "made {}; {kept} had a recording, and {wordless} had no words in this language",
        print::counted(made, "voice")
    ));
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn speak(&self, line: &Line, text: &str, language: &str, turn: usize) -> anyhow::Result<()> {
        let own = self
            .voice
            .iter()
            .filter_map(|voice| voice.split_once('='))
            .rfind(|(who, _)| name_key(who) == name_key(&line.who));
        let voice = own.map(|own| own.1).or(self.voice.iter().rfind(|voice| !voice.contains('=')).map(String::as_str));
        let usual = format!("{}+{}", language.to_lowercase(), VARIANTS[turn % VARIANTS.len()]);
        let (command, voice) = match (&self.command, &*self.engine) {
            (Some(command), _) => (command.as_str(), voice.unwrap_or_default()),
            (None, "piper") => (
                "piper --model {voice} --output_file {file}",
                voice.with_context(|| format!("Piper needs a model for `{}`: give --voice MODEL.onnx", line.who))?,
            ),
            (None, _) => ("espeak-ng -v {voice} -s 160 -z -w {file} --stdin", voice.unwrap_or(&usual)),
        };
        let (file, folder) = (&line.delivery.file, std::path::absolute(&line.delivery.file)?.with_file_name(""));
        std::fs::create_dir_all(&folder)?;
        let scratch = tempfile::tempdir_in(&folder)?;
        let (spoken, mut made) =
            (scratch.path().join("spoken.wav"), scratch.path().join("made").with_extension(files::extension(file)));
        // A leading space keeps words that start with a dash from being taken for an option.
        let words = if text.starts_with('-') { format!(" {text}") } else { text.to_owned() };
        let values = [
            ("file", &*spoken.to_string_lossy()),
            ("text", &words),
            ("voice", voice),
            ("language", language),
            ("who", &line.who),
            ("id", &line.id),
        ];
        let arguments: Vec<String> = shlex::split(command)
            .context("--command has a quotation mark that is never closed")?
            .iter()
            .map(|word| fill(word, &values))
            .collect();
        run_program(&arguments, text)?;
        Assets::new()
            .sound_length(&spoken)
            .map_err(|cause| anyhow::anyhow!("`{}` wrote no sound to {{file}}: {cause}", arguments[0]))?;
        if files::extension(file) == "wav" {
            made = spoken;
        } else {
            let path = |file: &Path| format!("file:{}", file.display());
            let arguments = [
                "ffmpeg",
                "-nostdin",
                "-loglevel",
                "error",
                "-i",
                &path(&spoken),
                "-fflags",
                "+bitexact",
                &path(&made),
            ];
            run_program(&arguments.map(str::to_owned), "").context("only .wav can be written without ffmpeg")?;
        }
        Ok(tempfile::TempPath::try_from_path(made)?.persist_noclobber(file)?)
    }
}

/// Fills in each `{name}` once, so that a line's own braces stay as they are.
fn fill(word: &str, values: &[(&str, &str)]) -> String {
    let mut parts = word.split('{');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |filled, part| {
        let known =
            part.split_once('}').and_then(|(name, rest)| Some((values.iter().find(|value| value.0 == name)?.1, rest)));
        let (value, rest) = known.unwrap_or(("{", part));
        filled + value + rest
    })
}

fn run_program(arguments: &[String], input: &str) -> anyhow::Result<()> {
    let ((program, arguments), mut stdin) =
        (arguments.split_first().context("--command is empty")?, tempfile::tempfile()?);
    writeln!(stdin, "{}", input.replace('\n', " "))?;
    stdin.rewind()?;
    let output = Command::new(program)
        .args(arguments)
        .stdin(stdin)
        .output()
        .with_context(|| format!("cannot run `{program}`; is it installed?"))?;
    ensure!(
        output.status.success(),
        "`{program}` failed, with {}: {}",
        output.status,
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(())
}
