//! A film as a Bevy asset.

mod files;
mod shapes;
mod textures;

pub(crate) use shapes::GeneratedShapes;
pub(crate) use textures::BakedTextures;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext, RecursiveDependencyLoadState};
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use files::Files;
use shotlist::{Document, Film, Shape};
use shotlist_scene::{Font, TextBlock};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

const EXTENSIONS: &[&str] = &["film.toml"];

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

/// A compiled film, with its meshes, textures and text layouts: all that can be made ready off the main thread.
pub(crate) struct LoadedFilm {
    pub film: Film,
    pub files: Arc<shotlist_scene::Assets>,
    pub shapes: GeneratedShapes,
    pub models: HashMap<PathBuf, Handle<Gltf>>,
    pub titles: Vec<TextBlock>,
    /// There is one for each language.
    pub subtitle_fonts: Vec<Font>,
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

        let film = Film::compile(&source.settle(cx, || Document::load(&path, &*source)).await?)?;
        let open_everything = || -> Result<_, Self::Error> {
            let files = shotlist_scene::Assets::from_source(source.clone());
            let title = |title: &shotlist::Title| Ok(files.font(title.font.as_deref())?.title(title));
            let titles: Result<Vec<_>, Self::Error> = film.titles().iter().map(title).collect();
            let fonts: Result<Vec<_>, _> =
                (0..film.languages().len()).map(|language| files.subtitle_font(&film, language)).collect();
            Ok((film.prepare(&files)?, titles?, fonts?, files))
        };
        let (stage, titles, subtitle_fonts, files) = source.settle(cx, open_everything).await?;
        let film = stage.film().clone();
        stage.warnings().iter().for_each(|warning| warn!("{warning}"));

        let mut models = HashMap::new();
        for body in film.bodies() {
            if let Shape::Model { file } = &body.shape {
                if shotlist::inspect::is_host_id(file) {
                    return Err(format!(
                        "Bevy has no use for the id {}; name a file, or give the actor no model",
                        file.display()
                    )
                    .into());
                }
                models.insert(file.clone(), cx.load(files::asset_path(file, cx)));
            }
        }
        let shapes = GeneratedShapes::make(&stage, self.anisotropy, cx);
        Ok(FilmAsset {
            loaded: Arc::new(LoadedFilm { film, files: Arc::new(files), shapes, models, titles, subtitle_fonts }),
        })
    }

    fn extensions(&self) -> &[&str] {
        EXTENSIONS
    }
}
