//! Loads a scene whose button is connected to a bell, and steps it by hand.

use std::sync::Arc;

use windback_ecs::World;
use windback_reflect::Reflect;
use windback_scene::{Aspect, Aspects, Context, Interface, Result, Scene, Transforms, Tree, Types};
use windback_signals::Signal;

const PRESSED: Signal<u32> = Signal::new("pressed");

#[derive(Reflect, Clone, Default)]
struct Button {
    every: u32,
    ticks: u32,
}

impl Aspect for Button {
    fn interface(interface: &mut Interface<Self>) {
        interface.signal(PRESSED);
    }

    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        self.ticks += 1;
        if self.ticks.is_multiple_of(self.every) {
            cx.emit(PRESSED, self.ticks)?;
        }
        Ok(())
    }
}

#[derive(Reflect, Clone, Default)]
struct Bell;

impl Aspect for Bell {
    fn interface(interface: &mut Interface<Self>) {
        interface.handler_with("ring", |_, cx, tick: &u32| {
            let (world, bell) = (cx.world(), cx.node());
            println!(
                "tick {tick}: {} rings at {}",
                world.path_of(bell),
                world.world_transform(bell)?.translation
            );
            Ok(())
        });
    }
}

const HOUSE: &str = r#"(
    format: 1,
    nodes: [
        (id: "house", components: {"Transform": (translation: (10, 0, 0))}),
        (id: "door", parent: "house", aspects: {"Button": (every: 3)}),
        (id: "hall", parent: "house", components: {"Transform": (translation: (0, 2, 0))}, aspects: {"Bell": ()}),
    ],
    connections: [(from: "door", signal: "pressed", to: "hall", handler: "Bell.ring")],
)"#;

fn main() -> Result {
    let mut types = Types::new();
    types.aspect::<Button>().aspect::<Bell>();
    let (types, mut world) = (Arc::new(types), World::new());
    types.install(&mut world);

    Scene::parse(&types, "house.scene.ron", HOUSE.as_bytes())?.spawn(&mut world, None);
    world.settle();
    for _ in 0..10 {
        world.fixed_update_aspects();
        world.settle();
    }
    Ok(())
}
