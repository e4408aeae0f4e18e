//! What is in which trigger. Only pairs of which a side has changed are looked at.

use std::ops::Bound;

use windback_math::DVec2;

use super::geometry::Sweep;
use super::obstacle::{Corner, FULL, Obstacle, Probe, add_corners};
use super::slot::Slot;
use super::world::{Key2d, World2d};

/// Something has entered or left a trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TriggerEvent2d<K> {
    /// The trigger and its visitor, the lower key first. Both may be triggers, and when they part
    /// either may be gone.
    pub pair: [K; 2],
    /// Whether they met, rather than parted.
    pub entered: bool,
}

impl<K: Key2d> World2d<K> {
    /// The second half of a [`step`](Self::step): finds what has entered and left the triggers.
    pub fn sense(&mut self) {
        let (mut changed, mut pairs) = (std::mem::take(&mut self.changed), Vec::new());
        let can_sense = !self.trees[1].is_empty() || !self.inside.is_empty();
        let places: Vec<_> = changed.iter().map(|&key| self.place(key).ok()).collect();
        for (&key, &place) in changed.iter().zip(&places).filter(|_| can_sense) {
            pairs.extend(self.inside(key).map(|other| [key.min(other), key.max(other)]));
            let Some(slot) = place.map(|index| &self.slots[index]) else { continue };
            let Some(bounds) = self.trees[slot.tree()].bounds(slot.item) else { continue };
            let near = self.trees[1 - slot.tree()..].iter().flat_map(|tree| tree.in_box(bounds));
            let sensed =
                near.map(|(_, &it)| &self.slots[it as usize]).filter(|it| senses(slot, it));
            pairs.extend(sensed.map(|other| [key.min(other.key), key.max(other.key)]));
        }
        pairs.sort_unstable();
        pairs.dedup();

        let (mut test, mut news) = (PairTest::default(), Vec::new());
        for pair @ [first, second] in pairs {
            let was_in = self.inside.contains(&(first, second));
            let slots = self.slot(first).zip(self.slot(second)).filter(|(a, b)| senses(a, b));
            // A visitor must be a little way in to enter and right out to leave, so that one which
            // rests on the edge does neither.
            let is_in = slots.is_some_and(|(a, b)| test.meets(a, b, [DVec2::ZERO; 2], !was_in));
            match (was_in, is_in) {
                (true, false) => news.push((0, pair)),
                (false, false) if slots.is_some_and(|(a, b)| self.has_passed(a, b, &mut test)) => {
                    news.push((1, pair));
                }
                (false, true) => news.push((2, pair)),
                _ => {}
            }
        }
        news.sort_unstable();
        self.events.clear();
        for (order, pair) in news {
            for entered in [true, false].into_iter().filter(|&it| order == 1 || it == (order == 2))
            {
                self.events.push(TriggerEvent2d { pair, entered });
                self.set_inside(pair, entered);
            }
        }
        changed.clear();
        for index in places.into_iter().flatten() {
            let slot = &mut self.slots[index];
            (slot.from, slot.turns, slot.is_changed) = (slot.pose, 0..0, false);
        }
        self.turns.clear();
        (self.changed, self.has_pushers) = (changed, false);
    }

    /// What the last step found: first the partings, then each that passed right through, as a
    /// meeting and a parting, and then the meetings.
    pub fn events(&self) -> &[TriggerEvent2d<K>] {
        &self.events
    }

    /// What was in a trigger after the last step, or the triggers that a visitor was in.
    pub fn inside(&self, key: K) -> impl Iterator<Item = K> {
        let is_of_it = move |pair: &&(K, K)| pair.0 == key;
        // Keys have no least value, so the run is walked both ways from its own middle.
        let before = self.inside.range(..(key, key)).rev().take_while(is_of_it).last();
        let start = Bound::Included(before.copied().unwrap_or((key, key)));
        self.inside.range((start, Bound::Unbounded)).take_while(is_of_it).map(|pair| pair.1)
    }

