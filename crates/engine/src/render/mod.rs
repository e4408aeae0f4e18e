//! Drawing. An entity with a [`Renderer`] and a `Shape` is drawn, in either world.
//!
//! The picture is taken by the presentation's first active [`Camera`] or [`Camera2d`], or else the
//! simulation's, under the first [`Sky`] and [`Fog`].
//! A [`Viewport`] takes another, for a part of the window or for a surface.

mod device;
mod flat;
mod frame;
mod lines;
mod mirror;
#[cfg(feature = "physics")]
mod physics_overlay;
mod scenes;
mod uploads;
mod viewport;
mod views;

use std::path::PathBuf;

use device::Opener;
pub(crate) use flat::CanvasSource;
use frame::Painter;
pub use frame::RenderStats;
pub use lines::{DebugDraw, LinesPlugin};
#[cfg(feature = "physics")]
pub use physics_overlay::{PhysicsOverlay, PhysicsOverlayPlugin};
pub use viewport::{Aim, Area, Pane, Resize, Screen, Update, Viewport, Viewports};
use views::Pipelines;
pub use windback_render::{Renderer as DeviceRenderer, *};

use crate::content::{Image, Material, Shape};
use crate::ecs::World;
use crate::input::{Actions, Binding, Key, RawEvent};
use crate::math::UVec2;
use crate::reflect::Reflect;
use crate::resources::Ref;
use crate::rhi::Device;
use crate::runtime::{
    App, Flag, Flags, Game, Plugin, Preferences, Report, Settings, Time, UsageError,
    write_atomically,
};
use crate::{scene, size};

const NEXT_TEXTURE: &str = "render.next_texture";
const DEFAULT_SIZE: UVec2 = UVec2::new(1280, 720);

/// Has an entity's `Shape` drawn.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Renderer {
    /// What all of it is drawn with. With none, a model keeps its own materials, and a simple shape is white.
    pub material: Option<Ref<Material>>,
    /// Whether it is in the render set "main", which the camera sees.
    pub visible: bool,
    /// Whether it casts a shadow while it is visible.
    pub shadows: bool,
    /// More render sets that it is in, for a viewport or a stage of your own to draw.
    pub sets: Vec<String>,
}

impl Renderer {
    /// One that draws with this material.
    pub fn new(material: impl Into<Ref<Material>>) -> Self {
        Self { material: Some(material.into()), ..Self::default() }
    }
}

impl Default for Renderer {
    fn default() -> Self {
        Self { material: None, visible: true, shadows: true, sets: Vec::new() }
    }
}

/// Draws into the game's window, and takes its `--screenshot`. With neither, no GPU is opened.
///
/// The action `render.next_texture`, on F2, shows each of the stages' textures in turn.
#[derive(Default)]
pub struct RenderPlugin {
    opener: Opener,
    pipelines: Pipelines,
    painter: Option<Painter>,
    screenshot: Option<PathBuf>,
    size: Option<UVec2>,
    every_frame: bool,
    /// What the settings last asked for.
    vsync: Option<bool>,
}

impl RenderPlugin {
    /// Adds, removes or reorders the stages that draw the picture. It is called for each view.
    #[must_use]
    pub fn pipeline(mut self, edit: impl Fn(&mut Pipeline) -> Result<()> + 'static) -> Self {
        self.pipelines.0.push((None, Box::new(edit)));
        self
    }

    /// Offers a pipeline that a [`Viewport`] can name: the game's own, after this further edit.
    #[must_use]
    pub fn named_pipeline(
        mut self,
        name: &str,
        edit: impl Fn(&mut Pipeline) -> Result<()> + 'static,
    ) -> Self {
        self.pipelines.0.push((Some(name.to_owned()), Box::new(edit)));
        self
    }

    /// Draws with a device of your own. `open` is given the presentation, which holds any window.
    #[must_use]
    pub fn device(mut self, open: impl FnOnce(&World) -> scene::Result<Device> + 'static) -> Self {
        self.opener.custom = Some(Box::new(open));
        self
    }

    /// Draws every frame even with no `Window`: into the device's own surface, or else off-screen.
    #[must_use]
    pub fn every_frame(self) -> Self {
        Self { every_frame: true, ..self }
    }

    /// Returns when the GPU has drawn every frame so far.
    pub fn wait_idle(&mut self) -> scene::Result {
        let Some(painter) = &mut self.painter else { return Ok(()) };
        Ok(painter.renderer.device_mut().wait_idle()?)
    }

    pub(crate) fn picture(&mut self, presentation: &World, size: UVec2) -> scene::Result<Image> {
        let painter = self.painter(presentation)?;
        let painter = painter.ok_or_else(|| scene::Error::msg("the GPU was never opened"))?;
        painter.start_afresh();
        painter.paint(presentation, Target::Offscreen(size), size)?;
        Ok(painter.renderer.read_composition(&painter.composition)?)
    }

    /// `None` while the device is still being opened, as it is for a few frames on the web.
    fn painter(&mut self, presentation: &World) -> scene::Result<Option<&mut Painter>> {
        if self.painter.is_none()
            && let Some(device) = self.opener.poll(presentation)?
        {
            self.painter = Some(Painter::new(device, std::mem::take(&mut self.pipelines))?);
        }
        Ok(self.painter.as_mut())
    }
}

/// In pixels: the window's, or else what the game has been told.
fn screen_size(presentation: &World) -> UVec2 {
    let told = presentation.singleton::<Screen>().map(|screen| screen.size);
    device::window_size(presentation).or(told).unwrap_or(DEFAULT_SIZE)
}

