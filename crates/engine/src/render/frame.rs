//! One frame: each picture, and then the window.

use std::collections::HashSet;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use windback_render::{Backdrop, Composition, FrameStats, Layer, Renderer, Target, TextureId};

use super::scenes::Scenes;
use super::uploads::Upload;
use super::viewport::{Pane, PaneKey, Sheet, Viewports};
use super::views::{PaneView, Pipelines};
use crate::content::Image;
use crate::drawings::Overlay;
use crate::ecs::World;
use crate::math::UVec2;
use crate::resources::Resources;
use crate::rhi::Device;
use crate::runtime::{Flow, Time, resource_in};
use crate::scene::Result;

/// Uploads that nothing draws are freed once in this many frames, so a thing that blinks keeps its own.
const FRAMES_A_SWEEP: u64 = 120;

/// What the last frame that was drawn cost. It is a singleton of the presentation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RenderStats {
    /// The sum over the views that were drawn, and over putting them together.
    pub frame: FrameStats,
    /// How many views were drawn: the window's own, and viewports that were due.
    pub views: u32,
    /// How many GPU objects existed afterward.
    pub objects_alive: u32,
}

pub(super) struct Painter {
    pub(super) renderer: Renderer,
    pub(super) composition: Composition,
    pub(super) stats: RenderStats,
    scenes: Scenes,
    pipelines: Pipelines,
    /// Each with the last frame that had its pane.
    views: Vec<(PaneKey, PaneView, u64)>,
    pictures: Vec<DrawnPicture>,
    /// The intermediate texture that the window's panes show in place of their pictures.
    inspected: Option<String>,
    /// Where the renderer has been told to look for the shaders of stages.
    shaders_from: Option<Resources>,
    /// For each open world, whether some of what it would show in this frame is still loading.
    unfinished: Vec<bool>,
    /// What has been logged.
    said: HashSet<String>,
    frames: u64,
}

struct DrawnPicture {
    texture: TextureId,
    /// Keeps the texture, though no material uses it.
    _upload: Rc<Upload>,
    /// What stands for it in sprites and widgets. It is kept while one of those has this.
    image: Weak<Image>,
    composition: Composition,
    /// What it was last put together from.
    made_of: (UVec2, Vec<Layer>),
    /// The last frame that had it.
    seen: u64,
}

impl Painter {
    pub(super) fn new(device: Device, pipelines: Pipelines) -> Result<Self> {
        pipelines.check()?;
        Ok(Self {
            renderer: Renderer::new(device)?,
            composition: Composition::default(),
            stats: RenderStats::default(),
            scenes: Scenes::default(),
            pipelines,
            views: Vec::new(),
            pictures: Vec::new(),
            inspected: None,
            shaders_from: None,
            unfinished: Vec::new(),
            said: HashSet::new(),
            frames: 0,
        })
    }

    /// For after frames that it did not see, whose removals the worlds have forgotten.
    pub(super) fn start_afresh(&mut self) {
        self.scenes.start_afresh();
    }

    /// Shows the next of the stages' textures, or after the last the picture again.
    pub(super) fn inspect_next(&mut self) -> Option<&str> {
        let mut views = self.views.iter().map(|(_, it, _)| &it.view);
        let view = views.find(|view| view.textures().next().is_some())?;
        let present = view.textures().position(|name| Some(name) == self.inspected.as_deref());
        self.inspected = view.textures().nth(present.map_or(0, |at| at + 1)).map(String::from);
        self.inspected.as_deref()
    }

