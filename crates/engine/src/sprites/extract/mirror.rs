//! What each entity of one world draws, kept up to date at a cost that follows what changes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Half;
use super::ranks::{Ranks, TreePlace};
use super::sheets::{Look, Sheets};
use super::tiles::Tiles;
use crate::content::{DrawList, TileMap};
use crate::ecs::{Added, ChangeTick, Changed, Component, Entity, Or, With, Without, World};
use crate::math::Shape2d;
use crate::render::CanvasSource;
use crate::runtime::Time;
use crate::scene::{Inactive, Tree, WorldTransform};
use crate::sprites::stacking::Stacking;
use crate::sprites::{Flipbook, Renderer2d, Sprite};

type IsDrawn = Or<(With<Sprite>, With<Renderer2d>, With<TileMap>)>;

/// All that is read of an entity in a frame in which it has only moved.
pub(super) struct Entry {
    pub(super) entity: Entity,
    pub(super) stacking: Stacking,
    pub(super) sprite: Option<Look>,
    /// Whether it has tiles, a shape or a list.
    pub(super) has_more: bool,
}

/// What an update found.
#[derive(Default)]
pub(super) struct News {
    /// The canvas must be filled again.
    pub(super) is_stale: bool,
    /// Entries have come or gone, or changed their ranks.
    pub(super) is_reordered: bool,
    /// The indices of the entries that are not yet in the extractor's order.
    pub(super) unlisted: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Mirror {
    /// By the entity's index.
    entries: Vec<Option<Entry>>,
    /// Likewise: its place in the tree, and whether the extractor's order has that index.
    listings: Vec<(TreePlace, bool)>,
    tiles: BTreeMap<Entity, Tiles>,
    /// As they were handed over, and by their nodes.
    drawings: Vec<(Entity, Arc<DrawList>)>,
    lists: BTreeMap<Entity, Vec<Arc<DrawList>>>,
    ranks: Ranks,
    /// Those that are not drawn until their resources have loaded.
    waiting: BTreeSet<Entity>,
    /// Those that show a placeholder, and may cease to with no change to their sprites.
    doubtful: BTreeSet<Entity>,
    /// The world's change tick at the last update.
    seen: ChangeTick,
    /// What had moved since this tick was then drawn between two places.
    sliding_since: ChangeTick,
}

/// The entities that have lost a `T`, or whose `T` was wound back.
pub(super) fn disturbed<T: Component>(
    world: &World,
    since: ChangeTick,
) -> impl Iterator<Item = Entity> {
    world.removed_since::<T>(since).chain(world.rewound_since::<T>(since))
}

impl Mirror {
    pub(super) fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    #[inline]
    pub(super) fn entry(&self, index: u32) -> Option<&Entry> {
        self.entries.get(index as usize)?.as_ref()
    }

    /// Whether an index that the extractor's order has should stay there.
    pub(super) fn stays_listed(&mut self, index: u32) -> bool {
        let stays = self.entry(index).is_some();
        self.listings[index as usize].1 = stays;
        stays
    }

    pub(super) fn rank(&self, half: Half, index: u32) -> impl Ord + use<> {
        (self.entry(index).map(|it| it.stacking.tie_break()), half, self.listings[index as usize].0)
    }

    pub(super) fn drawings_of(&self, entity: Entity) -> impl Iterator<Item = &Arc<DrawList>> {
        self.lists.get(&entity).into_iter().flatten()
    }

    pub(super) fn tiles_of(&self, entity: Entity) -> Option<&Tiles> {
        self.tiles.get(&entity)
    }

