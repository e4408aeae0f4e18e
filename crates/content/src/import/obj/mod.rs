//! Wavefront OBJ and MTL, as exporters really write them.

mod geometry;
mod mtl;
mod scan;
mod search;
mod text;
mod textures;
mod triangulate;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use self::mtl::Definition;
use self::search::find;
use self::text::{quote, without_comment};
use self::textures::Textures;
use super::search::Found;
use crate::{Error, Material, Model, Part, Source};

pub(super) fn load(source: &dyn Source, path: &str) -> Result<Model, Error> {
    let file = source.describe(path);
    let text =
        text::decode(super::read(source, path)?).map_err(|cause| Error::new(&file, cause))?;
    let mut model = Model::default();
    let scan = scan::scan(&file, &text, &mut model.warnings)?;
    let meshes = geometry::meshes(&scan).map_err(|cause| Error::new(&file, cause))?;

    let mut libraries = Libraries::new(source, path, &mut model.warnings);
    for (written, line) in &scan.libraries.list[1..] {
        libraries.open(written, *line);
    }
    let used: BTreeSet<usize> = meshes.iter().map(|(run, _)| run.material).collect();
    let chosen: HashMap<usize, usize> = (used.into_iter())
        .filter_map(|name| Some((name, libraries.choose(&scan.materials.list[name])?)))
        .collect();
    let definitions = libraries.definitions;

    let used: BTreeSet<usize> = chosen.values().copied().collect();
    let mut textures = Textures::new(source, &mut model);
    let materials = definitions.iter().enumerate().map(|(index, definition)| {
        (definition.name.clone(), Arc::new(textures.material(definition, used.contains(&index))))
    });
    model.materials = materials.collect();

    let default = Arc::new(Material::default());
    for (run, mesh) in meshes {
        let material = chosen.get(&run.material).map_or(&default, |&i| &model.materials[i].1);
        model.parts.push(Part::new(&scan.objects.list[run.object].0, mesh, material.clone()));
    }
    Ok(model)
}

/// The materials of the MTL files that a model names.
struct Libraries<'a> {
    source: &'a dyn Source,
    model_path: &'a str,
    warnings: &'a mut Vec<Error>,
    opened: BTreeSet<String>,
    is_complete: bool,
    definitions: Vec<Definition>,
    /// Where each name is first defined: as it is written, and in its loose form.
    exact: HashMap<String, usize>,
    loose: HashMap<String, usize>,
}

impl<'a> Libraries<'a> {
    fn new(source: &'a dyn Source, model_path: &'a str, warnings: &'a mut Vec<Error>) -> Self {
        Self {
            source,
            model_path,
            warnings,
            opened: BTreeSet::new(),
            is_complete: true,
            definitions: Vec::new(),
            exact: HashMap::new(),
            loose: HashMap::new(),
        }
    }

    fn warn(&mut self, line: usize, cause: String) {
        self.warnings.push(Error::new(self.source.describe(self.model_path), cause).at_line(line));
    }

    /// Reads the files of one `mtllib` statement: one name with spaces, or several names.
    fn open(&mut self, written: &str, line: usize) {
        let names: Vec<&str> = without_comment(written).split_whitespace().collect();
        let is_list = names.len() > 1 && names.iter().all(|&name| super::extension(name) == "mtl");
        let found = find(self.source, self.model_path, written);
        if found.is_none() && is_list {
            return names.iter().for_each(|name| self.open(name, line));
        }
        // A model and its library are often renamed together, leaving the old name inside.
        let namesake = || {
            let (stem, _) = self.model_path.rsplit('/').next()?.rsplit_once('.')?;
            let found = find(self.source, self.model_path, &format!("{stem}.mtl"))?;
            (!self.opened.contains(&found.path)).then_some(Found { is_exact: false, ..found })
        };
        let library = format!("the material library {}", quote(written));
        let Some(found) = found.or_else(namesake) else {
            self.is_complete = false;
            return self
                .warn(line, format!("{library} was not found; the default material is used"));
        };
        let file = self.source.describe(&found.path);
        if !found.is_exact {
            let cause = format!("{library} is not at that path; {} is used", quote(&file));
            let warning = Error::new(self.source.describe(self.model_path), cause).at_line(line);
            self.warnings.push(warning.into_advice());
        }
        if !self.opened.insert(found.path.clone()) {
            return;
        }
        let bytes = found.bytes.map_err(|error| error.to_string());
        match bytes.and_then(|bytes| Ok(text::decode(bytes)?)) {
            Ok(text) => {
                for definition in mtl::parse(&found.path, &file, &text, self.warnings) {
                    let place = self.definitions.len();
                    self.exact.entry(definition.name.clone()).or_insert(place);
                    self.loose.entry(loosen(&definition.name)).or_insert(place);
                    self.definitions.push(definition);
                }
            }
            Err(cause) => {
                self.is_complete = false;
                self.warn(line, format!("{library} cannot be used: {cause}"));
            }
        }
    }

    /// The definition that a `usemtl` statement means.
    fn choose(&mut self, (name, line): &(String, usize)) -> Option<usize> {
        if name.is_empty() {
            return None;
        }
        let found = self.exact.get(name).or_else(|| self.loose.get(&loosen(name))).copied();
        // Blender writes these for faces without a material.
        if found.is_none() && self.is_complete && !matches!(name.as_str(), "(null)" | "None") {
            let cause = "is in no material library; the default material is used";
            self.warn(*line, format!("the material {} {cause}", quote(name)));
        }
        found
    }
}

/// A material's name without a comment, quotes, letter case or the kind of its white space.
fn loosen(name: &str) -> String {
    let bare = without_comment(name);
    // 3ds Max names materials "Material #25".
    let is_number = name[bare.len()..].trim().trim_start_matches('#').parse::<u32>().is_ok();
    let name = if is_number { name } else { bare };
    name.trim_matches('"').split_whitespace().collect::<Vec<_>>().join("_").to_lowercase()
}
