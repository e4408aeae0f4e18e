//! A pyramid, chains and a ragdoll, and heavy balls to throw at them.

use windback::prelude::*;

/// Keeps a copy of the targets below its node, with the balls that have been thrown at them.
#[derive(Reflect, Clone, Default)]
struct Range {
    /// The inactive node to copy.
    template: Entity,
}

impl Aspect for Range {
    fn start(&mut self, cx: &mut Context) -> Result {
        let range = cx.node();
        for old in cx.children().to_vec() {
            cx.world_mut().destroy(old)?;
        }
        cx.world_mut().duplicate(self.template, Some(range))?;
        Ok(())
    }

    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        if cx.action("reset").pressed() { self.start(cx) } else { Ok(()) }
    }
}

/// Stacks copies of some inactive nodes, one deep.
#[derive(Reflect, Clone, Default)]
struct Pyramid {
    /// Each row is of the next of these.
    blocks: Vec<Entity>,
    /// Blocks in the lowest row.
    base: u16,
    /// From one block to the next, across and up, in metres.
    pitch: Vec2,
}

impl Aspect for Pyramid {
    fn start(&mut self, cx: &mut Context) -> Result {
        let pyramid = cx.node();
        for (row, &template) in (0..self.base).zip(self.blocks.iter().cycle()) {
            let width = self.base - row;
            for column in 0..width {
                let across = f32::from(column) - f32::from(width - 1) / 2.0;
                let place = Vec2::new(across, f32::from(row) + 0.5) * self.pitch;
                let block = cx.world_mut().duplicate(template, Some(pyramid))?;
                cx.get_mut_at::<Transform>(block)?.translation = place.extend(0.0);
            }
        }
        Ok(())
    }
}

/// Hangs copies of inactive nodes from its own, each by its joint's anchor.
#[derive(Reflect, Clone, Default)]
struct Chain {
    /// What the chain is made of.
    link: Entity,
    /// How many of them.
    links: usize,
    /// What hangs from the last.
    end: Entity,
}

impl Aspect for Chain {
    fn start(&mut self, cx: &mut Context) -> Result {
        let (chain, mut above, mut hook) = (cx.node(), None, Vec3::ZERO);
        for template in std::iter::repeat_n(self.link, self.links).chain([self.end]) {
            let piece = cx.world_mut().duplicate(template, Some(chain))?;
            let anchor = cx.get_at::<Joint>(piece)?.anchor;
            cx.get_mut_at::<Transform>(piece)?.translation = hook - anchor;
            hook -= 2.0 * anchor;
            if let Some(above) = above.replace(piece) {
                cx.world_mut().insert(piece, Joins::to(above))?;
            }
        }
        Ok(())
    }
}

/// Rings what the camera looks at, and throws balls at it. The camera is only for show, so each throw goes to the simulation
/// as a command, which a replay records.
#[derive(Reflect, Clone, Default)]
struct Thrower {
    /// In metres a second.
    speed: f32,
}

impl Aspect for Thrower {
    fn update(&mut self, cx: &mut Context) -> Result {
        let eye = *cx.get::<Transform>()?;
        let (sight, physics) =
            (Ray::new(eye.translation, eye.forward()), cx.singleton::<Physics>()?);
        let hit = physics.world().cast_ray(sight, 100.0, &Filter::default())?;
        let (range, normal) = hit.map_or((100.0, eye.forward()), |hit| (hit.distance, hit.normal));
        let aim = eye.translation + eye.forward() * range;
        cx.pen(Color::WHITE).on_top().circle(aim, normal, 0.01 * range);

        if cx.action("throw").pressed() {
            let from = eye.translation + eye.forward() - eye.up() * 0.4;
            let velocity = eye.forward() * self.speed + Vec3::Y * 2.5;
            cx.send(&Throw { from, velocity })?;
            cx.rumble(0, Rumble::new(0.5, 0.1));
        }
        Ok(())
    }
}

/// Puts a ball in the air.
#[derive(Reflect, Clone, Default)]
pub struct Throw {
    /// Where it starts.
    pub from: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
}

fn throw(world: &mut World, Throw { from, velocity }: Throw) -> Result {
    let (template, range) = (world.find_path(None, "ball")?, world.find_path(None, "range")?);
    let ball = world.duplicate(template, Some(range))?;
    world.teleport(ball, Transform::from_translation(from))?;
    world.get_mut::<Body>(ball).into_iter().for_each(|body| body.velocity = velocity);
    Ok(())
}

/// The game, ready to run or to test.
pub fn app() -> App {
    let mut app = App::standard();
    app.assets(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets"))
        .aspect::<Range>()
        .aspect::<Pyramid>()
        .aspect::<Chain>()
        .aspect::<Thrower>()
        .command(throw)
        .bind("throw", Key::Space)
        .bind("throw", MouseButton::Left)
        .bind("throw", PadButton::South)
        .bind("reset", Key::R)
        .bind("reset", PadButton::North)
        .scene("stacks.scene.ron");
    app
}
