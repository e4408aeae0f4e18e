//! One picture of both worlds.

use std::rc::Rc;

use windback_render::{Camera, FrameStats, RenderScene, Renderer, Sky, Target, View};

use super::mirror::{Mirror, Source};
use super::uploads::{Upload, Uploads};
use crate::ecs::{Entity, Without, World};
use crate::math::{Affine3A, Transform, Vec3};
use crate::resources::Resources;
use crate::rhi::Device;
use crate::runtime::WorldKey;
use crate::scene::{Inactive, Result, Simulation, WorldTransform};

/// Uploads that nothing draws are freed once in this many frames, so a thing that blinks keeps its own.
const FRAMES_A_SWEEP: u64 = 120;

pub(super) struct Painter {
    pub(super) renderer: Renderer,
    pub(super) view: View,
    /// Of the last frame that was not skipped.
    pub(super) stats: FrameStats,
    scene: RenderScene,
    uploads: Uploads,
    /// Of the presentation and of the simulation.
    mirrors: [Mirror; 2],
    panorama: Option<Rc<Upload>>,
    /// What the uploads were last compared with, and its version.
    resources: Option<(Resources, u64)>,
    /// The simulated world that is mirrored.
    world: Option<WorldKey>,
    frames: u64,
}

impl Painter {
    pub(super) fn new(device: Device) -> Result<Self> {
        let pose = Transform::from_xyz(0.0, 2.0, 8.0).looking_at(Vec3::ZERO, Vec3::Y).to_affine();
        Ok(Self {
            renderer: Renderer::new(device)?,
            view: View::new(Camera::default(), pose),
            stats: FrameStats::default(),
            scene: RenderScene::new(),
            uploads: Uploads::default(),
            mirrors: Default::default(),
            panorama: None,
            resources: None,
            world: None,
            frames: 0,
        })
    }

    /// For after frames that it did not see, whose removals the worlds have forgotten.
    pub(super) fn start_afresh(&mut self) {
        self.mirrors.iter_mut().for_each(|mirror| mirror.clear(&mut self.scene));
    }

    pub(super) fn paint(&mut self, presentation: &World, target: Target) -> Result {
        let Some((simulation, resources)) =
            presentation.singleton::<Simulation>().zip(presentation.singleton::<Resources>())
        else {
            return Ok(());
        };
        let sources = [Source::shown(presentation), Source::simulated(simulation)];
        if std::mem::replace(&mut self.world, simulation.singleton().copied()) != self.world {
            self.mirrors[1].clear(&mut self.scene);
        }
        let now = Some((resources.clone(), resources.version()));
        if std::mem::replace(&mut self.resources, now) != self.resources
            && self.uploads.retire_outdated(resources)
        {
            self.mirrors.iter_mut().for_each(|mirror| mirror.clear(&mut self.scene));
        }

        let mut uploader = self.uploads.uploader(&mut self.renderer, presentation);
        for (mirror, source) in self.mirrors.iter_mut().zip(sources) {
            mirror.update(source, &mut self.scene, &mut uploader);
        }
        let sky = first::<Sky>(sources).map(|(sky, _)| sky.clone());
        if self.frames == 0 && sky.is_none() && self.scene.light_count() == 0 {
            tracing::info!("only the default sky lights this scene; a DirectionalLight adds a sun");
        }
        let sky = sky.unwrap_or_default();
        self.panorama = sky.image.as_ref().map(|image| uploader.panorama(image));
        self.scene.set_sky(&sky, self.panorama.as_ref().and_then(|upload| upload.panorama));
        match first::<Camera>(sources) {
            Some((camera, pose)) => (self.view.camera, self.view.pose) = (camera.clone(), pose),
            None if self.frames == 0 => {
                tracing::warn!("no node has a Camera, so the picture is taken from (0, 2, 8)")
            }
            None => {}
        }

        self.scene.lines.clear();
        for lines in [simulation, presentation].into_iter().filter_map(World::singleton) {
            self.scene.lines.extend(lines);
        }

        let stats = self.renderer.render(&mut self.scene, &mut self.view, target)?;
        if stats.draw_calls > 0 {
            self.stats = stats;
        }
        self.frames += 1;
        if self.frames.is_multiple_of(FRAMES_A_SWEEP) {
            self.uploads.sweep(&mut self.renderer);
        }
        Ok(())
    }
}

/// The active `T` of the lowest entity, which in a scene is the first in the file, and its pose.
pub(super) fn first<T: Send + Sync + 'static>(sources: [Source<'_>; 2]) -> Option<(&T, Affine3A)> {
    sources.into_iter().find_map(|source| {
        let found = source
            .world
            .read_filtered::<(Entity, &T, Option<&WorldTransform>), Without<Inactive>>()
            .iter();
        let (_, value, place) = found.min_by_key(|(entity, ..)| *entity)?;
        Some((value, place.map_or(Affine3A::IDENTITY, |place| source.pose(place))))
    })
}
