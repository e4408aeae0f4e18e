//! Convex parts that move as one.

use std::sync::Arc;

use windback_math::glam::DMat3;
use windback_math::{Aabb, DVec3, Mat3, Quat, Vec3};

use super::mass::spread;
use super::{Form, Mass, PLACES, Shape};
use crate::error::{Error, NOT_NEGATIVE, check, check_each};
use crate::narrow::Posed;
use crate::numeric::{Rotation, max};

/// A shape within a [compound](Shape::compound).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// Any shape that has volume. Another compound brings all its parts.
    pub shape: Shape,
    /// Of the shape's origin, in the compound's axes.
    pub position: Vec3,
    /// Of any length but 0.
    pub rotation: Quat,
    /// Its density over the collider's, from 10⁻⁶ to 10⁶. The default is 1.
    pub relative_density: f32,
    /// In place of the collider's.
    pub friction: Option<f32>,
    /// In place of the collider's.
    pub restitution: Option<f32>,
}

impl Part {
    /// At the compound's origin, and of the collider's material.
    pub fn new(shape: Shape) -> Self {
        let (position, rotation) = (Vec3::ZERO, Quat::IDENTITY);
        Self { shape, position, rotation, relative_density: 1.0, friction: None, restitution: None }
    }

    /// Sets [`position`](Self::position).
    #[must_use]
    pub fn with_position(self, position: Vec3) -> Self {
        Self { position, ..self }
    }

    /// Sets [`rotation`](Self::rotation).
    #[must_use]
    pub fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Sets [`relative_density`](Self::relative_density).
    #[must_use]
    pub fn with_relative_density(self, relative_density: f32) -> Self {
        Self { relative_density, ..self }
    }

    /// Sets [`friction`](Self::friction).
    #[must_use]
    pub fn with_friction(self, friction: f32) -> Self {
        Self { friction: Some(friction), ..self }
    }

    /// Sets [`restitution`](Self::restitution).
    #[must_use]
    pub fn with_restitution(self, restitution: f32) -> Self {
        Self { restitution: Some(restitution), ..self }
    }

    pub(super) fn turn(&self) -> Rotation {
        Rotation::normalize(self.rotation).0
    }

    fn validate(&self) -> Result<(), Error> {
        check_each("Part.position", self.position, PLACES)?;
        check("the length of Part.rotation", Rotation::normalize(self.rotation).1, 1e-6..=1e6)?;
        check("Part.relative_density", self.relative_density, 1e-6..=1e6)?;
        check("Part.friction", self.friction.unwrap_or(0.0), NOT_NEGATIVE)?;
        check("Part.restitution", self.restitution.unwrap_or(0.0), 0.0..=1.0)?;
        let rule = "a plane, a mesh or a height field cannot be part of a compound";
        self.shape.has_volume().then_some(()).ok_or(Error::UnsupportedShape(rule))
    }

    /// A part of this part's compound, as a part of the whole.
    fn carry(&self, inner: &Self) -> Self {
        Self {
            shape: inner.shape.clone(),
            position: self.position + self.turn().rotate(inner.position),
            rotation: (self.turn() * inner.turn()).to_quat(),
            relative_density: self.relative_density * inner.relative_density,
            friction: inner.friction.or(self.friction),
            restitution: inner.restitution.or(self.restitution),
        }
    }

