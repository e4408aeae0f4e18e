//! String literals, with the escapes of both RON and JSON.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// A name with its accents composed (Unicode's NFC), so that names which look alike are alike.
pub fn composed<'a>(name: impl Into<Cow<'a, str>>) -> Cow<'a, str> {
    let name = name.into();
    if name.is_ascii() || is_nfc(&name) { name } else { name.nfc().collect::<String>().into() }
}

/// What lies between the quotes of a literal, raw or not.
pub(super) fn inside(literal: &str) -> &str {
    let quoted = literal.trim_start_matches('r').trim_matches('#');
    &quoted[1..quoted.len() - 1]
}

/// The text that `escaped` stands for, or the offset of a backslash that starts no escape.
pub(super) fn unescape(escaped: &str) -> Result<String, usize> {
    let (mut text, mut rest) = (String::with_capacity(escaped.len()), escaped);
    while let Some((plain, after)) = rest.split_once('\\') {
        text.push_str(plain);
        let (character, length) = escape(after).ok_or(escaped.len() - after.len() - 1)?;
        text.push(character);
        rest = &after[length..];
    }
    Ok(text + rest)
}

/// The character that the text after a backslash starts with, and how many bytes spell it.
fn escape(text: &str) -> Option<(char, usize)> {
    let hex = |range| {
        let digits: &str = text.get(range).filter(|digits: &&str| !digits.starts_with('+'))?;
        u32::from_str_radix(digits, 16).ok()
    };
    let simple = match text.as_bytes() {
        [b'n', ..] => '\n',
        [b'r', ..] => '\r',
        [b't', ..] => '\t',
        [b'b', ..] => '\u{8}',
        [b'f', ..] => '\u{c}',
        [b'0', ..] => '\0',
        [same @ (b'\\' | b'"' | b'\'' | b'/'), ..] => char::from(*same),
        [b'x', ..] => return Some((char::from_u32(hex(1..3)?).filter(char::is_ascii)?, 3)),
        [b'u', b'{', ..] => {
            let close = text.find('}')?;
            return Some((char::from_u32(hex(2..close)?)?, close + 1));
        }
        [b'u', ..] => {
            let first = hex(1..5)?;
            if let Some(character) = char::from_u32(first) {
                return Some((character, 5));
            }
            let second = text.get(5..7).filter(|&mark| mark == "\\u").and_then(|_| hex(7..11))?;
            return Some((char::decode_utf16([first as u16, second as u16]).next()?.ok()?, 11));
        }
        _ => return None,
    };
    Some((simple, 1))
}
