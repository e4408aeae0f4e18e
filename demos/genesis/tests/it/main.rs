//! The rules, on a small dish with no window.

use std::collections::BTreeSet;

use genesis::{Cell, Dish, Genes, Grid};
use windback::content::MemorySource;
use windback::input::RawEvent;
use windback::prelude::*;
use windback::testing::Exactness;

const GRID: Grid = Grid { columns: 24, rows: 16 };
/// Those under which the rules are Conway's for 64 generations.
const PLAIN: Genes = Genes { hue: 0.5, size: 0.5, resilience: 0.0, mutation: 0.0, vitality: 1.0 };
const BLOCK: [[usize; 2]; 4] = [[4, 4], [5, 4], [4, 5], [5, 5]];

/// The demo's own scene, with a small dish that has a generation in each tick.
fn app() -> App {
    let scene = include_str!("../../../../assets/genesis.scene.ron");
    let small = scene.replace("(columns: 128, rows: 60)", "(columns: 24, rows: 16), speed: 60");
    assert_ne!(scene, small);
    let mut app = genesis::app();
    app.plugin(ContentPlugin::new(MemorySource::new().with("genesis.scene.ron", small)));
    app
}

fn steps(game: &mut Game, count: usize) {
    (0..count).for_each(|_| game.step().unwrap());
    assert_eq!(game.faults(), [""; 0]);
}

fn tap(game: &mut Game, key: Key) {
    for pressed in [true, false] {
        game.input(&RawEvent::Key { key, pressed });
    }
    steps(game, 2);
}

fn dish(game: &Game) -> &Dish {
    game.simulation().aspect(game.simulation().find_id("dish").unwrap()).unwrap()
}

fn living(game: &Game) -> Vec<Cell> {
    game.simulation().read::<&Cell>().iter().filter(|cell| cell.is_alive).copied().collect()
}

fn places(game: &Game) -> BTreeSet<[usize; 2]> {
    living(game).iter().map(|cell| [cell.site % GRID.columns, cell.site / GRID.columns]).collect()
}

/// A game with just these cells.
fn planted(places: impl IntoIterator<Item = [usize; 2]>, genes: Genes) -> Game {
    let mut game = app().build().unwrap();
    let world = game.simulation_mut();
    let seeded: Vec<_> = world.read_filtered::<Entity, With<Cell>>().iter().collect();
    seeded.into_iter().for_each(|node| world.despawn(node).unwrap());
    for [x, y] in places {
        Cell::bear(world, GRID, y * GRID.columns + x, genes, None).unwrap();
    }
    game
}

fn every_place() -> impl Iterator<Item = [usize; 2]> {
    (0..GRID.columns).flat_map(|x| (0..GRID.rows).map(move |y| [x, y]))
}

#[test]
fn plain_cells_follow_conways_rules_round_the_edges_too() {
    let mut rng = Rng::new(5);
    let mut twin: BTreeSet<_> = every_place().filter(|_| rng.chance(0.35)).collect();
    let mut game = planted(twin.clone(), PLAIN);
    for _ in 0..20 {
        let is_near = |a: usize, b: usize, span: usize| [0, 1, span - 1].contains(&a.abs_diff(b));
        let next = every_place().filter(|&[x, y]| {
            let about = twin.iter().filter(|it| is_near(it[0], x, 24) && is_near(it[1], y, 16));
            matches!((about.count(), twin.contains(&[x, y])), (3, _) | (4, true))
        });
        twin = next.collect();
        steps(&mut game, 1);
        assert_eq!((places(&game), dish(&game).population), (twin.clone(), twin.len()));
    }
    assert!(!twin.is_empty() && living(&game).iter().all(|cell| cell.genes == PLAIN));
}

#[test]
fn vitality_sets_when_a_cell_dies_of_age_and_resilience_spares_some_of_the_lonely() {
    let mut game = planted(BLOCK, Genes { vitality: 0.0, ..PLAIN });
    steps(&mut game, 3);
    assert_eq!(places(&game), BLOCK.into());
    steps(&mut game, 1);
    assert_eq!(places(&game), [].into());

    // 96 cells with no neighbour, and a chance of 0.3 each: 29, give or take 4.5.
    let lonely = every_place().filter(|[x, y]| x % 2 == 0 && y % 2 == 0);
    let mut game = planted(lonely, Genes { resilience: 1.0, ..PLAIN });
    steps(&mut game, 1);
    assert!((15..43).contains(&living(&game).len()), "{}", living(&game).len());
}

