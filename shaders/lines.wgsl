// Lines with round ends and a width in pixels, each a quad on the screen.

#include "view.wgsl"

#if HIDDEN
@group(3) @binding(0) var linear_depth: texture_2d<u32>;
#end

struct Line {
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    @location(2) color: vec4f,
    @location(3) width: f32,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    // Premultiplied.
    @location(0) color: vec4f,
    // In pixels: how far along the line and to its side, its length, and its half width.
    @location(1) place: vec4f,
#if HIDDEN
    // The pixels of its two ends.
    @location(2) ends: vec4f,
    // Their depths; in perspective the reciprocals, which are what is linear on the screen.
    @location(3) depths: vec2f,
#end
}

// x and y as in clip space, the depth in metres, and w.
fn project(position: vec3f) -> vec4f {
    let relative = position - view.eye;
    let clip = view.clip_from_relative * vec4f(relative, 1.0);
    return vec4f(clip.xy, dot(relative, view.forward), clip.w);
}

fn pixel_of(point: vec4f) -> vec2f {
    return (vec2f(point.x, -point.y) / point.w * 0.5 + 0.5) * view.size;
}

struct Span {
    a: vec4f,
    b: vec4f,
    seen: bool,
}

// Keeps the part where `dot(plane, point) + offset` is not negative. The cut is measured from the
// end that stays, so that one far out of view costs no precision.
fn cut(span: Span, plane: vec4f, offset: f32) -> Span {
    let a = dot(plane, span.a) + offset;
    let b = dot(plane, span.b) + offset;
    var kept = span;
    if a < 0.0 && b < 0.0 {
        kept.seen = false;
    } else if a < 0.0 {
        kept.a = span.b + (span.a - span.b) * (b / (b - a));
    } else if b < 0.0 {
        kept.b = span.a + (span.b - span.a) * (a / (a - b));
    }
    return kept;
}

@vertex
fn vs_main(line: Line, @builtin(vertex_index) corner: u32) -> Varyings {
    let half_width = max(line.width, 1.0) * 0.5;
    let reach = half_width + 0.5;
    let edge = 1.0 + 2.0 * (reach + 1.0) * view.inverse_size;
    // Clip space's z is zero on the far plane.
    let far = -view.clip_from_relative[3].z / (view.clip_from_relative * vec4f(view.forward, 0.0)).z;

    var span = Span(project(line.start), project(line.end), true);
    span = cut(span, vec4f(0.0, 0.0, 1.0, 0.0), -view.near);
    span = cut(span, vec4f(0.0, 0.0, -1.0, 0.0), far);
    // Cutting at the sides as well keeps pixel coordinates small, and so exact.
    span = cut(span, vec4f(1.0, 0.0, 0.0, edge.x), 0.0);
    span = cut(span, vec4f(-1.0, 0.0, 0.0, edge.x), 0.0);
    span = cut(span, vec4f(0.0, 1.0, 0.0, edge.y), 0.0);
    span = cut(span, vec4f(0.0, -1.0, 0.0, edge.y), 0.0);

    var out: Varyings;
    if !span.seen || min(span.a.w, span.b.w) <= 0.0 {
        out.clip = vec4f(2.0, 2.0, 0.5, 1.0);
        return out;
    }
    let a = pixel_of(span.a);
    let b = pixel_of(span.b);
    let extent = distance(a, b);
    let along = select(vec2f(1.0, 0.0), (b - a) / max(extent, 1e-3), extent > 1e-3);
    let place = vec2f(
        select(-reach, extent + reach, (corner & 1u) == 1u),
        select(-reach, reach, corner >= 2u),
    );
    let pixel = a + along * place.x + vec2f(-along.y, along.x) * place.y;
    let ndc = pixel * view.inverse_size * 2.0 - 1.0;
    out.clip = vec4f(ndc.x, -ndc.y, 0.5, 1.0);
    out.color = vec4f(line.color.rgb, 1.0) * line.color.a * min(line.width, 1.0);
    out.place = vec4f(place, extent, half_width);
#if HIDDEN
    out.ends = vec4f(a, b);
    let depths = vec2f(span.a.z, span.b.z);
    out.depths = select(depths, 1.0 / depths, view.perspective > 0.5);
#end
    return out;
}

#if HIDDEN
// A line shows through this much of a surface, as a share of the picture's height at its depth:
// enough for the chords of a circle that is drawn on a ball.
const BIAS: f32 = 0.005;

fn surface_depth(pixel: vec2f) -> f32 {
    let bits = textureLoad(linear_depth, vec2i(clamp(pixel, vec2f(0.0), view.size - 1.0)), 0).x;
    return select(bitcast<f32>(bits), 3e38, bits == 0u);
}

fn is_hidden(in: Varyings) -> bool {
    let share = clamp(in.place.x / max(in.place.z, 1e-3), 0.0, 1.0);
    let mixed = mix(in.depths.x, in.depths.y, share);
    let depth = select(mixed, 1.0 / mixed, view.perspective > 0.5);
    let height = 2.0 * length(view.up) * select(1.0, depth, view.perspective > 0.5);
    let biased = depth - abs(depth) * 1e-5 - height * max(BIAS, 1.5 * view.inverse_size.y);
    if biased <= surface_depth(in.clip.xy) {
        return false;
    }
    // A surface that the line lies on is at least as deep in one of the four pixels around the
    // line's middle, however steeply it slopes. No bias could say as much.
    let middle = mix(in.ends.xy, in.ends.zw, share);
    let above = max(surface_depth(middle - 0.5), surface_depth(middle + vec2f(0.5, -0.5)));
    let below = max(surface_depth(middle + 0.5), surface_depth(middle + vec2f(-0.5, 0.5)));
    return biased > max(above, below);
}
#end

@fragment
fn fs_main(in: Varyings) -> @location(0) vec4f {
    let beyond = max(max(-in.place.x, in.place.x - in.place.z), 0.0);
    var coverage = saturate(in.place.w + 0.5 - length(vec2f(beyond, in.place.y)));
#if HIDDEN
    if is_hidden(in) {
        coverage = 0.0;
    }
#end
    return in.color * coverage;
}
