//! The recent past of a world.

mod moment;
mod scout;
mod segments;

use std::fmt;
use std::ops::RangeInclusive;

use self::moment::Cursor;
use self::scout::Scout;
pub(crate) use self::scout::mute_if;
use self::segments::Segments;
use crate::world::{Rule, StandIn};
use crate::{ChangeTick, SnapshotError, World};

/// The first step back may repeat a whole segment, so this bounds how long it takes.
const LONGEST_SEGMENT: u32 = 64;

/// The last steps of a world, to any of which it can return.
///
/// It keeps the rows that changed from one keyframe to the next, and gets the steps between by
/// having you repeat them in a world of its own. So a step must depend only on the world and on
/// input that you keep. Whatever is done to the world outside a step is noticed, and never repeated.
///
/// ```
/// use windback_ecs::{History, World};
///
/// fn fall(world: &mut World, _step: u64) {
///     world.query::<&mut i32>().for_each(|height| *height -= 1);
/// }
///
/// let mut world = World::new();
/// world.register_clone::<i32>();
/// let stone = world.spawn((100,));
/// let mut history = History::new(60);
/// history.record(&mut world)?;
/// for step in 1..=80 {
///     history.begin_step(&world);
///     fall(&mut world, step);
///     history.record(&mut world)?;
/// }
/// assert_eq!(history.steps(), 20..=80);
/// history.go_to(&mut world, 33, fall)?;
/// assert_eq!(world.get(stone), Some(&67));
/// # Ok::<(), windback_ecs::SnapshotError>(())
/// ```
pub struct History {
    reach: u64,
    /// The most steps from one keyframe to the next.
    spacing: u64,
    is_eager: bool,
    segments: Segments,
    /// `None` until the first record.
    span: Option<Span>,
    live: Cursor,
    scout: Scout,
    watch: Watch,
}

#[derive(Clone, Copy)]
struct Span {
    oldest: u64,
    present: u64,
    newest: u64,
}

/// Finds out whether the world's way from one record to the next can be repeated.
#[derive(Clone, Copy)]
enum Watch {
    /// Nothing that is captured may change.
    BetweenSteps {
        tick: ChangeTick,
        edits: u64,
    },
    /// No singleton may change that would be lent to the repeat.
    InStep {
        writes: u64,
    },
    Unrepeatable,
}

impl Watch {
    fn between_steps(world: &mut World) -> Self {
        Self::BetweenSteps { tick: world.advance_tick(), edits: Self::edits(world) }
    }

    fn edits(world: &World) -> u64 {
        let is_state = |kind: &_| !matches!(world.rules.of(kind), Some(Rule::Exempt(_)));
        world.storage.rearrangements() + world.singletons.all_writes(is_state)
    }

    fn lent_writes(world: &World) -> u64 {
        let is_lent = |kind: &_| matches!(world.rules.of(kind), Some(Rule::Exempt(StandIn::None)));
        world.singletons.all_writes(is_lent)
    }

    fn holds(self, world: &World) -> bool {
        match self {
            Self::BetweenSteps { tick, edits } => {
                edits == Self::edits(world) && !world.storage.is_written_after(tick)
            }
            Self::InStep { writes } => writes == Self::lent_writes(world),
            Self::Unrepeatable => false,
        }
    }
}

impl History {
    /// A history that can go back as many as `reach` steps from the newest.
    pub fn new(reach: u32) -> Self {
        Self {
            reach: reach.into(),
            // With this spacing, the keyframes and the steps of one segment are fewest together.
            spacing: reach.isqrt().clamp(1, LONGEST_SEGMENT).into(),
            is_eager: false,
            segments: Segments::default(),
            span: None,
            live: Cursor::default(),
            scout: Scout::default(),
            watch: Watch::Unrepeatable,
        }
    }

    /// The steps that the world can go to. The first record is step zero.
    pub fn steps(&self) -> RangeInclusive<u64> {
        self.span.map_or(0..=0, |span| span.oldest..=span.newest)
    }

    /// The step that the world is at.
    pub fn present(&self) -> u64 {
        self.span.map_or(0, |span| span.present)
    }

    /// The most steps that one [`go_to`](Self::go_to) a nearby step repeats.
    pub fn spacing(&self) -> u64 {
        self.spacing
    }

    /// How many steps it holds the state of. Its memory follows this.
    pub fn moments(&self) -> usize {
        self.segments.moments()
    }

    /// The size of the rows in its [`moments`](Self::moments). Singletons are not counted, nor what
    /// a component keeps on the heap.
    pub fn bytes(&self) -> usize {
        self.segments.bytes()
    }

    /// With this set, every step is captured and the newest are kept, so that the first step back
    /// need not repeat a whole segment. That suits steps which cost much more than their capture.
    pub fn set_eager(&mut self, is_eager: bool) {
        self.is_eager = is_eager;
    }

