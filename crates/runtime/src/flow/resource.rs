//! Getting a resource without holding up a frame.

use std::any::Any;
use std::sync::Arc;

use windback_ecs::World;
use windback_resources::{Ref, ResourceError, Resources};

use super::{Flow, Patience};

/// A resource of `world`, or why it cannot be built; `None` while it is still to be loaded.
///
/// A simulated world is given one that [has arrived](Flow::has_arrived) or needs no constructor, so
/// the answer is the same in a replay. The presentation's is loaded in the background from the first
/// call on, but is waited for in a run that goes [step by step](crate::Game::step).
pub fn resource_of<T: Any + Send + Sync>(
    world: &World,
    reference: &Ref<T>,
) -> Option<Result<Arc<T>, ResourceError>> {
    resource_in(world, world.singleton()?, reference)
}

/// As [`resource_of`], but by the names of `resources`, which the presentation may take from any world.
pub fn resource_in<T: Any + Send + Sync>(
    world: &World,
    resources: &Resources,
    reference: &Ref<T>,
) -> Option<Result<Arc<T>, ResourceError>> {
    let needs_no_constructor =
        || resources.description(reference.name()).is_none_or(|it| it.get::<T>().is_some());
    match world.singleton::<Flow>() {
        Some(Flow { frame: Some(frame), .. }) if frame.patience == Patience::Poll => {
            resources.request(reference)
        }
        Some(flow @ Flow { frame: None, .. }) => (flow.has_arrived(reference)
            || needs_no_constructor())
        .then(|| resources.get(reference)),
        _ => Some(resources.get(reference)),
    }
}
