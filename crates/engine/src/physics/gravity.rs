//! The world's settings, and the nodes that pull.

use windback_physics::{PhysicsSettings, PointGravity};

use super::{Physics, Problems};
use crate::ecs::{Entity, Without, World};
use crate::scene::{Inactive, WorldTransform};

impl Physics {
    pub(super) fn push_gravity(&mut self, world: &World, problems: &mut Problems) {
        let settings = world.singleton::<PhysicsSettings>();
        if let Some(&settings) = settings.filter(|&settings| settings != self.world.settings()) {
            let refusal = self.world.set_settings(settings).err();
            problems.0.extend(refusal.map(|error| format!("PhysicsSettings: {error}")));
        }

        let mut sources = Vec::new();
        let nodes =
            world.read_filtered::<(Entity, &PointGravity, &WorldTransform), Without<Inactive>>();
        for (entity, &source, place) in nodes.iter() {
            let sound = source.validate();
            if sound.is_ok() {
                sources.push((place.translation().as_dvec3(), source));
            }
            problems.note(world, entity, sound);
        }
        // A game with no such nodes may give the physics world sources of its own.
        if std::mem::replace(&mut self.has_sources, !sources.is_empty()) || self.has_sources {
            let refusal = self.world.set_gravity_sources(&sources).err();
            problems.0.extend(refusal.map(|error| format!("PointGravity: {error}")));
        }
    }
}
