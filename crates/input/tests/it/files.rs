use windback_input::Key::*;
use windback_input::{Binding, Button, InputMap, MouseButton, Source};
use windback_math::Vec3;

const SHOOTER: &str = include_str!("../../examples/shooter.input.ron");

fn read(text: &str) -> Result<InputMap, String> {
    InputMap::from_bytes("keys.ron", text.as_bytes()).map_err(|error| error.to_string())
}

#[test]
fn a_file_gives_the_map_that_code_does() {
    let look = Binding::new(Source::MouseMotion).scale_axes(Vec3::new(0.002, -0.002, 1.0));
    let mut map = InputMap::new()
        .with("jump", Space)
        .with("fire", MouseButton::Left)
        .with("fire", Enter)
        .with("save", Binding::button(S).hold(Button::Control))
        .with("next_weapon", Button::WheelUp)
        .with("next_weapon", Tab)
        .with("lean", Binding::axis(Q, E).scale(0.5))
        .with("walk", Binding::axis2([A, D, S, W]))
        .with("walk", Binding::axis2([ArrowLeft, ArrowRight, ArrowDown, ArrowUp]))
        .with("fly", Binding::axis3([A, D, C, Space, W, S]))
        .with("look", look.hold(MouseButton::Right))
        .with("zoom", Binding::new(Source::Wheel).hold(Button::Control).hold(Button::Shift))
        .with("pointer", Source::Cursor);
    map.unbind("taunt");
    assert_eq!(read(SHOOTER), Ok(map));
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let text = format!("\u{feff}{}", SHOOTER.replace('\n', "\r\n"));
    assert_eq!(read(&text).unwrap(), read(SHOOTER).unwrap());
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(InputMap::from_bytes("keys.ron", &wide).unwrap(), read(SHOOTER).unwrap());
}

#[test]
fn json_and_a_named_root_read_too() {
    let map = InputMap::new().with("saut", Space).with("côté", Binding::axis(A, D).scale(2.0));
    let json = r#"{"format": 1, "actions": {
        "saut": "Space", "côté": [{"Axis": {"negative": "A", "positive": "D", "scale": 2}}]}}"#;
    let ron = r#"InputMap(format: 1, actions: {
        "saut": ["Space"], "côté": Axis(positive: D, negative: A, scale: 2.0)})"#;
    assert_eq!([read(json), read(ron)], [Ok(map.clone()), Ok(map)]);
}

#[test]
fn a_mistake_in_a_binding_is_named_with_its_place() {
    let cases = [
        ("Spcae", 6, "\"Spcae\" is not a key or button; did you mean \"Space\"?"),
        ("KeyW", 6, "did you mean \"W\"?"),
        ("1", 6, "did you mean \"Digit1\"?"),
        ("[A, Up]", 10, "did you mean \"ArrowUp\"?"),
        ("LeftCtrl", 6, "did you mean \"ControlLeft\"?"),
        ("MouseMotoin", 6, "did you mean \"MouseMotion\"?"),
        ("Axes(negative: A)", 6, "\"Axes\" is not a kind of binding; did you mean \"Axis\"?"),
        ("Axis(negative: A)", 6, "Axis needs a field such as `positive: Space`"),
        ("Axis(A, D)", 6, "expected Axis(negative: ..., positive: ...), found Axis(A, D)"),
        ("S(hold: Control)", 6, "is written Button(press: S, ...)"),
        ("Wheel(scael: 2)", 12, "is not a field of Wheel; did you mean \"scale\"?"),
        ("Wheel(scale: inf)", 19, "expected a finite number"),
        ("Cursor(scale: (1, 2, 3))", 20, "expected one number, or 2 in brackets"),
        ("Wheel(hold: Wheel(scale: 1))", 18, "expected the name of a key or button"),
        ("A, \"a\": B", 9, "\"a\""),
    ];
    for (binding, column, cause) in cases {
        let error = read(&format!("(format: 1, actions: {{\n\"a\": {binding}\n}})")).unwrap_err();
        assert!(error.starts_with(&format!("keys.ron:2:{column}: ")), "{binding}: {error}");
        assert!(error.contains(cause), "{binding}: {error}");
    }
}

#[test]
fn the_format_must_be_there_and_known() {
    assert_eq!(
        read("(actions: {})").unwrap_err(),
        "keys.ron:1:1: an input map needs a field such as `format: 1`"
    );
    assert_eq!(
        read("(contexts: {}, format: 2)").unwrap_err(),
        "keys.ron:1:24: this version reads format 1, not 2"
    );
    assert!(read("(format: 1, action: {})").unwrap_err().ends_with("did you mean \"actions\"?"));
}

#[test]
fn a_file_cut_anywhere_is_an_error() {
    let whole = SHOOTER.trim_end();
    assert!((0..whole.len()).all(|length| read(&whole[..length]).is_err()));
}
