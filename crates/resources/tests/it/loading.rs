use windback_resources::{File, Ref};

use crate::fixture::{Disk, Text, Texts, eventually, join};

#[test]
fn a_request_returns_while_the_file_blocks_and_reads_it_once() {
    let Texts { db, .. } = Texts::new();
    let (disk, reference) = (Disk::serving(&db), Ref::<Text>::new("slow"));
    db.describe("slow", File::new("a.txt"));
    disk.write("a.txt", "at last");
    disk.shut("a.txt");
    assert!((0..100).all(|_| db.request(&reference).is_none()));

    disk.open("a.txt");
    assert_eq!(eventually(|| db.request(&reference)).unwrap().0, "at last");
    assert_eq!((disk.reads(), db.collect()), ("a.txt".into(), 0));
}

#[test]
fn what_needs_no_constructor_is_given_at_once() {
    let Texts { db, .. } = Texts::new();
    db.describe("own", Text("ready".into()));
    assert_eq!(db.request::<Text>(&"own".into()).unwrap().unwrap().0, "ready");
    let error = db.request::<Text>(&"onw".into()).unwrap().unwrap_err();
    assert!(error.to_string().starts_with("no resource is named"));
}

#[test]
fn progress_counts_dependencies_and_one_slow_file_holds_up_no_other() {
    let Texts { db, .. } = Texts::new();
    let disk = Disk::serving(&db);
    for name in ["a", "b", "c"] {
        db.describe(name, File::new(name));
        disk.write(name, name);
    }
    db.describe("both", join(&["a", "b"]));
    disk.shut("b");
    let mut loading = db.loading();
    ["both", "c"].iter().for_each(|&name| loading.add(&Ref::<Text>::new(name)));
    let counts = || (loading.progress().done, loading.progress().total);
    eventually(|| (counts() == (2, 4)).then_some(()));
    assert!(!loading.is_done());

    disk.open("b");
    loading.wait().unwrap();
    db.collect();
    assert_eq!((counts(), loading.is_done()), ((4, 4), true));
    assert_eq!(db.peek::<Text>(&"both".into()).unwrap().unwrap().0, "ab");
}

#[test]
fn a_failure_or_a_panic_ends_its_part_of_a_load_and_not_the_others() {
    struct Bomb;
    let Texts { db, .. } = Texts::new();
    Disk::serving(&db).write("good", "fine");
    db.register(|_: &Bomb, _| -> Result<Text, _> { panic!("as the test intends") });
    db.describe("bomb", Bomb);
    db.describe("lost", File::new("lost"));
    db.describe("good", File::new("good"));
    let mut loading = db.loading();
    ["bomb", "lost", "good"].iter().for_each(|&name| loading.add(&Ref::<Text>::new(name)));
    eventually(|| loading.is_done().then_some(()));
    let errors: Vec<_> = loading.outcomes().map(|it| it.err().map(|it| it.to_string())).collect();
    let expected = [
        Some(r#"resource "bomb" (Text): its constructor panicked"#.to_owned()),
        Some(r#"resource "lost" (Text): lost is missing"#.to_owned()),
        None,
    ];
    assert_eq!(errors, expected);
}
