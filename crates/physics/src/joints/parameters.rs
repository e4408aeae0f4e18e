//! The plain structs that say what a joint holds.

use std::f32::consts::{PI, TAU};
use std::ops::RangeInclusive;

use windback_math::{Quat, Vec3};

use super::plan::Rows;
use crate::error::{Error, NOT_NEGATIVE, check, check_each};
use crate::numeric::Rotation;
use crate::parameters::{LIMIT, WITHIN_LIMIT, setters};

/// Ties a body to another, or to the world. Distances and angles are the body's, as seen from the
/// other.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Joint {
    /// What it holds and what it leaves free.
    pub kind: JointKind,
    /// Where it is fastened to the body: metres from its position, in its own axes.
    pub anchor: Vec3,
    /// Likewise on the other body, or in the world. With none, it is wherever `anchor` is when the
    /// joint is made, or for a `Distance` or a `Spring` to a body, that body's origin.
    pub other_anchor: Option<Vec3>,
    /// What a hinge turns about, a slider runs along and a ball twists about, in the body's own
    /// axes. It is the joint's X; the body's Y and Z follow it there by the shortest turn.
    pub axis: Vec3,
    /// The body's rotation, in the other's axes, at which all angles are 0. With none, it is the
    /// one it has when the joint is made.
    pub rest_rotation: Option<Quat>,
    /// It breaks when it carries more newtons than this, on average over a step.
    pub break_force: Option<f32>,
    /// It breaks when it carries more newton metres than this, on average over a step.
    pub break_torque: Option<f32>,
    /// Whether the two bodies still collide with each other.
    pub collide: bool,
}

/// What a joint holds and what it leaves free.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum JointKind {
    /// The two move as one.
    #[default]
    Fixed,
    /// The anchors stay together.
    Ball {
        /// How far the axis may lean, in radians from 0 to π.
        cone: Option<f32>,
        /// How far the body may turn about the axis.
        twist: Option<Limits>,
    },
    /// The body only turns about the axis.
    Hinge {
        /// How far it may turn.
        limits: Option<Limits>,
        /// What turns it.
        motor: Option<Motor>,
    },
    /// The body only moves along the axis.
    Slider {
        /// How far it may move.
        limits: Option<Limits>,
        /// What moves it.
        motor: Option<Motor>,
    },
    /// The anchors stay within a range of distances: a rope if `min` is 0, a rod if it is `max`.
    Distance {
        /// In metres.
        min: f32,
        /// In metres.
        #[cfg_attr(feature = "reflect", reflect(default = 1.0))]
        max: f32,
    },
    /// The anchors are pulled or pushed towards a distance.
    Spring {
        /// At rest, in metres.
        #[cfg_attr(feature = "reflect", reflect(default = 1.0))]
        length: f32,
        /// Metres of stretch for each newton: one over the stiffness.
        #[cfg_attr(feature = "reflect", reflect(default = 0.01))]
        compliance: f32,
        /// Newtons for each metre a second.
        damping: f32,
    },
    /// Whatever these hold. What none of them names is free.
    Composed {
        /// Together they may have up to twelve limits and motors.
        constraints: Vec<Constraint>,
    },
}

/// One distance or angle between the two sides of a joint, in the joint's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum Freedom {
    /// How far the anchor is from the other along X.
    #[default]
    AlongX,
    /// Likewise along Y.
    AlongY,
    /// Likewise along Z.
    AlongZ,
    /// How far the anchor is from the other in a straight line.
    Distance,
    /// The twist about X.
    AboutX,
    /// How far X has swung about Y.
    AboutY,
    /// How far X has swung about Z.
    AboutZ,
    /// How far X has swung in any direction, from 0 to π.
    Cone,
}

/// Bounds or drives one distance or angle. Units are metres and newtons, or radians and newton
/// metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Constraint {
    /// Which one.
    pub freedom: Freedom,
    /// The range within which it is free. By default it is held at 0.
    pub limits: Option<Limits>,
    /// How far it passes a limit for each unit of force. 0 is rigid.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub compliance: f32,
    /// The force for each unit of speed, while it is past a compliant limit.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub damping: f32,
    /// What drives it.
    pub motor: Option<Motor>,
}

