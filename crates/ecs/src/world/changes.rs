//! Change detection for code outside a schedule.

use windback_ids::Entity;

use crate::storage::Kind;
use crate::{Added, ChangeTick, Changed, Component, World};

impl World {
    /// The tick that writes are stamped with now.
    #[inline]
    pub fn change_tick(&self) -> ChangeTick {
        self.storage.now()
    }

    /// Ends the current tick and returns it. Every later write, and no earlier one, counts as
    /// changed since that tick.
    ///
    /// ```
    /// # use windback_ecs::{Changed, World};
    /// let mut world = World::new();
    /// let [moved, _still] = [1, 2].map(|height: i32| world.spawn((height,)));
    /// let seen = world.advance_tick();
    /// *world.get_mut::<i32>(moved).unwrap() = 5;
    /// let changed = world.read_filtered::<&i32, Changed<i32>>().since(seen);
    /// assert_eq!(changed.iter().collect::<Vec<_>>(), [&5]);
    /// ```
    pub fn advance_tick(&mut self) -> ChangeTick {
        let ended = self.storage.now();
        self.storage.advance(1);
        ended
    }

    /// Whether an entity has a `T` that was added or written after `tick`.
    #[inline]
    pub fn changed_since<T: Component>(&self, entity: Entity, tick: ChangeTick) -> bool {
        self.read_filtered::<(), Changed<T>>().since(tick).contains(entity)
    }

    /// Whether an entity has a `T` that it gained after `tick`.
    #[inline]
    pub fn added_since<T: Component>(&self, entity: Entity, tick: ChangeTick) -> bool {
        self.read_filtered::<(), Added<T>>().since(tick).contains(entity)
    }

    /// Starts a log of the entities that lose a `T`. It grows until
    /// [`forget_removals`](Self::forget_removals) trims it.
    pub fn track_removals<T: Component>(&mut self) {
        self.storage.track_removals(Kind::of::<T>());
    }

    /// The entities that lost a `T` after `tick`, by removal or despawning, oldest first.
    ///
    /// One may come twice, or have a new `T` by now. There are none unless
    /// [`track_removals`](Self::track_removals) was called.
    pub fn removed_since<T: Component>(&self, tick: ChangeTick) -> impl Iterator<Item = Entity> {
        self.storage
            .removals_after(self.storage.id_of::<T>(), tick)
            .iter()
            .map(|&(entity, _)| entity)
    }

    /// The entities whose `T` a [`History`](crate::History) may have written, given or taken away
    /// after `tick`. That counts as neither a change nor a removal, so that systems go on as they
    /// did the first time; code that mirrors the world from outside looks here as well.
    ///
    /// One may come twice, or be dead. There are none unless
    /// [`track_removals`](Self::track_removals) was called.
    pub fn rewound_since<T: Component>(&self, tick: ChangeTick) -> impl Iterator<Item = Entity> {
        self.storage
            .rewound_after(self.storage.id_of::<T>(), tick)
            .iter()
            .map(|&(entity, _)| entity)
    }

    /// Empties the log of [`rewound_since`](Self::rewound_since), once every mirror has read it.
    pub fn forget_rewound(&mut self) {
        self.storage.forget_rewound();
    }

    /// Drops the removals of every type that were logged at or before `tick`.
    pub fn forget_removals(&mut self, tick: ChangeTick) {
        self.storage.forget_removals(tick);
    }
}
