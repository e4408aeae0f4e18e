//! What a character does to dynamic bodies: it pushes those in its way, and weighs on its ground.
//!
//! Both are forces over the next step. So the solver weighs them against friction and walls, and a
//! body that cannot move is neither shaken nor squeezed.

use windback_math::DVec3;

use super::ground::Ground;
use super::mover::Mover;
use super::nearby::Contact;
use super::place_of;
use crate::bodies::Rigid;

/// A body of under this share of the character's mass is pushed rather than climbed.
const LIGHT: f32 = 0.25;
/// A character weighs on a body as at most this many times the body's own mass, under which
/// contacts and joints stay firm.
const MOST_LOAD: f64 = 20.0;

/// A force at a point in world space.
pub(super) struct Push {
    pub(super) slot: usize,
    pub(super) force: DVec3,
    pub(super) point: DVec3,
}

impl Mover<'_> {
    /// Whether something that it walks into is to be pushed away, though it could be walked over.
    pub(super) fn yields(&self, hit: &Contact, ground: &Ground) -> bool {
        let rigid = &self.world.bodies.rigids[hit.slot];
        let is_pebble = f64::from(rigid.lever + rigid.skin) < 0.5 * self.nearby.figure.girth;
        rigid.inverse_mass * self.character.mass * LIGHT > 1.0
            && self.character.push_force > 0.0
            && hit.slot != ground.contact.slot
            && self.unyielding != Some(hit.slot)
            && (is_pebble || !self.is_walkable(hit.normal))
    }

    /// Pushes the bodies that it ran into towards its own speed. `wish` and `kept` are its velocity
    /// before and after they stopped it, in a frame that moves at `frame`. It keeps as much more as
    /// they will have.
    pub(super) fn push_hits(
        &self,
        wish: DVec3,
        kept: &mut DVec3,
        frame: DVec3,
        dt: f64,
    ) -> Vec<Push> {
        let mut pushes: Vec<Push> = Vec::new();
        for hit in &self.hits {
            let (slot, rigid) = (hit.slot, &self.world.bodies.rigids[hit.slot]);
            let is_ground = self.ground.is_some_and(|ground| ground.contact.slot == slot);
            if rigid.inverse_mass == 0.0 || is_ground || pushes.iter().any(|it| it.slot == slot) {
                continue;
            }
            let mut point = self.nearby.origin + hit.point;
            let mut direction = -hit.normal;
            if direction.dot(self.up) < self.level {
                // Level with the body's centre, as hands would, so that a crate slides upright.
                let Some(level) = self.flat(direction).try_normalize() else { continue };
                direction = level;
                point += self.up * (place_of(rigid) - point).dot(self.up);
            }
            let speed = (super::velocity_at(rigid, point) - frame).dot(direction);
            let (lag, give) = (wish.dot(direction) - speed, give(rigid, point, direction));
            let most = f64::from(self.character.push_force);
            let force = (lag / (give * dt)).clamp(0.0, most);
            let reached = (speed + force * give * dt).min(wish.dot(direction));
            if reached > 0.0 && reached > kept.dot(direction) {
                *kept += direction * (reached - kept.dot(direction));
            }
            if force > 0.0 {
                pushes.push(Push { slot, force: direction * force, point });
            }
        }
        pushes
    }

    /// Its weight on dynamic ground, if that is what it has.
    ///
    /// A plain force would throw a light body down faster than the character could fall. So the
    /// character is a mass that meets the ground in each move, and that goes up at `rise` after it.
    pub(super) fn weigh(&self, rise: &mut Option<f64>, dt: f64) -> Option<Push> {
        let before = rise.take();
        let contact = self.ground?.contact;
        let rigid = &self.world.bodies.rigids[contact.slot];
        if rigid.inverse_mass == 0.0 || self.character.mass == 0.0 {
            return None;
        }
        let mass = f64::from(self.character.mass).min(MOST_LOAD / f64::from(rigid.inverse_mass));
        let point = self.nearby.origin + contact.point;
        let gravity = f64::from(self.world.gravity_at(point.as_vec3()).ok()?.length());
        let ground_rise = self.velocity_of(&contact).dot(self.up);
        let falling = before.unwrap_or(ground_rise) - gravity * dt;
        let impulse = (ground_rise - falling) / (1.0 / mass + give(rigid, point, self.up));
        // Ground that drops away takes the character with it, rather than being held back.
        *rise = Some(if impulse > 0.0 { falling + impulse / mass } else { ground_rise });
        (impulse > 0.0).then(|| Push {
            slot: contact.slot,
            force: self.up * (-impulse / dt),
            point,
        })
    }
}

/// The speed that a point of a free body gains along a direction, from a unit impulse along it.
fn give(rigid: &Rigid, point: DVec3, direction: DVec3) -> f64 {
    let lever = (point - place_of(rigid)).cross(direction).as_vec3();
    f64::from(rigid.inverse_mass + rigid.spin_from(lever).dot(lever))
}
