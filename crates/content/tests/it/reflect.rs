use windback_content::{AlphaMode, Material, MaterialInstance};
use windback_ids::Ref;
use windback_math::{Color, Vec2, Vec3, Vec4};
use windback_reflect::{Reflect, from_bytes, to_json, to_ron};

#[test]
fn a_material_is_read_with_defaults_for_what_is_left_out() {
    let text = br##"Material(color: "#c03020", roughness: 0.4, alpha: Mask())"##;
    let expected = Material::new("#c03020".parse().unwrap())
        .with_roughness(0.4)
        .with_alpha(AlphaMode::Mask { cutoff: 0.5 });
    assert_eq!(from_bytes::<Material>("red.ron", text).unwrap(), expected);
}

#[test]
fn a_texture_is_written_by_name() {
    let material = Material::default().with_color_texture(Ref::new("wood.png"));
    let text = to_ron(&material);
    assert!(text.contains("\"wood.png\""), "{text}");
    assert_eq!(from_bytes::<Material>("wood.ron", text.as_bytes()).unwrap(), material);
}

#[test]
fn a_parameter_is_known_by_its_form() {
    let text = br##"(parameters: {
        "a": 2, "b": true, "c": (1, 2), "d": (1, 2, 3), "e": (1, 2, 3, 4), "f": "#f00", "g": Image("rock"),
    })"##;
    let expected = Material::default()
        .with_parameter("a", 2.0)
        .with_parameter("b", true)
        .with_parameter("c", Vec2::new(1.0, 2.0))
        .with_parameter("d", Vec3::new(1.0, 2.0, 3.0))
        .with_parameter("e", Vec4::new(1.0, 2.0, 3.0, 4.0))
        .with_parameter("f", Color::rgb(1.0, 0.0, 0.0))
        .with_parameter("g", Ref::new("rock"));
    assert_eq!(from_bytes::<Material>("a.ron", text).unwrap(), expected);
    let expected = expected.with_parameter("h", Color::rgb(0.123, 4.0, 0.0));
    for text in [to_ron(&expected), to_json(&expected)] {
        assert_eq!(from_bytes::<Material>("a", text.as_bytes()).unwrap(), expected, "{text}");
    }
    let error = from_bytes::<Material>("a.ron", br#"(parameters: {"g": "rock"})"#).unwrap_err();
    assert!(error.cause().ends_with("a texture is written Image(\"rock\")"), "{error}");
}

#[test]
fn an_instance_has_each_field_of_a_material_with_its_limits() {
    let instance = MaterialInstance::type_info().variants()[0];
    for field in Material::type_info().variants()[0].fields {
        let twin = instance.fields[instance.find(field.name).expect(field.name)];
        assert_eq!((twin.min, twin.max), (field.min, field.max), "{}", field.name);
    }
}
