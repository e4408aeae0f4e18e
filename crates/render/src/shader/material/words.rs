//! Just enough of WGSL's grammar to find a file's declarations and to rename them.

use std::collections::HashSet;
use std::ops::Range;

/// Goes in front of each name that a material's shader declares, so that none can meet a name of
/// the renderer's, or hide a built-in function from it.
pub(super) const PREFIX: &str = "own_material_";

/// A name, a number or one mark.
#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub(super) text: &'a str,
    pub(super) start: usize,
}

impl Word<'_> {
    pub(super) fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// Without blanks and comments.
pub(super) fn words(wgsl: &str) -> Vec<Word<'_>> {
    let is_in_name = |it: char| it == '_' || it.is_ascii_alphanumeric() || !it.is_ascii();
    let (mut words, mut start, mut comments) = (Vec::new(), 0, 0);
    while let Some(first) = wgsl[start..].chars().next() {
        let rest = &wgsl[start..];
        start += if rest.starts_with("/*") {
            comments += 1;
            2
        } else if comments > 0 && rest.starts_with("*/") {
            comments -= 1;
            2
        } else if comments > 0 || first.is_whitespace() {
            first.len_utf8()
        } else if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else {
            let ends = |it: char| it.is_whitespace() || !is_in_name(it);
            let length = rest.find(ends).unwrap_or(rest.len()).max(1);
            words.push(Word { text: &rest[..length], start });
            length
        };
    }
    words
}

/// Something declared outside any function.
pub(super) struct Declaration<'a> {
    /// `fn`, `var`, `const`, `struct`, `alias` or `override`.
    pub(super) keyword: Word<'a>,
    pub(super) name: Word<'a>,
    /// The address space of a `var`.
    pub(super) space: Option<Word<'a>>,
    /// Each `@` before it, with the attribute's name.
    pub(super) attributes: Vec<[Word<'a>; 2]>,
}

pub(super) fn declarations(wgsl: &str) -> Vec<Declaration<'_>> {
    let (words, mut found) = (words(wgsl), Vec::new());
    let (mut depth, mut attributes) = (0, Vec::new());
    for (index, &word) in words.iter().enumerate() {
        let mut after = words[index + 1..].iter().copied();
        match word.text {
            "{" | "(" => depth += 1,
            "}" | ")" => depth -= 1,
            _ if depth != 0 => {}
            "@" => attributes.extend(after.next().map(|name| [word, name])),
            "fn" | "var" | "const" | "struct" | "alias" | "override" => {
                let (space, name) = match after.next() {
                    Some(Word { text: "<", .. }) => {
                        (after.next(), after.skip_while(|it| it.text != ">").nth(1))
                    }
                    name => (None, name),
                };
                let attributes = std::mem::take(&mut attributes);
                found.extend(name.map(|name| Declaration {
                    keyword: word,
                    name,
                    space,
                    attributes,
                }));
            }
            _ => {}
        }
    }
    found
}

/// Where [`PREFIX`] goes: before each of `names`, unless it is a member or an attribute. A local
/// of the same name is renamed with the rest, which changes nothing.
pub(super) fn uses(wgsl: &str, names: &HashSet<String>) -> Vec<usize> {
    let (words, mut in_struct) = (words(wgsl), false);
    let text = |index: usize| words.get(index).map_or("", |word| word.text);
    let mut places = Vec::new();
    for (index, word) in words.iter().enumerate() {
        in_struct = word.text == "struct" || (in_struct && word.text != "}");
        let is_member = in_struct && text(index + 1) == ":";
        let is_qualified = matches!(text(index.wrapping_sub(1)), "." | "@");
        if !is_member && !is_qualified && names.contains(word.text) {
            places.push(word.start);
        }
    }
    places
}
