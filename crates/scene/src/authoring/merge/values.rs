//! Merges the three versions of one value.

use std::collections::HashMap;

use windback_reflect::{Document, Form, Value};

use super::knots::{Knots, Member};
use super::{BASE, Conflict, OURS, SIDES, THEIRS, remarks};
use crate::Types;
use crate::authoring::parts;
use crate::authoring::survey::{Note, Section, Survey, dotted};
use crate::authoring::text::{Style, number};

pub(super) type Versions<'a> = [Option<Value<'a>>; 3];

/// What a value is, in a scene.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Level {
    Scene,
    Section(Section),
    /// A node, a connection, a resource or a singleton.
    Member(Section),
    /// A node's `overrides`.
    Targets,
    /// Components and aspects by their types.
    Parts,
    Value,
}

#[derive(Clone)]
pub(super) struct Place {
    pub(super) level: Level,
    pub(super) member: Option<Member>,
    pub(super) field: String,
}

impl Place {
    pub(super) fn enter(&self, name: &str) -> Self {
        let section = Section::ALL.into_iter().find(|section| section.name() == name);
        let level = match (self.level, name) {
            (Level::Scene, _) => section.map_or(Level::Value, Level::Section),
            (Level::Section(section), _) => {
                let member = Some((section, name.to_owned()));
                return Self { level: Level::Member(section), member, field: String::new() };
            }
            (Level::Member(Section::Nodes), "components" | "aspects") => {
                return Self { level: Level::Parts, ..self.clone() };
            }
            (Level::Member(Section::Nodes), "overrides") => Level::Targets,
            (Level::Targets, _) => Level::Parts,
            _ => Level::Value,
        };
        Self { level, member: self.member.clone(), field: dotted(&self.field, name) }
    }
}

pub(super) fn conflict(member: Option<&Member>, field: &str, cause: String) -> Conflict {
    let owner = member.map_or("the scene".to_owned(), |(section, name)| {
        format!("{} {name:?}", section.name().trim_end_matches('s'))
    });
    Conflict { owner, field: field.to_owned(), cause }
}

pub(super) struct Merger<'m> {
    types: &'m Types,
    pub(super) sides: &'m [Document; 3],
    knots: &'m Knots,
    pub(super) style: Style,
    /// The side that wins a conflict.
    pub(super) favour: usize,
    pub(super) conflicts: Vec<Conflict>,
    /// What one side deleted and the other changed.
    spared: Vec<Member>,
    /// About the member being merged.
    notes: [HashMap<usize, Note>; 3],
}

impl<'m> Merger<'m> {
    pub(super) fn run(
        types: &'m Types,
        sides: &'m [Document; 3],
        knots: &'m Knots,
        favour: usize,
    ) -> (String, Vec<Conflict>, Vec<Member>) {
        let (style, conflicts, spared, notes) =
            (Style::of(&sides[OURS]), Vec::new(), Vec::new(), Default::default());
        let mut merger = Self { types, sides, knots, style, favour, conflicts, spared, notes };
        let place = Place { level: Level::Scene, member: None, field: String::new() };
        let scene = merger.group(&place, sides.each_ref().map(|side| Some(side.root())));
        let before = sides.each_ref().map(|side| &side.text()[..side.root().span().start]);
        let after = sides.each_ref().map(|side| &side.text()[side.root().span().end..]);
        let [before, after] =
            [before, after].map(|margins| remarks::margin(margins, merger.style.newline));
        (format!("{before}{}{after}", scene.unwrap_or_default()), merger.conflicts, merger.spared)
    }

