use std::fmt;

use crate::bodies::{Bodies, Presence};
use crate::parameters::setters;
use crate::{BodyId, BodyKind, Shape};

/// Which bodies a query sees. The default is all of them but sensors.
///
/// No query sees a body that has no shape or is set aside.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Filter<'a> {
    /// A body must be in one of these [layers](crate::Collider::layers). Its own mask plays no part.
    pub mask: u32,
    /// Whether static bodies count.
    pub statics: bool,
    /// Whether kinematic bodies count.
    pub kinematics: bool,
    /// Whether dynamic bodies count.
    pub dynamics: bool,
    /// Whether sensors count.
    pub sensors: bool,
    /// A body to pass by, such as the one that asks.
    pub excluded: Option<BodyId>,
    /// Has the last word, given a body's handle and user data. It is asked in no fixed order, about
    /// bodies that may then be missed, and perhaps twice about one.
    pub predicate: Option<&'a dyn Fn(BodyId, u64) -> bool>,
}

impl Default for Filter<'_> {
    fn default() -> Self {
        Self {
            mask: u32::MAX,
            statics: true,
            kinematics: true,
            dynamics: true,
            sensors: false,
            excluded: None,
            predicate: None,
        }
    }
}

impl<'a> Filter<'a> {
    setters! {
        with_mask => mask: u32,
        with_statics => statics: bool,
        with_kinematics => kinematics: bool,
        with_dynamics => dynamics: bool,
        with_sensors => sensors: bool,
    }

    setters! {
        some:
        with_excluded => excluded: BodyId,
        with_predicate => predicate: &'a dyn Fn(BodyId, u64) -> bool,
    }

    /// The shape of the body in a slot, if it passes.
    #[inline]
    pub(crate) fn admit<'b>(&self, bodies: &'b Bodies, slot: usize) -> Option<&'b Shape> {
        let (record, solid) = (&bodies.records[slot], &bodies.solids[slot]);
        let of_kind = match record.kind() {
            Some(BodyKind::Dynamic) => self.dynamics,
            Some(BodyKind::Kinematic) => self.kinematics,
            None => self.statics && record.presence == Presence::Simulated,
        };
        let passes = of_kind
            && solid.collider.layers & self.mask != 0
            && (self.sensors || !solid.collider.sensor)
            && self.excluded != Some(bodies.id(slot));
        let shape = solid.shape.as_ref().filter(|_| passes)?;
        self.predicate
            .is_none_or(|wanted| wanted(bodies.id(slot), record.user_data))
            .then_some(shape)
    }
}

impl fmt::Debug for Filter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Filter")
            .field("mask", &self.mask)
            .field("statics", &self.statics)
            .field("kinematics", &self.kinematics)
            .field("dynamics", &self.dynamics)
            .field("sensors", &self.sensors)
            .field("excluded", &self.excluded)
            .field("predicate", &self.predicate.map(|_| ..))
            .finish()
    }
}
