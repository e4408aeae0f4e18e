use std::fs;
use std::io::ErrorKind;

use windback_content::{FolderSource, Image, MemorySource, Model, Source};

#[test]
fn both_sources_take_either_separator_and_list_folders() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("art/wood")).unwrap();
    fs::write(folder.path().join("art/wood/oak.txt"), "oak").unwrap();
    let disk = FolderSource::new(folder.path());
    let memory = MemorySource::new().with("art\\wood\\oak.txt", "oak");

    for source in [&disk as &dyn Source, &memory] {
        for path in ["art/wood/oak.txt", "art\\wood\\oak.txt", "./art//stone/../wood/oak.txt"] {
            assert_eq!(source.read(path).unwrap(), b"oak", "{path}");
        }
        assert_eq!(source.read("art/ash.txt").unwrap_err().kind(), ErrorKind::NotFound);
        assert!(source.read("art").is_err());
        assert_eq!(source.list(""), ["art"]);
        assert_eq!(source.list("art/wood"), ["oak.txt"]);
        assert!(source.list("music").is_empty());
    }
}

#[test]
fn an_error_names_the_file_on_disk() {
    let folder = tempfile::tempdir().unwrap();
    let error = Image::load(&FolderSource::new(folder.path()), "sky.png").unwrap_err();
    let expected = format!("{}: the file does not exist", folder.path().join("sky.png").display());
    assert_eq!(error.to_string(), expected);
}

#[test]
fn an_unknown_model_format_is_refused_with_advice() {
    let error = Model::load(&MemorySource::new().with("ship.fbx", "?"), "ship.fbx").unwrap_err();
    assert!(error.cause().contains("export it as .glb"), "{error}");
    assert!(Model::is_model_path("SHIP.OBJ") && !Model::is_model_path("ship.fbx"));
}

#[cfg(not(feature = "png"))]
#[test]
fn a_format_that_is_compiled_out_names_its_feature() {
    let error = Image::decode("sky.png", b"\x89PNG\r\n\x1a\n").unwrap_err();
    assert!(error.cause().contains("\"png\" feature"), "{error}");
}
