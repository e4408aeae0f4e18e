//! The styles that every theme starts from.

use std::collections::BTreeMap;

use windback_math::Color;

use super::{Look, Palette, Style, Theme};
use crate::text::{TextAlign, TextWrap};

/// A radius that makes any box's ends round.
const ROUND: f32 = 1000.0;

struct Colors {
    panel: Color,
    card: Color,
    control: Color,
    well: Color,
    track: Color,
    line: Color,
    edge: Color,
    text: Color,
    muted: Color,
    accent: Color,
    danger: Color,
    shadow: Color,
    backdrop: Color,
    /// How far the cursor takes a fill towards white.
    hover: f32,
}

fn hex(rgba: u32) -> Color {
    Color::from_srgb8(rgba.to_be_bytes())
}

fn faded(color: Color, a: f32) -> Color {
    Color { a, ..color }
}

fn colors(palette: Palette) -> Colors {
    match palette {
        Palette::Dark => Colors {
            panel: hex(0x181c27ff),
            card: hex(0x212635ff),
            control: hex(0x2f364aff),
            well: hex(0x10131bff),
            track: hex(0x394159ff),
            line: hex(0x2f3649ff),
            edge: hex(0x46506cff),
            text: hex(0xe9edf6ff),
            muted: hex(0x98a2b9ff),
            accent: hex(0x3b74f0ff),
            danger: hex(0xcc3b47ff),
            shadow: hex(0x00000078),
            backdrop: hex(0x05070cb4),
            hover: 0.09,
        },
        Palette::Light => Colors {
            panel: hex(0xfbfcfeff),
            card: hex(0xeef1f7ff),
            control: hex(0xe1e6f0ff),
            well: hex(0xffffffff),
            track: hex(0xc9d0deff),
            line: hex(0xd9deeaff),
            edge: hex(0xb4bdd0ff),
            text: hex(0x1b2130ff),
            muted: hex(0x5c6780ff),
            accent: hex(0x2a63e0ff),
            danger: hex(0xcc3340ff),
            shadow: hex(0x10183048),
            backdrop: hex(0x1b213080),
            hover: -0.06,
        },
    }
}

