// The passes round `occlusion.wgsl`: HALVE the depth for it, BLUR what it finds, across and then
// DOWNWARD, and DOUBLE that to the view's size. None mixes surfaces that lie apart in depth.

#include "camera_space.wgsl"
#include "fullscreen.wgsl"

// The radius in metres, and the intensity.
@group(3) @binding(0) var<uniform> settings: vec4f;
@group(3) @binding(1) var source: texture_2d<u32>;

// The depth, and the occlusion from 0 to 255.
fn unpack(bits: u32) -> vec2f {
    return vec2f(bitcast<f32>(bits & 0xffffff00u), f32(bits & 255u));
}

fn bits_at(texel: vec2i) -> u32 {
    return textureLoad(source, clamp(texel, vec2i(0), vec2i(ceil(view.size * 0.5)) - 1), 0).x;
}

// A pixel's height at `depth`, or the step between stored depths if that is more.
fn grain_at(depth: f32) -> f32 {
    return max(max(pixel_size_at(depth).y, depth * 4e-5), 1e-9);
}

#if HALVE
@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) u32 {
    return textureLoad(source, vec2i(clip.xy) * 2, 0).x;
}
#end

#if BLUR
#if DOWNWARD
const AXIS: vec2i = vec2i(0, 1);
#else
const AXIS: vec2i = vec2i(1, 0);
#end

// The depths and the occlusions of four texels in a row, going away from `texel`.
fn four_from(texel: vec2i, step: vec2i) -> mat2x4f {
    return transpose(mat4x2f(
        unpack(bits_at(texel + step)),
        unpack(bits_at(texel + step * 2)),
        unpack(bits_at(texel + step * 3)),
        unpack(bits_at(texel + step * 4)),
    ));
}

// How surely each lies on the surface that leaves `depth` at `slope`.
fn likeness(depths: vec4f, depth: f32, slope: f32, grain: f32) -> vec4f {
    let misses = abs(depths - depth - slope * vec4f(1.0, 2.0, 3.0, 4.0)) / (4.0 * grain + abs(slope));
    return select(vec4f(0.0), saturate(2.0 - 2.0 * misses), depths > vec4f(0.0));
}

// A tent of nine taps. Taps four apart are in one column of the 4 x 4 tile. Each column is averaged
// alone and counts the same, so the tile's pattern cancels even where an edge takes taps away.
@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) u32 {
    let texel = vec2i(clip.xy);
    let bits = bits_at(texel);
    let middle = unpack(bits);
    let before = four_from(texel, -AXIS);
    let after = four_from(texel, AXIS);

    // The surface's slope is taken from the side where it goes on.
    let grain = grain_at(middle.x);
    let rises = vec2f(middle.x - before[0].x, after[0].x - middle.x);
    let slope = clamp(select(rises.y, rises.x, abs(rises.x) < abs(rises.y)), -40.0 * grain, 40.0 * grain);
    let tent = vec4f(0.7, 0.5, 0.3, 0.1);
    let back = (tent * likeness(before[0], middle.x, -slope, grain)).zyxw;
    let ahead = tent * likeness(after[0], middle.x, slope, grain);

    let totals = back + ahead + vec4f(0.0, 0.0, 0.0, 0.8);
    let sums = back * before[1].zyxw + ahead * after[1] + vec4f(0.0, 0.0, 0.0, 0.8 * middle.y);
    let counts = saturate(totals * 4.0);
    let mean = dot(sums / max(totals, vec4f(1e-6)), counts) / dot(counts, vec4f(1.0));
    return (bits & 0xffffff00u) | u32(mean + 0.5);
}
#end

#if DOUBLE
@group(3) @binding(2) var linear_depth: texture_2d<u32>;

@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) f32 {
    let pixel = vec2i(clip.xy);
    let depth = bitcast<f32>(textureLoad(linear_depth, pixel, 0).x);
    // An even pixel has a texel of its own, and an odd one lies between two.
    let low = pixel >> vec2u(1u);
    let high = (pixel + 1) >> vec2u(1u);
    let a = unpack(bits_at(low));
    let b = unpack(bits_at(vec2i(high.x, low.y)));
    let c = unpack(bits_at(vec2i(low.x, high.y)));
    let d = unpack(bits_at(high));
    let gaps = (vec4f(a.x, b.x, c.x, d.x) - depth) / grain_at(depth);
    let weights = 1.0 / (1.0 + gaps * gaps);
    // A thing so thin that no texel fell on it is left open, not given the shade of what is behind.
    let lone = 1.0 / (40.0 * 40.0);
    let shade = dot(weights * weights, 1.0 - vec4f(a.y, b.y, c.y, d.y) / 255.0) / (dot(weights, weights) + lone * lone);
    return select(1.0, pow(max(1.0 - shade, 1e-6), settings.y), depth > 0.0);
}
#end
