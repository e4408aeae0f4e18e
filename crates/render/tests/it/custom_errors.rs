//! What the author of a material's shader is told.

use windback_content::{Material, MemorySource, Shader};
use windback_ids::Ref;
use windback_math::{Color, Vec2};
use windback_render::{MaterialShader, check_shader};

const SURFACE: &str = "fn surface(point: Point, standard: Surface) -> Surface { return standard; }";

fn load(text: &str) -> Shader {
    let source = MemorySource::new().with("fx/a.wgsl", text);
    Shader::load(&source.with("fx/lib/bad.wgsl", "\nfn f() { let a = b; }"), "fx/a.wgsl").unwrap()
}

#[test]
fn an_error_gives_the_authors_own_file_line_and_column() {
    for (second_line, expected) in [
        ("var<uniform> a = 1.0; const b = c;", "fx/a.wgsl:2:33: no definition"),
        ("@linear var a: texture_2d<f32>; const b = c;", "fx/a.wgsl:2:43: no definition"),
        ("#include \"lib/bad.wgsl\"", "fx/lib/bad.wgsl:2:18: no definition"),
        ("#include \"lost.wgsl\"", "fx/a.wgsl:2: cannot include \"lost.wgsl\": there is no such"),
        ("fn f() -> f32 { return view.time; }", "fx/a.wgsl:2:24: no definition"),
        ("fn f() {", "fx/a.wgsl:3:1: expected"),
        ("struct Point { a: f32 }", "fx/a.wgsl:2:8: redefinition of `Point`"),
        ("@group(2) @binding(0) var<uniform> a: f32;", "fx/a.wgsl:2:1: leave out @group"),
        ("var<uniform> a: mat4x4f;", "fx/a.wgsl:2:14: `a` cannot be a parameter"),
        ("@clamp var a: texture_2d<f32>;", "fx/a.wgsl:2:12: @clamp is for a sampler"),
        ("override a = 1.0;", "fx/a.wgsl:2:1: a material cannot set"),
        ("fn vertex(a: vec3f) -> vec3f { return a; }", "fx/a.wgsl:2:4: this must be `fn vertex("),
        (
            "fn vertex(v: Vertex) -> Vertex { var o = v; o.time = dpdx(v.time); return o; }",
            "fx/a.wgsl:2:4: this must be `fn vertex(",
        ),
    ] {
        let error = MaterialShader::new(&load(&format!("{SURFACE}\n{second_line}"))).unwrap_err();
        assert!(error.to_string().starts_with(expected), "{second_line}: {error}");
    }
}

#[test]
fn a_file_with_no_hook_is_sound_but_is_no_material() {
    let shader = load("fn twice(a: f32) -> f32 { return 2.0 * a; }");
    check_shader(&shader).unwrap();
    let error = MaterialShader::new(&shader).unwrap_err().to_string();
    assert!(error.starts_with("fx/a.wgsl: a material's shader needs `fn surface("), "{error}");
    check_shader(&load("@group(3) @binding(0) var<uniform> a: vec4f;")).unwrap();
    let stage = load("#include \"fullscreen.wgsl\"\n@fragment fn fs_main() { let a = b; }");
    assert!(check_shader(&stage).unwrap_err().to_string().starts_with("fx/a.wgsl:2:34: "));
}

#[test]
fn a_wrong_parameter_is_named_with_what_it_should_be() {
    let declared = "var<uniform> speed = 1.0; var<uniform> count = 1u; var rock: texture_2d<f32>;";
    let shader = MaterialShader::new(&load(&format!("{declared}{SURFACE}"))).unwrap();
    let material = Material::default().with_parameter("speed", 2.0).with_parameter("count", 3.0);
    let material = material.with_parameter("rock", Ref::new("rock"));
    assert_eq!(shader.faults(&material), [""; 0]);
    let fault = |name, value: windback_content::Parameter| {
        shader.faults(&material.clone().with_parameter(name, value)).concat()
    };
    assert_eq!(
        fault("speed", Color::WHITE.into()),
        "the parameter \"speed\" is f32 in fx/a.wgsl; give it a finite number, not a colour"
    );
    assert!(fault("speed", f32::NAN.into()).ends_with("not NaN"));
    assert!(fault("count", (-1.0).into()).ends_with("a whole, unsigned number, not -1"));
    assert!(fault("rock", Vec2::ONE.into()).contains("give it Image(\"name\")"));
    assert!(fault("zebra", 1.0.into()).ends_with("fx/a.wgsl, which has speed, count, rock"));
    #[cfg(feature = "reflect")]
    assert!(fault("sped", 1.0.into()).ends_with("did you mean \"speed\"?"));
}
