//! Balls pour into an invisible box, and onto a barrel that stands in it.

use windback::prelude::*;

/// Drops instances of some prefabs from around its own node.
#[derive(Reflect, Clone, Default)]
struct Spout {
    /// Each ball is one of these, at random.
    balls: Vec<Ref<Prefab>>,
    /// The node that the balls are kept under.
    heap: Entity,
    /// Balls a second.
    #[reflect(min = 0.0)]
    rate: f32,
    /// How far from the spout a ball may appear along each axis, in metres.
    #[reflect(min = 0.0)]
    spread: Vec3,
    /// Beyond this many balls, the oldest goes.
    limit: usize,
    /// Whether the flow is stopped.
    closed: bool,
    /// The fraction of a ball that is due.
    due: f32,
}

impl Aspect for Spout {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        self.closed ^= cx.action("close").pressed();
        if !self.closed {
            self.due += self.rate * cx.dt();
        }
        while self.due >= 1.0 {
            self.due -= 1.0;
            self.drop_ball(cx)?;
        }
        let balls = cx.world().children(self.heap);
        let kept = if cx.action("empty").pressed() { 0 } else { self.limit };
        let oldest = balls[..balls.len().saturating_sub(kept)].to_vec();
        Ok(oldest.into_iter().try_for_each(|ball| cx.world_mut().destroy(ball))?)
    }
}

impl Spout {
    fn drop_ball(&self, cx: &mut Context) -> Result {
        let Some(ball) = cx.rng()?.pick(&self.balls) else { return Ok(()) };
        let place = cx.get::<Transform>()?.translation + cx.rng()?.point(-self.spread, self.spread);
        cx.world_mut().spawn_prefab(ball, Some(self.heap), Transform::from_translation(place))?;
        Ok(())
    }
}

/// A system, where an aspect would do too: it throws every body upward.
fn shake(
    actions: Single<Actions>,
    mut rng: SingleMut<Rng>,
    mut bodies: Query<&mut Body, Without<Inactive>>,
) {
    if actions.get("shake").pressed() {
        bodies.for_each(|body| body.velocity += Vec3::Y * 6.0 + rng.direction());
    }
}

/// The game, ready to run or to test.
pub fn app() -> App {
    let mut app = App::standard();
    app.assets(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets"))
        .aspect::<Spout>()
        .system(stage::FIXED_UPDATE, shake)
        .input_map("fill-container.input.ron")
        .scene("fill-container.scene.ron");
    app
}