    pub(super) fn update<'a>(
        &mut self,
        source: CanvasSource<'_>,
        half: Half,
        drawings: impl Iterator<Item = (Entity, &'a Arc<DrawList>)> + Clone,
        sheets: &mut Sheets,
    ) -> News {
        let (world, mut news) = (half.of(source), News::default());
        let simulation = (half == Half::Simulation).then_some(source.simulation);
        let since = std::mem::replace(&mut self.seen, world.change_tick());
        let sliding_since = simulation.map_or(self.seen, |it| it.before_step());
        let slid_since = std::mem::replace(&mut self.sliding_since, sliding_since);
        let moved_since = since.min(slid_since).min(sliding_since);

        type Redrawn = Or<(
            Changed<Sprite>,
            Changed<TileMap>,
            Changed<Shape2d>,
            Changed<Renderer2d>,
            Added<Inactive>,
            Added<WorldTransform>,
        )>;
        let changed = (disturbed::<Sprite>(world, since))
            .chain(disturbed::<TileMap>(world, since))
            .chain(disturbed::<Shape2d>(world, since))
            .chain(disturbed::<Renderer2d>(world, since))
            .chain(disturbed::<Inactive>(world, since))
            .chain(world.removed_since::<WorldTransform>(since))
            .chain(self.follow_drawings(drawings))
            .chain(std::mem::take(&mut self.waiting))
            .chain(std::mem::take(&mut self.doubtful))
            .chain(world.read_filtered::<Entity, (Redrawn, IsDrawn)>().since(since));
        changed.for_each(|entity| self.redraw(source, world, entity, sheets, &mut news));

        let (entries, listings) = (&mut self.entries, &mut self.listings);
        self.ranks.update(world, since, |entity, stacking, place| {
            let index = entity.index() as usize;
            if let Some(Some(entry)) = entries.get_mut(index)
                && entry.entity == entity
                && (entry.stacking, listings[index].0) != (stacking, place)
            {
                (entry.stacking, listings[index].0, news.is_reordered) = (stacking, place, true);
            }
        });

        let time = world.singleton::<Time>().copied().unwrap_or_default();
        let seconds =
            time.elapsed - f64::from(time.dt * simulation.map_or(0.0, |it| 1.0 - it.blend()));
        self.tiles.values_mut().for_each(|tiles| news.is_stale |= tiles.animate(seconds));

        let moved =
            world.read_filtered::<(), (Changed<WorldTransform>, IsDrawn, Without<Inactive>)>();
        let has_entry = |it: Entity| self.entry(it.index()).is_some();
        news.is_stale = news.is_stale
            || !moved.since(moved_since).is_empty()
            || world.rewound_since::<WorldTransform>(since).any(has_entry)
            || self.lists.keys().any(|&it| world.changed_since::<WorldTransform>(it, moved_since));
        news
    }

    /// Gives the nodes whose lists have come, gone or changed.
    fn follow_drawings<'a>(
        &mut self,
        drawings: impl Iterator<Item = (Entity, &'a Arc<DrawList>)> + Clone,
    ) -> Vec<Entity> {
        let known = self.drawings.iter().map(|(node, list)| (*node, Arc::as_ptr(list)));
        if drawings.clone().map(|(node, list)| (node, Arc::as_ptr(list))).eq(known) {
            return Vec::new();
        }
        self.drawings = drawings.map(|(node, list)| (node, list.clone())).collect();
        let old = std::mem::take(&mut self.lists);
        for (node, list) in &self.drawings {
            self.lists.entry(*node).or_default().push(list.clone());
        }
        old.into_keys().chain(self.lists.keys().copied()).collect()
    }

    fn redraw(
        &mut self,
        source: CanvasSource<'_>,
        world: &World,
        entity: Entity,
        sheets: &mut Sheets,
        news: &mut News,
    ) {
        type Parts<'a> = (Option<&'a Sprite>, Option<&'a TileMap>, Option<&'a Renderer2d>);
        let parts = world.read_filtered::<Parts<'_>, (With<WorldTransform>, Without<Inactive>)>();
        let parts = parts.get(entity);
        let (sprite, map, renderer) = parts.unwrap_or_default();
        let owner = || world.path_of(entity);

        let sprite = sprite.filter(|it| it.visible).and_then(|sprite| {
            let look = sheets.look(source, sprite, world.get::<Flipbook>(entity), &owner);
            match &look {
                None => _ = self.waiting.insert(entity),
                Some(look) if look.lacks_clip => _ = self.doubtful.insert(entity),
                Some(_) => {}
            }
            look
        });
        let old_tiles = self.tiles.remove(&entity);
        if let Some(map) = map.filter(|it| it.visible) {
            match Tiles::follow(old_tiles, map, source, sheets, &owner) {
                Some(tiles) => _ = self.tiles.insert(entity, tiles),
                None => _ = self.waiting.insert(entity),
            }
        }
        let has_more = renderer.is_some_and(|it| it.visible)
            || self.tiles.contains_key(&entity)
            || parts.is_some() && self.lists.contains_key(&entity);

        let index = entity.index() as usize;
        let slot = self.entries.get_mut(index);
        if sprite.is_none() && !has_more {
            // The slot may have gone to a newer entity, which a dead one must not undraw.
            let is_its = |it: &mut Entry| it.entity == entity || world.contains(entity);
            news.is_reordered |= slot.and_then(|slot| slot.take_if(is_its)).is_some();
        } else if let Some(entry) = slot.and_then(Option::as_mut).filter(|it| it.entity == entity) {
            (entry.sprite, entry.has_more, news.is_stale) = (sprite, has_more, true);
        } else {
            self.entries.resize_with(self.entries.len().max(index + 1), || None);
            self.listings.resize(self.entries.len(), Default::default());
            self.entries[index] =
                Some(Entry { entity, stacking: Stacking::default(), sprite, has_more });
            if !std::mem::replace(&mut self.listings[index].1, true) {
                news.unlisted.push(entity.index());
            }
            self.ranks.note(world, entity);
            news.is_reordered = true;
        }
    }
}
