//! Reads the name of a button.

use windback_reflect::{Error, Value, unknown_name};

use crate::Button;

/// `others` are further names that would do in this place.
pub(super) fn button(
    value: Value<'_>,
    others: impl IntoIterator<Item = &'static str>,
) -> Result<Button, Error> {
    const WHAT: &str = "a key or button";
    let name = match value.tagged() {
        _ if value.is_none() => return Ok(Button::None),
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
    let name = name.replace([' ', '_', '-'], "").replace("gamepad", "pad").replace("dpad", "pad");
    let name = match name.as_str() {
        "esc" => "escape",
        "return" => "enter",
        "del" => "delete",
        "cmd" | "command" | "win" => "super",
        "pada" | "padcross" => "padsouth",
        "padb" | "padcircle" => "padeast",
        "padx" | "padsquare" => "padwest",
        "pady" | "padtriangle" => "padnorth",
        "padback" => "padselect",
        "lb" | "l1" | "leftshoulder" => "leftbumper",
        "rb" | "r1" | "rightshoulder" => "rightbumper",
        "lt" | "l2" => "lefttrigger",
        "rt" | "r2" => "righttrigger",
        "l3" | "leftthumb" => "leftstickclick",
        "r3" | "rightthumb" => "rightstickclick",
        "lmb" | "leftclick" => "mouseleft",
        "rmb" | "rightclick" => "mouseright",
        other => other.strip_prefix("key").unwrap_or(other),
    };
    let side_last = |side: &str| name.strip_prefix(side).map(|rest| format!("{rest}{side}"));
    let guesses = ["", "digit", "arrow", "pad"].map(|prefix| Some(format!("{prefix}{name}")));
    let mut guesses = guesses.into_iter().chain([side_last("left"), side_last("right")]).flatten();
    guesses
        .find_map(|guess| Button::all().find(|button| button.name().eq_ignore_ascii_case(&guess)))
}
