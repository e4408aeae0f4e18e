//! From the bytes of a scene file to a world that is ready to tick, at two sizes.

use std::fmt::Write;
use std::sync::Arc;

use peers_harness::{Pairs, Row, seconds};
use windback_ecs::{Entity, World};
use windback_reflect::Reflect;
use windback_scene::{Aspect, Aspects, Scene, Transforms, Types};

use crate::forest::forest;
use crate::{NODES, PAIRS};

#[derive(Reflect, Clone, Default)]
struct Health {
    points: u32,
}

#[derive(Reflect, Clone, Default)]
struct Follow {
    target: Entity,
}

impl Aspect for Follow {}

/// Every node has two components, and one in ten an aspect that refers to another node.
fn file(nodes: usize) -> String {
    let mut text = String::from("(format: 1, nodes: [\n");
    for (index, (parent, local)) in forest(nodes).into_iter().enumerate() {
        let parent = parent.map_or(String::new(), |parent| format!(" parent: \"n{parent:06}\","));
        let ([x, y, z], [i, j, k, w]) = (local.translation.to_array(), local.rotation.to_array());
        _ = write!(
            text,
            r#"    (id: "n{index:06}",{parent} components: {{
        "Transform": (translation: ({x}, {y}, {z}), rotation: ({i}, {j}, {k}, {w})),
        "Health": (points: {}),
    }}"#,
            index % 100
        );
        if index % 10 == 0 {
            _ = write!(text, r#", aspects: {{"Follow": (target: "n{:06}")}}"#, index + 1);
        }
        text.push_str("),\n");
    }
    text + "])\n"
}

pub fn tenfold(name: &str) -> Row {
    let mut types = Types::new();
    types.component::<Health>().aspect::<Follow>();
    let types = Arc::new(types);
    let load = |text: &str, nodes: usize| {
        seconds(|| {
            let scene = Scene::parse(&types, "forest.scene.ron", text.as_bytes()).unwrap();
            let mut world = World::new();
            types.install(&mut world);
            scene.spawn(&mut world, None);
            world.settle();
            world.propagate_transforms();
            assert_eq!(world.len(), nodes);
            (scene, world)
        })
    };
    let (large, small) = (file(NODES), file(NODES / 10));
    Pairs::sample(PAIRS, || load(&large, NODES), || load(&small, NODES / 10))
        .scaled(1e3)
        .row(name, "ms")
}
