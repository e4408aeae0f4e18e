use windback_input::RawEvent;
use windback_math::{Rng, Vec2};
use windback_ui::*;

use crate::rig::{Rig, sized};

#[test]
fn anchored_elements_follow_the_window_and_its_scale() {
    let mut rig = Rig::default();
    let mut add =
        |anchor| rig.ui.add(None, sized(100.0, 50.0).with_anchor(anchor).with_margin(10.0));
    let [corner, middle, top] = [Anchor::BottomRight, Anchor::Center, Anchor::Top].map(&mut add);
    let strip = Layout::anchored(Anchor::Bottom).with_size(Length::Fill, 20.0).with_margin(8.0);
    let strip = rig.ui.add(None, strip);
    let inner =
        rig.ui.add(middle, Layout::anchored(Anchor::Fill).with_margin([1.0, 2.0, 3.0, 4.0]));
    assert_eq!(rig.rect(corner), [1170.0, 660.0, 100.0, 50.0]);
    assert_eq!(rig.rect(top), [590.0, 10.0, 100.0, 50.0]);
    assert_eq!(rig.rect(strip), [8.0, 692.0, 1264.0, 20.0]);
    assert_eq!(rig.rect(inner), [591.0, 337.0, 96.0, 44.0]);

    rig.send(RawEvent::Resized { size: Vec2::new(800.0, 600.0) });
    rig.send(RawEvent::Rescaled { factor: 2.0 });
    assert_eq!(rig.rect(corner), [580.0, 480.0, 200.0, 100.0]);
    assert_eq!(rig.rect(middle), [300.0, 250.0, 200.0, 100.0]);
    assert_eq!(rig.rect(strip), [16.0, 544.0, 768.0, 40.0]);
}

#[test]
fn a_design_size_scales_to_fit_whatever_the_scale_factor() {
    let mut rig = Rig::default();
    let group = UiGroup::default().with_design_size(Vec2::new(640.0, 180.0));
    let root = rig.ui.add(None, Element::from(Layout::anchored(Anchor::Fill)).with_group(group));
    let child = rig.ui.add(root, sized(100.0, 10.0));
    rig.send(RawEvent::Rescaled { factor: 3.0 });
    assert_eq!(rig.rect(child), [0.0, 0.0, 200.0, 20.0]);
    rig.send(RawEvent::Resized { size: Vec2::new(1280.0, 90.0) });
    assert_eq!(rig.rect(child), [0.0, 0.0, 50.0, 5.0]);
}

#[test]
fn a_row_shares_its_spare_room_and_leaves_no_seam() {
    let mut rig = Rig::default();
    let row = rig.ui.add(None, Layout::row(10.0).with_size(400.0, 60.0).with_padding(5.0));
    let fixed = rig.ui.add(row, sized(70.0, 20.0).with_align_self(Align::End));
    let [one, two] = [1.0, 2.0].map(|share| rig.ui.add(row, Layout::default().with_grow(share)));
    assert_eq!(rig.rect(fixed), [5.0, 35.0, 70.0, 20.0]);
    assert_eq!(rig.rect(one), [85.0, 5.0, 100.0, 50.0]);
    assert_eq!(rig.rect(two), [195.0, 5.0, 200.0, 50.0]);

    rig.ui.edit(fixed, |it| it.group.hidden = true);
    rig.ui.edit(row, |it| it.layout = Layout::row(0.0).with_size(100.0, 10.0));
    assert_eq!([rig.rect(one), rig.rect(two)], [[0.0, 0.0, 33.0, 10.0], [33.0, 0.0, 67.0, 10.0]]);
    assert_eq!(rig.ui.rect(fixed), None);
}

#[test]
fn a_grid_has_fixed_shared_and_fitted_columns() {
    let mut rig = Rig::default();
    let columns = [Track::Pixels(50.0), Track::Share(1.0), Track::Share(3.0)];
    let grid = rig.ui.add(None, Layout::grid(columns, 10.0).with_width(470.0));
    let cell = || Layout::default().with_height(20.0);
    let cells = [cell(), cell(), cell(), cell().with_span([2, 1])].map(|it| rig.ui.add(grid, it));
    assert_eq!(rig.rect(cells[1]), [60.0, 0.0, 100.0, 20.0]);
    assert_eq!(rig.rect(cells[2]), [170.0, 0.0, 300.0, 20.0]);
    assert_eq!(rig.rect(cells[3]), [0.0, 30.0, 160.0, 20.0]);

    rig.ui.edit(grid, |it| it.layout.columns = vec![Track::Fit(200.0)]);
    assert_eq!(rig.rect(cells[2]), [0.0, 30.0, 230.0, 20.0]);
}

