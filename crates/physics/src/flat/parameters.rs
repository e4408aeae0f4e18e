use windback_math::Vec2;

use crate::error::{Error, check, check_each};
use crate::parameters::{WITHIN_LIMIT, setters};

/// Makes a flat shape a wall, which blocks movers, or a trigger, which senses them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Collider2d {
    /// Whether it only senses: movers pass through it, and it reports those that enter and leave.
    pub trigger: bool,
    /// Whether a trigger senses walls and other triggers as well as movers. One that is a mover
    /// then passes through walls.
    pub senses_all: bool,
    /// Whether a wall blocks only what comes down on it, against its own Y axis.
    pub one_way: bool,
    /// The layers that it is in, a bit each.
    pub layers: u32,
    /// The layers that it meets. Two colliders meet if each is in a layer of the other's mask.
    pub mask: u32,
}

/// A wall in the first layer, which meets every layer.
impl Default for Collider2d {
    fn default() -> Self {
        Self { trigger: false, senses_all: false, one_way: false, layers: 1, mask: u32::MAX }
    }
}

impl Collider2d {
    setters! {
        with_trigger => trigger: bool,
        with_senses_all => senses_all: bool,
        with_one_way => one_way: bool,
        with_layers => layers: u32,
        with_mask => mask: u32,
    }

    /// Whether each is in a layer of the other's mask.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.layers & other.mask != 0 && other.layers & self.mask != 0
    }
}

/// Moves a convex collider by its velocity in each step, sliding along the walls that it meets.
///
/// With no gravity and no `up` it is seen from above, and all that it touches is a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Mover2d {
    /// In world units a second. A step takes away the part of it that was blocked.
    pub velocity: Vec2,
    /// Added to the velocity, in world units a second squared.
    pub gravity: Vec2,
    /// Away from the floor, of any length. If it is not given, it is against gravity.
    pub up: Option<Vec2>,
    /// The steepest floor that it stands on and walks up, in radians, to at most 1.55 (89°).
    #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 1.55))]
    pub max_slope: f32,
    /// The highest step that it walks up.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub step_height: f32,
    /// The deepest step that it walks down without leaving the floor. Slopes need none.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub snap_distance: f32,
    /// Whether it falls through one-way walls and tiles.
    pub drops_through: bool,
}

impl Default for Mover2d {
    fn default() -> Self {
        Self {
            velocity: Vec2::ZERO,
            gravity: Vec2::ZERO,
            up: None,
            // 50°, so that ramps built at 45° are well within it.
            max_slope: 0.872_664_63,
            step_height: 0.0,
            snap_distance: 0.0,
            drops_through: false,
        }
    }
}

impl Mover2d {
    setters! {
        with_velocity => velocity: Vec2,
        with_gravity => gravity: Vec2,
        with_max_slope => max_slope: f32,
        with_step_height => step_height: f32,
        with_snap_distance => snap_distance: f32,
        with_drops_through => drops_through: bool,
    }
    setters! { some: with_up => up: Vec2 }

    /// Names the first field that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check_each("Mover2d.velocity", self.velocity.extend(0.0), WITHIN_LIMIT)?;
        check_each("Mover2d.gravity", self.gravity.extend(0.0), WITHIN_LIMIT)?;
        check_each("Mover2d.up", self.up.unwrap_or_default().extend(0.0), WITHIN_LIMIT)?;
        check("Mover2d.max_slope (in radians)", self.max_slope, 0.0..=1.55)?;
        check("Mover2d.step_height", self.step_height, 0.0..=1e6)?;
        check("Mover2d.snap_distance", self.snap_distance, 0.0..=1e6)
    }
}
