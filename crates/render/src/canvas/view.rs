use std::sync::Arc;

use windback_content::Image;
use windback_math::{Affine2, Color, UVec2};
use windback_rhi::{CommandList, Load, PassDesc, Rect, Texture};

use super::gather::Gather;
use super::outlines::Meshes;
use crate::flat::Batches;
use crate::gpu::Identity;
use crate::range::within;
use crate::{
    Camera2d, Canvas, FrameStats, Framing, Owned, PixelRect, Renderer, Result, Target, Viewpoint2d,
};

/// A [`Camera2d`] at a pose, and what it last drew of a [`Canvas`].
///
/// Keep one for each picture, from frame to frame. It draws straight into its target, in one pass.
#[derive(Debug)]
pub struct CanvasView {
    /// What it shows.
    pub camera: Camera2d,
    /// From the camera's space to the world. Its scale is ignored.
    pub pose: Affine2,
    /// Physical pixels for each logical one.
    pub scale_factor: f32,
    /// Whether the background and any bars are left clear. Colours are multiplied by their alpha.
    pub see_through: bool,
    /// Whether it draws the canvas's [lines](Canvas::lines).
    pub lines: bool,
    state: State,
}

/// What a view keeps on one renderer's device.
#[derive(Debug, Default)]
struct State {
    renderer: Identity,
    picture: Option<Owned<Texture>>,
    batches: Batches,
    meshes: Meshes,
    /// What the batches are of, unless they hold lines, which come and go unannounced.
    gathered: Option<Occasion>,
    counts: FrameStats,
    commands: CommandList,
}

#[derive(Debug, PartialEq)]
struct Occasion {
    canvas: (Identity, u64, usize),
    viewpoint: Viewpoint2d,
    layers: Option<Vec<i16>>,
    ground: Option<Color>,
}

impl Default for CanvasView {
    fn default() -> Self {
        Self::new(Camera2d::default(), Affine2::IDENTITY)
    }
}

impl CanvasView {
    /// An opaque one, at a scale factor of 1.
    pub fn new(camera: Camera2d, pose: Affine2) -> Self {
        let state = State::default();
        Self { camera, pose, scale_factor: 1.0, see_through: false, lines: true, state }
    }

    /// The texture that [`Target::Offscreen`] last drew into. It is replaced when the size changes.
    pub fn picture(&self) -> Option<Texture> {
        self.state.picture.as_ref().map(Owned::get)
    }

    /// What it sees in a picture of this size.
    pub fn viewpoint(&self, size: UVec2) -> Viewpoint2d {
        Viewpoint2d::new(&self.camera, self.pose, size, self.scale_factor)
    }

    fn record(
        &mut self,
        renderer: &mut Renderer,
        canvas: &mut Canvas,
        target: Texture,
    ) -> Result<()> {
        let Renderer { gpu, assets } = renderer;
        let desc = gpu.device.texture_desc(target)?;
        let (format, viewpoint) = (desc.format, self.viewpoint([desc.width, desc.height].into()));
        let background = Color { a: 1.0, ..self.camera.background };
        let has_bars = viewpoint.rect() != PixelRect::of_size(viewpoint.size);
        let (clear, ground) = match self.camera.framing {
            _ if self.see_through => (Color::TRANSPARENT, None),
            Framing::PixelPerfect { bars: Some(bars), .. } if has_bars => {
                (Color { a: 1.0, ..bars }, Some(background))
            }
            _ => (background, None),
        };

        let State { batches, meshes, gathered, counts, commands, .. } = &mut self.state;
        let has_lines = self.lines && !canvas.lines.is_empty();
        let occasion = Occasion {
            canvas: (canvas.identity.clone(), canvas.clears, canvas.len()),
            viewpoint,
            layers: self.camera.layers.clone(),
            ground,
        };
        if has_lines || gathered.as_ref() != Some(&occasion) {
            let _span = tracing::trace_span!("gather").entered();
            canvas.sort();
            let mut gather = Gather::new(canvas, viewpoint, batches, meshes);
            ground.into_iter().for_each(|color| gather.ground(color));
            *counts = gather.items(&self.camera);
            if has_lines {
                gather.lines();
            }
            meshes.sweep();
            *gathered = (!has_lines).then_some(occasion);
        }

        let draws = batches.record(gpu, assets, commands, format, None)?;
        let clear = Load::Clear(clear.to_array().map(|channel| within(channel, 0.0..=1.0, 0.0)));
        let (corner, size) = (viewpoint.rect().min.as_uvec2(), viewpoint.rect().size());
        commands
            .begin_pass(PassDesc::new("canvas").color(target, clear))
            .set_scissor(Rect::new(corner.x, corner.y, size.x, size.y))
            .append(draws)
            .end_pass();
        Ok(())
    }
}

impl Canvas {
    /// Whether anything that was stated may show this image, in view or not.
    pub fn has_image(&self, image: &Arc<Image>) -> bool {
        self.image_numbers.contains_key(&Arc::as_ptr(image).addr())
    }
}

/// 2D.
impl Renderer {
    /// Draws one frame of a canvas. A target with no area, or a window with no frame to give, is
    /// skipped. Nothing of the 3D pipeline is made for it.
    pub fn render_canvas(
        &mut self,
        canvas: &mut Canvas,
        view: &mut CanvasView,
        target: Target,
    ) -> Result<FrameStats> {
        if view.state.renderer != self.gpu.identity {
            view.state = State { renderer: self.gpu.identity.clone(), ..State::default() };
        }
        let mut picture = view.state.picture.take();
        let drawn = self.draw_into(target, &mut picture, |renderer, texture| {
            let recorded = view.record(renderer, canvas, texture);
            let State { commands, counts, .. } = &mut view.state;
            let submitted = recorded.and_then(|()| Ok(renderer.gpu.device.submit(commands)?));
            commands.clear();
            Ok(counts.with(submitted?))
        });
        view.state.picture = picture;
        drawn
    }

    /// Waits for the GPU and reads what [`Target::Offscreen`] last drew, as 8-bit sRGB.
    pub fn read_canvas(&mut self, view: &CanvasView) -> Result<Image> {
        self.read(view.picture())
    }
}
