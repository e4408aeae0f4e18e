//! The caret, the selection and the history.

use unicode_segmentation::UnicodeSegmentation;
use windback_input::{Key, RawEvent};
use windback_math::{Rng, Vec2};
use windback_ui::text::Motion::*;
use windback_ui::text::{
    Edit, EditKeys, Edited, Motion, TextEdit, TextLayout, TextStyle, Typesetter,
};

use super::mono;

/// Ten letters wide.
struct Field {
    edit: TextEdit,
    typesetter: Typesetter,
    style: TextStyle,
}

impl Field {
    fn new(text: &str) -> Self {
        let (typesetter, style) = mono();
        Self { edit: TextEdit::new(text), typesetter, style }
    }

    fn layout(&mut self) -> TextLayout {
        self.typesetter.layout(&self.edit.shown(), &self.style, Some(100.0))
    }

    fn apply(&mut self, edit: Edit) -> Edited {
        let layout = self.layout();
        self.edit.apply(edit, &layout)
    }

    /// The text afterwards, with the selection or the caret marked.
    fn then(&mut self, edit: Edit) -> String {
        self.apply(edit);
        let (text, at) = (self.edit.text(), self.edit.selection());
        let middle =
            if at.is_empty() { "|".to_owned() } else { format!("[{}]", &text[at.clone()]) };
        format!("{}{middle}{}", &text[..at.start], &text[at.end..])
    }

    fn caret(&mut self) -> [i32; 2] {
        let layout = self.layout();
        self.edit.caret(&layout).0.round().as_ivec2().into()
    }

    fn selected(&mut self) -> Vec<[i32; 2]> {
        let layout = self.layout();
        let boxes = self.edit.selection_boxes(&layout);
        boxes.iter().map(|it| [it.0.x, it.1.x].map(|x| x.round() as i32)).collect()
    }
}

fn go(motion: Motion) -> Edit {
    Edit::Move { motion, select: false }
}

fn select(motion: Motion) -> Edit {
    Edit::Move { motion, select: true }
}

fn typed(text: &str) -> Edit {
    Edit::Type(text.into())
}

fn click(x: f32, y: f32, select: bool) -> Edit {
    Edit::Click { at: Vec2::new(x, y), select }
}

#[test]
fn the_caret_moves_and_deletes_by_grapheme_and_by_word() {
    let mut field = Field::new("it's, e\u{301}👨‍👩‍👧");
    assert_eq!(field.then(Edit::Delete(Back)), "it's, e\u{301}|");
    assert_eq!(field.then(go(Left)), "it's, |e\u{301}");
    assert_eq!(field.then(go(WordLeft)), "|it's, e\u{301}");
    assert_eq!(field.then(select(WordRight)), "[it's], e\u{301}");
    assert_eq!(field.then(go(Right)), "it's|, e\u{301}");
    assert_eq!(field.then(Edit::Delete(WordForward)), "it's|");
    assert_eq!(field.then(Edit::SelectWord { at: Vec2::new(38.0, 5.0) }), "[it's]");
    assert!(field.apply(Edit::Delete(Back)).changed && !field.apply(Edit::Delete(Back)).changed);
}

#[test]
fn the_caret_stops_inside_a_ligature() {
    let mut field = Field::new("fi");
    field.style.font = None;
    let width = field.layout().size().x;
    assert_eq!(field.then(go(Left)), "f|i");
    assert_eq!(field.caret()[0], (width / 2.0).round() as i32);
}

#[test]
fn arrows_go_the_way_that_they_point_through_mixed_directions() {
    for (text, left) in [("ab سبت cd", 0), ("سب abc تن", 10)] {
        let mut field = Field::new(text);
        field.apply(click(-50.0, 5.0, false));
        let mut walk = |motion| [(); 10].map(|()| (field.caret()[0], field.apply(go(motion))).0);
        assert_eq!(walk(Right), std::array::from_fn(|it| left + 10 * it as i32));
        assert_eq!(walk(Left), std::array::from_fn(|it| left + 90 - 10 * it as i32));
    }
}

#[test]
fn a_selection_across_a_change_of_direction_is_in_two_parts() {
    let mut field = Field::new("ab سبت cd");
    field.apply(click(11.0, 5.0, false));
    // The Arabic lies from 30 to 60, with its first letter at the right.
    assert_eq!(field.then(click(52.0, 5.0, true)), "a[b س]بت cd");
    assert_eq!(field.selected(), [[10, 30], [50, 60]]);
    assert_eq!(field.caret(), [50, 0]);
}

#[test]
fn lines_have_ends_of_their_own_and_a_column_is_kept() {
    let mut field = Field::new("abcdefgh ij\nklmnopqr");
    assert_eq!(field.then(go(Up)), "abcdefgh ij|\nklmnopqr");
    assert_eq!(field.then(go(Up)), "abcdefgh| ij\nklmnopqr");
    assert_eq!(
        (field.then(go(LineEnd)), field.caret()),
        ("abcdefgh |ij\nklmnopqr".into(), [90, 0])
    );
    field.apply(go(Right));
    assert_eq!(field.caret(), [0, 20]);
    field.apply(go(Down));
    assert_eq!(field.then(Edit::Delete(Back)), "abcdefgh ij|klmnopqr");
    assert_eq!(field.then(select(LineStart)), "abcdefgh [ij]klmnopqr");
}

