//! Bold and coloured parts of one text.

use windback_content::DrawList;
use windback_math::{Color, Rng};
use windback_ui::Label;
use windback_ui::text::{TextOutline, TextStyle, TextWrap, Typesetter};

use super::{assert_near, drawn, mono, total_ink};
use crate::rig::Rig;

const WHITE: [u8; 4] = [255; 4];
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn tagged() -> TextStyle {
    TextStyle::new(20.0).with_markup(true)
}

fn list(text: &str, style: &TextStyle) -> DrawList {
    let mut typesetter = Typesetter::default();
    let layout = typesetter.layout(text, style, None);
    drawn(&mut typesetter, &layout, 1.0)
}

/// Of each glyph, from left to right in each coat.
fn colors(text: &str, style: &TextStyle) -> Vec<[u8; 4]> {
    list(text, style).vertices().chunks(4).map(|it| it[0].color).collect()
}

fn corners(text: &str, style: &TextStyle) -> Vec<[f32; 2]> {
    list(text, style).vertices().iter().map(|it| it.position).collect()
}

#[test]
fn colours_nest_and_can_part_a_ligature() {
    let text = "f[color=#f00]i[color=#00f]c[/color]d[/color]e";
    assert_eq!(colors(text, &tagged()), [WHITE, RED, BLUE, RED, WHITE]);
}

#[test]
fn a_colour_fades_with_its_text_and_leaves_the_outline_alone() {
    let outline = TextOutline::new(Color::rgb(0.0, 0.0, 1.0), 0.1);
    let style = tagged().with_color(Color::rgba(1.0, 1.0, 1.0, 0.2)).with_outline(outline);
    assert_eq!(colors("[color=#f00]a", &style), [BLUE, [255, 0, 0, 51]]);
}

#[test]
fn a_bold_part_has_the_width_and_the_ink_of_bold_text() {
    let (plain, bold) = (TextStyle::new(20.0), TextStyle::new(20.0).with_weight(700));
    let mut typesetter = Typesetter::default();
    let mut width = |text, style| typesetter.shape(text, style).max_width();
    let parts = width("mm", &plain) + width("nnn", &bold) + width("m", &plain);
    assert_near(width("mm[b]nnn[/b]m", &tagged()), parts);
    assert_near(total_ink(&list("[b]n", &tagged())), total_ink(&list("n", &bold)));
}

#[test]
fn letters_join_and_run_from_the_right_across_tags() {
    // The lam and the alef are one glyph, which has the colour of the first.
    let text = "سل[color=#f00]ام[/color] שלום";
    assert_eq!(corners(text, &tagged()), corners("سلام שלום", &tagged()));
    assert_eq!(colors(text, &tagged())[4..], [RED, WHITE, WHITE]);
}

#[test]
fn tags_take_no_room_and_reach_over_lines() {
    let (mut typesetter, style) = mono();
    let style = style.with_markup(true);
    let layout = typesetter.layout("aa [color=#f00]bb cc\nd[/color]d", &style, Some(50.0));
    assert_eq!(layout.line_ranges().collect::<Vec<_>>(), [0..6, 6..8, 9..11]);
    let cut =
        typesetter.layout("[color=#f00]abcd", &style.with_wrap(TextWrap::Ellipsis), Some(30.0));
    let list = drawn(&mut typesetter, &cut, 1.0);
    assert!(list.vertices().chunks(4).map(|it| it[0].color).eq([RED, RED, WHITE]));
}

#[test]
fn what_is_no_tag_is_shown_as_it_was_typed() {
    let plain = TextStyle::new(20.0);
    for text in ["a[1]", "[/b]", "[/color]", "[color=red]", "[b", "[", "[]", "[é[x]", "]"] {
        assert_eq!(corners(text, &tagged()), corners(text, &plain), "{text}");
    }
    assert_eq!(corners("[[b]x[b][/b]", &tagged()), corners("[b]x", &plain));
    assert_eq!(colors("[b]", &plain).len(), 3);
    assert!(list("[b][/b]", &tagged()).is_empty());
}

#[test]
fn a_label_reads_tags_only_if_it_is_asked_to() {
    let width = |label: Label| {
        let mut rig = Rig::default();
        let id = rig.ui.add(None, label);
        rig.rect(id)[2]
    };
    let (text, plain) = ("[color=#f00]key", width(Label::new("key")));
    assert_eq!(width(Label::new(text).with_markup(true)), plain);
    assert!(width(Label::new(text)) > 2.0 * plain);
}

#[test]
fn any_jumble_of_tags_can_be_laid_out_and_drawn() {
    let pieces = "[b]|[/b]|[color=#f00]|[/color]|[color=#|[|]|\u{301}|\r|\n|\u{feff}|\0| |ل|ا|f|😀";
    let pieces: Vec<_> = pieces.split('|').collect();
    let (mut typesetter, mut rng) = (Typesetter::default(), Rng::new(1));
    for _ in 0..200 {
        let text: String = (0..12).map(|_| pieces[rng.below(pieces.len())]).collect();
        let layout = typesetter.layout(&text, &tagged(), Some(30.0));
        let bounds = drawn(&mut typesetter, &layout, 1.0).bounds();
        assert!(bounds.is_none_or(|(_, max)| max.x < 70.0), "{text:?}: {bounds:?}");
    }
}
