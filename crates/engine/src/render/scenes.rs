//! A render scene and a canvas for each open world, which all the viewports that show it share.

use std::rc::Rc;
use std::sync::Arc;

use windback_render::{Canvas, Fog, RenderScene, Renderer, Sky};

use super::CanvasSource;
use super::mirror::{Mirror, Source};
use super::uploads::{Upload, Uploader, Uploads};
use super::viewport::Viewports;
use crate::content::Image;
use crate::ecs::{Component, Entity, Without, World};
use crate::resources::Resources;
use crate::runtime::{Time, WorldKey, simulations};
use crate::scene::{Inactive, Simulation};
use crate::sprites::Extractor;

/// In the order of [`simulations`], so the first is of the shown world and the presentation.
#[derive(Default)]
pub(super) struct Scenes(Vec<WorldScene>);

#[derive(Default)]
pub(super) struct WorldScene {
    pub(super) scene: RenderScene,
    pub(super) canvas: Canvas,
    extractor: Extractor,
    /// The simulated world that is mirrored.
    pub(super) world: Option<WorldKey>,
    /// That world's time as it is drawn, in seconds, so that what it animates pauses and rewinds.
    time: f32,
    uploads: Uploads,
    /// Of the simulation and of the presentation.
    mirrors: [Mirror; 2],
    panorama: Option<Rc<Upload>>,
    /// What the uploads were last compared with, and its version.
    resources: Option<(Resources, u64)>,
    /// Whether it has a sky or a light of its own.
    pub(super) is_lit: bool,
}

impl Scenes {
    pub(super) fn get(&self, world: usize) -> &WorldScene {
        &self.0[world]
    }

    pub(super) fn get_mut(&mut self, world: usize) -> &mut WorldScene {
        &mut self.0[world]
    }

    /// For after frames that it did not see, whose removals the worlds have forgotten.
    pub(super) fn start_afresh(&mut self) {
        self.0.iter_mut().for_each(WorldScene::clear);
        self.0.iter_mut().for_each(WorldScene::clear_canvas);
    }

    /// Brings the scenes that are shown up to date with their worlds, and empties the others.
    pub(super) fn extract(
        &mut self,
        renderer: &mut Renderer,
        presentation: &World,
        viewports: &Viewports<'_>,
    ) {
        let _span = tracing::trace_span!("extract").entered();
        self.follow_worlds(presentation);
        for (index, (name, simulation)) in simulations(presentation).enumerate() {
            if !viewports.shows(index) {
                self.0[index].clear();
                self.0[index].clear_canvas();
                continue;
            }
            let own = (index == 0).then_some(presentation);
            let Some(resources) = own.unwrap_or(simulation).singleton() else { continue };
            let (it, peers) = self.split(index);
            it.retire_outdated(resources);
            it.mirror(simulation, own, |uploads| {
                uploads.uploader(renderer, presentation, resources, peers)
            });
            let (is_shown, is_also_3d) = (own.is_some(), viewports.shows_in_3d(name));
            let source =
                CanvasSource { name, simulation, presentation, is_shown, is_also_3d, resources };
            it.scene.signs.clear();
            it.scene.signs.extend(source.signs());
            match viewports.shows_canvas(index) {
                true => it.state_canvas(source),
                false => it.clear_canvas(),
            }
        }
    }

