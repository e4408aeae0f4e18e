use std::sync::Arc;

use windback_content::{ColorSpace, Image};
use windback_input::RawEvent;
use windback_math::{Color, Vec2};
use windback_ui::*;

use crate::rig::{Rig, sized};

const RED: Color = Color::rgb(1.0, 0.0, 0.0);
const GREEN: Color = Color::rgb(0.0, 1.0, 0.0);
const BLUE: Color = Color::rgb(0.0, 0.0, 1.0);

fn image(width: u32, height: u32) -> Arc<Image> {
    Arc::new(Image::from_fn(width, height, ColorSpace::Srgb, |_, _| [255; 4]))
}

#[test]
fn straight_edges_are_sharp_at_any_scale_and_corners_are_smooth() {
    let mut rig = Rig::default();
    let look = Look::filled(RED).with_border(BLUE).with_border_width(1.0).with_radius(16.0);
    rig.ui.set_theme(Theme::dark().with_style("plain", Style::new(look)));
    let layout = sized(80.0, 80.0).with_margin(8.3);
    rig.ui.add(None, Element::new(Panel::default().with_style("plain"), layout));
    rig.send(RawEvent::Rescaled { factor: 1.25 });
    // It runs from 10 to 110, with corners of 20.
    let (black, blue, red) = ([0; 3], [0, 0, 255], [255, 0, 0]);
    assert_eq!([9, 10, 11].map(|x| rig.pixel(x, 60)), [black, blue, red]);
    assert_eq!([108, 109, 110].map(|y| rig.pixel(60, y)), [red, blue, black]);

    rig.ui.set_theme(
        Theme::dark().with_style("plain", Style::new(Look::filled(RED).with_radius(16.0))),
    );
    for (x, y) in (10..30).flat_map(|x| (10..30).map(move |y| (x, y))) {
        let inside = 20.0 - Vec2::new(x as f32 + 0.5, y as f32 + 0.5).distance(Vec2::splat(30.0));
        let found = f32::from(rig.pixel(x, y)[0]) / 255.0;
        assert!((found - (inside + 0.5).clamp(0.0, 1.0)).abs() < 0.12, "{x} {y}: {found}");
    }
}

#[test]
fn a_button_has_a_look_for_each_state() {
    let mut rig = Rig::default();
    let style = Style::new(Look::filled(RED))
        .with_hover(Look::filled(GREEN).with_lighten(0.0))
        .with_pressed(Look::filled(BLUE).with_lighten(0.0));
    rig.ui.set_theme(
        Theme::dark().with_style("loud", style.with_disabled(Look::default().with_opacity(0.2))),
    );
    let loud = Button::default().with_style("loud");
    let button = rig.ui.add(None, loud.clone());
    assert_eq!(rig.pixel(20, 20), [255, 0, 0]);
    rig.point([20.0, 20.0]);
    assert_eq!(rig.pixel(20, 20), [0, 255, 0]);
    rig.left(true);
    assert_eq!(rig.pixel(20, 20), [0, 0, 255]);
    rig.point([200.0, 20.0]);
    assert_eq!(rig.pixel(20, 20), [255, 0, 0]);
    rig.ui.set(button, loud.with_disabled(true));
    assert_eq!(rig.pixel(20, 20), [51, 0, 0]);
}

#[test]
fn a_subtree_has_its_own_theme_once_that_is_there_and_as_it_changes() {
    let mut rig = Rig::default();
    let bar = || Element::new(ProgressBar::new(0.5), sized(100.0, 10.0));
    rig.ui.set_theme(Theme::dark().with_accent(RED));
    let column = rig.ui.add(None, Layout::default());
    rig.ui.add(column, bar());
    let group = UiGroup::default().with_theme(Some("other".into()));
    let themed = rig.ui.add(column, Element::default().with_group(group));
    rig.ui.add(themed, bar());
    assert_eq!([rig.pixel(40, 5), rig.pixel(40, 15)], [[255, 0, 0]; 2]);
    assert_ne!(rig.pixel(50, 5), [255, 0, 0]);
    for (accent, seen) in [(GREEN, [0, 255, 0]), (BLUE, [0, 0, 255])] {
        rig.library.themes.insert("other", Arc::new(Theme::light().with_accent(accent)));
        assert_eq!([rig.pixel(40, 5), rig.pixel(40, 15)], [[255, 0, 0], seen]);
    }
}

#[test]
fn a_nine_slice_keeps_its_corners_and_a_picture_its_shape() {
    let mut rig = Rig::default();
    let panel = rig.ui.add(None, Element::new(Panel::nine_slice("frame", 4.0), sized(100.0, 60.0)));
    rig.send(RawEvent::Rescaled { factor: 2.0 });
    assert!(rig.ui.draw_list().is_empty());
    rig.library.images.insert("frame", image(16, 16));
    rig.wait(0.0);
    let mut columns: Vec<_> =
        rig.ui.draw_list().vertices().iter().map(|it| (it.position[0], it.uv[0])).collect();
    columns.sort_by(|a, b| a.0.total_cmp(&b.0));
    columns.dedup();
    assert_eq!(columns, [(0.0, 0.0), (8.0, 0.25), (192.0, 0.75), (200.0, 1.0)]);

    rig.library.images.insert("wide", image(40, 10));
    rig.ui.set(panel, UiImage::new("wide"));
    assert_eq!(rig.rect(panel), [0.0, 0.0, 80.0, 20.0]);
    rig.ui.edit(panel, |it| it.layout.width = 100.0.into());
    assert_eq!(rig.rect(panel), [0.0, 0.0, 200.0, 50.0]);
    rig.ui.edit(panel, |it| it.layout.height = 100.0.into());
    rig.wait(0.0);
    assert_eq!(rig.ui.draw_list().bounds(), Some((Vec2::new(0.0, 75.0), Vec2::new(200.0, 125.0))));
}

#[test]
fn a_menu_takes_two_draws_and_text_stays_under_what_covers_it() {
    let mut rig = Rig::default();
    let menu = rig.ui.add(None, Element::new(Panel::default(), Layout::column(8.0)));
    (0..12).for_each(|_| _ = rig.ui.add(menu, Button::new("Play")));
    rig.wait(0.0);
    assert_eq!(rig.ui.draw_list().batches().len(), 2);

    let cover =
        Element::new(Panel::default().with_style("plain").with_color(RED), sized(100.0, 100.0));
    let cover = rig.ui.add(None, cover);
    assert!((30..70).all(|x| rig.pixel(x, 39) == [255, 0, 0]));
    rig.ui.edit(cover, |it| it.group.layer = -1);
    assert!((30..70).all(|x| rig.pixel(x, 39) != [255, 0, 0]));
}
