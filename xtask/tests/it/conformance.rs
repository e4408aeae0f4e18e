use std::process::Command;

use windback_content::{ColorSpace, Image};

use crate::write;

const MODELS: &str = "| File | Triangles | Bounding box | Materials | Other facts |\n|-|-|-|-|-|";
const IMAGES: &str = "| File | Expected facts |\n|-|-|";
const QUIRKS: &str = "| Folder | Triangles | Area | Textures | Also |\n|-|-|-|-|-|";

const MODEL: &str = "| `sign/model.obj` | 1 | (0, 0, 0) to (3, 2, 0) | 1 defined, 1 used | \
                     map_Kd 4x2; surface area 3 (not 6) |";
const GLTF: &str = "| `sign/a.gltf` | 1 | (0, 0, 0) to (0, 0, 0) | 1 | images 4x2; no normals; \
                    1 mirrored mesh nodes; 1 joints; 1 animation(s): Nod 0 s; uses EXT_a |";
const IMAGE: &str = "| `sign/red.png` | 4x2, 8-bit; mean RGBA (1, 0.2, 0, 1) |";
const SOUND: &str = "| `sign/sweep.ogg` | VORBIS, 44100 Hz, 2 ch, 44100 frames (1.000 s) |";
const QUIRK: &str = "| sign | 1 | 3 | 1 | seen from +Z: red bottom left |";

/// The exit code and output for a folder whose `corpus` has this one table.
fn conformance(heading: &str, rows: &str) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    let corpus = folder.path().join("corpus");
    let obj = "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 3 0 0\nv 0 2 0\nf 1 2 3";
    let png = Image::from_fn(4, 2, ColorSpace::Srgb, |_, _| [255, 51, 0, 255]).to_png();
    write(&corpus, "sign/model.obj", obj);
    write(&corpus, "sign/a.mtl", "newmtl a\nmap_Kd red.png");
    write(&corpus, "sign/red.png", png);
    write(&corpus, "sign/sweep.ogg", include_bytes!("../../../crates/audio/tests/it/sweep.ogg"));
    let gltf = r#"{"asset": {"version": "2.0"}, "extensionsUsed": ["EXT_a"],
        "nodes": [{"mesh": 0, "scale": [-1, 1, 1]}], "skins": [{"joints": [0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"type": "VEC3", "componentType": 5126, "count": 3}],
        "animations": [{"name": "Nod", "channels": [], "samplers": []}],
        "materials": [{"emissiveTexture": {"index": 0}}],
        "textures": [{"source": 0}], "images": [{"uri": "red.png"}]}"#;
    write(&corpus, "sign/a.gltf", gltf);
    write(&corpus, "FILES.md", format!("# Files\n\n{heading}\n{rows}\n"));
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask-content"));
    let output = command.arg("conformance").arg(folder.path()).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn right_values_pass_and_each_wrong_one_fails() {
    let model_faults = [
        ("| 1 |", "| 2 |"),
        ("(3, 2,", "(3.0001, 2,"),
        ("1 used", "0 used"),
        ("4x2", "2x4"),
        ("area 3", "area 3.01"),
        ("model.obj", "gone.obj"),
        ("map_Kd", "`b.png` is named but absent; map_Kd"),
    ];
    let gltf_faults = [
        ("| 1 | images", "| 2 | images"),
        ("4x2", "4x2, 4x2"),
        ("1 mirrored mesh nodes;", ""),
        ("1 joints", "2 joints"),
        ("Nod 0 s", "Nod 0.001 s"),
        ("Nod", "Wave"),
        ("uses", "requires"),
        ("no normals", "no such fact"),
    ];
    let image_faults = [("4x2", "4x3"), ("0.2", "0.202"), ("8-bit", "a; largest channel value 2")];
    let sound_faults = [
        ("44100 Hz", "48000 Hz"),
        ("2 ch", "1 ch"),
        ("44100 frames", "44101 frames"),
        ("VORBIS", "peak 0.4"),
        ("VORBIS", "RMS 0.3"),
        ("sweep.ogg", "gone.ogg"),
    ];
    let quirk_faults = [
        ("| 3 |", "| 4 |"),
        ("| 1 | seen", "| 0 | seen"),
        ("red", "blue"),
        ("bottom left", "top right"),
        ("seen", "a warning; seen"),
        ("seen", "scale and offset applied; seen"),
    ];
    for (heading, row, faults) in [
        (MODELS, MODEL, &model_faults[..]),
        (MODELS, GLTF, &gltf_faults),
        (IMAGES, IMAGE, &image_faults),
        (IMAGES, SOUND, &sound_faults),
        (QUIRKS, QUIRK, &quirk_faults),
    ] {
        let (code, output) = conformance(heading, row);
        assert!(code == 0 && output.contains("1 passed, 0 failed"), "{output}");
        for (right, wrong) in faults {
            let (code, output) = conformance(heading, &row.replace(right, wrong));
            assert!(code == 1 && output.contains("MISMATCH"), "{wrong}: {output}");
        }
    }
}

#[test]
fn rows_without_an_importer_are_named_and_do_not_count_as_checks() {
    let sound = "| `coin.flac` | 44100 Hz |";
    let (code, output) = conformance(IMAGES, &format!("{sound}\n{IMAGE}"));
    assert!(code == 0 && output.contains("no importer  coin.flac"), "{output}");
    assert_eq!(conformance(IMAGES, sound).0, 1);
}
