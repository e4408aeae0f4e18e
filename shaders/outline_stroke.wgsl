// Widens marked pixels into a line with round corners, by each pixel's exact distance to the nearest
// mark: first along ROWS, and then down columns of those distances.

#include "fog.wgsl"
#include "fullscreen.wgsl"
#include "view.wgsl"

struct Settings {
    // Premultiplied.
    color: vec4f,
    // The distance in pixels at which the line has faded out.
    reach: f32,
    // Marks are first stretched this far right and down, so that a line of even width is crisp.
    stretch: f32,
    // The most pixels between a mark and a pixel of its line.
    taps: f32,
    padding: f32,
}

@group(3) @binding(0) var<uniform> settings: Settings;
@group(3) @binding(1) var source: texture_2d<f32>;

#if FOG
@group(3) @binding(2) var linear_depth: texture_2d<u32>;

// The share of a line that shows: that of the nearest surface beside it, whose edge it is.
fn through_fog(pixel: vec2f) -> f32 {
    var nearest = 1e9;
    for (var tap = 0; tap < 9; tap += 1) {
        let at = pixel + vec2f(f32(tap % 3 - 1), f32(tap / 3 - 1)) * (settings.taps + 1.0);
        let depth = bitcast<f32>(textureLoad(linear_depth, vec2i(clamp(at, vec2f(0.5), view.size - 0.5)), 0).x);
        nearest = select(nearest, min(nearest, depth), depth > 0.0);
    }
    return fog_before(pixel, nearest).a;
}
#end

// ROWS stores 1 less the distance over this: quarters of a pixel in 8 bits.
const FURTHEST: f32 = 63.75;

fn value_at(pixel: vec2f) -> f32 {
    return texel_at(source, pixel * view.inverse_size).x;
}

// The values at `offset` before and after `pixel`.
fn either_side(pixel: vec2f, offset: vec2f) -> vec2f {
    return vec2f(value_at(pixel - offset), value_at(pixel + offset));
}

#if ROWS
@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) f32 {
    var nearness = vec2f(value_at(clip.xy));
    for (var x = 1.0; x <= settings.taps; x += 1.0) {
        let distances = vec2f(x - settings.stretch, x);
        nearness = max(nearness, either_side(clip.xy, vec2f(x, 0.0)) * (1.0 - distances / FURTHEST));
    }
    return max(nearness.x, nearness.y);
}
#else
@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    let own = (1.0 - value_at(clip.xy)) * FURTHEST;
    var squares = vec2f(own * own);
    for (var y = 1.0; y <= settings.taps; y += 1.0) {
        let across = (1.0 - either_side(clip.xy, vec2f(0.0, y))) * FURTHEST;
        let down = vec2f(y - settings.stretch, y);
        squares = min(squares, across * across + down * down);
    }
    var coverage = saturate(settings.reach - sqrt(min(squares.x, squares.y)));
#if OUTSIDE
    coverage *= f32(own > 0.5);
#end
    if coverage < 0.002 {
        discard;
    }
#if FOG
    coverage *= through_fog(clip.xy);
#end
    return settings.color * coverage;
}
#end
