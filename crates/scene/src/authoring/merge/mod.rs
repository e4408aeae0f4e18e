//! Merges two versions of a scene by node and field.

mod errors;
mod groups;
mod knots;
mod loose_ends;
mod order;
mod remarks;
mod values;

use std::fmt;
use std::sync::Arc;

use windback_reflect::{Document, Encoding, Error};

use self::knots::Knots;
use self::values::Merger;
use super::parts;
use super::text::trivia;
use crate::Types;

/// Places in an array of the three versions of something.
const BASE: usize = 0;
const OURS: usize = 1;
const THEIRS: usize = 2;
const SIDES: [&str; 3] = ["base", "ours", "theirs"];

/// Two changes that cannot both be made. It displays as `node "ball", Body.mass: ours has 2, theirs has 3`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// What was changed: `node "ball"`, `resource "red"`, `the scene`.
    pub owner: String,
    /// As in `Body.mass`; empty if it is about the whole.
    pub field: String,
    /// What each side did.
    pub cause: String,
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = if self.field.is_empty() { "" } else { ", " };
        write!(f, "{}{comma}{}: {}", self.owner, self.field, self.cause)
    }
}

/// The outcome of a merge. Both texts have every change that is in no conflict.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Merged {
    /// The scene with each conflict settled our way.
    pub ours: String,
    /// The scene with each conflict settled their way; with none, the same.
    pub theirs: String,
    /// What a person must decide.
    pub conflicts: Vec<Conflict>,
    /// How to write the result.
    pub encoding: Encoding,
}

/// Ours, unless only theirs differs from the base.
fn changed<T: PartialEq>([base, ours, theirs]: [T; 3]) -> T {
    if ours == base { theirs } else { ours }
}

/// Merges the contents of three files. The base is empty if both sides made the file.
///
/// Text that only one side changed is taken as it is. Only an error in a file's syntax or version
/// stops this.
pub fn merge_scenes(
    types: &Arc<Types>,
    base: &[u8],
    ours: &[u8],
    theirs: &[u8],
) -> Result<Merged, Error> {
    let (ours, theirs) = (parts::open(SIDES[OURS], ours)?, parts::open(SIDES[THEIRS], theirs)?);
    let is_new = base.trim_ascii().is_empty();
    let base =
        if is_new { Document::parse(SIDES[BASE], b"()") } else { parts::open(SIDES[BASE], base) }?;
    let forms = [if is_new { &theirs } else { &base }, &ours, &theirs];
    let encoding = changed(forms.map(Document::encoding));
    let newline = changed(forms.map(|side| trivia::newline_of(side.text())));
    let convert = |side: Document| match trivia::newline_of(side.text()) == newline {
        true => Ok(side),
        false => {
            Document::parse(side.file(), trivia::with_newline(side.text(), newline).as_bytes())
        }
    };
    let sides = [convert(base)?, convert(ours)?, convert(theirs)?];

    let mut knots = Knots::default();
    let (text, mut conflicts, spared) = Merger::run(types, &sides, &knots, OURS);
    conflicts.extend(knots.find(types, sides.each_ref().map(Document::root), spared));
    if conflicts.is_empty() {
        for (member, cause, other) in errors::new_errors(types, &text, &sides[OURS..]) {
            let cause = format!("the two sides' changes together make an error: {cause}");
            conflicts.push(values::conflict(Some(&member), "", cause));
            knots.needed.extend(other.into_iter().chain([member]));
        }
    }
    if conflicts.is_empty() {
        return Ok(Merged { ours: text.clone(), theirs: text, conflicts, encoding });
    }
    let [ours, theirs] = [OURS, THEIRS].map(|side| Merger::run(types, &sides, &knots, side).0);
    Ok(Merged { ours, theirs, conflicts, encoding })
}
