use windback_reflect::{Document, NoLinks, Reader, from_bytes, to_json, to_ron};

use crate::sample::{Hero, error, full};

#[test]
fn an_error_gives_the_place_and_the_cause() {
    for (text, expected) in [
        ("", "1:1: the file is empty"),
        ("(\n  helth: 1)", r#"2:3: "helth" is not a field of Hero; did you mean "health"?"#),
        ("(weapon: Swrod)", r#"1:10: "Swrod" is not a kind of Weapon; did you mean "Sword"?"#),
        ("(weapon: Bow)", "1:10: Bow needs values, as in Bow(...)"),
        ("(health: 101)", "1:10: health must be at most 100, not 101"),
        ("(health: 1.5)", "1:10: expected a whole number, found 1.5"),
        ("(size: (1, -2, 3))", "1:12: size must be at least 0, not -2"),
        ("(size: (1, 2))", "1:8: expected Vec3 as (x, y, z), found (1, 2)"),
        ("(size: (1, NaN, 3))", "1:12: expected a number, found NaN"),
        ("(size: (1, 1e39, 3))", "1:12: this number is too large"),
        ("(slots: [1])", "1:9: expected 2 values, found 1"),
        ("(weapon: Bow(256, true))", "1:14: expected a number from 0 to 255, found 256"),
        (
            "(facing: (0, 0, 0, 0))",
            "1:10: this is no rotation; one that turns nothing is (0, 0, 0, 1)",
        ),
        ("(name: \"a\",\r\n name: \"b\")", r#"2:2: "name" is given twice; the first is on line 1"#),
        (
            "(life: 1, health: 2)",
            r#"1:2: "life" is the former name of "health", which is also given"#,
        ),
        ("(health: 1 name: \"\")", "1:12: expected ',' or ')', found 'n'"),
        ("(friends: [()", "1:11: this has no closing ']'"),
        ("(name: \"abc)", "1:8: this string is never closed"),
        ("(name: “a”)", "1:8: expected a value, found “; use straight quotes"),
        ("(\n<<<<<<< ours", "2:1: this is a merge conflict marker; resolve the conflict first"),
        ("() ()", "1:4: expected the end of the file, found '('"),
        (
            r#"(name: "a\q")"#,
            r#"1:10: this backslash starts no escape; write "\\", or "/" in a path"#,
        ),
    ] {
        assert_eq!(error(text), format!("hero.ron:{expected}"));
    }
}

#[test]
fn a_windows_path_is_never_silently_misread() {
    for text in [r#"(portrait: "faces\red.png")"#, r#"(voice: "sounds\tap.wav")"#] {
        assert!(error(text).contains("a single backslash starts an escape"));
    }
}

#[test]
fn latin_1_is_refused_at_its_first_accent() {
    assert_eq!(
        error(b"(name: \"Zo\xeb\")"),
        "hero.ron:1:11: this byte is not UTF-8; save the file as UTF-8"
    );
}

#[test]
fn a_duplicate_is_found_in_a_large_map() {
    let keys: String = (0..50).chain([7]).map(|key| format!("\"{key}\": (0, 0),\n")).collect();
    assert_eq!(
        error(format!("(skills: {{{keys}}})")),
        r#"hero.ron:51:1: "7" is given twice; the first is on line 8"#
    );
}

#[test]
fn endless_nesting_is_refused() {
    assert!(error("[".repeat(1_000_000)).contains("nested more than 128 deep"));
    assert!(error("Some(".repeat(1_000_000)).contains("nested more than 128 deep"));
}

#[test]
fn a_reader_finds_every_error_and_keeps_the_good_fields() {
    let document =
        Document::parse("f", b"(health: -1, nmae: 2, type: 3, friends: [(size: 4)])").unwrap();
    let (mut hero, mut errors) = (Hero::default(), Vec::new());
    assert!(!Reader::new(&mut NoLinks, &mut errors).read(document.root(), &mut hero));
    assert_eq!(
        errors.iter().map(|error| error.location().column).collect::<Vec<_>>(),
        [10, 14, 49]
    );
    assert_eq!(hero.r#type, 3);
}

#[test]
fn a_file_cut_or_damaged_anywhere_gives_a_value_or_an_error_inside_it() {
    for text in [to_ron(&full()), to_json(&full())] {
        let bytes = text.trim_end().as_bytes();
        for at in 0..bytes.len() {
            assert!(from_bytes::<Hero>("f", &bytes[..at]).is_err());
            for byte in *b"\"'\\()[]{}:,r#/*-\0\xff" {
                let damaged = [&bytes[..at], &[byte], &bytes[at + 1..]].concat();
                if let Err(error) = from_bytes::<Hero>("f", &damaged) {
                    assert!(error.location().line <= text.lines().count());
                }
            }
        }
    }
}
