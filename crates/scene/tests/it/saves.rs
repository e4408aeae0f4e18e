use std::collections::BTreeMap;
use std::sync::Arc;

use windback_ecs::{Entity, Schedule, World};
use windback_math::{Transform, Vec2, Vec3};
use windback_reflect::Reflect;
use windback_scene::{
    Aspects, Inactive, SaveError, SaveReader, SaveWriter, Transforms, Tree, Types,
};
use windback_signals::Signal;

use crate::fixture::{Deed, Health, PING, Probe, ids, load, logged, tick, types, world};

fn save(types: &Types, world: &World) -> (Vec<u8>, Vec<String>) {
    let mut writer = SaveWriter::new(types);
    writer.world(world, &Schedule::new()).unwrap();
    writer.finish().unwrap()
}

/// Returns the losses.
fn restore(types: &Arc<Types>, bytes: &[u8], world: &mut World) -> Result<Vec<String>, SaveError> {
    let mut reader = SaveReader::new(types, bytes)?;
    assert!(reader.world()?.replace(world, &Schedule::new(), &World::new()).is_empty());
    Ok(reader.losses().map(str::to_owned).collect())
}

const LEVEL: &str = r#"
    singletons: {"Health": (points: 3)},
    nodes: [
        (id: "ship", components: {"Transform": (translation: (1, 2, 3))}, aspects: {"Probe": (deed: Ping)}),
        (id: "gun", parent: "ship", components: {"Health": (allies: ["ship", "wreck"], icon: "a")}),
        (id: "spare", parent: "ship", active: false, aspects: {"Probe": (deed: Count)}),
        (id: "wreck"),
        (id: "broken", aspects: {"Probe": (deed: Fail)}),
        (id: "ear", aspects: {"Probe": (deed: Move)}),
    ],
    connections: [(from: "ship", signal: "ping", to: "ear", handler: "Probe.hear")],
"#;

