//! Bytes to text and back, in the encodings that editors save.

/// How a file's bytes spell its text. The default is UTF-8 with no byte-order mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding {
    unit: Unit,
    marked: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Unit {
    #[default]
    Byte,
    LittleEndian,
    BigEndian,
}

impl Encoding {
    /// The encoding of a file's content.
    pub fn of(bytes: &[u8]) -> Self {
        let (unit, marked) = match bytes {
            [0xff, 0xfe, ..] => (Unit::LittleEndian, true),
            [0xfe, 0xff, ..] => (Unit::BigEndian, true),
            // A file starts with an ASCII character, so a zero beside it gives UTF-16 away.
            [1..=255, 0, ..] => (Unit::LittleEndian, false),
            [0, 1..=255, ..] => (Unit::BigEndian, false),
            _ => (Unit::Byte, bytes.starts_with(b"\xef\xbb\xbf")),
        };
        Self { unit, marked }
    }

    /// The text of a file's content, if it is all valid.
    pub fn decode(bytes: &[u8]) -> Option<String> {
        let (text, fault) = Self::of(bytes).decode_start(bytes);
        fault.is_none().then_some(text)
    }

    /// The content of a file with this text.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let mark = if self.marked { "\u{feff}" } else { "" };
        let units = mark.encode_utf16().chain(text.encode_utf16());
        match self.unit {
            Unit::Byte => [mark.as_bytes(), text.as_bytes()].concat(),
            Unit::LittleEndian => units.flat_map(u16::to_le_bytes).collect(),
            Unit::BigEndian => units.flat_map(u16::to_be_bytes).collect(),
        }
    }

    /// The text, or as much as was good and the reason that the rest is not.
    pub(super) fn decode_start(self, bytes: &[u8]) -> (String, Option<&'static str>) {
        if let [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] = bytes {
            return (String::new(), Some("this is UTF-32; save the file as UTF-8"));
        }
        let bytes = &bytes[self.encode("").len()..];
        match self.unit {
            Unit::LittleEndian => utf16(bytes, u16::from_le_bytes),
            Unit::BigEndian => utf16(bytes, u16::from_be_bytes),
            Unit::Byte => match str::from_utf8(bytes) {
                Ok(text) => (text.to_owned(), None),
                Err(error) => (
                    String::from_utf8_lossy(&bytes[..error.valid_up_to()]).into_owned(),
                    Some("this byte is not UTF-8; save the file as UTF-8"),
                ),
            },
        }
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, Option<&'static str>) {
    const FAULT: &str = "this is not valid UTF-16; save the file as UTF-8";
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for decoded in char::decode_utf16(pairs.iter().map(|&pair| unit(pair))) {
        let Ok(character) = decoded else { return (text, Some(FAULT)) };
        text.push(character);
    }
    (text, (!odd.is_empty()).then_some(FAULT))
}
