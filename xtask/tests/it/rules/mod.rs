mod checker;

use std::fs;
use std::path::Path;

use self::checker::{UNSAFE_LINT, violations};
use crate::write;

#[test]
fn the_repository_keeps_its_rules() {
    let found = violations(Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap());
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

/// The violations of a workspace whose one crate is faultless but for `more` manifest and `change`.
fn faults(layer: &str, more: &str, change: impl Fn(&Path)) -> Vec<String> {
    let root = tempfile::tempdir().unwrap();
    let lints = format!("[workspace.lints.rust]\n{UNSAFE_LINT} = \"deny\"");
    write(root.path(), "Cargo.toml", format!("[workspace]\nmembers = [\"crates/*\"]\n{lints}"));
    let folder = root.path().join("crates").join(layer);
    let name = format!("windback-{layer}").replace("-engine", "");
    let package = format!("[package]\nname = \"{name}\"\ndescription = \"A crate\"");
    write(&folder, "Cargo.toml", format!("{package}\n[lints]\nworkspace = true\n{more}"));
    for file in ["README.md", "src/lib.rs", "examples/first.rs"] {
        write(&folder, file, "");
    }
    change(&folder);
    violations(root.path())
}

fn replace(file: &Path, from: &str, to: &str) {
    fs::write(file, fs::read_to_string(file).unwrap().replace(from, to)).unwrap();
}

#[test]
fn a_dependency_outside_the_table_is_caught() {
    for (layer, section, dependency, is_allowed) in [
        ("physics", "dependencies", "windback-spatial", true),
        ("physics", "dependencies", "windback-tasks", true),
        ("physics", "dependencies", "windback-ecs", false),
        ("physics", "build-dependencies", "windback-ecs", false),
        ("physics", "target.'cfg(windows)'.dependencies", "windback-ecs", false),
        ("physics", "dev-dependencies", "windback-ecs", true),
        ("physics", "dev-dependencies", "rapier3d", false),
        ("reflect", "dependencies", "windback-math", false),
        ("engine", "dependencies", "windback-rhi-wgpu", true),
        ("engine", "dependencies", "windback-editor", false),
        ("rhi-wgpu", "dependencies", "wgpu", true),
        ("render", "dependencies", "wgpu-types", false),
        ("window", "dependencies", "winit", true),
        ("engine", "dependencies", "winit", false),
    ] {
        let more =
            format!("[{section}]\nalias = {{ package = \"{dependency}\", version = \"1\" }}");
        let found = faults(layer, &more, |_| ());
        assert_eq!(found.len(), usize::from(!is_allowed), "{layer} on {dependency}: {found:?}");
        assert!(found.iter().all(|fault| fault.ends_with(&format!("depend on {dependency}"))));
    }
    assert_eq!(faults("extras", "", |_| ()), ["windback-extras is not in the table of layers"]);
}

#[test]
fn unsafe_code_is_caught_outside_its_two_crates() {
    let set = |level: &'static str| {
        move |folder: &Path| write(folder, "src/a/raw.rs", format!("#![{level}(\n{UNSAFE_LINT})]"))
    };
    assert!(faults("ecs", "", set("expect")).is_empty());
    assert!(faults("scene", "", set("forbid")).is_empty());
    let found = faults("scene", "", set("expect"));
    assert_eq!(found, ["windback-scene may not allow unsafe code, as raw.rs does"]);

    let found = faults("scene", "", |at| replace(&at.join("Cargo.toml"), "workspace = true", ""));
    assert_eq!(found, ["windback-scene must take the workspace's lints"]);
    let found = faults("scene", "", |at| replace(&at.join("../../Cargo.toml"), "deny", "warn"));
    assert_eq!(found, ["the workspace must deny unsafe code"]);
}

#[test]
fn a_missing_readme_description_or_example_is_caught() {
    let without = |file: &'static str| move |at: &Path| fs::remove_file(at.join(file)).unwrap();
    assert_eq!(faults("ids", "", without("README.md")), ["windback-ids needs a README.md"]);
    assert_eq!(faults("ids", "", without("examples/first.rs")), ["windback-ids needs an example"]);
    assert!(faults("cli", "", without("examples/first.rs")).is_empty());
    let found = faults("ids", "", |at| replace(&at.join("Cargo.toml"), "description", "# "));
    assert_eq!(found, ["windback-ids needs a description"]);
}
