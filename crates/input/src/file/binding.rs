//! Reads one binding.

use windback_math::Vec3;
use windback_reflect::{Error, Value, unknown_name};

use super::button::button;
use super::{Fields, choice, one_or_many, plain};
use crate::{Binding, Button, DeadZone, Region, Source, Trigger};

const OPTIONS: [&str; 12] = [
    "dead_zone",
    "normalize",
    "curve",
    "threshold",
    "scale",
    "invert",
    "trigger",
    "hold",
    "mask",
    "player",
    "region",
    "always",
];

/// Each kind of binding: its name, the fields of its own, and its source before they are read.
fn kinds() -> impl Iterator<Item = (&'static str, &'static [&'static str], Source)> {
    let named = Source::NAMED.into_iter().map(|(name, source)| (name, &[][..], source));
    Source::COMPOSED.into_iter().chain(named).chain([("Finger", &["index"][..], Source::Finger(0))])
}

pub(super) fn binding(value: Value<'_>) -> Result<Binding, Error> {
    let names = || kinds().map(|kind| kind.0);
    let Ok(tagged) = value.tagged() else { return button(value, names()).map(Binding::from) };
    let Some((owner, own_fields, mut source)) = kinds().find(|kind| kind.0 == tagged.name) else {
        return match tagged.content {
            None => match tagged.name.rsplit_once('+').filter(|(held, _)| !held.is_empty()) {
                Some((held, last)) => Err(value.error(format!(
                    "a chord is written Button(press: {}, hold: [{}], mask: true)",
                    last.trim(),
                    held.trim().replace('+', ", ").replace("Ctrl", "Control")
                ))),
                None => button(value, names()).map(Binding::from),
            },
            Some(_) if Button::from_name(&tagged.name).is_some() => Err(tagged.tag.error(format!(
                "a button with options is written Button(press: {}, ...)",
                tagged.name
            ))),
            Some(_) => {
                Err(tagged.tag.error(unknown_name(&tagged.name, "a kind of binding", names())))
            }
        };
    };

    let entries = tagged.content.map(Value::entries).transpose().map_err(|_| {
        let shown = if own_fields.is_empty() { &["scale"] } else { own_fields };
        value.expected(format!("{owner}({}: ...)", shown.join(": ..., ")))
    })?;
    let fields = Fields { owner, at: tagged.tag, entries: entries.into_iter().flatten().collect() };
    fields.allow(&[own_fields, &OPTIONS].concat())?;

    for (slot, name) in source.buttons_mut().iter_mut().zip(own_fields) {
        *slot = button(fields.require(name, "Space")?, [])?;
    }
    if let Some(index) = fields.get("index") {
        source = Source::Finger(plain(index)?);
    }
    let mut binding = Binding::new(source);
    for entry in &fields.entries {
        option(&mut binding, &entry.name, entry.value)?;
        if let Some(cause) = binding.fault() {
            return Err(entry.value.error(cause));
        }
    }
    match fields.get("mask") {
        Some(mask) if binding.mask && binding.hold.is_empty() => {
            Err(mask.error("only a chord masks: add a field such as `hold: Control`"))
        }
        _ => Ok(binding),
    }
}

fn option(binding: &mut Binding, name: &str, value: Value<'_>) -> Result<(), Error> {
    let axes = binding.source.axes().max(1);
    match name {
        "dead_zone" => binding.dead_zone = Some(dead_zone(value)?),
        "normalize" => binding.normalize = plain(value)?,
        "curve" => binding.curve = number(value)?,
        "threshold" => binding.threshold = Some(number(value)?),
        "scale" => binding.scale *= scale(value, axes)?,
        "invert" => binding.scale *= signs(value, axes)?,
        "trigger" => binding.trigger = trigger(value)?,
        "hold" => {
            let held = one_or_many(value).into_iter().map(|held| button(held, []));
            binding.hold = held.collect::<Result<_, _>>()?;
        }
        "mask" => binding.mask = plain(value)?,
        "player" => binding.player = plain(value)?,
        "region" => binding.region = region(value)?,
        "always" => binding.always = plain(value)?,
        _ => {}
    }
    Ok(())
}

fn number(value: Value<'_>) -> Result<f32, Error> {
    match plain::<f32>(value)? {
        number if number.is_finite() => Ok(number),
        _ => Err(value.expected("a finite number")),
    }
}

fn scale(value: Value<'_>, axes: usize) -> Result<Vec3, Error> {
    let Ok(items) = value.items() else { return number(value).map(Vec3::splat) };
    if items.clone().count() != axes {
        let per_axis = format!("one number, or {axes} in brackets");
        return Err(value.expected(if axes == 1 { "one number" } else { &per_axis }));
    }
    let mut scale = Vec3::ONE;
    for (axis, item) in items.enumerate() {
        scale[axis] = number(item)?;
    }
    Ok(scale)
}

fn signs(value: Value<'_>, axes: usize) -> Result<Vec3, Error> {
    if let Ok(all) = plain::<bool>(value) {
        return Ok(Vec3::splat(if all { -1.0 } else { 1.0 }));
    }
    let mut signs = Vec3::ONE;
    for item in one_or_many(value) {
        let axis =
            choice(item, "an axis of this binding", &[("X", 0), ("Y", 1), ("Z", 2)][..axes])?;
        signs[axis] = -1.0;
    }
    Ok(signs)
}

fn dead_zone(value: Value<'_>) -> Result<DeadZone, Error> {
    let misshapen = || value.expected("a number, Radial(inner: 0.2) or Axial(inner: 0.2)");
    if plain::<f32>(value).is_ok() {
        return number(value).map(DeadZone::radial);
    }
    let tagged = value.tagged().map_err(|_| misshapen())?;
    let content = tagged.content.ok_or_else(misshapen)?;
    let axial = choice(tagged.tag, "a kind of dead zone", &[("Radial", false), ("Axial", true)])?;
    let Ok(fields) = Fields::of("a dead zone", content) else {
        return Ok(DeadZone { axial, ..DeadZone::radial(number(only(content))?) });
    };
    fields.allow(&["inner", "outer"])?;
    let inner = number(fields.require("inner", "0.2")?)?;
    Ok(DeadZone { inner, outer: fields.get("outer").map_or(Ok(1.0), number)?, axial })
}

fn trigger(value: Value<'_>) -> Result<Trigger, Error> {
    const CHOICES: [(&str, Trigger); 6] = [
        ("Down", Trigger::Down),
        ("Press", Trigger::Press),
        ("Release", Trigger::Release),
        ("Change", Trigger::Change),
        ("Hold", Trigger::Hold(0.0)),
        ("Tap", Trigger::Tap(0.0)),
    ];
    let tagged = value.tagged()?;
    match (choice(tagged.tag, "a trigger", &CHOICES)?, tagged.content.map(only)) {
        (Trigger::Hold(_), Some(seconds)) => number(seconds).map(Trigger::Hold),
        (Trigger::Tap(_), Some(seconds)) => number(seconds).map(Trigger::Tap),
        (Trigger::Hold(_) | Trigger::Tap(_), None) => {
            Err(value.expected(format!("{}(0.5), with its seconds", tagged.name)))
        }
        (plain, None) => Ok(plain),
        (_, Some(_)) => Err(value.expected(&tagged.name)),
    }
}

fn region(value: Value<'_>) -> Result<Region, Error> {
    let edges = one_or_many(value).into_iter().map(number).collect::<Result<Vec<_>, _>>();
    match edges.as_deref() {
        Ok(&[left, top, right, bottom]) => Ok(Region::new(left, top, right, bottom)),
        _ => Err(value.expected("four numbers: (left, top, right, bottom)")),
    }
}

/// What is inside the brackets of RON's `Hold(0.5)`. JSON has none there.
fn only(content: Value<'_>) -> Value<'_> {
    if let [only] = one_or_many(content)[..] { only } else { content }
}
