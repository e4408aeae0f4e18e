//! The walk behind the ray and nearest queries: near cells first, and none beyond the worst hit
//! that is still wanted.

use std::cmp::Ordering;

use super::ItemId;
use super::tree::{Branch, ROOT, Tree};
use crate::lanes::{Boxes, LANES, Mask};

/// An item found by a ray or near a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Which item.
    pub id: ItemId,
    /// How far it is; along a ray, in lengths of the ray's direction.
    pub distance: f32,
}

impl Hit {
    /// Ties go by id, so results do not depend on the shape of the tree.
    fn order(&self, other: &Self) -> Ordering {
        self.distance.total_cmp(&other.distance).then(self.id.cmp(&other.id))
    }
}

/// The best hits so far.
pub(super) trait Best {
    /// Considers a hit. Returns the distance beyond which none will be kept, once that is known.
    fn offer(&mut self, hit: Hit) -> Option<f32>;
}

impl Best for Option<Hit> {
    fn offer(&mut self, hit: Hit) -> Option<f32> {
        let best = self.filter(|best| best.order(&hit).is_lt()).unwrap_or(hit);
        Some(self.insert(best).distance)
    }
}

/// The best `count` hits, where that is at least one. They are sorted once there are that many, or
/// when this is dropped.
pub(super) struct Ranking<'a> {
    pub(super) hits: &'a mut Vec<Hit>,
    pub(super) count: usize,
}

impl Best for Ranking<'_> {
    fn offer(&mut self, hit: Hit) -> Option<f32> {
        if self.hits.len() < self.count {
            self.hits.push(hit);
            if self.hits.len() < self.count {
                return None;
            }
            self.hits.sort_unstable_by(Hit::order);
        } else {
            let place = self.hits.partition_point(|other| other.order(&hit).is_lt());
            if place < self.count {
                self.hits.pop();
                self.hits.insert(place, hit);
            }
        }
        self.hits.last().map(|worst| worst.distance)
    }
}

impl Drop for Ranking<'_> {
    fn drop(&mut self) {
        if self.hits.len() < self.count {
            self.hits.sort_unstable_by(Hit::order);
        }
    }
}

pub(super) struct Search<'a, T, Measure, Exact, B> {
    pub(super) tree: &'a Tree<T>,
    /// Which boxes are within a reach, and how far each is.
    pub(super) measure: Measure,
    pub(super) exact: Exact,
    pub(super) reach: f32,
    pub(super) best: B,
}

impl<T, Measure, Exact, B> Search<'_, T, Measure, Exact, B>
where
    Measure: Fn(&Boxes, f32) -> (Mask, [f32; LANES]),
    Exact: FnMut(Hit, &T) -> Option<f32>,
    B: Best,
{
    pub(super) fn run(mut self) -> B {
        if self.reach >= 0.0 {
            self.visit(&self.tree.branches[ROOT as usize]);
        }
        self.best
    }

    fn visit(&mut self, branch: &Branch) {
        for (lane, distance) in nearest_first((self.measure)(&branch.bounds, self.reach)) {
            if distance > self.reach {
                break;
            }
            if let Some(below) = self.tree.branches.get(branch.below[lane] as usize) {
                self.visit(below);
            }
            for block in self.tree.items.chain(branch.heads[lane]) {
                for (lane, distance) in nearest_first((self.measure)(&block.boxes, self.reach)) {
                    match &block.entries[lane] {
                        Some((id, value)) if distance <= self.reach => {
                            self.consider(Hit { id: *id, distance }, value);
                        }
                        _ => break,
                    }
                }
            }
        }
    }

    fn consider(&mut self, boxed: Hit, value: &T) {
        if let Some(exact) = (self.exact)(boxed, value).filter(|&exact| exact <= self.reach) {
            let distance = if exact > boxed.distance { exact } else { boxed.distance };
            self.reach = self.best.offer(Hit { distance, ..boxed }).unwrap_or(self.reach);
        }
    }
}

#[inline]
fn nearest_first((lanes, distances): (Mask, [f32; LANES])) -> impl Iterator<Item = (usize, f32)> {
    let (mut sorted, mut count) = ([(0, 0.0); LANES], 0);
    for lane in lanes {
        let mut place = count;
        while place > 0 && sorted[place - 1].1 > distances[lane] {
            sorted[place] = sorted[place - 1];
            place -= 1;
        }
        sorted[place] = (lane as u32, distances[lane]);
        count += 1;
    }
    (0..count).map(move |place| (sorted[place].0 as usize, sorted[place].1))
}
