//! Moving on the ground.

use windback_math::DVec3;

use super::ground::{Ground, SHEER};
use super::mover::Mover;
use super::nearby::Contact;
use super::planes::{MOST_SLIDES, Normals, slide};

/// In girths: the longest way between two looks for the ground. So a walk takes the same path
/// over stairs and hills at any speed.
const STRIDE: f64 = 0.5;
/// Beyond this many in a move, strides grow longer.
const MOST_STRIDES: f64 = 64.0;

impl Mover<'_> {
    /// Walks at a level velocity until the time is up or the ground ends. Gives what is left of the
    /// velocity and of the time.
    pub(super) fn walk(&mut self, velocity: DVec3, time: f64) -> (DVec3, f64) {
        if self.is_nothing(velocity * time) {
            return (velocity, 0.0);
        }
        let strides = velocity.length() * time / (STRIDE * self.nearby.figure.girth);
        let strides = strides.ceil().clamp(1.0, MOST_STRIDES);
        let (each, mut kept) = (time / strides, velocity);
        for taken in 0..strides as u32 {
            let Some(ground) = self.ground else { return (kept, time - each * f64::from(taken)) };
            let start = self.position;
            self.corners.extend((taken > 0).then_some(start));
            kept = self.stride(ground, velocity * each, true) / each;
            if self.is_nothing(self.position - start) {
                break;
            }
        }
        (kept, 0.0)
    }

    /// Goes along the ground and settles on it again. Gives what walls leave of the wish.
    fn stride(&mut self, ground: Ground, wish: DVec3, may_climb: bool) -> DVec3 {
        let (start, up) = (self.position, self.up);
        let (mut floors, mut walls) = (Normals::default(), Normals::default());
        floors.add(if ground.is_perched { up } else { ground.contact.normal });
        let (mut left, mut kept, mut has_climbed) = (1.0, wish, false);
        for _ in 0..MOST_SLIDES {
            let floor;
            (kept, floor) = self.between(wish, &floors, &walls);
            let motion = (kept - up * (kept.dot(floor) / floor.dot(up))) * left;
            if self.is_nothing(motion) {
                break;
            }
            let Some((time, hit)) = self.advance(motion) else { break };
            left *= 1.0 - time;
            let yields = self.yields(&hit, &ground);
            let is_floor = self.is_walkable(hit.normal) && !yields;
            if !self.is_slight(motion * time) {
                walls.clear();
                floors.clear();
                floors.add(if is_floor { hit.normal } else { floor });
            } else if is_floor && !floors.add(hit.normal) {
                break;
            }
            if !is_floor && !yields && may_climb && self.climb(&hit) {
                has_climbed = true;
                walls.clear();
                floors.clear();
                floors.add(up);
                continue;
            }
            self.note(hit);
            if !is_floor && !walls.add(hit.normal) {
                break;
            }
        }
        if self.position == start {
            return kept;
        }
        self.ground = self.follow(&ground, start, wish.length());
        // A walker that slips back would only come again, and so shake.
        let has_gained = (self.position - start).dot(wish) > 0.0;
        let is_sound = if self.ground.is_some() { has_gained } else { !has_climbed };
        if is_sound {
            return kept;
        }
        (self.position, self.ground) = (start, Some(ground));
        if has_climbed { self.stride(ground, wish, false) } else { DVec3::ZERO }
    }

    /// The level motion nearest to `wish` that, when raised onto one of the floors, goes into no
    /// other floor and no wall; and that floor.
    fn between(&self, wish: DVec3, floors: &Normals, walls: &Normals) -> (DVec3, DVec3) {
        let on = |floor: DVec3| {
            // Seen from above, a surface stops a walker along its crease with the floor.
            let across_crease = |normal: DVec3| {
                let across = normal - floor * (normal.dot(self.up) / floor.dot(self.up));
                (across.length_squared() > 1e-12).then(|| self.flat(across).normalize())
            };
            (slide(wish, floors.iter().chain(walls.iter()).filter_map(across_crease)), floor)
        };
        let longer = |a: (DVec3, DVec3), b: (DVec3, DVec3)| {
            if b.0.length_squared() > a.0.length_squared() { b } else { a }
        };
        floors.iter().map(on).reduce(longer).unwrap_or((wish, self.up))
    }

    /// Rises until its foot is level with the top of a step that it has run into, if it is one.
    fn climb(&mut self, hit: &Contact) -> bool {
        if hit.normal.dot(self.up) < -SHEER {
            return false;
        }
        let Some(top) = self.top_of_step(hit) else { return false };
        let slop = self.nearby.slop;
        let above_center = (top.point - self.position).dot(self.up);
        let rise = above_center + self.nearby.figure.half_height + slop;
        if rise <= 2.0 * slop {
            return false;
        }
        // Under a low ceiling, part of the way may be enough.
        self.advance(self.up * rise).is_none_or(|(time, _)| rise * time > 2.0 * slop)
    }

    /// Finds the ground again after a stride of some length from `start`.
    fn follow(&mut self, old: &Ground, start: DVec3, length: f64) -> Option<Ground> {
        let character = &self.character;
        let (snap, step) = (f64::from(character.snap_distance), f64::from(character.step_height));
        let drop = if old.is_perched { snap.max(step) } else { snap } + f64::from(character.skin);
        let risen = (self.position - start).dot(self.up);
        let aloft = self.position;
        let ground =
            self.settle(drop + risen.max(0.0), length + 0.25 * self.nearby.figure.girth)?;
        // On a ledge the round bottom has sunk already, so its own drop is less than the ground's.
        let steepest = (1.0 - self.level * self.level).sqrt() / self.level;
        let by_slope = if risen < 0.0 && old.contact.normal.dot(ground.contact.normal) > 0.99 {
            length * steepest
        } else {
            0.0
        };
        let fallen = (old.contact.point - ground.contact.point).dot(self.up);
        if fallen > drop + by_slope && !self.is_slight((self.position - aloft) * 0.01) {
            self.position = aloft;
            return None;
        }
        Some(ground)
    }
}
