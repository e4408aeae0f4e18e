use std::panic::{AssertUnwindSafe, catch_unwind};

use windback_ecs::{Entity, Filter, Schedule, Stage, TaskPool, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct A(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct B(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tag;

pub(crate) const UPDATE: Stage = Stage::new("update");

pub(crate) fn run(schedule: &Schedule, world: &mut World) {
    schedule.run_stage(UPDATE, world, &TaskPool::inline()).unwrap();
}

pub(crate) fn matching<F: Filter>(world: &World) -> Vec<Entity> {
    world.read_filtered::<Entity, F>().iter().collect()
}

/// The message of the panic that `work` must end in.
#[track_caller]
pub(crate) fn panic_of<R>(work: impl FnOnce() -> R) -> String {
    let panic = catch_unwind(AssertUnwindSafe(work)).err().expect("a panic");
    let text = panic.downcast_ref::<&str>().map(|text| (*text).to_owned());
    text.or_else(|| panic.downcast_ref::<String>().cloned()).unwrap()
}

/// A seeded linear congruential generator.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Dice(pub(crate) u64);

impl Dice {
    pub(crate) fn below(&mut self, limit: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }
}
