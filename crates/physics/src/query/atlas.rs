//! Searching the broad phase.
//!
//! A layer's rows are in order along Y, a row's columns along Z, and a column's entries along X. A
//! [`Sheet`] gives each layer and row a box, which makes that a tree with one kind of level: a
//! [`Run`] of boxes sorted along an axis.

use std::ops::Range;

use windback_math::{Aabb, Vec3};

use super::{Beam, ROUNDING};
use crate::broad::BroadPhase;
use crate::numeric::{max, min};

const X: usize = 0;
const Y: usize = 1;
const Z: usize = 2;
/// In metres: how far a beam first looks in every layer, before it looks farther in any.
const FIRST_STRETCH: f32 = 16.0;
/// How many entries a beam measures before it visits the nearest of them.
const BATCH: usize = 64;

/// A region of the broad phase.
pub(crate) struct Column {
    pub(crate) layer: u8,
    pub(crate) row: i32,
    pub(crate) index: usize,
    pub(crate) bounds: Aabb,
    /// The greatest length of an entry along X.
    pub(crate) longest: f32,
}

/// The broad phase, ready to be searched.
pub(super) struct Atlas<'a> {
    phase: &'a BroadPhase,
    sheets: [&'a Sheet; 2],
}

/// The levels above some of a broad phase's regions. It is good until one of them changes.
#[derive(Debug)]
pub(crate) struct Sheet {
    bounds: Aabb,
    layers: Vec<Group>,
    rows: Vec<Group>,
    /// The `members` of each start at its region's index.
    columns: Vec<Group>,
}

#[derive(Debug)]
struct Group {
    bounds: Aabb,
    members: Range<usize>,
    /// The greatest length of a member, along the axis by which they are sorted.
    longest: f32,
}

impl Group {
    fn starting_at(first: usize) -> Self {
        Self { bounds: Aabb::EMPTY, members: first..first, longest: 0.0 }
    }

    fn take_in(&mut self, member: &Aabb, axis: usize) {
        self.bounds = self.bounds.union(member);
        self.members.end += 1;
        self.longest = max(self.longest, 1.001 * member.size()[axis]);
    }
}

impl Sheet {
    /// From regions in order: by layer, then along Y, then along Z.
    pub(crate) fn new(given: impl Iterator<Item = Column>) -> Self {
        let (mut given, mut bounds) = (given.peekable(), Aabb::EMPTY);
        let (mut layers, mut rows, mut columns) = (Vec::new(), Vec::new(), Vec::new());
        let (mut layer, mut row) = (Group::starting_at(0), Group::starting_at(0));
        while let Some(column) = given.next() {
            let members = column.index..column.index + 1;
            columns.push(Group { bounds: column.bounds, members, longest: column.longest });
            row.take_in(&column.bounds, Z);
            let next = given.peek().filter(|next| next.layer == column.layer);
            if next.is_none_or(|next| next.row != column.row) {
                layer.take_in(&row.bounds, Y);
                rows.push(std::mem::replace(&mut row, Group::starting_at(columns.len())));
            }
            if next.is_none() {
                bounds = bounds.union(&layer.bounds);
                layers.push(std::mem::replace(&mut layer, Group::starting_at(rows.len())));
            }
        }
        Self { bounds, layers, rows, columns }
    }

    #[inline]
    fn rows(&self, layer: &Group) -> Run<'_, Group, Y> {
        Run::new(&self.rows[layer.members.clone()], layer)
    }

    #[inline]
    fn columns(&self, row: &Group) -> Run<'_, Group, Z> {
        Run::new(&self.columns[row.members.clone()], row)
    }
}

#[inline]
fn entries<'a>(phase: &'a BroadPhase, column: &Group) -> Run<'a, impl Listed + use<>, X> {
    Run::new(phase.entries(column.members.start), column)
}

/// In each search, `visit` is given a slot at most once. Where there is a `limit`, it returns the
/// new one, and nothing is visited whose bounds are farther.
impl<'a> Atlas<'a> {
    #[inline]
    pub(super) fn of(phase: &'a BroadPhase) -> Self {
        Self { phase, sheets: [phase.sheet(true), phase.sheet(false)] }
    }

    #[inline]
    fn layers(&self) -> impl Iterator<Item = (&'a Sheet, &'a Group)> {
        let [moving, still] =
            self.sheets.map(|sheet| sheet.layers.iter().map(move |it| (sheet, it)));
        moving.chain(still)
    }

