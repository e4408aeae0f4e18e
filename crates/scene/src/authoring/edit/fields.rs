//! Changes one field of a written value, and no other text.

use windback_reflect::{
    Document, Format, Kind, Style as FieldStyle, Value, View, composed, unknown_name, write,
};

use super::draft::{Draft, descend};
use super::values::Site;
use super::{EditError, SceneDocument};
use crate::authoring::fit::{Fit, Shape, Typed};
use crate::authoring::parts::{self, Reading, Seat};
use crate::authoring::restyle::Restyler;
use crate::authoring::text::{Group, Item, Keys, trivia};

pub(super) struct Fields<'f> {
    pub(super) document: &'f SceneDocument,
    pub(super) site: &'f Site<'f>,
    pub(super) draft: &'f mut Draft,
}

/// One step of a path, in the text.
struct Level<'a> {
    /// The brackets that the step is in or, if it has none, what stands in their place.
    holder: Value<'a>,
    keys: Keys,
    name: String,
    /// Where it is among the holder's items, or would be put.
    place: usize,
    written: Option<Value<'a>>,
    /// Whether it may be left out.
    is_default: bool,
    /// The text of its value before any is written: enough to hold the next step.
    blank: Option<String>,
    /// The text of what it is read over.
    base: Option<String>,
}

/// What is at the end of a path.
type Visit<'v, 'a> = &'v mut dyn FnMut(Value<'a>, Option<Typed<'_>>);

fn invalid<T>(cause: String) -> Result<T, EditError> {
    Err(EditError::Invalid(cause))
}

