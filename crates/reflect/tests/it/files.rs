//! Encodings, accents and sizes.

use windback_reflect::{Document, Encoding, NoLinks, Reader, Reflect, from_bytes};

use crate::sample::{Hero, error, read};

#[test]
fn text_goes_back_to_the_bytes_that_it_came_from() {
    let text = "(name: \"Zoë 🎲\")\r\n";
    for mark in ["", "\u{feff}"] {
        let marked = format!("{mark}{text}");
        let wide = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
        for bytes in [marked.clone().into_bytes(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
            let document = Document::parse("a.ron", &bytes).unwrap();
            assert_eq!(Encoding::decode(&bytes).as_deref(), Some(text));
            assert_eq!(document.encoding().encode(document.text()), bytes);
        }
    }
}

#[test]
fn accents_are_composed_in_names_and_left_alone_in_text() {
    #[derive(Reflect, Default)]
    struct Measures {
        größe: u8,
    }
    assert_eq!(from_bytes::<Measures>("a", "(gro\u{308}ße: 2)".as_bytes()).unwrap().größe, 2);
    let hero = read("(name: \"e\u{301}\", voice: \"e\u{301}\")");
    assert_eq!((&*hero.name, hero.voice.unwrap().name()), ("e\u{301}", "é"));
    assert!(error("(skills: {\"é\": (1, 1), \"e\u{301}\": (1, 1)})").contains("given twice"));
}

#[test]
fn an_exact_reader_takes_what_a_person_may_not_write() {
    let text = br#"(health: -5, reach: NaN, facing: (0, 0, 0, 2), portrait: "a\\b")"#;
    let (mut hero, mut errors) = (Hero::default(), Vec::new());
    let document = Document::parse("a.ron", text).unwrap();
    assert!(Reader::new(&mut NoLinks, &mut errors).exact().read(document.root(), &mut hero));
    assert_eq!((hero.health, hero.facing.w, &*hero.portrait), (-5, 2.0, "a\\b"));
    assert!(hero.reach.is_nan());
}

#[test]
fn a_file_over_the_limit_is_refused_by_its_length() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(Document::MAX_BYTES as u64 + 1).unwrap();
    let error = Document::read_file(file.path()).unwrap_err();
    assert_eq!(error.to_string(), "the file is larger than the limit of 256 MiB");
}
