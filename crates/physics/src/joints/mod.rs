//! The joints of a world, and what they keep from step to step.

mod graph;
mod parameters;
mod plan;
mod sleep;
mod state;

use std::collections::BTreeSet;
use std::hash::Hasher;
use std::num::NonZeroU32;
use std::sync::Arc;

use windback_math::{StableHasher, Vec3};

pub(crate) use self::graph::{Edge, Graph, Sets};
pub use self::parameters::{Constraint, Freedom, Joint, JointKind, Limits, Motor};
pub(crate) use self::plan::{Law, MOST_ROWS, Measure, Plan};
pub use self::state::{JointDescriptor, JointId, JointState};
use crate::Error;
use crate::bodies::{Bodies, Change, MassFrame, Pose, Rigid};
use crate::world::{CopyOnWrite, clone_by_field};

/// In place of a body's slot.
pub(crate) const WORLD: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(crate) struct Link {
    /// The slots of the other side and of the body.
    pub(crate) sides: [u32; 2],
    /// Snapshots share it.
    pub(crate) plan: Arc<Plan>,
    user_data: u64,
}

/// What the last step left in a joint.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Strain {
    /// The force and torque on the body in the last substep.
    pub(crate) last: [Vec3; 2],
    /// The same, on average over the step.
    pub(crate) mean: [Vec3; 2],
    /// The force of each row in the last substep.
    pub(crate) rows: [f32; MOST_ROWS],
}

/// `links`, `strains` and `generations` are columns indexed by slot.
#[derive(Debug, Default)]
pub(crate) struct Joints {
    pub(crate) links: CopyOnWrite<Vec<Option<Link>>>,
    pub(crate) strains: Vec<Strain>,
    generations: Vec<NonZeroU32>,
    free: Vec<u32>,
    /// A body's slot, the slot at the far end, and the joint's: once from each end.
    ends: CopyOnWrite<BTreeSet<[u32; 3]>>,
    pub(crate) graph: CopyOnWrite<Graph>,
    graph_is_stale: bool,
    /// A joined body has woken or fallen asleep since the graph was refreshed.
    awake_are_stale: bool,
}

clone_by_field!(Joints {
    links,
    strains,
    generations,
    free,
    ends,
    graph,
    graph_is_stale,
    awake_are_stale
});

