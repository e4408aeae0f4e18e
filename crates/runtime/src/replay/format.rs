//! The bytes of a replay file; docs/replays.md describes them.

use std::fmt::Display;

use windback_input::{ActionFrame, ActionNames};
use windback_reflect::{Format, NoLinks, Reflect, from_bytes};

use crate::InputFrame;
use crate::input::Command;

const MAGIC: &[u8; 8] = b"WBREPLAY";
const FORMAT: u32 = 1;

/// The largest file that is read.
pub(super) const MAX_BYTES: usize = 1 << 30;
/// In one tick.
const MAX_COMMANDS: usize = 1 << 20;

// A capital letter is part of the input. A small one is a check, which a reader may pass over.
const HEADER: u8 = b'S';
const NAMES: u8 = b'N';
const COMMAND: u8 = b'C';
const LOAD: u8 = b'L';
const TICK: u8 = b'T';
const END: u8 = b'E';
const HASH: u8 = b'h';
const TRACE: u8 = b'd';

/// A field that is added needs a default that older recordings play by.
#[derive(Reflect, Clone, Debug, Default)]
pub(super) struct Header {
    pub(super) simulation: u32,
    pub(super) seed: u64,
    #[reflect(min = 1, max = 1_000_000)]
    pub(super) tick_rate: u32,
    pub(super) rewind_reach: u32,
    /// For messages only: content is told apart by the first hash.
    pub(super) scene: String,
}

/// Appends records to a buffer, which the caller empties into the file.
pub(super) struct Encoder {
    pub(super) bytes: Vec<u8>,
    names: Option<ActionNames>,
    scratch: Vec<u8>,
}

impl Encoder {
    pub(super) fn new(header: &Header) -> Self {
        let bytes = [&MAGIC[..], &FORMAT.to_le_bytes()].concat();
        let mut encoder = Self { bytes, names: None, scratch: Vec::new() };
        let text = windback_reflect::write(header, None, Format::Ron, &NoLinks);
        encoder.record(HEADER, |out| out.extend(text.as_bytes()));
        encoder
    }

    fn record(&mut self, letter: u8, content: impl FnOnce(&mut Vec<u8>)) {
        self.scratch.clear();
        content(&mut self.scratch);
        self.bytes.push(letter);
        write_run(&mut self.bytes, &self.scratch);
    }

    pub(super) fn tick(&mut self, input: &InputFrame) {
        let names = input.actions.names();
        if self.names.as_ref() != Some(names) {
            self.names = Some(names.clone());
            self.record(NAMES, |out| names.encode(out));
        }
        if let Some(save) = &input.load {
            self.record(LOAD, |out| out.extend(&**save));
        }
        for Command { kind, value } in &input.commands {
            self.record(COMMAND, |out| {
                write_run(out, kind.as_bytes());
                out.extend(value.as_bytes());
            });
        }
        self.record(TICK, |out| input.actions.encode(out));
    }

    pub(super) fn hash(&mut self, hash: u64) {
        self.record(HASH, |out| out.extend(hash.to_le_bytes()));
    }

    pub(super) fn trace(&mut self, world: &str, changes: impl FnOnce(&mut Vec<u8>)) {
        self.record(TRACE, |out| {
            write_run(out, world.as_bytes());
            changes(out);
        });
    }

    pub(super) fn end(&mut self) {
        self.record(END, |_| {});
    }
}

/// A length in LEB128, and so many bytes.
fn write_run(out: &mut Vec<u8>, bytes: &[u8]) {
    let mut length = bytes.len();
    while length >= 0x80 {
        out.push(length as u8 | 0x80);
        length >>= 7;
    }
    out.push(length as u8);
    out.extend(bytes);
}

/// `None` if the bytes end first.
fn read_run<'a>(input: &mut &'a [u8]) -> Option<&'a [u8]> {
    let last = input.iter().take(5).position(|&byte| byte < 0x80)?;
    let digits = input.split_off(..=last)?.iter().rev();
    let length = digits.fold(0, |length: u64, byte| length << 7 | u64::from(byte & 0x7f));
    input.split_off(..usize::try_from(length).ok()?)
}

/// A name, and the rest.
fn named(mut content: &[u8]) -> Result<(&str, &[u8]), &'static str> {
    let name = read_run(&mut content).and_then(|name| str::from_utf8(name).ok());
    Ok((name.ok_or("a name is damaged")?, content))
}

