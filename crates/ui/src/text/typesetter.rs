//! The fonts, the shapings and the glyphs that are kept from one frame to the next.

use std::collections::HashMap;
use std::sync::Arc;
use std::{fmt, mem};

use windback_ids::{Ref, WeakRef};

use super::chain::Chain;
use super::glyphs::Glyphs;
use super::markup::{self, Span};
use super::shape::Shaped;
use super::{Font, ShapedText, TextLayout, TextStyle, TextWrap};

/// How many bytes of text one generation of shapings holds. A byte costs about 70 once shaped.
const GENERATION: usize = 32 << 10;

type Finder = dyn Fn(&Ref<Font>) -> Option<Font> + Send + Sync;

/// Shapes and draws text, and remembers its work. One serves a whole game.
///
/// It uses no font of the machine's and no locale, so text lays out alike everywhere.
pub struct Typesetter {
    finder: Box<Finder>,
    named: HashMap<Box<str>, Named>,
    weights: Vec<(Option<Font>, Weights)>,
    revision: u64,
    pub(super) glyphs: Glyphs,
}

struct Named {
    font: Option<Font>,
    asker: WeakRef,
    is_fresh: bool,
}

/// By weight, and by whether ligatures are on.
type Weights = HashMap<(u16, bool), Shapings>;

/// What is not asked for again within a generation is dropped.
struct Shapings {
    chain: Arc<Chain>,
    young: HashMap<Box<str>, Arc<Shaped>>,
    old: HashMap<Box<str>, Arc<Shaped>>,
    young_bytes: usize,
}

impl Typesetter {
    /// `fonts` finds the font that a style names. Where it finds none, the default is used.
    pub fn new(fonts: impl Fn(&Ref<Font>) -> Option<Font> + Send + Sync + 'static) -> Self {
        Self {
            finder: Box::new(fonts),
            named: HashMap::new(),
            weights: Vec::new(),
            revision: 0,
            glyphs: Glyphs::default(),
        }
    }

    /// Finds the fonts in use again, and forgets those that no style names any more.
    pub fn refresh(&mut self) {
        let count = self.named.len();
        self.named.retain(|name, it| {
            (mem::take(&mut it.is_fresh) || it.asker.is_alive())
                && (self.finder)(&Ref::new(&**name)) == it.font
        });
        self.revision += u64::from(self.named.len() != count);
        self.weights.retain(|it| it.0.as_ref().is_none_or(Font::is_shared));
    }

    /// It rises when [`refresh`](Self::refresh) finds a change. What was shaped before can still
    /// be drawn, but may be in an outdated font.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Chooses and places glyphs. Recent text is remembered, whatever its size and colour.
    pub fn shape(&mut self, text: &str, style: &TextStyle) -> ShapedText {
        let font = style.font.as_ref().and_then(|name| {
            let named = self.named.entry(name.name().into()).or_insert_with(|| Named {
                font: (self.finder)(name),
                asker: name.downgrade(),
                is_fresh: true,
            });
            (named.asker, named.is_fresh) = (name.downgrade(), true);
            named.font.clone()
        });
        self.shape_in(font.as_ref(), text, style)
    }

    /// As [`shape`](Self::shape), in this font or the default, whichever the style names.
    pub fn shape_in(&mut self, font: Option<&Font>, text: &str, style: &TextStyle) -> ShapedText {
        let weights = match self.weights.iter().position(|it| it.0.as_ref() == font) {
            Some(known) => &mut self.weights[known].1,
            None => &mut self.weights.push_mut((font.cloned(), Weights::new())).1,
        };
        let style = style.tamed();
        let parsed = style.markup.then(|| markup::parse(text));
        let (text, spans): (&str, &[Span]) = match &parsed {
            Some((plain, spans)) => (plain, &spans[..]),
            None => (text, &[]),
        };
        let has_tags = spans.len() > 1;
        // A ligature could not be parted where a span ends.
        let ligatures = style.letter_spacing == 0.0 && !has_tags;
        let mut shape = |text: &str, weight: u16| {
            let weight = (weight.clamp(50, 1000) + 25) / 50 * 50;
            let shapings = weights.entry((weight, ligatures)).or_insert_with(|| Shapings {
                chain: Arc::new(Chain::new(font, weight)),
                young: HashMap::new(),
                old: HashMap::new(),
                young_bytes: 0,
            });
            (shapings.chain.clone(), shapings.get(text, ligatures))
        };
        let mut plain = shape(text, style.weight);
        if has_tags {
            let has_bold = spans.iter().any(|it| it.is_bold);
            let bold = has_bold.then(|| shape(text, style.weight.max(TextStyle::BOLD)));
            plain.1 = Arc::new(Shaped::spliced([&plain, bold.as_ref().unwrap_or(&plain)], spans));
        }
        let ellipsis = (style.wrap == TextWrap::Ellipsis).then(|| shape("…", style.weight).1);
        ShapedText { chain: plain.0, shaped: plain.1, ellipsis, style }
    }

    /// Shapes text, and lays it out in a box of this width or of any.
    pub fn layout(&mut self, text: &str, style: &TextStyle, width: Option<f32>) -> TextLayout {
        self.shape(text, style).layout(width)
    }
}

impl Shapings {
    fn get(&mut self, text: &str, ligatures: bool) -> Arc<Shaped> {
        if let Some(shaped) = self.young.get(text) {
            return shaped.clone();
        }
        let shaped = self.old.remove(text);
        let shaped = shaped.unwrap_or_else(|| Arc::new(Shaped::new(&self.chain, text, ligatures)));
        if self.young_bytes > GENERATION {
            (self.old, self.young_bytes) = (mem::take(&mut self.young), 0);
        }
        self.young_bytes += text.len() + 4;
        self.young.insert(text.into(), shaped.clone());
        shaped
    }
}

/// One that has only the default font.
impl Default for Typesetter {
    fn default() -> Self {
        Self::new(|_| None)
    }
}

impl fmt::Debug for Typesetter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Typesetter").field("fonts", &self.named.keys()).finish_non_exhaustive()
    }
}
