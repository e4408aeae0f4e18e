//! What a node's `Shape` collides as.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};

use windback_physics::{Body, Collider, Error, Shape as Solid};

use super::parts::Part;
use crate::content::{HeightField, Model, Shape, model_of};
use crate::ecs::{Entity, With, World};
use crate::math::{Primitive, Vec3};
use crate::reflect::Reflect;
use crate::resources::{Ref, Resources};
use crate::scene::Tree;

/// Makes the `Mesh` shape beside it collide as its convex hull, which is quicker, and solid all
/// through. A dynamic body, and each part of one, is a hull without it.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hull;

const NO_SHAPE: &str = "a Collider needs a Shape beside it";

/// The solids made from models, so that the nodes which show one model share one.
#[derive(Clone, Default)]
pub(super) struct Solids {
    /// By the model's name, and whether it is a hull. Each lasts as long as its model.
    made: BTreeMap<(Box<str>, bool), (Weak<Model>, Solid)>,
    /// The bodies that are not made, or not changed, until a model arrives.
    waiting: BTreeSet<Entity>,
    /// What the models were last compared with, and its version.
    compared: Option<(Resources, u64)>,
}

impl Solids {
    /// An entity's own solid. If it `needs_volume`, a model gives its hull.
    pub(super) fn of(
        &mut self,
        world: &World,
        entity: Entity,
        scale: Vec3,
        needs_volume: bool,
    ) -> Result<Solid, String> {
        match world.get::<Shape>(entity).ok_or(NO_SHAPE)? {
            Shape::Mesh { source } => {
                let resources = world.singleton().ok_or("this world has no Resources")?;
                let solid =
                    self.of_model(resources, source, needs_volume || world.has::<Hull>(entity));
                solid?.scaled(scale).map_err(refusal)
            }
            simple => simple.primitive().map_or(Err(NO_SHAPE.into()), |it| of_primitive(it, scale)),
        }
    }

    /// Whether a model of an entity, or of a part of its body, is still on its way. If so, the entity
    /// is [`outdated`](Self::outdated) in the next tick.
    pub(super) fn must_wait(&mut self, world: &World, entity: Entity) -> bool {
        let is_missing = |node: Entity| {
            let source = world.get(node).and_then(Shape::model);
            source.is_some_and(|it| world.has::<Collider>(node) && model_of(world, it).is_none())
        };
        let has_missing_part = || {
            let mut missing = world.descendants(Some(entity)).filter(|&below| is_missing(below));
            missing.any(|below| Part::of(world, below).is_some_and(|part| part.body == entity))
        };
        let must_wait = world.singleton::<Resources>().is_some()
            && (is_missing(entity) || (world.has::<Body>(entity) && has_missing_part()));
        self.waiting.extend(must_wait.then_some(entity));
        must_wait
    }

    /// The entities that are waiting for a model, and those whose model has been reloaded.
    pub(super) fn outdated(&mut self, world: &World) -> BTreeSet<Entity> {
        let mut outdated = std::mem::take(&mut self.waiting);
        let Some(resources) = world.singleton::<Resources>() else { return outdated };
        let now = Some((resources.clone(), resources.version()));
        if std::mem::replace(&mut self.compared, now) == self.compared {
            return outdated;
        }
        let is_replaced = |source: &Ref<Model>| {
            let current = resources.peek(source).and_then(Result::ok);
            let current = current.as_ref().map_or_else(Weak::new, Arc::downgrade);
            let made = [false, true].map(|is_hull| self.made.get(&(source.name().into(), is_hull)));
            made.into_iter().flatten().any(|(old, _)| !old.ptr_eq(&current))
        };
        let solid = world.read_filtered::<(Entity, &Shape), With<Collider>>().iter();
        let replaced = solid.filter(|(_, shape)| shape.model().is_some_and(is_replaced));
        outdated.extend(replaced.map(|(entity, _)| entity));
        outdated
    }

    pub(super) fn forget_unused(&mut self) {
        self.made.retain(|_, (model, _)| model.strong_count() > 0);
    }

    fn of_model(
        &mut self,
        resources: &Resources,
        source: &Ref<Model>,
        is_hull: bool,
    ) -> Result<Solid, String> {
        let model = resources.get(source).map_err(|error| error.to_string())?;
        let (key, made_from) = ((source.name().into(), is_hull), Arc::downgrade(&model));
        if let Some((_, solid)) = self.made.get(&key).filter(|(old, _)| old.ptr_eq(&made_from)) {
            return Ok(solid.clone());
        }
        let solid = if is_hull {
            let corners = model.parts.iter().flat_map(|part| part.triangles()).flatten();
            Solid::convex_hull(&corners.collect::<Vec<_>>())
        } else if let Ok(field) = resources.get(&source.cast::<HeightField>()) {
            let (columns, rows) = (field.columns() as usize, field.rows() as usize);
            Solid::height_field(columns, rows, field.heights(), field.cell())
        } else {
            triangles(&model)
        };
        let solid = solid.map_err(refusal)?;
        self.made.insert(key, (made_from, solid.clone()));
        Ok(solid)
    }
}

pub(super) fn of_primitive(primitive: Primitive, scale: Vec3) -> Result<Solid, String> {
    Solid::new(primitive, scale).map_err(refusal)
}

pub(super) fn refusal(error: Error) -> String {
    format!("its Shape cannot collide: {error}")
}

fn triangles(model: &Model) -> Result<Solid, Error> {
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for part in &model.parts {
        let first = vertices.len() as u32;
        vertices.extend(part.positions());
        indices.extend(part.triangle_indices().map(|corners| corners.map(|corner| first + corner)));
    }
    Solid::mesh(vertices, indices)
}
