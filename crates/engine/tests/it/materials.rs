//! Custom materials, instances and material files, and what saving their files does to the picture.

use windback::content::{ColorSpace, check_material};
use windback::prelude::*;
use windback::render::{Draw, FrameInfo, FrameTexture, ShaderFile, Stage, StageContext, Uses};
use windback::rhi::{Call, Device};
use windback::testing::Pictures;

use crate::fixture::steps;
use crate::loading::Disk;
use crate::pictures::stage;

const GLOW: &str = "#include \"lib/gain.wgsl\"
var<uniform> glow = vec3f(1.0, 0.0, 0.0);
@linear var mask: texture_2d<f32>;
var tiling: sampler;
fn surface(point: Point, standard: Surface) -> Surface {
    var out = standard;
    out.emissive += glow * GAIN * textureSample(mask, tiling, point.uv).rgb;
    return out;
}";

/// Cubes of the materials "a" and "b", at -2 and 2.
fn disk(resources: &str) -> Disk {
    let disk = Disk::default();
    disk.write("fx/glow.wgsl", GLOW).write("fx/lib/gain.wgsl", "const GAIN = 1.0;");
    write_scene(&disk, resources);
    disk
}

fn write_scene(disk: &Disk, resources: &str) {
    let cubes = [("a", -2), ("b", 2)].map(|(name, x)| {
        format!(
            r#"(id: "{name}", components: {{"Transform": (translation: ({x}, 0, 0)), "Shape": Box(), "Renderer": (material: "{name}")}}),"#
        )
    });
    let resources = format!(r#""glow": File(path: "fx/glow.wgsl"), {resources}"#);
    disk.scene("a.scene.ron", &stage(&resources, &cubes.concat()));
}

fn grey(level: u8) -> Vec<u8> {
    Image::from_fn(1, 1, ColorSpace::Srgb, |_, _| [level, level, level, 255]).to_png()
}

fn save(game: &mut Game, disk: &Disk, path: &str, content: impl Into<Vec<u8>>) {
    disk.write(path, content);
    game.reload([path]);
    steps(game, 2);
}

/// The linear colours of the two cubes.
#[track_caller]
fn assert_cubes(game: &mut Game, expected: [[f32; 3]; 2]) {
    steps(game, 1);
    let picture = game.picture(32, 32).unwrap();
    for (x, expected) in [8, 24].into_iter().zip(expected) {
        let [r, g, b, _] = picture.pixel(x, 16).unwrap();
        let found = Color::srgb(r, g, b).to_vec3();
        assert!(found.abs_diff_eq(expected.into(), 0.01), "{found} is not {expected:?}");
    }
}

#[test]
fn a_saved_shader_is_taken_if_it_is_sound_and_reported_once_if_not() {
    let disk = disk(
        r##""a": Material(shader: "glow"),
        "b": MaterialInstance(base: "a", shading: Unlit, color: "#00f", parameters: {"glow": "#0f0"}),"##,
    );
    disk.write("fx/lib/gain.wgsl", "const GAIN = ;");
    let mut game = disk.app().build().unwrap();
    // From afar the placeholder is half magenta. Only the unlit one shows in the dark.
    assert_cubes(&mut game, [[0.0; 3], [0.5, 0.0, 0.5]]);
    save(&mut game, &disk, "fx/lib/gain.wgsl", "const GAIN = 0.5;");
    let half = [[0.5, 0.0, 0.0], [0.0, 0.5, 1.0]];
    assert_cubes(&mut game, half);

    save(&mut game, &disk, "fx/glow.wgsl", GLOW.replace("* GAIN", "* GIAN"));
    assert_cubes(&mut game, half);
    let faults = game.faults();
    assert!(matches!(faults, [only] if only.contains("fx/glow.wgsl:7:28: ")), "{faults:?}");
    save(&mut game, &disk, "fx/glow.wgsl", GLOW.replace("lib/gain", "later"));
    assert_cubes(&mut game, half);
    save(&mut game, &disk, "fx/later.wgsl", "const GAIN = 0.25;");
    assert_cubes(&mut game, [[0.25, 0.0, 0.0], [0.0, 0.25, 1.0]]);
}

#[test]
fn material_files_their_bases_and_their_textures_reload() {
    let resources = r#""a": File(path: "m/a.material.ron"), "b": File(path: "b.material.ron"),"#;
    let base = |glow| {
        format!(
            r#"(format: 1, shader: "../fx/glow.wgsl", parameters: {{"glow": {glow}, "mask": Image("mask.png")}})"#
        )
    };
    let disk = disk(resources);
    disk.write("m/a.material.ron", base("(1, 0, 0)")).write("m/mask.png", grey(51));
    disk.write("b.material.ron", r##"(format: 1, base: "m/a.material.ron", emissive: "#00f")"##);
    let mut game = disk.app().build().unwrap();
    assert_cubes(&mut game, [[0.2, 0.0, 0.0], [0.2, 0.0, 1.0]]);
    save(&mut game, &disk, "m/a.material.ron", base("(0, 1, 0)"));
    assert_cubes(&mut game, [[0.0, 0.2, 0.0], [0.0, 0.2, 1.0]]);
    save(&mut game, &disk, "m/mask.png", grey(153));
    let last_good = [[0.0, 0.6, 0.0], [0.0, 0.6, 1.0]];
    assert_cubes(&mut game, last_good);

    for (text, expected) in [
        ("(format: 1,\n colour: \"#fff\")", "m/a.material.ron:2:2: \"colour\" is not a field"),
        ("(format: 2)", "m/a.material.ron:1:10: format 2 needs a newer Windback"),
        ("(roughness: 1)", "m/a.material.ron:1:1: a material's file needs `format: 1`"),
        ("(format: 1, base: \"../b.material.ron\")", "depends on itself"),
    ] {
        save(&mut game, &disk, "m/a.material.ron", text);
        assert!(game.faults().iter().any(|it| it.contains(expected)), "{:?}", game.faults());
        assert_cubes(&mut game, last_good);
    }

    disk.write("m/a.material.ron", base("(0, 1, 0)"));
    write_scene(
        &disk,
        &resources.replace(r#"File(path: "b.material.ron")"#, r#"MaterialInstance(base: "red")"#),
    );
    game.reload(["m/a.material.ron", "a.scene.ron"]);
    steps(&mut game, 2);
    assert_cubes(&mut game, [[0.0, 0.6, 0.0], [1.0, 0.0, 0.0]]);
}

#[test]
fn changing_a_material_writes_its_uniforms_and_nothing_else() {
    let disk = disk(
        r#""mask": File(path: "mask.png"), "b": File(path: "b.material.ron"),
        "base": Material(shader: "glow", color_texture: "mask"), "a": MaterialInstance(base: "base"),"#,
    );
    let file = |it| {
        format!(
            r#"(format: 1, shader: "fx/glow.wgsl", color_texture: "mask.png", roughness: {it})"#
        )
    };
    disk.write("mask.png", grey(9)).write("b.material.ron", file(0.5));
    let (device, recording) = Device::recording();
    let mut app = disk.app();
    app.plugin(RenderPlugin::default().device(|_| Ok(device)).every_frame());
    let mut game = app.build_with(["--headless", "--size", "8x8"]).unwrap();
    steps(&mut game, 3);
    let writes = |game: &mut Game, change: &dyn Fn(&mut Game)| {
        recording.take_calls();
        change(game);
        steps(game, 3);
        let calls = recording.take_calls();
        let is_write = |call: &&Call| matches!(call, Call::WriteBuffer { .. });
        let other = calls.iter().find(|it| !is_write(it) && !matches!(it, Call::Submit(_)));
        assert_eq!(other, None);
        calls.iter().filter(is_write).count()
    };
    let steady = writes(&mut game, &|_| {});
    let animate = |game: &mut Game| {
        let base = Material::default().with_shader("glow").with_color_texture("mask".into());
        let resources = game.presentation().singleton::<Resources>().unwrap();
        resources.describe("base", base.with_parameter("glow", Vec3::ONE));
    };
    assert_eq!(writes(&mut game, &animate), steady + 2);
    disk.write("b.material.ron", file(0.1));
    assert_eq!(writes(&mut game, &|game| game.reload(["b.material.ron"])), steady + 2);
}

#[test]
fn a_misspelt_parameter_names_its_material_and_a_circle_of_instances_is_refused() {
    let disk = disk(
        r#""a": Material(shader: "glow", parameters: {"glwo": 1}), "b": Material(parameters: {"a": 1}),"#,
    );
    let game = disk.app().build().unwrap();
    let faults = |name| check_material(game.simulation().singleton().unwrap(), &Ref::new(name));
    let expected =
        r#"material "a": "glwo" is not a parameter of fx/glow.wgsl; did you mean "glow"?"#;
    assert_eq!(faults("a"), [expected]);
    assert!(faults("b").concat().starts_with("material \"b\": it has no `shader`"));

    write_scene(&disk, r#""a": MaterialInstance(base: "b"), "b": MaterialInstance(base: "a"),"#);
    let error = disk.app().build().err().unwrap().to_string();
    assert!(error.contains("depends on itself"), "{error}");
}

#[test]
fn a_stage_follows_its_shaders_file_and_keeps_the_last_good_text() {
    struct Fill(ShaderFile);
    impl Stage for Fill {
        fn name(&self) -> &str {
            "fill"
        }
        fn declare(&self, _: &FrameInfo, uses: &mut Uses) {
            uses.write(FrameTexture::LIGHT);
        }
        fn record(&mut self, cx: &mut StageContext<'_>) -> windback::render::Result<()> {
            cx.draw_screen(&Draw::new(&self.0))
        }
    }
    let fill = |color: &str| {
        format!(
            "#include \"fullscreen.wgsl\"\n#include \"lib/gain.wgsl\"
            @group(3) @binding(0) var<uniform> unbound: vec4f;
            @fragment fn fs_main() -> @location(0) vec4f {{ return {color} * GAIN; }}"
        )
    };
    let disk = disk(r#""a": Material(), "b": Material(),"#);
    let mut app = disk.write("fx/fill.wgsl", fill("")).app();
    let stage = || Fill(ShaderFile::resource("fill"));
    app.resource("fill", File::new("fx/fill.wgsl"))
        .plugin(RenderPlugin::default().pipeline(move |it| it.insert_before("tonemap", stage())));
    let mut game = app.build().unwrap();
    assert_cubes(&mut game, [[0.0; 3]; 2]);
    for (color, grey) in
        [("vec4f(0.5)", 0.5), ("nonsense", 0.5), ("unbound", 0.5), ("vec4f(0.2)", 0.2)]
    {
        save(&mut game, &disk, "fx/fill.wgsl", fill(color));
        assert_cubes(&mut game, [[grey; 3]; 2]);
    }
}
