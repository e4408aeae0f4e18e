//! The character controller: a kinematic capsule or ellipsoid that is swept through the world.
//!
//! A move gathers the triangles and convex solids around it once (`nearby`), leaves any that overlap
//! it (`escape`), and then walks (`walk`, `ground`) or flies (`fly`), sliding along what it meets
//! (`planes`). The step carries and shoves it (`ride`). All of it is in `f64`, from where the move
//! began, and every change of position is swept.

mod escape;
mod figure;
mod fly;
mod ground;
mod memory;
mod moved;
mod mover;
mod nearby;
mod obstacle;
mod parameters;
mod planes;
mod push;
mod ride;
mod travel;
mod triangle;
mod walk;

use windback_math::{DVec3, Vec3};

use self::figure::Figure;
pub(crate) use self::memory::Characters;
use self::memory::Seat;
pub use self::moved::{Moved, Touch};
use self::mover::Mover;
pub use self::parameters::Character;
use crate::bodies::{Change, Rigid};
use crate::error::{check, check_each};
use crate::numeric::Rotation;
use crate::parameters::WITHIN_LIMIT;
use crate::{BodyId, BodyKind, Error, PhysicsWorld};

impl PhysicsWorld {
    /// Moves a character at a velocity for `dt` seconds, at once, as far as the world allows. Call
    /// it once for each [`step`](Self::step), before or after.
    ///
    /// A character is any kinematic body whose shape is a capsule, an ellipsoid or a sphere. Gravity
    /// and jumps are part of the velocity: with any upward part it leaves the ground. Give each move
    /// the [`velocity`](Moved::velocity) that the last one left, changed as the game sees fit.
    ///
    /// ```
    /// # use windback_physics::*;
    /// let mut world = PhysicsWorld::default();
    /// world.add(BodyDescriptor::fixed(Shape::cuboid(Vec3::new(50.0, 1.0, 50.0))?))?;
    /// let person = BodyDescriptor::kinematic(Shape::capsule(0.4, 0.5)?);
    /// let person = world.add(person.with_position(Vec3::Y * 3.0))?;
    ///
    /// let (dt, pool) = (1.0 / 60.0, TaskPool::inline());
    /// let mut velocity = Vec3::X * 4.0;
    /// for _ in 0..60 {
    ///     velocity += world.settings().gravity * dt;
    ///     velocity = world.move_character(person, &Character::default(), velocity, dt)?.velocity;
    ///     world.step(dt, &pool)?;
    /// }
    /// assert!(world.state(person)?.position.distance(Vec3::new(4.0, 1.41, 0.0)) < 1e-3);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If the body is not such a one or is set aside, or if a number is out of range.
    pub fn move_character(
        &mut self,
        id: BodyId,
        character: &Character,
        velocity: Vec3,
        dt: f32,
    ) -> Result<Moved, Error> {
        let slot = self.bodies.slot(id)?;
        if self.bodies.records[slot].kind() != Some(BodyKind::Kinematic) {
            return Err(Error::WrongKind { body: id, needed: BodyKind::Kinematic });
        }
        character.validate()?;
        check_each("the character's velocity", velocity, WITHIN_LIMIT)?;
        check("dt", dt, 1e-6..=1.0)?;
        let rotation = upright(self.bodies.rigids[slot].rotation, character.up);
        let figure =
            Figure::new(self.bodies.solids[slot].shape.as_ref(), rotation, character.skin)?;

        let memory = self.characters.0.get(&id.slot).filter(|memory| memory.id == id);
        let mut mover = Mover::new(self, slot, character, figure);
        let outcome = mover.travel(id, memory, velocity.as_dvec3(), f64::from(dt));
        let position = mover.nearby.origin + mover.position;
        check_each("the character's new position", position.as_vec3(), WITHIN_LIMIT)?;

        let last = |is_wanted: &dyn Fn(f64) -> bool| {
            let hit = mover.hits.iter().rfind(|hit| is_wanted(hit.normal.dot(mover.up)));
            hit.map(|hit| mover.touch(hit))
        };
        let moved = Moved {
            position: position.as_vec3(),
            rotation: rotation.to_quat(),
            velocity: outcome.velocity.as_vec3(),
            ground: mover.ground.map(|ground| mover.touch(&ground.contact)),
            wall: last(&|upward| upward.abs() < mover.level),
            ceiling: last(&|upward| upward <= -mover.level),
            hits: mover.hits.iter().map(|hit| mover.touch(hit)).collect(),
            is_stuck: outcome.is_stuck,
        };
        let has_moved = mover.position != DVec3::ZERO;
        let (origin, corners) = (mover.nearby.origin, mover.corners);

        let mut from = origin.as_vec3();
        for to in corners.iter().map(|&it| origin + it).chain(has_moved.then_some(position)) {
            self.sensors.note_path(slot, from, to.as_vec3());
            from = to.as_vec3();
        }
        self.set_velocity(id, Vec3::ZERO, Vec3::ZERO)?;
        if has_moved || rotation != self.bodies.rigids[slot].rotation {
            self.put_character(slot, position, rotation);
        }
        for push in outcome.pushes {
            let arm = push.point - place_of(&self.bodies.rigids[push.slot]);
            let body = self.bodies.id(push.slot);
            // The bodies are dynamic, and the forces are bounded.
            _ = self.apply_force(body, push.force.as_vec3());
            _ = self.apply_torque(body, arm.cross(push.force).as_vec3());
        }
        self.characters.0.insert(id.slot, outcome.memory);
        Ok(moved)
    }

    /// Like `set_pose`, but to all the precision that a body has.
    fn put_character(&mut self, slot: usize, position: DVec3, rotation: Rotation) {
        let rigid = &mut self.bodies.rigids[slot];
        (rigid.position, rigid.rotation) = (position.as_vec3(), rotation);
        rigid.position_low = (position - rigid.position.as_dvec3()).as_vec3();
        self.bodies.mark(slot, Change::Edited);
        self.show_to_queries(slot);
    }
}

/// A rotation after the shortest turn that brings its Y to `up`.
fn upright(rotation: Rotation, up: Vec3) -> Rotation {
    let (from, to) = (turned(rotation, DVec3::Y), up.as_dvec3().normalize());
    if from.distance_squared(to) < 1e-12 {
        return rotation;
    }
    // Upside down, every way round is as short: it rolls, and faces as it did.
    let halfway = if from.dot(to) > 1e-12 - 1.0 { from + to } else { turned(rotation, DVec3::X) };
    let halfway = halfway.normalize();
    let turn = Rotation { xyz: from.cross(halfway).as_vec3(), w: from.dot(halfway) as f32 };
    Rotation::normalize((turn * rotation).to_quat()).0
}

fn place_of(rigid: &Rigid) -> DVec3 {
    rigid.position.as_dvec3() + rigid.position_low.as_dvec3()
}

fn velocity_at(rigid: &Rigid, point: DVec3) -> DVec3 {
    rigid.velocity.as_dvec3() + rigid.angular_velocity.as_dvec3().cross(point - place_of(rigid))
}

/// Keeps the vector's length, which a quaternion that was normalised in `f32` would not quite.
fn turned(rotation: Rotation, vector: DVec3) -> DVec3 {
    let (axis, w) = (rotation.xyz.as_dvec3(), f64::from(rotation.w));
    let twice = axis.cross(vector) * (2.0 / (axis.length_squared() + w * w));
    vector + twice * w + axis.cross(twice)
}
