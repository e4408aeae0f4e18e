//! A menu with no window: made-up events go in, and what a renderer would draw is counted.

use windback_input::{Key, RawEvent};
use windback_math::Vec2;
use windback_ui::text::Typesetter;
use windback_ui::{
    Anchor, Checkbox, Element, Gesture, Label, Layout, Panel, Slider, Theme, Ui, UiEvent, UiInput,
};

fn main() {
    let (mut ui, mut typesetter) = (Ui::new(), Typesetter::default());
    ui.set_theme(Theme::light());
    ui.set_window(Vec2::new(1920.0, 1080.0), 1.5);
    let layout = Layout::column(10.0).with_anchor(Anchor::Center).with_width(320.0);
    let menu = ui.add(None, Element::new(Panel::default(), layout).with_group(UiInput::Menu));
    let readout = ui.add(menu, Label::new("Volume: 5"));
    let slider = ui.add(menu, Slider::new(5.0, 0.0, 10.0).with_step(1.0));
    ui.add(menu, Checkbox::new("Mute", false));
    ui.update(0.0, &mut typesetter, &mut ());
    println!("the menu lies at {:?}", ui.rect(menu));

    for key in [Key::ArrowRight, Key::W, Key::ArrowDown, Key::Space] {
        let [used, _] =
            [true, false].map(|pressed| ui.input(&RawEvent::Key { key, pressed }, &mut typesetter));
        println!("{key:?} is for the {}", if used { "menu" } else { "game" });
        for UiEvent { gesture, .. } in ui.take_events() {
            println!("  {gesture:?}");
            match gesture {
                Gesture::Changed(volume) => {
                    ui.set(readout, Label::new(format!("Volume: {volume}")))
                }
                Gesture::Toggled(is_muted) => ui.edit(slider, |it| it.group.disabled = is_muted),
                _ => {}
            }
        }
        if ui.update(1.0 / 60.0, &mut typesetter, &mut ()) {
            let list = ui.draw_list();
            println!(
                "  {} triangles in {} batches",
                list.indices().len() / 3,
                list.batches().len()
            );
        }
    }
}
