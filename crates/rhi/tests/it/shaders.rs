//! WGSL that is broken, and WGSL that disagrees with the Rust side.

use windback_rhi::ErrorKind::*;
use windback_rhi::*;

use crate::fixture::*;

const VERTEX: &str = "@vertex fn vs_main() -> @builtin(position) vec4f { return vec4f(); }";
const FRAGMENT: &str = "@fragment fn fs_main() -> @location(0) vec4f { return vec4f(); }";

fn broken(desc: ShaderDesc) -> String {
    let (mut device, recording) = Device::recording();
    let error = refused(device.create_shader(&desc), InvalidShader, "wgsl");
    assert_eq!(recording.take_calls(), []);
    error.to_string()
}

#[test]
fn a_syntax_error_gives_its_file_line_and_cause() {
    let text = broken(ShaderDesc::new("sky.wgsl", "fn f() {\n    let a = 1\n}"));
    assert!(text.starts_with("sky.wgsl:3:1: expected `;`"), "{text}");
}

#[test]
fn an_invalid_expression_is_placed_within_its_function() {
    let wgsl = "fn f(a: vec2f, b: vec3f) -> f32 {\n\n    return (a + b).x;\n}";
    let text = broken(ShaderDesc::new("sky.wgsl", wgsl));
    assert!(text.starts_with("sky.wgsl:3:") && text.contains("Add"), "{text}");
}

#[test]
fn an_error_in_an_included_file_has_that_files_line() {
    let (good, bad) = ("const A = 1;\nconst B = 2; // no newline", "\nconst C = missing;");
    for desc in [
        ShaderDesc::new("good.wgsl", good).include("bad.wgsl", bad),
        ShaderDesc::new("bad.wgsl", bad).include("good.wgsl", good),
    ] {
        let text = broken(desc);
        assert!(text.starts_with("bad.wgsl:2:11: ") && text.contains("missing"), "{text}");
    }
}

#[test]
fn places_survive_byte_order_marks_line_endings_and_wide_characters() {
    for newline in ["\n", "\r\n", "\r"] {
        let wgsl = format!("\u{feff}// é{newline}{newline}/* 色 */ const C = missing;");
        let text = broken(ShaderDesc::new("a.wgsl", "").include("b.wgsl", &wgsl));
        assert!(text.starts_with("b.wgsl:3:19: "), "{newline:?}: {text}");
    }
}

#[test]
fn a_shader_cut_short_anywhere_is_an_error_or_a_shader() {
    let (mut device, _) = Device::recording();
    let wgsl = format!("/* é */ struct S {{ a: array<vec4f, 2> }}\n{VERTEX}\n{FRAGMENT}");
    let cut = wgsl
        .char_indices()
        .map(|(end, _)| device.create_shader(&ShaderDesc::new("cut.wgsl", &wgsl[..end])));
    let errors: Vec<Error> = cut.filter_map(Result::err).collect();
    assert!(errors.len() > wgsl.len() / 2);
    assert!(
        errors.iter().all(|error| error.location().is_some_and(|place| place.file == "cut.wgsl"))
    );
}

fn pipeline(wgsl: &str, finish: impl FnOnce(PipelineDesc) -> PipelineDesc) -> Result<Pipeline> {
    let (mut device, _) = Device::recording();
    let shader = device.create_shader(&ShaderDesc::new("test.wgsl", wgsl)).unwrap();
    device.pipeline(&finish(PipelineDesc::new("test", shader).color(COLOR)))
}

/// A pipeline with `declarations` from line 2 on, whose fragment shader evaluates `usage`.
fn using(declarations: &str, usage: &str, layout: GroupLayout) -> Result<Pipeline> {
    let fragment = format!(
        "@fragment fn fs_main() -> @location(0) vec4f {{ let x = {usage}; return vec4f(); }}"
    );
    pipeline(&format!("{VERTEX}\n{declarations}\n{fragment}"), |desc| {
        desc.group(Group::View, &layout)
    })
}

#[track_caller]
fn mismatched(result: Result<Pipeline>, field: &str, words: &str) -> Error {
    let error = refused(result, ShaderMismatch, field);
    assert!(error.cause().contains(words), "{error}");
    error
}