/// Something to compare the game with, after the ticks so far.
pub(super) enum Check<'a> {
    Hash(u64),
    /// How the world of this name has changed.
    Trace(&'a str, &'a [u8]),
    /// From a later release.
    Unknown,
}

/// A file that has been found sound as far as it goes. It is decoded again as it plays, since an
/// input frame takes many times the memory of its record.
pub(super) struct Replay {
    pub(super) header: Header,
    pub(super) ticks: u64,
    /// False if the game that wrote it was killed, or the file cut short.
    pub(super) complete: bool,
    bytes: Vec<u8>,
    at: usize,
    names: ActionNames,
}

impl Replay {
    pub(super) fn decode(bytes: Vec<u8>) -> Result<Self, String> {
        let rest = bytes.strip_prefix(MAGIC).ok_or("this is not a Windback replay")?;
        let format = rest.first_chunk().copied().map_or(FORMAT, u32::from_le_bytes);
        if format != FORMAT {
            return Err(format!(
                "this replay has format {format}, and this version of Windback reads format {FORMAT}"
            ));
        }
        let (at, names) = (MAGIC.len() + size_of_val(&FORMAT), ActionNames::default());
        let mut replay =
            Self { header: Header::default(), ticks: 0, complete: false, bytes, at, names };
        let bad_header = |cause: &dyn Display| format!("its header cannot be read: {cause}");
        let Some((HEADER, text, start)) = record_at(&replay.bytes, at) else {
            return Err(bad_header(&"it is missing or cut short"));
        };
        replay.header = from_bytes("header", text).map_err(|error| bad_header(&error.cause()))?;

        replay.at = start;
        replay.scan().map_err(|cause| {
            format!("at byte {}, after {} ticks: {cause}", replay.at, replay.ticks)
        })?;
        (replay.at, replay.names) = (start, ActionNames::default());
        Ok(replay)
    }

    fn scan(&mut self) -> Result<(), String> {
        loop {
            while self.next_check()?.is_some() {}
            match self.next_input()? {
                Some(_) => self.ticks += 1,
                None => return Ok(()),
            }
        }
    }

    /// The next of the checks that come before the next tick.
    pub(super) fn next_check(&mut self) -> Result<Option<Check<'_>>, String> {
        let record =
            record_at(&self.bytes, self.at).filter(|(letter, ..)| letter.is_ascii_lowercase());
        let Some((letter, content, next)) = record else { return Ok(None) };
        let check = match letter {
            HASH => {
                Check::Hash(u64::from_le_bytes(content.try_into().or(Err("a hash is damaged"))?))
            }
            TRACE => named(content).map(|(world, changes)| Check::Trace(world, changes))?,
            _ => Check::Unknown,
        };
        self.at = next;
        Ok(Some(check))
    }

    /// Passes over any checks.
    pub(super) fn next_input(&mut self) -> Result<Option<InputFrame>, String> {
        let mut input = InputFrame::default();
        while let Some((letter, mut content, next)) = record_at(&self.bytes, self.at) {
            match letter {
                NAMES => {
                    self.names = ActionNames::decode(&mut content).map_err(|it| it.to_string())?
                }
                COMMAND if input.commands.len() == MAX_COMMANDS => {
                    return Err(format!("a tick has over {MAX_COMMANDS} commands"));
                }
                COMMAND => {
                    let (kind, value) = named(content)?;
                    let value = str::from_utf8(value).or(Err("a command is not UTF-8"))?;
                    input.commands.push(Command { kind: kind.to_owned(), value: value.to_owned() });
                }
                LOAD => input.load = Some(content.into()),
                TICK => {
                    input.actions = ActionFrame::decode(&self.names, &mut content)
                        .map_err(|it| it.to_string())?;
                    self.at = next;
                    return Ok(Some(input));
                }
                END if next < self.bytes.len() => return Err("there is more after the end".into()),
                END => self.complete = true,
                // After a power cut, a file may end in blocks that were never written.
                0 if self.bytes[self.at..].iter().all(|&byte| byte == 0) => break,
                _ if letter.is_ascii_lowercase() => {}
                _ => return Err("a record is of no known kind".into()),
            }
            self.at = next;
        }
        Ok(None)
    }
}

/// A record's letter and content, and where the next starts; `None` if the file ends first.
fn record_at(bytes: &[u8], at: usize) -> Option<(u8, &[u8], usize)> {
    let (&letter, mut rest) = bytes.get(at..)?.split_first()?;
    let content = read_run(&mut rest)?;
    Some((letter, content, bytes.len() - rest.len()))
}
