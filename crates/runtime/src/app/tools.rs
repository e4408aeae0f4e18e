//! What tools need of an app: its types, and those of a game that they do not link.

use std::sync::Arc;

use windback_reflect::{Dynamic, Reflect, copy};
use windback_resources::Resources;
use windback_scene::{Capture, Schema, Types};

use super::{App, Parts};
use crate::Game;

impl Parts {
    pub(super) fn schema(&self) -> Schema {
        let targets = self.loader.targets.keys().map(ToString::to_string).collect();
        Schema::of(&self.types).with_resources(self.loader.resources.names(), targets)
    }
}

impl App {
    /// Lets scenes use the types and resources of another game, as its `--schema` wrote them. They
    /// are checked, but do nothing.
    ///
    /// Its own resources are described as [`Dynamic`], and what only it can build is built as that.
    /// Give [constructors](Self::constructor) from and to `Dynamic`, for placeholders.
    pub fn schema(&mut self, schema: Schema) -> &mut Self {
        self.change(move |Parts { types, loader, .. }| {
            types.schema(&schema);
            for name in schema.resource_names() {
                if loader.resources.description(name).is_none() {
                    loader.resources.describe(name, Dynamic::initial());
                }
            }
            for target in schema.resource_targets() {
                if !loader.targets.contains_key(&**target) {
                    let target = target.clone().leak();
                    loader
                        .targets
                        .insert(target, |loading, name| loading.add(&name.cast::<Dynamic>()));
                }
            }
        })
    }

    /// The types that its scenes may name. This uses the app up, and starts no game.
    pub fn build_types(&mut self) -> Arc<Types> {
        let mut parts = Parts::default();
        self.changes.drain(..).for_each(|(_, change)| change(&mut parts));
        Game::register(&mut parts.types);
        Arc::new(parts.types)
    }
}

impl Game {
    /// The main world's nodes and the presentation's, with the resources that they use, to be saved
    /// as a scene.
    pub fn capture(&self) -> Capture<'_> {
        Capture::new(self.simulation()).with_presentation(self.presentation()).with_resources(
            |name| {
                let description = self.simulation().singleton::<Resources>()?.description(name)?;
                self.types.reflect_description(description.as_any()).map(copy)
            },
        )
    }
}
