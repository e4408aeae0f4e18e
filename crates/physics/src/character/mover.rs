//! A character in the middle of a move.

use windback_math::{DVec3, scalar};

use super::figure::Figure;
use super::ground::Ground;
use super::nearby::{Contact, Nearby};
use super::planes::{MOST_SLIDES, Normals, slide};
use super::{Character, Touch, velocity_at};
use crate::PhysicsWorld;

/// The share of the skin that a character may sink into things, as if it only touched them.
const SLOP: f64 = 0.01;
/// In slops: how near a thing must be to hold a character up.
const TOUCHING: f64 = 10.0;

pub(super) struct Mover<'a> {
    pub(super) world: &'a PhysicsWorld,
    pub(super) character: Character,
    pub(super) nearby: Nearby<'a>,
    /// Of unit length.
    pub(super) up: DVec3,
    /// The least that the normal of walkable ground goes along `up`.
    pub(super) level: f64,
    /// From where it began.
    pub(super) position: DVec3,
    pub(super) ground: Option<Ground>,
    /// What it has run into.
    pub(super) hits: Vec<Contact>,
    /// Where its path has turned, for sensors.
    pub(super) corners: Vec<DVec3>,
    /// What it touched when it last looked around.
    pub(super) contacts: Vec<Contact>,
    /// How fast it was going down a steep slope at the end of the last move.
    pub(super) slip: f64,
    /// The slot of a light body that would not be pushed, so may be climbed.
    pub(super) unyielding: Option<usize>,
}

impl<'a> Mover<'a> {
    pub(super) fn new(
        world: &'a PhysicsWorld,
        slot: usize,
        character: &Character,
        figure: Figure,
    ) -> Self {
        Self {
            world,
            character: *character,
            nearby: Nearby::new(world, slot, figure, SLOP * f64::from(character.skin)),
            up: character.up.as_dvec3().normalize(),
            // Ground built at the very limit is walkable, however it was rounded.
            level: f64::from(scalar::cos(character.max_slope)) - 1e-5,
            position: DVec3::ZERO,
            ground: None,
            hits: Vec::new(),
            corners: Vec::new(),
            contacts: Vec::new(),
            slip: 0.0,
            unyielding: None,
        }
    }

    pub(super) fn is_walkable(&self, normal: DVec3) -> bool {
        normal.dot(self.up) >= self.level
    }

    /// The part of a vector that is across `up`.
    pub(super) fn flat(&self, vector: DVec3) -> DVec3 {
        vector - self.up * vector.dot(self.up)
    }

    pub(super) fn look_around(&mut self) {
        self.contacts.clear();
        self.nearby.contacts(self.position, TOUCHING * self.nearby.slop, &mut self.contacts);
    }

    /// Goes as far along a motion as is free. Gives the share that it was, and what stopped it.
    pub(super) fn advance(&mut self, motion: DVec3) -> Option<(f64, Contact)> {
        let hit = self.nearby.sweep(self.position, motion);
        self.position += motion * hit.map_or(1.0, |(time, _)| time);
        hit
    }

    /// Whether a motion is so short that what hemmed the character in before it still does.
    pub(super) fn is_slight(&self, motion: DVec3) -> bool {
        motion.length_squared() <= self.nearby.slop * self.nearby.slop
    }

    /// Whether a motion is no more than rounding.
    pub(super) fn is_nothing(&self, motion: DVec3) -> bool {
        self.is_slight(motion * 1e4)
    }

    /// Is moved by something else, sliding along the obstacles that `blocks` whatever their slope.
    pub(super) fn shift(&mut self, mut wish: DVec3, blocks: &dyn Fn(usize, f64) -> bool) {
        let mut normals = Normals::default();
        for _ in 0..MOST_SLIDES {
            let motion = slide(wish, normals.iter());
            let Some((time, hit)) = self.nearby.sweep_against(self.position, motion, blocks) else {
                self.position += motion;
                return;
            };
            self.position += motion * time;
            wish *= 1.0 - time;
            if !self.is_slight(motion * time) {
                normals.clear();
            }
            if !normals.add(hit.normal) {
                return;
            }
        }
    }

    pub(super) fn note(&mut self, hit: Contact) {
        let is_same = |it: &Contact| it.slot == hit.slot && it.normal.dot(hit.normal) > 0.9999;
        if !self.hits.iter().any(is_same) {
            self.hits.push(hit);
        }
    }

    /// Of the point of a body where a contact is.
    pub(super) fn velocity_of(&self, contact: &Contact) -> DVec3 {
        velocity_at(&self.world.bodies.rigids[contact.slot], self.nearby.origin + contact.point)
    }

    pub(super) fn touch(&self, contact: &Contact) -> Touch {
        Touch {
            body: self.world.bodies.id(contact.slot),
            user_data: self.world.bodies.records[contact.slot].user_data,
            point: (self.nearby.origin + contact.point).as_vec3(),
            normal: contact.normal.as_vec3(),
            velocity: self.velocity_of(contact).as_vec3(),
        }
    }
}