    /// `size` is the target's.
    pub(super) fn paint(&mut self, presentation: &World, target: Target, size: UVec2) -> Result {
        let viewports = Viewports::in_window(presentation, size);
        if viewports.panes().is_empty() {
            return Ok(());
        }
        self.scenes.extract(&mut self.renderer, presentation, &viewports);
        self.unfinished = viewports.unfinished(|world| self.scenes.get(world).is_loading());
        self.choose_default_view(presentation, &viewports);
        self.advise(&viewports);
        if presentation.singleton() != self.shaders_from.as_ref() {
            let all = presentation.singleton::<Resources>().cloned().unwrap_or_default();
            self.shaders_from = Some(all.clone());
            self.renderer.find_shaders_with(move |it| all.get(it).map_err(|it| it.to_string()));
        }
        self.frames += 1;
        if size.min_element() > 0 {
            let _span = tracing::trace_span!("paint").entered();
            let mut stats = RenderStats::default();
            for sheet in viewports.pictures_in_order() {
                self.paint_picture(presentation, &viewports.sheets[sheet], &mut stats)?;
            }
            let drawn =
                self.paint_window(presentation, &viewports.sheets[0], target, &mut stats)?;
            self.views.retain(|&(.., seen)| seen == self.frames);
            let is_wanted = |image| self.scenes.have_image(&image) || is_over(presentation, &image);
            self.pictures
                .retain(|it| it.seen == self.frames || it.image.upgrade().is_some_and(is_wanted));
            if drawn {
                let objects_alive = self.renderer.device().objects_alive();
                self.stats = RenderStats { objects_alive, ..stats };
            }
        }
        if self.frames.is_multiple_of(FRAMES_A_SWEEP) {
            self.scenes.sweep(&mut self.renderer);
        }
        Ok(())
    }

    /// With no camera, a scene that has nothing 3D but has something flat is seen in 2D.
    fn choose_default_view(&mut self, presentation: &World, viewports: &Viewports<'_>) {
        let [own @ Pane { shot: None, .. }] = viewports.panes() else { return };
        let (index, world) = (self.view_index(&own.key), self.scenes.get(0));
        let view = &mut self.views[index].1;
        let has_overlay =
            presentation.singleton().is_some_and(|it: &Overlay| it.lists().count() > 0);
        let is_flat = view.is_2d() || has_overlay || !world.canvas.is_empty();
        view.set_2d(is_flat && !world.is_lit && !world.scene.has_objects());
    }

    fn advise(&mut self, viewports: &Viewports<'_>) {
        if let (0, [own]) = (self.frames, viewports.panes()) {
            let is_2d = own.is_2d() || self.views.iter().any(|(_, view, _)| view.is_2d());
            if !is_2d && !self.scenes.get(0).is_lit {
                tracing::info!(
                    "only the default sky lights this scene; a DirectionalLight adds a sun"
                );
            }
            if own.shot.is_none() && is_2d && !self.scenes.get(0).canvas.is_empty() {
                tracing::warn!("no node has a Camera2d, so a default one looks at the origin");
            } else if own.shot.is_none() && !is_2d {
                let cause = viewports.why_no_camera();
                tracing::warn!("{cause}, so the picture is taken from (0, 2, 8)");
            }
        }
        for problem in &viewports.problems {
            if self.said.insert(problem.clone()) {
                tracing::error!("{problem}");
            }
        }
        for doubt in viewports.doubts(|world| self.scenes.get(world).scene.set_names()) {
            if self.said.insert(doubt.clone()) {
                tracing::warn!("{doubt}");
            }
        }
    }

    fn paint_picture(
        &mut self,
        presentation: &World,
        sheet: &Sheet<'_>,
        stats: &mut RenderStats,
    ) -> Result {
        let upload = sheet.picture.and_then(|(home, name)| {
            self.scenes.upload(home, &mut self.renderer, presentation, |it| it.picture(name))?
        });
        let Some((texture, upload)) = upload else { return Ok(()) };
        let image = sheet.picture.and_then(|(home, name)| {
            resource_in::<Image>(presentation, self.scenes.get(home).resources()?, &name.cast())?
                .ok()
        });
        image.iter().for_each(|image| self.renderer.show_in_place_of(image, texture));
        let before = stats.views;
        let made_of = (sheet.size, self.paint_panes(presentation, sheet, stats)?);
        let picture = match self.pictures.iter().position(|it| it.texture == texture) {
            Some(index) => &mut self.pictures[index],
            None => {
                let image = image.as_ref().map(Arc::downgrade).unwrap_or_default();
                // A world that is started again has the same image, and a new texture.
                self.pictures.retain(|it| it.seen == self.frames || !it.image.ptr_eq(&image));
                let (composition, made_of, seen) = Default::default();
                self.pictures.push_mut(DrawnPicture {
                    texture,
                    _upload: upload,
                    image,
                    composition,
                    made_of,
                    seen,
                })
            }
        };
        picture.seen = self.frames;
        if stats.views > before || picture.made_of != made_of {
            let (size, layers) = &made_of;
            stats.frame +=
                self.renderer.compose_texture(&mut picture.composition, layers, texture, *size)?;
            picture.made_of = made_of;
        }
        Ok(())
    }

