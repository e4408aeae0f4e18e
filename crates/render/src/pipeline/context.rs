use windback_rhi::{
    BindGroupDesc, ColorTarget, CommandList, DepthState, Device, Filter, Format, Group,
    GroupLayout, Handle, Load, PassDesc, PipelineDesc, Rect, Resource, SampleType, SamplerDesc,
    SamplerType, Slot, Texture, TextureShape, Uniform,
};

use super::draw::Binding;
use super::plan::{Bound, Step};
use super::texture::holds_whole_numbers;
use crate::assets::Assets;
use crate::gpu::Gpu;
use crate::view::bindings::ViewBindings;
use crate::view::scratch::Scratch;
use crate::{
    Draw, Error, FrameInfo, FrameStats, FrameTexture, MaterialShader, Owned, RenderScene, Result,
    ShaderFile, ShadowMap, Stage, Viewpoint,
};

/// What all the stages of a frame work with.
pub(crate) struct Shared<'a> {
    pub(crate) gpu: &'a mut Gpu,
    pub(crate) assets: &'a mut Assets,
    pub(crate) scene: &'a RenderScene,
    pub(crate) frame: &'a FrameInfo,
    pub(crate) bindings: &'a ViewBindings,
    pub(crate) scratch: &'a mut Scratch,
    pub(crate) textures: &'a mut [Bound],
    pub(crate) commands: &'a mut CommandList,
    pub(crate) stats: &'a mut FrameStats,
}

/// What a [`Stage`] draws with.
///
/// The first draw begins a pass on all the textures that the stage writes, and the pass ends with
/// the stage. Shaders find the objects in `@group(0)`, the camera, sky and lights in `@group(1)`,
/// an object's material in `@group(2)`, and what the [`Draw`] binds in `@group(3)`.
pub struct StageContext<'a> {
    pub(super) shared: Shared<'a>,
    step: &'a Step,
    pub(super) viewpoint: Viewpoint,
    /// The texels of the open pass that are drawn into.
    pub(super) viewport: Rect,
    /// The formats of the open pass's targets.
    pass: Option<Vec<Format>>,
}

impl<'a> StageContext<'a> {
    pub(crate) fn run(shared: Shared<'a>, step: &'a Step, stage: &mut dyn Stage) -> Result<()> {
        let mut cx = Self {
            viewpoint: shared.frame.viewpoint,
            shared,
            step,
            viewport: Rect::new(0, 0, 1, 1),
            pass: None,
        };
        // What an earlier stage declared and then left alone still holds the last frame's picture.
        step.reads.iter().for_each(|&version| cx.clear_if_blank(version));
        match stage.record(&mut cx) {
            Ok(()) | Err(Error::Skipped) => {}
            Err(error) => return Err(error),
        }
        if let Ok(output) = cx.find(&step.writes, FrameTexture::OUTPUT) {
            cx.clear_if_blank(output);
        }
        cx.end_pass();
        Ok(())
    }

