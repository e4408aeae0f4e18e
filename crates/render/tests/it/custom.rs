//! Materials with WGSL of their own, by the pixels that they must give.

use windback_content::{AlphaMode, ColorSpace, Image, Material, Shader, Shading};
use windback_ids::Ref;
use windback_math::{Affine3A, Color, Primitive, UVec2, Vec2, Vec3, Vec3A};
use windback_render::{DirectionalLight, MaterialId, MaterialShader, Object};
use windback_rhi::Call;
use windback_rhi_wgpu::Api;

use crate::rig::{Rig, aimed, assert_shows, at, matte};

fn shader(declared: &str, body: &str) -> MaterialShader {
    let wgsl = format!(
        "{declared}
        fn surface(point: Point, standard: Surface) -> Surface {{
            var out = standard; {body}; return out;
        }}"
    );
    MaterialShader::new(&Shader::new("mine.wgsl", &wgsl)).unwrap()
}

fn dark_rooms() -> [Rig; 2] {
    let (gl, mut vulkan) = (Rig::dark_room(), Rig::on(Api::Vulkan));
    let sky = windback_render::Sky::plain(Color::BLACK).with_ambient(0.0);
    vulkan.scene.set_sky(&sky, None);
    (vulkan.view.camera, vulkan.view.pose) = (gl.view.camera.clone(), gl.view.pose);
    [gl, vulkan]
}

fn custom(rig: &mut Rig, material: &Material, shader: &MaterialShader) -> MaterialId {
    let id = rig.material(&material.clone().with_shader("mine"));
    rig.renderer.set_material_shader(id, shader).unwrap();
    id
}

/// A square of 2 m, 3 m above the origin, whose shadow falls 3 m along -X on a floor of half grey.
fn awning(rig: &mut Rig, material: MaterialId) {
    rig.floor(&matte(0.5));
    let sun = DirectionalLight::new(std::f32::consts::PI * std::f32::consts::SQRT_2);
    rig.scene.add_light(sun.with_color(Color::WHITE), aimed(Vec3::new(1.0, 1.0, 0.0), Vec3::ZERO));
    let mesh = rig.mesh(Primitive::Plane { size: Vec2::splat(2.0) });
    rig.scene.add_object(Object::new(mesh, material, at(0.0, 3.0, 0.0)));
}

#[test]
fn parameters_of_each_type_have_their_defaults_until_a_material_gives_them() {
    // The names are those of the renderer's own declarations, a member and a built-in function.
    let shader = shader(
        "var<uniform> view = 0.25; var<uniform> material = -2; var<uniform> max = 0xffffffffu;
        var<uniform> emissive = vec3f(0.0, 0.0, 0.5); var<uniform> on = true; var<uniform> PI: vec2f;
        struct Varyings { view: f32 } /* fn vertex( */",
        "let own = Varyings(view * f32(material) * -f32(max & 3u) / 3.0);
        out.emissive = emissive + vec3f(own.view, select(PI.y, 0.1, on), 0.0)",
    );
    let given = matte(0.0)
        .with_shader("mine")
        .with_parameter("view", 0.6)
        .with_parameter("material", -1.0)
        .with_parameter("max", 1.0)
        .with_parameter("emissive", Color::rgb(0.0, 0.0, 0.9))
        .with_parameter("on", false)
        .with_parameter("PI", Vec2::new(0.0, 0.7));
    for mut rig in dark_rooms() {
        let id = custom(&mut rig, &matte(0.0), &shader);
        rig.floor_of(id);
        assert_shows(rig.picture().middle(), [0.5, 0.1, 0.5]);
        rig.renderer.set_material(id, &given, |_| None).unwrap();
        assert_eq!(rig.render().objects_created, 0);
        assert_shows(rig.picture().middle(), [0.2, 0.7, 0.9]);
    }
}

#[test]
fn a_surface_is_lit_alike_in_the_deferred_and_the_forward_pass() {
    let body = "out.color *= vec3f(point.position.x / 5.0, point.time, point.to_eye.y);
        out.normal = vec3f(0.0, 1.0, sqrt(3.0))";
    let shader = shader("", body);
    for mut rig in dark_rooms() {
        rig.sun(Vec3::Y);
        rig.view.time = 0.25;
        let id = custom(&mut rig, &matte(0.8), &shader);
        rig.floor_of(id);
        let base = matte(0.8).with_shader("mine");
        for (material, light) in [
            (base.clone(), 0.5),
            (base.clone().with_alpha(AlphaMode::Blend), 0.5),
            (base.with_shading(Shading::Unlit), 1.0),
        ] {
            rig.renderer.set_material(id, &material, |_| None).unwrap();
            assert_shows(rig.picture().floor(3.0, 0.0), Vec3::new(0.6, 0.25, 1.0) * 0.8 * light);
        }
    }
}

#[test]
fn textures_are_read_through_their_samplers_and_are_white_until_given() {
    let shader = shader(
        "var a: texture_2d<f32>; var b: texture_2d<f32>; var unset: texture_2d<f32>;
        @nearest var tiled: sampler; @clamp @nearest var edged: sampler;",
        "let uv = point.uv + vec2f(1.0, 0.0);
        out.emissive = vec3f(textureSample(a, tiled, uv).r, textureSample(b, edged, uv).g,
            textureSample(unset, tiled, uv).b)",
    );
    let grey = |x, _| if x == 0 { [51, 51, 51, 255] } else { [153, 153, 153, 255] };
    let image = Image::from_fn(2, 1, ColorSpace::Linear, grey);
    let material = matte(0.0).with_shader("mine").with_parameter("a", Ref::new("grey"));
    for mut rig in dark_rooms() {
        let id = rig.textured(&material.clone().with_parameter("b", Ref::new("grey")), &image);
        rig.renderer.set_material_shader(id, &shader).unwrap();
        rig.floor_of(id);
        assert_shows(rig.picture().floor(-1.0, 0.0), [0.2, 0.6, 1.0]);
    }
}