impl Joints {
    pub(crate) fn get(&self, id: JointId) -> Result<&Link, Error> {
        let slot = id.slot as usize;
        let link = self.links.get(slot).filter(|_| self.generations[slot] == id.generation);
        link.and_then(Option::as_ref).ok_or(Error::StaleJoint(id))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (JointId, &Link)> {
        let links = self.links.iter().enumerate();
        links.filter_map(|(slot, link)| Some((self.id(slot as u32), link.as_ref()?)))
    }

    pub(crate) fn state(&self, id: JointId, link: &Link, bodies: &Bodies) -> JointState {
        let [other, body] = link.sides;
        let [force, torque] = self.strains[id.slot as usize].mean;
        let [angle, offset, distance] = link.plan.measure(poses(link.sides, bodies));
        let (body, other) =
            (bodies.id(body as usize), (other != WORLD).then(|| bodies.id(other as usize)));
        let user_data = link.user_data;
        JointState { id, user_data, body, other, force, torque, angle, offset, distance }
    }

    pub(crate) fn insert(
        &mut self,
        JointDescriptor { body, other, joint, user_data }: JointDescriptor,
        bodies: &mut Bodies,
    ) -> Result<JointId, Error> {
        let far = other.map_or(Ok(WORLD), |other| bodies.slot(other).map(|slot| slot as u32))?;
        let near = bodies.slot(body)? as u32;
        if far == near {
            return Err(Error::JoinedToItself(body));
        }
        let sides = [far, near];
        let joint = anchored(joint, sides);
        let plan = Arc::new(Plan::new(joint, poses(sides, bodies), frames(sides, bodies), None)?);
        let slot = self.free.pop().unwrap_or_else(|| {
            self.links.push(None);
            self.strains.push(Strain::default());
            self.generations.push(NonZeroU32::MIN);
            self.links.len() as u32 - 1
        });
        if !plan.joint.collide {
            pair_afresh(sides, bodies);
        }
        sleep::wake_sides(sides, bodies);
        let has_angles = plan.rows.has_angles();
        self.links[slot as usize] = Some(Link { sides, plan, user_data });
        self.ends.extend([[far, near, slot], [near, far, slot]]);
        if has_angles {
            self.steady(sides, bodies);
        }
        self.graph_is_stale = true;
        Ok(self.id(slot))
    }

    pub(crate) fn replace(
        &mut self,
        id: JointId,
        joint: Joint,
        bodies: &mut Bodies,
    ) -> Result<(), Error> {
        let link = self.get(id)?.clone();
        let frames = frames(link.sides, bodies);
        let joint = anchored(joint, link.sides);
        let plan = Plan::new(joint, poses(link.sides, bodies), frames, Some(&link.plan))?;
        if !plan.holds_as(&link.plan) {
            sleep::wake_sides(link.sides, bodies);
        }
        if plan.joint.collide != link.plan.joint.collide {
            pair_afresh(link.sides, bodies);
        }
        if plan.rows.layout != link.plan.rows.layout {
            self.strains[id.slot as usize].rows = [0.0; MOST_ROWS];
            self.graph_is_stale = true;
        }
        self.graph_is_stale |= plan.joint.can_break() != link.plan.joint.can_break();
        let angles_change = plan.rows.has_angles() != link.plan.rows.has_angles();
        self.links[id.slot as usize] = Some(Link { plan: Arc::new(plan), ..link });
        if angles_change {
            self.steady(link.sides, bodies);
        }
        Ok(())
    }

    pub(crate) fn remove(&mut self, slot: u32, bodies: &mut Bodies) {
        let Some(Link { sides: [far, near], plan, .. }) = self.links[slot as usize].take() else {
            return;
        };
        if !plan.joint.collide {
            pair_afresh([far, near], bodies);
        }
        sleep::wake_sides([far, near], bodies);
        self.ends.remove(&[far, near, slot]);
        self.ends.remove(&[near, far, slot]);
        if plan.rows.has_angles() {
            self.steady([far, near], bodies);
        }
        self.strains[slot as usize] = Strain::default();
        if let Some(next) = self.generations[slot as usize].checked_add(1) {
            self.generations[slot as usize] = next;
            self.free.push(slot);
        }
        self.graph_is_stale = true;
    }

    pub(crate) fn remove_all_of(&mut self, body: usize, bodies: &mut Bodies) {
        for slot in self.of_body(body).collect::<Vec<_>>() {
            self.remove(slot, bodies);
        }
    }

    /// To be called when a body's mass frame has changed.
    pub(crate) fn reframe(&mut self, body: usize, bodies: &Bodies) {
        for slot in self.of_body(body).collect::<Vec<_>>() {
            if let Some(Link { sides, plan, .. }) = &mut self.links[slot as usize] {
                Arc::make_mut(plan).reframe(frames(*sides, bodies));
            }
        }
    }

    /// Takes `offset` from every anchor in the world.
    pub(crate) fn shift(&mut self, offset: Vec3, bodies: &Bodies) {
        for link in self.links.iter_mut().flatten().filter(|link| link.sides[0] == WORLD) {
            let plan = Arc::make_mut(&mut link.plan);
            plan.move_anchor(-offset);
            plan.reframe(frames(link.sides, bodies));
        }
    }

    /// To be called when a body's kind, mass or presence may have changed.
    pub(crate) fn note_change(&mut self, body: usize) {
        self.graph_is_stale = self.graph_is_stale || self.of_body(body).next().is_some();
    }

    /// Whether a joint keeps two bodies from colliding.
    #[inline]
    pub(crate) fn excludes(&self, a: u32, b: u32) -> bool {
        !self.ends.is_empty()
            && self.ends.range([a, b, 0]..=[a, b, u32::MAX]).any(|&[_, _, slot]| {
                self.links[slot as usize].as_ref().is_some_and(|link| !link.plan.joint.collide)
            })
    }

    /// Brings the graph up to date for a step.
    pub(crate) fn refresh(&mut self, bodies: &Bodies) {
        if std::mem::take(&mut self.graph_is_stale) {
            *self.graph = Graph::new(&self.links, &mut self.strains, bodies);
            self.awake_are_stale = true;
        }
        if std::mem::take(&mut self.awake_are_stale) {
            self.graph.find_awake(bodies);
        }
    }

    /// Removes the joints that carried too much, and lists them in the order of their handles.
    pub(crate) fn break_overloaded(&mut self, bodies: &mut Bodies, broken: &mut Vec<JointState>) {
        for &slot in &self.graph.breakable {
            let Some(link) = &self.links[slot as usize] else { continue };
            let ([force, torque], joint) = (self.strains[slot as usize].mean, &link.plan.joint);
            if joint.break_force.is_some_and(|most| force.length() > most)
                || joint.break_torque.is_some_and(|most| torque.length() > most)
            {
                broken.push(self.state(self.id(slot), link, bodies));
            }
        }
        broken.iter().for_each(|joint| self.remove(joint.id.slot, bodies));
    }

    pub(crate) fn hash(&self, hasher: &mut StableHasher) {
        for (id, link) in self.iter() {
            let Strain { last, rows, .. } = &self.strains[id.slot as usize];
            for word in [id.slot, id.generation.get(), link.sides[0], link.sides[1]] {
                hasher.write_u32(word);
            }
            let rows = rows[..link.plan.rows.layout.len()].iter().copied();
            for number in last.iter().flat_map(Vec3::to_array).chain(rows) {
                hasher.write_u32(number.to_bits());
            }
        }
    }

    /// Tells two bodies whether any joint holds an angle of theirs.
    fn steady(&self, sides: [u32; 2], bodies: &mut Bodies) {
        for body in sides.into_iter().filter(|&side| side != WORLD).map(|side| side as usize) {
            let mut links =
                self.of_body(body).filter_map(|slot| self.links[slot as usize].as_ref());
            bodies.records[body].is_steadied = links.any(|link| link.plan.rows.has_angles());
            bodies.derive(body);
        }
    }

    fn id(&self, slot: u32) -> JointId {
        JointId { slot, generation: self.generations[slot as usize] }
    }

    fn of_body(&self, body: usize) -> impl Iterator<Item = u32> {
        let body = body as u32;
        self.ends.range([body, 0, 0]..=[body, u32::MAX, u32::MAX]).map(|&[_, _, slot]| slot)
    }
}

#[inline(always)]
pub(crate) fn rigids([other, body]: [u32; 2], rigids: &[Rigid]) -> [&Rigid; 2] {
    [rigids.get(other as usize).unwrap_or(&Rigid::STILL), &rigids[body as usize]]
}

/// A rope or a spring runs to the other body, not to a point in the air that turns with it.
fn anchored(mut joint: Joint, [other, _]: [u32; 2]) -> Joint {
    let spans = matches!(joint.kind, JointKind::Distance { .. } | JointKind::Spring { .. });
    if spans && other != WORLD {
        joint.other_anchor.get_or_insert(Vec3::ZERO);
    }
    joint
}

/// Of the sides' shapes.
fn poses(sides: [u32; 2], bodies: &Bodies) -> [Pose; 2] {
    sides.map(|side| if side == WORLD { Rigid::STILL.pose() } else { bodies.pose(side as usize) })
}

fn frames(sides: [u32; 2], bodies: &Bodies) -> [MassFrame; 2] {
    sides.map(|side| bodies.solids.get(side as usize)?.mass_frame())
}

/// Has the broad phase drop two bodies' pair and offer it again, if they can have one.
fn pair_afresh(sides: [u32; 2], bodies: &mut Bodies) {
    if sides[0] == WORLD {
        return;
    }
    let dynamic = sides.into_iter().rfind(|&slot| bodies.rigids[slot as usize].inverse_mass > 0.0);
    if let Some(slot) = dynamic {
        bodies.mark(slot as usize, Change::Replaced);
    }
}
