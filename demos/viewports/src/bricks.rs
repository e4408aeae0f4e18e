//! The game on the screen. It is a world of its own, and knows nothing of the yard.

use windback::prelude::*;

/// Half the field's width and height, in metres.
const FIELD: Vec2 = Vec2::new(8.0, 4.5);
const BRICK: Vec2 = Vec2::new(1.6, 0.6);
/// Half the bat's width.
const BAT: f32 = 1.3;
const RADIUS: f32 = 0.22;
/// In metres a second.
const SPEED: f32 = 6.0;

/// Lays a row of copies of each of some inactive nodes, and starts the game again when all are gone.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Wall {
    /// From the top down.
    rows: Vec<Entity>,
}

impl Aspect for Wall {
    fn start(&mut self, cx: &mut Context) -> Result {
        let wall = cx.node();
        for (row, &template) in (0_u8..).zip(&self.rows) {
            for column in -4_i8..=4 {
                let place = Vec2::new(column.into(), 5.5 - f32::from(row)) * BRICK;
                let brick = cx.world_mut().duplicate(template, Some(wall))?;
                cx.get_mut_at::<Transform>(brick)?.translation = place.extend(0.0);
            }
        }
        Ok(())
    }

    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        if cx.children().is_empty() {
            cx.flow()?.reset();
        }
        Ok(())
    }
}

/// Slides with the keys, or toward where the pointer last was.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Bat {
    /// The X that it makes for.
    goal: f32,
}

impl Aspect for Bat {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let goal = self.goal + cx.action("bat").value() * 12.0 * cx.dt();
        self.goal = goal.clamp(BAT - FIELD.x, FIELD.x - BAT);
        let x = &mut cx.get_mut::<Transform>()?.translation.x;
        *x += (self.goal - *x) * 0.5;
        Ok(())
    }
}

/// Sends the bat to an X.
#[derive(Reflect, Default)]
pub(crate) struct Steer(pub(crate) f32);

pub(crate) fn steer(world: &mut World, Steer(goal): Steer) -> Result {
    let bat = world.find_path(None, "bat")?;
    world.aspect_mut::<Bat>(bat)?.goal = goal;
    Ok(())
}

/// Bounces off the sides, the bat and the bricks, which it breaks.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Ball {
    /// The node that it is served from.
    bat: Entity,
    /// The node whose children are the bricks.
    wall: Entity,
    /// Of length one, or zero until it is served.
    heading: Vec2,
}

impl Aspect for Ball {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let bat = cx.get_at::<Transform>(self.bat)?.translation.truncate();
        let at = cx.get::<Transform>()?.translation.truncate() + self.heading * SPEED * cx.dt();
        if self.heading == Vec2::ZERO || at.y < -FIELD.y - 2.0 {
            self.heading = Vec2::new(cx.rng()?.range(-0.7..0.7), 1.0).normalize();
            let (ball, above) = (cx.node(), Transform::from_xyz(bat.x, bat.y + 0.5, 0.0));
            return Ok(cx.world_mut().teleport(ball, above)?);
        }
        cx.get_mut::<Transform>()?.translation = at.extend(0.0);

        if at.x.abs() > FIELD.x - RADIUS {
            self.heading.x = self.heading.x.copysign(-at.x);
        }
        if at.y > FIELD.y - RADIUS {
            self.heading.y = -self.heading.y.abs();
        }
        if (at - bat).abs().cmplt(Vec2::new(BAT, 0.15) + RADIUS).all() {
            self.heading = Vec2::new((at.x - bat.x) / BAT, 1.0).normalize();
        }
        for brick in cx.world().children(self.wall).to_vec() {
            let offset = at - cx.get_at::<Transform>(brick)?.translation.truncate();
            let depth = BRICK / 2.0 + RADIUS - offset.abs();
            if depth.min_element() > 0.0 {
                let axis = depth.min_position();
                self.heading[axis] = self.heading[axis].copysign(offset[axis]);
                return Ok(cx.world_mut().destroy(brick)?);
            }
        }
        Ok(())
    }
}
