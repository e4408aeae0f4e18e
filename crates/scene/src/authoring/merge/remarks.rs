//! Merges comments and spacing. A comment that either side added is always kept.

use std::borrow::Cow;
use std::collections::HashSet;

use super::{BASE, OURS, THEIRS, changed};
use crate::authoring::text::trivia::{self, comments};
use crate::authoring::text::{Group, Item};

/// The merged text, and the comments of theirs that found no place in it.
fn merge<'t>([base, ours, theirs]: [&'t str; 3]) -> (Cow<'t, str>, Vec<&'t str>) {
    let has = |text, comment: &str| comments(text).any(|it| it == comment);
    if theirs == base || (ours != base && comments(theirs).eq(comments(base))) {
        return (ours.into(), Vec::new());
    }
    if comments(ours).eq(comments(base)) {
        return (theirs.into(), Vec::new());
    }
    let kept = trivia::without(ours, |comment| has(base, comment) && !has(theirs, comment));
    (kept.into(), comments(theirs).filter(|it| !has(base, it) && !has(ours, it)).collect())
}

/// What comes before the scene, or after it.
pub(super) fn margin(versions: [&str; 3], newline: &str) -> String {
    let (text, strays) = merge(versions);
    let mut text = text.into_owned();
    for stray in strays {
        let before =
            if text.is_empty() || text.ends_with(trivia::LINE_ENDS) { "" } else { newline };
        text.extend([before, stray, newline]);
    }
    text
}

/// A group with no items yet, and the comments to put before the first.
pub(super) fn shell<'g>(groups: &'g [Option<Group<'_>>; 3]) -> Option<(Group<'g>, Vec<&'g str>)> {
    let present = || groups[OURS..].iter().flatten();
    let model = present().find(|group| !group.items.is_empty()).or(present().next())?;
    // A group that is empty, or not there, says nothing of how items are spaced.
    let or_model = |side: usize| groups[side].as_ref().filter(|it| !it.is_blank()).unwrap_or(model);
    let bare = trivia::without(&model.tail, |_| true);
    let mut merged: Group<'g> = model.shell();
    merged.trailing_comma = changed([BASE, OURS, THEIRS].map(|side| {
        or_model(side).trailing_comma || or_model(side).items.is_empty() && model.trailing_comma
    }));
    let piece = |side: usize| groups[side].as_ref().filter(|it| !it.is_blank());
    let (head, strays) =
        merge([BASE, OURS, THEIRS].map(|side| piece(side).map_or("", |it| &it.head)));
    let tails = [BASE, OURS, THEIRS].map(|side| piece(side).map_or(&*bare, |it| &it.tail));
    let (tail, last) = merge(tails);
    let line =
        trivia::without(&model.items.first().map_or(Cow::from(""), |it| it.lead.clone()), |_| true);
    let line = if trivia::has_break(&line) { line } else { trivia::newline_of(&tail).to_owned() };
    let last: String = last.into_iter().flat_map(|it| [&*line, it]).collect();
    let end = tail.trim_end().len();
    let closing =
        if last.is_empty() || trivia::has_break(&tail[end..]) { &tail[end..] } else { &line };
    (merged.head, merged.tail) = (head, format!("{}{last}{closing}", &tail[..end]).into());
    Some((merged, strays))
}

/// The comments of the base that now stand above items that ours added.
pub(super) fn claimed<'g, 'm: 'g>(
    base: Option<&'g Group<'_>>,
    rows: impl Iterator<Item = [Option<&'g Item<'m>>; 3]>,
) -> HashSet<&'g str> {
    let old = base
        .iter()
        .flat_map(|group| group.items.iter().map(|item| &item.lead).chain([&group.tail]));
    let old: HashSet<_> = old.flat_map(|text| comments(text)).collect();
    let added = rows.filter_map(|row| row[OURS].filter(|_| row[BASE].is_none()));
    added.flat_map(|item| comments(&item.lead)).filter(|comment| old.contains(comment)).collect()
}

/// The merged item, if it has a value, and the new comments that are no longer in it. An item in
/// conflict loses none, as each side's value is kept.
pub(super) fn item<'g>(
    versions: [Option<&'g Item<'_>>; 3],
    value: Option<String>,
    is_settled: bool,
    claimed: &HashSet<&str>,
) -> (Option<Item<'g>>, Vec<&'g str>) {
    let mut lost = Vec::new();
    let model = versions[OURS].or(versions[THEIRS]);
    let merged = value.zip(model).map(|(value, model)| {
        let mut piece = |of: fn(&'g Item<'_>) -> &'g str| match versions.map(|item| item.map(of)) {
            [base, Some(ours), Some(theirs)] => {
                let (text, strays) = merge([base.unwrap_or_default(), ours, theirs]);
                lost.extend(strays);
                text
            }
            _ => of(model).into(),
        };
        let mut lead = piece(|item| &item.lead);
        if versions[OURS].is_none() && trivia::has_comment(&lead) {
            lead = trivia::without(&lead, |comment| claimed.contains(comment)).into();
        }
        let (key, gap, trail) =
            (piece(|item| &item.key), piece(|item| &item.gap), piece(|item| &item.trail));
        Item {
            lead,
            key,
            value: value.into(),
            gap,
            trail,
            name: (*model.name).into(),
            written: None,
        }
    });
    let kept_value = merged.as_ref().map(|item| &*item.value);
    let all = |item: &'g Item<'_>, around: bool| {
        item.comments().filter(move |_| around).chain(comments(&item.value))
    };
    for side in versions[OURS..].iter().flatten().filter(|_| is_settled) {
        let is_old =
            merged.is_some() && versions[BASE].is_some_and(|base| base.value == side.value);
        if is_old || kept_value == Some(&side.value) {
            continue;
        }
        let old = versions[BASE].into_iter().flat_map(|base| all(base, true));
        let old: HashSet<_> = old.chain(lost.clone()).collect();
        let kept: HashSet<_> = comments(kept_value.unwrap_or_default()).collect();
        lost.extend(
            all(side, merged.is_none()).filter(|it| !old.contains(it) && !kept.contains(*it)),
        );
    }
    (merged, lost)
}
