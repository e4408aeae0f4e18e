//! A material in a file of its own: the fields of a `Material`, or with `base` those of a
//! `MaterialInstance`, beside `format`. Where a scene names a resource, this names a file.

use std::any::{Any, type_name};

use crate::content::{self, Image, Material, MaterialInstance, Shader, Source};
use crate::reflect::{Document, Error, Links, Location, Reader, Reflect, Value};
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
    let bytes = source.read(path);
    let bytes = bytes.map_err(|it| content::Error::new(&file, format!("cannot be read: {it}")))?;
    let document = Document::parse(&file, &bytes)?;
    let root = document.root();
    let fields = root
        .entries()
        .or_else(|error| root.tagged().ok().and_then(|it| it.content).ok_or(error)?.entries())?;
    let field = |name| fields.clone().find(|entry| entry.name == name);
    let format = field("format")
        .ok_or_else(|| root.error(format_args!("a material's file needs `format: {FORMAT}`")))?;
    match format.value.source().trim_end_matches(".0").parse() {
        Ok(FORMAT) => {}
        Ok(newer @ 2..) => {
            let cause = format!("format {newer} needs a newer Windback; this one reads {FORMAT}");
            return Err(format.value.error(cause).into());
        }
        _ => {
            return Err(format
                .value
                .expected(format_args!("the format's number, {FORMAT}"))
                .into());
        }
    }

    let (mut material, mut instance) = (Material::default(), MaterialInstance::default());
    let is_instance = field("base").is_some();
    let (mut links, mut errors) = (Paths { path, named: Vec::new() }, Vec::new());
    let target: &mut dyn Reflect = if is_instance { &mut instance } else { &mut material };
    Reader::new(&mut links, &mut errors).read(root, target);
    // To the reader, `format` is an unknown field.
    errors.retain(|error| *error.location() != format.key.location());
    for (path, target, place) in links.named {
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

/// Takes each name as a path from the material's own folder.
struct Paths<'a> {
    path: &'a str,
    /// Each file, with the type that it must be and the place that names it.
    named: Vec<(String, &'static str, Location)>,
}

impl Links for Paths<'_> {
    fn resource(
        &mut self,
        name: &str,
        target: &'static str,
        place: Value<'_>,
    ) -> Result<Ref<()>, String> {
        const SEPARATORS: [char; 2] = ['/', '\\'];
        let absolute = name.starts_with(SEPARATORS) || matches!(name.get(1..3), Some(":/" | ":\\"));
        let slash = self.path.rfind(SEPARATORS).filter(|_| !absolute);
        let folder = slash.map_or("", |slash| &self.path[..=slash]);
        let path = File::normalize(&format!("{folder}{name}"));
        self.named.push((path.clone(), target, place.location()));
        Ok(Ref::new(path))
    }
}