#[test]
fn text_wraps_to_its_room_and_is_one_line_when_it_fits() {
    let mut rig = Rig::default();
    let column = rig.ui.add(None, Layout::anchored(Anchor::TopRight));
    let label = rig.ui.add(column, Label::new("wide wide wide"));
    for factor in [1.25, 1.5, 2.0, 1.0] {
        rig.send(RawEvent::Rescaled { factor });
        assert_eq!(rig.rect(label)[3], 20.0 * factor);
    }
    let [left, _, width, _] = rig.rect(label);
    assert_eq!(left + width, 1280.0);
    rig.send(RawEvent::Resized { size: Vec2::new((width / 2.0).round(), 720.0) });
    assert_eq!(rig.rect(label)[3], 60.0);
}

#[test]
fn a_list_in_a_dialog_gives_way_when_the_window_is_low() {
    let mut rig = Rig::default();
    let dialog = rig.ui.add(None, Layout::anchored(Anchor::Center).with_margin(10.0));
    let page = rig.ui.add(dialog, Layout::default());
    let list =
        rig.ui.add(page, Element::new(ScrollArea::default(), Layout::default().with_padding(0.0)));
    let rows = [(); 10].map(|()| rig.ui.add(list, sized(100.0, 50.0)));
    let footer = rig.ui.add(dialog, Button::new("Close"));
    assert_eq!(rig.rect(list)[3], 500.0);
    rig.send(RawEvent::Resized { size: Vec2::new(1280.0, 300.0) });
    assert_eq!([rig.rect(list)[3], rig.rect(rows[9])[3], rig.rect(footer)[3]], [242.0, 50.0, 38.0]);
}

#[test]
fn cost_follows_change() {
    let mut rig = Rig::default();
    let list = rig.ui.add(None, Layout::default().with_width(300.0));
    let labels = [(); 100].map(|()| rig.ui.add(list, Label::new("row")));
    let bar = rig.ui.add(None, ProgressBar::new(0.5));
    assert!(rig.wait(0.0));
    let first = rig.ui.stats();

    rig.ui.set(labels[3], Label::new("row"));
    rig.point([5.0, 5.0]);
    assert!(!rig.wait(1.0));
    assert_eq!(rig.ui.stats(), first);

    rig.ui.set(bar, ProgressBar::new(0.6));
    assert!(rig.wait(0.0));
    assert_eq!(rig.ui.stats().layouts, first.layouts);

    rig.ui.set(labels[3], Label::new("another"));
    assert!(rig.wait(0.0));
    assert!(rig.ui.stats().measures - first.measures < 10, "{first:?} {:?}", rig.ui.stats());
}

#[test]
fn edits_lay_out_as_a_fresh_tree_does() {
    fn random(rng: &mut Rng) -> Element {
        let mut layout = if rng.chance(0.5) { Layout::row(3.0) } else { Layout::column(2.0) };
        layout.anchor = rng.chance(0.15).then_some(Anchor::Center);
        layout.width = if rng.chance(0.3) { 90.0.into() } else { Length::Auto };
        let share = Length::Percent(40.0);
        layout.min_height = if rng.chance(0.2) { share } else { Length::Auto };
        layout.max_height = if rng.chance(0.2) { share } else { Length::Auto };
        layout.columns = if rng.chance(0.2) { vec![Track::Auto; 2] } else { Vec::new() };
        let widget: Widget = match () {
            () if rng.chance(0.3) => Label::new("one two").into(),
            () if rng.chance(0.3) => ScrollArea::default().into(),
            () => Panel::default().into(),
        };
        let group = UiGroup::default().with_hidden(rng.chance(0.2));
        Element::new(widget, layout).with_group(group.with_scale(if rng.chance(0.1) {
            1.5
        } else {
            1.0
        }))
    }
    fn copy(
        from: &Ui,
        id: ElementId,
        to: &mut Ui,
        parent: Option<ElementId>,
        pairs: &mut Vec<[ElementId; 2]>,
    ) {
        let twin = to.add(parent, from.get(id).unwrap().clone());
        pairs.push([id, twin]);
        from.children(id).iter().for_each(|&child| copy(from, child, to, Some(twin), pairs));
    }
    let (mut rig, mut rng, mut ids) = (Rig::default(), Rng::new(5), Vec::<ElementId>::new());
    for round in 0..150 {
        let mut pick = || ids.iter().copied().filter(|_| rng.chance(0.2)).last();
        match (pick(), pick(), round % 4) {
            (Some(id), _, 1 | 2) => rig.ui.set(id, random(&mut rng)),
            (Some(id), parent, 3) => _ = rig.ui.set_parent(id, parent, 0),
            (Some(id), ..) if round % 24 == 0 => rig.ui.remove(id),
            (_, parent, _) => ids.push(rig.ui.add(parent, random(&mut rng))),
        }
        rig.wait(0.0);
        let size = Vec2::new(rng.range(200.0..900.0), rng.range(200.0..900.0)).round();
        rig.send(RawEvent::Resized { size });
        let (mut fresh, mut pairs) = (Ui::new(), Vec::new());
        fresh.set_window(size, 1.0);
        rig.ui
            .children(None)
            .iter()
            .for_each(|&id| copy(&rig.ui, id, &mut fresh, None, &mut pairs));
        fresh.update(0.0, &mut rig.typesetter, &mut ());
        for [kept, twin] in pairs {
            assert_eq!(rig.ui.rect(kept), fresh.rect(twin), "round {round}");
        }
    }
}

