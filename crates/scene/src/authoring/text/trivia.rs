//! Comments and blank space.

use std::ops::Range;

pub(in crate::authoring) const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// Where the comments lie in any stretch of whole tokens.
pub(super) fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), if text.contains('/') { 0 } else { text.len() });
    std::iter::from_fn(move || {
        while at < bytes.len() {
            let start = at;
            at += token_length(&bytes[at..]);
            if bytes[start] == b'/' {
                return Some(start..start + text[start..at].trim_end().len());
            }
        }
        None
    })
}

/// The length of the comment or string that starts here; otherwise one.
fn token_length(bytes: &[u8]) -> usize {
    let length = match bytes {
        [b'/', b'/', ..] => bytes.iter().position(|byte| b"\n\r".contains(byte)),
        [b'/', b'*', ..] => {
            let (mut at, mut depth) = (2, 1);
            while depth > 0 && at < bytes.len() {
                (at, depth) = match bytes[at..] {
                    [b'/', b'*', ..] => (at + 2, depth + 1),
                    [b'*', b'/', ..] => (at + 2, depth - 1),
                    _ => (at + 1, depth),
                };
            }
            Some(at)
        }
        [quote @ (b'"' | b'\''), ..] => {
            let mut at = 1;
            while bytes.get(at).is_some_and(|byte| byte != quote) {
                at += if bytes[at] == b'\\' { 2 } else { 1 };
            }
            Some(at + 1)
        }
        [b'r', rest @ ..] => {
            let hashes = rest.iter().take_while(|&&byte| byte == b'#').count();
            let Some(inside) = rest[hashes..].strip_prefix(b"\"") else { return 1 };
            let closes = |end: &[u8]| end[0] == b'"' && end[1..] == rest[..hashes];
            inside.windows(hashes + 1).position(closes).map(|inside| inside + 2 * hashes + 3)
        }
        _ => Some(1),
    };
    length.map_or(bytes.len(), |length| length.min(bytes.len()))
}

pub(in crate::authoring) fn comments(text: &str) -> impl Iterator<Item = &str> {
    spans(text).map(|span| &text[span])
}

pub(in crate::authoring) fn has_comment(text: &str) -> bool {
    spans(text).next().is_some()
}

/// Whether what follows must start a new line, or be swallowed.
pub(super) fn ends_in_line_comment(text: &str) -> bool {
    spans(text)
        .last()
        .is_some_and(|last| text[last.start..].starts_with("//") && !has_break(&text[last.end..]))
}

pub(in crate::authoring) fn has_break(text: &str) -> bool {
    text.contains(LINE_ENDS)
}

pub(super) fn starts_line(trivia: &str) -> bool {
    trivia.trim_start_matches([' ', '\t']).starts_with(LINE_ENDS)
}

/// The first of `wanted` that is in no comment.
pub(super) fn find_bare(trivia: &str, wanted: &[char]) -> Option<usize> {
    let mut from = 0;
    for comment in spans(trivia).chain(std::iter::once(trivia.len()..trivia.len())) {
        if let Some(found) = trivia[from..comment.start].find(wanted) {
            return Some(from + found);
        }
        from = comment.end;
    }
    None
}

/// The trivia less the comments that `unwanted` picks, and the space before each.
pub(in crate::authoring) fn without(trivia: &str, unwanted: impl Fn(&str) -> bool) -> String {
    let (mut kept, mut from) = (String::new(), 0);
    for span in spans(trivia) {
        if !unwanted(&trivia[span.clone()]) {
            kept += &trivia[from..span.end];
        }
        from = span.end;
    }
    kept + &trivia[from..]
}

/// A text's first line end; `\n` if it has none.
pub(in crate::authoring) fn newline_of(text: &str) -> &'static str {
    match text.find(LINE_ENDS).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

pub(in crate::authoring) fn with_newline(text: &str, newline: &str) -> String {
    text.replace("\r\n", "\n").replace(LINE_ENDS, newline)
}

/// The indentation of the line that holds an offset, unless it is the first line.
pub(in crate::authoring) fn indent_at(text: &str, offset: usize) -> Option<&str> {
    let line = &text[text[..offset].rfind(LINE_ENDS)? + 1..offset];
    Some(&line[..line.len() - line.trim_start().len()])
}
