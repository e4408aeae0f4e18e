//! Reads input maps and rebinds from RON or JSON.
//!
//! The document is walked here, not laid over a derived type, because a key that is left out has
//! no sensible default, and because `Space` must do for `[Button(press: Space)]`.

mod binding;
mod button;

use windback_reflect::{Document, Entry, Error, NoLinks, Reader, Reflect, Value, unknown_name};

use crate::rebind::{self, Changes, DEVICES, MAX_BINDINGS_AN_ACTION};
use crate::{Binding, Consume, InputContext, InputMap, MAX_PLAYERS, Rebinds};

const FORMAT: u32 = 1;
const MAX_BYTES: usize = 1 << 20;
const MAX_ACTIONS: usize = 1024;
const MAX_CONTEXTS: usize = 256;
const MAX_BINDINGS: usize = 4096;

impl InputMap {
    /// Reads a map from the content of a RON or JSON file, and stops at its first error. `file` is
    /// its name in errors.
    pub fn from_bytes(file: &str, bytes: &[u8]) -> Result<Self, Error> {
        let document = parse(file, bytes)?;
        let fields = Fields::of_file("an input map", "InputMap", &document, FORMAT)?;
        fields.allow(&["format", "players", "actions", "contexts"])?;
        fields.require("format", "1")?;

        let (mut map, mut budget) = (Self::new(), Budget::default());
        if let Some(players) = fields.get("players") {
            match plain(players)? {
                count @ 1..=MAX_PLAYERS => map.set_players(count),
                _ => return Err(players.expected(format!("from 1 to {MAX_PLAYERS} players"))),
            }
        }
        let contexts = fields.get("contexts");
        if contexts.is_none() {
            fields.require("actions", "{ \"jump\": Space }")?;
        }
        map.merge(actions(fields.get("actions"), &map, &mut budget)?);
        for entry in contexts.map(Value::entries).transpose()?.into_iter().flatten() {
            check_name(&entry, "a context")?;
            check_limit(entry.key, map.contexts().len(), MAX_CONTEXTS, "contexts in a file")?;
            let context = context(entry.value, &map, &mut budget)?;
            map.add_context(&entry.name, context);
        }
        Ok(map)
    }
}

impl Rebinds {
    /// Replaces the player's changes with those in a file that [`to_ron`](Self::to_ron) wrote. On
    /// an error they stay as they were. `file` is its name in errors.
    pub fn load(&mut self, file: &str, bytes: &[u8]) -> Result<(), Error> {
        let document = parse(file, bytes)?;
        let fields = Fields::of_file("a file of rebinds", "Rebinds", &document, rebind::FORMAT)?;
        fields.allow(&["format", "rebinds"])?;
        fields.require("format", "1")?;
        let (mut changes, mut budget) = (Changes::new(), Budget::default());
        for action in fields.require("rebinds", "{}")?.entries()? {
            budget.action(&action)?;
            let lists = Fields::of("a rebind", action.value)?;
            lists.allow(&DEVICES.map(|(name, _)| name))?;
            for (name, device) in DEVICES {
                let Some(list) = lists.get(name) else { continue };
                let bindings = budget.bindings(list)?;
                if let Some(stray) = bindings.iter().find(|it| it.source.device() != device) {
                    return Err(list.error(format!("{stray} does not belong under `{name}`")));
                }
                changes.entry(action.name.to_string()).or_default().insert(device, bindings);
            }
        }
        self.changes = changes;
        self.apply();
        Ok(())
    }
}

fn parse(file: &str, bytes: &[u8]) -> Result<Document, Error> {
    if bytes.len() > MAX_BYTES {
        // Only a document can make a location.
        let start = Document::parse(file, b"()")?;
        return Err(start.root().error("the file is larger than the limit of 1 MiB"));
    }
    Document::parse(file, bytes)
}

fn context(
    value: Value<'_>,
    so_far: &InputMap,
    budget: &mut Budget,
) -> Result<InputContext, Error> {
    const CHOICES: [(&str, Consume); 3] =
        [("Bound", Consume::Bound), ("All", Consume::All), ("Nothing", Consume::Nothing)];
    let fields = Fields::of("a context", value)?;
    fields.allow(&["priority", "consume", "actions"])?;
    let mut context = InputContext::new(fields.get("priority").map_or(Ok(1), plain)?);
    if let Some(consume) = fields.get("consume") {
        context.rank.consume = choice(consume, "something to consume", &CHOICES)?;
    }
    context.actions = actions(fields.get("actions"), so_far, budget)?;
    Ok(context)
}

