//! What the world keeps of each character between moves.

use std::collections::BTreeMap;

use windback_math::DVec3;

use super::{Character, place_of, turned};
use crate::BodyId;
use crate::bodies::Bodies;
use crate::numeric::Rotation;

/// By slot. It holds no place in the world, so a shift of the origin leaves it as it is.
#[derive(Clone, Debug, Default)]
pub(crate) struct Characters(pub(super) BTreeMap<u32, Memory>);

impl Characters {
    pub(super) fn contains(&self, slot: usize) -> bool {
        self.0.contains_key(&(slot as u32))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Memory {
    pub(super) id: BodyId,
    /// As of the last move.
    pub(super) character: Character,
    /// What is to carry it in the next step: its ground, or what it has just jumped from.
    pub(super) seat: Option<Seat>,
    /// The last move ended in the air, so the game's velocity is relative to the world.
    pub(super) is_airborne: bool,
    /// How fast it was going down a steep slope.
    pub(super) slip: f64,
    /// A body that it pushed in the last move, and in which direction.
    pub(super) pushed: Option<(BodyId, DVec3)>,
    /// On dynamic ground, how fast its mass was going up.
    pub(super) rise: Option<f64>,
}

/// A place on a body, in that body's frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seat {
    pub(super) body: BodyId,
    /// Of the character.
    center: DVec3,
    pub(super) contact: DVec3,
    /// The ground's normal, if the character has just landed. It has then had this step's share
    /// of the ground's motion already, in its own velocity, and is only kept on the surface.
    pub(super) landing: Option<DVec3>,
}

impl Seat {
    /// From two points in the world.
    pub(super) fn new(bodies: &Bodies, body: BodyId, center: DVec3, contact: DVec3) -> Self {
        let rigid = &bodies.rigids[body.slot as usize];
        let local = |point: DVec3| turned(rigid.rotation.inverse(), point - place_of(rigid));
        Self { body, center: local(center), contact: local(contact), landing: None }
    }

    /// From the character's centre to the contact, when the body has some rotation.
    pub(super) fn foot(&self, rotation: Rotation) -> DVec3 {
        turned(rotation, self.contact - self.center)
    }

    /// Whether a character is still here. It is not if either has been teleported.
    pub(super) fn holds(&self, bodies: &Bodies, center: DVec3, skin: f32) -> bool {
        bodies.slot(self.body).is_ok_and(|slot| {
            let rigid = &bodies.rigids[slot];
            let seat = place_of(rigid) + turned(rigid.rotation, self.center);
            seat.distance(center) <= 2.0 * f64::from(skin)
        })
    }
}
