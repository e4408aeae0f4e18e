//! Contacts between shapes that are not yet touching.

use windback_math::Vec3;

use super::boxes::GRAZE;
use super::{Patch, Posed, collide};
use crate::numeric::{max, min};

const MOST_ADVANCES: usize = 8;
/// In steps. A plane found at the very end of the step would turn aside a ball that is about to
/// roll over a seam.
const HORIZON: f32 = 1.1;
/// In metres: a brush no deeper than this is a miss. It is more than a resting body sinks.
const BRUSH: f32 = 3e-4;
/// In metres: a plane that moves a body no further than this does no harm.
const UNFELT: f32 = 2e-5;
/// In metres: a shorter move to one side cannot turn the normal enough to matter.
const SIDEWAYS: f32 = 1e-3;

/// Like [`collide`], but first moves `b` along `motion` to where the two meet or pass closest.
///
/// The solver takes a contact for a plane. The plane between two shapes as they stand may cut
/// across the path of one that would have passed clear, or rolled over a seam; this one does not.
pub(crate) fn collide_ahead(
    a: &Posed,
    b: &mut Posed,
    motion: Vec3,
    margin: f32,
    patch: &mut Patch,
) -> f32 {
    let gap_now = collide(a, b, margin, patch);
    let (start, mut time, mut gap) = (b.position, 0.0, gap_now);
    let mut collide_at = |time: f32, patch: &mut Patch| {
        b.position = start + motion * time;
        collide(a, b, margin, patch)
    };
    for _ in 0..MOST_ADVANCES {
        let (normal, left) = (patch.normal, HORIZON - time);
        let closing = -motion.dot(normal);
        let blocked = closing * left - max(gap, 0.0) > UNFELT;
        if patch.points().is_empty() || gap <= -BRUSH || !blocked {
            break;
        }
        let mut advance = min((gap + BRUSH) / closing, left);
        if (motion + normal * closing).length() * advance < SIDEWAYS {
            break;
        }
        gap = collide_at(time + advance, patch);
        if patch.points().is_empty() {
            // Two boxes are edge to edge here. Just beyond, a face decides.
            advance += 3.0 * GRAZE / motion.length();
            gap = collide_at(time + advance, patch);
        }
        let opening = motion.dot(patch.normal);
        if opening > 0.0 && !patch.points().is_empty() {
            pass_closest([(time, closing), (time + advance, -opening)], motion, patch, collide_at);
            break;
        }
        time += advance;
    }
    gap_now
}

/// Where `b` runs head on into `a` but they would overlap by less than `skim` to one side, puts
/// the contact on that side in place of `patch`, and moves `b` to match. Returns whether it did.
/// The new patch may be empty.
///
/// `b` is where `patch` was found, and began the step at `start`.
pub(crate) fn slip_past(
    a: &Posed,
    b: &mut Posed,
    start: Vec3,
    motion: Vec3,
    skim: f32,
    patch: &mut Patch,
) -> bool {
    /// In metres a step.
    const CREEPING: f32 = 1e-4;
    let skins = a.convex.skin() + b.convex.skin();
    let gap = patch.points().iter().map(|point| point.distance - skins).fold(f32::INFINITY, min);
    let closing = -motion.dot(patch.normal);
    let arrives = gap + (start - b.position).dot(patch.normal) < HORIZON * closing;
    if !arrives || gap < -skim || closing < max(CREEPING, 0.5 * motion.length()) {
        return false;
    }
    let further = Posed { position: b.position + motion * ((gap + 3.0 * skim) / closing), ..*b };
    let mut aside = Patch::default();
    let gap = collide(a, &further, skim, &mut aside);
    let gap_at_start = gap + (start - further.position).dot(aside.normal);
    let slips =
        !aside.points().is_empty() && gap > -skim && aside.normal.dot(patch.normal).abs() < 0.5;
    if slips {
        // A side that slopes away from the path would push where they are now.
        aside.count = if gap_at_start > -skim { aside.count } else { 0 };
        (*b, *patch) = (further, aside);
    }
    slips
}

/// Narrows two times, each with how fast the gap closes then, to one whose plane the path clears.
fn pass_closest(
    mut ends: [(f32, f32); 2],
    motion: Vec3,
    patch: &mut Patch,
    mut collide_at: impl FnMut(f32, &mut Patch) -> f32,
) {
    for _ in 0..MOST_ADVANCES {
        let [(early, closing), (late, parting)] = ends;
        let time = early + (late - early) * closing / (closing - parting);
        let gap = collide_at(time, patch);
        let closing = -motion.dot(patch.normal);
        if patch.points().is_empty() || closing.abs() <= max(gap, 0.0) + UNFELT {
            return;
        }
        ends[usize::from(closing < 0.0)] = (time, closing);
    }
}
