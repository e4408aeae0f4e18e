//! An element's layout in taffy's terms, and in physical pixels.

use taffy::style_helpers::{
    FromLength, FromPercent, TaffyAuto, auto, fr, length, line, minmax, percent, repeat,
};
use taffy::{
    AlignContent, AlignItems, Display, FlexDirection, FlexWrap, GridPlacement,
    GridTemplateComponent, Line, RepetitionCount, Size, Style,
};
use windback_math::Vec2;

use super::{Align, Direction, Justify, Length, Track};
use crate::rect::{pixels, tame};
use crate::tree::Node;

/// The most columns or rows that can be named.
const MOST_TRACKS: u32 = 255;
/// So that a grid of them stays small, in physical pixels.
const LEAST_FITTED_TRACK: f32 = 8.0;

pub(super) fn style(node: &Node, parent: Option<&Node>) -> Style {
    let (layout, scale) = (&node.element.layout, node.inherited.scale);
    let gap = |gap: f32| length(pixels(gap, scale).max(0.0));
    // The least size of what has no children is part of its measure.
    let styled = if node.flow.is_empty() { Vec2::ZERO } else { node.least_size() };
    let least = |min: Length, size: Length, styled: f32| match (min, size) {
        (Length::Auto, Length::Auto) if styled > 0.0 => length(styled),
        (Length::Auto, _) if node.holds_scroll => length(0.0),
        // Its least size is applied as it is anchored.
        _ if node.is_anchored() => auto(),
        _ => dimension(min, scale),
    };
    let is_scrolled = parent.is_some_and(|parent| {
        let along = usize::from(parent.element.layout.direction == Direction::Column);
        parent.element.widget.scrolls()[along]
    });
    let place = |axis: usize| Line {
        start: layout
            .cell
            .map_or(GridPlacement::Auto, |cell| line(cell[axis].min(MOST_TRACKS) as i16 + 1)),
        end: GridPlacement::Span(layout.span[axis].clamp(1, MOST_TRACKS) as u16),
    };
    Style {
        display: if layout.is_grid() { Display::Grid } else { Display::Flex },
        size: Size {
            width: dimension(layout.width, scale),
            height: dimension(layout.height, scale),
        },
        min_size: Size {
            width: least(layout.min_width, layout.width, styled.x),
            height: least(layout.min_height, layout.height, styled.y),
        },
        max_size: Size {
            width: dimension(layout.max_width, scale),
            height: dimension(layout.max_height, scale),
        },
        aspect_ratio: layout.ratio(),
        margin: sides(layout.margin.pixels(scale)),
        padding: sides(node.padding()),
        gap: Size { width: gap(layout.gap), height: gap(layout.row_gap.unwrap_or(layout.gap)) },
        flex_direction: match layout.direction {
            Direction::Column => FlexDirection::Column,
            Direction::Row => FlexDirection::Row,
        },
        flex_wrap: if layout.wrap { FlexWrap::Wrap } else { FlexWrap::NoWrap },
        flex_grow: tame(layout.grow).max(0.0),
        flex_shrink: if is_scrolled { 0.0 } else { tame(layout.shrink).max(0.0) },
        align_items: align(layout.align),
        align_self: layout.align_self.map(align),
        align_content: AlignContent::START,
        justify_content: justify(layout.justify),
        grid_template_columns: match layout.columns.as_slice() {
            [] if layout.is_grid() => tracks(&[Track::Share(1.0)], scale),
            columns => tracks(columns, scale),
        },
        grid_template_rows: tracks(&layout.rows, scale),
        grid_column: place(0),
        grid_row: place(1),
        ..Style::default()
    }
}

fn dimension<T: FromLength + FromPercent + TaffyAuto>(size: Length, scale: f32) -> T {
    match size {
        Length::Auto => auto(),
        Length::Pixels(size) => length(pixels(size, scale).max(0.0)),
        Length::Percent(part) => percent(tame(part).max(0.0) / 100.0),
        Length::Fill => percent(1.0),
    }
}

fn sides<T: FromLength>([start, end]: [Vec2; 2]) -> taffy::Rect<T> {
    taffy::Rect {
        left: length(start.x),
        top: length(start.y),
        right: length(end.x),
        bottom: length(end.y),
    }
}

fn align(align: Align) -> AlignItems {
    match align {
        Align::Stretch => AlignItems::STRETCH,
        Align::Start => AlignItems::START,
        Align::Center => AlignItems::CENTER,
        Align::End => AlignItems::END,
    }
}

/// What does not fit overflows at the end, where it can be scrolled to.
fn justify(justify: Justify) -> AlignContent {
    match justify {
        Justify::Start => AlignContent::START,
        Justify::Center => AlignContent::SAFE_CENTER,
        Justify::End => AlignContent::SAFE_END,
        Justify::Between => AlignContent::SPACE_BETWEEN,
        Justify::Evenly => AlignContent::SPACE_EVENLY,
    }
}

fn tracks(tracks: &[Track], scale: f32) -> Vec<GridTemplateComponent<String>> {
    let single = GridTemplateComponent::Single;
    let convert = |track: &Track| match *track {
        Track::Auto => single(auto()),
        Track::Pixels(size) => single(length(pixels(size, scale).max(0.0))),
        Track::Percent(part) => single(percent(tame(part).max(0.0) / 100.0)),
        Track::Share(share) => single(minmax(length(0.0), fr(tame(share).max(0.0)))),
        Track::Fit(least) => {
            let track = minmax(length(pixels(least, scale).max(LEAST_FITTED_TRACK)), fr(1.0));
            match tracks.len() {
                1 => repeat(RepetitionCount::AutoFill, vec![track]),
                _ => single(track),
            }
        }
    };
    tracks.iter().take(MOST_TRACKS as usize).map(convert).collect()
}
