//! `shotlist direct`.

use crate::load::FilmArgs;
use crate::output::ForceArgs;
use crate::{files, print};
use anyhow::{anyhow, ensure};
use shotlist::{Film, Place};
use shotlist_text::edit::ParsedFile;
use shotlist_text::{Step, quote};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// The keys whose text is a path.
const PATHS: [&str; 9] = ["include", "script", "voices", "voice", "model", "library", "font", "file", "film"];

/// Write a film out again with the director's shots in it, to polish by hand
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shotlist direct film.toml -o cut.toml")]
pub struct Args {
    #[command(flatten)]
    film: FilmArgs,
    /// The .toml file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    force: ForceArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    ensure!(files::extension(&args.output) == "toml", "{}: a film is a .toml file", args.output.display());
    ensure!(
        !shotlist_cooked::is_cooked(&args.film.film),
        "{} is cooked; name the film's .toml file, which the new one will stand beside",
        args.film.film.display()
    );
    let (stage, assets) = args.film.open()?;
    let (film, outputs) = (stage.film(), args.film.outputs(&stage, &assets, args.force));
    outputs.check_named(&args.output)?;
    let main = ParsedFile::parse(film.document().files()[0].text().to_owned()).map_err(|cause| anyhow!(cause))?;
    let moved = with_paths_from(film, main, args.output.parent().unwrap_or(Path::new("")))?;
    outputs.write(&args.output, with_shots(film, moved).map_err(|cause| anyhow!(cause))?.as_bytes())?;
    print::message(format_args!(
        "wrote {}, with {} more",
        args.output.display(),
        print::counted(film.directed_shots().count(), "shot")
    ));
    Ok(ExitCode::SUCCESS)
}

fn with_paths_from(film: &Film, file: ParsedFile, folder: &Path) -> anyhow::Result<ParsedFile> {
    let (document, mut paths) = (film.document(), Vec::new());
    let back = files::relative(&document.resolve(Place::default(), ""), folder)?;
    if back.is_empty() {
        return Ok(file);
    }
    file.root().walk(&mut Vec::new(), &mut |steps, node| {
        let key = steps.iter().rev().find_map(|step| if let Step::Key(key) = step { Some(key.as_str()) } else { None });
        let is_relative = |text: &&str| !text.contains(":/") && Path::new(text).is_relative();
        paths.extend(
            node.text()
                .filter(is_relative)
                .filter(|_| key.is_some_and(|key| PATHS.contains(&key)))
                .map(|text| (node.span(), quote::text(&format!("{back}/{text}")))),
        );
    });
    let file = file.splice(paths).map_err(|cause| anyhow!(cause))?;
    if document.root().get("voices").is_some() || film.lines().iter().all(|line| line.delivery.voice.is_none()) {
        return Ok(file);
    }
    file.set(&["voices".into()], &quote::text(&format!("{back}/{}", shotlist::inspect::USUAL_VOICES)))
        .map_err(|cause| anyhow!(cause))
}

/// The director's shots go after the written ones, since one of those may follow on from the one above it.
fn with_shots(film: &Film, mut file: ParsedFile) -> Result<String, String> {
    let list = ["shots".into()];
    if file.get(&list).is_some_and(|shots| shots.child_count() == 0) {
        file = file.remove(&list)?;
    }
    if let Some(written) = file.get(&list).filter(|shots| shots.is_inline()).map(|shots| shots.child_count()) {
        let added = (written..)
            .zip(film.directed_shots())
            .try_fold(file, |file, (index, keys)| file.insert_table(&list, index, keys));
        return Ok(added?.text().to_owned());
    }
    let table = |keys: &[(&str, String)]| {
        keys.iter().fold("\n[[shots]]\n".to_owned(), |text, (key, value)| text + key + " = " + value + "\n")
    };
    let tables: String = film.directed_shots().map(table).collect();
    let newline = if file.text().contains("\r\n") { "\r\n" } else { "\n" };
    Ok(format!("{}{newline}{}", file.text().trim_end(), tables.replace('\n', newline)))
}
