use windback_content::{AlphaMode, Material};
use windback_ids::Ref;
use windback_reflect::{from_bytes, to_ron};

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