    /// Visits the slots whose bounds overlap a box.
    #[inline]
    pub(super) fn in_box(&self, region: &Aabb, mut visit: impl FnMut(u32)) {
        for (sheet, layer) in self.layers().filter(|(_, layer)| layer.bounds.intersects(region)) {
            sheet.rows(layer).in_box(region, |row| {
                sheet.columns(row).in_box(region, |column| {
                    entries(self.phase, column).in_box(region, |entry| visit(entry.slot()));
                });
            });
        }
    }

    /// Visits the slots whose bounds a beam meets, mostly from near to far.
    #[inline]
    pub(super) fn along(&self, beam: &Beam, mut limit: f32, mut visit: impl FnMut(u32) -> f32) {
        let bounds = self.sheets[0].bounds.union(&self.sheets[1].bounds);
        let Some([mut from, last]) = beam.clip(&bounds, [0.0, limit]) else { return };
        let mut length = FIRST_STRETCH;
        while from <= min(last, limit) && !bounds.is_empty() {
            let to = if last - from < 2.0 * length { f32::INFINITY } else { from + length };
            for (sheet, layer) in self.layers() {
                let stretch = [from, min(to, min(last, limit))];
                let Some(span) = beam.clip(&layer.bounds, stretch) else { continue };
                sheet.rows(layer).along(beam, span, &mut limit, |row, span, limit| {
                    sheet.columns(row).along(beam, span, limit, |column, span, limit| {
                        entries(self.phase, column).entered(
                            beam,
                            span,
                            from..to,
                            limit,
                            &mut visit,
                        );
                    });
                });
            }
            (from, length) = (to, 4.0 * length);
        }
    }

    /// Visits the slots whose bounds are near a point, mostly from near to far.
    pub(super) fn around(&self, point: Vec3, mut limit: f32, mut visit: impl FnMut(u32) -> f32) {
        for (sheet, layer) in self.layers() {
            if is_within(&layer.bounds, point, limit) {
                sheet.rows(layer).around(point, &mut limit, |row, limit| {
                    sheet.columns(row).around(point, limit, |column, limit| {
                        let entries = entries(self.phase, column);
                        entries.around(point, limit, |entry, limit| *limit = visit(entry.slot()));
                    });
                });
            }
        }
    }
}

pub(crate) trait Bounded {
    fn bounds(&self) -> &Aabb;
}

impl Bounded for Group {
    #[inline]
    fn bounds(&self) -> &Aabb {
        &self.bounds
    }
}

/// A body in a column.
pub(crate) trait Listed: Bounded {
    fn slot(&self) -> u32;
}

/// Boxes in the order of their least corners along an axis.
struct Run<'a, T, const AXIS: usize> {
    items: &'a [T],
    longest: f32,
    /// Where the first starts, and how many there are to a metre.
    first: f32,
    density: f32,
}

impl<'a, T: Bounded, const AXIS: usize> Run<'a, T, AXIS> {
    #[inline]
    fn new(items: &'a [T], group: &Group) -> Self {
        let (first, length) = (group.bounds.min[AXIS], group.bounds.size()[AXIS]);
        Self { items, longest: group.longest, first, density: items.len() as f32 / length }
    }

    /// How many items start before a coordinate. A search that begins where evenly spread items
    /// would have it waits for memory far less often than one that halves the whole run.
    #[inline]
    fn place_of(&self, coordinate: f32) -> usize {
        let is_before = |item: &T| item.bounds().min[AXIS] < coordinate;
        let guess = ((coordinate - self.first) * self.density) as u32 as usize;
        let guess = guess.min(self.items.len());
        let (mut low, mut high, mut stride) = (guess, guess, 2);
        while self.items.get(high).is_some_and(is_before) {
            (low, high, stride) = (high + 1, self.items.len().min(high + stride), 2 * stride);
        }
        while low > 0 && !is_before(&self.items[low - 1]) {
            (low, high, stride) = (low.saturating_sub(stride), low - 1, 2 * stride);
        }
        low + self.items[low..high].partition_point(is_before)
    }

