use std::hash::{DefaultHasher, Hasher};

use windback_reflect::{Kind, Reflect, equal, hash, nearest};

use crate::sample::{Hero, Weapon, full};

#[test]
fn the_table_has_names_docs_ranges_and_former_names() {
    let info = Hero::type_info();
    assert_eq!((info.name, info.docs), ("Hero", "Someone in a game."));
    let Kind::Struct(hero) = info.kind else { panic!("not a struct") };
    let health = hero.fields[0];
    assert_eq!(
        (health.name, health.docs, health.former),
        ("health", "How much is left.", &["life"][..])
    );
    assert_eq!((health.min, health.max, (health.ty)().name), (Some(0.0), Some(100.0), "i32"));
    assert!(hero.find("type").is_some() && hero.find("cache").is_none());
}

#[test]
fn a_field_is_reached_by_name() {
    let mut hero = full();
    let value: &mut dyn Reflect = &mut hero;
    *value.field_named_mut("health").unwrap().downcast_mut::<i32>().unwrap() = 9;
    assert!(value.field_named("mana").is_none());
    assert_eq!(hero.health, 9);
}

#[test]
fn a_generic_type_has_a_table_for_each_parameter() {
    #[derive(Reflect, Default)]
    struct Held<T: Default> {
        item: T,
    }
    assert_eq!((Held::<u8>::type_info().variants()[0].fields[0].ty)().name, "u8");
    assert_eq!((Held::<Weapon>::type_info().variants()[0].fields[0].ty)().name, "Weapon");
}

#[test]
fn equality_and_hashes_see_every_field_but_the_skipped() {
    let hashed = |hero: &Hero| {
        let mut hasher = DefaultHasher::new();
        hash(hero, &mut hasher);
        hasher.finish()
    };
    let changes: [fn(&mut Hero); 7] = [
        |hero| hero.slots[0] = 0.0,
        |hero| hero.friends[1].weapon = Weapon::Bow(2, false),
        |hero| hero.friends.truncate(1),
        |hero| hero.spare = None,
        |hero| hero.voice = Some("bye".into()),
        |hero| hero.target = Default::default(),
        |hero| _ = hero.skills.pop_last(),
    ];
    for change in changes {
        let mut changed = full();
        change(&mut changed);
        assert!(!equal(&changed, &full()) && hashed(&changed) != hashed(&full()));
    }
    let cached = Hero { cache: 1, ..full() };
    assert!(equal(&cached, &full()) && hashed(&cached) == hashed(&full()));
}

#[test]
fn only_near_names_are_suggested() {
    let known = ["Collider", "Camera", "Body"];
    let guesses = ["Colider", "camera", "Bdoy", "Light", "x"].map(|given| nearest(given, known));
    assert_eq!(guesses, [Some("Collider"), Some("Camera"), Some("Body"), None, None]);
}
