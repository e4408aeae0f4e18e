use std::sync::Arc;

use windback_resources::{Description, File, Ref, Resources};

use crate::fixture::{Disk, Literal, Text, Texts, join, text};

fn scope(db: &Resources, label: &str, texts: &[(&'static str, &'static str)]) -> Resources {
    db.scope(label, texts.iter().map(|&(name, text)| (name, Description::new(Literal(text)))))
}

#[test]
fn one_name_means_something_else_in_each_scope() {
    let Texts { db, .. } = Texts::new();
    db.describe("sky", Literal("blue"));
    let [forest, desert] = [("forest", "moss"), ("desert", "sand")].map(|(label, ground)| {
        let view = Description::new(join(&["ground", "sky"]));
        db.scope(label, [("ground", Description::new(Literal(ground))), ("view", view)])
    });
    assert_eq!([text(&forest, "view"), text(&desert, "view")], ["mossblue", "sandblue"]);
    assert_eq!((db.names(), db.version()), (vec!["sky".to_owned()], 0));

    db.describe("sky", Literal("red"));
    forest.describe("ground", Literal("snow"));
    assert_eq!([text(&forest, "view"), text(&desert, "view")], ["snowred", "sandred"]);
}

#[test]
fn the_nearest_scope_wins_and_replaces_one_of_its_label() {
    let Texts { db, .. } = Texts::new();
    let first = scope(&db, "one", &[("a", "old"), ("b", "old")]);
    let second = scope(&db, "two", &[("a", "two"), ("c", "two")]).over(&first);
    assert_eq!(["a", "b", "c"].map(|name| text(&second, name)), ["two", "old", "two"]);

    let newer = scope(&db, "one", &[("a", "new")]);
    assert_eq!(text(&second.with_newer(&newer), "a"), "two");
    let third = newer.over(&second);
    assert_eq!((text(&third, "a"), third.names()), ("new".into(), vec!["a".into(), "c".into()]));
    assert_eq!(third.narrowed(["c"]).names(), ["a", "c"]);
    assert_eq!(third.narrowed(["a"]).names(), ["a"]);
    assert!(third != second && third == third.clone());
}

#[test]
fn scopes_share_a_file_until_the_last_is_done_with_it() {
    let db = Resources::new();
    let disk = Disk::serving(&db);
    disk.write("hero.txt", "hero");
    let level = |name: &'static str| {
        let (scope, name) = (
            db.scope(name, [(name, Description::new(File::new("hero.txt")))]),
            Ref::<Text>::new(name),
        );
        let built = Arc::downgrade(&scope.get(&name).unwrap());
        (scope, name, built)
    };
    let (first, second) = (level("player"), level("statue"));
    assert!(first.2.ptr_eq(&second.2));
    drop(first);
    db.collect();
    let third = level("ghost");
    assert_eq!(disk.reads(), "hero.txt");

    let (built, _scopes) = (third.2, [second.0, third.0]);
    drop((second.1, third.1));
    db.collect();
    assert!(built.upgrade().is_none());
}

#[test]
fn a_scope_that_no_handle_sees_is_collected_with_its_descriptions() {
    let db = Resources::new();
    let held = Arc::new(());
    let scope = db.scope("level", [("thing", Description::new(held.clone()))]);
    db.collect();
    assert_eq!(Arc::strong_count(&held), 2);
    drop(scope);
    db.collect();
    assert_eq!(Arc::strong_count(&held), 1);
}
