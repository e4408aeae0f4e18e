//! Merges three orders of the same rows.

use std::collections::HashMap;
use std::hash::Hash;

use super::{BASE, OURS, THEIRS};

/// Where each row is in an order.
fn places(order: &[usize], rows: usize) -> Vec<Option<usize>> {
    let mut places = vec![None; rows];
    order.iter().enumerate().for_each(|(place, &row)| places[row] = Some(place));
    places
}

/// The fewest rows that must have moved to turn the base into `order`: all but the longest run
/// that is still in the base's order.
fn moved(order: &[usize], base: &[Option<usize>]) -> Vec<bool> {
    let (mut moved, mut before) = (vec![false; base.len()], vec![None; base.len()]);
    // For each length, the run of that length that ends earliest in the base.
    let mut ends = Vec::<usize>::new();
    for &row in order.iter().filter(|&&row| base[row].is_some()) {
        let length = ends.partition_point(|&end| base[end] < base[row]);
        (moved[row], before[row]) = (true, length.checked_sub(1).map(|last| ends[last]));
        match ends.get_mut(length) {
            Some(end) => *end = row,
            None => ends.push(row),
        }
    }
    std::iter::successors(ends.last().copied(), |&row| before[row])
        .for_each(|row| moved[row] = false);
    moved
}

/// Every row that either side has: our order, with what they added or moved put after the same
/// row as they put it. Where both added, ours come first.
pub(super) fn merge(orders: &[Vec<usize>; 3], rows: usize) -> Vec<usize> {
    let [base, ours, theirs] = orders.each_ref().map(|order| places(order, rows));
    let [we_moved, they_moved] = [OURS, THEIRS].map(|side| moved(&orders[side], &base));
    let they_place = |row: usize| ours[row].is_none() || (they_moved[row] && !we_moved[row]);
    let stays =
        |row: usize| ours[row].and(theirs[row]).is_some() && !we_moved[row] && !they_moved[row];
    let (mut after, mut anchor) = (HashMap::<_, Vec<_>>::new(), None);
    for &row in &orders[THEIRS] {
        if stays(row) {
            anchor = Some(row);
        } else if they_place(row) {
            after.entry(anchor).or_default().push(row);
        }
    }
    let (mut merged, mut anchor) = (Vec::with_capacity(rows), None);
    for &row in orders[OURS].iter().filter(|&&row| !they_place(row)) {
        if stays(row) {
            merged.extend(after.remove(&anchor.replace(row)).unwrap_or_default());
        }
        merged.push(row);
    }
    merged.extend(after.remove(&anchor).unwrap_or_default());
    merged
}

/// Finds the families in which `merged` undoes a side's swap of two neighbours, and gives each the
/// order of the favoured side. Returns one such pair for each. Rows that are not in all three
/// orders have no family.
pub(super) fn settle<F: Hash + Eq>(
    families: &[Option<F>],
    orders: &[Vec<usize>; 3],
    merged: &mut [usize],
    favour: usize,
) -> Vec<(usize, usize)> {
    let (base, result) = (places(&orders[BASE], families.len()), places(merged, families.len()));
    let (mut pairs, mut disputed) = (Vec::new(), HashMap::new());
    for order in &orders[OURS..] {
        let mut last = HashMap::new();
        for (row, family) in order.iter().filter_map(|&row| Some((row, families[row].as_ref()?))) {
            if let Some(previous) = last.insert(family, row)
                && base[previous] > base[row]
                && result[previous] > result[row]
                && disputed.insert(family, Vec::new()).is_none()
            {
                pairs.push((previous, row));
            }
        }
    }
    for &row in orders[favour].iter().rev() {
        families[row]
            .iter()
            .for_each(|family| _ = disputed.get_mut(family).map(|rows| rows.push(row)));
    }
    for row in merged {
        *row = families[*row]
            .as_ref()
            .and_then(|family| disputed.get_mut(family)?.pop())
            .unwrap_or(*row);
    }
    pairs
}
