//! Keeps a draw list for each active [`Text`], at a cost that follows what changes.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use super::fonts::Library;
use super::{Font, Text, Typesetter};
use crate::content::DrawList;
use crate::drawings::{NodeDrawing, NodeDrawings};
use crate::ecs::{Added, ChangeTick, Changed, Entity, Or, With, Without, World};
use crate::math::Vec2;
use crate::resources::Resources;
use crate::runtime::{WorldKey, resource_in, simulations};
use crate::scene::Inactive;

/// One for each world that has text.
#[derive(Default)]
struct Sheets(Vec<Sheet>);

#[derive(Default)]
struct Sheet {
    /// The presentation has neither.
    world: Option<(WorldKey, Arc<str>)>,
    entries: BTreeMap<Entity, Entry>,
    seen: ChangeTick,
    /// If none of this has changed, nor any `Text`, the entries hold.
    state: Option<State>,
    is_waiting: bool,
}

#[derive(PartialEq)]
struct State {
    resources: Option<(Resources, u64)>,
    restores: u64,
    texts: usize,
    active: usize,
}

struct Entry {
    text: Text,
    font: Option<Arc<Font>>,
    list: Arc<DrawList>,
}

pub(super) fn track_rewinds(world: &mut World) {
    world.track_removals::<Text>();
    world.track_removals::<Inactive>();
}

pub(super) fn update(presentation: &mut World) {
    let has_text = |world: &World| !world.read::<&Text>().is_empty();
    if presentation.singleton::<Sheets>().is_none_or(|it| it.0.is_empty())
        && !has_text(presentation)
        && !simulations(presentation).any(|it| has_text(it.1))
    {
        return;
    }
    let Some(mut typesetter) = presentation.remove_singleton::<Typesetter>() else { return };
    let mut old = presentation.remove_singleton::<Sheets>().unwrap_or_default().0;
    // Later systems of this frame may still write to the presentation, but not to the others.
    let now = presentation.advance_tick();

    let simulated = simulations(presentation).filter_map(|(name, world)| {
        Some((Some((*world.singleton::<WorldKey>()?, name)), &**world, world.change_tick()))
    });
    let (mut sheets, mut has_changed) = (Vec::new(), false);
    for (key, world, now) in simulated.chain([(None, &*presentation, now)]) {
        if has_text(world) {
            let known = old.iter().position(|it| it.world.as_ref().map(|it| (it.0, &*it.1)) == key);
            let new = || Sheet { world: key.map(|it| (it.0, it.1.into())), ..Sheet::default() };
            let sheet = sheets.push_mut(known.map_or_else(new, |at| old.swap_remove(at)));
            if sheet.is_outdated(world, now) {
                sheet.update(world, presentation, &mut typesetter);
                has_changed = true;
            }
        }
    }

    if has_changed || !old.is_empty() {
        let drawings = sheets.iter_mut().flat_map(|sheet| sheet.drawings(&typesetter));
        presentation.insert_singleton(NodeDrawings(drawings.collect()));
    }
    presentation.insert_singleton(Sheets(sheets));
    presentation.insert_singleton(typesetter);
}

impl Sheet {
    fn is_outdated(&mut self, world: &World, now: ChangeTick) -> bool {
        let state = Some(State {
            resources: world.singleton().map(|it: &Resources| (it.clone(), it.version())),
            restores: world.restore_count(),
            texts: world.read::<&Text>().iter().count(),
            active: world.read_filtered::<&Text, Without<Inactive>>().iter().count(),
        });
        let since = mem::replace(&mut self.seen, now);
        type Touched = (Or<(Changed<Text>, Added<Inactive>)>, With<Text>);
        mem::replace(&mut self.state, state) != self.state
            || self.is_waiting
            || world.read_filtered::<Entity, Touched>().since(since).iter().next().is_some()
            || world.rewound_since::<Text>(since).next().is_some()
            || world.rewound_since::<Inactive>(since).next().is_some()
    }

    fn update(&mut self, world: &World, presentation: &World, typesetter: &mut Typesetter) {
        let (resources, library) = (world.singleton(), presentation.singleton::<Library>());
        let active = world.read_filtered::<(Entity, &Text), Without<Inactive>>();
        self.entries.retain(|&node, _| active.contains(node));
        self.is_waiting = false;
        for (node, text) in active.iter() {
            let font = match (&text.style.font, resources, library) {
                (Some(name), Some(resources), Some(library)) => {
                    let Some(found) = resource_in(presentation, resources, name) else {
                        self.is_waiting = true;
                        continue;
                    };
                    library.accept(found)
                }
                _ => None,
            };
            if self.entries.get(&node).is_none_or(|it| it.text != *text || it.font != font) {
                let list = Arc::new(draw(text, font.as_deref(), typesetter));
                self.entries.insert(node, Entry { text: text.clone(), font, list });
            }
        }
    }

    fn drawings(&mut self, typesetter: &Typesetter) -> impl Iterator<Item = NodeDrawing> {
        let world = self.world.as_ref().map(|it| &it.1);
        self.entries.iter_mut().filter(|it| !it.1.list.is_empty()).map(move |(&node, entry)| {
            if !typesetter.is_settled(&entry.list) {
                typesetter.settle(Arc::make_mut(&mut entry.list));
            }
            let Text { faces_camera, on_top, .. } = entry.text;
            let (world, list) = (world.cloned(), entry.list.clone());
            NodeDrawing { world, node, list, faces_camera, on_top }
        })
    }
}

fn draw(text: &Text, font: Option<&Font>, typesetter: &mut Typesetter) -> DrawList {
    let layout = typesetter.shape_in(font, &text.text, &text.style).layout(text.width);
    let width = text.width.filter(|it| it.is_finite()).unwrap_or(layout.size().x).max(0.0);
    let top_left = (Vec2::Y - text.anchor) * Vec2::new(width, layout.size().y);
    let mut list = DrawList::default();
    typesetter.draw_scalable(&mut list, &layout, top_left);
    list
}
