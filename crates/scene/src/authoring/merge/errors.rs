//! Finds the errors that a merged scene has and neither side had, as when one side removes a
//! component and the other adds one that requires it.

use std::collections::HashSet;
use std::sync::Arc;

use windback_reflect::Document;

use super::knots::Member;
use crate::authoring::survey::Section;
use crate::{Scene, Types, Unread};

/// Each with what it is in. Prefabs are not read, as git does not hand them over.
fn errors(types: &Arc<Types>, document: &Document) -> Vec<(Member, String)> {
    let mut unread = |_: &str| Err(Unread::Missing(String::new()));
    let errors = Scene::salvage(types, document.clone(), "", &mut unread).1;
    let of = |section: Section| {
        section
            .members(document.root())
            .into_iter()
            .map(move |(name, it)| (it.span(), (section, name)))
    };
    let mut members: Vec<_> =
        Section::ALL.into_iter().filter(|_| !errors.is_empty()).flat_map(of).collect();
    members.sort_by_key(|(span, _)| span.start);
    let place = |error: &windback_reflect::Error| {
        let at = error.location().span.start;
        let (_, member) = members.get(members.partition_point(|(span, _)| span.end <= at))?;
        Some((member.clone(), error.cause().to_owned()))
    };
    errors.iter().filter_map(place).collect()
}

/// A cause without its suggestions and line numbers, which other changes may alter.
fn gist(cause: &str) -> String {
    cause.split(';').next().unwrap_or(cause).replace(char::is_numeric, "")
}

pub(super) fn new_errors(
    types: &Arc<Types>,
    merged: &str,
    sides: &[Document],
) -> Vec<(Member, String)> {
    let mut found =
        Document::parse("", merged.as_bytes()).map(|it| errors(types, &it)).unwrap_or_default();
    for side in sides {
        if !found.is_empty() {
            let old: HashSet<_> =
                errors(types, side).into_iter().map(|(at, cause)| (at, gist(&cause))).collect();
            found.retain(|(at, cause)| !old.contains(&(at.clone(), gist(cause))));
        }
    }
    found
}
