//! Breaks nested brackets into lines.

const WIDTH: usize = 100;
const INDENT: &str = "    ";

pub(crate) enum Piece {
    Atom(String),
    /// Each item has what goes before it, such as its key.
    Group {
        open: String,
        items: Vec<(String, Piece)>,
        close: char,
    },
}

impl Piece {
    /// What is left of `room` after it, if it fits on one line.
    fn fit(&self, room: usize) -> Option<usize> {
        match self {
            Self::Atom(text) => room.checked_sub(text.len()),
            Self::Group { open, items, .. } => {
                items.iter().try_fold(room.checked_sub(open.len())?, |room, (key, item)| {
                    item.fit(room.checked_sub(key.len() + 2)?)
                })
            }
        }
    }

    /// `taken` is how much of the line is already used.
    pub(crate) fn print(&self, out: &mut String, depth: usize, taken: usize, trailing_comma: bool) {
        let (open, items, close) = match self {
            Self::Atom(text) => return out.push_str(text),
            Self::Group { open, items, close } => (open, items, *close),
        };
        let broken = !items.is_empty() && self.fit(WIDTH.saturating_sub(taken)).is_none();
        let new_line = |out: &mut String, depth| {
            out.extend(std::iter::once("\n").chain(std::iter::repeat_n(INDENT, depth)))
        };
        out.push_str(open);
        for (index, (key, item)) in items.iter().enumerate() {
            if index > 0 {
                out.push_str(if broken { "," } else { ", " });
            }
            if broken {
                new_line(out, depth + 1);
            }
            out.push_str(key);
            let taken = if broken { (depth + 1) * INDENT.len() + key.len() } else { 0 };
            item.print(out, depth + 1, taken, trailing_comma);
        }
        if broken {
            out.extend(trailing_comma.then_some(','));
            new_line(out, depth);
        }
        out.push(close);
    }
}
