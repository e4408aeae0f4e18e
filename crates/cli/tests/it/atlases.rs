//! Checking atlases, with no GPU.

use windback::content::ColorSpace;
use windback::prelude::*;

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

#[test]
fn a_schema_stands_in_for_the_images_sounds_buses_and_fonts_that_code_makes() -> Result {
    let project = Project::new();
    App::standard()
        .resource("painted", Image::from_fn(64, 64, ColorSpace::Srgb, |_, _| [255; 4]))
        .resource("beep", Sound::from_samples("beep", 8000, 1, vec![0.0])?)
        .resource("cave", Bus::default())
        .resource("runes", Font::default())
        .run_with(["--schema", project.0.path().join("types.json").to_str().unwrap()])?;
    let scene = r#"(format: 1, resources: {
        "a": Atlas(image: "painted", grid: (size: (16, 16)), clips: {"walk": (frames: [14, 15])}),
        "ground": HeightMap(image: "painted"),
    }, nodes: [
        (id: "it", components: {"Sprite": (source: "a", frame: 15), "Flipbook": (clip: "walk"),
            "SoundEmitter": (sound: "beep", bus: "cave"), "Text": (style: (font: "runes"))}),
        (id: "hill", components: {"Shape": Mesh(source: "ground"), "Renderer": ()}),
    ])"#;
    project.write("b.scene.ron", scene);
    let outcome = project.run("check --schema types.json b.scene.ron");
    assert_eq!((outcome.status, &*outcome.errors), (0, ""));
    project.write("b.scene.ron", scene.replace(r#"clip: "walk""#, r#"clip: "wlak""#));
    let outcome = project.run("check --schema types.json b.scene.ron");
    assert!(outcome.errors.contains(r#"did you mean "walk"?"#), "{}", outcome.errors);
    Ok(())
}
