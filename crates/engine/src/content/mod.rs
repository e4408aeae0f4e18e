//! Meshes, images, materials and models, and where their files come from.

mod cube;
mod instance;

use std::env;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

pub use cube::CubeFaces;
pub use instance::ModelPiece;
pub use windback_content::*;

pub use crate::material::check_material;

use crate::ecs::{Changed, Query, Single, SingleMut, World};
use crate::math::{Primitive, Vec2, Vec3};
pub use crate::picture::Picture;
use crate::reflect::Reflect;
use crate::resources::{BuildContext, BuildError, File, Ref, ResourceError, Resources};
use crate::runtime::{App, Flow, Game, LoadedFile, Plugin, WorldKey, resource_of, stage};

/// A node's form, about its origin. A `Renderer` draws it, and a `Collider` makes it solid.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A cuboid.
    Box {
        /// The whole length of each edge, in metres.
        #[reflect(default = Vec3::ONE, min = 0.0)]
        size: Vec3,
    },
    /// A ball.
    Sphere {
        /// In metres.
        #[reflect(default = 0.5, min = 0.0)]
        radius: f32,
    },
    /// A cylinder along Y with a half ball on each end.
    Capsule {
        /// In metres.
        #[reflect(default = 0.5, min = 0.0)]
        radius: f32,
        /// Half the length of the straight part, in metres.
        #[reflect(default = 0.5, min = 0.0)]
        half_height: f32,
    },
    /// A cylinder along Y with flat ends.
    Cylinder {
        /// In metres.
        #[reflect(default = 0.5, min = 0.0)]
        radius: f32,
        /// From the middle to each end, in metres.
        #[reflect(default = 0.5, min = 0.0)]
        half_height: f32,
    },
    /// A rectangle that faces +Y.
    Plane {
        /// The whole length along X and along Z, in metres.
        #[reflect(default = Vec2::ONE, min = 0.0)]
        size: Vec2,
    },
    /// A model, with all its meshes and their materials.
    Mesh {
        /// The model's resource.
        source: Ref<Model>,
    },
}

impl Shape {
    /// The same form in the terms of the subsystems, unless it is a model.
    pub fn primitive(&self) -> Option<Primitive> {
        Some(match *self {
            Self::Box { size } => Primitive::Box { size },
            Self::Sphere { radius } => Primitive::Sphere { radius },
            Self::Capsule { radius, half_height } => Primitive::Capsule { radius, half_height },
            Self::Cylinder { radius, half_height } => Primitive::Cylinder { radius, half_height },
            Self::Plane { size } => Primitive::Plane { size },
            Self::Mesh { .. } => return None,
        })
    }

    pub(crate) fn model(&self) -> Option<&Ref<Model>> {
        if let Self::Mesh { source } = self { Some(source) } else { None }
    }
}

/// A cube of one metre.
impl Default for Shape {
    fn default() -> Self {
        Self::Box { size: Vec3::ONE }
    }
}

/// Describes a [`HeightField`], and the [`Model`] that shows it, by a grey picture.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HeightMap {
    /// A pixel for each sample. Sixteen bits keep slopes smooth.
    pub image: Ref<Image>,
    /// The whole length along X and Z, and as Y the height of white, in metres.
    pub size: Vec3,
}

impl HeightMap {
    /// Ground of this size, from that picture.
    pub fn new(image: Ref<Image>, size: Vec3) -> Self {
        Self { image, size }
    }

    fn build(&self, cx: &mut BuildContext<'_>) -> Result<HeightField, BuildError> {
        let image = cx.get(&self.image)?;
        if *image == Image::placeholder() {
            return Err(format!("its image, \"{}\", is missing", self.image.name()).into());
        }
        // Physics asks for the field when the model is there, and must not wait for the file again.
        cx.keep(image.clone());
        Ok(HeightField::from_image(&image, self.size)?)
    }
}

impl Default for HeightMap {
    fn default() -> Self {
        Self::new(Ref::default(), Vec3::new(100.0, 10.0, 100.0))
    }
}

/// Reads a game's files from one [`Source`], and builds models and images from them.
///
/// It names `settings.ron` there as the game's [settings](App::settings).
///
/// A [`Model`] can be described by a `File`, a [`Mesh`], a `Primitive`, a [`HeightField`], a
/// [`HeightMap`] or a [`ModelPiece`], and an [`Image`] by a `File` or [`CubeFaces`]. A model's file can also stand
/// wherever a prefab can. It registers the components of [2D](crate::sprites) too, and plays flipbooks.
pub struct ContentPlugin {
    source: Arc<dyn Source>,
}

impl ContentPlugin {
    /// Reads from any source, such as files embedded in the program.
    pub fn new(source: impl Source + 'static) -> Self {
        Self { source: Arc::new(source) }
    }
}

impl Default for ContentPlugin {
    /// Reads from the first folder named `assets` that is in the package being run by Cargo, beside
    /// the program, or in the working directory. With none, from the working directory itself.
    fn default() -> Self {
        let package = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
        let program =
            env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned()));
        let mut folders = [package, program, Some(PathBuf::new())]
            .into_iter()
            .flatten()
            .map(|place| place.join("assets"));
        Self::new(FolderSource::new(folders.find(|folder| folder.is_dir()).unwrap_or_default()))
    }
}

