//! A grid of tiles, written as rows of symbols with a legend.

mod rows;
mod tile;

use std::collections::BTreeMap;
use std::sync::Arc;

use rows::{Row, Rows};
pub use tile::Tile;
use windback_ids::Ref;
use windback_math::{Affine2, Affine3A, Color, IVec2, UVec2, Vec2};

use crate::SpriteSheet;

/// A grid of tiles. Each cell holds one character, which the legend explains.
///
/// Cell (0, 0) is at the bottom left, with its lower left corner at the origin, and Y is up. A copy
/// shares its rows, so it is cheap whatever the size, and an edit then copies one row.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct TileMap {
    /// Where the tiles' frames are. With none, a tile is a plain rectangle of its tint.
    pub atlas: Option<Ref<SpriteSheet>>,
    /// The width and height of a cell, in the node's units.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub tile_size: Vec2,
    /// Multiplies the colours of every tile.
    pub tint: Color,
    /// Whether it is drawn. It is solid either way.
    pub visible: bool,
    /// What each character stands for. A dot or a space that is not here is an empty cell.
    pub legend: BTreeMap<String, Tile>,
    /// A character for each cell, from the top row down. Cells beyond a short row's end are empty.
    rows: Rows,
}

impl TileMap {
    /// The symbol of an empty cell.
    pub const EMPTY: char = '.';
    /// The most columns, and the most rows, that [`new`](Self::new) and [`resize`](Self::resize) give.
    pub const LONGEST_SIDE: u32 = 1 << 15;

    /// A map of `size` columns and rows, each cell holding [`EMPTY`](Self::EMPTY).
    pub fn new(size: UVec2, tile_size: Vec2) -> Self {
        let mut map = Self { tile_size, ..Self::default() };
        map.resize(size);
        map
    }

    /// A map of these symbols, from the top row down.
    pub fn from_rows(rows: impl IntoIterator<Item = impl AsRef<str>>, tile_size: Vec2) -> Self {
        let rows = rows.into_iter().map(|row| Row::new(row.as_ref().to_owned()));
        Self { rows: Rows(Arc::new(rows.collect())), tile_size, ..Self::default() }
    }

    /// Sets [`atlas`](Self::atlas).
    #[must_use]
    pub fn with_atlas(self, atlas: impl Into<Ref<SpriteSheet>>) -> Self {
        Self { atlas: Some(atlas.into()), ..self }
    }

    /// Adds to the legend.
    #[must_use]
    pub fn with_tile(mut self, symbol: char, tile: Tile) -> Self {
        self.legend.insert(symbol.into(), tile);
        self
    }

    /// Its columns and rows. This looks at each row.
    pub fn size(&self) -> UVec2 {
        let width = self.rows.0.iter().map(Row::len).max().unwrap_or(0);
        UVec2::new(width as u32, self.rows.0.len() as u32)
    }

    /// Cuts it off, or fills it up with [`EMPTY`](Self::EMPTY), at the top and on the right.
    pub fn resize(&mut self, size: UVec2) {
        let size = size.min(UVec2::splat(Self::LONGEST_SIDE));
        let fitted = |text: &str| {
            let symbols = text.chars().chain(std::iter::repeat(Self::EMPTY));
            Row::new(symbols.take(size.x as usize).collect())
        };
        let blank = fitted("");
        let rows = (0..size.y as i32).rev();
        let rows = rows.map(|y| self.row(y).map_or_else(|| blank.clone(), |it| fitted(it.text())));
        self.rows = Rows(Arc::new(rows.collect()));
    }

