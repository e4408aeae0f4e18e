//! Checking atlases, with no GPU.

use windback::content::{ColorSpace, Image};

use crate::Project;

#[test]
fn check_finds_a_fault_through_an_atlas_or_a_scene() {
    let project = Project::new();
    let atlas = r#"(format: 1, image: "a.png", regions: {"head": (size: (4, 4))})"#;
    let scene = r#"(format: 1, resources: {"a": File(path: "a.atlas.ron")},
        nodes: [(id: "it", components: {"Sprite": (source: "a", frame: "head")})])"#;
    project.write("game/a.png", Image::from_fn(4, 4, ColorSpace::Srgb, |_, _| [255; 4]).to_png());
    project.write("game/a.atlas.ron", atlas);
    project.write("game/b.scene.ron", scene);
    let sound = project.run("check game/a.atlas.ron game/b.scene.ron");
    assert_eq!((sound.status, &*sound.errors), (0, ""));
    let says = |file: &str, expected: &str| {
        let outcome = project.run(&format!("check game/{file}"));
        let found = (outcome.status, outcome.errors.matches(expected).count());
        assert_eq!(found, (1, 1), "{}", outcome.errors);
    };
    project.write("game/b.scene.ron", scene.replace("head", "haed"));
    says(
        "b.scene.ron",
        r#"/it: Sprite of "a": "haed" is not a region of the atlas; did you mean "head"?"#,
    );
    project.write("game/a.atlas.ron", atlas.replace("(4, 4)", "(5, 4)"));
    for file in ["a.atlas.ron", "b.scene.ron"] {
        says(file, "a.atlas.ron:1:47: a frame of 5x4 pixels at (0, 0) reaches outside");
    }
}