impl Plugin for ContentPlugin {
    fn build(&mut self, app: &mut App) {
        let [texts, places, models, images] = [(); 4].map(|()| self.source.clone());
        app.component::<Shape>()
            .description::<File>()
            .description::<CubeFaces>()
            .description::<HeightMap>()
            .description::<Material>()
            .description::<ModelPiece>()
            .reader(move |path| LoadedFile::read(texts.describe(path), || texts.read(path)))
            .locator(move |path| places.place_on_disk(path))
            .settings("settings.ron")
            .constructor(move |file: &File, cx| load_model(&*models, &file.path, cx))
            .constructor(move |file: &File, cx| load_image(&*images, &file.path, cx))
            .constructor(|mesh: &Mesh, _| Ok(Model::from(mesh.clone())))
            .constructor(ModelPiece::build)
            .prefab_importer(Model::is_model_path, instance::prefab)
            .constructor(CubeFaces::build)
            .constructor(HeightMap::build)
            .constructor(|map: &HeightMap, cx| Ok(Model::from(Mesh::from(&map.build(cx)?))))
            .constructor(|field: &HeightField, _| Ok(Model::from(Mesh::from(field))))
            .constructor(|primitive: &Primitive, _| Ok(Model::from(Mesh::from(*primitive))))
            .system(stage::LATE_FIXED_UPDATE, fetch_models);
        #[cfg(feature = "audio")]
        crate::audio::register_files(app, &self.source);
        crate::material::register(app, &self.source);
        crate::sprites::register(app, &self.source);
        #[cfg(feature = "ui")]
        crate::text::register_fonts(app, &self.source);
        Picture::register(app);
        #[cfg(feature = "ui")]
        crate::ui::register_theme_files(app, self.source.clone());
    }

    /// No frame is waiting yet, so what code has spawned by now is solid from the first tick.
    fn start(&mut self, game: &mut Game) -> crate::scene::Result {
        let world = game.simulation_mut();
        let Some(resources) = world.singleton::<Resources>().cloned() else { return Ok(()) };
        let shapes = world.read::<&Shape>().iter().filter_map(Shape::model);
        let awaited: Vec<_> = shapes.filter(|it| model_of(world, it).is_none()).cloned().collect();
        for source in &awaited {
            // Whoever uses the model reports its error.
            _ = resources.get(source);
            world.singleton_mut().into_iter().for_each(|flow: &mut Flow| flow.fetch(source));
        }
        Ok(())
    }

    #[cfg(feature = "render")]
    fn before_frame(&mut self, game: &mut Game) -> crate::scene::Result {
        crate::sprites::begin_frame(game.presentation_mut());
        Ok(())
    }
}

/// A model as `world` may see it now; `None` while it is on its way. Physics and spatial queries
/// pass over a node until then, so no tick waits on a file, and a replay meets it in the same tick.
pub(crate) fn model_of(
    world: &World,
    source: &Ref<Model>,
) -> Option<Result<Arc<Model>, ResourceError>> {
    resource_of(world, source).or_else(|| {
        let resources = world.singleton::<WorldKey>().and(world.singleton())?;
        is_in_memory(resources, source).then(|| resources.get(source))
    })
}

/// Whether a model is at most a conversion away.
fn is_in_memory(resources: &Resources, source: &Ref<Model>) -> bool {
    resources.description(source.name()).is_none_or(|it| {
        it.get::<Model>().is_some()
            || it.get::<Mesh>().is_some()
            || it.get::<Primitive>().is_some()
            || it.get::<HeightField>().is_some()
    })
}

fn fetch_models(
    shapes: Query<&Shape, Changed<Shape>>,
    resources: Single<Resources>,
    mut flow: SingleMut<Flow>,
) {
    for source in shapes.iter().filter_map(Shape::model) {
        if !flow.has_arrived(source) && !is_in_memory(&resources, source) {
            flow.fetch(source);
        }
    }
}

/// Notes each file that an importer tries, so that a change to any reloads the model.
pub(crate) struct Noting<'a> {
    pub(crate) source: &'a dyn Source,
    pub(crate) tried: Mutex<Vec<String>>,
}

impl Source for Noting<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.tried.lock().unwrap_or_else(PoisonError::into_inner).push(path.to_owned());
        self.source.read(path)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.source.list(folder)
    }

    fn describe(&self, path: &str) -> String {
        self.source.describe(path)
    }
}

fn load_model(
    source: &dyn Source,
    path: &str,
    cx: &mut BuildContext<'_>,
) -> Result<Model, BuildError> {
    let source = Noting { source, tried: Mutex::default() };
    let model = Model::load(&source, path);
    let tried = source.tried.into_inner().unwrap_or_else(PoisonError::into_inner);
    tried.iter().for_each(|path| cx.depends_on_file(path));
    let model = model?;
    // The importer makes do without a texture or a library. A reload has something better to keep.
    if let Some(previous) = cx.previous::<Model>() {
        let is_new = |it: &&Error| previous.warnings.iter().all(|old| old.cause() != it.cause());
        if let Some(loss) = model.warnings.iter().filter(|it| !it.is_advice()).find(is_new) {
            return Err(loss.clone().into());
        }
    }
    model.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    Ok(model)
}

fn load_image(source: &dyn Source, path: &str, cx: &BuildContext<'_>) -> Result<Image, BuildError> {
    let file = source.describe(path);
    match source.read(path) {
        Ok(bytes) => Ok(Image::decode(&file, &bytes)?),
        Err(error) if error.kind() == ErrorKind::NotFound && cx.previous::<Image>().is_none() => {
            tracing::warn!("{file}: the texture is missing, so a placeholder is drawn");
            Ok(Image::placeholder())
        }
        Err(error) => Err(Error::new(file, format!("cannot be read: {error}")).into()),
    }
}