#[test]
fn holes_that_a_shader_cuts_are_in_its_shadow() {
    let shader = shader("", "out.alpha = step(0.0, point.local.z)");
    let material = matte(1.0).with_alpha(AlphaMode::Mask { cutoff: 0.5 }).with_double_sided(true);
    for mut rig in dark_rooms() {
        let id = custom(&mut rig, &material, &shader);
        awning(&mut rig, id);
        let picture = rig.picture();
        for (x, z, grey) in [(0.0, 0.5, 1.0), (0.0, -0.5, 0.5), (-3.0, 0.5, 0.0), (-3.0, -0.5, 0.5)]
        {
            assert_shows(picture.floor(x, z), Vec3::splat(grey));
        }
    }
}

#[test]
fn an_opaque_materials_shadow_has_the_holes_of_its_discard_and_none_of_its_alpha() {
    let shader = shader("", "out.alpha = 0.0; if point.local.z < 0.0 { discard; }");
    for mut rig in dark_rooms() {
        let id = custom(&mut rig, &matte(1.0).with_double_sided(true), &shader);
        awning(&mut rig, id);
        let picture = rig.picture();
        for (x, z, grey) in [(0.0, 0.5, 1.0), (0.0, -0.5, 0.5), (-3.0, 0.5, 0.0), (-3.0, -0.5, 0.5)]
        {
            assert_shows(picture.floor(x, z), Vec3::splat(grey));
        }
    }
}

#[test]
fn both_hooks_are_told_the_objects_scale_along_its_own_axes() {
    let shader = shader(
        "fn vertex(given: Vertex) -> Vertex {
            var out = given; out.position.x += 2.0 / given.scale.x; return out;
        }",
        "out.emissive = point.scale / 10.0",
    );
    for mut rig in dark_rooms() {
        let id = custom(&mut rig, &matte(0.0), &shader);
        let mesh = rig.mesh(Primitive::Plane { size: Vec2::splat(0.25) });
        // Its X axis lies along the world's -Z, so it comes to span -2.5 to -1.5 there.
        let turned =
            Affine3A::from_cols(Vec3A::NEG_Z * 4.0, Vec3A::Y * 2.0, Vec3A::X * 8.0, Vec3A::ZERO);
        rig.scene.add_object(Object::new(mesh, id, turned));
        assert_shows(rig.picture().floor(0.0, -2.0), [0.4, 0.2, 0.8]);
    }
}

#[test]
fn moved_vertices_take_their_shadow_and_their_bounds_with_them() {
    let wgsl = "var<uniform> shift = 3.0;
        fn vertex(given: Vertex) -> Vertex { var out = given; out.position.z += shift; return out; }";
    let shader = MaterialShader::new(&Shader::new("mine.wgsl", wgsl)).unwrap();
    let mut material = matte(1.0).with_double_sided(true).with_shader("mine");
    material.bounds_margin = 3.0;
    for mut rig in dark_rooms() {
        let id = custom(&mut rig, &material, &shader);
        awning(&mut rig, id);
        let picture = rig.picture();
        for (x, z, grey) in [(0.0, 3.0, 1.0), (0.0, 0.0, 0.5), (-3.0, 3.0, 0.0), (-3.0, 0.0, 0.5)] {
            assert_shows(picture.floor(x, z), Vec3::splat(grey));
        }
        // From here the mesh itself is out of view.
        rig.view.pose = aimed(Vec3::new(0.0, 10.0, 7.0), Vec3::Z * 7.0);
        assert_shows(rig.picture().floor(0.0, -4.0), Vec3::ONE);
    }
}

#[test]
fn a_shader_that_no_pipeline_can_be_made_from_leaves_the_last_good_one_or_the_placeholder() {
    let good = shader("", "out.emissive = vec3f(0.0, 0.5, 0.0)");
    // Sound by itself, but that file's entry point has the name of the passes' own.
    let unfit = shader("#include \"fullscreen.wgsl\"", "out.emissive = vec3f(1.0)");
    let mut rig = Rig::dark_room();
    rig.sun(Vec3::Y);
    let id = custom(&mut rig, &matte(0.0), &unfit);
    rig.floor_of(id);
    let placeholder = rig.picture();
    let is_magenta = |x: i8| placeholder.floor(x.into(), 0.3).dot(Vec3::new(1.0, -2.0, 1.0)) > 1.0;
    assert!((-4..5).any(is_magenta));
    for shader in [&good, &unfit, &unfit] {
        rig.renderer.set_material_shader(id, shader).unwrap();
        assert_shows(rig.picture().middle(), [0.0, 0.5, 0.0]);
    }
}

#[test]
fn replacing_a_shader_many_times_leaks_nothing() {
    let (mut rig, recording) = Rig::recording();
    rig.size = UVec2::splat(8);
    let id = custom(&mut rig, &matte(0.0), &shader("", ""));
    rig.floor_of(id);
    let mut balance = |rounds| {
        let mut made = 0;
        for _ in 0..rounds {
            rig.renderer.set_material_shader(id, &shader("var<uniform> a = 1.0;", "")).unwrap();
            made += rig.render().objects_created as usize;
        }
        (made, recording.take_calls().iter().filter(|it| matches!(it, Call::Destroy(_))).count())
    };
    balance(4);
    let (made, destroyed) = balance(4);
    assert!(made > 0 && made == destroyed, "{made} made, {destroyed} destroyed");
}
