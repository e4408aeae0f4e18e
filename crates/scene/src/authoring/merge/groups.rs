//! Merges what is in one pair of brackets, item by item.

use std::collections::HashMap;

use super::values::{Level, Merger, Place, Versions, brief, conflict};
use super::{BASE, OURS, THEIRS, changed, order, remarks};
use crate::authoring::parts::{self, NODE_FIELDS, SCENE_FIELDS};
use crate::authoring::survey::Section;
use crate::authoring::text::trivia::{self, has_break};
use crate::authoring::text::{Group, Item};

/// The three versions of one item.
struct Row<'g, 'm> {
    name: String,
    items: [Option<&'g Item<'m>>; 3],
}

impl<'m> Merger<'m> {
    pub(super) fn group(&mut self, place: &Place, versions: Versions<'m>) -> Option<String> {
        let groups = [BASE, OURS, THEIRS].map(|side| {
            let value = versions[side]?;
            Group::of(
                value,
                trivia::indent_at(self.sides[side].text(), value.span().start).unwrap_or_default(),
            )
        });
        let (rows, orders) = self.rows(place.level, &groups);
        let mut sequence = order::merge(&orders, rows.len());
        match place.level {
            Level::Section(Section::Nodes) => self.order_siblings(&rows, &orders, &mut sequence),
            Level::Scene | Level::Member(Section::Nodes) => {
                let known = if place.level == Level::Scene { SCENE_FIELDS } else { NODE_FIELDS };
                let rank = |row: &usize| parts::rank(known, &rows[*row].name);
                if orders[OURS..].iter().all(|order| order.is_sorted_by_key(rank)) {
                    sequence.sort_by_key(rank);
                }
            }
            _ => {}
        }

        let (mut merged, mut strays) = remarks::shell(&groups)?;
        let claimed = remarks::claimed(groups[BASE].as_ref(), rows.iter().map(|row| row.items));
        let padding = groups[OURS..]
            .iter()
            .flatten()
            .find_map(|group| group.items.first())
            .map(|first| &first.lead);
        let disputed = self.disputed_types(place, &rows);
        for row in sequence.into_iter().map(|row| &rows[row]) {
            let (before, versions) = (self.conflicts.len(), row.items.map(|item| item?.written));
            let is_disputed = disputed.contains(&parts::unsigned(&row.name));
            let value = match is_disputed {
                true => versions[self.favour].map(|value| value.source().to_owned()),
                false => self.value(&place.enter(&row.name), versions),
            };
            let is_settled = !is_disputed && self.conflicts.len() == before;
            let (item, lost) = remarks::item(row.items, value, is_settled, &claimed);
            strays.extend(lost);
            let Some(mut item) = item else { continue };
            // On one line, the first item is spaced unlike the rest.
            let was_first = |group: &Group<'_>| {
                group
                    .items
                    .first()
                    .is_some_and(|first| first.name == item.name && first.lead == item.lead)
            };
            match (merged.items.is_empty(), padding.filter(|lead| lead.trim().is_empty())) {
                (true, Some(padding)) if item.lead.trim().is_empty() && !has_break(&item.lead) => {
                    item.lead = padding.clone()
                }
                (false, _) if item.lead.is_empty() && groups.iter().flatten().any(was_first) => {
                    item.lead = " ".into()
                }
                _ => {}
            }
            merged.items.push(item);
            merged.keep_comments(merged.items.len() - 1, strays.drain(..), &self.style);
        }
        merged.keep_comments(merged.items.len(), strays, &self.style);
        if merged.is_blank() {
            (merged.head, merged.tail) = Default::default();
            versions[OURS].and(versions[THEIRS])?;
        }
        Some(merged.print(&self.style))
    }

    /// Reports the types that the sides override in different ways, as `"-Light"` and `"Light"` do.
    fn disputed_types<'r>(&mut self, place: &Place, rows: &'r [Row<'_, 'm>]) -> Vec<&'r str> {
        let mut disputed = Vec::new();
        let signed = rows.iter().filter(|row| row.name.starts_with(['+', '-']));
        for row in signed.filter(|_| place.level == Level::Parts) {
            let name = parts::unsigned(&row.name);
            let versions = [BASE, OURS, THEIRS].map(|side| {
                let mut alike = rows.iter().filter(|row| parts::unsigned(&row.name) == name);
                alike.find_map(|row| Some((&row.name, row.items[side]?.written?)))
            });
            let [base, Some(ours), Some(theirs)] = versions else { continue };
            let is_kept = |side: usize, (key, value)| {
                base.is_some_and(|it| {
                    it.0 == key && self.same((BASE, Some(it.1)), (side, Some(value)))
                })
            };
            let is_settled = ours.0 == theirs.0 || is_kept(OURS, ours) || is_kept(THEIRS, theirs);
            if !is_settled && !disputed.contains(&name) {
                let [ours, theirs] = [ours, theirs]
                    .map(|(key, value)| format!("{key:?}: {}", brief(value.source())));
                let cause = format!("ours has {ours}, theirs has {theirs}");
                let field = place.enter(name).field;
                self.conflicts.push(conflict(place.member.as_ref(), &field, cause));
                disputed.push(name);
            }
        }
        disputed
    }

    /// Matches the items of the three groups, and gives each group's order of rows.
    fn rows<'g>(
        &self,
        level: Level,
        groups: &'g [Option<Group<'m>>; 3],
    ) -> (Vec<Row<'g, 'm>>, [Vec<usize>; 3]) {
        let (mut rows, mut by_name) = (Vec::<Row<'_, '_>>::new(), HashMap::<_, Vec<usize>>::new());
        let orders = [BASE, OURS, THEIRS].map(|side| {
            let items = groups[side].iter().flat_map(|group| &group.items);
            let row_of = |item: &'g Item<'m>| {
                let name = match (level, item.written?) {
                    (Level::Section(section @ (Section::Nodes | Section::Connections)), it) => {
                        section.identity(it)
                    }
                    (_, value) => self.name(side, &item.name, value),
                };
                // A file with errors may have one name twice.
                let alike = by_name.entry(name.clone()).or_default();
                let row = alike
                    .iter()
                    .copied()
                    .find(|&row| rows[row].items[side].is_none())
                    .unwrap_or_else(|| {
                        alike.push(rows.len());
                        rows.push(Row { name, items: [None; 3] });
                        rows.len() - 1
                    });
                rows[row].items[side] = Some(item);
                Some(row)
            };
            items.filter_map(row_of).collect()
        });
        (rows, orders)
    }

    /// Where the merged order undoes a side's reordering of siblings, gives them the favoured side's.
    fn order_siblings(
        &mut self,
        rows: &[Row<'_, 'm>],
        orders: &[Vec<usize>; 3],
        sequence: &mut [usize],
    ) {
        let parent = |row: &Row<'_, '_>| {
            let [base, ours, theirs] =
                row.items.map(|item| Some(parts::text_field(item?.written?, "parent")));
            Some(changed([base?, ours?, theirs?]))
        };
        let parents: Vec<_> = rows.iter().map(parent).collect();
        for (a, b) in order::settle(&parents, orders, sequence, self.favour) {
            let cause =
                format!("the sides put it in different orders with its sibling {:?}", rows[b].name);
            self.conflicts.push(conflict(
                Some(&(Section::Nodes, rows[a].name.clone())),
                "order",
                cause,
            ));
        }
    }
}
