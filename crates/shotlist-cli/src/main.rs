//! The `shotlist` command: a module for each subcommand, which holds only its arguments and its printing.
//!
//! Subcommands never import one another. What they share is in `print`, `parse`, `files`, `output`, `load`, `picture`,
//!  `formats` and `measure`, each of which imports only from those before it.

mod asset;
mod check;
mod compare;
mod completions;
mod cook;
mod deps;
mod direct;
mod export;
mod files;
mod fit;
mod formats;
mod import;
mod info;
mod load;
mod measure;
mod new;
mod output;
mod parse;
mod picture;
mod play;
mod print;
mod probe;
mod render;
mod sample;
mod schema;
mod sheet;
mod studio;
mod track;

mod voices;

use clap::{CommandFactory, Parser, Subcommand};
use std::process::ExitCode;

/// Direct cutscenes for games. A film is a text file and a pure function of time.
#[derive(Parser)]
#[command(
    name = "shotlist",
    version,
    after_help = "Example:\n  shotlist new intro && shotlist render intro/film.toml -o intro.mp4"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    New(new::Args),
    Studio(studio::Args),
    Render(render::Args),
    Sheet(sheet::Args),
    Check(check::Args),
    Probe(probe::Args),
    Sample(sample::Args),
    Play(play::Args),
    Direct(direct::Args),
    Voices(voices::Args),
    Info(info::Args),
    Cook(cook::Args),
    Deps(deps::Args),
    Import(import::Args),
    Export(export::Args),
    Asset(asset::Args),
    Track(track::Args),
    Compare(compare::Args),
    Fit(fit::Args),
    Schema(schema::Args),
    Completions(completions::Args),
}

/// Yarn Spinner panics on some mistakes in a script. Those are caught, and told as errors at their lines.
fn hush_yarn_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic
            .location()
            .is_some_and(|location| ["yarnspinner", "antlr"].iter().any(|name| location.file().contains(name)))
        {
            usual(panic);
        }
    }));
}

fn main() -> ExitCode {
    hush_yarn_panics();
    let command = Cli::parse().command;
    // Without a handler an interrupted output is merely left under its hidden temporary name, so carry on.
    _ = ctrlc::set_handler(|| {
        shotlist_render::abandon_drafts();
        std::process::exit(130);
    });
    let result = match command {
        Command::New(args) => new::run(args),
        Command::Studio(args) => studio::run(args),
        Command::Render(args) => render::run(args),
        Command::Sheet(args) => sheet::run(args),
        Command::Check(args) => check::run(args),
        Command::Probe(args) => probe::run(args),
        Command::Sample(args) => sample::run(args),
        Command::Play(args) => play::run(args),
        Command::Direct(args) => direct::run(args),
        Command::Voices(args) => voices::run(args),
        Command::Info(args) => info::run(args),
        Command::Cook(args) => cook::run(args),
        Command::Deps(args) => deps::run(args),
        Command::Import(args) => import::run(args),
        Command::Export(args) => export::run(args),
        Command::Asset(args) => asset::run(args),
        Command::Track(args) => track::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Fit(args) => fit::run(args),
        Command::Schema(args) => schema::run(args),
        Command::Completions(args) => completions::run(args, Cli::command()),
    };
    result.unwrap_or_else(|error| print::failure(&error))
}
