//! How the engine's own signals leave a node.

use crate::ecs::{Entity, World};
use crate::scene::{Aspects, Node};
use crate::signals::Signal;

/// Along the node's connections, and then to its own aspects that listen. A node that has gone has
/// neither.
pub(crate) fn announce<T: Clone + Send + Sync + 'static>(
    world: &mut World,
    node: Entity,
    signal: Signal<T>,
    value: T,
) {
    if world.contains(node) {
        _ = world.emit(node, signal, value.clone());
    }
    // An entity outside the tree has no aspects, and the error for it would cost an allocation.
    if world.has::<Node>(node) {
        _ = world.tell(node, node, signal, value);
    }
}
