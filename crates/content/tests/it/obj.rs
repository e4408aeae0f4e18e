use windback_content::{Error, MemorySource, Model};
use windback_math::{Rng, Vec2, Vec3, Vec4};

use crate::assert_near;

/// A rectangle of 3 by 2 metres that faces +Z.
const CORNERS: &str = "v 0 0 0\nv 3 0 0\nv 3 2 0\nv 0 2 0\n";

fn load(obj: impl Into<Vec<u8>>) -> Result<Model, Error> {
    Model::load(&MemorySource::new().with("wall.obj", obj), "wall.obj")
}

#[test]
fn every_spelling_of_a_rectangle_gives_the_same_mesh() {
    let plain = format!("{CORNERS}f 1 2 3 4\n");
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    let spellings: [Vec<u8>; 17] = [
        format!("\u{feff}{plain}").into(),
        utf16(&format!("\u{feff}{plain}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{plain}"), u16::to_be_bytes),
        utf16(&plain, u16::to_le_bytes),
        [b"# caf\xe9\n", plain.as_bytes(), b"\x1a"].concat(),
        plain.replace('\n', "\r\n").into(),
        plain.replace('\n', "\r").into(),
        plain.replace(' ', " \t").replace('\n', " # note\n  ").into(),
        plain.to_uppercase().into(),
        format!("# from C:\\Art\\\n{plain}").into(),
        format!("{CORNERS}f 1 2 \\\r\n3 \\ \n4").into(),
        format!("{CORNERS}f -4 -3 -2 -1\nv 9 9 9").into(),
        format!("f 1 2 3 4\n{CORNERS}").into(),
        format!("{CORNERS}f 1/ 2/ 3// 4/0/0").into(),
        format!("{CORNERS}f 1/1/1 2/2/2 3/3/3 4/4/4").into(),
        format!("{CORNERS}vn -1.#IND nan -nan(ind)\nusemtl\ng\nf 1//1 2//1 3//1 4//1").into(),
        plain.replace("3 0 0", "+3. 0e0 .0 0.5").into(),
    ];
    let expected = load(plain).unwrap();
    assert_eq!((expected.triangle_count(), expected.area()), (2, 6.0));
    assert_eq!(expected.parts[0].mesh.normals(), [Vec3::Z; 4]);
    for spelling in spellings {
        let text = String::from_utf8_lossy(&spelling).into_owned();
        let model = load(spelling).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(model.parts[0].mesh, expected.parts[0].mesh, "{text:?}");
        assert_eq!(model.warnings, [], "{text:?}");
    }
}

#[test]
fn a_concave_face_is_covered_once_from_any_corner_in_either_direction() {
    // A U of area 7, far from the origin, with a repeated corner and one on a straight edge.
    let outline = [(0, 0), (1, 0), (3, 0), (3, 3), (2, 3), (2, 1), (2, 1), (1, 1), (1, 3), (0, 3)];
    let vertices: String =
        outline.iter().map(|(y, z)| format!("v 5 {} {}\n", y + 90_000, z - 70_000)).collect();
    for first in 0..outline.len() {
        for (step, facing) in [(1, Vec3::X), (outline.len() - 1, Vec3::NEG_X)] {
            let corner = |i| format!(" {}", (first + i * step) % outline.len() + 1);
            let face: String = (0..outline.len()).map(corner).collect();
            let model = load(format!("{vertices}f{face}")).unwrap();
            assert_eq!((model.triangle_count(), model.area()), (8, 7.0));
            let mut triangles = model.parts[0].mesh.triangles();
            assert!(triangles.all(|[a, b, c]| (b - a).cross(c - a).dot(facing) >= 0.0));
        }
    }
}

#[test]
fn faces_with_and_without_attributes_mix() {
    let obj = format!("{CORNERS}vt 0.25 0.25\nvt 0.5\nvn 0 2 0\nf 1 2 3\nf 1/1/1 3/2/1 4/2/1");
    let model = load(obj).unwrap();
    let [part] = &model.parts[..] else { panic!("one object with one material is one part") };
    let corner = |n: usize| part.mesh.indices()[n] as usize;
    let attributes = |n| (part.mesh.uvs()[corner(n)], part.mesh.normals()[corner(n)]);
    assert_eq!(attributes(0), (Vec2::ZERO, Vec3::Z));
    assert_eq!(attributes(3), (Vec2::new(0.25, 0.75), Vec3::Y));
    assert_eq!(attributes(4), (Vec2::new(0.5, 1.0), Vec3::Y));
}

#[test]
fn smoothing_groups_decide_which_normals_are_shared() {
    // Two faces at a right angle, facing +Z and +X.
    let normal_at_edge = |first: &str, second: &str| {
        let vertices = "v 0 0 0\nv 0 1 0\nv -1 0 0\nv 0 0 -1";
        let model = load(format!("{vertices}\n{first}\nf 1 2 3\n{second}\nf 1 4 2")).unwrap();
        model.parts[0].mesh.normals()[0]
    };
    let between = Vec3::new(1.0, 0.0, 1.0).normalize();
    assert!(normal_at_edge("s 1", "").abs_diff_eq(between, 1e-6));
    assert!(normal_at_edge("s 1", "usemtl other").abs_diff_eq(between, 1e-6));
    for (first, second) in [("", ""), ("s off", ""), ("s 1", "s 2")] {
        assert!(normal_at_edge(first, second).abs_diff_eq(Vec3::Z, 1e-6), "{first} {second}");
    }
}

