//! The solver: warm-started, substepped XPBD, eight constraints at a time, on many threads.
//!
//! Everything here is scratch. What lasts from step to step is in the bodies, contacts and joints.

mod body_passes;
mod contact_passes;
mod crew;
mod freedoms;
mod integrate;
mod islands;
mod joint_passes;
mod kernels;
mod motion;
mod rounds;
mod schedule;
mod shared;
mod slabs;
mod sticking;
mod wave;
mod wide;

use windback_math::Vec3;

use self::body_passes::{Movers, Parts};
use self::contact_passes::{Batches, Constraints, Pass};
pub(crate) use self::crew::Crew;
pub(crate) use self::integrate::Swerve;
use self::islands::Islands;
use self::joint_passes::JointBatches;
use self::kernels::Bounce;
use self::schedule::Schedule;
use self::wave::{Leg, Wave};
use self::wide::{Portable, Wide};
use crate::PhysicsSettings;
use crate::bodies::Bodies;
use crate::contacts::{Contacts, Pair, Place};
use crate::joints::{Edge, Joints};

/// How often in one substep a bounce may be passed on, as along Newton's cradle.
const MOST_BOUNCE_PASSES: usize = 16;

struct Timing {
    dt: f32,
    /// The length of a substep.
    h: f32,
    per_h: f32,
    substeps: u32,
    gravity: Vec3,
    bounce_threshold: f32,
}

/// The islands that take the same number of substeps, which are solved together.
#[derive(Clone, Copy)]
struct Tier<'a> {
    /// For each slot that is awake, how often its substeps are doubled.
    levels: &'a [u8],
    level: u8,
    /// The slots of their bodies and of all kinematic ones, ascending.
    moving: &'a [u32],
}

impl Tier<'_> {
    fn has(&self, slot: u32) -> bool {
        self.levels[slot as usize] == self.level
    }
}

/// What a solve found out. The lists are in no order.
#[derive(Default)]
pub(crate) struct Findings {
    /// The manifolds that began or ceased to touch.
    pub(crate) changed: Vec<Place>,
    /// The slots whose numbers came out unsound, and were not stored.
    pub(crate) failed: Vec<u32>,
    pub(crate) swerves: Vec<Swerve>,
}

/// The solver for the widest instructions that the processor has.
pub(crate) struct Solver {
    buffers: Box<dyn Solve + Send + Sync>,
    pub(crate) islands: Islands,
}

trait Solve {
    /// With no tier, it solves everything.
    fn solve(
        &mut self,
        bodies: &mut Bodies,
        contacts: &mut Contacts,
        joints: &mut Joints,
        tier: Option<Tier>,
        timing: &Timing,
        crew: &Crew,
    ) -> Findings;
}

impl Default for Solver {
    fn default() -> Self {
        #[cfg(target_arch = "x86_64")]
        if wide::Avx::is_available() {
            return Self { buffers: Box::<Buffers<wide::Avx>>::default(), ..Self::portable() };
        }
        Self::portable()
    }
}

impl Solver {
    pub(crate) fn portable() -> Self {
        Self { buffers: Box::<Buffers<Portable>>::default(), islands: Islands::default() }
    }

