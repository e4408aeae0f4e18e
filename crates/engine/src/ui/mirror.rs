//! Keeps a tree of elements like the nodes of the shown world and the presentation, at a cost that
//! follows what changes.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::mem::{replace, take};

use windback_ui::{Element, ElementId, Ui};

use super::components;
use crate::ecs::{Added, ChangeTick, Changed, Entity, World};
use crate::runtime::WorldKey;
use crate::scene::{Anchor, Inactive, Node, Simulation, Tree};

#[derive(Default)]
pub(super) struct Mirror {
    pub(super) elements: HashMap<Entity, ElementId>,
    pub(super) nodes: HashMap<ElementId, Entity>,
    simulated: BTreeSet<Entity>,
    /// The elements' nodes, and all above them.
    lineage: HashSet<Entity>,
    /// Those of them with no parent in their own world, and what each is anchored to.
    tops: Vec<(Entity, Option<Entity>)>,
    /// The simulation's change tick at the last update, and the presentation's.
    seen: [ChangeTick; 2],
    world: Option<WorldKey>,
    restores: u64,
    has_wound: bool,
    /// Simulated widgets whose values the player has set, in commands that no tick has yet applied.
    /// The element's value is the newer one.
    pub(super) ahead: BTreeSet<Entity>,
    /// Widgets whose gestures have been applied. The game may have refused their values.
    pub(super) doubtful: Vec<Entity>,
}

/// The two worlds as one tree.
#[derive(Clone, Copy)]
struct Worlds<'a> {
    simulation: &'a World,
    presentation: &'a World,
}

impl<'a> Worlds<'a> {
    fn home(self, node: Entity) -> &'a World {
        if self.presentation.contains(node) { self.presentation } else { self.simulation }
    }

    fn anchor(self, node: Entity) -> Option<Entity> {
        self.presentation.get(node).map(Anchor::entity).filter(|&it| self.simulation.contains(it))
    }
}

impl Mirror {
    pub(super) fn is_simulated(&self, node: Entity) -> bool {
        self.simulated.contains(&node)
    }

    pub(super) fn end_tick(&mut self, has_wound: bool) {
        self.has_wound |= has_wound;
        self.doubtful.extend(take(&mut self.ahead));
    }

    pub(super) fn update(&mut self, presentation: &mut World, ui: &mut Ui) {
        let now = presentation.advance_tick();
        let Some(simulation) = presentation.singleton::<Simulation>() else { return };
        let worlds = Worlds { simulation, presentation };
        let since = replace(&mut self.seen, [simulation.change_tick(), now]);
        let (key, restores) = (simulation.singleton().copied(), simulation.restore_count());
        let is_other_world = replace(&mut self.world, key) != key;
        // Winding time, either way, moves nodes about with no word of it.
        let has_jumped =
            (replace(&mut self.restores, restores) != restores) | take(&mut self.has_wound);

        let mut touched = take(&mut self.doubtful);
        if is_other_world {
            self.remove(self.simulated.clone(), ui);
            self.ahead.clear();
        }
        let mut has_moved = is_other_world || has_jumped;
        if has_moved {
            components::all(simulation, &mut touched);
            components::all(presentation, &mut touched);
            touched.extend(self.elements.keys());
        }
        has_moved |= self.tops.iter().any(|&(node, anchor)| worlds.anchor(node) != anchor);
        for (world, since) in [worlds.simulation, worlds.presentation].into_iter().zip(since) {
            components::touched(world, since, &mut touched);
            if !self.elements.is_empty() {
                let switched = world.read_filtered::<Entity, Added<Inactive>>().since(since).iter();
                let switched = switched
                    .chain(world.removed_since::<Inactive>(since))
                    .chain(world.rewound_since::<Inactive>(since));
                touched.extend(switched.filter(|node| self.elements.contains_key(node)));
                let mut moved = world.read_filtered::<Entity, Changed<Node>>().since(since).iter();
                has_moved |= moved.any(|node| self.lineage.contains(&node));
            }
        }
        touched.sort_unstable();
        touched.dedup();

        let (mut new, mut lost) = (BTreeMap::new(), BTreeSet::new());
        for node in touched {
            match (components::element(worlds.home(node), node), self.elements.get(&node)) {
                (Some(mut element), Some(&id)) => {
                    if let Some(own) = ui.get(id).filter(|_| self.ahead.contains(&node)) {
                        element.widget.copy_value(&own.widget);
                    }
                    ui.set(id, element);
                }
                (Some(element), None) => _ = new.insert(node, element),
                (None, Some(_)) => _ = lost.insert(node),
                (None, None) => {}
            }
        }
        if has_moved || !new.is_empty() || !lost.is_empty() {
            self.remove(lost, ui);
            self.arrange(worlds, new, ui);
        }
    }

    /// Their children stay, unless those are lost too.
    fn remove(&mut self, lost: BTreeSet<Entity>, ui: &mut Ui) {
        let ids: Vec<_> = lost.iter().filter_map(|node| self.elements.remove(node)).collect();
        ids.iter().for_each(|id| _ = self.nodes.remove(id));
        lost.iter().for_each(|node| _ = self.simulated.remove(node));
        let children = ids.iter().flat_map(|&id| ui.children(id));
        let orphans: Vec<_> = children.copied().filter(|id| self.nodes.contains_key(id)).collect();
        orphans.into_iter().for_each(|id| _ = ui.set_parent(id, None, usize::MAX));
        ids.into_iter().for_each(|id| ui.remove(id));
    }

    /// Adds the `new` elements, and puts each element under that of its nearest ancestor with one.
    fn arrange(&mut self, worlds: Worlds<'_>, mut new: BTreeMap<Entity, Element>, ui: &mut Ui) {
        self.lineage.clear();
        let mut tops = Vec::new();
        for &member in self.elements.keys().chain(new.keys()) {
            let mut next = Some(member);
            while let Some(node) = next.filter(|&node| self.lineage.insert(node)) {
                let parent = worlds.home(node).parent(node);
                next = parent.or_else(|| worlds.anchor(node));
                if parent.is_none() {
                    let rank = worlds.home(node).get(node).and_then(Node::root_rank);
                    tops.push((next, worlds.presentation.contains(node), rank, node));
                }
            }
        }
        tops.sort_unstable();
        self.tops = tops.iter().map(|it| (it.3, it.0)).collect();
        let below = |anchor: Option<Entity>| {
            let first = tops.partition_point(|it| it.0 < anchor);
            tops[first..].iter().take_while(move |it| it.0 == anchor).map(|it| it.3)
        };
        let mut counts = HashMap::<Option<ElementId>, usize>::new();
        let mut ahead: Vec<_> = below(None).map(|top| (top, None)).collect();
        ahead.reverse();
        while let Some((node, parent)) = ahead.pop() {
            if let Some(element) = new.remove(&node) {
                let id = ui.add(parent, element);
                self.elements.insert(node, id);
                self.nodes.insert(id, node);
                self.simulated.extend(worlds.simulation.contains(node).then_some(node));
            }
            let own = self.elements.get(&node).copied();
            if let Some(id) = own {
                let count = counts.entry(parent).or_default();
                ui.set_parent(id, parent, *count);
                *count += 1;
            }
            let children = worlds.home(node).children(node).iter().copied();
            let children = children.filter(|it| self.lineage.contains(it)).chain(below(Some(node)));
            let first = ahead.len();
            ahead.extend(children.map(|child| (child, own.or(parent))));
            ahead[first..].reverse();
        }
    }
}
