use std::collections::BTreeMap;
use std::num::NonZeroU32;

use glam::{Quat, Vec3};
use windback_ids::{Entity, Ref};
use windback_reflect::{Reflect, from_bytes};

pub(crate) struct Sound;

#[derive(Reflect, Clone, Debug, Default, PartialEq)]
pub(crate) enum Weapon {
    #[default]
    None,
    #[reflect(former = "Blade")]
    Sword {
        #[reflect(default = 1.5, min = 0.1)]
        length: f32,
        name: String,
    },
    Bow(u8, bool),
    Spare(Box<Weapon>),
}

#[derive(Reflect, Clone, Debug, Default, PartialEq)]
pub(crate) struct Coins(pub(crate) u32);

/// Someone in a game.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
pub(crate) struct Hero {
    /// How much is left.
    #[reflect(min = 0, max = 100, former = "life")]
    pub(crate) health: i32,
    pub(crate) name: String,
    #[reflect(path)]
    pub(crate) portrait: String,
    #[reflect(min = 0.0)]
    pub(crate) size: Vec3,
    pub(crate) facing: Quat,
    pub(crate) r#type: u64,
    pub(crate) reach: f64,
    pub(crate) weapon: Weapon,
    pub(crate) spare: Option<Weapon>,
    pub(crate) maybe: Option<Option<bool>>,
    pub(crate) purse: Coins,
    pub(crate) slots: [f32; 2],
    pub(crate) friends: Vec<Hero>,
    pub(crate) skills: BTreeMap<String, (u8, f32)>,
    pub(crate) target: Entity,
    pub(crate) voice: Option<Ref<Sound>>,
    #[reflect(skip)]
    pub(crate) cache: u128,
}

pub(crate) fn full() -> Hero {
    Hero {
        health: 7,
        name: "Zoë \"the\" \\ \n\u{1}🎲".into(),
        portrait: "faces/zoë.png".into(),
        size: Vec3::new(0.1, 1e-20, 3e30),
        facing: Quat::from_xyzw(0.6, 0.0, 0.0, 0.8),
        r#type: u64::MAX,
        reach: f64::INFINITY,
        weapon: Weapon::Spare(Box::new(Weapon::Sword { length: 1.5, name: "Pin".into() })),
        spare: Some(Weapon::None),
        maybe: Some(None),
        purse: Coins(3),
        slots: [-0.0, 2.0],
        friends: vec![Hero::default(), Hero { weapon: Weapon::Bow(2, true), ..Hero::default() }],
        skills: [("Some".into(), (1, 0.5)), ("a b".into(), (0, 0.0))].into(),
        target: Entity::new(4, NonZeroU32::MIN),
        voice: Some(Ref::new("hello")),
        cache: 0,
    }
}

pub(crate) fn read(text: &str) -> Hero {
    from_bytes("hero.ron", text.as_bytes()).unwrap()
}

pub(crate) fn error(text: impl AsRef<[u8]>) -> String {
    from_bytes::<Hero>("hero.ron", text.as_ref()).unwrap_err().to_string()
}