    pub(crate) fn solve(
        &mut self,
        bodies: &mut Bodies,
        contacts: &mut Contacts,
        joints: &mut Joints,
        settings: &PhysicsSettings,
        dt: f32,
        crew: &Crew,
    ) -> Findings {
        if bodies.may_stick {
            let bodies = &*bodies;
            crew.for_each_mut(&mut contacts.blocks, 4, |_, block| {
                sticking::choose_friction(block, bodies, dt);
            });
        }
        let Self { buffers, islands } = self;
        let levels = joints.graph.wants_more_substeps.then(|| {
            islands.find(bodies, &contacts.blocks, &joints.graph.awake);
            joints.graph.awake.iter().for_each(|edge| islands.raise(edge.body, edge.level));
            islands.spread(&bodies.moving)
        });
        let mut solve = |bodies: &mut Bodies, tier: Option<Tier>| {
            let PhysicsSettings { gravity, substeps, bounce_threshold, .. } = *settings;
            let substeps = substeps << tier.map_or(0, |tier| tier.level);
            let h = dt / substeps as f32;
            // What gravity adds in a substep must never count as an impact.
            let bounce_threshold = bounce_threshold + 2.0 * h * gravity.length();
            let timing = Timing { dt, h, per_h: 1.0 / h, substeps, gravity, bounce_threshold };
            buffers.solve(bodies, contacts, joints, tier, &timing, crew)
        };
        let Some(levels) = levels else { return solve(bodies, None) };

        // Every tier needs the kinematic bodies, so only the last may move them for good.
        let is_kinematic =
            |bodies: &Bodies, slot: u32| bodies.rigids[slot as usize].inverse_mass == 0.0;
        let kinematic = bodies.moving.iter().filter(|&&slot| is_kinematic(bodies, slot));
        let kinematic: Vec<_> =
            kinematic.map(|&slot| (slot, bodies.rigids[slot as usize])).collect();
        let present = bodies.moving.iter().fold(0u8, |all, &slot| all | 1 << levels[slot as usize]);
        let mut all = Findings::default();
        for level in (0..8).rev().filter(|level| present >> level & 1 == 1) {
            let takes_part =
                |&slot: &u32| levels[slot as usize] == level || is_kinematic(bodies, slot);
            let moving: Vec<u32> = bodies.moving.iter().copied().filter(takes_part).collect();
            let mut findings = solve(bodies, Some(Tier { levels, level, moving: &moving }));
            if level > 0 {
                kinematic.iter().for_each(|&(slot, rigid)| bodies.rigids[slot as usize] = rigid);
                findings.failed.retain(|&slot| !is_kinematic(bodies, slot));
            }
            all.changed.append(&mut findings.changed);
            all.failed.append(&mut findings.failed);
            all.swerves.append(&mut findings.swerves);
        }
        all
    }
}

#[derive(Default)]
struct Buffers<F: Wide> {
    schedule: Schedule,
    movers: Movers<F>,
    batches: Batches<F>,
    links: JointBatches<F>,
}

impl<F: Wide> Solve for Buffers<F> {
    fn solve(
        &mut self,
        bodies: &mut Bodies,
        contacts: &mut Contacts,
        joints: &mut Joints,
        tier: Option<Tier>,
        timing: &Timing,
        crew: &Crew,
    ) -> Findings {
        let Self { schedule, movers, batches, links } = self;
        let moving = tier.map_or(&bodies.moving[..], |tier| tier.moving);
        movers.load(&bodies.rigids, moving, timing, crew);
        let is_wanted = |pair: &Pair| tier.is_none_or(|tier| tier.has(pair.a));
        let motions = movers.motions.len();
        if movers.is_large() {
            schedule.rebuild_in_sections(&contacts.blocks, (&movers.motion_of, motions), is_wanted);
        } else {
            schedule.rebuild(&contacts.blocks, motions, is_wanted);
        }
        let wanted = |edge: &Edge| tier.is_none_or(|tier| tier.has(edge.body));
        links.prepare(joints, wanted, &bodies.rigids, movers, timing, crew);
        let blocks = &mut contacts.blocks;
        let mut constraints =
            Constraints::prepare(batches, schedule, blocks, &bodies.rigids, movers, timing, crew);

        // Impacts come before the warm start: they happen once, so it must not repeat them.
        let bounces = constraints.is_bounce_likely();
        let mut bouncing = Bounce::Likely;
        let mut wave = Wave { legs: Vec::new(), sections: &schedule.sections, timing, crew };
        for substep in 0..timing.substeps {
            if bounces {
                wave.finish(&mut constraints, movers);
                for _ in 0..MOST_BOUNCE_PASSES {
                    if !constraints.pass(Pass::Bounce(bouncing), &mut movers.motions, crew) {
                        break;
                    }
                    bouncing = Bounce::IfStruck;
                }
            }
            if bounces || substep == 0 {
                let parts = Parts { advance: false, accelerate: false, warm_start: true };
                wave.legs.push(Leg::Bodies(parts));
            }
            if substep == 0 {
                if !links.is_empty() {
                    wave.finish(&mut constraints, movers);
                    links.warm_start(movers, timing, crew);
                }
                wave.legs.push(Leg::Contacts(Pass::WarmStart));
            }
            if !links.is_empty() {
                wave.finish(&mut constraints, movers);
                links.solve(movers, timing, crew);
            }
            let more = substep + 1 < timing.substeps;
            let parts = Parts { advance: true, accelerate: more, warm_start: more && !bounces };
            wave.legs.extend([Leg::Contacts(Pass::Solve), Leg::Bodies(parts)]);
        }
        wave.legs.push(Leg::Contacts(Pass::Relax));
        wave.finish(&mut constraints, movers);

        links.store(&mut joints.strains, timing, crew);
        let findings = movers.store(&mut bodies.rigids, timing, crew);
        Findings { changed: constraints.into_changed(), ..findings }
    }
}
