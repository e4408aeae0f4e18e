use std::sync::Arc;

use windback_resources::{Description, ErrorKind, File, Ref, Resources};

use crate::fixture::{Literal, Text, Texts, join};

#[test]
fn a_resource_is_built_on_first_use_and_then_shared() {
    let texts = Texts::new();
    texts.db.describe("a", Literal("x"));
    assert!(texts.db.peek::<Text>(&"a".into()).is_none());
    assert_eq!(texts.built(), "");
    let first = texts.db.get::<Text>(&"a".into()).unwrap();
    assert!(Arc::ptr_eq(&first, &texts.db.clone().get(&"a".into()).unwrap()));
    assert!(Arc::ptr_eq(&first, &texts.db.peek(&"a".into()).unwrap().unwrap()));
    assert_eq!(texts.built(), "a");
}

#[test]
fn one_description_builds_several_types_and_one_may_need_another() {
    let texts = Texts::new();
    texts.db.register(|_: &Literal, cx| Ok(cx.get::<Text>(&cx.name().into())?.0.len()));
    texts.db.describe("a", Literal("four"));
    assert_eq!(*texts.db.get::<usize>(&"a".into()).unwrap(), 4);
    assert_eq!(texts.text("a"), "four");
    assert_eq!(texts.built(), "a");
}

#[test]
fn a_description_of_the_wanted_type_is_the_resource() {
    let db = Resources::new();
    db.describe("typed", 7_u8);
    db.describe("boxed", Description::from_box(Box::new(8_u8), "u8"));
    assert_eq!(*db.get::<u8>(&"typed".into()).unwrap(), 7);
    assert_eq!(*db.get::<u8>(&"boxed".into()).unwrap(), 8);
    assert_eq!(db.names(), ["boxed", "typed"]);
}

#[test]
fn a_failure_names_each_resource_and_the_cause_and_is_remembered() {
    let texts = Texts::new();
    texts.db.describe("inner", Literal("bad"));
    texts.db.describe("outer", join(&["inner"]));
    let message = "resource \"outer\" (Text): resource \"inner\" (Text): it is bad";
    assert_eq!(texts.text("outer"), message);
    assert_eq!(texts.text("outer"), message);
    assert_eq!(texts.built(), "outer inner");
}

#[test]
fn a_constructors_own_error_can_be_recovered() {
    let db = Resources::new();
    db.register(|file: &File, _| Ok(std::fs::read(&file.path)?));
    db.describe("a", File::new("no/such/file"));
    let error = db.get::<Vec<u8>>(&"a".into()).unwrap_err();
    assert!(error.to_string().starts_with("resource \"a\" (Vec<u8>): "), "{error}");
    assert!(matches!(error.kind(), ErrorKind::Failed(cause) if cause.is::<std::io::Error>()));
}

#[test]
fn an_unknown_name_gets_a_suggestion_only_if_one_is_near() {
    let texts = Texts::new();
    for name in ["barrel", "barrier", "red"] {
        texts.db.describe(name, Literal("x"));
    }
    assert_eq!(texts.text("barel"), "no resource is named \"barel\"; did you mean \"barrel\"?");
    assert_eq!(texts.text("Rde"), "no resource is named \"Rde\"; did you mean \"red\"?");
    assert_eq!(texts.text("teapot"), "no resource is named \"teapot\"");
    assert!(texts.text("").contains("is empty"));
}

#[test]
fn asking_for_the_wrong_type_says_what_can_be_built() {
    let texts = Texts::new();
    texts.db.describe("a", Literal("x"));
    assert_eq!(
        texts.db.get::<f32>(&"a".into()).unwrap_err().to_string(),
        "resource \"a\": no constructor builds f32 from Literal, which builds Text"
    );
}

#[test]
fn a_cycle_shows_its_chain_and_heals_when_broken() {
    let texts = Texts::new();
    for (name, next) in [("top", "a"), ("a", "b"), ("b", "c"), ("c", "a")] {
        texts.db.describe(name, join(&[next]));
    }
    assert_eq!(
        texts.text("top"),
        "resource \"top\" (Text): resource \"a\" depends on itself: a -> b -> c -> a"
    );
    texts.db.describe("b", Literal("x"));
    assert_eq!([texts.text("top"), texts.text("c")], ["x", "x"]);
}

#[test]
fn a_diamond_is_no_cycle() {
    let texts = Texts::new();
    texts.db.describe("base", Literal("x"));
    texts.db.describe("left", join(&["base"]));
    texts.db.describe("right", join(&["base"]));
    texts.db.describe("top", join(&["left", "right"]));
    assert_eq!(texts.text("top"), "xx");
    assert_eq!(texts.built(), "top left base right");
}

#[test]
fn asking_for_oneself_past_the_context_is_a_cycle_too() {
    let db = Resources::new();
    let handle = db.clone();
    db.register(move |(): &(), cx| Ok(*handle.get::<u8>(&cx.name().into())?));
    db.describe("a", ());
    assert!(matches!(db.get::<u8>(&"a".into()).unwrap_err().kind(), ErrorKind::Cycle { .. }));
}

#[test]
fn an_endless_chain_is_an_error() {
    let db = Resources::new();
    db.register(|n: &u32, cx| {
        let next: Ref<u8> = cx.describe(&n.to_string(), n + 1);
        Ok(*cx.get(&next)?)
    });
    db.describe("start", 0_u32);
    assert!(db.get::<u8>(&"start".into()).unwrap_err().to_string().ends_with("than 64 deep"));
}
