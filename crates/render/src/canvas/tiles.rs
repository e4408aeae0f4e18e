use std::collections::BTreeMap;
use std::sync::Arc;

use windback_math::{Color, IVec2, Vec2};

use crate::PixelRect;
use crate::flat::quad::{self, Quad};

/// Of a chunk, in cells.
const SIDE: i32 = 32;

/// An endless grid of tiles from one image, which stays on the GPU in chunks of 32 by 32.
///
/// The cell (x, y) reaches from there to (x + 1, y + 1), with Y up. A chunk is uploaded when it
/// first comes into view, and again after it has changed. Clones share their chunks.
#[derive(Clone, Debug, Default)]
pub struct TileSheet {
    /// By row, and then by column.
    chunks: Arc<BTreeMap<(i32, i32), Arc<Chunk>>>,
}

/// What a cell of a [`TileSheet`] shows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SheetTile {
    /// The part of the sheet's image.
    pub region: PixelRect,
    /// Multiplies that. It is kept to 16 bits a channel.
    pub tint: Color,
    /// Whether left and right change places.
    pub flip_x: bool,
    /// Whether top and bottom change places.
    pub flip_y: bool,
    /// Whether rows and columns change places, before the flips. With one of them it is a quarter turn.
    pub transpose: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    /// Its least cell.
    corner: IVec2,
    cells: Vec<Option<Cell>>,
    /// How many hold a tile; never none.
    count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Cell {
    region: [u16; 4],
    tint: [u16; 4],
    /// Flipped across, flipped up and down, and transposed.
    turns: [bool; 3],
}

impl SheetTile {
    /// That part of the image as it is.
    pub fn new(region: PixelRect) -> Self {
        Self { region, tint: Color::WHITE, flip_x: false, flip_y: false, transpose: false }
    }
}

/// The chunk of a cell, and its place in that.
fn find(cell: IVec2) -> ((i32, i32), usize) {
    let (chunk, within) = (cell.div_euclid([SIDE; 2].into()), cell.rem_euclid([SIDE; 2].into()));
    ((chunk.y, chunk.x), (within.y * SIDE + within.x) as usize)
}

impl TileSheet {
    /// No tiles.
    pub fn new() -> Self {
        Self::default()
    }

    /// Fills or empties a cell. Setting what it holds already is not a change.
    pub fn set(&mut self, cell: IVec2, tile: Option<SheetTile>) {
        let (key, index) = find(cell);
        let new = tile.map(|it| Cell {
            region: quad::texels(it.region),
            tint: quad::words(it.tint.to_array()),
            turns: [it.flip_x, it.flip_y, it.transpose],
        });
        let old = self.chunks.get(&key).and_then(|chunk| chunk.cells[index]);
        if old == new {
            return;
        }
        let chunks = Arc::make_mut(&mut self.chunks);
        let chunk = Arc::make_mut(chunks.entry(key).or_insert_with(|| {
            let cells = vec![None; (SIDE * SIDE) as usize];
            Arc::new(Chunk { corner: IVec2::new(key.1, key.0) * SIDE, cells, count: 0 })
        }));
        chunk.cells[index] = new;
        chunk.count = chunk.count + u32::from(new.is_some()) - u32::from(old.is_some());
        if chunk.count == 0 {
            chunks.remove(&key);
        }
    }

    /// What a cell holds.
    pub fn get(&self, cell: IVec2) -> Option<SheetTile> {
        let (key, index) = find(cell);
        let cell = self.chunks.get(&key)?.cells[index]?;
        let ([left, top, right, bottom], tint) = (cell.region.map(i32::from), cell.tint());
        let region = PixelRect { min: IVec2::new(left, top), max: IVec2::new(right, bottom) };
        let [flip_x, flip_y, transpose] = cell.turns;
        Some(SheetTile { region, tint, flip_x, flip_y, transpose })
    }

    /// Empties every cell.
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// The chunks that reach into a box, given in cells.
    pub(super) fn within(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = &Arc<Chunk>> {
        let [min, max] = [min, max].map(|corner| (corner / SIDE as f32).floor().as_ivec2());
        let rows = self.chunks.range((min.y, min.x)..=(max.y.max(min.y), max.x.max(min.x)));
        rows.filter(move |((_, x), _)| (min.x..=max.x).contains(x)).map(|(_, chunk)| chunk)
    }
}

impl Cell {
    fn tint(self) -> Color {
        let [r, g, b, a] = self.tint.map(|it| f32::from(it) / f32::from(u16::MAX));
        Color::rgba(r, g, b, a)
    }
}

impl Chunk {
    pub(crate) fn count(&self) -> u32 {
        self.count
    }

    /// Their corners are whole numbers, so neighbours meet exactly under any transform.
    pub(crate) fn quads(&self) -> Vec<Quad> {
        let filled = (0..).zip(&self.cells).filter_map(|(index, cell)| Some((index, (*cell)?)));
        let quad = |(index, cell): (i32, Cell)| {
            let turns = cell.turns.into_iter().zip([quad::FLIP_X, quad::FLIP_Y, quad::TRANSPOSE]);
            Quad {
                axes: [1.0, 0.0, 0.0, 1.0],
                origin: (self.corner + IVec2::new(index % SIDE, index / SIDE)).as_vec2().into(),
                form: quad::picture_form(Vec2::ZERO, cell.region),
                color: quad::premultiplied(cell.tint(), crate::Blending::Normal),
                flags: turns.filter(|turn| turn.0).fold(quad::HARD, |all, turn| all | turn.1),
            }
        };
        filled.map(quad).collect()
    }
}
