//! Text as graphemes with their glyphs, in ems, so that one shaping serves every size and width.

use std::ops::Range;
use std::sync::Arc;

use cosmic_text::{
    Attrs, AttrsList, Family, FeatureTag, FontFeatures, ShapeGlyph, ShapeLine, Shaping,
};
use unicode_segmentation::UnicodeSegmentation;
use windback_math::{Color, Vec2};

use super::chain::{Chain, FAMILY, LAST_RESORT};
use super::markup::Span;
use super::style::within;

/// Spaces from one tab stop to the next.
const TAB: u16 = 4;

#[derive(Debug, Default)]
pub(super) struct Shaped {
    /// Never empty.
    pub(super) paragraphs: Vec<Paragraph>,
    /// In the order of the text.
    pub(super) cells: Vec<Cell>,
    pub(super) glyphs: Vec<Glyph>,
    /// Empty unless it has tags.
    pub(super) inks: Vec<Ink>,
}

/// What the glyphs of one span are drawn with.
#[derive(Clone, Debug)]
pub(super) struct Ink {
    pub(super) chain: Arc<Chain>,
    pub(super) color: Option<Color>,
}

#[derive(Clone, Debug)]
pub(super) struct Paragraph {
    pub(super) bytes: Range<usize>,
    pub(super) cells: Range<usize>,
    pub(super) is_rtl: bool,
}

/// A grapheme. Those of a ligature share its width, and the first has its glyph.
#[derive(Clone, Debug, Default)]
pub(super) struct Cell {
    pub(super) bytes: Range<usize>,
    pub(super) glyphs: Range<usize>,
    pub(super) advance: f32,
    /// Its depth of bidirectional embedding: odd runs from right to left.
    pub(super) level: u8,
    /// White space that may hang past the end of a line.
    pub(super) is_blank: bool,
    pub(super) may_start_line: bool,
    /// It shares a glyph with the cell before.
    pub(super) is_joined: bool,
    pub(super) takes_spacing: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Glyph {
    /// Its face's place in the chain.
    pub(super) link: u16,
    pub(super) id: u16,
    /// Its place among the inks, if there are any. The first is that of the style itself.
    pub(super) ink: u32,
    /// From the left of its cell on the baseline, with Y down.
    pub(super) at: Vec2,
}

impl Shaped {
    pub(super) fn new(chain: &Chain, text: &str, ligatures: bool) -> Self {
        let mut features = FontFeatures::new();
        if !ligatures {
            features.disable(FeatureTag::STANDARD_LIGATURES);
        }
        let attrs = Attrs::new().weight(chain.weight).font_features(features);
        let families =
            [FAMILY, LAST_RESORT].map(|it| AttrsList::new(&attrs.clone().family(Family::Name(it))));
        let mut shaped = Self::default();
        for bytes in paragraphs(text) {
            let (first, part) = (shaped.cells.len(), &text[bytes.clone()]);
            let cells = part.grapheme_indices(true).map(|(at, it)| Cell::new(bytes.start + at, it));
            shaped.cells.extend(cells);
            let line = families.iter().find_map(|attrs| {
                chain.with(|fonts| ShapeLine::new(fonts, part, attrs, Shaping::Advanced, TAB))
            });
            if let Some(line) = &line {
                shaped.take(chain, line, bytes.start, first);
            }
            let is_rtl = line.is_some_and(|it| it.rtl);
            shaped.paragraphs.push(Paragraph { bytes, cells: first..shaped.cells.len(), is_rtl });
        }
        shaped
    }

    /// Takes each grapheme from the plain or from the bold shaping of one text, as its span says.
    /// Both are of the whole text, so letters join and directions hold across spans.
    pub(super) fn spliced(weights: [&(Arc<Chain>, Arc<Self>); 2], spans: &[Span]) -> Self {
        let weight = |span: &Span| weights[usize::from(span.is_bold)];
        let inks = spans.iter().map(|it| Ink { chain: weight(it).0.clone(), color: it.color });
        let paragraphs = weights[0].1.paragraphs.clone();
        let mut spliced = Self { paragraphs, inks: inks.collect(), ..Self::default() };
        let mut ink = 0;
        for (at, plain) in weights[0].1.cells.iter().enumerate() {
            // Graphemes that share a glyph stay together.
            if weights.iter().all(|it| !it.1.cells[at].is_joined) {
                ink = spans.partition_point(|it| it.start <= plain.bytes.start) - 1;
            }
            let source = &weight(&spans[ink]).1;
            let (cell, first) = (&source.cells[at], spliced.glyphs.len());
            let glyphs = source.glyphs[cell.glyphs.clone()].iter();
            spliced.glyphs.extend(glyphs.map(|it| Glyph { ink: ink as u32, ..*it }));
            spliced.cells.push(Cell { glyphs: first..spliced.glyphs.len(), ..cell.clone() });
        }
        spliced
    }

