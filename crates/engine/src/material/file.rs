//! A material in a file of its own: the fields of a `Material`, or with `base` those of a
//! `MaterialInstance`, beside `format`. Where a scene names a resource, this names a file.

use std::any::{Any, type_name};

use crate::content::{self, Image, Material, MaterialInstance, Shader, Source};
use crate::reflect::{Error, Reflect};
use crate::resource_file::ResourceFile;
use crate::resources::{BuildContext, BuildError, File, Ref};
use crate::scene::SceneErrors;

/// The newest version that can be read.
const FORMAT: u32 = 1;

pub(super) fn load(
    source: &dyn Source,
    path: &str,
    cx: &mut BuildContext<'_>,
) -> Result<Material, BuildError> {
    let (file, lower) = (source.describe(path), path.to_lowercase());
    if !lower.ends_with(".ron") && !lower.ends_with(".json") {
        let cause = "a material's file is a .material.ron; WGSL is named by a material's `shader`";
        return Err(content::Error::new(file, cause).into());
    }
    let file = ResourceFile::open(source, path)?;
    let (mut material, mut instance) = (Material::default(), MaterialInstance::default());
    let is_instance = file.field("base").is_some();
    let target: &mut dyn Reflect = if is_instance { &mut instance } else { &mut material };
    let (named, mut errors) = file.read("a material", FORMAT, target)?;
    for (path, target, place) in named {
        let name = cx.describe::<()>(&path, File::new(&path));
        let fetched = match target {
            _ if target == type_name::<Image>() => fetch::<Image>(cx, &name),
            _ if target == type_name::<Shader>() => fetch::<Shader>(cx, &name),
            _ => fetch::<Material>(cx, &name),
        };
        errors.extend(fetched.err().map(|error| Error::new(place, error)));
    }
    match (errors.is_empty(), is_instance) {
        (false, _) => Err(SceneErrors(errors).into()),
        (true, true) => Ok(instance.over(&*cx.get(&instance.base)?)),
        (true, false) => Ok(material),
    }
}

/// Has the material arrive with what it names, and keep that loaded.
fn fetch<T: Any + Send + Sync>(
    cx: &mut BuildContext<'_>,
    name: &Ref<()>,
) -> Result<(), BuildError> {
    let resource = cx.get(&name.cast::<T>())?;
    cx.keep(resource);
    Ok(())
}
