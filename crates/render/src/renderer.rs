use windback_content::{ColorSpace, Image};
use windback_math::UVec2;
use windback_rhi::{Device, Stats, Texture, TextureDesc};

use crate::assets::Assets;
use crate::gpu::Gpu;
use crate::view::State;
use crate::{Error, FrameTexture, Owned, RenderScene, Result, View};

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
    /// Passes in all stages.
    pub passes: u32,
    /// Draw calls in all stages.
    pub draw_calls: u32,
    /// Triangles in all stages.
    pub triangles: u64,
    /// Objects, or things of a canvas, drawn from the camera's viewpoint.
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
        let Stats { passes, draw_calls, triangles, bytes_uploaded, objects_created, .. } = device;
        Self { passes, draw_calls, triangles, bytes_uploaded, objects_created, ..self }
    }
}

impl std::ops::AddAssign for FrameStats {
    fn add_assign(&mut self, other: Self) {
        let Self {
            passes,
            draw_calls,
            triangles,
            instances,
            culled,
            lamps,
            bytes_uploaded,
            objects_created,
        } = other;
        self.passes += passes;
        self.draw_calls += draw_calls;
        self.triangles += triangles;
        self.instances += instances;
        self.culled += culled;
        self.lamps += lamps;
        self.bytes_uploaded += bytes_uploaded;
        self.objects_created += objects_created;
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
        if view.state.renderer != self.gpu.identity {
            view.state = State::new(self.gpu.identity.clone());
        }
        let mut picture = view.state.picture.take();
        let drawn = self.draw_into(target, &mut picture, |Self { gpu, assets }, texture| {
            view.draw(gpu, assets, scene, texture)
        });
        view.state.picture = picture;
        drawn
    }

    /// Waits for the GPU and reads what [`Target::Offscreen`] last drew, as 8-bit sRGB.
    pub fn read_picture(&mut self, view: &View) -> Result<Image> {
        self.read(view.picture())
    }

    /// Calls `draw` with the target's texture, if it has one. `picture` is for an off-screen target.
    pub(crate) fn draw_into(
        &mut self,
        target: Target,
        picture: &mut Option<Owned<Texture>>,
        draw: impl FnOnce(&mut Self, Texture) -> Result<FrameStats>,
    ) -> Result<FrameStats> {
        self.assets.flat.sweep();
        self.gpu.destroy_dropped();
        let draw = |renderer: &mut Self, texture| {
            draw(renderer, texture).inspect_err(|_| renderer.assets.flat.forget_images())
        };
        match target {
            Target::Texture(texture) => draw(self, texture),
            Target::Offscreen(size) if size.min_element() == 0 => Ok(FrameStats::default()),
            Target::Offscreen(UVec2 { x, y }) => {
                let desc = TextureDesc::new("picture", FrameTexture::OUTPUT.format, x, y).target();
                let (texture, _) = self.gpu.ensure_texture(picture, &desc)?;
                draw(self, texture)
            }
            Target::Window => {
                let Some(frame) = self.gpu.device.acquire_frame()? else {
                    return Ok(FrameStats::default());
                };
                let drawn = draw(self, frame.texture);
                let presented = self.gpu.device.present();
                drawn.and_then(|stats| Ok(presented.map(|()| stats)?))
            }
        }
    }

    pub(crate) fn read(&mut self, picture: Option<Texture>) -> Result<Image> {
        let pixels = self.gpu.device.read_texture(picture.ok_or(Error::NoPicture)?)?;
        Image::new(pixels.width, pixels.height, pixels.bytes, ColorSpace::Srgb)
            .map_err(|_| Error::NoPicture)
    }
}