    /// `None` leaves it out.
    pub(super) fn value(&mut self, place: &Place, versions: Versions<'m>) -> Option<String> {
        let sources = versions.map(|version| version.map(Value::source));
        let take = |side: usize| sources[side].map(str::to_owned);
        let member = place.member.as_ref();
        let is_tied =
            |tied: &std::collections::HashSet<Member>| member.is_some_and(|it| tied.contains(it));
        match place.level {
            Level::Member(_) if is_tied(&self.knots.needed) => return take(self.favour),
            Level::Value if place.field == "parent" && is_tied(&self.knots.in_cycles) => {
                return take(self.favour);
            }
            Level::Member(_) if is_tied(&self.knots.in_cycles) => {}
            Level::Section(_) if !self.knots.is_empty() => {}
            _ if sources[THEIRS] == sources[BASE] || sources[THEIRS] == sources[OURS] => {
                return take(OURS);
            }
            _ if sources[OURS] == sources[BASE] => return take(THEIRS),
            _ => {}
        }
        if let (Level::Member(section), Some((_, name))) = (place.level, member) {
            self.notes = versions.map(|it| {
                it.map(|it| Survey::of(self.types, section, name, it).notes).unwrap_or_default()
            });
        }
        if let Some(versions) = divisible(place.level, versions) {
            return self.group(place, versions);
        }
        let same = |a: usize, b: usize| self.same((a, versions[a]), (b, versions[b]));
        if same(THEIRS, BASE) || same(THEIRS, OURS) {
            // A side that only respelt what the other dropped, or the reverse, keeps its change.
            return take(if versions[THEIRS].is_none() && same(OURS, THEIRS) {
                THEIRS
            } else {
                OURS
            });
        }
        if same(OURS, BASE) {
            return take(THEIRS);
        }
        let cause = match (sources, place.level) {
            ([None, ..], Level::Member(_)) => "both sides added it, and differently".to_owned(),
            ([_, Some(ours), Some(theirs)], _) => {
                format!("ours has {}, theirs has {}", brief(ours), brief(theirs))
            }
            _ => {
                let (gone, kept) =
                    if sources[OURS].is_none() { (OURS, THEIRS) } else { (THEIRS, OURS) };
                self.spared
                    .extend(member.filter(|_| matches!(place.level, Level::Member(_))).cloned());
                let change = self.first_change(place, versions[BASE], (kept, versions[kept]));
                format!("{} deleted it, and {} changed {change}", SIDES[gone], SIDES[kept])
            }
        };
        self.conflicts.push(conflict(member, &place.field, cause));
        take(self.favour)
    }