/// A range of metres or radians. Angles lie within ±2π, and at most 2π apart.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Limits {
    /// The lowest value allowed.
    pub min: f32,
    /// The highest value allowed.
    pub max: f32,
}

/// Drives a distance or an angle at a speed. At speed 0 it is a brake, or friction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Motor {
    /// In metres or radians a second.
    pub speed: f32,
    /// The most newtons or newton metres that it gives. With none, as much as a contact or another
    /// joint can hold.
    pub max_force: Option<f32>,
}

impl Default for Joint {
    fn default() -> Self {
        Self::new(JointKind::Fixed)
    }
}

impl Joint {
    /// An unbreakable joint at the body's position, with X for its axis.
    pub fn new(kind: JointKind) -> Self {
        Self {
            kind,
            anchor: Vec3::ZERO,
            other_anchor: None,
            axis: Vec3::X,
            rest_rotation: None,
            break_force: None,
            break_torque: None,
            collide: false,
        }
    }

    /// A [`Fixed`](JointKind::Fixed) joint.
    pub fn fixed() -> Self {
        Self::default()
    }

    /// A [`Ball`](JointKind::Ball) joint with no limits.
    pub fn ball() -> Self {
        Self::new(JointKind::Ball { cone: None, twist: None })
    }

    /// A [`Hinge`](JointKind::Hinge) with no limits or motor.
    pub fn hinge(axis: Vec3) -> Self {
        Self::new(JointKind::Hinge { limits: None, motor: None }).with_axis(axis)
    }

    /// A [`Slider`](JointKind::Slider) with no limits or motor.
    pub fn slider(axis: Vec3) -> Self {
        Self::new(JointKind::Slider { limits: None, motor: None }).with_axis(axis)
    }

    /// A [`Distance`](JointKind::Distance) joint.
    pub fn distance(min: f32, max: f32) -> Self {
        Self::new(JointKind::Distance { min, max })
    }

    /// A [`Spring`](JointKind::Spring).
    pub fn spring(length: f32, compliance: f32, damping: f32) -> Self {
        Self::new(JointKind::Spring { length, compliance, damping })
    }

    /// A [`Composed`](JointKind::Composed) joint.
    pub fn composed(constraints: impl IntoIterator<Item = Constraint>) -> Self {
        Self::new(JointKind::Composed { constraints: constraints.into_iter().collect() })
    }

    setters! {
        with_kind => kind: JointKind,
        with_anchor => anchor: Vec3,
        with_axis => axis: Vec3,
        with_collide => collide: bool,
    }

    setters! {
        some:
        with_other_anchor => other_anchor: Vec3,
        with_rest_rotation => rest_rotation: Quat,
        with_break_force => break_force: f32,
        with_break_torque => break_torque: f32,
    }

    /// Names the first field that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        self.checked_rows().map(drop)
    }

    pub(super) fn can_break(&self) -> bool {
        self.break_force.is_some() || self.break_torque.is_some()
    }

    pub(super) fn checked_rows(&self) -> Result<Rows, Error> {
        check_each("Joint.anchor", self.anchor, WITHIN_LIMIT)?;
        check_each("Joint.other_anchor", self.other_anchor.unwrap_or_default(), WITHIN_LIMIT)?;
        check("the length of Joint.axis", self.axis.length(), 1e-6..=1e6)?;
        let (_, length) = Rotation::normalize(self.rest_rotation.unwrap_or_default());
        check("the length of Joint.rest_rotation", length, 1e-6..=1e6)?;
        check("Joint.break_force", self.break_force.unwrap_or_default(), NOT_NEGATIVE)?;
        check("Joint.break_torque", self.break_torque.unwrap_or_default(), NOT_NEGATIVE)?;
        Rows::new(&self.kind.checked_constraints()?)
    }
}

