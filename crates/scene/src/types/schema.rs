//! A game's types as JSON, for tools that do not link its code.

use windback_math::Color;
use windback_reflect::{
    Document, Dynamic, Error, Format, NoLinks, Reader, Reflect, TypeInfo, Value, copy,
    describe_type, read_type, write,
};

use crate::aspect::{Handler, Hooks, SignalInfo};
use crate::{Aspect, Registered, Requirement, Role, Types};

const ROLES: [(&str, Role); 4] = [
    ("components", Role::Component),
    ("aspects", Role::Aspect),
    ("singletons", Role::Singleton),
    ("resources", Role::Resource),
];

/// All that a scene file may say to one game: its types with their fields, ranges, defaults and
/// former names, what each requires, and its signals and handlers.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    types: Vec<Described>,
    signals: Vec<Port>,
    resource_names: Vec<String>,
    resource_targets: Vec<String>,
}

#[derive(Clone, Debug)]
struct Described {
    role: Role,
    info: &'static TypeInfo,
    qualified_name: String,
    requires: Vec<String>,
    signals: Vec<Port>,
    handlers: Vec<Port>,
}

/// A signal or a handler.
#[derive(Reflect, Clone, Debug, Default)]
struct Port {
    name: String,
    /// The Rust name of what it carries or takes. A handler with none takes anything.
    payload: Option<String>,
}

/// Lends its hooks, which no node ever has, to the aspects of a schema.
#[derive(Reflect, Clone, Default)]
struct Inert;

impl Aspect for Inert {}

fn json(value: &dyn Reflect) -> String {
    write(value, None, Format::Json, &NoLinks)
}

fn block([open, close]: [char; 2], items: impl IntoIterator<Item = String>) -> String {
    let items = items.into_iter().collect::<Vec<_>>().join(",\n").replace('\n', "\n    ");
    if items.is_empty() {
        format!("{open}{close}")
    } else {
        format!("{open}\n    {items}\n{close}")
    }
}

fn object<'a>(fields: impl IntoIterator<Item = (&'a str, String)>) -> String {
    block(['{', '}'], fields.into_iter().map(|(name, value)| format!("{name:?}: {value}")))
}

fn find<'a>(object: Value<'a>, name: &str) -> Result<Value<'a>, Error> {
    let found = object.entries()?.find(|entry| entry.name == name).map(|entry| entry.value);
    found.ok_or_else(|| {
        object.error(format_args!(
            "this has no {name:?}; a game writes its schema with --schema FILE"
        ))
    })
}

fn read<T: Reflect>(object: Value<'_>, name: &str) -> Result<T, Error> {
    let (mut value, mut errors) = (T::initial(), Vec::new());
    Reader::new(&mut NoLinks, &mut errors).read(find(object, name)?, &mut value);
    errors.into_iter().next().map_or(Ok(value), Err)
}

fn leak(text: &str) -> &'static str {
    text.to_owned().leak()
}

impl Port {
    fn of_signal(signal: &SignalInfo) -> Self {
        Self { name: signal.name.to_owned(), payload: Some(signal.payload.to_owned()) }
    }

    fn to_signal(&self) -> SignalInfo {
        SignalInfo {
            name: leak(&self.name),
            payload: leak(self.payload.as_deref().unwrap_or("()")),
        }
    }
}

impl Schema {
    /// The newest version of the format that can be read.
    pub const FORMAT: u32 = 1;

    /// Describes what is registered.
    pub fn of(types: &Types) -> Self {
        let describe = |it: &Registered| Described {
            role: it.role,
            info: it.info,
            qualified_name: it.qualified_name(),
            requires: it.requires.iter().map(Requirement::qualified_name).collect(),
            signals: it
                .hooks
                .iter()
                .flat_map(|hooks| &hooks.signals)
                .map(Port::of_signal)
                .collect(),
            handlers: (it.hooks.iter().flat_map(|hooks| &hooks.handlers))
                .map(|it| Port { name: it.name.to_owned(), payload: it.payload.map(str::to_owned) })
                .collect(),
        };
        let signals = types.signals.iter().map(Port::of_signal).collect();
        Self { types: types.iter().map(describe).collect(), signals, ..Self::default() }
    }

    /// With the resources that the game's code describes, and the Rust names of the types that it can build.
    #[must_use]
    pub fn with_resources(
        self,
        mut resource_names: Vec<String>,
        mut resource_targets: Vec<String>,
    ) -> Self {
        resource_names.sort_unstable();
        resource_targets.sort_unstable();
        Self { resource_names, resource_targets, ..self }
    }

