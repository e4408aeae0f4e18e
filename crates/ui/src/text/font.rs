//! Font files, checked once so that whatever is wrong with one is said with its name.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use cosmic_text::skrifa::attribute::Style;
use cosmic_text::skrifa::raw::tables::cmap::CmapSubtable;
use cosmic_text::skrifa::raw::{FileRef, ReadError, TableProvider};
use cosmic_text::skrifa::{FontRef, MetadataProvider, Tag};

/// The faces of a typeface, and the fonts to turn to for what it lacks. Clones share their data,
/// and are equal. The default is DejaVu Sans, regular and bold, which every font ends in.
#[derive(Clone, Debug, PartialEq)]
pub struct Font {
    /// The typeface first, then its fallbacks. None is empty.
    families: Arc<[Vec<Face>]>,
}

/// Why a file is not a [`Font`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {fault}")]
#[non_exhaustive]
pub struct FontError {
    /// The name that it was given.
    pub file: String,
    /// What is wrong with it.
    pub fault: FontFault,
}

/// What is wrong with a font's file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FontFault {
    /// It has no bytes.
    #[error("the font's file is empty")]
    Empty,
    /// It is some other kind of file.
    #[error("this is not a TrueType or OpenType font")]
    Foreign,
    /// It is WOFF or WOFF2.
    #[error("this is a compressed web font (WOFF); use its .ttf or .otf")]
    WebFont,
    /// It ends too soon.
    #[error("the font is cut off: it ends at byte {length}, before the end of its {part}")]
    CutOff {
        /// The bytes that it has.
        length: usize,
        /// The first thing that does not fit in them.
        part: String,
    },
    /// A table that every font needs is missing or makes no sense.
    #[error("the font is damaged: its \"{table}\" table {problem}")]
    Damaged {
        /// The table's tag.
        table: &'static str,
        /// What is wrong with it.
        problem: &'static str,
    },
}

pub(super) type Bytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// One weight of a typeface, or a range of them if it is variable.
#[derive(Clone)]
pub(super) struct Face {
    pub(super) file: Arc<str>,
    pub(super) bytes: Bytes,
    /// Its place in a collection.
    pub(super) index: u32,
    pub(super) weights: RangeInclusive<u16>,
    is_slanted: bool,
}

impl Font {
    /// Reads a TrueType or OpenType font, or a collection of faces. `file` is its name in errors.
    pub fn from_bytes(file: &str, bytes: impl Into<Vec<u8>>) -> Result<Self, FontError> {
        let faces = faces(file, Arc::new(bytes.into()));
        let faces = faces.map_err(|fault| FontError { file: file.to_owned(), fault })?;
        Ok(Self { families: Arc::new([faces]) })
    }

    /// Whether a path ends as that of a font's file does.
    pub fn is_font_path(path: &str) -> bool {
        let path = path.to_lowercase();
        [".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"].iter().any(|it| path.ends_with(it))
    }

    /// Adds the faces of `other` to this typeface, as a bold file is added to a regular one.
    #[must_use]
    pub fn with_faces(&self, other: &Self) -> Self {
        let mut families = self.families.to_vec();
        families[0].extend_from_slice(&other.families[0]);
        families.extend_from_slice(&other.families[1..]);
        Self { families: families.into() }
    }

    /// Turns to `other` for characters that this font, and its fallbacks so far, do not have.
    #[must_use]
    pub fn with_fallback(&self, other: &Self) -> Self {
        Self { families: self.families.iter().chain(&*other.families).cloned().collect() }
    }

    /// Whether a clone of it exists.
    pub(super) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.families) > 1
    }

    /// The face of each family that is nearest to `weight`, upright if there is one.
    pub(super) fn faces(&self, weight: u16) -> impl Iterator<Item = &Face> {
        let gap = move |face: &&Face| {
            let nearest = weight.clamp(*face.weights.start(), *face.weights.end());
            (face.is_slanted, nearest.abs_diff(weight))
        };
        self.families.iter().filter_map(move |faces| faces.iter().min_by_key(gap))
    }
}

impl Default for Font {
    fn default() -> Self {
        // The linker drops the faces whose functions are not called.
        let faces = [(dejavu::sans::regular(), 400), (dejavu::sans::bold(), 700)];
        let faces = faces.map(|(bytes, weight)| Face {
            file: "DejaVu Sans".into(),
            bytes: Arc::new(bytes),
            index: 0,
            weights: weight..=weight,
            is_slanted: false,
        });
        Self { families: Arc::new([faces.into()]) }
    }
}

impl PartialEq for Face {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq((*self.bytes).as_ref(), (*other.bytes).as_ref()) && self.index == other.index
    }
}

