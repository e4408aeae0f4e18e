//! Builds sprite sheets from atlases, atlas files and images.

use std::sync::Arc;

use crate::content::{Atlas, Image, Picture, Source, SpriteSheet};
use crate::reflect::Dynamic;
use crate::resource_file::ResourceFile;
use crate::resources::{BuildContext, BuildError, File, Ref};
use crate::runtime::App;

/// The newest version of an atlas's file that can be read.
const FORMAT: u32 = 1;

pub(super) fn register(app: &mut App, source: &Arc<dyn Source>) {
    let source = source.clone();
    app.description::<Atlas>()
        .constructor(|atlas: &Atlas, cx| described(atlas, cx))
        .constructor(|_: &Image, cx| described(&Atlas::new(cx.name()), cx))
        .constructor(|_: &Picture, cx| described(&Atlas::new(cx.name()), cx))
        .constructor(move |file: &File, cx| {
            let lower = file.path.to_lowercase();
            if !lower.ends_with(".ron") && !lower.ends_with(".json") {
                return described(&Atlas::new(cx.name()), cx);
            }
            let sheet = load(&*source, &file.path, cx);
            accept(sheet.unwrap_or_else(|error| SpriteSheet::unread([error])), cx)
        });
}

fn described(atlas: &Atlas, cx: &mut BuildContext<'_>) -> Result<SpriteSheet, BuildError> {
    let sheet = cut(atlas.clone(), cx);
    accept(sheet.with_places(|fault| format!("atlas \"{}\": {}", cx.name(), fault.place)), cx)
}

fn load(
    source: &dyn Source,
    path: &str,
    cx: &mut BuildContext<'_>,
) -> Result<SpriteSheet, BuildError> {
    let (file, mut atlas) = (ResourceFile::open(source, path)?, Atlas::default());
    let (named, errors) = file.read("an atlas", FORMAT, &mut atlas)?;
    if !errors.is_empty() {
        return Ok(SpriteSheet::unread(errors));
    }
    for (path, ..) in &named {
        cx.describe::<Image>(path, File::new(path));
        // Another name for this file shares the sheet, and knows its files but not what it asked for.
        cx.depends_on_file(path);
    }
    Ok(cut(atlas, cx).with_places(|fault| file.locate(&fault.field).to_string()))
}

/// A game that draws nothing reads no image, and so needs no decoder.
fn cut(atlas: Atlas, cx: &mut BuildContext<'_>) -> SpriteSheet {
    if !cfg!(feature = "render") {
        return SpriteSheet::without_image(atlas);
    }
    let image = image(&atlas.image, cx);
    // A tool that has only a game's schema cannot know the size of an image that the game makes.
    if cx.description(atlas.image.name()).is_some_and(|it| it.get::<Dynamic>().is_some()) {
        return SpriteSheet::without_image(atlas);
    }
    SpriteSheet::new(atlas, image)
}

fn image(name: &Ref<Image>, cx: &mut BuildContext<'_>) -> Result<Arc<Image>, String> {
    if name.name().is_empty() {
        return Err("an atlas needs an `image`".into());
    }
    let image = cx.get(name).map_err(|error| error.to_string())?;
    if *image == Image::placeholder() {
        cx.keep(image);
        return Err(format!("the image \"{name}\" is missing"));
    }
    Ok(image)
}

/// One that is broken when it is first read does not hold up its scene: whoever uses it
/// reports its faults. In a reload it is an error, so that the good one stays.
fn accept(sheet: SpriteSheet, cx: &BuildContext<'_>) -> Result<SpriteSheet, BuildError> {
    let faults: Vec<_> = sheet.faults().iter().map(ToString::to_string).collect();
    if !faults.is_empty() && cx.previous::<SpriteSheet>().is_some_and(|it| it.faults().is_empty()) {
        return Err(faults.join("\n").into());
    }
    Ok(sheet)
}
