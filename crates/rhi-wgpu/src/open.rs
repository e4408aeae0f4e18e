//! Finding an adapter and opening a device on it.

use std::fmt;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use windback_rhi::{Capabilities, Device};

use crate::Api;
use crate::backend::WgpuBackend;
use crate::gpu::Gpu;
use crate::surface::{SharedWindow, Surface};

/// Why no device could be opened. Its text says what to install or to change.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// The program was built without the API, or the platform does not have it.
    #[error("{}", NotBuiltIn(*.0))]
    NotBuiltIn(Api),
    /// No driver could do the job. Each API that was tried is listed with its cause.
    #[error("{}", NoAdapter(.0))]
    NoAdapter(Vec<(Api, String)>),
}

/// The same as `Display`, so that an error returned from `main` still says what to install.
impl fmt::Debug for OpenError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

struct NotBuiltIn(Api);

impl fmt::Display for NotBuiltIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let built = Api::ALL[1..].iter().filter(|api| api.is_built_in());
        let built = built.map(|api| api.name()).collect::<Vec<_>>().join(", ");
        match self.0 {
            Api::Auto => f.write_str(
                "this program has no graphics API; turn on the `gl` feature of windback-rhi-wgpu",
            ),
            api => write!(
                f,
                "this program cannot use {api}, which needs a platform that has it and the `{api}` \
                 feature of windback-rhi-wgpu; it has: {}",
                if built.is_empty() { "none" } else { &built }
            ),
        }
    }
}

struct NoAdapter<'a>(&'a [(Api, String)]);

impl fmt::Display for NoAdapter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("no graphics adapter could be opened")?;
        self.0.iter().try_for_each(|(api, cause)| write!(f, "\n  {api}: {cause}; {}", api.remedy()))
    }
}

/// Describes the [`Device`] to open. The default is [`Api::Auto`], off-screen.
#[derive(Clone, Debug)]
pub struct DeviceDesc {
    api: Api,
    window: Option<(SharedWindow, (u32, u32))>,
    vsync: bool,
}

impl Default for DeviceDesc {
    fn default() -> Self {
        Self::new(Api::Auto)
    }
}

impl DeviceDesc {
    /// An off-screen device, which needs no display. On the web a device needs a window.
    pub const fn new(api: Api) -> Self {
        Self { api, window: None, vsync: true }
    }

    /// Draws into a window, whose size in physical pixels may be zero. The device keeps the window
    /// alive. Give it later sizes through [`Device::resize_surface`].
    #[must_use]
    pub fn window(
        self,
        window: impl HasWindowHandle + HasDisplayHandle + Send + Sync + 'static,
        width: u32,
        height: u32,
    ) -> Self {
        Self { window: Some((SharedWindow::new(window), (width, height))), ..self }
    }

    /// Sets whether presenting waits for the display, as it does by default. It always waits on
    /// the web, and on OpenGL outside Windows.
    #[must_use]
    pub fn vsync(self, vsync: bool) -> Self {
        Self { vsync, ..self }
    }

    /// Opens the device.
    pub async fn open(self) -> Result<Device, OpenError> {
        if !self.api.is_built_in() {
            return Err(OpenError::NotBuiltIn(self.api));
        }
        let mut failures = Vec::new();
        for &api in &Api::ALL[1..] {
            if !api.is_built_in() || (self.api != Api::Auto && self.api != api) {
                continue;
            }
            match self.open_on(api).await {
                Ok(device) => {
                    for (api, cause) in failures {
                        tracing::warn!("{api} cannot be used: {cause}");
                    }
                    let chosen = if self.api == Api::Auto { "auto chose" } else { "using" };
                    tracing::info!("graphics: {chosen} {api} on {}", device.capabilities().adapter);
                    return Ok(device);
                }
                Err(cause) => failures.push((api, cause)),
            }
        }
        Err(OpenError::NoAdapter(failures))
    }

    /// Opens the device, and waits for it.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn open_blocking(self) -> Result<Device, OpenError> {
        pollster::block_on(self.open())
    }

    async fn open_on(&self, api: Api) -> Result<Device, String> {
        let mut desc = wgpu::InstanceDescriptor::new_without_display_handle();
        desc.backends = api.backends();
        // The RHI validates for itself. WGPU_VALIDATION=1 and WGPU_DEBUG=1 add the driver's checks
        // and labels, which would otherwise slow down every game's debug build.
        desc.flags = wgpu::InstanceFlags::empty().with_env();
        if let Some((window, _)) = &self.window {
            // wgpu would panic.
            window
                .display_handle()
                .map_err(|error| format!("it cannot draw into this window ({error})"))?;
            desc.display = Some(Box::new(window.clone()));
        }
        let instance = wgpu::Instance::new(desc);

        // wgpu's own words here are for its developers.
        let no_driver = |error: &dyn fmt::Display| {
            tracing::debug!("{api}: {error}");
            if self.window.is_some() {
                "no driver can draw into this window"
            } else {
                "no driver was found"
            }
        };
        let surface =
            self.window.as_ref().map(|(window, _)| instance.create_surface(window.clone()));
        let surface = surface.transpose().map_err(|error| no_driver(&error))?;
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface.as_ref(),
            ..Default::default()
        };
        let adapter =
            instance.request_adapter(&options).await.map_err(|error| no_driver(&error))?;

        let (gpu, capabilities) = open_adapter(api, &adapter).await?;
        let surface = match surface.zip(self.window.clone()) {
            Some((surface, (window, (width, height)))) => {
                let most = capabilities.max_texture_size;
                let mut surface = Surface::new(instance, &adapter, surface, window)?;
                surface.resize(width.min(most), height.min(most));
                surface.set_vsync(self.vsync);
                Some(surface)
            }
            None => None,
        };
        Ok(Device::new(WgpuBackend::new(gpu, capabilities, surface)))
    }
}

async fn open_adapter(api: Api, adapter: &wgpu::Adapter) -> Result<(Gpu, Capabilities), String> {
    let info = adapter.get_info();
    let drawable = |format| {
        let usages = adapter.get_texture_format_features(format).allowed_usages;
        usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
    };
    if !drawable(wgpu::TextureFormat::Rgba16Float) {
        return Err(format!("{} cannot draw into float textures", info.name));
    }

    // WebGL2's limits everywhere, so that what works here works there. Only the size of a texture
    // is the adapter's own: 2,048 would not cover a monitor.
    let limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
    let features = adapter.features() & wgpu::Features::RG11B10UFLOAT_RENDERABLE;

    let mut capabilities = Capabilities::default();
    capabilities.backend = api.name();
    capabilities.software = info.device_type == wgpu::DeviceType::Cpu;
    capabilities.max_texture_size = limits.max_texture_dimension_2d;
    capabilities.packed_float_targets = !features.is_empty();
    capabilities.precise_depth = info.backend != wgpu::Backend::Gl;
    capabilities.float32_targets = drawable(wgpu::TextureFormat::Rgba32Float);

    let desc = wgpu::DeviceDescriptor {
        required_features: features,
        required_limits: limits,
        ..Default::default()
    };
    let (device, queue) = adapter
        .request_device(&desc)
        .await
        .map_err(|error| format!("{} is not enough ({error})", info.name))?;
    capabilities.adapter = info.name;
    Ok((Gpu::new(device, queue), capabilities))
}
