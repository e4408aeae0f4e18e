//! Reflected values as bytes that describe themselves, and keep every bit. docs/saves.md gives the layout.
//!
//! Text would not do: it is several times the size, and its reader mends what people type.

mod cursor;
mod pack;
mod unpack;

pub(super) use cursor::{Cursor, write_bytes, write_number};
pub(super) use pack::Packer;
pub(super) use unpack::Unpacker;

/// Each level takes stack to write and to read.
const MAX_DEPTH: usize = 256;

/// The byte that a value starts with.
mod tag {
    pub(super) const FALSE: u8 = 0;
    pub(super) const TRUE: u8 = 1;
    pub(super) const INTEGER: u8 = 2;
    pub(super) const SINGLE: u8 = 3;
    pub(super) const DOUBLE: u8 = 4;
    pub(super) const TEXT: u8 = 5;
    pub(super) const NODE: u8 = 6;
    pub(super) const RESOURCE: u8 = 7;
    pub(super) const NONE: u8 = 8;
    pub(super) const SOME: u8 = 9;
    pub(super) const LIST: u8 = 10;
    pub(super) const MAP: u8 = 11;
    pub(super) const RECORD: u8 = 12;
}