    /// The items that may reach between two coordinates.
    #[inline]
    fn between(&self, [low, high]: [f32; 2]) -> &'a [T] {
        let rest = &self.items[self.place_of(low - self.longest)..];
        let is_within = |item: &T| item.bounds().min[AXIS] <= high;
        let mut most = 4;
        while rest.get(most).is_some_and(is_within) {
            most *= 4;
        }
        &rest[..rest[..most.min(rest.len())].partition_point(is_within)]
    }

    #[inline]
    fn in_box(&self, region: &Aabb, mut visit: impl FnMut(&T)) {
        for item in self.between([region.min[AXIS], region.max[AXIS]]) {
            let Aabb { min, max } = item.bounds();
            if (min.cmple(region.max) & region.min.cmple(*max)).all() {
                visit(item);
            }
        }
    }

    /// Takes up to `count` items from the end of `rest` that a beam comes to first, unless it stops
    /// short of them.
    #[inline]
    fn next(&self, rest: &mut &'a [T], count: usize, beam: &Beam, limit: f32) -> Option<&'a [T]> {
        let (count, [low, high]) = (count.min(rest.len()), beam.extent(AXIS, [0.0, limit]));
        if beam.direction[AXIS] >= 0.0 {
            (rest.first()?.bounds().min[AXIS] <= high).then(|| rest.split_off(..count))?
        } else {
            let is_reached = rest.last()?.bounds().min[AXIS] >= low - self.longest;
            is_reached.then(|| rest.split_off(rest.len() - count..))?
        }
    }

    /// Gives each item that a span of a beam meets, with the part of the span that is in it.
    #[inline]
    fn along(
        &self,
        beam: &Beam,
        [from, to]: [f32; 2],
        limit: &mut f32,
        mut visit: impl FnMut(&T, [f32; 2], &mut f32),
    ) {
        let mut rest = self.between(beam.extent(AXIS, [from, to]));
        while let Some([item]) = self.next(&mut rest, 1, beam, min(to, *limit)) {
            if let Some(span) = beam.clip(item.bounds(), [from, min(to, *limit)]) {
                visit(item, span, limit);
            }
        }
    }

    /// Works outward from a point, both ways.
    #[inline]
    fn around(&self, point: Vec3, limit: &mut f32, mut visit: impl FnMut(&T, &mut f32)) {
        // With room for the rounding of the coordinates.
        let half = 0.5 * self.longest + ROUNDING * point[AXIS].abs();
        let offset = |item: &T| item.bounds().min[AXIS] + 0.5 * self.longest - point[AXIS];
        let (mut below, mut above) =
            self.items.split_at(self.place_of(point[AXIS] - 0.5 * self.longest));
        loop {
            let [down, up] = [below.last(), above.first()]
                .map(|item| item.map_or(f32::INFINITY, |item| offset(item).abs() - half));
            let next = if down < up { below.split_off_last() } else { above.split_off_first() };
            let Some(item) = next.filter(|_| min(down, up) <= *limit) else { return };
            if is_within(item.bounds(), point, *limit) {
                visit(item, limit);
            }
        }
    }
}

impl<T: Listed> Run<'_, T, X> {
    /// Visits the entries that a beam first meets within `stretch`, of which `span` is the part
    /// that lies in their column.
    #[inline]
    fn entered(
        &self,
        beam: &Beam,
        span: [f32; 2],
        stretch: Range<f32>,
        limit: &mut f32,
        visit: &mut impl FnMut(u32) -> f32,
    ) {
        let mut rest = self.between(beam.extent(X, span));
        while let Some(batch) = self.next(&mut rest, BATCH, beam, min(span[1], *limit)) {
            // Hits are too irregular to branch on one by one.
            let (mut distances, mut hits) = ([0.0; BATCH], 0u64);
            for (index, (entry, distance)) in batch.iter().zip(&mut distances).enumerate() {
                let [enter, leave] = beam.span(entry.bounds());
                *distance = enter;
                hits |= u64::from(enter <= leave) << index;
            }
            while hits != 0 {
                let (mut nearest, mut others) = (hits.trailing_zeros() as usize, hits & (hits - 1));
                while others != 0 {
                    let other = others.trailing_zeros() as usize;
                    nearest = if distances[other] < distances[nearest] { other } else { nearest };
                    others &= others - 1;
                }
                if distances[nearest] > *limit {
                    break;
                }
                hits &= !(1 << nearest);
                if stretch.contains(&distances[nearest]) {
                    *limit = visit(batch[nearest].slot());
                }
            }
        }
    }
}

#[inline]
fn is_within(bounds: &Aabb, point: Vec3, limit: f32) -> bool {
    bounds.distance_squared(point) <= limit * limit
}
