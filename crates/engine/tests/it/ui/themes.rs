use windback::Overlay;
use windback::content::{ColorSpace, MemorySource};
use windback::prelude::*;
use windback::testing::UiUser;

use crate::fixture::app_with;

const SCENE: &str = r#"
    resources: {"look": File(path: "ui/a.theme.ron")},
    nodes: [(id: "box", components: {"Panel": (style: "frame"), "UiGroup": (theme: "look")})]"#;

fn theme(padding: u32) -> String {
    format!(
        r#"(format: 1, styles: {{"frame": (padding: {padding}, normal: (image: "frame.png", slice: 2))}})"#
    )
}

fn frame() -> Vec<u8> {
    Image::from_fn(6, 6, ColorSpace::Srgb, |_, _| [255; 4]).to_png()
}

#[test]
fn a_theme_s_file_names_images_beside_it() -> Result {
    let files = MemorySource::new().with("ui/a.theme.ron", theme(30)).with("ui/frame.png", frame());
    let mut game = app_with(SCENE, files).build()?;
    game.step()?;
    assert_eq!(game.ui_rect("box")?.size(), Vec2::splat(60.0));
    let list = game.presentation().singleton::<Overlay>().unwrap().lists().next().unwrap();
    let images: Vec<_> =
        list.batches().iter().map(|it| it.brush.image.as_ref().map(|it| it.width())).collect();
    assert_eq!(images, [Some(6)]);
    Ok(())
}

#[test]
fn a_broken_theme_is_named_with_its_place_and_cause() {
    for (text, cause) in [
        ("(accent: \"#f00\")", "a.theme.ron:1:1: a theme's file needs `format: 1`"),
        ("(format: 2)", "a.theme.ron:1:10: format 2 needs a newer Windback"),
        ("(format: 1,\nacent: \"#f00\")", "a.theme.ron:2:1: \"acent\" is not a field of Theme"),
        ("(format: 1, font_size: -3)", "a.theme.ron:1:24: "),
    ] {
        let files = MemorySource::new().with("ui/a.theme.ron", text);
        let error = app_with(SCENE, files).build().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_whole_game_s_theme_is_switched_by_name() -> Result {
    let scene = r#"resources: {"big": Theme(font_size: 32)}, nodes: [(id: "ok", components: {"Button": ()})]"#;
    let mut app = app_with(scene, MemorySource::new());
    let mut game = app.plugin(UiPlugin::default().with_theme("big")).build()?;
    // A row is 2.375 times as high as its font.
    for (height, next) in [(76.0, Some(windback::ui::LIGHT.into())), (38.0, None)] {
        game.step()?;
        assert_eq!(game.ui_rect("ok")?.size().y, height);
        game.presentation_mut().singleton_mut::<UiState>().unwrap().set_theme(next);
    }
    Ok(())
}

#[cfg(feature = "hot-reload")]
#[test]
fn a_theme_is_reloaded_when_it_is_saved() -> Result {
    let folder = tempfile::tempdir()?;
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes);
    std::fs::create_dir(folder.path().join("ui"))?;
    write("a.scene.ron", format!("(format: 1, {SCENE})").as_bytes())?;
    write("ui/a.theme.ron", theme(30).as_bytes())?;
    write("ui/frame.png", &frame())?;
    let mut game = App::standard().assets(folder.path()).scene("a.scene.ron").build()?;
    game.step()?;
    write("ui/a.theme.ron", theme(40).as_bytes())?;
    game.reload(["ui/a.theme.ron"]);
    crate::fixture::steps(&mut game, 2);
    assert_eq!(game.ui_rect("box")?.size(), Vec2::splat(80.0));
    Ok(())
}
