// The triangles of draw lists, polygons and paths.

#include "flat.wgsl"
#include "srgb.wgsl"

#if HIDDEN
@group(1) @binding(0) var linear_depth: texture_2d<u32>;
#end

struct Varyings {
    @builtin(position) clip: vec4f,
    // Linear and premultiplied.
    @location(0) color: vec4f,
#if IMAGE
    @location(1) uv: vec2f,
#end
#if HIDDEN
    @location(2) depth: f32,
#end
}

@vertex
fn vs_main(@location(0) position: vec2f, @location(1) uv: vec2f, @location(2) color: vec4f) -> Varyings {
    let local = vec4f(position - placement.eye, 0.0, 1.0);
    var out: Varyings;
    out.clip = placement.clip_from_local * local;
    out.color = vec4f(decode_srgb(color.rgb), 1.0) * color.a;
#if IMAGE
    out.uv = uv;
#end
#if HIDDEN
    out.depth = dot(placement.depth_from_local, local);
#end
    return out;
}

#if DISTANCE
// How many texels a field takes to go from 0 to 1.
const RANGE: f32 = 16.0;

// How much of a filter that is `width` texels wide lies inside the edge.
fn inside(uv: vec2f, width: f32) -> f32 {
    let field = textureSampleLevel(image, image_sampler, uv, 0.0).rgb;
    let median = max(min(field.r, field.g), min(max(field.r, field.g), field.b));
    return saturate((median - 0.5) * RANGE / min(width, RANGE / 2.0) + 0.5);
}
#end

#if IMAGE
fn read(uv: vec2f) -> vec4f {
    let across = dpdx(uv);
    let down = dpdy(uv);
    let texels_a_pixel = sqrt(across * across + down * down) * sizes.texels;
#if DISTANCE
    // Four reads in a pixel keep strokes that are thinner than it from breaking up.
    let width = max(0.5 * sqrt(texels_a_pixel.x * texels_a_pixel.y), 1e-4);
    let a = 0.125 * across + 0.375 * down;
    let b = 0.375 * across - 0.125 * down;
    return vec4f(0.25 * (inside(uv + a, width) + inside(uv - a, width) + inside(uv + b, width) + inside(uv - b, width)));
#else
    let level = max(log2(max(max(texels_a_pixel.x, texels_a_pixel.y), 1.0)) - 0.5, 0.0);
#if PIXELATED
    return textureSampleLevel(image, image_sampler, sharpened(uv * sizes.texels, texels_a_pixel) / sizes.texels, level);
#else
    return textureSampleLevel(image, image_sampler, uv, level);
#end
#end
}
#end

@fragment
fn fs_main(in: Varyings) -> @location(0) vec4f {
    var color = in.color;
#if IMAGE
    color *= read(in.uv);
#end
#if HIDDEN
    // A sign that lies on a surface shows, however steeply that slopes.
    let depth = in.depth - abs(in.depth) * 1e-4 - 0.5 * fwidth(in.depth);
    let bits = textureLoad(linear_depth, vec2i(in.clip.xy), 0).x;
    color *= f32(bits == 0u || depth <= bitcast<f32>(bits));
#end
    return color;
}
