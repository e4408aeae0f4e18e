use windback_content::{Tile, TileMap};
use windback_math::{Affine3A, IVec2, Quat, Rng, UVec2, Vec2, Vec3};

fn room() -> TileMap {
    TileMap::from_rows(["###", "#", "~.é"], Vec2::new(2.0, 1.0))
        .with_tile('#', Tile::new(1).solid())
        .with_tile('~', Tile::animated("waves"))
        .with_tile('é', Tile::new("door"))
}

#[test]
fn the_last_row_is_at_the_bottom() {
    let map = room();
    assert_eq!((map.size(), map.bounds().1), (UVec2::new(3, 3), Vec2::new(6.0, 3.0)));
    assert_eq!(map.get(IVec2::new(2, 0)), Some(&Tile::new("door")));
    let solid = [(2, 2), (0, 1), (1, 1), (0, 0), (-1, 2), (0, 3)].map(|it| map.is_solid(it.into()));
    assert_eq!(solid, [true, true, false, false, false, false]);
    assert_eq!(map.validate(), Ok(()));
}

#[test]
fn cells_and_the_world_correspond_under_a_pose() {
    let turn = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
    let pose =
        Affine3A::from_scale_rotation_translation(Vec3::new(2.0, 2.0, 0.0), turn, Vec3::X * 10.0);
    // The middle is (3, 2.5), doubled and turned to (-5, 6).
    assert!(room().cell_to_world(&pose, IVec2::new(1, 2)).abs_diff_eq(Vec2::new(5.0, 6.0), 1e-5));
    assert_eq!(room().world_to_cell(&pose, Vec2::new(5.0, 6.0)), IVec2::new(1, 2));
    assert_eq!(room().world_to_cell(&pose, Vec2::new(10.5, -0.5)), IVec2::new(-1, -1));
}

#[test]
fn a_box_finds_the_tiles_that_it_touches_however_large_it_is() {
    let map = room();
    let found = |min, max| map.tiles_in(min, max).map(|it| it.0.to_array()).collect::<Vec<_>>();
    assert_eq!(found(Vec2::new(1.9, 0.5), Vec2::new(4.1, 1.5)), [[0, 0], [2, 0], [0, 1]]);
    assert_eq!(found(Vec2::NEG_INFINITY, Vec2::INFINITY).len(), 6);
    assert!(found(Vec2::NAN, Vec2::MAX).is_empty() && found(Vec2::ZERO, Vec2::NAN).is_empty());
}

#[test]
fn edits_agree_with_a_plain_grid_and_leave_copies_alone() {
    let (mut map, mut twin, mut rng) =
        (TileMap::new(UVec2::splat(6), Vec2::ONE), [['.'; 6]; 6], Rng::new(3));
    for _ in 0..300 {
        let mut pick = |count: f32| rng.range(0.0..count) as usize;
        let (x, y, symbol) = (pick(7.0), pick(7.0), ['#', '.', 'é', '水'][pick(4.0)]);
        let (before, old) = (map.clone(), twin);
        let cell = twin.get_mut(y).and_then(|row| row.get_mut(x)).map(|cell| *cell = symbol);
        assert_eq!(map.set(IVec2::new(x as i32, y as i32), symbol), cell.is_some());
        for (map, twin) in [(&map, twin), (&before, old)] {
            assert!(map.rows().rev().eq(twin.map(String::from_iter)));
        }
        assert!(map.changed_rows(&before).eq((twin != old).then_some(y as u32)));
    }
}

#[test]
fn an_edit_copies_one_row_of_a_large_map() {
    let mut map = TileMap::new(UVec2::splat(1000), Vec2::ONE);
    map.resize(map.size());
    let copy = map.clone();
    map.set(IVec2::new(500, 500), '#');
    assert_eq!(map.rows().zip(copy.rows()).filter(|(a, b)| !std::ptr::eq(*a, *b)).count(), 1);
}

#[test]
fn painting_adds_each_tile_to_the_legend_once() {
    let mut map = room();
    for (index, cell) in (0..200).zip([IVec2::new(2, 1), IVec2::ZERO].into_iter().cycle()) {
        assert!(map.paint(cell, &Tile::new(index / 2)));
        assert_eq!(map.get(cell), Some(&Tile::new(index / 2)));
    }
    assert!(!map.paint(IVec2::new(3, 0), &Tile::new(999)));
    assert_eq!((map.legend.len(), map.validate()), (103, Ok(())));

    map.resize(UVec2::new(2, 4));
    assert!(map.rows().take(3).eq(["..", "##", "# "]));
}
