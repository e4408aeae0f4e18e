use windback_math::Rng;
use windback_reflect::Format;
use windback_scene::{Merged, format_scene, merge_scenes};

use crate::editing::random_edit;
use crate::level::{LEVEL, meaning, open, types};

/// Replacements in the text of the level.
type Changes<'a> = &'a [(&'a str, &'a str)];

fn changed(base: &str, changes: Changes<'_>) -> String {
    changes.iter().fold(base.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    })
}

fn merge(base: &str, ours: &str, theirs: &str) -> Merged {
    merge_scenes(&types(), base.as_bytes(), ours.as_bytes(), theirs.as_bytes()).unwrap()
}

const END: &str = "    ],\n    connections";
const CRATE: &str = "        (id: \"crate\", parent: \"floor\"),\n";
const MASS: &str = "mass: 2";

#[test]
fn changes_to_different_fields_are_both_made_and_no_other_text_moves() {
    let cases: [(Changes<'_>, Changes<'_>); 10] = [
        (
            &[(END, "        (id: \"x\"),\n    ],\n    connections")],
            &[(END, "        // Mine.\n        (id: \"y\"),\n    ],\n    connections")],
        ),
        (&[(MASS, "mass: 3")], &[(", paint: \"red\"", "")]),
        (&[("mass: 2, ", "")], &[("\"red\")", "\"red\", spare: Point)")]),
        (&[("radius: 2", "radius: 3")], &[("Sphere(", "Sphere(hollow: true, ")]),
        (&[("a: 1.0", "a: 2.0")], &[("[1,2]", "[3]")]),
        (&[("// for now", "// for good")], &[("target: \"ball\"", "target: \"crate\"")]),
        (
            &[("(mass: 1)", "(mass: 4)")],
            &[("\"bulb\": {\n", "\"bulb\": {\n                \"active\": false,\n")],
        ),
        (&[(CRATE, "")], &[("// The yard.", "// The back yard.")]),
        (
            &[("(id: \"crate\", ", "(id: \"crate\", name: \"Box\", ")],
            &[(
                "\"floor\"),",
                "\"floor\", components: {\n            \"Form\": Point,\n        }),",
            )],
        ),
        (
            &[("    nodes", "    singletons: {\n        \"Weather\": (),\n    },\n    nodes")],
            &[("\"#c03020\"),\n", "\"#c03020\"),\n        \"new\": Paint(),\n")],
        ),
    ];
    for (ours, theirs) in cases {
        let merged = merge(LEVEL, &changed(LEVEL, ours), &changed(LEVEL, theirs));
        assert_eq!(
            (merged.conflicts, merged.ours),
            (vec![], changed(&changed(LEVEL, ours), theirs))
        );
    }
}

#[test]
fn formatting_on_one_side_is_no_conflict() {
    let base = changed(
        LEVEL,
        &[
            ("\"Body\": (mass: 2,", "\"Lump\": (weight: 2.0, form: Point,"),
            ("\"floor\"),", "\"floor\", active: true),"),
        ],
    );
    let formatted = format_scene(&types(), "a", base.as_bytes(), Format::Ron).unwrap().text;
    let edited = changed(
        &base,
        &[
            ("2.0, form: Point", "3, form: Sphere()"),
            ("        (id: \"crate\", parent: \"floor\", active: true),\n", ""),
        ],
    );
    let expected = changed(LEVEL, &[(MASS, "mass: 3, form: Sphere()"), (CRATE, "")]);
    for merged in [merge(&base, &formatted, &edited), merge(&base, &edited, &formatted)] {
        assert_eq!((merged.conflicts, merged.ours), (vec![], expected.clone()));
    }
}

#[test]
fn comments_from_both_sides_are_kept() {
    let ours = changed(
        LEVEL,
        &[
            ("// turned", "// one"),
            ("// The yard.", "// two"),
            ("(4, 0, 0)", "(5, 0, 0)"),
            (END, "        // three\n    ],\n    connections"),
            (CRATE, ""),
        ],
    );
    let theirs = changed(
        LEVEL,
        &[
            ("// turned", "// four"),
            ("// The yard.", "// five"),
            ("(4, 0, 0)", "/* six */ (4, 0, 0)"),
            (END, "        // seven\n    ],\n    connections"),
            ("\"floor\"),", "\"floor\"), // eight"),
        ],
    );
    for merged in [merge(LEVEL, &ours, &theirs), merge(LEVEL, &theirs, &ours)] {
        for word in ["one", "two", "three", "four", "five", "six", "seven", "eight"] {
            assert_eq!(
                merged.ours.matches(&format!(" {word}")).count(),
                1,
                "{word}\n{}",
                merged.ours
            );
        }
        assert!(merged.conflicts.is_empty() && !merged.ours.contains("turned"));
        assert_eq!(meaning(&merged.ours), meaning(&ours));
    }
}

