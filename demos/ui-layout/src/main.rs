//! Runs the demo; the game itself is in the library, where its tests can reach it.

fn main() -> windback::prelude::Result {
    // A game that is installed would use the system's folder for settings.
    let program = std::env::current_exe()?;
    ui_layout::app(&program.with_file_name("ui-layout-player")).run()
}