fn actions(
    value: Option<Value<'_>>,
    so_far: &InputMap,
    budget: &mut Budget,
) -> Result<InputMap, Error> {
    let mut map = InputMap::new();
    for action in value.map(Value::entries).transpose()?.into_iter().flatten() {
        budget.action(&action)?;
        if so_far.bindings(&action.name).is_some() {
            let place = so_far.context_of(&action.name);
            let place = place.map_or("outside the contexts".into(), |it| format!("in {it:?}"));
            return Err(action.key.error(format!(
                "{:?} is also {place}; an action is in one context, so give this one another name",
                action.name
            )));
        }
        map.unbind(&action.name);
        budget.bindings(action.value)?.into_iter().for_each(|it| map.bind(&action.name, it));
    }
    Ok(map)
}

/// How much of a file's limits has been used.
#[derive(Default)]
struct Budget {
    actions: usize,
    bindings: usize,
}

impl Budget {
    fn action(&mut self, action: &Entry<'_>) -> Result<(), Error> {
        check_limit(action.key, self.actions, MAX_ACTIONS, "actions in a file")?;
        self.actions += 1;
        check_name(action, "an action")
    }

    fn bindings(&mut self, list: Value<'_>) -> Result<Vec<Binding>, Error> {
        let items = one_or_many(list).into_iter().enumerate();
        items
            .map(|(place, item)| {
                check_limit(item, place, MAX_BINDINGS_AN_ACTION, "bindings for an action")?;
                check_limit(item, self.bindings, MAX_BINDINGS, "bindings in a file")?;
                self.bindings += 1;
                binding::binding(item)
            })
            .collect()
    }
}

fn check_limit(next: Value<'_>, so_far: usize, limit: usize, what: &str) -> Result<(), Error> {
    if so_far < limit { Ok(()) } else { Err(next.error(format!("the limit is {limit} {what}"))) }
}

fn check_name(entry: &Entry<'_>, of: &str) -> Result<(), Error> {
    if entry.name.is_empty() || entry.name.trim() != entry.name {
        return Err(entry.key.expected(format!("{of}'s name with no space at either end")));
    }
    Ok(())
}

fn choice<T: Copy>(value: Value<'_>, what: &str, choices: &[(&str, T)]) -> Result<T, Error> {
    let name = match value.tagged() {
        Ok(tagged) if tagged.content.is_none() => tagged.name,
        _ => value.source().into(),
    };
    let found = choices.iter().find(|(known, _)| *known == name).map(|&(_, chosen)| chosen);
    found.ok_or_else(|| value.error(unknown_name(&name, what, choices.iter().map(|it| it.0))))
}

struct Fields<'a> {
    owner: &'static str,
    at: Value<'a>,
    entries: Vec<Entry<'a>>,
}

impl<'a> Fields<'a> {
    fn of(owner: &'static str, at: Value<'a>) -> Result<Self, Error> {
        Ok(Self { owner, at, entries: at.entries()?.collect() })
    }

    /// The fields of a whole file, which may have its type's name before them.
    fn of_file(
        owner: &'static str,
        type_name: &str,
        document: &'a Document,
        known: u32,
    ) -> Result<Self, Error> {
        let root = match document.root().tagged() {
            Ok(named) if named.name == type_name => named.content.unwrap_or(document.root()),
            _ => document.root(),
        };
        let fields = Self::of(owner, root)?;
        // A later format may have other fields, and should be refused for being later.
        match fields.get("format") {
            Some(found) if plain::<u32>(found)? != known => {
                Err(found
                    .error(format!("this version reads format {known}, not {}", found.source())))
            }
            _ => Ok(fields),
        }
    }

    fn allow(&self, names: &[&str]) -> Result<(), Error> {
        let Some(stray) = self.entries.iter().find(|entry| !names.contains(&&*entry.name)) else {
            return Ok(());
        };
        let what = format!("a field of {}", self.owner);
        Err(stray.key.error(unknown_name(&stray.name, &what, names.iter().copied())))
    }

    fn get(&self, name: &str) -> Option<Value<'a>> {
        self.entries.iter().find(|entry| entry.name == name).map(|entry| entry.value)
    }

    fn require(&self, name: &str, example: &str) -> Result<Value<'a>, Error> {
        let missing = || format!("{} needs a field such as `{name}: {example}`", self.owner);
        self.get(name).ok_or_else(|| self.at.error(missing()))
    }
}

fn plain<T: Reflect>(value: Value<'_>) -> Result<T, Error> {
    let (mut target, mut errors) = (T::initial(), Vec::new());
    Reader::new(&mut NoLinks, &mut errors).read(value, &mut target);
    errors.into_iter().next().map_or(Ok(target), Err)
}

fn one_or_many(value: Value<'_>) -> Vec<Value<'_>> {
    match value.items() {
        Ok(items) => items.collect(),
        Err(_) if value.is_none() => Vec::new(),
        Err(_) => vec![value],
    }
}
