//! The view that draws a pane, its pipeline, and when it is due.

use windback_render::{
    Backdrop, Camera, CanvasView, FrameStats, Pipeline, Place, Renderer, Result, Target, View,
};

use super::scenes::WorldScene;
use super::viewport::{Lens, MAIN_SET, Pane, Update};
use crate::math::{Transform, UVec2, Vec3};
use crate::reflect::unknown_name;
use crate::rhi::Texture;
use crate::runtime::WorldKey;

pub(super) type PipelineEdit = Box<dyn Fn(&mut Pipeline) -> Result<()>>;

/// Each edit, with the name of the pipeline that it is for, unless that is the standard one.
#[derive(Default)]
pub(super) struct Pipelines(pub(super) Vec<(Option<String>, PipelineEdit)>);

impl Pipelines {
    /// So that a wrong edit comes to light at the start, and not when its viewport first appears.
    pub(super) fn check(&self) -> Result<()> {
        self.0.iter().try_for_each(|(name, _)| self.make(name.as_deref()).map(drop))
    }

    pub(super) fn has_edits(&self) -> bool {
        !self.0.is_empty()
    }

    fn make(&self, name: Option<&str>) -> Result<Pipeline> {
        let mut pipeline = Pipeline::default();
        let standard = self.0.iter().filter(|it| it.0.is_none());
        let own = self.0.iter().filter(|it| it.0.is_some() && it.0.as_deref() == name);
        standard.chain(own).try_for_each(|(_, edit)| edit(&mut pipeline))?;
        Ok(pipeline)
    }

    fn build(&self, recipe: &Recipe) -> Result<Pipeline> {
        let names = || self.0.iter().filter_map(|(name, _)| name.as_deref());
        if let Some(name) = recipe.name.as_deref().filter(|&name| names().all(|it| it != name)) {
            let unknown = unknown_name(name, "a pipeline of the RenderPlugin", names());
            tracing::error!("a viewport is drawn with the standard pipeline: {unknown}");
        }
        let mut pipeline = self.make(recipe.name.as_deref())?;
        // Any of these stages may be gone already.
        if recipe.see_through {
            _ = pipeline.remove("skybox");
        }
        if !recipe.has_main_set {
            _ = pipeline.remove("signs");
            _ = pipeline.remove("lines");
        }
        Ok(pipeline)
    }
}

/// What of a viewport chooses its stages.
#[derive(PartialEq)]
struct Recipe {
    name: Option<String>,
    see_through: bool,
    has_main_set: bool,
}

pub(super) struct PaneView {
    pub(super) view: View,
    /// While it has this, it is drawn in place of the other.
    flat: Option<CanvasView>,
    recipe: Option<Recipe>,
    /// What its picture was drawn for, unless something was still loading then.
    drawn: Option<Occasion>,
    /// When a capped one is next due, in the presentation's seconds.
    due: f64,
    /// When it was last drawn.
    last: Option<f64>,
}

#[derive(Clone, Copy, PartialEq)]
struct Occasion {
    world: Option<WorldKey>,
    size: UVec2,
    redraws: u32,
    reloads: u64,
}

impl Default for PaneView {
    fn default() -> Self {
        let pose = Transform::from_xyz(0.0, 2.0, 8.0).looking_at(Vec3::ZERO, Vec3::Y).to_affine();
        Self {
            view: View::new(Camera::default(), pose),
            flat: None,
            recipe: None,
            drawn: None,
            due: 0.0,
            last: None,
        }
    }
}

