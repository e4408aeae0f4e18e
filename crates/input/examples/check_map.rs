//! Lists the actions of an input map, or says what is wrong with it.
//!
//! `cargo run --example check_map -- FILE`; without a file it reads `shooter.input.ron`.

use std::process::ExitCode;

use windback_input::InputMap;

fn read() -> Result<InputMap, Box<dyn std::error::Error>> {
    let Some(path) = std::env::args().nth(1) else {
        return Ok(InputMap::from_bytes("shooter.input.ron", include_bytes!("shooter.input.ron"))?);
    };
    let bytes = std::fs::read(&path).map_err(|error| format!("{path}: {error}"))?;
    Ok(InputMap::from_bytes(&path, &bytes)?)
}

fn main() -> ExitCode {
    match read() {
        Ok(map) => {
            for (action, bindings) in map.iter() {
                match map.context_of(action) {
                    Some(context) => println!("{action}, in {context}"),
                    None => println!("{action}"),
                }
                bindings.iter().for_each(|binding| println!("    {binding}"));
            }
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
