//! A theme's styles, laid over each other once for each kind of widget and name.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use windback_math::Vec2;

use super::{Look, Style, Theme, standard};
use crate::Edges;
use crate::text::TextStyle;

#[derive(Clone, Copy)]
pub(crate) enum Part {
    Body,
    /// A slider's or a scroll bar's track, or a checkbox's box.
    Track,
    /// What is filled, ticked or selected.
    Fill,
    /// A slider's or a scroll bar's thumb, or the caret.
    Thumb,
    /// A field's placeholder.
    Hint,
    Ring,
}

const SUFFIXES: [&str; 6] = ["", ".track", ".fill", ".thumb", ".hint", ".ring"];

#[derive(Clone, Copy, Default)]
pub(crate) struct State {
    pub(crate) hover: bool,
    pub(crate) pressed: bool,
    pub(crate) focused: bool,
    pub(crate) disabled: bool,
}

impl State {
    const COUNT: usize = 7;

    fn index(self) -> usize {
        let touch = if self.pressed { 2 } else { usize::from(self.hover) };
        if self.disabled { 6 } else { touch + 3 * usize::from(self.focused) }
    }

    fn looks(index: usize, style: &Style) -> impl Iterator<Item = &Look> {
        let looks = [
            (true, &style.normal),
            (!index.is_multiple_of(3), &style.hover),
            (index / 3 == 1, &style.focused),
            (index % 3 == 2, &style.pressed),
            (index == 6, &style.disabled),
        ];
        looks.into_iter().filter(|it| it.0).map(|it| it.1)
    }
}

/// All that a theme says of one widget.
#[derive(Default)]
pub(crate) struct Skin {
    pub(crate) text: TextStyle,
    parts: [Piece; SUFFIXES.len()],
}

#[derive(Default)]
struct Piece {
    padding: Edges,
    size: Vec2,
    looks: [Look; State::COUNT],
}

impl Skin {
    pub(crate) fn look(&self, part: Part, state: State) -> &Look {
        &self.parts[part as usize].looks[state.index()]
    }

    pub(crate) fn size(&self, part: Part) -> Vec2 {
        self.parts[part as usize].size
    }

    pub(crate) fn padding(&self, part: Part) -> Edges {
        self.parts[part as usize].padding
    }

    pub(crate) fn looks(&self) -> impl Iterator<Item = &Look> {
        self.parts.iter().flat_map(|piece| &piece.looks)
    }
}

/// A theme, made ready for use.
pub(crate) struct Sheet {
    pub(crate) theme: Arc<Theme>,
    standard: BTreeMap<&'static str, Style>,
    /// By kind, and then by name.
    skins: Mutex<BTreeMap<&'static str, BTreeMap<String, Arc<Skin>>>>,
}

impl Sheet {
    pub(crate) fn new(theme: Arc<Theme>) -> Self {
        Self { standard: standard::styles(&theme), theme, skins: Mutex::default() }
    }

    pub(crate) fn skin(&self, kind: &'static str, name: &str) -> Arc<Skin> {
        let mut skins = self.skins.lock().unwrap_or_else(PoisonError::into_inner);
        let named = skins.entry(kind).or_default();
        named.get(name).cloned().unwrap_or_else(|| {
            let skin = Arc::new(self.make(kind, name));
            named.insert(name.to_owned(), skin.clone());
            skin
        })
    }

    fn named<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Style> + use<'a> {
        self.standard.get(name).into_iter().chain(self.theme.styles.get(name))
    }

    fn make(&self, kind: &str, name: &str) -> Skin {
        let mut skin = Skin { text: TextStyle::new(self.theme.font_size), ..Skin::default() };
        skin.text.font.clone_from(&self.theme.font);
        let mut is_known = name.is_empty();
        for (piece, suffix) in skin.parts.iter_mut().zip(SUFFIXES) {
            let own = || self.named(&format!("{name}{suffix}")).filter(|_| !name.is_empty());
            is_known |= own().next().is_some();
            let common = self.named("ring").filter(|_| suffix == ".ring");
            for style in common.chain(self.named(&format!("{kind}{suffix}"))).chain(own()) {
                piece.padding = style.padding.unwrap_or(piece.padding);
                piece.size = style.size.unwrap_or(piece.size);
                for (index, look) in piece.looks.iter_mut().enumerate() {
                    State::looks(index, style).for_each(|over| look.cover(over));
                }
                if suffix.is_empty() {
                    cover_text(&mut skin.text, style);
                }
            }
        }
        if !is_known {
            let all = self.standard.keys().copied().chain(self.theme.styles.keys().map(|it| &**it));
            let known: Vec<_> = all.filter(|name| !name.contains('.')).collect();
            tracing::warn!("a {kind} names the style {name:?}, but its theme has only {known:?}");
        }
        skin
    }
}

fn cover_text(text: &mut TextStyle, style: &Style) {
    text.font = style.font.clone().or(text.font.take());
    text.size = style.font_size.unwrap_or(text.size);
    text.weight = style.weight.unwrap_or(text.weight);
    text.letter_spacing = style.letter_spacing.unwrap_or(text.letter_spacing);
    text.align = style.align.unwrap_or(text.align);
    text.wrap = style.wrap.unwrap_or(text.wrap);
    text.outline = style.text_outline.or(text.outline);
    text.shadow = style.text_shadow.or(text.shadow);
}
