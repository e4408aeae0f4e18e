//! Fonts among the resources.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Font, Typesetter};
use crate::content::{Error, Source};
use crate::ecs::World;
use crate::reflect::Reflect;
use crate::resources::{BuildContext, BuildError, File, Ref, ResourceError, Resources};
use crate::runtime::App;

/// Describes a [`Font`] that is made of others.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FontFamily {
    /// One typeface's weights, of which a style gets the nearest. With none, the default font's.
    pub faces: Vec<Ref<Font>>,
    /// Tried in order for each character that the typeface lacks, before the default font.
    pub fallbacks: Vec<Ref<Font>>,
}

impl FontFamily {
    /// From its fields.
    pub fn new(faces: Vec<Ref<Font>>, fallbacks: Vec<Ref<Font>>) -> Self {
        Self { faces, fallbacks }
    }

    fn build(&self, cx: &mut BuildContext<'_>) -> Result<Font, BuildError> {
        let mut font: Option<Font> = None;
        for face in &self.faces {
            let face = cx.get(face)?;
            font = Some(font.map_or_else(|| Font::clone(&face), |it| it.with_faces(&face)));
        }
        let fall_back = |font: Font, next| Ok(font.with_fallback(&*cx.get(next)?));
        self.fallbacks.iter().try_fold(font.unwrap_or_default(), fall_back)
    }
}

/// What a font's file builds if it is whole. Nothing stands in for it.
struct FontFile;

/// Why the default stands in for the font that a `File` describes, if it does.
pub fn check_font(resources: &Resources, name: &Ref<Font>) -> Result<(), ResourceError> {
    resources.get(&Ref::<FontFile>::new(name.name())).map(drop)
}

/// A font that is broken when it is first read does not hold up its scene. In a reload it is an
/// error, so that the good one stays.
pub(crate) fn register_fonts(app: &mut App, source: &Arc<dyn Source>) {
    let [checked, used] = [(); 2].map(|()| source.clone());
    app.description::<FontFamily>()
        .constructor(FontFamily::build)
        .constructor(move |file: &File, _| load(&*checked, file).map(|_| FontFile))
        .constructor(move |file: &File, cx| match load(&*used, file) {
            Err(error) if cx.previous::<Font>().is_none() => {
                tracing::error!("{error}; the default font is used");
                Ok(Font::default())
            }
            loaded => loaded,
        });
}

fn load(source: &dyn Source, file: &File) -> Result<Font, BuildError> {
    let name = source.describe(&file.path);
    let unread = |error| Error::new(&name, format!("cannot be read: {error}"));
    Ok(Font::from_bytes(&name, source.read(&file.path).map_err(unread)?)?)
}

/// What the presentation's typesetter finds fonts through.
#[derive(Clone, Default)]
pub(super) struct Library(Arc<Mutex<Shelf>>);

#[derive(Default)]
struct Shelf {
    resources: Option<Resources>,
    version: u64,
    /// While fonts are looked at again, some are those of a scene that has gone.
    is_quiet: bool,
    reported: Vec<String>,
}

impl Library {
    /// The default font stands in for one that cannot be had, and each error is logged once.
    pub(super) fn accept(&self, found: Result<Arc<Font>, ResourceError>) -> Option<Arc<Font>> {
        let report = |error: &ResourceError| {
            let (mut shelf, error) = (self.shelf(), error.to_string());
            if !shelf.is_quiet && !shelf.reported.contains(&error) {
                tracing::error!("{error}; the default font is used");
                shelf.reported.push(error);
            }
        };
        found.inspect_err(report).ok()
    }

    fn find(&self, name: &Ref<Font>) -> Option<Font> {
        let resources = self.shelf().resources.clone()?;
        self.accept(resources.get(name)).as_deref().cloned()
    }

    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The presentation's typesetter, which is made if it is missing.
pub(crate) fn typesetter(presentation: &mut World) -> &mut Typesetter {
    if presentation.singleton::<Typesetter>().is_none() {
        let library = Library::default();
        presentation.insert_singleton(library.clone());
        presentation.insert_singleton(Typesetter::new(move |name| library.find(name)));
        follow(presentation);
    }
    presentation.singleton_mut().expect("it is there or was just inserted")
}

/// Has the typesetter look at its fonts again if the resources have changed.
pub(super) fn follow(presentation: &mut World) {
    let Some(library) = presentation.singleton::<Library>().cloned() else { return };
    let resources = presentation.singleton::<Resources>();
    let version = resources.map_or(0, Resources::version);
    let mut shelf = library.shelf();
    if (shelf.resources.as_ref(), shelf.version) != (resources, version) {
        (shelf.resources, shelf.version, shelf.is_quiet) = (resources.cloned(), version, true);
        drop(shelf);
        presentation.singleton_mut().into_iter().for_each(Typesetter::refresh);
        library.shelf().is_quiet = false;
    }
}
