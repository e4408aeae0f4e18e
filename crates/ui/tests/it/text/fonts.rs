//! Reading fonts, choosing faces, and surviving damage.

use std::sync::{Arc, Mutex};

use windback_content::DrawList;
use windback_math::{Color, Rng, Vec2};
use windback_ui::text::{Font, TextOutline, TextStyle, Typesetter};

use super::{MONO_SIZE, assert_near, drawn, mono, named, total_ink, with_font};

fn number(bytes: &[u8], at: usize) -> usize {
    u32::from_be_bytes(bytes[at..at + 4].try_into().unwrap()) as usize
}

/// Where each table's record is: its tag, a checksum, its offset and its length.
fn records(font: &[u8]) -> impl Iterator<Item = usize> + use<> {
    (0..number(font, 4) >> 16).map(|table| 12 + 16 * table)
}

fn record(font: &[u8], tag: &str) -> usize {
    records(font).find(|&at| &font[at..at + 4] == tag.as_bytes()).unwrap()
}

fn collection(fonts: &[&[u8]]) -> Vec<u8> {
    let mut file = [*b"ttcf", [0, 1, 0, 0], (fonts.len() as u32).to_be_bytes()].concat();
    file.resize(12 + 4 * fonts.len(), 0);
    for (index, font) in fonts.iter().enumerate() {
        let start = file.len();
        file[12 + 4 * index..][..4].copy_from_slice(&(start as u32).to_be_bytes());
        file.extend_from_slice(font);
        for at in records(font) {
            let offset = (start + number(font, at + 8)) as u32;
            file[start + at + 8..][..4].copy_from_slice(&offset.to_be_bytes());
        }
    }
    file
}

fn font(bytes: &[u8]) -> Font {
    Font::from_bytes("a.ttf", bytes).unwrap()
}

#[test]
fn a_broken_file_is_refused_by_name_and_cause() {
    let good = dejavu::sans_mono::regular();
    let edited = |at: usize, bytes: &[u8]| {
        let mut font = good.to_vec();
        font[at..][..bytes.len()].copy_from_slice(bytes);
        font
    };
    let table = |tag| number(good, record(good, tag) + 8);
    let cases = [
        (vec![], "is empty"),
        (b"\x89PNG\r\n\x1a\n".to_vec(), "not a TrueType or OpenType font"),
        (b"wOF2....".to_vec(), "web font"),
        (good[..40].to_vec(), "ends at byte 40, before the end of its list of tables"),
        (good[..good.len() / 2].to_vec(), "cut off"),
        (collection(&[good, good])[..good.len() + 900].to_vec(), "cut off"),
        (edited(record(good, "cmap"), b"cmaq"), "\"cmap\" table is missing"),
        (edited(table("head") + 18, &[0, 0]), "\"head\" table has an impossible em"),
        (edited(table("maxp") + 4, &[0, 0]), "\"maxp\" table counts no glyph"),
        (edited(table("loca") + 40, &[0xff; 2]), "\"loca\" table is out of order"),
    ];
    for (bytes, cause) in cases {
        let error = Font::from_bytes("fonts/title.ttf", bytes).unwrap_err().to_string();
        assert!(error.starts_with("fonts/title.ttf: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_damaged_font_is_refused_or_drawn_without_a_panic() {
    let good = dejavu::sans_mono::regular();
    let tables: Vec<usize> = records(good).collect();
    let mut rng = Rng::new(7);
    let (mut refused, mut inked) = (0, 0);
    for round in 0..180 {
        let mut bytes = good.to_vec();
        let record = tables[round % tables.len()];
        let (start, length) = (number(good, record + 8), number(good, record + 12));
        // The start of a table has its counts and offsets, and the glyphs of Latin.
        let reach = length.min([24, 400, 12_000][rng.below(3)]);
        for _ in 0..1 + reach / 40 {
            bytes[start + rng.below(reach)] = [0, 0x7f, 0xff, rng.below(256) as u8][rng.below(4)];
        }
        let Ok(font) = Font::from_bytes("damaged.ttf", bytes) else {
            refused += 1;
            continue;
        };
        let mut typesetter = with_font(font);
        let style = named(14.0).with_outline(TextOutline::new(Color::BLACK, 0.05));
        let layout = typesetter.layout("A&g\te\u{301}سلا", &style, Some(40.0));
        assert!(layout.size().is_finite());
        inked += usize::from(!drawn(&mut typesetter, &layout, 1.0).is_empty());
        let layout = typesetter.layout("%", &named(1.0), None);
        typesetter.draw_scalable(&mut DrawList::default(), &layout, Vec2::ZERO);
    }
    assert!(refused > 10 && inked > 100, "{refused} were refused and {inked} drawn");
}

#[test]
fn what_a_font_lacks_comes_from_its_fallbacks_in_order_and_then_the_default() {
    let width =
        |font: &Font, text| with_font(font.clone()).shape(text, &named(MONO_SIZE)).max_width();
    let (serif, mono) = (font(dejavu::serif::regular()), font(dejavu::sans_mono::regular()));
    let default = Font::default();
    // The serif has no Arabic, and neither has Hebrew.
    assert_near(width(&serif.with_fallback(&mono), "سبب"), 30.0);
    assert_near(
        width(&serif.with_fallback(&default).with_fallback(&mono), "سبب"),
        width(&default, "سبب"),
    );
    assert!((width(&default, "سبب") - 30.0).abs() > 1.0);
    assert_near(width(&mono, "iiשלום"), 20.0 + width(&default, "שלום"));
}

#[test]
fn a_weight_takes_the_nearest_upright_face_of_a_collection_or_a_family() {
    let files = [dejavu::serif::italic(), dejavu::serif::bold(), dejavu::serif::regular()];
    let width = |font: &Font, weight| {
        with_font(font.clone()).shape("Weigh", &named(100.0).with_weight(weight)).max_width()
    };
    let [italic, bold, regular] = files.map(font);
    for all in [font(&collection(&files)), italic.with_faces(&bold).with_faces(&regular)] {
        assert_eq!(width(&all, 300), width(&regular, 400));
        assert_eq!(width(&all, 800), width(&bold, 700));
    }
}

#[test]
fn a_font_with_no_bold_face_is_thickened() {
    let (mut typesetter, style) = mono();
    let [regular, bold] = [TextStyle::REGULAR, TextStyle::BOLD].map(|weight| {
        let layout = typesetter.layout("Hi", &style.clone().with_weight(weight), None);
        total_ink(&drawn(&mut typesetter, &layout, 2.0))
    });
    assert!(bold > 1.25 * regular, "{bold} and {regular}");
}

#[test]
fn refreshing_notices_a_font_that_has_changed() {
    let current = Arc::new(Mutex::new(None));
    let source = current.clone();
    let mut typesetter = Typesetter::new(move |_| source.lock().unwrap().clone());
    let style = named(MONO_SIZE);
    let before = typesetter.layout("ii", &style, None);
    (0..3).for_each(|_| typesetter.refresh());
    assert_eq!(typesetter.revision(), 0);
    *current.lock().unwrap() = Some(font(dejavu::sans_mono::regular()));
    typesetter.refresh();
    assert_eq!(typesetter.revision(), 1);
    assert_near(typesetter.shape("ii", &style).max_width(), 20.0);
    assert!(before.size().x < 10.0 && !drawn(&mut typesetter, &before, 1.0).is_empty());
}