/// The number of the frame that is to be updated next.
fn next_frame(presentation: &World) -> u64 {
    presentation.singleton::<Time>().map_or(0, |time| time.steps) + 1
}

impl Plugin for RenderPlugin {
    fn build(&mut self, app: &mut App) {
        app.component::<Renderer>()
            .component::<Viewport>()
            .component::<Camera>()
            .component::<Camera2d>()
            .component::<DirectionalLight>()
            .component::<PointLight>()
            .component::<SpotLight>()
            .component::<Sky>()
            .component::<Fog>()
            .types(|types| types.requires::<Renderer, Shape>())
            .each_world(mirror::track_removals)
            .bind_presentation(NEXT_TEXTURE, Binding::button(Key::F2).always())
            .flag(Flag::value("screenshot", "FILE", "write the last frame as PNG"))
            .flag(size::FLAG);
        #[cfg(feature = "wgpu")]
        app.flag(Flag::value("backend", "API", "auto, gl, vulkan, metal or dx12"));
    }

    fn configure(&mut self, flags: &Flags, settings: &mut Settings) -> scene::Result {
        (self.screenshot, self.size) = (flags.get("screenshot")?, size::given(flags)?);
        match &self.screenshot {
            Some(path) if path == "-" => {
                return Err(UsageError::new("--screenshot needs the name of a file").into());
            }
            Some(path)
                if path.extension().is_some_and(|given| !given.eq_ignore_ascii_case("png")) =>
            {
                tracing::warn!("{} will hold a PNG, whatever its name says", path.display());
            }
            _ => {}
        }
        #[cfg(feature = "wgpu")]
        {
            let preferred = settings.preferences.backend.map(device::api);
            self.opener.api = flags.get("backend")?.or(preferred).unwrap_or_default();
        }
        if settings.headless && self.screenshot.is_some() {
            // Nobody could end this run, so there would never be a last frame.
            settings.tick_limit.get_or_insert(1);
        }
        Ok(())
    }

    fn start(&mut self, game: &mut Game) -> scene::Result {
        if game.settings().headless && self.screenshot.is_some() {
            // A missing driver should not come to light only at the end of a long run.
            self.painter(game.presentation())?;
        }
        if !game.settings().headless || self.screenshot.is_some() || self.every_frame {
            lines::unmute(game.simulation_mut());
            lines::unmute(game.presentation_mut());
        }
        let presentation = game.presentation_mut();
        mirror::track_removals(presentation);
        presentation.exempt::<Screen>();
        presentation.insert_singleton(Screen::new(self.size.unwrap_or(DEFAULT_SIZE)));
        presentation.exempt::<RenderStats>();
        presentation.insert_singleton(RenderStats::default());
        Ok(())
    }

    fn takes_input(&mut self, presentation: &mut World, event: &RawEvent) -> bool {
        let frame = next_frame(presentation);
        presentation.singleton_mut().into_iter().for_each(|it: &mut Screen| it.hear(event, frame));
        false
    }

    fn before_frame(&mut self, game: &mut Game) -> scene::Result {
        let presentation = game.presentation_mut();
        let (frame, scale_factor) = (next_frame(presentation), device::scale_factor(presentation));
        if let Some(screen) = presentation.singleton_mut::<Screen>() {
            screen.catch_up(frame);
            screen.scale_factor = scale_factor.unwrap_or(screen.scale_factor);
        }
        self.painter.iter().for_each(|painter| _ = presentation.insert_singleton(painter.stats));
        Ok(())
    }

    fn render(&mut self, presentation: &World) -> scene::Result {
        let (window, size) = (device::window_size(presentation), screen_size(presentation));
        if window.is_none() && !self.every_frame {
            return Ok(());
        }
        let vsync = presentation.singleton::<Preferences>().and_then(|it| it.window.vsync);
        let is_new = self.painter.is_none();
        let vsync = vsync.filter(|_| std::mem::replace(&mut self.vsync, vsync) != vsync || is_new);
        let Some(painter) = self.painter(presentation)? else { return Ok(()) };
        for _ in 0..presentation
            .singleton::<Actions>()
            .map_or(0, |actions| actions.get(NEXT_TEXTURE).presses())
        {
            tracing::info!("showing {}", painter.inspect_next().unwrap_or("the picture"));
        }
        let device = painter.renderer.device_mut();
        window.into_iter().for_each(|size| device.resize_surface(size.x, size.y));
        vsync.into_iter().for_each(|vsync| device.set_vsync(vsync));
        let target = if device.surface_format().is_some() {
            Target::Window
        } else {
            Target::Offscreen(size)
        };
        painter.paint(presentation, target, size)
    }

    fn finish(&mut self, presentation: &World, report: &mut Report) -> scene::Result {
        if let Some(path) = self.screenshot.take() {
            let size = Some(screen_size(presentation)).filter(|size| size.min_element() > 0);
            let size = size.or(self.size).unwrap_or(DEFAULT_SIZE);
            write_atomically(&path, &self.picture(presentation, size)?.to_png())?;
        }
        if let Some(painter) = &self.painter {
            report.set("backend", &painter.renderer.device().capabilities().backend.to_owned());
            let RenderStats { frame, views, objects_alive } = painter.stats;
            report.set("views", &views);
            report.set("draw_calls", &frame.draw_calls);
            report.set("triangles", &frame.triangles);
            report.set("instances", &frame.instances);
            report.set("culled", &frame.culled);
            report.set("lamps", &frame.lamps);
            report.set("gpu_objects", &objects_alive);
        }
        Ok(())
    }
}