#[test]
fn a_child_has_its_parents_genes_most_often_a_large_ones_and_strays_by_its_mutation_rate() {
    let mut rng = Rng::new(1);
    let parents =
        [(0.1, 1.0), (0.2, 0.0), (0.3, 0.0)].map(|(hue, size)| Genes { hue, size, ..PLAIN });
    let hues: Vec<_> = (0..7000).map(|_| Genes::child_of(parents, &mut rng).hue).collect();
    for (hue, expected) in [(0.1, 3000), (0.2, 2000), (0.3, 2000)] {
        assert!(hues.iter().filter(|&&it| it == hue).count().abs_diff(expected) < 150);
    }
    for mutation in [0.2, 1.0] {
        let children =
            (0..2000).map(|_| Genes::child_of([Genes { mutation, ..PLAIN }; 3], &mut rng));
        let furthest = children.map(|it| (it.size - 0.5).abs()).fold(0.0, f32::max);
        assert!((0.08..=0.1).contains(&(furthest / mutation)), "{furthest}");
    }
}

#[test]
fn it_reseeds_under_a_fade_when_life_dies_out_stands_still_or_goes_round() {
    let blinkers = (0..12).flat_map(|it| (0..3).map(move |x| [it % 4 * 6 + x, it / 4 * 5 + 1]));
    let glider = vec![[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]];
    for (cells, due) in [(vec![], 1), (BLOCK.into(), 25), (blinkers.collect(), 26), (glider, 25)] {
        let mut game = planted(cells, PLAIN);
        steps(&mut game, due - 1);
        assert!(!game.simulation_mut().fade().is_running());
        steps(&mut game, 1);
        assert!(game.simulation_mut().fade().is_running());
        steps(&mut game, 29);
        assert!(game.simulation_mut().fade().is_covered());
        assert!(dish(&game).generation == 0 && living(&game).len() > 40);
    }
}

#[test]
fn the_keys_pause_step_and_set_the_speed() {
    let mut game = app().build().unwrap();
    tap(&mut game, Key::Space);
    steps(&mut game, 5);
    assert_eq!(dish(&game).generation, 0);
    tap(&mut game, Key::ArrowRight);
    tap(&mut game, Key::ArrowDown);
    assert_eq!(dish(&game).generation, 1);
    tap(&mut game, Key::Space);
    steps(&mut game, 18);
    assert_eq!(dish(&game).generation, 11, "a third of a second at 30 a second");
}

#[test]
fn a_drag_sows_one_lineage_along_its_way_the_card_tells_of_it_and_a_right_drag_clears_it() {
    let mut game = planted([], PLAIN);
    tap(&mut game, Key::Space);
    let point_at = |game: &mut Game, place: Vec2| {
        let position = game.with_plugin(|_: &mut RenderPlugin, world| {
            Viewports::of(world).panes()[0].project(place.extend(0.0))
        });
        game.input(&RawEvent::CursorMoved { position: position.flatten().unwrap() });
    };
    let drag = |game: &mut Game, button| {
        for (x, pressed) in [(-8.0, true), (8.0, false)] {
            point_at(game, Vec2::new(x, 3.0));
            game.input(&RawEvent::MouseButton { button, pressed });
        }
        steps(game, 2);
    };

    drag(&mut game, MouseButton::Left);
    let cells = living(&game);
    assert!(cells.len() > 25 && cells.len() == dish(&game).population);
    for cell in &cells {
        let (place, kin) = (GRID.place_of(cell.site), (cell.genes.hue - cells[0].genes.hue).abs());
        assert!(place.x.abs() < 11.0 && (place.y - 3.0).abs() < 3.0 && kin.min(1.0 - kin) < 0.06);
    }
    point_at(&mut game, GRID.place_of(cells[0].site));
    steps(&mut game, 2);
    let shown = game.presentation();
    let bar = shown.get::<ProgressBar>(shown.find_id("vitality").unwrap()).unwrap();
    assert_eq!(bar.value, cells[0].genes.vitality);

    drag(&mut game, MouseButton::Right);
    assert_eq!((living(&game).len(), dish(&game).population), (0, 0));
    let shown = game.presentation();
    assert!(shown.has::<Inactive>(shown.find_id("card").unwrap()), "its cell has gone");
    steps(&mut game, 182);
    assert!(game.simulation().read::<&Cell>().is_empty(), "the dead fade within three seconds");
}

#[test]
fn a_played_run_goes_the_same_way_after_a_snapshot_a_rewind_or_a_replay() -> Result {
    Exactness::new(app)
        .keys([Key::Space, Key::ArrowRight, Key::ArrowDown, Key::R])
        .ticks(70)
        .check()
}

#[test]
fn the_dish_lies_along_the_window_whichever_way_that_is_longer() {
    let mut game = app().build().unwrap();
    for size in [Vec2::new(500.0, 1000.0), Vec2::new(1000.0, 560.0)] {
        game.input(&RawEvent::Resized { size });
        steps(&mut game, 2);
        let corners = game.with_plugin(|_: &mut RenderPlugin, world| {
            let viewports = Viewports::of(world);
            [-1.0, 1.0].map(|way| viewports.panes()[0].project(Vec3::new(64.0, 30.0, 0.0) * way))
        });
        let [from, to] = corners.unwrap().map(Option::unwrap);
        let filled = (to - from).abs() / size;
        assert!(filled.min_element() > 0.78 && filled.max_element() < 1.0, "{filled}");
    }
}
