//! Tags that make part of a text bold or give it a colour.

use windback_math::Color;

/// How the text looks from a byte on, until the next.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    pub(super) start: usize,
    pub(super) is_bold: bool,
    pub(super) color: Option<Color>,
}

/// The text without its tags, and its spans, of which the first starts at 0. What is not a tag, or
/// closes none, stays as it was typed, where its author will see it.
pub(super) fn parse(mut rest: &str) -> (String, Vec<Span>) {
    let (mut plain, mut spans) = (String::with_capacity(rest.len()), vec![Span::default()]);
    let (mut bolds, mut colors) = (0_usize, Vec::new());
    while let Some((before, after)) = rest.split_once('[') {
        plain.push_str(before);
        let end = after.find(['[', ']']).filter(|&end| after[end..].starts_with(']'));
        let tag = end.map_or("", |end| &after[..end]);
        match (tag, tag.strip_prefix("color=").and_then(|it| it.parse::<Color>().ok())) {
            ("b", _) => bolds += 1,
            ("/b", _) if bolds > 0 => bolds -= 1,
            (_, Some(color)) => colors.push(color),
            ("/color", _) if !colors.is_empty() => _ = colors.pop(),
            _ => {
                plain.push('[');
                rest = after.strip_prefix('[').unwrap_or(after);
                continue;
            }
        }
        spans.push(Span { start: plain.len(), is_bold: bolds > 0, color: colors.last().copied() });
        rest = &after[tag.len() + 1..];
    }
    plain.push_str(rest);
    (plain, spans)
}
