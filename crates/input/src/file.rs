//! Reads an input map from RON or JSON.
//!
//! The document is walked here, not laid over a derived type, because a key that is left out has
//! no sensible default, and because `Space` must do for `[Button(press: Space)]`.

use windback_math::Vec3;
use windback_reflect::{Document, Entry, Error, NoLinks, Reader, Reflect, Value, unknown_name};

use crate::{Binding, Button, InputMap, Source};

const FORMAT: u32 = 1;

/// A kind of binding: its name, the fields that hold its buttons, and its source given those.
type Kind = (&'static str, &'static [&'static str], fn([Button; 6]) -> Source);

const KINDS: &[Kind] = &[
    ("Button", &["press"], |[a, ..]| Source::Button(a)),
    ("Axis", &["negative", "positive"], |[a, b, ..]| Source::Axis([a, b])),
    ("Axis2", &["left", "right", "down", "up"], |[a, b, c, d, ..]| Source::Axis2([a, b, c, d])),
    ("Axis3", &["left", "right", "down", "up", "forward", "back"], Source::Axis3),
    ("MouseMotion", &[], |_| Source::MouseMotion),
    ("MouseX", &[], |_| Source::MouseX),
    ("MouseY", &[], |_| Source::MouseY),
    ("Wheel", &[], |_| Source::Wheel),
    ("WheelX", &[], |_| Source::WheelX),
    ("Cursor", &[], |_| Source::Cursor),
];

impl InputMap {
    /// Reads a map from the content of a RON or JSON file, and stops at its first error. `file` is
    /// its name in errors.
    pub fn from_bytes(file: &str, bytes: &[u8]) -> Result<Self, Error> {
        let document = Document::parse(file, bytes)?;
        let root = match document.root().tagged() {
            Ok(named) if named.name == "InputMap" => named.content.unwrap_or(document.root()),
            _ => document.root(),
        };
        let fields = Fields { owner: "an input map", at: root, entries: root.entries()?.collect() };
        // A later format may have other fields, and should be refused for being later.
        if let Some(format) = fields.get("format")
            && plain::<u32>(format)? != FORMAT
        {
            let (found, known) = (format.source(), FORMAT);
            return Err(format.error(format!("this version reads format {known}, not {found}")));
        }
        fields.allow(&["format", "actions"])?;
        fields.require("format", "1")?;

        let mut map = Self::new();
        for action in fields.require("actions", "{ \"jump\": Space }")?.entries()? {
            if action.name.is_empty() || action.name.trim() != action.name {
                return Err(action.key.expected("an action's name with no space at either end"));
            }
            map.unbind(&action.name);
            for item in one_or_many(action.value) {
                map.bind(&action.name, binding(item)?);
            }
        }
        Ok(map)
    }
}

struct Fields<'a> {
    owner: &'static str,
    at: Value<'a>,
    entries: Vec<Entry<'a>>,
}

impl<'a> Fields<'a> {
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

fn binding(value: Value<'_>) -> Result<Binding, Error> {
    let names = || KINDS.iter().map(|kind| kind.0);
    let Ok(tagged) = value.tagged() else { return button(value, names()).map(Binding::from) };
    let Some(&(owner, button_fields, source)) = KINDS.iter().find(|kind| kind.0 == tagged.name)
    else {
        return match tagged.content {
            None => button(value, names()).map(Binding::from),
            Some(_) if Button::from_name(&tagged.name).is_some() => Err(tagged.tag.error(format!(
                "a button with options is written Button(press: {}, ...)",
                tagged.name
            ))),
            Some(_) => {
                Err(tagged.tag.error(unknown_name(&tagged.name, "a kind of binding", names())))
            }
        };
    };

    let allowed = [button_fields, &["scale", "hold"]].concat();
    let entries = tagged.content.map(Value::entries).transpose().map_err(|_| {
        let shown = if button_fields.is_empty() { &allowed } else { button_fields };
        value.expected(format!("{owner}({}: ...)", shown.join(": ..., ")))
    })?;
    let fields = Fields { owner, at: tagged.tag, entries: entries.into_iter().flatten().collect() };
    fields.allow(&allowed)?;

    let mut buttons = [Button::Shift; 6];
    for (slot, name) in buttons.iter_mut().zip(button_fields) {
        *slot = button(fields.require(name, "Space")?, [])?;
    }
    let mut binding = Binding::new(source(buttons));
    if let Some(value) = fields.get("scale") {
        binding.scale = scale(value, binding.source.axes().max(1))?;
    }
    for held in fields.get("hold").into_iter().flat_map(one_or_many) {
        binding.hold.push(button(held, [])?);
    }
    Ok(binding)
}

fn scale(value: Value<'_>, axes: usize) -> Result<Vec3, Error> {
    let factor = |value: Value<'_>| match plain::<f32>(value)? {
        number if number.is_finite() => Ok(number),
        _ => Err(value.expected("a finite number")),
    };
    let Ok(items) = value.items() else { return factor(value).map(Vec3::splat) };
    if items.clone().count() != axes {
        let per_axis = format!("one number, or {axes} in brackets");
        return Err(value.expected(if axes == 1 { "one number" } else { &per_axis }));
    }
    let mut scale = Vec3::ONE;
    for (axis, item) in items.enumerate() {
        scale[axis] = factor(item)?;
    }
    Ok(scale)
}

/// `others` are further names that would do in this place.
fn button(
    value: Value<'_>,
    others: impl IntoIterator<Item = &'static str>,
) -> Result<Button, Error> {
    const WHAT: &str = "a key or button";
    let name = match value.tagged() {
        Ok(tagged) if tagged.content.is_none() => tagged.name,
        _ if value.source().parse::<u8>().is_ok() => value.source().into(),
        _ => return Err(value.expected("the name of a key or button, such as Space")),
    };
    Button::from_name(&name).ok_or_else(|| {
        value.error(match commonly_meant(&name) {
            Some(meant) => format!("{name:?} is not {WHAT}; did you mean {:?}?", meant.name()),
            None => unknown_name(&name, WHAT, Button::all().map(Button::name).chain(others)),
        })
    })
}

/// The button behind a name from a keycap or another engine, which spelling alone would not find.
fn commonly_meant(name: &str) -> Option<Button> {
    let name = name.to_lowercase().replace("ctrl", "control").replace("meta", "super");
    let name = match name.trim() {
        "esc" => "escape",
        "return" => "enter",
        "del" => "delete",
        "cmd" | "command" | "win" => "super",
        other => other.strip_prefix("key").unwrap_or(other),
    };
    let side_last = |side: &str| name.strip_prefix(side).map(|rest| format!("{rest}{side}"));
    let guesses = ["", "digit", "arrow"].map(|prefix| Some(format!("{prefix}{name}")));
    let mut guesses = guesses.into_iter().chain([side_last("left"), side_last("right")]).flatten();
    guesses
        .find_map(|guess| Button::all().find(|button| button.name().eq_ignore_ascii_case(&guess)))
}