#[test]
fn undo_takes_back_a_word_of_typing_or_one_paste() {
    let mut field = Field::new("");
    "go on".chars().for_each(|it| _ = field.apply(typed(&it.to_string())));
    field.apply(select(WordLeft));
    assert_eq!(field.apply(Edit::Cut).copied.as_deref(), Some("on"));
    assert_eq!(field.then(Edit::Paste("a\r\nb\u{7}".into())), "go a b|");
    let undone = [(); 5].map(|()| field.then(Edit::Undo));
    assert_eq!(undone, ["go |", "go [on]", "go |", "|", "|"]);
    assert_eq!(field.then(Edit::Redo), "go |");
    field.apply(typed("x"));
    assert!(!field.apply(Edit::Redo).changed);
}

#[test]
fn the_maximum_length_counts_graphemes() {
    let mut field = Field::new("ab");
    field.edit.set_max_length(Some(4));
    assert_eq!(field.then(Edit::Paste("éeio".into())), "abée|");
    assert!(!field.apply(typed("x")).changed);
    assert_eq!(field.then(typed("\u{301}")), "abée\u{301}|");
    field.apply(go(Start));
    field.apply(select(Right));
    assert_eq!(field.then(typed("xyz")), "x|bée\u{301}");
}

#[test]
fn a_masked_text_gives_away_nothing_but_its_length() {
    let mut field = Field::new("e\u{301} אב");
    field.edit.set_masked(true);
    assert_eq!(field.edit.shown(), "••••");
    assert_eq!(field.then(click(9.0, 5.0, false)), "e\u{301}| אב");
    field.apply(select(WordRight));
    assert_eq!(field.selected(), [[10, 40]]);
    assert_eq!(
        [Edit::Copy, Edit::Cut].map(|it| field.apply(it)),
        [(); 2].map(|()| Edited::default())
    );
}

#[test]
fn composed_text_is_shown_at_the_caret_until_it_is_typed() {
    let mut field = Field::new("ab");
    field.apply(go(Left));
    assert!(!field.apply(Edit::Compose("ni".into())).changed);
    assert_eq!(field.then(Edit::Delete(Back)), "a|b");
    assert_eq!((field.edit.shown().into_owned(), field.caret()), ("anib".into(), [30, 0]));
    let layout = field.layout();
    assert_eq!(field.edit.composing_boxes(&layout), layout.boxes(1..3));
    assert_eq!(field.then(typed("你")), "a你|b");
    assert_eq!(field.edit.shown(), "a你b");
}

#[test]
fn keys_mean_what_they_usually_do() {
    let mut keys = EditKeys::default();
    let mut press = |key| keys.read(&RawEvent::Key { key, pressed: true });
    assert_eq!(press(Key::Backspace), Some(Edit::Delete(Back)));
    assert_eq!([Key::ControlLeft, Key::ShiftRight, Key::Enter].map(&mut press), [None, None, None]);
    assert_eq!(press(Key::ArrowLeft), Some(select(WordLeft)));
    assert_eq!(keys.read(&RawEvent::Shortcut { letter: 'z' }), Some(Edit::Redo));
    keys.read(&RawEvent::FocusLost);
    assert_eq!(keys.read(&RawEvent::Shortcut { letter: 'z' }), Some(Edit::Undo));
    assert_eq!(keys.read(&RawEvent::Key { key: Key::Home, pressed: false }), None);
}

#[test]
fn any_edits_keep_the_selection_on_graphemes_and_can_be_undone() {
    let pieces = ["a", "fi ", "\u{301}", "لا", "אב", "\n", "🇫", "\u{200d}", "\u{202e}", "\t", ""];
    let motions = [Left, Right, WordLeft, WordRight, Up, Down, LineStart, LineEnd, Back, Forward];
    let mut field = Field::new("");
    for seed in 0..20 {
        let mut rng = Rng::new(seed);
        field.edit = TextEdit::new("start");
        field.edit.set_multiline(seed % 2 == 0);
        field.edit.set_masked(seed % 5 == 0);
        let stale = field.layout();
        for _ in 0..90 {
            let (piece, motion) =
                (pieces[rng.below(pieces.len())], motions[rng.below(motions.len())]);
            let at = Vec2::new(rng.below(120) as f32, rng.below(60) as f32);
            let edits = [
                typed(piece),
                typed(piece),
                go(motion),
                select(motion),
                Edit::Delete(motion),
                click(at.x, at.y, true),
                Edit::SelectWord { at },
                Edit::Compose(piece.into()),
                Edit::Undo,
            ];
            let edit = edits[rng.below(edits.len())].clone();
            if rng.below(8) == 0 {
                field.edit.apply(edit, &stale)
            } else {
                field.apply(edit)
            };
            let (text, at) = (field.edit.text(), field.edit.selection());
            let is_boundary =
                |at| at == text.len() || text.grapheme_indices(true).any(|it| it.0 == at);
            assert!(is_boundary(at.start) && is_boundary(at.end), "{text:?} {at:?}");
            assert!(field.caret()[1] < field.layout().size().y as i32);
        }
        field.apply(Edit::Compose(String::new()));
        while field.apply(Edit::Undo).changed {}
        assert_eq!(field.edit.text(), "start");
    }
}
