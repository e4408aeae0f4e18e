use windback_content::{Material, MaterialInstance, MemorySource, Parameter, Shader};
use windback_math::Color;

#[test]
fn includes_start_from_the_including_file_and_are_read_once() {
    let source = MemorySource::new()
        .with("fx/a.wgsl", "\u{feff}#include \"lib/b.wgsl\"\r\n#include \"c d.wgsl\" // why\r\n")
        .with("fx/lib/b.wgsl", "#include \"..\\c d.wgsl\"\n#include \"srgb.wgsl\"")
        .with("fx/c d.wgsl", b"// caf\xe9".as_slice());
    let shader = Shader::load(&source, "fx/a.wgsl").unwrap();
    let files = shader.files().unwrap();
    let names: Vec<_> = files.iter().map(|file| &*file.name).collect();
    assert_eq!(names, ["fx/a.wgsl", "fx/lib/b.wgsl", "fx/c d.wgsl"]);
    let places = |file: usize| files[file].includes.values().copied().collect::<Vec<_>>();
    assert_eq!([places(0), places(1)], [vec![2, 1], vec![2]]);
}

#[test]
fn a_circle_of_includes_and_a_file_that_is_not_utf8_are_named() {
    let source = MemorySource::new()
        .with("a.wgsl", "#include \"b.wgsl\"")
        .with("b.wgsl", "\n\n#include \"a.wgsl\"")
        .with("wide.wgsl", b"\xff\xfef\0n\0".as_slice());
    let error = |path| Shader::load(&source, path).unwrap_err().to_string();
    assert_eq!(
        error("a.wgsl"),
        "b.wgsl:3: the includes go in a circle: a.wgsl -> b.wgsl -> a.wgsl"
    );
    assert!(error("wide.wgsl").starts_with("wide.wgsl: this is not UTF-8"));
    assert!(error("none.wgsl").starts_with("none.wgsl: cannot be read"));
}

#[test]
fn an_instance_changes_only_what_it_names() {
    let base = Material::new(Color::BLACK).with_shader("lava").with_parameter("heat", 1.0);
    let base = base.with_parameter("wet", true);
    assert_eq!(MaterialInstance::new("base").over(&base), base);
    let mut instance = MaterialInstance::new("base").with_parameter("heat", 2.0);
    instance.roughness = Some(0.1);
    let found = instance.over(&base);
    assert_eq!(found.parameters["wet"], Parameter::Flag(true));
    assert_eq!(found, base.with_roughness(0.1).with_parameter("heat", 2.0));
}
