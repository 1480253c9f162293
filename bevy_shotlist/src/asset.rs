//! A film as a Bevy asset.

mod coat;
mod files;
mod props;

pub(crate) use coat::Coat;
pub(crate) use props::Props;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use files::Files;
use shotlist::{Document, Film, Shape};
use shotlist_scene::TextBlock;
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
    pub(crate) kit: Arc<Kit>,
}

impl FilmAsset {
    /// The film.
    pub fn film(&self) -> &Film {
        &self.kit.film
    }
}

/// All that can be made ready away from the main thread.
pub(crate) struct Kit {
    pub film: Film,
    pub files: Arc<shotlist_scene::Assets>,
    pub props: Props,
    pub models: HashMap<PathBuf, Handle<Gltf>>,
    pub titles: Vec<TextBlock>,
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
            Ok((film.prepare(&files)?, titles?, files))
        };
        let (stage, titles, files) = source.settle(cx, open_everything).await?;
        stage.warnings().iter().for_each(|warning| warn!("{warning}"));

        let mut models = HashMap::new();
        for body in film.bodies() {
            if let Shape::Model { file } = &body.shape {
                models.insert(file.clone(), cx.load(files::asset_path(file, cx)));
            }
        }
        let props = Props::make(&stage, self.anisotropy, cx);
        Ok(FilmAsset { kit: Arc::new(Kit { film, files: Arc::new(files), props, models, titles }) })
    }

    fn extensions(&self) -> &[&str] {
        EXTENSIONS
    }
}
