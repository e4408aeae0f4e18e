//! The repository's rules, as a function from a workspace to its violations.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// Crates that every crate outside this list may use.
const GROUND_FLOOR: [&str; 4] = ["math", "ids", "tasks", "reflect"];

/// By folder: each crate, and the crates that it may use. The engine may use all before it.
const LAYERS: &[(&str, &[&str])] = &[
    ("math", &["reflect"]),
    ("ids", &[]),
    ("tasks", &[]),
    ("reflect", &["ids", "reflect-derive"]),
    ("reflect-derive", &[]),
    ("ecs", &[]),
    ("signals", &[]),
    ("resources", &[]),
    ("input", &[]),
    ("spatial", &[]),
    ("content", &[]),
    ("physics", &["spatial"]),
    ("scene", &["ecs", "signals"]),
    ("rhi", &[]),
    ("rhi-wgpu", &["rhi"]),
    ("render", &["content", "rhi"]),
    ("window", &["input"]),
    ("audio", &[]),
    ("ui", &["input", "content"]),
    ("animation", &["content"]),
    ("navigation", &["spatial"]),
    ("planet", &["content", "rhi", "render"]),
    ("runtime", &["ecs", "scene", "resources", "input", "signals"]),
    ("engine", &[]),
    ("editor", &["engine"]),
    ("cli", &["engine"]),
];

/// Families of libraries, and the one crate that may use each.
const CONFINED: [(&str, &str); 5] = [
    ("kira", "audio"),
    ("taffy", "ui"),
    ("wgpu", "rhi-wgpu"),
    ("winit", "window"),
    ("egui", "editor"),
];

/// Families of libraries that belong in `xtask/peers`, not even in tests.
const RIVALS: [&str; 4] = ["bevy", "hecs", "parry", "rapier"];

const MAY_BE_UNSAFE: [&str; 2] = ["ecs", "physics"];
const NEED_NO_EXAMPLE: [&str; 2] = ["reflect-derive", "cli"];

pub(super) const UNSAFE_LINT: &str = "unsafe_code";

pub(super) fn violations(root: &Path) -> Vec<String> {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--no-deps", "--offline", "--format-version=1", "--manifest-path"])
        .arg(root.join("Cargo.toml"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();

    let mut found = Vec::new();
    let denials = ["deny", "forbid"].map(|level| format!("{UNSAFE_LINT}=\"{level}\""));
    if !denials.iter().any(|denial| squeezed(&root.join("Cargo.toml")).contains(denial)) {
        found.push("the workspace must deny unsafe code".to_owned());
    }
    for package in metadata["packages"].as_array().unwrap() {
        let manifest = Path::new(package["manifest_path"].as_str().unwrap());
        let folder = manifest.parent().unwrap();
        let is_crate = folder.parent().unwrap().ends_with("crates");
        let layer = is_crate.then(|| folder.file_name().unwrap().to_str().unwrap());
        let faults =
            [dependencies(package, layer), lints(folder, layer), papers(package, folder, layer)];
        let name = package["name"].as_str().unwrap();
        found.extend(faults.into_iter().flatten().map(|fault| format!("{name} {fault}")));
    }
    found
}

fn package_name(layer: &str) -> String {
    if layer == "engine" { "windback".to_owned() } else { format!("windback-{layer}") }
}

/// The packages that a crate may use, if the table has it.
fn allowed(layer: &str) -> Option<Vec<String>> {
    let place = LAYERS.iter().position(|&(name, _)| name == layer)?;
    let mut layers = LAYERS[place].1.to_vec();
    if layer == "engine" {
        layers.extend(LAYERS[..place].iter().map(|&(name, _)| name));
    } else if !GROUND_FLOOR.contains(&layer) && layer != "reflect-derive" {
        layers.extend(GROUND_FLOOR);
    }
    Some(layers.into_iter().map(package_name).collect())
}

/// `layer` is the folder of a package in `crates/`. Demos and xtask may use any of those.
fn dependencies(package: &Value, layer: Option<&str>) -> Vec<String> {
    let allowed = layer.map(allowed);
    if allowed == Some(None) {
        return vec!["is not in the table of layers".to_owned()];
    }
    let allowed = allowed.flatten();
    let faults = package["dependencies"].as_array().unwrap().iter().filter_map(|dependency| {
        let name = dependency["name"].as_str().unwrap();
        let is_ours = name.starts_with("windback") || dependency["path"].is_string();
        let is_out_of_layer =
            is_ours && allowed.as_ref().is_some_and(|all| !all.iter().any(|a| a == name));
        let is_out_of_place =
            CONFINED.iter().any(|&(family, home)| name.starts_with(family) && layer != Some(home));
        let is_rival = RIVALS.iter().any(|family| name.starts_with(family));
        let is_shipped = dependency["kind"] != "dev";
        (is_rival || is_shipped && (is_out_of_layer || is_out_of_place))
            .then(|| format!("may not depend on {name}"))
    });
    faults.collect()
}

fn lints(folder: &Path, layer: Option<&str>) -> Vec<String> {
    let mut faults = Vec::new();
    if !squeezed(&folder.join("Cargo.toml")).contains("[lints]workspace=true") {
        faults.push("must take the workspace's lints".to_owned());
    }
    if layer.is_some_and(|layer| MAY_BE_UNSAFE.contains(&layer)) {
        return faults;
    }
    let places = ["build.rs", "src", "tests", "examples", "benches"];
    for file in places.iter().flat_map(|place| rust_files(folder.join(place))) {
        let text = squeezed(&file);
        let is_denial = |at| text[..at].ends_with("deny(") || text[..at].ends_with("forbid(");
        let is_listed = |at: usize| text[at + UNSAFE_LINT.len()..].starts_with([',', ')']);
        if text.match_indices(UNSAFE_LINT).any(|(at, _)| is_listed(at) && !is_denial(at)) {
            let file = file.file_name().unwrap().display();
            faults.push(format!("may not allow unsafe code, as {file} does"));
        }
    }
    faults
}

fn papers(package: &Value, folder: &Path, layer: Option<&str>) -> Vec<String> {
    let targets = package["targets"].as_array().unwrap();
    let has_example = targets.iter().any(|target| target["kind"][0] == "example");
    let checks = [
        // A sentence, not a word left by a template.
        (
            package["description"].as_str().is_some_and(|text| text.contains(' ')),
            "needs a description",
        ),
        (layer.is_none() || folder.join("README.md").is_file(), "needs a README.md"),
        (
            has_example || layer.is_none_or(|layer| NEED_NO_EXAMPLE.contains(&layer)),
            "needs an example",
        ),
        (
            layer.is_none_or(|layer| package["name"] == package_name(layer)),
            "must be named after its folder",
        ),
    ];
    checks.into_iter().filter(|(holds, _)| !holds).map(|(_, fault)| fault.to_owned()).collect()
}

/// A file's text without white space.
fn squeezed(file: &Path) -> String {
    fs::read_to_string(file).unwrap().split_whitespace().collect()
}

fn rust_files(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| rust_files(entry.unwrap().path())).collect(),
        Err(_) if path.is_file() && path.extension() == Some("rs".as_ref()) => vec![path],
        Err(_) => Vec::new(),
    }
}
