//! `shotlist play`.

use crate::load::{self, FilmArgs};
use crate::{parse, print};
use anyhow::Context;
use serde_json::json;
use shotlist::{EventKind, Player, Reel, Time, Value};
use std::io::Write;
use std::process::ExitCode;

/// Run the player without a picture, and print its events
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shotlist play film.toml --rate 144 --json")]
pub struct Args {
    #[command(flatten)]
    film: FilmArgs,
    /// Updates a second, as a game's display would make. The events are the same at any rate
    #[arg(long, value_name = "HZ", default_value_t = 60.0, value_parser = parse::between(0.001, 100_000.0))]
    rate: f64,
    /// Only this shot
    #[arg(long, value_name = "NAME")]
    shot: Option<String>,
    /// Skip the rest of the film at this time, as a player pressing a button would
    #[arg(long, value_name = "TIME")]
    skip_at: Option<String>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (stage, _) = args.film.open()?;
    // Nobody is here to choose or to give lines, so the player is told all the choices, and stops where the stage does.
    let made = stage.film().choices().iter().filter_map(|choice| Some(choice.options[choice.made?.0].id.clone()));
    let stage = if args.film.take.is_some() { stage.clone() } else { stage.choosing(&Vec::from_iter(made))? };
    let film = stage.film();
    let skip_at = args.skip_at.map(|text| film.time(&text).context("--skip-at")).transpose()?;
    let shot = args.shot.map(|name| load::shot(film, &name)).transpose()?;
    let reel = shot.and_then(|shot| Reel::shot(&stage, &film.shots()[shot].name)).unwrap_or_else(|| Reel::film(&stage));
    let skip_after = skip_at.map(|time| time - reel.span()[0]);
    let mut player = Player::new();
    player.start(reel);
    print::data(|out| {
        for now in (0u64..).map(|update| Time::from_seconds(update as f64 / args.rate)) {
            player.update(skip_after.map_or(now, |skip| skip.min(now)).min(film.length()));
            if skip_after.is_some_and(|skip| now >= skip) {
                player.skip();
            }
            // No game is here to report live actors, so their stand-ins are no news.
            for event in std::iter::from_fn(|| player.poll())
                .filter(|event| !matches!(event.kind, EventKind::Missing | EventKind::Offer | EventKind::Finished(_)))
            {
                let (kind, time) = (event.kind.name(), event.time.seconds());
                let by =
                    event.actor.filter(|_| event.kind == EventKind::Marker).map(|actor| &film.actors()[actor].name);
                if args.json {
                    let mut line = json!({ "kind": kind, "name": &*event.name, "time": time });
                    if let Some(actor) = by {
                        line["actor"] = actor.as_str().into();
                    }
                    if !event.data.is_empty() {
                        line["data"] = event.data.iter().map(|(key, value)| (key.as_str(), as_json(value))).collect();
                    }
                    print::json(out, &line)?;
                } else {
                    let by = by.map_or(String::new(), |actor| format!(" ({})", print::plain(actor)));
                    let data: String = event
                        .data
                        .iter()
                        .map(|(key, value)| format!("  {} = {}", print::plain(key), as_json(value)))
                        .collect();
                    writeln!(out, "{time:9.3} s  {kind:7}  {}{by}{data}", print::plain(&event.name))?;
                }
            }
            if !player.is_busy() || now >= film.length() {
                break;
            }
        }
        Ok(())
    })?;
    Ok(ExitCode::SUCCESS)
}

fn as_json(value: &Value) -> serde_json::Value {
    match value {
        Value::Number(number) => (*number).into(),
        Value::Flag(flag) => (*flag).into(),
        text => text.to_string().into(),
    }
}
