//! Whether a pair needs a new look, and the narrow phase for two convex shapes.

use windback_math::{Mat3, Vec3};

use super::Pair;
use super::manifold::{Load, Manifold};
use crate::bodies::{Bodies, Change, Rigid};
use crate::broad::BroadPhase;
use crate::narrow::{self, Finish, Patch, Posed};
use crate::numeric::{max, min};
use crate::shape::{Convex, Kind};

/// A manifold is reused until its bodies have moved this far against each other, in metres.
pub(super) const REUSE: f32 = 5e-3;

/// What the upkeep of pairs reads.
pub(super) struct Surroundings<'a> {
    pub(super) bodies: &'a Bodies,
    pub(super) broad_phase: &'a BroadPhase,
    pub(super) dt: f32,
}

/// It is the same for all the rows of a pair.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    Current,
    /// Its bodies may have moved enough to matter.
    Due,
    /// A body was edited, so nothing remembered of it holds.
    Stale,
    /// It is no longer a pair.
    Void,
}

/// What a look at a pair found.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sight {
    Near,
    Apart,
    /// It may have several manifolds, which must be renewed together.
    Several,
}

impl Surroundings<'_> {
    #[inline(always)]
    pub(super) fn standing(&self, pair: &mut Pair) -> Standing {
        let [a, b] = [pair.a, pair.b].map(|slot| &self.bodies.activity[slot as usize]);
        if (a.change != Change::None) | (b.change != Change::None) {
            let change = a.change.max(b.change);
            if change == Change::Replaced || !self.broad_phase.overlap(pair.a, pair.b) {
                return Standing::Void;
            }
            if change == Change::Edited {
                return Standing::Stale;
            }
        }
        pair.slack -= a.travel + b.travel;
        if pair.slack > a.reach + b.reach { Standing::Current } else { Standing::Due }
    }

    /// From A's centre to B's, and the gap that could close in this step, with some to spare.
    #[inline]
    pub(super) fn offset_and_margin(&self, pair: &Pair) -> (Vec3, f32) {
        let [a, b] = [pair.a, pair.b].map(|slot| &self.bodies.rigids[slot as usize]);
        let [swing_a, swing_b] = [pair.a, pair.b].map(|s| self.bodies.activity[s as usize].swing);
        let approach = a.velocity.distance(b.velocity) * self.dt + swing_a + swing_b;
        (a.offset_to(b), a.margin() + b.margin() + approach)
    }

    /// Brings a pair's manifold and slack up to date. Unless it is near, all but the slack is left
    /// as it was.
    #[inline]
    pub(super) fn look(
        &self,
        pair: &mut Pair,
        manifold: &mut Manifold,
        load: &mut Load,
        standing: Standing,
        patch: &mut Patch,
    ) -> Sight {
        let has_siblings = !pair.both_balls && manifold.has_siblings;
        if standing == Standing::Void || (has_siblings && standing == Standing::Stale) {
            return if has_siblings { Sight::Several } else { Sight::Apart };
        }
        let (offset, margin) = self.offset_and_margin(pair);
        let [a, b] = [pair.a, pair.b].map(|slot| &self.bodies.rigids[slot as usize]);
        let resting_margin = a.margin() + b.margin();
        if a.lever + b.lever == 0.0 {
            // The solver works out two balls' contact itself, eight at a time.
            let gap = offset.length() - a.skin - b.skin;
            if gap > margin {
                pair.slack = gap - resting_margin;
                return Sight::Apart;
            }
            pair.slack = max(resting_margin - gap, 0.0) + 0.5 * resting_margin;
            if !pair.both_balls && pair.points > 0 {
                *manifold = Manifold::EMPTY;
            }
            (pair.points, pair.both_balls) = (1, true);
        } else {
            let [solid_a, solid_b] =
                [pair.a, pair.b].map(|slot| &self.bodies.solids[slot as usize]);
            let (Some(shape_a), Some(shape_b)) = (&solid_a.shape, &solid_b.shape) else {
                return if has_siblings { Sight::Several } else { Sight::Apart };
            };
            let kinds = [shape_a.kind(), shape_b.kind()];
            let reuse = min(reuse(&kinds[0], a.margin()), reuse(&kinds[1], b.margin()));
            if standing == Standing::Due {
                pair.slack = reuse - manifold.drift(a, b, margin);
                if pair.slack > 0.0 {
                    return Sight::Near;
                }
            }
            let [Kind::Convex(convex_a), Kind::Convex(convex_b)] = kinds else {
                return Sight::Several;
            };
            let frames = [a.frame(), b.frame()];
            let axes: [Mat3; 2] = frames.map(|frame| frame.to_matrix());
            let posed_a = Posed { convex: convex_a, axes: axes[0], position: Vec3::ZERO };
            let mut posed_b = Posed { convex: convex_b, axes: axes[1], position: offset };
            let motion = (b.velocity - a.velocity) * self.dt;
            let gap = narrow::collide_ahead(&posed_a, &mut posed_b, motion, margin, patch);
            match (convex_a, convex_b) {
                (Convex::Ellipsoid { .. }, _) | (_, Convex::Ellipsoid { .. }) => {
                    patch.lead([&posed_a, &posed_b], [a, b].map(|rigid| self.spin(rigid)));
                }
                (Convex::Hull(_), _) | (_, Convex::Hull(_)) => {
                    let skim = 0.2 * min(a.margin(), b.margin());
                    narrow::slip_past(&posed_a, &mut posed_b, offset, motion, skim, patch);
                }
                _ => {}
            }
            if patch.points().is_empty() {
                pair.slack = gap - resting_margin;
                return Sight::Apart;
            }
            let old = usize::from(pair.points);
            let points = manifold.renew(load, old, patch, &axes, posed_b.position);
            manifold.stamp(offset, frames, margin);
            (pair.points, pair.both_balls, pair.slack) = (points as u8, false, reuse);
        }
        if standing == Standing::Stale {
            self.coat(pair, [Finish::default(); 2], load);
        }
        Sight::Near
    }

    /// How a body's contacts turn in this step, in radians.
    pub(super) fn spin(&self, rigid: &Rigid) -> Vec3 {
        rigid.angular_velocity * self.dt
    }

    /// Gives a load the friction and restitution of the two surfaces.
    #[inline]
    pub(super) fn coat(&self, pair: &Pair, [own_a, own_b]: [Finish; 2], load: &mut Load) {
        let [a, b] = [pair.a, pair.b].map(|slot| &self.bodies.solids[slot as usize].collider);
        let frictions =
            [own_a.friction.unwrap_or(a.friction), own_b.friction.unwrap_or(b.friction)];
        load.friction = (frictions[0] * frictions[1]).sqrt();
        load.restitution = max(
            own_a.restitution.unwrap_or(a.restitution),
            own_b.restitution.unwrap_or(b.restitution),
        );
    }
}

/// How far a shape may move under a manifold that is kept.
#[inline]
pub(super) fn reuse(kind: &Kind, margin: f32) -> f32 {
    let rolls = match kind {
        Kind::Convex(convex) => {
            matches!(convex, Convex::Cylinder { .. } | Convex::Ellipsoid { .. })
        }
        Kind::Compound(compound) => compound.can_roll,
        Kind::Mesh(_) => false,
    };
    // A point fixed on a rolling surface falls behind, and would drive the body on.
    if rolls { 0.002 * margin } else { min(REUSE, 0.5 * margin) }
}
