//! A mover's step: give way to walls that travel, get out of overlap, slide, and find the floor.

mod escape;
mod level;
mod moved;
mod push;
mod stairs;

use windback_math::{DVec2, Vec2};

use self::level::Level;
pub use self::moved::{Moved2d, Side2d, Touch2d};
use super::Mover2d;
use super::geometry::{Region, Sweep};
use super::nearby::{Nearby, Scope, Stop};
use super::slot::Slot;
use super::world::{Key2d, World2d};
use crate::error::{Error, check};
use crate::parameters::WITHIN_LIMIT;

/// The most surfaces that one slide meets. What is left of the motion then is dropped.
const MOST_SLIDES: usize = 24;

#[derive(Clone, Debug)]
pub(super) struct Drive<K> {
    pub(super) slot: usize,
    pub(super) mover: Mover2d,
    pub(super) moved: Moved2d<K>,
}

impl<K: Key2d> World2d<K> {
    /// The first half of a [`step`](Self::step): moves each mover for `dt` seconds. Whatever is
    /// fixed to a mover can then be put in its place, before triggers [sense](Self::sense).
    pub fn advance(&mut self, dt: f32) -> Result<(), Error> {
        check("dt", dt, 0.0..=1e6)?;
        let (mut movers, mut walk) = (std::mem::take(&mut self.movers), Walk::new());
        let limit = |it: DVec2| {
            it.as_vec2().clamp(Vec2::splat(*WITHIN_LIMIT.start()), Vec2::splat(*WITHIN_LIMIT.end()))
        };
        if std::mem::replace(&mut self.last_dt, dt) != dt {
            movers.values().for_each(|drive| self.wake(drive.slot));
        }
        for Drive { slot: index, mover, moved } in movers.values_mut() {
            walk.quirk = (walk.quirk + 0.618_034).fract();
            if self.slots[*index].rest.is_some() {
                continue;
            }
            std::mem::swap(&mut walk.before, moved);
            let start = walk.run(self, &self.slots[*index], mover, dt.into());
            std::mem::swap(&mut walk.moved, moved);
            let velocity = std::mem::replace(&mut mover.velocity, limit(walk.velocity));

            let slot = &mut self.slots[*index];
            let origin = slot.pose.translation.as_dvec2();
            let [was, end] = [start, walk.at].map(|it| limit(origin + (it - start)));
            if end != was || walk.turns.len() > 2 {
                let first = self.turns.len() as u32;
                let skipped = usize::from(slot.from.translation == was);
                self.turns.extend(
                    walk.turns.iter().skip(skipped).map(|&it| limit(origin + (it - start))),
                );
                (slot.turns, slot.pose.translation) = (first..self.turns.len() as u32, end);
                self.note_change(*index);
            } else if !walk.is_jostled && velocity == mover.velocity && *moved == walk.before {
                self.rest(*index, walk.nearby.searched);
            }
        }
        self.movers = movers;
        Ok(())
    }

    /// A mover, with the velocity that the last step left it.
    pub fn mover(&self, key: K) -> Option<Mover2d> {
        Some(self.movers.get(&key)?.mover)
    }

    /// How a mover's last step went.
    pub fn moved(&self, key: K) -> Option<&Moved2d<K>> {
        Some(&self.movers.get(&key)?.moved)
    }

    /// Every mover, with its position and how its last step went, in order of key.
    pub fn movers(&self) -> impl Iterator<Item = (K, Vec2, &Mover2d, &Moved2d<K>)> {
        let place = |drive: &Drive<K>| self.slots[drive.slot].pose.translation;
        self.movers.iter().map(move |(&key, it)| (key, place(it), &it.mover, &it.moved))
    }

    /// Gives a mover back what it [had touched](Self::moved) in a saved game.
    pub fn recall_move(&mut self, key: K, moved: Moved2d<K>) -> Result<(), Error> {
        let drive = self.movers.get_mut(&key).ok_or(Error::NoSuchCollider)?;
        drive.moved = moved;
        let index = drive.slot;
        self.wake(index);
        Ok(())
    }
}

/// One mover's step. It keeps its memory for the next mover.
struct Walk<K> {
    nearby: Nearby<K>,
    level: Level,
    at: DVec2,
    velocity: DVec2,
    /// From 0 to 1, and different for each mover.
    quirk: f64,
    /// Whether a wall pushed it or it overlapped a mover, so that the next step may go otherwise.
    is_jostled: bool,
    /// Where each leg of its way began.
    turns: Vec<DVec2>,
    /// Of the surfaces at which the last slide ended.
    normals: Vec<DVec2>,
    before: Moved2d<K>,
    moved: Moved2d<K>,
    points: Vec<DVec2>,
}

impl<K: Key2d> Walk<K> {
    fn new() -> Self {
        let (level, at, velocity, quirk, turns, normals, before, moved, points) =
            Default::default();
        Self {
            nearby: Nearby::new(),
            level,
            at,
            velocity,
            quirk,
            is_jostled: false,
            turns,
            normals,
            before,
            moved,
            points,
        }
    }

