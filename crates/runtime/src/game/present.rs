//! One frame of the presentation.

use std::time::Duration;

use windback_input::Actions;
use windback_scene::{Aspects, Transforms};

use crate::flow::Patience;
use crate::{Flow, Game, Result, Time, stage};

/// Unused resources are looked for once in this many frames.
const FRAMES_A_COLLECTION: u64 = 120;

impl Game {
    /// The picture is for a moment `blend` of the way from the last tick but one to the last.
    pub(super) fn present(
        &mut self,
        elapsed: Duration,
        dt: f64,
        blend: f32,
        patience: Patience,
    ) -> Result {
        self.look_for_changes(patience);
        self.follow_flow(patience);
        self.each_plugin(|plugin, game| plugin.before_frame(game))?;
        let actions = self.frame_actions(elapsed, dt as f32);
        let Self { worlds, presentation, plugins, stages, .. } = self;
        let before = presentation.singleton::<Time>().copied().unwrap_or_default();
        presentation.insert_singleton(Time {
            steps: before.steps + 1,
            dt: dt as f32,
            elapsed: before.elapsed + dt,
        });
        presentation
            .singleton_mut()
            .into_iter()
            .for_each(|state: &mut Actions| state.advance(&actions, dt as f32));
        worlds.lend(presentation, blend, |world| {
            world.update_aspects();
            stages.run(stage::UPDATE, world);
            stages.run(stage::LATE_UPDATE, world);
            world.propagate_transforms();
            plugins.iter_mut().try_for_each(|plugin| plugin.render(world))
        })?;

        for world in worlds.iter_mut().map(|it| &mut it.world) {
            Flow::trim_logs(world);
            world.advance_tick();
        }
        let frame_end = presentation.advance_tick();
        presentation.forget_removals(std::mem::replace(&mut self.last_frame_end, frame_end));
        if before.steps % FRAMES_A_COLLECTION == FRAMES_A_COLLECTION - 1 {
            self.loads.loader.resources.collect();
        }
        self.serve_saves(patience);
        self.end_input(dt);
        Ok(())
    }
}
