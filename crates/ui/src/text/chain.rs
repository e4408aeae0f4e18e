//! The faces that one font comes to at one weight, in the order in which they are tried.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use cosmic_text::fontdb::{Database, FaceInfo, ID, Language, Source};
use cosmic_text::{FontSystem, Stretch, Style, Weight};

use super::Font;
use super::font::Face;

/// The family name that every face of a chain goes by.
pub(super) const FAMILY: &str = "chain";
/// A further name of its last face, which is the default font's.
pub(super) const LAST_RESORT: &str = "default";

/// How far each edge of a glyph is moved out where a font has no bold face, in ems.
const EMBOLDEN: f32 = 0.02;

/// Each has a font system to itself, whose faces all claim one name and weight. So the order of
/// fallback is the order of the faces, and owes nothing to the platform or its locale.
#[derive(Debug)]
pub(super) struct Chain {
    system: Mutex<FontSystem>,
    pub(super) links: Vec<Link>,
    pub(super) weight: Weight,
    /// How far the baseline is below the middle of a line, in ems.
    pub(super) drop: f32,
    file: Arc<str>,
    has_failed: AtomicBool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub(super) id: ID,
    /// In ems.
    pub(super) embolden: f32,
}

impl Chain {
    pub(super) fn new(font: Option<&Font>, weight: u16) -> Self {
        let font = font.map_or_else(Font::default, |it| it.with_fallback(&Font::default()));
        let faces: Vec<&Face> = font.faces(weight).collect();
        let mut database = Database::new();
        let link = |(place, face): (usize, &&Face)| Link {
            id: database.push_face_info(FaceInfo {
                id: ID::dummy(),
                source: Source::Binary(face.bytes.clone()),
                index: face.index,
                families: [FAMILY, if place + 1 == faces.len() { LAST_RESORT } else { FAMILY }]
                    .map(|name| (name.to_owned(), Language::English_UnitedStates))
                    .into(),
                post_script_name: String::new(),
                style: Style::Normal,
                weight: Weight(weight),
                stretch: Stretch::Normal,
                monospaced: false,
            }),
            embolden: if weight >= 600 && *face.weights.end() < 600 { EMBOLDEN } else { 0.0 },
        };
        let links = faces.iter().enumerate().map(link).collect();
        let system = FontSystem::new_with_locale_and_db("en".to_owned(), database);
        let mut chain = Self {
            system: Mutex::new(system),
            links,
            weight: Weight(weight),
            drop: 0.0,
            file: faces[0].file.clone(),
            has_failed: AtomicBool::new(false),
        };
        let drop = chain.with(|system| {
            let font = system.get_font(chain.links[0].id, chain.weight)?;
            let metrics = font.metrics();
            Some((metrics.ascent + metrics.descent) / 2.0 / f32::from(metrics.units_per_em))
        });
        chain.drop = drop.flatten().filter(|it| it.abs() < 2.0).unwrap_or(0.35);
        chain
    }

    /// Runs the libraries on the fonts. No check at loading finds all damage, so a panic in there
    /// costs a warning and what was being made, and not the game.
    pub(super) fn with<T>(&self, work: impl FnOnce(&mut FontSystem) -> T) -> Option<T> {
        let mut system = self.system.lock().unwrap_or_else(PoisonError::into_inner);
        let result = catch_unwind(AssertUnwindSafe(|| work(&mut system))).ok();
        if result.is_none() && !self.has_failed.swap(true, Ordering::Relaxed) {
            tracing::warn!("{}: the font or one of its fallbacks is damaged", self.file);
        }
        result
    }
}
