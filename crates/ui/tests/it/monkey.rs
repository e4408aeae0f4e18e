//! Random input, among random edits, with and without updates between them.

use windback_input::{Key, MouseButton, PadButton, PadId, RawEvent, TouchPhase};
use windback_math::{Rng, Vec2};
use windback_ui::*;

use crate::rig::Rig;

fn element(rng: &mut Rng) -> Element {
    let widgets: [Widget; 6] = [
        Button::new("ok").into(),
        Checkbox::default().into(),
        Slider::default().into(),
        TextField::new("é").into(),
        ScrollArea::default().into(),
        Panel::default().into(),
    ];
    let inputs = [UiInput::Menu, UiInput::Modal, UiInput::Ignore, UiInput::Pointer];
    let group = UiGroup::default()
        .with_input(inputs.get(rng.below(16)).copied())
        .with_hidden(rng.chance(0.1))
        .with_disabled(rng.chance(0.1));
    let layout = Layout::default().with_size(rng.range(40.0..200.0), rng.range(20.0..120.0));
    Element::new(rng.pick(&widgets).unwrap().clone(), layout).with_group(group)
}

fn event(rng: &mut Rng) -> RawEvent {
    use Key::{ArrowDown, ArrowLeft, ArrowRight, Backspace, Enter, Escape, PageDown, Space, Tab};
    use TouchPhase::{Ended, Moved, Started};
    let keys = [ArrowDown, ArrowLeft, ArrowRight, Backspace, Enter, Escape, PageDown, Space, Tab];
    let position = Vec2::new(rng.range(0.0..120.0), rng.range(0.0..120.0));
    let (pressed, phase) = (rng.chance(0.5), [Started, Moved, Ended][rng.below(3)]);
    match rng.below(10) {
        0 | 1 => RawEvent::CursorMoved { position },
        2 | 3 => RawEvent::MouseButton { button: MouseButton::Left, pressed },
        4 => RawEvent::Touch { finger: 0, phase, position },
        5 => RawEvent::Wheel { delta: Vec2::NEG_Y },
        6 => RawEvent::Text { text: "ü".into() },
        7 => RawEvent::PadButton { pad: PadId(0), button: PadButton::South, value: pressed.into() },
        _ => RawEvent::Key { key: keys[rng.below(keys.len())], pressed },
    }
}

#[test]
fn what_is_hidden_or_disabled_never_has_the_focus_or_is_pressed() {
    let (mut rng, mut presses) = (Rng::new(1), 0);
    let mut rig = Rig::default();
    for _ in 0..40 {
        rig.ui = Ui::new();
        let (mut ids, mut is_edited) = (Vec::new(), false);
        for _ in 0..400 {
            let [one, other] = [(); 2].map(|()| rng.pick(&ids).copied());
            let (choice, was_edited) = (rng.below(60), is_edited);
            is_edited = choice < 5 || (is_edited && choice >= 20);
            match (choice, one) {
                (0, Some(id)) => rig.ui.remove(id),
                (1, Some(id)) => rig.ui.set(id, element(&mut rng)),
                (2, Some(id)) => _ = rig.ui.set_parent(id, other, 0),
                (0..5, parent) => ids.push(rig.ui.add(parent, element(&mut rng))),
                (5..20, _) => _ = rig.wait(0.2),
                _ => _ = rig.ui.input(&event(&mut rng), &mut rig.typesetter),
            }
            let pressed = rig.done().into_iter().filter(|it| it.1 == Gesture::Pressed);
            let pressed: Vec<_> = pressed.map(|it| it.0).collect();
            presses += pressed.len();
            if !was_edited && !is_edited {
                for id in pressed.into_iter().chain(rig.ui.focus()) {
                    assert!(rig.ui.rect(id).is_some() && !rig.ui.get(id).unwrap().group.disabled);
                }
            }
        }
    }
    assert!(presses > 10, "{presses}");
}
