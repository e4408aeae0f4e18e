//! glTF 2.0 and GLB.
//!
//! gltf-json gives the document its types. Every index, range and count is checked here, where it
//! is used, because the readers of the `gltf` crate trust them and panic.

mod accessor;
mod animation;
mod buffer;
mod document;
mod fittings;
mod images;
mod material;
mod nodes;
mod primitive;
mod rest;

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::fmt::Display;
use std::rc::Rc;

use gltf_json::validation::Checked;
use gltf_json::{Index, Root};

use crate::{Error, Model, Source};

/// The most bytes of buffers, vertices, keys and pixels that one file may stand for.
const MAX_MEMORY: u64 = if usize::BITS > 32 { 4 << 30 } else { 1 << 30 };

/// An error is a JSON path and a cause; [`load`] puts the file in front.
type Result<T = (), E = String> = std::result::Result<T, E>;

struct Importer<'a> {
    source: &'a dyn Source,
    path: &'a str,
    root: &'a Root,
    buffers: Vec<Cow<'a, [u8]>>,
    /// By accessor, since primitives and channels share them.
    floats: RefCell<HashMap<usize, Rc<accessor::Floats>>>,
    memory: Cell<u64>,
    warnings: RefCell<Vec<Error>>,
}

pub(super) fn load(source: &dyn Source, path: &str) -> Result<Model, Error> {
    let (file, bytes) = (source.describe(path), super::read(source, path)?);
    let document = document::parse(&file, &bytes)?;
    let importer = Importer {
        source,
        path,
        root: &document.root,
        buffers: Vec::new(),
        floats: RefCell::default(),
        memory: Cell::new(0),
        warnings: RefCell::default(),
    };
    importer.import(&document).map_err(|cause| Error::new(file, cause))
}

impl<'a> Importer<'a> {
    fn import(mut self, document: &document::Document<'a>) -> Result<Model> {
        for name in self.root.extensions_used.iter().filter(|it| !document::is_supported(it)) {
            let result =
                if name == material::SHEEN { "at most tints the colour" } else { "is ignored" };
            self.advise("extensionsUsed", format_args!("{name} is not supported, and {result}"));
        }
        self.buffers = self.buffers(document.binary)?;
        let mut model = Model {
            extensions_used: self.root.extensions_used.clone(),
            extensions_required: self.root.extensions_required.clone(),
            ..Model::default()
        };
        let mut images = images::Images::default();
        let surfaces = self.materials(&mut images, &mut model)?;
        model.meshes = self.meshes(surfaces, &document.target_names)?;
        self.nodes(&mut model)?;
        model.skins = self.skins()?;
        model.clips = self.clips(&model)?;
        self.rest(&mut model)?;
        self.decode(images, &mut model)?;
        model.warnings = self.warnings.into_inner();
        Ok(model)
    }

    /// Is called before the memory is allocated.
    fn spend(&self, bytes: u64, at: impl Display) -> Result {
        self.memory.set(self.memory.get().saturating_add(bytes));
        if self.memory.get() <= MAX_MEMORY {
            return Ok(());
        }
        Err(format!("{at}: here the model passes the limit of {} GiB in memory", MAX_MEMORY >> 30))
    }

    fn fault(&self, at: impl Display, cause: impl Display) -> Error {
        Error::new(self.source.describe(self.path), format!("{at}: {cause}"))
    }

    fn warn(&self, at: impl Display, cause: impl Display) {
        self.warnings.borrow_mut().push(self.fault(at, cause));
    }

    fn advise(&self, at: impl Display, cause: impl Display) {
        self.warnings.borrow_mut().push(self.fault(at, cause).into_advice());
    }
}

/// What an index names in one of the document's lists, which is called `name`.
fn item<'l, T, I>(list: &'l [T], name: &str, index: Index<I>, at: impl Display) -> Result<&'l T> {
    let (index, count) = (index.value(), list.len());
    list.get(index)
        .ok_or_else(|| format!("{at}: there is no {name}[{index}]; the file has {count}"))
}

fn known<T: Copy>(value: &Checked<T>, at: impl Display) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => {
            Err(format!("{at}: this is not one of the values that glTF 2.0 allows"))
        }
    }
}
