use std::num::NonZeroU32;

use tempfile::TempDir;
use windback_math::UVec2;
use windback_runtime::{Backend, Preferences};

use super::*;

const SHIPPED: &str = r#"window: (title: "Café", size: (800, 600)), tick_rate: 50, backend: Gl"#;

fn app(disk: &Disk) -> App {
    let mut app = disk.scene("a.ron", "").app();
    app.tick_rate(NonZeroU32::new(30).unwrap()).settings("settings.ron");
    app
}

fn preferences(game: &mut Game) -> &mut Preferences {
    game.presentation_mut().singleton_mut().unwrap()
}

#[test]
fn code_yields_to_the_games_file_that_to_the_players_and_that_to_flags() {
    let (disk, folder) = (Disk::default(), TempDir::new().unwrap());
    let own = folder.path().join("own.ron");
    let rate = |flags: &[&str]| {
        let game = app(&disk).player_settings(&own).build_with(flags.iter().copied()).unwrap();
        game.settings().tick_rate.get()
    };
    assert_eq!(rate(&[]), 30);
    disk.scene("settings.ron", SHIPPED);
    assert_eq!(rate(&[]), 50);
    std::fs::write(&own, "(format: 1, tick_rate: 100)").unwrap();
    assert_eq!((rate(&[]), rate(&["--tick-rate", "120"])), (100, 120));
}

#[test]
fn a_menus_changes_are_saved_apart_from_the_games_file_and_read_back() {
    let (disk, folder) = (Disk::default(), TempDir::new().unwrap());
    let own = folder.path().join("new/own.ron");
    disk.scene("settings.ron", SHIPPED);
    let mut game = app(&disk).player_settings(&own).build().unwrap();
    preferences(&mut game).window.fullscreen = Some(true);
    preferences(&mut game).backend = Some(Backend::Vulkan);
    preferences(&mut game).save().unwrap();
    let saved = std::fs::read_to_string(&own).unwrap();
    assert!(saved.contains("format: 1") && !saved.contains("800"), "{saved}");
    let mut next = app(&disk).player_settings(&own).build().unwrap();
    assert_eq!(preferences(&mut next), preferences(&mut game));

    preferences(&mut game).window.size = Some(UVec2::ZERO);
    assert!(preferences(&mut game).save().is_err());
    assert_eq!(std::fs::read_to_string(&own).unwrap(), saved);
    let error = preferences(&mut app(&disk).build().unwrap()).save().unwrap_err();
    assert!(error.to_string().contains("player_settings"));
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let clean = format!("(format: 1, {SHIPPED})");
    let utf16 = format!("\u{feff}// mine\r\n(\r\n format: 1,\r\n {SHIPPED},\r\n)");
    let utf16: Vec<_> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let json = r#"{"format": 1, "window": {"title": "Café", "size": [800, 600]}, "tick_rate": 50, "backend": "Gl"}"#;
    let read = |bytes: &[u8]| Preferences::from_bytes("s", bytes).unwrap();
    assert_eq!([read(&utf16), read(json.as_bytes())], [(); 2].map(|()| read(clean.as_bytes())));
    assert_eq!(read(clean.as_bytes()).window.size, Some(UVec2::new(800, 600)));
}

#[test]
fn each_mistake_is_named_with_its_place() {
    for (text, expected) in [
        ("(tick_rate: 5)", "1:1: settings need a field `format: 1`"),
        ("(format: 2, colour: 3)", "1:10: this version reads format 1, not 2"),
        ("(format: 1, windw: ())", r#"did you mean "window"?"#),
        ("(format: 1, backend: Vulcan)", r#"did you mean "Vulkan"?"#),
        ("(format: 1,\ntick_rate: 0)", "2:12: "),
        ("(format: 1, backend: Gl, backend: Gl)", "1:26: "),
    ] {
        let disk = Disk::default();
        let error = app(disk.write("settings.ron", text)).build().unwrap_err().to_string();
        assert!(error.starts_with("settings.ron:") && error.contains(expected), "{error}");
    }
}
