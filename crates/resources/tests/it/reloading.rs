use windback_resources::{File, Ref, Resources};

use crate::fixture::{Disk, Text, Texts, eventually, join, text};

/// "page" is "head" and "body", and the file of "body" stands for another.
fn book() -> (Resources, Disk, Ref<Text>) {
    let Texts { db, .. } = Texts::new();
    let (disk, page) = (Disk::serving(&db), Ref::new("page"));
    [("head.txt", "H"), ("body.txt", "<inner.txt"), ("inner.txt", "1")]
        .iter()
        .for_each(|(path, text)| disk.write(path, text));
    db.describe("head", File::new("head.txt"));
    db.describe("body", File::new("body.txt"));
    db.describe("page", join(&["head", "body"]));
    db.get(&page).unwrap();
    disk.reads();
    (db, disk, page)
}

#[test]
fn a_reload_is_unseen_until_it_is_committed_and_then_needs_no_build() {
    let (db, disk, page) = book();
    assert_eq!(db.files(), ["body.txt", "head.txt", "inner.txt"]);
    disk.write("inner.txt", "2");
    let reload = db.reload([r".\inner.txt"]);
    eventually(|| reload.is_done().then_some(()));
    assert_eq!((text(&db, "page"), db.version()), ("H1".into(), 0));

    assert_eq!(reload.commit().names, ["body", "page"]);
    assert_eq!(db.peek(&page).unwrap().unwrap().0, "H2");
    assert_eq!((disk.reads(), db.version_of(&page)), ("body.txt inner.txt".into(), db.version()));
    assert_eq!(db.version_of(&Ref::<Text>::new("head")), 0);

    disk.write("inner.txt", "3");
    db.reload(["inner.txt"]).commit();
    assert_eq!(text(&db, "page"), "H3");
}

#[test]
fn a_change_passes_through_a_resource_that_has_been_freed() {
    let (db, disk, _page) = book();
    assert_eq!(db.collect(), 2);
    disk.write("head.txt", "T");
    db.reload(["head.txt"]).commit();
    assert_eq!(text(&db, "page"), "T1");
}

#[test]
fn a_bad_file_keeps_the_old_value_and_the_file_that_mends_it_is_taken() {
    let (db, disk, _page) = book();
    disk.write("body.txt", "<new.txt");
    let reloaded = db.reload(["body.txt"]).commit();
    assert_eq!(reloaded.errors[0].to_string(), r#"resource "body" (Text): new.txt is missing"#);
    assert_eq!((text(&db, "page"), reloaded.names.len(), db.version()), ("H1".into(), 0, 0));

    disk.write("new.txt", "N");
    assert!(db.reload(["new.txt"]).commit().errors.is_empty());
    assert_eq!(text(&db, "page"), "HN");
}

#[test]
fn a_file_that_breaks_what_is_built_from_it_is_refused() {
    struct Short;
    let (db, disk, _page) = book();
    db.register(|_: &Short, cx| match cx.get::<Text>(&"head".into())?.0.as_str() {
        head if head.len() < 3 => Ok(Text(head.into())),
        _ => Err("too long".into()),
    });
    db.describe("short", Short);
    let _short = db.get::<Text>(&"short".into());
    disk.write("head.txt", "Heading");
    assert_eq!(db.reload(["head.txt"]).commit().errors.len(), 1);
    assert_eq!(["head", "short", "page"].map(|name| text(&db, name)), ["H", "H", "H1"]);
}

#[test]
fn a_description_that_overtakes_a_reload_wins() {
    let (db, disk, _page) = book();
    disk.write("head.txt", "late");
    let reload = db.reload(["head.txt"]);
    eventually(|| reload.is_done().then_some(()));
    db.describe("head", Text("mine".into()));
    reload.commit();
    assert_eq!(text(&db, "page"), "mine1");
}

#[test]
fn a_pinned_handle_keeps_the_old_values() {
    let (db, disk, _page) = book();
    let pinned = db.pinned();
    disk.write("head.txt", "T");
    assert!(!pinned.is_outdated() && pinned == db);
    db.reload(["head.txt"]).commit();
    assert!(pinned.is_outdated() && pinned != db);
    assert_eq!([&pinned, &db, &pinned.pinned()].map(|it| text(it, "page")), ["H1", "T1", "T1"]);
}
