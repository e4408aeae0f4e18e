use std::path::PathBuf;

use crate::FlyCameraPlugin;
use crate::content::{ContentPlugin, FolderSource};
use crate::runtime::{App, RewindPlugin};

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

        // So that scenes still load when the plugin that gives these a meaning is left out.
        let physical = [
            "Body",
            "Character",
            "Collider",
            "Hull",
            "Joint",
            "Joins",
            "PhysicsSettings",
            "PointGravity",
            "joint_broken",
            "sensor_entered",
            "sensor_left",
            "collision_started",
            "collision_ended",
            "Collider2d",
            "Mover2d",
            "trigger_entered",
            "trigger_left",
            "mover_hit",
        ];
        let interface = "Button Checkbox Label Layout Panel ProgressBar ScrollArea Slider TextField \
            Theme UiGroup UiImage cancelled changed edited focused pressed settled submitted toggled";
        app.types(move |types| interface.split(' ').fold(types, |types, name| types.ignore(name)));
        let pointed = [
            "Pickable",
            "pointer_entered",
            "pointer_left",
            "pointer_pressed",
            "pointer_released",
            "pointer_clicked",
            "drag_started",
            "drag_moved",
            "drag_ended",
        ];
        app.types(move |types| pointed.into_iter().fold(types, |types, name| types.ignore(name)));
        let visible = ["Camera", "DirectionalLight", "PointLight", "Renderer", "Sky", "SpotLight"];
        app.types(move |types| {
            physical
                .into_iter()
                .chain(visible)
                .chain(["Bounds", "Camera2d", "Fog", "Renderer2d", "Viewport"])
                .chain(["Text"])
                .chain(["Bus", "Music", "SoundEffect", "SoundEmitter", "SoundFile"])
                .chain(["SoundListener", "SoundParameters", "Soundtrack"])
                .fold(types, |types, name| types.ignore(name))
        });
        app
    }

    fn assets(&mut self, folder: impl Into<PathBuf>) -> &mut Self {
        self.plugin(ContentPlugin::new(FolderSource::new(folder)))
    }
}
