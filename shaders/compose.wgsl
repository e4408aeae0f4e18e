// Lays a picture, or a flat colour, into a rectangle of the target.

#include "fullscreen.wgsl"

struct Layer {
    // The rectangle's top left corner, in the target's pixels.
    corner: vec2f,
    inverse_size: vec2f,
    // Multiplies the picture.
    tint: vec4f,
    // The least alpha that the picture counts as having.
    least_alpha: f32,
}

@group(0) @binding(0) var<uniform> layer: Layer;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var picture_sampler: sampler;

fn read(pixel: vec2f) -> vec4f {
    return textureSampleLevel(picture, picture_sampler, pixel * layer.inverse_size, 0.0);
}

@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec4f {
#if FLAT
    return layer.tint;
#else
    let pixel = clip.xy - layer.corner;
#if SHRINK
    // Four bilinear reads cover a pixel that spans up to four texels each way.
    let across = vec2f(0.25, -0.25);
    let color = 0.25 * (read(pixel - 0.25) + read(pixel + 0.25) + read(pixel - across) + read(pixel + across));
#else
    let color = read(pixel);
#end
    return vec4f(color.rgb, max(color.a, layer.least_alpha)) * layer.tint;
#end
}