    /// For a world that has been extracted in this frame.
    pub(super) fn upload<R>(
        &mut self,
        world: usize,
        renderer: &mut Renderer,
        presentation: &World,
        upload: impl FnOnce(&mut Uploader<'_>) -> R,
    ) -> Option<R> {
        let (it, peers) = self.split(world);
        let (resources, _) = it.resources.as_ref()?;
        Some(upload(&mut it.uploads.uploader(renderer, presentation, resources, peers)))
    }

    /// Whether a sprite or a tile of any world shows an image.
    pub(super) fn have_image(&self, image: &Arc<Image>) -> bool {
        self.0.iter().any(|it| it.canvas.has_image(image))
    }

    /// Frees the uploads that nothing draws.
    pub(super) fn sweep(&mut self, renderer: &mut Renderer) {
        self.0.iter_mut().rev().for_each(|it| it.uploads.sweep(renderer));
    }

    fn split(&mut self, index: usize) -> (&mut WorldScene, Vec<&Uploads>) {
        let (before, rest) = self.0.split_at_mut(index);
        let (own, after) = rest.split_at_mut(1);
        (&mut own[0], before.iter().chain(&*after).map(|it| &it.uploads).collect())
    }

    fn follow_worlds(&mut self, presentation: &World) {
        let keys = || simulations(presentation).map(|(_, it)| it.singleton::<WorldKey>().copied());
        if keys().eq(self.0.iter().map(|it| it.world)) {
            return;
        }
        let mut old = std::mem::take(&mut self.0);
        for (index, world) in keys().enumerate() {
            let kept = old.iter().position(|it| it.world == world).map(|at| old.remove(at));
            let it = self.0.push_mut(kept.unwrap_or(WorldScene { world, ..Default::default() }));
            if index > 0 {
                it.mirrors[1].clear(&mut it.scene);
            }
        }
        if let Some(shown) = self.0.first_mut() {
            old.into_iter().for_each(|closed| shown.uploads.inherit(closed.uploads));
        }
    }
}

impl WorldScene {
    /// Whether something is left out until its resources have loaded.
    pub(super) fn is_loading(&self) -> bool {
        self.mirrors.iter().any(Mirror::is_waiting)
            || self.extractor.is_loading()
            || self.uploads.is_waiting()
            || self.panorama.as_ref().is_some_and(|it| it.is_loading)
    }

    /// Those that it was last extracted with.
    pub(super) fn resources(&self) -> Option<&Resources> {
        self.resources.as_ref().map(|(resources, _)| resources)
    }

    /// The time to draw with. It stays at zero unless a shader of the game's own could read it, so
    /// that a still frame uploads nothing.
    pub(super) fn time(&self, has_own_stages: bool) -> f32 {
        if has_own_stages || self.uploads.has_shaders() { self.time } else { 0.0 }
    }

    fn clear(&mut self) {
        self.mirrors.iter_mut().for_each(|mirror| mirror.clear(&mut self.scene));
        self.scene.signs.clear();
    }

    fn clear_canvas(&mut self) {
        self.canvas.clear();
        self.extractor = Extractor::default();
    }

    fn state_canvas(&mut self, source: CanvasSource<'_>) {
        self.extractor.extract(&mut self.canvas, source);
        self.canvas.lines.clear();
        for lines in source.worlds().rev().filter_map(World::singleton) {
            self.canvas.lines.extend(lines);
        }
    }

    fn retire_outdated(&mut self, resources: &Resources) {
        let now = Some((resources.clone(), resources.version()));
        if std::mem::replace(&mut self.resources, now) != self.resources
            && self.uploads.retire_outdated(resources)
        {
            self.clear();
        }
    }

    fn mirror<'a>(
        &'a mut self,
        simulation: &Simulation,
        presentation: Option<&World>,
        uploader: impl FnOnce(&'a mut Uploads) -> Uploader<'a>,
    ) {
        let Self { scene, uploads, mirrors: [simulated, shown], .. } = self;
        let uploader = &mut uploader(uploads);
        presentation.into_iter().for_each(|it| shown.update(Source::shown(it), scene, uploader));
        simulated.update(Source::simulated(simulation), scene, uploader);
        let worlds = || presentation.into_iter().chain([&**simulation]);

        let time = simulation.singleton::<Time>().copied().unwrap_or_default();
        self.time = (time.elapsed as f32 - time.dt * (1.0 - simulation.blend())).max(0.0);
        scene.set_fog(first::<Fog>(worlds()));
        let sky = first::<Sky>(worlds()).cloned();
        self.is_lit = sky.is_some() || scene.light_count() > 0;
        let sky = sky.unwrap_or_default();
        self.panorama = sky.image.as_ref().map(|image| uploader.panorama(image));
        scene.set_sky(&sky, self.panorama.as_ref().and_then(|upload| upload.panorama));

        scene.lines.clear();
        for lines in worlds().rev().filter_map(World::singleton) {
            scene.lines.extend(lines);
        }
    }
}

/// The active `T` of the lowest entity, which in a scene is the first in the file.
fn first<'a, T: Component>(mut worlds: impl Iterator<Item = &'a World>) -> Option<&'a T> {
    worlds.find_map(|world| {
        let found = world.read_filtered::<(Entity, &T), Without<Inactive>>().iter();
        Some(found.min_by_key(|&(entity, _)| entity)?.1)
    })
}
