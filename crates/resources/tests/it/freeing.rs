use std::sync::Arc;

use windback_resources::{Ref, Resources};

use crate::fixture::{Literal, Text, Texts};

#[test]
fn an_arc_or_any_reference_that_asked_keeps_a_resource() {
    let texts = Texts::new();
    texts.db.describe("a", Literal("x"));
    let _never_asked = Ref::<Text>::new("a");
    let (first, second) = (Ref::<Text>::new("a"), Ref::<Text>::new("a"));
    let weak = Arc::downgrade(&texts.db.get(&first).unwrap());
    texts.db.get(&second).unwrap();
    for _ in 0..100 {
        texts.text("a");
    }
    let clone = second.clone();
    drop((first, second));
    assert_eq!(texts.db.collect(), 0);

    let held = texts.db.get(&clone).unwrap();
    drop(clone);
    assert_eq!(texts.db.collect(), 0);

    drop(held);
    assert_eq!(texts.db.collect(), 1);
    assert!(weak.upgrade().is_none());
    assert_eq!(texts.text("a"), "x");
    assert_eq!((texts.built().as_str(), texts.db.version()), ("a a", 0));
}

#[test]
fn one_collection_frees_a_whole_chain() {
    struct Holder(#[expect(dead_code, reason = "held to keep it alive")] Arc<Text>);
    let texts = Texts::new();
    texts.db.register(|source: &Ref<Text>, cx| Ok(Holder(cx.get(source)?)));
    texts.db.describe("text", Literal("x"));
    texts.db.describe("holder", Ref::<Text>::new("text"));
    let holder = texts.db.get::<Holder>(&"holder".into()).unwrap();
    assert_eq!(texts.db.collect(), 0);
    drop(holder);
    assert_eq!(texts.db.collect(), 2);
}

#[test]
fn a_failure_is_remembered_while_a_reference_that_asked_lives() {
    let texts = Texts::new();
    texts.db.describe("a", Literal("bad"));
    let a = Ref::<Text>::new("a");
    texts.db.get(&a).unwrap_err();
    texts.db.collect();
    texts.db.get(&a).unwrap_err();
    assert_eq!(texts.built(), "a");
    drop(a);
    texts.db.collect();
    texts.text("a");
    assert_eq!(texts.built(), "a");
}

#[test]
fn a_resource_may_use_the_database_as_it_is_dropped() {
    struct Tidy(Resources);
    impl Drop for Tidy {
        fn drop(&mut self) {
            self.0.remove("scratch");
        }
    }
    let db = Resources::new();
    db.register(|db: &Resources, _| Ok(Tidy(db.clone())));
    db.describe("tidy", db.clone());
    db.describe("scratch", ());
    db.get::<Tidy>(&"tidy".into()).unwrap();
    db.collect();
    assert_eq!(db.names(), ["tidy"]);
}