#[test]
fn there_is_a_part_for_each_object_and_material() {
    let faces =
        "o door\ng a\nf 1 2 3\nusemtl brass\nf 1 2 3\nusemtl\ng b\nf 1 2 3\no key 2\nf 1 2 3";
    let model = load(format!("{CORNERS}{faces}")).unwrap();
    let parts: Vec<_> = model.parts.iter().map(|p| (&*p.name, p.mesh.triangle_count())).collect();
    assert_eq!(parts, [("door", 2), ("door", 1), ("key 2", 1)]);
}

#[test]
fn vertex_colours_are_srgb_in_either_range_and_white_where_absent() {
    for colour in ["1 0.5 0", "255 127.5 0", "1 0.5 0 1"] {
        let model = load(format!("v 0 0 0\nv 1 0 0 {colour}\nv 0 1 0\nf 1 2 3")).unwrap();
        let colors = model.parts[0].mesh.colors().unwrap();
        assert_eq!(colors[0], Vec4::ONE);
        assert!(colors[1].abs_diff_eq(Vec4::new(1.0, 0.214_041, 0.0, 1.0), 1e-5), "{colour}");
    }
}

#[test]
fn broken_geometry_is_an_error_on_its_line() {
    for (statement, cause) in [
        ("f 1 2 5", "position 5, but the file has 4"),
        ("f 0 1 2", "numbering starts at 1"),
        ("f -5 1 2", "position -5, but 4 come before it"),
        ("f 1/-9223372036854775808 2/1 3/1", "texture coordinate -9223372036854775808"),
        ("f 1/2 2/1 3/1", "texture coordinate 2, but the file has 1"),
        ("f 1 2 99999999999999999999", "is not a face's corner"),
        ("f 1/1/1/1 2 3", "is not a face's corner"),
        ("f 1 2", "at least 3 corners"),
        ("v 1 2", "3 numbers, or 6 with a colour, not 2"),
        ("v 1 x 3", "\"x\" is not a number"),
        ("v 1,5 2 3", "write a point for decimals"),
        ("v 1 NaN 3", "not a finite number"),
        ("v 1 1e39 3", "not a finite number"),
        ("vn 1 2", "3 numbers, not 2"),
        ("vt", "not 0"),
    ] {
        let error = load(format!("{CORNERS}vt 0 \\\n0\n\n{statement}\nf 1 2 3")).unwrap_err();
        assert_eq!((error.file(), error.line()), ("wall.obj", Some(8)), "{statement}");
        assert!(error.cause().contains(cause), "{statement}: {error}");
    }
}

#[test]
fn a_file_without_faces_is_an_error() {
    for (file, cause) in [("", "no faces"), (CORNERS, "no faces"), ("d\u{1}\0\0\0x", "binary")] {
        assert!(load(file).unwrap_err().cause().contains(cause), "{file:?}");
    }
}

#[test]
fn what_is_skipped_is_warned_of_once() {
    let model = load(format!("{CORNERS}l 1 2\nl 2 3\nv9 9 9\nf 1 2 3")).unwrap();
    let warnings: Vec<String> = model.warnings.iter().map(Error::to_string).collect();
    let unknown = "wall.obj:7: \"v9\" is not an OBJ statement; such lines are skipped";
    assert_eq!(warnings, ["wall.obj:5: lines are not imported", unknown]);
}

#[test]
fn a_face_of_very_many_corners_is_imported() {
    const CORNERS: usize = 20_000;
    let vertex = |i| {
        let angle = i as f32 / CORNERS as f32 * std::f32::consts::TAU;
        let (y, x) = windback_math::scalar::sin_cos(angle);
        format!("v {x} {y} 0\n")
    };
    let face: String = (1..=CORNERS).map(|i| format!(" {i}")).collect();
    let model = load((0..CORNERS).map(vertex).collect::<String>() + "f" + &face).unwrap();
    assert_eq!(model.triangle_count(), CORNERS - 2);
    assert_near(model.area(), std::f64::consts::PI, 1e-4);
}

#[test]
fn damaged_files_never_panic() {
    let obj = format!(
        "mtllib a.mtl\n{CORNERS}v 1 1 0 1 0 0\nvt 0 1\nvn 0 0 1\no a\ns 1\nusemtl é\n\
         f 1/1/1 2/1/1 3/1/1\nf -1 3 4 1 2"
    );
    let mtl = "newmtl é\nKd 1 1 1\nNs 9\nd 1\nmap_Kd -s 1 2 -clamp on ../é/a.png\nbump b -bm 2";
    let pieces = ["", " ", "\n", "\\\n", "/", "#", "-", "é", "0", "9", "3e38", ".", "\u{a0}", "\""];
    let mut rng = Rng::new(3);
    let mut damage = |text: &str| {
        let mut bytes = text.as_bytes().to_vec();
        for _ in 0..2 {
            let at = rng.below(bytes.len());
            bytes.splice(at..=at, pieces[rng.below(pieces.len())].bytes());
        }
        bytes
    };
    let refused = (0..5000).filter(|_| {
        let source = MemorySource::new().with("b.obj", damage(&obj)).with("a.mtl", damage(mtl));
        Model::load(&source, "b.obj").is_err()
    });
    assert!((500..4900).contains(&refused.count()));
}