    /// Finds out whether a history can hold a world as it is now.
    ///
    /// # Errors
    /// Names each type that cannot be captured.
    pub fn check(world: &World) -> Result<(), SnapshotError> {
        world.check_capture(false)
    }

    /// Says that what happens to the world from now to the next [`record`](Self::record) is a step,
    /// which can be repeated.
    pub fn begin_step(&mut self, world: &World) {
        self.watch = if self.watch.holds(world) {
            Watch::InStep { writes: Watch::lent_writes(world) }
        } else {
            Watch::Unrepeatable
        };
    }

    /// Makes the world as it is the step after the present, in place of any that were there.
    /// Says whether it was captured, rather than left to be repeated.
    ///
    /// # Errors
    /// Names each type that cannot be captured. The step counts, but the past is forgotten.
    pub fn record(&mut self, world: &mut World) -> Result<bool, SnapshotError> {
        let step = self.span.map_or(0, |span| span.present + 1);
        let watch = std::mem::replace(&mut self.watch, Watch::Unrepeatable);
        if let Err(error) = Self::check(world) {
            self.span = Some(Span { oldest: step, present: step, newest: step });
            (self.segments, self.live, self.scout) = Default::default();
            return Err(error);
        }
        let Self { segments, live, scout, .. } = self;
        let mut oldest = step;
        if let Some(span) = self.span.filter(|_| !segments.is_empty()) {
            oldest = span.oldest.max(step.saturating_sub(self.reach));
            segments.forget_after(span.present, &mut [live, &mut scout.cursor]);
            scout.distrust();
        }
        let is_key = !(live.follows(world) && watch.holds(world))
            || step - segments.key_before(step) >= self.spacing;
        let is_between = !is_key && self.is_eager && segments.moment_before(step) == step - 1;
        if is_key {
            segments.add_key(world, live, step);
        } else if is_between {
            segments.add_between(world, live, step);
        }
        self.span = Some(Span { oldest, present: step, newest: step });
        let cursors = &mut [live, &mut scout.cursor];
        segments.forget_before(oldest, cursors);
        if is_key || is_between {
            segments.trim(step, &segments.plan(step, self.spacing - 1), cursors);
        }
        self.watch = Watch::between_steps(world);
        Ok(is_key || is_between)
    }

    /// Brings the world to one of the [`steps`](Self::steps), or to the nearest. Later steps stay
    /// until the next [`record`](Self::record). Only what differs is written, and
    /// [`World::rewound_since`] lists it.
    ///
    /// `repeat` does to the world that it is given what was done from `begin_step` to the `record`
    /// of the step that it is given: nothing, if there was no `begin_step`. What it logs is dropped.
    /// Going back step by step, it is called once for each. If removals are tracked, it also trims
    /// that world's logs, as you do those of your own.
    ///
    /// # Errors
    /// Names each type that cannot be captured, and leaves the world as it is.
    pub fn go_to(
        &mut self,
        world: &mut World,
        step: u64,
        mut repeat: impl FnMut(&mut World, u64),
    ) -> Result<(), SnapshotError> {
        self.travel(world, step, &mut repeat)
    }

    fn travel(
        &mut self,
        world: &mut World,
        step: u64,
        repeat: &mut dyn FnMut(&mut World, u64),
    ) -> Result<(), SnapshotError> {
        Self::check(world)?;
        let Self { segments, live, scout, span: Some(span), .. } = self else { return Ok(()) };
        if segments.is_empty() {
            return Ok(());
        }
        let step = step.clamp(span.oldest, span.newest);
        let mut has_worked = scout.fill(segments, world, step, repeat);
        // What is exempt from history has not gone back, so the next step is like none before.
        self.watch = Watch::Unrepeatable;
        segments.restore(world, live, step);
        let from = std::mem::replace(&mut span.present, step);
        let plan = segments.plan(step, self.spacing - 1);
        segments.trim(step, &plan, &mut [live, &mut scout.cursor]);
        // After a short way back, more of the same is likely.
        if (step + 1..=step + self.spacing.div_ceil(2)).contains(&from) {
            plan.iter().for_each(|&end| has_worked |= scout.fill(segments, world, end, repeat));
            // One step of each segment repeats nothing, and so has the time for the scout's long jump.
            let next = plan.last().and_then(|&end| segments.previous_key(end));
            next.filter(|_| !has_worked)
                .into_iter()
                .for_each(|key| scout.go_to(segments, world, key));
        }
        Ok(())
    }
}

/// A copy shares the keyframes. It goes with a [`Snapshot`](crate::Snapshot) taken at the same time.
impl Clone for History {
    fn clone(&self) -> Self {
        let segments = self.segments.keyframes();
        let (live, scout) = Default::default();
        Self { segments, live, scout, watch: Watch::Unrepeatable, ..*self }
    }
}

impl fmt::Debug for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("History")
            .field("steps", &self.steps())
            .field("present", &self.present())
            .field("moments", &self.moments())
            .finish_non_exhaustive()
    }
}