pub(super) fn styles(theme: &Theme) -> BTreeMap<&'static str, Style> {
    let colors = colors(theme.palette);
    let Colors { text, line, edge, shadow, .. } = colors;
    let (accent, radius) = (theme.accent.unwrap_or(colors.accent), theme.radius);
    let em = theme.font_size;
    let (row, knob) = (em * 2.375, em * 1.25);
    let round = if radius > 0.0 { ROUND } else { 0.0 };
    let bright = if theme.palette == Palette::Dark { accent.lerp(text, 0.3) } else { accent };

    let look = Look::default;
    let ink = |color| look().with_text(color);
    let boxed = |fill, border| Look::filled(fill).with_border(border).with_radius(radius);
    // Black or white, whichever reads better on a fill.
    let solid = |fill: Color| {
        let is_pale = 0.2126 * fill.r + 0.7152 * fill.g + 0.0722 * fill.b > 0.3;
        boxed(fill, Color::TRANSPARENT).with_text(if is_pale {
            hex(0x11141cff)
        } else {
            Color::WHITE
        })
    };
    let dimmed = |normal| Style::new(normal).with_disabled(look().with_opacity(0.42));
    let control = |normal| {
        let hover = look().with_lighten(colors.hover);
        dimmed(normal).with_hover(hover).with_pressed(look().with_lighten(-0.16))
    };
    let flat = |fill| boxed(fill, Color::TRANSPARENT).with_shadow(Color::TRANSPARENT);
    let ghost = Style::new(flat(Color::TRANSPARENT))
        .with_hover(Look::filled(colors.control).with_lighten(0.0))
        .with_focused(Look::filled(colors.control));
    let panel = boxed(colors.panel, line).with_radius(2.0 * radius).with_shadow(shadow);
    let hud = flat(faded(colors.panel, 0.86)).with_border(faded(edge, 0.5));
    let field = dimmed(boxed(colors.well, colors.track).with_text(text))
        .with_hover(look().with_border(colors.muted))
        .with_focused(look().with_border(accent));
    let pill = |fill| Look::filled(fill).with_radius(round);
    let thumb = pill(Color::WHITE).with_shadow(shadow).with_shadow_size(3.0).with_border(edge);
    let thumb = dimmed(thumb)
        .with_hover(look().with_border(accent).with_border_width(2.0))
        .with_pressed(look().with_border_width(4.0));
    let ring = look().with_border(bright).with_border_width(2.0);
    let tick_box = boxed(colors.well, edge).with_radius(radius * 0.7).with_border_width(1.5);

    BTreeMap::from([
        ("panel", Style::new(panel.with_shadow_size(24.0)).with_padding(em * 1.25)),
        ("card", Style::new(flat(colors.card).with_radius(radius * 1.4)).with_padding(em * 0.875)),
        ("hud", Style::new(hud.with_radius(radius * 1.4)).with_padding([em * 0.875, em * 0.625])),
        ("plain", Style::new(flat(colors.panel).with_radius(0.0)).with_padding(0.0)),
        ("rule", Style::new(flat(line).with_radius(0.0)).with_padding(0.0).with_size(1.0, 1.0)),
        ("backdrop", Style::new(Look::filled(colors.backdrop))),
        ("label", dimmed(ink(text))),
        ("title", Style::default().with_font_size(em * 1.75).with_weight(700)),
        ("heading", Style::default().with_font_size(em * 1.125).with_weight(700)),
        ("muted", Style::new(ink(colors.muted)).with_font_size(em * 0.875)),
        ("image", dimmed(look())),
        (
            "button",
            control(boxed(colors.control, faded(edge, 0.6)).with_text(text))
                .with_padding([em, em * 0.375])
                .with_size(row, row)
                .with_align(TextAlign::Center)
                .with_wrap(TextWrap::Ellipsis),
        ),
        ("primary", Style::new(solid(accent))),
        ("danger", Style::new(solid(colors.danger))),
        ("ghost", ghost),
        ("checkbox", dimmed(ink(text).with_radius(radius)).with_padding(em * 0.25)),
        (
            "checkbox.track",
            control(tick_box)
                .with_hover(look().with_border(bright))
                .with_size(knob, knob)
                .with_padding([0.0, 0.0, em * 0.625, 0.0]),
        ),
        ("checkbox.fill", control(solid(accent).with_radius(radius * 0.7))),
        (
            "slider",
            Style::new(look().with_radius(radius))
                .with_padding(em * 0.25)
                .with_size(em * 10.0, em * 1.75),
        ),
        ("slider.track", dimmed(pill(colors.track)).with_size(0.0, em * 0.375)),
        ("slider.fill", control(pill(accent))),
        ("slider.thumb", thumb.with_size(knob, knob)),
        ("progress", dimmed(pill(colors.track)).with_size(em * 10.0, em * 0.625)),
        ("progress.fill", dimmed(pill(accent))),
        ("field", field.with_padding([em * 0.75, em * 0.375]).with_size(em * 12.0, row)),
        ("field.fill", Style::new(Look::filled(faded(accent, 0.45)))),
        ("field.thumb", Style::new(Look::filled(text)).with_size(1.5, 0.0)),
        ("field.hint", dimmed(ink(faded(colors.muted, 0.8)))),
        // The padding leaves room for the ring and the bar.
        ("scroll", Style::new(look().with_radius(radius)).with_padding([4.0, 4.0, 16.0, 4.0])),
        ("scroll.track", Style::new(pill(faded(colors.track, 0.35))).with_padding(3.0)),
        (
            "scroll.thumb",
            Style::new(pill(edge)).with_hover(Look::filled(colors.muted)).with_size(6.0, em * 2.0),
        ),
        ("ring", Style::new(ring).with_padding(4.0)),
    ])
}
