use std::fs;
use std::io::Write;

use tempfile::TempDir;
use windback_resources::Watcher;

use crate::fixture::eventually;

fn watching(paths: &[&str]) -> (TempDir, Watcher) {
    let folder = TempDir::new().unwrap();
    let root = folder.path().to_owned();
    fs::create_dir(root.join("art")).unwrap();
    fs::write(root.join("art/a.txt"), "first").unwrap();
    let mut watcher = Watcher::new(move |path| Some(root.join(path))).unwrap();
    paths.iter().for_each(|path| watcher.watch(path));
    (folder, watcher)
}

#[track_caller]
fn next(watcher: &mut Watcher) -> Vec<String> {
    eventually(|| Some(watcher.changed()).filter(|changed| !changed.is_empty()))
}

#[test]
fn each_way_of_saving_is_seen_time_after_time() {
    let (folder, mut watcher) = watching(&["art/a.txt"]);
    let [file, spare] = ["art/a.txt", "art/a.txt~"].map(|name| folder.path().join(name));
    let saves: [&dyn Fn() -> std::io::Result<()>; 4] = [
        &|| fs::write(&spare, "replaced").and_then(|()| fs::rename(&spare, &file)),
        &|| fs::rename(&file, &spare).and_then(|()| fs::write(&file, "after a backup")),
        &|| fs::remove_file(&file).and_then(|()| fs::write(&file, "after deleting")),
        &|| {
            fs::File::create(&file)
                .and_then(|mut it| it.write_all(b"in ").and(it.write_all(b"two")))
        },
    ];
    for save in saves {
        save().unwrap();
        assert_eq!(next(&mut watcher), ["art/a.txt"]);
    }
}

#[test]
fn reading_a_file_or_writing_its_neighbour_is_no_change() {
    let (folder, mut watcher) = watching(&["art/a.txt", "art/last.txt"]);
    fs::read(folder.path().join("art/a.txt")).unwrap();
    fs::write(folder.path().join("art/other.txt"), "").unwrap();
    fs::write(folder.path().join("art/last.txt"), "").unwrap();
    assert_eq!(next(&mut watcher), ["art/last.txt"]);
}

#[test]
fn a_folder_that_is_replaced_is_watched_again() {
    let (folder, mut watcher) = watching(&["art/a.txt"]);
    let art = folder.path().join("art");
    fs::rename(&art, folder.path().join("old")).unwrap();
    fs::create_dir(&art).unwrap();
    for text in ["second", "third"] {
        fs::write(art.join("a.txt"), text).unwrap();
        assert_eq!(next(&mut watcher), ["art/a.txt"]);
    }
}
