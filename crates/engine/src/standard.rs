use std::path::PathBuf;

use crate::FlyCameraPlugin;
use crate::content::{ContentPlugin, FolderSource};
use crate::runtime::{App, RewindPlugin};

/// The types and signals that a scene may name though the plugin or the feature that gives them a
/// meaning is left out.
const OPTIONAL: &[&str] = &[
    "Body Character Collider Hull Joint Joins PhysicsSettings PointGravity",
    "collision_started collision_ended joint_broken sensor_entered sensor_left",
    "Collider2d Mover2d mover_hit trigger_entered trigger_left",
    "Bounds",
    "Pickable pointer_entered pointer_left pointer_pressed pointer_released pointer_clicked",
    "drag_started drag_moved drag_ended",
    "Bus Music SoundEffect SoundEmitter SoundFile SoundListener SoundParameters Soundtrack",
    "Camera Camera2d DirectionalLight Fog PointLight Renderer Renderer2d Sky SpotLight Viewport",
    "FontFamily Text",
    "Button Checkbox Label Layout Panel ProgressBar ScrollArea Slider TextField Theme UiGroup UiImage",
    "cancelled changed edited focused pressed settled submitted toggled",
];

/// What the engine adds to [`App`].
pub trait Standard: sealed::App {
    /// An app with every standard plugin that the crate's features include.
    fn standard() -> Self;

    /// Reads scenes, input maps, models and images from this folder, in place of the
    /// [one that is looked for](ContentPlugin::default).
    fn assets(&mut self, folder: impl Into<PathBuf>) -> &mut Self;
}

mod sealed {
    pub trait App {}
    impl App for crate::runtime::App {}
}

impl Standard for App {
    fn standard() -> Self {
        let mut app = Self::new();
        #[cfg(feature = "log")]
        app.plugin(crate::LogPlugin::default());
        app.plugin(ContentPlugin::default()).plugin(FlyCameraPlugin::default());
        app.plugin(RewindPlugin::default());
        #[cfg(feature = "physics")]
        app.plugin(crate::physics::PhysicsPlugin::default())
            .plugin(crate::collision2d::Collision2dPlugin::default());
        #[cfg(feature = "spatial")]
        app.plugin(crate::spatial::SpatialPlugin::default());
        app.plugin(crate::fade::FadePlugin::default());
        #[cfg(all(feature = "render", feature = "spatial"))]
        app.plugin(crate::picking::PickingPlugin::default());
        #[cfg(feature = "audio")]
        app.plugin(crate::audio::AudioPlugin::default());
        // It is asked for input after the renderer, whose `Screen` must hear all, and before picking.
        #[cfg(feature = "ui")]
        app.plugin(crate::ui::UiPlugin::default());
        #[cfg(feature = "window")]
        app.plugin(crate::window::WindowPlugin::default());
        #[cfg(feature = "render")]
        app.plugin(crate::render::LinesPlugin::default())
            .plugin(crate::render::RenderPlugin::default());
        #[cfg(all(feature = "physics", feature = "render"))]
        app.plugin(crate::render::PhysicsOverlayPlugin::default());
        #[cfg(feature = "ui")]
        app.plugin(crate::statistics::StatisticsPlugin::default());
        #[cfg(feature = "ui")]
        app.plugin(crate::text::TextPlugin::default());

        app.types(|types| {
            let names = OPTIONAL.iter().flat_map(|names| names.split(' '));
            names.fold(types, |types, name| types.ignore(name))
        });
        app
    }

    fn assets(&mut self, folder: impl Into<PathBuf>) -> &mut Self {
        self.plugin(ContentPlugin::new(FolderSource::new(folder)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_that_a_feature_adds_to_scenes_is_ignored_without_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("types.json");
        App::standard().run_with(["--schema", path.to_str().unwrap()]).unwrap();
        let schema: serde_json::Value =
            serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let in_every_build = "Transform Timers Instance Shape Shape2d Sprite TileMap Order2d Flipbook \
            FlyCamera Controls FadeState File CubeFaces HeightMap Material ModelPiece MaterialInstance \
            Atlas Picture flipbook_finished";
        // Picking keeps this one for itself.
        let known = [&[in_every_build, "Pointers"], OPTIONAL].concat().join(" ");
        for role in ["components", "aspects", "singletons", "resources", "signals"] {
            for name in schema[role].as_array().unwrap().iter().map(|it| &it["name"]) {
                assert!(known.split(' ').any(|it| name == it), "{name} is not in OPTIONAL");
            }
        }
    }
}
