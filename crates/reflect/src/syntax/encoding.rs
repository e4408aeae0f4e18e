//! Bytes to text, in the encodings that editors save.

/// The text, or as much as was good and the reason that the rest is not.
pub(super) fn decode(bytes: &[u8]) -> (String, Option<&'static str>) {
    match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            (String::new(), Some("this is UTF-32; save the file as UTF-8"))
        }
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        // A file starts with an ASCII character, so a zero beside it gives UTF-16 away.
        [1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => match rest.utf8_chunks().next() {
            Some(chunk) => {
                let fault = (!chunk.invalid().is_empty())
                    .then_some("this byte is not UTF-8; save the file as UTF-8");
                (chunk.valid().to_owned(), fault)
            }
            None => (String::new(), None),
        },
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
