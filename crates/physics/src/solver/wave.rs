//! Runs passes over the contacts and the bodies, each after the last.
//!
//! A large world does not fit in the cache, so one thread takes it in a wave: every pass starts at
//! the first section and follows two sections behind the one before. Nothing is visited before all
//! earlier work on its bodies is done, so the bits are those of whole passes.

use super::Timing;
use super::body_passes::{Movers, Parts};
use super::contact_passes::{Constraints, Pass};
use super::crew::Crew;
use super::schedule::Section;
use super::wide::Wide;

/// The most passes in one wave. What lies between its first and its last must stay in the cache.
const MOST_LEGS: usize = 12;

#[derive(Clone, Copy)]
pub(super) enum Leg {
    Contacts(Pass),
    Bodies(Parts),
}

/// Passes that are due, in order.
pub(super) struct Wave<'a> {
    pub(super) legs: Vec<Leg>,
    pub(super) sections: &'a [Section],
    pub(super) timing: &'a Timing,
    pub(super) crew: &'a Crew<'a>,
}

impl Wave<'_> {
    /// Runs them all.
    pub(super) fn finish<F: Wide>(
        &mut self,
        contacts: &mut Constraints<F>,
        movers: &mut Movers<F>,
    ) {
        if self.sections.len() > 1 && self.crew.threads() == 1 {
            self.legs.chunks(MOST_LEGS).for_each(|legs| self.roll(legs, contacts, movers));
        } else {
            for &leg in &self.legs {
                match leg {
                    Leg::Contacts(pass) => _ = contacts.pass(pass, &mut movers.motions, self.crew),
                    Leg::Bodies(parts) => movers.pass(parts, self.timing, self.crew),
                }
            }
        }
        self.legs.clear();
    }

    fn roll<F: Wide>(&self, legs: &[Leg], contacts: &mut Constraints<F>, movers: &mut Movers<F>) {
        for front in (0..=self.sections.len() + 2 * legs.len()).step_by(2) {
            // The legs so far are done with the bodies of the sections up to this even one.
            let mut ready = Some(front);
            for &leg in legs {
                if let Leg::Contacts(_) = leg {
                    ready = ready.and_then(|ready| ready.checked_sub(2));
                }
                let Some(even) = ready else { break };
                let due = [Some(even), even.checked_sub(1)].into_iter().flatten();
                let due = due.filter_map(|index| self.sections.get(index));
                match leg {
                    Leg::Contacts(pass) => due.for_each(|section| {
                        contacts.pass_over(section, pass, &mut movers.motions);
                    }),
                    Leg::Bodies(parts) => due.rev().for_each(|section| {
                        movers.pass_over(section.motions.clone(), parts, self.timing, self.crew);
                    }),
                }
            }
        }
    }
}
