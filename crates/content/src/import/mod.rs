//! Files to plain data. The entry points exist whatever the features, and say which one a file needs.

#[cfg(any(feature = "hdr", feature = "jpeg", feature = "png"))]
mod codecs;
#[cfg(feature = "gltf")]
mod gltf;
mod image;
#[cfg(feature = "obj")]
mod obj;
#[cfg(any(feature = "gltf", feature = "obj"))]
mod search;

use std::io;

use crate::source::normalize;
use crate::{Error, Model, Source};

impl Model {
    /// Whether a path ends in the extension of a model format: `.gltf`, `.glb` or `.obj`, in any case.
    pub fn is_model_path(path: &str) -> bool {
        matches!(extension(path).as_str(), "gltf" | "glb" | "obj")
    }

    /// Imports a model with its materials and textures. The extension chooses the format.
    ///
    /// Broken geometry is an error. A missing or broken material library or texture is one of the
    /// model's [`warnings`](Self::warnings).
    pub fn load(source: &dyn Source, path: &str) -> Result<Self, Error> {
        let path = normalize(path);
        let cause = match extension(&path).as_str() {
            #[cfg(feature = "gltf")]
            "gltf" | "glb" => return gltf::load(source, &path),
            #[cfg(not(feature = "gltf"))]
            "gltf" | "glb" => "reading glTF needs the \"gltf\" feature of windback-content",
            #[cfg(feature = "obj")]
            "obj" => return obj::load(source, &path),
            #[cfg(not(feature = "obj"))]
            "obj" => "reading OBJ needs the \"obj\" feature of windback-content",
            _ => "there is no importer for this kind of model; export it as .glb, .gltf or .obj",
        };
        Err(Error::new(source.describe(&path), cause))
    }
}

fn extension(path: &str) -> String {
    path.rsplit_once('.').map_or_else(String::new, |(_, extension)| extension.to_ascii_lowercase())
}

fn read(source: &dyn Source, path: &str) -> Result<Vec<u8>, Error> {
    source.read(path).map_err(|error| {
        let cause = match error.kind() {
            io::ErrorKind::NotFound => "the file does not exist".to_owned(),
            _ => format!("the file cannot be read: {error}"),
        };
        Error::new(source.describe(path), cause)
    })
}