    /// Says whether the window gave a frame to draw into.
    fn paint_window(
        &mut self,
        presentation: &World,
        sheet: &Sheet<'_>,
        target: Target,
        stats: &mut RenderStats,
    ) -> Result<bool> {
        let layers = self.paint_panes(presentation, sheet, stats)?;
        let (own, others) = (&sheet.panes[0], &sheet.panes[1..]);
        let mut backdrop = Backdrop::Black;
        if (own.shot.is_some() || others.is_empty()) && !own.is_hidden(others) {
            let index = self.view_index(&own.key);
            let it = &mut self.views[index].1;
            it.follow(own, &self.pipelines)?;
            it.view.show(self.inspected.as_deref());
            let scene = self.scenes.get_mut(0);
            it.set_time(now(presentation), scene.time(self.pipelines.has_edits()));
            backdrop = it.backdrop(scene);
            stats.views += 1;
        }
        let lists: Vec<_> = presentation.singleton().into_iter().flat_map(Overlay::lists).collect();
        let frame =
            self.renderer.compose(&mut self.composition, backdrop, &layers, &lists, target)?;
        stats.frame += frame;
        Ok(frame.passes > 0)
    }

    /// Draws those of a sheet's viewports that are due, and gives the layers of them all.
    fn paint_panes(
        &mut self,
        presentation: &World,
        sheet: &Sheet<'_>,
        stats: &mut RenderStats,
    ) -> Result<Vec<Layer>> {
        let now = now(presentation);
        let reloads = presentation.singleton().map_or(0, Flow::reloads);
        let limit = self.renderer.device().capabilities().max_texture_size;
        let mut layers = Vec::new();
        for (place, pane) in sheet.panes.iter().enumerate().filter(|it| it.1.viewport.is_some()) {
            let Some((world, _)) = pane.world.filter(|_| pane.shot.is_some()) else {
                layers.extend(pane.layers(None));
                continue;
            };
            let index = self.view_index(&pane.key);
            let (it, scene) = (&mut self.views[index].1, self.scenes.get_mut(world));
            if pane.is_hidden(&sheet.panes[place + 1..]) {
                layers.extend(pane.layers(None).filter(|bar| bar.rect != pane.rect()));
                continue;
            }
            it.follow(pane, &self.pipelines)?;
            it.view.show(self.inspected.as_deref().filter(|_| sheet.picture.is_none()));
            if it.take_turn(pane, scene.world, self.unfinished[world], reloads, now) {
                let _span = tracing::trace_span!("viewport", node = ?pane.node()).entered();
                it.set_time(now, scene.time(self.pipelines.has_edits()));
                let size = pane.size * limit.min(pane.size.max_element()) / pane.size.max_element();
                let target = Target::Offscreen(size.max(UVec2::ONE));
                stats.frame += it.render(&mut self.renderer, scene, target)?;
                stats.views += 1;
            }
            layers.extend(pane.layers(it.picture()));
        }
        Ok(layers)
    }

    /// The place of a pane's view, which is made if it is new, and kept for another frame.
    fn view_index(&mut self, key: &PaneKey) -> usize {
        let index = self.views.iter().position(|(known, ..)| known == key).unwrap_or_else(|| {
            self.views.push((key.clone(), PaneView::default(), 0));
            self.views.len() - 1
        });
        self.views[index].2 = self.frames;
        index
    }
}

/// Whether the overlay shows an image.
fn is_over(presentation: &World, image: &Arc<Image>) -> bool {
    let lists = presentation.singleton().into_iter().flat_map(Overlay::lists);
    let mut images = lists.flat_map(|list| list.batches()).filter_map(|it| it.brush.image.as_ref());
    images.any(|it| Arc::ptr_eq(it, image))
}

/// The presentation's time, in seconds.
fn now(presentation: &World) -> f64 {
    presentation.singleton::<Time>().map_or(0.0, |time| time.elapsed)
}
