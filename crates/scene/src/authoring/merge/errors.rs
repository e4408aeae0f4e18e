//! Finds the errors that a merged scene has and neither side had, as when one side removes a
//! component and the other adds one that requires it.

use std::collections::HashSet;
use std::sync::Arc;

use windback_reflect::Document;

use super::knots::Member;
use super::loose_ends;
use crate::authoring::survey::Section;
use crate::{Scene, Types, Unread};

/// What an error is in, its cause, and any other member that has a part in it.
type Found = (Member, String, Option<Member>);

/// Prefabs are not read, as git does not hand them over.
fn errors(types: &Arc<Types>, document: &Document) -> Vec<Found> {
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
        Some((member.clone(), error.cause().to_owned(), None))
    };
    let loose = loose_ends::find(types, document.root());
    let mut found: Vec<_> = errors.iter().filter_map(place).collect();
    let told: HashSet<_> = loose.iter().map(|it| (&it.0, &it.1)).collect();
    found.retain(|it| !told.contains(&(&it.0, &it.1)));
    found.extend(loose.into_iter().map(|it| (it.0, it.1, Some(it.2))));
    found
}

/// A cause without its suggestions and line numbers, which other changes may alter.
fn gist(cause: &str) -> String {
    cause.split(';').next().unwrap_or(cause).replace(char::is_numeric, "")
}

pub(super) fn new_errors(types: &Arc<Types>, merged: &str, sides: &[Document]) -> Vec<Found> {
    let mut found =
        Document::parse("", merged.as_bytes()).map(|it| errors(types, &it)).unwrap_or_default();
    for side in sides {
        if !found.is_empty() {
            let old: HashSet<_> =
                errors(types, side).into_iter().map(|(at, cause, _)| (at, gist(&cause))).collect();
            found.retain(|(at, cause, _)| !old.contains(&(at.clone(), gist(cause))));
        }
    }
    found
}
