//! Puts the pictures of several views together.

use bytemuck::{Pod, Zeroable};
use windback_content::{DrawList, Image};
use windback_math::{Affine2, Color, IVec2, UVec2, Vec4};
use windback_rhi::{
    BindGroupDesc, Blend, ColorTarget, CommandList, Group, GroupLayout, Load, PassDesc,
    PipelineDesc, Rect, Resource, SampleType, SamplerDesc, SamplerType, Slice, Texture,
    TextureDesc, TextureShape, Uniform,
};

use crate::assets::texture::GpuTexture;
use crate::flat::{Batches, Placement};
use crate::gpu::{Gpu, Identity};
use crate::range::within;
use crate::view::scratch::Scratch;
use crate::{
    Canvas, CanvasView, Error, FrameStats, FrameTexture, Owned, RenderScene, Renderer, Result,
    ShaderFile, Target, TextureId, View,
};

/// A rectangle of whole pixels, counted from a picture's top left corner. It may reach outside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PixelRect {
    /// The top left corner.
    pub min: IVec2,
    /// The bottom right corner, just past the last pixel.
    pub max: IVec2,
}

impl PixelRect {
    /// The whole of a picture of this size.
    pub fn of_size(size: UVec2) -> Self {
        Self { min: IVec2::ZERO, max: size.min(UVec2::splat(i32::MAX as u32)).as_ivec2() }
    }

    /// Its width and height, which are zero where the corners are the wrong way round.
    pub fn size(self) -> UVec2 {
        self.max.saturating_sub(self.min).max(IVec2::ZERO).as_uvec2()
    }

    /// Whether it has no pixel.
    pub fn is_empty(self) -> bool {
        self.size().min_element() == 0
    }

    /// The pixels that are in both.
    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }
}

/// A picture or a flat colour, laid over a rectangle of a [`Composition`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// What is stretched over the rectangle, such as a [view's picture](View::picture).
    pub picture: Option<Texture>,
    /// Where it lies.
    pub rect: PixelRect,
    /// Nothing outside this is drawn.
    pub clip: PixelRect,
    /// Multiplies the picture, or with none fills the rectangle. Its alpha is the layer's opacity.
    pub color: Color,
    /// Whether the picture's own alpha counts. Its colours must have been multiplied by that.
    pub see_through: bool,
    /// Whether the picture's pixels stay sharp squares when it is enlarged.
    pub pixelated: bool,
}

impl Layer {
    /// An opaque picture that fills `rect`.
    pub fn picture(picture: Texture, rect: PixelRect) -> Self {
        Self { picture: Some(picture), ..Self::fill(Color::WHITE, rect) }
    }

    /// A flat colour that fills `rect`.
    pub fn fill(color: Color, rect: PixelRect) -> Self {
        Self { picture: None, rect, clip: rect, color, see_through: false, pixelated: false }
    }
}

/// What lies under the layers of a [`Composition`], drawn straight into its target.
#[derive(Debug)]
#[non_exhaustive]
pub enum Backdrop<'a> {
    /// Nothing.
    Black,
    /// A view of a 3D scene.
    Scene(&'a mut RenderScene, &'a mut View),
    /// A view of a canvas.
    Canvas(&'a mut Canvas, &'a mut CanvasView),
}

/// What [`Renderer::compose`] keeps from frame to frame. Keep one for each picture that is put
/// together. Dropping it frees its GPU objects.
#[derive(Debug, Default)]
pub struct Composition {
    renderer: Identity,
    picture: Option<Owned<Texture>>,
    scratch: Scratch,
    overlay: Batches,
    commands: CommandList,
}

/// `Layer` in `compose.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct LayerUniform {
    corner: [f32; 2],
    inverse_size: [f32; 2],
    tint: [f32; 4],
    least_alpha: f32,
    padding: [f32; 3],
}