impl Fields<'_> {
    fn read<'a>(&self, text: &'a Document) -> Result<(Value<'a>, Option<Reading<'a>>), EditError> {
        let value = descend(text, &self.site.keys()).ok_or_else(|| self.site.missing())?;
        let reading = self.site.seat.read(
            &self.document.types,
            self.site.key(),
            value,
            &mut self.document.names(),
        );
        let content = value
            .tagged()
            .ok()
            .filter(|_| self.site.seat == Seat::Resource)
            .and_then(|it| it.content);
        Ok((content.unwrap_or(value), reading))
    }

    /// The steps of a path, up to the first that is not written.
    fn follow<'a>(
        &self,
        text: &'a Document,
        path: &[&str],
        visit: Visit<'_, 'a>,
    ) -> Result<Vec<Level<'a>>, EditError> {
        let ((value, reading), mut levels) = (self.read(text)?, Vec::new());
        self.walk(value, reading.as_ref().map(Reading::typed), path, &mut levels, visit)?;
        Ok(levels)
    }

    fn walk<'a>(
        &self,
        value: Value<'a>,
        typed: Option<Typed<'_>>,
        path: &[&str],
        levels: &mut Vec<Level<'a>>,
        visit: Visit<'_, 'a>,
    ) -> Result<(), EditError> {
        let Some((&step, rest)) = path.split_first() else {
            visit(value, typed);
            return Ok(());
        };
        let fit = typed.map(|typed| Fit::new(value, typed));
        let is_list = typed.is_some_and(|it| matches!(it.actual.view(), View::List(_)));
        let (keys, holder) = match fit.as_ref().map(|fit| (fit, fit.shape)) {
            Some((fit, Shape::Some(inner))) => {
                return self.walk(inner, fit.part(0, ""), path, levels, visit);
            }
            Some((fit, Shape::Newtype(inner))) => {
                let path = if step == "0" { rest } else { path };
                return self.walk(inner, fit.part(0, ""), path, levels, visit);
            }
            Some((_, Shape::Parts(keys, content))) => (keys, content.unwrap_or(value)),
            // An override changes a list's items by their places, in a map.
            Some((_, Shape::Leaf)) if is_list && self.site.seat.is_patch() => (Keys::Map, value),
            Some(_) => {
                return invalid(format!(
                    "{} has no {step:?} of its own; set all of it",
                    value.source()
                ));
            }
            None => (
                Keys::of(value),
                value
                    .children()
                    .nth(1)
                    .filter(|_| value.tagged().is_ok() && value.entries().is_err())
                    .unwrap_or(value),
            ),
        };
        let variant = fit.as_ref().and_then(|fit| fit.variant);
        let field = variant.map(|variant| {
            variant.find(step).ok_or_else(|| {
                let (what, known) = (
                    format!("a field of {}", variant.name),
                    variant.fields.iter().map(|it| it.name),
                );
                EditError::Missing(unknown_name(step, &what, known))
            })
        });
        let field = field.transpose()?;
        let name = variant
            .zip(field)
            .map_or_else(|| composed(step), |(it, field)| it.fields[field].name.into());
        let (place, written) = match keys {
            Keys::List | Keys::Tuple => {
                let place = field
                    .or(step.parse().ok())
                    .filter(|&place| place <= parts::items(Some(holder)).count());
                let place = place
                    .ok_or_else(|| EditError::Missing(format!("the list has no item {step}")))?;
                (place, parts::items(Some(holder)).nth(place))
            }
            Keys::Fields | Keys::Map => {
                let entries: Vec<_> = parts::entries(Some(holder)).collect();
                let field_of = |name: &str| variant.and_then(|variant| variant.find(name));
                match entries.iter().position(|it| {
                    it.name == name || (field.is_some() && field_of(&it.name) == field)
                }) {
                    Some(place) => (place, Some(entries[place].value)),
                    None => (
                        entries
                            .iter()
                            .rposition(|it| field_of(&it.name) <= field)
                            .map_or(0, |last| last + 1),
                        None,
                    ),
                }
            }
        };
        let part = fit
            .as_ref()
            .filter(|_| !(is_list && keys == Keys::Map))
            .and_then(|fit| fit.part(place, &name));
        let (format, names) = (self.draft.style.format, self.document.names());
        let is_named = variant.is_some_and(|variant| variant.style == FieldStyle::Named);
        let base = part
            .and_then(|part| part.base)
            .filter(|_| keys == Keys::Tuple || (variant.is_some() && !is_named));
        levels.push(Level {
            holder,
            keys,
            place,
            written,
            is_default: is_named && part.is_some_and(Typed::is_default),
            blank: match part {
                _ if written.is_some() => None,
                Some(Typed { actual, base: Some(_), .. }) => {
                    Some(write(actual, Some(actual), format, &*names))
                }
                // What the prefab has there is not known, so it cannot be spelt out.
                Some(Typed { actual, .. }) => match actual.info().kind {
                    Kind::List(_) | Kind::Map(_) => Some("{}".to_owned()),
                    Kind::Struct(_) => Some(self.draft.style.empty(Keys::Fields)),
                    _ => None,
                },
                None => Some(self.draft.style.empty(Keys::Fields)),
            },
            base: base.map(|base| write(base, Some(base), format, &*names)),
            name: name.into_owned(),
        });
        drop(names);
        written.map_or(Ok(()), |written| self.walk(written, part, rest, levels, visit))
    }

    pub(super) fn written(&self, path: &[&str]) -> Option<String> {
        let mut found = None;
        self.follow(&self.draft.document(), path, &mut |value, _| {
            found = Some(value.source().to_owned())
        })
        .ok()?;
        found
    }

    fn add(&mut self, level: &Level<'_>, text: &str) -> Result<(), EditError> {
        let (style, holder) = (self.draft.style.clone(), level.holder);
        let item = Item::new(&level.name, style.key(level.keys, &level.name), text);
        if Group::of(holder, "").is_some() {
            return self
                .draft
                .regroup(holder, |group, style| group.insert(level.place, item, false, style));
        }
        // `Sphere` becomes `Sphere(radius: 2)`.
        let (open, close) = style.brackets(level.keys);
        let content = format!("{open}{}{text}{close}", item.key);
        match holder.tagged().ok().filter(|_| !holder.is_none()) {
            Some(tagged) => self.draft.replace(holder, &style.tagged(&tagged.name, &content)),
            None => self.draft.replace(holder, &content),
        }
    }

    /// Writes what holds the last step of a path, then has `finish` write that step.
    fn reach(
        &mut self,
        path: &[&str],
        finish: impl FnOnce(&mut Self, Option<&Level<'_>>, Option<Value<'_>>) -> Result<(), EditError>,
    ) -> Result<(), EditError> {
        for _ in 0..=path.len() {
            let (text, mut end) = (self.draft.document(), None);
            let levels = self.follow(&text, path, &mut |value, _| end = Some(value))?;
            let above = self.follow(&text, &path[..path.len() - 1], &mut |_, _| {})?;
            match above.last().filter(|level| level.written.is_none()) {
                Some(level @ Level { blank: Some(blank), .. }) => self.add(level, blank)?,
                Some(level) => {
                    return invalid(format!("{} is not overridden yet; set all of it", level.name));
                }
                None => {
                    return finish(self, levels.last().filter(|_| levels.len() > above.len()), end);
                }
            }
        }
        invalid(format!("{} cannot be written", path.join(".")))
    }

    pub(super) fn set(&mut self, path: &[&str], value: Value<'_>) -> Result<(), EditError> {
        let new = value.source();
        if path.is_empty() {
            self.draft.put(&self.site.keys(), new)?;
        } else {
            self.reach(path, |this, level, end| match (level, end) {
                (Some(level), Some(_)) => this
                    .draft
                    .regroup(level.holder, |group, style| group.replace(level.place, new, style)),
                (Some(level), None) => this.add(level, new),
                (None, end) => end.into_iter().try_for_each(|end| this.draft.replace(end, new)),
            })?;
        }
        self.finish(path)
    }

    pub(super) fn insert(&mut self, path: &[&str], value: Value<'_>) -> Result<(), EditError> {
        let no_list = || invalid(format!("{:?} is no place in a list", path.join(".")));
        if path.is_empty() {
            return no_list();
        }
        self.reach(path, |this, level, _| match level {
            Some(level) if level.keys == Keys::List => this.add(level, value.source()),
            _ => no_list(),
        })?;
        self.finish(path)
    }

    pub(super) fn reset(&mut self, path: &[&str]) -> Result<(), EditError> {
        let is_patch = self.site.seat.is_patch();
        // In an override, brackets that are left empty say nothing.
        for depth in (1..=path.len()).rev() {
            let (text, mut is_blank) = (self.draft.document(), false);
            let levels = self.follow(&text, &path[..depth], &mut |_, _| {})?;
            let Some(level) = levels.last().filter(|level| level.written.is_some()) else { break };
            match (&level.base, level.keys) {
                (Some(base), _) => self
                    .draft
                    .regroup(level.holder, |it, style| it.replace(level.place, base, style))?,
                (None, Keys::Tuple) => {
                    return invalid(format!("{} cannot be reset alone", level.name));
                }
                (None, _) => self.draft.regroup(level.holder, |group, style| {
                    group.dissolve(level.place, style);
                    is_blank = is_patch && level.keys != Keys::List && group.is_blank();
                })?,
            }
            let above = levels.iter().rev().nth(1).and_then(|level| level.written);
            if !is_blank || above.is_none_or(|above| above.span() != level.holder.span()) {
                break;
            }
        }
        self.prune(&path[..path.len() - 1])
    }

    /// Checks the value that has just been written, and gives it the saved form.
    fn finish(&mut self, path: &[&str]) -> Result<(), EditError> {
        let (text, style) = (self.draft.document(), self.draft.style.clone());
        let (reading, mut change) = (self.read(&text)?.1, Ok(None));
        let restyler = Restyler { style: &style, from: Format::Ron, is_generated: true };
        self.follow(&text, path, &mut |value, typed| {
            let indent = self.draft.indent_at(value);
            change = match (reading.as_ref().and_then(|it| it.error_in(value)), typed) {
                (Some(error), _) => invalid(format!("{}: {}", self.site.part, error.cause())),
                (None, Some(typed)) => Ok(Some((value, restyler.value(value, typed, indent)))),
                (None, None) => Ok(Some((
                    value,
                    trivia::with_newline(&restyler.opaque(value, indent), style.newline),
                ))),
            };
        })?;
        let Some((mut value, mut new)) = change? else { return Ok(()) };
        if let Some(whole) = descend(&text, &self.site.keys())
            .filter(|_| path.is_empty() && self.site.seat == Seat::Resource)
        {
            let Ok(tagged) = whole.tagged() else {
                return invalid("a resource is written as Kind(...)".to_owned());
            };
            let content = tagged.content.map_or_else(|| style.empty(Keys::Fields), |_| new);
            (value, new) = (whole, style.tagged(&tagged.name, &content));
        }
        self.draft.splice([(value.span(), new)])?;
        self.prune(path)
    }

    /// Removes the first field along a path that has come to be at its default.
    fn prune(&mut self, path: &[&str]) -> Result<(), EditError> {
        let text = self.draft.document();
        let (levels, reading) = (self.follow(&text, path, &mut |_, _| {})?, self.read(&text)?.1);
        let is_sound = |value| reading.as_ref().is_some_and(|it| it.error_in(value).is_none());
        match levels.iter().find(|level| level.is_default && level.written.is_some_and(is_sound)) {
            Some(level) => {
                self.draft.regroup(level.holder, |group, style| group.dissolve(level.place, style))
            }
            None => Ok(()),
        }
    }
}
