//! Finds the conflicts between changes to different things: a use of what the other side deleted,
//! and parents that make a cycle.

use std::collections::{HashMap, HashSet};

use windback_reflect::Value;

use super::values::conflict;
use super::{BASE, Conflict, OURS, SIDES, THEIRS, changed};
use crate::Types;
use crate::authoring::parts;
use crate::authoring::survey::{Section, Survey};

/// A node, a connection, a resource or a singleton, by its name.
pub(super) type Member = (Section, String);

/// What must be taken from the favoured side, though only one side changed it.
#[derive(Default)]
pub(super) struct Knots {
    /// One side deleted it and the other needs it, or it has an error once it is merged.
    pub(super) needed: HashSet<Member>,
    /// Nodes, for their `parent`.
    pub(super) in_cycles: HashSet<Member>,
}

/// One version of the scene.
struct Side<'a> {
    order: Vec<Member>,
    members: HashMap<Member, Value<'a>>,
    root: Option<String>,
}

impl<'a> Side<'a> {
    fn new(scene: Value<'a>) -> Self {
        let of = |section: Section| {
            section.members(scene).into_iter().map(move |(name, it)| ((section, name), it))
        };
        let all: Vec<_> = Section::ALL.into_iter().flat_map(of).collect();
        let order = all.iter().map(|(member, _)| member.clone()).collect();
        Self { order, members: all.into_iter().collect(), root: parts::text_field(scene, "root") }
    }

    /// What a member may refer to, each with the field that does.
    fn uses(&self, types: &Types, member: &Member) -> Vec<(Member, String)> {
        let survey =
            self.members.get(member).map(|&value| Survey::of(types, member.0, &member.1, value));
        let mut uses = Vec::new();
        for reference in survey.unwrap_or_default().references {
            let name = reference.value.text().unwrap_or_default();
            let targets = [(Section::Nodes, parts::owner(&name)), (Section::Resources, &name)];
            let meant = targets
                .into_iter()
                .filter(|target| reference.target.is_none_or(|it| it == target.0));
            uses.extend(
                meant.map(|(section, name)| ((section, name.to_owned()), reference.field.clone())),
            );
        }
        uses
    }

    /// `None` if it has no such node.
    fn parent(&self, node: &Member) -> Option<Option<String>> {
        Some(parts::text_field(*self.members.get(node)?, "parent"))
    }
}

impl Knots {
    pub(super) fn is_empty(&self) -> bool {
        self.needed.is_empty() && self.in_cycles.is_empty()
    }

