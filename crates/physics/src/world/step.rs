//! The order of a step.

use std::mem::take;

use windback_math::Vec3;
use windback_tasks::TaskPool;

use super::PhysicsWorld;
use crate::bodies::Presence;
use crate::error::check;
use crate::solver::Crew;
use crate::{Collision, CollisionKind, Error, SetAside, broad};

/// With fewer moving bodies than this, waking other threads costs more than they save.
const FEWEST_FOR_THREADS: usize = 200;

impl PhysicsWorld {
    /// Advances the world by `dt` seconds, from a microsecond to a second. Keep it the same from
    /// step to step, and near 1/60. The result does not depend on `pool`.
    pub fn step(&mut self, dt: f32, pool: &TaskPool) -> Result<(), Error> {
        check("dt", dt, 1e-6..=1.0)?;
        self.collisions.clear();
        self.set_aside.clear();
        self.broken_joints.clear();
        self.strays.forget();
        self.sensors.begin_step(&self.bodies);
        self.steer(dt);
        let rides = self.begin_rides();
        self.rouse(self.bodies.changed.clone());

        let inline = TaskPool::inline();
        let pool = if self.bodies.moving.len() < FEWEST_FOR_THREADS { &inline } else { pool };
        Crew::gather(pool, |crew| self.simulate(dt, crew));

        for slot in take(&mut self.pushes).into_keys() {
            self.bodies.derive(slot as usize);
        }
        for (slot, pose) in take(&mut self.targets) {
            if self.bodies.records[slot as usize].kind().is_some() {
                self.bodies.place(slot as usize, pose);
                self.arrived.push(slot);
            }
        }
        self.end_rides(&rides, dt);
        self.joints.break_overloaded(&mut self.bodies, &mut self.broken_joints);
        self.lull();
        self.set_aside.sort_unstable_by_key(|aside| aside.body);
        order(&mut self.collisions);
        self.sense();
        Ok(())
    }

    fn simulate(&mut self, dt: f32, crew: &Crew) {
        self.attract(None, dt, crew);
        for (&slot, &(force, torque)) in &self.pushes {
            let rigid = &mut self.bodies.rigids[slot as usize];
            if rigid.inverse_mass > 0.0 {
                rigid.acceleration += force * rigid.inverse_mass;
                rigid.torque += torque * rigid.inverse_mass;
            }
        }
        let gravity = self.settings.gravity;
        // Caught before they touch anything, runaway bodies do not spoil their neighbours.
        let doomed = broad::foresee(&mut self.bodies, &self.broad_phase, gravity, dt, crew);
        self.put_aside(doomed);
        let Self { bodies, broad_phase, contacts, joints, collisions, .. } = self;
        contacts.update(bodies, broad_phase, joints, dt, crew, collisions);
        // An island that has been reached takes part in this very step.
        let mut reached = self.rouse(Vec::new());
        while self.contacts.wake_unparked(&mut self.bodies) {
            reached.append(&mut self.rouse(Vec::new()));
        }
        reached.sort_unstable();
        self.attract(Some(&reached), dt, crew);
        let Self { settings, bodies, contacts, joints, solver, .. } = self;
        contacts.park_idle(bodies);
        joints.refresh(bodies);
        let findings = solver.0.solve(bodies, contacts, joints, settings, dt, crew);
        self.hold_back(&findings.swerves, crew);
        self.collisions.extend(self.contacts.collisions(&findings.changed, &self.bodies));
        self.put_aside(findings.failed);
    }

    /// Gives kinematic bodies the velocities that take them to their targets.
    fn steer(&mut self, dt: f32) {
        for slot in self.arrived.drain(..) {
            let rigid = &mut self.bodies.rigids[slot as usize];
            (rigid.velocity, rigid.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
        }
        for (&slot, target) in &self.targets {
            if self.bodies.records[slot as usize].kind().is_some() {
                let target = target.of_mass(self.bodies.solids[slot as usize].mass_frame());
                let rigid = &mut self.bodies.rigids[slot as usize];
                rigid.velocity = rigid.pose().offset_to(&target) / dt;
                rigid.angular_velocity =
                    target.rotation.since(rigid.rotation).to_scaled_axis() / dt;
                if (rigid.velocity, rigid.angular_velocity) != (Vec3::ZERO, Vec3::ZERO) {
                    self.bodies.wake(slot as usize);
                }
            }
        }
    }

    fn put_aside(&mut self, mut slots: Vec<u32>) {
        slots.sort_unstable();
        for slot in slots.into_iter().map(|slot| slot as usize) {
            self.bodies.set_presence(slot, Presence::SetAside);
            self.joints.note_change(slot);
            let user_data = self.bodies.records[slot].user_data;
            self.set_aside.push(SetAside { body: self.bodies.id(slot), user_data });
        }
    }
}

/// Sorts events, and drops those of pairs that were made afresh but never ceased to touch.
fn order(collisions: &mut Vec<Collision>) {
    collisions.sort_unstable_by_key(|collision| (collision.bodies, collision.kind));
    let lasting = collisions.chunk_by(|a, b| a.bodies == b.bodies).filter(|pair| pair.len() == 1);
    let (ended, started): (Vec<Collision>, Vec<Collision>) =
        lasting.flatten().partition(|collision| collision.kind == CollisionKind::Ended);
    collisions.clear();
    collisions.extend(ended.into_iter().chain(started));
}
