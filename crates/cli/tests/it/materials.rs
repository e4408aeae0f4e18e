//! Checking shaders and materials, with no GPU.

use crate::Project;

const SHADER: &str = "var<uniform> speed = 1.0;
fn surface(point: Point, standard: Surface) -> Surface { return standard; }";

#[test]
fn check_finds_a_fault_through_a_shader_a_material_or_a_scene() {
    let project = Project::new();
    let material = |name| format!(r#"(format: 1, shader: "a.wgsl", parameters: {{"{name}": 2}})"#);
    project.write("game/a.wgsl", SHADER);
    project.write("game/a.material.ron", material("speed"));
    project.write(
        "game/b.scene.ron",
        r#"(format: 1, resources: {"a": File(path: "a.material.ron"), "b": MaterialInstance(base: "a")})"#,
    );
    let files = ["game/a.wgsl", "game/a.material.ron", "game/b.scene.ron"];
    let sound = project.run(&format!("check {}", files.join(" ")));
    assert_eq!((sound.status, &*sound.errors), (0, ""));
    let each_says = |files: &[&str], expected: &str, times: &[usize]| {
        for (file, &times) in files.iter().zip(times) {
            let outcome = project.run(&format!("check {file}"));
            let found = (outcome.status, outcome.errors.matches(expected).count());
            assert_eq!(found, (1, times), "{}", outcome.errors);
        }
    };
    project.write("game/a.material.ron", material("sped"));
    each_says(&files[1..], "did you mean \"speed\"?", &[1, 2]);
    project.write("game/a.wgsl", SHADER.replace("return standard", "return stadnard"));
    each_says(&files, "a.wgsl:2:65: ", &[1; 3]);
}
