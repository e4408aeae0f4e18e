//! Prefabs that are made from files of other kinds.

use std::any::Any;
use std::sync::Arc;

use windback_resources::{Description, File, Ref, ResourceError, Resources};

use super::App;

/// Gives `None` for a path that is not of its kind.
pub(super) type Importer =
    dyn Fn(&Resources, &str) -> Option<Result<Imported, ResourceError>> + Send + Sync;

pub(super) struct Imported {
    pub(super) text: String,
    pub(super) source: Held,
}

/// Keeps what was built from a file until the scene's own scope has come to share it.
pub(super) type Held = (Resources, Arc<dyn Any + Send + Sync>);

impl App {
    /// Lets a file whose path `accepts` stand wherever a prefab can. The file is built as a `T` by
    /// its [constructor](Self::constructor), and `restate` is given that and the file's name, and
    /// writes the prefab in RON.
    ///
    /// If the prefab describes the file as its resource `"file"`, that is not built a second time.
    pub fn prefab_importer<T: Any + Send + Sync>(
        &mut self,
        accepts: fn(&str) -> bool,
        restate: fn(&T, &str) -> String,
    ) -> &mut Self {
        let import = move |resources: &Resources, path: &str| {
            accepts(path).then(|| {
                let name = format!("{path}#file");
                let scope = resources.scope(path, [(&*name, Description::new(File::new(path)))]);
                let value = scope.get(&Ref::<T>::new(&*name))?;
                let text = restate(&value, path.rsplit('/').next().unwrap_or(path));
                Ok(Imported { text, source: (scope, value) })
            })
        };
        self.change(move |parts| parts.loader.importers.push(Box::new(import)))
    }
}