    /// The resources that a scene may use without describing them.
    pub fn resource_names(&self) -> &[String] {
        &self.resource_names
    }

    /// The Rust names of the types that the game builds resources as.
    pub fn resource_targets(&self) -> &[String] {
        &self.resource_targets
    }

    /// The content of its file.
    pub fn to_json(&self) -> String {
        let described = |it: &Described| {
            let mut fields = vec![
                ("name", json(&it.info.name.to_owned())),
                ("qualified_name", json(&it.qualified_name)),
                ("default", json(&*it.info.initial())),
                ("type", describe_type(it.info)),
                ("requires", json(&it.requires)),
            ];
            if it.role == Role::Aspect {
                fields.extend([("signals", json(&it.signals)), ("handlers", json(&it.handlers))]);
            }
            object(fields)
        };
        let roles = ROLES.map(|(name, role)| {
            (name, block(['[', ']'], self.types.iter().filter(|it| it.role == role).map(described)))
        });
        let rest = [
            ("signals", json(&self.signals)),
            ("resource_names", json(&self.resource_names)),
            ("resource_targets", json(&self.resource_targets)),
        ];
        object([("format", json(&Self::FORMAT))].into_iter().chain(roles).chain(rest)) + "\n"
    }

    /// Reads what a game has written. `file` is its name in errors. The memory of its types is never freed.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Error> {
        let document = Document::parse(file, bytes)?;
        let (root, mut types) = (document.root(), Vec::new());
        if read::<u32>(root, "format")? != Self::FORMAT {
            let cause =
                format!("this version of Windback reads schemas of format {}", Self::FORMAT);
            return Err(find(root, "format")?.error(cause));
        }
        for (name, role) in ROLES {
            for it in find(root, name)?.items()? {
                let ports =
                    |name| if role == Role::Aspect { read(it, name) } else { Ok(Vec::new()) };
                types.push(Described {
                    role,
                    info: read_type(find(it, "type")?, &[Color::type_info()])?,
                    qualified_name: read(it, "qualified_name")?,
                    requires: read(it, "requires")?,
                    signals: ports("signals")?,
                    handlers: ports("handlers")?,
                });
            }
        }
        let (resource_names, resource_targets) =
            (read(root, "resource_names")?, read(root, "resource_targets")?);
        Ok(Self { types, signals: read(root, "signals")?, resource_names, resource_targets })
    }
}

impl Described {
    fn registered(&self) -> Registered {
        let handler = |it: &Port| Handler::inert(leak(&it.name), it.payload.as_deref().map(leak));
        let hooks = (self.role == Role::Aspect).then(|| {
            let (mut hooks, _) = Hooks::of::<Inert>();
            hooks.signals = self.signals.iter().map(Port::to_signal).collect();
            hooks.handlers = self.handlers.iter().map(handler).collect();
            hooks
        });
        let requirement = |name: &String| {
            let (namespace, name) = name.split_once('.').unwrap_or((super::ENGINE, name));
            Requirement::named(leak(namespace), leak(name))
        };
        Registered {
            info: self.info,
            rust_name: leak(&self.qualified_name.replace('.', "::")),
            clone: copy,
            hooks,
            requires: self.requires.iter().map(requirement).collect(),
            ..Registered::new::<Dynamic>(self.role)
        }
    }
}

impl Types {
    /// Registers those types and signals of a schema that are not registered yet. Files may then
    /// name them, and are checked as the game would check them, but no world is given their values.
    pub fn schema(&mut self, schema: &Schema) -> &mut Self {
        for described in &schema.types {
            let new = described.registered();
            let is_it = |old: &&mut Registered| {
                old.role == new.role && old.qualified_name() == described.qualified_name
            };
            let Some(old) = self.registered.iter_mut().find(is_it) else {
                self.name(new);
                continue;
            };
            // A game may add to what one of the engine's types requires.
            for required in new.requires {
                if old.requires.iter().all(|it| it.qualified_name() != required.qualified_name()) {
                    old.requires.push(required);
                }
            }
        }
        for signal in schema.signals.iter().map(Port::to_signal) {
            if self.signals.iter().all(|it| (it.name, it.payload) != (signal.name, signal.payload))
            {
                self.signals.push(signal);
            }
        }
        self
    }
}
