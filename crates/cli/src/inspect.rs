use std::io::Write;

use serde_json::{Value, json};
use windback::content::Clip;
use windback::prelude::*;

use crate::file::{self, Kind};

pub(crate) fn inspect(file: &str, as_json: bool) -> Result {
    let facts = match file::kind(file)? {
        Kind::Model => of_model(&Model::load(&file::source(), file)?),
        Kind::Image => {
            let image = Image::load(&file::source(), file)?;
            json!({ "width": image.width(), "height": image.height(), "mean": image.mean() })
        }
        Kind::Sound => of_sound(&file::sound(file)?),
        _ => {
            return Err(Error::msg(format_args!(
                "{file}: only models, images and sounds can be inspected; try windback check"
            )));
        }
    };
    let text = match facts.as_object().filter(|_| !as_json) {
        Some(fields) => fields.iter().map(|(name, value)| format!("{name:10} {value}\n")).collect(),
        None => format!("{facts:#}\n"),
    };
    Ok(std::io::stdout().write_all(text.as_bytes())?)
}

/// Through text, so that 0.1 is not widened to 0.10000000149011612.
fn wide(number: f32) -> Option<f64> {
    number.to_string().parse().ok()
}

fn of_sound(sound: &Sound) -> Value {
    let [peak, rms] = sound.levels().map(wide);
    json!({
        "rate": sound.sample_rate(),
        "channels": sound.channels(),
        "frames": sound.frames(),
        "seconds": sound.seconds(),
        "streamed": sound.is_streamed(),
        "peak": peak,
        "rms": rms,
    })
}

fn of_model(model: &Model) -> Value {
    let corner = |point: Vec3| point.to_array().map(wide);
    let clip = |clip: &Clip| json!({ "name": clip.name, "seconds": wide(clip.duration) });
    json!({
        "triangles": model.triangle_count(),
        "area": model.area(),
        "bounds": { "min": corner(model.bounds().min), "max": corner(model.bounds().max) },
        "textures": model.texture_count(),
        "materials": model.materials.iter().map(|(name, _)| name).collect::<Vec<_>>(),
        "nodes": model.shown_nodes().map(|node| &node.id).collect::<Vec<_>>(),
        "joints": model.skins.iter().map(|skin| skin.joints.len()).sum::<usize>(),
        "clips": model.clips.iter().map(clip).collect::<Vec<_>>(),
        "extensions": model.extensions_used,
        "warnings": model.warnings.iter().map(ToString::to_string).collect::<Vec<_>>(),
    })
}