#[test]
fn a_missing_entry_point_lists_those_that_there_are() {
    let wgsl = format!("{VERTEX} {FRAGMENT}");
    let error = refused(
        pipeline(&wgsl, |desc| desc.vertex_entry("fs_main")),
        MissingEntryPoint,
        "vertex_entry",
    );
    assert_eq!(error.cause(), r#"test.wgsl has no @vertex function "fs_main"; it has ["vs_main"]"#);
    refused(pipeline(VERTEX, |desc| desc), MissingEntryPoint, "fragment_entry");
}

#[test]
fn only_the_bindings_that_are_used_must_be_laid_out() {
    let declaration = "@group(1) @binding(2) var<uniform> fog: vec4f;";
    using(declaration, "1", GroupLayout::new()).unwrap();
    let error = mismatched(
        using(declaration, "fog", GroupLayout::new()),
        "groups[View].@binding(2)",
        "`fog` is not in",
    );
    assert!(error.to_string().starts_with("test.wgsl:2:"), "{error}");
    mismatched(
        using("@group(4) @binding(0) var<uniform> fog: vec4f;", "fog", GroupLayout::new()),
        "groups[4]",
        "`fog`",
    );
}

#[test]
fn a_uniform_has_the_size_and_offsets_of_its_rust_struct() {
    #[repr(C)]
    struct Light {
        range: f32,
        position: [f32; 3],
        color: [f32; 4],
    }
    let with = |members: &str, uniform| {
        let declarations = format!(
            "struct Light {{ {members} }} @group(1) @binding(0) var<uniform> light: Light;"
        );
        using(&declarations, "light", GroupLayout::new().uniform(0, uniform))
    };
    let light = || uniform!(Light { range, position, color });
    with("range: f32, position: f32, y: f32, z: f32, color: vec4f", light()).unwrap();
    let padded = with("range: f32, position: vec3f, color: vec4f", light());
    mismatched(padded, "@binding(0)", "`position` at offset 16 in WGSL and 4 in Rust");
    mismatched(with("range: f32, color: vec4f", light()), "@binding(0)", "no member `position`");
    mismatched(
        with("color: vec4f", Uniform::of::<Light>()),
        "@binding(0)",
        "16 bytes in WGSL and 32 in Rust",
    );
}

#[test]
fn a_binding_has_the_type_of_its_slot() {
    let texture = |shape, sample| Slot::Texture(shape, sample);
    let plain = || texture(TextureShape::D2, SampleType::Float);
    let size = "textureDimensions(b)";
    let cases = [
        (
            "var b: texture_cube<f32>",
            size,
            plain(),
            "is texture_cube<f32>, and the layout has texture_2d<f32>",
        ),
        ("var b: texture_2d<u32>", size, plain(), "is texture_2d<u32>"),
        ("var b: texture_depth_2d", size, plain(), "is texture_depth_2d"),
        (
            "var b: texture_2d<f32>",
            size,
            texture(TextureShape::Array, SampleType::Float),
            "texture_2d_array<f32>",
        ),
        ("var b: texture_3d<f32>", size, plain(), "the RHI lacks"),
        ("var<uniform> b: vec4f", "b", plain(), "is a uniform"),
        ("var<storage> b: vec4f", "b", Slot::Uniform(Uniform::new(16)), "storage buffer"),
    ];
    for (variable, usage, slot, words) in cases {
        let result = using(
            &format!("@group(1) @binding(0) {variable};"),
            usage,
            GroupLayout::new().slot(0, slot),
        );
        mismatched(result, "groups[View].@binding(0)", words);
    }
}

#[test]
fn sampling_that_opengl_cannot_do_is_refused_everywhere() {
    let sampled = |ty: &str, sample, sampler, usage: &str| {
        let declarations = format!(
            "@group(1) @binding(0) var t: {ty};
            @group(1) @binding(1) var s: sampler; @group(1) @binding(2) var s2: sampler;"
        );
        let layout = GroupLayout::new().texture(0, TextureShape::D2, sample);
        using(&declarations, usage, layout.sampler(1, sampler).sampler(2, sampler))
    };
    let (once, float, depth) =
        ("textureSample(t, s, vec2f())", "texture_2d<f32>", "texture_depth_2d");
    let twice = format!("{once} + textureSample(t, s2, vec2f())");
    use SampleType::*;
    use SamplerType::*;
    sampled(float, Unfiltered, Nearest, once).unwrap();
    mismatched(sampled(float, Unfiltered, Filtering, once), "@binding(0)", "cannot be filtered");
    mismatched(sampled(float, Float, Filtering, &twice), "@binding(0)", "both `s` and `s2`");
    mismatched(
        sampled(float, Float, Comparison, once),
        "@binding(1)",
        "the layout has sampler_comparison",
    );
    mismatched(sampled(depth, Depth, Nearest, once), "@binding(0)", "SampleType::Unfiltered");
    mismatched(
        sampled(depth, Depth, Nearest, "textureLoad(t, vec2i(), 0)"),
        "@binding(0)",
        "SampleType::Unfiltered",
    );
}

#[test]
fn each_vertex_input_has_an_attribute_of_its_kind() {
    let wgsl = format!(
        "{FRAGMENT}\n@vertex fn vs_main(\n@location(2) bones: vec4u) -> @builtin(position) vec4f {{ return vec4f(); }}"
    );
    let fed = |location, format| {
        pipeline(&wgsl, |desc| {
            desc.vertex_buffer(VertexLayout::per_vertex(4).attribute(location, format))
        })
    };
    fed(2, VertexFormat::Uint8x4).unwrap();
    let error =
        mismatched(fed(1, VertexFormat::Uint8x4), "vertex_buffers", "`bones` at @location(2)");
    assert_eq!(error.location().map(|place| place.line), Some(3));
    mismatched(fed(2, VertexFormat::Unorm8x4), "vertex_buffers", "is Unorm8x4");
}

#[test]
fn each_fragment_input_is_written_by_the_vertex_shader() {
    let linked = |output: &str, input: &str| {
        let wgsl = format!(
            "struct Out {{ @builtin(position) at: vec4f, {output} }}
            @vertex fn vs_main() -> Out {{ return Out(); }}
            @fragment fn fs_main({input}) -> @location(0) vec4f {{ return vec4f(); }}"
        );
        pipeline(&wgsl, |desc| desc)
    };
    let uv = "@location(0) uv: vec2f";
    linked(uv, uv).unwrap();
    linked(uv, "").unwrap();
    linked(uv, "@location(0) @interpolate(perspective, center) uv: vec2f").unwrap();
    mismatched(linked("", uv), "fragment_entry", "writes nothing there");
    mismatched(linked("@location(0) uv: vec3f", uv), "fragment_entry", "writes vec3<f32>");
    mismatched(
        linked("@location(0) @interpolate(flat) uv: vec2f", uv),
        "fragment_entry",
        "interpolates",
    );
    refused(linked("@location(15) uv: vec2f", ""), OverLimit, "vertex_entry");
}

#[test]
fn each_target_is_written_with_its_kind_of_number() {
    let writing = |ty: &str| {
        format!("{VERTEX} @fragment fn fs_main() -> @location(0) {ty} {{ return {ty}(); }}")
    };
    mismatched(pipeline(&writing("vec3f"), |desc| desc), "colors[0]", "writes vec3<f32>");
    mismatched(pipeline(&writing("vec4u"), |desc| desc), "colors[0]", "writes vec4<u32>");
    mismatched(
        pipeline(&writing("vec4f"), |desc| desc.color(COLOR)),
        "colors[1]",
        "writes nothing",
    );
}

#[test]
fn reflection_gives_types_and_first_values_before_anything_is_bound() {
    let wgsl = "const HALF = vec2f(0.5);
        var<private> tint = vec4f(HALF * 2.0, 3.0, vec2f().x);
        var<private> count: vec2i;
        var<private> on = 1 < 2;
        var<private> turn: mat2x2f;
        var rock: texture_2d<f32>;
        var tiling: sampler;
        @fragment fn main() { _ = textureSample(rock, tiling, HALF); }";
    let variables = ShaderDesc::new("a.wgsl", wgsl).reflect().unwrap();
    let find = |name| variables.iter().find(|it| it.name == name).unwrap();
    let numbers = |scalar, values: &[f64]| Declared::Numbers(scalar, values.to_vec());
    assert_eq!(find("tint").declared, numbers(ShaderScalar::Float, &[1.0, 1.0, 3.0, 0.0]));
    assert_eq!(find("count").declared, numbers(ShaderScalar::Sint, &[0.0; 2]));
    assert_eq!(find("on").declared, numbers(ShaderScalar::Bool, &[1.0]));
    assert_eq!(find("turn").declared, Declared::Other);
    assert_eq!(find("rock").declared, Declared::Texture(TextureShape::D2, vec!["tiling".into()]));
    assert_eq!(find("tiling").declared, Declared::Sampler);
}
