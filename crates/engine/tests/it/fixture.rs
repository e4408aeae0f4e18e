use windback::content::MemorySource;
use windback::prelude::*;

pub(crate) const FLOOR: &str = r#"(id: "floor", components: {"Transform": (translation: (0, -0.5, 0)), "Shape": Box(size: (40, 1, 40)), "Collider": ()})"#;

/// A scene of these fields, beside some other files.
pub(crate) fn app_with(scene: &str, files: MemorySource) -> App {
    let mut app = App::standard();
    let files = files.with("a.scene.ron", format!("(format: 1, {scene})"));
    app.plugin(ContentPlugin::new(files)).scene("a.scene.ron");
    app
}

pub(crate) fn app(scene: &str) -> App {
    app_with(scene, MemorySource::new())
}

pub(crate) fn steps(game: &mut Game, count: usize) {
    (0..count).for_each(|_| game.step().unwrap());
}

pub(crate) fn node(game: &Game, id: &str) -> Entity {
    game.simulation().find_id(id).unwrap()
}

pub(crate) fn part<'a, T: Send + Sync + 'static>(game: &'a mut Game, id: &str) -> &'a mut T {
    let node = node(game, id);
    game.simulation_mut().get_mut(node).unwrap()
}

pub(crate) fn position(game: &Game, id: &str) -> Vec3 {
    game.simulation().world_transform(node(game, id)).unwrap().translation.into()
}

pub(crate) fn start(nodes: &str) -> Game {
    app(&format!("nodes: [{nodes}]")).build().unwrap()
}

#[track_caller]
pub(crate) fn assert_near(found: Vec3, expected: [f32; 3], tolerance: f32) {
    assert!(found.abs_diff_eq(expected.into(), tolerance), "{found} is not {expected:?}");
}
