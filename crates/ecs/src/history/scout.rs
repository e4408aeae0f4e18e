//! A second world, in which past steps are repeated out of sight.

use super::moment::Cursor;
use super::segments::Segments;
use crate::World;
use crate::storage::Kind;
use crate::world::{Rule, StandIn};

/// Runs `work`, and if `is_muted` drops what it logs on this thread.
pub(crate) fn mute_if<R>(is_muted: bool, work: impl FnOnce() -> R) -> R {
    if is_muted {
        tracing::dispatcher::with_default(&tracing::Dispatch::none(), work)
    } else {
        work()
    }
}

#[derive(Default)]
pub(super) struct Scout {
    world: World,
    pub(super) cursor: Cursor,
    /// Whether the cursor's moment is the one that the world was last captured as or restored to.
    rests_at: Option<u64>,
}

impl Scout {
    /// Gives `step` a moment, and every step of its segment before it. Says whether any lacked one.
    pub(super) fn fill(
        &mut self,
        segments: &mut Segments,
        live: &mut World,
        step: u64,
        repeat: &mut dyn FnMut(&mut World, u64),
    ) -> bool {
        let known = segments.moment_before(step);
        if known < step {
            self.go_to(segments, live, known);
        }
        for step in known + 1..=step {
            self.rests_at = None;
            let loan = Loan::new(live, &mut self.world);
            mute_if(true, || repeat(loan.scout, step));
            drop(loan);
            self.drop_uncapturable();
            segments.add_between(&mut self.world, &mut self.cursor, step);
            self.rests_at = Some(step);
        }
        known < step
    }

    pub(super) fn go_to(&mut self, segments: &Segments, live: &World, step: u64) {
        (self.world.rules, self.world.is_repeating) = (live.rules.clone(), true);
        if self.rests_at != Some(step) || self.cursor.step() != Some(step) {
            segments.restore(&mut self.world, &mut self.cursor, step);
            self.rests_at = Some(step);
        }
    }

    /// The steps from here on are no longer those that were repeated.
    pub(super) fn distrust(&mut self) {
        self.rests_at = None;
    }

    /// A step that is not deterministic may leave what it did not leave the first time.
    fn drop_uncapturable(&mut self) {
        let World { storage, rules, .. } = &mut self.world;
        if storage.kinds_in_use().any(|kind| rules.cloner(kind).is_none()) {
            let is_lost = |&it: &_| storage.kinds_of(it).any(|kind| rules.cloner(kind).is_none());
            let lost: Vec<_> = storage.rows().filter(is_lost).collect();
            lost.into_iter().for_each(|entity| _ = storage.despawn(entity));
        }
    }
}

/// Gives the scout the live world's exempt singletons, or stand-ins for them, for one step.
struct Loan<'a> {
    live: &'a mut World,
    scout: &'a mut World,
    lent: Vec<&'static Kind>,
}

impl<'a> Loan<'a> {
    fn new(live: &'a mut World, scout: &'a mut World) -> Self {
        let mut lent = Vec::new();
        for (kind, _) in live.singletons.iter() {
            let Some(Rule::Exempt(stand_in)) = live.rules.of(kind) else { continue };
            match stand_in {
                StandIn::None => lent.push(kind),
                StandIn::Cache(_) if scout.singletons.contains(kind.id) => {}
                StandIn::Scratch(make) | StandIn::Cache(make) => {
                    scout.singletons.insert(kind, make());
                }
            }
        }
        for &kind in &lent {
            live.singletons.lend(kind.id).map(|value| scout.singletons.insert(kind, value));
        }
        Self { live, scout, lent }
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let World { singletons, rules, .. } = &mut *self.scout;
        for kind in &self.lent {
            if let Some(value) = singletons.remove(kind.id) {
                self.live.singletons.give_back(kind.id, value);
            }
        }
        singletons.clear(|kind| matches!(rules.of(kind), Some(Rule::Exempt(StandIn::Scratch(_)))));
    }
}