    /// Deals out the glyphs of the paragraph that starts at byte `base` and at cell `first`.
    fn take(&mut self, chain: &Chain, line: &ShapeLine, base: usize, first: usize) {
        let cells = &mut self.cells[first..];
        let starts: Vec<usize> = cells.iter().map(|it| it.bytes.start - base).collect();
        let cell_of = |byte: usize| starts.partition_point(|&it| it <= byte).saturating_sub(1);
        let mut dealt = Vec::with_capacity(cells.len());
        cells.iter_mut().for_each(|it| it.level = u8::from(line.rtl));
        for span in &line.spans {
            let span_start = span.words.iter().flat_map(|it| &it.glyphs).map(|it| it.start).min();
            for word in &span.words {
                let mut glyphs: Vec<&ShapeGlyph> = word.glyphs.iter().collect();
                if line.rtl {
                    glyphs.reverse();
                }
                let Some(start) = glyphs.iter().map(|it| it.start).min() else { continue };
                // A change of direction starts a word too, but is no place to break.
                let head = cell_of(start);
                let follows_blank = head > 0 && cells[head - 1].is_blank;
                cells[head].may_start_line |= starts[head] == start
                    && !cells[head].is_blank
                    && (follows_blank || Some(start) != span_start);

                for cluster in glyphs.chunk_by(|a, b| cell_of(a.start) == cell_of(b.start)) {
                    let head = cell_of(cluster[0].start);
                    let end = cluster.iter().map(|it| it.end).max().unwrap_or(0);
                    let tail = cell_of(end.saturating_sub(1)).max(head);
                    let (from, mut pen) = (dealt.len(), 0.0);
                    for glyph in cluster {
                        let link = chain.links.iter().position(|it| it.id == glyph.font_id);
                        let link = link.unwrap_or(0);
                        let bolder = chain.links[link].embolden;
                        let offset = Vec2::new(glyph.x_offset + bolder, -glyph.y_offset);
                        let at = offset.map(|it| within(it, -8.0, 8.0))
                            + Vec2::X * (cells[head].advance + pen);
                        let (link, id) = (link as u16, glyph.glyph_id);
                        dealt.push((head, Glyph { link, id, ink: 0, at }));
                        let advance = within(glyph.x_advance, 0.0, 16.0);
                        pen += if advance > 0.0 { advance + 2.0 * bolder } else { 0.0 };
                    }
                    let share = pen / (tail - head + 1) as f32;
                    if span.level.is_rtl() {
                        dealt[from..].iter_mut().for_each(|it| it.1.at.x -= pen - share);
                    }
                    for (place, cell) in cells[head..=tail].iter_mut().enumerate() {
                        cell.advance += share;
                        cell.level = span.level.number();
                        cell.is_joined |= place > 0;
                        cell.takes_spacing &= head == tail && pen > 0.0;
                    }
                }
            }
        }
        dealt.sort_by_key(|it| it.0);
        for group in dealt.chunk_by(|a, b| a.0 == b.0) {
            let start = self.glyphs.len();
            self.glyphs.extend(group.iter().map(|it| it.1));
            cells[group[0].0].glyphs = start..self.glyphs.len();
        }
    }
}

impl Cell {
    fn new(start: usize, grapheme: &str) -> Self {
        let is_blank =
            |it: char| it.is_whitespace() && !matches!(it, '\u{a0}' | '\u{2007}' | '\u{202f}');
        // Arabic and its neighbours, the scripts of India, and Mongolian.
        let is_cursive = |it| matches!(it, '\u{600}'..='\u{a7f}' | '\u{1800}'..='\u{18af}');
        Self {
            bytes: start..start + grapheme.len(),
            is_blank: grapheme.chars().all(is_blank),
            takes_spacing: !grapheme.starts_with(is_cursive),
            ..Self::default()
        }
    }
}

/// Whether a character ends a paragraph. The shaper must see none of these.
pub(super) fn is_line_break(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn paragraphs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let start = next?;
        let found = text[start..].match_indices(is_line_break).next();
        let end = found.map_or(text.len(), |it| start + it.0);
        next = found.map(|it| end + if text[end..].starts_with("\r\n") { 2 } else { it.1.len() });
        Some(start..end)
    })
}
