//! How threads share a pass over the contacts: in rounds, each of which waits for the one before.
//!
//! The even sections come first, and then the odd ones. If they are many and even enough, a thread
//! takes whole ones. Otherwise a round is one stage of each, and a large stage is cut up. Either
//! way each body meets its manifolds in the same order.

use std::ops::Range;

use super::crew::Crew;
use super::schedule::{Section, Stage};

/// The least `Stage::work` that is worth handing to another thread: some microseconds, since a
/// word between two cores can take a fifth of one and a stage needs several.
const LEAST_WORK: usize = 160;

/// What a thread takes at a time: one of `parts` parts of each of some runs.
pub(super) struct Portion {
    pub(super) runs: Range<usize>,
    pub(super) part: usize,
    pub(super) parts: usize,
}

/// No two portions of a round have a dynamic body in common.
pub(super) struct Rounds {
    portions: Vec<Portion>,
    /// Each one's portions.
    rounds: Vec<Range<usize>>,
}

impl Rounds {
    pub(super) fn new(sections: &[Section], stages: &[Stage], crew: &Crew) -> Self {
        let mut this = Self { portions: Vec::new(), rounds: Vec::new() };
        let whole = crew.threads() == 1 || can_share_sections(sections, crew);
        for parity in 0..2 {
            let sections = || sections.iter().skip(parity).step_by(2);
            if whole {
                this.push(sections().map(|section| (section.runs.clone(), 1)));
                continue;
            }
            for depth in 0..sections().map(|section| section.stages.len()).fold(0, usize::max) {
                let due = sections().filter_map(|it| stages[it.stages.clone()].get(depth));
                this.push(due.map(|it| (it.runs.clone(), crew.items_for(it.work, LEAST_WORK))));
            }
        }
        this
    }

    /// Adds a round of some runs, each with the number of parts to cut it into.
    fn push(&mut self, work: impl Iterator<Item = (Range<usize>, usize)>) {
        let first = self.portions.len();
        for (runs, parts) in work {
            self.portions.extend((0..parts).map(|part| Portion {
                runs: runs.clone(),
                part,
                parts,
            }));
        }
        self.rounds.push(first..self.portions.len());
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &[Portion]> {
        self.rounds.iter().map(|round| &self.portions[round.clone()])
    }
}

/// The most motions in one section.
pub(super) fn widest(sections: &[Section]) -> usize {
    sections.iter().map(|section| section.motions.len()).fold(0, usize::max)
}

/// Whether the sections are many and even enough to give each thread whole ones.
pub(super) fn can_share_sections(sections: &[Section], crew: &Crew) -> bool {
    let motions = sections.last().map_or(0, |last| last.motions.end);
    widest(sections) * 4 * crew.threads() <= motions
}

#[cfg(test)]
mod tests {
    use windback_tasks::TaskPool;

    use super::*;

    const COLOURS: usize = 3;

    /// The runs that each round's portions begin with, for sections of these sizes in which every
    /// stage is one run.
    fn rounds(sizes: &[usize], threads: usize) -> Vec<Vec<usize>> {
        let (mut sections, mut stages, mut end) = (Vec::new(), Vec::new(), 0);
        for size in sizes {
            let own = stages.len()..stages.len() + COLOURS;
            stages.extend(own.clone().map(|run| Stage { runs: run..run + 1, work: size / 8 }));
            sections.push(Section { motions: end..end + size, stages: own.clone(), runs: own });
            end += size;
        }
        let mut found = Vec::new();
        Crew::gather(&TaskPool::new(threads), |crew| {
            let firsts = |round: &[Portion]| round.iter().map(|it| it.runs.start).collect();
            found.extend(Rounds::new(&sections, &stages, crew).iter().map(firsts));
        });
        found
    }

    /// One stage of every other section of twenty.
    fn across(parity: usize, depth: usize) -> Vec<usize> {
        (parity..20).step_by(2).map(|section| section * COLOURS + depth).collect()
    }

    #[test]
    fn few_threads_take_whole_sections() {
        assert_eq!(rounds(&[1024; 20], 2), [across(0, 0), across(1, 0)]);
    }

    #[test]
    fn many_threads_all_have_work_though_no_stage_is_worth_cutting_up() {
        let order = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2)];
        assert_eq!(rounds(&[1024; 20], 8), order.map(|(parity, depth)| across(parity, depth)));
    }

    #[test]
    fn a_wide_section_is_cut_up_beside_the_narrow_ones() {
        assert_eq!(rounds(&[1024, 1024, 5120], 2)[0], [0, 6, 6, 6, 6]);
    }
}
