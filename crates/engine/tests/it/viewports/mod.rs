//! Glowing boxes before a black sky and flat cameras, so that each pixel and each ray is known.

mod changes;
mod cost;
mod flat;
mod pictures;
mod pointer;

use windback::content::MemorySource;
use windback::prelude::*;

use crate::fixture::{app_with, node, part, steps};

/// It sees from -4 to 4 metres, bottom to top.
const FLAT: &str =
    r#""Camera": (projection: Orthographic(height: 8), tone_curve: Clamp, antialias: false)"#;

fn glow(name: &str, color: &str) -> String {
    format!(r##""{name}": Material(color: "#000", specular: 0, emissive: "{color}"),"##)
}

/// A picture, and a material of the same name with `-screen` that shows it.
fn screen(name: &str, size: u32) -> String {
    format!(
        r##""{name}": Picture(size: ({size}, {size})),
        "{name}-screen": Material(color: "#000", specular: 0, emissive: "#fff", emissive_texture: "{name}"),"##
    )
}

fn scene(resources: &str, nodes: &[String]) -> String {
    let colors = [glow("red", "#f00"), glow("green", "#0f0"), glow("blue", "#00f")].concat();
    let sky = r#"(id: "sky", components: {"Sky": (intensity: 0, sun: false)}),"#;
    format!("resources: {{{colors} {resources}}}, nodes: [{sky} {}]", nodes.concat())
}

/// A flat camera over a point of the X axis.
fn eye(id: &str, x: f32) -> String {
    format!(r#"(id: "{id}", components: {{"Transform": (translation: ({x}, 0, 10)), {FLAT}}}),"#)
}

/// An [`eye`] that is a viewport with these fields.
fn view(id: &str, x: f32, fields: &str) -> String {
    eye(id, x).replace("components: {", &format!(r#"components: {{"Viewport": ({fields}), "#))
}

/// A viewport with no camera, and these further components.
fn frame(id: &str, fields: &str, more: &str) -> String {
    format!(r#"(id: "{id}", components: {{"Viewport": ({fields}), {more}}}),"#)
}

fn with(field: &str, node: String) -> String {
    node.replacen(", components", &format!(", {field}, components"), 1)
}

/// A square of this side that faces the cameras.
fn tile(id: &str, [x, y]: [f32; 2], side: f32, material: &str) -> String {
    format!(
        r#"(id: "{id}", components: {{"Transform": (translation: ({x}, {y}, 0)),
            "Shape": Box(size: ({side}, {side}, 0.1)), "Renderer": (material: "{material}")}}),"#
    )
}

const OWNS: &str = r#""OwnWorld": (scene: "inner.scene.ron")"#;

fn with_inner(outer: &str, inner: &str) -> App {
    app_with(outer, MemorySource::new().with("inner.scene.ron", format!("(format: 1, {inner})")))
}
