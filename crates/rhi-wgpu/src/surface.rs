//! A window's surface, kept configured through resizes and losses.

use std::fmt;
use std::sync::Arc;

use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle,
};
use wgpu::CurrentSurfaceTexture as Current;
use windback_rhi::backend::{BackendError, BackendResult};
use windback_rhi::{ErrorKind, Format};

use crate::convert;
use crate::gpu::Gpu;

/// How many frames in a row may fail before the surface is reported as broken. A resize or a change
/// of monitor costs one or two.
const PATIENCE: u32 = 100;

trait Handles: HasWindowHandle + HasDisplayHandle + Send + Sync {}

impl<T: HasWindowHandle + HasDisplayHandle + Send + Sync> Handles for T {}

/// The user's window, whatever its type.
#[derive(Clone)]
pub(crate) struct SharedWindow(Arc<dyn Handles>);

impl SharedWindow {
    pub(crate) fn new(
        window: impl HasWindowHandle + HasDisplayHandle + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(window))
    }
}

impl HasWindowHandle for SharedWindow {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        self.0.window_handle()
    }
}

impl HasDisplayHandle for SharedWindow {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.0.display_handle()
    }
}

impl fmt::Debug for SharedWindow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Window")
    }
}

pub(crate) struct Surface {
    /// Before `surface`, so that it is dropped first.
    acquired: Option<wgpu::SurfaceTexture>,
    /// `None` from when it is lost until it is made again.
    surface: Option<wgpu::Surface<'static>>,
    instance: wgpu::Instance,
    window: SharedWindow,
    format: Format,
    config: wgpu::SurfaceConfiguration,
    /// Whether `surface` has been given `config` and is content with it.
    configured: bool,
    failures: u32,
}

impl Surface {
    pub(crate) fn new(
        instance: wgpu::Instance,
        adapter: &wgpu::Adapter,
        surface: wgpu::Surface<'static>,
        window: SharedWindow,
    ) -> Result<Self, String> {
        let offered = surface.get_capabilities(adapter);
        let known = [Format::Rgba8Srgb, Format::Bgra8Srgb];
        let mut known =
            known.into_iter().filter_map(|format| Some((format, convert::format(format).ok()?)));
        let (format, native) = known
            .find(|(_, native)| offered.formats.contains(native))
            .ok_or("the window has no sRGB format")?;
        let mut config = surface
            .get_default_config(adapter, 0, 0)
            .ok_or("the adapter cannot draw into this window")?;
        config.format = native;
        // Otherwise a compositor might show the desktop through pixels whose alpha is below 1.
        if offered.alpha_modes.contains(&wgpu::CompositeAlphaMode::Opaque) {
            config.alpha_mode = wgpu::CompositeAlphaMode::Opaque;
        }
        Ok(Self {
            acquired: None,
            surface: Some(surface),
            instance,
            window,
            format,
            config,
            configured: false,
            failures: 0,
        })
    }

    pub(crate) fn format(&self) -> Format {
        self.format
    }

    pub(crate) fn resize(&mut self, width: u32, height: u32) {
        self.configured &= (width, height) == (self.config.width, self.config.height);
        (self.config.width, self.config.height) = (width, height);
    }

    pub(crate) fn set_vsync(&mut self, vsync: bool) {
        let mode = if vsync { wgpu::PresentMode::Fifo } else { wgpu::PresentMode::AutoNoVsync };
        self.configured &= mode == self.config.present_mode;
        self.config.present_mode = mode;
    }

    /// The next picture, or `None` for a frame to skip.
    pub(crate) fn acquire(&mut self, gpu: &Gpu) -> BackendResult<Option<wgpu::Texture>> {
        gpu.check()?;
        if self.config.width == 0 || self.config.height == 0 {
            return Ok(None);
        }
        match self.try_acquire(gpu) {
            Ok(()) => self.failures = 0,
            Err(error) => self.recover(error)?,
        }
        Ok(self.acquired.as_ref().map(|frame| frame.texture.clone()))
    }

    fn try_acquire(&mut self, gpu: &Gpu) -> BackendResult {
        let failure = |cause: String| BackendError::new(ErrorKind::Backend, cause);
        let surface = match &mut self.surface {
            Some(surface) => surface,
            lost => {
                let surface = self.instance.create_surface(self.window.clone());
                lost.insert(surface.map_err(|error| failure(error.to_string()))?)
            }
        };
        if !self.configured {
            surface.configure(&gpu.device, &self.config);
            gpu.check()?;
            self.configured = true;
        }
        match gpu.checked(surface.get_current_texture())? {
            Current::Success(frame) => self.acquired = Some(frame),
            Current::Suboptimal(frame) => (self.acquired, self.configured) = (Some(frame), false),
            Current::Outdated => self.configured = false,
            Current::Timeout | Current::Occluded => {}
            Current::Lost | Current::Validation => {
                return Err(failure("the window's surface was lost".into()));
            }
        }
        Ok(())
    }

    pub(crate) fn present(&mut self, gpu: &Gpu) -> BackendResult {
        if let Some(frame) = self.acquired.take() {
            gpu.queue.present(frame);
        }
        gpu.check().or_else(|error| self.recover(error))
    }

    /// Drops the surface so that the next frame makes a new one, unless that has stopped helping.
    fn recover(&mut self, error: BackendError) -> BackendResult {
        (self.acquired, self.surface, self.configured) = (None, None, false);
        self.failures = self.failures.saturating_add(1);
        if error.kind != ErrorKind::Backend || self.failures >= PATIENCE {
            return Err(error);
        }
        tracing::debug!("skipping a frame: {error}");
        Ok(())
    }
}