    /// Every trigger with each of its visitors, the lower key first.
    pub fn pairs(&self) -> impl Iterator<Item = [K; 2]> {
        self.inside.iter().filter(|(a, b)| a < b).map(|&pair| pair.into())
    }

    /// Takes one of the [`pairs`](Self::pairs) of a saved game as reported already.
    pub fn recall_pair(&mut self, pair: [K; 2]) {
        self.set_inside(pair, true);
        self.changed.push(pair[0]);
    }

    fn set_inside(&mut self, [first, second]: [K; 2], is_inside: bool) {
        for pair in [(first, second), (second, first)] {
            _ = if is_inside { self.inside.insert(pair) } else { self.inside.remove(&pair) };
        }
    }

    /// Whether two met on their ways, each at an even speed and turned as it is now.
    fn has_passed(&self, first: &Slot<K>, second: &Slot<K>, test: &mut PairTest) -> bool {
        let (bent, straight) =
            if first.turns.is_empty() { (second, first) } else { (first, second) };
        let path = bent.path(&self.turns);
        let mut legs = path.clone().zip(path.skip(1));
        let length: f64 = legs.clone().map(|(from, to)| from.distance(to)).sum();
        let travel = straight.pose.translation.as_dvec2() - straight.from.translation.as_dvec2();
        let (end, mut left) = (bent.pose.translation.as_dvec2(), 1.0);
        legs.any(|(from, to)| {
            let from_offset = from - end + travel * left;
            left -= if length > 0.0 { from.distance(to) / length } else { 1.0 };
            let offsets = [from_offset, to - end + travel * left.max(0.0)];
            let offsets = if bent.key == first.key { offsets } else { offsets.map(|it| -it) };
            offsets[0] != offsets[1] && test.meets(first, second, offsets, true)
        })
    }
}

fn senses<K: Key2d>(first: &Slot<K>, second: &Slot<K>) -> bool {
    (first.senses(second) || second.senses(first)) && first.meets(second)
}

#[derive(Default)]
struct PairTest {
    probe: Probe,
    corners: Vec<Corner>,
    points: [Vec<DVec2>; 2],
}

impl PairTest {
    /// Whether two overlap as the first goes from one offset to another.
    fn meets<K>(
        &mut self,
        first: &Slot<K>,
        second: &Slot<K>,
        offsets: [DVec2; 2],
        deeply: bool,
    ) -> bool {
        let rank = |slot: &Slot<K>| {
            let bounds = slot.geometry.bounds(&slot.pose);
            (slot.geometry.is_tiles(), !slot.is_mover, (bounds.max - bounds.min).max_element())
        };
        let (small, large, [from, to]) = if rank(first) <= rank(second) {
            (first, second, offsets)
        } else {
            (second, first, offsets.map(|it| -it))
        };
        let (direction, reach) = ((to - from).normalize_or_zero(), from.distance(to));
        let (Self { probe, corners, points: [own, others] }, mut found) = (self, false);
        let near = large.geometry.bounds(&large.pose).shifted(-from).swept(from - to);
        small.geometry.pieces(&small.pose, &mut Sweep::still(near), own, |piece, _| {
            if found {
                return;
            }
            let at = probe.set(piece) + from;
            let size = if deeply { probe.core } else { FULL };
            let mut sweep = Sweep { start: probe.bounds(at), direction, reach };
            large.geometry.pieces(&large.pose, &mut sweep, others, |piece, left| {
                corners.clear();
                add_corners(piece.corners, probe, corners);
                let it = Obstacle { corners, origin: piece.origin, radius: piece.radius, probe };
                if it.nearest(at, size).distance < 0.0
                    || it.entry(at, direction, size).is_some_and(|hit| hit.distance < reach)
                {
                    (found, *left) = (true, 0.0);
                }
            });
        });
        found
    }
}
