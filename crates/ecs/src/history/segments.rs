//! The moments that a history holds, as a tree.

use std::collections::VecDeque;
use std::sync::Arc;

use super::moment::{Cursor, Moment, Versions};
use crate::World;

/// A keyframe and the steps up to the next.
struct Segment {
    start: u64,
    /// The child of the keyframe before. Copies of a history share it.
    key: Arc<Moment>,
    /// The first steps after it, each the child of the one before. The rest can be repeated.
    betweens: Vec<Moment>,
}

impl Segment {
    /// The last step that has a moment.
    fn end(&self) -> u64 {
        self.start + self.betweens.len() as u64
    }

    fn up_to(&self, step: u64) -> &[Moment] {
        &self.betweens[..(step - self.start) as usize]
    }
}

/// A moment is named by its step. Whatever discards one is given the cursors that may be there.
#[derive(Default)]
pub(super) struct Segments {
    segments: VecDeque<Segment>,
    versions: Versions,
}

impl Segments {
    /// A copy with only the keyframes.
    pub(super) fn keyframes(&self) -> Self {
        let copy = |it: &Segment| Segment { key: it.key.clone(), betweens: Vec::new(), ..*it };
        Self {
            segments: self.segments.iter().map(copy).collect(),
            versions: self.versions.sequel(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.segments.is_empty()
    }

    pub(super) fn moments(&self) -> usize {
        self.segments.iter().map(|segment| 1 + segment.betweens.len()).sum()
    }

    pub(super) fn bytes(&self) -> usize {
        let all = self.segments.iter().flat_map(|it| it.betweens.iter().chain([&*it.key]));
        all.map(|moment| moment.frame.bytes()).sum()
    }

    fn index_of(&self, step: u64) -> usize {
        self.segments.partition_point(|segment| segment.start <= step) - 1
    }

    /// The last keyframe at or before a step.
    pub(super) fn key_before(&self, step: u64) -> u64 {
        self.segments[self.index_of(step)].start
    }

    /// The last moment at or before a step.
    pub(super) fn moment_before(&self, step: u64) -> u64 {
        self.segments[self.index_of(step)].end().min(step)
    }

    /// A moment and then each of its ancestors.
    fn line(
        segments: &VecDeque<Segment>,
        index: usize,
        step: u64,
    ) -> impl Iterator<Item = &Moment> {
        let keys = segments.range(..=index).rev().map(|segment| &*segment.key);
        segments[index].up_to(step).iter().rev().chain(keys)
    }

    /// The moments that are in the line of one of two steps but not of the other.
    fn path(&self, a: u64, b: u64) -> Vec<&Moment> {
        let (early, late) = (a.min(b), a.max(b));
        let (first, last) = (self.index_of(early), self.index_of(late));
        let (from, to) = (self.segments[first].up_to(early), self.segments[last].up_to(late));
        if first == last {
            return to[from.len()..].iter().collect();
        }
        let keys = self.segments.range(first + 1..=last).map(|segment| &*segment.key);
        from.iter().chain(keys).chain(to).collect()
    }

    pub(super) fn restore(&self, world: &mut World, cursor: &mut Cursor, step: u64) {
        let differences = cursor.differences(world, |from| self.path(from, step));
        let line: Vec<_> = Self::line(&self.segments, self.index_of(step), step).collect();
        cursor.restore(world, step, &line, differences);
    }

    fn capture(
        &mut self,
        world: &mut World,
        cursor: &mut Cursor,
        step: u64,
        parent: Option<u64>,
    ) -> Moment {
        let path = |from| parent.map_or_else(Vec::new, |parent| self.path(from, parent));
        let differences = cursor.differences(world, path);
        let parent = parent.map(|step| (self.index_of(step), step));
        let parent =
            parent.and_then(|(index, step)| Self::line(&self.segments, index, step).next());
        cursor.capture(world, step, parent, differences, &mut self.versions)
    }

    /// `step` is later than every moment.
    pub(super) fn add_key(&mut self, world: &mut World, cursor: &mut Cursor, step: u64) {
        let parent = self.segments.back().map(|segment| segment.start);
        let key = Arc::new(self.capture(world, cursor, step, parent));
        self.segments.push_back(Segment { start: step, key, betweens: Vec::new() });
    }

    /// The step before has a moment, and this has none.
    pub(super) fn add_between(&mut self, world: &mut World, cursor: &mut Cursor, step: u64) {
        let (moment, index) =
            (self.capture(world, cursor, step, Some(step - 1)), self.index_of(step));
        self.segments[index].betweens.push(moment);
    }

    /// For each segment from that of `present` backwards, the last step that should have a moment
    /// if there are to be `budget` betweens.
    ///
    /// Each step back frees one for the segment before, which is thus whole when it is reached.
    pub(super) fn plan(&self, present: u64, mut budget: u64) -> Vec<u64> {
        let mut after = present + 1;
        let ends = self.segments.range(..=self.index_of(present)).rev().map_while(|segment| {
            let count = std::mem::replace(&mut after, segment.start) - segment.start - 1;
            let (granted, had_any) = (count.min(budget), budget > 0);
            budget -= granted;
            had_any.then_some(segment.start + granted)
        });
        ends.collect()
    }

    /// The keyframe before the one that begins the segment of `step`.
    pub(super) fn previous_key(&self, step: u64) -> Option<u64> {
        Some(self.segments[self.index_of(step).checked_sub(1)?].start)
    }

    /// Discards the betweens that a plan for `present` has no room for.
    pub(super) fn trim(&mut self, present: u64, plan: &[u64], cursors: &mut [&mut Cursor]) {
        let current = self.index_of(present);
        for index in 0..self.segments.len() {
            let end = current.checked_sub(index).and_then(|back| plan.get(back));
            self.shorten(index, end.copied().unwrap_or(0), cursors);
        }
    }

    fn shorten(&mut self, index: usize, end: u64, cursors: &mut [&mut Cursor]) {
        let segment = &mut self.segments[index];
        while segment.end() > end
            && let Some(moment) = segment.betweens.pop()
        {
            let parent = segment.end();
            cursors.iter_mut().for_each(|cursor| cursor.leave(parent + 1, parent, &moment));
            moment.discard(&mut self.versions);
        }
    }

    /// Discards every moment after `step`.
    pub(super) fn forget_after(&mut self, step: u64, cursors: &mut [&mut Cursor]) {
        while let Some(last) = self.segments.len().checked_sub(1) {
            self.shorten(last, step, cursors);
            let Some(Segment { start, key, .. }) = self.segments.pop_back_if(|it| it.start > step)
            else {
                break;
            };
            let parent = self.segments[last - 1].start;
            cursors.iter_mut().for_each(|cursor| cursor.leave(start, parent, &key));
            Arc::into_inner(key).into_iter().for_each(|key| key.discard(&mut self.versions));
        }
    }

    /// Discards the segments that end before `step`.
    pub(super) fn forget_before(&mut self, step: u64, cursors: &mut [&mut Cursor]) {
        while self.segments.get(1).is_some_and(|next| next.start <= step) {
            self.shorten(0, 0, cursors);
            let Some(Segment { start, mut key, .. }) = self.segments.pop_front() else { break };
            let next = &mut self.segments[0];
            cursors.iter_mut().for_each(|cursor| cursor.leave(start, next.start, &next.key));
            Arc::make_mut(&mut key).absorb(&next.key, &mut self.versions);
            next.key = key;
        }
    }
}
