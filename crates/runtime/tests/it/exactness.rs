use std::sync::atomic::{AtomicU32, Ordering};

use windback_ecs::{Query, Single, World};
use windback_input::Key;
use windback_math::Transform;
use windback_runtime::testing::Exactness;
use windback_runtime::{App, stage};

use crate::fixture::app;

fn check(app: impl Fn() -> App + 'static) -> Exactness {
    Exactness::new(app).keys([Key::A, Key::D, Key::Space]).ticks(60)
}

#[test]
fn a_game_whose_state_is_all_in_its_worlds_passes() {
    (0..4).for_each(|seed| check(app).seed(seed).check().unwrap());
}

#[test]
fn state_outside_the_worlds_is_caught_by_a_snapshot_and_by_a_rewind() {
    #[derive(Default)]
    struct Hidden(AtomicU32);
    fn creep(hidden: Single<Hidden>, mut transforms: Query<&mut Transform>) {
        let count = hidden.0.fetch_add(1, Ordering::Relaxed);
        transforms.for_each(|transform| transform.scale.y = 1.0 + count as f32);
    }
    fn leaky() -> App {
        let mut app = app();
        app.system(stage::FIXED_UPDATE, creep).each_world(|world| {
            world.exempt::<Hidden>();
            world.insert_singleton(Hidden::default());
        });
        app
    }
    for (check, cause) in
        [(check(leaky), "a snapshot of tick"), (check(leaky).snapshots(0), "a rewind to tick")]
    {
        let error = check.check().unwrap_err().to_string();
        assert!(
            error.contains(cause) && error.contains(r#"node "walker": Transform.scale.y is "#),
            "{error}"
        );
    }
}

#[test]
fn state_that_a_save_leaves_out_and_keys_that_do_nothing_are_errors() {
    #[derive(Clone)]
    struct Mood;
    let moody = || {
        let mut app = app();
        app.state::<Mood>()
            .system(stage::STARTUP, |world: &mut World| _ = world.insert_singleton(Mood));
        app
    };
    assert!(check(moody).check().unwrap_err().to_string().ends_with("::Mood"));
    assert!(check(app).keys([Key::Z]).check().unwrap_err().to_string().contains("are they bound?"));
}