/// Composition: split screens, overlays, and pictures on surfaces.
impl Renderer {
    /// Draws `backdrop`, lays each of `layers` over it in turn, and then draws each list of
    /// `overlay`, whose units are the target's pixels from its top left. With no layers and no
    /// lists it costs what the backdrop does.
    pub fn compose(
        &mut self,
        composition: &mut Composition,
        backdrop: Backdrop<'_>,
        layers: &[Layer],
        overlay: &[&DrawList],
        target: Target,
    ) -> Result<FrameStats> {
        composition.adopt(&mut self.gpu);
        let mut picture = composition.picture.take();
        let drawn = self.draw_into(target, &mut picture, |renderer, texture| {
            let own = Target::Texture(texture);
            let (mut stats, load) = match backdrop {
                Backdrop::Black => (FrameStats::default(), Load::Clear([0.0, 0.0, 0.0, 1.0])),
                Backdrop::Scene(scene, view) => (renderer.render(scene, view, own)?, Load::Keep),
                Backdrop::Canvas(canvas, view) => {
                    (renderer.render_canvas(canvas, view, own)?, Load::Keep)
                }
            };
            if load != Load::Keep || !layers.is_empty() || overlay.iter().any(|it| !it.is_empty()) {
                stats += composition.draw(renderer, layers, overlay, texture, load)?;
            }
            Ok(stats)
        });
        composition.picture = picture;
        drawn
    }

    /// Makes a texture show `layers` over nothing, at this size and with mipmaps, for each material
    /// that uses it. Since the layers are drawn first, a view may see the texture that shows it.
    pub fn compose_texture(
        &mut self,
        composition: &mut Composition,
        layers: &[Layer],
        id: TextureId,
        size: UVec2,
    ) -> Result<FrameStats> {
        let Self { gpu, assets } = self;
        composition.adopt(gpu);
        let shown = assets.textures.uploaded.get_mut(id);
        let shown = shown.ok_or(Error::StaleId { kind: "texture" })?;
        let UVec2 { x, y } = size.map(|it| it.clamp(1, gpu.device.capabilities().max_texture_size));
        let desc = TextureDesc::new("composition", FrameTexture::OUTPUT.format, x, y);
        let desc = desc.target().all_mips();
        if gpu.device.texture_desc(shown.texture.get()) != Ok(&desc) {
            *shown = GpuTexture {
                texture: gpu.create_texture(&desc)?,
                is_srgb: true,
                is_premultiplied: true,
            };
        }
        let texture = shown.texture.get();
        composition.draw(self, layers, &[], texture, Load::Clear([0.0; 4]))
    }

    /// Waits for the GPU and reads what was last composed into [`Target::Offscreen`], as 8-bit sRGB.
    pub fn read_composition(&mut self, composition: &Composition) -> Result<Image> {
        self.read(composition.picture.as_ref().map(Owned::get))
    }
}

impl Composition {
    fn adopt(&mut self, gpu: &mut Gpu) {
        if self.renderer != gpu.identity {
            *self = Self { renderer: gpu.identity.clone(), ..Self::default() };
        }
        gpu.destroy_dropped();
    }

    fn draw(
        &mut self,
        renderer: &mut Renderer,
        layers: &[Layer],
        overlay: &[&DrawList],
        target: Texture,
        load: Load<[f32; 4]>,
    ) -> Result<FrameStats> {
        let _span = tracing::trace_span!("compose").entered();
        let recorded = self.record(renderer, layers, overlay, target, load);
        let submitted = recorded.and_then(|()| Ok(renderer.gpu.device.submit(&self.commands)?));
        self.commands.clear();
        self.scratch.end_frame(&renderer.gpu);
        Ok(FrameStats::default().with(submitted?))
    }

