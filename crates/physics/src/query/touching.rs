//! Reading the contacts that the last step left.

use windback_math::Vec3;

use crate::bodies::{Bodies, Change};
use crate::contacts::{Block, SLOTS_A_BLOCK};
use crate::numeric::max;
use crate::{BodyId, Error, PhysicsWorld};

/// In metres: a point that bears no load counts if its gap is within this of its manifold's least.
const AS_NEAR: f32 = 2e-3;

/// A point at which a body touches another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint {
    /// The other body.
    pub other: BodyId,
    /// The other body's user data.
    pub user_data: u64,
    /// On the other body's surface, in world space.
    pub point: Vec3,
    /// Of unit length, out of the other body: the way that it pushes.
    pub normal: Vec3,
    /// How hard it pushed here during the last step, in newton seconds.
    pub impulse: f32,
}

impl PhysicsWorld {
    /// Replaces `contacts` with the points at which the last step left a body touching others, in
    /// the order of their handles. A pair has none once either body has been edited or removed.
    pub fn contacts(&self, body: BodyId, contacts: &mut Vec<ContactPoint>) -> Result<(), Error> {
        let slot = self.bodies.slot(body)?;
        contacts.clear();
        // A pair is kept in the block of one of its bodies, and their bounds overlap.
        let mut blocks = Blocks::default();
        self.for_each_paired(slot, |other| blocks.insert(other as usize / SLOTS_A_BLOCK));
        for block in blocks.iter().flat_map(|index| self.contacts.blocks_of(index)) {
            for (row, pair) in block.near.iter().enumerate() {
                if pair.a as usize == slot || pair.b as usize == slot {
                    let side = usize::from(pair.b as usize == slot);
                    for_each_point(block, row, side, &self.bodies, |it| contacts.push(it));
                }
            }
        }
        contacts.sort_by_key(|contact| contact.other);
        Ok(())
    }
}

/// Gives the points of a row that touches, as one side of its pair sees them.
pub(crate) fn for_each_point(
    block: &Block,
    row: usize,
    side: usize,
    bodies: &Bodies,
    mut visit: impl FnMut(ContactPoint),
) {
    let (pair, manifold, load) = (&block.near[row], &block.manifolds[row], &block.loads[row]);
    let slots = [pair.a, pair.b].map(|slot| slot as usize);
    let is_edited = slots.iter().any(|&slot| bodies.activity[slot].change >= Change::Edited);
    if is_edited || load.touching == 0.0 {
        return;
    }
    let [a, b] = slots.map(|slot| &bodies.rigids[slot]);
    let normal =
        if pair.both_balls { a.offset_to(b).normalize_or(Vec3::Y) } else { manifold.normal };
    let arms = manifold.anchors.map(|it| [a.frame().rotate(it.on_a), b.frame().rotate(it.on_b)]);
    let (arms, forces) = (&arms[..usize::from(pair.points)], load.normal_forces);
    let gap = |[on_a, on_b]: &[Vec3; 2]| (*on_b - *on_a).dot(normal);
    let least = -arms.iter().map(|arms| -gap(arms)).fold(f32::NEG_INFINITY, max);
    let counts = |(arms, force): &(&[Vec3; 2], f32)| *force > 0.0 || gap(arms) <= least + AS_NEAR;
    let points = arms.iter().zip(forces).filter(counts);
    let (count, total) = (points.clone().count(), points.clone().map(|it| it.1).sum::<f32>());

    let other = slots[1 - side];
    let (rigid, normal) = (&bodies.rigids[other], if side == 0 { -normal } else { normal });
    for (arms, force) in points {
        // After a bounce, no point still bears any load.
        let share = if total > 0.0 { force / total } else { 1.0 / count as f32 };
        visit(ContactPoint {
            other: bodies.id(other),
            user_data: bodies.records[other].user_data,
            point: rigid.position + (arms[1 - side] + normal * rigid.skin),
            normal,
            impulse: load.impulse * share,
        });
    }
}

/// A set of indices that allocates only when it holds many.
#[derive(Default)]
struct Blocks {
    few: [usize; 32],
    count: usize,
    many: std::collections::BTreeSet<usize>,
}

impl Blocks {
    fn insert(&mut self, index: usize) {
        if self.few[..self.count].contains(&index) {
            return;
        }
        match self.few.get_mut(self.count) {
            Some(place) => (*place, self.count) = (index, self.count + 1),
            None => _ = self.many.insert(index),
        }
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        self.few[..self.count].iter().chain(&self.many).copied()
    }
}
