use glam::{Quat, Vec3};
use windback_reflect::{Document, NoLinks, Reader, from_bytes, to_ron};

use crate::sample::{Coins, Hero, Weapon, full, read};

#[test]
fn what_is_left_out_keeps_its_default() {
    assert_eq!(read("()"), Hero::default());
    assert_eq!(read("(weapon: Sword)").weapon, Weapon::Sword { length: 1.5, name: String::new() });
}

#[test]
fn former_names_still_load() {
    let hero = read("(life: 3, weapon: Blade(length: 0.1))");
    assert_eq!((hero.health, hero.weapon), (3, Weapon::Sword { length: 0.1, name: String::new() }));
}

#[test]
fn rons_own_spellings_are_understood() {
    let hero = read(
        r###"#![enable(implicit_some)]
        Hero( /* a /* nested */ comment */
            health: 0x1_0, // sixteen
            name: r#"a "raw" \n"#,
            portrait: "faces\\a.png",
            r#type: 2.0,
            size: (x: 1, z: .5e1),
            spare: Some(Bow(1, true)),
            purse: Coins(4),
        )"###,
    );
    assert_eq!((hero.health, hero.r#type, hero.purse), (16, 2, Coins(4)));
    assert_eq!((&*hero.name, &*hero.portrait), (r#"a "raw" \n"#, "faces/a.png"));
    assert_eq!((hero.size, hero.spare), (Vec3::new(1.0, 0.0, 5.0), Some(Weapon::Bow(1, true))));
}

#[test]
fn jsons_own_spellings_are_understood() {
    let hero = read(
        r#"{"name": "\ud83c\udfb2\u00e9\/", "spare": null, "purse": 4, "weapon": {"Bow": [1, false]}}"#,
    );
    assert_eq!((&*hero.name, hero.purse, hero.weapon), ("🎲é/", Coins(4), Weapon::Bow(1, false)));
}

#[test]
fn a_file_loads_however_an_editor_saved_it() {
    let text = to_ron(&full());
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(order).collect::<Vec<_>>()
    };
    let marked = format!("\u{feff}{text}");
    for bytes in [
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "// note\r").into_bytes(),
        text.replace("    ", "\u{a0}\t").into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(&text, u16::to_le_bytes),
        marked.into_bytes(),
    ] {
        assert_eq!(from_bytes::<Hero>("hero.ron", &bytes).unwrap(), full());
    }
}

#[test]
fn a_rotation_may_be_angles_or_a_rough_quaternion() {
    assert!((read("(facing: (yaw: 90))").facing * Vec3::NEG_Z).abs_diff_eq(Vec3::NEG_X, 1e-6));
    assert!(
        (read("(facing: (yaw: 40, pitch: -90))").facing * Vec3::NEG_Z)
            .abs_diff_eq(Vec3::NEG_Y, 1e-6)
    );
    assert_eq!(read("(facing: (0, 0, 0, 2))").facing, Quat::IDENTITY);
}

#[test]
fn reading_over_a_value_changes_only_what_is_named() {
    let document =
        Document::parse("patch", b"(health: 1, weapon: Spare(Sword(length: 2)))").unwrap();
    let mut hero = full();
    assert!(Reader::new(&mut NoLinks, &mut Vec::new()).read(document.root(), &mut hero));
    let weapon = Weapon::Spare(Box::new(Weapon::Sword { length: 2.0, name: "Pin".into() }));
    assert_eq!(hero, Hero { health: 1, weapon, ..full() });
}

#[test]
fn a_document_keeps_its_text_and_knows_where_each_value_is() {
    let text = "// mine\n(a: Unknown( 1 ), /* é */ b: [2])";
    let document = Document::parse("f", text.as_bytes()).unwrap();
    assert_eq!(document.text(), text);
    let entries = document.root().entries().unwrap();
    let places: Vec<_> =
        entries.map(|entry| (entry.value.source(), entry.value.location().to_string())).collect();
    assert_eq!(places, [("Unknown( 1 )", "f:2:5".into()), ("[2]", "f:2:30".into())]);
}
