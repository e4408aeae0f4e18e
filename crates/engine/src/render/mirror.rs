//! Keeps the render scene like one world, at a cost that follows what changes.

use std::any::TypeId;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use windback_render::{
    DirectionalLight, Light, LightId, Object, ObjectId, PointLight, RenderScene, RenderSets,
    SpotLight,
};

use super::Renderer;
use super::uploads::{Upload, Uploader};
use crate::content::Shape;
use crate::ecs::{Added, ChangeTick, Changed, Entity, Or, With, Without, World};
use crate::math::{Affine3A, Vec3};
use crate::scene::{Inactive, Simulation, Tree, WorldTransform};

/// A world, and how its poses are drawn.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) world: &'a World,
    simulation: Option<&'a Simulation>,
}

impl<'a> Source<'a> {
    pub(super) fn shown(world: &'a World) -> Self {
        Self { world, simulation: None }
    }

    pub(super) fn simulated(simulation: &'a Simulation) -> Self {
        Self { world: simulation, simulation: Some(simulation) }
    }

    #[inline]
    pub(super) fn pose(self, place: &WorldTransform) -> Affine3A {
        self.simulation.map_or(*place.affine(), |simulation| simulation.drawn(place))
    }
}

pub(super) fn track_removals(world: &mut World) {
    world.track_removals::<Shape>();
    world.track_removals::<Renderer>();
    world.track_removals::<Inactive>();
    world.track_removals::<WorldTransform>();
    world.track_removals::<DirectionalLight>();
    world.track_removals::<PointLight>();
    world.track_removals::<SpotLight>();
}

struct Drawn {
    entity: Entity,
    objects: Vec<ObjectId>,
    /// The object, if there is one alone and it lies at the model's origin: the usual case, which
    /// then moves with no pointer to follow.
    sole: Option<ObjectId>,
    /// From the shared mesh to the entity's shape.
    stretch: Vec3,
    /// It has a part for each object.
    model: Rc<Upload>,
    /// Keeps the material on the GPU.
    _material: Option<Rc<Upload>>,
}

fn stretched(mut pose: Affine3A, stretch: Vec3) -> Affine3A {
    (0..3).for_each(|axis| *pose.matrix3.col_mut(axis) *= stretch[axis]);
    pose
}

#[derive(Default)]
pub(super) struct Mirror {
    /// By the entity's index.
    drawn: Vec<Option<Drawn>>,
    lights: HashMap<(Entity, TypeId), LightId>,
    /// Those that are not drawn until their resources have loaded.
    waiting: BTreeSet<Entity>,
    /// The world's change tick at the last update.
    seen: ChangeTick,
    /// What had moved since this tick was then drawn between two places.
    sliding_since: ChangeTick,
    restores: u64,
}

impl Mirror {
    pub(super) fn clear(&mut self, scene: &mut RenderScene) {
        let Self { drawn, lights, .. } = std::mem::take(self);
        drawn
            .into_iter()
            .flatten()
            .flat_map(|drawn| drawn.objects)
            .for_each(|object| _ = scene.remove_object(object));
        lights.into_values().for_each(|light| _ = scene.remove_light(light));
    }

    /// Whether anything is not drawn until its resources have loaded.
    pub(super) fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub(super) fn update(
        &mut self,
        source: Source<'_>,
        scene: &mut RenderScene,
        uploader: &mut Uploader<'_>,
    ) {
        let world = source.world;
        if world.restore_count() != self.restores {
            self.clear(scene);
            self.restores = world.restore_count();
        }
        let since = std::mem::replace(&mut self.seen, world.change_tick());
        let sliding_since = source.simulation.map_or(self.seen, Simulation::before_step);
        let slid_since = std::mem::replace(&mut self.sliding_since, sliding_since);
        let moved_since = since.min(slid_since).min(sliding_since);

        let rewound: BTreeSet<_> = (world.rewound_since::<Shape>(since))
            .chain(world.rewound_since::<Renderer>(since))
            .chain(world.rewound_since::<Inactive>(since))
            .collect();
        rewound.into_iter().for_each(|entity| self.redraw(source, entity, scene, uploader));

        type Redrawn =
            Or<(Changed<Shape>, Changed<Renderer>, Added<Inactive>, Added<WorldTransform>)>;
        let lost =
            world.removed_since::<Shape>(since).chain(world.removed_since::<Renderer>(since));
        let changed =
            world.read_filtered::<Entity, (Redrawn, With<Renderer>)>().since(since).iter();
        let changed = changed.chain(std::mem::take(&mut self.waiting));
        for entity in lost.chain(world.removed_since::<Inactive>(since)).chain(changed) {
            self.redraw(source, entity, scene, uploader);
        }
        let moved = world
            .read_filtered::<(Entity, &WorldTransform), (Changed<WorldTransform>, With<Renderer>)>(
            );
        let mut pose = |(entity, place): (Entity, &WorldTransform)| {
            if let Some(Some(drawn)) = self.drawn.get(entity.index() as usize) {
                let pose = stretched(source.pose(place), drawn.stretch);
                if let Some(object) = drawn.sole {
                    scene.set_transform(object, pose);
                    return;
                }
                for (&object, (.., within)) in drawn.objects.iter().zip(&drawn.model.parts) {
                    _ = scene.set_transform(object, pose * *within);
                }
            }
        };
        moved.since(moved_since).for_each(&mut pose);
        let placed = world.read_filtered::<(Entity, &WorldTransform), With<Renderer>>();
        world.rewound_since::<WorldTransform>(since).filter_map(|it| placed.get(it)).for_each(pose);

        self.update_lights::<DirectionalLight>(source, scene, since, moved_since);
        self.update_lights::<PointLight>(source, scene, since, moved_since);
        self.update_lights::<SpotLight>(source, scene, since, moved_since);
    }

