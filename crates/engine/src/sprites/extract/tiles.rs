//! Keeps a canvas's sheet of tiles like a tile map, row by row.

use std::collections::BTreeMap;
use std::sync::Arc;

use windback_render::{Canvas, PixelRect, Place, SheetTile, TileSheet};

use super::sheets::{Ink, Sheets, pixels};
use crate::content::{Frame, SpriteSheet, Tile, TileMap};
use crate::math::{Affine2, Color, IVec2, UVec2};
use crate::render::CanvasSource;
use crate::sprites::check::legend_faults;

pub(super) struct Tiles {
    /// As it was last seen. It shares its rows with the node's.
    map: TileMap,
    sheet: Option<Arc<SpriteSheet>>,
    ink: Ink,
    /// What each symbol of the legend shows now.
    faces: BTreeMap<char, Face>,
    sound: TileSheet,
    /// The cells that show the placeholder.
    broken: TileSheet,
    /// The cells that play a clip, by their symbols and then their rows.
    animated: BTreeMap<char, BTreeMap<i32, Vec<i32>>>,
    /// Whether a symbol has been met that the legend lacks.
    has_strangers: bool,
    /// The world's time.
    seconds: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Face {
    Empty,
    Broken,
    Sound(SheetTile),
}

impl Tiles {
    /// Brings what was `old` up to date. `None` while the atlas is on its way.
    pub(super) fn follow(
        old: Option<Self>,
        map: &TileMap,
        source: CanvasSource<'_>,
        sheets: &mut Sheets,
        owner: &dyn Fn() -> String,
    ) -> Option<Self> {
        let (mut ink, mut sheet) = (Ink::WHITE, None);
        if let Some(name) = &map.atlas {
            let (slot, found) = sheets.find(source, name, owner)?;
            (ink, sheet) = (Ink::new(slot, Some(found.atlas().sampling)), Some(found.clone()));
        }
        let still_holds = |old: &Self| {
            let is_kept = |(key, tile)| map.legend.get::<String>(key) == Some(tile);
            old.map.atlas == map.atlas
                && old.map.legend.iter().all(is_kept)
                && [TileMap::EMPTY, ' '].iter().all(|&it| old.map.tile_of(it) == map.tile_of(it))
                && !(old.has_strangers && old.map.legend.len() != map.legend.len())
        };
        let mut tiles = old.filter(still_holds).unwrap_or_else(|| Self {
            map: TileMap::default(),
            sheet,
            ink,
            faces: BTreeMap::new(),
            sound: TileSheet::new(),
            broken: TileSheet::new(),
            animated: BTreeMap::new(),
            has_strangers: false,
            seconds: 0.0,
        });
        let old = std::mem::replace(&mut tiles.map, map.clone());
        let mut faults = Vec::new();
        if old.legend.len() != map.legend.len() {
            let faces =
                map.legend.iter().filter_map(|(key, it)| Some((key.parse().ok()?, tiles.face(it))));
            tiles.faces = faces.collect();
            faults.extend(tiles.sheet.iter().flat_map(|sheet| legend_faults(map, sheet)));
        }
        let had_strangers = tiles.has_strangers;
        map.changed_rows(&old).for_each(|y| tiles.follow_row(y as i32, map, &old));
        if tiles.has_strangers != had_strangers || old.tile_size != map.tile_size {
            faults.extend(map.validate().err());
        }
        faults.into_iter().for_each(|fault| sheets.say(format!("{}: {fault}", owner())));
        Some(tiles)
    }

    /// Says whether that changed the picture.
    pub(super) fn animate(&mut self, seconds: f64) -> bool {
        self.seconds = seconds;
        let (animated, mut has_changed) = (std::mem::take(&mut self.animated), false);
        for (&symbol, rows) in &animated {
            let Some(face) = self.map.tile_of(symbol).map(|tile| self.face(tile)) else { continue };
            if self.faces.insert(symbol, face) != Some(face) {
                let cells =
                    rows.iter().flat_map(|(&y, row)| row.iter().map(move |&x| IVec2::new(x, y)));
                cells.for_each(|cell| self.show(cell, face));
                has_changed = true;
            }
        }
        self.animated = animated;
        has_changed
    }

    pub(super) fn state(&self, canvas: &mut Canvas, mut place: Place, sheets: &mut Sheets) {
        place.transform *= Affine2::from_scale(self.map.tile_size);
        let image = sheets.image(canvas, self.ink);
        canvas.tiles(&self.sound, image, self.map.tint, place);
        if self.has_strangers || self.faces.values().any(|face| *face == Face::Broken) {
            let image = sheets.placeholder(canvas);
            canvas.tiles(&self.broken, image, Color::WHITE, place);
        }
    }

    fn follow_row(&mut self, y: i32, new: &TileMap, old: &TileMap) {
        self.animated.values_mut().for_each(|rows| _ = rows.remove(&y));
        let mut last: Option<(Option<char>, Face, bool)> = None;
        for x in 0..i32::MAX {
            let cell = IVec2::new(x, y);
            let (symbol, was) = (new.symbol(cell), old.symbol(cell));
            if symbol.is_none() && was.is_none() {
                break;
            }
            if last.is_none_or(|(known, ..)| known != symbol) {
                let is_stranger = symbol.is_some_and(|it| new.is_unknown(it));
                self.has_strangers |= is_stranger;
                let known = symbol.and_then(|it| self.faces.get(&it).copied());
                let face = known.unwrap_or(if is_stranger { Face::Broken } else { Face::Empty });
                last = Some((symbol, face, new.get(cell).is_some_and(|it| it.clip.is_some())));
            }
            let Some((_, face, plays)) = last else { continue };
            if let Some(symbol) = symbol.filter(|_| plays) {
                self.animated.entry(symbol).or_default().entry(y).or_default().push(x);
            }
            if symbol != was {
                self.show(cell, face);
            }
        }
    }

    fn show(&mut self, cell: IVec2, face: Face) {
        self.sound.set(cell, if let Face::Sound(tile) = face { Some(tile) } else { None });
        let placeholder = || SheetTile::new(Sheets::placeholder_region());
        self.broken.set(cell, (face == Face::Broken).then(placeholder));
    }

    fn face(&self, tile: &Tile) -> Face {
        let region = |sheet: &SpriteSheet| {
            let frame: &Frame = match &tile.clip {
                Some(name) => sheet.clip(name)?.frame_at(self.seconds)?,
                None => &tile.frame,
            };
            Some(sheet.cutout(frame)).filter(|it| it.image.is_some()).map(|it| pixels(it.region))
        };
        let region = self.sheet.as_deref().map_or(Some(PixelRect::of_size(UVec2::ONE)), region);
        let Some(mut face) = region.map(SheetTile::new) else { return Face::Broken };
        (face.tint, face.transpose) = (tile.tint, tile.flip_diagonal);
        (face.flip_x, face.flip_y) = (tile.flip_x, tile.flip_y);
        Face::Sound(face)
    }
}
