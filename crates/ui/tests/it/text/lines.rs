//! Measuring, wrapping, direction and alignment.

use windback_content::DrawList;
use windback_math::{Color, Vec2};
use windback_ui::text::{
    Pen, TextAlign, TextLayout, TextOutline, TextShadow, TextStyle, TextWrap, Typesetter,
};

use super::{assert_near, drawn, mono};

fn lines(text: &str, wrap: TextWrap, width: f32) -> Vec<&str> {
    let (mut typesetter, style) = mono();
    let layout = typesetter.layout(text, &style.with_wrap(wrap), Some(width));
    layout.line_ranges().map(|it| &text[it]).collect()
}

/// The characters from left to right.
fn seen(text: &str, layout: &TextLayout) -> String {
    let corner = |at: usize| layout.boxes(at..at + 1)[0].0;
    let mut characters: Vec<_> = text.char_indices().map(|(at, it)| (corner(at), it)).collect();
    characters.sort_by(|a, b| a.0.y.total_cmp(&b.0.y).then(a.0.x.total_cmp(&b.0.x)));
    characters.iter().map(|it| it.1).collect()
}

#[test]
fn text_is_measured_as_css_measures_it() {
    let (mut typesetter, style) = mono();
    let shaped = typesetter.shape("one three two\nfour", &style);
    assert_near(shaped.min_width(), 50.0);
    assert_near(shaped.max_width(), 130.0);
    for (width, size) in [(130.0, (130.0, 40.0)), (129.0, (90.0, 60.0)), (50.0, (50.0, 80.0))] {
        assert!(shaped.size(Some(width)).abs_diff_eq(size.into(), 0.02), "{width}");
        assert!(shaped.layout(Some(width)).size().abs_diff_eq(size.into(), 0.02), "{width}");
    }
    assert!(typesetter.shape("", &style).size(None).abs_diff_eq(Vec2::new(0.0, 20.0), 0.02));
    let spaced = style.with_letter_spacing(0.5);
    assert_near(typesetter.shape("abc", &spaced).max_width(), 30.0 + 1.5 * spaced.size);
    assert_near(typesetter.shape("سبب", &spaced).max_width(), 30.0);
}

#[test]
fn lines_break_where_unicode_allows_and_else_between_graphemes() {
    let words = |text, width| lines(text, TextWrap::Words, width);
    assert_eq!(words("aa bb   cc", 55.0), ["aa bb   ", "cc"]);
    assert_eq!(words("well-known", 70.0), ["well-", "known"]);
    assert_eq!(words("a 10\u{a0}km", 60.0), ["a ", "10\u{a0}km"]);
    assert_eq!(words("a (سبب)", 60.0), ["a ", "(سبب)"]);
    assert_eq!(words("abcde\u{301}fg", 50.0), ["abcde\u{301}", "fg"]);
    assert_eq!(words("ab c", 0.0), ["a", "b ", "c"]);
    assert_eq!(words("a\r\n\nb\u{2029}س\n", 99.0), ["a", "", "b", "س", ""]);
    assert_eq!(lines("aa bb cc", TextWrap::None, 10.0), ["aa bb cc"]);
    assert_eq!(lines("abcdef\nabcd", TextWrap::Ellipsis, 40.0), ["abc", "abcd"]);
}

#[test]
fn an_ellipsis_is_drawn_where_the_line_ends() {
    let (mut typesetter, style) = mono();
    let style = style.with_wrap(TextWrap::Ellipsis);
    let [cut, spelled] = ["abcdef", "abc…"].map(|it| typesetter.layout(it, &style, Some(40.0)));
    assert_eq!(drawn(&mut typesetter, &cut, 1.0), drawn(&mut typesetter, &spelled, 1.0));
    assert_near(typesetter.layout("سسسسسس", &style, Some(40.0)).boxes(0..12)[0].0.x, 10.0);
}

#[test]
fn mixed_directions_are_ordered_by_the_bidirectional_algorithm() {
    let (mut typesetter, style) = (Typesetter::default(), TextStyle::new(16.0));
    let [a, b, c, d] = ['א', 'ב', 'ג', 'ד'];
    let mut check = |text: String, wanted: String, is_rtl| {
        let layout = typesetter.layout(&text, &style, None);
        assert_eq!((seen(&text, &layout), layout.is_right_to_left()), (wanted, is_rtl));
    };
    check(format!("x {a}{b} {c}{d} y"), format!("x {d}{c} {b}{a} y"), false);
    check(format!("{a}{b} xy z {c}!"), format!("!{c} xy z {b}{a}"), true);
    check(format!("x {a} 12 {b}"), format!("x {b} 12 {a}"), false);

    // Each line is reordered by itself, so the first word stays on the first.
    let (mut typesetter, style) = mono();
    let text = "x سب تن";
    let layout = typesetter.layout(text, &style, Some(45.0));
    assert_eq!(seen(text, &layout), ['x', ' ', 'ب', 'س', ' ', 'ن', 'ت'].iter().collect::<String>());
}

#[test]
fn arabic_letters_join_and_pairs_are_kerned() {
    let (mut typesetter, style) = (Typesetter::default(), TextStyle::new(100.0));
    let mut width = |text| typesetter.shape(text, &style).max_width();
    // Unicode has the initial, medial and final forms of beh as characters of their own.
    assert_near(width("ببب"), width("\u{fe91}") + width("\u{fe92}") + width("\u{fe90}"));
    assert!(width("AV") < width("A") + width("V") - 3.0);
}

#[test]
fn start_and_end_follow_the_direction() {
    use TextAlign::*;
    let (mut typesetter, style) = mono();
    let cases = [
        (Start, 0.0, 70.0),
        (End, 70.0, 0.0),
        (Left, 0.0, 0.0),
        (Right, 70.0, 70.0),
        (Center, 35.0, 35.0),
    ];
    for (align, latin, arabic) in cases {
        for (text, left) in [("abc", latin), ("سبب", arabic)] {
            let layout = typesetter.layout(text, &style.clone().with_align(align), Some(100.0));
            assert_near(layout.bounds().0.x, left);
            assert_near(layout.boxes(0..text.len())[0].0.x, left);
        }
    }
}

#[test]
fn absurd_numbers_give_finite_layouts_and_lists() {
    let mut typesetter = Typesetter::default();
    let numbers = [f32::NAN, f32::INFINITY, -1.0, 0.0, 1e-30, 1e30, 1.0];
    for (odd, other) in numbers.into_iter().flat_map(|a| numbers.map(|b| (a, b))) {
        let style = TextStyle::new(odd)
            .with_line_height(other)
            .with_letter_spacing(other)
            .with_outline(TextOutline::new(Color::BLACK, other))
            .with_shadow(TextShadow::new(Color::BLACK, Vec2::splat(other)));
        let layout = typesetter.layout(". א\0\u{202e}.", &style, Some(other));
        assert!(layout.size().is_finite(), "{odd} {other}");
        let mut list = DrawList::default();
        typesetter.draw(&mut list, &layout, &Pen::new(Vec2::splat(odd), other).with_opacity(odd));
        typesetter.draw_scalable(&mut list, &layout, Vec2::splat(other));
        assert!(
            list.vertices().iter().all(|it| Vec2::from(it.position).is_finite()),
            "{odd} {other}"
        );
    }
}
