//! The rules, and what the player does to the cells.

use windback::prelude::*;

use crate::cell::Growth;
use crate::watch::Watch;
use crate::{Cell, Genes, Grid};

/// In generations a second.
const SPEEDS: [u32; 7] = [1, 2, 4, 8, 15, 30, 60];
/// The radius that the pointer sows, in sites. It clears three times as far.
const BRUSH: f32 = 2.6;

/// Runs the generations. Its node is the pickable lid that lies over the cells.
#[derive(Reflect, Clone, Debug)]
pub struct Dish {
    /// Where cells can live.
    pub grid: Grid,
    /// Generations a second.
    pub speed: u32,
    /// Cells still grow and are sown meanwhile, but no generation passes by itself.
    pub is_paused: bool,
    /// How many have passed since it was seeded.
    pub generation: u32,
    /// How many cells are alive.
    pub population: usize,
    /// How much of the way to the next generation it has come.
    due: f32,
    /// The lineage that the pointer sows.
    sown: Genes,
    watch: Watch,
}

impl Default for Dish {
    fn default() -> Self {
        let (grid, sown, watch) = Default::default();
        Self {
            grid,
            speed: 8,
            is_paused: false,
            generation: 0,
            population: 0,
            due: 0.0,
            sown,
            watch,
        }
    }
}

impl Aspect for Dish {
    fn interface(interface: &mut Interface<Self>) {
        interface
            .requires::<Pickable>()
            .on(POINTER_PRESSED, |dish, cx, pick| {
                let rng = cx.rng()?;
                dish.sown = Genes::founder(rng.next_f32(), rng);
                dish.brush(cx, pick)
            })
            .on(DRAG_MOVED, Self::brush)
            .on(FADED_OUT, |dish, cx, ()| dish.seed(cx));
    }

    fn start(&mut self, cx: &mut Context) -> Result {
        self.seed(cx)
    }

    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let is_stepped = cx.action("step").pressed();
        self.is_paused = is_stepped || self.is_paused != cx.action("pause").pressed();
        if cx.action("faster").pressed() {
            self.speed = SPEEDS.into_iter().find(|&it| it > self.speed).unwrap_or(self.speed);
        }
        if cx.action("slower").pressed() {
            self.speed = SPEEDS.into_iter().rfind(|&it| it < self.speed).unwrap_or(self.speed);
        }
        // Cells must grow within a generation or so, or a fast dish would show none of them whole.
        cx.singleton_mut::<Growth>()?.0 = (self.speed as f32 * 0.75).clamp(4.0, 30.0);
        if !self.is_paused {
            self.due += self.speed as f32 * cx.dt();
        }
        let mut is_over = cx.action("reseed").pressed();
        if is_stepped || self.due >= 1.0 {
            self.due = self.due.fract();
            self.next_generation(cx)?;
            is_over |= self.population == 0 || self.watch.is_stagnant();
        }
        if is_over {
            cx.fade().color(Color::srgb(0.02, 0.03, 0.05)).seconds(0.5, 0.7).dip();
        }
        Ok(())
    }
}

impl Dish {
    /// Conway's rules, bent by the genes: a cell is born of three neighbours, and lives on with two
    /// or three until it is old. With any other number it needs luck.
    fn next_generation(&mut self, cx: &mut Context) -> Result {
        let (grid, sites, mut rng) = (self.grid, self.sites(cx.world()), cx.rng()?.fork());
        let living = |site: usize| sites[site].map(|(_, cell)| cell).filter(|cell| cell.is_alive);
        let mut crowds = vec![0_u8; sites.len()];
        for site in (0..sites.len()).filter(|&site| living(site).is_some()) {
            grid.neighbours(site).into_iter().for_each(|near| crowds[near] += 1);
        }

        let (world, mut alive) = (cx.world_mut(), vec![false; sites.len()]);
        for (site, crowd) in crowds.into_iter().enumerate() {
            let node = sites[site].map(|(node, _)| node);
            if let Some(cell) = living(site).and(node).and_then(|it| world.get_mut::<Cell>(it)) {
                cell.age += 1;
                cell.is_alive = cell.age < cell.genes.lifespan()
                    && (matches!(crowd, 2 | 3) || rng.chance(cell.genes.hardiness()));
                alive[site] = cell.is_alive;
            } else if crowd == 3 {
                let mut near = grid.neighbours(site).into_iter().filter_map(living);
                let parents = [(); 3].map(|()| near.next().unwrap_or_default().genes);
                Cell::bear(world, grid, site, Genes::child_of(parents, &mut rng), node)?;
                alive[site] = true;
            }
        }
        self.generation += 1;
        self.population = alive.iter().filter(|&&it| it).count();
        self.watch.see(&alive);
        Ok(())
    }

