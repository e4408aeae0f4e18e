//! Fills a world's canvas. Only what has changed is looked up again, and a frame in which nothing
//! has changed or moved leaves the canvas alone.

mod mirror;
mod ranks;
mod sheets;
mod tiles;

use std::sync::Arc;

use mirror::{Entry, Mirror};
use sheets::Sheets;
use windback_render::{Canvas, Place};

use super::sketch::Mark;
use super::{Order2d, Renderer2d, Sketch, Sprite};
use crate::content::{DrawList, TileMap};
use crate::drawings::NodeDrawings;
use crate::ecs::{Entity, World};
use crate::math::Shape2d;
use crate::render::CanvasSource;
use crate::scene::{Node, WorldTransform};

/// The renderer tracks `Inactive` and `WorldTransform`.
pub(super) fn track_removals(world: &mut World) {
    world.track_removals::<Sprite>();
    world.track_removals::<TileMap>();
    world.track_removals::<Shape2d>();
    world.track_removals::<Renderer2d>();
    world.track_removals::<Order2d>();
    world.track_removals::<Node>();
}

/// Which of the two worlds on a canvas something is in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Half {
    Simulation,
    Presentation,
}

#[derive(Default)]
pub(crate) struct Extractor {
    /// By their halves.
    mirrors: [Mirror; 2],
    sheets: Sheets,
    /// Each entry by its entity's index, in the order in which ties are drawn.
    order: Vec<(Half, u32)>,
    /// What it was made for: whether the presentation is shown, and how often each world was restored.
    occasion: (bool, [u64; 2]),
    had_sketch: bool,
    awaits_sketch: bool,
}

impl Extractor {
    /// Whether something is left out until its resources have loaded.
    pub(crate) fn is_loading(&self) -> bool {
        self.awaits_sketch || self.mirrors.iter().any(Mirror::is_waiting)
    }

    pub(crate) fn extract(&mut self, canvas: &mut Canvas, source: CanvasSource<'_>) {
        let _span = tracing::trace_span!("extract 2D").entered();
        let restores = [source.simulation.restore_count(), source.presentation.restore_count()];
        let occasion = (source.is_shown, restores);
        let mut is_stale = self.occasion != occasion || self.sheets.are_outdated(source.resources);
        if is_stale {
            *self = Self { occasion, sheets: self.sheets.emptied(), ..Self::default() };
        }
        let mut is_reordered = false;
        for (mirror, half) in
            self.mirrors.iter_mut().zip(Half::BOTH).take(1 + usize::from(source.is_shown))
        {
            let news = mirror.update(source, half, drawings(source, half), &mut self.sheets);
            is_stale |= news.is_stale || news.is_reordered;
            is_reordered |= news.is_reordered;
            self.order.extend(news.unlisted.into_iter().map(|index| (half, index)));
        }
        if is_reordered {
            let mirrors = &mut self.mirrors;
            self.order.retain(|&(half, index)| mirrors[half as usize].stays_listed(index));
            self.order.sort_by_key(|&(half, index)| mirrors[half as usize].rank(half, index));
        }
        let sketch = source.presentation.singleton::<Sketch>().filter(|_| source.is_shown);
        let marks = sketch.map_or(&[][..], |it| &it.marks);
        let had_sketch = std::mem::replace(&mut self.had_sketch, !marks.is_empty());
        if is_stale || had_sketch || self.had_sketch {
            canvas.clear();
            self.state_nodes(canvas, source);
            self.state_marks(canvas, source, marks);
            self.sheets.sweep();
        }
    }

    fn state_nodes(&mut self, canvas: &mut Canvas, source: CanvasSource<'_>) {
        let simulated = source.simulation.read::<&WorldTransform>();
        let shown = source.presentation.read::<&WorldTransform>();
        let shapes = Half::BOTH.map(|half| half.of(source).read::<(&Shape2d, &Renderer2d)>());
        // A figure's parts come in a row, and share the very same number.
        let mut last = (Entity::NONE, None);
        for &(half, index) in &self.order {
            let mirror = &self.mirrors[half as usize];
            let Some(Entry { entity, stacking, sprite, has_more }) = mirror.entry(index) else {
                continue;
            };
            let place = match half {
                Half::Simulation => {
                    simulated.get(*entity).map(|it| Place::new(source.simulation.drawn_2d(it)))
                }
                Half::Presentation => shown.get(*entity).map(|it| Place::from(*it.affine())),
            };
            let Some(mut place) = place else { continue };
            (place.layer, place.z) = (stacking.layer, stacking.z.into());
            if let Some((figure, offset)) = stacking.figure {
                if figure == *entity && last.0 != figure {
                    last = (figure, Some(place.transform.translation.y));
                } else if last.0 != figure {
                    let slid = simulated.get(figure).map(|it| source.simulation.drawn(it));
                    let pose = slid.or_else(|| Some(*shown.get(figure)?.affine()));
                    last = (figure, pose.map(|it| it.translation.y));
                }
                place.sort_y = last.1.map(|y| y + offset);
            }
            if *has_more {
                if let Some(tiles) = mirror.tiles_of(*entity) {
                    tiles.state(canvas, place, &mut self.sheets);
                }
                let parts = shapes[half as usize].get(*entity);
                if let Some((shape, renderer)) = parts.filter(|(_, renderer)| renderer.visible) {
                    canvas.shape(shape, &renderer.paint(), place);
                }
            }
            if let Some(look) = sprite {
                self.sheets.state(canvas, look, place);
            }
            if *has_more {
                mirror.drawings_of(*entity).for_each(|list| canvas.list(list, place));
            }
        }
    }

    fn state_marks(
        &mut self,
        canvas: &mut Canvas,
        source: CanvasSource<'_>,
        marks: &[(Mark, Place)],
    ) {
        self.awaits_sketch = false;
        for (mark, place) in marks {
            match mark {
                Mark::Shape(shape, paint) => canvas.shape(shape, paint, *place),
                Mark::Sprite(sprite) if !sprite.visible => {}
                Mark::Sprite(sprite) => {
                    match self.sheets.look(source, sprite, None, &|| "Sketch".into()) {
                        Some(look) => self.sheets.state(canvas, &look, *place),
                        None => self.awaits_sketch = true,
                    }
                }
            }
        }
    }
}

impl Half {
    const BOTH: [Self; 2] = [Self::Simulation, Self::Presentation];

    fn of(self, source: CanvasSource<'_>) -> &World {
        match self {
            Self::Simulation => source.simulation,
            Self::Presentation => source.presentation,
        }
    }
}

/// The lists on the nodes of one half, such as their text.
fn drawings(
    source: CanvasSource<'_>,
    half: Half,
) -> impl Iterator<Item = (Entity, &Arc<DrawList>)> + Clone {
    let world = (half == Half::Simulation).then_some(source.name);
    let all = source.presentation.singleton::<NodeDrawings>().into_iter().flat_map(|it| &it.0);
    let own = all.filter(move |it| it.world.as_deref() == world && source.is_on_canvas(it));
    own.map(|it| (it.node, &it.list))
}
