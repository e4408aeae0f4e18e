//! Opens the GPU, without blocking where the platform forbids it.

use crate::ecs::World;
use crate::math::UVec2;
use crate::rhi::Device;
use crate::scene::Result;

type Open = Box<dyn FnOnce(&World) -> Result<Device>>;

#[cfg(feature = "wgpu")]
type Opening = dyn Future<Output = Result<Device, windback_rhi_wgpu::OpenError>>;

#[derive(Default)]
pub(super) struct Opener {
    pub(super) custom: Option<Open>,
    #[cfg(feature = "wgpu")]
    pub(super) api: windback_rhi_wgpu::Api,
    #[cfg(feature = "wgpu")]
    opening: Option<std::pin::Pin<Box<Opening>>>,
}

impl Opener {
    /// Call it once a frame until it gives the device.
    pub(super) fn poll(&mut self, presentation: &World) -> Result<Option<Device>> {
        match self.custom.take() {
            Some(open) => open(presentation).map(Some),
            None => self.poll_built_in(presentation),
        }
    }

    #[cfg(feature = "wgpu")]
    fn poll_built_in(&mut self, presentation: &World) -> Result<Option<Device>> {
        use std::task::{Context, Poll, Waker};

        let opening = self.opening.get_or_insert_with(|| {
            Box::pin(on_window(windback_rhi_wgpu::DeviceDesc::new(self.api), presentation).open())
        });
        let Poll::Ready(device) = opening.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        else {
            return Ok(None);
        };
        self.opening = None;
        Ok(Some(device?))
    }

    #[cfg(not(feature = "wgpu"))]
    fn poll_built_in(&mut self, _: &World) -> Result<Option<Device>> {
        Err(crate::scene::Error::msg(
            "this game has no graphics back end; turn on windback's \"gl\" feature, or give RenderPlugin a device",
        ))
    }
}

#[cfg(feature = "wgpu")]
pub(super) fn api(backend: crate::runtime::Backend) -> windback_rhi_wgpu::Api {
    use windback_rhi_wgpu::Api;

    use crate::runtime::Backend;
    match backend {
        Backend::Gl => Api::Gl,
        Backend::Vulkan => Api::Vulkan,
        Backend::Metal => Api::Metal,
        Backend::Dx12 => Api::Dx12,
        _ => Api::Auto,
    }
}

#[cfg(feature = "wgpu")]
fn on_window(
    desc: windback_rhi_wgpu::DeviceDesc,
    presentation: &World,
) -> windback_rhi_wgpu::DeviceDesc {
    match window_size(presentation) {
        #[cfg(feature = "window")]
        Some(size) if let Some(window) = presentation.singleton::<crate::window::Window>() => {
            desc.window(window.clone(), size.x, size.y)
        }
        _ => desc,
    }
}

/// Physical pixels for each logical one, if the game has a window.
#[cfg(feature = "window")]
pub(super) fn scale_factor(presentation: &World) -> Option<f32> {
    presentation.singleton().map(crate::window::Window::scale)
}

#[cfg(not(feature = "window"))]
pub(super) fn scale_factor(_: &World) -> Option<f32> {
    None
}

/// In pixels, if the game has a window.
#[cfg(feature = "window")]
pub(super) fn window_size(presentation: &World) -> Option<UVec2> {
    presentation.singleton::<crate::window::Window>().map(|window| window.size().into())
}

#[cfg(not(feature = "window"))]
pub(super) fn window_size(_: &World) -> Option<UVec2> {
    None
}
