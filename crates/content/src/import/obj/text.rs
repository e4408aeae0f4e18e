//! What OBJ and MTL files share: their encodings, and lines of a keyword and its arguments.

use std::borrow::Cow;

/// Windows-1252's characters 0x80 to 0x9f. The rest of that encoding is Latin-1.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// UTF-8, UTF-16 or Windows-1252 as text with `\n` line ends, or why it is not text.
pub(super) fn decode(bytes: Vec<u8>) -> Result<String, &'static str> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let windows_1252 = |&byte: &u8| match byte {
        0x80..=0x9f => WINDOWS_1252.chars().nth(usize::from(byte - 0x80)).unwrap_or('?'),
        _ => char::from(byte),
    };
    let mut text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8(bytes).unwrap_or_else(|error| {
            let bytes = error.as_bytes();
            bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).iter().map(windows_1252).collect()
        }),
    };
    // Some programs pad a file with zeros, or end it with the DOS end-of-file mark.
    text.truncate(text.trim_end_matches(['\0', '\u{1a}']).len());
    if text.contains('\0') {
        return Err("this is a binary file, not Wavefront text");
    }
    if text.starts_with("version https://git-lfs") {
        return Err("this is a Git LFS pointer, not the file itself; run `git lfs pull`");
    }
    // Joined files have byte-order marks in the middle too.
    for (from, to) in [("\u{feff}", ""), ("\r\r\n", "\n"), ("\r\n", "\n"), ("\r", "\n")] {
        if text.contains(from) {
            text = text.replace(from, to);
        }
    }
    Ok(text)
}

/// A line that is not blank or a comment, joined with the lines that continue it.
pub(super) struct Statement<'a> {
    /// Where it starts, counted from 1.
    pub(super) line: usize,
    text: Cow<'a, str>,
}

impl Statement<'_> {
    /// The first word, in lower case.
    pub(super) fn keyword(&self) -> Cow<'_, str> {
        let (keyword, _) = split_word(&self.text);
        if keyword.bytes().any(|byte| byte.is_ascii_uppercase()) {
            keyword.to_ascii_lowercase().into()
        } else {
            keyword.into()
        }
    }

    /// All that follows the keyword. A name may hold spaces and `#`.
    pub(super) fn rest(&self) -> &str {
        split_word(&self.text).1
    }

    /// The words after the keyword, up to a comment.
    pub(super) fn words(&self) -> impl Iterator<Item = &str> + Clone {
        self.rest().split_whitespace().take_while(|word| !word.starts_with('#'))
    }
}

pub(super) fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    let mut lines = text.lines().map(str::trim).zip(1..);
    std::iter::from_fn(move || {
        let (first, line) = lines.find(|(text, _)| !text.is_empty() && !text.starts_with('#'))?;
        let mut text = Cow::from(first);
        // A backslash that ends a comment, as a folder's name may, continues nothing.
        let mut last = first;
        while last.ends_with('\\') && without_comment(last) == last {
            last = lines.next().map_or("", |(next, _)| next);
            text.to_mut().pop();
            text.to_mut().extend([" ", last]);
        }
        Some(Statement { line, text })
    })
}

/// The first word, and what follows it.
pub(super) fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim())
}

/// Cuts at a `#` that follows white space.
pub(super) fn without_comment(text: &str) -> &str {
    let is_comment = |&at: &usize| text[..at].ends_with(char::is_whitespace);
    text.match_indices('#').map(|(at, _)| at).find(is_comment).map_or(text, |at| text[..at].trim())
}

/// A finite number, or why the word is not one.
pub(super) fn number(word: &str) -> Result<f32, String> {
    match word.parse::<f32>() {
        Ok(number) if number.is_finite() => Ok(number),
        Ok(_) => Err(format!("{} is not a finite number", quote(word))),
        Err(_) if word.contains(',') => Err(format!(
            "{} is not a number; write a point for decimals, and spaces between numbers",
            quote(word)
        )),
        Err(_) => Err(format!("{} is not a number", quote(word))),
    }
}

/// Part of a file, fit for a message: in quotes, short, and without control characters.
pub(super) fn quote(text: &str) -> String {
    const LONGEST: usize = 120;
    let printable = |c: char| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c };
    let shown: String = text.chars().take(LONGEST).map(printable).collect();
    let more = if text.chars().nth(LONGEST).is_some() { "..." } else { "" };
    format!("\"{shown}{more}\"")
}