    /// The symbols of each row, from the top down.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.rows.0.iter().map(Row::text)
    }

    /// The character in a cell, unless that is outside the map or beyond the end of its row.
    #[inline]
    pub fn symbol(&self, cell: IVec2) -> Option<char> {
        self.row(cell.y)?.get(usize::try_from(cell.x).ok()?)
    }

    /// What the legend has for a character.
    #[inline]
    pub fn tile_of(&self, symbol: char) -> Option<&Tile> {
        self.legend.get(&*symbol.encode_utf8(&mut [0; 4]))
    }

    /// Whether a character is neither in the legend nor one that leaves a cell empty.
    pub fn is_unknown(&self, symbol: char) -> bool {
        !matches!(symbol, Self::EMPTY | ' ') && self.tile_of(symbol).is_none()
    }

    /// The tile in a cell, unless that is empty or outside the map.
    #[inline]
    pub fn get(&self, cell: IVec2) -> Option<&Tile> {
        self.tile_of(self.symbol(cell)?)
    }

    /// Whether a cell holds a solid tile.
    #[inline]
    pub fn is_solid(&self, cell: IVec2) -> bool {
        self.get(cell).is_some_and(|tile| tile.solid)
    }

    /// Puts a character in a cell. False, with nothing changed, if that is outside the map.
    pub fn set(&mut self, cell: IVec2, symbol: char) -> bool {
        let old = self.symbol(cell);
        if old.is_none() && !self.contains(cell) {
            return false;
        }
        if old != Some(symbol) {
            let rows = Arc::make_mut(&mut self.rows.0);
            let index = rows.len() - 1 - cell.y as usize;
            rows[index].set(cell.x as usize, symbol, ' ');
        }
        true
    }

    /// Puts a tile in a cell, and in the legend under a free character if it is not there yet.
    /// False, with nothing changed, if the cell is outside the map.
    pub fn paint(&mut self, cell: IVec2, tile: &Tile) -> bool {
        let known = self.legend.iter().filter(|(_, known)| *known == tile);
        if let Some(symbol) = known.filter_map(|(key, _)| key.parse().ok()).next() {
            return self.set(cell, symbol);
        }
        // Letters of one column come first. None of these joins its neighbour, or needs escaping.
        let mut symbols =
            ['a'..='z', 'A'..='Z', '0'..='9', '\u{100}'..='\u{24f}', '\u{4e00}'..='\u{9fff}']
                .into_iter()
                .flatten();
        let free = symbols.find(|&symbol| self.tile_of(symbol).is_none());
        let painted = free.filter(|&symbol| self.set(cell, symbol));
        painted.map(|symbol| self.legend.insert(symbol.into(), tile.clone())).is_some()
    }

    /// The cell that holds a point of the map's own space. It may be outside the map.
    #[inline]
    pub fn cell_at(&self, local: Vec2) -> IVec2 {
        let cell = (local / self.tile_size).floor();
        if cell.is_nan() { IVec2::MIN } else { cell.as_ivec2() }
    }

    /// The least and greatest corners of a cell, in the map's own space.
    #[inline]
    pub fn cell_bounds(&self, cell: IVec2) -> (Vec2, Vec2) {
        (cell.as_vec2() * self.tile_size, (cell.as_vec2() + 1.0) * self.tile_size)
    }

    /// The middle of a cell, in the map's own space.
    pub fn cell_center(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) * self.tile_size
    }

    /// The cell that holds a point of the world, for a map that lies at `pose`.
    pub fn world_to_cell(&self, pose: &Affine3A, point: Vec2) -> IVec2 {
        self.cell_at(flat(pose).inverse().transform_point2(point))
    }

    /// The middle of a cell in the world, for a map that lies at `pose`.
    pub fn cell_to_world(&self, pose: &Affine3A, cell: IVec2) -> Vec2 {
        flat(pose).transform_point2(self.cell_center(cell))
    }

    /// The least and greatest corners of the whole map, in its own space.
    pub fn bounds(&self) -> (Vec2, Vec2) {
        (Vec2::ZERO, self.size().as_vec2() * self.tile_size)
    }

    /// The tiles that a box in the map's own space touches, row by row from the bottom.
    pub fn tiles_in(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = (IVec2, &Tile)> {
        let first = if min.is_nan() { IVec2::MAX } else { self.cell_at(min).max(IVec2::ZERO) };
        let last = self.cell_at(max);
        (first.y..=last.y).map_while(|y| Some((y, self.row(y)?))).flat_map(move |(y, row)| {
            let symbols = (first.x..=last.x).map_while(|x| Some((x, row.get(x as usize)?)));
            symbols.filter_map(move |(x, it)| Some((IVec2::new(x, y), self.tile_of(it)?)))
        })
    }

    /// The Y of each row whose symbols are not those of an earlier copy. Rows that the two share
    /// are not read.
    pub fn changed_rows<'a>(&'a self, older: &'a Self) -> impl Iterator<Item = u32> {
        let (new, old) = (&self.rows.0, &older.rows.0);
        let count = if Arc::ptr_eq(new, old) { 0 } else { new.len().max(old.len()) as u32 };
        (0..count).filter(|&y| match (self.row(y as i32), older.row(y as i32)) {
            (Some(new), Some(old)) => !new.is_same(old),
            _ => true,
        })
    }

    /// The first thing that is wrong with it. Whether its atlas has its frames is another matter.
    pub fn validate(&self) -> Result<(), String> {
        if !(self.tile_size.is_finite() && self.tile_size.min_element() > 0.0) {
            return Err("a TileMap's tile_size must be above zero".into());
        }
        if let Some(key) = self.legend.keys().find(|key| key.parse::<char>().is_err()) {
            return Err(format!(
                "a key of a TileMap's legend is one character, and {key:?} is not"
            ));
        }
        let is_unknown: [bool; 128] =
            std::array::from_fn(|it| self.is_unknown(char::from(it as u8)));
        for (row, text) in self.rows().enumerate() {
            let unknown = text.chars().enumerate().find(|&(_, symbol)| {
                is_unknown.get(symbol as usize).copied().unwrap_or_else(|| self.is_unknown(symbol))
            });
            if let Some((column, symbol)) = unknown {
                let (row, column) = (row + 1, column + 1);
                return Err(format!(
                    "{symbol:?}, at row {row} from the top and column {column}, is not in the TileMap's legend"
                ));
            }
        }
        Ok(())
    }

    #[inline]
    fn row(&self, y: i32) -> Option<&Row> {
        self.rows.0.iter().nth_back(usize::try_from(y).ok()?)
    }

    fn contains(&self, cell: IVec2) -> bool {
        cell.min_element() >= 0 && cell.as_uvec2().cmplt(self.size()).all()
    }
}

/// With no cells, and tiles of one unit a side.
impl Default for TileMap {
    fn default() -> Self {
        Self {
            atlas: None,
            tile_size: Vec2::ONE,
            tint: Color::WHITE,
            visible: true,
            legend: BTreeMap::new(),
            rows: Rows::default(),
        }
    }
}

fn flat(pose: &Affine3A) -> Affine2 {
    let [x, y, origin] =
        [pose.x_axis, pose.y_axis, pose.translation].map(|it| Vec2::new(it.x, it.y));
    Affine2::from_cols(x, y, origin)
}
