use windback_content::{AlphaMode, ColorSpace, Image, Material, MemorySource, Model};
use windback_math::{Color, Vec2};

use crate::assert_near;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

fn png(pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Vec<u8> {
    Image::from_fn(4, 4, ColorSpace::Srgb, pixel).to_png()
}

/// A triangle in `art/` whose material is `statements`, and red images at `textures`.
fn files(statements: &str, textures: &[&str]) -> MemorySource {
    let mut source = MemorySource::new()
        .with("art/sign.obj", format!("mtllib paints.mtl\nusemtl paint\n{TRIANGLE}"))
        .with("art/paints.mtl", format!("newmtl paint\n{statements}"));
    textures.iter().for_each(|path| source.insert(path, png(|_, _| [255, 0, 0, 255])));
    source
}

fn load(source: &MemorySource) -> Model {
    Model::load(source, "art\\sign.obj").unwrap()
}

fn material(statements: &str) -> Material {
    let model = load(&files(statements, &["art/red.png"]));
    assert_eq!(model.warnings, [], "{statements}");
    (*model.parts[0].material).clone()
}

#[test]
fn a_texture_is_found_however_its_path_is_written() {
    for (written, path, warnings) in [
        ("red.png", "art/red.png", 0),
        ("maps\\red.png", "art/maps/red.png", 0),
        (".\\..\\shared\\\\red.png", "shared/red.png", 0),
        ("dark red #2.png", "art/dark red #2.png", 0),
        ("\"dark red.png\" # glossy", "art/dark red.png", 0),
        ("-clamp on -s 1 1 -mm 0 1 2 red.png", "art/2 red.png", 0),
        ("Maps/RÖD.PNG", "art/maps/röd.png", 1),
        ("E:\\Work\\My Game\\red.png", "art/red.png", 1),
        ("/home/artist/maps/red.png", "art/maps/red.png", 1),
        ("red.png", "art/Textures/red.png", 1),
    ] {
        let model = load(&files(&format!("map_Kd {written}"), &[path]));
        let texture = model.parts[0].material.color_texture.as_ref().unwrap();
        assert_eq!((texture.name(), model.texture_count()), (path, 1), "{written}");
        assert_eq!(model.image(texture).unwrap().levels().len(), 3);
        assert_eq!(model.warnings.len(), warnings, "{written}: {:?}", model.warnings);
    }
}

#[test]
fn an_absolute_path_is_not_followed() {
    let model = load(&files("map_Kd /private/red.png", &["/private/red.png"]));
    assert_eq!((model.texture_count(), model.warnings.len()), (0, 1));
}

#[test]
fn a_missing_or_broken_texture_warns_once_and_stays_named() {
    let missing = files("map_Kd red.png\nmap_Ke red.png", &[]);
    let broken = missing.clone().with("art/red.png", "\u{89}PNG");
    for (source, cause) in [(missing, "was not found"), (broken, "art/red.png: this is not a PNG")]
    {
        let model = load(&source);
        let texture = model.parts[0].material.color_texture.as_ref().unwrap();
        assert_eq!((texture.name(), model.texture_count()), ("art/red.png", 0));
        assert!(model.image(texture).is_none());
        let [warning] = &model.warnings[..] else { panic!("{:?}", model.warnings) };
        assert_eq!((warning.file(), warning.line()), ("art/paints.mtl", Some(2)));
        assert!(warning.cause().contains(cause), "{warning}");
    }
}

#[test]
fn the_textures_of_unused_materials_are_not_read() {
    let model = load(&files("newmtl spare\nmap_Kd red.png\nmap_Ke gone.png", &["art/red.png"]));
    assert_eq!((model.materials.len(), model.texture_count(), model.warnings.len()), (2, 0, 0));
}

#[test]
fn libraries_and_materials_are_found_however_they_are_named() {
    let mtl = "\u{feff}newmtl Material #1\nKd 0 1 0\nnewmtl Material #2 \nKd 1 0 0";
    for (library, path, name, warnings) in [
        ("my paints.mtl", "my paints.mtl", "Material #2", 0),
        ("empty.mtl lib\\paints.mtl", "lib/paints.mtl", "Material #2", 0),
        ("paints.mtl # shared", "paints.mtl", "material_#2", 0),
        ("C:\\PAINTS.MTL", "paints.mtl", "Material #2", 1),
        ("old name.mtl", "sign.mtl", "Material #2", 1),
    ] {
        let obj = format!("usemtl\t{name}\nmtllib {library}\n{TRIANGLE}");
        let source =
            MemorySource::new().with("sign.obj", obj).with(path, mtl).with("empty.mtl", "");
        let model = Model::load(&source, "sign.obj").unwrap();
        assert_eq!(model.parts[0].material.color, Color::rgb(1.0, 0.0, 0.0), "{library}");
        assert_eq!(model.warnings.len(), warnings, "{library}: {:?}", model.warnings);
    }
}

#[test]
fn a_missing_library_or_material_warns_and_gives_the_default() {
    for (library, line, named) in [("gone.mtl", 1, "\"gone.mtl\""), ("paints.mtl", 2, "\"rust\"")] {
        let obj = format!("mtllib {library}\nusemtl rust\n{TRIANGLE}");
        let model = load(&files("Kd 1 0 0", &[]).with("art/sign.obj", obj));
        assert_eq!(*model.parts[0].material, Material::default());
        let [warning] = &model.warnings[..] else { panic!("{:?}", model.warnings) };
        assert_eq!((warning.file(), warning.line()), ("art/sign.obj", Some(line)));
        assert!(warning.cause().contains(named), "{warning}");
    }
}

#[test]
fn values_become_a_material() {
    let paint = material("Kd 0.5 # grey\nKs 0.25 0.25 0.25\nNs 30\nKe 8 4 0\nTr 0.25  0\nillum 2");
    assert_eq!((paint.alpha, material("Tr 1").alpha), (AlphaMode::Blend, AlphaMode::Opaque));
    assert_eq!(paint.color, Color::rgba(0.5, 0.5, 0.5, 0.75));
    // An exponent of 30 is a microfacet width of sqrt(2 / 32), the square of the roughness.
    assert_eq!((paint.roughness, paint.specular, paint.metallic), (0.5, 0.25, 0.0));
    assert_eq!((paint.emissive, paint.emissive_strength), (Color::rgb(1.0, 0.5, 0.0), 8.0));

    let steel = material("Ns 30\nPr 0.125\nPm 1");
    assert_eq!((steel.roughness, steel.metallic), (0.125, 1.0));
    let mirror = material("Kd 0 0 0\nKs 0.9 0.8 0.7");
    assert_eq!((mirror.color, mirror.metallic), (Color::rgb(0.9, 0.8, 0.7), 1.0));
    assert_eq!(material("Kd 0 0 0\nmap_Kd red.png").color, Color::WHITE);
}

#[test]
fn a_broken_line_is_skipped_with_a_warning() {
    let model = load(&files("Kd 1 0\nNs shiny\nmap_Kd -s 1 1\nKs spectral a.rfl\nPr 1", &[]));
    let lines: Vec<_> = model.warnings.iter().filter_map(|warning| warning.line()).collect();
    assert_eq!(lines, [2, 3, 4, 5]);
    assert_eq!(*model.parts[0].material, Material::default().with_roughness(1.0));
}

#[test]
fn texture_options_act_on_the_files_own_coordinates() {
    let paint = material("map_Kd -o 0.5 0.25 -s 2 3 1 red.png");
    // (0.1, 0.2) from the bottom becomes (0.7, 0.85) from the bottom.
    let uv = Vec2::new(0.1, 1.0 - 0.2) * paint.uv_scale + paint.uv_offset;
    assert!(uv.abs_diff_eq(Vec2::new(0.7, 1.0 - 0.85), 1e-6), "{uv}");
}

#[test]
fn an_alpha_map_cuts_holes_in_the_colour() {
    let mask = png(|x, _| if x < 2 { [0, 0, 0, 255] } else { [255; 4] });
    let source = files("map_Kd red.png\nmap_d mask.png", &["art/red.png"]);
    let model = load(&source.with("art/mask.png", mask));
    let leaf = &model.parts[0].material;
    assert_eq!((leaf.alpha, model.texture_count()), (AlphaMode::Mask { cutoff: 0.5 }, 2));
    let image = model.image(leaf.color_texture.as_ref().unwrap()).unwrap();
    assert_eq!(image.pixel(1, 0), Some([1.0, 0.0, 0.0, 0.0]));
    assert_eq!(image.pixel(2, 0), Some([1.0, 0.0, 0.0, 1.0]));
}

#[test]
fn a_bump_map_is_a_normal_map_or_is_made_into_one() {
    let normal_at = |file: Vec<u8>| {
        let model = load(&files("bump b.png -bm 2", &[]).with("art/b.png", file));
        let material = &model.parts[0].material;
        let image = model.image(material.normal_texture.as_ref().unwrap()).unwrap();
        assert_eq!((image.color_space(), material.normal_scale), (ColorSpace::Linear, 2.0));
        image.pixel(1, 1).unwrap()
    };
    assert_near(normal_at(png(|_, _| [51, 128, 255, 255]))[0], 0.2, 1e-6);
    // Ground that rises to the right faces left; ground that rises down the picture faces up it.
    let grey = |level: u32| [level as u8 * 120, level as u8 * 120, level as u8 * 120, 255];
    let [x, y, ..] = normal_at(png(|x, _| grey(x.min(2))));
    assert!(x < 0.497 && (y - 0.5).abs() < 0.003, "{x} {y}");
    let [_, y, ..] = normal_at(png(|_, y| grey(y.min(2))));
    assert!(y > 0.503, "{y}");
}
