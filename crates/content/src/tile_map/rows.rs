//! The symbols of a tile map. Copies share every row that neither has changed.

use std::sync::Arc;

/// From the top down, as a file lists them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Rows(pub(super) Arc<Vec<Row>>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Row(Arc<Line>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Line {
    text: String,
    /// The same symbols, if some take more than a byte.
    wide: Vec<char>,
}

impl Row {
    pub(super) fn new(text: String) -> Self {
        let wide = if text.is_ascii() { Vec::new() } else { text.chars().collect() };
        Self(Arc::new(Line { text, wide }))
    }

    pub(super) fn text(&self) -> &str {
        &self.0.text
    }

    pub(super) fn len(&self) -> usize {
        if self.0.wide.is_empty() { self.0.text.len() } else { self.0.wide.len() }
    }

    #[inline]
    pub(super) fn get(&self, column: usize) -> Option<char> {
        match &*self.0 {
            Line { text, wide } if wide.is_empty() => {
                Some(char::from(*text.as_bytes().get(column)?))
            }
            Line { wide, .. } => wide.get(column).copied(),
        }
    }

    /// A row that is too short is filled up with `blank`.
    pub(super) fn set(&mut self, column: usize, symbol: char, blank: char) {
        if self.0.wide.is_empty() && symbol.is_ascii() && column < self.len() {
            let text = &mut Arc::make_mut(&mut self.0).text;
            return text.replace_range(column..=column, symbol.encode_utf8(&mut [0; 4]));
        }
        let symbols = (0..self.len().max(column + 1))
            .map(|at| if at == column { symbol } else { self.get(at).unwrap_or(blank) });
        *self = Self::new(symbols.collect());
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.text() == other.text()
    }
}

/// Seen as a list of strings.
#[cfg(feature = "reflect")]
mod reflected {
    use std::sync::Arc;

    use windback_reflect::{Kind, Leaf, List, Reflect, Scalar, TypeInfo, View, ViewMut};

    use super::{Row, Rows};

    impl Reflect for Rows {
        fn type_info() -> &'static TypeInfo {
            const { &TypeInfo::new::<Self>("Vec", Kind::List(&Row::type_info)) }
        }

        fn initial() -> Self {
            Self::default()
        }

        fn info(&self) -> &'static TypeInfo {
            Self::type_info()
        }

        fn view(&self) -> View<'_> {
            View::List(&*self.0)
        }

        fn view_mut(&mut self) -> ViewMut<'_> {
            ViewMut::List(Arc::make_mut(&mut self.0) as &mut dyn List)
        }
    }

    impl Reflect for Row {
        fn type_info() -> &'static TypeInfo {
            const { &TypeInfo::new::<Self>("String", Kind::Text) }
        }

        fn initial() -> Self {
            Self::default()
        }

        fn info(&self) -> &'static TypeInfo {
            Self::type_info()
        }

        fn view(&self) -> View<'_> {
            View::Scalar(Scalar::Text(self.text()))
        }

        fn view_mut(&mut self) -> ViewMut<'_> {
            ViewMut::Scalar(self)
        }
    }

    impl Leaf for Row {
        fn set(&mut self, value: Scalar<'_>) -> bool {
            let Scalar::Text(text) = value else { return false };
            *self = Self::new(text.to_owned());
            true
        }
    }
}
