//! A type read from its description must behave as the compiled type does.

use windback_reflect::{
    Document, Format, NoLinks, Reader, Reflect, TextForm, TypeInfo, copy, describe_type, equal,
    read_type, to_json, to_ron, write,
};

use crate::sample::{Hero, full};

fn described<T: Reflect>(compiled: &[&'static TypeInfo]) -> &'static TypeInfo {
    let json = describe_type(T::type_info());
    serde_json::from_str::<serde_json::Value>(&json).unwrap();
    read_type(Document::parse("schema.json", json.as_bytes()).unwrap().root(), compiled).unwrap()
}

/// The value in full and in its saved form, and the errors.
fn outcome(info: &TypeInfo, text: &str) -> (String, String, Vec<String>) {
    let (mut value, mut errors) = (info.initial(), Vec::new());
    let document = Document::parse("a.ron", text.as_bytes()).unwrap();
    Reader::new(&mut NoLinks, &mut errors).read(document.root(), &mut *value);
    assert!(equal(&*copy(&*value), &*value));
    let errors = errors.iter().map(ToString::to_string).collect();
    (write(&*value, None, Format::Ron, &NoLinks), to_ron(&*value), errors)
}

#[test]
fn values_and_errors_are_those_of_the_compiled_type() {
    let info = described::<Hero>(&[]);
    for text in [
        "()",
        &to_ron(&full()),
        &to_json(&full()),
        "(life: 3, weapon: Blade(name: \"a\"), facing: (yaw: 90), spare: Spare(Sword()))",
        "(health: 101, helth: 1, size: (1, -1), slots: [1], weapon: Swrod(), type: -1)",
        r#"(portrait: "a\tb", friends: [(weapon: Sword(length: 0)), (purse: "x")], weapon: Bow)"#,
    ] {
        assert_eq!(outcome(info, text), outcome(Hero::type_info(), text), "{text}");
    }
    assert_eq!(outcome(info, "(helth: 1, size: (-1, 0, 0))").2.len(), 2);
}

#[derive(Reflect, Default)]
#[reflect(text)]
struct Code(u8);

impl TextForm for Code {
    fn from_text(text: &str) -> Result<Self, String> {
        text.parse().map(Self).map_err(|_| "not a code".to_owned())
    }

    fn to_text(&self) -> Option<String> {
        Some(self.0.to_string())
    }
}

#[derive(Reflect, Default)]
enum Chain {
    Link(Box<Chain>),
    #[default]
    End,
}

#[derive(Reflect)]
struct Odd {
    #[reflect(min = 0.0)]
    unset: f32,
    unknown: f32,
    pairs: (u8, (bool, f32)),
    code: Code,
    chain: Chain,
}

impl Default for Odd {
    fn default() -> Self {
        let chain = Chain::Link(Box::default());
        Self { unset: -1.0, unknown: f32::NAN, pairs: (1, (true, 2.0)), code: Code(7), chain }
    }
}

#[test]
fn defaults_hold_though_a_file_could_not_say_them() {
    let text = "(unset: 0, pairs: (1, (false, 2)), code: \"8\", chain: Link(Link(End)))";
    for text in ["()", text] {
        assert_eq!(outcome(described::<Odd>(&[]), text), outcome(Odd::type_info(), text));
    }
}

#[test]
fn a_text_form_is_checked_only_where_its_type_is_compiled() {
    let errors = |compiled| outcome(described::<Odd>(compiled), "(code: \"x\")").2;
    assert!(errors(&[]).is_empty());
    assert_eq!(errors(&[Code::type_info()]), ["a.ron:1:8: not a code"]);
}
