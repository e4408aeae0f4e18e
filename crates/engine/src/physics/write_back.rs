//! Carries a step's results out to components and signals.

use windback_physics::{Body, BodyKind, CollisionKind, SensorEventKind};

use super::parts::carrier;
use super::placement::placement;
use super::push::Physical;
use super::{
    COLLISION_ENDED, COLLISION_STARTED, Contact, Physics, Problems, SENSOR_ENTERED, SENSOR_LEFT,
};
use crate::announce::announce;
use crate::ecs::{Changed, Entity, Mut, World};
use crate::math::{Transform, Vec3};
use crate::scene::{Node, Transforms, Tree, WorldTransform};

fn entity(user_data: u64) -> Entity {
    Entity::from_bits(user_data).unwrap_or_default()
}

impl Physics {
    pub(super) fn write_back(
        &mut self,
        world: &mut World,
        steered: &[Entity],
        problems: &mut Problems,
    ) {
        for &entity in steered {
            // The speed at which it reached its target was for that step alone.
            if let Some((id, body)) = self.body_of(entity).zip(world.get::<Body>(entity)) {
                problems.note(
                    world,
                    entity,
                    self.world.set_velocity(id, body.velocity, body.angular_velocity),
                );
            }
        }
        let before = world.advance_tick();
        let (mut children, mut parents) = (Vec::new(), Vec::new());
        let mut bodies = world.query::<(Mut<Body>, Option<Mut<Transform>>, Option<&Node>)>();
        let others = self.world.moving_bodies().map(|state| (state, false));
        let characters = self
            .moves
            .keys()
            .filter_map(|&entity| Some((self.world.state(self.body_of(entity)?).ok()?, true)));
        for (state, has_walked) in others.chain(characters) {
            let entity = entity(state.user_data);
            let Some((mut body, local, node)) = bodies.get_mut(entity) else { continue };
            let motion = (body.velocity, body.angular_velocity);
            match body.kind {
                _ if has_walked => {}
                // With no motion of its own, it goes where its node is put.
                BodyKind::Kinematic if motion == (Vec3::ZERO, Vec3::ZERO) => continue,
                BodyKind::Dynamic if motion != (state.velocity, state.angular_velocity) => {
                    (body.velocity, body.angular_velocity) =
                        (state.velocity, state.angular_velocity);
                }
                _ => {}
            }
            if node.is_some_and(|node| !node.children().is_empty()) {
                parents.push(entity);
            }
            match (node.and_then(Node::parent), local) {
                (Some(parent), _) => children.push((parent, entity, state)),
                (None, Some(mut local)) => {
                    local.set_if_different(Transform {
                        translation: state.position,
                        rotation: state.rotation,
                        ..*local
                    });
                }
                (None, None) => {}
            }
        }

        // A sleeper stays where it is in the world, too.
        for below in parents.iter().flat_map(|&parent| world.descendants(Some(parent))) {
            let link = self.bodies.get(&below).filter(|it| it.kind == Some(BodyKind::Dynamic));
            let state = link.and_then(|link| self.world.state(link.id).ok());
            let sleeper = world.parent(below).zip(state.filter(|state| state.sleeping));
            children.extend(sleeper.map(|(parent, state)| (parent, below, state)));
        }
        // A child's place is relative to where its parent has just gone.
        if !parents.is_empty() {
            children.sort_by_cached_key(|&(parent, ..)| world.ancestors(parent).count());
        }
        for siblings in children.chunk_by(|a, b| a.0 == b.0) {
            let space = placement(world, siblings[0].0);
            if !space.scale.recip().is_finite() {
                // Under a parent scaled to nothing, no local place is the right one.
                continue;
            }
            let undo = space.rotation.inverse();
            for (_, entity, state) in siblings {
                if let Some(local) = world.get_mut::<Transform>(*entity) {
                    local.translation = undo * (state.position - space.translation) / space.scale;
                    local.rotation = undo * state.rotation;
                }
            }
        }
        world.propagate_transforms();
        if !parents.is_empty() {
            let moved = world.read_filtered::<Entity, (Changed<WorldTransform>, Physical)>();
            self.carried.extend(moved.since(before).iter().filter(|&entity| {
                !world.changed_since::<Transform>(entity, before)
                    && !self.parts.contains_key(&entity)
            }));
        }
        self.announce(world, problems);
    }

    fn announce(&mut self, world: &mut World, problems: &mut Problems) {
        let mut recalled = std::mem::take(&mut self.recalled);
        for collision in self.world.collisions() {
            let signal = match collision.kind {
                CollisionKind::Started => COLLISION_STARTED,
                CollisionKind::Ended => COLLISION_ENDED,
                _ => continue,
            };
            let [first, second] = collision.user_data.map(entity);
            if recalled.still_touches(first, second) {
                continue;
            }
            for (this, other, normal) in
                [(first, second, -collision.normal), (second, first, collision.normal)]
            {
                // A side that has been destroyed emits nothing.
                announce(
                    world,
                    this,
                    signal,
                    Contact { other, point: collision.point, normal, impulse: collision.impulse },
                );
            }
        }
        for event in self.world.sensor_events() {
            let signal = match event.kind {
                SensorEventKind::Entered => SENSOR_ENTERED,
                SensorEventKind::Left => SENSOR_LEFT,
                _ => continue,
            };
            let [sensor, visitor] = [event.sensor_user_data, event.body_user_data].map(entity);
            if !recalled.is_still_in(sensor, visitor) && carrier(world, sensor) != Some(visitor) {
                announce(world, sensor, signal, visitor);
                announce(world, visitor, signal, sensor);
            }
        }
        recalled.announce_ends(world);
        for aside in self.world.set_aside() {
            problems.note(
                world,
                entity(aside.user_data),
                Err("its motion is not finite; it is set aside until it is moved"),
            );
        }
    }
}