#[test]
fn a_loaded_world_goes_on_as_the_saved_one_does_and_nothing_starts_twice() {
    let mut played = load(LEVEL);
    let [ship, gun, spare, wreck] = ids(&played, ["ship", "gun", "spare", "wreck"]);
    played.spawn((Health { points: -1, allies: vec![gun], icon: None },));
    played.duplicate(spare, Some(gun)).unwrap();
    played.destroy(wreck).unwrap();
    played.set_sibling_index(spare, 0).unwrap();
    tick(&mut played);
    // These wait for the end of the next stage.
    played.emit(ship, PING, 41).unwrap();
    played.set_active(spare, true).unwrap();

    let mut loaded = load(r#"nodes: [(id: "menu", aspects: {"Probe": ()})]"#);
    assert_eq!(restore(&types(), &save(&types(), &played).0, &mut loaded).unwrap(), [""; 0]);
    assert_eq!(logged(&mut loaded), "");
    assert!(loaded.find_id("menu").is_none() && !loaded.contains(wreck));
    assert_eq!(loaded.world_transform(gun).unwrap().translation, Vec3::new(1.0, 2.0, 3.0).into());
    assert!(!loaded.has::<Inactive>(spare));

    let first = tick(&mut loaded);
    assert!(first.contains("/ear heard 41, /ear heard 7"), "{first}");
    assert!(first.matches("start").count() == 1 && first.contains("/ship/spare start"), "{first}");
    assert!(!first.contains("/broken"), "{first}");
    assert_eq!(first, tick(&mut played));
    for world in [&mut played, &mut loaded] {
        let late = world.spawn_node("late", ()).unwrap();
        world.add_aspect(late, Probe::doing(Deed::Adopt(gun))).unwrap();
        (0..3).for_each(|_| _ = tick(world));
    }
    assert_eq!(types().hash(&loaded), types().hash(&played));
}

#[test]
fn what_a_save_cannot_hold_is_named() {
    struct Mood;
    struct Weather;
    let mut played = load(LEVEL);
    let [ship, ear] = ids(&played, ["ship", "ear"]);
    played.insert(ship, Mood).unwrap();
    played.insert_singleton(Weather);
    const ODD: Signal<[u8; 2]> = Signal::new("odd");
    played.connect(ship, ODD, ear, "Probe.echo").unwrap();
    played.emit(ship, ODD, [1, 2]).unwrap();
    let omitted = save(&types(), &played).1.join(" | ");
    assert!(
        ["::Mood", "::Weather", "::Log", "\"odd\""].iter().all(|it| omitted.contains(it)),
        "{omitted}"
    );
    assert_eq!(omitted.matches(" | ").count(), 3, "{omitted}");
}

mod before {
    use super::*;

    #[derive(Reflect, Clone, Default)]
    pub(super) enum Class {
        #[default]
        Thief,
        Mage {
            mana: u8,
        },
        Bard,
    }

    #[derive(Reflect, Clone, Default)]
    pub(super) struct Hero {
        pub(super) hp: u8,
        pub(super) stamina: f32,
        pub(super) place: Vec2,
        pub(super) title: String,
        pub(super) pet: Option<u32>,
        pub(super) gold: i64,
        pub(super) classes: Vec<Class>,
        pub(super) odd: BTreeMap<String, f32>,
    }

    #[derive(Reflect, Clone, Default)]
    pub(super) struct Curse;
}

mod after {
    use super::*;

    #[derive(Reflect, Clone, Debug, Default, PartialEq)]
    pub(super) enum Class {
        #[reflect(former = "Mage")]
        Wizard { mana: u16, wand: bool },
        #[default]
        Thief,
    }

    #[derive(Reflect, Clone, Debug, PartialEq)]
    #[reflect(former = "Hero")]
    pub(super) struct Player {
        pub(super) level: u32,
        pub(super) classes: Vec<Class>,
        #[reflect(former = "hp", max = 10)]
        pub(super) health: f32,
        pub(super) place: Vec3,
        pub(super) title: Option<String>,
        pub(super) pet: u32,
        pub(super) gold: u8,
        pub(super) odd: BTreeMap<String, f32>,
    }

    impl Default for Player {
        fn default() -> Self {
            let (classes, place, odd) = Default::default();
            Self { level: 1, classes, health: 0.0, place, title: None, pet: 0, gold: 5, odd }
        }
    }
}

#[test]
fn a_save_outlives_changes_to_its_types_and_names_what_is_lost() {
    let (mut old, mut new, mut played) = (Types::new(), Types::new(), World::new());
    old.component::<before::Hero>().component::<before::Curse>();
    new.component::<after::Player>();
    let hero = before::Hero {
        hp: 90,
        stamina: 1.0,
        place: Vec2::new(1.0, 2.0),
        title: "Sir".into(),
        pet: Some(4),
        gold: -300,
        classes: vec![before::Class::Mage { mana: 7 }, before::Class::Bard],
        odd: [("nan".into(), f32::NAN), ("zero".into(), -0.0)].into(),
    };
    let node = played.spawn_node("hero", (hero, before::Curse)).unwrap();

    let mut loaded = World::new();
    let losses = restore(&Arc::new(new), &save(&old, &played).0, &mut loaded).unwrap();
    let mut player = loaded.get::<after::Player>(node).unwrap().clone();
    let odd = std::mem::take(&mut player.odd);
    assert!(odd["nan"].is_nan() && odd["zero"].is_sign_negative());
    let expected = after::Player {
        classes: vec![after::Class::Wizard { mana: 7, wand: false }, after::Class::Thief],
        health: 90.0,
        place: Vec3::new(1.0, 2.0, 0.0),
        title: Some("Sir".into()),
        pet: 4,
        ..Default::default()
    };
    assert_eq!(player, expected);
    assert_eq!(
        losses,
        [
            "Player.classes is now a Class, which cannot hold Bard",
            "Player.gold is now a u8, which cannot hold what was saved",
            "it.Curse is no longer a component",
            "the field Player.stamina is gone",
        ]
    );
}

#[test]
fn the_presentation_follows_a_node_whose_entity_has_changed_since_the_save() {
    let saved = load(r#"nodes: [(id: "ship"), (id: "rock")]"#);
    let running = load(r#"nodes: [(id: "moon"), (id: "ship")]"#);
    let mut presentation = crate::fixture::furnish(World::apart());
    let allies = ids(&running, ["ship", "moon"]).to_vec();
    let eye = presentation.spawn((Health { allies, ..Health::default() },));
    let (types, bytes) = (types(), save(&types(), &saved).0);
    SaveReader::new(&types, &bytes).unwrap().world().unwrap().relink(&running, &mut presentation);
    assert_eq!(
        presentation.get::<Health>(eye).unwrap().allies,
        [ids(&saved, ["ship"])[0], Entity::NONE]
    );
}

/// Mends the length and the checksum, so that the reader gets past them.
fn sealed(mut file: Vec<u8>) -> Vec<u8> {
    use std::hash::Hasher;
    let mut hasher = windback_math::StableHasher::new();
    hasher.write(&file[28..]);
    let seal = [file.len() as u64 - 28, hasher.finish()].map(u64::to_le_bytes);
    file[12..28].copy_from_slice(seal.as_flattened());
    file
}

#[test]
fn any_damage_is_refused_and_none_that_gets_past_the_checksum_panics() {
    let (types, mut played) = (types(), load(LEVEL));
    played.spawn((Transform::IDENTITY,));
    let (good, mut refused) = (save(&types, &played).0, 0);
    for at in 0..good.len() {
        let mut bad = good.clone();
        bad[at] ^= 1 << (at % 8);
        assert!(
            SaveReader::new(&types, &bad).is_err() && SaveReader::new(&types, &good[..at]).is_err()
        );
        let mut loaded = world();
        refused += usize::from(restore(&types, &sealed(bad), &mut loaded).is_err());
        tick(&mut loaded);
    }
    assert!(refused > good.len() / 4);
    let mut newer = good.clone();
    newer[8] = 2;
    assert_eq!(SaveReader::new(&types, &newer).err(), Some(SaveError::Format(2)));
}

#[test]
fn a_count_that_lies_is_refused_before_anything_is_allocated() {
    let types = types();
    let header = &SaveWriter::new(&types).finish().unwrap().0;
    let read = |value: &[u8]| {
        let file = sealed([header, value].concat());
        SaveReader::new(&types, &file)
            .unwrap()
            .value::<Vec<[[f64; 100]; 100]>>()
            .err()
            .unwrap()
            .to_string()
    };
    assert!(read(&[10, 0xff, 0xff, 0xff, 0xff, 0x7f, 8]).contains("runs past the end"));
    // True, but each of these 16,384 bytes stands for 80,000.
    assert!(read(&[&[10, 0x80, 0x80, 1][..], &[8; 1 << 14]].concat()).contains("more than 1 GiB"));
    assert!(read(&[9; 100_000]).contains("nested more than 256 deep"));
}
