//! What the command knows of the game that some files belong to.

use std::sync::Arc;

use windback::content::{ColorSpace, HeightMap};
use windback::math::Primitive;
use windback::prelude::*;
use windback::reflect::Dynamic;
use windback::scene::{Schema, Types};

use crate::file;

#[derive(clap::Args)]
pub(crate) struct GameTypes {
    /// Know a game's own types, from what its --schema flag writes
    #[arg(long, value_name = "FILE")]
    schema: Option<String>,
}

impl GameTypes {
    pub(crate) fn schema(&self) -> Result<Option<Schema>> {
        self.schema.as_deref().map(|path| Ok(Schema::parse(path, &file::read(path)?)?)).transpose()
    }

    /// The engine's types, and the game's.
    pub(crate) fn types(&self) -> Result<Arc<Types>> {
        let mut app = App::standard();
        self.schema()?.map(|schema| app.schema(schema));
        Ok(app.build_types())
    }
}

/// Has an app take a game's scenes, with placeholders for what only the game can build.
pub(crate) fn stand_in(app: &mut App, schema: Schema) {
    app.schema(schema)
        .constructor(|_: &Dynamic, _| {
            Ok(Model::from(Mesh::from(Primitive::Box { size: Vec3::ONE })))
        })
        .constructor(|_: &Dynamic, _| Ok(Image::from_fn(2, 2, ColorSpace::Srgb, |_, _| [255; 4])))
        .constructor(|_: &Dynamic, cx| Ok(Sound::from_samples(cx.name(), 48_000, 1, vec![0.0])?))
        .constructor(|_: &Dynamic, _| Ok(Bus::default()))
        .constructor(|_: &Dynamic, _| Ok(Font::default()))
        .constructor(|_: &Dynamic, _| Ok(Material::default()))
        .constructor(|_: &Dynamic, _| Ok(SpriteSheet::unread([""; 0])))
        .constructor(|_: &Dynamic, _| Ok(Theme::default()))
        .constructor(|_: &File, _| Ok(Dynamic::initial()))
        .constructor(|_: &HeightMap, _| Ok(Dynamic::initial()))
        .constructor(|_: &Material, _| Ok(Dynamic::initial()));
}