    fn record(
        &mut self,
        Renderer { gpu, assets }: &mut Renderer,
        layers: &[Layer],
        overlay: &[&DrawList],
        target: Texture,
        load: Load<[f32; 4]>,
    ) -> Result<()> {
        let desc = gpu.device.texture_desc(target)?.clone();
        self.overlay.clear();
        let pixels = Placement::flat(Affine2::IDENTITY, UVec2::new(desc.width, desc.height));
        let pixels = self.overlay.place(pixels);
        overlay.iter().for_each(|list| self.overlay.list(pixels, list, Affine2::IDENTITY, false));
        let lists = self.overlay.record(gpu, assets, &mut self.commands, desc.format, None)?;
        let mut lists = std::mem::take(lists);

        self.commands.begin_pass(PassDesc::new("compose").color(target, load));
        for layer in layers {
            let picture = layer.picture.unwrap_or(assets.textures.placeholder.texture.get());
            let source = gpu.device.texture_desc(picture)?;
            let shrinks = UVec2::new(source.width, source.height).cmpgt(layer.rect.size()).any();
            self.lay(gpu, layer, picture.into(), shrinks, target.into())?;
        }
        if !lists.commands().is_empty() {
            self.commands.set_scissor(Rect::new(0, 0, desc.width, desc.height)).append(&mut lists);
        }
        self.commands.end_pass();

        for mip in 1..desc.mips {
            let whole = PixelRect::of_size(desc.mip_size(mip).into());
            let layer = Layer { see_through: true, ..Layer::picture(target, whole) };
            let smaller = target.slice(mip, 0);
            self.commands.begin_pass(PassDesc::new("mipmap").color(smaller, Load::Clear([0.0; 4])));
            self.lay(gpu, &layer, target.mips(mip - 1..mip), false, smaller)?;
            self.commands.end_pass();
        }
        Ok(())
    }

    fn lay(
        &mut self,
        gpu: &mut Gpu,
        layer: &Layer,
        picture: Resource,
        shrinks: bool,
        target: Slice,
    ) -> Result<()> {
        let desc = gpu.device.texture_desc(target.texture)?;
        let (format, whole) = (desc.format, PixelRect::of_size(desc.mip_size(target.mip).into()));
        let drawn = layer.rect.intersection(layer.clip).intersection(whole);
        if drawn.is_empty() {
            return Ok(());
        }
        let color = layer.color.to_vec4().map(|channel| within(channel, 0.0..=1.0, 1.0));
        let uniform = LayerUniform {
            corner: layer.rect.min.as_vec2().into(),
            inverse_size: layer.rect.size().as_vec2().recip().into(),
            tint: Vec4::from((color.truncate() * color.w, color.w)).into(),
            least_alpha: if layer.see_through { 0.0 } else { 1.0 },
            padding: [0.0; 3],
        };
        let is_sharp = layer.pixelated && !shrinks;
        let sampler = if is_sharp { SamplerDesc::nearest() } else { SamplerDesc::linear() };
        let layout = GroupLayout::new()
            .uniform(0, Uniform::of::<LayerUniform>())
            .texture(1, TextureShape::D2, SampleType::Float)
            .sampler(2, SamplerType::Filtering);
        let group = BindGroupDesc::new("layer", &layout)
            .bind(0, self.scratch.uniform(gpu, bytemuck::bytes_of(&uniform))?)
            .bind(1, picture)
            .bind(2, gpu.device.sampler(&sampler)?);
        let group = self.scratch.bind_group(gpu, &group)?;

        let flags: &[_] = match layer.picture {
            None => &["FLAT"],
            Some(_) if shrinks => &["SHRINK"],
            Some(_) => &[],
        };
        let shader =
            gpu.shaders.get(&mut gpu.device, &ShaderFile::own("compose.wgsl"), flags, None)?;
        let mut output = ColorTarget::new(format);
        if layer.see_through || color.w < 1.0 {
            output = output.blend(Blend::PREMULTIPLIED);
        }
        let pipeline = PipelineDesc::new("compose", shader).group(Group::Frame, &layout);
        let (corner, size) = (drawn.min.as_uvec2(), drawn.size());
        self.commands
            .set_pipeline(gpu.device.pipeline(&pipeline.color(output))?)
            .set_bind_group(Group::Frame, group)
            .set_scissor(Rect::new(corner.x, corner.y, size.x, size.y))
            .draw(0..3, 0..1);
        Ok(())
    }
}
