//! Numbers and runs of bytes.

use std::num::NonZeroU32;

use windback_ids::Entity;

use crate::SaveError;

/// Unsigned LEB128.
pub(in crate::save) fn write_number(out: &mut Vec<u8>, mut number: u128) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

pub(in crate::save) fn write_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    write_number(out, bytes.len() as u128);
    out.extend(bytes);
}

/// The bytes that are yet to be read. Nothing is allocated on the word of a length.
#[derive(Clone, Copy)]
pub(in crate::save) struct Cursor<'a>(pub(in crate::save) &'a [u8]);

impl<'a> Cursor<'a> {
    pub(in crate::save) fn array<const N: usize>(&mut self) -> Result<[u8; N], SaveError> {
        let (first, rest) = self.0.split_first_chunk().ok_or_else(ends_early)?;
        self.0 = rest;
        Ok(*first)
    }

    pub(in crate::save) fn number<T: TryFrom<u128>>(&mut self) -> Result<T, SaveError> {
        let mut number = 0;
        for shift in (0..u128::BITS).step_by(7) {
            let [byte] = self.array()?;
            number |= u128::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return T::try_from(number).map_err(|_| too_large());
            }
        }
        Err(too_large())
    }

    pub(in crate::save) fn bytes(&mut self) -> Result<&'a [u8], SaveError> {
        let length = self.number()?;
        self.0.split_off(..length).ok_or_else(ends_early)
    }

    pub(in crate::save) fn text(&mut self) -> Result<&'a str, SaveError> {
        str::from_utf8(self.bytes()?).map_err(|_| SaveError::damaged("a text is not UTF-8"))
    }

    pub(in crate::save) fn entity(&mut self) -> Result<Entity, SaveError> {
        let (index, generation) = (self.number()?, NonZeroU32::new(self.number()?));
        Ok(Entity::new(
            index,
            generation.ok_or_else(|| SaveError::damaged("an id has no generation"))?,
        ))
    }
}

#[cold]
fn ends_early() -> SaveError {
    SaveError::damaged("a value runs past the end")
}

#[cold]
fn too_large() -> SaveError {
    SaveError::damaged("a number is too large")
}