    /// `spared` is what one side deleted and the other changed.
    pub(super) fn find(
        &mut self,
        types: &Types,
        scenes: [Value<'_>; 3],
        spared: Vec<Member>,
    ) -> Vec<Conflict> {
        let (sides, mut conflicts) = (scenes.map(Side::new), Vec::new());
        for (user, deleter) in [(OURS, THEIRS), (THEIRS, OURS)] {
            self.find_needed(types, &sides, (user, deleter), &spared, &mut conflicts);
        }
        self.find_cycles(&sides, &mut conflicts);
        conflicts
    }

    fn find_needed(
        &mut self,
        types: &Types,
        sides: &[Side<'_>; 3],
        (user, deleter): (usize, usize),
        spared: &[Member],
        conflicts: &mut Vec<Conflict>,
    ) {
        let has = |side: usize, member: &Member| sides[side].members.contains_key(member);
        let is_deleted =
            |member: &Member| has(BASE, member) && has(user, member) && !has(deleter, member);
        let source =
            |side: usize, member| sides[side].members.get(member).map(|value| value.source());
        let mut needed: Vec<_> =
            spared.iter().filter(|member| is_deleted(member)).cloned().collect();
        let mut report = |member: Option<&Member>, field: &str, target: Member| {
            let (noun, name) = (target.0.name().trim_end_matches('s'), &target.1);
            let verb = if field == "parent" { "put it below" } else { "has it refer to" };
            let cause = format!(
                "{} {verb} the {noun} {name:?}, which {} deleted",
                SIDES[user], SIDES[deleter]
            );
            conflicts.push(conflict(member, field, cause));
            needed.push(target);
        };
        if sides[BASE].order.iter().any(is_deleted) {
            for member in sides[user]
                .order
                .iter()
                .filter(|it| source(user, it) != source(BASE, it) && !is_deleted(it))
            {
                let mut known = sides[BASE].uses(types, member);
                for used in sides[user].uses(types, member) {
                    if is_deleted(&used.0)
                        && !known.iter().any(|old| {
                            old.0 == used.0 && (old.1 == used.1 || !has(deleter, member))
                        })
                    {
                        report(Some(member), &used.1, used.0.clone());
                        known.push(used);
                    }
                }
            }
        }
        let root = sides[user].root.clone().filter(|_| sides[user].root != sides[BASE].root);
        root.map(|id| (Section::Nodes, id))
            .filter(is_deleted)
            .into_iter()
            .for_each(|it| report(None, "root", it));
        // What comes back needs its own parent and references.
        while let Some(member) = needed.pop() {
            if self.needed.insert(member.clone()) {
                needed.extend(
                    sides[user]
                        .uses(types, &member)
                        .into_iter()
                        .map(|used| used.0)
                        .filter(is_deleted),
                );
            }
        }
    }

    fn find_cycles(&mut self, sides: &[Side<'_>; 3], conflicts: &mut Vec<Conflict>) {
        let was_moved = |node: &&Member| {
            node.0 == Section::Nodes
                && sides[BASE].parent(node).is_some_and(|old| sides[OURS].parent(node) != Some(old))
        };
        let moved: Vec<_> = sides[OURS].order.iter().filter(was_moved).collect();
        let mut known = None;
        // Taking one side's parents for one cycle may close another.
        while known.replace(self.in_cycles.len()) != Some(self.in_cycles.len()) {
            for favour in [OURS, THEIRS] {
                let mut reached_from = HashMap::new();
                for &start in &moved {
                    let (mut line, mut next) = (Vec::new(), Some(start.clone()));
                    while let Some(node) = next.take_if(|node| !reached_from.contains_key(node)) {
                        next = self
                            .parent(sides, &node, favour)
                            .map(|id| (Section::Nodes, parts::owner(&id).to_owned()));
                        reached_from.insert(node.clone(), start);
                        line.push(node);
                    }
                    let Some(first) = line.iter().position(|node| Some(node) == next.as_ref())
                    else {
                        continue;
                    };
                    let cycle = &line[first..];
                    let is_only = |side: usize| {
                        cycle.iter().all(|node| {
                            sides[side].parent(node) == Some(self.parent(sides, node, favour))
                        })
                    };
                    if !is_only(OURS)
                        && !is_only(THEIRS)
                        && !cycle.iter().all(|node| self.in_cycles.contains(node))
                    {
                        let ids: Vec<_> =
                            cycle.iter().chain(&next).map(|node| format!("{:?}", node.1)).collect();
                        let cause = format!(
                            "the two sides' parents make a cycle: {}",
                            ids.join(" is under ")
                        );
                        conflicts.push(conflict(next.as_ref(), "parent", cause));
                        self.in_cycles.extend(cycle.iter().cloned());
                    }
                }
            }
        }
    }

    /// The parent that a node has once it is merged.
    fn parent(&self, sides: &[Side<'_>; 3], node: &Member, favour: usize) -> Option<String> {
        match sides.each_ref().map(|side| side.parent(node)) {
            [_, only, None] | [_, None, only] => only.flatten(),
            versions if self.in_cycles.contains(node) => versions[favour].clone().flatten(),
            [base, ours, theirs] if favour == OURS => changed([base, ours, theirs]).flatten(),
            [base, ours, theirs] => changed([base, theirs, ours]).flatten(),
        }
    }
}
