//! The plain structs that say how bodies, their surfaces and the world behave.

use std::fmt;
use std::ops::{BitOr, RangeInclusive};

use windback_math::Vec3;

use crate::error::{Error, FINITE, NOT_NEGATIVE, check, check_each};

/// The most metres from the origin, metres a second and radians a second. Squares of products of
/// these still fit in an `f32`.
pub(crate) const LIMIT: f32 = 1e9;
pub(crate) const WITHIN_LIMIT: RangeInclusive<f32> = -LIMIT..=LIMIT;

macro_rules! setters {
    (some: $($setter:ident => $field:ident: $type:ty),+ $(,)?) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $setter(mut self, $field: $type) -> Self {
            self.$field = Some($field);
            self
        }
    )+};
    ($($setter:ident => $field:ident: $type:ty),+ $(,)?) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $setter(mut self, $field: $type) -> Self {
            self.$field = $field;
            self
        }
    )+};
}
pub(crate) use setters;

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum BodyKind {
    /// Gravity, forces, contacts and joints move it.
    #[default]
    Dynamic,
    /// Only its own velocity or a target moves it. It pushes dynamic bodies, and nothing pushes it.
    Kinematic,
}

impl fmt::Display for BodyKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dynamic => "dynamic",
            Self::Kinematic => "kinematic",
        })
    }
}

/// Some of the world's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
pub struct Axes {
    /// Whether X is among them.
    pub x: bool,
    /// Whether Y is.
    pub y: bool,
    /// Whether Z is.
    pub z: bool,
}

impl Axes {
    /// None of the three.
    pub const NONE: Self = Self { x: false, y: false, z: false };
    /// X alone. `|` combines axes.
    pub const X: Self = Self { x: true, ..Self::NONE };
    /// Y alone.
    pub const Y: Self = Self { y: true, ..Self::NONE };
    /// Z alone.
    pub const Z: Self = Self { z: true, ..Self::NONE };
    /// All three.
    pub const ALL: Self = Self { x: true, y: true, z: true };

    /// 1 for each of them, and 0 for the rest.
    pub(crate) fn to_vector(self) -> Vec3 {
        Vec3::from([self.x, self.y, self.z].map(f32::from))
    }
}

impl BitOr for Axes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { x: self.x | other.x, y: self.y | other.y, z: self.z | other.z }
    }
}

/// Makes a thing move. A collider without a body is static. Vectors are in world axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Body {
    /// What moves it.
    pub kind: BodyKind,
    /// In kilograms. 0 takes it from the collider's volume and density, or 1 kg with no collider.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub mass: f32,
    /// Of its centre of mass, in metres a second.
    pub velocity: Vec3,
    /// In radians a second, about the vector's direction.
    pub angular_velocity: Vec3,
    /// A constant force through the centre of mass, in newtons.
    pub force: Vec3,
    /// A constant torque, in newton metres.
    pub torque: Vec3,
    /// How fast velocity dies away: 1 leaves 37% of it after a second.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub linear_damping: f32,
    /// How fast spin dies away: 1 leaves 37% of it after a second.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub angular_damping: f32,
    /// Multiplies its gravity.
    pub gravity_scale: f32,
    /// Gravity of its own, in metres a second squared, in place of the world's and all sources'.
    pub gravity: Option<Vec3>,
    /// The axes along which its centre of mass cannot move, while it is dynamic.
    pub lock_translation: Axes,
    /// The axes about which it cannot turn, while it is dynamic.
    pub lock_rotation: Axes,
    /// Whether it may fall asleep. If not, its island stays awake too.
    pub can_sleep: bool,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            kind: BodyKind::Dynamic,
            mass: 0.0,
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            force: Vec3::ZERO,
            torque: Vec3::ZERO,
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            gravity: None,
            lock_translation: Axes::NONE,
            lock_rotation: Axes::NONE,
            can_sleep: true,
        }
    }
}

impl Body {
    /// A dynamic body at rest.
    pub fn dynamic() -> Self {
        Self::default()
    }

    /// A kinematic body at rest.
    pub fn kinematic() -> Self {
        Self { kind: BodyKind::Kinematic, ..Self::default() }
    }

