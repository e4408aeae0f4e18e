//! The settings file, as the window meets it.

use windback::content::MemorySource;
use windback::window::WindowDesc;

use crate::fixture::app_with;

#[test]
fn the_settings_describe_the_window_and_a_flag_has_the_last_word() {
    let window = |flags: &[&str]| {
        let text = r#"(format: 1, window: (title: "Keg", size: (400, 300), resizable: false, fullscreen: true))"#;
        let mut app = app_with("", MemorySource::new().with("settings.ron", text));
        let game = app.build_with(flags.iter().copied()).unwrap();
        game.presentation().singleton::<WindowDesc>().unwrap().clone()
    };
    let wanted = WindowDesc::new("Keg").resizable(false).fullscreen(true);
    assert_eq!(window(&[]), wanted.clone().size(400, 300));
    assert_eq!(window(&["--size=64x48"]), wanted.physical_size(64, 48));
}
