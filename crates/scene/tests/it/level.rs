//! A scene with comments, an unknown type and odd spacing, and the types that it uses.

use std::collections::BTreeMap;
use std::sync::Arc;

use windback_ecs::{Entity, World};
use windback_ids::Ref;
use windback_math::{Color, Vec3};
use windback_reflect::{Document, Reflect};
use windback_scene::{Aspect, Interface, Scene, SceneDocument, Schema, Types};
use windback_signals::Signal;

#[derive(Reflect, Clone, Debug, Default, PartialEq)]
pub(crate) enum Form {
    #[default]
    Point,
    #[reflect(former = "Ball")]
    Sphere {
        #[reflect(default = 0.5, min = 0.0)]
        radius: f32,
        hollow: bool,
    },
    Like(Entity),
}

#[derive(Reflect, Clone, Debug, PartialEq)]
#[reflect(former = "Lump")]
pub(crate) struct Body {
    #[reflect(former = "weight", min = 0.0)]
    pub(crate) mass: f32,
    pub(crate) velocity: Vec3,
    pub(crate) form: Form,
    pub(crate) spare: Option<Form>,
    pub(crate) paint: Option<Ref<Paint>>,
}

impl Default for Body {
    fn default() -> Self {
        Self { mass: 1.0, velocity: Vec3::ZERO, form: Form::Point, spare: None, paint: None }
    }
}

#[derive(Reflect, Clone, Debug, Default, PartialEq)]
pub(crate) struct Paint {
    pub(crate) color: Color,
    #[reflect(path)]
    pub(crate) picture: String,
}

#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(former = "Watchman")]
pub(crate) struct Guard {
    pub(crate) target: Entity,
    pub(crate) route: Vec<Vec3>,
    pub(crate) purse: BTreeMap<String, u32>,
    pub(crate) motto: String,
}

impl Aspect for Guard {
    fn interface(interface: &mut Interface<Self>) {
        interface
            .requires::<Body>()
            .signal(Signal::<u32>::new("alarm"))
            .handler("wake", |_, _| Ok(()))
            .handler_with("read", |_, _, _: &String| Ok(()));
    }
}

#[derive(Reflect, Clone, Debug, Default, PartialEq)]
pub(crate) struct Weather {
    pub(crate) wind: f32,
}

pub(crate) fn types() -> Arc<Types> {
    let mut types = Types::new();
    types.component::<Body>().component::<Form>().aspect::<Guard>();
    types.singleton::<Weather>().resource::<Paint>().ignore("Mystery");
    Arc::new(types)
}

/// The same types, as a tool knows them.
pub(crate) fn described_types() -> Arc<Types> {
    let json = Schema::of(&types()).to_json();
    serde_json::from_str::<serde_json::Value>(&json).unwrap();
    let mut types = Types::new();
    types.schema(&Schema::parse("game.json", json.as_bytes()).unwrap()).ignore("Mystery");
    Arc::new(types)
}

pub(crate) const LEVEL: &str = r##"// The yard.
(
    format: 1,
    resources: {
        "red": Paint(color: "#c03020"),
    },
    nodes: [
        // What all stands on.
        (id: "floor", components: {
            "Transform": (translation: (0, -0.5, 0), rotation: (yaw: 30)), // turned
            "Mystery": (a: 1.0,b: [1,2], link: "ball"),
        }),
        (id: "ball", parent: "floor", components: {
            "Body": (mass: 2, paint: "red"),
        }),
        (id: "crate", parent: "floor"),

        (id: "guard", components: {
            "Body": (form: Sphere(radius: 2)),
        }, aspects: {
            "Guard": (
                target: "ball", // for now
                route: [(0, 0, 0), (4, 0, 0)],
            ),
        }),
        (id: "lamp", instance: "lamp.scene.ron", overrides: {
            "bulb": {
                "Body": (mass: 1),
            },
        }),
    ],
    connections: [
        (from: "guard", signal: "alarm", to: "guard", handler: "Guard.wake"),
    ],
)
"##;

const LAMP: &str =
    r#"(format: 1, nodes: [(id: "bulb", components: {"Body": (mass: 5)}), (id: "shade")])"#;

pub(crate) fn open(text: &str) -> SceneDocument {
    SceneDocument::parse(&types(), "a.scene.ron", text.as_bytes()).unwrap()
}

pub(crate) fn read(types: &Arc<Types>, text: &str) -> Result<Scene, String> {
    let mut lamp = |path: &str| Ok(Document::parse(path, LAMP.as_bytes()).unwrap());
    Scene::parse_with(types, "a.scene.ron", text.as_bytes(), &mut lamp).map_err(|it| it.to_string())
}

pub(crate) fn spawned(text: &str) -> World {
    let (mut world, types) = (World::new(), types());
    types.install(&mut world);
    read(&types, text).unwrap_or_else(|errors| panic!("{errors}\n{text}")).spawn(&mut world, None);
    world
}

/// The same for texts that give the same world.
pub(crate) fn meaning(text: &str) -> u64 {
    types().hash(&spawned(text))
}

/// The lines that differ, old ones after `-` and new ones after `+`, less their indentation.
pub(crate) fn difference(old: &str, new: &str) -> Vec<String> {
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let end = old[start..]
        .iter()
        .rev()
        .zip(new[start..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let lines = |sign, lines: &[&str]| {
        lines[start..lines.len() - end]
            .iter()
            .map(|it| format!("{sign}{}", it.trim()))
            .collect::<Vec<_>>()
    };
    [lines('-', &old), lines('+', &new)].concat()
}
