//! A field of models, each circled by its own light, in a handful of draw calls.

use std::f32::consts::TAU;

use windback::prelude::*;

/// Fills a square with copies of an inactive node, and gives each copy's lights a colour.
#[derive(Reflect, Clone, Default)]
struct Grid {
    /// The node to copy.
    template: Entity,
    /// Copies along each side.
    #[reflect(max = 1000)]
    side: u16,
    /// From one copy to the next, in metres.
    pitch: f32,
}

impl Aspect for Grid {
    fn start(&mut self, cx: &mut Context) -> Result {
        let (grid, middle) = (cx.node(), (f32::from(self.side) - 1.0) / 2.0);
        for (row, column) in
            (0..self.side).flat_map(|row| (0..self.side).map(move |column| (row, column)))
        {
            let cell = cx.world_mut().duplicate(self.template, Some(grid))?;
            let offset = Vec2::new(column.into(), row.into()) - middle;
            let (turn, hue) =
                (cx.rng()?.range(0.0..TAU), offset.length() / 9.0 + cx.rng()?.range(0.0..0.2));

            let transform = cx.get_mut_at::<Transform>(cell)?;
            transform.translation = Vec3::new(offset.x, 0.0, offset.y) * self.pitch;
            transform.rotate_y(turn);
            let lamps: Vec<_> =
                cx.world().find_with::<PointLight>(Some(cell)).map(|(lamp, _)| lamp).collect();
            for lamp in lamps {
                cx.get_mut_at::<PointLight>(lamp)?.color = Color::hsv(hue, 0.7, 1.0);
            }
        }
        Ok(())
    }
}

/// Turns its node, and so swings the node's children round.
#[derive(Reflect, Clone, Default)]
struct Spinner {
    /// In radians a second.
    speed: f32,
    /// Whether it stands still.
    stopped: bool,
}

impl Aspect for Spinner {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        self.stopped ^= cx.action("stop").pressed();
        if !self.stopped {
            let turn = self.speed * cx.dt();
            cx.get_mut::<Transform>()?.rotate_y(turn);
        }
        Ok(())
    }
}

/// The game, ready to run or to test.
pub fn app() -> App {
    let mut app = App::standard();
    app.assets(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets"))
        .aspect::<Grid>()
        .aspect::<Spinner>()
        .bind("stop", Key::Space)
        .scene("many-lights.scene.ron");
    app
}
