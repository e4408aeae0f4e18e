//! Lays the lines and the graph out, on whole physical pixels. Lengths here are logical ones.

use std::mem::take;

use windback_ui::text::{Pen, TextLayout, TextStyle};

use super::meter::FRAMES;
use super::{Line, Statistics};
use crate::Overlay;
use crate::content::{Brush, DrawList};
use crate::ecs::World;
use crate::math::{Color, Vec2};
use crate::render::Screen;
use crate::text::typesetter;

const TEXT_SIZE: f32 = 12.0;
const ROW: f32 = 17.0;
const MARGIN: f32 = 8.0;
const PADDING: f32 = 10.0;
const GRAPH: Vec2 = Vec2::new(240.0, 44.0);
/// A frame at 60 a second, which the graph marks.
const BUDGET: f32 = 1.0 / 60.0;

/// The lines as they were last laid out. The presentation has this singleton while they are shown.
#[derive(Default)]
pub(super) struct Panel(Vec<(Line, [TextLayout; 2])>);

impl Panel {
    pub(super) fn put_away(world: &mut World) {
        if world.remove_singleton::<Self>().is_some() {
            layer(world).clear();
        }
    }

    pub(super) fn draw(world: &mut World, statistics: &Statistics) {
        let Some(&Screen { size, scale_factor: scale, .. }) = world.singleton() else { return };
        let Self(mut earlier) = world.remove_singleton().unwrap_or_default();
        let mut list = take(layer(world));
        list.clear();

        let (typesetter, style) = (typesetter(world), TextStyle::new(TEXT_SIZE));
        let rows: Vec<_> = (statistics.measured.iter().chain(&statistics.added))
            .map(|line| {
                let kept = earlier.extract_if(.., |(known, _)| known == line).next();
                kept.unwrap_or_else(|| {
                    (line.clone(), [&line.0, &line.1].map(|it| typesetter.layout(it, &style, None)))
                })
            })
            .collect();
        let height_of = |texts: &[TextLayout; 2]| ROW * texts[1].line_count().max(1) as f32;
        let widths = rows.iter().map(|(_, [label, value])| label.size().x + ROW + value.size().x);
        let width = widths.fold(GRAPH.x, f32::max);
        let height = rows.iter().map(|(_, texts)| height_of(texts)).sum::<f32>() + GRAPH.y + 6.0;

        let left = (size.x as f32 / scale - MARGIN - PADDING - width).max(PADDING);
        let corner = Vec2::new(left, MARGIN + PADDING);
        let mut fill = |from: Vec2, to: Vec2, color| {
            let [from, to] = [from, to].map(|it| ((corner + it) * scale).round());
            list.rectangle(&Brush::default(), [from, to.max(from + 1.0)], [Vec2::ZERO; 2], color);
        };
        let whole = Vec2::new(width, height);
        fill(Vec2::splat(-PADDING), whole + PADDING, Color::from_srgb8([16, 18, 26, 255]));
        draw_graph(&mut fill, &statistics.frame_times, whole);

        let mut y = 0.0;
        for (_, texts @ [label, value]) in &rows {
            let muted = Color::from_srgb8([160, 170, 188, 255]);
            for (text, x, color) in
                [(label, 0.0, muted), (value, width - value.size().x, Color::WHITE)]
            {
                let origin = ((corner + Vec2::new(x, y)) * scale).round();
                typesetter.draw(&mut list, text, &Pen::new(origin, scale).with_color(color));
            }
            y += height_of(texts);
        }
        typesetter.settle(&mut list);
        *layer(world) = list;
        world.insert_singleton(Self(rows));
    }
}

/// One bar for each frame, up from the bottom of the panel, whose far corner is `end`.
fn draw_graph(fill: &mut impl FnMut(Vec2, Vec2, Color), times: &[f32], end: Vec2) {
    fill(Vec2::new(0.0, end.y - GRAPH.y), end, Color::from_srgb8([34, 38, 50, 255]));
    // The top is twice the mean frame, in whole budgets, so a hitch is cut off and hides no detail.
    let mean = times.iter().sum::<f32>() / times.len().max(1) as f32;
    let top = (mean / BUDGET).round().max(1.0) * 2.0 * BUDGET;
    let level = |seconds: f32| end.y - GRAPH.y * (seconds / top).min(1.0);
    let bar = end.x / FRAMES as f32;
    for (age, &seconds) in times.iter().rev().enumerate() {
        let color = match seconds / BUDGET {
            ..1.2 => [92, 200, 140, 255],
            1.2..2.2 => [235, 190, 80, 255],
            _ => [235, 100, 90, 255],
        };
        let right = end.x - age as f32 * bar;
        let from = Vec2::new(right - bar, level(seconds).min(end.y - 1.0));
        fill(from, Vec2::new(right, end.y), Color::from_srgb8(color));
    }
    let mark = level(BUDGET);
    fill(Vec2::new(0.0, mark), Vec2::new(end.x, mark), Color::rgba(1.0, 1.0, 1.0, 0.5));
}

fn layer(world: &mut World) -> &mut DrawList {
    if world.singleton::<Overlay>().is_none() {
        world.insert_singleton(Overlay::default());
    }
    let overlay = world.singleton_mut::<Overlay>().expect("it has just been inserted");
    overlay.layer(Overlay::STATISTICS)
}
