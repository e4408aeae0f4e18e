//! One frame of one view, from the scene's changes to the submission.

use windback_math::UVec2;
use windback_rhi::{SamplerDesc, Texture, Wrap};

use super::bindings::{ViewBindings, ViewResources};
use super::suns::{shadow_viewpoint, suns};
use super::uniforms::{LightsUniform, SkyUniform};
use crate::assets::Assets;
use crate::gpu::Gpu;
use crate::pipeline::Shared;
use crate::pipeline::plan::Plan;
use crate::stages::InspectStage;
use crate::{
    FrameInfo, FrameStats, FrameTexture, RenderScene, Result, Stage, StageContext, View, Viewpoint,
};

impl View {
    pub(crate) fn draw(
        &mut self,
        gpu: &mut Gpu,
        assets: &mut Assets,
        scene: &mut RenderScene,
        target: Texture,
    ) -> Result<FrameStats> {
        let stats = self.record(gpu, assets, scene, target);
        let submitted =
            stats.and_then(|stats| Ok(stats.with(gpu.device.submit(&self.state.commands)?)));
        self.state.commands.clear();
        self.state.scratch.end_frame();
        submitted
    }

    fn record(
        &mut self,
        gpu: &mut Gpu,
        assets: &mut Assets,
        scene: &mut RenderScene,
        target: Texture,
    ) -> Result<FrameStats> {
        let desc = gpu.device.texture_desc(target)?;
        let size = UVec2::new(desc.width, desc.height);
        let (frame, bindings) = self.prepare(gpu, assets, scene, size)?;

        let mut plan = Plan::default();
        for stage in &self.pipeline.stages {
            plan.add(stage.as_ref(), &frame)?;
        }
        self.intermediates = plan.intermediates();
        let shown =
            self.intermediates.iter().find(|texture| Some(texture.name) == self.shown.as_deref());
        // A window cannot be read, so an output that is read is copied to the target afterward.
        let copied = plan.reads_finished_output().then_some(FrameTexture::OUTPUT);
        let mut inspect: Vec<_> =
            copied.iter().chain(shown).copied().map(InspectStage::new).collect();
        for stage in &inspect {
            plan.add(stage, &frame)?;
        }
        let mut textures = plan.bind(gpu, &mut self.state.textures, target, size)?;

        let mut stats = FrameStats { lamps: self.state.lamps.in_view, ..FrameStats::default() };
        let stages = self.pipeline.stages.iter_mut().map(|stage| stage.as_mut());
        let stages = stages.chain(inspect.iter_mut().map(|stage| stage as &mut dyn Stage));
        for (stage, step) in stages.zip(&plan.steps).filter(|(_, step)| !step.writes.is_empty()) {
            let _span = tracing::trace_span!("stage", name = step.stage).entered();
            let shared = Shared {
                gpu,
                assets,
                scene,
                frame: &frame,
                bindings: &bindings,
                scratch: &mut self.state.scratch,
                textures: &mut textures,
                commands: &mut self.state.commands,
                stats: &mut stats,
            };
            StageContext::run(shared, step, stage)?;
        }
        Ok(stats)
    }

    /// Uploads what has changed of the objects, the lights and the sky.
    fn prepare(
        &mut self,
        gpu: &mut Gpu,
        assets: &Assets,
        scene: &mut RenderScene,
        size: UVec2,
    ) -> Result<(FrameInfo, ViewBindings)> {
        let state = &mut self.state;
        let camera = self.camera.sanitized();
        let viewpoint = Viewpoint::new(&camera, self.pose, size.x as f32 / size.y as f32);
        let objects = scene.table.update(gpu, assets, &mut scene.objects)?;
        let [lamps, lamp_bins] =
            state.lamps.update(gpu, scene, &viewpoint, size, camera.exposure)?;
        let suns = suns(scene, camera.exposure);
        let caster = suns.first().filter(|sun| sun.shadow_distance > 0.0);
        let sun_shadow = caster
            .and_then(|sun| shadow_viewpoint(sun, &viewpoint, &scene.objects.caster_bounds()));
        let panorama = scene.panorama.and_then(|id| assets.panoramas.get(id));

        let light_flags = [
            ("SUN", !suns.is_empty()),
            ("MORE_SUNS", suns.len() > 1),
            ("LAMPS", state.lamps.any),
            ("SPOTS", state.lamps.any_spots),
            ("AMBIENT", scene.sky.ambient > 0.0),
        ];
        let frame = FrameInfo {
            camera,
            viewpoint,
            size,
            elapsed: crate::range::amount(self.elapsed),
            sun_shadow,
            light_flags: light_flags.iter().filter(|flag| flag.1).map(|flag| flag.0).collect(),
            emissive: scene
                .objects
                .materials()
                .filter_map(|id| assets.materials.get(id))
                .any(|material| material.emits),
            panorama: panorama.is_some(),
            lines: !scene.lines.is_empty(),
        };

        let sky = SkyUniform::new(&frame, scene, panorama);
        let lights = LightsUniform::new(&frame, &suns, &state.lamps);
        let sampler = SamplerDesc::linear().wrap_uv(Wrap::Repeat, Wrap::Clamp);
        let resources = ViewResources {
            objects,
            sky: state.scratch.uniform(gpu, bytemuck::bytes_of(&sky))?,
            lights: state.scratch.uniform(gpu, bytemuck::bytes_of(&lights))?,
            lamps,
            lamp_bins,
            panorama: panorama.map_or(&assets.textures.white, |sky| &sky.picture).texture.get(),
            panorama_sampler: gpu.device.sampler(&sampler)?,
            nearest_sampler: gpu.device.sampler(&SamplerDesc::nearest())?,
        };
        Ok((frame, ViewBindings::new(resources)))
    }
}