impl PaneView {
    /// Takes the pane's camera and pipeline. With no camera it keeps the last.
    pub(super) fn follow(&mut self, pane: &Pane<'_>, pipelines: &Pipelines) -> Result<()> {
        match &pane.shot {
            Some((Lens::Solid(camera), pose)) => {
                self.set_2d(false);
                (self.view.camera, self.view.pose) = (Camera::clone(camera), *pose);
            }
            Some((Lens::Flat(camera), pose)) => {
                self.set_2d(true);
                let flat = self.flat.get_or_insert_default();
                (flat.camera, flat.pose) = (camera.clone(), Place::from(*pose).transform);
            }
            None => {}
        }
        let see_through = pane.viewport.is_some_and(|it| it.see_through);
        let has_main_set = pane.sets().any(|set| set == MAIN_SET);
        if let Some(flat) = &mut self.flat {
            if std::mem::replace(&mut flat.see_through, see_through) != see_through {
                self.drawn = None;
            }
            (flat.scale_factor, flat.lines) = (pane.scale_factor, has_main_set);
            return Ok(());
        }
        let name = pane.viewport.and_then(|it| it.pipeline.clone());
        let recipe = Recipe { name, see_through, has_main_set };
        if self.recipe.as_ref() != Some(&recipe) {
            self.view.pipeline = pipelines.build(&recipe)?;
            (self.recipe, self.drawn) = (Some(recipe), None);
        }
        if let Some(viewport) = pane.viewport {
            self.view.sets.clone_from(&viewport.sets);
        }
        Ok(())
    }

    pub(super) fn is_2d(&self) -> bool {
        self.flat.is_some()
    }

    /// A change of kind frees all that the other kind held.
    pub(super) fn set_2d(&mut self, is_2d: bool) {
        if is_2d != self.is_2d() {
            *self = Self { flat: is_2d.then(CanvasView::default), ..Self::default() };
        }
    }

    pub(super) fn picture(&self) -> Option<Texture> {
        self.flat.as_ref().map_or(self.view.picture(), CanvasView::picture)
    }

    pub(super) fn backdrop<'a>(&'a mut self, world: &'a mut WorldScene) -> Backdrop<'a> {
        match &mut self.flat {
            Some(flat) => Backdrop::Canvas(&mut world.canvas, flat),
            None => Backdrop::Scene(&mut world.scene, &mut self.view),
        }
    }

    pub(super) fn render(
        &mut self,
        renderer: &mut Renderer,
        world: &mut WorldScene,
        target: Target,
    ) -> Result<FrameStats> {
        match &mut self.flat {
            Some(flat) => renderer.render_canvas(&mut world.canvas, flat, target),
            None => renderer.render(&mut world.scene, &mut self.view, target),
        }
    }

    /// Tells the view that it is drawn `now`, when its world has come to `time`.
    pub(super) fn set_time(&mut self, now: f64, time: f32) {
        self.view.elapsed = (now - self.last.replace(now).unwrap_or(now)) as f32;
        self.view.time = time;
    }

    /// Whether it is to be drawn `now`, which it then counts as having been.
    pub(super) fn take_turn(
        &mut self,
        pane: &Pane<'_>,
        world: Option<WorldKey>,
        is_loading: bool,
        reloads: u64,
        now: f64,
    ) -> bool {
        let Some(viewport) = pane.viewport else { return true };
        let occasion = Occasion { world, size: pane.size, redraws: viewport.redraws, reloads };
        let is_due = match viewport.update {
            Update::Always => true,
            Update::Once => self.drawn.is_none_or(|it| (it.world, it.reloads) != (world, reloads)),
            Update::OnDemand => self.drawn != Some(occasion),
            Update::Capped { rate } => {
                let period = 1.0 / f64::from(rate.max(0.0));
                // The rate may have risen since. Rounding must not cost a whole frame.
                self.due = self.due.min(now + period);
                let is_time = now + 1e-4 >= self.due;
                if is_time {
                    let is_behind = self.drawn.is_none() || self.due + period <= now;
                    self.due = if is_behind { now } else { self.due } + period;
                }
                is_time || self.drawn.is_none_or(|it| (it.world, it.size) != (world, pane.size))
            }
        };
        if is_due {
            self.drawn = (!is_loading).then_some(occasion);
        }
        is_due
    }
}
