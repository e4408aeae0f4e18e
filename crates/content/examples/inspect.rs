//! Prints the figures of the models and images named on the command line, or of a capsule.
//!
//! `cargo run -p windback-content --example inspect -- FILE...`

use std::process::ExitCode;

use windback_content::{Error, FolderSource, Image, Mesh, Model};
use windback_math::Primitive;

fn main() -> ExitCode {
    let paths: Vec<String> = std::env::args().skip(1).collect();
    if paths.is_empty() {
        print_model(&Mesh::from(Primitive::Capsule { radius: 0.5, half_height: 1.0 }).into());
    }
    match paths.iter().try_for_each(|path| inspect(path)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn inspect(path: &str) -> Result<(), Error> {
    let source = FolderSource::new("");
    if Image::is_image_path(path) {
        let image = Image::load(&source, path)?;
        println!("{}x{}, mean {:.3?}", image.width(), image.height(), image.mean());
    } else {
        print_model(&Model::load(&source, path)?);
    }
    Ok(())
}

fn print_model(model: &Model) {
    let (triangles, area, bounds) = (model.triangle_count(), model.area(), model.bounds());
    println!("{triangles} triangles, {area:.4} m², from {} to {}", bounds.min, bounds.max);
    println!("{} textures", model.texture_count());
    for part in &model.parts {
        let (color, roughness) = (part.material.color.to_array(), part.material.roughness);
        println!("part {:?}: colour {color:.3?}, roughness {roughness:.3}", part.name);
    }
    for warning in &model.warnings {
        eprintln!("warning: {warning}");
    }
}
