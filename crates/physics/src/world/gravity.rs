//! Gravity towards points, on top of the world's even gravity.

use windback_math::{DVec3, Vec3};

use super::PhysicsWorld;
use crate::bodies::{self, Bodies};
use crate::error::{Error, FINITE, check, check_each};
use crate::parameters::{LIMIT, WITHIN_LIMIT, setters};
use crate::solver::Crew;

/// A pull that changes by less than this share, as by rounding, wakes nothing.
const UNFELT: f32 = 1e-6;

/// How a [`PointGravity`] changes with distance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum Falloff {
    /// As a planet's: with the square of the distance outside the radius, and evenly down to
    /// nothing at the centre inside it.
    #[default]
    InverseSquare,
    /// Not at all.
    Constant,
}

/// A pull towards a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct PointGravity {
    /// The acceleration at `radius`, in metres a second squared. Below 0 it pushes away.
    pub strength: f32,
    /// In metres: a planet's surface.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub radius: f32,
    /// How it changes with distance.
    pub falloff: Falloff,
    /// The distance from the centre, in metres, beyond which there is no pull.
    pub range: Option<f32>,
}

impl Default for PointGravity {
    fn default() -> Self {
        Self::new(9.81, 1.0)
    }
}

impl PointGravity {
    /// The gravity of a planet, by that at its surface.
    pub fn new(strength: f32, radius: f32) -> Self {
        Self { strength, radius, falloff: Falloff::InverseSquare, range: None }
    }

    setters! { with_falloff => falloff: Falloff }
    setters! { some: with_range => range: f32 }

    /// Names the first field that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check("PointGravity.strength", self.strength, WITHIN_LIMIT)?;
        check("PointGravity.radius", self.radius, 1e-4..=LIMIT)?;
        check("PointGravity.range", self.range.unwrap_or(0.0), 0.0..=f32::MAX)
    }

    fn towards(&self, centre: DVec3) -> DVec3 {
        let (distance, radius) = (centre.length(), f64::from(self.radius));
        if distance < 1e-9 || self.range.is_some_and(|range| distance > f64::from(range)) {
            return DVec3::ZERO;
        }
        let share = match self.falloff {
            Falloff::Constant => 1.0,
            Falloff::InverseSquare if distance < radius => distance / radius,
            Falloff::InverseSquare => (radius * radius) / (distance * distance),
        };
        centre * (f64::from(self.strength) * share / distance)
    }
}

impl PhysicsWorld {
    /// The centres of point gravity, and their pulls.
    pub fn gravity_sources(&self) -> &[(DVec3, PointGravity)] {
        &self.gravity_sources
    }

    /// Replaces the centres of point gravity. Their pulls add to each other and to the settings'
    /// `gravity`, which a world of planets sets to zero. Giving the same ones again costs nothing.
    pub fn set_gravity_sources(&mut self, sources: &[(DVec3, PointGravity)]) -> Result<(), Error> {
        for (centre, gravity) in sources {
            check_each("the centre of gravity", centre.as_vec3(), FINITE)?;
            gravity.validate()?;
        }
        if sources == self.gravity_sources {
            return Ok(());
        }
        let before = std::mem::replace(&mut self.gravity_sources, sources.to_vec());
        self.wake_all(|rigid| {
            let [old, new] = [&before, sources].map(|it| pull(it, rigid.pose().exact_position()));
            rigid.gravity_scale != 0.0 && old.distance(new) > UNFELT * old.length()
        });
        if sources.is_empty() {
            (0..self.bodies.records.len()).for_each(|slot| self.bodies.derive(slot));
        }
        Ok(())
    }

    /// The acceleration of a body at a point, from the settings and all sources, in metres a second
    /// squared.
    pub fn gravity_at(&self, point: Vec3) -> Result<Vec3, Error> {
        check_each("the point", point, FINITE)?;
        Ok(self.settings.gravity + pull(&self.gravity_sources, point.as_dvec3()))
    }

    /// Gives the moving bodies their point gravity for a step, or only those at some ascending slots.
    pub(super) fn attract(&mut self, only: Option<&[u32]>, dt: f32, crew: &Crew) {
        if self.gravity_sources.is_empty() {
            return;
        }
        // Substeps under one pull are a drift, a kick and a drift. With the pull taken from where
        // the kick falls, the step is symplectic, and an orbit keeps its energy.
        let lead = 0.5 * dt * (1.0 - 1.0 / self.settings.substeps as f32);
        let (Bodies { records, rigids, moving, .. }, sources) =
            (&mut self.bodies, &self.gravity_sources);
        crew.for_each_picked(rigids, only.unwrap_or(moving), 256, |slot, rigid| {
            if let Some(body) = records[slot].body.as_ref().filter(|_| rigid.gravity_scale != 0.0) {
                let place = rigid.pose().exact_position() + (rigid.velocity * lead).as_dvec3();
                rigid.acceleration = bodies::own_acceleration(body, rigid.inverse_mass)
                    + pull(sources, place) * rigid.gravity_scale;
            }
        });
    }
}

fn pull(sources: &[(DVec3, PointGravity)], place: DVec3) -> Vec3 {
    let pulls = sources.iter().map(|(centre, gravity)| gravity.towards(*centre - place));
    pulls.sum::<DVec3>().as_vec3()
}
