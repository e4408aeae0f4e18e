//! Turns the requests that are ready into commands.

use windback_ecs::World;

use super::request::{Act, Granted, Request};
use super::{Flow, Loads, Patience};
use crate::game::Worlds;
use crate::{Game, InputFrame};

impl Game {
    /// Starts the loads that requests need, and adds a command for each request that is ready.
    pub(crate) fn grant_requests(&mut self, input: &mut InputFrame, patience: Patience) {
        let Self { worlds, presentation, loads, .. } = self;
        loads.begin_round();
        for it in worlds.iter() {
            for (_, mut granted) in ready(&it.world, worlds, loads, patience) {
                granted.from = Some(it.name.to_string());
                input.commands.push(granted.to_command());
            }
        }
        let ready = ready(presentation, worlds, loads, patience);
        input.commands.extend(ready.iter().map(|(_, granted)| granted.to_command()));
        if let Some(flow) = presentation.singleton_mut::<Flow>() {
            ready.iter().rev().for_each(|&(index, _)| _ = flow.requests.remove(index));
        }
        self.fetch_saved_scenes();
        self.loads.end_round();
        self.grant_reloads(input, patience);
    }

    /// The presentation's wish counts at once, since in slow motion the next tick is far off.
    pub(crate) fn time_scale(&self) -> f32 {
        let asked = self.presentation.singleton::<Flow>().into_iter().flat_map(|it| &it.requests);
        let asked = asked.rev().find_map(|request| match request.act {
            Act::TimeScale { scale } => Some(scale),
            _ => None,
        });
        asked.or(self.simulation().singleton().map(Flow::time_scale)).unwrap_or(1.0)
    }
}

/// Those of a world's requests that can be carried out now, each with its place in the queue.
fn ready(
    asker: &World,
    worlds: &Worlds,
    loads: &mut Loads,
    patience: Patience,
) -> Vec<(usize, Granted)> {
    let requests = asker.singleton::<Flow>().map_or(&[][..], |flow| &flow.requests);
    let (mut ready, mut held) = (Vec::new(), Vec::<&Request>::new());
    for (index, request) in requests.iter().enumerate() {
        let succeeded = match &request.act {
            Act::Fetch { name, target } => worlds
                .get(&request.world)
                .is_none_or(|world| loads.resource(world, name, target, patience).is_some())
                .then_some(true),
            act => act.scene().map_or(Some(true), |path| {
                loads.scene(path, patience).map(|loaded| loaded.is_ok())
            }),
        };
        let must_follow = |earlier: &&Request| {
            let opens_it =
                matches!(earlier.act, Act::Open { .. }) && earlier.world == request.world;
            opens_it || (earlier.act.keeps_order() && request.act.keeps_order())
        };
        match succeeded.filter(|_| !held.iter().any(must_follow)) {
            Some(succeeded) => {
                let request = request.clone();
                ready.push((index, Granted { from: None, request, failed: !succeeded }));
            }
            None => held.push(request),
        }
    }
    ready
}