    /// Starts afresh, with a colony of its own lineage in each part of the dish.
    fn seed(&mut self, cx: &mut Context) -> Result {
        let (mut rng, world) = (cx.rng()?.fork(), cx.world_mut());
        let old: Vec<_> = world.read_filtered::<Entity, With<Cell>>().iter().collect();
        old.into_iter().try_for_each(|node| world.despawn(node))?;
        self.generation = 0;

        let size = self.grid.size();
        let plots = (size / 20.0).round().max(Vec2::ONE);
        let mut hue = rng.next_f32();
        for plot in 0..(plots.x * plots.y) as usize {
            let corner = Vec2::new(plot as f32 % plots.x, (plot as f32 / plots.x).floor());
            let within = Vec2::new(rng.range(0.35..0.65), rng.range(0.35..0.65));
            let middle = ((corner + within) / plots - 0.5) * size;
            // By the golden ratio, so that neighbours are far apart in colour.
            hue += 0.618;
            let founder = Genes::founder(hue, &mut rng);
            let colony = self.grid.sites_near(middle, rng.range(7.5..11.0));
            self.sow(world, colony, founder, &mut rng)?;
        }
        Ok(())
    }

    /// The left button or a finger sows along the pointer's way, and any other button clears it.
    fn brush(&mut self, cx: &mut Context, pick: &Pick) -> Result {
        let is_sowing = pick.button == Some(MouseButton::Left);
        let radius = if is_sowing { BRUSH } else { BRUSH * 3.0 };
        let (grid, to, way) = (self.grid, pick.point.truncate(), pick.delta.truncate());
        let dabs = way.length().ceil().clamp(1.0, 500.0);
        let places = (0..dabs as usize).map(|dab| to - way * (dab as f32 / dabs));
        let mut swept: Vec<_> = places.flat_map(|place| grid.sites_near(place, radius)).collect();
        swept.sort_unstable();
        swept.dedup();
        if is_sowing {
            // What lay under the brush before has had its chance, so a slow stroke is no thicker.
            swept.retain(|&it| way == Vec2::ZERO || grid.place_of(it).distance(to - way) > radius);
            let mut rng = cx.rng()?.fork();
            return self.sow(cx.world_mut(), swept.into_iter(), self.sown, &mut rng);
        }
        let sites = self.sites(cx.world());
        for (node, _) in swept.into_iter().filter_map(|it| sites[it]).filter(|it| it.1.is_alive) {
            cx.get_mut_at::<Cell>(node)?.is_alive = false;
        }
        self.population = count_living(cx.world());
        Ok(())
    }

    /// Puts a founder's kin on about half of these sites.
    fn sow(
        &mut self,
        world: &mut World,
        chosen: impl Iterator<Item = usize>,
        founder: Genes,
        rng: &mut Rng,
    ) -> Result {
        let sites = self.sites(world);
        for site in chosen {
            if rng.chance(0.45) {
                let remains = sites[site].map(|(node, _)| node);
                Cell::bear(world, self.grid, site, founder.mutated(rng), remains)?;
            }
        }
        (self.population, self.watch) = (count_living(world), Watch::default());
        Ok(())
    }

    /// The cell on each site, alive or fading.
    fn sites(&self, world: &World) -> Vec<Option<(Entity, Cell)>> {
        let mut sites = vec![None; self.grid.sites()];
        for (node, cell) in world.read::<(Entity, &Cell)>().iter() {
            sites.get_mut(cell.site).into_iter().for_each(|site| *site = Some((node, *cell)));
        }
        sites
    }
}

fn count_living(world: &World) -> usize {
    world.read::<&Cell>().iter().filter(|cell| cell.is_alive).count()
}
