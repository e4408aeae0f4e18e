//! The bytes of a replay file; docs/running.md describes them.

use std::num::NonZeroU32;

use windback_input::{ActionFrame, ActionNames, DecodeError};

use crate::InputFrame;
use crate::input::Command;

const MAGIC: &[u8; 8] = b"WBREPLAY";
const FORMAT: u32 = 1;

const NAMES: u8 = b'N';
const COMMAND: u8 = b'C';
const TICK: u8 = b'T';
const HASH: u8 = b'H';
const END: u8 = b'E';

#[derive(Clone, Debug)]
pub(super) struct Header {
    pub(super) simulation: u32,
    pub(super) seed: u64,
    pub(super) tick_rate: NonZeroU32,
    /// For messages only: content is told apart by the first hash.
    pub(super) scene: String,
}

/// Appends records to a buffer, which the caller empties into the file.
pub(super) struct Encoder {
    pub(super) bytes: Vec<u8>,
    names: Option<ActionNames>,
}

impl Encoder {
    pub(super) fn new(header: &Header) -> Self {
        let mut encoder = Self { bytes: MAGIC.to_vec(), names: None };
        encoder.bytes.extend(
            [FORMAT, header.simulation, header.tick_rate.get()]
                .map(u32::to_le_bytes)
                .as_flattened(),
        );
        encoder.bytes.extend(header.seed.to_le_bytes());
        encoder.text(&header.scene);
        encoder
    }

    fn text(&mut self, text: &str) {
        self.bytes.extend((text.len() as u32).to_le_bytes());
        self.bytes.extend(text.as_bytes());
    }

    pub(super) fn tick(&mut self, input: &InputFrame) {
        if self.names.as_ref() != Some(input.actions.names()) {
            self.bytes.push(NAMES);
            self.names.insert(input.actions.names().clone()).encode(&mut self.bytes);
        }
        for command in &input.commands {
            self.bytes.push(COMMAND);
            self.text(&command.kind);
            self.text(&command.value);
        }
        self.bytes.push(TICK);
        input.actions.encode(&mut self.bytes);
    }

    pub(super) fn hash(&mut self, hash: u64) {
        self.bytes.push(HASH);
        self.bytes.extend(hash.to_le_bytes());
    }

    pub(super) fn end(&mut self) {
        self.bytes.push(END);
    }
}

pub(super) struct Replay {
    pub(super) header: Header,
    pub(super) inputs: Vec<InputFrame>,
    /// The state's hash after so many ticks, in order.
    pub(super) hashes: Vec<(u64, u64)>,
    /// False if the game that wrote it was killed, or the file cut short.
    pub(super) complete: bool,
}

impl Replay {
    pub(super) fn decode(bytes: &[u8]) -> Result<Self, String> {
        let mut input = Input(bytes.strip_prefix(MAGIC).ok_or("this is not a Windback replay")?);
        let header = match input.number() {
            Ok(FORMAT) => input.header(),
            Ok(format) => {
                return Err(format!(
                    "this replay has format {format}, and this version of Windback reads format {FORMAT}"
                ));
            }
            Err(error) => Err(error),
        };
        let header = header.map_err(|error| format!("its header cannot be read: {error}"))?;
        let mut replay = Self { header, inputs: Vec::new(), hashes: Vec::new(), complete: false };
        let (mut names, mut commands) = (ActionNames::default(), Vec::new());
        while !replay.complete || !input.0.is_empty() {
            let offset = bytes.len() - input.0.len();
            match replay.record(&mut input, &mut names, &mut commands) {
                Ok(()) => {}
                Err(DecodeError::Truncated) => break,
                Err(error) => {
                    return Err(format!(
                        "at byte {offset}, after {} ticks: {error}",
                        replay.inputs.len()
                    ));
                }
            }
        }
        Ok(replay)
    }

    fn record(
        &mut self,
        input: &mut Input<'_>,
        names: &mut ActionNames,
        commands: &mut Vec<Command>,
    ) -> Result<(), DecodeError> {
        match input.take()? {
            _ if self.complete => return Err(DecodeError::Damaged("there is more after the end")),
            [NAMES] => *names = ActionNames::decode(&mut input.0)?,
            [COMMAND] => commands.push(Command { kind: input.text()?, value: input.text()? }),
            [TICK] => {
                let actions = ActionFrame::decode(names, &mut input.0)?;
                self.inputs.push(InputFrame { actions, commands: std::mem::take(commands) });
            }
            [HASH] => {
                self.hashes.push((self.inputs.len() as u64, u64::from_le_bytes(input.take()?)))
            }
            [END] => self.complete = true,
            _ => return Err(DecodeError::Damaged("a record is of no known kind")),
        }
        Ok(())
    }
}

struct Input<'a>(&'a [u8]);

impl Input<'_> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N], DecodeError> {
        let (taken, rest) = self.0.split_first_chunk().ok_or(DecodeError::Truncated)?;
        self.0 = rest;
        Ok(*taken)
    }

    fn number(&mut self) -> Result<u32, DecodeError> {
        self.take().map(u32::from_le_bytes)
    }

    fn text(&mut self) -> Result<String, DecodeError> {
        let length = self.number()? as usize;
        let text = self.0.split_off(..length).ok_or(DecodeError::Truncated)?;
        String::from_utf8(text.to_vec()).map_err(|_| DecodeError::Damaged("a text is not UTF-8"))
    }

    fn header(&mut self) -> Result<Header, DecodeError> {
        Ok(Header {
            simulation: self.number()?,
            tick_rate: NonZeroU32::new(self.number()?)
                .ok_or(DecodeError::Damaged("the tick rate is zero"))?,
            seed: u64::from_le_bytes(self.take()?),
            scene: self.text()?,
        })
    }
}
