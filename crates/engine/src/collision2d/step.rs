//! The systems, and what they carry out to components and signals.

use super::follow::{flat, track_removals};
use super::{Collider2d, Collision2d, MOVER_HIT, Mover2d, Side2d, TRIGGER_ENTERED, TRIGGER_LEFT};
use crate::announce::announce;
use crate::ecs::{Mut, With, World};
use crate::math::Transform;
use crate::runtime::Time;
use crate::scene::{Node, Result, Transforms, WorldTransform};

pub(super) fn start(world: &mut World) -> Result {
    track_removals(world);
    world.propagate_transforms();
    let mut collision = Collision2d::default();
    collision.follow_shapes(world);
    collision.follow_places(world, true);
    let problems = std::mem::take(&mut collision.problems);
    world.insert_singleton(collision);
    problems.into_result()
}

fn is_in_use(world: &World) -> bool {
    world.singleton::<Collision2d>().is_some_and(|it| !it.is_empty())
        || !world.read_filtered::<(), With<Collider2d>>().is_empty()
}

/// Takes in what moved after the last step. Once this tick's writes are propagated, a teleport
/// among them could no longer be told from a move.
pub(super) fn catch_up(world: &mut World) {
    if is_in_use(world) {
        world.with_singleton(|world, it: &mut Collision2d| it.follow_places(world, true));
    }
}

pub(super) fn step(world: &mut World) -> Result {
    if !is_in_use(world) {
        return Ok(());
    }
    let dt = world.singleton::<Time>().map_or(0.0, |time| time.dt);
    let stepped = world.with_singleton(|world, collision: &mut Collision2d| {
        collision.follow_shapes(world);
        collision.follow_places(world, true);
        collision.follow_movers(world);
        collision.world.advance(dt)?;
        collision.write_back(world);
        // What is fixed to a mover has gone with it.
        world.propagate_transforms();
        collision.follow_places(world, false);
        collision.movers_seen = collision.places_seen;
        collision.world.sense();
        collision.announce(world);
        std::mem::take(&mut collision.problems).into_result()
    });
    stepped.unwrap_or(Ok(()))
}

impl Collision2d {
    fn write_back(&self, world: &mut World) {
        let mut children = Vec::new();
        let mut nodes =
            world.query::<(Mut<Mover2d>, Mut<Transform>, &WorldTransform, Option<&Node>)>();
        for (entity, position, moved, _) in self.world.movers() {
            let Some((mut mover, mut local, place, node)) = nodes.get_mut(entity) else { continue };
            if mover.velocity != moved.velocity {
                mover.velocity = moved.velocity;
            }
            if position != place.translation().truncate() {
                match node.and_then(Node::parent) {
                    Some(parent) => children.push((entity, parent, position)),
                    None => local.set_xy(position),
                }
            }
        }
        for (entity, parent, position) in children {
            let space = world.get::<WorldTransform>(parent).map(|it| flat(it.affine()));
            let position = space.unwrap_or_default().inverse().transform_point2(position);
            if let Some(local) = world.get_mut::<Transform>(entity).filter(|_| position.is_finite())
            {
                local.set_xy(position);
            }
        }
    }

    /// A side that has been destroyed emits nothing.
    fn announce(&self, world: &mut World) {
        for (entity, .., moved) in self.world.movers() {
            for &touch in moved.touches.iter().filter(|touch| touch.is_new) {
                announce(world, entity, MOVER_HIT, touch);
                // Two movers that run into each other each tell of it themselves.
                let is_mutual = self
                    .world
                    .moved(touch.other)
                    .is_some_and(|other| other.touches.iter().any(|it| it.other == entity));
                if !is_mutual {
                    let mut seen = touch;
                    (seen.other, seen.normal) = (entity, -touch.normal);
                    seen.side = match touch.side {
                        Side2d::Floor => Side2d::Ceiling,
                        Side2d::Ceiling => Side2d::Floor,
                        side => side,
                    };
                    announce(world, touch.other, MOVER_HIT, seen);
                }
            }
        }
        for event in self.world.events() {
            let (signal, [first, second]) =
                (if event.entered { TRIGGER_ENTERED } else { TRIGGER_LEFT }, event.pair);
            announce(world, first, signal, second);
            announce(world, second, signal, first);
        }
    }
}