    /// Returns where its middle began.
    fn run(&mut self, world: &World2d<K>, own: &Slot<K>, mover: &Mover2d, dt: f64) -> DVec2 {
        let mut whole = Sweep::still(Region::EMPTY);
        own.geometry.pieces(&own.pose, &mut whole, &mut self.points, |piece, _| {
            self.at = self.nearby.set_probe(piece);
        });
        self.velocity = mover.velocity.as_dvec2() + mover.gravity.as_dvec2() * dt;
        (self.level, self.moved.floor, self.moved.is_crushed) = (Level::of(mover), None, false);
        self.turns.clear();
        self.moved.touches.clear();
        // A trigger that were stopped by what it senses could never enter it.
        let blocks = |it: &Slot<K>| own.meets(it) && !own.senses(it);
        let scope =
            Scope { world, admits: &blocks, is_query: false, one_ways: !mover.drops_through };
        let (start, motion) = (self.at, self.velocity * dt);

        let is_pushed = world.has_pushers && self.give_way(scope, own);
        // One search serves the whole of most steps.
        let reach = motion.length() * if self.level.up == DVec2::ZERO { 1.0 } else { 3.0 };
        self.nearby.cover(scope, self.at, reach.min(2.0 * self.nearby.probe.outer));
        self.escape(scope, is_pushed || self.before.is_crushed);
        self.is_jostled = self.leave_movers(scope) || is_pushed;

        let set_out = self.at;
        self.slide(scope, motion, self.level);
        if mover.step_height > 0.0 && self.before.is_on_floor() && !self.is_rising(self.velocity) {
            self.climb(scope, set_out + motion, mover.step_height.into());
        }
        let (velocity, along) = self.level.resolve(self.velocity, &self.normals);
        let is_walking = along.is_some_and(|normal| self.level.side(normal) == Side2d::Floor);
        let (up, mut velocity) = (self.level.up, if is_walking { self.velocity } else { velocity });
        if up != DVec2::ZERO {
            self.find_floor(
                scope,
                mover,
                (self.at - set_out).perp_dot(up).abs(),
                self.is_rising(velocity),
            );
        }
        if is_walking || self.moved.is_on_floor() {
            velocity -= up * velocity.dot(up).min(0.0);
        }
        self.velocity = velocity;
        start
    }

    /// Along an `up` that is not an axis, a level walk rises or falls by rounding.
    fn is_rising(&self, velocity: DVec2) -> bool {
        velocity.dot(self.level.up) > 1e-5 * self.velocity.length()
    }

    fn go(&mut self, by: DVec2) {
        if by != DVec2::ZERO {
            self.turns.push(self.at);
            self.at += by;
        }
    }

    fn slide(&mut self, scope: Scope<'_, K>, mut wish: DVec2, level: Level) {
        let (start, window) = (self.at, self.nearby.probe.window());
        self.normals.clear();
        for _ in 0..MOST_SLIDES {
            let (motion, along) = level.resolve(wish, &self.normals);
            let Some(direction) = motion.try_normalize() else {
                // Wedged in a corner, rounding would have it creep in and be lifted out again.
                if along.is_none() && self.at.distance(start) < window / 2.0 {
                    self.at = start;
                }
                return;
            };
            let length = motion.length();
            let Some(stop) = self.nearby.first_stop(scope, self.at, direction, length, |_| true)
            else {
                return self.go(motion);
            };
            self.go(direction * stop.distance);
            wish *= 1.0 - stop.distance / length;
            if stop.distance > window {
                self.normals.clear();
                // Having grazed its way into one wall, it may have been stopped by the next one's edge.
                if !self.moved.is_crushed && self.deepest(scope, self.at, false).is_some() {
                    let lifted = self.escape(scope, true);
                    self.moved.is_crushed = false;
                    if lifted.is_some() {
                        continue;
                    }
                }
            }
            self.normals.push(stop.normal);
            self.touch(&stop);
        }
    }

    /// One that was on the floor follows it down, as far as the slopes account for.
    fn find_floor(&mut self, scope: Scope<'_, K>, mover: &Mover2d, across: f64, is_rising: bool) {
        let (level, window) = (self.level, self.nearby.probe.window());
        let trodden = self.moved.touches.iter().filter(|touch| touch.side == Side2d::Floor);
        if is_rising && trodden.clone().next().is_none() {
            return;
        }
        let gradients =
            trodden.chain(&self.before.floor).map(|it| level.gradient(it.normal.as_dvec2()));
        let left = gradients.max_by(f64::total_cmp).filter(|_| !is_rising);
        let reach = |gradient: f64| {
            window
                + left
                    .map_or(0.0, |left| f64::from(mover.snap_distance) + across * (left + gradient))
        };
        let is_floor = |normal| level.side(normal) == Side2d::Floor;
        let farthest = reach(level.steepest_gradient());
        let stop = self.nearby.first_stop(scope, self.at, -level.up, farthest, is_floor);
        if let Some(stop) = stop.filter(|stop| stop.distance <= reach(level.gradient(stop.normal)))
        {
            self.go(-level.up * stop.distance);
            self.moved.floor = Some(self.touch(&stop));
        }
    }

    fn touch(&mut self, stop: &Stop<K>) -> Touch2d<K> {
        let (point, normal) = (stop.point.as_vec2(), stop.normal.as_vec2());
        let mut touch = Touch2d::new(stop.key, point, normal, self.level.side(stop.normal));
        (touch.tile, touch.speed) = (stop.tile, -self.velocity.dot(stop.normal).min(0.0) as f32);
        touch.is_new = !self.before.has(&touch);
        if !self.moved.has(&touch) {
            self.moved.touches.push(touch);
        }
        touch
    }
}
