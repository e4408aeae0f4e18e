use windback_ecs::{Changed, Cursor, Entity, World};

#[test]
fn a_cursor_agrees_with_the_world_through_moves_growth_and_despawning() {
    let mut world = World::new();
    let mut entities: Vec<_> = (0..40_u32).map(|number| world.spawn((number,))).collect();
    let mut cursor = Cursor::new(&mut world, Entity::NONE);
    assert_eq!(cursor.get::<u32>(), None);
    for turn in 0..400 {
        let entity = entities[turn * 7 % entities.len()];
        cursor.move_to(entity);
        for round in 0..2 {
            let expected = cursor.world().get::<u32>(entity).map(|number| number + 1);
            cursor.get_mut::<u32>().into_iter().for_each(|number| *number += 1);
            assert_eq!(cursor.world().get(entity), expected.as_ref());
            assert_eq!(cursor.get::<String>(), cursor.world().get(entity));
            match (turn + round) % 11 {
                0 => _ = cursor.world_mut().insert(entity, turn.to_string()),
                3 => _ = cursor.world_mut().remove::<String>(entity),
                5 => entities.push(cursor.world_mut().spawn((0_u32,))),
                8 if turn % 3 == 0 => _ = cursor.world_mut().despawn(entity),
                _ => {}
            }
        }
    }
}

#[test]
fn a_cursor_marks_just_what_it_writes_and_reaches_more_types_than_it_remembers() {
    let mut world = World::new();
    let [a, b] = [(); 2].map(|()| world.spawn((1_u8, 2_u16, 3_u32, 4_u64, 5_i8, 6_i16, 7_i32)));
    let seen = world.advance_tick();
    let mut cursor = Cursor::new(&mut world, a);
    for entity in [a, b] {
        cursor.move_to(entity);
        let narrow = (cursor.get(), cursor.get(), cursor.get(), cursor.get());
        assert_eq!(narrow, (Some(&1_u8), Some(&2_u16), Some(&3_u32), Some(&4_u64)));
        assert_eq!(
            (cursor.get(), cursor.get(), cursor.get()),
            (Some(&5_i8), Some(&6_i16), Some(&7))
        );
    }
    *cursor.get_mut::<i32>().unwrap() = 8;
    drop(cursor);
    let changed = world.read_filtered::<(Entity, &i32), Changed<i32>>().since(seen);
    assert_eq!(changed.iter().collect::<Vec<_>>(), [(b, &8)]);
}

#[test]
fn runs_of_writes_are_marked_before_the_world_is_looked_at() {
    let mut world = World::new();
    let mut spawn = |n: u32| match n {
        ..200 => world.spawn((n, 0_u8, 0_u16, 0_u64, 0_i8, 0_i16, 0_i32)),
        _ => world.spawn((n,)),
    };
    let entities: Vec<_> = (0..300).map(&mut spawn).collect();
    let scattered = (0..150).map(|n| n * 7 % 300).collect();
    let runs = (60..140).chain([139, 138, 5]).chain(190..210).collect();
    let orders: [Vec<usize>; 4] = [(0..300).collect(), (0..299).rev().collect(), scattered, runs];
    for (order, asks_for_more) in orders.iter().flat_map(|it| [(it, false), (it, true)]) {
        let seen = world.advance_tick();
        let mut cursor = Cursor::new(&mut world, Entity::NONE);
        for &index in order {
            cursor.move_to(entities[index]);
            if asks_for_more {
                _ = (cursor.get::<u8>(), cursor.get::<u16>(), cursor.get::<u64>());
                _ = (cursor.get::<i8>(), cursor.get::<i16>(), cursor.get::<i32>());
            }
            cursor.get_mut::<u32>().unwrap();
        }
        let changed = cursor.world().read_filtered::<&u32, Changed<u32>>().since(seen);
        let expected = (0..300).filter(|&n| order.contains(&(n as usize)));
        assert!(changed.iter().copied().eq(expected));
        assert_eq!(cursor.world().read_filtered::<&i32, Changed<i32>>().since(seen).count(), 0);
    }
}

#[test]
fn a_cursor_sees_a_singleton_that_is_written_replaced_or_removed() {
    let mut world = World::new();
    world.insert_singleton(1_u32);
    let mut cursor = Cursor::new(&mut world, Entity::NONE);
    assert_eq!([cursor.singleton(), cursor.singleton()], [Some(&1_u32); 2]);
    *cursor.singleton_mut::<u32>().unwrap() = 2;
    assert_eq!(cursor.singleton(), Some(&2_u32));
    cursor.world_mut().insert_singleton(3_u32);
    assert_eq!(cursor.singleton(), Some(&3_u32));
    cursor.world_mut().remove_singleton::<u32>();
    assert_eq!(cursor.singleton::<u32>(), None);
}
