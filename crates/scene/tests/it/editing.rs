use std::sync::Arc;

use windback_math::{Rng, Vec3};
use windback_reflect::{Encoding, Format};
use windback_scene::ScenePart::{Aspect, Component, Omission, Override, Resource, Singleton};
use windback_scene::{EditError, SceneDocument, Types, Undo, Wire, format_scene};

use crate::level::{
    Body, Form, Guard, LEVEL, Paint, described_types, difference, meaning, open, types,
};

type Edit = fn(&mut SceneDocument) -> Result<Undo, EditError>;

const BALL: windback_scene::ScenePart<'_> = Component("ball", "Body");
const GUARD: windback_scene::ScenePart<'_> = Aspect("guard", "Guard");

#[test]
fn an_untouched_file_saves_byte_for_byte() {
    let folder = tempfile::tempdir().unwrap();
    let odd = "#![enable(implicit_some)]\n( /* a */ nodes /* b */ : ( (id:\"a\") /* c */ , // d\r(id:'b') ) ,format:1 ) // e";
    let windows = format!("\u{feff}{}", LEVEL.replace('\n', "\r\n"));
    let wide = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [LEVEL.into(), odd.into(), windows.into_bytes(), wide] {
        let path = folder.path().join("a.scene.ron");
        SceneDocument::parse(&types(), "a", &bytes).unwrap().save(&path).unwrap();
        assert_eq!(std::fs::read(path).unwrap(), bytes);
    }
}

