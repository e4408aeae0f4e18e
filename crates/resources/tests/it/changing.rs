use std::sync::Arc;

use windback_resources::{File, Ref, Resources};

use crate::fixture::{Literal, Model, Text, Texts, join};

fn versions<const N: usize>(texts: &Texts, names: [&str; N]) -> [u64; N] {
    names.map(|name| texts.db.version_of::<Text>(&name.into()))
}

#[test]
fn redescribing_rebuilds_dependents_and_nothing_else() {
    let texts = Texts::new();
    texts.db.describe("a", Literal("1"));
    texts.db.describe("other", Literal("2"));
    texts.db.describe("b", join(&["a"]));
    texts.db.describe("c", join(&["b", "other"]));
    let old = texts.db.get::<Text>(&"c".into()).unwrap();
    assert_eq!((texts.built().as_str(), texts.db.version()), ("c b a other", 0));

    texts.db.describe("a", Literal("3"));
    assert_eq!(versions(&texts, ["a", "b", "c", "other"]), [1, 1, 1, 0]);
    assert_eq!((texts.text("c").as_str(), old.0.as_str()), ("32", "12"));
    assert_eq!((texts.built().as_str(), texts.db.version()), ("c b a", 1));

    texts.db.invalidate("other");
    texts.text("c");
    assert_eq!(texts.built(), "c other");
}

#[test]
fn a_former_dependency_no_longer_matters() {
    let texts = Texts::new();
    texts.db.describe("a", Literal("1"));
    texts.db.describe("b", join(&["a"]));
    texts.text("b");
    texts.db.describe("b", Literal("2"));
    texts.text("b");
    texts.db.describe("a", Literal("3"));
    assert_eq!(versions(&texts, ["a", "b"]), [2, 1]);
}

#[test]
fn a_change_passes_through_a_freed_resource() {
    let texts = Texts::new();
    texts.db.describe("a", Literal("1"));
    texts.db.describe("b", join(&["a"]));
    texts.db.describe("c", join(&["b"]));
    let c = Ref::<Text>::new("c");
    texts.db.get(&c).unwrap();
    assert_eq!(texts.db.collect(), 2);
    texts.db.describe("a", Literal("2"));
    assert_eq!(texts.text("c"), "2");
}

#[test]
fn a_late_description_or_constructor_clears_the_failure() {
    let texts = Texts::new();
    texts.db.describe("b", join(&["a"]));
    let b = Ref::<Text>::new("b");
    assert!(texts.db.get(&b).is_err());
    texts.db.collect();
    texts.db.describe("a", 5_u8);
    assert!(texts.text("b").contains("no constructor"));
    texts.db.register(|n: &u8, _| Ok(Text(n.to_string())));
    assert_eq!(texts.text("b"), "5");

    assert_eq!(texts.db.remove("a").unwrap().get::<u8>(), Some(&5));
    assert!(texts.text("b").contains("no resource is named \"a\""));
}

#[test]
fn a_models_parts_follow_its_description_but_not_its_freeing() {
    let texts = Texts::new();
    texts.db.describe("model", Model { parts: &[("skin", "old")], uses: &["skin"] });
    assert_eq!(texts.text("model"), "old");
    let skin = texts.db.get::<Text>(&"skin".into()).unwrap();
    assert_eq!(texts.db.collect(), 1);
    texts.text("model");
    assert_eq!((texts.built().as_str(), texts.db.version()), ("model skin model", 0));

    texts.db.describe("model", Model { parts: &[("skin", "new")], uses: &["skin"] });
    assert_eq!([texts.text("model"), texts.text("model")], ["new", "new"]);
    assert_eq!((texts.built().as_str(), skin.0.as_str()), ("model skin", "old"));
}

#[test]
fn a_callers_description_overrides_a_part() {
    let texts = Texts::new();
    texts.db.describe("model", Model { parts: &[("skin", "own")], uses: &["skin"] });
    texts.text("model");
    texts.db.describe("skin", Literal("override"));
    assert_eq!(texts.text("model"), "override");
    texts.db.invalidate("model");
    assert_eq!(texts.text("model"), "override");
}

#[test]
fn models_that_use_each_others_parts_settle() {
    let texts = Texts::new();
    texts.db.describe("a", Model { parts: &[("a1", "x")], uses: &["b1"] });
    texts.db.describe("b", Model { parts: &[("b1", "y")], uses: &["a1"] });
    let both = || [texts.text("a"), texts.text("b"), texts.text("a"), texts.text("b")];
    both();
    texts.db.describe("a", Model { parts: &[("a1", "z")], uses: &["b1"] });
    both();
    texts.built();
    assert_eq!(both(), ["y", "z", "y", "z"]);
    assert_eq!(texts.built(), "");
}

#[test]
fn a_part_that_is_the_same_file_as_before_is_not_built_again() {
    struct Whole(&'static str);
    let db = Resources::new();
    db.register(|file: &File, _| Ok(file.path.clone()));
    db.register(|whole: &Whole, cx| {
        let part = cx.describe::<String>("part", File::new(whole.0));
        Ok(cx.get(&part)?)
    });
    let part_of = |path| {
        db.describe("whole", Whole(path));
        Arc::clone(&*db.get(&Ref::<Arc<String>>::new("whole")).unwrap())
    };
    assert!(Arc::ptr_eq(&part_of("a.png"), &part_of("a.png")));
    assert_eq!(*part_of("b.png"), "b.png");
}
