//! Which way a mover goes along the surfaces that it touches.

use windback_math::{DVec2, scalar};

use super::Side2d;
use crate::flat::Mover2d;

/// What tells a floor from a wall. With no `up`, all are walls.
#[derive(Clone, Copy, Default)]
pub(super) struct Level {
    /// Of length one, or zero.
    pub(super) up: DVec2,
    /// The least share of a floor's normal that is upward.
    flattest: f64,
}

impl Level {
    pub(super) fn of(mover: &Mover2d) -> Self {
        let up = mover.up.unwrap_or(-mover.gravity).as_dvec2().try_normalize();
        // A slope built at exactly the limit is within it, however it was rounded.
        let flattest = || f64::from(scalar::cos(mover.max_slope)) - 1e-4;
        up.map_or_else(Self::default, |up| Self { up, flattest: flattest() })
    }

    pub(super) fn side(&self, normal: DVec2) -> Side2d {
        match normal.dot(self.up) {
            rise if rise > self.flattest => Side2d::Floor,
            rise if -rise > self.flattest => Side2d::Ceiling,
            _ => Side2d::Wall,
        }
    }

    /// A floor's rise over its run.
    pub(super) fn gradient(&self, normal: DVec2) -> f64 {
        normal.perp_dot(self.up).abs() / normal.dot(self.up).max(self.flattest)
    }

    pub(super) fn steepest_gradient(&self) -> f64 {
        (1.0 - self.flattest * self.flattest).sqrt() / self.flattest
    }

    /// What is left of a motion among surfaces, and the one that it goes along. It is always worked
    /// out from what was wished for, so a corner stops it dead and does not throw it back.
    pub(super) fn resolve(&self, wish: DVec2, normals: &[DVec2]) -> (DVec2, Option<DVec2>) {
        let enters = |motion: DVec2, normal: &DVec2| motion.dot(*normal) < -1e-10 * motion.length();
        let is_free = |motion: DVec2| !normals.iter().any(|normal| enters(motion, normal));
        if is_free(wish) {
            return (wish, None);
        }
        let opposed = normals.iter().filter(|normal| enters(wish, normal));
        let mut ways = opposed.map(|&normal| (self.along(wish, normal), Some(normal)));
        ways.find(|&(motion, _)| is_free(motion)).unwrap_or_default()
    }

    fn along(&self, wish: DVec2, normal: DVec2) -> DVec2 {
        let (tangent, across) = (normal.perp(), self.up.perp());
        let length = if self.side(normal) == Side2d::Floor {
            // It keeps its pace across the level, and its weight does not slide it down.
            wish.dot(across) / tangent.dot(across)
        } else if normal.dot(self.up) > 1e-6 {
            // Pressing against a steep slope neither climbs it nor slows a fall.
            let kept = wish.dot(self.up) / tangent.dot(self.up);
            kept.min(wish.length()).max(-wish.length())
        } else {
            wish.dot(tangent)
        };
        if length.abs() > 1e-12 * wish.length() { tangent * length } else { DVec2::ZERO }
    }
}