#[test]
fn an_edit_changes_only_its_own_lines_and_leaves_the_saved_form() {
    let ball = |fields: &str| {
        vec![r#"-"Body": (mass: 2, paint: "red"),"#.to_owned(), format!(r#"+"Body": ({fields}),"#)]
    };
    let lines = |lines: &[&str]| lines.iter().map(ToString::to_string).collect();
    let route = r#"-route: [(0, 0, 0), (4, 0, 0)],"#;
    let cases: Vec<(Edit, Vec<String>)> = vec![
        (|it| it.set(BALL, "mass", &2.5_f32), ball(r#"mass: 2.5, paint: "red""#)),
        (|it| it.set(BALL, "mass", &1.0_f32), ball(r#"paint: "red""#)),
        (|it| it.reset(Component("ball", "Lump"), "weight"), ball(r#"paint: "red""#)),
        (
            |it| it.set(BALL, "velocity.y", &3.0_f32),
            ball(r#"mass: 2, velocity: (0, 3, 0), paint: "red""#),
        ),
        (
            |it| it.set(BALL, "form", &Form::Sphere { radius: 0.5, hollow: true }),
            ball(r#"mass: 2, form: Sphere(hollow: true), paint: "red""#),
        ),
        (
            |it| it.set(BALL, "spare", &Some(Form::Like(it.handle("lamp/bulb")))),
            ball(r#"mass: 2, spare: Like("lamp/bulb"), paint: "red""#),
        ),
        (|it| it.set(BALL, "", &Body { mass: 7.0, ..Body::default() }), ball("mass: 7")),
        (|it| it.set(BALL, "velocity", &Vec3::ZERO), vec![]),
        (|it| it.add(Component("ball", "Form")), lines(&[r#"+"Form": Point,"#])),
        (|it| it.set(GUARD, "motto", &"a\"b".to_owned()), lines(&[r#"+motto: "a\"b","#])),
        (|it| it.reset(GUARD, "target"), lines(&[r#"-target: "ball", // for now"#, "+// for now"])),
        (|it| it.set(GUARD, "purse.gold", &3_u32), lines(&[r#"+purse: {"gold": 3},"#])),
        (
            |it| it.set(GUARD, "route.1.z", &1.0_f32),
            lines(&[route, "+route: [(0, 0, 0), (4, 0, 1)],"]),
        ),
        (
            |it| it.insert_text(GUARD, "route.0", "(1,1,1)"),
            lines(&[route, "+route: [(1, 1, 1), (0, 0, 0), (4, 0, 0)],"]),
        ),
        (|it| it.reset(GUARD, "route.0"), lines(&[route, "+route: [(4, 0, 0)],"])),
        (
            |it| it.set_text(Component("floor", "Transform"), "rotation", "(pitch: 45.0)"),
            lines(&[
                r#"-"Transform": (translation: (0, -0.5, 0), rotation: (yaw: 30)), // turned"#,
                r#"+"Transform": (translation: (0, -0.5, 0), rotation: (pitch: 45)), // turned"#,
            ]),
        ),
        (
            |it| it.set(Component("floor", "Mystery"), "b.1", &5_u8),
            lines(&[
                r#"-"Mystery": (a: 1.0,b: [1,2], link: "ball"),"#,
                r#"+"Mystery": (a: 1.0,b: [1,5], link: "ball"),"#,
            ]),
        ),
        (
            |it| it.set(Override("lamp", "bulb", "Body"), "velocity.x", &0.0_f32),
            lines(&[r#"-"Body": (mass: 1),"#, r#"+"Body": (mass: 1, velocity: (x: 0)),"#]),
        ),
        (
            |it| it.set(Override("lamp", "bulb", "active"), "", &false),
            lines(&[r#"+"active": false,"#]),
        ),
        (|it| it.add(Omission("lamp", "shade")), lines(&[r#"+"shade": None,"#])),
        (|it| it.set(Resource("plain"), "", &Paint::default()), lines(&[r#"+"plain": Paint(),"#])),
        (
            |it| it.set_text(Resource("red"), "picture", r#""a\\b.png""#),
            lines(&[
                r##"-"red": Paint(color: "#c03020"),"##,
                r##"+"red": Paint(color: "#c03020", picture: "a/b.png"),"##,
            ]),
        ),
        (
            |it| it.set(Singleton("Weather"), "wind", &2.0_f32),
            lines(&["+singletons: {", r#"+"Weather": (wind: 2),"#, "+},"]),
        ),
        (|it| it.add_node("pip", Some("ball")), lines(&[r#"+(id: "pip", parent: "ball"),"#])),
        (|it| it.remove_node("crate"), lines(&[r#"-(id: "crate", parent: "floor"),"#])),
        (
            |it| it.set_parent("crate", None),
            lines(&[r#"-(id: "crate", parent: "floor"),"#, r#"+(id: "crate"),"#]),
        ),
        (
            |it| it.rename("crate", "Box"),
            lines(&[
                r#"-(id: "crate", parent: "floor"),"#,
                r#"+(id: "crate", name: "Box", parent: "floor"),"#,
            ]),
        ),
        (|it| it.set_active("crate", true), vec![]),
        (
            |it| it.disconnect(&Wire::new("guard", "alarm", "guard", "Guard.wake")),
            lines(&[
                "-],",
                "-connections: [",
                r#"-(from: "guard", signal: "alarm", to: "guard", handler: "Guard.wake"),"#,
            ]),
        ),
    ];
    for types in [types(), described_types()] {
        for (edit, expected) in &cases {
            let mut document = SceneDocument::parse(&types, "a", LEVEL.as_bytes()).unwrap();
            let undo = edit(&mut document).unwrap_or_else(|error| panic!("{expected:?}: {error}"));
            let (text, mut found, mut expected) =
                (document.text(), difference(LEVEL, &document.text()), expected.clone());
            found.sort();
            expected.sort();
            assert_eq!(found, expected);
            assert_eq!(format_scene(&types, "a", text.as_bytes(), Format::Ron).unwrap().text, text);
            ron::from_str::<ron::Value>(&text).unwrap();
            meaning(&text);
            document.undo(&undo).unwrap();
            assert_eq!(document.text(), LEVEL);
        }
    }
}

#[test]
fn a_refused_edit_says_why_and_changes_nothing() {
    let cases: [(Edit, &str); 11] = [
        (
            |it| it.add(Override("lamp", "bulb", "-Lump")),
            r#"the override of Body on "lamp/bulb" is in the way; remove it first"#,
        ),
        (|it| it.set_text(Override("lamp", "bulb", "+Body"), "", "()"), "the override of Body"),
        (
            |it| it.set(BALL, "mas", &1.0_f32),
            r#""mas" is not a field of Body; did you mean "mass"?"#,
        ),
        (
            |it| it.set(BALL, "mass", &-1.0_f32),
            r#"the Body of "ball": mass must be at least 0, not -1"#,
        ),
        (|it| it.set_text(BALL, "mass", "1, 2"), "expected the end of the file, found ','"),
        (
            |it| it.add(Component("bal", "Form")),
            r#""bal" is not the id of a node in this file; did you mean "ball"?"#,
        ),
        (|it| it.add(Component("ball", "Lump")), r#"the Lump of "ball" is already in the file"#),
        (|it| it.add_node("ball", None), r#"the id "ball" is already used"#),
        (|it| it.set_parent("floor", Some("ball")), r#""floor" cannot be below itself"#),
        (
            |it| it.reset(Component("crate", "Body"), "mass"),
            r#"the Body of "crate" is not in the file"#,
        ),
        (
            |it| it.edit(|it| it.remove_node("ball").and(it.remove_node("ball")).map(drop)),
            r#""ball" is not the id"#,
        ),
    ];
    for (edit, expected) in cases {
        let mut document = open(LEVEL);
        let (revision, error) = (document.revision(), edit(&mut document).unwrap_err().to_string());
        assert!(error.starts_with(expected), "{error}");
        assert_eq!((&*document.text(), document.revision()), (LEVEL, revision));
    }
}

#[test]
fn references_follow_a_node_that_is_renamed_or_removed() {
    let mut document = open(LEVEL);
    document.set_id("guard", "sentry").unwrap();
    document.set_id("ball", "orb").unwrap();
    let guard = |document: &SceneDocument| {
        document.value(Aspect("sentry", "Guard")).unwrap().downcast::<Guard>().unwrap()
    };
    assert_eq!(document.id_of(guard(&document).target).as_deref(), Some("orb"));
    assert_eq!(document.connections(), [Wire::new("sentry", "alarm", "sentry", "Guard.wake")]);

    document.remove_node("floor").unwrap();
    assert_eq!(document.nodes().map(|node| node.id()).collect::<Vec<_>>(), ["sentry", "lamp"]);
    assert_eq!(document.written(Aspect("sentry", "Guard"), "target").unwrap(), "None");
    document.remove_node("sentry").unwrap();
    assert!(
        document.connections().is_empty() && document.text().contains("// What all stands on.")
    );
    meaning(&document.text());
}

#[test]
fn edits_are_undone_in_order_and_can_be_joined_and_made_again() {
    let mut document = open(LEVEL);
    let saved = document.revision();
    let mut drag = document.set(BALL, "mass", &3.0_f32).unwrap();
    let next = document.set(BALL, "mass", &4.0_f32).unwrap();
    assert_eq!(document.undo(&drag).unwrap_err(), EditError::OutOfOrder);
    drag.extend(next).unwrap();
    let redo = document.undo(&drag).unwrap();
    assert_eq!((&*document.text(), document.revision()), (LEVEL, saved));
    document.undo(&redo).unwrap();
    assert_eq!(document.written(BALL, "mass").unwrap(), "4");
}

#[test]
fn a_scene_is_built_from_nothing_in_either_format() {
    let [ron, json] = [Format::Ron, Format::Json].map(|format| {
        let mut document = SceneDocument::new(&types(), format);
        document.add_node("b", None).unwrap();
        document.add_node("a", None).unwrap();
        document.move_before("a", Some("b")).unwrap();
        document.set_text(Component("a", "Body"), "form", "Like(\"b\")").unwrap();
        document
            .set(Component("a", "Form"), "", &Form::Sphere { radius: 0.5, hollow: false })
            .unwrap();
        document.set(Component("a", "Form"), "radius", &3.0_f32).unwrap();
        document.add(Aspect("a", "Guard")).unwrap();
        document.connect(&Wire::new("a", "alarm", "a", "Guard.wake")).unwrap();
        let text = document.text();
        assert_eq!(format_scene(&types(), "a", text.as_bytes(), format).unwrap().text, text);
        text
    });
    serde_json::from_str::<serde_json::Value>(&json).unwrap();
    assert_eq!(meaning(&ron), meaning(&json));
}

pub(crate) fn random_edit(document: &mut SceneDocument, rng: &mut Rng) -> Result<Undo, EditError> {
    let mut below = |count: usize| rng.below(count);
    let mut pick = || {
        document.nodes().nth(below(document.nodes().len())).map_or("none", |it| it.id()).to_owned()
    };
    let (a, b) = (&*pick(), &*pick());
    let (number, fresh) = (below(4) as f32, &*format!("n{}", below(1 << 30)));
    match below(20) {
        0 | 1 => document.add_node(fresh, Some(a).filter(|_| number < 2.0)),
        2 if document.nodes().len() > 4 => document.remove_node(a),
        3 => document.set_parent(a, Some(b).filter(|_| number > 0.0)),
        4 => document.move_before(a, Some(b).filter(|_| number > 0.0)),
        5 => document.rename(a, b),
        6 => document.set_id(a, fresh),
        7 => document.set_active(a, number > 1.0),
        8 => document.remove(Component(a, "Form")),
        9 => document.reset(Component(a, "Body"), "mass"),
        10 => document.set_text(Component(a, "Form"), "", &format!("Like({b:?})")),
        11 => document.set(Component(a, "Transform"), "translation.x", &number),
        12 => document.set(Component(a, "Mystery"), "deep.er", &number),
        13 => document.set(Override(a, "bulb", "Body"), "mass", &number),
        14 => document.insert_text(Aspect(a, "Guard"), "route.0", "(1, 2, 3)"),
        15 => document.set(Singleton("Weather"), "wind", &number),
        16 => document.set(Resource(fresh), "", &Paint::default()),
        17 => document.edit(|it| {
            it.set(Component(a, "Body"), "mass", &number)?;
            it.set_text(Aspect(a, "Guard"), "target", &format!("{b:?}"))?;
            it.connect(&Wire::new(a, "alarm", a, "Guard.wake")).map(drop)
        }),
        _ => document.set(Component(a, "Body"), "mass", &number),
    }
}

/// Returns the text after the edits.
fn edit_and_undo(types: &Arc<Types>, bytes: &[u8], count: usize) -> String {
    let (mut document, mut rng) = (SceneDocument::parse(types, "a", bytes).unwrap(), Rng::new(7));
    let edits = std::iter::repeat_with(|| random_edit(&mut document, &mut rng));
    let undos: Vec<_> = edits.flatten().take(count).collect();
    let edited = document.to_bytes();
    let redos: Vec<_> = undos.iter().rev().map(|undo| document.undo(undo).unwrap()).collect();
    assert!(document.to_bytes() == bytes);
    redos.iter().rev().for_each(|redo| _ = document.undo(redo).unwrap());
    assert!(document.to_bytes() == edited && edited != bytes);
    Encoding::decode(&edited).unwrap()
}

#[test]
fn a_thousand_random_edits_keep_a_scene_sound_and_are_undone_to_the_byte() {
    let edited = edit_and_undo(&types(), LEVEL.as_bytes(), 1000);
    meaning(&edited);
    ron::from_str::<ron::Value>(&edited).unwrap();
    assert_eq!(edit_and_undo(&described_types(), LEVEL.as_bytes(), 1000), edited);
}

#[test]
fn so_are_edits_to_json_to_windows_files_and_to_scenes_with_errors() {
    let json = format_scene(&types(), "a", LEVEL.as_bytes(), Format::Json).unwrap().text;
    let edited = edit_and_undo(&types(), json.as_bytes(), 300);
    serde_json::from_str::<serde_json::Value>(&edited).unwrap();
    meaning(&edited);

    let wide: Vec<_> = format!("\u{feff}{}", LEVEL.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert!(!edit_and_undo(&types(), &wide, 300).replace("\r\n", "").contains('\n'));

    let broken = r#"(nodes: [(id: "a", parent: "b", components: {"Body": (mass: "x", mas: 1)}), // one
        (id: "b", parent: "a", components: 3), (id: "a"), 7, (name: "c") /* two */], connections: [()], what: 1)"#;
    open(&edit_and_undo(&types(), broken.as_bytes(), 300));
}

#[test]
fn so_are_edits_to_fifty_thousand_nodes() {
    let node = |index| format!("        (id: \"{index}\", parent: \"{}\"),\n", index / 1000);
    let text = format!(
        "(\n    format: 1,\n    nodes: [\n        (id: \"0\"),\n{}    ],\n)\n",
        (1..50_000).map(node).collect::<String>()
    );
    edit_and_undo(&described_types(), text.as_bytes(), 100);
}
