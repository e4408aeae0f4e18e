use windback_input::Key::*;
use windback_input::{
    Binding, Button, Consume, DeadZone, InputContext, InputMap, MouseButton, PadButton, Region,
    Source, Trigger,
};
use windback_math::Vec3;

const SHOOTER: &str = include_str!("../../examples/shooter.input.ron");

fn read(text: &str) -> Result<InputMap, String> {
    InputMap::from_bytes("keys.ron", text.as_bytes()).map_err(|error| error.to_string())
}

#[test]
fn a_file_gives_the_map_that_code_does() {
    let look = Binding::new(Source::MouseMotion).scale_axes(Vec3::new(0.002, -0.002, 1.0));
    let aim = Binding::new(Source::RIGHT_STICK).dead_zone(DeadZone::axial(0.1).outer(0.9));
    let mut map = InputMap::new()
        .with("jump", Space)
        .with("jump", PadButton::South)
        .with("jump", Binding::new(Source::Touch).region(Region::new(0.8, 0.7, 1.0, 1.0)))
        .with("fire", MouseButton::Left)
        .with("fire", Binding::button(PadButton::RightTrigger).threshold(0.3))
        .with("reload", R)
        .with("reload", Binding::button(PadButton::West).trigger(Trigger::Hold(0.4)))
        .with("save", Binding::button(S).hold(Button::Control).mask())
        .with("screenshot", Binding::button(F12).always())
        .with("aim", aim.curve(2.0).invert_y())
        .with("next_weapon", Button::WheelUp)
        .with("next_weapon", Tab)
        .with("lean", Binding::axis(Q, E).scale(0.5))
        .with("walk", Binding::axis2([A, D, S, W]).normalize())
        .with("walk", Binding::axis2([ArrowLeft, ArrowRight, ArrowDown, ArrowUp]).player(1))
        .with("walk", Binding::new(Source::LEFT_STICK).dead_zone(DeadZone::radial(0.2)))
        .with("fly", Binding::axis3([A, D, C, Space, W, S]))
        .with("look", look.hold(MouseButton::Right))
        .with("zoom", Binding::new(Source::Wheel).hold(Button::Control).hold(Button::Shift))
        .with("pointer", Source::Cursor);
    map.unbind("taunt");
    map.set_players(2);
    let menu = InputContext::new(10).consume(Consume::All).with("menu.close", Escape);
    map.add_context("menu", menu.with("menu.move", Source::DPAD));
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
        ("PadA", 6, "did you mean \"PadSouth\"?"),
        ("DPadUp", 6, "did you mean \"PadUp\"?"),
        ("\"Left Shift\"", 6, "did you mean \"ShiftLeft\"?"),
        ("\"Ctrl+S\"", 6, "Button(press: S, hold: [Control], mask: true)"),
        ("LeftStick(deadzone: 0.2)", 16, "did you mean \"dead_zone\"?"),
        ("LeftStick(dead_zone: 20)", 27, "it is a fraction"),
        ("LeftStick(dead_zone: Radail(0.2))", 27, "did you mean \"Radial\"?"),
        ("LeftStick(invert: Z)", 24, "the choices are: X, Y"),
        ("LeftStick(curve: 0)", 23, "a curve must be above 0"),
        ("Touch(trigger: Hold)", 21, "expected Hold(0.5), with its seconds"),
        ("Touch(trigger: Relase)", 21, "did you mean \"Release\"?"),
        ("Touch(region: (0, 0, 640, 360))", 20, "fractions of the window"),
        ("Wheel(region: (0, 0, 0.5, 1))", 20, "only a touch binding has a region"),
        ("Wheel(player: 8)", 20, "players are numbered from 0 to 7"),
        ("Wheel(mask: true)", 18, "only a chord masks"),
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
fn a_binding_displays_as_text_that_reads_back() {
    let more = [
        Button::None.into(),
        Source::Finger(1).into(),
        Binding::axis(Button::None, W).scale(-1e-9),
    ];
    let map = read(SHOOTER).unwrap();
    for binding in map.iter().flat_map(|(_, bindings)| bindings).chain(&more) {
        let again = read(&format!("(format: 1, actions: {{\"a\": {binding}}})")).unwrap();
        assert_eq!(again.bindings("a").unwrap(), std::slice::from_ref(binding));
    }
}

#[test]
fn json_has_every_option_too() {
    let json = r#"{"format": 1, "contexts": {"car": {"consume": "Nothing", "actions": {"horn":
        {"LeftStick": {"trigger": {"Tap": 0.2}, "dead_zone": {"Axial": 0.1}, "invert": true}}}}}}"#;
    let horn = Binding::new(Source::LEFT_STICK).trigger(Trigger::Tap(0.2)).scale(-1.0);
    let car = InputContext::new(1).consume(Consume::Nothing);
    let mut map = InputMap::new();
    map.add_context("car", car.with("horn", horn.dead_zone(DeadZone::axial(0.1))));
    assert_eq!(read(json), Ok(map));
}

#[test]
fn an_action_in_two_contexts_is_refused() {
    let text = r#"(format: 1, contexts: {"a": (actions: {"go": W}), "b": (actions: {"go": S})})"#;
    assert!(read(text).unwrap_err().starts_with("keys.ron:1:67: \"go\" is also in \"a\""));
}

#[test]
fn each_limit_is_named_when_it_is_passed() {
    let map = |actions: usize, bindings: usize| {
        let list = "A,".repeat(bindings);
        let actions: String = (0..actions).map(|n| format!("\"{n}\": [{list}],")).collect();
        read(&format!("(format: 1, actions: {{{actions}}})"))
    };
    assert!(map(1024, 4).is_ok() && map(1, 64).is_ok());
    let contexts: String = (0..257).map(|n| format!("\"{n}\": (),")).collect();
    for (refused, limit) in [
        (map(1025, 0), "1024 actions"),
        (map(1, 65), "64 bindings"),
        (map(820, 5), "4096 bindings"),
        (read(&format!("(format: 1, contexts: {{{contexts}}})")), "256 contexts"),
        (read("(format: 1, players: 9)"), "from 1 to 8 players"),
        (read(&" ".repeat(2 << 20)), "keys.ron:1:1: the file is larger than the limit of 1 MiB"),
    ] {
        assert!(refused.as_ref().unwrap_err().contains(limit), "{refused:?}");
    }
}

#[test]
fn a_file_cut_anywhere_is_an_error() {
    let whole = SHOOTER.trim_end();
    assert!((0..whole.len()).all(|length| read(&whole[..length]).is_err()));
}
