//! Drawing. An entity with a [`Renderer`] and a `Shape` is drawn, in either world.
//!
//! The picture is taken by the presentation's first active [`Camera`], or else the simulation's,
//! under the first [`Sky`].

mod device;
mod frame;
mod lines;
mod mirror;
#[cfg(feature = "physics")]
mod physics_overlay;
mod uploads;

use std::path::PathBuf;

use device::Opener;
use frame::Painter;
pub use lines::{DebugDraw, LinesPlugin};
#[cfg(feature = "physics")]
pub use physics_overlay::{PhysicsOverlay, PhysicsOverlayPlugin};
pub use windback_render::{Renderer as DeviceRenderer, *};

use crate::content::{Image, Material, Shape};
use crate::ecs::World;
use crate::input::{Actions, Binding, Key};
use crate::math::UVec2;
use crate::reflect::Reflect;
use crate::resources::Ref;
use crate::rhi::Device;
use crate::runtime::{
    App, Flag, Flags, Game, Plugin, Preferences, Report, Settings, UsageError, write_atomically,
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
    /// More render sets that it is in, for stages of your own to draw.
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

type PipelineEdit = Box<dyn FnOnce(&mut Pipeline) -> Result<()>>;

/// Draws into the game's window, and takes its `--screenshot`. With neither, no GPU is opened.
///
/// The action `render.next_texture`, on F2, shows each of the stages' textures in turn.
#[derive(Default)]
pub struct RenderPlugin {
    opener: Opener,
    edits: Vec<PipelineEdit>,
    painter: Option<Painter>,
    screenshot: Option<PathBuf>,
    size: Option<UVec2>,
    every_frame: bool,
    /// What the settings last asked for.
    vsync: Option<bool>,
}

impl RenderPlugin {
    /// Adds, removes or reorders the stages that draw the picture.
    #[must_use]
    pub fn pipeline(mut self, edit: impl FnOnce(&mut Pipeline) -> Result<()> + 'static) -> Self {
        self.edits.push(Box::new(edit));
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
        painter.paint(presentation, Target::Offscreen(size))?;
        Ok(painter.renderer.read_picture(&painter.view)?)
    }

    /// `None` while the device is still being opened, as it is for a few frames on the web.
    fn painter(&mut self, presentation: &World) -> scene::Result<Option<&mut Painter>> {
        if self.painter.is_none()
            && let Some(device) = self.opener.poll(presentation)?
        {
            let mut painter = Painter::new(device)?;
            self.edits.drain(..).try_for_each(|edit| edit(&mut painter.view.pipeline))?;
            self.painter = Some(painter);
        }
        Ok(self.painter.as_mut())
    }
}

impl Plugin for RenderPlugin {
    fn build(&mut self, app: &mut App) {
        app.component::<Renderer>()
            .component::<Camera>()
            .component::<DirectionalLight>()
            .component::<PointLight>()
            .component::<SpotLight>()
            .component::<Sky>()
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
        mirror::track_removals(game.presentation_mut());
        Ok(())
    }

    fn render(&mut self, presentation: &World) -> scene::Result {
        let (window, size) = (device::window_size(presentation), self.size.unwrap_or(DEFAULT_SIZE));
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
            tracing::info!("showing {}", painter.view.show_next().unwrap_or("the picture"));
        }
        let device = painter.renderer.device_mut();
        window.into_iter().for_each(|size| device.resize_surface(size.x, size.y));
        vsync.into_iter().for_each(|vsync| device.set_vsync(vsync));
        let target = if device.surface_format().is_some() {
            Target::Window
        } else {
            Target::Offscreen(size)
        };
        painter.paint(presentation, target)
    }

    fn finish(&mut self, presentation: &World, report: &mut Report) -> scene::Result {
        if let Some(path) = self.screenshot.take() {
            let window = device::window_size(presentation).filter(|size| size.min_element() > 0);
            let size = window.or(self.size).unwrap_or(DEFAULT_SIZE);
            write_atomically(&path, &self.picture(presentation, size)?.to_png())?;
        }
        if let Some(painter) = &self.painter {
            report.set("backend", &painter.renderer.device().capabilities().backend.to_owned());
            report.set("draw_calls", &painter.stats.draw_calls);
            report.set("instances", &painter.stats.instances);
        }
        Ok(())
    }
}
