use windback_content::{ColorSpace, Image};
use windback_math::UVec2;
use windback_rhi::{Device, Stats, Texture, TextureDesc};

use crate::assets::Assets;
use crate::gpu::Gpu;
use crate::view::State;
use crate::{Error, FrameTexture, RenderScene, Result, View};

/// Where a view is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// The device's window: a frame is acquired, drawn and presented.
    Window,
    /// The view's own [picture](View::picture), of this size in pixels.
    Offscreen(UVec2),
    /// A target of the caller's, such as a window's frame that it will draw more into. It is given
    /// linear colours, so an 8-bit one should have an sRGB format.
    Texture(Texture),
}

/// What one frame of one view cost. A frame that is skipped has all zeroes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// Draw calls in all stages.
    pub draw_calls: u32,
    /// Triangles in all stages.
    pub triangles: u64,
    /// Objects drawn from the camera's viewpoint.
    pub instances: u32,
    /// Objects left out because the camera cannot see them.
    pub culled: u32,
    /// Point and spot lights whose light may be in view.
    pub lamps: u32,
    /// Bytes sent to the GPU since the frame before, meshes and images included.
    pub bytes_uploaded: u64,
    /// GPU objects made since the frame before.
    pub objects_created: u32,
}

impl FrameStats {
    pub(crate) fn with(self, device: Stats) -> Self {
        let Stats { draw_calls, triangles, bytes_uploaded, objects_created, .. } = device;
        Self { draw_calls, triangles, bytes_uploaded, objects_created, ..self }
    }
}

/// A device, and the meshes, textures and materials on it, which any number of scenes can share.
#[derive(Debug)]
pub struct Renderer {
    pub(crate) gpu: Gpu,
    pub(crate) assets: Assets,
}

impl Renderer {
    /// Takes over a device.
    pub fn new(device: Device) -> Result<Self> {
        let mut gpu = Gpu::new(device);
        Ok(Self { assets: Assets::new(&mut gpu)?, gpu })
    }

    /// The device.
    pub fn device(&self) -> &Device {
        &self.gpu.device
    }

    /// The device, to resize its window or to draw with directly.
    pub fn device_mut(&mut self) -> &mut Device {
        &mut self.gpu.device
    }

    /// Draws one frame of a scene. A target with no area, or a window with no frame to give, is
    /// skipped. After an error the scene and the view can be drawn again.
    pub fn render(
        &mut self,
        scene: &mut RenderScene,
        view: &mut View,
        target: Target,
    ) -> Result<FrameStats> {
        let Self { gpu, assets } = self;
        if view.state.renderer != gpu.identity {
            view.state = State::new(gpu.identity.clone());
        }
        gpu.destroy_dropped();
        match target {
            Target::Texture(texture) => view.draw(gpu, assets, scene, texture),
            Target::Offscreen(size) if size.min_element() == 0 => Ok(FrameStats::default()),
            Target::Offscreen(UVec2 { x, y }) => {
                let desc = TextureDesc::new("picture", FrameTexture::OUTPUT.format, x, y).target();
                let (texture, _) = gpu.ensure_texture(&mut view.state.picture, &desc)?;
                view.draw(gpu, assets, scene, texture)
            }
            Target::Window => {
                let Some(frame) = gpu.device.acquire_frame()? else {
                    return Ok(FrameStats::default());
                };
                let drawn = view.draw(gpu, assets, scene, frame.texture);
                let presented = gpu.device.present();
                drawn.and_then(|stats| Ok(presented.map(|()| stats)?))
            }
        }
    }

    /// Waits for the GPU and reads what [`Target::Offscreen`] last drew, as 8-bit sRGB.
    pub fn read_picture(&mut self, view: &View) -> Result<Image> {
        let pixels = self.gpu.device.read_texture(view.picture().ok_or(Error::NoPicture)?)?;
        Image::new(pixels.width, pixels.height, pixels.bytes, ColorSpace::Srgb)
            .map_err(|_| Error::NoPicture)
    }
}
