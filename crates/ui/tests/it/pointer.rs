use windback_input::{RawEvent, TouchPhase};
use windback_math::{Color, Vec2};
use windback_ui::*;

use crate::rig::{Rig, sized};

/// A list 100 high, of ten buttons 50 high.
fn list(rig: &mut Rig) -> (ElementId, [ElementId; 10]) {
    let layout = sized(200.0, 100.0).with_padding(0.0);
    let area = rig.ui.add(None, Element::new(ScrollArea::default(), layout));
    (area, [(); 10].map(|()| rig.ui.add(area, Element::new(Button::default(), sized(150.0, 50.0)))))
}

#[test]
fn a_button_is_pressed_by_a_click_that_begins_and_ends_on_it() {
    let mut rig = Rig::default();
    let button = rig.ui.add(None, Element::new(Button::default(), sized(100.0, 100.0)));
    let icon = rig.ui.add(button, Panel::default());
    assert!(rig.click(icon));
    assert_eq!(rig.done(), [(button, Gesture::Pressed)]);

    for (from, to, used) in [(50.0, 500.0, true), (500.0, 50.0, false)] {
        rig.point([from, 50.0]);
        assert_eq!(rig.left(true), used);
        rig.point([to, 50.0]);
        assert_eq!(rig.left(false), used);
    }
    rig.left(true);
    rig.send(RawEvent::FocusLost);
    rig.left(false);
    rig.touch(TouchPhase::Started, [50.0, 50.0]);
    rig.touch(TouchPhase::Cancelled, [50.0, 50.0]);
    rig.ui.edit(button, |it| it.group.disabled = true);
    assert!(rig.click(button), "a disabled button still stops the pointer");
    assert_eq!(rig.done(), []);
}

#[test]
fn only_panels_and_controls_stop_the_pointer() {
    let mut rig = Rig::default();
    let screen = rig.ui.add(None, Layout::anchored(Anchor::Fill));
    let label = rig.ui.add(screen, Label::new("Score"));
    let panel = rig.ui.add(screen, Panel::default());
    assert!(!rig.click(label) && !rig.ui.is_pointer_over());
    assert!(!rig.send(RawEvent::Wheel { delta: Vec2::Y }));
    assert!(rig.click(panel) && rig.ui.is_pointer_over());
    assert!(rig.send(RawEvent::Wheel { delta: Vec2::Y }));
    rig.ui.edit(screen, |it| it.group.input = Some(UiInput::Ignore));
    assert!(!rig.click(panel));
}

#[test]
fn a_slider_follows_a_drag_in_steps_to_its_ends() {
    let mut rig = Rig::default();
    // Its thumb is 20 wide, so its middle goes from 10 to 110.
    let layout = sized(120.0, 20.0).with_padding(0.0);
    let slider = rig.ui.add(None, Element::new(Slider::new(0.0, 0.0, 1.0).with_step(0.1), layout));
    rig.click_at([15.0, 10.0]);
    assert_eq!(rig.done(), [], "taking hold of the thumb does not move it");
    rig.point([82.0, 10.0]);
    rig.left(true);
    for x in [83.0, 40.0, 5000.0] {
        rig.point([x, 300.0]);
    }
    assert!(rig.ui.is_pointer_over());
    rig.left(false);
    let values = [0.7, 0.3, 1.0].map(Gesture::Changed);
    let expected: Vec<_> =
        values.into_iter().chain([Gesture::Settled(1.0)]).map(|it| (slider, it)).collect();
    assert_eq!(rig.done(), expected);
}

#[test]
fn a_list_scrolls_by_wheel_and_bar_and_is_cut_off() {
    let mut rig = Rig::default();
    let (area, rows) = list(&mut rig);
    rig.ui
        .set(rows[2], Element::new(Panel::default().with_color(Color::WHITE), sized(150.0, 50.0)));
    assert!(!rig.click_at([50.0, 125.0]));
    rig.point([50.0, 50.0]);
    rig.send(RawEvent::Wheel { delta: -Vec2::Y / 2.0 });
    assert_eq!(rig.rect(rows[2])[1], 76.0);
    assert_eq!([rig.pixel(50, 99), rig.pixel(50, 100)], [[255; 3], [0; 3]]);
    rig.send(RawEvent::Wheel { delta: -Vec2::Y * 100.0 });
    assert_eq!(rig.rect(rows[9])[1], 50.0);

    // The track is 94 long and the thumb 32, which leaves 62 for 400 of content.
    rig.point([195.0, 90.0]);
    rig.left(true);
    rig.point([195.0, 59.0]);
    assert_eq!(rig.ui.scroll(area), Vec2::new(0.0, 200.0));
    rig.left(false);
    rows[1..].iter().for_each(|&row| rig.ui.remove(row));
    assert_eq!((rig.rect(rows[0])[1], rig.done()), (0.0, vec![]));
}

#[test]
fn a_finger_taps_a_row_or_drags_and_flings_the_list() {
    let mut rig = Rig::default();
    let (area, rows) = list(&mut rig);
    assert!(rig.touch(TouchPhase::Started, [50.0, 80.0]));
    rig.touch(TouchPhase::Ended, [52.0, 77.0]);
    assert_eq!(rig.done(), [(rows[1], Gesture::Pressed)]);

    rig.touch(TouchPhase::Started, [50.0, 80.0]);
    for y in [70.0, 60.0, 50.0, 40.0] {
        assert!(rig.touch(TouchPhase::Moved, [50.0, y]));
        rig.wait(0.05);
    }
    rig.touch(TouchPhase::Ended, [50.0, 40.0]);
    assert_eq!((rig.ui.scroll(area).y, rig.done()), (40.0, vec![]));
    (0..60).for_each(|_| _ = rig.wait(0.02));
    // From 200 pixels a second to 40, with a time constant of 0.3 s.
    assert!((rig.ui.scroll(area).y - 40.0 - 48.0).abs() < 1.5, "{}", rig.ui.scroll(area));
    assert!(!rig.wait(0.02));
    assert!(!rig.touch(TouchPhase::Started, [500.0, 80.0]));
    assert!(!rig.touch(TouchPhase::Moved, [50.0, 80.0]));
}

#[test]
fn a_slider_that_is_hidden_in_a_drag_settles() {
    let mut rig = Rig::default();
    let slider = rig.ui.add(None, Element::new(Slider::default(), sized(120.0, 20.0)));
    rig.point([119.0, 10.0]);
    rig.left(true);
    rig.ui.edit(slider, |it| it.group.hidden = true);
    assert!(rig.left(false));
    assert_eq!(rig.done(), [(slider, Gesture::Changed(1.0)), (slider, Gesture::Settled(1.0))]);
}
