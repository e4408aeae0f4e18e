//! The images and themes that elements name.

use std::any::{Any, type_name};
use std::collections::BTreeSet;
use std::sync::Arc;

use windback_ui::UiAssets;
use windback_ui::text::Font;

use super::Theme;
use crate::content::{Image, Source};
use crate::ecs::World;
use crate::reflect::Error;
use crate::resource_file::ResourceFile;
use crate::resources::{BuildContext, BuildError, File, Ref};
use crate::runtime::{App, resource_of};
use crate::scene::SceneErrors;

/// The newest version of a theme's file that can be read.
const FORMAT: u32 = 1;

pub(super) struct Assets<'a> {
    pub(super) presentation: &'a World,
    pub(super) reported: &'a mut BTreeSet<String>,
}

impl Assets<'_> {
    fn get<T: Any + Send + Sync>(&mut self, name: &Ref<T>) -> Option<Arc<T>> {
        let found = resource_of(self.presentation, name)?;
        let error = found.as_ref().err().map(ToString::to_string);
        if let Some(error) = error.filter(|error| self.reported.insert(error.clone())) {
            tracing::error!("the interface goes without a resource: {error}");
        }
        found.ok()
    }
}

impl UiAssets for Assets<'_> {
    fn image(&mut self, name: &Ref<Image>) -> Option<Arc<Image>> {
        self.get(name)
    }

    fn theme(&mut self, name: &Ref<Theme>) -> Option<Arc<Theme>> {
        self.get(name)
    }
}

pub(crate) fn register_theme_files(app: &mut App, source: Arc<dyn Source>) {
    app.constructor(move |file: &File, cx| load_theme(&*source, &file.path, cx));
}

/// The fields of a `Theme`, beside `format`. Where a scene names a resource, this names a file.
fn load_theme(
    source: &dyn Source,
    path: &str,
    cx: &mut BuildContext<'_>,
) -> Result<Theme, BuildError> {
    let mut theme = Theme::default();
    let (named, mut errors) =
        ResourceFile::open(source, path)?.read("a theme", FORMAT, &mut theme)?;
    for (path, target, place) in named {
        let name = cx.describe::<()>(&path, File::new(&path));
        // They arrive with the theme, and stay loaded while it does.
        let fetched = if target == type_name::<Font>() {
            cx.get(&name.cast::<Font>()).map(|font| cx.keep(font))
        } else {
            cx.get(&name.cast::<Image>()).map(|image| cx.keep(image))
        };
        errors.extend(fetched.err().map(|error| Error::new(place, error)));
    }
    if errors.is_empty() { Ok(theme) } else { Err(SceneErrors(errors).into()) }
}
