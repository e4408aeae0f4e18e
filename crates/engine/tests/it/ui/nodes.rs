use windback::Overlay;
use windback::content::MemorySource;
use windback::prelude::*;
use windback::testing::UiUser;

use super::{shop, state};
use crate::fixture::{app, app_with, node, part, start, steps};

fn row(id: &str, parent: &str, marks: &str) -> String {
    format!(
        r#"(id: "{id}", parent: "{parent}", {marks} components: {{"Panel": (style: "plain"), "Layout": (width: 50, height: 10)}}),"#
    )
}

fn tops<const N: usize>(game: &mut Game, ids: [&str; N]) -> [Option<f32>; N] {
    game.step().unwrap();
    ids.map(|id| game.ui_rect(id).ok().map(|rect| rect.min.y))
}

#[test]
fn elements_follow_the_tree_as_it_is_edited() -> Result {
    let list = r#"(id: "list", components: {"Layout": (margin: (5, 100))}), (id: "folder", parent: "list"),"#;
    let rows =
        [row("a", "folder", ""), row("b", "list", ""), row("c", "list", "presentation: true,")];
    let mut game = start(&(list.to_owned() + &rows.concat()));
    let [list, folder, a, b] = ["list", "folder", "a", "b"].map(|id| node(&game, id));
    let ids = ["a", "b", "c"];
    assert_eq!(tops(&mut game, ids), [100.0, 110.0, 120.0].map(Some));
    game.simulation_mut().set_sibling_index(folder, 1)?;
    assert_eq!(tops(&mut game, ids), [110.0, 100.0, 120.0].map(Some));
    game.simulation_mut().set_active(folder, false)?;
    assert_eq!(tops(&mut game, ids), [None, Some(100.0), Some(110.0)]);
    game.simulation_mut().set_parent(a, None)?;
    assert_eq!(tops(&mut game, ids), [0.0, 100.0, 110.0].map(Some));
    game.simulation_mut().destroy(b)?;
    assert_eq!(tops(&mut game, ids), [Some(0.0), None, Some(100.0)]);
    game.simulation_mut().remove::<Layout>(list);
    assert_eq!(tops(&mut game, ids), [Some(0.0), None, Some(0.0)]);

    game.simulation_mut().destroy(list)?;
    game.simulation_mut().destroy(a)?;
    steps(&mut game, 2);
    assert_eq!(game.presentation().singleton::<Overlay>().unwrap().lists().count(), 0);
    Ok(())
}

#[test]
fn a_prefab_is_a_widget_and_what_was_spawned_goes_when_time_is_wound_back() -> Result {
    let prefab = r#"(format: 1, nodes: [(id: "ok", components: {"Button": (text: "OK")})])"#;
    let scene = r#"nodes: [
        (id: "bar", components: {"Layout": (direction: Row, gap: 10)}),
        (id: "one", parent: "bar", instance: "ok.scene.ron"),
        (id: "two", parent: "bar", instance: "ok.scene.ron"),
    ]"#;
    let mut app = app_with(scene, MemorySource::new().with("ok.scene.ron", prefab));
    app.system(stage::FIXED_UPDATE, |world: &mut World| {
        if world.singleton::<Time>().unwrap().steps == 3 {
            let bar = world.find_id("bar").unwrap();
            world.spawn_child(bar, "more", (Layout::default().with_width(100.0),)).unwrap();
        }
    });
    let mut game = app.build()?;
    let width = 2.0 * game.ui_rect("one/ok")?.size().x + 10.0;
    assert_eq!(game.ui_rect("bar")?.size().x, width);
    steps(&mut game, 4);
    assert_eq!(game.ui_rect("bar")?.size().x, width + 110.0);
    game.rewind(3)?;
    assert_eq!(game.ui_rect("bar")?.size().x, width);
    Ok(())
}

#[test]
fn a_still_frame_does_no_work_though_components_are_written() -> Result {
    let mut game = shop("Menu", "").build()?;
    steps(&mut game, 2);
    let before = state(&game).stats();
    part::<Button>(&mut game, "buy").text = "Buy".into();
    game.simulation_mut().spawn_node("bystander", ())?;
    steps(&mut game, 5);
    assert_eq!(state(&game).stats(), before);
    part::<Button>(&mut game, "buy").text = "Sell".into();
    steps(&mut game, 5);
    assert_eq!(state(&game).stats().paints, before.paints + 1);
    Ok(())
}

#[test]
fn two_widgets_on_a_node_are_refused_and_a_scene_loads_without_the_plugin() {
    let both = r#"nodes: [(id: "a", components: {"Label": (), "Button": ()})]"#;
    let error = app(both).build().unwrap_err().to_string();
    assert!(error.contains("a.scene.ron:1:") && error.contains("a Button or a Label"), "{error}");
    let game = shop("Menu", "").without::<UiPlugin>().build().unwrap();
    assert!(game.presentation().singleton::<UiState>().is_none());
}