    fn redraw(
        &mut self,
        source: Source<'_>,
        entity: Entity,
        scene: &mut RenderScene,
        uploader: &mut Uploader<'_>,
    ) {
        let index = entity.index() as usize;
        self.drawn.resize_with(self.drawn.len().max(index + 1), || None);
        // The slot may have gone to a newer entity, which a dead one must not undraw.
        let old = self.drawn[index]
            .take_if(|drawn| drawn.entity == entity || source.world.contains(entity));
        old.into_iter()
            .flat_map(|old| old.objects)
            .for_each(|object| _ = scene.remove_object(object));

        let parts =
            source.world.read_filtered::<(&Shape, &Renderer, &WorldTransform), Without<Inactive>>();
        let Some((shape, renderer, place)) = parts.get(entity) else { return };
        let mut sets = match (renderer.visible, renderer.shadows) {
            (true, true) => RenderSets::MAIN | RenderSets::SHADOW_CASTERS,
            (true, false) => RenderSets::MAIN,
            (false, _) => RenderSets::NONE,
        };
        for name in &renderer.sets {
            match scene.render_set(name) {
                Ok(set) => sets = sets | set,
                Err(error) => tracing::error!("{}: {error}", source.world.path_of(entity)),
            }
        }
        let (model, stretch) = uploader.shape(shape);
        let material = renderer.material.as_ref().map(|material| uploader.material(Some(material)));
        if model.is_loading || material.as_ref().is_some_and(|material| material.is_loading) {
            self.waiting.insert(entity);
            return;
        }
        let chosen = material.as_ref().and_then(|material| material.materials.first().copied());
        let pose = stretched(source.pose(place), stretch);
        let objects = model.parts.iter().map(|&(mesh, own, within)| {
            Object::new(mesh, chosen.unwrap_or(own), pose * within).with_sets(sets)
        });
        let objects: Vec<_> = objects.map(|object| scene.add_object(object)).collect();
        let sole = matches!(model.parts[..], [(.., within)] if within == Affine3A::IDENTITY)
            .then(|| objects[0]);
        self.drawn[index] =
            Some(Drawn { entity, objects, sole, stretch, model, _material: material });
    }

    fn update_lights<L: Into<Light> + Clone + Send + Sync + 'static>(
        &mut self,
        source: Source<'_>,
        scene: &mut RenderScene,
        since: ChangeTick,
        moved_since: ChangeTick,
    ) {
        let world = source.world;
        let lost = world.removed_since::<L>(since).chain(world.removed_since::<Inactive>(since));
        let changed = world.read_filtered::<Entity, (Or<(Changed<L>, Changed<WorldTransform>, Added<Inactive>)>, With<L>)>();
        let shining = world.read_filtered::<(&L, Option<&WorldTransform>), Without<Inactive>>();
        let moved_back =
            (!shining.is_empty()).then(|| world.rewound_since::<WorldTransform>(since));
        let rewound = (world.rewound_since::<L>(since))
            .chain(world.rewound_since::<Inactive>(since))
            .chain(moved_back.into_iter().flatten().filter(|&entity| shining.contains(entity)));
        for entity in lost.chain(rewound).chain(changed.since(moved_since).iter()) {
            let key = (entity, TypeId::of::<L>());
            let Some((light, place)) = shining.get(entity) else {
                self.lights.remove(&key).map(|light| scene.remove_light(light));
                continue;
            };
            let pose = place.map_or(Affine3A::IDENTITY, |place| source.pose(place));
            match self.lights.get(&key) {
                Some(&id) => _ = scene.set_light(id, light.clone(), pose),
                None => _ = self.lights.insert(key, scene.add_light(light.clone(), pose)),
            }
        }
    }
}
