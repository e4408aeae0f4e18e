//! What is said of viewports and worlds that are set up wrongly.

use crate::Project;

fn scene(nodes: &str) -> String {
    format!(r#"(format: 1, resources: {{"feed": Picture(size: (4, 4))}}, nodes: [{nodes}])"#)
}

#[test]
fn check_follows_the_worlds_that_nodes_own() {
    let project = Project::new();
    let owner = |id: &str, path: &str| {
        format!(r#"(id: "{id}", active: false, components: {{"OwnWorld": (scene: "{path}")}}),"#)
    };
    project.write("game/b.scene.ron", scene(&owner("cabinet", "models/c.scene.ron")));
    let inner = owner("tv", "d.scene.ron") + &owner("mirror", "../b.scene.ron");
    project.write("game/models/c.scene.ron", scene(&inner));
    let says = |expected: &str| {
        let outcome = project.run("check game/b.scene.ron");
        let place = "game/b.scene.ron: /cabinet: in its OwnWorld: /tv: in its OwnWorld: ";
        let is_said = outcome.errors.starts_with(place) && outcome.errors.contains(expected);
        assert!(outcome.status == 1 && is_said, "{}", outcome.errors);
    };
    says("d.scene.ron: cannot be read");
    project.write("game/models/d.scene.ron", scene(r#"(id: "x", components: {"Camra": ()})"#));
    says("did you mean \"Camera\"?");
    project.write("game/models/d.scene.ron", scene(""));
    let sound = project.run("check game/b.scene.ron");
    assert_eq!((sound.status, &*sound.errors), (0, ""));
}

#[test]
fn each_likely_mistake_is_named_once_with_its_node() {
    let project = Project::new();
    let view = |id: &str, fields: &str| {
        format!(r#"(id: "{id}", components: {{"Camera": (), "Viewport": ({fields})}}),"#)
    };
    let nodes = [
        view("pixels", "area: (from: (10, 10), to: (200, 100))"),
        view("swapped", "area: (from: (0.5, 0.5), to: (0.3, 0.3))"),
        view("sets", r#"sets: ["mian"]"#),
        view("sound", "area: (from: (1, 0), to: (0.9, 2), from_offset: (-8, 0))"),
        r#"(id: "sky", components: {"Sky": (image: "feed")}),
        (id: "holder"), (id: "lens", parent: "holder", active: false, components: {"Camera": ()}),
        (id: "blind", components: {"Viewport": (camera: "holder")}),
        (id: "cabinet", components: {"Viewport": (), "OwnWorld": (scene: "c.scene.ron")}),"#
            .into(),
    ];
    let lens = r#"(id: "eye", presentation: true, components: {"Camera": ()})"#;
    project.write("game/b.scene.ron", scene(&nodes.concat()));
    project.write("game/c.scene.ron", scene(lens));
    project.write("game/d.scene.ron", scene(&view("spy", r#"picture: "feed""#)));
    let errors = ["b", "d"].map(|name| {
        let flags = "--headless --ticks 2 --screenshot s.png --size 16x16";
        project.run(&format!("run game/{name}.scene.ron {flags}")).errors
    });
    let errors = errors.concat();
    for expected in [
        "/pixels: `from` and `to` of its area are shares",
        "/swapped: its area is empty",
        r#"/sets: "mian" is not a set that any Renderer has been in; did you mean "main"?"#,
        r#"a Sky cannot show the Picture "feed""#,
        r#"/blind: its `camera` is /holder, which has no Camera; did you mean "lens"?"#,
        "only the shown world has `presentation` nodes",
        "viewports have taken every Camera",
    ] {
        assert_eq!(errors.matches(expected).count(), 1, "{expected} in {errors}");
    }
    assert!(!errors.contains("/sound"), "{errors}");
}
