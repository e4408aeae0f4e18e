//! Interfaces made of nodes.

mod haste;
mod input;
mod nodes;
mod replays;
mod themes;

use windback::input::RawEvent;
use windback::prelude::*;

use crate::fixture::app;

/// Writes down the signals of the widgets below it.
#[derive(Reflect, Clone, Default)]
struct Clerk {
    heard: Vec<String>,
    /// It keeps fields in capitals, and sliders at no more than a half.
    is_strict: bool,
}

impl Clerk {
    fn note(&mut self, what: String) -> Result {
        self.heard.push(what);
        Ok(())
    }
}

impl Aspect for Clerk {
    fn interface(interface: &mut Interface<Self>) {
        interface.handler("buy", |clerk, _| clerk.note("bought".into()));
        interface.handler("resume", |_, cx| {
            cx.flow()?.resume();
            Ok(())
        });
        interface.handler("once", |_, cx| {
            cx.get_mut_at::<Button>(cx.sender().unwrap())?.disabled = true;
            Ok(())
        });
        interface.handler("ask", |_, cx| {
            let modal = UiGroup::from(UiInput::Modal);
            Ok(cx.world_mut().spawn_node("question", (modal,)).map(drop)?)
        });
        // As in a typing game.
        interface.handler_with("spell", |clerk, cx, text: &String| {
            if text == "cat" {
                cx.get_mut_at::<TextField>(cx.sender().unwrap())?.text.clear();
                clerk.note("spelt".into())?;
            }
            Ok(())
        });
        interface.on(TOGGLED, |clerk, _, checked| clerk.note(format!("toggled {checked}")));
        interface.on(SETTLED, |clerk, _, value| clerk.note(format!("settled {value}")));
        interface.on(SUBMITTED, |clerk, _, text| clerk.note(format!("submitted {text}")));
        interface.on(CANCELLED, |clerk, _, ()| clerk.note("cancelled".into()));
        interface.on(CHANGED, |clerk, cx, &value| {
            if clerk.is_strict {
                cx.get_mut_at::<Slider>(cx.sender().unwrap())?.value = value.min(0.5);
            }
            Ok(())
        });
        interface.on(EDITED, |clerk, cx, text| {
            if clerk.is_strict {
                cx.get_mut_at::<TextField>(cx.sender().unwrap())?.text = text.to_uppercase();
            }
            Ok(())
        });
    }

    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let pressed = ["fire", "walk"].into_iter().filter(|action| cx.action(action).pressed());
        self.heard.extend(pressed.map(String::from));
        Ok(())
    }
}

/// A panel in the middle of the window with one of each control. `marks` go on its node.
fn shop_scene(input: &str, marks: &str) -> String {
    let presentation = if marks.contains("presentation") { "presentation: true," } else { "" };
    format!(
        r#"nodes: [
            (id: "shop", {marks} aspects: {{"Clerk": ()}}, components: {{
                "Panel": (), "Layout": (anchor: Center, width: Percent(50), gap: 8), "UiGroup": (input: {input}),
            }}),
            (id: "buy", parent: "shop", {presentation} components: {{"Button": (text: "Buy")}}),
            (id: "wrap", parent: "shop", {presentation} components: {{"Checkbox": (text: "Wrap")}}),
            (id: "tip", parent: "shop", {presentation} components: {{"Slider": (step: 0.25)}}),
            (id: "name", parent: "shop", {presentation} components: {{"TextField": ()}}),
        ],
        connections: [(from: "buy", signal: "pressed", to: "shop", handler: "Clerk.buy")]"#
    )
}

fn shop(input: &str, marks: &str) -> App {
    let mut app = app(&shop_scene(input, marks));
    app.aspect::<Clerk>()
        .bind("fire", MouseButton::Left)
        .bind("walk", Key::W)
        .bind("walk", Key::Space);
    app
}

fn heard(game: &Game) -> Vec<String> {
    assert_eq!(game.faults(), [""; 0]);
    let worlds = game.worlds().map(|it| it.1).chain([game.presentation()]);
    let mut clerks = worlds.filter_map(|it| it.aspect::<Clerk>(it.find_id("shop")?).ok());
    clerks.next().unwrap().heard.clone()
}

fn state(game: &Game) -> &UiState {
    game.presentation().singleton().unwrap()
}

fn point(game: &mut Game, position: Vec2) {
    game.input(&RawEvent::CursorMoved { position });
}

fn left(game: &mut Game, pressed: bool) {
    game.input(&RawEvent::MouseButton { button: MouseButton::Left, pressed });
}
