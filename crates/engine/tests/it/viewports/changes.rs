//! What loads in the background, is animated or is saved, in frames that wait for none of it.

use std::any::Any;
use std::time::Duration;

use windback::content::Picture;

use super::pictures::cells;
use super::*;
use crate::loading::{Disk, frames};

fn frames_until(game: &mut Game, mut is_done: impl FnMut(&mut Game) -> bool) {
    for _ in 0..2000 {
        frames(game, 1);
        if is_done(game) {
            return;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    panic!("it never came to that");
}

fn paint(color: &str) -> String {
    format!(r#"(format: 1, shading: Unlit, color: "{color}")"#)
}

fn animate(resources: Single<Resources>) {
    resources.describe("animated", MaterialInstance::new("base"));
}

/// Its node "screen" is given a material that is described anew in each frame.
fn animating(disk: &Disk, base: impl Any + Send + Sync, nodes: &[String]) -> Game {
    let mut app = disk.scene("a.scene.ron", &scene("", nodes)).app();
    app.resource("base", base).resource("a", Picture::new(8, 8));
    let mut game = app.system(stage::UPDATE, animate).build().unwrap();
    *part(&mut game, "screen") = Renderer::new("animated");
    game
}

#[test]
fn a_material_that_is_animated_from_the_start_is_drawn_once_its_base_has_loaded() {
    let disk = Disk::default();
    disk.write("base.material.ron", paint("#0f0")).set_shut("base.material.ron", true);
    let nodes = [eye("eye", 0.0), tile("screen", [0.0, 0.0], 8.0, "red")];
    let mut game = animating(&disk, File::new("base.material.ron"), &nodes);
    frames(&mut game, 2);
    assert_eq!(cells(&mut game, 1, 1), ".");
    disk.set_shut("base.material.ron", false);
    frames_until(&mut game, |game| cells(game, 1, 1) == "g");
}

#[test]
fn a_ray_goes_through_a_screen_whose_material_is_animated() {
    let nodes = [
        eye("eye", 0.0),
        tile("screen", [0.0, 0.0], 8.0, "red"),
        view("a", 100.0, r#"picture: "a""#),
    ];
    let base = Material::default().with_color_texture("a".into());
    let mut game = animating(&Disk::default(), base, &nodes);
    let screen = node(&game, "screen");
    for _ in 0..3 {
        frames(&mut game, 1);
        let goes_through = game.with_plugin(|_: &mut RenderPlugin, world| {
            let all = Viewports::of(world);
            all.through(all.at(Vec2::new(640.0, 360.0)).unwrap(), screen).is_some()
        });
        assert!(goes_through.unwrap());
    }
}

#[test]
fn a_photo_of_a_screen_waits_for_the_world_that_the_screen_shows() {
    let disk = Disk::default();
    let outer = [
        view("photo", 0.0, "update: Once"),
        tile("screen", [0.0, 0.0], 8.0, "a-screen"),
        frame("cabinet", r#"picture: "a""#, OWNS),
    ];
    let inner = [eye("eye", 0.0), tile("wall", [0.0, 0.0], 90.0, "green")];
    disk.scene("a.scene.ron", &scene(&screen("a", 8), &outer))
        .scene("inner.scene.ron", &scene("", &inner))
        .set_shut("inner.scene.ron", true);
    let mut game = disk.app().build().unwrap();
    frames(&mut game, 2);
    assert_eq!(cells(&mut game, 1, 1), ".");
    disk.set_shut("inner.scene.ron", false);
    frames_until(&mut game, |game| cells(game, 1, 1) == "g");
}

#[test]
fn a_reload_redraws_the_viewports_that_are_not_due() {
    let disk = Disk::default();
    let nodes = [
        tile("wall", [0.0, 0.0], 90.0, "paint"),
        view("once", 0.0, "area: (to: (0.5, 1)), update: Once"),
        view("asked", 0.0, "area: (from: (0.5, 0)), update: OnDemand"),
    ];
    disk.scene("a.scene.ron", &scene(r#""paint": File(path: "a.material.ron"),"#, &nodes));
    let mut game = disk.write("a.material.ron", paint("#f00")).app().build().unwrap();
    frames_until(&mut game, |game| cells(game, 2, 1) == "rr");
    disk.write("a.material.ron", paint("#00f"));
    game.reload(["a.material.ron"]);
    frames_until(&mut game, |game| cells(game, 2, 1) == "bb");
}
