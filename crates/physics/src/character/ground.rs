//! What holds a character up: gentle slopes, the edges of steps, and creases.

use super::mover::Mover;
use super::nearby::Contact;
use super::planes::{Normals, slide};

/// A normal that goes less than this along `up` is a wall's, and bears no weight.
pub(super) const SHEER: f64 = 0.005;
/// In girths: how far in front of an edge to feel for the ground below it. A shelf narrower than
/// the first is no tread.
const BEFORE_EDGE: [f64; 3] = [0.25, 0.5, 1.0];
/// In girths: how far behind an edge to feel for its top, which may be narrow or bevelled.
const BEHIND_EDGE: [f64; 4] = [0.01, 0.125, 0.4, 0.8];

#[derive(Clone, Copy)]
pub(super) struct Ground {
    /// Its normal is walkable, even where the figure's own is not.
    pub(super) contact: Contact,
    /// The figure's round bottom hangs on the edge of a step.
    pub(super) is_perched: bool,
}

impl Mover<'_> {
    /// The best support among the contacts of the last look around.
    pub(super) fn support(&mut self) -> Option<Ground> {
        let up = self.up;
        let flatter =
            |a: Contact, b: Contact| if b.normal.dot(up) > a.normal.dot(up) { b } else { a };
        let flattest = self.contacts.iter().copied().reduce(flatter)?;
        if self.is_walkable(flattest.normal) {
            return Some(Ground { contact: flattest, is_perched: false });
        }
        if flattest.normal.dot(up) < SHEER {
            return None;
        }
        for index in 0..self.contacts.len() {
            let edge = self.contacts[index];
            // Triangles that share an edge each give it.
            let is_known = |it: &Contact| it.normal.dot(edge.normal) > 1.0 - 1e-9;
            if edge.normal.dot(up) >= SHEER
                && !self.contacts[..index].iter().any(is_known)
                && let Some(top) = self.top_of_step(&edge)
            {
                let contact = Contact { normal: top.normal, ..edge };
                return Some(Ground { contact, is_perched: true });
            }
        }
        // Steep surfaces hold it between them if their crease is no steeper than ground may be.
        let fall = slide(-up, self.contacts.iter().map(|contact| contact.normal));
        let normal = (fall + up).try_normalize().filter(|&normal| self.is_walkable(normal))?;
        Some(Ground { contact: Contact { normal, ..flattest }, is_perched: false })
    }

    /// The support that it has where something has just stopped it.
    pub(super) fn support_at(&mut self, hit: Contact) -> Option<Ground> {
        let plain =
            self.is_walkable(hit.normal).then_some(Ground { contact: hit, is_perched: false });
        // A loose thing may lie on better ground.
        if plain.is_some() && self.world.bodies.rigids[hit.slot].inverse_mass == 0.0 {
            return plain;
        }
        self.look_around();
        self.support().or(plain)
    }

    /// If a steep contact is with a step, a point on its top.
    ///
    /// A step has walkable ground in front and behind, no more than `step_height` apart. That is
    /// measured on the step and not from the character, so speed and shape make no difference.
    pub(super) fn top_of_step(&mut self, edge: &Contact) -> Option<Contact> {
        let (up, girth, slop) = (self.up, self.nearby.figure.girth, self.nearby.slop);
        if self.character.step_height == 0.0 || self.world.characters.contains(edge.slot) {
            return None;
        }
        let out = self.flat(edge.normal).try_normalize()? * girth;
        let height = f64::from(self.character.step_height) + 10.0 * slop;
        let depth = BEFORE_EDGE.into_iter().find_map(|share| {
            let (_, base) = self.nearby.feel(edge.point + out * share, up * -height)?;
            self.is_walkable(base.normal).then(|| (edge.point - base.point).dot(up))
        })?;

        let above = edge.point + up * (height - depth);
        let (start, end) = (BEFORE_EDGE[0], BEHIND_EDGE[BEHIND_EDGE.len() - 1]);
        let over = self.nearby.feel(above + out * start, out * -(start + end));
        let room = over.map_or(f64::INFINITY, |(time, _)| time * (start + end) - start);
        BEHIND_EDGE.into_iter().take_while(|&share| share < room).find_map(|share| {
            let reach = height - depth + 0.05 * girth;
            let (_, top) = self.nearby.feel(above - out * share, up * -reach)?;
            self.is_walkable(top.normal).then_some(top)
        })
    }

    /// Goes down to the ground, if that is within `reach`, or else stays. On the way it may slip
    /// off steep things, by up to `sideways`.
    pub(super) fn settle(&mut self, mut reach: f64, mut sideways: f64) -> Option<Ground> {
        let (start, mut normals) = (self.position, Normals::default());
        for _ in 0..4 {
            let way = slide(-self.up, normals.iter());
            let (down, across) = (-way.dot(self.up), self.flat(way).length());
            if down < 1e-6 {
                break;
            }
            let is_too_far = across * reach > sideways * down && !normals.is_empty();
            let length = if is_too_far { sideways / across } else { reach / down };
            let Some((time, hit)) = self.advance(way * length) else { break };
            if let Some(ground) = self.support_at(hit) {
                return Some(ground);
            }
            reach -= down * length * time;
            sideways -= across * length * time;
            if !normals.add(hit.normal) {
                break;
            }
        }
        self.position = start;
        None
    }
}