#[test]
fn absurd_numbers_and_depths_give_a_finite_picture() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -5.0, 0.0, 1e30, 1e-30] {
        let mut rig = Rig::default();
        rig.ui.set_theme(Theme::dark().with_font_size(bad).with_radius(bad));
        let tracks = [Track::Pixels(bad), Track::Share(bad), Track::Percent(bad), Track::Fit(bad)];
        let layouts = [
            Layout::grid(tracks, bad).with_padding(bad).with_span([u32::MAX, 0]),
            Layout::grid([Track::Fit(bad)], bad).with_size(bad, Length::Percent(bad)),
            Layout::row(bad).with_margin(bad).with_grow(bad).with_shrink(bad).with_aspect(bad),
            Layout::anchored(Anchor::At(Vec2::splat(bad)))
                .with_offset([bad; 2])
                .with_max_width(bad),
        ];
        let widgets: [Widget; 6] = [
            Label::new("text").with_size(bad).into(),
            Slider::new(bad, bad, 1.0).with_step(bad).into(),
            ProgressBar::new(bad).into(),
            Checkbox::new("text", true).into(),
            TextField::new("text").into(),
            Panel::default().with_radius(bad).into(),
        ];
        let odd =
            UiGroup::default().with_scale(bad).with_opacity(bad).with_design_size(Vec2::splat(bad));
        for (index, layout) in layouts.iter().enumerate() {
            let group = if index == 0 { odd.clone() } else { UiInput::Menu.into() };
            let area = rig
                .ui
                .add(None, Element::new(ScrollArea::default(), layout.clone()).with_group(group));
            rig.ui.set_scroll(area, Vec2::splat(bad));
            widgets
                .iter()
                .for_each(|it| _ = rig.ui.add(area, Element::new(it.clone(), layout.clone())));
        }
        rig.send(RawEvent::Resized { size: Vec2::splat(bad) });
        rig.click_at([8.0, 8.0]);
        rig.send(RawEvent::Wheel { delta: Vec2::splat(bad) });
        rig.tap(windback_input::Key::ArrowRight);
        rig.wait(bad);
        let mut corners = rig.ui.draw_list().vertices().iter();
        assert!(corners.all(|it| Vec2::from(it.position).is_finite()), "{bad}");
    }

    let mut rig = Rig::default();
    let top = rig.ui.add(None, Layout::default());
    let bottom = (0..5000).fold(top, |parent, _| rig.ui.add(parent, Layout::default()));
    assert!(!rig.ui.set_parent(top, bottom, 0));
    assert_eq!((rig.rect(top), rig.ui.rect(bottom)), ([0.0; 4], None));
    rig.ui.remove(top);
    assert_eq!(rig.ui.get(bottom), None);
}

#[test]
fn a_row_that_is_hidden_while_its_menu_is_takes_no_room() {
    let mut rig = Rig::default();
    let menu = rig.ui.add(None, Layout::default());
    let list = rig.ui.add(menu, Layout::default());
    let [first, second] = [(); 2].map(|()| rig.ui.add(list, sized(10.0, 10.0)));
    assert_eq!(rig.rect(second)[1], 10.0);
    for (id, hidden) in [(menu, true), (first, true), (menu, false)] {
        rig.ui.edit(id, |it| it.group.hidden = hidden);
        rig.wait(0.0);
    }
    assert_eq!(rig.rect(second)[1], 0.0);
}

#[test]
fn an_anchored_element_s_least_size_gives_way_to_the_window() {
    let mut rig = Rig::default();
    let layout = Layout::anchored(Anchor::Center).with_min_width(400.0).with_min_height(400.0);
    let dialog = rig.ui.add(None, layout.with_margin(10.0));
    assert_eq!(rig.rect(dialog), [440.0, 160.0, 400.0, 400.0]);
    rig.send(RawEvent::Resized { size: Vec2::new(320.0, 240.0) });
    assert_eq!(rig.rect(dialog), [10.0, 10.0, 300.0, 220.0]);
}
