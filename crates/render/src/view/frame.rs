//! One frame of one view, from the scene's changes to the submission.

use bytemuck::Zeroable;
use windback_math::UVec2;
use windback_rhi::{Compare, SamplerDesc, Texture};

use super::bindings::{ViewBindings, ViewResources};
use super::shadows::{ShadowsUniform, cascades, lamp_tiles};
use super::slices::Slices;
use super::suns::suns;
use super::uniforms::{LightsUniform, SkyUniform};
use crate::assets::Assets;
use crate::gpu::Gpu;
use crate::pipeline::Shared;
use crate::pipeline::plan::Plan;
use crate::range::within;
use crate::stages::InspectStage;
use crate::{
    FrameInfo, FrameStats, FrameTexture, RenderScene, RenderSets, Result, Stage, StageContext,
    Surfaces, View, Viewpoint,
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
        if submitted.is_err() {
            self.state.scratch.forget_drawn();
        }
        self.state.scratch.end_frame(gpu);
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
        self.state.scratch.upload_viewpoints(gpu)?;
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
        let panorama = scene.panorama.and_then(|id| assets.panoramas.get(id));

        let capabilities = gpu.device.capabilities();
        let (limit, mut shadows) = (capabilities.max_texture_size, ShadowsUniform::zeroed());
        let sun_shadows = suns.first().filter(|sun| sun.shadow_distance > 0.0).and_then(|sun| {
            cascades(sun, &viewpoint, &scene.objects.caster_bounds(), limit, &mut shadows)
        });
        let most = state.lamps.most_shadowed;
        let lamp_shadows = (most > 0)
            .then(|| lamp_tiles(&state.lamps.shadowed, most, &viewpoint, limit, &mut shadows));
        let is_sliced = camera.depth_slices && !capabilities.precise_depth;

        let (mut kinds, mut emissive, mut bumps) = (Vec::new(), false, false);
        for material in scene.objects.materials().map(|id| assets.material(id)) {
            emissive |= material.emits && material.kind.is_among(Surfaces::Deferred);
            bumps |= material.has_bumps() && material.kind.is_among(Surfaces::Deferred);
            if !kinds.contains(&material.kind) {
                kinds.push(material.kind);
            }
        }
        let light_flags = [
            ("SUN", !suns.is_empty()),
            ("MORE_SUNS", suns.len() > 1),
            ("LAMPS", state.lamps.any),
            ("SPOTS", state.lamps.any_spots || most > 0),
            ("AMBIENT", scene.sky.ambient > 0.0),
            ("PANORAMA", panorama.is_some()),
            ("FOG", scene.fog.is_some()),
        ];
        let frame = FrameInfo {
            camera,
            viewpoint,
            size,
            time: within(self.time, f32::MIN..=f32::MAX, 0.0),
            elapsed: crate::range::amount(self.elapsed),
            sun_shadows,
            lamp_shadows,
            emissive,
            bumps,
            lines: !scene.lines.is_empty(),
            signs: !scene.signs.is_empty(),
            light_flags: light_flags.iter().filter(|flag| flag.1).map(|flag| flag.0).collect(),
            kinds,
            sets: self.sets.iter().fold(RenderSets::NONE, |sets, name| sets | scene.find_set(name)),
            slices: if is_sliced { Slices::new(&viewpoint) } else { Slices::default() },
        };

        let sky = SkyUniform::new(&frame, scene, panorama);
        let lights = LightsUniform::new(&suns, &state.lamps);
        let blank = &assets.textures.blank_cube;
        let comparison = SamplerDesc::linear().compare(Compare::GreaterEqual);
        let resources = ViewResources {
            objects,
            sky: state.scratch.uniform(gpu, bytemuck::bytes_of(&sky))?,
            lights: state.scratch.uniform(gpu, bytemuck::bytes_of(&lights))?,
            lamps,
            lamp_bins,
            panorama: panorama.map_or(blank, |sky| &sky.picture).get(),
            reflections: panorama.map_or(blank, |sky| &sky.reflections).get(),
            sky_sampler: gpu.device.sampler(&SamplerDesc::linear())?,
            nearest_sampler: gpu.device.sampler(&SamplerDesc::nearest())?,
            shadows: state.scratch.uniform(gpu, bytemuck::bytes_of(&shadows))?,
            shadow_sampler: gpu.device.sampler(&comparison)?,
        };
        Ok((frame, ViewBindings::new(resources)))
    }
}
