//! The canvas, overlays and signs.

mod camera;
mod cost;
mod lists;
mod shapes;
mod sprites;

use std::sync::Arc;

use windback_content::{ColorSpace, Image};
use windback_math::{Affine2, Color, IVec2, UVec2, Vec2};
use windback_render::{
    Camera2d, Canvas, CanvasView, FrameStats, Framing, PixelRect, Place, Renderer, Target,
};
use windback_rhi::Device;
use windback_rhi_wgpu::{Api, DeviceDesc};

use crate::rig::Picture;

const SIDE: u32 = 64;
const RED: Color = Color::rgb(1.0, 0.0, 0.0);
const GREEN: Color = Color::rgb(0.0, 1.0, 0.0);
const BLUE: Color = Color::rgb(0.0, 0.0, 1.0);

/// A black square of 64 pixels, one to the unit, with the origin in the middle.
struct Easel {
    renderer: Renderer,
    canvas: Canvas,
    view: CanvasView,
}

impl Easel {
    fn new(device: Device) -> Self {
        let camera = Camera2d::new(Framing::Pixels { per_unit: 1.0 });
        let view = CanvasView::new(camera, Affine2::IDENTITY);
        Self { renderer: Renderer::new(device).unwrap(), canvas: Canvas::new(), view }
    }

    fn recording() -> Self {
        Self::new(Device::recording().0)
    }

    fn on(api: Api) -> Self {
        Self::new(DeviceDesc::new(api).open_blocking().unwrap())
    }

    fn on_each_api() -> impl Iterator<Item = Self> {
        [Api::Gl, Api::Vulkan].into_iter().map(Self::on)
    }

    #[track_caller]
    fn render(&mut self) -> FrameStats {
        let target = Target::Offscreen(UVec2::splat(SIDE));
        self.renderer.render_canvas(&mut self.canvas, &mut self.view, target).unwrap()
    }

    /// Of what `state` states, and nothing else.
    #[track_caller]
    fn picture(&mut self, state: impl FnOnce(&mut Canvas)) -> Picture {
        self.canvas.clear();
        state(&mut self.canvas);
        self.render();
        Picture(self.renderer.read_canvas(&self.view).unwrap())
    }
}

impl Picture {
    fn all(&self) -> impl Iterator<Item = windback_math::Vec3> {
        (0..self.0.height())
            .flat_map(|y| (0..self.0.width()).map(move |x| (x, y)))
            .map(|(x, y)| self.pixel(x, y))
    }

    /// How many pixels' worth of red light it has.
    fn area(&self) -> f32 {
        self.all().map(|pixel| pixel.x).sum()
    }

    /// The easel's pixel that holds a point.
    fn at(&self, x: f32, y: f32) -> windback_math::Vec3 {
        self.pixel((32.0 + x) as u32, (32.0 - y) as u32)
    }
}

fn at(x: f32, y: f32) -> Place {
    Place::at(Vec2::new(x, y))
}

fn posed(scale: [f32; 2], angle: f32, position: [f32; 2]) -> Place {
    Place::new(Affine2::from_scale_angle_translation(scale.into(), angle, position.into()))
}

fn image(width: u32, height: u32, color: impl Fn(u32, u32) -> Color) -> Arc<Image> {
    Arc::new(Image::from_fn(width, height, ColorSpace::Srgb, |x, y| color(x, y).to_srgb8()))
}

/// Red and green, over blue and white.
fn quarters() -> Arc<Image> {
    image(2, 2, |x, y| [RED, GREEN, BLUE, Color::WHITE][(y * 2 + x) as usize])
}

fn region(x: i32, y: i32, width: i32, height: i32) -> PixelRect {
    PixelRect { min: IVec2::new(x, y), max: IVec2::new(x + width, y + height) }
}
