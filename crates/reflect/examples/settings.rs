//! Lists a type's fields, reads it from a file (or a sample), and prints it as JSON.

use std::error::Error;
use std::process::ExitCode;

use windback_reflect::{Reflect, from_bytes, to_json};

#[derive(Reflect, Default)]
enum Screen {
    #[default]
    Full,
    Window {
        #[reflect(default = 1280)]
        width: u32,
    },
}

#[derive(Reflect, Default)]
struct Settings {
    /// How loud the music is.
    #[reflect(min = 0.0, max = 1.0)]
    volume: f32,
    /// Where the game is shown.
    screen: Screen,
}

fn read() -> Result<Settings, Box<dyn Error>> {
    Ok(match std::env::args().nth(1) {
        Some(file) => from_bytes(&file, &std::fs::read(&file)?)?,
        None => from_bytes("sample", b"(volume: 0.5, screen: Window(width: 800))")?,
    })
}

fn main() -> ExitCode {
    for field in Settings::type_info().variants()[0].fields {
        eprintln!("{}: {} ({})", field.name, (field.ty)().name, field.docs);
    }
    match read() {
        Ok(settings) => print!("{}", to_json(&settings)),
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