    setters! {
        with_mass => mass: f32,
        with_velocity => velocity: Vec3,
        with_angular_velocity => angular_velocity: Vec3,
        with_force => force: Vec3,
        with_torque => torque: Vec3,
        with_linear_damping => linear_damping: f32,
        with_angular_damping => angular_damping: f32,
        with_gravity_scale => gravity_scale: f32,
        with_lock_translation => lock_translation: Axes,
        with_lock_rotation => lock_rotation: Axes,
        with_can_sleep => can_sleep: bool,
    }
    setters! { some: with_gravity => gravity: Vec3 }

    /// Names the first field that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check("Body.mass", self.mass, NOT_NEGATIVE)?;
        check_each("Body.velocity", self.velocity, WITHIN_LIMIT)?;
        check_each("Body.angular_velocity", self.angular_velocity, WITHIN_LIMIT)?;
        check_each("Body.force", self.force, FINITE)?;
        check_each("Body.torque", self.torque, FINITE)?;
        check("Body.linear_damping", self.linear_damping, NOT_NEGATIVE)?;
        check("Body.angular_damping", self.angular_damping, NOT_NEGATIVE)?;
        check_each("Body.gravity", self.gravity.unwrap_or_default(), WITHIN_LIMIT)?;
        check("Body.gravity_scale", self.gravity_scale, FINITE)
    }
}

/// Makes a shape solid, and says what it is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Collider {
    /// Coulomb's coefficient: 0 is ice, 1 is rubber. A pair takes the geometric mean of its two.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub friction: f32,
    /// A higher coefficient for surfaces that are not yet sliding. One below `friction` is ignored.
    pub static_friction: Option<f32>,
    /// The share of its speed that a bounce keeps, from 0 to 1. A pair takes the larger of its two.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 1.0))]
    pub restitution: f32,
    /// In kilograms a cubic metre. It gives the mass of a body that states none.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub density: f32,
    /// The layers that it is in, a bit each.
    pub layers: u32,
    /// The layers that it meets. Two colliders meet if each is in a layer of the other's mask.
    pub mask: u32,
    /// Whether it only senses: things pass through it, and it reports what enters and leaves.
    pub sensor: bool,
}

impl Default for Collider {
    fn default() -> Self {
        Self {
            friction: 0.5,
            static_friction: None,
            restitution: 0.0,
            density: 1.0,
            layers: 1,
            mask: u32::MAX,
            sensor: false,
        }
    }
}

impl Collider {
    setters! {
        with_friction => friction: f32,
        with_restitution => restitution: f32,
        with_density => density: f32,
        with_layers => layers: u32,
        with_mask => mask: u32,
        with_sensor => sensor: bool,
    }
    setters! { some: with_static_friction => static_friction: f32 }

    /// Whether each is in a layer of the other's mask.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.layers & other.mask != 0 && other.layers & self.mask != 0
    }

    /// Names the first field that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check("Collider.friction", self.friction, 0.0..=1e6)?;
        check("Collider.static_friction", self.static_friction.unwrap_or(0.0), 0.0..=1e6)?;
        check("Collider.restitution", self.restitution, 0.0..=1.0)?;
        check("Collider.density", self.density, NOT_NEGATIVE)
    }
}

/// What holds for every body of a world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct PhysicsSettings {
    /// In metres a second squared.
    pub gravity: Vec3,
    /// Solver passes in a step. Twice as many make contacts four times as stiff, at twice the cost.
    #[cfg_attr(feature = "reflect", reflect(min = 1.0, max = 1000.0))]
    pub substeps: u32,
    /// Impacts slower than this, in metres a second, do not bounce, so that bodies come to rest.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub bounce_threshold: f32,
    /// Whether bodies that have come to rest fall asleep, and then cost nothing.
    pub sleep: bool,
}

impl Default for PhysicsSettings {
    fn default() -> Self {
        Self {
            gravity: Vec3::new(0.0, -9.81, 0.0),
            substeps: 10,
            bounce_threshold: 0.5,
            sleep: true,
        }
    }
}

impl PhysicsSettings {
    setters! {
        with_gravity => gravity: Vec3,
        with_substeps => substeps: u32,
        with_bounce_threshold => bounce_threshold: f32,
        with_sleep => sleep: bool,
    }

    /// Names the first field that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check_each("PhysicsSettings.gravity", self.gravity, WITHIN_LIMIT)?;
        check("PhysicsSettings.substeps", self.substeps as f32, 1.0..=1000.0)?;
        check("PhysicsSettings.bounce_threshold", self.bounce_threshold, NOT_NEGATIVE)
    }
}