    /// What the frame is of.
    pub fn frame(&self) -> &'a FrameInfo {
        self.shared.frame
    }

    /// Whether the stage has this texture; see [`Uses::read_if_written`](crate::Uses::read_if_written).
    pub fn has(&self, texture: FrameTexture) -> bool {
        self.texture(texture).is_ok()
    }

    /// Whether nothing has yet drawn into a texture that the stage writes, so that there is
    /// nothing to blend with.
    pub fn is_blank(&self, texture: FrameTexture) -> bool {
        self.find(&self.step.writes, texture)
            .is_ok_and(|version| !self.shared.textures[version].begun)
    }

    /// A texture that the stage reads, or else one that it writes.
    pub fn texture(&self, texture: FrameTexture) -> Result<Texture> {
        let version = self
            .find(&self.step.reads, texture)
            .or_else(|_| self.find(&self.step.writes, texture))?;
        Ok(self.shared.textures[version].texture)
    }

    /// Begins a pass on some of the textures that the stage writes, and ends the one before.
    pub fn begin_pass(&mut self, targets: &[FrameTexture]) -> Result<()> {
        let versions = targets.iter().map(|&target| self.find(&self.step.writes, target));
        self.begin(&versions.collect::<Result<Vec<_>>>()?);
        Ok(())
    }

    /// Makes the stage's later draws look from somewhere other than the camera.
    pub fn set_viewpoint(&mut self, viewpoint: Viewpoint) {
        self.viewpoint = viewpoint;
    }

    /// Makes the later draws of the pass, which it opens if need be, fill only part of it.
    pub fn set_viewport(&mut self, viewport: Rect) {
        self.open_pass();
        self.viewport = viewport;
        self.shared.commands.set_viewport(viewport, 0.0..1.0);
    }

    /// The flags under which `shade.wgsl`, `sky.wgsl` and `fog.wgsl` handle what the scene has, and
    /// the shadows that the stage [reads](crate::Uses::read_shadows).
    pub fn light_flags(&self) -> impl Iterator<Item = &'static str> + use<'a> {
        let [sun, lamps] = self.shadow_maps();
        let shadows = sun.map(|_| "SUN_SHADOW").into_iter().chain(lamps.map(|_| "LAMP_SHADOWS"));
        self.frame().light_flags.iter().copied().chain(shadows)
    }

    /// Ends the pass, and draws each smaller copy of a texture that the stage writes from the one before.
    pub fn make_mips(&mut self, texture: FrameTexture) -> Result<()> {
        let version = self.find(&self.step.writes, texture)?;
        self.clear_if_blank(version);
        self.end_pass();
        let Shared { gpu, scratch, commands, textures, .. } = &mut self.shared;
        let (texture, shader) = (textures[version].texture, ShaderFile::own("downsample.wgsl"));
        let layout = GroupLayout::new()
            .texture(0, TextureShape::D2, SampleType::Float)
            .sampler(1, SamplerType::Filtering);
        let sampler = gpu.device.sampler(&SamplerDesc::linear())?;
        for mip in 1..gpu.device.texture_desc(texture)?.mips {
            let desc = BindGroupDesc::new("mip", &layout).bind(0, texture.mips(mip - 1..mip));
            let group = scratch.bind_group(gpu, &desc.bind(1, sampler))?;
            gpu.fill(commands, texture.slice(mip, 0), &shader, &[], (&layout, group))?;
        }
        Ok(())
    }

    /// Draws one triangle over the whole pass, for a shader that includes `fullscreen.wgsl`.
    pub fn draw_screen(&mut self, draw: &Draw<'_>) -> Result<()> {
        let desc = self.prepare(draw)?;
        let pipeline = self.pipeline(&desc)?;
        self.commands().set_pipeline(pipeline).draw(0..3, 0..1);
        Ok(())
    }

    /// For geometry of the stage's own: opens the pass, sets groups 1 and 3, and describes a
    /// pipeline that fits them. Add vertex buffers to it, and draw through
    /// [`commands`](Self::commands).
    pub fn prepare(&mut self, draw: &Draw<'_>) -> Result<PipelineDesc> {
        let own_layout = self.bind(draw)?;
        self.describe(draw, &draw.flags, &own_layout, None)
    }

    /// The pipeline for what [`prepare`](Self::prepare) described. Unlike the device's own, this
    /// turns to a shader's last good text if a new one does not fit.
    pub fn pipeline(&mut self, desc: &PipelineDesc) -> Result<windback_rhi::Pipeline> {
        let Gpu { device, shaders, .. } = self.shared.gpu;
        shaders.pipeline(device, desc)
    }

    /// The frame's commands so far.
    pub fn commands(&mut self) -> &mut CommandList {
        self.shared.commands
    }

    /// The device, for objects of the stage's own.
    pub fn device(&mut self) -> &mut Device {
        &mut self.shared.gpu.device
    }

    /// Ties an object's life to a value that the stage can keep.
    pub fn own<H: Handle>(&self, handle: H) -> Owned<H> {
        self.shared.gpu.own(handle)
    }

    fn find(&self, versions: &[usize], texture: FrameTexture) -> Result<usize> {
        let is_it = |&version: &usize| self.shared.textures[version].declared == texture;
        let undeclared =
            || Error::Undeclared { stage: self.step.stage.clone(), texture: texture.name };
        versions.iter().copied().find(is_it).ok_or_else(undeclared)
    }

    fn begin(&mut self, versions: &[usize]) {
        self.end_pass();
        let mut pass = PassDesc::new(self.step.stage.clone());
        let mut formats = Vec::new();
        for &version in versions {
            let target = &mut self.shared.textures[version];
            pass = match (target.format.is_depth(), target.begun) {
                (true, true) => pass.depth(target.texture, Load::Keep),
                (true, false) => pass.depth(target.texture, Load::Clear(0.0)),
                (false, true) => pass.color(target.texture, Load::Keep),
                (false, false) => pass.color(target.texture, Load::Clear([0.0; 4])),
            };
            target.begun = true;
            let size = target.declared.size(self.shared.frame.size);
            self.viewport = Rect::new(0, 0, size.x, size.y);
            formats.push(target.format);
        }
        self.shared.commands.begin_pass(pass);
        self.pass = Some(formats);
    }

    fn clear_if_blank(&mut self, version: usize) {
        if !self.shared.textures[version].begun {
            self.begin(&[version]);
            self.end_pass();
        }
    }

    pub(super) fn end_pass(&mut self) {
        if self.pass.take().is_some() {
            self.shared.commands.end_pass();
        }
    }

    fn open_pass(&mut self) {
        if self.pass.is_none() {
            self.begin(&self.step.writes);
        }
    }

    /// The sun's and the lamps', if the stage reads them.
    fn shadow_maps(&self) -> [Option<Texture>; 2] {
        let read = |map: &Option<ShadowMap>| {
            let texture = map.as_ref()?.texture;
            let mut read = self.step.reads.iter().map(|&version| &self.shared.textures[version]);
            read.find(|bound| bound.declared == texture).map(|bound| bound.texture)
        };
        [&self.frame().sun_shadows, &self.frame().lamp_shadows].map(read)
    }

    pub(super) fn bind_view(&mut self, viewpoint: &Viewpoint) -> Result<()> {
        let blank = self.shared.assets.textures.blank_depth.get();
        let shadow_maps = self.shadow_maps().map(|map| map.unwrap_or(blank));
        let Shared { gpu, scratch, bindings, frame, commands, .. } = &mut self.shared;
        let (group, offset) = bindings.view_group(gpu, scratch, frame, viewpoint, shadow_maps)?;
        commands.set_bind_group_at(Group::View, group, offset);
        Ok(())
    }

    /// Opens the pass, sets the view's group and the draw's, and returns the layout of the latter.
    pub(super) fn bind(&mut self, draw: &Draw<'_>) -> Result<GroupLayout> {
        self.open_pass();
        self.bind_view(&{ self.viewpoint })?;
        if draw.bindings.is_empty() {
            return Ok(GroupLayout::new());
        }

        let mut desc = BindGroupDesc::new(draw.shader.name(), &GroupLayout::new());
        for (index, &binding) in (0..).zip(&draw.bindings) {
            let (slot, resource) = self.resolve(binding)?;
            desc.layout = desc.layout.slot(index, slot);
            desc = desc.bind(index, resource);
        }
        let group = self.shared.scratch.bind_group(self.shared.gpu, &desc)?;
        self.shared.commands.set_bind_group(Group::Draw, group);
        Ok(desc.layout)
    }

    fn resolve(&mut self, binding: Binding<'_>) -> Result<(Slot, Resource)> {
        let texture = match binding {
            Binding::Input(texture) | Binding::ComparedInput(texture) => self.texture(texture)?,
            Binding::Texture(texture) => texture,
            Binding::Sampler(desc) => {
                let kind = match desc.compare {
                    Some(_) => SamplerType::Comparison,
                    None if [desc.min, desc.mag, desc.mip] == [Filter::Nearest; 3] => {
                        SamplerType::Nearest
                    }
                    None => SamplerType::Filtering,
                };
                return Ok((Slot::Sampler(kind), self.device().sampler(&desc)?.into()));
            }
            Binding::Uniform(bytes) => {
                let buffer = self.shared.scratch.uniform(self.shared.gpu, bytes)?;
                return Ok((Slot::Uniform(Uniform::new(bytes.len() as u32)), buffer.into()));
            }
        };
        let desc = self.shared.gpu.device.texture_desc(texture)?;
        let sample = match desc.format {
            _ if matches!(binding, Binding::ComparedInput(_)) => SampleType::Depth,
            format if format.is_filterable() => SampleType::Float,
            format if holds_whole_numbers(format) => SampleType::Uint,
            _ => SampleType::Unfiltered,
        };
        Ok((Slot::Texture(desc.shape, sample), texture.into()))
    }

    pub(super) fn describe(
        &mut self,
        draw: &Draw<'_>,
        flags: &[&'static str],
        own_layout: &GroupLayout,
        material: Option<&MaterialShader>,
    ) -> Result<PipelineDesc> {
        let Gpu { device, shaders, .. } = self.shared.gpu;
        let mut desc = PipelineDesc::new(
            draw.shader.name(),
            shaders.get(device, draw.shader, flags, material)?,
        )
        .group(Group::View, &self.shared.bindings.view_layout)
        .group(Group::Draw, own_layout);
        for &format in self.pass.iter().flatten() {
            desc = match (format.is_depth(), draw.blend) {
                (true, _) => {
                    desc.depth(DepthState::new(format, draw.depth_compare).write(draw.depth_write))
                }
                (false, Some(blend)) => desc.color(ColorTarget::new(format).blend(blend)),
                (false, None) => desc.color(format),
            };
        }
        Ok(desc)
    }
}
