use windback_physics::{Collider, CollisionKind, Vec3};

use crate::bench::*;

fn on(layers: u32, mask: u32) -> Collider {
    Collider::default().with_layers(layers).with_mask(mask)
}

#[test]
fn two_colliders_meet_only_if_each_is_in_the_others_mask() {
    for (ground, cube, meet) in [
        (on(0b01, 0b10), on(0b10, 0b01), true),
        (on(0b101, !0), on(0b10, 0b100), true),
        (on(0b01, 0b01), on(0b10, !0), false),
        (on(0b01, !0), on(0b10, 0b10), false),
        (on(0, !0), on(!0, !0), false),
    ] {
        let mut bench = Bench::new();
        bench.put(floor().with_collider(ground));
        let cube = bench.put(cube_at(0.0, 0.6, 0.0).with_collider(cube));
        assert_eq!(bench.run(1.0).len(), usize::from(meet));
        assert_eq!(bench.of(cube).position.y > 0.49, meet);
    }
}

#[test]
fn a_new_mask_lets_a_resting_body_through_and_the_old_one_catches_it_again() {
    let mut bench = Bench::new();
    let (ground, cube) = (bench.put(floor()), bench.put(cube_at(0.0, 0.5, 0.0)));
    bench.run(3.0);
    bench.set_collider(ground, on(1, 0)).unwrap();
    bench.tick();
    assert_eq!(bench.collisions()[0].kind, CollisionKind::Ended);
    assert_near(bench.of(cube).velocity.y, -G * DT, 1e-3);
    bench.set_collider(ground, Collider::default()).unwrap();
    assert_eq!(bench.run(1.0)[0].kind, CollisionKind::Started);
    assert_close(bench.of(cube).position, Vec3::Y * 0.5, 1e-3);
}
