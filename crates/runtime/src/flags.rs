//! A game's command line. Plugins declare flags as they are added, which no parser generator suits.

use std::fmt::{self, Write};
use std::str::FromStr;

use windback_reflect::nearest;

/// A flag that a game accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flag {
    pub(crate) name: &'static str,
    value: Option<&'static str>,
    help: &'static str,
}

impl Flag {
    /// `--name`, which takes no value.
    pub const fn switch(name: &'static str, help: &'static str) -> Self {
        Self { name, value: None, help }
    }

    /// `--name VALUE` or `--name=VALUE`; `value` is what the help calls it.
    pub const fn value(name: &'static str, value: &'static str, help: &'static str) -> Self {
        Self { name, value: Some(value), help }
    }
}

/// The command line is wrong. [`App::run`](crate::App::run) exits with status 2 for it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(String);

impl UsageError {
    /// An error with this message.
    pub fn new(message: impl fmt::Display) -> Self {
        Self(message.to_string())
    }
}

/// The flags that were given. A game's own are a singleton of both its worlds.
#[derive(Clone, Debug, Default)]
pub struct Flags(Vec<(&'static str, String)>);

impl Flags {
    /// Whether `--name` was given.
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(given, _)| *given == name)
    }

    /// The value of `--name`; the last, if it was given twice.
    pub fn get<T: FromStr<Err: fmt::Display>>(&self, name: &str) -> Result<Option<T>, UsageError> {
        let value = self.0.iter().rfind(|(given, _)| *given == name).map(|(_, value)| value);
        value
            .map(|value| {
                value
                    .parse()
                    .map_err(|cause| UsageError(format!("--{name} cannot be {value:?}: {cause}")))
            })
            .transpose()
    }
}

/// Every declared flag, and whether the engine declared it.
#[derive(Default)]
pub(crate) struct Declared(pub(crate) Vec<(Flag, bool)>);

#[derive(Default)]
pub(crate) struct Given {
    pub(crate) engine: Flags,
    pub(crate) game: Flags,
}

impl Declared {
    /// A game's flag hides the engine's of the same name.
    fn find(&self, name: &str) -> Option<&(Flag, bool)> {
        self.0.iter().filter(|(flag, _)| flag.name == name).min_by_key(|(_, engines)| *engines)
    }

    pub(crate) fn parse(&self, arguments: Vec<String>) -> Result<Given, UsageError> {
        let (mut given, mut arguments) = (Given::default(), arguments.into_iter());
        while let Some(argument) = arguments.next() {
            let word = if argument == "-h" { Some("help") } else { argument.strip_prefix("--") };
            let word = word.ok_or_else(|| {
                UsageError(format!("{argument:?} is not a flag; --help lists them"))
            })?;
            let (name, attached) =
                word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
            let &(flag, engines) = self.find(name).ok_or_else(|| {
                UsageError(match nearest(name, self.0.iter().map(|(flag, _)| flag.name)) {
                    Some(near) => format!("--{name} is not a flag; did you mean --{near}?"),
                    None => format!("--{name} is not a flag; --help lists them"),
                })
            })?;
            let value = match (flag.value, attached) {
                (None, None) => String::new(),
                (None, Some(_)) => return Err(UsageError(format!("--{name} takes no value"))),
                (Some(_), Some(value)) => value.to_owned(),
                (Some(what), None) => {
                    let value = arguments.next().filter(|value| !value.starts_with("--"));
                    value.ok_or_else(|| {
                        UsageError(format!("--{name} needs a value, as in --{name} {what}"))
                    })?
                }
            };
            if engines { &mut given.engine } else { &mut given.game }.0.push((flag.name, value));
        }
        Ok(given)
    }

    pub(crate) fn help(&self) -> String {
        let shown = self.0.iter().filter(|entry| {
            self.find(entry.0.name).is_some_and(|found| std::ptr::eq(found, *entry))
        });
        shown.fold(String::from("Flags:\n"), |mut help, (flag, _)| {
            let usage = format!("--{} {}", flag.name, flag.value.unwrap_or_default());
            _ = writeln!(help, "  {usage:20} {}", flag.help);
            help
        })
    }
}
