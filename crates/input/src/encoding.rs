//! Frames and their names as bytes. docs/input.md gives the layout.

use windback_math::Vec3;

use crate::frame::Sample;
use crate::{ActionFrame, ActionNames, MAX_PLAYERS};

const VERSION: u8 = 2;

/// The values that take no bytes of their own, by their two-bit code. Code 3 is any other.
const PLAIN_VALUES: [f32; 3] = [0.0, 1.0, -1.0];

/// Bytes are not an encoded [`ActionFrame`] or [`ActionNames`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// They end too soon, as in a file whose writer was killed.
    #[error("the recorded input is cut short")]
    Truncated,
    /// They are from a version with another encoding.
    #[error("the recorded input has encoding {0}, and this version reads {VERSION}")]
    Version(u8),
    /// They hold something that the encoder never writes.
    #[error("the recorded input is damaged: {0}")]
    Damaged(&'static str),
}

impl ActionNames {
    /// Appends the names, and the version of the encoding of the frames that use them.
    pub fn encode(&self, out: &mut Vec<u8>) {
        out.push(VERSION);
        write_number(out, self.iter().len());
        for name in self.iter() {
            write_number(out, name.len());
            out.extend(name.as_bytes());
        }
    }

    /// Reads names from the front of `bytes`, which moves past them unless there is an error.
    pub fn decode(bytes: &mut &[u8]) -> Result<Self, DecodeError> {
        let mut input = Input(bytes);
        let [version] = input.array()?;
        if version != VERSION {
            return Err(DecodeError::Version(version));
        }
        let mut names: Vec<&str> = Vec::new();
        for _ in 0..input.number()? {
            let length = input.number()?;
            let name = input.0.split_off(..length).ok_or(DecodeError::Truncated)?;
            let name = str::from_utf8(name).or(Err(DecodeError::Damaged("a name is not UTF-8")))?;
            check(names.last().is_none_or(|&last| last < name), "the names are out of order")?;
            names.push(name);
        }
        *bytes = input.0;
        Ok(Self::new(names))
    }
}

impl ActionFrame {
    /// Appends the frame without its [names](Self::names): one byte if it is idle, one more if
    /// anyone has a gamepad, and two for each key-driven action in use. Equal frames give equal bytes.
    pub fn encode(&self, out: &mut Vec<u8>) {
        write_number(out, self.samples().len() << 1 | usize::from(self.pads != 0));
        out.extend((self.pads != 0).then_some(self.pads));
        for &(place, Sample { value, held, presses }) in self.samples() {
            let code = |n| PLAIN_VALUES.iter().position(|&plain| plain == n).unwrap_or(3) as u8;
            let state = u8::from(held) + presses.min(2);
            write_number(out, place);
            out.push(state | code(value.x) << 2 | code(value.y) << 4 | code(value.z) << 6);
            out.extend((state == 3).then_some(presses));
            let others = value.to_array().into_iter().filter(|&n| code(n) == 3);
            out.extend(others.flat_map(f32::to_le_bytes));
        }
    }

    /// Reads a frame from the front of `bytes`, which moves past it unless there is an error.
    /// `names` are those that it was encoded with.
    pub fn decode(names: &ActionNames, bytes: &mut &[u8]) -> Result<Self, DecodeError> {
        let mut input = Input(bytes);
        let mut frame = Self::idle(names.clone());
        let mut least_place = 0;
        let head = input.number()?;
        if head & 1 != 0 {
            [frame.pads] = input.array()?;
            check(frame.pads != 0, "an empty set of gamepads is listed")?;
        }
        for _ in 0..head >> 1 {
            let place = input.number()?;
            check(place / MAX_PLAYERS < names.len(), "an action is not in the list of names")?;
            check(place >= least_place, "the actions are out of order")?;
            frame.set(place, input.sample()?);
            least_place = place + 1;
        }
        *bytes = input.0;
        Ok(frame)
    }
}

fn check(sound: bool, otherwise: &'static str) -> Result<(), DecodeError> {
    if sound { Ok(()) } else { Err(DecodeError::Damaged(otherwise)) }
}

/// Unsigned LEB128.
fn write_number(out: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

struct Input<'a>(&'a [u8]);

impl Input<'_> {
    fn array<const N: usize>(&mut self) -> Result<[u8; N], DecodeError> {
        let (first, rest) = self.0.split_first_chunk().ok_or(DecodeError::Truncated)?;
        self.0 = rest;
        Ok(*first)
    }

    fn number(&mut self) -> Result<usize, DecodeError> {
        let mut number = 0;
        for shift in [0, 7, 14, 21] {
            let [byte] = self.array()?;
            check(byte != 0 || shift == 0, "a count is padded")?;
            number |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(DecodeError::Damaged("a count is too large"))
    }

    fn sample(&mut self) -> Result<Sample, DecodeError> {
        let [flags] = self.array()?;
        check(flags != 0, "an idle action is listed")?;
        let state = flags & 3;
        let [presses] = if state == 3 { self.array()? } else { [state.saturating_sub(1)] };
        check(state < 3 || presses > 1, "a count of presses is too small")?;
        let mut value = Vec3::ZERO;
        for axis in 0..3 {
            value[axis] = match PLAIN_VALUES.get(usize::from(flags >> (2 + 2 * axis) & 3)) {
                Some(&plain) => plain,
                None => {
                    let number = f32::from_le_bytes(self.array()?);
                    check(number.is_finite(), "a value is not finite")?;
                    check(!PLAIN_VALUES.contains(&number), "a plain value is spelled out")?;
                    number
                }
            };
        }
        Ok(Sample::new(value, state > 0, presses))
    }
}
