//! Renders a film through Bevy, without a window, to PNGs that are numbered by film frame.
//!
//!     cargo run --example capture -- ../examples/flyby/film.toml -o frames --shot approach

use bevy::camera::{RenderTarget, ShadowLodOrigin};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_shotlist::shotlist::{Film, Time};
use bevy_shotlist::{AtEnd, Cutscene, Director, Preferences, ShotlistPlugin};
use clap::Parser;
use std::error::Error;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::Duration;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// Renders a film through Bevy to numbered PNGs, which `shotlist compare` reads
#[derive(Parser)]
#[command(after_help = "Example:\n  capture film.toml -o frames --shot chase --size 1920x1080")]
struct Args {
    /// The film
    film: PathBuf,
    /// The folder for the pictures
    #[arg(short, long)]
    output: PathBuf,
    /// Only this shot
    #[arg(long)]
    shot: Option<String>,
    /// Only frames A up to but not including B
    #[arg(long, value_name = "A..B", value_parser = frames)]
    frames: Option<Range<i64>>,
    /// Only every Nth of those frames
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    every: u32,
    /// In pixels. Default: 1280 wide, in the film's shape
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<UVec2>,
    /// The language of the subtitles. Default: the film's first
    #[arg(long)]
    language: Option<String>,
}

fn frames(text: &str) -> std::result::Result<Range<i64>, &'static str> {
    let range = text.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    range.ok_or("expected two frame numbers, such as 24..48")
}

fn size(text: &str) -> std::result::Result<UVec2, &'static str> {
    let size = text.split_once(['x', 'X']).and_then(|(x, y)| Some(UVec2::new(x.parse().ok()?, y.parse().ok()?)));
    size.filter(|size| size.min_element() >= 16 && size.max_element() <= 8192)
        .ok_or("expected WxH, from 16 to 8192 each way")
}

fn main() -> ExitCode {
    capture(&Args::parse()).map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}

fn capture(args: &Args) -> Result {
    let film = Film::open(&args.film)?;
    let (rate, mut wanted) = (film.rate(), args.frames.clone().unwrap_or(0..i64::MAX));
    let [start, end] = match &args.shot {
        Some(name) => {
            let shot = &film.shots()[film.shot(name).ok_or_else(|| format!("the film has no shot named `{name}`"))?];
            [shot.start, shot.end]
        }
        None => [Time::ZERO, film.length()],
    };
    wanted = wanted.start.max(rate.frames_before(start))..wanted.end.min(rate.frames_before(end));
    if wanted.is_empty() {
        return Err("those frames are not in the film, or not in that shot".into());
    }
    if let Some(asked) = &args.language
        && !film.languages().iter().any(|known| known.eq_ignore_ascii_case(asked))
    {
        return Err(format!("the film has no subtitles in `{asked}`; it has {:?}", film.languages()).into());
    }
    std::fs::create_dir_all(&args.output).map_err(|error| format!("cannot make {}: {error}", args.output.display()))?;

    let size = args.size.unwrap_or(UVec2::new(1280, ((640.0 / film.aspect()).round() as u32).clamp(8, 4096) * 2));
    let mut studio = Studio::open(&args.film, size)?;
    studio.app.world_mut().resource_mut::<Preferences>().language = args.language.clone();
    let mut shown = None;
    for frame in wanted.step_by(args.every as usize) {
        if shown.replace(frame) != Some(frame - 1) {
            // A dissolve needs the last picture of the shot before, and motion blur needs the frame before.
            let shot = &film.shots()[film.shot_at(rate.time_of(frame))];
            if rate.time_of(frame) < shot.start + shot.dissolve {
                studio.show(|director| director.seek((shot.start - Time::TICK).seconds()));
            }
            studio.show(|director| director.seek(rate.time_of(frame - 1).seconds()));
        }
        studio.director().step(frame.min(1));
        studio.photograph(&args.output.join(format!("{frame:05}.png")))?;
    }
    Ok(())
}

/// An app that draws only when it is told to, into a texture.
struct Studio {
    app: App,
    target: Handle<Image>,
}

impl Studio {
    fn open(film: &Path, size: UVec2) -> Result<Self> {
        // The assets folder is the file system's root, since a film may name files in any folder above its own.
        let film = film.canonicalize()?;
        let root = film.ancestors().last().ok_or("the film has no folder")?;
        let plugins = DefaultPlugins
            .set(AssetPlugin {
                file_path: root.to_string_lossy().into(),
                watch_for_changes_override: Some(false),
                ..default()
            })
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            // Otherwise the first frames are black.
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .set(LogPlugin { level: Level::WARN, ..default() })
            .disable::<WinitPlugin>()
            .disable::<PipelinedRenderingPlugin>()
            .disable::<bevy::audio::AudioPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins, ShotlistPlugin)).insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        while app.plugins_state() == bevy::app::PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();

        let world = app.world_mut();
        let target = world.add_asset(Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None));
        world.spawn((
            Camera3d::default(),
            Tonemapping::None,
            ShadowLodOrigin,
            RenderTarget::Image(target.clone().into()),
        ));
        let film = world.load_asset(film.strip_prefix(root)?.to_owned());
        let mut studio = Self { app, target };
        studio.director().play(Cutscene::new(film).standalone().at_end(AtEnd::Hold));
        while studio.director().frame().is_none() {
            if !studio.director().is_playing() {
                return Err("the film cannot be played".into());
            }
            std::thread::sleep(Duration::from_millis(50));
            studio.app.update();
        }
        // Shaders load in the background, and are compiled when first drawn with.
        (0..4).for_each(|_| studio.show(Director::pause));
        Ok(studio)
    }

    fn director(&mut self) -> Mut<'_, Director> {
        self.app.world_mut().resource_mut()
    }

    fn show(&mut self, order: impl FnOnce(&mut Director)) {
        order(&mut self.director());
        self.app.update();
    }

    fn photograph(&mut self, file: &Path) -> Result {
        let (send, receive) = mpsc::channel();
        let deliver = move |shot: On<ScreenshotCaptured>| _ = send.send(shot.image.clone());
        self.app.world_mut().spawn(Screenshot::image(self.target.clone())).observe(deliver);
        self.app.update();
        // Only what delivers the picture runs while it is awaited, so that it is not drawn again.
        let world = self.app.world_mut();
        let picture = (0..60_000).find_map(|_| {
            world.resource::<RenderDevice>().poll(PollType::wait_indefinitely()).ok();
            world.run_schedule(Update);
            receive.recv_timeout(Duration::from_millis(1)).ok()
        });
        let picture = picture.ok_or("the GPU sent back no picture")?.try_into_dynamic()?;
        let draft = file.with_extension("part.png");
        picture.to_rgb8().save(&draft).map_err(|error| format!("cannot write {}: {error}", file.display()))?;
        Ok(std::fs::rename(draft, file)?)
    }
}
