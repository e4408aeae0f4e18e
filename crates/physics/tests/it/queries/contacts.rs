//! The contacts of one body.

use windback_physics::{BodyId, ContactPoint, Error, Quat, Vec3};

use crate::bench::{Bench, DT, G, assert_close, assert_near, ball, cube_at, floor, weighing};

fn contacts(bench: &Bench, body: BodyId) -> Vec<ContactPoint> {
    let mut contacts = Vec::new();
    bench.contacts(body, &mut contacts).unwrap();
    contacts
}

fn push(contacts: &[ContactPoint]) -> Vec3 {
    contacts.iter().map(|contact| contact.normal * contact.impulse).sum()
}

#[test]
fn contacts_carry_the_weight_from_both_sides_also_after_a_long_rest() {
    let mut bench = Bench::new();
    let ground = bench.put(floor().with_user_data(9));
    let top = bench.put(weighing(2.0, ball(0.5)).with_position(Vec3::Y * 1.5));
    // These put the pairs in different blocks.
    (0..100).for_each(|_| _ = bench.put(Default::default()));
    let cube = bench.put(cube_at(0.0, 0.5, 0.0));
    for seconds in [0.3, 3.0] {
        bench.run(seconds);
        let all = contacts(&bench, cube);
        let (below, above) = all.split_at(4);
        for contact in below {
            assert_eq!((contact.other, contact.user_data), (ground, 9));
            assert_close(contact.point.abs(), Vec3::new(0.5, 0.0, 0.5), 2e-3);
        }
        assert_close(push(below), Vec3::Y * 3.0 * G * DT, 0.01);
        assert_eq!(above.iter().map(|it| it.other).collect::<Vec<_>>(), [top]);
        assert_close(above[0].point, Vec3::Y, 2e-3);
        assert_close(push(above), Vec3::Y * -2.0 * G * DT, 0.01);
        assert_eq!(push(&contacts(&bench, ground)), -push(below));
    }
    bench.set_pose(top, Vec3::Y * 9.0, Quat::IDENTITY).unwrap();
    assert_eq!(contacts(&bench, cube).len(), 4);
    bench.remove(cube).unwrap();
    assert_eq!(contacts(&bench, ground), []);
    assert_eq!(bench.contacts(cube, &mut Vec::new()), Err(Error::StaleBody(cube)));
}

#[test]
fn two_balls_touch_on_the_line_between_them() {
    let mut bench = Bench::with_floor();
    bench.put(ball(0.5).with_position(Vec3::Y * 0.5));
    let top = bench.put(weighing(1.0, ball(0.25)).with_position(Vec3::Y * 1.25));
    bench.run(0.3);
    let [contact] = contacts(&bench, top)[..] else { panic!("not one contact") };
    assert_close(contact.point, Vec3::Y, 2e-3);
    assert_close(contact.normal, Vec3::Y, 1e-4);
    assert_near(contact.impulse, G * DT, 0.01);
}
