//! Keeps the presentation in step with the world that it shows.

use windback_resources::Resources;

use super::{Flow, Frame, Patience};
use crate::Game;

impl Game {
    pub(crate) fn follow_flow(&mut self, patience: Patience) {
        let (time_scale, progress) = (self.time_scale(), self.loads.progress());
        let shown = &self.worlds.shown().world;
        if let Some(resources) = shown.singleton::<Resources>() {
            self.presentation.insert_singleton(resources.clone());
        }
        if let Some((own, shown)) = self.presentation.singleton_mut().zip(shown.singleton()) {
            let Flow { requests, .. } = own;
            let requests = std::mem::take(requests);
            *own = Flow {
                requests,
                time_scale,
                frame: Some(Frame { progress, patience }),
                ..Flow::clone(shown)
            };
        }
    }
}
