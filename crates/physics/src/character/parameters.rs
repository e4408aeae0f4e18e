use windback_math::Vec3;

use crate::error::{Error, check, check_each};
use crate::parameters::{WITHIN_LIMIT, setters};

/// How a character walks. The defaults suit a person 1.8 m tall.
///
/// It is given to every [`move_character`](crate::PhysicsWorld::move_character), so any field may
/// change from one move to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Character {
    /// Away from the ground, in world axes and of any length. The body's Y is turned to it.
    pub up: Vec3,
    /// The steepest ground that it stands on and walks up, in radians, to at most 1.55 (89°).
    #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 1.55))]
    pub max_slope: f32,
    /// The highest step that it walks up, in metres.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub step_height: f32,
    /// The deepest drop that it walks down without leaving the ground, in metres.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub snap_distance: f32,
    /// The gap that it keeps around its shape, in metres. About a fortieth of its radius is right.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0001))]
    pub skin: f32,
    /// In kilograms: what it weighs on a dynamic body that it stands on.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub mass: f32,
    /// The hardest that it pushes a dynamic body in its way, in newtons.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub push_force: f32,
}

impl Default for Character {
    fn default() -> Self {
        Self {
            up: Vec3::Y,
            // 50°, so that ramps built at 45° are well within it.
            max_slope: 0.872_664_63,
            step_height: 0.35,
            snap_distance: 0.35,
            skin: 0.01,
            mass: 80.0,
            push_force: 500.0,
        }
    }
}

impl Character {
    setters! {
        with_up => up: Vec3,
        with_max_slope => max_slope: f32,
        with_step_height => step_height: f32,
        with_snap_distance => snap_distance: f32,
        with_skin => skin: f32,
        with_mass => mass: f32,
        with_push_force => push_force: f32,
    }

    /// Names the first field that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check_each("Character.up", self.up, WITHIN_LIMIT)?;
        check("the length of Character.up", self.up.length(), 1e-6..=2e9)?;
        check("Character.max_slope (in radians)", self.max_slope, 0.0..=1.55)?;
        check("Character.step_height", self.step_height, 0.0..=1e6)?;
        check("Character.snap_distance", self.snap_distance, 0.0..=1e6)?;
        check("Character.skin", self.skin, 1e-4..=1e6)?;
        check("Character.mass", self.mass, 0.0..=1e15)?;
        check("Character.push_force", self.push_force, 0.0..=1e15)
    }
}