#[test]
fn a_true_conflict_is_named_and_each_side_is_kept() {
    let add = |node: &str| format!("        {node},\n{END}");
    let [x, other_x, child] =
        ["(id: \"x\")", "(id: \"x\", active: false)", "(id: \"x\", parent: \"crate\")"].map(add);
    let cases: [(Changes<'_>, Changes<'_>, &str); 10] = [
        (
            &[(MASS, "mass: 3")],
            &[(MASS, "mass: 4")],
            r#"node "ball", Body.mass: ours has 3, theirs has 4"#,
        ),
        (
            &[("mass: 2, ", "")],
            &[(MASS, "mass: 4")],
            r#"node "ball", Body.mass: ours deleted it, and theirs changed it to 4"#,
        ),
        (
            &[("(mass: 1)", "(mass: 3)")],
            &[("(mass: 1)", "(mass: 4)")],
            r#"node "lamp", overrides.bulb.Body.mass: ours has 3, theirs has 4"#,
        ),
        (
            &[("Sphere(radius: 2)", "Like(\"ball\")")],
            &[("radius: 2", "radius: 3")],
            r#"node "guard", Body.form: ours has Like("ball"), theirs has Sphere(radius: 3)"#,
        ),
        (
            &[("#c03020", "#000000")],
            &[("#c03020", "#111111")],
            r##"resource "red", color: ours has "#000000", theirs has "#111111""##,
        ),
        (
            &[(CRATE, "")],
            &[("\"floor\"),", "\"floor\", active: false),")],
            r#"node "crate": ours deleted it, and theirs changed active"#,
        ),
        (
            &[(CRATE, "")],
            &[(END, &child)],
            r#"node "x", parent: theirs put it below the node "crate", which ours deleted"#,
        ),
        (
            &[("target: \"ball\"", "target: \"crate\"")],
            &[(CRATE, "")],
            r#"node "guard", Guard.target: ours has it refer to the node "crate", which theirs deleted"#,
        ),
        (&[(END, &x)], &[(END, &other_x)], r#"node "x": both sides added it, and differently"#),
        (
            &[("\"crate\", parent: \"floor\"", "\"crate\", parent: \"ball\"")],
            &[("\"ball\", parent: \"floor\"", "\"ball\", parent: \"crate\"")],
            r#"node "crate", parent: the two sides' parents make a cycle: "crate" is under "ball" is under "crate""#,
        ),
    ];
    for (index, (ours, theirs, expected)) in cases.into_iter().enumerate() {
        let clean: Changes<'_> = &[("yaw: 30", "yaw: 60")];
        let (ours, theirs) = (changed(LEVEL, ours), changed(LEVEL, theirs));
        let merged = merge(LEVEL, &changed(&ours, clean), &theirs);
        assert_eq!(
            merged.conflicts.iter().map(ToString::to_string).collect::<Vec<_>>(),
            [expected]
        );
        // Whoever chooses a deletion still has the other side's use of it to deal with.
        assert!(index == 6 || merged.ours == changed(&ours, clean), "{}", merged.ours);
        assert!(index == 7 || merged.theirs == changed(&theirs, clean), "{}", merged.theirs);
        assert_ne!(merged.ours, merged.theirs);
    }
}

#[test]
fn changes_that_are_sound_apart_and_not_together_are_a_conflict() {
    let body = "            \"Body\": (mass: 2, paint: \"red\"),\n";
    let ours = changed(LEVEL, &[(body, "            \"Form\": Point,\n")]);
    let theirs = changed(
        LEVEL,
        &[(body, &format!("{body}        }}, aspects: {{\n            \"Guard\": (),\n"))],
    );
    let merged = merge(LEVEL, &ours, &theirs);
    let named = merged.conflicts[0].to_string();
    assert!(
        named.starts_with("node \"ball\": the two sides'") && named.contains("Body"),
        "{named}"
    );
    assert_eq!((merged.ours, merged.theirs), (ours, theirs));
}

#[test]
fn the_order_of_siblings_is_merged_too() {
    let scene = |ids: &str| {
        format!(
            "(format: 1, nodes: [{}])",
            ids.chars().map(|id| format!("(id: \"{id}\")")).collect::<Vec<_>>().join(", ")
        )
    };
    let ids = |text: &str| open(text).nodes().map(|node| node.id()).collect::<String>();
    for (ours, theirs, expected) in [
        ("abcdex", "eabcd", "eabcdx"),
        ("bacde", "abced", "baced"),
        ("acde", "aybcde", "aycde"),
        ("xabcde", "yabcde", "xyabcde"),
    ] {
        let merged = merge(&scene("abcde"), &scene(ours), &scene(theirs));
        assert_eq!((merged.conflicts, merged.ours), (vec![], scene(expected)));
    }
    let merged = merge(&scene("abcde"), &scene("cabde"), &scene("abdec"));
    assert_eq!(
        (&*merged.conflicts[0].field, &*ids(&merged.ours), &*ids(&merged.theirs)),
        ("order", "cabde", "abdec")
    );
}

#[test]
fn files_that_both_sides_made_are_merged_over_nothing() {
    let [ours, theirs] = ["a", "b"].map(|id| format!("(\n    format: 1,\n    nodes: [\n        (id: \"sun\"),\n        (id: {id:?}),\n    ],\n)\n"));
    let merged = merge("", &ours, &theirs.replace('\n', "\r\n"));
    assert_eq!(
        (merged.conflicts, merged.ours),
        (vec![], ours.replace("    ],", "        (id: \"b\"),\n    ],"))
    );
}

#[test]
fn a_clean_merge_of_random_edits_always_loads() {
    let json = format_scene(&types(), "a", LEVEL.as_bytes(), Format::Json).unwrap().text;
    let (mut rng, mut clean) = (Rng::new(1), 0);
    for round in 0..200 {
        let base = if round % 4 == 0 { &json } else { LEVEL };
        let [ours, theirs] = [(); 2].map(|()| {
            let mut document = open(base);
            (0..3).for_each(|_| _ = random_edit(&mut document, &mut rng));
            document.text()
        });
        assert_eq!(merge(base, &ours, base).ours, ours);
        assert_eq!(merge(base, base, &theirs).ours, theirs);
        let merged = merge(base, &ours, &theirs);
        assert_eq!(
            merged.conflicts.is_empty(),
            merged.ours == merged.theirs,
            "{:?}",
            merged.conflicts
        );
        [&merged.ours, &merged.theirs].into_iter().for_each(|text| _ = open(text));
        if merged.conflicts.is_empty() {
            meaning(&merged.ours);
            clean += 1;
        }
    }
    assert!((100..200).contains(&clean), "{clean}");
}

const OVERRIDE: &str = "\"Body\": (mass: 1),";

#[test]
fn overrides_that_remove_and_change_one_type_are_a_conflict() {
    let bare = changed(LEVEL, &[(OVERRIDE, "\"active\": true,")]);
    for (base, old) in [(LEVEL, OVERRIDE), (&*bare, "\"active\": true,")] {
        let [ours, theirs] =
            ["\"-Body\": (),", "\"Body\": (mass: 7),"].map(|new| changed(base, &[(old, new)]));
        let merged = merge(base, &ours, &theirs);
        assert_eq!(
            merged.conflicts.iter().map(ToString::to_string).collect::<Vec<_>>(),
            [
                r#"node "lamp", overrides.bulb.Body: ours has "-Body": (), theirs has "Body": (mass: 7)"#
            ]
        );
        assert_eq!((merged.ours, merged.theirs), (ours, theirs));
    }
    let [ours, respelt] =
        ["\"-Body\": (),", "\"Body\": (mass: 1.0),"].map(|new| changed(LEVEL, &[(OVERRIDE, new)]));
    let merged = merge(LEVEL, &ours, &respelt);
    assert_eq!((merged.conflicts, merged.ours), (vec![], ours));
}

#[test]
fn a_use_of_what_is_removed_is_a_conflict_though_prefabs_and_types_are_unknown() {
    let base = r#"(format: 1, nodes: [
        (id: "gun", aspects: {"Gun": ()}),
        (id: "man", components: {"Body": ()}, aspects: {"Guard": ()}),
        (id: "lamp", instance: "lamp.scene.ron", overrides: {"bulb": {"active": true}}),
    ], connections: [])"#;
    let wire = |to| format!(r#"[(from: "gun", signal: "shot", to: {to:?}, handler: "Gun.fire")]"#);
    let bulb = r#"{"active": true}"#;
    let alarm = r#"[(from: "lamp", signal: "alarm", to: "man", handler: "Guard.wake")]"#;
    for (removal, usage, owner, cause) in [
        ((r#""Guard": ()"#, ""), ("[]", alarm), "connection", r#""man" has no Guard"#),
        ((r#""Gun": ()"#, ""), ("[]", &*wire("gun")), "connection", r#""gun" has no Gun"#),
        ((bulb, r#"{"-Gun": ()}"#), ("[]", &wire("lamp/bulb")), "connection", "has no Gun"),
        ((bulb, "None"), ("[]", &wire("lamp/bulb")), "connection", r#"removes "lamp/bulb""#),
        (
            (bulb, "None"),
            ("    ],", "        (id: \"moth\", parent: \"lamp/bulb/wire\"),\n    ],"),
            r#"node "moth""#,
            r#"an override removes "lamp/bulb/wire""#,
        ),
    ] {
        let (ours, theirs) = (changed(base, &[removal]), changed(base, &[usage]));
        let merged = merge(base, &ours, &theirs);
        let [conflict] = &*merged.conflicts else { panic!("{cause}: {:?}", merged.conflicts) };
        assert!(conflict.owner.starts_with(owner) && conflict.cause.ends_with(cause), "{conflict}");
        assert_eq!((merged.ours, merged.theirs), (ours, theirs));
    }
}
