//! Meshes, images, materials and models, and where their files come from.

use std::env;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Arc;

pub use windback_content::*;

use crate::math::{Primitive, Vec2, Vec3};
use crate::reflect::Reflect;
use crate::resources::{BuildContext, BuildError, File, Ref};
use crate::runtime::{App, LoadedFile, Plugin};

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
/// A [`Model`] can be described by a `File`, a [`Mesh`], a `Primitive`, a [`HeightField`] or a
/// [`HeightMap`], and an [`Image`] by a `File`.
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
        let [texts, models, images] = [(); 3].map(|()| self.source.clone());
        app.component::<Shape>()
            .description::<File>()
            .description::<HeightMap>()
            .description::<Material>()
            .reader(move |path| LoadedFile::read(texts.describe(path), || texts.read(path)))
            .constructor(move |file: &File, _| load_model(&*models, &file.path))
            .constructor(move |file: &File, _| load_image(&*images, &file.path))
            .constructor(|mesh: &Mesh, _| Ok(Model::from(mesh.clone())))
            .constructor(HeightMap::build)
            .constructor(|map: &HeightMap, cx| Ok(Model::from(Mesh::from(&map.build(cx)?))))
            .constructor(|field: &HeightField, _| Ok(Model::from(Mesh::from(field))))
            .constructor(|primitive: &Primitive, _| Ok(Model::from(Mesh::from(*primitive))));
    }
}

fn load_model(source: &dyn Source, path: &str) -> Result<Model, BuildError> {
    let model = Model::load(source, path)?;
    model.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    Ok(model)
}

fn load_image(source: &dyn Source, path: &str) -> Result<Image, BuildError> {
    let file = source.describe(path);
    match source.read(path) {
        Ok(bytes) => Ok(Image::decode(&file, &bytes)?),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            tracing::warn!("{file}: the texture is missing, so a placeholder is drawn");
            Ok(Image::placeholder())
        }
        Err(error) => Err(Error::new(file, format!("cannot be read: {error}")).into()),
    }
}
