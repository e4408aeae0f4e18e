// The filters of the bloom's chain: FIRST and DOWN halve a picture, and UP doubles one.
//
// A texel covers exactly two of the level before it each way, even where a side is odd, and every
// filter's weights add up to 1. So no light is made or lost, and the glow does not drift.

#include "fullscreen.wgsl"

struct Settings {
    // One over the source's size.
    texel: vec2f,
    // For UP: what the source and the target are multiplied by.
    weights: vec2f,
}

@group(3) @binding(0) var<uniform> settings: Settings;
@group(3) @binding(1) var source: texture_2d<f32>;
@group(3) @binding(2) var linear_sampler: sampler;

// `place` is in the source's texels.
fn light_at(place: vec2f) -> vec3f {
    return textureSampleLevel(source, linear_sampler, place * settings.texel, 0.0).rgb;
}

#if FIRST
#if AUTO_EXPOSURE
@group(3) @binding(3) var exposure: texture_2d<f32>;
#end

// In multiples of white. A tap that is brighter weighs less by as much, so a lone glint counts as
// about this bright and cannot make the glow flash, while a wide light keeps all its power.
const FIREFLY: f32 = 16.0;

// The light times its weight, and the weight.
fn tap(place: vec2f, limit: f32) -> vec4f {
    let stored = light_at(place);
    // The comparison drops a NaN, which would spread over the whole picture.
    let light = select(vec3f(0.0), min(stored, vec3f(60000.0)), stored > vec3f(0.0));
    return vec4f(light, 1.0) * (limit / max(max(light.r, light.g), max(light.b, limit)));
}

// Weights of 1, 3, 3, 1 each way.
@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    var limit = FIREFLY;
#if AUTO_EXPOSURE
    limit /= textureLoad(exposure, vec2i(0), 0).x;
#end
    let middle = clip.xy * 2.0;
    let sum = tap(middle + vec2f(-0.75, -0.75), limit) + tap(middle + vec2f(0.75, -0.75), limit)
        + tap(middle + vec2f(-0.75, 0.75), limit) + tap(middle + vec2f(0.75, 0.75), limit);
    return sum / sum.a;
}
#end

#if DOWN
// Weights of 1, 5, 10, 10, 5, 1 each way, in three taps of two texels.
const OUTER: f32 = 5.0 / 3.0;

fn row(middle: vec2f) -> vec3f {
    let sides = light_at(middle - vec2f(OUTER, 0.0)) + light_at(middle + vec2f(OUTER, 0.0));
    return sides * 0.1875 + light_at(middle) * 0.625;
}

@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    let middle = clip.xy * 2.0;
    let sides = row(middle - vec2f(0.0, OUTER)) + row(middle + vec2f(0.0, OUTER));
    return vec4f(sides * 0.1875 + row(middle) * 0.625, 1.0);
}
#end

#if UP
@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    let middle = clip.xy * 0.5;
    let sum = light_at(middle + vec2f(-0.5, -0.5)) + light_at(middle + vec2f(0.5, -0.5))
        + light_at(middle + vec2f(-0.5, 0.5)) + light_at(middle + vec2f(0.5, 0.5));
    return vec4f(sum * (0.25 * settings.weights.x), settings.weights.y);
}
#end
