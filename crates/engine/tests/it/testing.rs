//! The picture checks that a game's tests use.

use tempfile::TempDir;
use windback::content::Image;
use windback::prelude::*;
use windback::testing::{Pictures, StoredPicture};

use crate::fixture::{node, start, steps};

#[test]
fn a_picture_that_differs_fails_with_a_diff_until_it_is_renewed() {
    let folder = TempDir::new().unwrap();
    let [stored, found, diff] =
        ["a.png", "a.found.png", "a.diff.png"].map(|it| folder.path().join(it));
    let check =
        |game: &mut Game, renew| game.check_picture(StoredPicture::new(&stored).renew(renew));
    let mut game =
        start(r#"(id: "box", components: {"Shape": Box(size: (2, 2, 2)), "Renderer": ()})"#);

    let error = check(&mut game, false).unwrap_err().to_string();
    assert!(error.contains("cannot be read") && error.contains("WINDBACK_RENEW=1"), "{error}");
    assert!(found.exists() && !stored.exists());
    check(&mut game, true).unwrap();
    check(&mut game, false).unwrap();
    assert!(!found.exists());

    // The renderer sees none of these ticks, and the world forgets the removal.
    let gone = node(&game, "box");
    game.simulation_mut().destroy(gone).unwrap();
    steps(&mut game, 5);
    assert!(check(&mut game, false).unwrap_err().to_string().contains("pixels are off"));
    let diff = Image::decode("diff", &std::fs::read(diff).unwrap()).unwrap();
    assert_eq!(diff.pixel(240, 135), Some([1.0, 0.0, 0.0, 1.0]));
    assert_ne!(diff.pixel(10, 10), Some([1.0, 0.0, 0.0, 1.0]));

    game.check_picture(StoredPicture::new(&stored).renew(false).tolerance(12, 0.5)).unwrap();
    let small = game.picture(16, 9).unwrap();
    let error = StoredPicture::new(&stored).renew(false).compare(&small).unwrap_err();
    assert!(error.to_string().contains("it is 480x270, not 16x9"));
}