impl JointKind {
    fn checked_constraints(&self) -> Result<Vec<Constraint>, Error> {
        use Freedom::{AboutX, AboutY, AboutZ, AlongX, AlongY, AlongZ, Cone, Distance};
        let fixed = [AlongX, AlongY, AlongZ, AboutX, AboutY, AboutZ].map(Constraint::locked);
        let all_but = |freedom, limits, motor| {
            let freed = Constraint { limits, motor, ..Constraint::locked(freedom) };
            fixed.map(|lock| if lock.freedom == freedom { freed } else { lock }).to_vec()
        };
        let constraints = match *self {
            Self::Fixed => fixed.to_vec(),
            Self::Ball { cone, twist } => {
                check("Ball.cone", cone.unwrap_or_default(), 0.0..=PI)?;
                let twist = Constraint { limits: twist, ..Constraint::locked(AboutX) };
                let mut constraints = [&fixed[..3], &[twist]].concat();
                match cone {
                    Some(0.0) => constraints.extend(&fixed[4..]),
                    Some(cone) => constraints.push(Constraint::within(Cone, 0.0, cone)),
                    None => {}
                }
                constraints
            }
            Self::Hinge { limits, motor } => all_but(AboutX, limits, motor),
            Self::Slider { limits, motor } => all_but(AlongX, limits, motor),
            Self::Distance { min, max } => {
                check("Distance.min", min, 0.0..=LIMIT)?;
                check("Distance.max", max, min..=LIMIT)?;
                if max == 0.0 {
                    fixed[..3].to_vec()
                } else {
                    vec![Constraint::within(Distance, min, max)]
                }
            }
            Self::Spring { length, compliance, damping } => {
                check("Spring.length", length, 0.0..=LIMIT)?;
                check("Spring.compliance", compliance, 0.0..=LIMIT)?;
                check("Spring.damping", damping, 0.0..=LIMIT)?;
                vec![Constraint {
                    compliance,
                    damping,
                    ..Constraint::within(Distance, length, length)
                }]
            }
            Self::Composed { ref constraints } => constraints.clone(),
        };
        constraints.iter().try_for_each(Constraint::validate)?;
        Ok(constraints)
    }
}

impl Default for Constraint {
    fn default() -> Self {
        Self::locked(Freedom::default())
    }
}

impl Constraint {
    /// Holds it at 0.
    pub fn locked(freedom: Freedom) -> Self {
        Self::within(freedom, 0.0, 0.0)
    }

    /// Keeps it within a range.
    pub fn within(freedom: Freedom, min: f32, max: f32) -> Self {
        Self { limits: Some(Limits::new(min, max)), ..Self::free(freedom) }
    }

    /// Leaves it free, for a motor to drive.
    pub fn free(freedom: Freedom) -> Self {
        Self { freedom, limits: None, compliance: 0.0, damping: 0.0, motor: None }
    }

    setters! {
        with_compliance => compliance: f32,
        with_damping => damping: f32,
    }

    setters! { some: with_motor => motor: Motor }

    fn validate(&self) -> Result<(), Error> {
        if let Some(Limits { min, max }) = self.limits {
            let (range, widest) = self.freedom.range();
            check("Limits.min", min, range.clone())?;
            check("Limits.max", max, min..=range.end().min(min + widest))?;
        }
        let Motor { speed, max_force } = self.motor.unwrap_or_default();
        check("Motor.speed", speed, WITHIN_LIMIT)?;
        check("Motor.max_force", max_force.unwrap_or_default(), NOT_NEGATIVE)?;
        check("Constraint.compliance", self.compliance, 0.0..=LIMIT)?;
        check("Constraint.damping", self.damping, 0.0..=LIMIT)
    }
}

impl Freedom {
    /// Where its limits may lie, and how far apart.
    fn range(self) -> (RangeInclusive<f32>, f32) {
        match self {
            Self::AlongX | Self::AlongY | Self::AlongZ => (WITHIN_LIMIT, f32::INFINITY),
            Self::Distance => (0.0..=LIMIT, f32::INFINITY),
            Self::AboutX | Self::AboutY | Self::AboutZ => (-TAU..=TAU, TAU),
            Self::Cone => (0.0..=PI, PI),
        }
    }
}

impl Limits {
    /// From `min` to `max`.
    pub fn new(min: f32, max: f32) -> Self {
        Self { min, max }
    }
}

impl Motor {
    /// A motor with no stated force.
    pub fn new(speed: f32) -> Self {
        Self { speed, max_force: None }
    }

    setters! { some: with_max_force => max_force: f32 }
}
