//! A film as a Bevy asset.

mod files;
mod shapes;
mod textures;

pub(crate) use shapes::{GeneratedShapes, ShapeMesh};
pub(crate) use textures::BakedTextures;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext, RecursiveDependencyLoadState};
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use files::Files;
use shotlist::{Document, Film, Options, Source};
use shotlist_cooked::{Cooked, is_cooked};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

const EXTENSIONS: &[&str] = &["film.toml", "shotlist"];

pub(crate) struct FilmAssetPlugin;

impl Plugin for FilmAssetPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<FilmAsset>().preregister_asset_loader::<FilmLoader>(EXTENSIONS);
    }

    fn finish(&self, app: &mut App) {
        // Mesa's software driver filters anisotropically with specks, and can take minutes over one picture.
        let software = app.world().get_resource::<RenderAdapterInfo>().is_some_and(|gpu| gpu.driver == "llvmpipe");
        app.register_asset_loader(FilmLoader { anisotropy: if software { 1 } else { 8 } });
    }
}

/// A film with everything that it names. It reloads when any of those files changes, if Bevy is watching them.
#[derive(Asset, TypePath, Clone)]
pub struct FilmAsset {
    pub(crate) loaded: Arc<LoadedFilm>,
}

impl FilmAsset {
    /// The film.
    pub fn film(&self) -> &Film {
        &self.loaded.film
    }
}

/// A compiled film, with its files, meshes and textures: all that can be made ready off the main thread.
pub(crate) struct LoadedFilm {
    pub film: Film,
    pub files: Arc<shotlist_scene::Assets>,
    pub shapes: GeneratedShapes,
    pub models: HashMap<PathBuf, Handle<Gltf>>,
}

/// A film once it has loaded, or the reason why it cannot load. `None` while it, or any model in it, is still loading.
pub(crate) fn when_loaded(world: &World, film: &Handle<FilmAsset>) -> Option<Result<Arc<LoadedFilm>, String>> {
    let loaded = world.resource::<Assets<FilmAsset>>().get(film).map(|asset| asset.loaded.clone());
    match world.resource::<AssetServer>().get_recursive_dependency_load_state(film) {
        Some(RecursiveDependencyLoadState::Failed(error)) => Some(Err(error.to_string())),
        Some(RecursiveDependencyLoadState::Loaded) => loaded.map(Ok),
        Some(_) => None,
        None => Some(loaded.ok_or_else(|| "its handle leads to no film".to_owned())),
    }
}

#[derive(TypePath)]
struct FilmLoader {
    anisotropy: u16,
}

impl AssetLoader for FilmLoader {
    type Asset = FilmAsset;
    type Settings = ();
    type Error = Box<dyn std::error::Error + Send + Sync>;

    async fn load(&self, reader: &mut dyn Reader, _: &(), cx: &mut LoadContext<'_>) -> Result<FilmAsset, Self::Error> {
        let (path, mut bytes) = (cx.path().path().to_owned(), Vec::new());
        reader.read_to_end(&mut bytes).await?;
        let source = Arc::new(Files::starting_with(&path, bytes));

        let cooked = match is_cooked(&path) {
            true => Some(source.settle(cx, || Cooked::load(&path, &*source)).await?),
            false => None,
        };
        let film = Film::compile(&match &cooked {
            Some(cooked) => cooked.document().clone(),
            None => source.settle(cx, || Document::load(&path, &*source)).await?,
        })?;

        // Nothing can be fetched later, so the files of every language and casting are fetched now.
        let open_everything = || -> Result<_, Self::Error> {
            let (mut files, mut drawn) = (shotlist_scene::Assets::from_source(source.clone()), Vec::new());
            if let Some(cooked) = &cooked {
                cooked.needs().iter().filter(|need| need.0 == "sound").for_each(|sound| _ = source.read(&sound.1));
                files = files.measured_by(cooked.clone());
            }
            for version in shotlist_host::every_version(&film) {
                drawn.extend(film.with_options(&version.options(&Options::new()))?.measure(&files)?);
            }
            let titles = film.titles().iter().map(|title| title.font.as_deref());
            let fonts = titles.chain((0..film.languages().len()).map(|language| film.subtitle_font(language)));
            Vec::from_iter(fonts.map(|font| files.font(font))).into_iter().try_for_each(|font| font.map(drop))?;
            Ok((files, drawn))
        };
        let (files, drawn) = source.settle(cx, open_everything).await?;
        let stage = film.prepare(&files)?;
        let film = stage.film().clone();
        stage.warnings().iter().for_each(|warning| warn!("{warning}"));

        let mut models = HashMap::new();
        for file in drawn {
            if shotlist::inspect::is_host_id(&file) {
                let hint = "name a file, or give the actor no model";
                return Err(format!("Bevy has no use for the id {}; {hint}", file.display()).into());
            }
            models.entry(file).or_insert_with_key(|file| cx.load(files::asset_path(file, cx)));
        }
        let shapes = GeneratedShapes::make(&stage, self.anisotropy, cx);
        Ok(FilmAsset { loaded: Arc::new(LoadedFilm { film, files: Arc::new(files), shapes, models }) })
    }

    fn extensions(&self) -> &[&str] {
        EXTENSIONS
    }
}