impl fmt::Debug for Face {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{} {:?}", self.file, self.index, self.weights)
    }
}

fn faces(file: &str, bytes: Bytes) -> Result<Vec<Face>, FontFault> {
    let data = (*bytes).as_ref();
    match data.first_chunk::<4>() {
        None if data.is_empty() => return Err(FontFault::Empty),
        Some(b"wOFF" | b"wOF2") => return Err(FontFault::WebFont),
        Some(b"\0\x01\0\0" | b"OTTO" | b"true" | b"ttcf") => {}
        _ => return Err(FontFault::Foreign),
    }
    let cut_off = |part: String| FontFault::CutOff { length: data.len(), part };
    let unlisted = |error| match error {
        ReadError::OutOfBounds => cut_off("list of tables".to_owned()),
        _ => FontFault::Foreign,
    };
    let count = match FileRef::new(data).map_err(unlisted)? {
        FileRef::Font(_) => 1,
        FileRef::Collection(collection) => collection.len().max(1),
    };
    let face = |index| {
        let font = FontRef::from_index(data, index).map_err(unlisted)?;
        let tables = font.table_directory.table_records();
        if tables.len() < usize::from(font.table_directory.num_tables()) {
            return Err(unlisted(ReadError::OutOfBounds));
        }
        for table in tables {
            if u64::from(table.offset()) + u64::from(table.length()) > data.len() as u64 {
                return Err(cut_off(format!("\"{}\" table", table.tag())));
            }
        }
        check(&font)?;
        let attributes = font.attributes();
        let (light, heavy) = match font.axes().get_by_tag(Tag::new(b"wght")) {
            Some(axis) => (axis.min_value() as u16, axis.max_value() as u16),
            None => (attributes.weight.value() as u16, attributes.weight.value() as u16),
        };
        if light > heavy {
            return Err(FontFault::Damaged { table: "fvar", problem: "has no range of weights" });
        }
        let is_slanted = attributes.style != Style::Normal;
        let (file, bytes) = (file.into(), bytes.clone());
        Ok(Face { file, bytes, index, weights: light..=heavy, is_slanted })
    };
    (0..count).map(face).collect()
}

/// Checks what the shaper and the rasteriser take on trust.
fn check(font: &FontRef<'_>) -> Result<(), FontFault> {
    let require = |holds: bool, table, problem| match holds {
        true => Ok(()),
        false => Err(FontFault::Damaged { table, problem }),
    };
    let unread = |table| {
        move |error| match error {
            ReadError::TableIsMissing(_) => FontFault::Damaged { table, problem: "is missing" },
            _ => FontFault::Damaged { table, problem: "cannot be read" },
        }
    };
    let has = |tag: &[u8; 4]| font.table_data(Tag::new(tag)).is_some();

    let head = font.head().map_err(unread("head"))?;
    require(head.magic_number() == 0x5f0f_3cf5, "head", "has the wrong signature")?;
    require((16..=16384).contains(&head.units_per_em()), "head", "has an impossible em")?;
    let glyphs = font.maxp().map_err(unread("maxp"))?.num_glyphs();
    require(glyphs > 0, "maxp", "counts no glyph")?;
    let widths = font.hhea().map_err(unread("hhea"))?.number_of_h_metrics();
    require(widths > 0, "hhea", "counts no width")?;
    font.hmtx().map_err(unread("hmtx"))?;

    let cmap = font.cmap().map_err(unread("cmap"))?;
    require(font.charmap().has_map(), "cmap", "maps no character")?;
    for record in cmap.encoding_records() {
        let last = match record.subtable(cmap.offset_data()) {
            Ok(CmapSubtable::Format12(table)) => (table.groups().iter())
                .map(|it| {
                    let count = it.end_char_code().saturating_sub(it.start_char_code());
                    it.start_glyph_id().saturating_add(count)
                })
                .max(),
            Ok(CmapSubtable::Format13(table)) => {
                table.groups().iter().map(|it| it.glyph_id()).max()
            }
            _ => None,
        };
        require(last.unwrap_or(0) <= 0xffff, "cmap", "names glyphs that cannot exist")?;
    }

    if has(b"glyf") {
        let loca = font.loca(None).map_err(unread("loca"))?;
        require(loca.len() >= usize::from(glyphs), "loca", "is too short for its glyphs")?;
        require(loca.all_offsets_are_ascending(), "loca", "is out of order")
    } else if has(b"CFF ") {
        require(font.outline_glyphs().format().is_some(), "CFF ", "cannot be read")
    } else {
        require([b"CFF2", b"CBDT", b"sbix"].into_iter().any(has), "glyf", "is missing")
    }
}
