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
use crate::runtime::{Game, WorldKey, resource_in, simulations};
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

/// So that a picture that is taken before any frame has its text.
pub(super) fn start(game: &mut Game) {
    let Some(mut typesetter) = game.presentation_mut().remove_singleton() else { return };
    let mut sheets = Sheets::default();
    let drawings = sheets.update(game.presentation(), game.worlds(), &mut typesetter);
    // The worlds' ticks have not ended, so the first frame looks at everything again.
    sheets.0.iter_mut().for_each(|it| it.state = None);
    put_back(game.presentation_mut(), sheets, typesetter, drawings);
}

pub(super) fn update(presentation: &mut World) {
    if presentation.singleton::<Sheets>().is_none_or(|it| it.0.is_empty())
        && !has_text(presentation)
        && !simulations(presentation).any(|it| has_text(it.1))
    {
        return;
    }
    let Some(mut typesetter) = presentation.remove_singleton() else { return };
    let mut sheets = presentation.remove_singleton::<Sheets>().unwrap_or_default();
    let worlds = simulations(presentation).map(|(name, world)| (name, &**world));
    let drawings = sheets.update(presentation, worlds, &mut typesetter);
    // Later systems of this frame may still write to the presentation, but not to the others.
    presentation.advance_tick();
    put_back(presentation, sheets, typesetter, drawings);
}

fn put_back(world: &mut World, sheets: Sheets, typesetter: Typesetter, new: Option<NodeDrawings>) {
    world.insert_singleton(sheets);
    world.insert_singleton(typesetter);
    if let Some(drawings) = new {
        world.insert_singleton(drawings);
    }
}

fn has_text(world: &World) -> bool {
    !world.read::<&Text>().is_empty()
}

impl Sheets {
    /// All the drawings, if any may have changed.
    fn update<'a>(
        &mut self,
        presentation: &'a World,
        worlds: impl Iterator<Item = (&'a str, &'a World)>,
        typesetter: &mut Typesetter,
    ) -> Option<NodeDrawings> {
        let worlds = worlds.filter_map(|(name, it)| Some((Some((*it.singleton()?, name)), it)));
        let (mut old, mut has_changed) = (mem::take(&mut self.0), false);
        for (key, world) in worlds.chain([(None, presentation)]).filter(|it| has_text(it.1)) {
            let known = old.iter().position(|it| it.world.as_ref().map(|it| (it.0, &*it.1)) == key);
            let new = || Sheet { world: key.map(|it| (it.0, it.1.into())), ..Sheet::default() };
            let sheet = self.0.push_mut(known.map_or_else(new, |at| old.swap_remove(at)));
            if sheet.is_outdated(world) {
                sheet.update(world, presentation, typesetter);
                has_changed = true;
            }
        }
        let drawings = self.0.iter_mut().flat_map(|sheet| sheet.drawings(typesetter));
        (has_changed || !old.is_empty()).then(|| NodeDrawings(drawings.collect()))
    }
}

impl Sheet {
    fn is_outdated(&mut self, world: &World) -> bool {
        let state = Some(State {
            resources: world.singleton().map(|it: &Resources| (it.clone(), it.version())),
            restores: world.restore_count(),
            texts: world.read::<&Text>().count(),
            active: world.read_filtered::<&Text, Without<Inactive>>().count(),
        });
        let since = mem::replace(&mut self.seen, world.change_tick());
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
