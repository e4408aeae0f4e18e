//! The view that draws a pane, its pipeline, and when it is due.

use windback_render::{Camera, Pipeline, Result, View};

use super::viewport::{MAIN_SET, Pane, Update};
use crate::math::{Transform, UVec2, Vec3};
use crate::reflect::unknown_name;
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
        // Either stage may be gone already.
        if recipe.see_through {
            _ = pipeline.remove("skybox");
        }
        if !recipe.has_lines {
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
    has_lines: bool,
}

pub(super) struct PaneView {
    pub(super) view: View,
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
        let recipe = Recipe {
            name: pane.viewport.and_then(|it| it.pipeline.clone()),
            see_through: pane.viewport.is_some_and(|it| it.see_through),
            has_lines: pane.viewport.is_none_or(|it| it.sets.iter().any(|set| set == MAIN_SET)),
        };
        if self.recipe.as_ref() != Some(&recipe) {
            self.view.pipeline = pipelines.build(&recipe)?;
            (self.recipe, self.drawn) = (Some(recipe), None);
        }
        if let Some(viewport) = pane.viewport {
            self.view.sets.clone_from(&viewport.sets);
        }
        if let Some((camera, pose)) = &pane.shot {
            (self.view.camera, self.view.pose) = (camera.clone(), *pose);
        }
        Ok(())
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