    /// Names one thing that a side changed.
    fn first_change(
        &self,
        place: &Place,
        base: Option<Value<'m>>,
        (side, new): (usize, Option<Value<'m>>),
    ) -> String {
        let (mut inner, mut base, mut new) = (place.clone(), base, new);
        while let Some([Some(old), Some(now), _]) = divisible(inner.level, [base, new, new]) {
            let (old, now) = (self.said(BASE, old), self.said(side, now));
            let find = |said: &[(String, Value<'m>)], name: &str| {
                said.iter().find(|it| it.0 == name).map(|it| it.1)
            };
            let differs =
                |name: &&String| !self.same((BASE, find(&old, name)), (side, find(&now, name)));
            let Some(name) = now.iter().chain(&old).map(|it| &it.0).find(differs) else { break };
            (inner, base, new) = (inner.enter(name), find(&old, name), find(&now, name));
        }
        match (inner.field == place.field, new) {
            (true, Some(new)) => format!("it to {}", brief(new.source())),
            (true, None) => "it".to_owned(),
            (false, _) => inner.field,
        }
    }

    /// The key of a value as it would be written today.
    pub(super) fn name(&self, side: usize, written: &str, value: Value<'_>) -> String {
        let note = self.notes[side].get(&value.span().start);
        note.and_then(|note| note.name.as_deref()).unwrap_or(written).to_owned()
    }

    fn says_something(&self, side: usize, value: Value<'_>) -> bool {
        self.notes[side].get(&value.span().start).is_none_or(|note| !note.says_nothing)
    }

    /// The named parts of a value that could not be left out, in the order of their names.
    fn said(&self, side: usize, value: Value<'m>) -> Vec<(String, Value<'m>)> {
        let entries =
            parts::entries(Some(brackets(value))).filter(|it| self.says_something(side, it.value));
        let mut said: Vec<_> =
            entries.map(|it| (self.name(side, &it.name, it.value), it.value)).collect();
        said.sort_by(|a, b| a.0.cmp(&b.0));
        said
    }

    /// Whether two values mean the same, however they are spelt.
    pub(super) fn same(
        &self,
        (left, a): (usize, Option<Value<'m>>),
        (right, b): (usize, Option<Value<'m>>),
    ) -> bool {
        let (a, b) = (
            a.filter(|&it| self.says_something(left, it)),
            b.filter(|&it| self.says_something(right, it)),
        );
        let (Some(a), Some(b)) = (a, b) else { return a.is_none() && b.is_none() };
        let same = |a, b| self.same((left, Some(a)), (right, Some(b)));
        match (a.form(), b.form()) {
            _ if a.source() == b.source() => true,
            (Form::Number, Form::Number) => {
                number(a.source()).is_some_and(|a| Some(a) == number(b.source()))
            }
            (Form::Text, Form::Text) => a.text().ok() == b.text().ok(),
            _ if a.is_none() || b.is_none() => a.is_none() && b.is_none(),
            _ if tag(a) != tag(b) => false,
            _ if brackets(a).entries().is_ok() && brackets(b).entries().is_ok() => {
                let (a, b) = (self.said(left, a), self.said(right, b));
                a.len() == b.len() && a.iter().zip(&b).all(|(a, b)| a.0 == b.0 && same(a.1, b.1))
            }
            _ => brackets(a).items().ok().zip(brackets(b).items().ok()).is_some_and(|(a, b)| {
                a.clone().count() == b.clone().count() && a.zip(b).all(|(a, b)| same(a, b))
            }),
        }
    }
}

fn brackets(value: Value<'_>) -> Value<'_> {
    value.children().nth(1).filter(|_| value.form() == Form::Call).unwrap_or(value)
}

fn tag(value: Value<'_>) -> Option<&str> {
    value.children().next().filter(|_| value.form() == Form::Call).map(Value::source)
}

/// The versions to merge part by part, unless the value must be taken whole.
fn divisible(level: Level, [base, ours, theirs]: Versions<'_>) -> Option<Versions<'_>> {
    let is_keyed = |value: Value<'_>| !value.is_none() && brackets(value).entries().is_ok();
    let all =
        |fits: &dyn Fn(Value<'_>) -> bool| [base, ours, theirs].into_iter().flatten().all(fits);
    let fits = match level {
        Level::Section(Section::Nodes | Section::Connections) => all(&|it| it.items().is_ok()),
        // One that is left out is one that is empty.
        Level::Scene | Level::Section(_) | Level::Targets | Level::Parts => all(&is_keyed),
        Level::Member(Section::Nodes | Section::Resources) if base.is_none() => false,
        Level::Member(_) | Level::Value => {
            // JSON writes a choice as a map of one key. A quaternion's parts mean nothing apart.
            let choice = |value: Value<'_>| {
                let key = value.tagged().ok().filter(|it| it.name.starts_with(char::is_uppercase));
                key.map(|key| key.name.into_owned())
            };
            let is_quaternion = |value: Value<'_>| {
                ["x", "w"].iter().all(|part| parts::field(value, part).is_some())
            };
            let (ours, theirs) = ours.zip(theirs)?;
            let is_alike =
                |it: Value<'_>| is_keyed(it) && !is_quaternion(it) && choice(it) == choice(ours);
            // If both sides made the same new choice, its fields start from their defaults.
            let base = base.filter(|&it| {
                is_alike(it) || (is_keyed(it) && !is_quaternion(it) && choice(ours).is_none())
            });
            return (is_alike(ours) && is_alike(theirs)).then_some([
                base,
                Some(ours),
                Some(theirs),
            ]);
        }
    };
    fits.then_some([base, ours, theirs])
}

pub(super) fn brief(source: &str) -> String {
    const LONGEST: usize = 60;
    let line = source.split_whitespace().collect::<Vec<_>>().join(" ");
    line.char_indices()
        .nth(LONGEST)
        .map_or_else(|| line.clone(), |(end, _)| format!("{}...", &line[..end]))
}
