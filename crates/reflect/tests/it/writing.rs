use serde::Deserialize;
use windback_reflect::{Format, NoLinks, Reflect, equal, to_json, to_ron, write};

use crate::sample::{Hero, Weapon, full, read};

#[test]
fn every_kind_of_field_comes_back_with_the_same_bits() {
    let whole = |format| write(&full(), None, format, &NoLinks);
    for text in [to_ron(&full()), to_json(&full()), whole(Format::Ron), whole(Format::Json)] {
        assert!(equal(&read(&text), &full()), "{text}");
    }
}

#[test]
fn fields_at_their_default_are_left_out() {
    assert_eq!(to_ron(&Hero::default()), "()\n");
    let hero =
        Hero { weapon: Weapon::Sword { length: 1.5, name: "Pin".into() }, ..Hero::default() };
    assert_eq!(to_ron(&hero), "(weapon: Sword(name: \"Pin\"))\n");
    assert_eq!(to_json(&hero), "{\"weapon\": {\"Sword\": {\"name\": \"Pin\"}}}\n");
}

#[test]
fn a_long_value_has_a_line_for_each_field() {
    let text = to_ron(&full());
    assert!(text.starts_with("(\n    health: 7,\n") && text.ends_with(",\n)\n"), "{text}");
}

#[test]
fn ron_and_serde_json_read_what_we_write() {
    #[derive(Reflect, Deserialize, Debug, Default, PartialEq)]
    enum Part {
        #[default]
        Empty,
        One(f32),
        Two(u8, String),
        Named {
            size: (f32, f32),
            next: Option<Box<Part>>,
        },
    }
    let parts = vec![
        Part::Empty,
        Part::One(2.0),
        Part::Two(1, full().name),
        Part::Named { size: (1.0, 1e-9), next: Some(Box::new(Part::One(-0.5))) },
    ];
    let options =
        ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
    assert_eq!(options.from_str::<Vec<Part>>(&to_ron(&parts)).unwrap(), parts);
    assert_eq!(serde_json::from_str::<Vec<Part>>(&to_json(&parts)).unwrap(), parts);
    ron::from_str::<ron::Value>(&to_ron(&full())).unwrap();
    serde_json::from_str::<serde_json::Value>(&to_json(&full())).unwrap();
}

#[test]
fn a_bare_variant_is_known_by_the_form_of_its_value() {
    #[derive(Reflect, Debug, Default, PartialEq)]
    enum Setting {
        #[default]
        Unset,
        #[reflect(bare)]
        Flag(bool),
        #[reflect(bare)]
        Number(f32),
        #[reflect(bare)]
        Pair((f32, f32)),
    }
    let read = |text: &str| windback_reflect::from_bytes::<Vec<Setting>>("a.ron", text.as_bytes());
    let all =
        vec![Setting::Unset, Setting::Flag(true), Setting::Number(2.0), Setting::Pair((1.0, 3.0))];
    assert_eq!(to_ron(&all), "[Unset, true, 2, (1, 3)]\n");
    for text in [&to_ron(&all), &to_json(&all), "[Unset, Flag(true), Number(2), Pair((1, 3))]"] {
        assert_eq!(read(text).unwrap(), all);
    }
    let error = read("[(1, 2, 3)]").unwrap_err().to_string();
    assert!(error.starts_with("a.ron:1:2: expected a kind of Setting"), "{error}");
}
