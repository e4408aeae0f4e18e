//! The counters, and the genes of the cell under the pointer.

use windback::prelude::*;
use windback::ui::Align;

use crate::{Cell, Dish};

/// How far from the pointer a cell may be and still be the one that is meant, in sites.
const NEAR: f32 = 1.5;

#[derive(Reflect, Clone, Default)]
pub(crate) struct Hud {
    dish: Entity,
    generation: Entity,
    population: Entity,
    speed: Entity,
    /// The panel of genes.
    card: Entity,
    age: Entity,
    /// The bars for hue, size, resilience, mutation and vitality.
    genes: [Entity; 5],
    /// Marks the cell that the card is about.
    ring: Entity,
}

impl Aspect for Hud {
    fn update(&mut self, cx: &mut Context) -> Result {
        let &Dish { grid, speed, is_paused, generation, population, .. } =
            cx.world().aspect(self.dish)?;
        let pace = if cx.singleton::<Rewind>()?.is_rewinding() {
            "Rewinding".into()
        } else if is_paused {
            format!("Paused at {speed} a second")
        } else {
            format!("{speed} a second")
        };
        cx.get_mut_at::<Label>(self.generation)?.text = format!("Generation {generation}");
        cx.get_mut_at::<Label>(self.population)?.text = format!("Population {population}");
        cx.get_mut_at::<Label>(self.speed)?.text = pace;

        let point = cx.singleton::<Picking>()?.hovered().map(|hover| hover.point.truncate());
        let nearest = point.and_then(|point| {
            let distance = |cell: &Cell| grid.place_of(cell.site).distance(point);
            let cells = cx.simulation().read::<&Cell>().iter();
            let near = cells.filter(|cell| cell.is_alive && distance(cell) < NEAR);
            near.min_by(|a, b| distance(a).total_cmp(&distance(b))).copied()
        });
        // While the dish runs, cells come and go too fast to read, so the last one stays.
        if nearest.is_some() || point.is_none() || is_paused {
            cx.world_mut().set_active(self.card, nearest.is_some())?;
        }
        cx.world_mut().set_active(self.ring, nearest.is_some())?;
        let Some(Cell { site, genes, age, .. }) = nearest else { return Ok(()) };

        cx.get_mut_at::<Transform>(self.ring)?.set_xy(grid.place_of(site));
        // The card makes way for the pointer.
        let &Screen { size, pointer, .. } = cx.singleton()?;
        let is_in_its_corner = pointer.is_some_and(|it| it.cmpgt(size.as_vec2() / 2.0).all());
        cx.get_mut_at::<Layout>(self.card)?.align_self = is_in_its_corner.then_some(Align::Start);
        cx.get_mut_at::<Label>(self.age)?.text = format!("Age {age} of {}", genes.lifespan());
        let color = Color::hsv(genes.hue, 0.65, 1.0);
        let values = [genes.hue, genes.size, genes.resilience, genes.mutation, genes.vitality];
        for (bar, value) in self.genes.into_iter().zip(values) {
            let bar = cx.get_mut_at::<ProgressBar>(bar)?;
            (bar.value, bar.color) = (value, Some(color));
        }
        Ok(())
    }
}