    /// The pose of its shape's mass frame, in the user's frame of the compound.
    fn mass_pose(&self) -> (Vec3, Mat3) {
        let (centre, turn) = self.shape.mass_frame().unwrap_or((Vec3::ZERO, Rotation::IDENTITY));
        (self.position + self.turn().rotate(centre), (self.turn() * turn).to_matrix())
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct Compound {
    /// All convex, and in the user's frame.
    pub(crate) parts: Vec<Part>,
    /// Of each part's mass frame, in the compound's.
    poses: Vec<(Vec3, Mat3)>,
    /// A binary tree of boxes, depth first.
    nodes: Vec<Node>,
    /// Whether any part has a curved surface.
    pub(crate) can_roll: bool,
    pub(super) lever: f32,
    pub(super) mass: Mass,
    /// In kilograms, at a collider's density of 1.
    pub(super) weight: f32,
}

// It holds no NaN. With `Eq`, `Arc` compares addresses before contents.
impl Eq for Compound {}

#[derive(Debug, PartialEq)]
struct Node {
    bounds: Aabb,
    /// The first node that is not under this one. If that is the next, this is a leaf.
    after: u32,
    /// A leaf's.
    part: u32,
}

impl Shape {
    /// Shapes that move as one body. They may overlap.
    ///
    /// # Errors
    /// If there are none, if one has no volume, or if a number of one is out of range.
    pub fn compound(parts: impl IntoIterator<Item = Part>) -> Result<Self, Error> {
        let mut convex = Vec::new();
        for part in parts {
            part.validate()?;
            match &part.shape.0 {
                Form::Compound(inner) => convex.extend(inner.parts.iter().map(|it| part.carry(it))),
                _ => convex.push(part),
            }
        }
        if convex.is_empty() {
            return Err(Error::UnsupportedShape("a compound needs at least one part"));
        }
        convex.iter().try_for_each(Part::validate)?;
        Ok(Self(Form::Compound(Arc::new(Compound::new(convex)))))
    }
}

impl Compound {
    fn new(parts: Vec<Part>) -> Self {
        let mut poses: Vec<(Vec3, Mat3)> = parts.iter().map(Part::mass_pose).collect();
        let weigh = |part: &Part| f64::from(part.shape.volume()) * f64::from(part.relative_density);
        let weight: f64 = parts.iter().map(weigh).sum();
        let shares = || parts.iter().zip(&poses).map(|(it, pose)| (it, weigh(it) / weight, pose));
        let centre: DVec3 = shares().map(|(_, share, pose)| pose.0.as_dvec3() * share).sum();
        let tensor = shares().fold(DMat3::ZERO, |sum, (part, share, (position, axes))| {
            let (axes, own) = (axes.as_dmat3(), part.shape.unit_inertia().as_dvec3());
            let own = axes * DMat3::from_diagonal(own) * axes.transpose();
            sum + (own + spread(position.as_dvec3() - centre)) * share
        });
        let volume = parts.iter().map(|part| f64::from(part.shape.volume())).sum();
        let mass = Mass::new(volume, centre, tensor);

        let (centre, principal) = mass.pose();
        let (mut lever, mut leaves) = (0.0, Vec::new());
        for ((index, part), (position, axes)) in (0..).zip(&parts).zip(&mut poses) {
            *position = principal.transpose() * (*position - centre);
            *axes = principal.transpose() * *axes;
            let Aabb { min: low, max: high } = part.shape.bounds(axes);
            leaves.push((Aabb::new(low + *position, high + *position), index));
            lever = max(lever, position.length() + part.shape.lever() + part.shape.skin());
        }
        let mut nodes = Vec::new();
        branch(&mut leaves, &mut nodes);
        let can_roll = parts.iter().any(|part| part.shape.skin() > 0.0);
        Self { parts, poses, nodes, can_roll, lever, mass, weight: weight as f32 }
    }

    pub(super) fn bounds(&self) -> Aabb {
        self.nodes[0].bounds
    }

    pub(super) fn tight_bounds(&self, axes: &Mat3) -> Aabb {
        (0..self.parts.len() as u32).fold(Aabb::EMPTY, |all, index| {
            let part = self.part(index, axes, Vec3::ZERO);
            let Aabb { min, max } = part.convex.tight_bounds(&part.axes);
            all.union(&Aabb::new(min + part.position, max + part.position))
        })
    }

    /// One part, when the compound is at a pose.
    #[inline]
    pub(crate) fn part(&self, index: u32, axes: &Mat3, position: Vec3) -> Posed<'_> {
        let (own_position, own_axes) = self.poses[index as usize];
        Posed {
            convex: self.parts[index as usize].shape.as_convex().expect("parts are convex"),
            axes: *axes * own_axes,
            position: position + *axes * own_position,
        }
    }

    /// The parts whose bounds meet a box in the compound's own frame.
    #[inline]
    pub(crate) fn in_box(&self, region: Aabb) -> impl Iterator<Item = u32> {
        let mut next = 0;
        std::iter::from_fn(move || {
            loop {
                let node = self.nodes.get(next as usize)?;
                let meets = node.bounds.intersects(&region);
                next = if meets { next + 1 } else { node.after };
                if meets && next == node.after {
                    return Some(node.part);
                }
            }
        })
    }
}

/// Adds the tree over some parts' bounds, halving them along the axis of their widest spread.
fn branch(leaves: &mut [(Aabb, u32)], nodes: &mut Vec<Node>) {
    let here = nodes.len();
    let bounds = leaves.iter().fold(Aabb::EMPTY, |all, leaf| all.union(&leaf.0));
    nodes.push(Node { bounds, after: 0, part: leaves[0].1 });
    if leaves.len() > 1 {
        let centres = Aabb::from_points(leaves.iter().map(|leaf| leaf.0.center()));
        let axis = centres.size().max_position();
        let place = |leaf: &(Aabb, u32)| leaf.0.center()[axis] + 0.0;
        leaves.sort_by(|a, b| place(a).total_cmp(&place(b)));
        let (low, high) = leaves.split_at_mut(leaves.len() / 2);
        branch(low, nodes);
        branch(high, nodes);
    }
    nodes[here].after = nodes.len() as u32;
}
